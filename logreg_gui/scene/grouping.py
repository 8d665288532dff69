"""Successes out of trials as counted rows: line k of the file becomes row 2k, its failures, and 2k + 1, its successes.

The column of successes becomes the target, and that of trials or failures the count. All that follows knows only
counted rows.
"""

from dataclasses import replace

import numpy as np
from msgspec import structs

from logreg_gui.data.table import FIRST_PLACED_ID, Column, Table
from logreg_gui.engine.names import distinct
from logreg_gui.limits import MAX_CASES, MAX_ROWS, InputError
from logreg_gui.scene.scene import MAX_LEFT_OUT, Data, Grouping

OUTCOMES = ("no", "yes")


def as_counts(column: Column) -> Column:
    """Return the column as numbers, if each is a number of cases."""
    column = column.as_numbers()
    if column.fault:
        raise InputError(column.fault)
    if column.levels is not None or column.is_date:
        raise InputError(f"Column {column.name!r} holds no numbers, so it cannot count cases.")
    wrong = (column.known < 0) | (column.known % 1 != 0)
    if wrong.any():
        value = column.brief(column.known[wrong.argmax()])
        raise InputError(f"Column {column.name!r} holds {value}, but a count is a whole number, 0 or more.")
    if column.known.sum() > MAX_CASES:
        raise InputError(f"Column {column.name!r} counts more than the limit of {MAX_CASES:,} cases.")
    return column


def counted_rows(table: Table, grouping: Grouping) -> tuple[Table, str]:
    """Return the table with two rows for each line, and the name of its column of counts."""
    if grouping.successes == grouping.other:
        raise InputError(f"Column {grouping.other!r} cannot hold both the successes and the {grouping.other_holds}.")
    if 2 * len(table) > MAX_ROWS:
        raise InputError(f"The limit is {MAX_ROWS // 2:,} lines of successes and {grouping.other_holds}.")
    successes, other = (as_counts(table[name]).values for name in (grouping.successes, grouping.other))
    failures = other - successes if grouping.other_holds == "trials" else other
    if (failures < 0).any():
        line = (failures < 0).argmax()
        raise InputError(
            f"A line has {successes[line]:.0f} in {grouping.successes!r} but only {other[line]:.0f} in "
            f"{grouping.other!r}; there cannot be more successes than trials."
        )
    counts = np.column_stack([failures, successes])
    counts[np.isnan(counts).any(axis=1)] = np.nan
    name = distinct([*(name for name in table.names if name != grouping.other), "cases"])[-1]
    outcomes = np.tile([0, 1], len(table))
    doubled = table.take(np.repeat(np.arange(len(table)), 2))
    new = {
        grouping.successes: Column(grouping.successes, outcomes.astype(float), OUTCOMES),
        grouping.other: Column(name, counts.ravel()),
    }
    placed = doubled.ids >= FIRST_PLACED_ID
    ids = 2 * doubled.ids + outcomes - FIRST_PLACED_ID * placed
    return replace(doubled, columns=tuple(new.get(column.name, column) for column in doubled.columns), ids=ids), name


def source_table(data: Data, table: Table | None = None) -> Table:
    """Return the data's table, or another with its columns, laid out as the file was: undo `counted_rows`."""
    table, grouping = data.table if table is None else table, data.grouping
    if grouping is None or data.counts is None:
        return table
    # The two rows of a line join again, unless one of them was moved.
    joins = (np.diff(table.ids) == 1) & (table.ids[:-1] % 2 == 0)
    for column in table.columns:
        if column.name not in (data.target, data.counts):
            joins &= np.isclose(column.values[:-1], column.values[1:], rtol=0, atol=0, equal_nan=True)
    firsts = np.flatnonzero(np.append(True, ~joins)[: len(table)])
    counts = table[data.counts].values
    successes = np.add.reduceat(counts * (table[data.target].values == 1), firsts)
    trials = np.add.reduceat(counts, firsts)
    new = {
        data.target: Column(grouping.successes, successes),
        data.counts: Column(grouping.other, trials if grouping.other_holds == "trials" else trials - successes),
    }
    lines = table.take(firsts)
    placed = lines.ids >= FIRST_PLACED_ID
    placed[1:] |= np.diff(lines.ids // 2) == 0  # the second half of a line that was parted
    ids = np.where(placed, FIRST_PLACED_ID + np.cumsum(placed) - 1, lines.ids // 2)
    lines = replace(lines, columns=tuple(new.get(column.name, column) for column in lines.columns), ids=ids)
    return lines.take(np.argsort(ids))


def leaving_out_as(data: Data, earlier: Data) -> Data:
    """Leave out the same lines as an earlier reading of the table, whether or not either is grouped."""
    if not earlier.left_out:
        return data
    left_out, ids = np.array(earlier.left_out, dtype=np.int64), data.table.ids
    if data.grouping or earlier.grouping:  # placed points are numbered anew
        left_out = left_out[left_out < FIRST_PLACED_ID] // (2 if earlier.grouping else 1)
    lines = ids // 2 if data.grouping else ids
    return structs.replace(data, left_out=tuple(ids[np.isin(lines, left_out)][:MAX_LEFT_OUT].tolist()))
