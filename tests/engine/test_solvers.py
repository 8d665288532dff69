"""Every test here that loops over SOLVERS covers a new solver as soon as it has its row."""

from dataclasses import replace
from functools import cache
from itertools import islice, pairwise, product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from logreg_gui.engine.driver import Driver, Ending, Outcome, Plan, lockstep
from logreg_gui.engine.features import FEATURE_MAPS
from logreg_gui.engine.optimum import find_optimum
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.engine.solvers.bfgs import Dense
from logreg_gui.engine.solvers.lbfgs import Recent
from tests.scenes import from_arrays, sample, solved

PENALTIES = "none", "l2", "l1", "elasticnet"


def run(problem, solver, settings=None, start=None, **plan):
    start = np.zeros(problem.size) if start is None else start
    return Driver(problem, start, Plan(SOLVERS[solver], settings or {}, **plan)).finish()


def steps(problem, solver, count, **settings):
    strides = lockstep(problem, np.zeros(problem.size), Plan(SOLVERS[solver], settings, max_iter=100))
    return [step for _, [step] in islice(strides, count)]


def gradient(problem, w):
    """Written from the formula, not with the engine."""
    return problem.design @ (expit(w @ problem.design) - (problem.targets[0] > 0)) + problem.penalty.l2 * w


def independent_minimum(problem):
    """SciPy's bounded L-BFGS on w = plus − minus, which makes the L1 term smooth."""
    l1, l2 = problem.penalty.l1, problem.penalty.l2

    def objective(both):
        plus, minus = np.split(both, 2)
        w = plus - minus
        value = np.logaddexp(0, -problem.targets[0] * (w @ problem.design)).sum() + l2 @ w**2 / 2 + l1 @ (plus + minus)
        return value, np.concatenate([l1 + gradient(problem, w), l1 - gradient(problem, w)])

    options = {"ftol": 1e-15, "gtol": 1e-10, "maxiter": 20_000}
    return minimize(
        objective, np.zeros(2 * problem.size), jac=True, bounds=[(0, None)] * 2 * problem.size, options=options
    ).fun


@cache
def small_problem(features, penalty):
    # Both classes occur at each of nine places, so that even a kernel has a finite optimum.
    places = np.repeat(list(product([-1, 0, 1], repeat=2)), 7, axis=0)
    labels = (np.arange(7) < np.array([1, 2, 4, 2, 6, 5, 3, 5, 6])[:, None]).ravel()
    changes = {"model__features": features, "model__penalty": penalty, "model__settings": {"degree": 2, "waves": 4}}
    problem = solved(from_arrays(places, labels, **changes)).model.problem
    return problem, independent_minimum(problem)


@pytest.mark.parametrize(("solver", "penalty", "features"), list(product(SOLVERS, PENALTIES, FEATURE_MAPS)))
def test_every_solver_finds_the_optimum_of_every_model(solver, penalty, features):
    problem, minimum = small_problem(features, penalty)
    noisy = SOLVERS[solver].seeded
    objective = run(problem, solver, max_iter=1_500 if noisy else None).objective
    assert objective[-1] == pytest.approx(minimum, rel=1e-3 if noisy else 1e-6)
    assert find_optimum(problem).objective == pytest.approx(minimum, rel=1e-9)


@cache
def standard_problem(data, penalty):
    scene = sample() if data == "blobs" else sample("moons", 160, 0.27, model__features="poly")
    results = solved(scene)
    problem = results.model.penalised(float(penalty != "none"), {"l1": 1, "elasticnet": 0.5}.get(penalty, 0)).problem
    return problem, find_optimum(problem)


@pytest.mark.parametrize(("solver", "penalty", "data"), list(product(SOLVERS, PENALTIES, ["blobs", "moons"])))
def test_default_settings_converge(solver, penalty, data):
    problem, optimum = standard_problem(data, penalty)
    if solver in ("saga", "svrg") and (data, penalty) == ("moons", "none"):
        pytest.skip("Too ill-conditioned for a constant safe step within the limit.")
    result = run(problem, solver)
    if SOLVERS[solver].seeded:
        assert result.objective[-1] - optimum.objective < 1e-3 * (result.objective[0] - optimum.objective)
    else:
        assert result.outcome(optimum) is Outcome.CONVERGED


CHOICES = [(name, {s.name: c}) for name, solver in SOLVERS.items() for s in solver.settings for c in s.choices]


@pytest.mark.parametrize(("solver", "settings"), CHOICES, ids=str)
@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_every_choice_of_a_setting_descends(solver, settings, penalty):
    problem, optimum = standard_problem("blobs", penalty)
    result = run(problem, solver, settings, max_iter=600)
    if settings.get("stepping") in ("inverse", "root"):  # from the default η, these crawl
        assert result.objective[-1] < 0.9 * result.objective[0]
        return
    assert result.objective[-1] == pytest.approx(optimum.objective, rel=1e-2 if SOLVERS[solver].seeded else 1e-6)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("multiclass", ["softmax", "pivot", "ovr"])
