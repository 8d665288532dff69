"""The elastic-net family: Σ l1·|w| + l2/2·(w − centre)², with strengths for each weight."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logreg_gui.engine.arrays import Array, Vector


@dataclass(frozen=True, eq=False)
class Penalty:
    """Each vector has an entry for every weight; the intercept's is zero."""

    l1: Vector
    l2: Vector
    centre: Vector | None = None  # ADMM pulls its smooth step to a point other than zero
    firth: bool = False  # Firth's penalty in place of these. It needs the data, so the Problem adds it

    @classmethod
    def none(cls, size: int, firth: bool = False) -> "Penalty":
        return cls(np.zeros(size), np.zeros(size), firth=firth)

    @classmethod
    def elastic_net(cls, strength: float, l1_ratio: float, penalised: Vector) -> "Penalty":
        return cls(strength * l1_ratio * penalised, strength * (1 - l1_ratio) * penalised)

    @cached_property
    def has_l1(self) -> bool:
        return bool(self.l1.any())

    @cached_property
    def absent(self) -> bool:
        return not (self.has_l1 or self.firth or self.l2.any())

    def value(self, weights: Array) -> Array:
        """Weights may have leading axes."""
        offset = weights if self.centre is None else weights - self.centre
        return offset * offset @ self.l2 / 2 + self.l1_value(weights)

    def l1_value(self, weights: Array) -> Array | float:
        return np.abs(weights) @ self.l1 if self.has_l1 else 0.0

    def l2_gradient(self, weights: Vector) -> Vector:
        return self.l2 * (weights if self.centre is None else weights - self.centre)

    def shrink(self, weights: Vector, step: Vector | float) -> Vector:
        """Take the L1 term's proximal step."""
        return soft_threshold(weights, step * self.l1) if self.has_l1 else weights

    def proximal(self, weights: Vector, step: Vector | float) -> Vector:
        """Take the whole penalty's proximal step."""
        return self.shrink(weights, step) / (1 + step * self.l2)

    def subgradient(self, weights: Vector, gradient: Vector) -> Vector:
        """Add the L1 term to the smooth part's gradient, with the least norm. It is zero only at an optimum."""
        if not self.has_l1:
            return gradient
        return np.where(weights == 0, soft_threshold(gradient, self.l1), gradient + self.l1 * np.sign(weights))


def soft_threshold(values: Vector, threshold: Vector) -> Vector:
    return values - np.minimum(np.maximum(values, -threshold), threshold)
