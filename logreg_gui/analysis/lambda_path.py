"""The optimum as λ varies, and its cross-validated loss."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from logreg_gui.analysis import splits
from logreg_gui.analysis.measures import mean_loss
from logreg_gui.analysis.model import Model
from logreg_gui.engine import continuation
from logreg_gui.engine.arrays import Indices, Matrix, Vector
from logreg_gui.engine.optimum import find_optimum
from logreg_gui.scene.scene import MAX_STRENGTH, ModelSpec
from logreg_gui.scene.view import Swept

FOLDS = 5
WEAKEST = 1e-3


@dataclass(frozen=True, eq=False)
class LambdaPath:
    """The optimum at each of a range of λ, as far as it has been traced."""

    strengths: Vector  # falling, so that each fit starts from a simpler one
    optima: Matrix  # a row for each strength so far
    slopes: Indices  # the weights that are no intercepts
    names: list[str]  # of those
    loss: Vector | None = None  # per held-out row
    loss_error: Vector | None = None
    progress: float = 0.0

    @property
    def weights(self) -> Matrix:
        return self.optima[:, self.slopes]

    @property
    def best(self) -> float | None:
        return None if self.loss is None else float(self.strengths[self.loss.argmin()])


def _optima(model: Model, strengths: Vector, l1_ratio: float) -> Iterator[Vector]:
    penalties = (model.penalised(strength, l1_ratio).problem.penalty for strength in strengths)
    return continuation.optima(model.problem, penalties)


def _strengths(cases: int, chosen: Swept) -> Vector:
    decades = int(np.ceil(np.log10(max(cases, 100)))) + 1
    if chosen.values:
        wanted = np.array(chosen.values)
    elif chosen.low is None or chosen.high is None:
        wanted = np.geomspace(WEAKEST, 10.0**decades, 4 * (decades + 3) + 1)
    else:
        wanted = np.geomspace(max(chosen.low, 0) or WEAKEST, max(chosen.high, 0) or WEAKEST, chosen.count)
    return np.unique(wanted.clip(1 / MAX_STRENGTH, MAX_STRENGTH))[::-1]


def _fold_count(model: Model) -> int:
    """A class of one cannot be both learned and tested."""
    count = min(FOLDS, int(model.dataset.train.class_sizes.min()))
    return count if count > 1 else 0


def _folds(model: Model, spec: ModelSpec) -> Iterator[tuple[Model, Callable[[Matrix], Vector], int]]:
    """Yield the unpenalised model of all but one fold, its loss on that fold, and the fold's size."""
    dataset = model.dataset
    for rest, held in splits.folds(dataset.train, _fold_count(model), dataset.seed + 2):
        inner = Model.unpenalised(dataset, spec, rest)
        yield inner, mean_loss(inner, held, spec.balanced), held.total


def cross_validate(model: Model, spec: ModelSpec) -> float:
    """Return the optimum's loss per held-out row; NaN where a fold has no optimum, or there are no folds."""
    total = 0.0 if _fold_count(model) else np.nan
    for inner, loss, size in _folds(model, spec) if _fold_count(model) else ():
        found = find_optimum(inner.penalised(spec.lam, spec.l1_share, spec.penalty == "firth").problem)
        total += np.nan if found.separation else size * float(loss(found.weights[None])[0])
    return total / model.dataset.train.total


def trace_path(model: Model, spec: ModelSpec, l1_share: float, chosen: Swept) -> Iterator[LambdaPath]:
    strengths, folds = _strengths(model.dataset.train.total, chosen), _fold_count(model)
    slopes = np.flatnonzero(model.penalised(1.0, 0.0).problem.penalty.l2)
    path = LambdaPath(strengths, np.empty((0, model.problem.size)), slopes, [model.weight_names[j] for j in slopes])
    each = 1 / (len(strengths) * (folds + 1))
    for weights in _optima(model, strengths, l1_share):
        path = replace(path, optima=np.vstack([path.optima, weights]), progress=path.progress + each)
        yield path
    if not folds:
        yield replace(path, progress=1.0)
        return
    losses, sizes = np.empty((folds, len(strengths))), []
    for fold, (inner, loss, size) in enumerate(_folds(model, spec)):
        sizes.append(size)
        for k, weights in enumerate(_optima(inner, strengths, l1_share)):
            losses[fold, k] = loss(weights[None])[0]
            path = replace(path, progress=path.progress + each)
            yield path
    mean = np.average(losses, axis=0, weights=sizes)
    yield replace(path, loss=mean, loss_error=losses.std(axis=0, ddof=1) / np.sqrt(folds), progress=1.0)
