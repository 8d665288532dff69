"""The pin, guesses, the likelihood's shares, other samples and least squares, against NumPy and SciPy."""

import json

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit

from logreg_gui.analysis import derived, resampling
from logreg_gui.analysis.pinned import PINNED_MAP
from logreg_gui.analysis.results import Request, analyse, fitted
from logreg_gui.engine.solvers.own.code import Code
from logreg_gui.limits import InputError
from logreg_gui.runtime.scheduler import Scheduler
from logreg_gui.scene import edits, files, sources
from logreg_gui.scene.differences import differences
from logreg_gui.scene.improvising import is_pin_beside, pin
from logreg_gui.scene.paths import changed
from logreg_gui.scene.race import own_solver, with_code
from logreg_gui.scene.scene import Guess, Pin, SolverSpec

BLOBS = changed(sources.opening_scene(), "solvers", (SolverSpec(),))
BEETLES = sources.with_preset(BLOBS, "beetles")


def result(scene, row):
    return fitted(Request(scene, (row,)))[row]


def arrays(scene):
    """Return the inputs as rows, whether each row is positive, and its count."""
    data = scene.data
    x = np.column_stack([data.table[name].values for name in data.inputs])
    y = data.table[data.target].values == data.classes.index(scene.positive)
    return x, y, np.ones(len(y)) if data.counts is None else data.row_counts


def losses(z, y):
    return np.logaddexp(0, np.where(y, -z, z))


def test_a_pin_is_computed_once_and_shares_the_live_work():
    scheduler = Scheduler()
    live = fitted(Request(BLOBS), scheduler)
    scene = pin(BLOBS)
    pinned = fitted(Request(scene, (PINNED_MAP,)), scheduler)[PINNED_MAP]
    assert pinned.run is live.run
    moved = fitted(Request(edits.move_points(scene, np.array([0]), 1, 1), (PINNED_MAP,), gesture=True), scheduler)
    assert moved[PINNED_MAP] is pinned and moved.run is not live.run


def test_a_pin_that_cannot_be_fitted_leaves_the_live_fit():
    results = analyse(Request(changed(BLOBS, "pin", Pin(edits.clear(BLOBS))), (PINNED_MAP,)))
    assert results.trouble is None and results.optimum and results.get(PINNED_MAP) is None


def test_labels_say_only_what_differs():
    weak, strong = (changed(BLOBS, "model.strength", value) for value in (0.01, 10))
    assert differences(weak, strong) == ("λ = 0.01", "λ = 10")
    assert differences(weak, changed(weak, "look.tab", "quality")) == ("", "")
    assert differences(BLOBS, changed(BLOBS, "data.inputs", ("x₁",))) == ("with x₂", "without x₂")
    assert differences(BLOBS, changed(BLOBS, "solvers.0.name", "bfgs")) == ("Newton", "BFGS")
    assert is_pin_beside(sources.with_preset(pin(BLOBS), "beetles")) and not is_pin_beside(pin(BLOBS))


def test_a_file_keeps_the_pin_and_guesses_with_one_table_and_runs_no_code(tmp_path):
    trace = tmp_path / "ran"
    code = Code(f"open({str(trace)!r}, 'w')\ndef solver(f, w):\n    yield w\n", allowed=True)
    scene = changed(pin(changed(BLOBS, "solvers", (own_solver(code),)), 2.0), "solvers", BLOBS.solvers)
    scene = changed(scene, "guesses", (Guess(BLOBS.axes, (0, 0), (1, 2)),))
    text = files.encode(scene)
    assert len(json.loads(text)["tables"]) == 1
    opened = files.decode(text, "a.logreg")
    assert opened.pin.scene.data.table is opened.data.table and opened.pin.position == 2
    assert opened.guesses == scene.guesses and opened.pin.scene.solver.code.text == code.text
    assert result(opened, PINNED_MAP).run.iterations == 0 and not trace.exists()
    again = with_code(changed(opened, "solvers", opened.pin.scene.solvers), 0, code)
    assert again.pin.scene.solver.code is code
    assert not with_code(opened, 0, Code(code.text + "#", allowed=True)).pin.scene.solver.code.allowed


@pytest.mark.parametrize(
    ("path", "value", "place"),
    [
        ("pin.scene.selected", 5, "pin.scene.selected"),
        ("pin.scene", pin(BLOBS), "pin.scene.pin"),
        ("guesses", (Guess(BLOBS.axes, (1, 1), (1, 1)),), "guesses"),
        ("guesses", (Guess(("x₁",), (0, 0), (1, 0.5)),), "guesses"),
    ],
)
def test_a_bad_pin_or_guess_is_refused_by_name(path, value, place):
    with pytest.raises(InputError, match=place):
        files.decode(files.encode(changed(pin(BLOBS), path, value)), "a.logreg")


