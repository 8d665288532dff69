"""What the window, the command line or the API asks for, and the immutable answer."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from logreg_gui.analysis import derived
from logreg_gui.analysis.model import Model
from logreg_gui.engine.driver import Outcome, Run
from logreg_gui.engine.optimum import Optimum
from logreg_gui.runtime.derived import Answer, Derived
from logreg_gui.runtime.scheduler import Scheduler
from logreg_gui.scene.improvising import linked_pin
from logreg_gui.scene.race import run_names
from logreg_gui.scene.scene import Scene

T = TypeVar("T")
RACE = derived.RUNS, derived.ACCURACY, derived.OPTIMUM, derived.BEST_WEIGHTS
# Without these the main plot is empty, and the optimum can take seconds.
BEFORE_THE_OPTIMUM = derived.SCORE_PLANE, derived.SCORE_FRAME, derived.ROWS_ON_SLICE


@dataclass(frozen=True)
class Request:
    """A Scene, and the results that are wanted of it: the race, and whatever else is in view."""

    scene: Scene
    also: tuple[Derived[Any], ...] = ()
    gesture: bool = False  # the mouse is down, so the plane holds still
    map_aspect: float = 1.0  # width / height of the decision boundary's plot
    surface_aspect: float = 1.4
    position: float | None = None  # on the timeline; None is the end
    sweep_stopped: bool = False  # the user has stopped it where it is
    race: bool = True  # otherwise no solver runs unless a result in `also` reads it
    refits: int = 0  # the loss surface keeps its frame until this changes

    @cached_property
    def pinned(self) -> "Request | None":
        return Request(linked_pin(self.scene), map_aspect=self.map_aspect) if self.scene.pin else None

    @property
    def wanted(self) -> tuple[Derived[Any], ...]:
        early = (result for result in self.also if result in BEFORE_THE_OPTIMUM)
        return tuple(dict.fromkeys([derived.RUNS, *early, *RACE, *self.also])) if self.race else self.also

    @property
    def lead(self) -> Derived[Any]:
        return derived.RUN[self.scene.selected] if self.race else derived.MODEL


@dataclass(frozen=True, eq=False)
class Results(Answer[Request]):
    """The values of the rows of `derived`, by row: `results.get(derived.QUALITY)`."""

    carried: frozenset[Derived[Any]] = frozenset()  # these values are still an earlier Scene's

    @classmethod
    def of(cls, answer: Answer[Request], earlier: "Results | None" = None) -> "Results":
        """What is not ready is taken from the earlier results, where that makes sense, so that no view goes blank."""
        results = cls(answer.request, answer.values, answer.trouble, answer.lead_done, answer.whole, answer.settled)
        if earlier is None or answer.trouble or earlier.layout != results.layout:
            return results
        missing = (result for result in answer.request.wanted if result not in answer.values)
        carried = {result: earlier[result] for result in missing if result in earlier.values}
        return replace(results, values={**answer.values, **carried}, carried=frozenset(carried))

    def get(self, result: Derived[T]) -> T | None:
        return self.values.get(result)

    def __getitem__(self, result: Derived[T]) -> T:
        return self.values[result]

    def is_fresh(self, result: Derived[Any]) -> bool:
        return self.trouble is not None or (result in self.values and result not in self.carried)

    @property
    def scene(self) -> Scene:
        return self.request.scene

    @property
    def layout(self) -> object:
        return self.get(derived.LAYOUT)

    @property
    def model(self) -> Model | None:
        return self.get(derived.MODEL)

    @property
    def runs(self) -> tuple[Run, ...]:
        return self.get(derived.RUNS) or ()

    @property
    def run(self) -> Run:
        return self.runs[self.scene.selected]

    @cached_property
    def names(self) -> list[str]:
        """The runs' names, for every legend, sentence and export."""
        return run_names(self.scene.solvers, self.model.problem.cases if self.model else None)

    @property
    def optimum(self) -> Optimum | None:
        return self.get(derived.OPTIMUM)

    def outcome(self, run: Run) -> Outcome | None:
        """Return None until both the run and the optimum are final."""
        return run.outcome(self.optimum) if run.ending and self.optimum and self.is_fresh(derived.OPTIMUM) else None


def analyse(request: Request, scheduler: Scheduler | None = None) -> Results:
    """Compute all that is wanted, on the calling thread. If nothing can be fitted, `trouble` says why."""
    with np.errstate(all="ignore"):  # a diverging solver overflows, and its run says so
        return Results.of((scheduler or Scheduler()).finish(request))


def fitted(request: Request, scheduler: Scheduler | None = None) -> Results:
    """As `analyse`, but trouble is raised."""
    results = analyse(request, scheduler)
    if results.trouble:
        raise results.trouble
    return results
