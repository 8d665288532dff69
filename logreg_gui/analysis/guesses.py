"""The loss of each guess, against the optimum's."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logreg_gui.analysis.model import Model
from logreg_gui.checkpoint import checkpoint
from logreg_gui.data.table import Table
from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.engine.links import Link
from logreg_gui.engine.optimum import Optimum
from logreg_gui.engine.problem import Problem
from logreg_gui.scene.scene import Guess

MOST_WEIGHTS, ENOUGH_ROWS = 200, 2_000  # for finding the weights that draw a guess
STEEPEST = 12.0  # asinh of the predictor's rise over a typical point's distance from the line
GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True, eq=False)
class Ranking:
    guesses: tuple[Guess, ...]
    losses: tuple[float, ...]  # one for each guess
    best: float | None  # the optimum's, if there is one
    penalised: bool  # the losses include the penalty


def curve_predictor(guess: Guess, link: Link, x: Vector) -> Vector:
    """Return the predictor of the S-curve through the guess's two points."""
    (first, low), (second, high) = guess.first, guess.second
    return link.predictor(low) + (link.predictor(high) - link.predictor(low)) * (x - first) / (second - first)


def rank(model: Model, optimum: Optimum, table: Table, guesses: tuple[Guess, ...], threshold: float) -> Ranking | None:
    """A line says nothing of steepness or of sides, so it gets those that suit it best.

    Where the model can draw the guesses, they pay its penalty too: otherwise they could beat the optimum.
    """
    if not model.binary:
        return None
    problem, rows = model.problem, table.positions(model.dataset.train.ids)
    columns = [table[name].values[rows] for name in guesses[0].axes]
    shapes = [_shape(guess, model.link, columns) for guess in guesses]
    level = model.link.predictor(threshold)
    may_pay = model.features.has_units and not problem.penalty.absent  # a kernel would only mimic a line, at the points
    weights = _weights_of(problem, [np.ones(len(rows)), *shapes]) if may_pay else None

    def loss(k: int, offset: float, steepness: float) -> float:
        checkpoint()
        if weights is not None:
            return problem.at(offset * weights[0] + steepness * weights[k + 1]).objective
        return float(problem.total(problem.likelihood.loss(offset + steepness * shapes[k][None], problem.targets)))

    def least(k: int) -> float:
        return _lowest(lambda eased: loss(k, level, np.sinh(eased)), -STEEPEST, STEEPEST)

    losses = tuple(loss(k, 0.0, 1.0) if len(columns) == 1 else least(k) for k in range(len(guesses)))
    best = optimum.nll if weights is None else optimum.objective
    return Ranking(guesses, losses, None if optimum.separation else best, weights is not None)


def _shape(guess: Guess, link: Link, columns: list[Vector]) -> Vector:
    """Return each row's predictor under an S-curve, or its signed distance from a line, in typical distances."""
    if len(columns) == 1:
        return curve_predictor(guess, link, columns[0])
    (x, y), (across, up) = guess.first, np.subtract(guess.second, guess.first)
    distance = (columns[0] - x) * up - (columns[1] - y) * across
    return distance / (np.median(np.abs(distance)) or np.abs(distance).max() or 1.0)


def _weights_of(problem: Problem, predictors: list[Vector]) -> Matrix | None:
    """Return the weights that give each predictor, or None if the model cannot."""
    if problem.size > MOST_WEIGHTS:
        return None
    some = slice(None, None, problem.rows // ENOUGH_ROWS + 1)
    design, wanted = problem.standardised.design[:, some], np.array([z[some] for z in predictors])
    found = np.linalg.lstsq(design.T, wanted.T)[0].T
    is_exact = np.allclose(found @ design, wanted, atol=1e-6)
    return np.array([problem.from_standard(weights) for weights in found]) if is_exact else None


def _lowest(function: Callable[[float], float], low: float, high: float) -> float:
    """Return the least value of a function with one valley, by golden sections."""
    inner = low + GOLDEN * (high - low)
    least = function(inner)
    for _ in range(26):
        other = high - GOLDEN * (high - low)
        value = function(other)
        if value < least:
            high, inner, least = inner, other, value
        else:
            low, high = high, other
    return least
