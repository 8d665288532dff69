"""The loss surface from above, with the solvers' paths."""

from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from logreg_gui.analysis.contours import NO_LINES, ellipse, joined
from logreg_gui.analysis.inside import Inside
from logreg_gui.analysis.landscape import Landscape, Terrain, Trail
from logreg_gui.engine.plane import Frame
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.ui.moment import Moment, solver_names
from logreg_gui.ui.plotting.marks import DASHED, Arrow, Image, Lines, Mark, Markers, Pixels, Symbol, Text
from logreg_gui.ui.plotting.picture import Axis, Key, Picture, message
from logreg_gui.ui.theme import Theme, ramp

FADES = (0.35, 0.6, 1.0)
MOST_DOTS = 60
QUESTION_OPEN = "What do you expect?"


@cache
def height_colours(theme: Theme) -> Pixels:
    return ramp(theme.valley, theme.ridge, np.linspace(0, 1, 256))


def start_symbol(theme: Theme) -> Symbol:
    return Symbol("o", 14, theme.card, theme.ink, 1.7)


def star_symbol(theme: Theme) -> Symbol:
    return Symbol("star", 17, theme.star, theme.ink, 0.9)


def waiting(moment: Moment, what: str) -> Picture:
    if moment.concealed:
        return message(QUESTION_OPEN, moment.theme)
    return message(
        f"{what} appears once there is a fit." if moment.results and moment.results.trouble else "", moment.theme
    )


def surface_frame(moment: Moment, landscape: Landscape, aspect: float) -> Frame:
    """While the user pans or zooms, the old surface moves along until the new one is ready."""
    zoom = moment.scene.look.surface_frame
    return (Frame(*zoom) if zoom else landscape.terrain.frame).widened(aspect)


def surface_picture(moment: Moment, width: float, height: float) -> Picture:
    if moment.concealed and moment.results and moment.results.landscape and moment.results.runs:
        return _before_the_run(moment, moment.results.landscape, width / height)
    if moment.fit is None or (landscape := moment.shown.landscape) is None:
        return waiting(moment, "The loss surface")
    results, theme, terrain = moment.shown, moment.theme, landscape.terrain
    keys = list(map(Key, solver_names(results.scene), theme.solvers)) if moment.for_export else []
    marks: list[Mark] = []
    if terrain.touching:
        keys += Key("equal likelihood", theme.classes[0]), Key("equal penalty", theme.classes[1])
    if results.posterior:
        # The slice of the Gaussian along the plane, which is what the contours under it are of the true posterior.
        shape = np.linalg.pinv(terrain.plane.basis @ results.posterior.precision @ terrain.plane.basis.T)
        rings = joined(ellipse(terrain.plane.project(results.posterior.mean), shape, radius) for radius in (1, 2))
        marks.append(Lines(rings, theme.rival, 1.8))
        keys.append(Key("Laplace, 1 and 2 s.d.", theme.rival))
    for k in moment.back_to_front:
        marks += _travelled(landscape.trails[k], moment.iterations[k], theme.solvers[k], k == moment.selected)
    start = terrain.plane.project(results.run.weights[0])
    marks.append(Markers(start, start_symbol(theme)))
    if results.scene.start.held and landscape.trails[0].fidelity[0] < 0.9:
        above = f"off this plane: {results.run.objective[0]:.4g}"
        marks.append(Text(start, above, theme.warning, (0.5, 1.6), plate=True))
    if landscape.star is not None:
        marks.append(Markers(landscape.star, star_symbol(theme)))
    for k in moment.back_to_front:
        here = terrain.plane.project(moment.weights(k))
        arrived = landscape.star is not None and np.hypot(*(here - landscape.star)) < terrain.frame.width / 150
        if not arrived:
            marks.append(Markers(here, Symbol("o", 9, theme.solvers[k], theme.card, 1.2)))
    if results.inside and moment.scene.view.overlay:
        marks += _overlay(moment, results.inside, keys)
    axes = Axis(landscape.labels[0]), Axis(landscape.labels[1])
    caption = "Shading: the likelihood alone. " * bool(terrain.touching) + landscape.caption
    frame = surface_frame(moment, landscape, width / height)
    return Picture(frame, axes, _ground(terrain, landscape.trails, theme), marks, keys, (0, 0), caption=caption)


def _before_the_run(moment: Moment, landscape: Landscape, aspect: float) -> Picture:
    """While a question is open, show the ground, the penalty and the start, but no path and no optimum."""
    terrain, theme = landscape.terrain, moment.theme
    ground = _ground(replace(terrain, touching=terrain.touching and (NO_LINES, terrain.touching[1])), (), theme)
    start = Markers(landscape.trails[0].places[0], start_symbol(theme))
    axes = Axis(landscape.labels[0]), Axis(landscape.labels[1])
    return Picture(surface_frame(moment, landscape, aspect), axes, ground, [start])


@lru_cache(1)
def _ground(terrain: Terrain, trails: tuple[Trail, ...], theme: Theme) -> list[Mark]:
    marks: list[Mark] = [
        Image.of_samples(height_colours(theme).take((terrain.shade * 255).astype(np.intp), mode="clip"), terrain.frame),
        Lines(terrain.lines, theme.ink, 1, 0.2),
    ]
    marks += (Lines(lines, colour, 2.2) for lines, colour in zip(terrain.touching or (), theme.classes))
    return marks + [Lines(trail.places, colour, 1, 0.3) for trail, colour in zip(trails, theme.solvers)]


def _travelled(trail: Trail, iteration: int, colour: str, selected: bool) -> list[Mark]:
    """Where an iterate's true objective departs from the surface under it, the path fades."""
    count = int(np.searchsorted(trail.iterations, iteration, side="right"))
    places, marks = trail.places[:count], list[Mark]()
    fades = np.searchsorted((0.25, 0.6), trail.fidelity[:count])
    for fade in np.unique(fades[1:]):
        on = fades == fade
        on[:-1] |= on[1:]  # a segment takes the fade of the iterate that it leads to
        marks.append(
            Lines(
                np.where(on[:, None], places, np.nan),
                colour,
                (2.1 if selected else 1.7) if count < 250 else 1,
                FADES[fade],
            )
        )
        marks.append(Markers(places[:MOST_DOTS][fades[:MOST_DOTS] == fade], Symbol("o", 5.2, colour), FADES[fade]))
    return marks


def _overlay(moment: Moment, inside: Inside, keys: list[Key]) -> list[Mark]:
    theme, marks = moment.theme, list[Mark]()
    shades = (theme.second_rival,) if len(inside.ellipses) == 1 else (theme.ink, theme.rival)
    for (name, lines), colour, dash in zip(inside.ellipses.items(), shades, ((), DASHED)):
        marks.append(Lines(lines, colour, 1.8, dash=dash))
        keys.append(Key(name, colour, dash))
    if inside.companion is not None:
        marks += (
            Lines(inside.companion, theme.rival, 1.8, dash=DASHED),
            Markers(inside.companion[-MOST_DOTS:], Symbol("s", 6, theme.rival)),
        )
        keys += (
            Key(SOLVERS[moment.shown.scene.runner.name].companion, theme.rival, DASHED),
            Key("z", theme.solvers[moment.selected]),
        )
    colours = iter((theme.classes[1], theme.classes[0], theme.second_rival))
    for name, (tail, head) in inside.arrows.items():
        colour = theme.solvers[moment.selected] if name == "step" else next(colours)
        marks.append(Arrow(tail, head, colour, 2.6))
        keys.append(Key(name, colour))
    return marks
