"""A basis of chosen terms: products of powers, logarithms, roots and levels of the raw inputs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.engine.features import Basis

NEAR_ZERO = 1e-20


@dataclass(frozen=True)
class Transform:
    """A function of one column. `function` is "power", "log", or "reference": 1 where all its 0/1 inputs are 0."""

    inputs: tuple[int, ...]
    function: str = "power"
    power: float = 1.0

    def apply(self, values: Sequence[Vector] | Matrix) -> Vector:
        """`values` has a row for each of `inputs`. Where the function is not defined, the result is NaN."""
        if self.function == "reference":
            return 1 - np.sum(values, axis=0)
        with np.errstate(all="ignore"):
            result = np.log(values[0]) if self.function == "log" else values[0] ** self.power
        return np.where(self.defined(values[0]), result, np.nan)

    def defined(self, values: Vector) -> Vector:
        return self.nearest_defined(values) == values

    def nearest_defined(self, values: Vector) -> Vector:
        has_pole = self.function == "log" or self.power < 0
        if self.function == "log" or self.power % 1:
            values = np.maximum(values, 0)
        return np.where(values == 0, NEAR_ZERO, values) if has_pole else values


Product = tuple[Transform, ...]


class Terms(Basis):
    """The terms that the user chose, each a product of functions of inputs."""

    label = "Chosen terms"
    has_units = True

    def __init__(self, products: Sequence[Product], names: Sequence[str]) -> None:
        self.products, self.names = products, list(names)

    def factor(self, values: Matrix, inputs: Sequence[int]) -> Matrix:
        """A plot may reach past the edge of a logarithm or a root. There it shows the value at the edge."""
        rows = dict(zip(inputs, values))
        out = np.ones((len(self.products), values.shape[1]))
        for row, product in zip(out, self.products):
            for part in product:
                if part.inputs[0] in rows:
                    row *= part.apply([part.nearest_defined(rows[j]) for j in part.inputs])
        return out

    def evaluate(self, values: Matrix) -> Matrix:
        out = np.ones((len(self.products), values.shape[1]))
        for row, product in zip(out, self.products):
            for part in product:
                row *= part.apply([values[j] for j in part.inputs])
        return out
