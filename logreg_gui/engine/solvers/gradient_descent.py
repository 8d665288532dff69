"""Gradient descent: w ← w − (η/n)·g. With an L1 term it is the proximal gradient method, ISTA."""

from collections.abc import Iterator
from functools import partial

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.problem import Point, Problem
from logreg_gui.engine.recurrence import Recurrence
from logreg_gui.engine.setting import Values
from logreg_gui.engine.solvers import line_search
from logreg_gui.engine.solvers.base import Solver, Step, shrunk, step_size, stepping, to_safe_step


def downhill(problem: Problem, here: Point, eta: float) -> Vector:
    rate = eta / problem.cases
    return problem.penalty.shrink(here.weights - rate * here.gradient, rate)


def gradient_descent(problem: Problem, start: Vector, stepping: str, step: float) -> Iterator[Step]:
    here = problem.at(start)
    eta = step if stepping == "fixed" else problem.safe_step
    while True:
        path = partial(downhill, problem, here)
        if stepping == "backtracking":  # try a longer step than the last, so that η can grow as well as shrink
            search = line_search.backtrack(problem, here, path, 2 * eta, sufficient=0.3)
        elif stepping == "exact":
            search = line_search.along(problem, here, -problem.subgradient(here) / problem.cases, eta, exact=True)
        else:
            search = line_search.fixed(problem, here, path, eta)
        if search.found is None:
            return
        here, eta = search.found, search.length
        yield Step(here.weights, {"η": eta}, search)


def recurrence(problem: Problem, settings: Values) -> Recurrence | None:
    if settings["stepping"] == "safe":
        return Recurrence(problem.safe_step)
    return Recurrence(float(settings["step"])) if settings["stepping"] == "fixed" else None


SOLVER = Solver(
    "Gradient descent",
    gradient_descent,
    lambda settings, l1: shrunk(r"w - \frac{\eta}{n}\, g", l1),
    "Steps straight downhill. Each step is cheap, but a narrow valley makes it zigzag.",
    (
        stepping("backtracking", backtracking="Backtracking", exact="Exact search", safe="Safe (1/L)", fixed="Fixed η"),
        step_size(1.0, "fixed"),
    ),
    max_iter=20_000,
    tolerance=1e-7,
    short_label="GD",
    calmer=to_safe_step,
    recurrence=recurrence,
    checks_each_step=True,
)
