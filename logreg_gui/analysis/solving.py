"""A model's runs and its optimum, and the time that a run's iterates stand at."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from logreg_gui.analysis.model import Model
from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.driver import Driver, Plan, Run
from logreg_gui.engine.optimum import Optimum, find_optimum
from logreg_gui.scene.race import settings_of, solver_of
from logreg_gui.scene.scene import SolverSpec


def plan(spec: SolverSpec) -> Plan:
    return Plan(solver_of(spec), settings_of(spec), spec.rule, spec.tolerance, spec.max_iter)


def run(model: Model, start: Vector, plan: Plan, by_hand: bool = False) -> Iterator[Run]:
    """Yield the run after each step. While the user fits by hand, the solver waits at the start."""
    driver = Driver(model.problem, start, plan)
    yield driver.run
    while driver.ending is None and not by_hand:
        driver.advance()
        yield driver.run


def optimum(model: Model) -> Optimum:
    return find_optimum(model.problem)


def checked(found: Optimum, runs: tuple[Run, ...]) -> Optimum:
    """A run that gets lower shows that rounding has hidden the true optimum."""
    return replace(found, certain=False) if found.certain and any(run.disproves(found) for run in runs) else found


def best_weights(found: Optimum, selected: Run) -> Vector:
    """Return the optimum, on which all statistics rest; where there is none, the last iterate."""
    return selected.weights[-1] if found.separation else found.weights


def clock(run: Run, unit: str) -> Vector:
    """Return each iterate's time on the timeline."""
    if unit == "iteration":
        return np.arange(len(run.objective), dtype=float)
    return run.passes if unit == "passes" else run.seconds


def iteration_at(run: Run, unit: str, position: float | None) -> int:
    if position is None:
        return run.iterations
    if unit == "iteration":
        return min(int(position), run.iterations)
    return max(int(np.searchsorted(clock(run, unit), position, side="right")) - 1, 0)
