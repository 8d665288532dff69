"""Standardisation, and what it does to weights."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.engine.arrays import Matrix, Vector, row_blocks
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
        mean, spread = np.empty((2, len(values)))
        cases = values.shape[1] if counts is None else counts.sum()
        for terms in row_blocks(*values.shape):  # a few at a time, to stay in the cache
            some = values[terms]
            constant = some.max(axis=1) == some.min(axis=1)
            mean[terms] = np.where(constant, some[:, 0], some.mean(axis=1) if counts is None else some @ counts / cases)
            deviation = some - mean[terms, None]
            weighted = deviation if counts is None else deviation * counts
            spread[terms] = np.where(constant, 1.0, np.sqrt(np.vecdot(deviation, weighted) / cases))
        if spread.min(initial=1) < 1 / MAX_MAGNITUDE:
            raise InputError(
                "A term varies by less than 1e-100. Rescale its column or, for powers, turn Standardize on."
            )
        return cls(mean if centred else np.zeros(len(values)), spread)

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
