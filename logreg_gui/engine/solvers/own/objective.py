"""The `f` that a user's solver is given."""

import numpy as np
from numpy.typing import ArrayLike

from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.engine.problem import Point, Problem
from logreg_gui.engine.solvers.batches import batch_gradient


class Objective:
    """The objective per row. `value`, `gradient` and `hessian` are of its smooth part; `prox` is for an L1 term.

    Every `w` is a flat array of all the weights. What is returned is the caller's to change.
    """

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._last: Point | None = None

    @property
    def rows(self) -> int:
        return self._problem.cases

    def value(self, w: ArrayLike) -> float:
        point = self._at(w)
        return float(point.objective - self._problem.penalty.l1_value(point.weights)) / self.rows

    def gradient(self, w: ArrayLike, rows: ArrayLike | slice | None = None) -> Vector:
        """With `rows`, which are positions from 0 to `f.rows` − 1, estimate it from that batch."""
        if rows is None:
            return self._at(w).gradient / self.rows
        if self._problem.penalty.firth:
            raise ValueError("Firth's penalty ties all rows together, so a batch cannot estimate its gradient")
        batch = np.arange(*rows.indices(self.rows)) if isinstance(rows, slice) else np.ravel(rows)
        if batch.dtype == bool and len(batch) == self.rows:
            batch = np.flatnonzero(batch)
        if not len(batch) or batch.dtype.kind not in "iu" or batch.min() < 0 or batch.max() >= self.rows:
            raise ValueError(f"a batch is one or more whole numbers from 0 to {self.rows - 1}")
        return batch_gradient(self._problem, self._weights(w), batch.astype(np.intp))

    def hessian(self, w: ArrayLike) -> Matrix:
        hessian = self._at(w, hessian=True).hessian
        assert hessian is not None
        return hessian / self.rows

    def prox(self, w: ArrayLike, step: float | Vector) -> Vector:
        """Take the L1 term's proximal step, with one step size or one for each weight."""
        return self._problem.penalty.shrink(self._weights(w), np.divide(step, self.rows))

    def _weights(self, w: ArrayLike) -> Vector:
        weights = np.array(w, dtype=float)
        if weights.shape != (self._problem.size,):
            raise ValueError(f"w has shape {weights.shape}, not ({self._problem.size},)")
        return weights

    def _at(self, w: ArrayLike, hessian: bool = False) -> Point:
        """The value and the gradient at one point cost one pass, as they do a built-in solver."""
        weights, last = self._weights(w), self._last
        if last is None or not np.array_equal(last.weights, weights) or (hessian and last.hessian is None):
            last = self._last = self._problem.at(weights, hessian)
        return last
