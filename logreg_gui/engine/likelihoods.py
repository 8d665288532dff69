"""Likelihoods of the linear predictor z. They hold no data.

Targets are outputs × rows: +1 where the row belongs to the output's class, −1 elsewhere.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from logreg_gui.engine.arrays import Array, Indices, Matrix, Vector
from logreg_gui.engine.links import LINKS, Link


@dataclass(frozen=True)
class Likelihood(ABC):
    """The loss of each row, and its derivatives by the predictor z. Both z and the ±1 targets are outputs × rows."""

    classes: int
    outputs: tuple[int, ...]  # the classes that have weights

    def targets(self, labels: Indices) -> Matrix:
        return (labels == np.array(self.outputs)[:, None]) * 2.0 - 1.0

    @property
    @abstractmethod
    def curvature_bound(self) -> float: ...

    @property
    def shift_invariant(self) -> bool:
        """Whether adding the same weights to every output changes nothing."""
        return False

    @abstractmethod
    def loss(self, z: Array, targets: Matrix) -> Array:
        """Return each row's negative log-likelihood. z may have leading axes."""

    @abstractmethod
    def derivatives(self, z: Matrix, targets: Matrix) -> tuple[Vector, Matrix, Matrix]:
        """Return each row's loss, its slope in z, and its curvature in the form that `coupling` takes."""

    @abstractmethod
    def coupling(self, curvature: Matrix, first: int, second: int) -> Vector | None:
        """Return each row's second derivative in two outputs, or None if that is zero."""

    @abstractmethod
    def curvature_roots(self, z: Matrix, targets: Matrix) -> Array:
        """Return … × outputs × rows: for each row, vectors whose outer products add up to its curvature."""

    @abstractmethod
    def log_scores(self, z: Array) -> Array:
        """Return classes × …, whose softmax is the predicted probability."""

    @abstractmethod
    def margins(self, z: Matrix, targets: Matrix) -> Matrix:
        """Return rivals × rows: by how much each row is on its own side."""

    @property
    def moderation(self) -> float | None:
        """The c for which m / √(1 + cv) gives the mean probability over z ~ N(m, v), if there is one."""
        return None

    @property
    def is_canonical(self) -> bool:
        """Whether the curvature is the same whatever the labels, and so is its own expectation."""
        return True

    def exact_slope(self, z: Matrix, targets: Matrix) -> Matrix:
        """Return the slope with all its digits, even where a row's own class is all but certain."""
        return self.derivatives(z, targets)[1]

    def own_curvature(self, curvature: Matrix) -> Matrix:
        """Return outputs × rows: each output's coupling with itself."""
        return np.array([self.coupling(curvature, k, k) for k in range(len(self.outputs))])

    def expected_curvature(self, z: Matrix, targets: Matrix) -> Matrix:
        """Return the curvature averaged over outcomes: Fisher's information, which R reports."""
        return self.derivatives(z, targets)[2]

    def probabilities(self, z: Array) -> Array:
        return softmax(self.log_scores(z))

    def hessian(self, design: Matrix, curvature: Matrix, row_weights: Vector | None) -> Matrix:
        def block(first: int, second: int) -> Matrix:
            """XᵀSX as AᵀA, which BLAS computes in half the time. Two outputs never couple positively."""
            coupling = self.coupling(curvature, first, second)
            if coupling is None:
                return np.zeros((len(design), len(design)))
            root = design * np.sqrt(np.abs(coupling if row_weights is None else coupling * row_weights))
            return root @ root.T if first == second else -(root @ root.T)

        count = len(self.outputs)
        if count == 1:
            return block(0, 0)
        blocks = np.empty((count, len(design), count, len(design)))
        for first, second in combinations_with_replacement(range(count), 2):
            blocks[first, :, second] = blocks[second, :, first] = block(first, second)
        return blocks.reshape(count * len(design), -1)


