"""The experiments of Run ▸ Experiments, and what they rest on, against plain NumPy."""

import numpy as np
import pytest
from scipy.ndimage import label
from scipy.optimize import minimize
from scipy.special import expit

from logreg_gui.analysis.derived import LOSS_SURFACE, MEASURES, PATH, RATES, THEORY
from logreg_gui.analysis.measures import envelope
from logreg_gui.analysis.results import Request, fitted
from logreg_gui.analysis.sweep import SWEEP
from logreg_gui.checkpoint import CancelledError, hook
from logreg_gui.engine.driver import Driver, Plan
from logreg_gui.engine.ensemble import run_together
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.engine.solvers.own.code import Code
from logreg_gui.runtime.scheduler import Scheduler
from logreg_gui.scene import experiments, files
from logreg_gui.scene.race import own_solver
from logreg_gui.scene.scene import ModelSpec, SolverSpec
from logreg_gui.scene.sources import opening_scene
from logreg_gui.scene.variables import is_lambda_path, sweeping, variables
from logreg_gui.scene.view import Swept
from tests.scenes import having, preset, sample

ADAGRAD = """
def adagrad(f, w, step=0.5):
    squares = 0
    while True:
        g = f.gradient(w)
        squares = squares + g * g
        w = w - step * g / (np.sqrt(squares) + 1e-8)
        yield w
"""


class Plain:
    """A Scene's two-class problem, per row, from its table."""

    def __init__(self, scene):
        x = np.column_stack([scene.data.table[name].values for name in scene.data.inputs])
        self.x = np.column_stack([np.ones(len(x)), (x - x.mean(axis=0)) / x.std(axis=0)])
        self.y, self.n = scene.data.table["class"].values, len(x)
        self.ridge = scene.model.lam * (1 - scene.model.l1_share) * np.array([0, 1, 1]) / self.n

    def value(self, w):
        return np.mean(np.logaddexp(0, self.x @ w) - self.y * (self.x @ w)) + self.ridge @ w**2 / 2

    def gradient(self, w, rows=slice(None)):
        return np.mean(self.x[rows].T * (expit(self.x[rows] @ w) - self.y[rows]), axis=1) + self.ridge * w

    def hessian(self, w):
        p = expit(self.x @ w)
        return self.x.T * p * (1 - p) @ self.x / self.n + np.diag(self.ridge)

    @property
    def optimum(self):
        w = np.zeros(3)
        for _ in range(12):
            w -= np.linalg.solve(self.hessian(w), self.gradient(w))
        return w

    @property
    def eigenvalues(self):
        return np.linalg.eigvalsh(self.hessian(self.optimum))

    def iterations(self, eta, beta=0.0, limit=2_000):
        w = last = np.zeros(3)
        for k in range(limit + 1):
            g = self.gradient(w)
            if np.linalg.norm(g) <= 1e-7:
                return k
            w, last = w - eta * g + beta * (w - last), w
        return np.inf


@pytest.fixture(autouse=True)
def _overflow_is_expected():
    with np.errstate(all="ignore"):
        yield


def swept(scene, *over):
    scene = having(scene, view__sweep__over=over) if over else scene
    return fitted(Request(scene, (SWEEP,), race=False))[SWEEP]


def measured(scene):
    return fitted(Request(scene, (MEASURES, THEORY, RATES)))


def test_gradient_descent_converges_up_to_two_over_the_largest_eigenvalue():
    scene = having(experiments.stability(opening_scene()), solvers__0__max_iter=2_000)
    sweep, plain = swept(scene), Plain(scene)
    steps, edge = np.array(sweep.grid.values[0]), 2 / plain.eigenvalues[-1]
    found = sweep.outcomes(0, "iterations")[:, 1]
    assert sweep.theory.steps["2/L*"] == pytest.approx(edge)
    assert sweep.theory.bound == pytest.approx(np.linalg.eigvalsh(plain.x.T @ plain.x)[-1] / 160 + 1 / 40)
    assert (np.isfinite(found) == (steps < edge)).all() and steps[0] < edge < steps[-1]
    assert list(found[12::5]) == [plain.iterations(step) for step in steps[12::5]]


