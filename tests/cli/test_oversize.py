"""The limits are shrunk, so that 200 rows × 5 terms and 10 weights are the most."""

import numpy as np
import pytest

from logreg_gui.cli import main, oversize
from logreg_gui.data.reading import glance
from logreg_gui.engine import features
from logreg_gui.options import scenes


@pytest.fixture
def fit(tmp_path, monkeypatch):
    """Return the exit code, and whether the whole file was read."""
    for module in features, oversize:
        monkeypatch.setattr(module, "MAX_WEIGHTS", 10)
        monkeypatch.setattr(module, "MAX_FEATURE_CELLS", 1_000)
    monkeypatch.setattr(glance, "LEAST_BYTES", 4_000)
    monkeypatch.setattr(glance, "BLOCK", 500)
    reads, read_table = [], scenes.read_table
    monkeypatch.setattr(scenes, "read_table", lambda *given: reads.append(given) or read_table(*given))

    def fit(rows, *words, separator=",", end="\n"):
        (tmp_path / "t.csv").write_bytes(end.join(map(separator.join, rows)).encode())
        reads.clear()
        return main(["fit", str(tmp_path / "t.csv"), "--json", *words]), bool(reads)

    return fit


def table(rows, inputs=4, labels=("no", "yes")):
    random = np.random.default_rng(0)
    body = [[*(f"{v:.3f}" for v in random.normal(size=inputs)), random.choice(list(labels))] for _ in range(rows)]
    return [[*(f"x{j}" for j in range(inputs)), "y"], *body]


@pytest.mark.parametrize("style", [{}, {"separator": "\t", "end": "\r\n"}])
def test_one_row_too_many_is_refused_unread(fit, capsys, style):
    assert fit(table(200), **style) == (0, True)
    assert fit(table(201), **style) == (2, False)
    assert "201 rows × 5 terms" in capsys.readouterr().err


def test_too_many_weights_are_refused_unread(fit, capsys):
    assert fit(table(90, inputs=9)) == (0, True)
    assert fit(table(90, inputs=10)) == (2, False)
    assert fit(table(150), "--features", "poly", "--degree", "2") == (2, False)
    assert fit(table(150, labels="abcd"), "--target", "y") == (2, False)
    assert capsys.readouterr().err.count("10 weights") == 3


@pytest.mark.parametrize("words", [["--no-intercept"], ["--holdout", "0.1"], ["--columns", "x0", "x1"]])
def test_options_that_shrink_the_model_count(fit, words):
    assert fit(table(210), *words) == (0, True)


@pytest.mark.parametrize("gap", ["", " ", "NA", "-", ".", "?", '""', "Err:502"])
@pytest.mark.parametrize("column", [0, 2, 4])
def test_a_row_that_drops_out_is_not_counted(fit, gap, column):
    rows = table(201, labels="01")
    rows[150][column] = gap
    assert fit([*rows, [""]]) == (0, True)


def test_lines_that_are_not_data_are_not_counted(fit):
    rows = table(200, labels="01")
    total = [f"{value:.3f}" for value in np.array(rows[1:], dtype=float).sum(axis=0)]
    for extra in total, rows[0], ["Source: a survey"], ["", "", "", "", ""]:
        assert fit([*rows, extra]) == (0, True)


def test_a_column_that_turns_into_free_text_is_not_counted(fit):
    rows = table(300, inputs=4)
    for k, row in enumerate(rows[70:]):
        row[0], row[1] = f"remark {k}", f"{k}-{k}-{k}-{k}"
    assert fit(rows) == (0, True)
