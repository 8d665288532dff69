"""Standardisation, and what it does to weights."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.limits import MAX_MAGNITUDE, InputError


@dataclass(frozen=True, eq=False)
class Scaling:
    """standard = (raw − centre) / spread. Where anything is centred, weights have the intercept first."""

    centre: Vector
    spread: Vector

    @classmethod
    def identity(cls, size: int) -> "Scaling":
        return cls(np.zeros(size), np.ones(size))

    @classmethod
    def learn(cls, values: Matrix, centred: bool, counts: Vector | None = None) -> "Scaling":
        """A constant gets spread 1 and centres to exactly zero: its computed spread would be rounding noise."""
        cases = values.shape[1] if counts is None else counts.sum()
        weighted = values if counts is None else values * counts
        mean, square = weighted.sum(axis=1) / cases, np.vecdot(values, weighted) / cases
        variance = square - mean * mean
        for j in np.flatnonzero(variance <= 1e-3 * square):  # the difference has lost digits
            if values[j].min() == values[j].max():
                mean[j], variance[j] = values[j, 0], 1.0
            else:
                variance[j] = np.average((values[j] - mean[j]) ** 2, weights=counts)
        spread = np.sqrt(variance)
        if spread.min(initial=1) < 1 / MAX_MAGNITUDE:
            raise InputError(
                "A term varies by less than 1e-100. Rescale its column or, for powers, turn Standardize on."
            )
        return cls(mean if centred else np.zeros(len(values)), spread)

    @property
    def is_mild(self) -> bool:
        """Whether the raw terms are about as good to compute with as standardised ones."""
        return bool(
            (np.maximum(np.abs(self.centre), 1 / self.spread) < 10 * self.spread).all() and self.spread.max() < 30
        )

    def with_intercept(self) -> "Scaling":
        return Scaling(np.concatenate([[0.0], self.centre]), np.concatenate([[1.0], self.spread]))

    def apply(self, values: Matrix, out: Matrix | None = None) -> Matrix:
        out = np.subtract(values, self.centre[:, None], out=out)
        out *= 1 / self.spread[:, None]
        return out

    def weights_to_standard(self, weights: Vector) -> Vector:
        raw = weights.reshape(-1, len(self.spread))
        standard = raw * self.spread
        standard[:, 0] += raw @ self.centre
        return standard.reshape(weights.shape)

    def weights_to_raw(self, weights: Vector) -> Vector:
        raw = weights.reshape(-1, len(self.spread)) / self.spread
        raw[:, 0] -= raw @ self.centre
        return raw.reshape(weights.shape)

    def gradient_to_standard(self, gradient: Vector) -> Vector:
        raw = gradient.reshape(-1, len(self.spread))
        return ((raw - raw[:, :1] * self.centre) / self.spread).ravel()
