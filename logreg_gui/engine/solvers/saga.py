"""SAGA: correct each batch's gradient by what the same rows gave when they were last seen."""

from collections.abc import Iterator

import numpy as np

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.solvers.base import Solver, Step, shrunk
from logreg_gui.engine.solvers.batches import MOST_DEALT, REPEATS, SEED, batches
from logreg_gui.engine.solvers.variance_reduction import SETTINGS, calmer, safe_step


def saga(problem: Problem, start: Vector, batch: int, stepping: str, step: float, seed: int) -> Iterator[Step]:
    eta = step if stepping == "fixed" else safe_step(problem, batch)
    # A row's gradient is its slope times its terms, so the table needs only the slopes.
    # Where counted rows stand for too many cases to list, the cases of a row share one entry.
    shared = problem.counts if problem.cases > MOST_DEALT else None
    table = np.zeros((problem.shape[0], problem.cases if shared is None else problem.rows))
    weights, table_mean = start, np.zeros_like(start)
    for rows in batches(problem.cases, batch, seed):
        design, slopes = problem.batch_slopes(weights, rows)
        entries = rows if shared is None else problem.rows_of(rows)
        differences = slopes - table[:, entries]
        change = (differences @ design.T).ravel()
        gradient = change / len(rows) + table_mean + problem.penalty.l2_gradient(weights) / problem.cases
        if shared is not None:
            _, same, repeats = np.unique(entries, return_inverse=True, return_counts=True)
            change = (differences * (shared[entries] / repeats[same]) @ design.T).ravel()
        table[:, entries] = slopes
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
