"""How good a set of predictions is."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.engine.arrays import Indices, Mask, Matrix, Vector


@dataclass(frozen=True, eq=False)
class Scores:
    confusion: Indices  # true class × predicted class
    log_loss: float | None  # per case

    @classmethod
    def of(
        cls,
        labels: Indices,
        predicted: Indices,
        classes: int,
        log_scores: Matrix | None = None,
        counts: Vector | None = None,
    ) -> "Scores":
        cells = np.bincount(labels * classes + predicted, counts, minlength=classes**2).astype(np.intp)
        loss = None if log_scores is None else float(np.average(log_losses(log_scores, labels), weights=counts))
        return cls(cells.reshape(classes, classes), loss)

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())


def log_losses(log_scores: Matrix, labels: Indices) -> Vector:
    relative = log_scores - log_scores.max(axis=0)
    return np.log(np.exp(relative).sum(axis=0)) - np.take_along_axis(relative, labels[None], 0)[0]


def roc(score: Vector, positive: Mask, counts: Vector | None = None) -> tuple[Vector, Vector, float]:
    """Return the false and true positive rates as the threshold falls, and the area under them."""
    order = np.argsort(-score)
    cuts = np.append(np.flatnonzero(np.diff(score[order])), len(score) - 1)  # ties pass the threshold together
    cases = 1 if counts is None else counts[order]
    hits, alarms = (np.cumsum(marked[order] * cases)[cuts] for marked in (positive, ~positive))
    true_rate, false_rate = np.append(0, hits / hits[-1]), np.append(0, alarms / alarms[-1])
    return false_rate, true_rate, float(np.trapezoid(true_rate, false_rate))


def calibration(
    probability: Vector, happened: Mask, bins: int, counts: Vector | None = None
) -> tuple[Vector, Vector, Indices]:
    """Return each bin's mean prediction, share that happened, and count. Counts are as equal as ties allow."""
    tie = np.unique(probability, return_inverse=True)[1]
    cases = np.ones(len(tie)) if counts is None else counts
    sizes = np.bincount(tie, cases)
    middle_rank = np.cumsum(sizes) - sizes / 2
    which = (middle_rank * bins / sizes.sum()).astype(np.intp)[tie]
    totals = np.bincount(which, cases, bins)
    used = totals > 0
    predicted, observed = (np.bincount(which, x * cases, bins)[used] / totals[used] for x in (probability, happened))
    return predicted, observed, totals[used].astype(np.intp)
