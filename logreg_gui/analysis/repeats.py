"""A stochastic run over several seeds, thinned to the same iterations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from logreg_gui.analysis.model import Model
from logreg_gui.engine.arrays import Indices, Vector
from logreg_gui.engine.driver import Driver, Ending, Plan, Run

MOST_KEPT = 600  # iterates of each seed
MOST_WEIGHTS_KEPT = 200_000


@dataclass(frozen=True, eq=False)
class Repeats:
    """The seeds that have finished. Row k of each run is iteration `iterations[k]`, or its last if it ended sooner."""

    iterations: Indices
    runs: tuple[Run, ...]

    def clock(self, unit: str) -> Vector:
        """Return the time of each row: the median over the seeds that got that far."""
        if unit == "iteration":
            return self.iterations.astype(float)
        times = np.array([run.passes if unit == "passes" else run.seconds for run in self.runs])
        still_going = np.diff(times, prepend=-1) > 0
        still_going |= ~still_going.any(axis=0)
        return np.maximum.accumulate(np.nanmedian(np.where(still_going, times, np.nan), axis=0))


def spread(values: Sequence[Vector]) -> tuple[Vector, Vector, Vector]:
    """Return the lowest, the median and the highest of a quantity that is given for each seed."""
    return np.min(values, axis=0), np.median(values, axis=0), np.max(values, axis=0)


def repeat(model: Model, start: Vector, plan: Plan, count: int) -> Iterator[Repeats | None]:
    """Run the plan's seed and those after it, and yield after each."""
    kept: Indices | None = None
    runs, longest = list[Run](), 0
    for offset in range(count):
        seed = int(plan.settings.get("seed", 0)) + offset
        driver = Driver(model.problem, start, replace(plan, settings={**plan.settings, "seed": seed}))
        while driver.ending is None:
            driver.advance()
            yield None
        run = driver.run
        if kept is None:
            kept = _kept_iterations(run.iterations, plan.limit(model.problem.size), model.problem.size)
        runs.append(run.rows(np.minimum(kept, run.iterations)))
        longest = max(longest, run.iterations)
        reached = np.arange(np.searchsorted(kept, longest) + 1)
        yield Repeats(np.minimum(kept[reached], longest), tuple(each.rows(reached) for each in runs))
        if run.ending in (Ending.FAILED, Ending.NOT_RUN):
            return


def _kept_iterations(typical: int, limit: int, weights: int) -> Indices:
    """They suit a linear axis and a logarithmic one.

    The noise rises and falls with each pass, so even spacing could keep only its highs or only its lows.
    """
    most = min(MOST_KEPT, MOST_WEIGHTS_KEPT // weights)
    if limit <= most:
        return np.arange(limit + 1)
    half = most // 2
    shares = (np.arange(half) + np.random.default_rng(0).random(half)) / half
    return np.unique(np.concatenate([[0, typical, limit], typical * shares, limit**shares]).round().astype(int))
