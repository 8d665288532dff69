"""The one loop that runs any solver: it records iterates, applies the stopping rule and names the outcome."""

from collections.abc import Generator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from math import isfinite

import numpy as np

from logreg_gui.checkpoint import CancelledError, compute_clock
from logreg_gui.engine.arrays import Indices, Matrix, Vector, norm
from logreg_gui.engine.optimum import Optimum
from logreg_gui.engine.problem import Meter, Point, Problem
from logreg_gui.engine.recurrence import Recurrence
from logreg_gui.engine.setting import Values, resolved
from logreg_gui.engine.solvers.base import BUSY, NotRunError, Solver, SolverError, Step, explained
from logreg_gui.engine.solvers.batches import REPEATS
from logreg_gui.limits import MAX_MAGNITUDE, MAX_STORED_WEIGHTS, InputError

STOPPING_RULES = {"gradient": "Gradient norm", "objective": "Change of objective", "step": "Length of step"}
CONVERGED_WITHIN = 1e-6
BLOWN_UP = 1e6  # times the objective at the start
Stride = tuple[Vector, list[Step | None]]


class Outcome(StrEnum):
    CONVERGED = "converged"
    MAX_ITER = "max_iter"
    STALLED = "stalled"
    DIVERGED = "diverged"
    SEPARATED = "separated"
    FAILED = "failed"
    NOT_RUN = "not_run"


class Ending(StrEnum):
    """Why the loop stopped. Whether that was at the optimum is another question."""

    RULE = "rule"
    LIMIT = "limit"
    NO_PROGRESS = "no progress"
    BLEW_UP = "blew up"
    FAILED = "failed"
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Plan:
    """All that decides a run, but for the problem and the start."""

    solver: Solver
    settings: Values = field(default_factory=dict)
    rule: str = "gradient"
    tolerance: float | None = None
    max_iter: int | None = None

    @property
    def threshold(self) -> float:
        return self.solver.tolerance if self.tolerance is None else self.tolerance

    def limit(self, weights: int) -> int:
        return min(self.max_iter or self.solver.max_iter, MAX_STORED_WEIGHTS // weights)

    def recurrence(self, problem: Problem) -> Recurrence | None:
        rule = self.solver.recurrence
        return rule(problem, resolved(self.solver.settings, self.settings)) if rule else None


@dataclass(frozen=True)
class Fault:
    """Why a solver could not go on. The line is one of the user's source."""

    message: str
    line: int | None = None


@dataclass(frozen=True, eq=False)
class Run:
    """The iterates so far, a row for each, the start included."""

    plan: Plan
    weights: Matrix
    objective: Vector
    gradient_norm: Vector
    passes: Vector
    seconds: Vector
    ending: Ending | None
    fault: Fault | None = None

    @property
    def iterations(self) -> int:
        return len(self.objective) - 1

    def rows(self, at: Indices) -> "Run":
        figures = self.objective[at], self.gradient_norm[at], self.passes[at], self.seconds[at]
        return Run(self.plan, self.weights[at], *figures, self.ending, self.fault)

    @property
    def runs_away(self) -> bool:
        """An orbit that stays bounded has not diverged, however high the limit happens to catch it."""
        objective = self.objective
        if self.ending is not Ending.LIMIT:
            return self.ending is Ending.BLEW_UP or objective[-1] > 2 * objective[0]
        recent = objective[-12:]
        # Two steps apart, since overshooting alternates between two sides of a valley.
        still_growing = len(recent) > 2 and (recent[2:] > 1.01 * recent[:-2]).all()
        return bool(still_growing and objective[-1] > 2 * objective[0])

    def disproves(self, optimum: Optimum) -> bool:
        return not optimum.separation and self.objective[-1] < (1 - CONVERGED_WITHIN) * optimum.objective

    def outcome(self, optimum: Optimum) -> Outcome:
        if self.fault:
            return Outcome.NOT_RUN if self.ending is Ending.NOT_RUN else Outcome.FAILED
        if optimum.separation:
            return Outcome.SEPARATED
        if optimum.certain and abs(self.objective[-1] - optimum.objective) <= CONVERGED_WITHIN * optimum.objective:
            return Outcome.CONVERGED
        if self.runs_away:
            return Outcome.DIVERGED
        return Outcome.MAX_ITER if self.ending is Ending.LIMIT else Outcome.STALLED


def lockstep(problem: Problem, start: Vector, plan: Plan) -> Generator[Stride | None, None, None]:
    """Yield a copy of the weights, and the step of each independent part; or None while the solver is busy.

    A part that has finished stands still.
    """
    solver, parts = plan.solver, problem.parts
    if solver.splits_objective and problem.penalty.firth:
        raise SolverError("it cannot minimise Firth's penalty, which ties all rows and weights together")
    settings = resolved(solver.settings, plan.settings)
    if solver.seeded:
        settings.pop(REPEATS.name, None)
    if solver.takes_budget:
        settings["budget"] = plan.limit(problem.size)
    latest = np.split(start, len(parts))
    running = [solver.iterate(part, first.copy(), **settings) for part, first in zip(parts, latest)]
    while True:
        steps = []
        for part in running:
            while (step := next(part, None)) is BUSY:
                yield None
            steps.append(step)
        if not any(steps):
            return
        latest = [step.weights if step else weights for step, weights in zip(steps, latest)]
        yield np.concatenate(latest), steps


class Driver:
    """Runs one solver a step at a time, so that several can share a thread. Whatever it raises ends only its run."""

    def __init__(self, problem: Problem, start: Vector, plan: Plan) -> None:
        self._problem, self._plan, self._meter = problem, plan, Meter()
        self._steps = lockstep(replace(problem, meter=self._meter), start, plan)
        self._limit = plan.limit(problem.size)
        self._weights, self._figures = np.empty((64, problem.size)), np.empty((64, 4))
        self._count, self._seconds = 0, 0.0
        self.ending: Ending | None = None
        self._fault: Fault | None = None
        self._record(start, problem.at(start))

    def advance(self) -> None:
        began = compute_clock()
        try:
            stride = next(self._steps)
            if stride:
                timed = [step.seconds for step in stride[1] if step and step.seconds is not None]
                self._seconds += sum(timed) if timed else compute_clock() - began
                self._record(stride[0], self._evaluated(*stride))
        except StopIteration:
            self.ending = Ending.NO_PROGRESS
        except CancelledError:
            raise
        except SolverError as error:
            self._fault = Fault(error.message, error.line)
            self.ending = Ending.NOT_RUN if isinstance(error, NotRunError) else Ending.FAILED
        except Exception as error:
            self._fault = Fault(str(error) if isinstance(error, InputError) else explained(error))
            self.ending = Ending.FAILED
        if self.ending:
            self._steps.close()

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
        weights = self._weights[: self._count]
        return Run(self._plan, weights, objective, gradient_norm, passes, seconds, self.ending, self._fault)

    def _evaluated(self, weights: Vector, steps: list[Step | None]) -> Point:
        """Reuse what a line search found. An evaluation made only for the plots is neither a pass nor compute time."""
        step = steps[0] if len(steps) == 1 else None
        found = step.search.found if step and step.search else None
        return found if step and found and found.weights is step.weights else self._problem.at(weights)

    def _record(self, weights: Vector, point: Point) -> None:
        k, gradient_norm = self._count, self._problem.gradient_norm(point)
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
        if not finite or point.objective > BLOWN_UP * max(self._figures[0, 0], self._problem.cases):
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
