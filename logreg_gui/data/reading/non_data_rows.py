"""Finds the rows under the header that are not data: repeated headers, totals and footnotes."""

import re
from collections.abc import Sequence

import numpy as np

from logreg_gui.data.reading.cells import BLANK, DATE, NUMBER, POINT, WORD, Cells, Mask, Positions
from logreg_gui.data.reading.values import proven_reading
from logreg_gui.data.table import folded
from logreg_gui.limits import MAX_MAGNITUDE

FOOT_ROWS = 30
ROUNDING = 1e-4  # how far a displayed total may be from the sum

_SUMMARY = re.compile(
    r"(?:grand |sub-?|overall )?(?:totals?|totale|sum|summe|gesamt|somme|suma|итого|合计|合計|mean|average|avg|median"
    r"|mittelwert|moyenne|min|max|minimum|maximum|count|sd|std|stdev|std\.? dev\.?|standard deviation)(?: \(.*\))? ?:?",
    re.IGNORECASE,
)
_CREDIT = re.compile(r"(?:sources?|notes?) ?:|# |©", re.IGNORECASE)
_SENTENCE = re.compile(r"[*†(`]|//|.*: |(?:\S+\s+){3}")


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
    matches = np.ones(len(columns[0].numbers), dtype=bool)
    for cells, title in sorted(titled, key=lambda pair: len(pair[0].texts)):
        codes = [code for code, text in enumerate(cells.texts) if folded(text) == title]
        if not codes:
            return []
        matches &= cells.rows_with(codes)
    return np.flatnonzero(matches).tolist()


def _remarks(columns: Sequence[Cells], is_text: Sequence[bool], data: Mask) -> list[int]:
    """Find footnotes under the table, and comments in it."""
    if len(columns) < 2:
        return []
    remarks = []
    for row in np.flatnonzero(data)[: -FOOT_ROWS - 1 : -1].tolist():
        filled = [(cells, text) for cells, text in zip(columns, is_text) if cells.kinds[row] != BLANK]
        if _SUMMARY.fullmatch(filled[0][0].text(row)):
            continue
        if not _is_footnote(filled, row, is_set_apart=not data[row - 1]):
            break
        remarks.append(row)
    first = columns[0]
    if not is_text[0] and (comments := [code for code in first.used(WORD) if _CREDIT.match(first.texts[code])]):
        remarks += np.flatnonzero(first.rows_with(comments)).tolist()
    return remarks


def _is_footnote(filled: Sequence[tuple[Cells, bool]], row: int, is_set_apart: bool) -> bool:
    """Judge a row by its cells that are not empty, each with whether its column is one of text."""
    first, first_is_text = filled[0]
    if first.kinds[row] != WORD or any(is_text and cells.is_label(row) for cells, is_text in filled):
        return False
    if _CREDIT.match(first.text(row)):
        return True
    if any(not is_text and cells.kinds[row] in (NUMBER, DATE) for cells, is_text in filled):
        return False
    is_among_labels = len(filled) == 1 and 2 * len(first.texts) < len(first.codes)
    is_sentence = len(filled) <= 2 and bool(_SENTENCE.match(first.text(row)))
    return not first_is_text or is_among_labels or is_sentence or (is_set_apart and len(filled) == 1)


def _summaries(columns: Sequence[Cells], is_text: Sequence[bool], data: Mask) -> list[int]:
    """A word such as "Total" may be a category like any other, so the rest of its row must agree."""
    numeric = [cells for cells, text in zip(columns, is_text) if not text]
    named = {
        (position, code): rows
        for position, cells in enumerate(columns)
        for code in cells.used(WORD).tolist()
        if _SUMMARY.fullmatch(cells.texts[code]) and len(rows := np.flatnonzero(data & cells.rows_with([code])))
    }
    if {columns[position].texts[code] for position, code in named} <= {"Max", "Min"}:
        named = {key: rows for key, rows in named.items() if not is_text[key[0]]}  # these are also first names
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
    for row in plain_rows[-3:].tolist():  # a row of sums may be followed by one of means
        is_unlabelled = not any(cells.is_label(row) for cells in columns)
        is_at_foot = row == plain_rows[-1] or _averages(numeric, int(plain_rows[-1]), plain_rows[plain_rows < row])
        is_mean = is_unlabelled and _averages(numeric, row, plain_rows[plain_rows < row])
        if is_mean or (is_unlabelled and is_at_foot and _adds_up(numeric, row, plain)):
            return summaries + plain_rows[plain_rows >= row].tolist()
    return summaries


def _averages(numeric: Sequence[Cells], row: int, above: Positions) -> bool:
    """Tell whether every number in a row is the mean of the rows above as far as it is written, and not by chance."""
    averaged = [cells for cells in numeric if cells.kinds[row] == NUMBER]
    if len(averaged) < 2 or len(above) < 5:
        return False
    chance = 1.0
    for cells in averaged:
        values = cells.values(proven_reading(cells, NUMBER) or POINT)
        value, others = values[row], values[above]
        others = others[np.abs(others) <= MAX_MAGNITUDE]
        error = next((0.51 * 10.0**-places for places in range(9) if round(value, places) == value), 1e-8)
        if not len(others) or not abs(value - others.mean()) <= error:
            return False
        is_fraction_among_whole = value % 1 > 0 and not (others % 1).any()
        if is_fraction_among_whole:
            chance *= 1e-4
        elif value not in others:
            chance *= error / (np.ptp(others) + error)
    return chance <= 1e-4


def _adds_up(numeric: Sequence[Cells], row: int, data: Mask) -> bool:
    """Tell whether every number in a row is the sum of those above it, and not by chance."""
    summed = [cells for cells in numeric if cells.kinds[row] == NUMBER]
    if np.count_nonzero(data[:row]) < (3 if len(summed) > 1 else 8):
        return False
    is_telling = False
    for cells in summed:
        values = cells.values(proven_reading(cells, NUMBER) or POINT)
        above = values[:row][data[:row] & (np.abs(values[:row]) <= MAX_MAGNITUDE)]
        sizes = np.abs(above)
        if not abs(values[row] - above.sum()) <= ROUNDING * sizes.sum():
            return False
        is_telling |= abs(values[row]) > sizes.max(initial=0)
    return is_telling
