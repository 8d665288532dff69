"""How well the fit predicts, and how its rivals do on the same rows."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.analysis.dataset import Cases
from logreg_gui.analysis.fit import Fit
from logreg_gui.engine.arrays import Indices, Matrix, Vector
from logreg_gui.engine.naive_bayes import NaiveBayes
from logreg_gui.engine.scores import Scores, calibration, roc
from logreg_gui.engine.svm import Svm
from logreg_gui.scene.scene import View

MOST_DRAWN = 2_000


@dataclass(frozen=True, eq=False)
class Quality:
    scores: dict[str, list[Scores]]  # for each model: on the training rows, then on any held-out ones
    roc: tuple[Vector, Vector, float] | None  # this and the calibration use the held-out rows, if there are any
    calibration: tuple[Vector, Vector, Indices]
    margins: Vector  # of some training rows
    margin_labels: Indices


def assess(fit: Fit, weights: Vector, view: View, bayes: NaiveBayes | None, svm: Svm | None) -> Quality:
    dataset, classes = fit.dataset, len(fit.dataset.classes)
    splits = [cases for cases in (dataset.train, dataset.test) if cases]
    predictors = [fit.predictor(weights, cases.values) for cases in splits]

    def score(cases: Cases, predicted: Indices, log_scores: Matrix | None = None) -> Scores:
        return Scores.of(cases.labels, predicted, classes, log_scores)

    own = [score(c, fit.decide(z, view.threshold), fit.likelihood.log_scores(z)) for c, z in zip(splits, predictors)]
    scores = {"Logistic": own}
    if bayes is not None:
        scores["Naive Bayes"] = [score(c, (s := bayes.log_scores(c.values)).argmax(axis=0), s) for c in splits]
    positive = fit.likelihood.outputs[0]
    if svm is not None:
        sides = [fit.predictor(svm.weights, cases.values)[0] > 0 for cases in splits]
        scores["SVM"] = [score(cases, np.where(side, positive, 1 - positive)) for cases, side in zip(splits, sides)]

    z, labels = predictors[-1], splits[-1].labels
    probabilities, bins = fit.likelihood.probabilities(z), int(np.clip(np.sqrt(len(labels) / 2), 3, 10))
    curve = None
    if fit.binary:
        reliability = calibration(probabilities[positive], labels == positive, bins)
        if 0 < (labels == positive).sum() < len(labels):
            false_rate, true_rate, area = roc(z[0], labels == positive)
            drawn = np.linspace(0, len(false_rate) - 1, min(len(false_rate), MOST_DRAWN)).round().astype(np.intp)
            curve = false_rate[drawn], true_rate[drawn], area
    else:
        reliability = calibration(probabilities.max(axis=0), probabilities.argmax(axis=0) == labels, bins)
    some = slice(None, None, len(dataset.train) // MOST_DRAWN | 1)
    margins = fit.likelihood.margins(predictors[0][:, some], fit.problem.targets[:, some]).min(axis=0)
    return Quality(scores, curve, reliability, margins, dataset.train.labels[some])


def accuracy(fit: Fit, weights: Vector, threshold: float) -> float:
    return float((fit.decide(fit.problem.predictor(weights), threshold) == fit.dataset.train.labels).mean())


def pulls(fit: Fit, weights: Vector) -> Vector:
    """Return the force with which each training row pulls on the fit: for the logit link, |y − μ|."""
    problem = fit.problem
    force = np.abs(problem.likelihood.derivatives(problem.predictor(weights), problem.targets)[1]).max(axis=0)
    return force if problem.row_weights is None else force * problem.row_weights
