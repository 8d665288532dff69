"""Rows of cells from any source, to a table."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice

import numpy as np

from logreg_gui.data.reading.batch import Batch
from logreg_gui.data.reading.cells import BLANK, DATE, NUMBER, Cells, Mask, Row
from logreg_gui.data.reading.collector import Collector
from logreg_gui.data.reading.columns import Context, guess_column
from logreg_gui.data.reading.header import Header, find_header, left_out
from logreg_gui.data.reading.non_data_rows import FOOT_ROWS, find_asides
from logreg_gui.data.reading.progress import Progress, steps
from logreg_gui.data.reading.values import kind_of_column, proven_reading
from logreg_gui.data.table import Table
from logreg_gui.limits import MAX_ROWS, InputError

HEAD_ROWS = 400
MAX_NOTED_ROWS = 20


def to_table(batches: Iterable[Batch], header: Header | int | None, progress: Progress, separator: str = "") -> Table:
    """`header` is the file's own, the number of its row, or None to find it. `progress` starts after the last batch."""
    batches = iter(batches)
    if not isinstance(header, Header):
        first: list[Batch] = []
        head: list[Row] = []
        wanted = HEAD_ROWS + (header or 0)
        for batch in batches:
            first.append(batch)
            head += islice(batch.rows(), wanted - len(head))
            if len(head) == wanted:
                break
        header, batches = find_header(head, header), chain(first, batches)
    columns, overlong = _collect(batches, header)
    keep, notes = _data_rows(columns, header, overlong, separator)
    if not keep.all():
        columns = [columns.pop(0).take(keep) for _ in range(len(columns))]
    row_numbers = np.flatnonzero(keep) + (header.first_data_row + 1)
    ids = np.arange(len(row_numbers), dtype=np.int64)
    readings = {kind: _shared_reading(columns, kind) for kind in (NUMBER, DATE)}
    context = Context(ids, lambda row: f"row {row_numbers[row]}", readings, separator)
    typed = []
    for (position, name), step in steps(list(enumerate(header.names)), progress):
        cells = columns.pop(0)  # so that a large table never stands in memory twice
        if header.titles[position] or cells.count(BLANK) < len(ids):
            typed.append(guess_column(name, cells, header.declared_for(position), context, step))
    progress(1)
    return Table(tuple(typed), ids, tuple(notes), header.row)


def check_rows(count: int, is_exact: bool = False) -> None:
    """Refuse early, with some room for rows that turn out not to be data."""
    if count > MAX_ROWS + (0 if is_exact else 10 * FOOT_ROWS):
        raise InputError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")


def _collect(batches: Iterable[Batch], header: Header) -> tuple[list[Cells], list[int]]:
    """Return the columns under the header, and the rows that have more cells."""
    collectors = [Collector() for _ in header.titles]
    overlong: list[int] = []
    length = -header.first_data_row
    for batch in batches:
        data = batch.after(-length) if length < 0 else batch
        overlong += [max(length, 0) + row for row in data.longer_than(len(collectors))]
        for collector, cells in zip(collectors, data.columns(len(collectors))):
            collector.add(cells, data.is_text)
        length += len(batch.widths)
        check_rows(length)
    return [collectors.pop(0).to_cells() for _ in header.titles], overlong


def _data_rows(columns: Sequence[Cells], header: Header, overlong: list[int], separator: str) -> tuple[Mask, list[str]]:
    """Return the rows to keep, and notes on the others."""
    keep = np.zeros(len(columns[0].numbers), dtype=bool)
    for cells in columns:
        keep |= cells.kinds != BLANK
    asides = {} if header.row is None else find_asides(columns, header.titles, keep)
    first_number = header.first_data_row + 1
    if overlong := [row for row in overlong if row not in asides]:
        advice = f", and put quotes around a cell that contains {separator!r}" if separator else ""
        raise InputError(
            f"Row {first_number + overlong[0]} has more cells than the table's {len(columns)} columns. "
            f"Name every column{advice}."
        )
    keep[list(asides)] = False
    if not keep.any():
        raise InputError("There are no rows of data under the header.")
    check_rows(int(np.count_nonzero(keep)), is_exact=True)
    rows = sorted(asides)
    notes = [left_out(first_number + row, asides[row], [c.text(row) for c in columns]) for row in rows[:MAX_NOTED_ROWS]]
    if rest := rows[MAX_NOTED_ROWS:]:
        notes.append(f"{len(rest):,} more such rows are left out, down to row {first_number + rest[-1]}.")
    return keep, [*header.notes, *notes]


def _shared_reading(columns: Sequence[Cells], kind: int) -> int | None:
    proofs = [(cells, proven_reading(cells, kind)) for cells in columns]
    proven = {reading for cells, reading in proofs if reading is not None and kind_of_column(cells) == kind}
    return proven.pop() if len(proven) == 1 else None
