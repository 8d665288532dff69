"""A lesson: slides, each a live Scene with a few sentences."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from logreg_gui.scene.part import Count, Number, Part
from logreg_gui.scene.scene import Scene

MAX_CONTROLS, MAX_GOALS = 40, 10
MODEL_CAMERA, SURFACE_CAMERA = (-0.6, 0.5), (-0.5, 0.6)

Time = Annotated[float, Meta(ge=0, le=1e18)]
Camera = tuple[Number, Annotated[float, Meta(ge=0, le=1.6)]]  # turn and tilt, in radians
Measure = Literal[
    "held-out-loss",
    "held-out-accuracy",
    "held-out-auc",
    "loss",
    "accuracy",
    "weights",
    "nonzero-weights",
    "steps",
    "passes",
    "gap",
]
Fixed = Literal["model", "solver"]
Relation = Literal["under", "at most", "at least", "over"]


class Goal(Part, frozen=True):
    """One condition of a homework, such as a held-out loss under 0.3."""

    measure: Measure
    relation: Relation
    bound: Number


class Slide(Part, frozen=True):
    """Text, question, answer, title and notes may hold maths between dollar signs."""

    scene: Scene
    title: str = ""
    text: str = ""
    formula: str = ""  # LaTeX; a line for each formula
    question: str = ""  # while it is open, the fit and the answer stay hidden
    answer: str = ""
    iteration: Count | Time | None = None  # where the timeline stands, on the Scene's clock; None is the end
    play: bool = False
    figure: Literal["", "step-cost"] = ""
    notes: str = ""  # for the speaker alone
    text_only: bool = False  # no plot is shown
    controls: Annotated[tuple[str, ...], Meta(max_length=MAX_CONTROLS)] | None = None  # ids; None is the usual ones
    edits_data: bool = False  # a click may add or delete a point
    tool: str | None = None  # None, or a name that no tool has, is the usual one
    model_camera: Camera = MODEL_CAMERA
    surface_camera: Camera = SURFACE_CAMERA
    goals: Annotated[tuple[Goal, ...], Meta(max_length=MAX_GOALS)] = ()  # all are to be met at once
    fixed: tuple[Fixed, ...] = ()  # what a student may not change, besides the data, the hold-out and the seed
    assigned: Scene | None = None  # the homework as it was set, once `scene` holds someone's work on it

    @property
    def as_assigned(self) -> Scene:
        return self.assigned or self.scene

    @property
    def without_work(self) -> "Slide":
        return replace(self, scene=self.as_assigned, assigned=None)

    @property
    def asks(self) -> bool:
        return bool(self.question.strip())


@dataclass(frozen=True)
class Lesson:
    """Slides in order. It is immutable, so any thread may read it."""

    title: str
    slides: tuple[Slide, ...]
