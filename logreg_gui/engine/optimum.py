"""The optimum, computed apart from the solvers on show, by whatever is fastest and exact."""

from dataclasses import dataclass, replace

import numpy as np

from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.engine.descent import MANY_WEIGHTS, PRECISION, descend
from logreg_gui.engine.outliers import has_outliers, is_flat, is_still, refine
from logreg_gui.engine.penalty import Penalty
from logreg_gui.engine.problem import Point, Problem
from logreg_gui.engine.rank import Span, span
from logreg_gui.engine.scaling import Scaling
from logreg_gui.engine.separation import Finding, Separation, margins, separation
from logreg_gui.engine.solvers.quadratic import inverse_root


@dataclass(frozen=True, eq=False)
class Optimum:
    """Under separation there is none, and the weights are only somewhere along the way."""

    weights: Vector
    nll: float
    objective: float
    separation: Separation | None = None
    span: Span | None = None  # without a penalty, or with Firth's
    certain: bool = True  # false where the terms are too ill-conditioned for floating point to tell
    hessian: Matrix | None = None  # in standardised coordinates, where those served without a penalty

    @property
    def rank_deficient(self) -> bool:
        return self.span is not None and len(self.span.null) > 0


def find_optimum(problem: Problem, guess: Vector | None = None, precision: float = PRECISION) -> Optimum:
    """`precision` is the relative gap that may be left under a penalty."""
    outliers, needs_rank = has_outliers(problem), problem.penalty.absent or problem.penalty.firth
    if problem.scaling and not (outliers or needs_rank) and problem.scaling.is_mild:
        problem = replace(problem, scaling=None)  # which saves a copy of the design
    standard = problem.standardised
    terms = span(standard.design) if needs_rank else None
    parts = standard.parts
    guesses = [None] * len(parts) if guess is None else np.split(problem.to_standard(guess), len(parts))
    found = [
        _unpenalised(part, terms, outliers) if terms else _penalised(part, first, precision)
        for part, first in zip(parts, guesses)
    ]
    weights = problem.from_standard(np.concatenate([point.weights for point, _ in found]))
    if outliers and not terms and any(is_flat(part, point, precision) for part, (point, _) in zip(parts, found)):
        weights, found = _refined(problem, weights)
    if terms and len(terms.null) and problem.scaling:  # of the many optima, take the shortest in these coordinates
        null = np.linalg.qr(problem.scaling.weights_to_raw(terms.null).T)[0]
        weights = weights - (weights.reshape(problem.shape) @ null @ null.T).ravel()
    nll, objective = sum(point.nll for point, _ in found), sum(point.objective for point, _ in found)
    kinds = {kind for _, kind in found}
    if kinds & {"complete", "quasi"}:
        return Optimum(weights, nll, objective, "complete" if kinds == {"complete"} else "quasi", terms)
    # Converting the weights can round away what the better coordinates found.
    converted = outliers or problem.scaling is not None or (terms is not None and terms.condition > 1e6)
    survived = not converted or abs(problem.at(weights).objective - objective) <= 1e-6 * objective
    is_plain = terms is not None and terms.is_plain and not outliers and len(parts) == 1
    hessian = found[0][0].hessian if is_plain and problem.penalty.absent else None
    return Optimum(weights, nll, objective, None, terms, survived and "unknown" not in kinds, hessian)


def _penalised(problem: Problem, guess: Vector | None, precision: float) -> tuple[Point, Finding]:
    point, step = descend(problem, guess, precision)
    return point, "unknown" if step is None else None


def _refined(problem: Problem, weights: Vector) -> tuple[Vector, list[tuple[Point, Finding]]]:
    """Centre on the medians: a mean that an outlier made rounds the other rows away."""
    medians = np.zeros(problem.shape[1])
    if problem.intercept:
        medians[1:] = np.median(problem.design[1:], axis=1)
    centring = replace(problem, scaling=Scaling(medians, np.ones(len(medians))))
    parts = centring.standardised.parts
    found = [refine(part, start) for part, start in zip(parts, np.split(centring.to_standard(weights), len(parts)))]
    weights = centring.from_standard(np.concatenate([point.weights for point, _ in found]))
    return weights, [(point, None if arrived else "unknown") for point, arrived in found]


def _unpenalised(problem: Problem, terms: Span, outliers: bool) -> tuple[Point, Finding]:
    white, back = whitened(problem, terms)
    if white.size == 0:
        return problem.at(np.zeros(problem.size)), None
    point, step = descend(white)
    if problem.penalty.firth:  # its optimum always exists
        weights = (point.weights.reshape(white.shape) @ back).ravel()
        return replace(point, weights=weights), "unknown" if step is None else None
    kind: Finding = None
    if margins(white, point.weights).min() > 1e-6 * np.abs(point.weights).max():
        kind = "complete"
    elif step is None or not _is_minimum(white, point, step):
        kind = separation(white, point.weights) or ("unknown" if step is None else None)
    worth_doubting = kind != "complete" and (kind != "quasi" or white.size < MANY_WEIGHTS)
    if outliers and worth_doubting and is_flat(white, point, PRECISION):
        lowest, arrived = refine(white, point.weights)
        if margins(white, lowest.weights).min() > 0:
            point, kind = lowest, "complete"
        elif arrived or kind != "quasi":  # beside a far row the others look tied, but an optimum disproves separation
            point, kind = lowest, None if arrived else "unknown"
    return replace(point, weights=(point.weights.reshape(white.shape) @ back).ravel()), kind


def whitened(problem: Problem, terms: Span) -> tuple[Problem, Matrix]:
    """Return the unpenalised problem in well-conditioned terms, and the matrix that maps its weights back."""
    if terms.is_plain:
        return problem, np.eye(problem.shape[1])
    none = Penalty.none(problem.shape[0] * len(terms.whitening), problem.penalty.firth)
    return replace(problem, design=terms.whitening @ problem.design, penalty=none), terms.whitening


def _is_minimum(problem: Problem, point: Point, step: Vector) -> bool:
    """On separated data Newton's steps never shrink, until the Hessian is lost in rounding. Rule both out."""
    assert point.hessian is not None
    flat = problem.likelihood.shift_invariant * problem.shape[1]
    moves = np.abs(problem.predictor(step)).max(axis=0)
    if np.linalg.eigvalsh(point.hessian)[flat] > 1e-9 * problem.rows and moves.max() < 1e-3:
        return True
    # A far outlier on its own side flattens the Hessian too. It has no pull, so the other rows decide.
    full_rank = len(inverse_root(problem, point.weights, point.hessian)) >= problem.size - flat
    return full_rank and is_still(problem, point.weights, step)
