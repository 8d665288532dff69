"""Files and pasted cells, to tables.

`delimited` and `workbook` turn bytes into rows, and `grid` turns rows into a table. Any thread may call these
functions. `progress` is called often with a fraction, and may raise to cancel.
"""

import io
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from logreg_gui.data.reading.delimited import find_encoding, read_delimited
from logreg_gui.data.reading.formulas import guarded, unguarded
from logreg_gui.data.reading.progress import Progress
from logreg_gui.data.reading.workbook import is_workbook, read_workbook, worksheet_names
from logreg_gui.data.table import Table
from logreg_gui.limits import MAX_FILE_BYTES, InputError

__all__ = ["Progress", "check_readable", "guarded", "read_table", "read_text", "sheet_names", "unguarded"]


def read_table(path: Path, sheet: str | None = None, progress: Progress = lambda _: None) -> Table:
    """Read delimited text, or a sheet of a workbook: by default the first that holds a table."""
    with _open(path) as file:
        if is_workbook(file):
            return read_workbook(file, sheet, progress)
        if sheet is not None:
            raise InputError(f"There is no sheet {sheet!r}: the file is text, not a workbook.")
        encoding = find_encoding(file)
        table = read_delimited(file, encoding, progress)
    if encoding.lower().startswith("utf"):
        return table
    note = f"The text is read as {encoding}. If letters look wrong, save the file as UTF-8."
    return replace(table, notes=(note, *table.notes))


def read_text(text: str, progress: Progress = lambda _: None) -> Table:
    """Read cells pasted from a spreadsheet."""
    content = text.encode(errors="replace")
    _check_size(len(content), "The pasted text")
    return read_delimited(io.BytesIO(content), "utf-8-sig", progress)


def sheet_names(path: Path) -> list[str]:
    with _open(path) as file:
        return worksheet_names(file) if is_workbook(file) else []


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
