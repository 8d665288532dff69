"""Paths over the loss surface: each run's, and a sweep's."""

import numpy as np

from logreg_gui.analysis.derived import PATH
from logreg_gui.analysis.loss_surface import FIRST_STEPS, ProjectedPath
from logreg_gui.analysis.sweep import Sweep
from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.engine.driver import Run
from logreg_gui.engine.plane import Frame, Plane
from logreg_gui.ui.pictures.members import in_a_sentence, member_colours, shown_sweep, spelled, traces_of
from logreg_gui.ui.plotting.marks import Lines, Mark, Markers, Symbol, Text
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme
from logreg_gui.weak_cache import weak_cache

FADES = (0.35, 0.6, 1.0)
LAST_STEPS = 8  # of a noisy path, drawn as a line while it plays
MOST_PATHS = 25  # of a sweep
MILESTONES = 10, 100, 1_000, 10_000, 100_000


def dots(path: ProjectedPath, places: Matrix, colour: str, alpha: float = 1.0) -> list[Mark]:
    """Mark the iterates, given the places of the path's first so many. A crawl shows as beads, and noise as a cloud."""
    early = path.iterations[: len(places)] < FIRST_STEPS
    known = np.isfinite(places[:, 0])
    groups = [(early, 3.5 if path.is_noisy else 5.2, alpha), (~early, 3.4, alpha * (0.25 if path.is_noisy else 1))]
    return [Markers(places[on & known], Symbol("o", size, colour), shade) for on, size, shade in groups if on.any()]


def travelled(path: ProjectedPath, iteration: int, colour: str, selected: bool) -> list[Mark]:
    """Where an iterate's true objective departs from the surface under it, the path fades."""
    count = int(np.searchsorted(path.iterations, iteration, side="right"))
    places, marks = path.places[:count], list[Mark]()
    fades = np.searchsorted((0.25, 0.6), path.fidelity[:count])
    width, alpha = (1.0, 0.6) if path.is_noisy else (2.1 if selected else 1.7, 1.0)
    for fade in np.unique(fades[1:]):
        on = fades == fade
        marks += dots(path, np.where(on[:, None], places, np.nan), colour, FADES[fade])
        on[:-1] |= on[1:]  # a segment takes the fade of the iterate that it leads to
        marks.append(Lines(np.where(on[:, None], places, np.nan)[: path.joined], colour, width, alpha * FADES[fade]))
    return marks


def last_steps(run: Run, iteration: int, plane: Plane, colour: str) -> Mark:
    return Lines(plane.project(run.weights[max(iteration - LAST_STEPS, 0) : iteration + 1]), colour, 1.2)


def milestones(run: Run, iteration: int, plane: Plane, frame: Frame, star: Vector | None, colour: str) -> list[Mark]:
    """Number a long run's iterates, where there is room."""
    taken = [plane.project(run.weights[0]), *([] if star is None else [star])]
    marks = list[Mark]()
    for k in MILESTONES if run.iterations >= MILESTONES[1] else ():
        if k <= iteration:
            place = plane.project(run.weights[k])
            if frame.holds(*place) and min(np.hypot(*(place - other)) for other in taken) > frame.width / 14:
                taken.append(place)
                marks += Markers(place, Symbol("o", 7, colour)), Text(place, f"{k:,}", colour, (0.5, -0.25), size=10)
    return marks


def fan_of_paths(state: ViewState, plane: Plane) -> tuple[list[Mark], str]:
    """Return a sweep's paths, and what to say of them."""
    path, sweep = state.shown.get(PATH), shown_sweep(state, 1)
    if path and path.optima.shape[1] == plane.basis.shape[1]:
        line = Lines(plane.project(path.optima), state.theme.warning, 1.2, name="the optimum, as λ varies")
        return [line], "The thin line is the optimum as λ varies. "
    if sweep is None or sweep.grid.over[0].path.startswith("model.settings"):  # other terms have other weights
        return [], ""
    own_surfaces = "" if sweep.grid.keeps_model else ", each on a surface of its own"
    return _fan(sweep, plane, state.theme), f"Thin paths: other values of {in_a_sentence(sweep.grid)}{own_surfaces}. "


@weak_cache(1)
def _fan(sweep: Sweep, plane: Plane, theme: Theme) -> list[Mark]:
    colours = member_colours(sweep.grid, theme)
    size, stride = plane.basis.shape[1], -(-sweep.grid.shape[0] // MOST_PATHS)
    paths = [(k, trace.path) for k, trace in traces_of(sweep) if trace.path.shape[1] == size and k % stride == 0]
    return [Lines(plane.project(path), colours[k], 1, 0.55, name=spelled(sweep.grid, (k,))) for k, path in paths]