def test_iterations_grow_as_kappa_as_its_root_and_not_at_all():
    scene = experiments.conditioning(opening_scene())
    sweep = swept(scene, Swept("kappa", values=(5, 80)))
    descent, momentum, newton = (sweep.outcomes(run, "iterations")[:, 1] for run in range(3))
    for k, kappa in enumerate((5, 80)):
        plain = Plain(sweep.grid.member_scene(0, (k,)))
        (smallest, _, largest), bound = plain.eigenvalues, np.linalg.eigvalsh(plain.x.T @ plain.x)[-1] / 4 / plain.n
        assert largest / smallest == pytest.approx(kappa, rel=1e-3)
        assert descent[k] == plain.iterations(1 / bound, limit=5_000)
        roots = bound**0.5, smallest**0.5
        assert momentum[k] == plain.iterations(4 / sum(roots) ** 2, ((roots[0] - roots[1]) / sum(roots)) ** 2)
    assert 12 < descent[1] / descent[0] < 20 and 3 < momentum[1] / momentum[0] < 5 and newton[0] == newton[1]


def test_linear_and_quadratic_convergence_are_told_apart():
    scene = experiments.orders(opening_scene())
    results, plain = measured(scene), Plain(scene)
    descent, newton = results[RATES]
    assert descent.predicted == pytest.approx(1 - plain.eigenvalues[0] / results[THEORY].bound)
    assert descent.measured.rate == pytest.approx(descent.predicted, rel=1e-3)
    assert descent.measured.order == pytest.approx(1, abs=0.01) and newton.measured.order == pytest.approx(2, abs=0.1)
    distances = np.linalg.norm(results.runs[0].weights - plain.optimum, axis=1)
    steps = np.linalg.norm(np.diff(results.runs[0].weights, axis=0), axis=1)
    for curve, expected in {"distance": distances, "ratio": distances[1:] / distances[:-1], "step": steps}.items():
        values = measured(having(scene, view__curve=curve))[MEASURES].series[0].values[:, 0]
        assert values[-len(expected) :] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("variant", ["heavy-ball", "nesterov"])
def test_momentums_rate_is_the_spectral_radius_of_its_linearised_step(variant):
    spec = SolverSpec("momentum", {"variant": variant, "stepping": "fixed", "step": 0.3, "beta": 0.4})
    scene = sample(solvers=(spec,), view__theory=True)
    plain, (rates,) = Plain(scene), measured(scene)[RATES]
    shrink, one = np.eye(3) - 0.3 * plain.hessian(plain.optimum), np.eye(3)
    carry = 0.4 * (shrink if variant == "nesterov" else one)
    radius = np.abs(np.linalg.eigvals(np.block([[shrink + carry, -carry], [one, 0 * one]]))).max()
    assert rates.predicted == pytest.approx(radius) and rates.measured.rate == pytest.approx(radius, rel=2e-3)


def test_softmax_has_no_false_eigenvalue_at_zero():
    scene = sample("three-blobs", 60, start__kind="random", view__curve="distance")
    results = measured(scene)
    assert len(results[THEORY].spectrum.eigenvalues) == 8 and results[THEORY].spectrum.kappa < 100
    assert results[MEASURES].series[0].values[-1, 0] < 1e-8


def test_sgds_floor_falls_with_the_batch_and_saga_has_none():
    scene = having(experiments.noise_floor(opening_scene()), solvers__0__max_iter=120, solvers__1__max_iter=400)
    sweep, plain = swept(scene, Swept("batch", values=(8, 32))), Plain(scene)
    best = plain.value(plain.optimum)

    def floor(batch, seed):
        random, w, gaps = np.random.default_rng(seed), np.zeros(3), []
        while len(gaps) < 120:
            for rows in random.permutation(plain.n).reshape(-1, batch):
                w = w - 0.5 * plain.gradient(w, rows)
                gaps.append(plain.n * (plain.value(w) - best))
        return np.mean(gaps[59:120])

    sgd, saga = (sweep.outcomes(run, "floor") for run in range(2))
    for k, batch in enumerate((8, 32)):
        assert sgd[k] == pytest.approx(np.percentile([floor(batch, seed) for seed in range(10)], [0, 50, 100]))
    assert sgd[0, 1] > 4 * sgd[1, 1] and (saga[:, 2] < 1e-4 * sgd[:, 0]).all()


