import json
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import logreg_gui as lr
from logreg_gui.cli import commands
from tests.display import virtual_display
from tests.scenes import DATA

close = np.testing.assert_allclose
RANDOM = np.random.default_rng(3)
X = RANDOM.normal(size=(120, 3)) * [1, 10, 0.1] + [0, 50, 1]
Y = (RANDOM.random(120) < expit(X[:, 0])).astype(int)


def numbers(by_class):
    return np.array([list(terms.values()) for terms in by_class.values()])


def test_the_manual_runs(monkeypatch):
    shown = []
    monkeypatch.setattr(lr, "show", shown.append)
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    assert isinstance(shown[0], lr.FittedModel)


def test_the_defaults_give_the_maximum_likelihood_fit():
    model, theirs = lr.fit(X, Y), sm.Logit(Y, sm.add_constant(X)).fit(disp=False)
    assert list(model.coefficients["1"]) == ["intercept", "x1", "x2", "x3"]
    close(numbers(model.coefficients)[0], theirs.params, rtol=1e-7)
    close(numbers(model.std_errors)[0], theirs.bse, rtol=1e-6)
    for end in model.intervals["1"]["x1"]:
        held = sm.GLM(Y, sm.add_constant(X[:, 1:]), sm.families.Binomial(), offset=end * X[:, 0]).fit()
        close(2 * (theirs.llf - held.llf), 3.841459, rtol=1e-4)
    close(model.objective, -theirs.llf)
    close(model.predict_proba(X)[:, 1], theirs.predict(), rtol=1e-7)


def test_a_penalised_softmax_is_scikit_learns():
    labels = np.array(["c", "a", "b"])[np.digitize(X[:, 0] + RANDOM.normal(size=120), [-0.5, 0.5])]
    model = lr.fit(X, labels, penalty="l2", strength=2, standardize=False, multiclass="softmax")
    theirs = LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-12).fit(X, labels)
    assert model.classes == tuple(theirs.classes_)
    close(model.predict_proba(X), theirs.predict_proba(X), atol=1e-7)


def test_a_path_a_frame_a_dict_and_the_command_line_agree(capsys):
    path = DATA / "penguins.csv"
    frame = pd.read_csv(path)
    commands.run(["fit", str(path), "--target", "sex", "--json"])
    expected = json.loads(capsys.readouterr().out)["coefficients"]
    for data in path, str(path), frame, frame.convert_dtypes(), frame.to_dict("list"):
        model = lr.fit(data, target="sex")
        assert {name: list(terms) for name, terms in model.coefficients.items()} == {"male": list(expected["male"])}
        close(numbers(model.coefficients), numbers(expected), rtol=1e-5)
    by_name = model.predict_proba(frame[frame.columns[::-1]].iloc[::-1])
    close(by_name[::-1], model.predict_proba(path))
    assert 0 < np.isnan(by_name[:, 0]).sum() < 5


def test_a_frames_own_order_of_categories_gives_the_reference():
    dose = pd.Categorical(np.resize(["high", "low", "mid"], 120), ["low", "mid", "high", "unused"])
    model = lr.fit(pd.DataFrame({"dose": dose, "y": X[:, 0]}), Y.astype(bool))
    assert list(model.coefficients["True"]) == ["intercept", "dose=mid", "dose=high", "y"]
    with pytest.raises(ValueError, match="no row with dose = 'unused'"):
        model.predict_proba({"dose": ["unused"], "y": [0]})


def test_a_run_is_the_textbook_loop():
    run = lr.fit(X, Y).run("gd", stepping="fixed", step=0.5, max_iter=7, start=[1, 0, 0, -1])
    design, path = sm.add_constant((X - X.mean(0)) / X.std(0)), [np.array([1.0, 0, 0, -1])]
    for _ in range(7):
        path.append(path[-1] - 0.5 * design.T @ (expit(design @ path[-1]) - Y) / len(Y))
    close(run.weights, path, atol=1e-12)
    close(run.objectives, np.logaddexp(0, (1 - 2 * Y) * (np.array(path) @ design.T)).sum(axis=1))
    assert (run.status, run.iterations) == ("max_iter", 7)


def test_a_model_is_apart_from_its_arrays_and_can_be_pickled():
    x, y = np.asfortranarray(X), Y.astype(float)
    model = lr.fit(x, y)
    x[:], y[:] = 0, 0
    assert str(pickle.loads(pickle.dumps(model))) == str(lr.fit(X, Y))


