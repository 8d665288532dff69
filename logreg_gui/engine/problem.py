"""The function that every solver minimises:

objective(w) = Σ rows' negative log-likelihood + penalty(w)
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from logreg_gui.checkpoint import checkpoint
from logreg_gui.engine.arrays import Array, Indices, Matrix, Vector, norm, row_blocks
from logreg_gui.engine.likelihoods import Bernoulli, Likelihood
from logreg_gui.engine.penalty import Penalty
from logreg_gui.engine.scaling import Scaling


@dataclass(slots=True, eq=False)
class Point:
    """The objective at some weights. The gradient and Hessian include the L2 term, but not the L1 term."""

    weights: Vector
    nll: float
    objective: float
    gradient: Vector
    hessian: Matrix | None = None


@dataclass(eq=False)
class Meter:
    """What one run has spent."""

    passes: float = 0.0
    last: Point | None = None


@dataclass(frozen=True, eq=False)
class Problem:
    design: Matrix
    targets: Matrix
    likelihood: Likelihood
    penalty: Penalty
    intercept: bool = True
    row_weights: Vector | None = None
    scaling: Scaling | None = None  # from these coordinates to standardised ones, unless they are the same
    meter: Meter = field(default_factory=Meter)

    @property
    def rows(self) -> int:
        return self.design.shape[1]

    @cached_property
    def shape(self) -> tuple[int, int]:
        return len(self.targets), len(self.design)

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    @cached_property
    def blocks(self) -> list[slice]:
        return row_blocks(self.rows, min(len(self.targets), 4), cells=8192)

    def predictor(self, weights: Vector) -> Matrix:
        return weights.reshape(self.shape) @ self.design

    def at(self, weights: Vector, hessian: bool = False) -> Point:
        """Evaluate in one pass over the data."""
        matrix = weights.reshape(self.shape)
        nll, gradient = 0.0, self.penalty.l2_gradient(weights)
        second = np.diag(self.penalty.l2) if hessian else None
        for block in self.blocks:
            checkpoint()
            design = self.design[:, block]
            counts = None if self.row_weights is None else self.row_weights[block]
            loss, slope, curvature = self.likelihood.derivatives(matrix @ design, self.targets[:, block])
            if counts is not None:
                loss, slope = loss * counts, slope * counts
            nll += float(loss.sum())
            gradient += (slope @ design.T).ravel()
            if second is not None:
                second += self.likelihood.hessian(design, curvature, counts)
        self.meter.passes += 1
        point = self.meter.last = Point(weights, nll, nll + float(self.penalty.value(weights)), gradient, second)
        return point

    def hessian(self, weights: Vector) -> Matrix:
        second = self.at(weights, hessian=True).hessian
        assert second is not None
        return second

    def total(self, per_row: Array, rows: slice = slice(None)) -> Array:
        """Sum over rows, with their class weights."""
        return per_row.sum(axis=-1) if self.row_weights is None else per_row @ self.row_weights[rows]

    def batch_gradient(self, weights: Vector, batch: Indices) -> Vector:
        """Estimate the likelihood's gradient per row from a few rows."""
        design = self.design.take(batch, axis=1)
        z = weights.reshape(self.shape) @ design
        slope = self.likelihood.derivatives(z, self.targets.take(batch, axis=1))[1]
        if self.row_weights is not None:
            slope = slope * self.row_weights[batch]
        self.meter.passes += len(batch) / self.rows
        return (slope @ design.T).ravel() / len(batch)

    def subgradient(self, point: Point) -> Vector:
        return self.penalty.subgradient(point.weights, point.gradient)

    def gradient_norm(self, point: Point) -> float:
        """Measure optimality per row and in standardised coordinates, so that one tolerance suits all data."""
        subgradient = self.subgradient(point)
        return norm(self.scaling.gradient_to_standard(subgradient) if self.scaling else subgradient) / self.rows

    @cached_property
    def lipschitz(self) -> float:
        """The most that the likelihood can curve, per row: L."""
        weighted = self.design if self.row_weights is None else self.design * self.row_weights
        largest = np.linalg.eigvalsh(weighted @ self.design.T)[-1]
        return max(float(largest) * self.likelihood.curvature_bound / self.rows, 1e-100)

    @property
    def safe_step(self) -> float:
        """1/L for the smooth part of the objective, per row."""
        return 1 / (self.lipschitz + float(self.penalty.l2.max()) / self.rows)

    @property
    def standardised(self) -> "Problem":
        """The same problem in standardised coordinates, with the penalty rescaled to match."""
        return self._rescaled or self  # caching `self` would make a cycle, and keep a large design alive

    @cached_property
    def _rescaled(self) -> "Problem | None":
        if self.scaling is None:
            return None
        spread = np.tile(self.scaling.spread, self.shape[0])
        penalty = Penalty(self.penalty.l1 / spread, self.penalty.l2 / spread**2)
        return replace(self, design=self.scaling.apply(self.design), penalty=penalty, scaling=None)

    def to_standard(self, weights: Vector) -> Vector:
        return self.scaling.weights_to_standard(weights) if self.scaling else weights

    def from_standard(self, weights: Vector) -> Vector:
        return self.scaling.weights_to_raw(weights) if self.scaling else weights

    def subset(self, rows: Indices | slice) -> "Problem":
        counts = None if self.row_weights is None else self.row_weights[rows]
        design, targets = (np.ascontiguousarray(array[:, rows]) for array in (self.design, self.targets))
        return replace(self, design=design, targets=targets, row_weights=counts)

    @property
    def parts(self) -> list["Problem"]:
        """The independent fits in this problem: one, or under one-vs-rest one for each class."""
        if not isinstance(self.likelihood, Bernoulli) or len(self.targets) == 1:
            return [self]
        binary = replace(self.likelihood, classes=2, outputs=(1,))
        l1, l2 = self.penalty.l1.reshape(self.shape), self.penalty.l2.reshape(self.shape)
        return [
            replace(self, targets=targets[None], likelihood=binary, penalty=Penalty(l1[k], l2[k]))
            for k, targets in enumerate(self.targets)
        ]