def test_admm_has_a_best_rho():
    scene, rhos = experiments.best_rho(opening_scene()), (0.2, 1.0, 8.0)
    plain, l1 = Plain(scene), np.array([0, 1.0, 1.0])

    def iterations(rho):
        w, z, u = np.zeros((3, 3))
        for k in range(1, 500):
            for _ in range(8):
                w = w - np.linalg.solve(
                    40 * plain.hessian(w) + rho * np.eye(3), 40 * plain.gradient(w) + rho * (w - z + u)
                )
            z = np.sign(w + u) * np.maximum(np.abs(w + u) - l1 / rho, 0)
            u, g = u + w - z, 40 * plain.gradient(z)
            if np.linalg.norm(np.where(z == 0, np.maximum(np.abs(g) - l1, 0), g + l1 * np.sign(z))) <= 40e-7:
                return k
        return None

    found = swept(scene, Swept("rho", values=rhos)).outcomes(0, "iterations")[:, 1]
    assert list(found) == list(map(iterations, rhos)) and found.argmin() == 1


def test_the_held_out_loss_turns_up_while_the_training_loss_falls():
    results = measured(having(experiments.early_stopping(opening_scene()), solvers__0__max_iter=1_000))
    model, (held_out, training) = results.model, results[MEASURES].series[0].values.T
    test = model.dataset.test
    z = results.run.weights @ model.features.design(test.values)
    assert held_out == pytest.approx(np.mean(np.logaddexp(0, z) - test.labels * z, axis=1))
    assert 10 < held_out.argmin() < 500 and held_out[-1] > 1.1 * held_out.min() and (np.diff(training) < 0).all()


def test_gradient_descent_drifts_to_the_margin_that_counts_the_intercept():
    scene = having(experiments.margin(opening_scene()), solvers__0__max_iter=1_000)
    results, plain = measured(scene), Plain(scene)
    signed = plain.x * (2 * plain.y - 1)[:, None]
    margins = {"type": "ineq", "fun": lambda w: signed @ w - 1}
    widest = minimize(lambda w: w @ w, np.ones(3), constraints=margins, tol=1e-13).x
    weights, angles = results.run.weights[1:], results[MEASURES].series[0].values[1:, 0]
    cosines = weights @ widest / np.linalg.norm(weights, axis=1) / np.linalg.norm(widest)
    assert angles == pytest.approx(np.degrees(np.arccos(cosines)), abs=1e-3)
    assert angles[0] > angles[9] > angles[99] > angles[999]
    assert "No boundary separates" in measured(sample(view__curve="angle"))[MEASURES].gauge.obstacle


def test_a_typed_solver_is_swept_but_one_from_a_file_is_not_run(tmp_path):
    scene = sample(solvers=(own_solver(Code(ADAGRAD, allowed=True)),), solvers__0__max_iter=20)
    scene, plain = sweeping(scene, Swept("step", values=(0.1, 1.0))), Plain(scene)
    sweep = swept(scene)
    for k, step in enumerate((0.1, 1.0)):
        w, squares = np.zeros((2, 3))
        for _ in range(20):
            squares = squares + plain.gradient(w) ** 2
            w = w - step * plain.gradient(w) / (np.sqrt(squares) + 1e-8)
        assert sweep.members[0, (k,)].objective == pytest.approx(40 * plain.value(w))
    mark = tmp_path / "ran"
    scene = having(scene, solvers__0__code=Code(f"open({str(mark)!r}, 'w').close()\n{ADAGRAD}", allowed=True))
    opened = swept(files.decode(files.encode(scene), "a.logreg"))
    assert {member.status for member in opened.members.values()} == {"not_run"} and not mark.exists()


def test_a_map_fills_coarse_to_fine_and_knows_the_edge_of_stability():
    scene = sweeping(sample(solvers=(SolverSpec("momentum"),)), Swept("step", 1, 30, 9), Swept("beta", 0, 0.6, 9))
    sweep, plain = swept(scene), Plain(scene)
    assert {cell for _, cell in list(sweep.members)[:4]} == {(0, 0), (0, 8), (8, 0), (8, 8)}
    steps, betas = np.meshgrid(*sweep.grid.values, indexing="ij")
    found = sweep.outcomes(0, "iterations")[..., 1]
    assert sweep.instability == pytest.approx(steps * plain.eigenvalues[-1] / (2 + 2 * betas))
    assert np.isinf(found[sweep.instability > 1]).all()
    assert found[3, 5] == plain.iterations(steps[3, 5], betas[3, 5])


