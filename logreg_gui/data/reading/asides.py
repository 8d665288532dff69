"""Finds the rows under the header that are not data: repeated headers, totals and footnotes."""

import re
from collections.abc import Sequence

import numpy as np

from logreg_gui.data.reading.cells import BLANK, DATE, NUMBER, WORD, Cells, Mask
from logreg_gui.data.table import Values, folded

FOOT_ROWS = 30

_SUMMARY = re.compile(
    r"(?:grand |sub-?|overall )?(?:totals?|totale|sum|summe|gesamt|somme|suma|итого|合计|合計|mean|average|avg|median"
    r"|mittelwert|moyenne|min|max|minimum|maximum|count|sd|std|stdev|std\.? dev\.?|standard deviation)(?: \(.*\))? ?:?",
    re.IGNORECASE,
)
_REMARK = re.compile(r"[*†#©(`]|//|(?:source|notes?)\b|.*: |(?:\S+\s+){3}", re.IGNORECASE)


def find_asides(columns: Sequence[Cells], titles: Sequence[str], filled: Mask) -> dict[int, str]:
    """Return the reason for leaving out each such row. `filled` marks the rows that are not empty."""
    is_text = [cells.count(WORD) > cells.count(NUMBER) + cells.count(DATE) for cells in columns]
    reasons = dict.fromkeys(_repeated_headers(columns, titles), "a repeated header")
    data = filled.copy()
    data[list(reasons)] = False
    reasons |= dict.fromkeys(_remarks(columns, is_text, data), "a remark")
    data[list(reasons)] = False
    reasons |= dict.fromkeys(_summaries(columns, is_text, data), "a total or summary")
    return reasons


def _repeated_headers(columns: Sequence[Cells], titles: Sequence[str]) -> list[int]:
    titled = [(cells, folded(title)) for cells, title in zip(columns, titles) if title]
    if not titled:
        return []
    matches = np.ones(len(columns[0].codes), dtype=bool)
    for cells, title in sorted(titled, key=lambda pair: len(pair[0].texts)):
        codes = [code for code, text in enumerate(cells.texts) if folded(text) == title]
        if not codes:
            return []
        matches &= np.isin(cells.codes, codes)
    return np.flatnonzero(matches).tolist()


def _remarks(columns: Sequence[Cells], is_text: Sequence[bool], data: Mask) -> list[int]:
    """Find footnotes under the table, and comments in it."""
    if len(columns) < 2:
        return []
    remarks = []
    for row in np.flatnonzero(data)[: -FOOT_ROWS - 1 : -1].tolist():
        filled = [position for position, cells in enumerate(columns) if cells.kinds[row] != BLANK]
        first = columns[filled[0]]
        is_new_word = first.kinds[row] == WORD and first.counts[first.codes[row]] == 1
        if is_new_word and _SUMMARY.fullmatch(first.text(row)):
            continue
        has_numbers = any(not is_text[p] and columns[p].kinds[row] in (NUMBER, DATE) for p in filled)
        has_labels = any(is_text[p] and columns[p].counts[columns[p].codes[row]] > 1 for p in filled)
        stands_out = not is_text[filled[0]] or _REMARK.match(first.text(row)) or not data[row - 1]
        if (
            not is_new_word
            or has_numbers
            or has_labels
            or not stands_out
            or all(is_text[p] for p in filled[1:] or [-1])
            and len(filled) > 1
        ):
            break
        remarks.append(row)
    first = columns[0]
    comments = [code for code in first.used(WORD).tolist() if first.texts[code].startswith("# ")]
    if comments and not is_text[0]:
        remarks += np.flatnonzero(np.isin(first.codes, comments)).tolist()
    return remarks


def _summaries(columns: Sequence[Cells], is_text: Sequence[bool], data: Mask) -> list[int]:
    """A word such as "Total" may be a category like any other, so the rest of its row must agree."""
    numeric = [cells for cells, text in zip(columns, is_text) if not text]
    named = {
        (position, code): rows
        for position, cells in enumerate(columns)
        for code in cells.used(WORD).tolist()
        if _SUMMARY.fullmatch(cells.texts[code]) and len(rows := np.flatnonzero(data & (cells.codes == code)))
    }
    plain = data.copy()
    for rows in named.values():
        plain[rows] = False
    plain_rows = np.flatnonzero(plain)
    if not len(plain_rows):
        return []
    summaries: list[int] = []
    for (position, _), rows in named.items():
        labels = [cells for other, cells in enumerate(columns) if is_text[other] and other != position]
        has_no_labels = all(np.all(cells.kinds[rows] != WORD) for cells in labels)
        is_at_foot = len(rows) == 1 and rows[0] > plain_rows[-1]
        if not is_text[position]:
            leads_row = all(np.all(cells.kinds[rows] == BLANK) for cells in columns[:position])
            is_summary = leads_row or (is_at_foot and has_no_labels)
        else:
            is_summary = has_no_labels and (bool(labels) or is_at_foot)
        if is_summary or _adds_up(numeric, rows[0], plain):
            summaries += rows.tolist()
    if _adds_up(numeric, plain_rows[-1], plain):
        summaries.append(int(plain_rows[-1]))
    return summaries


def _adds_up(numeric: Sequence[Cells], row: int, data: Mask) -> bool:
    """Tell whether every number in a row is the sum of those above it, and not by chance."""
    summed = [cells for cells in numeric if cells.kinds[row] == NUMBER]
    if np.count_nonzero(data[:row]) < (3 if len(summed) > 1 else 8):
        return False
    is_telling = False
    for cells in summed:
        for reading in (0, 1):
            values = cells.values(reading)
            above = values[:row][data[:row]]
            if _is_sum(values[row], above):
                is_telling |= abs(values[row]) > np.nanmax(np.abs(above), initial=0) > 0
                break
        else:
            return False
    return is_telling


def _is_sum(total: float, values: Values) -> bool:
    with np.errstate(all="ignore"):
        return bool(np.isfinite(total) and np.isclose(total, np.nansum(values), rtol=1e-4, atol=0.005))
