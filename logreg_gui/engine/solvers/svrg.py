"""SVRG: correct each batch's gradient by its error at a snapshot, where the full gradient is known."""

from collections.abc import Iterator
from itertools import islice
from math import ceil

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.setting import Setting
from logreg_gui.engine.solvers.base import Solver, Step, shrunk
from logreg_gui.engine.solvers.batches import REPEATS, SEED, batch_gradient, batches
from logreg_gui.engine.solvers.variance_reduction import SETTINGS, calmer, safe_step


def svrg(
    problem: Problem, start: Vector, batch: int, stepping: str, step: float, epochs: int, seed: int
) -> Iterator[Step]:
    eta = step if stepping == "fixed" else safe_step(problem, batch)
    dealt = batches(problem.cases, batch, seed)
    weights = start
    while True:
        snapshot = weights
        full = problem.at(snapshot).gradient / problem.cases
        for rows in islice(dealt, epochs * ceil(problem.cases / batch)):
            gradient = batch_gradient(problem, weights, rows) - batch_gradient(problem, snapshot, rows) + full
            weights = problem.penalty.shrink(weights - eta * gradient, eta / problem.cases)
            yield Step(weights, {"η": eta, "batch": len(rows)}, batch=rows, gradients={"corrected gradient": gradient})


EPOCHS = Setting("epochs", "Epochs", 1, "How often every row is dealt between two snapshots.", low=1, high=10)
SOLVER = Solver(
    "SVRG",
    svrg,
    lambda settings, l1: shrunk(r"w - \eta \left(g_B(w) - g_B(\tilde w) + g(\tilde w)/n\right)", l1),
    "SGD that takes the full gradient at a snapshot now and then, and cancels the noise with it.",
    (*SETTINGS, EPOCHS, SEED, REPEATS),
    max_iter=20_000,
    tolerance=1e-7,
    splits_objective=True,
    calmer=calmer,
)
