"""Seeded samples in two inputs.

A generator places each point from its own random numbers, so a larger sample keeps the points of a smaller one.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from logreg_gui.data.table import Column, Table, Values

Labels = NDArray[np.int64]
Points = NDArray[np.complex128]  # points as x + iy, which makes turning them easy


@dataclass(frozen=True)
class Draws:
    index: Labels
    along: Values  # uniform in [0, 1)
    scatter: Points  # standard normal
    noise: float
    kappa: float

    @property
    def label(self) -> Labels:
        return self.index % 2

    @property
    def side(self) -> Labels:
        return 2 * self.label - 1


def blobs(draws: Draws) -> tuple[Points, Labels]:
    # Slanted, so that the inputs correlate and the loss has a valley.
    scatter = (1.25 * draws.scatter.real + 0.8j * draws.scatter.imag) * np.exp(1.05j)
    return draws.side * (1 + 0.3j) + (0.2 + 2.8 * draws.noise) * scatter, draws.label


def separable(draws: Draws) -> tuple[Points, Labels]:
    across = draws.side * (0.7 * (1.02 - draws.noise) + np.abs(draws.scatter.real))
    return (across + 1.3j * draws.scatter.imag) * np.exp(0.5j), draws.label


def moons(draws: Draws) -> tuple[Points, Labels]:
    arc = np.exp(1j * np.pi * draws.along) - (0.5 + 0.25j)
    points = -draws.side * arc + draws.noise * draws.scatter
    return 2 * points.real + 2.9j * points.imag, draws.label


def circles(draws: Draws) -> tuple[Points, Labels]:
    ring = (2.6 - 1.6 * draws.label) * np.exp(2j * np.pi * draws.along)
    return ring + 1.4 * draws.noise * draws.scatter, draws.label


def xor(draws: Draws) -> tuple[Points, Labels]:
    return (1.4 + 1.4j) * 1j ** (draws.index % 4) + (0.15 + 2.2 * draws.noise) * draws.scatter, draws.label


def spirals(draws: Draws) -> tuple[Points, Labels]:
    turn = np.sqrt(0.02 + draws.along)
    return draws.side * 3.2 * turn * np.exp(2.6j * np.pi * turn) + 0.7 * draws.noise * draws.scatter, draws.label


def imbalanced(draws: Draws) -> tuple[Points, Labels]:
    rare = (draws.index % 10 == 1).astype(np.int64)
    return rare * (1.8 + 1.2j) - 0.5 + (0.2 + 2.6 * draws.noise) * draws.scatter * (1 - 0.3 * rare), rare


def outlier(draws: Draws) -> tuple[Points, Labels]:
    points = draws.side * (1.2 + 0.2j) + (0.1 + 1.7 * draws.noise) * draws.scatter - 1.5
    return np.where(draws.index == 0, 5.5 + 3j, points), draws.label


def badly_scaled(draws: Draws) -> tuple[Points, Labels]:
    points, labels = blobs(draws)
    return 12 * points.real + 0.8j * points.imag, labels


def three_blobs(draws: Draws) -> tuple[Points, Labels]:
    labels = draws.index % 3
    return 1.7j * np.exp(2j * np.pi * labels / 3) + (0.2 + 2.6 * draws.noise) * draws.scatter, labels


def valley(draws: Draws) -> tuple[Points, Labels]:
    """Squeeze two blobs until the unpenalised Hessian at the optimum has this κ. All points shift with the size."""
    # Mirrored pairs put the intercept at zero, and keep it out of the valley.
    signed = ((0.75 - 0.6 * draws.noise) * (0.6 + 0.8j) + draws.scatter)[draws.index // 2]
    rows = np.stack([signed.real, signed.imag])
    weights = np.zeros(2)
    for _ in range(6):  # Newton's method; the ridge is for a sample too small to overlap
        miss = (1 - np.tanh(weights @ rows / 2)) / 2
        hessian = rows * miss * (1 - miss) @ rows.T + 1e-4 * np.eye(2)
        weights = weights + np.linalg.solve(hessian, rows @ miss)
    squeezed = np.linalg.solve(np.linalg.cholesky(hessian), rows) * [[1], [draws.kappa**-0.5]]
    points = (squeezed[0] + 1j * squeezed[1]) * draws.side
    # Along the diagonal both inputs have one spread, so standardising them leaves κ as it is.
    points *= np.exp(1j * (np.pi / 4 - np.angle((points**2).sum()) / 2))
    return points / points.real.std(), draws.label


WITH_KAPPA = "valley"
GENERATORS: dict[str, tuple[str, Callable[[Draws], tuple[Points, Labels]]]] = {
    "blobs": ("Two blobs", blobs),
    "separable": ("Separable", separable),
    "moons": ("Two moons", moons),
    "circles": ("Circles", circles),
    "xor": ("XOR", xor),
    "spirals": ("Spirals", spirals),
    "imbalanced": ("Imbalanced", imbalanced),
    "outlier": ("Outlier", outlier),
    "badly-scaled": ("Badly scaled", badly_scaled),
    WITH_KAPPA: ("Narrow valley", valley),
    "three-blobs": ("Three blobs", three_blobs),
}


def generate(name: str, size: int, noise: float, seed: int, kappa: float = 1.0) -> Table:
    uniform, normal = np.random.default_rng(seed).spawn(2)
    index = np.arange(size)
    scatter = normal.standard_normal(2 * size).view(np.complex128)
    points, labels = GENERATORS[name][1](Draws(index, uniform.random(size), scatter, noise, kappa))
    classes = Column("class", labels.astype(float), tuple("ABC"[: max(labels.max(initial=0) + 1, 2)]))
    return Table((Column("x₁", points.real.copy()), Column("x₂", points.imag.copy()), classes), index)
