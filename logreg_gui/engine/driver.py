"""The one loop that runs any solver: it records iterates, applies the stopping rule and names the outcome."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import zip_longest
from math import isfinite

import numpy as np

from logreg_gui.checkpoint import compute_clock
from logreg_gui.engine.arrays import Matrix, Vector, norm
from logreg_gui.engine.optimum import Optimum
from logreg_gui.engine.problem import Meter, Problem
from logreg_gui.engine.setting import Values, resolved
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.engine.solvers.base import Step
from logreg_gui.limits import MAX_MAGNITUDE, MAX_STORED_WEIGHTS

STOPPING_RULES = {"gradient": "Gradient norm", "objective": "Change of objective", "step": "Length of step"}
CONVERGED_WITHIN = 1e-6
BLOWN_UP = 1e6  # times the objective at the start


class Outcome(StrEnum):
    CONVERGED = "converged"
    MAX_ITER = "max_iter"
    STALLED = "stalled"
    DIVERGED = "diverged"
    SEPARATED = "separated"


class Ending(StrEnum):
    """Why the loop stopped. Whether that was at the optimum is another question."""

    RULE = "rule"
    LIMIT = "limit"
    NO_PROGRESS = "no progress"
    BLEW_UP = "blew up"


@dataclass(frozen=True)
class Plan:
    solver: str = "newton"
    settings: Values = field(default_factory=dict)
    rule: str = "gradient"
    tolerance: float | None = None
    max_iter: int | None = None
    seed: int = 0

    @property
    def threshold(self) -> float:
        return SOLVERS[self.solver].tolerance if self.tolerance is None else self.tolerance

    def limit(self, weights: int) -> int:
        return min(self.max_iter or SOLVERS[self.solver].max_iter, MAX_STORED_WEIGHTS // weights)


@dataclass(frozen=True, eq=False)
class Run:
    """The iterates so far, the start included."""

    plan: Plan
    weights: Matrix
    objective: Vector
    gradient_norm: Vector
    passes: Vector
    seconds: Vector
    ending: Ending | None

    @property
    def iterations(self) -> int:
        return len(self.objective) - 1

    def disproves(self, optimum: Optimum) -> bool:
        return not optimum.separation and self.objective[-1] < (1 - CONVERGED_WITHIN) * optimum.objective

    def outcome(self, optimum: Optimum) -> Outcome:
        if optimum.separation:
            return Outcome.SEPARATED
        if optimum.certain and abs(self.objective[-1] - optimum.objective) <= CONVERGED_WITHIN * optimum.objective:
            return Outcome.CONVERGED
        if self.ending is Ending.BLEW_UP or (self.objective[-1] > 2 * self.objective[0] and self.iterations > 1):
            return Outcome.DIVERGED
        return Outcome.MAX_ITER if self.ending is Ending.LIMIT else Outcome.STALLED


def lockstep(problem: Problem, start: Vector, plan: Plan) -> Iterator[tuple[Vector, list[Step | None]]]:
    """Yield the weights, and the step of each independent part. A part that has finished stands still."""
    solver, parts = SOLVERS[plan.solver], problem.parts
    settings = resolved(solver.settings, plan.settings)
    if solver.seeded:
        settings |= {"seed": plan.seed, "budget": plan.limit(problem.size)}
    latest = np.split(start, len(parts))
    for steps in zip_longest(*(solver.iterate(part, first, **settings) for part, first in zip(parts, latest))):
        latest = [step.weights if step else weights for step, weights in zip(steps, latest)]
        yield latest[0] if len(parts) == 1 else np.concatenate(latest), list(steps)


class Driver:
    """Runs one solver a step at a time, so that several can share a thread."""

    def __init__(self, problem: Problem, start: Vector, plan: Plan) -> None:
        self._problem, self._plan, self._meter = problem, plan, Meter()
        self._steps = lockstep(replace(problem, meter=self._meter), start, plan)
        self._limit = plan.limit(problem.size)
        self._weights, self._figures = np.empty((64, problem.size)), np.empty((64, 4))
        self._count, self._seconds = 0, 0.0
        self.ending: Ending | None = None
        self._record(start)

    def advance(self) -> None:
        began = compute_clock()
        step = next(self._steps, None)
        self._seconds += compute_clock() - began
        if step is None:
            self.ending = Ending.NO_PROGRESS
        else:
            self._record(step[0])

    @property
    def iterations(self) -> int:
        return self._count - 1

    def finish(self) -> Run:
        while self.ending is None:
            self.advance()
        return self.run

    @property
    def run(self) -> Run:
        """Rows once written never change, so these views are safe to read from another thread."""
        objective, gradient_norm, passes, seconds = self._figures[: self._count].T
        return Run(self._plan, self._weights[: self._count], objective, gradient_norm, passes, seconds, self.ending)

    def _record(self, weights: Vector) -> None:
        # An evaluation made only for the plots counts as neither a pass nor compute time.
        last, k = self._meter.last, self._count
        point = last if last is not None and last.weights is weights else self._problem.at(weights)
        gradient_norm = self._problem.gradient_norm(point)
        finite = point.objective < MAX_MAGNITUDE and isfinite(gradient_norm) and norm(weights) < 1e150
        if k and not finite:
            self.ending = Ending.BLEW_UP
            return
        if k == len(self._weights):
            self._weights, self._figures = (
                np.concatenate([a, np.empty_like(a)]) for a in (self._weights, self._figures)
            )
        self._weights[k] = weights
        self._figures[k] = point.objective, gradient_norm, self._meter.passes, self._seconds
        self._count += 1
        if not finite or point.objective > BLOWN_UP * max(self._figures[0, 0], self._problem.rows):
            self.ending = Ending.BLEW_UP
        elif self._progress(k) <= self._plan.threshold:
            self.ending = Ending.RULE
        elif k == self._limit:
            self.ending = Ending.LIMIT

    def _progress(self, k: int) -> float:
        if self._plan.rule == "gradient":
            return self._figures[k, 1]
        if k == 0:
            return np.inf
        if self._plan.rule == "step":
            return norm(self._weights[k] - self._weights[k - 1])
        return abs(self._figures[k, 0] - self._figures[k - 1, 0]) / max(self._figures[k, 0], 1.0)
