"""What a fit is compared with: naive Bayes, the SVM, and the Laplace posterior."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from logreg_gui.analysis.dataset import Dataset
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.slices import Slice
from logreg_gui.engine.arrays import Array, Vector
from logreg_gui.engine.laplace import Posterior
from logreg_gui.engine.least_squares import fit_least_squares
from logreg_gui.engine.naive_bayes import NaiveBayes
from logreg_gui.engine.optimum import Optimum
from logreg_gui.engine.plane import Frame
from logreg_gui.engine.svm import fit_svm

PREDICTION_GRID = 64


@dataclass(frozen=True, eq=False)
class SvmFit:
    weights: Vector
    support: NDArray[np.int64]  # row ids


@dataclass(frozen=True, eq=False)
class LeastSquaresFit:
    weights: Vector  # their predictor is the fitted probability


@dataclass(frozen=True, eq=False)
class Prediction:
    """Probabilities averaged over the posterior."""

    frame: Frame
    probabilities: Array  # classes × y × x


def naive_bayes(dataset: Dataset, variances: str, balanced: bool) -> NaiveBayes:
    train = dataset.train
    return NaiveBayes.fit(train.values, train.labels, variances == "shared", balanced, dataset.baseline, train.counts)


def svm(model: Model, strength: float) -> SvmFit | None:
    if not model.binary:
        return None
    found = fit_svm(model.problem, strength)
    return SvmFit(found.weights, model.dataset.train.ids[found.support])


def least_squares(model: Model) -> LeastSquaresFit | None:
    return LeastSquaresFit(fit_least_squares(model.problem)) if model.binary else None


def laplace_obstacle(model: Model, optimum: Optimum) -> str | None:
    if model.problem.penalty.has_l1:
        return "The Laplace approximation needs a smooth prior: L2, or no penalty."
    if optimum.separation or optimum.rank_deficient or not optimum.certain:
        return "With no prior and no single optimum, there is no posterior to approximate. Add L2."
    return None


def posterior(model: Model, optimum: Optimum) -> Posterior | None:
    if laplace_obstacle(model, optimum):
        return None
    return Posterior.at(model.problem, optimum.weights, model.dataset.seed)


def predict(
    model: Model, laplace: Posterior | None, method: str, axes: tuple[str, ...], others: dict[str, float], frame: Frame
) -> Prediction | None:
    if laplace is None:
        return None
    x, y = frame.grid(4 * PREDICTION_GRID, 1) if len(axes) == 1 else frame.grid(PREDICTION_GRID, PREDICTION_GRID)
    probabilities = laplace.average(Slice(model, axes, others, x, y).predictor, method)
    return Prediction(frame, np.nan_to_num(probabilities, nan=1 / model.likelihood.classes))
