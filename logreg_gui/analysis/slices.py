"""A model over the plotted inputs, with the others held: a grid whose cost grows with its size, never with rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logreg_gui.analysis.model import Model
from logreg_gui.engine.arrays import Array, Matrix, Vector
from logreg_gui.engine.design import Stretch
from logreg_gui.engine.naive_bayes import NaiveBayes


@dataclass(frozen=True, eq=False)
class Slice:
    model: Model
    axes: tuple[str, ...]
    others: dict[str, float]
    x: Vector
    y: Vector  # with one input, a single placeholder

    @cached_property
    def _stretches(self) -> tuple[Stretch, Stretch]:
        """The inputs that vary across, and all the rest, which vary up or not at all."""
        codings = self.model.dataset.codings
        rest = {name: np.full(len(self.y), value) for name, value in self.others.items()} | dict.fromkeys(
            self.axes[1:], self.y
        )
        values = [codings[name].encode(column) for name, column in rest.items()]
        up = [j for name in rest for j in codings[name].inputs], np.vstack([np.empty((0, len(self.y))), *values])
        return (codings[self.axes[0]].inputs, codings[self.axes[0]].encode(self.x)), up

    @cached_property
    def _factors(self) -> list[Array]:
        return self.model.features.factors(*self._stretches)

    def predictor(self, weights: Vector) -> Array:
        """Return outputs × y × x."""
        z = self.model.features.grid(weights.reshape(-1, self.model.problem.shape[1]), *self._factors)
        return z if abs(z.sum()) < 1e200 else np.nan_to_num(z).clip(-1e200, 1e200)

    def naive_bayes(self, spec: NaiveBayes) -> Array:
        across, up = (spec.evidence(values, inputs) for inputs, values in self._stretches)
        return np.nan_to_num(spec.log_prior[:, None, None] + across[:, None, :] + up[:, :, None]).clip(-1e200, 1e200)

    def values_at(self, x: Vector, y: Vector) -> Matrix:
        """Return the coded inputs of single places."""
        columns = {name: np.full(len(x), value) for name, value in self.others.items()}
        return self.model.dataset.encode(columns | dict(zip(self.axes, (x, y))))
