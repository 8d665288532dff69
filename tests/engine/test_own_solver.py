"""The user's own solver, and that no solver can hurt another."""

import json
import threading
import time

import numpy as np
import pytest
from scipy.special import expit

import logreg_gui as lr
from logreg_gui.analysis.derived import STEP
from logreg_gui.analysis.verdict import verdict
from logreg_gui.cli.commands import run as command
from logreg_gui.engine.driver import Driver, Outcome, Plan
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.engine.solvers.base import Solver, Step
from logreg_gui.engine.solvers.own import code
from logreg_gui.engine.solvers.own.code import TEMPLATE, Code
from logreg_gui.engine.solvers.own.objective import Objective
from logreg_gui.limits import InputError
from logreg_gui.scene import files, race
from logreg_gui.scene.lesson import Lesson, Slide
from logreg_gui.scene.scene import SolverSpec
from logreg_gui.ui.pictures.surface import surface_picture
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme
from tests.scenes import DATA, analysed, having, sample, solved

ADAGRAD = """\
def adagrad(f, w, step=1, eps=10**-8):
    total = 0
    while True:
        g = f.gradient(w)
        total += g**2
        w -= step * g / (np.sqrt(total) + eps)
        yield w
"""
HOURS = str(DATA / "study_hours.csv")


def racing(text, **changes):
    return sample(solvers=(race.own_solver(Code(text, allowed=True)), SolverSpec("newton")), **changes)


def test_adagrad_typed_in_is_adagrad():
    results = solved(racing(ADAGRAD, solvers__0__settings={"step": 0.7}))
    x, y = results.model.problem.design, results.model.problem.targets[0] > 0
    w, total = np.zeros(3), 0
    for k in range(1, 20):
        g = (x @ (expit(w @ x) - y) + w * [0, 1, 1]) / 40
        total = total + g**2
        w = w - 0.7 * g / (np.sqrt(total) + 1e-8)
        np.testing.assert_allclose(results.run.weights[k], w, atol=1e-7)
    assert results.run.passes[19] == 19
    assert verdict(results).text.startswith("adagrad converged")
    assert not results.runs[1].weights[0].any()


@pytest.mark.parametrize("penalty", ["none", "l2", "l1", "firth"])
def test_the_template_converges(penalty):
    results = solved(racing(TEMPLATE, model__penalty=penalty))
    assert results.outcome(results.run) is Outcome.CONVERGED


def test_the_objective_is_the_smooth_part_per_row():
    problem = solved(sample(model__penalty="elasticnet", model__strength=4.0)).model.problem
    f, w, x, y = Objective(problem), np.array([0.3, -1.0, 0.01]), problem.design, problem.targets[0] > 0
    p, l2 = expit(w @ x), np.array([0, 2, 2])
    assert f.value(w) == pytest.approx((-np.log(np.where(y, p, 1 - p)).sum() + l2 @ w**2 / 2) / 40)
    np.testing.assert_allclose(f.hessian(w), (x * p * (1 - p) @ x.T + np.diag(l2)) / 40)
    np.testing.assert_allclose(f.gradient(w, [3, 5]), x[:, [3, 5]] @ (p - y)[[3, 5]] / 2 + l2 * w / 40)
    np.testing.assert_allclose(f.gradient(w, range(f.rows)), f.gradient(w))
    np.testing.assert_allclose(f.prox(w, 2.0), [0.3, -0.9, 0])


def test_keyword_defaults_become_settings_without_running_anything():
    text = "raise SystemExit\nE = 1/4\ndef s(f, w, step=E, batch=8, *, c=-2., fast=True, how='x', seed=3):\n yield w"
    expected = {"step": 0.25, "batch": 8, "c": -2.0, "fast": "true", "seed": 3, "repeats": 1}
    assert race.settings_of(race.own_solver(Code(text))) == expected


FAULTS = {
    "def s(f, w):\n    yield w +\n": "line 2: SyntaxError",
    "def s(f, w):\n    yield w + 1\n    1 / 0": "line 3: ZeroDivisionError",
    "import nowhere\ndef s(f, w):\n    yield w": "line 1: ModuleNotFoundError",
    "def s(f, w):\n    pass\n    yield w[:2]": "line 3: it yielded shape (2,), not (3,)",
    "def s(f, w):\n    yield w / 0": "line 2: it yielded NaN",
    "def s(f, w):\n    yield w, 1.0": "line 2: it yielded tuple",
    "def s(f, w):\n    yield f.gradient(w, [40])": "line 2: ValueError: a batch is",
    "def s(f, w):\n    return w": "line 1: no function here yields",
    "def s(f, w, step):\n    yield w": "line 1: s must take f and w",
    "def s(f, w):\n    raise SystemExit\n    yield": "line 2: SystemExit",
    "def s(f, w):\n    while True: pass\n    yield w": "line 2: it ran for",
    "while True: pass\ndef s(f, w):\n    yield w": "line 1: it ran for",
    "def s(f, w):\n while 1:\n  try:\n   while 1: f.value(w + 1)\n  except: pass\n yield": "line 4",
    "import itertools\ndef s(f, w):\n    yield all(1 for _ in itertools.count())": "line 3: it ran for",
}


