"""Every plot by name: the one way from a moment to a widget, for the window and for exports."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from logreg_gui.analysis.derived import (
    BAND,
    COEFFICIENTS,
    DIAGNOSTICS,
    LOSS_SURFACE,
    MEASURES,
    NAIVE_BAYES,
    PATH,
    POSTERIOR,
    PREDICTION,
    PROFILE,
    PULLS,
    QUALITY,
    RATES,
    REPEATS,
    ROWS_ON_SLICE,
    RUNS,
    SCORE_FRAME,
    SCORE_PLANE,
    STEP,
    SVM,
    THEORY,
    UNCERTAINTY,
    WITH_ALL_ROWS,
)
from logreg_gui.analysis.sweep import SWEEP
from logreg_gui.runtime.derived import Derived
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.variables import is_lambda_path, swept
from logreg_gui.ui.pictures import charts
from logreg_gui.ui.pictures.annotations import annotated
from logreg_gui.ui.pictures.boundary import boundary_picture
from logreg_gui.ui.pictures.coefficients import odds_picture, profile_picture
from logreg_gui.ui.pictures.curve import curve_picture
from logreg_gui.ui.pictures.progress import convergence_picture
from logreg_gui.ui.pictures.scores import scores_picture
from logreg_gui.ui.pictures.step import step_picture
from logreg_gui.ui.pictures.surface import surface_picture
from logreg_gui.ui.pictures.sweep import fan_picture, outcome_picture
from logreg_gui.ui.pictures.sweep_map import map_picture
from logreg_gui.ui.pictures.three_d import model_in_3d, surface_in_3d
from logreg_gui.ui.plotting.picture import Picture
from logreg_gui.ui.plotting.plot import Plot
from logreg_gui.ui.state.view_state import ViewState

Drawing = Callable[[ViewState, float, float], Picture]


@dataclass(frozen=True)
class Chart:
    drawing: Drawing
    shows: Derived[Any]  # the plot dims while this result is out of date
    overlays: tuple[Derived[Any], ...] = ()


OF_MANY_INPUTS = SCORE_PLANE, SCORE_FRAME, ROWS_ON_SLICE
OVER_THE_MAP = NAIVE_BAYES, SVM, PULLS, POSTERIOR, PREDICTION, BAND, UNCERTAINTY, WITH_ALL_ROWS
CHARTS = {
    "boundary": Chart(boundary_picture, RUNS, (*OF_MANY_INPUTS, *OVER_THE_MAP, DIAGNOSTICS)),
    "surface": Chart(surface_picture, LOSS_SURFACE, (POSTERIOR,)),
    "convergence": Chart(convergence_picture, MEASURES, (*REPEATS, THEORY, RATES)),
    "step": Chart(step_picture, STEP),
    "odds": Chart(odds_picture, COEFFICIENTS),
    "profile": Chart(profile_picture, PROFILE, (COEFFICIENTS,)),
    "path": Chart(charts.path_picture, PATH),
    "validation": Chart(charts.validation_picture, PATH),
    "fan": Chart(fan_picture, SWEEP),
    "outcome": Chart(outcome_picture, SWEEP),
    "map": Chart(map_picture, SWEEP),
    "roc": Chart(charts.roc_picture, QUALITY),
    "calibration": Chart(charts.calibration_picture, QUALITY),
    "margins": Chart(charts.margins_picture, QUALITY),
    "step-cost": Chart(charts.step_cost_picture, RUNS),
}


def needs(names: Iterable[str]) -> tuple[Derived[Any], ...]:
    """Return the results that these plots draw: first what each is about, then what lies over that."""
    chosen = [CHARTS[name] for name in names]
    overlays = (result for chart in chosen for result in chart.overlays)
    return tuple(dict.fromkeys([*(chart.shows for chart in chosen), *overlays]))


def sweep_plots(scene: Scene) -> tuple[str, ...]:
    if is_lambda_path(scene):
        return "path", "validation"
    return ("fan", "outcome") if len(swept(scene)) == 1 else ("map",)


def in_view(scene: Scene) -> list[str]:
    """Return the plots that the window shows. A tab's table needs what its first plot needs."""
    look = scene.look
    quality = "roc" if look.quality == "scores" else look.quality
    coefficients = "profile" if look.profiled and look.coefficients == "table" else "odds"
    tab = {"coefficients": coefficients, "quality": quality}.get(look.tab, look.tab)
    tab = sweep_plots(scene)[0] if tab == "sweep" else tab
    return [{"tabs": tab, "chart": look.chart}.get(panel, panel) for panel in look.panels]


def drawing(name: str, state: ViewState) -> Drawing:
    scene = state.scene
    if name == "preview" and len(scene.axes) == 2:
        return lambda *arguments: replace(boundary_picture(*arguments), bar=None)
    if name in ("boundary", "preview"):
        if len(scene.axes) == 1:
            return curve_picture
        if scene.shows_scores:
            return scores_picture
        return model_in_3d if scene.view.model_3d and state.model else boundary_picture
    if name == "surface":
        return surface_in_3d if scene.view.surface_3d else surface_picture
    return CHARTS[name].drawing


def draw(plot: Plot, name: str, state: ViewState, dimmed: bool = False) -> Picture:
    chosen = drawing(name, state)
    has_bar = chosen is boundary_picture or (chosen is scores_picture and len(state.scene.active_classes) <= 3)
    room = plot.room(state.theme, axes=chosen not in (model_in_3d, surface_in_3d), bar=has_bar)
    picture = chosen(state, room.width(), room.height())
    picture = annotated(picture, "boundary" if name == "preview" else name, state)
    plot.display(picture, state.theme, dimmed)
    return picture
