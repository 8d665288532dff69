"""What the stochastic solvers share: seeded batches, a step that decays, and averaged iterates."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import ceil, sqrt

import numpy as np

from logreg_gui.engine.arrays import Indices, Vector
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.setting import Setting, Value, Values
from logreg_gui.engine.solvers.base import Calmer, Step, stepping

MOST_DEALT = 10_000_000


def batch_used(size: Value, rows: int) -> int:
    """Return the largest batch that `batches` deals."""
    return ceil(rows / ceil(rows / int(size)))


def seed_setting(default: int) -> Setting:
    about = "Decides this run's batches. The data have a seed of their own."
    return Setting("seed", "Seed", default, about, high=100, typed=(0, 2**32))


_ABOUT_BATCH = "Rows for each step. Fewer are cheaper and noisier. The rows are dealt into batches of one size."
BATCH = Setting("batch", "Batch", 32, _ABOUT_BATCH, low=1, high=4096, log=True, used=batch_used)
SEED = seed_setting(0)
# It is the analysis that repeats a run, so no solver is given this.
REPEATS = Setting("repeats", "Repeats", 1, "Run this many seeds, and plot their median and range.", low=1, high=30)
SCHEDULE = stepping(
    "auto", auto="Automatic, decaying", decaying="Decaying from η", inverse="η / k", root="η / √k", fixed="Constant η"
)
FROM_ETA = "decaying", "inverse", "root", "fixed"
AVERAGING = Setting(
    "averaging",
    "Answer",
    "off",
    "Averaging cancels the noise. It changes what is reported, not the steps.",
    {"off": "Last iterate", "all": "Average of iterates"},
)


def batches(rows: int, size: int, seed: int) -> Iterator[Indices]:
    """Deal the shuffled rows into batches of nearly one size, again and again."""
    random = np.random.default_rng(seed)
    while rows > MOST_DEALT:  # only counted rows stand for so many cases, and no run would meet one of them twice
        yield random.integers(rows, size=size)
    count = ceil(rows / size)
    while True:
        order = random.permutation(rows)
        for k in range(count):
            yield order[k * rows // count : (k + 1) * rows // count]


def batch_gradient(problem: Problem, weights: Vector, batch: Indices) -> Vector:
    """Estimate the gradient per row of the objective's smooth part."""
    return problem.batch_gradient(weights, batch) + problem.penalty.l2_gradient(weights) / problem.cases


def decay(stepping: str, k: int, budget: int) -> float:
    """Return the share of η that step k takes, from k = 1. By default it falls to zero at the iteration limit."""
    if stepping == "fixed":
        return 1.0
    if stepping == "inverse":
        return 1 / k
    if stepping == "root":
        return 1 / sqrt(k)
    return 1 - (k - 1) / budget


def averaged(iterate: Callable[..., Iterator[Step]]) -> Callable[..., Iterator[Step]]:
    """Give a solver the setting AVERAGING."""

    def with_setting(problem: Problem, start: Vector, averaging: str, **settings: Value) -> Iterator[Step]:
        steps = iterate(problem, start, **settings)
        return steps if averaging == "off" else _running_mean(steps)

    return with_setting


def _running_mean(steps: Iterator[Step]) -> Iterator[Step]:
    """Polyak and Ruppert's average. The iterates themselves become its companion."""
    mean: Vector | float = 0.0
    for k, step in enumerate(steps, start=1):
        weights = mean = mean + (step.weights - mean) / k
        yield replace(step, weights=weights, companion=step.weights, gradients={})


def calmer_schedule(settings: Values, automatic_step: float) -> Calmer | None:
    """The automatic step is a remedy only where it is the shorter."""
    if settings["stepping"] != "auto" and float(settings["step"]) > automatic_step:
        return Calmer("Use a safe step", {"stepping": "auto"})
    return Calmer("Let the step decay", {"stepping": "decaying"}) if settings["stepping"] == "fixed" else None
