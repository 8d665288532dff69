"""What can be known about a large text file without reading it into a table."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from logreg_gui.data.reading import read_text
from logreg_gui.data.table import Table
from logreg_gui.limits import InputError

LEAST_BYTES = 4_000_000  # a smaller file is soon read anyway
FIRST_ROWS = 40  # enough to tell inputs from IDs
HEAD_BYTES = 4_000_000
BLOCK = 200_000  # bytes, to stay in the cache
DIGITS = b"0123456789"


@dataclass(frozen=True)
class Glance:
    path: Path
    lines: list[bytes]  # the header, then the first rows
    separator: bytes
    head: Table  # those rows, in which no value is missing

    def most_rows(self) -> int:
        return sum(int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n"))) for block in self._blocks())

    def least_complete_rows(self) -> int | None:
        """Return None unless every line is one of the first rows with other numbers, so that no column changes kind."""
        header, *known = (_without_numbers(line) for line in self.lines)
        rows, block = 0, b""
        for block in self._blocks():
            patterns = _without_numbers(block).splitlines(keepends=True)
            if header in known or not set(patterns).issubset(known) or not self._numbers_are_whole(block):
                return None
            rows += len(patterns)
        labels = {level.encode() for column in self.head.columns for level in column.levels or ()}
        may_end_in_total = labels.isdisjoint(block.splitlines()[-1].split(self.separator))
        return rows - may_end_in_total

    def _numbers_are_whole(self, block: bytes) -> bool:
        """Rule out empty cells, and those such as "-", "." and "1-2"."""
        codes = np.frombuffer(b"\n" + block, np.uint8)
        is_end = (codes == ord(self.separator)) | (codes == ord("\n"))
        is_mark = is_end | (codes <= ord("."))
        is_digit = ~is_mark & (codes <= ord("9"))
        return not (is_mark[:-1] & is_end[1:]).any() and not (is_digit[:-1] & (codes[1:] == ord("-"))).any()

    def _blocks(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            file.readline()
            while block := file.read(BLOCK) + file.readline():
                yield _with_plain_ends(block)


def glance(path: Path) -> Glance | None:
    """Return None unless the file is large, and starts with one header and complete rows."""
    if path.stat().st_size < LEAST_BYTES:
        return None
    with path.open("rb") as file:
        start = file.read(HEAD_BYTES)
    lines = [_with_plain_ends(line) for line in start.splitlines(keepends=True)[:-1][: FIRST_ROWS + 1]]
    try:
        head = read_text(b"".join(lines).decode())
    except (InputError, UnicodeDecodeError):
        return None
    if len(head) != FIRST_ROWS or any(np.isnan(column.values).any() for column in head.columns):
        return None
    for separator in b",", b";", b"\t":
        if all(line.count(separator) == len(head.columns) - 1 for line in lines):
            return Glance(path, lines, separator, head)
    return None


def _with_plain_ends(lines: bytes) -> bytes:
    lines = lines.replace(b"\r\n", b"\n") if b"\r" in lines else lines
    return lines if lines.endswith(b"\n") else lines + b"\n"


def _without_numbers(text: bytes) -> bytes:
    return text.translate(None, DIGITS + b".-")
