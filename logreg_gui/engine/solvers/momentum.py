"""Momentum: keep a share β of the last move. Nesterov's variant takes the gradient where that move would lead."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.problem import Meter, Problem
from logreg_gui.engine.recurrence import Recurrence
from logreg_gui.engine.setting import Setting, Value, Values
from logreg_gui.engine.solvers.base import Solver, Step, shrunk, step_size, stepping, to_safe_step

MOST_KEPT = 0.999


def recurrence(problem: Problem, settings: Values) -> Recurrence:
    looks_ahead = settings["variant"] == "nesterov"
    if settings["stepping"] == "tuned":
        return tuned(problem, looks_ahead)
    eta = float(settings["step"]) if settings["stepping"] == "fixed" else problem.safe_step
    return Recurrence(eta, float(settings["beta"]), looks_ahead)


def tuned(problem: Problem, looks_ahead: bool) -> Recurrence:
    """Take the η and β that are best for curvatures from m* to L. It is told m*, which costs it nothing."""
    from logreg_gui.engine.optimum import find_optimum  # which is built on the solvers
    from logreg_gui.engine.spectrum import spectrum_at

    unmetered = replace(problem, meter=Meter())
    spectrum = spectrum_at(unmetered, find_optimum(unmetered))
    root = min(spectrum.smallest * problem.safe_step, 1.0) ** 0.5 if spectrum else 0.0  # of 1/κ
    shrinking = min((1 - root) / (1 + root), MOST_KEPT)
    if looks_ahead:
        return Recurrence(problem.safe_step, shrinking, looks_ahead)
    return Recurrence(problem.safe_step * (1 + shrinking) ** 2, shrinking**2)


def momentum(problem: Problem, start: Vector, **settings: Value) -> Iterator[Step]:
    chosen = recurrence(problem, settings)
    eta, beta = chosen.eta, chosen.beta
    rate = eta / problem.cases
    weights, velocity = start, np.zeros_like(start)
    while True:
        coasted = weights + beta * velocity
        gradient = problem.at(coasted if chosen.looks_ahead else weights).gradient
        moved = problem.penalty.shrink(coasted - rate * gradient, rate)
        parts = {"velocity": coasted - weights, "gradient part": moved - coasted}
        velocity = moved - weights
        weights = moved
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
        Setting(
            "beta",
            "β",
            0.9,
            "The share of the last move that is kept.",
            high=MOST_KEPT,
            only_if=("stepping", ("safe", "fixed")),
        ),
        stepping("safe", safe="Safe (1/L)", fixed="Fixed η", tuned="η and β from κ"),
        step_size(1.0, "fixed"),
    ),
    max_iter=50_000,
    tolerance=1e-7,
    calmer=to_safe_step,
    recurrence=recurrence,
)
