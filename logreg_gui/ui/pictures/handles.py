"""What the tools draw over the data: the brush, the selection box and the fitting handles."""

from dataclasses import dataclass, replace

import numpy as np

from logreg_gui.analysis.derived import LOSS_SHARES, MODEL, RUNS
from logreg_gui.analysis.model import Model
from logreg_gui.engine.arrays import Matrix, Vector, norm
from logreg_gui.scene.paths import changed
from logreg_gui.ui.pictures.regions import section
from logreg_gui.ui.plotting.marks import DASHED, Area, Arrow, Lines, Mark, Markers, Symbol, Viewport, outline
from logreg_gui.ui.state.view_state import ViewState

BRUSH = 26  # radius, in pixels
RISE = 2.0  # the arrow ends where the predictor has risen by this, if that is within reach


@dataclass(frozen=True, eq=False)
class Handles:
    """A straight boundary in pixels: the predictor is 0 at the centre, and `rise` at centre + arrow."""

    centre: Vector
    arrow: Vector
    rise: float = RISE

    @classmethod
    def of(cls, state: ViewState, view: Viewport) -> "Handles | None":
        model = state.model
        if model is None or not can_fit_by_hand(model, state.scene.axes):
            return None
        middle = np.array([view.width, view.height]) / 2
        near = middle if state.interaction.pivot is None else view.pixels(np.array(state.interaction.pivot))
        z = state.weights() @ _design(state, model, view, near + np.eye(3, 2, -1))
        slope = z[1:] - z[0]
        if not 1e-5 < norm(slope) < 1e6:  # a flat model has no boundary to take hold of
            return cls(near, np.array([view.width / 5, 0]))
        centre, uphill = near - z[0] * slope / (slope @ slope), slope / norm(slope)
        to_edges = (np.where(uphill > 0, 2 * middle, 0) - centre) / np.where(uphill == 0, -1e-9, uphill)
        length = max(min(RISE / norm(slope), float(to_edges.min()) - 12), 24)
        return cls(centre, length * uphill, length * norm(slope))

    def weights(self, state: ViewState, view: Viewport) -> Vector:
        """Return the nearest weights that draw this boundary."""
        assert state.model is not None
        pixels = self.centre + 100 * np.eye(3, 2, -1)
        wanted = self.rise * (pixels - self.centre) @ self.arrow / (self.arrow @ self.arrow)
        design, now = _design(state, state.model, view, pixels), state.weights()
        return now + np.linalg.lstsq(design.T, wanted - now @ design)[0]


def with_hand_fit(state: ViewState) -> ViewState:
    """While the fit is hidden, return a state that shows the starting weights and nothing else."""
    if not state.concealed or state.results is None:
        return state
    results = replace(state.results, values={row: state.results.get(row) for row in (MODEL, RUNS, LOSS_SHARES)})
    scene = changed(state.scene, "view.hidden", False)
    return replace(state, scene=scene, results=results, position=0.0, concealed=False)


def can_fit_by_hand(model: Model, axes: tuple[str, ...]) -> bool:
    return model.binary and model.features.linear and all(model.dataset.codings[name].levels is None for name in axes)


def _design(state: ViewState, model: Model, view: Viewport, pixels: Matrix) -> Matrix:
    return model.features.design(section(model, state.scene, view.frame, 2, 2).values_at(*view.places(pixels).T))


def box_marks(state: ViewState) -> list[Mark]:
    box, ink = state.interaction.box, state.theme.ink
    return [Area(outline(box), ink, 0.06), Lines(outline(box), ink, 1, dash=DASHED)] if box else []


def hand_marks(state: ViewState, view: Viewport) -> list[Mark]:
    interaction, theme, marks = state.interaction, state.theme, box_marks(state)
    if interaction.brush:
        marks.append(Markers(np.array(interaction.brush), Symbol("o", 2 * BRUSH, None, theme.ink), 0.6))
    if interaction.tool == "fit" and (handles := Handles.of(state, view)):
        centre, tip = view.places(handles.centre), view.places(handles.centre + handles.arrow)
        marks.append(Arrow(centre, tip, theme.ink))
        marks += (
            Markers(place, Symbol(shape, 14, theme.star, theme.ink, 1.6))
            for place, shape in ((centre, "s"), (tip, "o"))
        )
    return marks
