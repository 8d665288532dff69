"""A column's cells, to a Column: what is missing, which kind it is, and a note on all that was decided."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from logreg_gui.data.reading.categories import as_categories
from logreg_gui.data.reading.cells import (
    BLANK,
    DATE,
    MAY_BE_LABEL,
    MISSING,
    NUMBER,
    POINT,
    UNCOMPUTED,
    WORD,
    Cells,
    interpret,
    quoted,
    tidy,
)
from logreg_gui.data.reading.missing_codes import find_codes
from logreg_gui.data.reading.progress import Progress
from logreg_gui.data.reading.values import as_values, kind_of_column
from logreg_gui.data.table import Column, Gaps, Role, folded
from logreg_gui.limits import MAX_CLASSES, counted

SERIAL_OF_EPOCH = 25_569


@dataclass(frozen=True)
class Declared:
    """What a file says about a column."""

    is_category: bool = False
    levels: tuple[str, ...] | None = None  # in order
    missing: tuple[str, ...] = ()  # beside the usual texts, such as NA
    role: Role | None = None
    tick: str = ""  # a survey's option: a column that holds only this text is a box that was ticked or left empty


@dataclass(frozen=True)
class Context:
    """What a column takes from the table around it."""

    ids: NDArray[np.int64]
    place: Callable[[int], str]  # how a message names a row
    readings: Mapping[int, int | None] = field(default_factory=dict)  # by kind: what other columns have proved
    separator: str = ""


def guess_column(name: str, cells: Cells, declared: Declared, context: Context, progress: Progress) -> Column:
    cells = with_missing(cells, declared.missing)
    if declared.tick and cells.count(WORD) and set(cells.texts) == {"", declared.tick}:
        note = f"Column {name!r}: an empty cell is read as a box that was not ticked."
        return Column(name, (cells.kinds == WORD).astype(float), ("no", "yes"), note=note)
    kind = WORD if declared.levels else kind_of_column(cells)
    if declared.is_category and cells.count(WORD):
        kind = WORD
    notes: list[str] = []
    if kind == NUMBER:
        cells, kind, notes = _settle_durations(cells)
    if kind == WORD:
        if cells.count(NUMBER) > cells.count(WORD) > 0 and not declared.is_category and not declared.levels:
            notes.append("words stand among its numbers, so it is read as categories")
        cells = cells.with_kind(_labels_like_gaps(cells, declared.missing), WORD)
    column = make_column(name, cells, kind, declared.levels, context, progress)
    if kind == NUMBER and not notes:
        codes, suspects = find_codes(column.values)
        notes += [f"{tidy(code)} is kept as a value, but may be a code for missing" for code in suspects]
        if codes:
            for code in codes:
                cells = cells.with_text(column.values == code, tidy(code))
            column = make_column(name, cells, kind, None, context, progress)
        if _is_serial_date(column):
            column = replace(column, values=column.values - SERIAL_OF_EPOCH, is_date=True)
            notes.append("its numbers are read as dates, a spreadsheet's count of days")
    column = noted(column, notes)
    return replace(column.as_categories() if declared.is_category else column, role=declared.role)


def make_column(
    name: str, cells: Cells, kind: int, levels: Sequence[str] | None, context: Context, progress: Progress
) -> Column:
    """Build a column whose kind and missing codes are settled. Its note is a clause, for `noted` to complete."""
    if kind == WORD:
        column = as_categories(name, cells, levels, progress)
    else:
        column = as_values(name, cells, kind, context.place, context.readings.get(kind), context.separator)
    uncomputed = [code for code in cells.used(MISSING) if cells.texts[code] == UNCOMPUTED]
    if uncomputed:
        where = context.place(int(cells.rows_with(uncomputed).argmax()))
        advice = "Open the workbook in a spreadsheet, and save it again."
        column = replace(column, fault=f"Column {name!r}, {where}: a formula has no stored value. {advice}")
    return replace(column, gaps=_gaps(column, cells, context.ids))


def noted(column: Column, clauses: Sequence[str] = ()) -> Column:
    """Say what was decided. That NA among numbers is missing goes without saying."""
    said = [*clauses, column.note] if column.note else [*clauses]
    if gaps := column.gaps:
        counts = dict(zip(gaps.texts, np.bincount(gaps.codes).tolist()))
        told = [text for text in gaps.missing if column.levels is not None or interpret(text)[0] != MISSING]
        said += [f"{quoted(text)} is read as missing in {counted(counts[text], 'row')}" for text in told[:5]]
    return replace(column, note=f"Column {column.name!r}: {'; '.join(said)}." if said else None)


def with_missing(cells: Cells, codes: Collection[str]) -> Cells:
    """Make some texts mean "missing". A number does so however it is written."""
    for code in codes:
        kind, *readings = interpret(code)
        if kind in (NUMBER, DATE):
            value = readings[int(np.isnan(readings[POINT]))]
            cells = cells.with_text((cells.values(POINT) == value) & (cells.kinds == kind), code)
        same = [k for k, text in enumerate(cells.texts) if text == code]
        alike = same or [k for k, text in enumerate(cells.texts) if folded(text) == folded(code)]
        cells = cells.with_kind(alike, MISSING)
    return cells


def _labels_like_gaps(cells: Cells, missing: Collection[str]) -> list[int]:
    signs = {"-", "--", "–"} if "+" in cells.texts else set()
    texts = {code: cells.texts[code] for code in cells.used(MISSING).tolist() if cells.texts[code] not in missing}
    return [code for code, text in texts.items() if text in signs or MAY_BE_LABEL.fullmatch(text)]


def _settle_durations(cells: Cells) -> tuple[Cells, int, list[str]]:
    """Decide what 1:17 is: hours and minutes, minutes and seconds, or a label such as a dilution."""
    timed = [code for code in cells.used(NUMBER).tolist() if ":" in cells.texts[code]]
    if not timed:
        return cells, NUMBER, []
    short = [code for code in timed if re.fullmatch(r"-?\d+:\d\d", cells.texts[code])]
    if len(short) == len(timed) <= MAX_CLASSES:
        return cells, WORD, []
    note = "times are read as seconds"
    if short and (len(short) < len(timed) or cells.readings[POINT, short].max() > 24 * 3_600):
        readings = cells.readings.copy()
        readings[:, short] /= 60
        return replace(cells, readings=readings), NUMBER, [f"{note}, and {cells.texts[short[0]]} as m:ss"]
    return cells, NUMBER, [f"{note}, and {cells.texts[short[0]]} as h:mm" if short else note]


def _gaps(column: Column, cells: Cells, ids: NDArray[np.int64]) -> Gaps | None:
    if not column.has_missing:
        return None
    is_gap = np.isnan(column.values[cells.text_rows]) & (cells.text_kinds[cells.codes] != BLANK)
    if not is_gap.any():
        return None
    used = np.flatnonzero(np.bincount(cells.codes[is_gap])).tolist()
    places: dict[str, int] = {}  # NA with a space before it is NA
    place_of_code = np.zeros(len(cells.texts), dtype=np.intp)
    place_of_code[used] = [places.setdefault(cells.texts[code], len(places)) for code in used]
    missing = dict.fromkeys(cells.texts[code] for code in cells.used(MISSING) if cells.texts[code] != UNCOMPUTED)
    return Gaps(ids[cells.text_rows[is_gap]], place_of_code[cells.codes[is_gap]], tuple(places), tuple(missing))


def _is_serial_date(column: Column) -> bool:
    """Recognise dates that a spreadsheet wrote as days since 1900, if both the name and the values say so."""
    if not re.search(r"(?<![a-z])date(?![a-z])", column.name, re.IGNORECASE):
        return False
    known = column.known
    return bool(len(known) and known.min() >= 10_000 and known.max() <= 73_000)