@pytest.mark.parametrize("text", FAULTS)
def test_a_fault_is_given_at_its_line_and_the_other_run_goes_on(text, monkeypatch):
    monkeypatch.setattr(code, "PATIENCE", 0.15 if "while" in text or "count" in text else 4)
    results = solved(racing(text))
    assert f"failed at {FAULTS[text]}" in verdict(results).text
    assert [results.outcome(run) for run in results.runs] == [Outcome.FAILED, Outcome.CONVERGED]
    assert_no_solver_is_left_running()


def assert_no_solver_is_left_running():
    for thread in threading.enumerate():
        if thread.name == "own solver":
            thread.join(5)
            assert not thread.is_alive()


def test_a_stuck_solver_gives_way_and_ends_once_it_is_dropped():
    problem = solved(sample()).model.problem
    driver = Driver(problem, np.zeros(3), Plan(Code("def s(f, w):\n while 1: pass\n yield", True).solver))
    began = time.perf_counter()
    driver.advance()
    assert driver.ending is None and time.perf_counter() - began < 1
    del driver
    assert_no_solver_is_left_running()


def test_a_file_keeps_the_source_and_never_the_permission(tmp_path, capsys):
    trace, path = tmp_path / "ran", tmp_path / "own.logreg"
    text = f"open({str(trace)!r}, 'w').close()\n{TEMPLATE}"
    files.save(path, racing(text))
    assert json.loads(path.read_bytes())["scene"]["solvers"][0]["code"] == text
    results = analysed(having(files.load(path), look__tab="step"))
    assert [results.outcome(run) for run in results.runs] == [Outcome.NOT_RUN, Outcome.CONVERGED]
    with pytest.raises(InputError, match="heavy_ball has not run"):
        command(["fit", str(path), "--set", "step=1"])
    assert command(["render", str(path), "-o", str(tmp_path / "out.csv"), "--table", "iterates"]) == 0
    assert "has not run" in capsys.readouterr().err
    lesson = files.decode(files.encode(Lesson("", (Slide(scene=racing(text)),))), "lesson")
    assert "has not run" in verdict(solved(lesson.slides[0].scene)).text
    assert not trace.exists()


def test_the_command_line_races_files_and_names(tmp_path):
    own, out = tmp_path / "own.py", tmp_path / "out.csv"
    own.write_text(ADAGRAD)
    words = f"--solver sgd --set batch=2 --solver sgd --set batch=5 --solver {own} --set step=0.3 --max-iter 1".split()
    assert command(["render", HOURS, *words, "--table", "iterates", "-o", str(out)]) == 0
    rows = out.read_text().splitlines()
    assert [row.split('"')[1] for row in rows[2:5:2]] == ["SGD, batch 2", "SGD, batch 5"]
    assert float(rows[6].split(",")[-1]) == pytest.approx(0.3)
    with pytest.raises(InputError, match="fit takes one"):
        command(["fit", HOURS, *words])
    own.write_text("def s(f, w):\n    yield w +")
    with pytest.raises(InputError, match="line 2: SyntaxError"):
        command(["fit", HOURS, "--solver", str(own), "--set", "step=1"])


def test_the_api_runs_a_function(monkeypatch):
    def descent(f, w, step=0.1):
        while True:
            w -= step * f.gradient(w)
            yield w

    def stuck(f, w):
        while True:
            pass
        yield

    model = lr.fit(HOURS)
    theirs = model.run("gd", stepping="fixed", step=2.0, max_iter=9)
    np.testing.assert_allclose(model.run(descent, step=2.0, max_iter=9).weights, theirs.weights, atol=1e-12)
    monkeypatch.setattr(code, "PATIENCE", 0.1)
    with pytest.warns(RuntimeWarning, match="without yielding"):
        assert model.run(stuck).status == "failed"
    assert_no_solver_is_left_running()


def test_the_step_of_an_unseeded_solver_is_the_one_that_it_took():
    text = "def s(f, w):\n    for _ in range(4):\n        yield np.random.default_rng().normal(size=3)"
    results = analysed(racing(text, look__tab="step"), position=2)
    assert results[STEP].numbers["step length"] == np.linalg.norm(np.diff(results.run.weights[1:3], axis=0))


def test_a_solver_registered_late_may_work_in_place_draw_many_arrows_or_raise(monkeypatch):
    def careless(problem, w):
        for _ in range(3):
            move = -problem.at(w).gradient / 40
            w += move
            yield Step(w, arrows={f"part {k}": move / 5 for k in range(5)})
        raise KeyError("oops")

    monkeypatch.setitem(SOLVERS, "late", Solver("Late", careless, lambda settings, l1: "w", ""))
    scene = sample(solvers=(SolverSpec("late"), SolverSpec("gd", {"stepping": "fixed", "step": 1.0})), look__tab="step")
    results = analysed(scene, position=2)
    late, other = results.runs
    np.testing.assert_allclose(late.objective, other.objective[:4])
    assert verdict(results).text == "Late failed: KeyError: 'oops'."
    state = ViewState(scene, results, Theme(), 2)
    assert len({*state.theme.solvers}) == 2
    assert "part 4" in [key.label for key in surface_picture(state, 400, 300).legend]


@pytest.mark.parametrize(("text", "told"), [(ADAGRAD, True), (TEMPLATE, False)])
def test_a_solver_that_ignores_the_l1_term_is_told_so(text, told):
    scene = having(racing(text, model__penalty="l1"), solvers__0__max_iter=5)
    assert ("needs f.prox" in verdict(solved(scene)).text) == told
