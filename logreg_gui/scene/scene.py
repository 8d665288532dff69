"""The Scene: one immutable value that holds everything the user has chosen.

The annotations are also the rules for a scene file, so a bad field is refused by name.
"""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, field

from logreg_gui.data.guessing import guess_positive
from logreg_gui.data.table import Rows, Table, Values
from logreg_gui.engine.setting import Value
from logreg_gui.engine.solvers.own.code import MAX_LETTERS, Code
from logreg_gui.limits import MAX_ITERATIONS, MAX_SOLVERS
from logreg_gui.scene.part import Count, Number, Part, Share
from logreg_gui.scene.view import Look, View

MIN_SAMPLE, MAX_SAMPLE = 4, 100_000  # every class has a point
MIN_KAPPA, MAX_KAPPA = 2, 1e6
MAX_STRENGTH = 1e12
MAX_LEFT_OUT = 100_000
MAX_LABEL = 60
MAX_ANNOTATIONS, MAX_STROKE = 200, 1_000  # marks in a scene, and places in one
MAX_GUESSES = 8
SOLVER_COLOURS = 9
MAX_POWER, MAX_FACTORS = 10, 6  # of one term
PENALTIES = {
    "none": "No penalty",
    "l2": "L2 (ridge)",
    "l1": "L1 (lasso)",
    "elasticnet": "Elastic net",
    "firth": "Firth",
}
MULTICLASS = {"softmax": "Softmax", "pivot": "Pivot", "ovr": "One-vs-rest"}

RowId = Annotated[int, Meta(ge=0, le=2**53)]


class Sample(Part, frozen=True):
    name: str = "blobs"
    size: Annotated[int, Meta(ge=MIN_SAMPLE, le=MAX_SAMPLE)] = 40
    noise: Share = 0.3
    kappa: Annotated[float, Meta(ge=MIN_KAPPA, le=MAX_KAPPA)] = 30.0  # of the sample that has one


class Factor(Part, frozen=True):
    """A column as it is, its power, its logarithm or its root."""

    column: str
    function: Literal["", "log", "sqrt"] = ""
    power: float = 1.0

    @property
    def is_plain(self) -> bool:
        return not self.function and self.power == 1

    @property
    def name(self) -> str:
        if self.function:
            return f"{self.function}({self.column})"
        return self.column if self.is_plain else f"{self.column}^{self.power:g}"


Term = Annotated[tuple[Factor, ...], Meta(min_length=1)]  # their product


class Grouping(Part, frozen=True):
    """The two columns of a file of successes out of trials. See scene/grouping.py."""

    successes: str
    other: str
    other_holds: Literal["trials", "failures"] = "trials"


class Data(Part, frozen=True):
    """A table, and the role of each column. `sources.table_data` builds one that is consistent."""

    table: Table
    target: str  # a column of categories
    inputs: Annotated[tuple[str, ...], Meta(min_length=1)]
    title: str = ""
    credit: str = ""
    sample: Sample | None = None  # what generated the table, if anything did
    original: Table | None = None  # a loaded table before any edit
    counts: str | None = None  # the column that says how many cases each row stands for; it may hold 0
    grouping: Grouping | None = None  # what the target and the counts were made from
    terms: tuple[Term, ...] = ()  # of linear features, made of all the inputs; by default each input as it is
    references: tuple[tuple[str, str], ...] = ()  # (column, level); by default a column's first level
    left_out: Annotated[tuple[RowId, ...], Meta(max_length=MAX_LEFT_OUT)] = ()  # rows that the fit does not see

    @property
    def kept(self) -> Rows:
        """Mark the rows that are not left out."""
        kept = np.ones(len(self.table), dtype=bool)
        kept[self.table.positions(np.array(self.left_out, dtype=np.int64))] = False
        return kept

    @property
    def row_counts(self) -> Values | None:
        """The cases in each row of the table, or None where every row is one. NaN is a missing count."""
        return None if self.counts is None else self.table[self.counts].values

    @property
    def unedited(self) -> Table:
        return self.table if self.original is None else self.original

    @property
    def classes(self) -> tuple[str, ...]:
        return self.table[self.target].levels or ()