def test_every_solver_fits_many_classes(solver, multiclass):
    results = solved(sample("three-blobs", 60, model__multiclass=multiclass, model__penalty="elasticnet"))
    final = run(results.model.problem, solver, max_iter=1_500).objective[-1]
    assert final == pytest.approx(results.optimum.objective, rel=1e-3 if SOLVERS[solver].seeded else 1e-6)


@pytest.mark.parametrize("solver", SOLVERS)
def test_l1_gives_exact_zeros(solver):
    results = solved(sample(model__penalty="l1", model__strength=6.0))
    final = run(results.model.problem, solver, start=np.ones(3), max_iter=1_000).weights[-1]
    assert final[1] > 0.1
    assert final[2] == 0


@pytest.fixture
def problem():
    return standard_problem("moons", "l2")[0]


def test_a_gradient_step_is_its_formula(problem):
    start = np.linspace(-1, 1, problem.size)
    result = run(problem, "gd", {"stepping": "fixed", "step": 0.7}, start, max_iter=1)
    np.testing.assert_allclose(result.weights[1], start - 0.7 / 160 * gradient(problem, start))


def test_exact_line_search_turns_at_right_angles(problem):
    moves = np.diff(run(problem, "gd", {"stepping": "exact"}, max_iter=6).weights, axis=0)
    for first, second in pairwise(moves / np.linalg.norm(moves, axis=1, keepdims=True)):
        assert abs(first @ second) < 1e-4


@pytest.mark.parametrize("variant", ["heavy-ball", "nesterov"])
def test_momentum_is_its_formula(problem, variant):
    w = run(
        problem, "momentum", {"variant": variant, "stepping": "fixed", "step": 0.5, "beta": 0.8}, max_iter=3
    ).weights
    coasted = w[2] + 0.8 * (w[2] - w[1])
    np.testing.assert_allclose(
        w[3], coasted - 0.5 / 160 * gradient(problem, coasted if variant == "nesterov" else w[2])
    )


def test_sgd_sees_every_row_once_in_a_pass_and_repeats_with_its_seed(problem):
    assert sorted(np.concatenate([step.batch for step in steps(problem, "sgd", 16, batch=10)])) == list(range(160))
    first, again, other = (run(problem, "sgd", {"seed": seed}, max_iter=20) for seed in (1, 1, 2))
    assert (first.weights == again.weights).all()
    assert (first.weights[-1] != other.weights[-1]).all()
    assert first.passes[-1] == pytest.approx(20 * 32 / 160)


def test_adams_first_step_has_length_eta_in_every_weight(problem):
    [step] = steps(problem, "adam", 1, stepping="fixed", step=0.1, batch=160)
    np.testing.assert_allclose(step.weights[1:], -0.1 * np.sign(gradient(problem, np.zeros(10)))[1:], rtol=1e-5)


def test_coordinate_descent_moves_one_weight_at_a_time(problem):
    result = run(problem, "cd", max_iter=30)
    assert ((np.diff(result.weights, axis=0) != 0).sum(axis=1) == 1).all()
    assert (np.diff(result.objective) <= 1e-12).all()


def test_newton_squares_its_error(problem):
    errors = np.linalg.norm(run(problem, "newton").weights - find_optimum(problem).weights, axis=1)
    close = [(before, after) for before, after in pairwise(errors) if 1e-6 < before < 0.5]
    assert len(close) >= 2
    assert all(after < before**2 for before, after in close)


def test_newtons_path_does_not_depend_on_units():
    paths = [
        solved(sample("badly-scaled", model__penalty="none", model__standardize=on)).run.objective
        for on in (True, False)
    ]
    np.testing.assert_allclose(paths[0][:5], paths[1][:5])


@pytest.mark.parametrize("solver", ["bfgs", "lbfgs"])
def test_the_secant_condition_holds_and_so_do_wolfes(problem, solver):
    taken = steps(problem, solver, 8)
    for before, after, following in zip(taken, taken[1:], taken[2:]):
        s, (old, new) = after.weights - before.weights, (gradient(problem, step.weights) for step in (before, after))
        np.testing.assert_allclose(following.curvature() @ s, new - old, atol=1e-8)
        assert abs(new @ s) <= 0.9 * abs(old @ s)


def test_bfgs_updates_are_the_textbooks():
    random = np.random.default_rng(0)
    true = np.cov(random.normal(size=(4, 30)))
    moves = random.normal(size=(3, 4))
    scale = moves[-1] @ true @ moves[-1] / np.sum((true @ moves[-1]) ** 2)  # L-BFGS starts from this times I
    b, dense, recent = np.eye(4) / scale, Dense(scale * np.eye(4)), Recent(5)
    for s, y in zip(moves, moves @ true):
        b = b + np.outer(y, y) / (y @ s) - np.outer(b @ s, b @ s) / (s @ b @ s)
        dense, recent = dense.learn(s, y), recent.learn(s, y)
    for estimate in dense, recent:
        np.testing.assert_allclose(estimate.times(np.eye(4)), np.linalg.inv(b), atol=1e-10)


