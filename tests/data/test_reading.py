"""Delimited text: ordinary forms give the clean file's table, and the rest are named."""

import csv
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from logreg_gui.data.reading import read_table, read_text, sheet_names
from logreg_gui.data.reading.formulas import guarded, unguarded
from logreg_gui.limits import InputError

SAMPLES = Path(__file__).parents[2] / "assets" / "data"
HEADER = "dose,income,result\n"
BODY = "0.5,1200.5,pass\n-1.25,300,fail\n2,45000,pass\n3.5,80.25,fail\n4,9,pass\n"
CLEAN = HEADER + BODY
LINES = BODY.splitlines(keepends=True)


def texts(column):
    return [column.text(value) for value in column.values]


def cells(table):
    return [texts(column) for column in table.columns]


def column_of(*values, separator=","):
    rows = [f'"{value}"{separator}{"ab"[n % 2]}\n' for n, value in enumerate(values)]
    return read_text(f"x{separator}y\n" + "".join(rows))["x"]


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.csv")), ids=lambda path: path.stem)
def test_samples_are_read_cell_for_cell(path):
    names, *rows = csv.reader(path.read_text().splitlines())
    table = read_table(path)
    assert (table.names, table.notes) == (tuple(names), ())
    assert_array_equal(table.ids, np.arange(len(rows)))
    for column, written in zip(table.columns, zip(*rows)):
        written = ["" if text == "NA" else text for text in written]
        if column.levels is None:
            assert_array_equal(column.values, [float(text or "nan") for text in written])
        else:
            assert texts(column) == written


def test_a_small_ascii_file_imports_no_heavy_library():
    code = (
        "import sys, pathlib; from logreg_gui.data.reading import read_table; read_table(pathlib.Path(sys.argv[1]));"
        "print([name for name in ('pyreadstat', 'chardet', 'python_calamine') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code, SAMPLES / "iris.csv"], text=True).strip() == "[]"


SAME_TABLE = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("45000", "45.000"),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"').replace("45000", ' "45,000"'),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n") + ",,\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "letter case": CLEAN.replace("9,pass", "9, PASS "),
    "accounting": CLEAN.replace("-1.25", "(1.25)").replace("300", "$300"),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_other_forms_give_the_same_table(form):
    table = read_text(SAME_TABLE[form])
    assert (table.names, cells(table), table.notes) == (("dose", "income", "result"), cells(read_text(CLEAN)), ())


LEFT_OUT = {
    "title": ("Results, spring 2024\n\n" + CLEAN, [1]),
    "title with commas": ("Doses, incomes, results, all sites\n" + CLEAN, [1]),
    "export details": ("Exported,2024-01-31\nRows,5\n" + CLEAN, [1, 2]),
    "comment": ("# dose, in mg, by day\n" + CLEAN, [1]),
    "group names": ("Inputs,,Output\n" + CLEAN, [1]),
    "units": (HEADER + "mg,EUR,-\n" + BODY, [2]),
    "repeated header": (HEADER + LINES[0] + LINES[1] + HEADER + "".join(LINES[2:]), [4]),
    "total among numbers": (CLEAN + "Total,46589.75,\n", [7]),
    "total among labels": (CLEAN + "8.75,46589.75,Total\n1.75,9317.95,Mean\n", [7, 8]),
    "total without a word": (CLEAN + "8.75,46589.75,\n", [7]),
    "subtotal": (HEADER + "".join(LINES[:2]) + "Subtotal,1500.5,\n" + "".join(LINES[2:]), [4]),
    "footnotes": (CLEAN + "\n* estimated\nSource: survey, 2024\n", [8, 9]),
}


