import zipfile
from datetime import date

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from logreg_gui.data.reading import read_table, sheet_names
from logreg_gui.limits import InputError

ROWS = [
    [],
    [None, "Visits"],
    [None, "day", "dose", "cured"],
    [None, date(1970, 1, 2), 1.234, True],
    [None, date(1970, 1, 3), "#DIV/0!", False],
    [None, date(1970, 1, 4), "2,5", True],
    [None, date(1970, 1, 5), "much", False],
]


@pytest.fixture(scope="module")
def workbook(tmp_path_factory):
    book = openpyxl.Workbook()
    book.active.title = "About"
    book.active.append(["A cover sheet"])
    for name, rows in {"Visits": ROWS, "Other": [["a", "b"], [1, 2]], "Empty": []}.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    path = tmp_path_factory.mktemp("books") / "book.xlsx"
    book.save(path)
    return path


def test_the_first_sheet_with_a_table_is_read_and_named(workbook):
    table = read_table(workbook)
    assert "'Visits'" in table.notes[0]
    assert table.names == ("day", "dose", "cured")
    assert table["day"].is_date
    assert_array_equal(table["day"].values, [1, 2, 3, 4])
    assert_array_equal(table["dose"].values, [1.234, float("nan"), 2.5, float("nan")])
    assert "row 7: 'much'" in table["dose"].fault
    assert table["cured"].levels == ("FALSE", "TRUE")


def test_a_sheet_can_be_chosen(workbook):
    assert sheet_names(workbook) == ["About", "Visits", "Other", "Empty"]
    assert read_table(workbook, "other").names == ("a", "b")
    with pytest.raises(InputError, match="no sheet 'Absent'"):
        read_table(workbook, "Absent")
    with pytest.raises(InputError, match="empty"):
        read_table(workbook, "Empty")


def test_opendocument(tmp_path):
    book, sheet = OpenDocumentSpreadsheet(), Table(name="Data")
    for values in [("x", "y"), (1.5, "a"), (2, 7), (3, "a")]:
        row = TableRow(parent=sheet)
        for value in values:
            kind = {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
            TableCell(parent=row, **kind).addElement(P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    book.save(tmp_path / "book.ods")
    table = read_table(tmp_path / "book.ods")
    assert_array_equal(table["x"].values, [1.5, 2, 3])
    assert (table["y"].levels, table["y"].values.tolist()) == (("7", "a"), [1, 0, 1])


def test_the_limit_applies_to_the_unpacked_size(monkeypatch, workbook):
    monkeypatch.setattr("logreg_gui.data.reading.workbook.MAX_FILE_BYTES", workbook.stat().st_size + 1)
    with pytest.raises(InputError, match="unpacks to more than"):
        read_table(workbook)


@settings(derandomize=True, database=None, max_examples=60, deadline=None)
@given(st.integers(300, 1200), st.integers(0, 20), st.sampled_from([b"", b"<", b"9", b'"', b"\xff"]))
def test_a_mangled_sheet_ends_in_a_table_or_a_message(workbook, start, length, scrap):
    path = workbook.with_name("mangled.xlsx")
    with zipfile.ZipFile(workbook) as source, zipfile.ZipFile(path, "w") as mangled:
        for name in source.namelist():
            content = source.read(name)
            if name.endswith("sheet2.xml"):
                content = content[:start] + scrap + content[start + length :]
            mangled.writestr(name, content)
    try:
        assert len(read_table(path, "Visits")) > 0
    except InputError as error:
        assert len(str(error).splitlines()) == 1


def test_merged_cells_hold_for_each_row_and_a_formula_needs_its_value(tmp_path):
    book = openpyxl.Workbook()
    for row in [["site", "dose", "double"], ["north", 1, "=B2*2"], [None, 2, 4], ["west", 3, 6], [None, 4, 8]]:
        book.active.append([None, *row])
    book.active.merge_cells("B2:B3")
    book.save(tmp_path / "book.xlsx")
    table = read_table(tmp_path / "book.xlsx")
    assert_array_equal(table["site"].values, [0, 0, 1, float("nan")])
    assert "row 2: a formula has no stored value" in table["double"].fault


def test_merged_cells_in_opendocument(tmp_path):
    book, sheet = OpenDocumentSpreadsheet(), Table(name="Data")
    for values in [("x", "site"), ("1", "north"), ("2", ""), ("3", "west")]:
        row = TableRow(parent=sheet)
        for value in values:
            span = {"numberrowsspanned": 2} if value == "north" else {}
            TableCell(parent=row, valuetype="string", **span).addElement(P(text=value))
    book.spreadsheet.addElement(sheet)
    book.save(tmp_path / "book.ods")
    assert read_table(tmp_path / "book.ods")["site"].values.tolist() == [0, 0, 1]


def test_a_password_is_not_called_damage(tmp_path):
    (tmp_path / "book.xlsx").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"))
    with pytest.raises(InputError, match="password"):
        read_table(tmp_path / "book.xlsx")
