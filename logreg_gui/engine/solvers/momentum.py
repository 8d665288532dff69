"""Momentum: keep a share β of the last move. Nesterov's variant takes the gradient where that move would lead."""

from collections.abc import Iterator

import numpy as np

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.setting import Setting, Values
from logreg_gui.engine.solvers.base import Solver, Step, shrunk, step_size, stepping, to_safe_step


def momentum(problem: Problem, start: Vector, variant: str, beta: float, stepping: str, step: float) -> Iterator[Step]:
    eta = step if stepping == "fixed" else problem.safe_step
    rate = eta / problem.cases
    weights, velocity = start, np.zeros_like(start)
    while True:
        coasted = weights + beta * velocity
        gradient = problem.at(coasted if variant == "nesterov" else weights).gradient
        moved = problem.penalty.shrink(coasted - rate * gradient, rate)
        parts = {"velocity": coasted - weights, "gradient part": moved - coasted}
        weights, velocity = moved, moved - weights
        yield Step(weights, {"η": eta, "β": beta}, arrows=parts)


def rule(settings: Values, l1: bool) -> str:
    where = r"w + \beta v" if settings["variant"] == "nesterov" else "w"
    return shrunk(rf"w + \beta v - \frac{{\eta}}{{n}}\, g({where})", l1)


SOLVER = Solver(
    "Momentum",
    momentum,
    rule,
    "Gradient descent with inertia: it gathers speed along a valley, and may overshoot. v is the last move.",
    (
        Setting(
            "variant",
            "Variant",
            "heavy-ball",
            "Where the gradient is taken.",
            {"heavy-ball": "Heavy ball", "nesterov": "Nesterov"},
        ),
        Setting("beta", "β", 0.9, "The share of the last move that is kept.", high=0.999),
        stepping("safe", safe="Safe (1/L)", fixed="Fixed η"),
        step_size(1.0, "fixed"),
    ),
    max_iter=50_000,
    tolerance=1e-7,
    calmer=to_safe_step,
)
