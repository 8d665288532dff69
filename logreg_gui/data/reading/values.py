"""Decides whether a column holds numbers or dates, how they are written, and what is wrong with them."""

import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from logreg_gui.data.reading.categories import are_synonyms
from logreg_gui.data.reading.cells import DATE, MAY_BE_LABEL, MISSING, NUMBER, POINT, WORD, Cells, Mask, quoted, tidy
from logreg_gui.data.table import Column, Values
from logreg_gui.limits import MAX_CLASSES, MAX_MAGNITUDE

_WITH_UNIT = re.compile(r"[+-]?\d[\d.,]* ?([^\d.,]{1,12})")
_RANGE = re.compile(r"[<>≤≥]=? ?\d+|\d+ ?(?:\+|[-–] ?\d+|or more)")


def kind_of_column(cells: Cells) -> int:
    """Go by the majority, so that a dirty cell cannot turn numbers into categories."""
    numbers, dates, words = cells.count(NUMBER), cells.count(DATE), cells.count(WORD)
    if not words + numbers + dates:
        return WORD if any(MAY_BE_LABEL.fullmatch(cells.texts[code]) for code in cells.used(MISSING)) else NUMBER
    kind = DATE if dates > numbers else NUMBER
    if not words:
        return kind
    distinct_words = cells.used(WORD)
    distinct_values = len(cells.used(kind)) + len(np.unique(cells.numbers[:1000])) - 1
    if distinct_values > max(MAX_CLASSES, len(distinct_words)):
        return kind
    if len(distinct_words) > MAX_CLASSES:
        units = {
            match and match[1] for code in distinct_words[:50] for match in [_WITH_UNIT.fullmatch(cells.texts[code])]
        }
        if len(units) == 1 and None not in units:
            return NUMBER  # as free text, "39.1 mm" would be passed over without a word
    elif are_synonyms({cells.texts[code].lower() for code in [*distinct_words, *cells.used(kind)]} | {"0", "1"}):
        return WORD if set(np.unique(cells.numbers[~np.isnan(cells.numbers)])) <= {0, 1} else kind
    is_scale = all(cells.counts[code] > 1 and _RANGE.fullmatch(cells.texts[code]) for code in distinct_words)
    are_common = kind == NUMBER and cells.counts[distinct_words].min() >= max(3, numbers / 10)
    return WORD if is_scale or are_common or words > numbers + dates else kind  # 0, 1, 2, 3+ or 2, 4, more


def proven_reading(cells: Cells, kind: int) -> int | None:
    """Return the reading that more cells need: 1,5 needs a decimal comma, and 31/01/2024 the day first."""
    used = cells.used(kind)
    failures = np.isnan(cells.readings[:, used]) @ cells.counts[used]
    return int(np.argmin(failures)) if failures.any() else None


def as_values(
    name: str, cells: Cells, kind: int, place: Callable[[int], str], table_reading: int | None, separator: str
) -> Column:
    """Return numbers or dates. Where the column does not prove a reading, it takes that of the table."""
    reading = proven_reading(cells, kind)
    reading = table_reading if reading is None else reading
    values = cells.values(reading or 0)
    noun = "date" if kind == DATE else "number"
    misfits = (cells.kinds > MISSING) & (cells.kinds != kind)
    problems: list[tuple[Mask, str]] = [
        (misfits, f"is not a {noun}. Leave only a {noun} in the cell, or make it a missing code"),
        ((cells.kinds == kind) & np.isnan(values), f"is not written like the other {noun}s. Write them all one way"),
        (
            (values > MAX_MAGNITUDE) | (values < -MAX_MAGNITUDE),
            f"is infinite or beyond the limit of {MAX_MAGNITUDE:g}. Correct the cell, or empty it",
        ),
    ]
    if reading is None and (doubt := _doubt(cells, kind, separator)):
        problems.append(doubt)
    fault = None
    for rows, problem in problems:
        if count := np.count_nonzero(rows):
            row = int(np.argmax(rows))
            more = f" ({count:,} such cells)" if count > 1 else ""
            fault = fault or f"Column {name!r}, {place(row)}: {quoted(cells.text(row))} {problem}{more}."
            values[rows] = np.nan
    spellings = _spellings(cells, values) if kind == NUMBER else {}
    return Column(name, values, is_date=kind == DATE, spellings=spellings, fault=fault)


def _doubt(cells: Cells, kind: int, separator: str) -> tuple[Mask, str] | None:
    """Return the cells that can be read in two ways, when nothing in the table decides."""
    used = cells.used(kind)
    doubtful = used[cells.readings[0, used] != cells.readings[1, used]]
    if not len(doubtful):
        return None
    rows = cells.rows_with(doubtful)
    if kind == DATE:
        return rows, "is an ambiguous date: the day or the month could come first. Write dates as 2024-03-31"
    texts = [cells.texts[code] for code in doubtful]
    # 1.234 is a decimal unless there is a hint: semicolons, or 7.300 padded with zeros beside a bare 190.
    is_padded = any(text.endswith("0") for text in texts) and np.any(
        np.abs(cells.readings[0, np.setdiff1d(used, doubtful)]) >= 10
    )
    if separator == ";" or is_padded or any("," in text for text in texts):
        return rows, "is ambiguous: its mark could be for decimals or thousands. Write 1234, or 1.2340"
    return None


def _spellings(cells: Cells, values: Values) -> dict[float, str]:
    used = cells.used(NUMBER)
    if len(np.unique(cells.readings[POINT, used])) > MAX_CLASSES:
        return {}
    commonest = {float(cells.readings[POINT, code]): cells.texts[code] for code in used[np.argsort(cells.counts[used])]}
    spellings = {}
    for value, text in commonest.items():
        with suppress(ValueError):  # "1,5" is not kept: an export would not read back
            if text != tidy(value) and "e" not in text.lower() and float(text) == value and value in values:
                spellings[value] = text
    return spellings
