"""How the objective curves, per row and in the solver's coordinates: L, the Hessian's eigenvalues, and κ."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from logreg_gui.checkpoint import apart
from logreg_gui.engine.arrays import Array, Matrix, Vector, norm
from logreg_gui.engine.links import Cloglog
from logreg_gui.engine.optimum import Optimum
from logreg_gui.engine.problem import Problem

LARGE = 300  # weights, from which a decomposition takes long enough to need cancelling
EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True, eq=False)
class Spectrum:
    """At the optimum. Weights that an L1 term holds at zero are left out, as are directions that change nothing."""

    eigenvalues: Vector  # rising
    flat: Matrix  # directions × weights, along which the optimum is not unique
    optimum: Vector  # to its last digits

    @property
    def smallest(self) -> float:
        """m*."""
        return float(self.eigenvalues[0])

    @property
    def largest(self) -> float:
        """L*."""
        return float(self.eigenvalues[-1])

    @property
    def kappa(self) -> float:
        return self.largest / self.smallest

    @property
    def resolution(self) -> float:
        """A distance to the optimum under this is rounding."""
        return 50 * EPSILON * min(self.kappa, 1e6) * norm(self.optimum) + 1e-300

    def distances(self, weights: Matrix) -> Vector:
        """Return each row's distance to the nearest optimum."""
        away = weights - self.optimum
        return np.linalg.norm(away - away @ self.flat.T @ self.flat, axis=1)


@dataclass(frozen=True, eq=False)
class Theory:
    bound: float  # L
    spectrum: Spectrum | None  # unless there is no optimum
    is_bounded: bool = True  # otherwise L is only typical, and promises nothing

    @classmethod
    def of(cls, problem: Problem, optimum: Optimum) -> "Theory":
        is_bounded = not isinstance(getattr(problem.likelihood, "link", None), Cloglog)
        return cls(1 / problem.safe_step, spectrum_at(problem, optimum), is_bounded)

    @property
    def steps(self) -> dict[str, float]:
        """Gradient descent's landmarks: the safe step, the limit from any start, and the limit at the optimum."""
        local = {"2/L*": 2 / self.spectrum.largest} if self.spectrum else {}
        return {"1/L": 1 / self.bound} | ({"2/L": 2 / self.bound} if self.is_bounded else {}) | local


def spectrum_at(problem: Problem, optimum: Optimum) -> Spectrum | None:
    moving = (optimum.weights != 0) | (problem.penalty.l1 == 0)
    if optimum.separation or not moving.any():
        return None
    point = problem.at(optimum.weights, hessian=True)
    assert point.hessian is not None
    if not np.isfinite(point.hessian).all():
        return None
    values, vectors = _decomposed(point.hessian[np.ix_(moving, moving)] / problem.cases)
    flat = flat_directions(problem, optimum)
    if flat >= len(values) or values[-1] <= 0:
        return None
    directions = np.zeros((len(values), problem.size))
    directions[:, moving] = vectors.T
    trusted = values > 1e-9 * values[-1]
    slopes = directions[trusted] @ problem.subgradient(point) / problem.cases
    polished = optimum.weights - slopes / values[trusted] @ directions[trusted]
    return Spectrum(values[flat:].clip(EPSILON * values[-1]), directions[:flat], polished)


def eigenvalues_at(problem: Problem, weights: Vector) -> Vector:
    hessian = problem.hessian(weights) / problem.cases
    return _decomposed(hessian)[0] if np.isfinite(hessian).all() else np.full(problem.size, np.nan)


def flat_directions(problem: Problem, optimum: Optimum) -> int:
    """Count those that come of collinear terms, and of shifting all of softmax's classes together."""
    outputs, terms = problem.shape
    collinear = len(optimum.span.null) if optimum.span else 0
    if not problem.likelihood.shift_invariant:
        return collinear * outputs
    unpenalised = (problem.penalty.l1 + problem.penalty.l2)[:terms] == 0
    return int(unpenalised.sum()) + collinear * (outputs - 1)


def _decomposed(matrix: Matrix) -> tuple[Array, Array]:
    decompose = partial(np.linalg.eigh, matrix)
    return apart(decompose) if len(matrix) >= LARGE else decompose()


@dataclass(frozen=True)
class Convergence:
    """What the last half of a run shows: each error is about rate × the one before, to the power `order`."""

    rate: float
    order: float

    @classmethod
    def measured(cls, errors: Vector, resolution: float) -> "Convergence | None":
        """Return None unless the errors are still falling."""
        lost = np.flatnonzero(errors <= resolution)
        logs = np.log(errors[: lost[0] if len(lost) else None])
        tail = logs[-max(len(logs) // 2, 3) :]
        if len(tail) < 3:
            return None
        steps = np.arange(len(tail))
        slope = _slope(steps, tail)
        scatter = np.std(tail - slope * steps)
        if -slope * len(tail) <= 5 * scatter + 1e-9:
            return None
        return cls(float(np.exp(slope)), _slope(tail[:-1], tail[1:]))


def _slope(x: Vector, y: Vector) -> float:
    centred = x - x.mean()
    return float(centred @ y / (centred @ centred))