@pytest.mark.parametrize("form", LEFT_OUT)
def test_rows_that_are_not_data_are_left_out_and_told(form):
    text, rows = LEFT_OUT[form]
    table = read_text(text)
    assert (table.names, cells(table)) == (("dose", "income", "result"), cells(read_text(CLEAN)))
    assert [note.split(" is left out")[0] for note in table.notes] == [f"Row {row}" for row in rows]


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, ("Column 1", "Column 2", "Column 3"), 5),
        ("0,1,0\n1,1,1\n2,0,1\n", ("Column 1", "Column 2", "Column 3"), 3),
        ("1,5;2,5\n3,5;4\n", ("Column 1", "Column 2"), 2),
        ("x,X,\n" + BODY, ("x", "X (2)", "Column 3"), 5),
        ("2023,2024,result\n" + BODY, ("2023", "2024", "result"), 5),
        ("0,1,2\n0.5,1.5,0\n2.5,0.1,1\n", ("0", "1", "2"), 2),
        ("hours,pass\nabc,fail\n1,pass\n2,fail\n3,pass\n", ("hours", "pass"), 4),
        ("sex,smokes\nm,yes\nf,no\nm,no\n", ("sex", "smokes"), 3),
        ("# of kids,y\n1,a\n2,b\n", ("# of kids", "y"), 2),
        ("Survey, 2024\nsex,age,ill\nm,old,yes\nf,young,no\nm,young,no\n", ("sex", "age", "ill"), 3),
        ("m,yes\nf,no\nm,no\nf,yes\n", ("Column 1", "Column 2"), 4),
        ('"x" "y"\n"1" 0.5 "a"\n"2" 1.5 "b"\n', ("Column 1", "x", "y"), 2),
        ("x,y\nNA,NA\n?,a\n1,a\n2,b\n,b\n", ("x", "y"), 5),
        ("name,x,y\nAnn,1,a\nBob,2,b\nMax,3,a\nEve,,\n", ("name", "x", "y"), 4),
        ("name,x,y\nAnn,1,0\nBob,5,1\nEve,2,1\nMax,3,0\n", ("name", "x", "y"), 4),
    ],
)
def test_header_and_rows_are_found(text, names, rows):
    table = read_text(text)
    assert (table.names, len(table)) == (names, rows)


def test_labels_that_resemble_gaps_and_totals_are_kept():
    labels = ["None", "no", "Total", "mean", "+", "-", "no", "mean", "Total"]
    table = read_text("x,y\n" + "".join(f"{n % 4},{label}\n" for n, label in enumerate(labels)))
    assert (texts(table["y"]), table.notes) == (labels, ())
    assert table["y"].levels == ("+", "-", "mean", "no", "None", "Total")


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "?", "NaN", "None", "-", "#DIV/0!", "#N/A"])
def test_gaps_among_numbers_are_missing(gap):
    column = column_of(1, gap, 3)
    assert (texts(column), column.fault) == (["1", "", "3"], None)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["1.234", "2.5"], ["1.234", "2.5"]),
        (["1.234", "2.345"], ["1.234", "2.345"]),
        (["1.234", "2,5"], ["1234", "2.5"]),
        (["1,234", "1,000,000"], ["1234", "1000000"]),
        (["1\u00a0234,5", "−2 €"], ["1234.5", "-2"]),
        (["12.5%", "3-"], ["0.125", "-3"]),
        (["03/04/2024", "31/01/2024"], ["2024-04-03", "2024-01-31"]),
        (["03/04/24", "1/31/24 1:30 PM"], ["2024-03-04", "2024-01-31 13:30:00"]),
        (["03.04.2024", "3 Apr 2024", "April 3, 2024", "2024/04/03"], ["2024-04-03"] * 4),
        (["2024-04-03T12:00:00+02:00", "1969-12-31"], ["2024-04-03 10:00:00", "1969-12-31"]),
        (["+1", "-1", "+1"], ["+1", "-1", "+1"]),
    ],
)
def test_numbers_and_dates_as_people_write_them(written, meant):
    column = column_of(*written)
    assert (texts(column), column.levels, column.fault) == (meant, None, None)


@pytest.mark.parametrize(
    ("written", "row", "cause"),
    [
        (["1", "2", "3x", "4"], 4, "not a number"),
        (["oops", "2", "3", "4", "5"], 2, "not a number"),
        (["1", "inf", "3"], 3, "infinite"),
        (["1", "-1e101", "3"], 3, "limit"),
        (["1.5", "2.5", "3,5"], 4, "not written like"),
        (["12", "1,234", "5"], 3, "ambiguous"),
        (["190", "7.300", "5"], 3, "ambiguous"),
        (["01/01/2024", "03/04/2024"], 3, "ambiguous date"),
        (["2024-01-01", "2024-02-30", "2024-03-01"], 3, "not a date"),
    ],
)
def test_a_bad_cell_is_a_fault_of_its_column(written, row, cause):
    column = column_of(*written)
    assert column.fault.startswith(f"Column 'x', row {row}: '{written[row - 2]}'")
    assert cause in column.fault
    assert column.levels is None
    assert np.flatnonzero(np.isnan(column.values)).tolist() == [row - 2]


