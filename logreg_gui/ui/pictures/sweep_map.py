"""A sweep of two variables: a map of the outcome, with theory's edge of stability."""

from dataclasses import replace

import numpy as np

from logreg_gui.analysis.contours import contours
from logreg_gui.analysis.sweep import Sweep
from logreg_gui.analysis.sweep_grid import STRIDES, Grid
from logreg_gui.analysis.sweep_member import MEASURES
from logreg_gui.engine.arrays import Indices, Matrix, Vector
from logreg_gui.engine.plane import Frame
from logreg_gui.scene.variables import outcome_of
from logreg_gui.ui.pictures.measuring import Ruler
from logreg_gui.ui.pictures.members import obstacle, ruler_of, shown_sweep, spelled, value_colours
from logreg_gui.ui.pictures.surface import star_symbol
from logreg_gui.ui.pictures.waiting import waiting
from logreg_gui.ui.plotting.compound import heat_map
from logreg_gui.ui.plotting.marks import DASHED, Lines, Mark, Markers, Symbol
from logreg_gui.ui.plotting.picture import Picture, message
from logreg_gui.ui.plotting.scales import LogScale
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme, packed, rgb
from logreg_gui.weak_cache import weak_cache

PIXELS = 200  # along each axis; the values need not be evenly spaced


def map_picture(state: ViewState, width: float, height: float) -> Picture:
    if (sweep := shown_sweep(state, 2)) is None:
        return waiting(state, "The sweep")
    if obstacle(sweep):
        return message(obstacle(sweep), state.theme)
    grid, name = sweep.grid, outcome_of(state.scene)
    picture = _map(sweep, grid.names(state.shown.scene)[grid.runs[0]], name, state.theme)
    is_racing = len(state.scene.solvers) > grid.runs[0]
    now = [variable.read(state.scene, grid.runs[0]) for variable in grid.over] if is_racing else [None]
    if state.for_export or None in now:
        return picture
    place = np.array([ruler_of(grid, k).place(value or 0.0) for k, value in enumerate(now)])
    return replace(picture, marks=[Markers(place, Symbol("o", 10, state.theme.card, state.theme.ink, 1.6), name="now")])


def nearest_cell(grid: Grid, place: Vector) -> tuple[int, ...]:
    distances = (np.abs(ruler_of(grid, k).place(values) - place[k]) for k, values in enumerate(grid.values))
    return tuple(int(each.argmin()) for each in distances)


def _filled(outcomes: Matrix) -> Matrix:
    """Until a cell has run, it shows the nearest of a coarser grid."""
    filled = outcomes
    for stride in reversed(STRIDES):
        nearest = [np.minimum((np.arange(n) + stride // 2) // stride, (n - 1) // stride) * stride for n in filled.shape]
        filled = np.where(np.isnan(filled), outcomes[np.ix_(*nearest)], filled)
    return filled


def _pixels(places: Vector) -> tuple[float, float, Indices]:
    """Return an axis's ends, and the value that is nearest to each pixel."""
    ordered = np.sort(places)
    first, last = np.diff(ordered)[[0, -1]] / 2 if len(places) > 1 else (0.5, 0.5)
    low, high = float(ordered[0] - first), float(ordered[-1] + last)
    centres = low + (np.arange(PIXELS) + 0.5) / PIXELS * (high - low)
    return low, high, np.abs(centres[:, None] - places).argmin(axis=1)


@weak_cache(1)
def _map(sweep: Sweep, run_name: str, name: str, theme: Theme) -> Picture:
    grid, measure = sweep.grid, MEASURES[name]
    across, up, colour = ruler_of(grid, 0), ruler_of(grid, 1), Ruler(measure.label, measure.log)
    x, y = across.place(grid.values[0]), up.place(grid.values[1])
    (left, right, columns), (bottom, top, rows) = _pixels(x), _pixels(y)
    frame, outcomes = Frame(left, right, bottom, top), sweep.outcomes(grid.runs[0], name)[..., 1]
    filled, scale = _filled(outcomes).T, LogScale() if measure.log else None
    image, bar = heat_map(colour.place(filled), frame, value_colours(theme)[::-1], measure.label, theme, scale)
    pixels = np.where(np.isinf(filled), packed(rgb(theme.border)), image.pixels)

    def describe(row: int, column: int) -> str:
        cell = int(columns[column]), int(rows[row])
        value = outcomes[cell]
        found = measure.missing if np.isinf(value) else f"{measure.label}: {value:,.5g}"
        return f"{spelled(grid, cell)}\n{'not run yet' if np.isnan(value) else found}"

    marks: list[Mark] = [replace(image, pixels=pixels[np.ix_(rows, columns)], describe=describe)]
    said = []
    if sweep.progress == 1 and np.isfinite(outcomes).any():
        best = tuple(map(int, np.unravel_index(outcomes.argmin(), grid.shape)))
        marks.append(Markers(np.array([x[best[0]], y[best[1]]]), star_symbol(theme), name="best"))
        said.append(f"Best at {spelled(grid, best)}.")
    if sweep.instability is not None and min(grid.shape) > 1 and np.isfinite(sweep.instability).all():
        by_x, by_y = np.argsort(x), np.argsort(y)
        edge = contours(x[by_x], y[by_y], np.log(sweep.instability[np.ix_(by_x, by_y)]).T, [0.0])
        if np.isfinite(edge).any():
            marks.insert(1, Lines(edge, theme.ink, 2, dash=DASHED, name="edge of stability"))
            said.insert(0, "Dashed: theory's edge of stability.")
    if np.isinf(filled).any():
        limit = grid.scene.solvers[grid.runs[0]].max_iter or grid.scene.view.sweep.limit
        within = f" in {limit:,} iterations" if limit and name in ("iterations", "passes") else ""
        said.append(f"Grey: {measure.missing}{within}.")
    axes = across.axis(left, right), up.axis(bottom, top)
    return Picture(frame, axes, marks, bar=bar, caption=" ".join([*said, f"The solver is {run_name}."]))
