"""Excel and OpenDocument workbooks, to rows of cells."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, BinaryIO

from logreg_gui.data.reading.cells import Row, tidy
from logreg_gui.data.reading.grid import HEAD_ROWS, Grid
from logreg_gui.data.reading.progress import Progress, part
from logreg_gui.data.table import Table, find
from logreg_gui.limits import MAX_FILE_BYTES, InputError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(file: BinaryIO) -> bool:
    """Go by content: many a ".xls" is text."""
    start = file.read(4)
    file.seek(0)
    return start in (_ZIP, _OLD_EXCEL)


def worksheet_names(file: BinaryIO) -> list[str]:
    return _names(_open(file))


def read_workbook(file: BinaryIO, wanted: str | None, progress: Progress) -> Table:
    book = _open(file)
    names = _names(book)
    if wanted is not None:
        return _to_table(_sheet(book, names[find(wanted, names, "sheet")]), progress)
    for name in names:
        progress(0)
        sheet = _sheet(book, name)
        if len(names) == 1:
            return _to_table(sheet, progress)
        if _has_table(sheet):
            table = _to_table(sheet, progress)
            note = f"Read sheet {name!r}, the first of the {len(names)} sheets that holds a table."
            return replace(table, notes=(note, *table.notes))
    raise InputError("No sheet of the workbook holds a table.")


def _open(file: BinaryIO) -> "CalamineWorkbook":
    from python_calamine import CalamineWorkbook

    with _as_input_error():
        if file.read(4) == _ZIP:
            with zipfile.ZipFile(file) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                    raise InputError(f"The workbook unpacks to more than the limit of {MAX_FILE_BYTES // 10**6} MB.")
        file.seek(0)
        return CalamineWorkbook.from_filelike(file)


def _names(book: "CalamineWorkbook") -> list[str]:
    """List hidden sheets last, and charts not at all."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return [sheet.name for sheet in sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)]


def _sheet(book: "CalamineWorkbook", name: str) -> "CalamineSheet":
    with _as_input_error():
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _has_table(sheet: "CalamineSheet") -> bool:
    """Tell a table from a cover sheet or a page of notes."""
    return sum(sum(bool(tidy(cell)) for cell in row) > 1 for row in islice(_rows(sheet), 100)) > 2


def _to_table(sheet: "CalamineSheet", progress: Progress) -> Table:
    rows = _rows(sheet)
    grid = Grid(list(islice(rows, HEAD_ROWS)))
    grid.add(rows, lambda count: part(progress, 0.3, 0.9)(count / sheet.height))
    return grid.to_table(part(progress, 0.9, 1))


def _rows(sheet: "CalamineSheet") -> Iterator[Row]:
    if sheet.start is not None:
        with _as_input_error():
            for row in sheet.iter_rows():
                yield [
                    cell if type(cell) is str or (type(cell) is float and cell == cell) else _as_cell(cell)
                    for cell in row
                ]


def _as_cell(value: object) -> str | float:
    if isinstance(value, bool):
        return str(value).upper()
    return float(value) if isinstance(value, int) else str(value)


@contextmanager
def _as_input_error() -> Iterator[None]:
    from python_calamine import PasswordError

    try:
        yield
    except PasswordError:
        raise InputError("The workbook is protected by a password. Save a copy without one.") from None
    except (InputError, MemoryError, Warning, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust is not an Exception
        if "limit exceeded" in str(error):
            raise InputError("The sheet spans more cells than the limit. Delete any far outside the table.") from error
        raise InputError("The file is a damaged workbook, or an archive that is not a workbook.") from error
