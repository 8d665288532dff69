"""The loss surface and the model in three dimensions, through one projector and without OpenGL."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from logreg_gui.analysis.contours import contours, joined
from logreg_gui.analysis.derived import LOSS_SURFACE
from logreg_gui.engine.arrays import Array, Indices, Matrix
from logreg_gui.engine.plane import Frame
from logreg_gui.scene.framing import visible_frame
from logreg_gui.ui.pictures import regions
from logreg_gui.ui.pictures.boundary import slice_caption
from logreg_gui.ui.pictures.cloud import plotted
from logreg_gui.ui.pictures.paths import dots as path_dots
from logreg_gui.ui.pictures.points import class_symbol, diameters
from logreg_gui.ui.pictures.surface import height_colours, star_symbol, start_symbol
from logreg_gui.ui.pictures.waiting import waiting
from logreg_gui.ui.plotting.marks import Area, Lines, Mark, Markers, Mesh, Pixels, Symbol, Text, outline
from logreg_gui.ui.plotting.picture import Picture
from logreg_gui.ui.state.view_state import Place, ViewState
from logreg_gui.ui.theme import Theme, packed

CELLS = 43
MOST_POINTS = 1_000
TALLNESS = 0.55  # of the box, against its width


@dataclass(frozen=True)
class Projector:
    """Looks down on a box from outside, in parallel projection."""

    frame: Frame
    low: float
    high: float
    camera: Place

    def turned(self, places: Array, heights: Array | float) -> Array:
        """Return … × (right, up, towards the eye)."""
        frame, (turn, tilt) = self.frame, self.camera
        x = 2 * (places[..., 0] - frame.left) / frame.width - 1
        y = 2 * (places[..., 1] - frame.bottom) / frame.height - 1
        z = TALLNESS * (2 * (heights - self.low) / (self.high - self.low) - 1) + 0 * x
        right, away = x * np.cos(turn) - y * np.sin(turn), x * np.sin(turn) + y * np.cos(turn)
        return np.stack([right, away * np.sin(tilt) + z * np.cos(tilt), -away], axis=-1)

    def __call__(self, places: Array, heights: Array | float) -> Array:
        return self.turned(places, heights)[..., :2]

    def clipped(self, places: Matrix, heights: Array) -> Matrix:
        """What lies beside the box, or far over it, becomes NaN."""
        inside = self.frame.holds(*places.T) & (heights < 2 * self.high - self.low)
        return np.where(inside[:, None], self(places, heights), np.nan)

    def mesh(self, heights: Matrix, colours: Pixels, only: Array | None = None) -> Mesh:
        """Shade a grid of heights, and order its cells from back to front."""
        places = np.stack(np.meshgrid(*self.frame.grid(*heights.shape[::-1])), axis=-1)
        corners = self.turned(places, heights).reshape(-1, 3)
        quads = _quads(len(heights))
        quads = quads if only is None else quads[only.ravel()[quads].any(axis=1)]
        quads = quads[np.argsort(corners[quads[:, 0], 2])]
        slopes = np.gradient(heights / (self.high - self.low) * TALLNESS * len(heights))
        light = (0.4 * slopes[0] + 0.5 * slopes[1] + 1) / np.sqrt(1 + slopes[0] ** 2 + slopes[1] ** 2)
        channels = colours[..., None] >> np.array([16, 8, 0], dtype=np.uint32) & 255
        lit = (channels * (0.8 + 0.19 * light.clip(-0.3, 1))[..., None]).reshape(-1, 3)
        return Mesh(corners[:, :2], quads, packed(lit[quads].mean(axis=1)))

    def picture(
        self, marks: list[Mark], labels: tuple[str, str, str], aspect: float, theme: Theme, caption: str
    ) -> Picture:
        """Put the box's floor, its upright and their labels around the marks."""
        floor = outline(self.frame)
        corners = self.turned(floor, self.low)
        post = floor[corners[:4, 0].argmin()]
        box: list[Mark] = [
            Area(corners[:, :2], theme.faint, 0.6),
            Lines(
                joined([corners[:, :2], self(np.stack([post, post]), np.array([self.low, self.high]))]),
                theme.muted,
                1,
                0.7,
            ),
        ]
        middles = (corners[:-1] + corners[1:]) / 2
        words = [Text(self(post, height), f"{height:.3g}", theme.muted, (1, 0.5)) for height in (self.low, self.high)]
        words.append(Text(self(post, self.high), labels[2], theme.muted, (0.3, 1.3)))
        for label, sides in zip(labels, (middles[::2], middles[1::2])):
            near = sides[sides[:, 2].argmax()]
            words.append(Text(near[:2], label, theme.muted, (0.5 - 0.6 * np.sign(near[0]), -0.3)))
        rise = 1.42 * np.sin(self.camera[1]) + TALLNESS * np.cos(self.camera[1]) + 0.08
        return Picture(Frame(-1.6, 1.5, -rise, rise).widened(aspect), None, [*box, *marks, *words], caption=caption)


@cache
def _quads(size: int) -> Indices:
    first = (np.arange(size - 1)[:, None] * size + np.arange(size - 1)).ravel()
    return first[:, None] + np.array([0, 1, size + 1, size])


def _reading(mesh: Mesh, name: str, heights: Matrix) -> Mesh:
    """The readout gives the true height, also where the box cuts the surface off."""
    return replace(mesh, describe=lambda corner: f"{name}: {heights.flat[corner]:.4g}")


