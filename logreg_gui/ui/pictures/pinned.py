"""The pinned Scene: over a live plot, or on a plot of its own beside it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from logreg_gui.analysis.contours import contours
from logreg_gui.analysis.derived import LOSS_SURFACE, SCORE_FRAME
from logreg_gui.analysis.pinned import PINNED_MAP, PINNED_QUALITY, PINNED_RACE
from logreg_gui.analysis.results import Results
from logreg_gui.analysis.slices import Slice
from logreg_gui.analysis.solving import iteration_at
from logreg_gui.analysis.viewpoint import thinned
from logreg_gui.engine.plane import Frame
from logreg_gui.runtime.derived import Derived
from logreg_gui.scene.differences import differences
from logreg_gui.scene.edits import meaning, slice_values
from logreg_gui.scene.improvising import is_pin_beside, linked_pin
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import Pin, Scene
from logreg_gui.ui.pictures.boundary import GRID
from logreg_gui.ui.pictures.cloud import plotted
from logreg_gui.ui.pictures.curve import SAMPLES
from logreg_gui.ui.pictures.extras import Extra, with_marks
from logreg_gui.ui.pictures.points import class_symbol, marker_size
from logreg_gui.ui.plotting.marks import DOTTED, Lines, Mark, Markers, Symbol, Text, Viewport
from logreg_gui.ui.plotting.picture import Key, Picture
from logreg_gui.ui.state.view_state import Interaction, ViewState
from logreg_gui.ui.theme import Theme
from logreg_gui.weak_cache import weak_cache

MOST_POINTS = 900  # of the pin's own, over the live ones
STEEPNESS = (0.25, 0.75)  # two fits can share a boundary, and differ in these lines


def labels(state: ViewState) -> tuple[str, str]:
    """Say what differs, for the pin and for the live Scene. Both are empty if nothing does."""
    scene, pin = state.scene, state.scene.pin
    assert pin is not None
    theirs, ours = differences(pin.scene, scene)
    if not (theirs or ours) and pin.scene.data != scene.data:
        theirs, ours = "data before the edit", "data now"
    if pin.position is not None:
        theirs = ", ".join(filter(None, [theirs, _moment(pin.position, pin.scene)]))
    return theirs, ours


def _moment(position: float, scene: Scene) -> str:
    clock = scene.view.clock
    return f"iteration {int(position):,}" if clock == "iteration" else f"after {position:.3g} {clock}"


def _named(state: ViewState) -> tuple[str, str]:
    theirs, ours = labels(state)
    code = state.scene.pin and state.scene.pin.scene.solver.code
    if code and not code.allowed:
        return "pinned: its solver's code has not been run", ours or "now"
    return f"{theirs} (pinned)" if theirs else "pinned", ours or "now"


def _results(state: ViewState, row: Derived[Results]) -> Results | None:
    """A pin stays in view during a question, unless it is the answer."""
    pin, results = state.scene.pin, state.results and state.results.get(row)
    if pin is None or results is None or results.scene != pin.scene:
        return None
    return None if state.concealed and not any(labels(state)) else results


def pinned_state(state: ViewState, row: Derived[Results] = PINNED_MAP) -> ViewState:
    """Return the pin as a state of its own, whose pin in turn is the live Scene."""
    pin, live = state.scene.pin, state.interaction
    assert pin is not None
    scene = changed(linked_pin(state.scene), "pin", Pin(changed(state.scene, "pin", None), beside=True))
    interaction = Interaction(model_camera=live.model_camera, surface_camera=live.surface_camera)
    return ViewState(scene, _results(state, row), state.theme, pin.position, interaction, for_export=state.for_export)


def with_linked_scores(state: ViewState) -> ViewState:
    """Two plots of scores share the frame that holds both."""
    if not state.scene.shows_scores or state.scene.look.score_frame:
        return state
    frames = [results.get(SCORE_FRAME) if results else None for results in (state.results, _results(state, PINNED_MAP))]
    if frames[0] is None or frames[1] is None:
        return state
    return replace(state, scene=changed(state.scene, "look.score_frame", tuple(frames[0].joined(frames[1]))))


def titled(picture: Picture, text: str, theme: Theme) -> Picture:
    frame = picture.frame
    title = Text(((frame.left + frame.right) / 2, frame.bottom), text, theme.ink, (0.5, 1), plate=True, size=15)
    return with_marks(picture, over=[title])


def pinned_title(state: ViewState) -> str:
    return _named(state)[0]


def pin_on_the_map(picture: Picture, state: ViewState, view: Viewport) -> Picture:
    scene, theme = state.scene, state.theme
    if scene.pin is None:
        return picture
    theirs, ours = _named(state)
    if is_pin_beside(scene):
        return titled(picture, ours, theme)
    results = _results(state, PINNED_MAP)
    if results is None or picture.axes is None:
        return picture
    pinned = linked_pin(scene)
    held = tuple(slice_values(pinned).items())
    marks = _fit_marks(results, scene.pin.position, scene.axes, held, view.frame, scene.view.scale, theme)
    keys = [Key(theirs, theme.muted, DOTTED)]
    if state.model:
        keys.append(Key(ours, theme.solvers[state.selected]))
    return with_marks(picture, [*marks, *_former_points(scene, pinned, theme)], keys=keys)


@weak_cache(1)
def _fit_marks(
    results: Results,
    position: float | None,
    axes: tuple[str, ...],
    held: tuple[tuple[str, float], ...],
    frame: Frame,
    scale: str,
    theme: Theme,
) -> list[Mark]:
    model, run, view = results.model, results.run, results.scene.view
    assert model is not None
    grid = Slice(model, axes, dict(held), *(frame.grid(SAMPLES, 1) if len(axes) == 1 else frame.grid(GRID, GRID)))
    z = grid.predictor(run.weights[iteration_at(run, view.clock, position)])
    if len(axes) == 1:
        colours = [theme.muted] if model.binary else [theme.classes[k] for k in model.dataset.classes]
        return [Lines(curve, colour, 3, dash=DOTTED) for curve, colour in zip(grid.curves(z, scale), colours)]
    marks: list[Mark] = [Lines(grid.boundary(z, view.threshold), theme.muted, 3.2, dash=DOTTED)]
    if model.binary:
        lines = contours(grid.x, grid.y, z[0], map(model.link.predictor, STEEPNESS))
        marks.append(Lines(lines, theme.muted, 1.5, dash=DOTTED, name="pinned, 25% or 75%"))
    return marks


def _former_points(scene: Scene, pinned: Scene, theme: Theme) -> list[Mark]:
    """Show the pin's points faintly. A live point covers one that has not moved."""
    if pinned.data.table is scene.data.table or len(pinned.data.table) > MOST_POINTS:
        return []
    cloud = plotted(pinned)
    size, classes = marker_size(len(cloud.spots)) - 1, cloud.spots.labels
    return [Markers(cloud.places[classes == k], class_symbol(theme, k, size), 0.3) for k in np.unique(classes).tolist()]


