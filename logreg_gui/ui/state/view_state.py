"""Everything that a picture depends on, as one immutable value."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from logreg_gui.analysis.model import Model
from logreg_gui.analysis.results import Results
from logreg_gui.analysis.solving import iteration_at
from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.plane import Frame
from logreg_gui.scene.lesson import MODEL_CAMERA, SURFACE_CAMERA
from logreg_gui.scene.race import run_colours
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.theme import Theme, racing

Place = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Interaction:
    """What the user is holding and pointing at. None of it is saved or undone."""

    tool: str = "point"
    marker: str = ""  # a pen, an arrow or a label; while one is in hand, it comes before the tool
    spotlight: bool = False
    answered: bool = False  # the slide has a question, and its answer is shown
    hides_paths: bool = False  # the slide is not about solvers
    label: int = 0
    selection: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, dtype=np.int64))  # row ids
    box: Frame | None = None
    brush: Place | None = None
    pivot: Place | None = None  # about which a hand-fitted boundary turns
    probe: Vector | None = None  # the weights under the mouse on the loss surface
    guess_begun: Place | None = None  # the first of its two clicks
    code_hidden: bool = False  # the user has closed the editor
    model_camera: Place = MODEL_CAMERA
    surface_camera: Place = SURFACE_CAMERA


@dataclass(frozen=True, eq=False)
class ViewState:
    """All that a picture is drawn from. It is immutable, and made on the window's thread at most once a frame."""

    scene: Scene  # the newest; the results may still be those of an earlier one
    results: Results | None
    theme: Theme
    position: float | None = None
    interaction: Interaction = field(default_factory=Interaction)
    concealed: bool = False  # a lesson's question is open, or the Scene hides its fit
    for_export: bool = False  # there is no window around the plot

    def __post_init__(self) -> None:
        choices = (self.results.scene if self.results else self.scene).solvers
        object.__setattr__(self, "theme", racing(self.theme, run_colours(choices)))
        object.__setattr__(self, "concealed", self.concealed or self.scene.view.hidden)

    @cached_property
    def model(self) -> Model | None:
        """The fit, if it is to be shown and is one of the plotted inputs."""
        results, data = self.results, self.scene.data
        if results is None or self.concealed or not results.runs:
            return None
        theirs = results.scene.data
        return (
            results.model
            if (theirs.inputs, theirs.target, theirs.classes) == (data.inputs, data.target, data.classes)
            else None
        )

    @property
    def needs_legend(self) -> bool:
        """Whether the class chips and the list of solvers are out of view."""
        return self.for_export or self.theme.presenting

    @property
    def shows_paths(self) -> bool:
        """Playing a run, or fitting by hand, brings them back."""
        return not self.interaction.hides_paths or self.position is not None or self.scene.start.by_hand

    @property
    def shown(self) -> Results:
        assert self.results is not None
        return self.results

    @cached_property
    def iterations(self) -> tuple[int, ...]:
        return tuple(iteration_at(run, self.scene.view.clock, self.position) for run in self.shown.runs)

    @property
    def selected(self) -> int:
        return self.shown.scene.selected

    @property
    def back_to_front(self) -> list[int]:
        return sorted(range(len(self.shown.runs)), key=lambda k: k == self.selected)

    def weights(self, solver: int | None = None) -> Vector:
        solver = self.selected if solver is None else solver
        return self.shown.runs[solver].weights[self.iterations[solver]]
