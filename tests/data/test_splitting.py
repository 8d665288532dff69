"""The splitter gives what the `csv` module gives, however the text falls into blocks."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from logreg_gui.data.reading import read_text, splitting
from logreg_gui.data.reading.splitting import Dialect, split, split_all
from logreg_gui.limits import InputError

HEADER = "x,count,name,sign,result\n"
X = np.random.default_rng(0).normal(size=600)
BODY = "".join(f"{x},{n * 7},P{n},{'+1' if x > 0 else '-1'},{['pass', 'fail'][n % 2]}\n" for n, x in enumerate(X))
ROW = "1.5,3,Ann,+1,pass\n"


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(splitting, "BLOCK", 500)


@settings(derandomize=True, database=None, max_examples=200, deadline=None)
@given(st.text('aé,"" \n', min_size=1, max_size=20))
def test_any_text_is_split_as_the_csv_module_does(text):
    batch, rest = split(text, Dialect())
    expected = list(csv.reader(io.StringIO(text), skipinitialspace=True))
    rows = [[cell.strip() for cell in row] for row in batch.rows()]
    expected = [[cell.strip() for cell in row or [""]] for row in expected]
    assert rows == (expected[: len(rows)] if rest else expected)


def test_quoted_line_breaks_cross_blocks():
    rows = [[str(n), f'say "{n}",\n' * (n % 40), "5'11\""] for n in range(200)]
    csv.writer(file := io.StringIO(), lineterminator="\n").writerows(rows)
    file.seek(0)
    assert [row for batch in split_all(file, Dialect()) for row in batch.rows()] == rows


@pytest.mark.parametrize("is_european", [False, True])
def test_late_cells_mean_what_early_ones_do(is_european):
    text = HEADER + BODY + 'NA,,Ann,,?\n+.5,1e3,Bob\n\n" 1.234",oops,Ann,+1, PASS\n' + HEADER + BODY
    table = read_text(text.replace(",", ";").replace(".", ",") if is_european else text)
    assert_array_equal(table["x"].values, [*X, np.nan, 0.5, 1.234, *X])
    assert "row 605: 'oops'" in table["count"].fault
    assert table["count"].values[601] == 1000
    assert table["sign"].as_categories().levels == ("-1", "+1")
    assert table["result"].levels == ("fail", "pass")


def test_a_late_thousands_mark_is_not_taken_for_a_decimal():
    table = read_text("n;share\n" + "".join(f"{n};0,{n}5\n" for n in range(300)) + "1.234;0,5\n7;0,1\n")
    assert table["n"].values[-2] == 1234


@pytest.mark.parametrize(("row", "cause"), [("1,2,3,4,5,6\n", "more cells"), ('1,2,"Ann,+1,pass\n', "a quote")])
def test_malformed_rows_are_named(row, cause):
    with pytest.raises(InputError, match=f"Row 602 has {cause}"):
        read_text(HEADER + BODY + row + ROW + ROW.replace("Ann", '"Ann"'))


def test_too_many_rows_are_refused_before_they_are_split(monkeypatch):
    monkeypatch.setattr("logreg_gui.data.reading.MAX_ROWS", 500)
    monkeypatch.setattr("logreg_gui.data.reading.grid.MAX_ROWS", 500)
    monkeypatch.delattr(splitting, "split")
    with pytest.raises(InputError, match="more than 500 rows"):
        read_text(HEADER + BODY * 3)


def test_progress_rises_to_one():
    fractions = []
    read_text(HEADER + BODY, fractions.append)
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


@pytest.mark.parametrize("moment", [0, 0.5, 0.9])
def test_progress_can_cancel(moment):
    def cancel(fraction):
        if fraction >= moment:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        read_text(HEADER + BODY, cancel)