@pytest.mark.parametrize(
    ("scene", "solver", "rule"),
    [
        (sample(model__penalty="l1", model__strength=3.0), "gd", "gradient"),
        (sample(model__standardize=False, model__link="probit", model__balanced=True), "nesterov", "objective"),
        (preset("beetles", model__penalty="l2"), "heavy-ball", "step"),
        (sample(model__strength=1e3), "gd", "gradient"),
    ],
)
def test_runs_taken_together_end_as_they_do_alone(scene, solver, rule):
    problem = fitted(Request(scene)).model.problem
    start, settings = np.zeros(problem.size), {"stepping": "fixed", "variant": solver, "beta": 0.5}
    kind = SOLVERS["gd" if solver == "gd" else "momentum"]
    plans = [Plan(kind, settings | {"step": share * problem.safe_step}, rule, 1e-8, 150) for share in (0.01, 0.5, 1)]
    plans += [Plan(kind, settings | {"step": 1e3}, rule, 1e-8, 6)]
    for k, run in filter(None, run_together(problem, start, plans, [plan.recurrence(problem) for plan in plans])):
        alone = Driver(problem, start, plans[k]).finish()
        assert (run.ending, run.iterations, run.passes[-1]) == (alone.ending, alone.iterations, alone.passes[-1])
        assert run.objective == pytest.approx(alone.objective)


def test_every_number_can_be_swept():
    scene = sample("valley", 20, model__features="rbf", model__penalty="elasticnet", solvers=(SolverSpec("lbfgs"),))
    scene = having(scene, solvers__0__max_iter=4, view__sweep__outcome="gap")
    assert {"memory", "lambda", "gamma", "kappa", "points", "noise", "tol"} <= set(variables(scene))
    for name, variable in variables(scene).items():
        low = variable.setting.low
        sweep = swept(scene, Swept(name, values=(low, low + (2 if variable.whole else 0.25))))
        assert len({member.objective for member in sweep.members.values()}) == 2, name


def test_cross_validation_of_one_member_agrees_with_the_lambda_path():
    scene = sweeping(sample(), Swept("lambda", values=(10, 1, 0.1)))
    assert is_lambda_path(scene)
    path = fitted(Request(scene, (PATH,)))[PATH]
    assert swept(scene).outcomes(0, "validation")[:, 1] == pytest.approx(path.loss, rel=1e-4)


def test_a_sweep_keeps_its_members_when_stopped_cancelled_or_loaded_from():
    scene = sweeping(sample(solvers=(SolverSpec("gd"),)), Swept("step", values=(5, 0.01)))
    scheduler, request = Scheduler(), Request(scene, (SWEEP,), race=False)
    rounds = scheduler.rounds(request)
    first = next(answer.values[SWEEP] for answer in rounds if answer.whole and answer.values[SWEEP].members)

    def cancel():
        raise CancelledError

    token = hook.set(cancel)
    with pytest.raises(CancelledError):
        next(rounds)
    hook.reset(token)
    loaded = first.grid.member_scene(0, (1,))
    kept = fitted(Request(having(loaded, view=scene.view), (SWEEP,), race=False, sweep_stopped=True), scheduler)[SWEEP]
    assert kept.progress == 0.5 and kept.members[0, (0,)] is first.members[0, (0,)]


def test_thinning_keeps_the_lowest_and_highest_of_every_column():
    y = np.random.default_rng(0).standard_normal(10_001)
    kept = envelope(np.arange(10_001.0), y, 100)
    columns = y[:-1].reshape(100, 100)
    assert len(kept) < 204 and {*columns.min(axis=1), *columns.max(axis=1)} <= set(y[kept])


def test_a_crawl_is_dotted_all_the_way_and_noise_is_not_joined():
    crawl = SolverSpec("gd", {"stepping": "fixed", "step": 0.005}, max_iter=2_000)
    noise = SolverSpec("sgd", {"stepping": "fixed", "batch": 1}, max_iter=500)
    surface = fitted(Request(sample(solvers=(crawl, noise)), (LOSS_SURFACE,)))[LOSS_SURFACE]
    steady, noisy = surface.paths
    assert np.linalg.norm(np.diff(steady.places, axis=0), axis=1).max() < surface.heights.frame.width / 50
    assert steady.joined == len(steady.places) < 300 and noisy.joined == 40 < len(noisy.places)


def test_a_hurried_surface_has_no_islands():
    scene = sample("moons", 160, model=ModelSpec("fourier", standardize=False, penalty="none"))
    scene = having(scene, solvers=(SolverSpec("admm", max_iter=30),))
    heights = fitted(Request(scene, (LOSS_SURFACE,), gesture=True, surface_aspect=1.9))[LOSS_SURFACE].heights
    for level in np.arange(1, 12) / 12:
        assert label(heights.shade < level, np.ones((3, 3)))[1] == 1
        rimmed = np.pad(heights.shade > level, 1, constant_values=True)
        assert label(rimmed, np.ones((3, 3)))[1] == 1