def _subdivided(places: Matrix, heights: Array) -> tuple[Matrix, Array]:
    """Cut the steps into pieces, so that one which leaves the box is drawn as far as its wall."""
    steps = np.arange(len(places))
    at = np.union1d(steps, np.linspace(0, min(len(places) - 1, 10), 300))
    return np.column_stack([np.interp(at, steps, each) for each in places.T]), np.interp(at, steps, heights)


def _known(places: Matrix) -> Matrix:
    return places[np.isfinite(places[:, 0])]


def surface_in_3d(state: ViewState, width: float, height: float) -> Picture:
    if state.model is None or (surface := state.shown.get(LOSS_SURFACE)) is None:
        return waiting(state, "The loss surface")
    heights, theme, run = surface.heights, state.theme, state.shown.run
    low = float(heights.objective.min())
    high = low + max(min(heights.objective.max() - low, heights.relief * 1.5), 1e-9 * low, 1e-300)
    project = Projector(heights.frame, low, high, state.interaction.surface_camera)
    cells = np.ix_(*[np.linspace(0, len(heights.objective) - 1, CELLS).round().astype(np.intp)] * 2)
    colours = height_colours(theme).take((heights.shade[cells] * 255).astype(np.intp), mode="clip")
    rings = heights.lines
    marks: list[Mark] = [
        _reading(
            project.mesh(heights.objective[cells].clip(low, high), colours), "objective", heights.objective[cells]
        ),
        Lines(project(rings, heights.objective_under(np.nan_to_num(rings)).clip(low, high)), theme.ink, 1, 0.16),
    ]
    for k in state.back_to_front:
        trail = surface.paths[k]
        count = int(np.searchsorted(trail.iterations, state.iterations[k], side="right"))
        places, objective = trail.places[:count], trail.objective[:count]
        line = project.clipped(*_subdivided(places[: trail.joined], objective[: trail.joined]))
        iterates = project.clipped(places, objective)
        marks += (
            Lines(line, theme.solvers[k], 1 if trail.is_noisy else 2.1),
            *path_dots(trail, iterates, theme.solvers[k]),
        )
        marks.append(Markers(_known(iterates[-1:]), Symbol("o", 9, theme.solvers[k], theme.card)))
    start = project.clipped(heights.plane.project(run.weights[:1]), run.objective[:1])
    marks.append(Markers(_known(start), start_symbol(theme)))
    if surface.star is not None and state.shown.optimum:
        star = project.clipped(surface.star[None], np.array([state.shown.optimum.objective]))
        marks.append(Markers(_known(star), star_symbol(theme)))
    caption = "Paths are at their true heights. " + surface.caption
    return project.picture(marks, (*surface.labels, "objective"), width / height, theme, caption)


def model_in_3d(state: ViewState, width: float, height: float) -> Picture:
    scene, model, theme = state.scene, state.model, state.theme
    assert model is not None
    frame, weights = visible_frame(scene, 1.0), state.weights()
    grid, points = regions.section(model, scene, frame, CELLS, CELLS), plotted(scene, MOST_POINTS)
    seen = frame.holds(*points.places.T)
    places, labels = points.places[seen], points.spots.labels[seen]
    sizes = diameters(points, points.spots.totals)[seen] - 2
    z, lifted = grid.predictor(weights), model.predictor(weights, grid.values_at(*places.T))
    straight = model.binary and scene.view.scale == "predictor"
    if straight:
        cut, name = model.link.predictor(scene.view.threshold), f"{model.link.scale_name} of {model.output_names[0]}"
        heights, raised = z[0], np.nan_to_num(lifted[0])
        low, high = min(1.25 * raised.min(initial=0), cut - 1), max(1.25 * raised.max(initial=0), cut + 1)
    else:
        cut, low, high = scene.view.threshold if model.binary else 0.0, 0.0, 1.0
        name = f"P({model.output_names[0]})" if model.binary else "P(likeliest class)"
        heights, raised = (
            model.link.probability(v[0]) if model.binary else model.likelihood.probabilities(v).max(axis=0)
            for v in (z, lifted)
        )
    project = Projector(frame, low, high, state.interaction.model_camera)
    colours = regions.map_colours(model, z, replace(theme, tint=0.6))

    def dots(chosen: Array) -> list[Mark]:
        spots = project(places, raised)
        return [
            Markers(spots[chosen & (labels == k)], class_symbol(theme, k), sizes=sizes[chosen & (labels == k)])
            for k in np.unique(labels).tolist()
        ]

    # Seen from above, what is under the threshold's plane lies behind it, and what is over it in front.
    marks: list[Mark] = []
    if model.binary:
        level = project(outline(frame), cut)
        below = project.mesh(heights.clip(low, cut), colours, heights <= cut)
        marks += [_reading(below, name, heights), *dots(raised <= cut)]
        marks += Area(level, theme.ink, 0.1), Lines(level, theme.ink, 1, 0.45)
    marks.append(_reading(project.mesh(heights.clip(cut, high), colours, heights > cut), name, heights))
    if model.binary:
        boundary = project(contours(grid.x, grid.y, heights, [cut]), cut)
        marks.append(Lines(boundary, theme.solvers[state.selected], 2.2, 0.8))
    marks += dots(raised > cut)
    caption = "" if state.for_export else "Drag to turn. "
    if model.binary:
        caption += "The plane is the threshold. "
    caption += slice_caption(scene, state.for_export)
    return project.picture(marks, (scene.axes[0], scene.axes[1], name), width / height, theme, caption)
