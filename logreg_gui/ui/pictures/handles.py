"""What the tools draw over the data: the brush, the selection box and the fitting handles."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.analysis.fit import Fit
from logreg_gui.engine.arrays import Matrix, Vector, norm
from logreg_gui.ui.moment import Moment
from logreg_gui.ui.pictures.regions import section
from logreg_gui.ui.plotting.marks import DASHED, Area, Arrow, Lines, Mark, Markers, Symbol, Viewport, outline

BRUSH = 26  # radius, in pixels
RISE = 2.0  # the arrow ends where the predictor has risen by this, if that is within reach


@dataclass(frozen=True, eq=False)
class Handles:
    """A straight boundary in pixels: the predictor is 0 at the centre, and `rise` at centre + arrow."""

    centre: Vector
    arrow: Vector
    rise: float = RISE

    @classmethod
    def of(cls, moment: Moment, view: Viewport) -> "Handles | None":
        fit = moment.fit
        if fit is None or not can_fit_by_hand(fit, moment.scene.axes):
            return None
        middle = np.array([view.width, view.height]) / 2
        near = middle if moment.hand.pivot is None else view.pixels(np.array(moment.hand.pivot))
        z = moment.weights() @ _design(moment, fit, view, near + np.eye(3, 2, -1))
        slope = z[1:] - z[0]
        if not 1e-5 < norm(slope) < 1e6:  # a flat model has no boundary to take hold of
            return cls(near, np.array([view.width / 5, 0]))
        centre, uphill = near - z[0] * slope / (slope @ slope), slope / norm(slope)
        to_edges = (np.where(uphill > 0, 2 * middle, 0) - centre) / np.where(uphill == 0, -1e-9, uphill)
        length = max(min(RISE / norm(slope), float(to_edges.min()) - 12), 24)
        return cls(centre, length * uphill, length * norm(slope))

    def weights(self, moment: Moment, view: Viewport) -> Vector:
        """Return the nearest weights that draw this boundary."""
        assert moment.fit is not None
        pixels = self.centre + 100 * np.eye(3, 2, -1)
        wanted = self.rise * (pixels - self.centre) @ self.arrow / (self.arrow @ self.arrow)
        design, now = _design(moment, moment.fit, view, pixels), moment.weights()
        return now + np.linalg.lstsq(design.T, wanted - now @ design)[0]


def can_fit_by_hand(fit: Fit, axes: tuple[str, ...]) -> bool:
    return fit.binary and fit.features.linear and all(fit.dataset.codings[name].levels is None for name in axes)


def _design(moment: Moment, fit: Fit, view: Viewport, pixels: Matrix) -> Matrix:
    return fit.features.design(section(fit, moment.scene, view.frame, 2, 2).values_at(*view.places(pixels).T))


def hand_marks(moment: Moment, view: Viewport) -> list[Mark]:
    hand, theme, marks = moment.hand, moment.theme, list[Mark]()
    if hand.box:
        marks += Area(outline(hand.box), theme.ink, 0.06), Lines(outline(hand.box), theme.ink, 1, dash=DASHED)
    if hand.brush:
        marks.append(Markers(np.array(hand.brush), Symbol("o", 2 * BRUSH, None, theme.ink), 0.6))
    if hand.tool == "fit" and (handles := Handles.of(moment, view)):
        centre, tip = view.places(handles.centre), view.places(handles.centre + handles.arrow)
        marks.append(Arrow(centre, tip, theme.ink))
        marks += (
            Markers(place, Symbol(shape, 14, theme.star, theme.ink, 1.6))
            for place, shape in ((centre, "s"), (tip, "o"))
        )
    return marks
