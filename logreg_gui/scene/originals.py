"""A table's unedited original: keeping it in step with how the columns are read, and comparing with it."""

from dataclasses import replace as replace_fields

import numpy as np
from msgspec.structs import replace

from logreg_gui.data.reading.recoding import missing_codes, recoded
from logreg_gui.data.table import FIRST_PLACED_ID, Column, Rows, Table
from logreg_gui.limits import MAX_WEIGHTS, counted
from logreg_gui.scene.scene import Data
from logreg_gui.weak_cache import weak_cache

SAMPLE_ROUNDING = 1e-9  # a sample that is drawn again on another machine differs in its last digits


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


def differing(table: Table, original: Table, tolerance: float = 0.0) -> np.ndarray:
    """Mark the rows that are in both tables, with other values."""
    if not len(original):
        return np.zeros(len(table), dtype=bool)
    first = slice(len(original))
    if np.array_equal(table.ids[first], original.ids):  # no row was deleted, so none need be looked for
        added = np.zeros(len(table) - len(original), dtype=bool)
        return np.append(_unequal(table, first, original, first, tolerance), added)
    numbered = original.ids[-1] == len(original) - 1  # then an id is a position
    rows = np.minimum(table.ids if numbered else np.searchsorted(original.ids, table.ids), len(original) - 1)
    return _unequal(table, slice(None), original, rows, tolerance) & (original.ids[rows] == table.ids)


def _unequal(table: Table, rows: slice, original: Table, original_rows: slice | Rows, tolerance: float) -> np.ndarray:
    other = np.zeros(len(table.ids[rows]), dtype=bool)
    for now, then in zip(table.columns, original.columns):
        if now.values is not then.values:
            was = then.values[original_rows]
            if now.levels and then.levels and now.levels != then.levels:
                # A level is found by its name or, if it was renamed, by its place.
                positions = {level: k for k, level in enumerate(now.levels)}
                places = [positions.get(level, k) for k, level in enumerate(then.levels)]
                was = np.append(places, np.nan)[np.nan_to_num(was, nan=-1).astype(np.intp)]
            unequal = now.values[rows] != was
            if tolerance:
                unequal &= ~(np.abs(now.values[rows] - was) <= tolerance)
            if then.has_missing:
                unequal &= ~(np.isnan(now.values[rows]) & np.isnan(was))
            other |= unequal
    return other


@weak_cache(1)
def describe_edits(data: Data) -> str:
    """Say how a loaded table differs from its file, as in "1 point added, 2 deleted"."""
    if data.original is None or (data.original is data.table and not data.left_out):
        return ""
    added = int((data.table.ids >= FIRST_PLACED_ID).sum())
    counts = {
        "added": added,
        "changed": int(differing(data.table, data.original).sum()),
        "deleted": len(data.original) - len(data.table) + added,
        "left out": len(data.left_out),
    }
    parts = [(count, verb) for verb, count in counts.items() if count]
    return ", ".join(
        f"{count:,} {verb}" if k else f"{counted(count, 'point')} {verb}" for k, (count, verb) in enumerate(parts)
    )
