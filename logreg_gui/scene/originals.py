"""Keeps a table's unedited original in step with how its columns are read."""

from dataclasses import replace as replace_fields

import numpy as np
from msgspec.structs import replace

from logreg_gui.data.reading.recoding import missing_codes, recoded
from logreg_gui.data.table import Column, Table
from logreg_gui.limits import MAX_WEIGHTS
from logreg_gui.scene.scene import Data


def read_alike(original: Table, before: Table, after: Table) -> Table:
    """Change the original's kinds and missing codes as those of the edited table changed from `before` to `after`."""
    columns = []
    for then, old, new in zip(original.columns, before.columns, after.columns):
        if missing_codes(old) != missing_codes(new):
            codes = (set(missing_codes(then)) - set(missing_codes(old))) | set(missing_codes(new))
            then = recoded(then, original.ids, then.levels is not None, codes)
        columns.append(then.as_categories() if new.levels else then.as_numbers())
    return replace_fields(original, columns=tuple(columns))


def with_shared_levels(data: Data) -> Data:
    """Give each input the same levels in the original. They differ if it was edited as the target."""
    table, original = data.table, data.original
    if original is None or original.names != table.names:
        return data
    for name in set(data.inputs) & set(table.names):
        now, then = table[name], original[name]
        if then.levels and then.levels != now.levels and len(then.levels) <= MAX_WEIGHTS:
            _, rows, original_rows = np.intersect1d(table.ids, original.ids, return_indices=True)
            now, then = _matched(now, then, now.values[rows], then.values[original_rows])
            table, original = table.with_column(now), original.with_column(then)
    return data if original is data.original else replace(data, table=table, original=original)


def _matched(now: Column, then: Column, values: np.ndarray, old_codes: np.ndarray) -> tuple[Column, Column]:
    """A level is found by its name or, if it was renamed, by what most of its rows hold now."""
    levels = list(now.levels or ())
    places: list[float] = []
    for code, level in enumerate(then.levels or ()):
        held, counts = np.unique(values[(old_codes == code) & ~np.isnan(values)], return_counts=True)
        if level in levels:
            places.append(levels.index(level))
        elif len(held):
            places.append(held[counts.argmax()])
        else:  # it went with its rows
            places.append(len(levels) if now.levels else np.nan)
            levels.append(level)
    now = replace_fields(now, levels=tuple(levels)) if now.levels else now
    return now, replace_fields(
        now, values=np.append(places, np.nan)[np.nan_to_num(then.values, nan=-1).astype(np.intp)]
    )
