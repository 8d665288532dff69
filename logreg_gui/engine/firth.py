"""Firth's penalty for two classes and the logit link: −½ log det XᵀWX, with W = p(1 − p) for each case.

It is measured from its least value, at p = ½. So it is never negative, and the same in any units of the terms.
"""

from dataclasses import dataclass

import numpy as np

from logreg_gui.checkpoint import checkpoint
from logreg_gui.engine.arrays import Array, Matrix, Vector, row_blocks
from logreg_gui.engine.rank import span

MOST_EXACT_WORK = 3e8  # rows × terms³, for the exact Hessian


@dataclass(frozen=True, eq=False)
class Firth:
    """A function of the predictor z alone."""

    basis: Matrix  # rank × rows: spans the terms, with each row's weight in it and orthonormal rows

    @classmethod
    def of(cls, design: Matrix, row_weights: Vector | None) -> "Firth":
        weighted = design if row_weights is None else design * np.sqrt(row_weights)
        return cls(span(weighted).whitening @ weighted / np.sqrt(design.shape[1]))

    def values(self, z: Matrix) -> Vector:
        """Return the penalty for each row of z, which is places × rows."""
        return self._factorised(z)[0]

    def derivatives(
        self, z: Vector, design: Matrix, hessian: bool
    ) -> tuple[float, Vector, Matrix | None, Matrix | None]:
        """Return the value, the gradient in the design's weights, and on request two Hessians.

        The first is positive, and at least the true one. The second is the true one, where that is affordable.
        """
        values, roots, triangles = self._factorised(z[None])
        if not np.isfinite(values[0]):
            return np.inf, np.full(len(design), np.nan), None, None
        inverse, tilt = np.linalg.inv(triangles[0]).T, np.tanh(z / 2)  # tilt is 2p − 1
        gradient, bound = np.zeros(len(design)), np.zeros((len(design),) * 2) if hessian else None
        for block in self._blocks:
            checkpoint()
            rows = inverse @ (self.basis[:, block] * roots[0, block])
            leverage = (rows * rows).sum(axis=0)
            gradient += design[:, block] @ (leverage * tilt[block] / 2)
            if bound is not None:
                bound += design[:, block] * (leverage * (1 - tilt[block] ** 2) / 4) @ design[:, block].T
        if bound is None or design.shape[1] * len(design) ** 3 > MOST_EXACT_WORK:
            return float(values[0]), gradient, bound, None
        rows, tilted = inverse @ (self.basis * roots[0]), design * tilt
        pairs = np.hstack([tilted * row @ rows.T for row in rows])
        exact = bound + (pairs @ pairs.T - tilted * (rows * rows).sum(axis=0) @ tilted.T) / 2
        return float(values[0]), gradient, bound, exact

    @property
    def _blocks(self) -> list[slice]:
        return row_blocks(self.basis.shape[1], 1, cells=8192)

    def _factorised(self, z: Matrix) -> tuple[Vector, Matrix, Array]:
        """Return the penalties, each row's √W over the largest, and triangles R with RᵀR = XᵀWX on that scale."""
        size = np.abs(z)
        logs = np.log(2) - size / 2 - np.log1p(np.exp(-size))
        top = logs.max(axis=1)
        roots = np.exp(logs - top[:, None])
        triangles = self._triangles(roots)
        with np.errstate(divide="ignore"):
            diagonals = np.log(np.abs(np.diagonal(triangles, axis1=1, axis2=2)))
        return -diagonals.sum(axis=1) - len(self.basis) * top, roots, triangles

    def _triangles(self, roots: Matrix) -> Array:
        rank = len(self.basis)
        information = np.zeros((len(roots), rank, rank))
        for block in self._blocks:
            checkpoint()
            part = self.basis[:, block] * roots[:, None, block]
            information += part @ part.mT
        try:
            triangles = np.linalg.cholesky(information).mT
            if np.diagonal(triangles, axis1=1, axis2=2).min(initial=1) > 1e-3:
                return triangles
        except np.linalg.LinAlgError:
            pass
        # Few rows have any weight left, and squaring has lost the others. QR keeps them, if the heavy ones come first.
        order = np.argsort(-roots, axis=1)
        ordered, triangles = np.take_along_axis(roots, order, axis=1), np.zeros((len(roots), 0, rank))
        for block in self._blocks:
            checkpoint()
            part = self.basis.T[order[:, block]] * ordered[:, block, None]
            triangles = np.asarray(np.linalg.qr(np.concatenate([triangles, part], axis=1), mode="r"))
        return triangles
