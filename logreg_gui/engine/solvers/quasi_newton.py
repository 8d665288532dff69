"""The loop that BFGS and L-BFGS share. They differ only in how they remember curvature."""

from collections.abc import Iterator
from functools import partial
from typing import Protocol, Self

import numpy as np

from logreg_gui.engine.arrays import Array, Matrix, Vector, norm, pseudo_power
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.solvers import line_search
from logreg_gui.engine.solvers.base import Step, stepping

SEARCH = stepping("wolfe", wolfe="Wolfe search", exact="Exact search")


class InverseHessian(Protocol):
    def times(self, gradient: Array) -> Array:
        """Multiply a vector, or the columns of a matrix."""

    def learn(self, s: Vector, y: Vector) -> Self:
        """Return the estimate that also maps the change of gradient y to the step s."""


def quasi_newton(problem: Problem, start: Vector, estimate: InverseHessian, exact: bool) -> Iterator[Step]:
    here = problem.at(start)
    length = 1 / max(norm(here.gradient), 1.0)  # the first direction has no sense of scale
    while True:
        steepest = problem.subgradient(here)
        direction = -estimate.times(steepest)
        # Orthant-wise: under L1, a weight leaves zero only in the direction that is downhill.
        resting = (here.weights == 0) & (problem.penalty.l1 > 0) & (direction * steepest >= 0)
        direction[resting] = 0
        search = line_search.along(problem, here, direction, length, exact)
        there = search.found
        if there is None:
            return
        s = there.weights - here.weights
        y = np.where(resting, 0, there.gradient - here.gradient)
        numbers = {"t": search.length, "yᵀs": float(y @ s)}
        curvature = partial(_as_hessian, estimate, len(s))
        yield Step(there.weights, numbers, search, curvature=curvature, curvature_name="its estimate B")
        if y @ s > 1e-14 * norm(y) * norm(s):
            estimate = estimate.learn(s, y)
        here, length = there, 1.0


def _as_hessian(estimate: InverseHessian, size: int) -> Matrix:
    return pseudo_power(estimate.times(np.eye(size)), -1.0, cutoff=1e-15)
