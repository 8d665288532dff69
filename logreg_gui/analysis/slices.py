"""A model over the plotted inputs, with the others held: a grid whose cost grows with its size, never with rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logreg_gui.analysis.contours import borders, contours
from logreg_gui.analysis.model import Model
from logreg_gui.engine.arrays import Array, Matrix, Vector
from logreg_gui.engine.design import Stretch
from logreg_gui.engine.naive_bayes import NaiveBayes
from logreg_gui.weak_cache import weak_cache


@dataclass(frozen=True, eq=False)
class Slice:
    """A model on a grid of the plotted inputs, with the other inputs held at given values."""

    model: Model
    axes: tuple[str, ...]
    others: dict[str, float]
    x: Vector
    y: Vector  # with one input, a single placeholder

    @cached_property
    def _parts(self) -> tuple[tuple[Stretch, Stretch], list[Array]]:
        across, up = (np.asarray(values, dtype=float).tobytes() for values in (self.x, self.y))
        return _parts(self.model, self.axes, tuple(self.others.items()), across, up)

    def predictor(self, weights: Vector) -> Array:
        """Return outputs × y × x."""
        z = self.model.features.grid(weights.reshape(-1, self.model.problem.shape[1]), *self._parts[1])
        return z if abs(z.sum()) < 1e200 else np.nan_to_num(z).clip(-1e200, 1e200)

    def boundary(self, z: Array, threshold: float) -> Matrix:
        """Return the lines where the predicted class changes."""
        model = self.model
        if model.binary:
            return contours(self.x, self.y, z[0], [model.link.predictor(threshold)])
        return borders(self.x, self.y, z if model.one_vs_rest else model.likelihood.log_scores(z))

    def curves(self, z: Array, scale: str) -> list[Matrix]:
        """Over one input, return the positive class's curve on this scale, or else each class's probability."""
        model = self.model
        if not model.binary:
            heights = model.likelihood.probabilities(z)
        else:
            heights = z if scale == "predictor" else model.link.probability(z)
        return [np.column_stack([self.x, row[0]]) for row in heights]

    def naive_bayes(self, spec: NaiveBayes) -> Array:
        across, up = (spec.evidence(values, inputs) for inputs, values in self._parts[0])
        return np.nan_to_num(spec.log_prior[:, None, None] + across[:, None, :] + up[:, :, None]).clip(-1e200, 1e200)

    def values_at(self, x: Vector, y: Vector) -> Matrix:
        """Return the coded inputs of single places."""
        columns = {name: np.full(len(x), value) for name, value in self.others.items()}
        return self.model.dataset.encode(columns | dict(zip(self.axes, (x, y))))


@weak_cache(3)
def _parts(
    model: Model, axes: tuple[str, ...], others: tuple[tuple[str, float], ...], x: bytes, y: bytes
) -> tuple[tuple[Stretch, Stretch], list[Array]]:
    """Return the inputs that vary across, and the rest, which vary up or not at all; and the features' factors."""
    codings, heights = model.dataset.codings, np.frombuffer(y)
    rest = {name: np.full(len(heights), value) for name, value in others} | dict.fromkeys(axes[1:], heights)
    values = [codings[name].encode(column) for name, column in rest.items()]
    up = [j for name in rest for j in codings[name].inputs], np.vstack([np.empty((0, len(heights))), *values])
    across = codings[axes[0]].inputs, codings[axes[0]].encode(np.frombuffer(x))
    return (across, up), model.features.factors(across, up)
