"""Every plot by name: the one way from a moment to a widget, for the window and for exports."""

from collections.abc import Callable
from dataclasses import replace

from logreg_gui.ui.moment import Moment
from logreg_gui.ui.pictures import charts
from logreg_gui.ui.pictures.boundary import boundary_picture
from logreg_gui.ui.pictures.curve import curve_picture
from logreg_gui.ui.pictures.progress import convergence_picture, step_picture
from logreg_gui.ui.pictures.solid import solid_model, solid_surface
from logreg_gui.ui.pictures.surface import surface_picture
from logreg_gui.ui.plotting.picture import Picture
from logreg_gui.ui.plotting.plot import Plot

Drawing = Callable[[Moment, float, float], Picture]

DRAWINGS: dict[str, Drawing] = {
    "convergence": convergence_picture,
    "step": step_picture,
    "odds": charts.odds_picture,
    "path": charts.path_picture,
    "validation": charts.validation_picture,
    "roc": charts.roc_picture,
    "calibration": charts.calibration_picture,
    "margins": charts.margins_picture,
    "step-cost": charts.step_cost_picture,
}


def drawing(name: str, moment: Moment) -> Drawing:
    scene = moment.scene
    if name == "preview" and len(scene.axes) == 2:
        return lambda *arguments: replace(boundary_picture(*arguments), bar=None)
    if name in ("boundary", "preview"):
        if len(scene.axes) == 1:
            return curve_picture
        return solid_model if scene.view.model_3d and moment.fit else boundary_picture
    if name == "surface":
        return solid_surface if scene.view.surface_3d else surface_picture
    return DRAWINGS[name]


def draw(plot: Plot, name: str, moment: Moment, dimmed: bool = False) -> Picture:
    chosen = drawing(name, moment)
    room = plot.room(moment.theme, axes=chosen not in (solid_model, solid_surface), bar=chosen is boundary_picture)
    picture = chosen(moment, room.width(), room.height())
    plot.display(picture, moment.theme, dimmed)
    return picture
