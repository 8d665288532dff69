"""A plane through weight space, on which the loss surface is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from logreg_gui.engine.arrays import Array, Matrix, Vector, norm


class Frame(NamedTuple):
    """A rectangle in a plot's own units."""

    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, x: Vector, y: Vector, margin: float) -> "Frame":
        edges: list[float] = []
        for values in x, y:
            low, high = float(values.min()), float(values.max())
            pad = max(margin * (high - low), 1e-9 * abs(high)) if high > low else max(abs(high) / 10, 1.0)
            edges += low - pad, high + pad
        return cls(*edges)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def widened(self, aspect: float, factor: float = 1.0) -> "Frame":
        """Grow about the centre to this width / height."""
        half = max(self.width, self.height * aspect) * factor / 2
        x, y = (self.left + self.right) / 2, (self.bottom + self.top) / 2
        return Frame(x - half, x + half, y - half / aspect, y + half / aspect)

    def joined(self, other: "Frame") -> "Frame":
        """Return the smallest frame that holds both."""
        across = min(self.left, other.left), max(self.right, other.right)
        return Frame(*across, min(self.bottom, other.bottom), max(self.top, other.top))

    def holds(self, x: Vector, y: Vector) -> Array:
        return (self.left <= x) & (x <= self.right) & (self.bottom <= y) & (y <= self.top)

    def grid(self, across: int, up: int) -> tuple[Vector, Vector]:
        return np.linspace(self.left, self.right, across), np.linspace(self.bottom, self.top, up)


@dataclass(frozen=True, eq=False)
class Plane:
    """weights = offset + (a, b) @ basis. The basis is orthonormal, so lengths and angles are true."""

    offset: Vector
    basis: Matrix
    pair: tuple[int, int] | None = None  # the two weights that are its axes, if they are

    @classmethod
    def of_weights(cls, pair: tuple[int, int], anchor: Vector) -> "Plane":
        basis = (np.array(pair)[:, None] == np.arange(len(anchor))).astype(float)
        return cls(anchor, basis, pair).through(anchor)

    @classmethod
    def fitted(cls, start: Vector, anchor: Vector, paths: Sequence[Matrix], previous: "Plane | None") -> "Plane":
        """Hold the start and the anchor, and come as close to the paths as such a plane can."""
        axes = np.eye(2, len(anchor))
        travel = anchor - start
        first = travel / norm(travel) if norm(travel) > 1e-12 else axes[0]
        # The faint axes settle the direction where the paths leave it open.
        away = np.vstack([*((path - anchor) / np.sqrt(len(path)) for path in paths), 1e-9 * (1 + norm(travel)) * axes])
        away -= np.outer(away @ first, first)
        second = np.linalg.svd(away, full_matrices=False)[2][0]
        second -= (second @ first) * first
        basis = np.stack([first, second / norm(second) * (-1 if (away @ second).sum() < 0 else 1)])
        if previous is not None:  # never flip the picture
            basis *= np.where((basis * previous.basis).sum(axis=1) < 0, -1, 1)[:, None]
        return cls(anchor, basis).through(anchor)

    def through(self, anchor: Vector) -> "Plane":
        """Shift the plane to hold the anchor. No projection moves."""
        return replace(self, offset=anchor - self.project(anchor) @ self.basis)

    def project(self, weights: Array) -> Array:
        return weights @ self.basis.T

    def weights(self, coordinates: Array) -> Array:
        return self.offset + coordinates @ self.basis

    def share(self, paths: Sequence[Matrix]) -> float:
        """Return the share of the paths' movement, by squared length, that lies in the plane."""
        moves = np.vstack([(path - path[-1]) / np.sqrt(len(path)) for path in paths])
        total = (moves**2).sum()
        return float((self.project(moves) ** 2).sum() / total) if total > 0 else 1.0