def test_admms_residuals_are_real_and_vanish():
    problem = standard_problem("moons", "l1")[0]
    taken = steps(problem, "admm", 400, balancing="fixed", rho=1.0)
    np.testing.assert_allclose(gradient(problem, taken[0].companion) + taken[0].companion, 0, atol=1e-6)
    for before, step in pairwise(taken[:10]):
        assert step.residuals["primal residual"] == pytest.approx(np.linalg.norm(step.companion - step.weights))
        assert step.residuals["dual residual"] == pytest.approx(np.linalg.norm(step.weights - before.weights))
    assert max(taken[-1].residuals["primal residual"], taken[-1].residuals["dual residual"]) < 1e-7


@pytest.mark.parametrize("rule", ["gradient", "objective", "step"])
def test_a_loose_rule_stops_early_and_is_not_called_converged(problem, rule):
    result = run(problem, "gd", rule=rule, tolerance=0.05 if rule == "step" else 0.01)
    measures = {
        "gradient": [np.linalg.norm(gradient(problem, w)) / 160 for w in result.weights[-2:]],
        "objective": (-np.diff(result.objective) / result.objective[1:])[-2:],
        "step": np.linalg.norm(np.diff(result.weights, axis=0), axis=1)[-2:] / 5,
    }
    assert measures[rule][0] > 0.01 >= measures[rule][1]
    assert (result.ending, result.outcome(find_optimum(problem))) == (Ending.RULE, Outcome.STALLED)


def test_a_diverging_run_keeps_only_finite_iterates(problem):
    result = run(problem, "gd", {"stepping": "fixed", "step": 1000.0})
    assert result.outcome(find_optimum(problem)) is Outcome.DIVERGED
    assert np.isfinite(result.weights).all() and np.isfinite(result.objective).all()


def test_passes_count_line_search_trials_but_not_the_plots_evaluations(problem):
    trials = sum(len(step.search.trials) for step in steps(problem, "gd", 20))
    assert trials > 20
    assert run(problem, "gd", max_iter=20).passes[-1] == 1 + trials
    assert run(problem, "momentum", max_iter=20).passes[-1] == 20


def batch_mean(problem, w, rows):
    x = problem.design[:, rows]
    return x @ (expit(w @ x) - (problem.targets[0, rows] > 0)) / len(rows)


@pytest.mark.parametrize(("stepping", "power"), [("inverse", 1), ("root", 0.5)])
def test_decaying_steps_and_averaged_iterates_are_their_formulas(problem, stepping, power):
    w, iterates = np.zeros(10), []
    for k, step in enumerate(steps(problem, "sgd", 9, stepping=stepping, step=0.4, averaging="all"), start=1):
        w = w - 0.4 / k**power * (batch_mean(problem, w, step.batch) + problem.penalty.l2 * w / 160)
        iterates.append(w)
        np.testing.assert_allclose(step.weights, np.mean(iterates, axis=0))


def test_saga_is_its_formula(problem):
    w, table = np.zeros(10), np.zeros((160, 10))
    for step in steps(problem, "saga", 50, stepping="fixed", step=0.1):
        fresh = np.array([batch_mean(problem, w, [row]) for row in step.batch])
        w = w - 0.1 * ((fresh - table[step.batch]).mean(axis=0) + table.mean(axis=0) + problem.penalty.l2 * w / 160)
        table[step.batch] = fresh
        np.testing.assert_allclose(step.weights, w)


def test_svrg_is_its_formula(problem):
    w = np.zeros(10)
    for k, step in enumerate(steps(problem, "svrg", 50, batch=8, stepping="fixed", step=0.1)):
        if k % 20 == 0:
            snapshot = w
        correction = batch_mean(problem, snapshot, range(160)) - batch_mean(problem, snapshot, step.batch)
        w = w - 0.1 * (batch_mean(problem, w, step.batch) + correction + problem.penalty.l2 * w / 160)
        np.testing.assert_allclose(step.weights, w)


@pytest.mark.parametrize(("solver", "penalty"), list(product(["saga", "svrg"], PENALTIES)))
def test_variance_reduction_reaches_the_optimum_with_a_constant_step(solver, penalty):
    problem, minimum = small_problem("linear", penalty)
    assert run(problem, solver, {"batch": 1}).objective[-1] == pytest.approx(minimum, rel=1e-10)


@pytest.mark.parametrize("solver", SOLVERS)
def test_counted_rows_give_the_run_of_the_rows_written_out(solver):
    problem = standard_problem("blobs", "elasticnet")[0]
    counts = np.arange(40) % 3 + 1
    counted, written_out = replace(problem, counts=counts * 1.0), problem.subset(np.repeat(np.arange(40), counts))
    np.testing.assert_allclose(*(run(each, solver, max_iter=4).weights for each in (counted, written_out)), atol=1e-6)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_solver_minimises_firths_objective_or_says_that_it_cannot(solver):
    results = solved(sample(model__penalty="firth"))
    result = run(results.model.problem, solver)
    if not SOLVERS[solver].splits_objective:
        assert result.outcome(results.optimum) is Outcome.CONVERGED
    else:
        assert result.iterations == 0 and "cannot minimise Firth" in result.fault.message
