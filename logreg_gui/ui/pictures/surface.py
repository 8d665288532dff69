"""The loss surface from above, with the solvers' paths."""

from dataclasses import replace
from functools import cache
from itertools import cycle

import numpy as np

from logreg_gui.analysis.contours import NO_LINES, ellipse, joined
from logreg_gui.analysis.derived import LOSS_SURFACE, POSTERIOR, STEP
from logreg_gui.analysis.loss_surface import Heights, LossSurface, ProjectedPath
from logreg_gui.analysis.step_detail import StepDetail
from logreg_gui.engine.plane import Frame
from logreg_gui.ui.pictures.paths import fan_of_paths, last_steps, milestones, travelled
from logreg_gui.ui.pictures.waiting import waiting
from logreg_gui.ui.plotting.compound import contour_labels
from logreg_gui.ui.plotting.marks import DASHED, Arrow, Image, Lines, Mark, Markers, Pixels, Symbol, Text, Viewport
from logreg_gui.ui.plotting.picture import Axis, Key, Picture
from logreg_gui.ui.plotting.scales import number
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme, ramp
from logreg_gui.weak_cache import weak_cache

MOST_DOTS = 60


@cache
def height_colours(theme: Theme) -> Pixels:
    return ramp(theme.valley, theme.ridge, np.linspace(0, 1, 256))


def start_symbol(theme: Theme) -> Symbol:
    return Symbol("o", 14, theme.card, theme.ink, 1.7)


def star_symbol(theme: Theme) -> Symbol:
    return Symbol("star", 17, theme.star, theme.ink, 0.9)


def surface_frame(state: ViewState, surface: LossSurface, aspect: float) -> Frame:
    """While the user pans or zooms, the old surface moves along until the new one is ready."""
    zoom = state.scene.look.surface_frame
    return (Frame(*zoom) if zoom else surface.heights.frame).widened(aspect)


def surface_picture(state: ViewState, width: float, height: float) -> Picture:
    if state.concealed and state.results and (surface := state.results.get(LOSS_SURFACE)):
        return _before_the_run(state, surface, width, height)
    if state.model is None or (surface := state.shown.get(LOSS_SURFACE)) is None:
        return waiting(state, "The loss surface")
    results, theme, heights = state.shown, state.theme, surface.heights
    keys = (
        list(map(Key, results.names, theme.solvers))
        if state.shows_paths and (state.for_export or (theme.presenting and len(results.runs) > 1))
        else []
    )
    marks: list[Mark] = []
    if heights.touching:
        keys += Key("equal likelihood", theme.classes[0]), Key("equal penalty", theme.classes[1])
    if posterior := results.get(POSTERIOR):
        # The slice of the Gaussian along the plane, which is what the contours under it are of the true posterior.
        shape = np.linalg.pinv(heights.plane.basis @ posterior.precision @ heights.plane.basis.T)
        rings = joined(ellipse(heights.plane.project(posterior.mean), shape, radius) for radius in (1, 2))
        marks.append(Lines(rings, theme.rival, 1.8))
        keys.append(Key("Laplace, 1 and 2 s.d.", theme.rival))
    runs = state.back_to_front if state.shows_paths else []
    for k in runs:
        path, run, iteration, colour = surface.paths[k], results.runs[k], state.iterations[k], theme.solvers[k]
        marks += travelled(path, iteration, colour, k == state.selected)
        if path.is_noisy:
            marks.append(last_steps(run, iteration, heights.plane, colour))
        elif k == state.selected or len(results.runs) == 2:
            marks += milestones(run, iteration, heights.plane, heights.frame, surface.star, colour)
    start = heights.plane.project(results.run.weights[0])
    if runs:
        marks.append(Markers(start, start_symbol(theme)))
    if results.scene.start.by_hand and surface.paths[0].fidelity[0] < 0.9:
        above = f"off this plane: {results.run.objective[0]:.4g}"
        marks.append(Text(start, above, theme.warning, (0.5, 1.6), plate=True))
    if surface.star is not None:
        marks.append(Markers(surface.star, star_symbol(theme)))
    for k in runs:
        here = heights.plane.project(state.weights(k))
        arrived = surface.star is not None and np.hypot(*(here - surface.star)) < heights.frame.width / 150
        if not arrived:
            marks.append(Markers(here, Symbol("o", 9, theme.solvers[k], theme.card, 1.2)))
    if (step := results.get(STEP)) and state.scene.view.overlay:
        marks += _overlay(state, step, keys)
    axes = Axis(surface.labels[0]), Axis(surface.labels[1])
    fan, about_fan = fan_of_paths(state, heights.plane)
    about_shading = "Shading: the likelihood alone. " if heights.touching else ""
    caption = about_fan + about_shading + surface.caption
    frame = surface_frame(state, surface, width / height)
    paths = surface.paths if runs else ()
    values = _values(heights, paths, Viewport(frame, width, height), theme) if state.needs_legend else []
    return Picture(frame, axes, [*_backdrop(heights, paths, theme), *values, *fan], marks, keys, caption=caption)


