"""The function that every solver minimises:

objective(w) = Σ cases' negative log-likelihood + penalty(w)

A row is one case, or as many as its count says.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from logreg_gui.checkpoint import checkpoint
from logreg_gui.engine.arrays import Array, Indices, Matrix, Vector, is_definite, norm, row_blocks
from logreg_gui.engine.firth import Firth
from logreg_gui.engine.likelihoods import Bernoulli, Likelihood
from logreg_gui.engine.penalty import Penalty
from logreg_gui.engine.scaling import Scaling


@dataclass(slots=True, eq=False)
class Point:
    """The objective at some weights. The gradient and Hessian include the L2 term or Firth's, but not the L1 term."""

    weights: Vector
    nll: float
    objective: float
    gradient: Vector
    hessian: Matrix | None = None


@dataclass(eq=False)
class Meter:
    """What one run has spent."""

    passes: float = 0.0


@dataclass(frozen=True, eq=False)
class Problem:
    """The data, likelihood and penalty. Weights are flat vectors of outputs × terms.

    Any thread may evaluate it. Only its `meter` changes, so each run takes a copy with its own.
    """

    design: Matrix  # terms × rows
    targets: Matrix  # outputs × rows
    likelihood: Likelihood
    penalty: Penalty
    intercept: bool = True
    class_weights: Vector | None = None  # of one case of each row
    scaling: Scaling | None = None  # from these coordinates to standardised ones, unless they are the same
    meter: Meter = field(default_factory=Meter)
    counts: Vector | None = None  # the cases in each row, unless that is always one

    @property
    def rows(self) -> int:
        return self.design.shape[1]

    @cached_property
    def cases(self) -> int:
        """The n of every figure "per row": steps, tolerances and batches."""
        return self.rows if self.counts is None else int(self.counts.sum())

    @cached_property
    def row_weights(self) -> Vector | None:
        """What each row's loss is multiplied by: its count times its class weight."""
        if self.counts is None:
            return self.class_weights
        return self.counts if self.class_weights is None else self.counts * self.class_weights

    @cached_property
    def _last_cases(self) -> Vector | None:
        return None if self.counts is None else np.cumsum(self.counts).astype(np.intp) - 1

    def rows_of(self, cases: Indices) -> Indices:
        """Return the row that holds each case. Cases are numbered as if every row were repeated by its count."""
        return cases if self._last_cases is None else np.searchsorted(self._last_cases, cases)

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
        """Return the linear predictor, outputs × rows."""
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
        point = Point(weights, nll, nll + float(self.penalty.value(weights)), gradient, second)
        return self._with_firth(point) if self.penalty.firth else point

    @cached_property
    def firth(self) -> Firth:
        return Firth.of(self.standardised.design, self.row_weights)

    def _with_firth(self, point: Point) -> Point:
        """This objective is not convex. Where it curves down, the Hessian is a positive bound on the true one."""
        z, second = self.predictor(point.weights)[0], point.hessian
        value, gradient, bound, exact = self.firth.derivatives(z, self.design, hessian=second is not None)
        if second is not None and bound is not None:
            second = second + (exact if exact is not None and is_definite(second + exact) else bound)
        return Point(point.weights, point.nll, point.objective + value, point.gradient + gradient, second)

    def hessian(self, weights: Vector) -> Matrix:
        second = self.at(weights, hessian=True).hessian
        assert second is not None
        return second

    def total(self, per_row: Array, rows: slice = slice(None)) -> Array:
        """Sum over rows, with their counts and class weights."""
        return per_row.sum(axis=-1) if self.row_weights is None else per_row @ self.row_weights[rows]

    def batch_gradient(self, weights: Vector, batch: Indices) -> Vector:
        """Estimate the likelihood's gradient per case from a few cases."""
        design, slopes = self.batch_slopes(weights, batch)
        return (slopes @ design.T).ravel() / len(batch)

    def batch_slopes(self, weights: Vector, batch: Indices) -> tuple[Matrix, Matrix]:
        """Return these cases' terms, and their losses' slopes in the predictor. Their product is a gradient."""
        rows = self.rows_of(batch)
        design = self.design.take(rows, axis=1)
        z = weights.reshape(self.shape) @ design
        slope = self.likelihood.derivatives(z, self.targets.take(rows, axis=1))[1]
        if self.class_weights is not None:
            slope = slope * self.class_weights[rows]
        self.meter.passes += len(batch) / self.cases
        return design, slope

    def subgradient(self, point: Point) -> Vector:
        return self.penalty.subgradient(point.weights, point.gradient)

    def gradient_norm(self, point: Point) -> float:
        """Measure optimality per row and in standardised coordinates, so that one tolerance suits all data."""
        subgradient = self.subgradient(point)
        return norm(self.scaling.gradient_to_standard(subgradient) if self.scaling else subgradient) / self.cases

    @cached_property
    def lipschitz(self) -> float:
        """The most that the likelihood can curve, per row: L."""
        weighted = self.design if self.row_weights is None else self.design * self.row_weights
        largest = np.linalg.eigvalsh(weighted @ self.design.T)[-1]
        return max(float(largest) * self.likelihood.curvature_bound / self.cases, 1e-100)

    @property
    def safe_step(self) -> float:
        """1/L for the smooth part of the objective, per row."""
        curvature = self.lipschitz * (2 if self.penalty.firth else 1)  # no leverage is above 1
        return 1 / (curvature + float(self.penalty.l2.max()) / self.cases)

    @property
    def standardised(self) -> "Problem":
        """The same problem in standardised coordinates, with the penalty rescaled to match."""
        return self._rescaled or self  # caching `self` would make a cycle, and keep a large design alive

    @cached_property
    def _rescaled(self) -> "Problem | None":
        if self.scaling is None:
            return None
        spread = np.tile(self.scaling.spread, self.shape[0])
        penalty = Penalty(self.penalty.l1 / spread, self.penalty.l2 / spread**2, firth=self.penalty.firth)
        return replace(self, design=self.scaling.apply(self.design), penalty=penalty, scaling=None)

    def to_standard(self, weights: Vector) -> Vector:
        return self.scaling.weights_to_standard(weights) if self.scaling else weights

    def from_standard(self, weights: Vector) -> Vector:
        return self.scaling.weights_to_raw(weights) if self.scaling else weights

    def subset(self, rows: Indices | slice) -> "Problem":
        counts, class_weights = (None if each is None else each[rows] for each in (self.counts, self.class_weights))
        design, targets = (np.ascontiguousarray(array[:, rows]) for array in (self.design, self.targets))
        return replace(self, design=design, targets=targets, counts=counts, class_weights=class_weights)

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
