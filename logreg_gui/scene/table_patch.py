"""A large table, kept as its difference from another. So a step to undo costs what it changed."""

from dataclasses import dataclass, replace
from weakref import ref

import numpy as np
from numpy.typing import NDArray

from logreg_gui.data.table import Table, Values

Positions = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class TablePatch:
    """A table, kept as its difference from another."""

    whole: ref[Table]  # while anything else holds the table itself, that very object comes back
    outline: Table  # its columns and notes, without rows
    surplus: Positions  # the other table's rows that it lacks
    gaps: Positions  # where, among the shared rows, its own go
    own_ids: NDArray[np.int64]
    cells: tuple[tuple[Positions, Values], ...]  # for each column, what its own rows and differing cells hold

    @classmethod
    def between(cls, table: Table, other: Table) -> "TablePatch | None":
        """Return None if the two have too little in common."""
        if table.names != other.names:
            return None
        own = surplus = np.empty(0, dtype=np.intp)
        if table.ids is not other.ids:
            own, surplus = _absent(table.ids, other.ids), _absent(other.ids, table.ids)
        gaps, cells = own - np.arange(len(own)), []
        if 4 * len(own) > len(table):
            return None
        for mine, theirs in zip(table.columns, other.columns):
            rows = own
            if mine.values is not theirs.values:
                rows = _unequal(mine.values, _rearranged(theirs.values, surplus, gaps, mine.values[own]))
                rows = np.union1d(rows, own)
            cells.append((rows, mine.values[rows]))
        return cls(ref(table), table.take(own[:0]), surplus, gaps, table.ids[own], tuple(cells))

    @property
    def arrays(self) -> list[NDArray[np.generic]]:
        return [self.surplus, self.gaps, self.own_ids, *(array for pair in self.cells for array in pair)]

    def restore(self, other: Table) -> Table:
        whole = self.whole()
        if whole is not None:
            return whole
        columns = []
        for outline, theirs, (rows, cells) in zip(self.outline.columns, other.columns, self.cells):
            values = _rearranged(theirs.values, self.surplus, self.gaps, np.nan)
            if len(rows):
                values = values.copy() if values is theirs.values else values
                values[rows] = cells
            columns.append(replace(outline, values=values))
        ids = _rearranged(other.ids, self.surplus, self.gaps, self.own_ids)
        return replace(self.outline, columns=tuple(columns), ids=ids)


def _absent(ids: NDArray[np.int64], others: NDArray[np.int64]) -> Positions:
    """Return the positions of the ids that `others` lacks. Both ascend, and mostly begin and end alike."""
    shorter = min(len(ids), len(others))
    first = np.append(ids[:shorter] != others[:shorter], True).argmax()
    from_end = np.append(ids[::-1][: shorter - first] != others[::-1][: shorter - first], True).argmax()
    between, others_between = ids[first : len(ids) - from_end], others[first : len(others) - from_end]
    return first + np.flatnonzero(~np.isin(between, others_between, assume_unique=True))


def _rearranged(values: np.ndarray, surplus: Positions, gaps: Positions, filling: np.ndarray | float) -> np.ndarray:
    values = np.delete(values, surplus) if len(surplus) else values
    return np.insert(values, gaps, filling) if len(gaps) else values


def _unequal(first: Values, second: Values) -> Positions:
    return np.flatnonzero(first.view(np.int64) != second.view(np.int64))  # by their bits, so that NaN equals NaN