@dataclass(frozen=True)
class Bernoulli(Likelihood):
    """Each output is a yes-or-no model: one for two classes, or one for each class against the rest."""

    link: Link = LINKS["logit"]

    @property
    def curvature_bound(self) -> float:
        return self.link.curvature_bound

    @property
    def is_canonical(self) -> bool:
        return self.link is LINKS["logit"]

    def loss(self, z: Array, targets: Matrix) -> Array:
        losses = self.link.loss(z, targets)
        return losses[..., 0, :] if len(self.outputs) == 1 else losses.sum(axis=-2)

    def derivatives(self, z: Matrix, targets: Matrix) -> tuple[Vector, Matrix, Matrix]:
        losses, slope, curvature = self.link.derivatives(z, targets)
        return losses[0] if len(self.outputs) == 1 else losses.sum(axis=0), slope, curvature

    def coupling(self, curvature: Matrix, first: int, second: int) -> Vector | None:
        return curvature[first] if first == second else None

    def curvature_roots(self, z: Matrix, targets: Matrix) -> Array:
        return np.eye(len(z))[:, :, None] * np.sqrt(self.derivatives(z, targets)[2])

    def log_scores(self, z: Array) -> Array:
        yes = -self.link.loss(z, 1.0)
        if len(self.outputs) > 1:
            return yes
        no = -self.link.loss(z, -1.0)
        return np.concatenate([no, yes] if self.outputs == (1,) else [yes, no])

    def margins(self, z: Matrix, targets: Matrix) -> Matrix:
        return z * targets

    @property
    def moderation(self) -> float | None:
        return self.link.moderation if len(self.outputs) == 1 else None

    def expected_curvature(self, z: Matrix, targets: Matrix) -> Matrix:
        z = np.clip(z, -500, 500)
        return -self.link.derivatives(z, 1.0)[1] * self.link.derivatives(z, -1.0)[1]


@dataclass(frozen=True)
class Multinomial(Likelihood):
    """Softmax over the classes. A class without weights is the pivot, whose predictor is zero."""

    @property
    def curvature_bound(self) -> float:
        return 0.5

    @property
    def shift_invariant(self) -> bool:
        return len(self.outputs) == self.classes

    def _normalise(self, z: Array, members: Matrix) -> tuple[Array, Array, Array]:
        """Return each row's loss, and the outputs' probabilities as numerators and their denominator."""
        top = z.max(axis=-2) if self.shift_invariant else z.max(axis=-2, initial=0)
        shares = z - top[..., None, :]
        total = np.exp(shares, out=shares).sum(axis=-2)
        if not self.shift_invariant:
            total += np.exp(-top)
        return np.log(total) + (top - np.einsum("...kn,kn->...n", z, members)), shares, total

    def loss(self, z: Array, targets: Matrix) -> Array:
        return self._normalise(z, np.maximum(targets, 0))[0]

    def derivatives(self, z: Matrix, targets: Matrix) -> tuple[Vector, Matrix, Matrix]:
        loss, shares, total = self._normalise(z, members := np.maximum(targets, 0))
        shares *= 1 / total
        return loss, np.subtract(shares, members, out=members), shares

    def coupling(self, curvature: Matrix, first: int, second: int) -> Vector:
        return curvature[first] * ((first == second) - curvature[second])

    def exact_slope(self, z: Matrix, targets: Matrix) -> Matrix:
        shares, others = self._shares_and_others(z)
        return np.where(targets > 0, -others, shares[list(self.outputs)])

    def curvature_roots(self, z: Matrix, targets: Matrix) -> Array:
        """The curvature is the variance of the slope, over the class that the row might have."""
        shares, others = self._shares_and_others(z)
        own = self.targets(np.arange(self.classes)).T[:, :, None] > 0
        return np.sqrt(shares)[:, None] * np.where(own, -others, shares[list(self.outputs)])

    def _shares_and_others(self, z: Matrix) -> tuple[Matrix, Matrix]:
        """Return each class's p, and each output's 1 − p as a sum: the difference would round to zero."""
        shares = self.probabilities(z)
        return shares, (1 - np.eye(self.classes))[list(self.outputs)] @ shares

    def log_scores(self, z: Array) -> Array:
        scores = np.zeros((self.classes, *z.shape[1:]), dtype=z.dtype)
        scores[list(self.outputs)] = z
        return scores

    def margins(self, z: Matrix, targets: Matrix) -> Matrix:
        scores = self.log_scores(z)
        labels = self.log_scores(targets).argmax(axis=0)  # the pivot's 0 beats a column of −1
        rivals = (labels + np.arange(1, self.classes)[:, None]) % self.classes
        return np.take_along_axis(scores, labels[None], 0) - np.take_along_axis(scores, rivals, 0)


def softmax(scores: Array) -> Array:
    shares = np.exp(scores - scores.max(axis=0))
    return shares / shares.sum(axis=0)
