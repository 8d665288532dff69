"""Gaussian naive Bayes: in each class, every input is an independent normal variable."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from logreg_gui.engine.arrays import Indices, Matrix, Vector
from logreg_gui.engine.rounding import without_noise


def _moments(values: Matrix, counts: Vector) -> Matrix:
    """Return each input's mean, and its variance."""
    mean = np.average(values, axis=1, weights=counts)
    return np.stack([mean, np.average((values - mean[:, None]) ** 2, axis=1, weights=counts)])


@dataclass(frozen=True, eq=False)
class NaiveBayes:
    log_prior: Vector
    means: Matrix  # classes × inputs
    variances: Matrix

    @classmethod
    def fit(
        cls,
        values: Matrix,
        labels: Indices,
        shared: bool,
        balanced: bool = False,
        redundant: int | None = None,
        counts: Vector | None = None,
    ) -> "NaiveBayes":
        """A redundant input repeats what others say, and would count their evidence twice."""
        sizes = np.bincount(labels, counts)
        cases = np.ones(len(labels)) if counts is None else counts
        moments = [_moments(values[:, labels == label], cases[labels == label]) for label in range(len(sizes))]
        means, variances = np.stack(moments, axis=1)
        if shared:
            variances[:] = sizes @ variances / sizes.sum()
        variances += 1e-9 * _moments(values, cases)[1] + 1e-300  # a class of one has no width
        ignored = np.ptp(without_noise(values), axis=1) == 0
        if redundant is not None:
            ignored[redundant] = True
        means[:, ignored], variances[:, ignored] = values[ignored, 0], 1.0  # alike in all classes, so no evidence
        prior = np.ones(len(sizes)) if balanced else sizes
        return cls(np.log(prior / prior.sum()), means, variances)

    def evidence(self, values: Matrix, inputs: Sequence[int]) -> Matrix:
        """Return classes × rows: the log density of these inputs."""
        total = np.zeros((len(self.means), values.shape[1]))
        for row, j in zip(values, inputs):
            variance = self.variances[:, j, None]
            total -= ((row - self.means[:, j, None]) ** 2 / variance + np.log(2 * np.pi * variance)) / 2
        return total

    def log_scores(self, values: Matrix) -> Matrix:
        return self.log_prior[:, None] + self.evidence(values, range(len(values)))