def test_numbers_with_units_are_not_passed_over_as_text():
    assert "'0.5 kg' is not a number" in column_of(*(f"{n}.5 kg" for n in range(12))).fault


def test_an_open_ended_scale_is_categories():
    assert column_of(0, 1, "3+", 2, "3+", 0).levels == ("0", "1", "2", "3+")


def test_another_column_settles_the_decimal_mark():
    assert texts(read_text("a;b\n1.234;0,5\n2.500;1\n")["a"]) == ["1234", "2500"]
    assert "ambiguous" in read_text("a;b\n1.234;0\n2.501;1\n")["a"].fault


def test_spreadsheet_day_counts_are_dates_only_under_such_a_name():
    assert cells(read_text("visit date,salary\n45322,45322\n")) == [["2024-01-31"], ["45322"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "table.csv"
    path.write_text("température,âge,réussi\n" + BODY * 20, encoding)
    assert read_table(path).names == ("température", "âge", "réussi")
    assert sheet_names(path) == []


def test_exported_names_and_labels_load_unchanged():
    odd = ["age<limit", "<b>x</b>", "R&D", "=1+1", 'say "a",\nthen b', "'=x", "'tis", "@home", "-a"]
    file = io.StringIO()
    csv.writer(file).writerows([map(guarded, [*odd, "y"]), *([*range(n, n + 9), guarded(odd[n])] for n in range(9))])
    table = read_text(file.getvalue())
    assert (table.names, texts(table["y"])) == ((*odd, "y"), odd)


@settings(derandomize=True, database=None)
@given(st.text("'=+-@\t\ra", max_size=4))
def test_guard_is_safe_and_reversible(text):
    assert not guarded(text).startswith(tuple("=+-@\t\r"))
    assert unguarded(guarded(text)) == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\n ,\n", "cells are empty"),
        (HEADER.encode(), "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "neither text nor a workbook"),
        (b"PK\x03\x04 and no more", "damaged workbook"),
        (CLEAN.replace("300", '"300').encode(), "Row 3 has a quote"),
        (CLEAN.replace("45000", "45,000").encode(), "Row 4 has more cells"),
    ],
)
def test_unusable_files_are_refused_by_cause(tmp_path, content, cause):
    (tmp_path / "table.csv").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "table.csv")


def test_paths_that_hold_no_file_are_refused(tmp_path):
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)
    with pytest.raises(InputError, match=r"Cannot read .*absent\.csv"):
        read_table(tmp_path / "absent.csv")


def test_limits_are_refused_by_name(monkeypatch):
    monkeypatch.setattr("logreg_gui.data.reading.grid.MAX_ROWS", 5)
    assert len(read_text(CLEAN + "Total,1,\n")) == 5
    with pytest.raises(InputError, match="more than 5 rows"):
        read_text(CLEAN + LINES[0])
    monkeypatch.setattr("logreg_gui.data.reading.MAX_FILE_BYTES", 100)
    with pytest.raises(InputError, match="larger than the limit"):
        read_table(SAMPLES / "iris.csv")


SCRAPS = [*(bytes([byte]) for byte in b',;\t\n\r" .-\0\xff'), b"Total", b"NA", b"inf", b"1e308", b"1/2/24", b"# "]


@settings(derandomize=True, database=None, max_examples=300, deadline=None)
@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), st.integers(0, 30), st.sampled_from(SCRAPS)), max_size=8))
def test_mangled_text_ends_in_a_table_or_a_message(tmp_path_factory, edits):
    content = CLEAN.encode()
    for start, length, scrap in edits:
        content = content[:start] + scrap + content[start + length :]
    path = tmp_path_factory.getbasetemp() / "mangled.csv"
    path.write_bytes(content)
    try:
        table = read_table(path)
    except InputError as error:
        assert len(str(error).splitlines()) == 1
        return
    assert all(table.names) and len(set(table.names)) == len(table.names) > 0
    for column in table.columns:
        assert len(texts(column)) == len(table) > 0
        assert not np.isinf(column.values).any()