@pytest.mark.parametrize(("features", "strength"), [("linear", 0), ("linear", 3), ("rbf", 3)])
def test_a_guessed_line_gets_its_best_steepness(features, strength):
    scene = changed(changed(BLOBS, "model.strength", strength), "model.features", features)
    scene = changed(scene, "guesses", (Guess(scene.axes, (0.5, 1), (0, -1)), Guess(scene.axes, (0, -1), (0.5, 1))))
    x, y, _ = arrays(scene)
    normal, paid = np.array([2, -0.5]), strength * (features == "linear")
    size = ((normal * x.std(axis=0)) ** 2).sum()
    best = minimize_scalar(lambda s: losses(s * (x - (0.5, 1)) @ normal, y).sum() + paid / 2 * s**2 * size).fun
    ranking = result(scene, derived.RANKING)
    assert ranking.losses == pytest.approx((best, best), rel=1e-6) and ranking.penalised == bool(paid)
    assert features == "rbf" or ranking.best < best


def test_a_guessed_curve_has_the_loss_of_counted_rows():
    scene = changed(BEETLES, "guesses", (Guess(BEETLES.axes, (1.7, 0.2), (1.85, 0.9)),))
    x, y, counts = arrays(scene)
    z = np.polyval(np.polyfit([1.7, 1.85], logit([0.2, 0.9]), 1), x[:, 0])
    assert result(scene, derived.RANKING).losses == pytest.approx((losses(z, y) @ counts,))


@pytest.mark.parametrize("scene", [BLOBS, changed(BEETLES, "model.balanced", True)])
def test_the_shares_add_up_to_the_loss(scene):
    results = fitted(Request(changed(scene, "view.likelihood", True), (derived.LOSS_SHARES,)))
    shares = results[derived.LOSS_SHARES]
    assert shares.at(results.optimum.weights).sum() == pytest.approx(results.optimum.nll)
    assert shares.blind == pytest.approx(arrays(scene)[2].sum() * np.log(2))


@pytest.mark.parametrize("scene", [changed(BLOBS, "model.standardize", False), BEETLES])
def test_least_squares_matches_numpy(scene):
    results = fitted(Request(changed(scene, "view.least_squares", True), (derived.LEAST_SQUARES,)))
    x, y, counts = arrays(scene)
    rows = np.repeat(np.arange(len(y)), counts.astype(int))
    expected = np.linalg.lstsq(np.column_stack([np.ones(len(rows)), x[rows]]), y[rows].astype(float))[0]
    assert results.model.coefficients(results[derived.LEAST_SQUARES].weights)[0] == pytest.approx(expected)


def test_a_bootstrap_of_counted_rows_spreads_as_wald_says():
    results = fitted(Request(changed(BEETLES, "view.draw_again", True), (derived.DRAWS, derived.WALD)))
    draws, root, conversion = results[derived.DRAWS], results[derived.WALD].root, results.model.features.to_data_units
    x, _, counts = arrays(BEETLES)
    design = np.column_stack([np.ones(len(x)), x])
    p = expit(design @ results.model.coefficients(results.optimum.weights)[0])
    covariance = np.linalg.inv(design.T * counts * p * (1 - p) @ design)
    assert (root @ conversion).T @ (root @ conversion) == pytest.approx(covariance, rel=1e-5)
    assert draws.is_bootstrap and len(draws.weights) == 200
    assert (draws.weights @ conversion).std(axis=0) == pytest.approx(np.sqrt(covariance.diagonal()), rel=0.15)


def test_fresh_samples_gather_about_the_truth_until_a_point_is_edited():
    scene = sources.with_sample(BLOBS, changed(BLOBS.data.sample, "size", 400))
    scene = changed(changed(scene, "model.strength", 0.2), "view.draw_again", True)
    results = fitted(Request(scene, (derived.DRAWS, derived.WALD)))
    draws, root = results[derived.DRAWS], results[derived.WALD].root
    turn = np.array([[np.cos(1.05), -np.sin(1.05)], [np.sin(1.05), np.cos(1.05)]])
    truth = np.linalg.solve(turn @ np.diag([1.25, 0.8]) ** 2 @ turn.T * 1.04**2, [2, 0.6])  # of two Gaussian blobs
    slopes = (draws.weights @ results.model.features.to_data_units)[:, 1:]
    assert not draws.is_bootstrap and slopes.mean(axis=0) == pytest.approx(truth, abs=0.06)
    assert draws.weights.std(axis=0)[1:] == pytest.approx(np.hypot.reduce(root, axis=0)[1:], rel=0.25)
    assert resampling.known_truth(edits.move_points(scene, np.array([3]), 0.1, 0).data, 0) is None
