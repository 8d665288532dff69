"""The loss surface, the inside of a step, and the verdicts."""

import tracemalloc

import numpy as np
import pytest
from scipy.special import expit

from logreg_gui.analysis.derived import COEFFICIENTS, LOSS_SURFACE, PATH, QUALITY, STEP
from logreg_gui.analysis.results import Results, analyse
from logreg_gui.analysis.verdict import verdict
from logreg_gui.engine.driver import Outcome
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.runtime.scheduler import Scheduler
from logreg_gui.scene import edits
from logreg_gui.scene.scene import SolverSpec, Start
from tests.scenes import analysed, arrays, as_shown, from_arrays, having, preset, race_scene, sample, solved

close = np.testing.assert_allclose
SURFACES = {
    "race": race_scene(),
    "two weights": preset("study-hours"),
    "separated": sample("separable", model__penalty="none"),
    "lasso": sample("moons", 200, model__features="poly", model__penalty="l1"),
    "cloglog": sample(model__link="cloglog"),
    "softmax": sample("three-blobs"),
    "raw units": preset("penguins", model__standardize=False),
}


@pytest.mark.parametrize("name", SURFACES)
def test_the_surface_is_the_objective(name):
    results = analysed(SURFACES[name])
    heights, problem = results[LOSS_SURFACE].heights, results.model.problem
    a, b = heights.frame.grid(128, 128)
    exact = np.array([[problem.at(heights.plane.weights(np.array([x, y]))).objective for x in a[::7]] for y in b[::7]])
    close(heights.objective[::7, ::7], exact, atol=1e-3 * np.ptp(exact))
    close(heights.plane.basis @ heights.plane.basis.T, np.eye(2), atol=1e-12)
    assert heights.frame.width / heights.frame.height == pytest.approx(1.4)
    assert (
        (results[LOSS_SURFACE].star is None) == ("No optimum" in results[LOSS_SURFACE].caption) == (name == "separated")
    )


def test_a_fitted_plane_holds_the_start_and_the_optimum_and_fades_what_leaves_it():
    results = analysed(race_scene())
    heights = results[LOSS_SURFACE].heights
    for weights in results.run.weights[0], results.optimum.weights:
        close(heights.plane.weights(heights.plane.project(weights)), weights, atol=1e-9)
    paths = results[LOSS_SURFACE].paths
    assert paths[0].fidelity[[0, -1]].min() > 0.99
    assert min(trail.fidelity.min() for trail in paths) < 0.6


def test_the_plane_holds_still_in_a_gesture_and_does_not_flip_after_it():
    scheduler, scene = Scheduler(), race_scene()
    moved = edits.move_points(scene, np.arange(12), 2, 2)
    before, during, after = (
        analyse(request, scheduler)[LOSS_SURFACE].heights
        for request in (as_shown(scene), as_shown(moved, gesture=True), as_shown(moved))
    )
    assert (during.plane.basis == before.plane.basis).all() and during.frame == before.frame
    assert (during.objective != before.objective).all()
    assert 0 < (after.plane.basis * before.plane.basis).sum(axis=1).min() < 1


def test_a_diverging_solver_does_not_wreck_the_view():
    wild = SolverSpec("gd", {"stepping": "fixed", "step": 1000.0})
    calm, both = (
        analysed(sample(solvers=solvers))[LOSS_SURFACE].heights.frame
        for solvers in ((SolverSpec(),), (SolverSpec(), wild))
    )
    assert calm == both


@pytest.mark.parametrize(("penalty", "order"), [("l1", 1), ("l2", 2)])
def test_the_penalty_touches_the_likelihood_at_the_optimum(penalty, order):
    surface = analysed(sample(model__penalty=penalty, model__strength=3.0, view__apart=True)).get(LOSS_SURFACE)
    likelihood, ball = (lines[~np.isnan(lines[:, 0])] for lines in surface.heights.touching)
    radius = np.linalg.norm(surface.star, order)
    close(np.linalg.norm(ball, order, axis=1), radius, rtol=0.01)
    assert np.linalg.norm(likelihood, order, axis=1).min() == pytest.approx(radius, rel=0.01)


