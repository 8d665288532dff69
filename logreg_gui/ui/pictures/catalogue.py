"""Every plot by name: the one way from a moment to a widget, for the window and for exports."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from logreg_gui.analysis.derived import (
    COEFFICIENTS,
    DIAGNOSTICS,
    DRAWS,
    FAN,
    LOSS_SURFACE,
    MEASURES,
    OF_MANY_INPUTS,
    OVER_THE_MAP,
    PATH,
    POSTERIOR,
    PROFILE,
    QUALITY,
    RANKING,
    RATES,
    REPEATS,
    RUNS,
    STEP,
    THEORY,
    WALD,
)
from logreg_gui.analysis.pinned import PINNED_MAP, PINNED_PROGRESS, PINNED_QUALITY, PINNED_RACE
from logreg_gui.analysis.sweep import SWEEP
from logreg_gui.runtime.derived import Derived
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.variables import is_lambda_path, swept
from logreg_gui.ui.pictures import charts, pinned
from logreg_gui.ui.pictures.annotations import annotated
from logreg_gui.ui.pictures.boundary import boundary_picture
from logreg_gui.ui.pictures.coefficients import odds_picture, profile_picture
from logreg_gui.ui.pictures.curve import curve_picture
from logreg_gui.ui.pictures.draws import draws_on_the_surface, fan_on_the_map
from logreg_gui.ui.pictures.extras import Extra
from logreg_gui.ui.pictures.guesses import guesses_on_the_map
from logreg_gui.ui.pictures.handles import with_hand_fit
from logreg_gui.ui.pictures.least_squares import least_squares_on_the_map
from logreg_gui.ui.pictures.likelihood import likelihood_bars
from logreg_gui.ui.pictures.progress import convergence_picture
from logreg_gui.ui.pictures.scores import scores_picture
from logreg_gui.ui.pictures.step import step_picture
from logreg_gui.ui.pictures.surface import surface_picture
from logreg_gui.ui.pictures.sweep import fan_picture, outcome_picture
from logreg_gui.ui.pictures.sweep_map import map_picture
from logreg_gui.ui.pictures.three_d import model_in_3d, surface_in_3d
from logreg_gui.ui.plotting.marks import Viewport
from logreg_gui.ui.plotting.picture import Picture
from logreg_gui.ui.plotting.plot import Plot
from logreg_gui.ui.state.view_state import ViewState

Drawing = Callable[[ViewState, float, float], Picture]


@dataclass(frozen=True)
class PlotSpec:
    """A row of the catalogue: the function that draws a plot, and the results that it needs."""

    drawing: Drawing
    shows: Derived[Any]  # the plot dims while this result is out of date
    overlays: tuple[Derived[Any], ...] = ()
    extras: tuple[Extra, ...] = ()  # each adds to the picture


def _with_pin(drawing: Drawing, shows: Derived[Any], pin: Derived[Any], *overlays: Derived[Any]) -> PlotSpec:
    return PlotSpec(drawing, shows, (*overlays, pin), (pinned.pin_on_a_chart(drawing, pin),))


OF_ONE_FIT = fan_on_the_map, least_squares_on_the_map, likelihood_bars
CHARTS = {
    "boundary": PlotSpec(
        boundary_picture,
        RUNS,
        (*OF_MANY_INPUTS, *OVER_THE_MAP, DIAGNOSTICS, RANKING, PINNED_MAP, FAN),
        (*OF_ONE_FIT, pinned.pin_on_the_map, guesses_on_the_map),
    ),
    "pinned": PlotSpec(boundary_picture, PINNED_MAP, extras=OF_ONE_FIT),
    "surface": PlotSpec(
        surface_picture,
        LOSS_SURFACE,
        (POSTERIOR, PINNED_RACE, WALD, DRAWS),
        (draws_on_the_surface, pinned.pin_on_the_surface),
    ),
    "convergence": _with_pin(convergence_picture, MEASURES, PINNED_PROGRESS, *REPEATS, THEORY, RATES),
    "step": PlotSpec(step_picture, STEP),
    "odds": PlotSpec(odds_picture, COEFFICIENTS),
    "profile": PlotSpec(profile_picture, PROFILE, (COEFFICIENTS,)),
    "path": PlotSpec(charts.path_picture, PATH),
    "validation": PlotSpec(charts.validation_picture, PATH),
    "fan": PlotSpec(fan_picture, SWEEP),
    "outcome": PlotSpec(outcome_picture, SWEEP),
    "map": PlotSpec(map_picture, SWEEP),
    "roc": _with_pin(charts.roc_picture, QUALITY, PINNED_QUALITY),
    "calibration": _with_pin(charts.calibration_picture, QUALITY, PINNED_QUALITY),
    "margins": PlotSpec(charts.margins_picture, QUALITY),
    "step-cost": PlotSpec(charts.step_cost_picture, RUNS),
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
    if name in ("boundary", "preview", "pinned"):
        if len(scene.axes) == 1:
            return curve_picture
        if scene.shows_scores:
            return scores_picture
        return model_in_3d if scene.view.model_3d and state.model else boundary_picture
    if name == "surface":
        return surface_in_3d if scene.view.surface_3d else surface_picture
    return CHARTS[name].drawing


def _as_drawn(name: str, state: ViewState) -> ViewState:
    """Return the state whose fit a plot shows."""
    if name == "pinned":
        return pinned.pinned_state(pinned.with_linked_scores(state))
    if name == "boundary" and state.scene.start.by_hand:
        state = with_hand_fit(state)
    return pinned.with_linked_scores(state) if name == "boundary" else state


def draw(plot: Plot, name: str, state: ViewState, dimmed: bool = False) -> Picture:
    """Show the plot of this name on a widget, and return its picture. Call it on the window's thread."""
    drawn = _as_drawn(name, state)
    chosen = drawing(name, drawn)
    has_bar = chosen is boundary_picture or (chosen is scores_picture and len(drawn.scene.active_classes) <= 3)
    room = plot.room(state.theme, axes=chosen not in (model_in_3d, surface_in_3d), bar=has_bar)
    picture = chosen(drawn, room.width(), room.height())
    for extra in CHARTS[name].extras if name in CHARTS else ():
        picture = extra(
            picture, drawn if extra in OF_ONE_FIT else state, Viewport(picture.frame, room.width(), room.height())
        )
    if name == "pinned":
        picture = pinned.titled(picture, pinned.pinned_title(state), state.theme)
    picture = annotated(picture, "boundary" if name == "preview" else name, state)
    plot.display(picture, state.theme, dimmed)
    return picture
