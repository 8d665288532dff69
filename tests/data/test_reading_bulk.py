"""Large files go through DuckDB, and must give what the `csv` module gives."""

import tempfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from logreg_gui.data.reading import bulk, delimited, grid, read_text
from logreg_gui.limits import InputError

HEADER = "x,count,name,sign,result\n"
BODY = "".join(
    f"{x:.2f},{n * 7},P{n},{'+1' if x > 0 else '-1'},{['pass', 'fail'][n % 2]}\n"
    for n, x in enumerate(np.random.default_rng(0).normal(size=grid.HEAD_ROWS + 100))
)
ROW = "1.5,3,Ann,+1,pass\n"


@pytest.fixture
def attempts(monkeypatch):
    """Send every file to DuckDB, and record whether it took it."""
    results, add_in_bulk = [], bulk.add_in_bulk

    def recorded(*arguments):
        results.append(add_in_bulk(*arguments))
        return results[-1]

    monkeypatch.setattr(delimited, "BULK_BYTES", -1)
    monkeypatch.setattr(bulk, "add_in_bulk", recorded)
    return results


ENDINGS = {
    "no line end": (ROW.strip(), True),
    "gaps": ("NA,,Ann,,?\nnan,1,Bob\n" + ROW, True),
    "faults after an empty row": ("\n" + ROW + "oops,inf,Ann,+1,it's\n" + ROW, True),
    "formats": ('"1,234.5", 1.234 ,Ann,+1, PASS\n' + ROW, True),
    "quotes after spaces": ('1.5, "3", "Ann",+1,  "pass"\n' + ROW, False),
    "two signs": ("+-1,1,Ann,+1,pass\n" + ROW, False),
    "asides": (HEADER + ROW + "Total,5,,,\n\nSource: survey\n\n", True),
    "line break in a cell": ('1,2,"A\n\nB",+1,pass\noops,1,Ann,+1,pass\n', False),
}


@pytest.mark.parametrize("form", ["plain", "european"])
@pytest.mark.parametrize("ending", ENDINGS)
def test_both_paths_agree(monkeypatch, attempts, ending, form):
    tail, is_taken = ENDINGS[ending]
    text = "A title\n" + HEADER + BODY + tail
    if form == "european":
        text = text.replace(",", ";").replace(".", ",").replace("\n", "\r\n")
    fast = read_text(text)
    monkeypatch.setattr(delimited, "BULK_BYTES", len(text))
    slow = read_text(text)
    assert attempts == [is_taken]
    assert fast.notes == slow.notes
    for one, other in zip(fast.columns, slow.columns, strict=True):
        assert (one.levels, one.spellings, one.fault) == (other.levels, other.spellings, other.fault)
        assert_array_equal(one.values, other.values)


@pytest.mark.parametrize(("row", "cause"), [("1,2,3,4,5,6\n", "more cells"), ('1,2,"Ann,+1,pass\n', "a quote")])
def test_malformed_rows_are_named(attempts, row, cause):
    with pytest.raises(InputError, match=f"Row {grid.HEAD_ROWS + 102} has {cause}"):
        read_text(HEADER + BODY + row + ROW)
    assert attempts == [False]


def test_the_temporary_folder_is_not_a_pattern_and_is_left_empty(monkeypatch, attempts, tmp_path):
    folder = tmp_path / "o'neil [1]"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    read_text(HEADER + BODY)
    assert (attempts, list(folder.iterdir())) == ([True], [])


def test_too_many_rows_are_refused_before_they_are_split(monkeypatch, attempts):
    monkeypatch.setattr(grid, "MAX_ROWS", 500)
    monkeypatch.delattr(bulk, "_run")
    with pytest.raises(InputError, match="more than 500 rows"):
        read_text(HEADER + BODY * 3)


def test_progress_rises_to_one(attempts):
    fractions = []
    read_text(HEADER + BODY, fractions.append)
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)


@pytest.mark.parametrize("moment", [0, 0.05, 0.5, 0.9])
def test_progress_can_cancel(attempts, moment):
    def cancel(fraction):
        if fraction >= moment:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        read_text(HEADER + BODY, cancel)
