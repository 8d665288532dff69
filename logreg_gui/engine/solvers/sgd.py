"""Stochastic gradient descent: gradient descent on a few rows at a time."""

from collections.abc import Iterator

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.problem import Problem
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


def automatic_step(problem: Problem, batch: int) -> float:
    """1/L holds for all rows together; the fewer a batch has, the more sharply it can curve."""
    return problem.safe_step * 3 * min(batch / 32, 1.0) ** 0.8


def sgd(
    problem: Problem, start: Vector, batch: int, stepping: str, step: float, seed: int, budget: int
) -> Iterator[Step]:
    first = automatic_step(problem, batch) if stepping == "auto" else step
    weights = start
    for k, rows in enumerate(batches(problem.cases, batch, seed), start=1):
        eta = first * decay(stepping, k, budget)
        gradient = batch_gradient(problem, weights, rows)
        weights = problem.penalty.shrink(weights - eta * gradient, eta / problem.cases)
        yield Step(weights, {"η": eta, "batch": len(rows)}, batch=rows, gradients={"batch gradient": gradient})


SOLVER = Solver(
    "SGD",
    averaged(sgd),
    lambda settings, l1: shrunk(r"w - \frac{\eta}{|B|} \sum_{i \in B} g_i", l1),
    "Follows the gradient of a random batch B of rows: cheap, noisy, and right on average.",
    (BATCH, SCHEDULE, step_size(0.5, *FROM_ETA), AVERAGING, SEED, REPEATS),
    max_iter=20_000,
    tolerance=1e-7,
    splits_objective=True,
    calmer=lambda problem, settings: calmer_schedule(settings, automatic_step(problem, int(settings["batch"]))),
    takes_budget=True,
    sequences=("average", "iterates"),
)
