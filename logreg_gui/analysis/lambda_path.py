"""The optimum as λ varies, and its cross-validated loss."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from logreg_gui.analysis import splits
from logreg_gui.analysis.model import Model
from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.engine.optimum import find_optimum
from logreg_gui.engine.scores import log_losses
from logreg_gui.scene.scene import ModelSpec

FOLDS = 5
WEAKEST = 1e-3


@dataclass(frozen=True, eq=False)
class LambdaPath:
    strengths: Vector  # falling, so that each fit starts from a simpler one
    weights: Matrix  # a row for each strength so far, without intercepts
    names: list[str]
    loss: Vector | None = None  # per held-out row
    loss_error: Vector | None = None
    progress: float = 0.0

    @property
    def best(self) -> float | None:
        return None if self.loss is None else float(self.strengths[self.loss.argmin()])


def _optima(model: Model, strengths: Vector, l1_ratio: float) -> Iterator[Vector]:
    weights = None
    for strength in strengths:
        yield (weights := find_optimum(model.penalised(strength, l1_ratio).problem, weights, precision=1e-10).weights)


def trace_path(model: Model, spec: ModelSpec, l1_share: float) -> Iterator[LambdaPath]:
    dataset, train = model.dataset, model.dataset.train
    decades = int(np.ceil(np.log10(max(train.total, 100)))) + 1
    strengths = np.geomspace(10.0**decades, WEAKEST, 4 * (decades + 3) + 1)
    slopes = np.flatnonzero(model.penalised(1.0, 0.0).problem.penalty.l2)
    path = LambdaPath(strengths, np.empty((0, len(slopes))), [model.weight_names[j] for j in slopes])
    folds = min(FOLDS, int(train.class_sizes.min()))
    each = 1 / (len(strengths) * (folds + 1))
    for weights in _optima(model, strengths, l1_share):
        yield (path := replace(path, weights=np.vstack([path.weights, weights[slopes]]), progress=path.progress + each))
    if folds < 2:  # a class of one cannot be both learned and tested
        yield replace(path, progress=1.0)
        return
    losses, sizes = np.empty((folds, len(strengths))), []
    for fold, (rest, held) in enumerate(splits.folds(train, folds, dataset.seed + 2)):
        inner = Model.unpenalised(dataset, spec, rest)
        design = inner.features.design(held.values)
        counts = np.ones(len(held)) if held.counts is None else held.counts
        counts = counts / train.class_sizes[held.labels] if spec.balanced else counts
        sizes.append(held.total)
        for k, weights in enumerate(_optima(inner, strengths, l1_share)):
            scores = inner.likelihood.log_scores(weights.reshape(inner.problem.shape) @ design)
            losses[fold, k] = np.average(log_losses(scores, held.labels), weights=counts)
            yield (path := replace(path, progress=path.progress + each))
    loss = np.average(losses, axis=0, weights=sizes)
    yield replace(path, loss=loss, loss_error=losses.std(axis=0, ddof=1) / np.sqrt(folds), progress=1.0)
