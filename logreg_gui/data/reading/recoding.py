"""Reads a column of a table in another way, as the user corrects a guess. The file is not needed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from logreg_gui.data.reading.cells import DATE, MISSING, NUMBER, WORD, Cells, interpret, quoted, tidy
from logreg_gui.data.reading.columns import Context, make_column, noted, with_missing
from logreg_gui.data.table import Column, Table, find
from logreg_gui.limits import MAX_WEIGHTS, InputError


def missing_codes(column: Column) -> tuple[str, ...]:
    return column.gaps.missing if column.gaps else ()


def recoded(column: Column, ids: NDArray[np.int64], as_categories: bool, missing: Collection[str]) -> Column:
    """Return the column as categories or as values, with just these texts meaning "missing"."""
    same_codes = set(missing) == set(missing_codes(column))
    if as_categories and column.levels is None:
        if any(len(np.unique(values)) > MAX_WEIGHTS for values in (column.values[:20_000], column.values)):
            raise InputError(f"Column {column.name!r} has too many values to be categories: over {MAX_WEIGHTS:,}.")
        column = column.as_categories()
    elif not as_categories:
        column = column.as_numbers()
    if same_codes and as_categories == (column.levels is not None) and not (as_categories and column.fault):
        return column
    cells = with_missing(_cells(column, ids), missing)
    numeric_kind = DATE if cells.count(DATE) > cells.count(NUMBER) else NUMBER
    kind = WORD if as_categories else numeric_kind
    dropped = {cells.texts[code] for code in cells.used(MISSING)}
    levels = [level for level in column.levels or () if level not in dropped]
    context = Context(ids, lambda row: f"data row {row + 1}")
    new = make_column(column.name, cells, kind, levels, context, lambda _: None)
    return replace(noted(new), spellings={**new.spellings, **column.spellings}, role=column.role)


def with_codes(table: Table, missing: Mapping[str, Sequence[str]], kept: Mapping[str, Sequence[str]]) -> Table:
    """Take, by column, the texts that also mean "missing", and those that are values after all."""
    for name, code in ((name, code) for name, codes in missing.items() for code in codes):
        column = table[name]
        new = recoded(column, table.ids, column.levels is not None, (*missing_codes(column), tidy(code)))
        if column.levels is not None and len(missing_codes(new)) == len(missing_codes(column)):
            find(code, (*column.levels, *missing_codes(column)), f"level of {column.name} called")
        table = table.with_column(new)
    for name, text in ((name, text) for name, texts in kept.items() for text in texts):
        column = table[name]
        codes = list(missing_codes(column))
        if not codes:
            raise InputError(f"Nothing in column {column.name!r} is read as missing, so {quoted(text)} is kept anyway.")
        del codes[find(text, codes, f"missing code of {column.name} called")]
        table = table.with_column(recoded(column, table.ids, column.levels is not None, codes))
    return table


def _cells(column: Column, ids: NDArray[np.int64]) -> Cells:
    """Return the cells as the file had them, none of them missing but the empty ones."""
    texts = ["", *(column.levels or ())]
    if column.levels is None:
        numbers, codes = column.values, np.zeros(len(ids), dtype=np.intp)
    else:
        numbers, codes = np.full(len(ids), np.nan), np.nan_to_num(column.values + 1).astype(np.intp)
    misfits = []
    if gaps := column.gaps:
        rows = np.searchsorted(ids, gaps.ids).clip(max=len(ids) - 1)
        is_still_gap = (ids[rows] == gaps.ids) & np.isnan(column.values[rows])
        codes[rows[is_still_gap]] = len(texts) + gaps.codes[is_still_gap]
        misfits = [k for k, text in enumerate(gaps.texts, len(texts)) if text not in gaps.missing]
        texts += gaps.texts
    meanings = np.array([interpret(text) for text in texts])
    text_rows = np.flatnonzero(np.isnan(numbers))
    kinds, readings = meanings[:, 0].astype(np.int8), meanings[:, 1:].T
    cells = Cells(numbers, text_rows, codes[text_rows], texts, kinds, readings, DATE if column.is_date else NUMBER)
    return cells.with_kind([*misfits, *np.flatnonzero(kinds == MISSING)], WORD)
