"""Least squares beside the logistic fit, and where its "probabilities" leave 0 to 1."""

import numpy as np

from logreg_gui.analysis.contours import contours
from logreg_gui.analysis.derived import LEAST_SQUARES
from logreg_gui.ui.pictures import regions
from logreg_gui.ui.pictures.cloud import straightened
from logreg_gui.ui.pictures.extras import with_marks
from logreg_gui.ui.plotting.marks import DASHED, Lines, Mark, Rule, Viewport
from logreg_gui.ui.plotting.picture import Key, Picture
from logreg_gui.ui.state.view_state import ViewState

GRID, SAMPLES = 80, 256


def least_squares_on_the_map(picture: Picture, state: ViewState, view: Viewport) -> Picture:
    scene, model, theme = state.scene, state.model, state.theme
    fit = state.shown.get(LEAST_SQUARES) if model and picture.axes else None
    if model is None or fit is None:
        return picture
    if scene.shows_scores:
        return with_marks(picture, caption="Least squares is drawn on the slice.")
    colour, is_flat = theme.third_rival, len(scene.axes) == 1
    grid = regions.section(model, scene, view.frame, *((SAMPLES, 1) if is_flat else (GRID, GRID)))
    fitted, keys = grid.predictor(fit.weights)[0], [Key("least squares", colour)]
    marks: list[Mark]
    if not is_flat:
        ends = Lines(contours(grid.x, grid.y, fitted, [0, 1]), colour, 1.5, dash=DASHED)
        marks = [ends, Lines(contours(grid.x, grid.y, fitted, [scene.view.threshold]), colour, 2.6)]
        keys.append(Key("where it gives 0 and 1", colour, DASHED))
    elif straightened(scene):
        heights = [model.link.predictor(p) if 0 < p < 1 else np.nan for p in fitted[0].tolist()]
        marks = [Lines(np.column_stack([grid.x, heights]), colour, 2.6)]
    else:
        marks = [Rule(end, theme.muted, vertical=False, dash=()) for end in (0, 1)]
        marks.append(Lines(np.column_stack([grid.x, fitted[0]]), colour, 2.6))
    return with_marks(picture, marks, keys=keys)
