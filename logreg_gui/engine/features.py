"""Feature maps: the basis functions that a model is linear in.

Every basis function is a product of one factor for each input. So a map over two axes is a product of two
thin matrices, and nothing needs a pixels × terms array.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from math import comb, prod
from typing import Any, ClassVar

import numpy as np

from logreg_gui.engine.arrays import Array, Matrix, Vector, pseudo_power
from logreg_gui.engine.scaling import Scaling
from logreg_gui.engine.setting import Setting
from logreg_gui.limits import MAX_FEATURE_CELLS, MAX_WEIGHTS, InputError

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Inputs:
    values: Matrix  # inputs × rows
    names: tuple[str, ...]
    factors: tuple[str | None, ...]  # for a 0/1 input, the text column that it codes
    row_hashes: Callable[[], Vector]  # a fixed, seeded number in [0, 1) for each row
    baseline: int | None  # the 0/1 input of a first level, which stands in for the intercept
    counts: Vector | None = None  # the cases in each row


class Basis(ABC):
    """A feature map: functions of the inputs, from which the model's terms are made."""

    label: ClassVar[str]
    settings: ClassVar[tuple[Setting, ...]] = ()
    has_units: ClassVar[bool] = False  # whether the functions are in the data's units, and standardised one by one
    names: list[str]
    columns: Sequence[int] = ()  # the functions that are a column of numbers, under its own name
    mixing: Matrix | None = None  # terms = mixing @ basis functions

    @abstractmethod
    def __init__(self, inputs: Inputs, seed: int, **settings: Any) -> None: ...

    @abstractmethod
    def factor(self, values: Matrix, inputs: Sequence[int]) -> Array:
        """Return functions × rows: the product of the factors of these inputs. It may be complex."""

    def evaluate(self, values: Matrix) -> Matrix:
        return self.factor(values, range(len(values))).real


class Polynomial(Basis):
    """All monomials up to a degree, but for those that 0/1 inputs make redundant."""

    label = "Polynomial"
    has_units = True
    settings = (Setting("degree", "Degree", 3, "The highest power. Higher degrees bend more.", low=1, high=10),)

    def __init__(self, inputs: Inputs, seed: int, degree: int = 1) -> None:
        self.monomials: list[tuple[int, ...]] = []
        newest: list[tuple[int, ...]] = [()]
        for _ in range(degree):
            longer = []
            for monomial in newest:
                coded = {inputs.factors[j] for j in monomial} - {None}
                following = range(monomial[-1] if monomial else 0, len(inputs.names))
                products = [(*monomial, j) for j in following if inputs.factors[j] not in coded]
                # x times the baseline is x less its products with the other levels.
                longer += [term for term in products if len(term) == 1 or inputs.baseline not in term]
                check_size(len(self.monomials) + len(longer), 1, 1, exact=False)
            self.monomials += (newest := longer)
        self.names = [_monomial_name(monomial, inputs.names) for monomial in self.monomials]
        self.columns = [j for j, factor in enumerate(inputs.factors) if factor is None]

    def factor(self, values: Matrix, inputs: Sequence[int]) -> Matrix:
        row_of = {j: row for row, j in enumerate(inputs)}
        out = np.empty((len(self.monomials), values.shape[1]))
        known: dict[tuple[int, ...], Vector | float] = {(): 1.0}
        for monomial, row in zip(self.monomials, out):
            last = values[row_of[monomial[-1]]] if monomial[-1] in row_of else 1.0
            known[monomial] = np.multiply(known[monomial[:-1]], last, out=row)
        return out

    def unscale(self, scaling: Scaling) -> Matrix:
        """Expand each monomial of (x − centre) / spread in monomials of x; the constant comes first."""
        place = {monomial: i for i, monomial in enumerate([(), *self.monomials])}
        slope, shift = 1 / scaling.spread, -scaling.centre / scaling.spread
        expansion = np.zeros((len(place), len(place)))
        for monomial, row in place.items():
            powers = Counter(monomial)
            for kept in product(*(range(power + 1) for power in powers.values())):
                parts = list(zip(powers, powers.values(), kept))
                column = place[tuple(j for j, _, k in parts for _ in range(k))]
                expansion[row, column] = prod(comb(n, k) * slope[j] ** k * shift[j] ** (n - k) for j, n, k in parts)
        return expansion


