"""How good a set of predictions is."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.engine.arrays import Indices, Mask, Matrix, Vector


@dataclass(frozen=True, eq=False)
class Scores:
    confusion: Indices  # true class × predicted class
    log_loss: float | None  # per row

    @classmethod
    def of(cls, labels: Indices, predicted: Indices, classes: int, log_scores: Matrix | None = None) -> "Scores":
        confusion = np.bincount(labels * classes + predicted, minlength=classes**2).reshape(classes, classes)
        return cls(confusion, None if log_scores is None else float(log_losses(log_scores, labels).mean()))

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())


def log_losses(log_scores: Matrix, labels: Indices) -> Vector:
    relative = log_scores - log_scores.max(axis=0)
    return np.log(np.exp(relative).sum(axis=0)) - np.take_along_axis(relative, labels[None], 0)[0]


def roc(score: Vector, positive: Mask) -> tuple[Vector, Vector, float]:
    """Return the false and true positive rates as the threshold falls, and the area under them."""
    order = np.argsort(-score)
    cuts = np.append(np.flatnonzero(np.diff(score[order])), len(score) - 1)  # ties pass the threshold together
    hits = np.cumsum(positive[order])[cuts]
    true_rate, false_rate = np.append(0, hits / hits[-1]), np.append(0, (cuts + 1 - hits) / (len(score) - hits[-1]))
    return false_rate, true_rate, float(np.trapezoid(true_rate, false_rate))


def calibration(probability: Vector, happened: Mask, bins: int) -> tuple[Vector, Vector, Indices]:
    """Return each bin's mean prediction, share that happened, and count. Counts are as equal as ties allow."""
    _, tie, sizes = np.unique(probability, return_inverse=True, return_counts=True)
    middle_rank = np.cumsum(sizes) - sizes / 2
    which = (middle_rank * bins / len(probability)).astype(np.intp)[tie]
    counts = np.bincount(which, minlength=bins)
    predicted, observed = (
        np.bincount(which, x, bins)[counts > 0] / counts[counts > 0] for x in (probability, happened)
    )
    return predicted, observed, counts[counts > 0]
