"""L-BFGS: BFGS from the last few steps, without ever forming a matrix. With an L1 term it is OWL-QN."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from logreg_gui.engine.arrays import Array, Vector
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.setting import Setting
from logreg_gui.engine.solvers.base import Solver, Step
from logreg_gui.engine.solvers.quasi_newton import SEARCH, quasi_newton


@dataclass(frozen=True)
class Recent:
    """The inverse of B, as the last `memory` steps s and changes of gradient y."""

    memory: int
    pairs: tuple[tuple[Vector, Vector, float], ...] = ()  # (s, y, 1/yᵀs)

    def times(self, gradient: Array) -> Array:
        """The two-loop recursion."""
        q, alphas = gradient.copy(), []
        for s, y, rho in reversed(self.pairs):
            alphas.append(rho * (s @ q))
            q -= np.multiply.outer(y, alphas[-1])
        q = self.first_guess(q)
        if self.pairs:  # scale the guess to the curvature of the last step
            _, y, rho = self.pairs[-1]
            q /= rho * (y @ self.first_guess(y))
        for (s, y, rho), alpha in zip(self.pairs, reversed(alphas)):
            q += np.multiply.outer(s, alpha - rho * (y @ q))
        return q

    def first_guess(self, gradient: Array) -> Array:
        """The inverse Hessian before any step is remembered: the identity."""
        return gradient

    def learn(self, s: Vector, y: Vector) -> Self:
        return replace(self, pairs=(*self.pairs, (s, y, float(1 / (y @ s))))[-self.memory :])


def lbfgs(problem: Problem, start: Vector, memory: int, stepping: str) -> Iterator[Step]:
    return quasi_newton(problem, start, Recent(memory), exact=stepping == "exact")


SOLVER = Solver(
    "L-BFGS",
    lbfgs,
    lambda settings, l1: r"w \leftarrow w - t\, B_m^{-1} g, \quad B_{+}\, s = y",
    "BFGS that remembers only its last m steps, so it copes with very many weights.",
    (Setting("memory", "Memory", 10, "How many past steps shape the curvature.", low=1, high=50), SEARCH),
    max_iter=5_000,
)
