"""Excel and OpenDocument workbooks, to rows of cells."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from logreg_gui.data.reading.batch import batches
from logreg_gui.data.reading.cells import UNCOMPUTED, Cell, Row, tidy
from logreg_gui.data.reading.grid import to_table
from logreg_gui.data.reading.progress import Progress, part
from logreg_gui.data.reading.sheet_xml import merged_in_opendocument, uncomputed_cells
from logreg_gui.data.table import Table, find
from logreg_gui.limits import MAX_FILE_BYTES, InputError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_PASSWORD = "The workbook is protected by a password. Save a copy without one."


def is_workbook(file: BinaryIO) -> bool:
    """Go by content: many a ".xls" is text."""
    start = file.read(4)
    file.seek(0)
    return start in (_ZIP, _OLD_EXCEL)


def worksheet_names(path: Path, file: BinaryIO) -> list[str]:
    return _names(_open(path, file))


def read_workbook(path: Path, file: BinaryIO, wanted: str | None, header: int | None, progress: Progress) -> Table:
    book = _open(path, file)
    names = _names(book)
    is_opendocument = zipfile.is_zipfile(file) and "content.xml" in zipfile.ZipFile(file).namelist()
    if wanted is not None:
        names = [names[find(wanted, names, "sheet")]]
    for name in names:
        progress(0)
        with _as_input_error():
            sheet = book.get_sheet_by_name(name, load_merged_cells=not is_opendocument)
        if len(names) == 1 or _has_table(sheet):
            rows = _completed(sheet, file, part(progress, 0.3, 0.9))
            table = to_table(batches(rows), header, part(progress, 0.9, 1))
            note = f"Read sheet {name!r}, the first of the {len(names)} sheets that holds a table."
            return table if len(names) == 1 else replace(table, notes=(note, *table.notes))
    raise InputError("No sheet of the workbook holds a table.")


def _open(path: Path, file: BinaryIO) -> "CalamineWorkbook":
    from python_calamine import CalamineError, CalamineWorkbook

    with _as_input_error():
        if file.read(4) == _ZIP:
            with zipfile.ZipFile(file) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                    raise InputError(f"The workbook unpacks to more than the limit of {MAX_FILE_BYTES // 10**6} MB.")
        file.seek(0)
        try:
            return CalamineWorkbook.from_filelike(file)
        except CalamineError:
            file.seek(0)
            if "EncryptedPackage".encode("utf-16-le") in file.read():
                raise InputError(_PASSWORD) from None
            return CalamineWorkbook.from_path(path)  # only when it goes by the name does it say what is wrong


def _names(book: "CalamineWorkbook") -> list[str]:
    """List hidden sheets last, and charts not at all."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return [sheet.name for sheet in sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)]


def _has_table(sheet: "CalamineSheet") -> bool:
    """Tell a table from a cover sheet or a page of notes."""
    return sum(sum(bool(tidy(cell)) for cell in row) > 1 for row in islice(_rows(sheet), 100)) > 2


def _completed(sheet: "CalamineSheet", file: BinaryIO, progress: Progress) -> Iterator[Row]:
    """Yield the rows, with a merged cell's value in each of its rows, and a mark for each formula without a value."""
    from python_calamine import MergedCellsNotSupported

    with _as_input_error():
        archive = zipfile.ZipFile(file) if zipfile.is_zipfile(file) else None
        uncomputed = uncomputed_cells(archive, sheet.name) if archive else []
        try:
            merged = sheet.merged_cell_ranges
        except MergedCellsNotSupported:
            merged = list(merged_in_opendocument(archive, sheet.name)) if archive else []
    left = sheet.start[1] if sheet.start else 0
    marked, spans = defaultdict(list), defaultdict(list)
    for number, column in uncomputed:
        marked[number].append(column - left)
    for (top, column), (bottom, _) in merged:
        spans[top].append((column - left, bottom))
    held: dict[int, tuple[Cell, int]] = {}  # by column: a merged cell's value, and its last row
    for number, row in enumerate(_rows(sheet)):
        if number % 200 == 0:
            progress(number / (sheet.total_height + 1))
        for column in marked.get(number, ()):
            if 0 <= column < len(row):
                row[column] = UNCOMPUTED
        if spans:
            held = {column: span for column, span in held.items() if span[1] >= number}
            for column, (value, _) in held.items():
                row[column] = value
            held |= {column: (row[column], last) for column, last in spans.get(number, ()) if 0 <= column < len(row)}
        yield row


def _rows(sheet: "CalamineSheet") -> Iterator[list[Cell]]:
    if sheet.start is not None:
        with _as_input_error():
            for row in sheet.iter_rows():
                yield [
                    cell if type(cell) is str or (type(cell) is float and cell == cell) else _as_cell(cell)
                    for cell in row
                ]


def _as_cell(value: object) -> Cell:
    if isinstance(value, bool):
        return str(value).upper()
    return float(value) if isinstance(value, int) else str(value)


@contextmanager
def _as_input_error() -> Iterator[None]:
    from python_calamine import PasswordError

    try:
        yield
    except PasswordError:
        raise InputError(_PASSWORD) from None
    except (InputError, MemoryError, Warning, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust is not an Exception
        if "limit exceeded" in str(error):
            raise InputError("The sheet spans more cells than the limit. Delete any far outside the table.") from error
        raise InputError("The file is a damaged workbook, or an archive that is not a workbook.") from error
