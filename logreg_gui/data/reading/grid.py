"""Rows of cells from any source, to a table."""

from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest

import numpy as np

from logreg_gui.data.reading.categories import as_categories
from logreg_gui.data.reading.cells import BLANK, DATE, NUMBER, WORD, Cells, Collector, Mask, Row, tidy
from logreg_gui.data.reading.columns import (
    POINT,
    as_serial_dates,
    as_values,
    holds_measurements,
    kind_of_column,
    proven_reading,
)
from logreg_gui.data.reading.header import Header, find_header, left_out
from logreg_gui.data.reading.non_data_rows import FOOT_ROWS, find_asides
from logreg_gui.data.reading.progress import BATCH, Progress, part, steps
from logreg_gui.data.table import Table
from logreg_gui.limits import MAX_ROWS, InputError

HEAD_ROWS = 400
LEAST_ROWS = 50  # in a batch, however wide the table
MAX_NOTED_ROWS = 20


class Grid:
    """Collects the rows under the header, column by column."""

    def __init__(self, head: Sequence[Row], separator: str = "") -> None:
        self.header: Header = find_header(head)
        self.separator = separator
        self.collectors = [Collector() for _ in self.header.titles]
        self.length = 0
        self._overlong: list[int] = []
        self._add_batch(head[self.header.first_data_row :])

    def add(self, rows: Iterable[Row], tick: Progress) -> None:
        """Add rows, and call `tick` now and then with their number so far."""
        rows = iter(rows)
        plain: list[bool] = []
        while batch := list(islice(rows, max(LEAST_ROWS, BATCH // len(self.collectors)))):
            plain = plain or [
                _is_plain(collector.to_cells(lambda _: tick(self.length))) for collector in self.collectors
            ]
            self._add_batch(batch, plain)
            self.check_length(0)
            tick(self.length)

    def check_length(self, more: int) -> None:
        """Refuse early, with some room for rows that turn out not to be data."""
        _check_rows(self.length + more - 10 * FOOT_ROWS)

    def _add_batch(self, rows: Sequence[Row], plain: Sequence[bool] = ()) -> None:
        width = len(self.collectors)
        if any(len(row) > width for row in rows):
            self._overlong += [n for n, row in enumerate(rows, self.length) if any(map(tidy, row[width:]))]
        columns = zip_longest(*rows, fillvalue="")
        for collector, is_plain in zip_longest(self.collectors, plain):
            collector.add(next(columns, ("",) * len(rows)), is_plain)
        self.length += len(rows)

    def to_table(self, progress: Progress) -> Table:
        columns = [collector.to_cells(step) for collector, step in steps(self.collectors, part(progress, 0, 0.6))]
        self.collectors.clear()
        keep, notes = self._data_rows(columns)
        if not keep.all():
            columns = [columns.pop(0).take(keep) for _ in range(len(columns))]
        row_numbers = np.flatnonzero(keep) + (self.header.first_data_row + 1)
        kinds = [kind_of_column(cells) for cells in columns]
        readings = {kind: _shared_reading(columns, kinds, kind) for kind in (NUMBER, DATE)}
        described = list(zip(self.header.titles, self.header.names, kinds))
        typed = []
        for (title, name, kind), step in steps(described, part(progress, 0.6, 1)):
            cells = columns.pop(0)  # so that a large table never stands in memory twice
            if kind == WORD:
                typed.append(as_categories(name, cells, step))
            elif title or cells.count(BLANK) < len(row_numbers):
                column = as_values(name, cells, kind, row_numbers, readings[kind], self.separator)
                if dates := as_serial_dates(column):
                    notes.append(f"Column {name!r} is read as dates: its numbers are a spreadsheet's count of days.")
                typed.append(dates or column)
        progress(1)
        return Table(tuple(typed), np.arange(len(row_numbers), dtype=np.int64), tuple(notes))

    def _data_rows(self, columns: Sequence[Cells]) -> tuple[Mask, list[str]]:
        """Return the rows to keep, and notes on the others."""
        keep = np.zeros(self.length, dtype=bool)
        for cells in columns:
            keep |= cells.kinds != BLANK
        asides = find_asides(columns, self.header.titles, keep)
        first_number = self.header.first_data_row + 1
        if overlong := [row for row in self._overlong if row not in asides]:
            raise InputError(
                f"Row {first_number + overlong[0]} has more cells than the table's {len(columns)} columns. "
                f"Name every column, and put quotes around a cell that contains {self.separator!r}."
            )
        keep[list(asides)] = False
        if not keep.any():
            raise InputError("There are no rows of data under the header.")
        _check_rows(int(np.count_nonzero(keep)))
        return keep, [*self.header.notes, *_aside_notes(asides, columns, first_number)]


def _is_plain(head: Cells) -> bool:
    return holds_measurements(head) and proven_reading(head, NUMBER) == POINT


def _shared_reading(columns: Sequence[Cells], kinds: Sequence[int], kind: int) -> int | None:
    proven = {proven_reading(cells, kind) for cells, its_kind in zip(columns, kinds) if its_kind == kind} - {None}
    return proven.pop() if len(proven) == 1 else None


def _aside_notes(asides: dict[int, str], columns: Sequence[Cells], first_number: int) -> list[str]:
    rows = sorted(asides)
    notes = [
        left_out(first_number + row, asides[row], [cells.text(row) for cells in columns])
        for row in rows[:MAX_NOTED_ROWS]
    ]
    if rest := rows[MAX_NOTED_ROWS:]:
        notes.append(f"{len(rest):,} more such rows are left out, down to row {first_number + rest[-1]}.")
    return notes


def _check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")