class Linear(Polynomial):
    label = "Linear"
    settings = ()  # type: ignore[assignment]

    def evaluate(self, values: Matrix) -> Matrix:
        return values


GAMMA = Setting("gamma", "γ", 1.0, "How narrow the kernel's bumps are.", low=0.001, high=1000, log=True)


class RadialBasis(Basis):
    """Nyström features of exp(−γ‖x − c‖²). With every row a centre, this is exact kernel logistic regression."""

    label = "RBF kernel"
    settings = (GAMMA,)
    MOST_CENTRES = 200

    def __init__(self, inputs: Inputs, seed: int, gamma: float) -> None:
        # The share halves in steps, so that adding a point leaves the other centres where they are.
        share = 0.5 ** np.ceil(np.log2(inputs.values.shape[1] / self.MOST_CENTRES))
        self.centres, self.gamma = inputs.values[:, inputs.row_hashes() < share], gamma
        self.mixing = pseudo_power(self.evaluate(self.centres), -0.5, cutoff=1e-12)
        self.names = [f"kernel {i + 1}" for i in range(self.centres.shape[1])]

    def factor(self, values: Matrix, inputs: Sequence[int]) -> Matrix:
        exponent = np.zeros((self.centres.shape[1], values.shape[1]))
        for row, j in zip(values, inputs):
            exponent -= self.gamma * (row - self.centres[j][:, None]) ** 2
        return np.exp(np.maximum(exponent, -300))  # products of smaller numbers are subnormal, and very slow


class Fourier(Basis):
    """Seeded random waves whose inner products approximate the RBF kernel."""

    label = "Random Fourier"
    settings = (
        GAMMA,
        Setting("waves", "Waves", 50, "More waves come closer to the RBF kernel.", low=2, high=500, log=True),
    )

    def __init__(self, inputs: Inputs, seed: int, gamma: float, waves: int) -> None:
        # Two streams, so that one more wave leaves the others as they were.
        frequencies, phases = np.random.default_rng(seed).spawn(2)
        self.frequencies = np.sqrt(2 * gamma) * frequencies.standard_normal((waves, len(inputs.names)))
        self.phases = phases.uniform(0, 2 * np.pi, (waves, 1))
        self.amplitude = np.sqrt(2 / waves)
        self.names = [f"wave {i + 1}" for i in range(waves)]

    def factor(self, values: Matrix, inputs: Sequence[int]) -> Array:
        wave = np.exp(1j * (self.frequencies[:, list(inputs)] @ values))
        return wave * (self.amplitude * np.exp(1j * self.phases)) if 0 in inputs else wave

    def evaluate(self, values: Matrix) -> Matrix:
        return self.amplitude * np.cos(self.frequencies @ values + self.phases)


FEATURE_MAPS: dict[str, type[Basis]] = {"linear": Linear, "poly": Polynomial, "rbf": RadialBasis, "fourier": Fourier}
FEATURE_SETTINGS = {setting.name: setting for kind in FEATURE_MAPS.values() for setting in kind.settings}


def _monomial_name(monomial: tuple[int, ...], names: Sequence[str]) -> str:
    powers = Counter(monomial).items()
    return "·".join(names[j] + (str(power).translate(SUPERSCRIPTS) if power > 1 else "") for j, power in powers)


def check_size(terms: int, outputs: int, rows: int, exact: bool = True) -> None:
    if terms * outputs > MAX_WEIGHTS:
        count = f"{terms * outputs:,} weights" if exact else "too many weights"
        raise InputError(f"This model has {count}; the limit is {MAX_WEIGHTS:,} weights. Use fewer inputs or terms.")
    if terms * rows > MAX_FEATURE_CELLS:
        raise InputError(
            f"{rows:,} rows × {terms:,} terms is past the limit of {MAX_FEATURE_CELLS:,} cells of features. "
            "Use fewer inputs or terms."
        )