def test_separation_is_said():
    with pytest.warns(RuntimeWarning, match="separat"):
        model = lr.fit([1, 2, 3, 4], [0, 0, 1, 1])
    assert model.separation == "complete" and model.std_errors is None and model.run().status == "separated"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lr.fit(X), "needs its labels"),
        (lambda: lr.fit(X, Y[1:]), "120 rows, but y has 119"),
        (lambda: lr.fit(X[None], Y), "rows × inputs"),
        (lambda: lr.fit(X, X), "one value for each row"),
        (lambda: lr.fit([[1, 2], [3]], [0, 1]), "differ in length"),
        (lambda: lr.fit(X[:0], Y[:0]), "no rows"),
        (lambda: lr.fit(X * 1j, Y), "not real numbers"),
        (lambda: lr.fit(np.where(X > 60, np.inf, X), Y), "'x2' holds inf"),
        (lambda: lr.fit(X, X[:, 0]), "120 different values"),
        (lambda: lr.fit(X, Y * 0), "two classes"),
        (lambda: lr.fit(X, Y, penalty="l3"), "penalty: 'l3' is not one of none, l2"),
        (lambda: lr.fit(X, Y, penalty="l2", strength=float("nan")), "strength: nan is not between"),
        (lambda: lr.fit(X, Y, strength=1), "^strength needs penalty l2"),
        (lambda: lr.fit(X, Y, standardise=False), "Did you mean standardize"),
        (lambda: lr.fit(X, Y, standardize="no"), "not True or False"),
        (lambda: lr.fit(X, Y, features="poly", degree=2.5), "not a whole number"),
        (lambda: lr.fit("nowhere.csv"), "Cannot read 'nowhere.csv'"),
        (lambda: lr.fit({"a": X[:, 0], "b": Y}, target="c"), "no column 'c'"),
        (lambda: lr.fit(X, Y).predict_proba(X[:, :2]), "2 columns, but must be rows × 3 inputs"),
        (lambda: lr.fit(X, Y).run("nope"), "'nope' is not one of newton"),
        (lambda: lr.fit(X, Y).run("gd", rate=1), "no setting 'rate'"),
        (lambda: lr.fit(X, Y).run("gd", step=1), "^step needs stepping=fixed"),
        (lambda: lr.fit(X, Y).run(start=[0]), "4 finite numbers"),
        (lambda: lr.show(X), "not a ndarray"),
    ],
)
def test_bad_arguments_name_their_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


UNTOUCHED = """
import gc, os, sys, warnings, numpy as np
def state():
    return gc.isenabled(), gc.get_freeze_count(), dict(os.environ), np.geterr(), sys.excepthook, sys.getswitchinterval()
os.environ.pop("OPENBLAS_NUM_THREADS", None)
np.seterr(all="raise")
before = state()
import logreg_gui as lr
model = lr.fit([1, 2, 3, 4, 900], [0, 1, 0, 1, 1])
str(model), model.run("gd", stepping="fixed", step=1000), model.predict_proba([1e9])
assert state() == before and not {"PySide6", "pandas"} & set(sys.modules)
"""


def test_nothing_process_wide_changes():
    subprocess.run([sys.executable, "-W", "error", "-c", UNTOUCHED], check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_show_says_that_there_is_no_display(monkeypatch):
    for name in "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM":
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(RuntimeError, match="no display"):
        lr.show()


@pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")
def test_a_script_waits_for_its_window(tmp_path):
    script = "import logreg_gui as lr; lr.show(lr.fit([1, 2, 3, 4], [0, 1, 0, 1]))"
    with virtual_display(tmp_path) as env, subprocess.Popen([sys.executable, "-c", script], env=env) as python:
        search = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "Data from Python"]
        window = subprocess.check_output(search, env=env, timeout=60).strip()
        assert python.poll() is None
        subprocess.run(["xdotool", "windowfocus", "--sync", window, "sleep", "0.3", "key", "ctrl+q"], env=env)
        assert python.wait(30) == 0


def test_bins_with_gaps_single_cases_and_one_number_of_trials():
    ages = pd.Series([5, 9, 12, 15, 30, 40, 50, None])
    binned = lr.fit({"age": pd.cut(ages, [0, 18, 60]), "y": [1, 1, 1, 0, 1, 0, 0, 0]}, target="y")
    assert binned.coefficients["1"] == pytest.approx({"intercept": np.log(3), "age=(18, 60]": -np.log(6)})

    x, dead = np.array([[1, 0], [2, 1], [3, 0], [4, 1]]), np.array([2, 9, 11, 17])
    model = lr.fit(x, dead, trials=20)
    expected = sm.GLM(np.c_[dead, 20 - dead], sm.add_constant(x), sm.families.Binomial()).fit().fittedvalues[1]
    for case in x[1], {"x2": 1, "x1": 2}:
        assert model.predict_proba(case)[:, 1] == pytest.approx([expected])


def test_the_sentence_takes_no_step_beyond_the_data():
    assert "An increase of 10 units in x1" in str(lr.fit(np.arange(40), np.arange(40) % 2))
