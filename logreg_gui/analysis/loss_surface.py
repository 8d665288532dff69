"""The loss surface, ready to draw: its plane, its heights and contours, and the paths over it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logreg_gui.analysis.contours import NO_LINES, contours, joined, level_lines
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.viewpoint import Viewpoint, path_before_divergence, thinned
from logreg_gui.engine.arrays import Array, Indices, Matrix, Vector
from logreg_gui.engine.driver import Run
from logreg_gui.engine.optimum import Optimum
from logreg_gui.engine.plane import Frame, Plane
from logreg_gui.engine.surface import LOWEST_CONTOUR, RESOLUTION, likelihood_surface, penalty_surface

CONTOURS = 12
FIRST_STEPS = 40  # of a path, which are all drawn
MOST_PROJECTED, MOST_DRAWN = 3_000, 400
CELLS = 110  # across the frame; of several iterates in a row in one cell, one is drawn
NOISY = 2.5  # a later path that is this many times as long as its extent has no shape left
# Even steps in this power of the gap: close enough near the bottom to show the valley.
SHADING = np.log(1 / CONTOURS) / np.log(LOWEST_CONTOUR)


@dataclass(frozen=True, eq=False)
class Heights:
    """The objective on a grid over a frame of a plane through weight space."""

    plane: Plane
    frame: Frame
    objective: Matrix
    relief: float
    shade: Matrix  # from 0 to 1: the objective or, where the penalty is shown apart, the likelihood
    level_lines: dict[float, Matrix]  # of what `shade` shows
    touching: tuple[Matrix, Matrix] | None  # the likelihood's and the penalty's level lines through the optimum

    @cached_property
    def lines(self) -> Matrix:
        return joined(self.level_lines.values())

    def objective_under(self, places: Matrix) -> Vector:
        frame, last = self.frame, RESOLUTION - 1
        cells = ((places - (frame.left, frame.bottom)) * (last / frame.width, last / frame.height)).clip(0, last - 1e-9)
        (i, j), (s, t), h = cells.astype(np.intp).T, (cells % 1).T, self.objective
        return (1 - t) * ((1 - s) * h[j, i] + s * h[j, i + 1]) + t * ((1 - s) * h[j + 1, i] + s * h[j + 1, i + 1])


@dataclass(frozen=True, eq=False)
class ProjectedPath:
    """One run's path over the plane."""

    iterations: Indices
    places: Matrix
    objective: Vector
    fidelity: Vector  # 1 where the surface under an iterate is its true objective, falling as they part
    is_noisy: bool  # then its later iterates are an even sample, and a line between them would mean nothing

    @property
    def joined(self) -> int:
        """How many of its first places a line joins."""
        return FIRST_STEPS if self.is_noisy else len(self.places)


@dataclass(frozen=True, eq=False)
class LossSurface:
    heights: Heights
    paths: tuple[ProjectedPath, ...]
    star: Vector | None
    labels: tuple[str, str]
    caption: str


def compute_heights(model: Model, viewpoint: Viewpoint, coarse: bool) -> Heights:
    problem, plane, frame = model.problem, viewpoint.plane, viewpoint.frame
    penalty = penalty_surface(problem, plane, frame)
    likelihood = likelihood_surface(problem, plane, frame, penalty, most_nodes=36 if coarse else RESOLUTION)
    objective, touching = likelihood + penalty, None
    x, y = frame.grid(RESOLUTION, RESOLUTION)
    if viewpoint.apart:
        there = problem.at(viewpoint.anchor)
        level = there.objective - there.nll
        touching = contours(x, y, likelihood, [there.nll]), contours(x, y, penalty, [level]) if level else NO_LINES
    shown = likelihood if viewpoint.apart else objective
    floor = float(shown.min())
    # One exploding corner must not use up all the colours.
    relief = min(float(shown.max()) - floor, 12 * (float(np.median(shown[::4, ::4])) - floor) or np.inf)
    relief = max(relief, 1e-12 * floor, 1e-300)
    shade = np.minimum((shown - floor) / relief, 1).astype(np.float32) ** np.float32(SHADING)
    levels = (floor + relief * (np.arange(1, CONTOURS) / CONTOURS) ** (1 / SHADING)).tolist()
    lines = dict(zip(levels, level_lines(x, y, shown, levels)))
    return Heights(plane, frame, objective, relief, shade, lines, touching)


