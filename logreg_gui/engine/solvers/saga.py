"""SAGA: correct each batch's gradient by what the same rows gave when they were last seen."""

from collections.abc import Iterator

import numpy as np

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.solvers.base import Solver, Step, shrunk
from logreg_gui.engine.solvers.batches import REPEATS, SEED, batches
from logreg_gui.engine.solvers.variance_reduction import SETTINGS, calmer, safe_step


def saga(problem: Problem, start: Vector, batch: int, stepping: str, step: float, seed: int) -> Iterator[Step]:
    eta = step if stepping == "fixed" else safe_step(problem, batch)
    # A row's gradient is its slope times its terms, so the table needs only the slopes.
    table, table_mean = np.zeros((problem.shape[0], problem.cases)), np.zeros_like(start)
    weights = start
    for rows in batches(problem.cases, batch, seed):
        design, slopes = problem.batch_slopes(weights, rows)
        change = ((slopes - table[:, rows]) @ design.T).ravel()
        gradient = change / len(rows) + table_mean + problem.penalty.l2_gradient(weights) / problem.cases
        table[:, rows] = slopes
        table_mean += change / problem.cases
        weights = problem.penalty.shrink(weights - eta * gradient, eta / problem.cases)
        yield Step(weights, {"η": eta, "batch": len(rows)}, batch=rows, gradients={"corrected gradient": gradient})


SOLVER = Solver(
    "SAGA",
    saga,
    lambda settings, l1: shrunk(r"w - \eta \left(g_B(w) - a_B + \bar a\right)", l1),
    "SGD that remembers each row's last gradient a, and cancels the noise with it. A constant step then converges.",
    (*SETTINGS, SEED, REPEATS),
    max_iter=20_000,
    tolerance=1e-7,
    splits_objective=True,
    calmer=calmer,
)
