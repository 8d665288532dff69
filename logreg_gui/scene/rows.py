"""Edits that the data sheet makes, and the lines of the file that the table's rows came from."""

import numpy as np
from numpy.typing import NDArray

from logreg_gui.data.table import FIRST_PLACED_ID
from logreg_gui.limits import InputError
from logreg_gui.scene.edits import assign
from logreg_gui.scene.grouping import as_counts
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import MAX_LEFT_OUT, Data, Scene

Ids = NDArray[np.int64]


def row_number(data: Data, row_id: int) -> str:
    """Return the row's number in its file, or nothing for a point placed by hand."""
    return "" if row_id >= FIRST_PLACED_ID else f"{row_id // (2 if data.grouping else 1) + 1:,}"


def whole_lines(data: Data, ids: Ids) -> Ids:
    """A line of successes and failures is two rows. Add the other halves to these ascending ids."""
    if data.grouping is None:
        return ids
    return data.table.ids[data.table.positions(np.union1d(ids, ids[ids < FIRST_PLACED_ID] ^ 1))]


def line_numbers(data: Data) -> NDArray[np.intp]:
    """Number the rows from 0. The two rows of a line share a number, unless one of them was moved."""
    table = data.table
    if data.grouping is None:
        return np.arange(len(table))
    joins = (np.diff(table.ids) == 1) & (table.ids[:-1] % 2 == 0) & (table.ids[1:] < FIRST_PLACED_ID)
    for name in data.inputs:
        joins &= np.diff(table[name].values) == 0
    return np.append(0, np.cumsum(~joins))[: len(table)]


def set_cell(scene: Scene, row: int, name: str, value: float) -> Scene:
    """NaN empties the cell. A line's input changes in both its rows."""
    data, rows = scene.data, np.array([row])
    if name not in (data.target, data.counts):
        rows = data.table.positions(whole_lines(data, data.table.ids[rows]))
    table = assign(data.table, name, rows, np.array(value))
    if name == data.counts:
        as_counts(table[name])  # refuses what is no count
    return changed(scene, "data.table", table)


def leave_out(scene: Scene, ids: Ids) -> Scene:
    """The rows stay in the table, but the fit does not see them."""
    data = scene.data
    ids = np.union1d(np.array(data.left_out, dtype=np.int64), data.table.ids[data.table.positions(ids)])
    if len(ids) == len(data.table):
        raise InputError("That would leave no rows to fit.")
    if len(ids) > MAX_LEFT_OUT:
        raise InputError(f"Up to {MAX_LEFT_OUT:,} rows can be left out. More can be deleted.")
    return changed(scene, "data.left_out", tuple(ids.tolist()))


def put_back(scene: Scene) -> Scene:
    return changed(scene, "data.left_out", ())
