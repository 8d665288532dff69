"""Delimited text, to rows of cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import BinaryIO, TextIO

from logreg_gui.data.reading.cells import DATE, NUMBER, interpret, tidy
from logreg_gui.data.reading.grid import HEAD_ROWS, Grid
from logreg_gui.data.reading.progress import Progress, part
from logreg_gui.data.table import Table
from logreg_gui.limits import InputError

SEPARATORS = "\t;|,"  # on a tie the first wins, since commas also occur in numbers
SAMPLE_LINES = 60
BULK_BYTES = 1_000_000  # below this, starting DuckDB takes longer than it saves


def find_encoding(file: BinaryIO) -> str:
    """Ask chardet about the first lines that are more than ASCII: rows of digits around them mislead it."""
    while block := file.read(200_000) + file.readline(10_000):
        if block.isascii() and b"\0" not in block:
            continue
        # UTF-16 has zero bytes, and cannot be cut into lines before it is decoded.
        sample = block if b"\0" in block else b"".join(line for line in block.splitlines(True) if not line.isascii())
        import chardet

        found = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)
        if found["encoding"] is None:
            raise InputError("The file is neither text nor a workbook. Save the table as CSV or XLSX.")
        return found["encoding"]
    return "utf-8"


def read_delimited(file: BinaryIO, encoding: str, progress: Progress) -> Table:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    with io.TextIOWrapper(file, encoding, errors="replace", newline="") as text:
        separator = _find_separator(list(islice(filter(str.strip, text), SAMPLE_LINES)))
        text.seek(0)
        rows = _rows(text, separator)
        grid = Grid(list(islice(rows, HEAD_ROWS)), separator)
        if size - file.tell() > BULK_BYTES and separator != " ":
            from logreg_gui.data.reading.bulk import add_in_bulk

            position = text.tell()
            if not add_in_bulk(grid, text, size, part(progress, 0, 0.7)):
                text.seek(position)
        grid.add(rows, lambda _: progress(0.7 * file.tell() / size))
    return grid.to_table(part(progress, 0.7, 1))


def _find_separator(lines: Sequence[str]) -> str:
    """Take the separator that splits most lines, and leaves the most numbers whole."""
    if lines and (declared := re.fullmatch(r'"?sep=([^"\r\n])"?\s*', lines[0], re.IGNORECASE)):
        return declared[1]
    scores: dict[str, float] = {}
    for separator in SEPARATORS + " ":
        if any(separator in line for line in lines) and not (separator == " " and scores):
            with suppress(csv.Error):
                rows = list(_split(lines, separator))
                split = [row for row in rows if len(row) > 1]
                if 3 * len(split) >= len(rows):
                    kinds = [interpret(tidy(cell))[0] for row in split[-10:] for cell in row[:20]]
                    values = (kinds.count(NUMBER) + kinds.count(DATE)) / len(kinds)
                    scores[separator] = values + 2 * len(split) / len(rows)
    return max(scores, key=scores.__getitem__, default=",")


def _split(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.strip(" \r\n") + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _rows(text: TextIO, separator: str) -> Iterator[list[str]]:
    lines_of_row: list[str] = []

    def lines() -> Iterator[str]:
        while line := text.readline():
            lines_of_row.append(line)
            yield line

    number = 1
    try:
        for row in _split(lines(), separator):
            if len(lines_of_row) > 1:  # a stray quote would swallow the following rows unnoticed
                list(_split(lines_of_row, separator, strict=True))
            lines_of_row.clear()
            yield row
            number += 1
    except csv.Error:
        raise InputError(f"Row {number} has a quote that is never closed, or a cell too long to be data.") from None
