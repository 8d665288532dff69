"""Chosen terms, reference levels, aliasing, and Firth's penalty."""

import runpy

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from logreg_gui.analysis import derived
from logreg_gui.analysis.results import Request, fitted
from logreg_gui.analysis.slices import Slice
from logreg_gui.analysis.verdict import verdict
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.export import report
from logreg_gui.export.script import write_script
from logreg_gui.limits import InputError
from logreg_gui.scene import files
from logreg_gui.scene.scene import SolverSpec
from tests.analysis.test_counts import scene_of
from tests.scenes import from_arrays, having, inferred, sample, solved

close = np.testing.assert_allclose
RANDOM = np.random.default_rng(5)
X, T, G = RANDOM.uniform(1, 9, 120), RANDOM.normal(size=120), RANDOM.choice(["a", "b", "c"], 120)
Y = RANDOM.random(120) < expit(0.4 * X - 2 + T * (G == "b"))
COLUMNS = {"x": X, "t: s": T, "g": G, "y": Y}
A, B, C, ONE = G == "a", G == "b", G == "c", np.ones(120)


def glm(columns):
    return sm.GLM(Y, np.column_stack(columns) * 1.0, sm.families.Binomial()).fit(tol=1e-13)


@pytest.mark.parametrize(
    ("terms", "changes", "expected"),
    [
        (["X^2", "log(x)", "t: s:sqrt(x)"], {}, {"x^2": X**2, "log(x)": np.log(X), "t: s:sqrt(x)": T * X**0.5}),
        (["x", "g", "x:g"], {}, {"x": X, "g=a": A, "g=c": C, "x:g=a": X * A, "x:g=c": X * C}),
        (
            ["g", "g:x^-1"],
            {"model__standardize": False},
            {"g=a": A, "g=c": C, "g=b:x^-1": B / X, "g=a:x^-1": A / X, "g=c:x^-1": C / X},
        ),
        (
            ["x", "g", "x:g"],
            {"model__intercept": False},
            {"x": X, "g=b": B, "g=a": A, "g=c": C, "x:g=a": X * A, "x:g=c": X * C},
        ),
    ],
)
def test_terms_reach_the_table_the_plot_the_file_and_the_script(tmp_path, terms, changes, expected):
    references = {"g": "B"} if "g" in terms else {}
    scene = having(scene_of(COLUMNS, target="y", terms=terms, references=references), **changes)
    results = solved(files.decode(files.encode(scene), "scene"))
    table, expected = inferred(results), ({"intercept": ONE} if scene.model.intercept else {}) | expected
    theirs = glm(list(expected.values()))
    assert table.model.features.names == list(expected)
    close([table.estimates[0], table.errors[0]], [theirs.params, theirs.bse], rtol=1e-5)
    across, up = (scene.data.table[name].values for name in scene.axes)
    grid = Slice(table.model, scene.axes, {}, across, up).predictor(table.weights)[0]
    close(expit(grid.diagonal()), theirs.fittedvalues, atol=1e-7)
    write_script(tmp_path / "fit.py", results)
    close(runpy.run_path(tmp_path / "fit.py")["probabilities"], theirs.fittedvalues, atol=1e-6)
    assert report.odds_sentence(table, "y") is None  # no input here has one odds ratio


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        ("log(t: s)", "no value where"),
        ("g^2", "needs numbers"),
        ("x:x", "repeats"),
        ("exp(x)", "Cannot read"),
        ("x^0", "power"),
        ("x:y", "target"),
    ],
)
def test_terms_that_mean_nothing_are_refused(term, cause):
    with pytest.raises(InputError, match=cause):
        fitted(Request(scene_of(COLUMNS, target="y", terms=[term])))


def test_aliased_terms_cost_only_their_own_tests():
    table = inferred(solved(scene_of(COLUMNS | {"twin": np.where(C, "yes", "no")}, target="y")))
    theirs = glm([ONE, X, T, B, C])
    close(table.errors[0], [*theirs.bse[:4], np.nan, np.nan], rtol=1e-6)
    close(np.isnan([table.interval[0][0, 1:], table.ratio_p[0, 1:]]), [[0, 0, 0, 1, 1]] * 2)


def test_a_level_that_only_the_hold_out_has_costs_no_test():
    scene = having(scene_of(COLUMNS, target="y"), model__holdout=0.3)
    rare = np.arange(120) == solved(scene).model.dataset.test.ids[0]
    results = solved(having(scene_of(COLUMNS | {"g": np.where(rare, "A first", G)}, target="y"), model__holdout=0.3))
    close(inferred(results).errors, inferred(solved(scene)).errors)
    assert "g=A first" in " ".join(report.notes(results))


def firth_objective(weights, design, y):
    z = design @ weights
    information = design.T * (expit(z) * expit(-z)) @ design
    return -log_expit(np.where(y, z, -z)).sum() - np.linalg.slogdet(information)[1] / 2


