"""The parts of a Scene that say what is shown, and where the user is looking."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, field
from msgspec.structs import force_setattr

from logreg_gui.limits import MAX_ITERATIONS
from logreg_gui.scene.part import Count, Number, Part

MAX_SWEPT = 200  # values of one variable
Edges = tuple[Number, Number, Number, Number]  # left, right, bottom, top
Panel = Literal["boundary", "surface", "tabs", "chart"]
ChartName = Literal["convergence", "step", "odds", "path", "roc", "calibration", "margins"]
Tab = Literal["convergence", "step", "coefficients", "sweep", "quality"]
TABS: tuple[Tab, ...] = get_args(Tab)
PANELS: tuple[Panel, ...] = ("boundary", "surface", "tabs")


def drawable(edges: Edges) -> bool:
    """Whether floating point can tell a frame's pixels apart."""
    spans = edges[:2], edges[2:]
    return all(1e-13 * max(abs(low), abs(high)) + 1e-250 < high - low < 1e300 for low, high in spans)


class Swept(Part, frozen=True):
    """One of `variables.variables`, and its values: those listed, or else a range. An open end suits the Scene."""

    name: str
    low: Number | None = None
    high: Number | None = None
    count: Annotated[int, Meta(ge=1, le=MAX_SWEPT)] = 25
    values: Annotated[tuple[Number, ...], Meta(max_length=MAX_SWEPT)] = ()


class SweepSpec(Part, frozen=True):
    over: Annotated[tuple[Swept, ...], Meta(max_length=2)] = ()  # by default λ, if there is a penalty
    outcome: Literal["auto", "iterations", "passes", "gap", "floor", "objective", "heldout", "validation"] = "auto"
    limit: Annotated[int, Meta(ge=1, le=MAX_ITERATIONS)] | None = None  # for runs that have none of their own


Curve = Literal[
    "gap", "objective", "gradient", "distance", "ratio", "step", "weights", "norm", "heldout", "angle", "spectrum"
]


class View(Part, frozen=True):
    """What the plots show. Changing it is a step to undo."""

    axes: tuple[str, ...] = ()  # the plotted inputs; by default the first two
    slice_at: dict[str, Number] = field(default={}, name="held")  # the probe's and the slice's; by default the means
    many_inputs: Literal["scores", "slice"] = "scores"  # what the plot shows with more than two
    threshold: Annotated[float, Meta(ge=0.001, le=0.999)] = 0.5
    scale: Literal["probability", "predictor"] = "probability"
    slope: bool = False  # one input: also plot the curve's slope
    model_3d: bool = False
    surface_3d: bool = False
    plane: tuple[Count, Count] | None = None
    apart: bool = False
    overlay: bool = True
    curve: Curve = "gap"
    log_curve: bool | None = None  # by default, as suits the quantity
    log_clock: bool = False
    theory: bool = False
    sweep: SweepSpec = SweepSpec()
    clock: Literal["iteration", "passes", "seconds"] = "iteration"
    binary_boundaries: bool = False
    bayes: Literal["off", "plugin", "montecarlo", "moderated"] = "off"
    naive_bayes: Literal["off", "separate", "shared"] = "off"
    svm: bool = False
    svm_strength: Annotated[float, Meta(ge=1e-6, le=1e6)] = 1.0
    pull: bool = False
    least_squares: bool = False
    band: bool = True  # one input: the curve's confidence band, where it has one
    hidden: bool = False  # the class is guessing, so nothing shows the fit
    likelihood: bool = False  # each point's share of the loss, as a bar
    draw_again: bool = False


class Look(Part, frozen=True):
    """Where the user is looking. It is saved, but changing it is no step to undo."""

    frame: Edges | None = None
    surface_frame: Edges | None = None
    score_frame: Edges | None = None
    sheet: bool = False
    probe: bool = False
    panels: Annotated[tuple[Panel, ...], Meta(min_length=1)] = PANELS
    chart: ChartName = "roc"  # the plot in the panel of that name
    tab: Tab = "convergence"
    coefficients: Literal["table", "odds", "equation"] = "table"
    per_sd: bool = False  # the table's effects are per standard deviation
    profiled: str | None = None  # the coefficient whose profile is shown
    quality: Literal["scores", "roc", "calibration", "margins"] = "scores"

    def __post_init__(self) -> None:
        if self.surface_frame and not drawable(self.surface_frame):
            force_setattr(self, "surface_frame", None)  # the surface is then fitted to the paths
        if self.score_frame and not drawable(self.score_frame):
            force_setattr(self, "score_frame", None)
