"""What is kept of one run of a sweep: its outcomes, and enough of its iterates to draw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from logreg_gui.analysis.measures import envelope, gaps
from logreg_gui.analysis.verdict import failure
from logreg_gui.analysis.viewpoint import thinned
from logreg_gui.engine.arrays import Indices, Matrix, Vector
from logreg_gui.engine.driver import Ending, Outcome, Run
from logreg_gui.engine.optimum import Optimum

COLUMNS = 250
STEPS_ON_PATH, STEPS_OF_A_WANDERER = 30, 6


@dataclass(frozen=True)
class Measure:
    title: str
    label: str  # of its axis
    log: bool = True
    missing: str = "no value"  # what it means that a member has none


MEASURES = {
    "iterations": Measure("Iterations to tolerance", "iterations", missing="tolerance not reached"),
    "passes": Measure("Passes to tolerance", "passes", missing="tolerance not reached"),
    "gap": Measure("Final gap", "final gap", missing="no optimum"),
    "floor": Measure("Noise floor", "noise floor (gap)", missing="no optimum"),
    "objective": Measure("Final objective", "final objective", log=False),
    "heldout": Measure("Held-out loss", "held-out loss", log=False, missing="nothing held out"),
    "validation": Measure("Cross-validated loss", "CV loss", log=False, missing="no optimum in a fold"),
}


@dataclass(frozen=True, eq=False)
class Trace:
    """A run's curves, thinned with their envelope, and the first steps and the end of its path."""

    # The objective and, where they exist, the gap and the held-out loss: points × (iteration, passes, value).
    curves: dict[str, Matrix]
    path: Matrix


@dataclass(frozen=True, eq=False)
class Member:
    """Over several seeds, the status, the counts and the trace are the first seed's."""

    status: Outcome
    iterations: int = 0
    objective: float = np.nan
    outcomes: dict[str, list[float]] = field(default_factory=dict)  # by measure, for each seed; NaN where it has none
    trace: Trace | None = None
    fault: str = ""

    @classmethod
    def of(cls, run: Run, optimum: Optimum, heldout: Callable[[Matrix], Vector] | None, traced: bool) -> "Member":
        status = run.outcome(optimum)
        if run.fault:
            return cls(
                status, run.iterations, float(run.objective[-1]), fault=failure(run.plan.solver.label, run) or ""
            )
        arrived = run.ending is Ending.RULE or (run.ending is Ending.NO_PROGRESS and status is Outcome.CONVERGED)
        outcomes = {"objective": run.objective[-1]}
        if arrived:
            outcomes |= {"iterations": run.iterations, "passes": run.passes[-1]}
        if not optimum.separation:
            late = gaps(run.objective[len(run.objective) // 2 :], optimum)
            outcomes |= {"gap": late[-1], "floor": late[-1] if arrived else late.mean()}
        if heldout:
            outcomes["heldout"] = heldout(run.weights[-1:])[0]
        listed = {name: [float(outcomes.get(name, np.nan))] for name in MEASURES if name != "validation"}
        trace = _trace(run, optimum, heldout) if traced else None
        return cls(status, run.iterations, float(run.objective[-1]), listed, trace)

    def spread(self, measure: str) -> tuple[float, float, float]:
        """Return the lowest, the median and the highest over the seeds. A seed without a value counts as highest."""
        values = sorted(np.inf if value != value else value for value in self.outcomes.get(measure, [np.nan]))
        middle = len(values) // 2
        return values[0], (values[middle] + values[~middle]) / 2, values[-1]


def over_seeds(members: Sequence[Member]) -> Member:
    first = members[0]
    outcomes = {name: [each.outcomes.get(name, [np.nan])[0] for each in members] for name in first.outcomes}
    return Member(first.status, first.iterations, first.objective, outcomes, first.trace, first.fault)


def _trace(run: Run, optimum: Optimum, heldout: Callable[[Matrix], Vector] | None) -> Trace:
    steps = np.arange(len(run.objective))

    def curve(at: Indices, values: Vector) -> Matrix:
        return np.column_stack([at, run.passes[at], values])

    at, end = steps[:COLUMNS], len(steps)
    while end > COLUMNS:  # the plot may show the whole run, or any first part of it
        at, end = np.union1d(at, envelope(steps[:end], run.objective[:end], COLUMNS)), end // 3
    curves = {"objective": curve(at, run.objective[at])}
    if not optimum.separation:
        curves["gap"] = curve(at, gaps(run.objective[at], optimum))
    sparse = thinned(len(steps), 2 * STEPS_ON_PATH)
    if heldout:
        curves["heldout"] = curve(sparse, np.concatenate([heldout(run.weights[k : k + 1]) for k in sparse]))
    # A steady descent can be drawn with gaps. An orbit or noise cannot, and would only hide the others.
    if (np.diff(run.objective[STEPS_ON_PATH:]) <= 1e-9 * run.objective[0]).all():
        return Trace(curves, run.weights[sparse])
    return Trace(curves, run.weights[: STEPS_ON_PATH if run.ending is Ending.RULE else STEPS_OF_A_WANDERER])