def test_firth_adds_a_half_to_each_cell_of_a_two_by_two_table():
    scene = scene_of({"x": [0, 0, 1, 1], "y": [0, 1, 0, 1], "n": [7, 3, 0, 5]}, target="y", counts="n")
    estimates = inferred(solved(having(scene, model__penalty="firth"))).estimates[0]
    close(estimates, [np.log(3.5 / 7.5), np.log(5.5 / 0.5 * 7.5 / 3.5)])


def test_firth_intervals_and_tests_keep_the_whole_penalty():
    design, y = np.column_stack([ONE, X, B])[:40], (Y | B)[:40]
    table = inferred(solved(from_arrays(design[:, 1:], y * 1, model__penalty="firth")))
    best = minimize(firth_objective, np.zeros(3), (design, y), tol=1e-9)
    close(table.estimates[0], best.x, rtol=1e-4)

    def rise(value):
        return 2 * (minimize(lambda w: firth_objective(np.append(w, value), design, y), best.x[:2]).fun - best.fun)

    close([rise(end[0, 2]) for end in table.interval], 3.841459, rtol=1e-5)
    close(table.ratio_p[0, 2], sm.stats.stattools.stats.chi2.sf(rise(0), 1), rtol=1e-4)


def test_firth_derivatives_and_surface_are_those_of_its_objective():
    results = fitted(Request(from_arrays(X[:20], (X[:20] > 5) * 1, model__penalty="firth"), (derived.LOSS_SURFACE,)))
    problem, heights, y = results.model.problem, results[derived.LOSS_SURFACE].heights, X[:20] > 5
    weights, steps = results.optimum.weights + 0.1, 1e-5 * np.eye(2)
    ahead, behind = ([problem.at(weights + sign * step) for step in steps] for sign in (1, -1))
    close(problem.at(weights).gradient, [(a.objective - b.objective) / 2e-5 for a, b in zip(ahead, behind)], 1e-6)
    close(problem.hessian(weights), [(a.gradient - b.gradient) / 2e-5 for a, b in zip(ahead, behind)], 1e-6)
    a, b = heights.frame.grid(128, 128)
    places = [(0, 0), (40, 90), (127, 64)]
    theirs = [firth_objective(heights.plane.weights(np.array([a[i], b[j]])), problem.design.T, y) for i, j in places]
    least = firth_objective(np.zeros(2), problem.design.T, y) - 20 * np.log(2)
    close([heights.objective[j, i] for i, j in places], np.array(theirs) - least, rtol=1e-2)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_solver_minimises_firths_objective_or_says_that_it_cannot(solver):
    results = solved(sample("separable", model__penalty="firth", solvers=(SolverSpec(solver),)))
    if results.run.iterations:
        assert results.outcome(results.run) == "converged"
    else:
        assert solver not in ("newton", "gd", "momentum", "bfgs", "lbfgs")
        assert "cannot minimise Firth" in verdict(results).text


def test_firth_is_offered_beside_l2_where_it_applies():
    def remedies(**changes):
        said = verdict(solved(sample("separable", model__penalty="none", **changes)))
        return [each.label for each in (said.remedy, said.alternative) if each]

    assert (remedies(), remedies(model__link="probit")) == (["Add L2", "Use Firth"], ["Add L2"])
    with pytest.raises(InputError, match="two classes and the logit"):
        fitted(Request(sample("three-blobs", model__penalty="firth")))


@pytest.mark.parametrize("family", ["pivot", "softmax", "ovr"])
def test_profiles_of_several_classes_approach_walds_on_many_cases(family):
    columns = {"x": [0, 0, 0, 1, 1, 1], "y": [0, 1, 2] * 2, "n": np.array([5, 2, 3, 1, 4, 6]) * 10**5}
    table = inferred(solved(having(scene_of(columns, target="y", counts="n"), model__multiclass=family)))
    close(
        (np.array(table.profile_interval) - table.estimates) / table.errors,
        np.full((2, *table.errors.shape), 1.96) * [[[-1]], [[1]]],
        rtol=2e-3,
    )


def test_a_large_model_gets_walds_intervals_and_says_so():
    x = RANDOM.normal(size=(3000, 150))
    results = fitted(Request(from_arrays(x, RANDOM.integers(0, 2, 3000)), (derived.INTERVALS,)))
    summary = report.summary(results, results[derived.INTERVALS], [])
    assert summary["interval_method"] == "wald" and "Wald's" in " ".join(summary["notes"])


def test_a_local_minimum_of_firths_objective_is_called_that():
    x = np.array([-1.0, -0.8, -0.6, -0.4, -0.2, 0.2, 0.4, 0.6, 0.8, 1.0, 40.0])
    results = solved(from_arrays(x, (x > 0) * 1, model__penalty="firth"))
    said = verdict(results)
    assert "local minimum" in said.text
    again = solved(said.remedy.edit(results.scene))
    assert again.outcome(again.run) == "converged" and again.run.objective[-1] < results.run.objective[-1]
