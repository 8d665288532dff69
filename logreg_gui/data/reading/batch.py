"""Rows of cells, in the one form in which every source hands them over."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from logreg_gui.data.reading.cells import Cell, Positions, tidy

BATCH_CELLS = 40_000
LEAST_ROWS = 50  # in a batch, however wide the table


@dataclass(frozen=True)
class Batch:
    cells: Sequence[Cell]  # row after row
    widths: Positions  # the number of cells in each row
    is_text: bool = False  # no cell is a float

    def rows(self) -> Iterator[Sequence[Cell]]:
        start = 0
        for width in self.widths.tolist():
            yield self.cells[start : start + width]
            start += width

    def after(self, rows: int) -> "Batch":
        return Batch(self.cells[self.widths[:rows].sum() :], self.widths[rows:], self.is_text)

    def columns(self, count: int) -> Iterator[Sequence[Cell]]:
        """Yield the first columns, with empty cells where a row is too short."""
        width = int(self.widths.max(initial=0))
        if width >= count and (self.widths == width).all():
            return (self.cells[position::width] for position in range(count))
        cells = np.array([*self.cells, ""], dtype=object)
        starts = np.cumsum(self.widths) - self.widths
        return (cells[np.where(position < self.widths, starts + position, -1)].tolist() for position in range(count))

    def longer_than(self, count: int) -> list[int]:
        """Return the rows that have something beyond their first cells."""
        ends = np.cumsum(self.widths)
        rows = np.flatnonzero(self.widths > count)
        spans = zip(rows.tolist(), (ends - self.widths + count)[rows].tolist(), ends[rows].tolist())
        return [row for row, start, end in spans if any(map(tidy, self.cells[start:end]))]


def batches(rows: Iterable[Sequence[Cell]]) -> Iterator[Batch]:
    waiting: list[Sequence[Cell]] = []
    for row in rows:
        waiting.append(row)
        if len(waiting) >= max(LEAST_ROWS, BATCH_CELLS // (len(row) + 1)):
            yield _joined(waiting)
            waiting = []
    yield _joined(waiting)


def _joined(rows: list[Sequence[Cell]]) -> Batch:
    return Batch(list(chain.from_iterable(rows)), np.array([len(row) for row in rows], dtype=np.intp))
