"""How well the fit predicts, and how its rivals do on the same rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from logreg_gui.analysis.cases import Cases
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.rivals import SvmFit
from logreg_gui.engine.arrays import Indices, Mask, Matrix, Vector
from logreg_gui.engine.driver import Run
from logreg_gui.engine.naive_bayes import NaiveBayes
from logreg_gui.engine.rounding import with_exact_ties
from logreg_gui.engine.scores import Scores, calibration, roc

MOST_DRAWN = 2_000


@dataclass(frozen=True, eq=False)
class Quality:
    scores: dict[str, list[Scores]]  # for each model: on the training rows, then on any held-out ones
    roc: tuple[Vector, Vector, float] | None  # this and the calibration use the held-out rows, if there are any
    calibration: tuple[Vector, Vector, Indices]
    margins: Vector  # of some training rows
    margin_labels: Indices
    margin_counts: Vector | None = None  # the cases in each of those rows


@dataclass(frozen=True, eq=False)
class Pulls:
    """The force with which each training row pulls on the fit: for the logit link, |y − μ|."""

    ids: NDArray[np.int64]
    force: Vector


def assess(model: Model, weights: Vector, threshold: float, bayes: NaiveBayes | None, svm: SvmFit | None) -> Quality:
    dataset, classes = model.dataset, len(model.dataset.classes)
    splits = [cases for cases in (dataset.train, dataset.test) if cases]
    predictors = [model.predictor(weights, cases.values) for cases in splits]

    def score(cases: Cases, predicted: Indices, log_scores: Matrix | None = None) -> Scores:
        return Scores.of(cases.labels, predicted, classes, log_scores, cases.counts)

    own = [score(c, model.decide(z, threshold), model.likelihood.log_scores(z)) for c, z in zip(splits, predictors)]
    scores = {"Logistic": own}
    if bayes is not None:
        scores["Naive Bayes"] = [score(c, (s := bayes.log_scores(c.values)).argmax(axis=0), s) for c in splits]
    positive = model.likelihood.outputs[0]
    if svm is not None:
        sides = [model.predictor(svm.weights, cases.values)[0] > 0 for cases in splits]
        scores["SVM"] = [score(cases, np.where(side, positive, 1 - positive)) for cases, side in zip(splits, sides)]

    z, labels, counts = predictors[-1], splits[-1].labels, splits[-1].counts
    bins, curve = int(np.clip(np.sqrt(splits[-1].total / 2), 3, 10)), None
    summed = _size_of_sums(model, weights, splits[-1], z)
    if model.binary:
        ranking, happened = with_exact_ties(z[0], summed), labels == positive
        reliability = calibration(model.link.probability(ranking), happened, bins, counts)
        if happened.any() and not happened.all():
            false_rate, true_rate, area = roc(ranking, happened, counts)
            drawn = _corners_to_draw(false_rate + true_rate)
            curve = false_rate[drawn], true_rate[drawn], area
    else:
        probabilities = model.likelihood.probabilities(z)
        confidence = with_exact_ties(probabilities.max(axis=0), summed)
        reliability = calibration(confidence, probabilities.argmax(axis=0) == labels, bins, counts)
    some = slice(None, None, len(dataset.train) // MOST_DRAWN | 1)
    margins = model.likelihood.margins(predictors[0][:, some], model.problem.targets[:, some]).min(axis=0)
    train = dataset.train
    return Quality(
        scores, curve, reliability, margins, train.labels[some], None if train.counts is None else train.counts[some]
    )


def _size_of_sums(model: Model, weights: Vector, cases: Cases, z: Matrix) -> float:
    """Return Σ |weight × term| on a middling row. With raw timestamps it is far larger than the predictor."""
    middle = len(cases) // 2
    row = np.argpartition(z[0], middle)[middle]
    terms = model.features.design(cases.values[:, [row]])
    return float((np.abs(weights.reshape(model.problem.shape)) @ np.abs(terms)).max())


def _corners_to_draw(distance: Vector) -> Mask:
    """Keep the first and last corner of each short stretch of the curve, and so both ends of every long segment."""
    stretch = np.floor(distance / distance[-1] * (MOST_DRAWN // 2 - 1))
    crosses = np.diff(stretch) > 0
    return np.append(True, crosses) | np.append(crosses, True)


def final_accuracy(model: Model, run: Run, by_hand: bool, threshold: float) -> float | None:
    """Return None while the run goes on."""
    if not (run.ending or by_hand):
        return None
    right = model.decide(model.problem.predictor(run.weights[-1]), threshold) == model.dataset.train.labels
    return float(np.average(right, weights=model.problem.counts))


def pulls(model: Model, weights: Vector) -> Pulls:
    problem = model.problem
    force = np.abs(problem.likelihood.derivatives(problem.predictor(weights), problem.targets)[1]).max(axis=0)
    return Pulls(model.dataset.train.ids, force if problem.row_weights is None else force * problem.row_weights)
