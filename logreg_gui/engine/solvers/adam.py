"""Adam: average the batch gradients, and divide each weight's step by their typical size."""

from collections.abc import Iterator

import numpy as np

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.setting import Setting
from logreg_gui.engine.solvers.base import Solver, Step, shrunk, step_size
from logreg_gui.engine.solvers.batches import (
    AVERAGING,
    BATCH,
    FROM_ETA,
    REPEATS,
    SCHEDULE,
    SEED,
    averaged,
    batch_gradient,
    batches,
    calmer_schedule,
    decay,
)

AUTOMATIC_STEP = 0.05


def adam(
    problem: Problem,
    start: Vector,
    batch: int,
    stepping: str,
    step: float,
    beta: float,
    beta2: float,
    seed: int,
    budget: int,
) -> Iterator[Step]:
    weights, mean, square = start, np.zeros_like(start), np.zeros_like(start)
    for k, rows in enumerate(batches(problem.cases, batch, seed), start=1):
        eta = (AUTOMATIC_STEP if stepping == "auto" else step) * decay(stepping, k, budget)
        gradient = batch_gradient(problem, weights, rows)
        mean = beta * mean + (1 - beta) * gradient
        square = beta2 * square + (1 - beta2) * gradient**2
        # Both averages start at zero; dividing by 1 − βᵏ removes that bias.
        rates = eta / (np.sqrt(square / (1 - beta2**k)) + 1e-8)
        weights = problem.penalty.shrink(weights - rates * mean / (1 - beta**k), rates / problem.cases)
        yield Step(weights, {"η": eta, "batch": len(rows)}, batch=rows, gradients={"batch gradient": gradient})


SOLVER = Solver(
    "Adam",
    averaged(adam),
    lambda settings, l1: shrunk(
        r"w - \eta\, \frac{\hat m}{\sqrt{\hat v} + \epsilon}", l1, r"\eta\lambda/(n\sqrt{\hat v})"
    ),
    "Gives each weight its own step: m averages the batch gradients, and v their squares.",
    (
        BATCH,
        SCHEDULE,
        step_size(AUTOMATIC_STEP, *FROM_ETA),
        Setting("beta", "β₁", 0.9, "How long the gradients are remembered.", high=0.999),
        Setting("beta2", "β₂", 0.999, "How long their squares are remembered.", high=0.9999),
        AVERAGING,
        SEED,
        REPEATS,
    ),
    max_iter=20_000,
    tolerance=1e-7,
    splits_objective=True,
    calmer=lambda problem, settings: calmer_schedule(settings, AUTOMATIC_STEP),
    takes_budget=True,
    sequences=("average", "iterates"),
)