def _before_the_run(state: ViewState, surface: LossSurface, width: float, height: float) -> Picture:
    """While a question is open, show the ground, the penalty and the start, but no path and no optimum."""
    heights, theme = surface.heights, state.theme
    ground = _backdrop(replace(heights, touching=heights.touching and (NO_LINES, heights.touching[1])), (), theme)
    start = [Markers(surface.paths[0].places[0], start_symbol(theme))] if state.shows_paths else []
    axes = Axis(surface.labels[0]), Axis(surface.labels[1])
    view = Viewport(surface_frame(state, surface, width / height), width, height)
    values = _values(heights, (), view, theme) if state.needs_legend else []
    return Picture(view.frame, axes, [*ground, *values], start)


@weak_cache(1)
def _values(heights: Heights, paths: tuple[ProjectedPath, ...], view: Viewport, theme: Theme) -> list[Mark]:
    """Write its value on every other contour, clear of the paths."""
    levels = list(heights.level_lines)
    steps = zip(levels[1::2], np.diff(levels)[::2].tolist())
    lines = {number(level, step / 5): heights.level_lines[level] for level, step in steps if 0 < step < np.inf}
    # A path's first steps are long, so their ends alone would not keep a label off them.
    legs = (np.linspace(path.places[:15][:-1], path.places[1:15], 12).reshape(-1, 2) for path in paths)
    return contour_labels(lines, view, theme, [*legs, *(path.places for path in paths), *(heights.touching or ())])


@weak_cache(1)
def _backdrop(heights: Heights, paths: tuple[ProjectedPath, ...], theme: Theme) -> list[Mark]:
    marks: list[Mark] = [
        Image.of_samples(height_colours(theme).take((heights.shade * 255).astype(np.intp), mode="clip"), heights.frame),
        Lines(heights.lines, theme.ink, 1, 0.2),
    ]
    marks += (Lines(lines, colour, 2.2) for lines, colour in zip(heights.touching or (), theme.classes))
    return marks + [Lines(trail.places[: trail.joined], colour, 1, 0.3) for trail, colour in zip(paths, theme.solvers)]


def _overlay(state: ViewState, inside: StepDetail, keys: list[Key]) -> list[Mark]:
    theme, marks = state.theme, list[Mark]()
    shades = (theme.second_rival,) if len(inside.ellipses) == 1 else (theme.ink, theme.rival)
    for (name, lines), colour, dash in zip(inside.ellipses.items(), shades, ((), DASHED)):
        marks.append(Lines(lines, colour, 1.8, dash=dash))
        keys.append(Key(name, colour, dash))
    if inside.companion is not None:
        marks += (
            Lines(inside.companion, theme.rival, 1.8, dash=DASHED),
            Markers(inside.companion[-MOST_DOTS:], Symbol("s", 6, theme.rival)),
        )
        answer, companion = inside.solver.sequences
        keys += Key(companion, theme.rival, DASHED), Key(answer, theme.solvers[state.selected])
    colours = cycle((theme.classes[1], theme.classes[0], theme.second_rival, *theme.classes[3:]))
    for name, (tail, head) in inside.arrows.items():
        colour = theme.solvers[state.selected] if name == "step" else next(colours)
        marks.append(Arrow(tail, head, colour, 2.6))
        keys.append(Key(name, colour))
    return marks
