"""BFGS: learn the Hessian B from how the gradient changes, starting from B = I."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from logreg_gui.engine.arrays import Array, Matrix, Vector
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.solvers.base import Solver, Step
from logreg_gui.engine.solvers.quasi_newton import SEARCH, quasi_newton


@dataclass(frozen=True)
class Dense:
    """The inverse of B, as a matrix of weights × weights."""

    inverse: Matrix

    def times(self, gradient: Array) -> Array:
        return self.inverse @ gradient

    def learn(self, s: Vector, y: Vector) -> "Dense":
        """B₊ = B + yyᵀ/yᵀs − BssᵀB/sᵀBs, written for the inverse by the Sherman–Morrison formula."""
        rho, guess = 1 / (y @ s), self.inverse @ y
        half = np.outer(s, rho * ((1 + rho * (y @ guess)) / 2 * s - guess))
        return Dense(self.inverse + half + half.T)


def bfgs(problem: Problem, start: Vector, stepping: str) -> Iterator[Step]:
    return quasi_newton(problem, start, Dense(np.eye(len(start))), exact=stepping == "exact")


SOLVER = Solver(
    "BFGS",
    bfgs,
    lambda settings, l1: r"w \leftarrow w - t\, B^{-1} g, \quad B_{+}\, s = y",
    "Learns a stand-in B for the Hessian from each step s and the change of gradient y that it caused.",
    (SEARCH,),
    max_iter=2_000,
    order="superlinear",
)
