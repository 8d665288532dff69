"""Which plane of weight space the loss surface shows, and which rectangle of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from logreg_gui.analysis.model import Model
from logreg_gui.analysis.resampling import Wald
from logreg_gui.analysis.solving import best_weights
from logreg_gui.engine.arrays import Indices, Matrix, Vector
from logreg_gui.engine.driver import Run
from logreg_gui.engine.optimum import Optimum
from logreg_gui.engine.plane import Frame, Plane
from logreg_gui.runtime.derived import same

SPREAD = 3.2  # standard errors about the optimum, which hold nearly all other samples' estimates


@dataclass(frozen=True, eq=False)
class Paths:
    model: Model
    runs: tuple[Run, ...]


@dataclass(frozen=True)
class Framing:
    """What the user has chosen about the view."""

    selected: int
    pair: tuple[int, int] | None
    apart: bool
    zoom: Frame | None
    aspect: float
    refits: int

    @classmethod
    def of(cls, request: Any) -> "Framing":
        scene = request.scene
        apart = scene.view.apart and scene.model.lam > 0
        zoom = Frame(*scene.look.surface_frame) if scene.look.surface_frame else None
        return cls(scene.selected, scene.view.plane, apart, zoom, request.surface_aspect, request.refits)


@dataclass(frozen=True, eq=False)
class Viewpoint:
    plane: Plane
    frame: Frame
    anchor: Vector  # the optimum, or else the last iterate
    apart: bool
    layout: object
    chosen_for: tuple[Model, bool, Framing]
    held: Frame | None  # the frame before it was widened to the plot's shape, unless the user has zoomed
    is_loose: bool  # a refit would come much closer


def paths_so_far(model: Model, runs: tuple[Run, ...], previous: Paths | None) -> Paths:
    """While runs stream in, this changes only each time that one has grown fourfold."""

    def growth(run: Run) -> tuple[object, ...]:
        return run.plan, run.weights[0], len(run.objective).bit_length() // 2, run.ending

    if previous and previous.model is model and same(tuple(map(growth, runs)), tuple(map(growth, previous.runs))):
        return previous
    return Paths(model, runs)


def choose_viewpoint(
    paths: Paths,
    optimum: Optimum | None,
    layout: object,
    framing: Framing,
    gesture: bool,
    wald: Wald | None,
    previous: Viewpoint | None,
) -> Viewpoint:
    """The plane is frozen during a gesture, and refitted on release without flipping.

    The frame stays for as long as it holds what matters, so that a control's effect shows.
    """
    selected, chosen_for = paths.runs[framing.selected], (paths.model, optimum is None, framing)
    anchor = best_weights(optimum, selected) if optimum else selected.weights[-1]
    previous = previous if previous and previous.layout == layout else None
    frozen = previous if gesture else None
    if frozen and frozen.chosen_for == chosen_for:
        return frozen
    if frozen:
        plane = frozen.plane.through(anchor)
    else:
        plane = choose_plane(paths.model, framing.pair, anchor, paths.runs, previous.plane if previous else None)
    if framing.zoom:
        frame = framing.zoom.widened(framing.aspect)
        return Viewpoint(plane, frame, anchor, framing.apart, layout, chosen_for, None, False)
    places = places_to_show(plane, anchor, paths.runs, framing.apart, wald)
    held = snug = frame_around(places)
    if previous and previous.held and _still_suits(previous, framing, places[:1] if gesture else places):
        is_useful = previous.chosen_for[0].dataset is paths.model.dataset or _ratio(previous.held, snug, framing) < 4
        held = previous.held if is_useful else snug
    frame, is_loose = held.widened(framing.aspect), _ratio(held, snug, framing) > 1.5
    return Viewpoint(plane, frame, anchor, framing.apart, layout, chosen_for, held, is_loose)


def _still_suits(previous: Viewpoint, framing: Framing, places: Matrix) -> bool:
    before = previous.chosen_for[2]
    if previous.held is None or (before.pair, before.refits) != (framing.pair, framing.refits):
        return False
    return bool(previous.held.widened(framing.aspect, 0.96).holds(*places.T).all())


def _ratio(frame: Frame, other: Frame, framing: Framing) -> float:
    return frame.widened(framing.aspect).width / other.widened(framing.aspect).width


def thinned(count: int, most: int = 400) -> Indices:
    """Choose iterates to draw: all the early ones, then ever fewer, and the last."""
    if count <= most:
        return np.arange(count)
    return np.unique(
        np.concatenate([np.arange(most // 2), np.geomspace(most // 2, count - 1, most // 2).round()])
    ).astype(np.intp)


def path_before_divergence(run: Run) -> Matrix:
    """Leave out what a diverging run does after it has climbed, so that it cannot wreck the view."""
    chosen = thinned(len(run.objective), 80)
    return run.weights[chosen[run.objective[chosen] <= 2 * run.objective[0]]] if run.iterations else run.weights


def _usual_pair(model: Model) -> tuple[int, int] | None:
    """Return the two weights to plot, where there are no more besides an intercept."""
    if model.problem.size <= 2:
        return 0, 1
    if model.problem.size == 3 and model.binary and model.features.intercept:
        return 1, 2
    return None


def choose_plane(
    model: Model, pair: tuple[int, int] | None, anchor: Vector, runs: Sequence[Run], previous: Plane | None
) -> Plane:
    size = model.problem.size
    if pair is None or max(pair) >= size or pair[0] == pair[1]:
        pair = _usual_pair(model)
    if pair is not None:
        return Plane.of_weights(pair, anchor)
    previous = previous if previous is not None and previous.pair is None else None
    return Plane.fitted(runs[0].weights[0], anchor, [path_before_divergence(run) for run in runs], previous)


def places_to_show(plane: Plane, anchor: Vector, runs: Sequence[Run], apart: bool, wald: Wald | None) -> Matrix:
    """The anchor comes first, and then the start."""
    places = plane.project(np.vstack([anchor, *(path_before_divergence(run) for run in runs)]))
    if apart:  # the whole diamond or circle
        reach = np.abs(places[0]).sum()
        places = np.vstack([places, [[-reach, -reach], [reach, reach]]])
    if wald:
        spread = SPREAD * np.hypot.reduce(plane.project(wald.root), axis=0)
        places = np.vstack([places, places[0] - spread, places[0] + spread])
    return places


def frame_around(places: Matrix) -> Frame:
    # Leave room beyond the optimum, so that the valley has a far side.
    places = np.vstack([places, places[0] + 0.3 * (places[0] - places[1])])
    low, high = places.min(axis=0), places.max(axis=0)
    pad = 0.14 * (high - low).max()
    pad = pad if pad > 1e-9 * max(np.abs(places).max(), 1e-100) and pad > 1e-100 else max(np.abs(places).max(), 1.0)
    return Frame(low[0] - pad, high[0] + pad, low[1] - pad, high[1] + pad)