def test_results_are_kept_until_what_they_depend_on_changes():
    scheduler, scene = Scheduler(), race_scene()
    first = analyse(as_shown(scene), scheduler)
    viewed = analyse(as_shown(having(scene, view__curve="objective")), scheduler)
    assert viewed.optimum is first.optimum and viewed[LOSS_SURFACE].heights is first[LOSS_SURFACE].heights
    assert np.shares_memory(viewed.run.weights, first.run.weights)
    stronger = analyse(as_shown(having(scene, model__strength=5.0)), scheduler)
    assert stronger.model.problem.design is first.model.problem.design and stronger.optimum is not first.optimum
    assert first.get(COEFFICIENTS) is first.get(PATH) is first.get(QUALITY) is first.get(STEP) is None


def test_a_slow_solver_does_not_hold_back_a_quick_one():
    scene = sample(solvers=(SolverSpec("sgd", max_iter=100_000), SolverSpec("newton")))
    first = next(results for results in map(Results.of, Scheduler().rounds(as_shown(scene))) if results.runs[1].ending)
    assert first.runs[0].iterations < 20_000


def inside(solver, iteration, **settings):
    """Two weights, so that the plane is exact. Also return the gradient and Hessian, from their formulas."""
    start = Start("custom", (1.0, -1.0))
    scene = preset(
        "study-hours",
        model__penalty="l2",
        start=start,
        look__tab="step",
        solvers=(SolverSpec(solver, settings, max_iter=40),),
    )
    results = analysed(scene, position=iteration)
    design, y, w = results.model.problem.design, arrays(results)[1], results.run.weights
    p = expit(w[iteration - 1] @ design)
    return results, w, design @ (p - y) + [0, w[iteration - 1, 1]], design * p * (1 - p) @ design.T + np.diag([0, 1])


def direction(arrow):
    return (arrow[1] - arrow[0]) / np.linalg.norm(arrow[1] - arrow[0])


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_steps_numbers_and_arrows(solver):
    results, w, gradient, hessian = inside(solver, 2)
    step, objective = results.get(STEP), results.run.objective
    expected = [
        np.linalg.norm(w[2] - w[1]),
        np.linalg.norm(gradient) / 20,
        objective[2] - objective[1],
        np.linalg.cond(hessian),
    ]
    close(
        [step.numbers[name] for name in ("step length", "gradient norm", "objective change", "condition number")],
        expected,
    )
    close(step.arrows["step"], w[1:3])
    close(direction(step.arrows["−gradient"]), -gradient / np.linalg.norm(gradient))
    close([step.profile.objective[0], step.profile.taken[1]], objective[1:3])


def test_the_line_search_shows_its_trials_and_armijos_line():
    results, w, gradient, _ = inside("gd", 3)
    profile, problem = results[STEP].profile, results.model.problem
    close(profile.ceiling, profile.objective[0] - 0.3 * profile.lengths / 20 * (gradient @ gradient))
    close(profile.trials[:, 1], [problem.at(w[2] - eta / 20 * gradient).objective for eta in profile.trials[:, 0]])
    passed = profile.trials[:, 1] <= np.interp(profile.trials[:, 0], profile.lengths, profile.ceiling)
    assert passed.tolist() == [False] * (len(passed) - 1) + [True]


def quadratic_form(points, centre, matrix):
    return np.einsum("ni,ij,nj->n", points - centre, matrix, points - centre)


def test_newtons_outer_ellipse_is_the_models_contour_through_the_iterate():
    results, w, gradient, hessian = inside("newton", 2)
    newton = np.linalg.solve(hessian, gradient)
    close(quadratic_form(results[STEP].ellipses["quadratic model"][:97], w[1] - newton, hessian), gradient @ newton)


