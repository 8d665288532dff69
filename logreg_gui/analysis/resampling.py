"""How much the estimate varies: the optimum of many other samples, and what theory expects of them.

Every draw keeps the model's features as they were learned, so that all the weights lie in one space.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from logreg_gui.analysis.contours import joined
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.slices import Slice
from logreg_gui.checkpoint import checkpoint, compute_clock
from logreg_gui.data.generators import generate
from logreg_gui.engine.arrays import Indices, Matrix, Vector, pseudo_power
from logreg_gui.engine.optimum import Optimum, find_optimum
from logreg_gui.engine.plane import Frame
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.statistics import covariance_root
from logreg_gui.scene.originals import SAMPLE_ROUNDING, differing
from logreg_gui.scene.scene import Data, Sample

DRAWS, FANNED = 200, 40  # the estimates, and those of them whose boundary is drawn
SHOW_EVERY, SHOW_AFTER = 10, 0.2  # draws, or seconds
FAN_GRID = 40


class Draws(NamedTuple):
    """The draws so far that have an optimum."""

    weights: Matrix  # draws × weights
    numbers: Indices  # of those draws, from 0
    tried: int
    is_bootstrap: bool


@dataclass(frozen=True, eq=False)
class Fan:
    lines: tuple[Matrix, ...]  # one set; under the curves of many classes, one for each
    draws: Draws
    seen_as: object  # the axes and their scale


@dataclass(frozen=True, eq=False)
class Wald:
    """The estimate's large-sample distribution."""

    centre: Vector
    root: Matrix  # the covariance is rootᵀ root
    holds: bool  # under an L1 term it gives only a rough size


def known_truth(data: Data, seed: int) -> Sample | None:
    """Return what generated the points, unless they have been edited since."""
    sample = data.sample
    if sample is None or data.left_out:
        return None
    made = generate(sample.name, sample.size, sample.noise, seed)
    is_moved = differing(data.table, made, SAMPLE_ROUNDING).any()
    return sample if np.array_equal(made.ids, data.table.ids) and not is_moved else None


def draw_again(model: Model, optimum: Optimum, truth: Sample | None) -> Iterator[Draws | None]:
    """Fit fresh samples of the truth, or without one, bootstrap samples of the training cases."""
    random = np.random.default_rng([model.dataset.seed, 1])
    guess = None if optimum.separation else optimum.weights
    found: dict[int, Vector] = {}
    shown_at = compute_clock()
    for tried in range(1, DRAWS + 1):
        problem, labels = _fresh(model, truth, random) if truth else _bootstrapped(model, random)
        sizes = np.bincount(labels, problem.counts, model.likelihood.classes)
        if sizes.all():
            balance = None if model.problem.class_weights is None else sizes.mean() / sizes[labels]
            estimate = find_optimum(replace(problem, class_weights=balance), guess)
            if not estimate.separation:
                found[tried - 1] = estimate.weights
        if tried % SHOW_EVERY and compute_clock() - shown_at < SHOW_AFTER:
            yield None
            continue
        weights = np.reshape(list(found.values()), (-1, problem.size))
        yield Draws(weights, np.array(list(found), dtype=np.intp), tried, truth is None)
        shown_at = compute_clock()


def _fresh(model: Model, truth: Sample, random: np.random.Generator) -> tuple[Problem, Indices]:
    dataset = model.dataset
    table = generate(truth.name, dataset.train.total, truth.noise, int(random.integers(2**32, 2**62)))
    values = dataset.encode({name: table[name].values for name in dataset.codings})
    labels = table.columns[-1].values.astype(np.intp)
    return replace(
        model.problem, design=model.features.design(values), targets=model.likelihood.targets(labels)
    ), labels


def _bootstrapped(model: Model, random: np.random.Generator) -> tuple[Problem, Indices]:
    """Cases are drawn, not rows: a row that counts 50 is 50 chances."""
    train = model.dataset.train
    counts = np.ones(len(train)) if train.counts is None else train.counts
    drawn = random.multinomial(train.total, counts / counts.sum())
    rows = np.flatnonzero(drawn)
    return replace(model.problem.subset(rows), counts=drawn[rows].astype(float)), train.labels[rows]


def first_draws(draws: Draws) -> Draws:
    kept = draws.numbers < FANNED
    return Draws(draws.weights[kept], draws.numbers[kept], min(draws.tried, FANNED), draws.is_bootstrap)


def fan_out(
    model: Model,
    draws: Draws,
    axes: tuple[str, ...],
    others: dict[str, float],
    frame: Frame,
    threshold: float,
    scale: str,
) -> Fan:
    """Return the draws' boundaries over two inputs, or their curves over one."""
    grid = Slice(
        model, axes, others, *(frame.grid(3 * FAN_GRID, 1) if len(axes) == 1 else frame.grid(FAN_GRID, FAN_GRID))
    )

    def lines(weights: Vector) -> list[Matrix]:
        checkpoint()
        z = grid.predictor(weights)
        return [grid.boundary(z, threshold)] if len(axes) == 2 else grid.curves(z, scale)

    return Fan(tuple(map(joined, zip(*map(lines, draws.weights)))), draws, (axes, scale))


def wald(model: Model, optimum: Optimum) -> Wald | None:
    """The covariance is the sandwich H⁻¹ J H⁻¹: a penalty adds curvature, and no noise.

    L2 and class weights bend the fitted probabilities away from the true ones, so J is then measured on the cases.
    """
    problem = model.problem
    if optimum.separation or not optimum.certain:
        return None
    if optimum.span is not None:
        return Wald(optimum.weights, covariance_root(problem, optimum).reshape(-1, problem.size), True)
    standard, likelihood = problem.standardised, problem.likelihood
    curvature = likelihood.expected_curvature(problem.predictor(optimum.weights), problem.targets)
    noise = information = likelihood.hessian(standard.design, curvature, problem.row_weights)
    if problem.class_weights is not None or problem.penalty.l2.any():
        noise = _gradient_noise(problem, optimum.weights)
    inverse = pseudo_power(information + np.diag(standard.penalty.l2), -1.0, cutoff=1e-13)
    root = (pseudo_power(noise, 0.5, cutoff=1e-13) @ inverse).reshape(-1, *problem.shape)
    return Wald(optimum.weights, problem.from_standard(root).reshape(-1, problem.size), not problem.penalty.has_l1)


def _gradient_noise(problem: Problem, weights: Vector) -> Matrix:
    """Return the covariance of the likelihood's gradient over samples, in standardised coordinates."""
    slope = problem.likelihood.derivatives(problem.predictor(weights), problem.targets)[1]
    slope = slope if problem.class_weights is None else slope * problem.class_weights
    counts = np.ones(problem.rows) if problem.counts is None else problem.counts
    design = problem.standardised.design
    squares = np.block([[design * (counts * first * second) @ design.T for second in slope] for first in slope])
    total = (slope * counts @ design.T).ravel()
    return squares - np.outer(total, total) / problem.cases