class ModelSpec(Part, frozen=True):
    """The user's choice of features, penalty and likelihood. `analysis.model.Model` is built from it."""

    features: str = "linear"
    settings: dict[str, Value] = field(default_factory=dict)  # of the feature maps
    standardize: bool = True
    intercept: bool = True
    penalty: Literal["none", "l2", "l1", "elasticnet", "firth"] = "l2"
    strength: Annotated[float, Meta(ge=0, le=MAX_STRENGTH)] = 1.0
    l1_ratio: Share = 0.5
    link: str = "logit"
    multiclass: Literal["softmax", "pivot", "ovr"] = "softmax"
    multiclass_for_two: bool = False
    positive: str | None = None
    pivot: str | None = None
    balanced: bool = False
    holdout: Annotated[float, Meta(ge=0, le=0.5)] = 0.0

    def positive_among(self, classes: tuple[str, ...]) -> str | None:
        if len(classes) != 2 or self.multiclass_for_two:
            return None
        return self.positive if self.positive in classes else guess_positive(classes)

    @property
    def has_strength(self) -> bool:
        return self.penalty not in ("none", "firth")

    @property
    def lam(self) -> float:
        return self.strength if self.has_strength else 0.0

    @property
    def l1_share(self) -> float:
        return {"l1": 1.0, "elasticnet": self.l1_ratio}.get(self.penalty, 0.0)


class SolverSpec(Part, frozen=True):
    """One entry in the race. A limit or tolerance of None is the solver's own."""

    name: str = "newton"
    settings: dict[str, Value] = field(default_factory=dict)
    rule: Literal["gradient", "objective", "step"] = "gradient"
    tolerance: Share | None = None
    max_iter: Annotated[int, Meta(ge=1, le=MAX_ITERATIONS)] | None = None
    label: Annotated[str, Meta(max_length=MAX_LABEL)] = ""  # the user's name for the run
    colour: Annotated[int, Meta(ge=0, lt=SOLVER_COLOURS)] | None = None  # a place in the palette
    code: Code | None = None  # of the user's own solver
    draft: Annotated[str, Meta(max_length=MAX_LETTERS)] | None = None  # its source as edited, but not yet run


class Start(Part, frozen=True):
    """Where every solver begins."""

    kind: Literal["zero", "random", "custom"] = "zero"
    weights: tuple[Number, ...] = ()
    by_hand: bool = field(default=False, name="held")  # the user is fitting by hand, and the solvers wait


class Annotation(Part, frozen=True):
    """A pen's stroke, an arrow or a label, in the units of its plot's axes."""

    plot: str  # a name in the catalogue of plots, such as "boundary"
    places: Annotated[tuple[tuple[Number, Number], ...], Meta(min_length=1, max_length=MAX_STROKE)]
    kind: Literal["pen", "arrow", "label"] = "pen"
    text: Annotated[str, Meta(max_length=MAX_LABEL)] = ""
    axes: tuple[str, ...] = ()  # it shows only while the axes have these labels; by default, always
    with_answer: bool = False  # it was drawn on a revealed answer, so it is hidden while the question is open


class Guess(Part, frozen=True):
    """The boundary through two places. Over one input, the S-curve through two values with their probabilities."""

    axes: Annotated[tuple[str, ...], Meta(min_length=1, max_length=2)]  # it shows while these inputs are plotted
    first: tuple[Number, Number]
    second: tuple[Number, Number]


class Pin(Part, frozen=True):
    """A frozen Scene to compare with. It holds no pin itself."""

    scene: "Scene"
    position: Annotated[float, Meta(ge=0, le=1e18)] | None = None  # on its timeline; None is the end
    beside: bool = False  # otherwise it lies over the live plot


class Scene(Part, frozen=True):
    """All that is saved, undone and shown on a slide. Results are derived from it, and never stored in it."""

    data: Data
    model: ModelSpec = ModelSpec()
    solvers: Annotated[tuple[SolverSpec, ...], Meta(min_length=1, max_length=MAX_SOLVERS)] = (SolverSpec(),)
    selected: Count = 0
    start: Start = Start()
    seed: Count = 0
    view: View = View()
    look: Look = Look()
    annotations: Annotated[tuple[Annotation, ...], Meta(max_length=MAX_ANNOTATIONS)] = ()
    guesses: Annotated[tuple[Guess, ...], Meta(max_length=MAX_GUESSES)] = ()
    pin: Pin | None = None

    @property
    def axes(self) -> tuple[str, ...]:
        inputs = self.data.inputs
        chosen = (name for name in self.view.axes if name in inputs)
        return tuple(dict.fromkeys((*chosen, *inputs[:2])))[:2]

    @property
    def shows_scores(self) -> bool:
        """Whether the plot has each row at its score, and not at two of its inputs."""
        return len(self.data.inputs) > 2 and self.view.many_inputs == "scores" and not self.view.model_3d

    @property
    def active_classes(self) -> tuple[str, ...]:
        """A class without points is not in the model, unless there are too few classes to fit at all."""
        occurring = self.data.table[self.data.target].occurring
        return occurring if len(occurring) > 1 else self.data.classes

    @property
    def positive(self) -> str | None:
        """The class whose probability is modelled, or None unless the model has two classes."""
        return self.model.positive_among(self.active_classes)

    @property
    def suits_firth(self) -> bool:
        return self.positive is not None and self.model.link == "logit"

    @property
    def solver(self) -> SolverSpec:
        return self.solvers[self.selected]
