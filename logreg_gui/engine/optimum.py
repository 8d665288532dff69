"""The optimum, computed apart from the solvers on show, by whatever is fastest and exact."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.engine.penalty import Penalty
from logreg_gui.engine.problem import Meter, Point, Problem
from logreg_gui.engine.rank import Span, span
from logreg_gui.engine.separation import Separation, margins, separation
from logreg_gui.engine.solvers.line_search import backtrack
from logreg_gui.engine.solvers.newton import between
from logreg_gui.engine.solvers.quadratic import model_minimum, promised_fall

SUBSAMPLE = 16


@dataclass(frozen=True, eq=False)
class Optimum:
    """Under separation there is none, and the weights are only somewhere along the way."""

    weights: Vector
    nll: float
    objective: float
    separation: Separation | None = None
    span: Span | None = None  # without a penalty

    @property
    def rank_deficient(self) -> bool:
        return self.span is not None and len(self.span.null) > 0


def find_optimum(problem: Problem, guess: Vector | None = None) -> Optimum:
    standard = replace(problem.standardised, meter=Meter())
    terms = span(standard.design) if problem.penalty.absent else None
    parts = standard.parts
    guesses = [None] * len(parts) if guess is None else np.split(problem.to_standard(guess), len(parts))
    found = [
        _unpenalised(part, terms) if terms else (descend(part, first)[0], None) for part, first in zip(parts, guesses)
    ]
    weights = problem.from_standard(np.concatenate([point.weights for point, _ in found]))
    if terms and len(terms.null) and problem.scaling:  # of the many optima, take the shortest in these coordinates
        null = np.linalg.qr(problem.scaling.weights_to_raw(terms.null).T)[0]
        weights = weights - (weights.reshape(problem.shape) @ null @ null.T).ravel()
    kinds = {kind for _, kind in found}
    verdict = kinds.pop() if len(kinds) == 1 else "quasi"
    return Optimum(weights, sum(p.nll for p, _ in found), sum(p.objective for p, _ in found), verdict, terms)


def descend(problem: Problem, start: Vector | None = None, precision: float = 1e-13) -> tuple[Point, Vector]:
    """Return the optimum by damped Newton steps, and the step that would come next."""
    if start is None:
        start = _rough_fit(problem)
    here = problem.at(start, hessian=True)
    for _ in range(200):
        assert here.hessian is not None
        target = model_minimum(problem, here, here.hessian)
        step, decrement = target - here.weights, promised_fall(problem, here, target)
        if decrement <= precision * max(here.objective, problem.penalty.absent):
            return replace(here, weights=target), step
        there = backtrack(problem, here, partial(between, here.weights, target), 1.0, hessian=True).found
        if there is None:
            break
        here = there
        if problem.penalty.absent and here.nll < 0.1:  # then no row can be on the wrong side
            break
    return here, step


def _rough_fit(problem: Problem) -> Vector:
    """Start a large fit from the fit of every 16th row."""
    zero = np.zeros(problem.size)
    if problem.rows < SUBSAMPLE * max(20 * problem.size, 500):
        return zero
    # A little L2 keeps the rough fit finite where its few rows happen to separate.
    penalty = Penalty(problem.penalty.l1 / SUBSAMPLE, problem.penalty.l2 / SUBSAMPLE + 1e-2)
    sample = replace(problem.subset(slice(None, None, SUBSAMPLE)), penalty=penalty)
    return descend(sample, precision=1e-4)[0].weights


def _unpenalised(problem: Problem, terms: Span) -> tuple[Point, Separation | None]:
    white, back = whitened(problem, terms)
    if white.size == 0:
        return problem.at(np.zeros(problem.size)), None
    point, step = descend(white)
    if margins(white, point.weights).min() > 1e-6 * np.abs(point.weights).max():
        kind: Separation | None = "complete"
    else:
        kind = None if _is_minimum(white, point, step) else separation(white, point.weights)
    return replace(point, weights=(point.weights.reshape(white.shape) @ back).ravel()), kind


def whitened(problem: Problem, terms: Span) -> tuple[Problem, Matrix]:
    """Return the unpenalised problem in well-conditioned terms, and the matrix that maps its weights back."""
    if terms.condition < 100 and not len(terms.null):
        return problem, np.eye(problem.shape[1])
    none = np.zeros(problem.shape[0] * len(terms.whitening))
    return replace(problem, design=terms.whitening @ problem.design, penalty=Penalty(none, none)), terms.whitening


def _is_minimum(problem: Problem, point: Point, step: Vector) -> bool:
    """On separated data Newton's steps never shrink, until the Hessian is lost in rounding. Rule both out."""
    assert point.hessian is not None
    curvatures = np.linalg.eigvalsh(point.hessian)[problem.likelihood.shift_invariant * problem.shape[1] :]
    return bool(curvatures[0] > 1e-9 * problem.rows and np.abs(problem.predictor(step)).max() < 1e-3)
