"""What a solver is: a generator of accepted iterates, and a row that describes it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from logreg_gui.engine.arrays import Indices, Matrix, Vector
from logreg_gui.engine.setting import Setting, Values
from logreg_gui.engine.solvers.line_search import Search


@dataclass(slots=True, eq=False)
class Step:
    """One iterate, and what the solver had in mind. A run keeps the weights; the rest is replayed to be shown."""

    weights: Vector
    numbers: Mapping[str, float] = field(default_factory=dict)
    search: Search | None = None
    arrows: Mapping[str, Vector] = field(default_factory=dict)  # parts of the move, laid end to end
    curvature: Callable[[], Matrix] | None = None  # the Hessian that this step assumed
    target: Vector | None = None  # the bottom of its quadratic model
    batch: Indices | None = None
    batch_gradient: Vector | None = None
    companion: Vector | None = None  # a second sequence of weights


@dataclass(frozen=True)
class Solver:
    label: str
    iterate: Callable[..., Iterator[Step]]  # (problem, start, **settings); it returns when it can do no more
    rule: Callable[[Values, bool], str]  # the update in LaTeX, given the settings and whether there is an L1 term
    about: str
    settings: tuple[Setting, ...] = ()
    max_iter: int = 1_000
    tolerance: float = 1e-8
    seeded: bool = False  # takes `seed` and `budget` too
    companion: str = ""  # the name of its second sequence


def step_size(default: float, *when: str) -> Setting:
    about = "The learning rate, applied to the objective per row. Too small crawls; too large overshoots."
    return Setting("step", "η", default, about, low=1e-6, high=1e3, log=True, only_if=("stepping", when))


def stepping(default: str, **choices: str) -> Setting:
    return Setting("stepping", "Step", default, "How the length of each step is chosen.", choices)


def shrunk(update: str, l1: bool, threshold: str = r"\eta\lambda/n") -> str:
    """Write w ← update, through the soft threshold S where there is an L1 term."""
    return rf"w \leftarrow S_{{{threshold}}}\left({update}\right)" if l1 else rf"w \leftarrow {update}"
