"""Runs' names, colours, seeds and repeats, and what is said of them."""

import json

import numpy as np
import pytest

from logreg_gui.analysis.derived import REPEATS
from logreg_gui.analysis.repeats import spread
from logreg_gui.analysis.results import Request, analyse
from logreg_gui.analysis.verdict import verdict
from logreg_gui.engine.driver import Outcome
from logreg_gui.scene import files, race
from logreg_gui.scene.scene import SolverSpec
from tests.scenes import having, sample, solved


def sgd(max_iter=30, **settings):
    return SolverSpec("sgd", settings, max_iter=max_iter)


def test_runs_are_named_by_what_differs_as_it_is_used():
    fixed = SolverSpec("gd", {"stepping": "fixed", "step": 0.5})
    specs = sgd(batch=8), sgd(), fixed, having(fixed, settings__step=2.0), SolverSpec("bfgs"), SolverSpec("bfgs")
    expected = ["SGD, batch 8", "SGD, batch 20", "GD, η 0.5", "GD, η 2", "BFGS (1)", "BFGS (2)"]
    assert race.run_names(specs, 40) == expected
    assert race.run_names([having(fixed, label="Mine"), sgd()]) == ["Mine", "SGD"]


def test_an_edit_of_one_run_recolours_no_other():
    scene = sample(solvers=(SolverSpec("gd"), SolverSpec("gd"), SolverSpec("bfgs")))
    before = race.run_colours(scene.solvers)
    for name in "newton", "bfgs", "saga":
        after = race.run_colours(race.with_solver(scene, name, 0).solvers)
        assert after[1:] == before[1:] and len(set(after)) == 3
    assert race.run_colours(race.remove_solver(scene, 0).solvers) == before[1:]
    assert race.run_colours(race.add_solver(scene, SolverSpec("newton")).solvers)[:3] == before


def test_a_runs_seed_is_its_own_but_format_1_used_the_scenes():
    scene = sample(solvers=(sgd(batch=4),))
    assert (solved(having(scene, seed=7)).run.weights == solved(scene).run.weights).all()
    stored = json.loads(files.encode(having(scene, seed=7)))
    assert files.decode(json.dumps(stored).encode(), "new").solver.settings == {"batch": 4}
    assert files.decode(json.dumps(stored | {"version": 1}).encode(), "old").solver.settings == {"batch": 4, "seed": 7}


def test_repeats_are_the_runs_of_consecutive_seeds():
    repeats = analyse(Request(sample(solvers=(sgd(batch=4, seed=2, repeats=5),)), REPEATS))[REPEATS[0]]
    each = np.array([solved(sample(solvers=(sgd(batch=4, seed=seed),))).run.objective for seed in range(2, 7)])
    np.testing.assert_array_equal(spread([run.objective for run in repeats.runs]), np.sort(each, axis=0)[::2])
    np.testing.assert_allclose(repeats.clock("passes"), np.arange(31) / 10)


@pytest.mark.parametrize("step", [14.0, 40.0, 75.0])
def test_a_bounded_orbit_bounces_whatever_the_limit(step):
    for limit in 200, 201:
        results = solved(sample(solvers=(SolverSpec("gd", {"stepping": "fixed", "step": step}, max_iter=limit),)))
        assert results.outcome(results.run) is Outcome.MAX_ITER
        assert "bounces" in verdict(results).text


@pytest.mark.parametrize(("step", "label"), [(0.3, "Let the step decay"), (30.0, "Use a safe step")])
def test_the_remedy_for_sgds_noise_never_lengthens_its_step(step, label):
    scene = sample(solvers=(sgd(2_000, batch=4, stepping="fixed", step=step),))
    before = solved(scene)
    remedy = verdict(before).remedy
    after = solved(remedy.edit(scene))
    assert (remedy.label, after.scene.solver.settings["batch"]) == (label, 4)
    assert np.linalg.norm(after.run.weights[1]) <= np.linalg.norm(before.run.weights[1])
    assert after.run.objective[-1] < before.run.objective[-1]