def pin_on_the_surface(picture: Picture, state: ViewState, view: Viewport) -> Picture:
    """Its path and its optimum have a place only while the weights mean the same."""
    results, theme = _results(state, PINNED_RACE), state.theme
    surface = state.results.get(LOSS_SURFACE) if state.results else None
    if results is None or surface is None or picture.axes is None or meaning(results.scene) != meaning(state.scene):
        return picture
    plane, path = surface.heights.plane, results.run.weights
    if path.shape[1] != len(plane.offset) or not any(labels(state)):
        return picture
    name = _named(state)[0]
    marks: list[Mark] = []
    if state.shows_paths:
        marks.append(Lines(plane.project(path[thinned(len(path))]), theme.muted, 2, dash=DOTTED))
    if results.optimum and not results.optimum.separation:
        star = Symbol("star", 17, theme.card, theme.muted, 1.4)
        marks.append(Markers(plane.project(results.optimum.weights), star, name=name))
    return with_marks(picture, marks, keys=[Key(name, theme.muted, DOTTED)])


def pin_on_a_chart(drawing: Callable[[ViewState, float, float], Picture], row: Derived[Results]) -> Extra:
    """Draw the same chart for the pin, and lay its curves over the live one, dotted."""

    def extra(picture: Picture, state: ViewState, view: Viewport) -> Picture:
        if picture.axes is None or _results(state, row) is None or not any(labels(state)):
            return picture
        pinned = pinned_state(state, row)
        alike = changed(state.scene.view, "threshold", pinned.scene.view.threshold)
        other = drawing(replace(pinned, scene=changed(pinned.scene, "view", alike)), view.width, view.height)
        if [(axis.label, axis.scale) for axis in other.axes or ()] != [(a.label, a.scale) for a in picture.axes]:
            return picture
        name, lines = _named(state)[0], (mark for mark in other.backdrop if isinstance(mark, Lines))
        curves = [
            replace(line, dash=DOTTED, name=name) for line in lines if (line.name or line.width > 1) and not line.dash
        ]
        figures = [key.label for key in other.legend if key.symbol is None and row is PINNED_QUALITY]
        key = Key(": ".join([name, *figures[:1]]), curves[-1].colour if curves else state.theme.muted, DOTTED)
        frame = picture.frame.joined(other.frame)
        return with_marks(picture if frame == picture.frame else picture.within(frame), curves, keys=[key])

    return extra
