"""What a solver is: a generator of accepted iterates, and a row that describes it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from logreg_gui.engine.arrays import Indices, Matrix, Vector
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.recurrence import Recurrence
from logreg_gui.engine.setting import Setting, Values
from logreg_gui.engine.solvers.line_search import Search


@dataclass(slots=True, eq=False)
class Step:
    """One iterate, and what the solver had in mind. A run keeps the weights; the rest is replayed to be shown."""

    weights: Vector
    numbers: Mapping[str, float] = field(default_factory=dict)
    search: Search | None = None
    arrows: Mapping[str, Vector] = field(default_factory=dict)  # parts of the move, laid end to end
    gradients: Mapping[str, Vector] = field(default_factory=dict)  # estimates per row, drawn beside the true one
    curvature: Callable[[], Matrix] | None = None  # the Hessian that this step assumed
    curvature_name: str = "quadratic model"
    target: Vector | None = None  # the bottom of its quadratic model
    batch: Indices | None = None
    companion: Vector | None = None  # a second sequence of weights
    residuals: Mapping[str, float] = field(default_factory=dict)  # norms to plot over the run
    seconds: float | None = None  # its compute time, where the driver's clock would count waiting too


BUSY = Step(np.empty(0))  # no step yet; a solver yields this to let the others have a turn


@dataclass(frozen=True)
class Calmer:
    """Settings under which a run that overshoots takes shorter steps."""

    label: str
    settings: Values


@dataclass(frozen=True, eq=False)
class Solver:
    """All that the rest of the program knows of a solver."""

    label: str
    iterate: Callable[..., Iterator[Step]]  # (problem, start, **settings); it returns when it can do no more
    rule: Callable[[Values, bool], str]  # the update in LaTeX, given the settings and whether there is an L1 term
    about: str
    settings: tuple[Setting, ...] = ()
    max_iter: int = 1_000
    tolerance: float = 1e-8
    calmer: Callable[[Problem, Values], Calmer | None] = lambda problem, settings: None
    short_label: str = ""  # for a name that goes on to list settings
    # Its step as a fixed linear rule, under those settings that make it one.
    recurrence: Callable[[Problem, Values], Recurrence | None] | None = None
    checks_each_step: bool = False  # it evaluates where it lands, and stops if it has not moved
    order: str = ""  # of convergence, where theory promises more than linear
    splits_objective: bool = False  # into rows, weights or two halves, which Firth's penalty does not allow
    takes_budget: bool = False  # is given the iteration limit as `budget`
    replayable: bool = True  # a second run takes the same steps
    sequences: tuple[str, str] = ("iterate", "companion")  # the names of its steps' `weights` and `companion`
    about_residuals: str = ""

    @property
    def seeded(self) -> bool:
        return any(setting.name == "seed" for setting in self.settings)


class SolverError(Exception):
    """Why a run could not go on, in words for the user, with the line of their source if there is one."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.message, self.line = message, line


class NotRunError(SolverError):
    """The user has not asked to run this code."""


def explained(error: BaseException) -> str:
    text = " ".join(str(error).split())[:300]
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def step_size(default: float, *when: str) -> Setting:
    about = "The learning rate, applied to the objective per row. Too small crawls; too large overshoots."
    return Setting("step", "η", default, about, low=1e-6, high=1e3, log=True, only_if=("stepping", when))


def stepping(default: str, **choices: str) -> Setting:
    return Setting("stepping", "Step", default, "How the length of each step is chosen.", choices)


def to_safe_step(problem: Problem, settings: Values) -> Calmer | None:
    """The calmer of a solver whose step is "fixed" or "safe"."""
    too_long = settings["stepping"] == "fixed" and float(settings["step"]) > problem.safe_step
    return Calmer("Use a safe step", {"stepping": "safe"}) if too_long else None


def shrunk(update: str, l1: bool, threshold: str = r"\eta\lambda/n") -> str:
    """Write w ← update, through the soft threshold S where there is an L1 term."""
    return rf"w \leftarrow S_{{{threshold}}}\left({update}\right)" if l1 else rf"w \leftarrow {update}"