@pytest.mark.parametrize("solver", ["bfgs", "lbfgs"])
def test_the_curvature_ellipse_closes_in_on_the_hessians(solver):
    misses = []
    for iteration in 1, 7:
        results, w, _, hessian = inside(solver, iteration)
        true, estimate = (quadratic_form(e, w[iteration - 1], hessian) for e in results[STEP].ellipses.values())
        close(true, true[0])
        misses.append(np.abs(np.log(estimate / true[0])).max())
    assert misses[1] < 0.3 < 1 < misses[0]


def test_momentums_parts_add_up_to_its_step():
    results, w, gradient, _ = inside("momentum", 3, stepping="fixed", step=0.5)
    arrows = results[STEP].arrows
    close(arrows["velocity"], [w[2], w[2] + 0.9 * (w[2] - w[1])])
    close(arrows["gradient part"], [w[3] + 0.5 / 20 * gradient, w[3]])


def test_sgds_batch_is_the_one_that_made_its_step():
    results, w, _, _ = inside("sgd", 3, batch=4)
    rows = results[STEP].batch
    design, y = results.model.problem.design[:, rows], arrays(results)[1][rows]
    noisy = design @ (expit(w[2] @ design) - y) / 4 + np.array([0, w[2, 1] / 20])
    for name in "−batch gradient", "step":
        close(direction(results[STEP].arrows[name]), -noisy / np.linalg.norm(noisy))


def test_admm_shows_both_paths_and_both_residuals():
    results, z, _, _ = inside("admm", 5, balancing="fixed", rho=2.0)
    step = results.get(STEP)
    close(step.residuals["primal residual"], np.linalg.norm(step.companion - z[:6], axis=1)[1:])
    close(step.residuals["dual residual"], 2 * np.linalg.norm(np.diff(z[:6], axis=0), axis=1))


def test_memory_does_not_grow_with_iterations_times_weights_squared():
    scene = sample(
        "spirals", 200, model__features="rbf", model__strength=1e-4, solvers=(SolverSpec("bfgs"),), look__tab="step"
    )
    tracemalloc.start()
    results = analysed(scene)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert results[STEP].iteration > 200
    assert peak < 8 * 201**2 * 50


TROUBLE = {
    "separate the classes": sample("separable", model__penalty="none"),
    "diverged": sample(solvers=(SolverSpec("gd", {"stepping": "fixed", "step": 1000.0}),)),
    "bounces around": sample(solvers=(SolverSpec("gd", {"stepping": "fixed", "step": 14.0}, max_iter=500),)),
    "reached its limit": sample(solvers=(SolverSpec("gd", max_iter=3),)),
    "stopped by your rule": sample(solvers=(SolverSpec("gd", tolerance=0.01),)),
    "every weight to zero": sample(model__penalty="l1", model__strength=100.0),
    "x0, x2 are collinear": from_arrays([[1, 5, 2], [2, 3, 4], [3, 4, 6], [4, 4, 8]] * 2, [0, 1, 0, 1, 1, 0, 1, 0]),
}


@pytest.mark.parametrize("words", TROUBLE)
def test_trouble_is_explained_and_its_remedy_works(words):
    said = verdict(solved(TROUBLE[words]))
    assert words in said.text
    cured = solved(said.remedy.edit(TROUBLE[words]))
    assert cured.outcome(cured.run) is Outcome.CONVERGED
    assert verdict(cured).remedy is None


def test_a_rival_that_is_switched_off_leaves_the_scores():
    scheduler, scene = Scheduler(), sample(look__tab="quality")
    assert "SVM" in analyse(as_shown(having(scene, view__svm=True)), scheduler)[QUALITY].scores
    assert list(analyse(as_shown(scene), scheduler)[QUALITY].scores) == ["Logistic"]
