"""Files and pasted cells, to tables.

A source (`splitting`, `workbook`, `arff`) yields batches of cells, `grid` finds the table among them, and `columns`
types it by what `cells` says each text means. Any thread may call these functions. `progress` is called often with
a fraction, and may raise to cancel.
"""

import io
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from logreg_gui.data.reading.arff import is_arff, read_arff
from logreg_gui.data.reading.delimited import find_dialect, find_encoding
from logreg_gui.data.reading.grid import check_rows, to_table
from logreg_gui.data.reading.libsvm import is_libsvm, read_libsvm
from logreg_gui.data.reading.progress import Progress, part, reporting
from logreg_gui.data.reading.splitting import LONGEST_ROW, split_all
from logreg_gui.data.reading.statistical import FORMATS, read_statistical
from logreg_gui.data.reading.workbook import is_workbook, read_workbook, worksheet_names
from logreg_gui.data.table import Table
from logreg_gui.limits import MAX_FILE_BYTES, MAX_ROWS, InputError

TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".arff", ".libsvm", ".svm")
SUFFIXES = (*TEXT_SUFFIXES, ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", *FORMATS)
SAMPLE_LINES = 60


def read_table(
    path: Path, sheet: str | None = None, progress: Progress = lambda _: None, header: int | None = None
) -> Table:
    """Read a file of any kind. Of a workbook, read a sheet: by default the first that holds a table.

    `header` is the number of the row of names, or 0 if there is none. By default it is found.
    """
    with _open(path) as file:
        if is_workbook(file):
            return read_workbook(path, file, sheet, header, progress)
        if sheet is not None:
            raise InputError(f"There is no sheet {sheet!r}: the file is not a workbook.")
        if path.suffix.lower() in FORMATS:
            encoding, table = "utf-8", read_statistical(path, file, progress)
        else:
            encoding = find_encoding(file)
            table = _read_text(file, encoding, header, progress)
    if header is not None and table.header_row is None:
        raise InputError("No row can be chosen as the header: this kind of file names its columns itself.")
    if encoding.lower().startswith("utf"):
        return table
    note = f"The text is read as {encoding}. If letters look wrong, save the file as UTF-8."
    return replace(table, notes=(note, *table.notes))


def read_text(text: str, progress: Progress = lambda _: None, header: int | None = None) -> Table:
    """Read cells pasted from a spreadsheet."""
    content = text.encode(errors="replace")
    _check_size(len(content), "The pasted text")
    return _read_text(io.BytesIO(content), "utf-8-sig", header, progress)


def _read_text(file: BinaryIO, encoding: str, header: int | None, progress: Progress) -> Table:
    size = file.seek(0, io.SEEK_END)
    if size > 2 * MAX_ROWS:
        _check_length(file)
    file.seek(0)

    def report() -> None:
        progress(0.8 * file.tell() / size)

    typing = part(progress, 0.8, 1)
    with io.TextIOWrapper(file, encoding, errors="replace") as text:
        lines = iter(lambda: text.readline(LONGEST_ROW), "")
        sample = _sample(lines)
        text.seek(0)
        if is_arff(sample):
            return read_arff(reporting(text, report, every=200), typing)
        if is_libsvm(sample):
            return read_libsvm(reporting(text, report, every=200), typing)
        dialect = find_dialect(sample)
        return to_table(reporting(split_all(text, dialect), report), header, typing, dialect.separator)


def _sample(lines: Iterator[str]) -> list[str]:
    """Return the first lines that are not empty; fewer if they are long."""
    sample: list[str] = []
    for line in filter(str.strip, lines):
        sample.append(line)
        if len(sample) == SAMPLE_LINES or sum(map(len, sample)) > LONGEST_ROW // 4:
            break
    return sample


def _check_length(file: BinaryIO) -> None:
    """Refuse too many rows before reading any. A line is a row as long as no quote has come."""
    file.seek(0)
    rows = 0
    while (block := file.read(200_000)) and b'"' not in block:
        rows += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        check_rows(rows)


def sheet_names(path: Path) -> list[str]:
    with _open(path) as file:
        return worksheet_names(path, file) if is_workbook(file) else []


def check_readable(path: Path) -> None:
    with _open(path):
        pass


@contextmanager
def _open(path: Path) -> Iterator[BinaryIO]:
    name = repr(str(path))
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{name} is {'a folder, ' if path.is_dir() else ''}not a file.")
        _check_size(status.st_size, name)
        with path.open("rb") as file:
            yield file
    except OSError as error:
        if error.errno is None:  # not the system's, so it comes from `progress`
            raise
        raise InputError(f"Cannot read {name}: {error.strerror}.") from error


def _check_size(size: int, subject: str) -> None:
    if size == 0:
        raise InputError(f"{subject} is empty.")
    if size > MAX_FILE_BYTES:
        raise InputError(f"{subject} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