def with_paths(model: Model, heights: Heights, runs: tuple[Run, ...], optimum: Optimum | None) -> LossSurface:
    """While the optimum is put off, there is no star."""
    exists = optimum is None or not optimum.separation
    star = heights.plane.project(optimum.weights) if optimum and exists else None
    paths = tuple(project_run(heights, run) for run in runs)
    return LossSurface(heights, paths, star, *describe(model, heights.plane, runs, exists))


def _evenly(count: int, most: int) -> Indices:
    """Choose the first steps, and an even sample of the rest. An odd stride meets both sides of a bounce."""
    stride = count // most | 1
    return np.unique(np.concatenate([np.arange(min(FIRST_STEPS, count)), np.arange(0, count, stride), [count - 1]]))


def project_run(heights: Heights, run: Run) -> ProjectedPath:
    chosen = np.union1d(_evenly(len(run.objective), MOST_PROJECTED), thinned(len(run.objective)))
    places: Array = heights.plane.project(run.weights[chosen])
    cells = np.floor(places * (CELLS / heights.frame.width))
    later = cells[FIRST_STEPS:]
    is_noisy = len(later) > 1 and np.abs(np.diff(later, axis=0)).sum() > NOISY * np.ptp(later, axis=0).sum() + CELLS
    if is_noisy:
        chosen = _evenly(len(run.objective), MOST_DRAWN)
        places = heights.plane.project(run.weights[chosen])
    else:
        kept = np.diff(cells, axis=0, prepend=np.nan).any(axis=1) | (chosen < FIRST_STEPS) | (chosen == chosen[-1])
        chosen, places = chosen[kept], places[kept]
    objective = run.objective[chosen]
    error = np.abs(objective - heights.objective_under(places))
    allowed = 0.6 * np.abs(objective - heights.objective.min()) + 0.01 * heights.relief
    return ProjectedPath(chosen, places, objective, 1 / (1 + np.minimum(error / allowed, 1e3) ** 2), bool(is_noisy))


def _axis_label(model: Model, weight: int) -> str:
    if weight >= model.problem.size:
        return ""
    is_intercept = model.features.intercept and weight % model.problem.shape[1] == 0
    return model.weight_names[weight] if is_intercept else f"weight of {model.weight_names[weight]}"


def _units(model: Model) -> str:
    if model.problem.scaling:
        return "in the data's units"
    return "on standardised terms" if model.features.has_units else "on kernel terms"


def describe(model: Model, plane: Plane, runs: Sequence[Run], has_optimum: bool) -> tuple[tuple[str, str], str]:
    """Return the axes' labels, and a sentence that says what this surface is."""
    size, anchor = model.problem.size, "the optimum" if has_optimum else "the last iterate"
    units = _units(model)
    warning = "" if has_optimum else "No optimum exists. "
    if plane.pair is None:
        share = plane.share([path_before_divergence(run) for run in runs])
        caption = (
            f"A plane through the start and {anchor}, in {size} weights {units}. It holds {share:.0%} of the movement."
        )
        return ("main direction of travel", "second direction"), warning + caption
    across, up = (_axis_label(model, j) for j in plane.pair)
    if size <= 2:
        return (
            across,
            up,
        ), f"{warning}The exact loss of {'both weights' if size == 2 else 'the only weight'}, {units}."
    rest = "the intercept is" if size == 3 and model.features.intercept and 0 not in plane.pair else "the others are"
    return (across, up), f"{warning}Two weights {units}; {rest} held at {anchor}."
