"""Splits delimited text into cells, a block at a time. NumPy finds the ends, so no Python runs for each cell."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from logreg_gui.data.reading.batch import Batch
from logreg_gui.data.reading.cells import Mask
from logreg_gui.limits import InputError

Bytes = NDArray[np.uint8]

BLOCK = 200_000  # characters
LONGEST_ROW = 3_000_000
ROWS_IN_BLOCK = 100  # at least, so that a wide table is not handed over a few cells of each column at a time
SPACE, TAB, LINE_END = b" \t\n"


@dataclass(frozen=True)
class Dialect:
    separator: str = ","  # a space stands for any run of spaces and tabs
    quote: str = '"'


def split_all(text: TextIO, dialect: Dialect) -> Iterator[Batch]:
    """Yield all the rows of a text whose lines end in a line feed."""
    size, rest, rows = BLOCK, "", 0
    while block := text.read(size) + text.readline(LONGEST_ROW):
        batch, rest = split(rest + block, dialect)
        rows += len(batch.widths)
        if len(rest) > LONGEST_ROW or len(block) >= size + LONGEST_ROW:
            rest = block
            break
        yield batch
        size = int(np.clip(ROWS_IN_BLOCK * len(block) // (len(batch.widths) + 1), BLOCK, LONGEST_ROW))
    if rest:
        raise InputError(f"Row {rows + 1} has a quote that is never closed, or is too long to be data.")


def split(text: str, dialect: Dialect) -> tuple[Batch, str]:
    """Return the whole rows, and the text from the first row whose quotes do not close."""
    text = text.replace("\0", "").removesuffix("\n") + "\n"  # zero bytes will mark the ends of cells
    is_spaced = dialect.separator == " "
    if is_spaced and "\\" in text:
        text = text.replace('\\"', '""')  # R's write.table
    codes = np.frombuffer(bytearray(text, "utf-8", "replace"), np.uint8)
    is_end = (codes == ord(dialect.separator)) | (codes == LINE_END)
    if is_spaced:
        is_end |= codes == TAB
    is_kept = None
    if dialect.quote in text:
        is_quoted, is_kept = _find_quotes(codes, is_end, ord(dialect.quote))
        is_end &= ~is_quoted
    ends = np.flatnonzero(is_end)
    row_ends = np.flatnonzero(codes[ends] == LINE_END)
    if not len(row_ends):
        return Batch([], row_ends), text
    ends = ends[: row_ends[-1] + 1]
    length = ends[-1] + 1
    codes[ends] = 0
    whole = codes[:length] if is_kept is None else codes[:length][is_kept[:length]]
    cells = whole[:-1].tobytes().decode().split("\0")
    counts = row_ends + 1  # of cells, up to each row's end
    if is_spaced:
        is_cell = np.diff(ends, prepend=-1) > 1
        cells = list(compress(cells, is_cell.tolist()))
        counts = np.cumsum(is_cell, dtype=np.intp)[row_ends]
    return Batch(cells, np.diff(counts, prepend=0), is_text=True), codes[length:].tobytes().decode()


def _find_quotes(codes: Bytes, is_end: Mask, quote: int) -> tuple[Mask, Mask]:
    """Mark the bytes that are inside quotes, and those that are part of the text, which the quotes themselves are not.

    This goes by runs of quotes. An even run changes nothing. An odd run closes the quotes if they are open. If they
    are not, it opens them at the start of a cell, and elsewhere is text, as in 5'11".
    """
    quotes = np.flatnonzero(codes == quote)
    firsts = np.flatnonzero(np.diff(quotes, prepend=-2) > 1)
    starts, lengths = quotes[firsts], np.diff(firsts, append=len(quotes))
    starts_cell = _meets_end(codes, is_end, starts, step=-1)
    is_odd = (lengths & 1).astype(bool)
    switches = np.cumsum(is_odd & starts_cell)
    since_surely_closed = switches - np.maximum.accumulate(np.where(is_odd & ~starts_cell, switches, 0))
    is_open = np.append(False, (since_surely_closed & 1).astype(bool))  # before each run, and at the end
    is_quoted = np.repeat(is_open, np.diff(starts, prepend=0, append=len(codes)))

    # A stray quote would swallow the rows down to the next one. It shows by not closing at the end of a cell.
    closers = np.searchsorted(starts, np.flatnonzero(is_quoted & (codes == LINE_END)))
    odd_runs = np.flatnonzero(is_odd)
    following = np.searchsorted(odd_runs, closers)
    closers = odd_runs[following[following < len(odd_runs)]]
    strays = closers[~_meets_end(codes, is_end, starts[closers] + lengths[closers] - 1, step=1)]
    if len(strays):
        is_quoted[starts[strays[0]] :] = True

    as_text = np.where(is_open[:-1], lengths >> 1, np.where(starts_cell, (lengths - 1) >> 1, lengths))
    is_kept = np.ones(len(codes), dtype=bool)
    is_kept[quotes] = quotes < np.repeat(starts + as_text, lengths)
    return is_quoted, is_kept


def _meets_end(codes: Bytes, is_end: Mask, positions: NDArray[np.intp], step: int) -> Mask:
    """Tell whether only spaces lie between each position and the end of a cell. The last byte is such an end."""
    positions = positions + step
    moving = np.arange(len(positions))
    while len(moving):
        reached = positions[moving]
        moving = moving[(codes[reached] == SPACE) & ~is_end[reached]]
        positions[moving] += step
    return is_end[positions]
