"""Stochastic gradient descent: gradient descent on a few rows at a time."""

from collections.abc import Iterator

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.solvers.base import Solver, Step, shrunk, step_size
from logreg_gui.engine.solvers.batches import BATCH, SCHEDULE, batches, decay


def sgd(
    problem: Problem, start: Vector, batch: int, stepping: str, step: float, seed: int, budget: int
) -> Iterator[Step]:
    # 1/L holds for all rows together; the fewer a batch has, the more sharply it can curve.
    first = problem.safe_step * 3 * min(batch / 32, 1.0) ** 0.8 if stepping == "auto" else step
    weights = start
    for iteration, rows in enumerate(batches(problem.rows, batch, seed)):
        eta = first * decay(stepping, iteration, budget)
        gradient = problem.batch_gradient(weights, rows) + problem.penalty.l2_gradient(weights) / problem.rows
        weights = problem.penalty.shrink(weights - eta * gradient, eta / problem.rows)
        yield Step(weights, {"η": eta, "batch": len(rows)}, batch=rows, batch_gradient=gradient)


SOLVER = Solver(
    "SGD",
    sgd,
    lambda settings, l1: shrunk(r"w - \frac{\eta}{|B|} \sum_{i \in B} g_i", l1),
    "Follows the gradient of a random batch B of rows: cheap, noisy, and right on average.",
    (BATCH, SCHEDULE, step_size(0.5, "decaying", "fixed")),
    max_iter=20_000,
    tolerance=1e-7,
    seeded=True,
)
