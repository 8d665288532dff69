"""The loss surface, ready to draw: its plane, its heights and contours, and the paths over it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from logreg_gui.analysis.contours import NO_LINES, contours
from logreg_gui.analysis.fit import Fit
from logreg_gui.engine.arrays import Array, Indices, Matrix, Vector
from logreg_gui.engine.driver import Run
from logreg_gui.engine.plane import Frame, Plane
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.surface import LOWEST_CONTOUR, RESOLUTION, likelihood_surface, penalty_surface

CONTOURS = 12
# Even steps in this power of the gap: close enough near the bottom to show the valley.
SHADING = np.log(1 / CONTOURS) / np.log(LOWEST_CONTOUR)


@dataclass(frozen=True, eq=False)
class Terrain:
    plane: Plane
    frame: Frame
    objective: Matrix
    relief: float
    shade: Matrix  # from 0 to 1: the objective or, where the penalty is shown apart, the likelihood
    lines: Matrix
    touching: tuple[Matrix, Matrix] | None  # the likelihood's and the penalty's level lines through the optimum

    @classmethod
    def survey(
        cls, problem: Problem, plane: Plane, frame: Frame, anchor: Vector, apart: bool, hurry: bool
    ) -> "Terrain":
        penalty = penalty_surface(problem, plane, frame)
        likelihood = likelihood_surface(problem, plane, frame, penalty, most_nodes=36 if hurry else RESOLUTION)
        objective, touching = likelihood + penalty, None
        x, y = frame.grid(RESOLUTION, RESOLUTION)
        if apart:
            there = problem.at(anchor)
            level = there.objective - there.nll
            touching = contours(x, y, likelihood, [there.nll]), contours(x, y, penalty, [level]) if level else NO_LINES
        heights = likelihood if apart else objective
        floor = float(heights.min())
        # One exploding corner must not use up all the colours.
        relief = min(float(heights.max()) - floor, 12 * (float(np.median(heights[::4, ::4])) - floor) or np.inf)
        relief = max(relief, 1e-12 * floor, 1e-300)
        shade = np.minimum((heights - floor) / relief, 1).astype(np.float32) ** np.float32(SHADING)
        lines = contours(x, y, heights, floor + relief * (np.arange(1, CONTOURS) / CONTOURS) ** (1 / SHADING))
        return cls(plane, frame, objective, relief, shade, lines, touching)

    def objective_under(self, places: Matrix) -> Vector:
        frame, last = self.frame, RESOLUTION - 1
        cells = ((places - (frame.left, frame.bottom)) * (last / frame.width, last / frame.height)).clip(0, last - 1e-9)
        (i, j), (s, t), h = cells.astype(np.intp).T, (cells % 1).T, self.objective
        return (1 - t) * ((1 - s) * h[j, i] + s * h[j, i + 1]) + t * ((1 - s) * h[j + 1, i] + s * h[j + 1, i + 1])


@dataclass(frozen=True, eq=False)
class Trail:
    """One run's path over the plane."""

    iterations: Indices
    places: Matrix
    objective: Vector
    fidelity: Vector  # 1 where the surface under an iterate is its true objective, falling as they part


@dataclass(frozen=True, eq=False)
class Landscape:
    terrain: Terrain
    trails: tuple[Trail, ...]
    star: Vector | None
    labels: tuple[str, str]
    caption: str


def thinned(count: int, most: int = 400) -> Indices:
    """Choose iterates to draw: all the early ones, then ever fewer, and the last."""
    if count <= most:
        return np.arange(count)
    return np.unique(
        np.concatenate([np.arange(most // 2), np.geomspace(most // 2, count - 1, most // 2).round()])
    ).astype(np.intp)


def sane_path(run: Run) -> Matrix:
    """Leave out what a diverging run does after it has climbed, so that it cannot wreck the view."""
    chosen = thinned(len(run.objective), 80)
    return run.weights[chosen[run.objective[chosen] <= 2 * run.objective[0]]] if run.iterations else run.weights


def choose_plane(
    fit: Fit, pair: tuple[int, int] | None, anchor: Vector, runs: Sequence[Run], previous: Plane | None
) -> Plane:
    size = fit.problem.size
    if pair is None or max(pair) >= size or pair[0] == pair[1]:
        pair = (0, 1) if size <= 2 else (1, 2) if size == 3 and fit.binary and fit.features.intercept else None
    if pair is not None:
        return Plane.of_weights(pair, anchor)
    previous = previous if previous is not None and previous.pair is None else None
    return Plane.fitted(runs[0].weights[0], anchor, [sane_path(run) for run in runs], previous)


def choose_frame(plane: Plane, anchor: Vector, runs: Sequence[Run], apart: bool, aspect: float) -> Frame:
    places = plane.project(np.vstack([anchor, *(sane_path(run) for run in runs)]))
    if apart:  # the whole diamond or circle
        reach = np.abs(places[0]).sum()
        places = np.vstack([places, [[-reach, -reach], [reach, reach]]])
    # Leave room beyond the optimum, so that the valley has a far side.
    places = np.vstack([places, places[0] + 0.3 * (places[0] - places[1])])
    low, high = places.min(axis=0), places.max(axis=0)
    pad = 0.14 * (high - low).max()
    pad = pad if pad > 1e-9 * max(np.abs(places).max(), 1e-100) and pad > 1e-100 else max(np.abs(places).max(), 1.0)
    return Frame(low[0] - pad, high[0] + pad, low[1] - pad, high[1] + pad).widened(aspect)


def trail(terrain: Terrain, run: Run) -> Trail:
    chosen = thinned(len(run.objective))
    places: Array = terrain.plane.project(run.weights[chosen])
    objective = run.objective[chosen]
    error = np.abs(objective - terrain.objective_under(places))
    allowed = 0.6 * np.abs(objective - terrain.objective.min()) + 0.01 * terrain.relief
    return Trail(chosen, places, objective, 1 / (1 + np.minimum(error / allowed, 1e3) ** 2))


def _axis_label(fit: Fit, weight: int) -> str:
    if weight >= fit.problem.size:
        return ""
    is_intercept = fit.features.intercept and weight % fit.problem.shape[1] == 0
    return fit.weight_names[weight] if is_intercept else f"weight of {fit.weight_names[weight]}"


def describe(fit: Fit, plane: Plane, runs: Sequence[Run], has_optimum: bool) -> tuple[tuple[str, str], str]:
    """Return the axes' labels, and a sentence that says what this surface is."""
    size, anchor = fit.problem.size, "the optimum" if has_optimum else "the last iterate"
    units = (
        "in the data's units"
        if fit.problem.scaling
        else "on standardised terms"
        if fit.features.has_units
        else "on kernel terms"
    )
    warning = "" if has_optimum else "No optimum exists. "
    if plane.pair is None:
        share = plane.share([sane_path(run) for run in runs])
        caption = (
            f"A plane through the start and {anchor}, in {size} weights {units}. It holds {share:.0%} of the movement."
        )
        return ("main direction of travel", "second direction"), warning + caption
    across, up = (_axis_label(fit, j) for j in plane.pair)
    if size <= 2:
        return (
            across,
            up,
        ), f"{warning}The exact loss of {'both weights' if size == 2 else 'the only weight'}, {units}."
    rest = "the intercept is" if size == 3 and fit.features.intercept and 0 not in plane.pair else "the others are"
    return (across, up), f"{warning}Two weights {units}; {rest} held at {anchor}."
