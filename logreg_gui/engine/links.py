"""Links: the distribution functions that turn a linear predictor z into a probability.

Each works in log space and is exact in the tails. `sign` is +1 on a positive row and −1 on a negative one.
SciPy is imported on first use, because the window opens without it.
"""

from abc import ABC, abstractmethod

import numpy as np

from logreg_gui.engine.arrays import Array


class Link(ABC):
    """From the predictor z to a probability, element by element. `sign` is a row's target, ±1."""

    label: str
    scale_name: str  # what z is called
    formula: str
    curvature_bound: float  # the most that one row's loss can curve
    moderation: float | None = None  # 1 / variance of the normal distribution that resembles this one, if any does

    @abstractmethod
    def loss(self, z: Array, sign: Array | float) -> Array:
        """Return each row's negative log-likelihood."""

    @abstractmethod
    def derivatives(self, z: Array, sign: Array | float) -> tuple[Array, Array, Array]:
        """Return each row's loss, with its first and second derivative in z."""

    @abstractmethod
    def predictor(self, probability: float) -> float:
        """Return the z that gives this probability."""

    def probability(self, z: Array) -> Array:
        return np.exp(-self.loss(z, 1.0))


class Logit(Link):
    label, scale_name, curvature_bound = "Logit", "log-odds", 0.25
    moderation = np.pi / 8
    formula = r"\frac{1}{1+e^{-z}}"

    def loss(self, z: Array, sign: Array | float) -> Array:
        """log(1 + e^−|m|) − min(m, 0) of the margin m, in place: the loss surface spends its time here."""
        margin = sign * z
        loss = np.abs(margin)
        np.log1p(np.exp(np.negative(loss, out=loss), out=loss), out=loss)
        loss -= np.minimum(margin, 0, out=margin)
        return loss

    def derivatives(self, z: Array, sign: Array | float) -> tuple[Array, Array, Array]:
        margin = sign * z
        tail = np.exp(-np.abs(margin))  # the one exponential, which cannot overflow
        likelier = 1 / (1 + tail)
        miss = np.maximum(tail, margin < 0) * likelier  # the probability of the other class
        return np.log1p(tail) - np.minimum(margin, 0), -sign * miss, tail * likelier * likelier

    def predictor(self, probability: float) -> float:
        return float(np.log(probability / (1 - probability)))


class Probit(Link):
    label, scale_name, curvature_bound = "Probit", "probit", 1.0
    moderation = 1.0
    formula = r"\Phi(z)"

    def loss(self, z: Array, sign: Array | float) -> Array:
        from scipy.special import log_ndtr

        return -log_ndtr(sign * z)

    def derivatives(self, z: Array, sign: Array | float) -> tuple[Array, Array, Array]:
        from scipy.special import erfcx

        margin = sign * z
        hazard = np.sqrt(2 / np.pi) / erfcx(-margin / np.sqrt(2))  # density / probability, without 0/0
        return self.loss(z, sign), -sign * hazard, np.clip(hazard * (hazard + margin), 0, 1)

    def predictor(self, probability: float) -> float:
        from statistics import NormalDist

        return NormalDist().inv_cdf(probability)


class Cloglog(Link):
    # A negative row curves as e^z, without bound. This is its curvature at a probability of 0.86.
    label, scale_name, curvature_bound = "Complementary log-log", "complementary log-log", 2.0
    formula = r"1-\exp(-e^{z})"

    def loss(self, z: Array, sign: Array | float) -> Array:
        # Beyond these bounds a positive row's loss is −z, or 0, to the last bit.
        rate = np.exp(np.clip(z, -40, 7))
        positive = np.where(rate < 1, -np.log(-np.expm1(-rate)), -np.log1p(-np.exp(-np.maximum(rate, 1))))
        with np.errstate(over="ignore"):
            return np.where(np.greater(sign, 0), positive + np.maximum(-40 - z, 0), np.exp(z))

    def derivatives(self, z: Array, sign: Array | float) -> tuple[Array, Array, Array]:
        loss, positive = self.loss(z, sign), np.greater(sign, 0)
        rate = np.exp(np.clip(z, -700, 7))
        hazard = rate * np.exp(-rate) / -np.expm1(-rate)
        excess = np.where(rate < 1e-5, rate / 2, rate + hazard - 1)  # the series, where the sum cancels
        return loss, np.where(positive, -hazard, loss), np.where(positive, hazard * excess, loss)

    def predictor(self, probability: float) -> float:
        return float(np.log(-np.log1p(-probability)))


LINKS: dict[str, Link] = {"logit": Logit(), "probit": Probit(), "cloglog": Cloglog()}
