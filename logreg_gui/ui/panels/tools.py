"""What the mouse does to the data. A tool answers a press with the function that follows the drag.

Tools emit edits, and never touch the data themselves.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from logreg_gui.engine.arrays import Indices, Vector, norm
from logreg_gui.engine.links import LINKS
from logreg_gui.engine.plane import Frame
from logreg_gui.limits import MAX_ROWS
from logreg_gui.scene import edits
from logreg_gui.scene.paths import changed
from logreg_gui.scene.probe import move_probe
from logreg_gui.scene.rows import whole_lines
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.panels.guessing import guess
from logreg_gui.ui.panels.picking import GRAB, drawn_cloud, rows_under, spot_under
from logreg_gui.ui.pictures.cloud import plotted, straightened
from logreg_gui.ui.pictures.handles import BRUSH, Handles, with_hand_fit
from logreg_gui.ui.plotting.pointer import TREMOR, Drag, Pointer, panning
from logreg_gui.ui.state.session import Session

SPRAY_EVERY = 7


def usual_tool(session: Session) -> str:
    """A stray click must not invent a row of a real table, nor any point in front of a class."""
    if session.theme.presenting:
        return "pointer"
    return "point" if session.scene.data.original is None else "inspect"


def choose_tool(session: Session, name: str) -> None:
    session.interact(
        tool=name, marker="", selection=session.interaction.selection[:0], brush=None, pivot=None, guess_begun=None
    )


def selected_rows(session: Session) -> Indices:
    return session.scene.data.table.positions(session.interaction.selection)


def _moving(session: Session, start: Pointer, rows: Indices, name: str) -> Drag:
    before, data = session.scene, session.scene.data

    def drag(pointer: Pointer) -> None:
        nonlocal data
        # An undo, a new slide or a file may have replaced the data while the mouse was down.
        if session.scene.data is data and (data is not before.data or norm(pointer.pixel - start.pixel) > TREMOR):
            data = edits.move_points(before, rows, *(pointer.confined - start.place)).data
            session.set(name, "data", data)

    return drag


def _place(session: Session, places: np.ndarray, name: str) -> None:
    session.edit(name, partial(edits.add_points, x=places[:, 0], y=places[:, 1], label=session.interaction.label))


def point(session: Session, start: Pointer) -> Drag | None:
    if len(rows := rows_under(session, start)):
        return _moving(session, start, rows, "Move point")
    count = len(session.scene.data.table)
    _place(session, start.place[None], "Add point")
    return _moving(session, start, np.arange(count, len(session.scene.data.table)), "Add point")


def spray(session: Session, start: Pointer) -> Drag:
    random, last = np.random.default_rng(len(session.scene.data.table)), start.pixel

    def scatter(pointer: Pointer, count: int) -> None:
        offsets = session.theme.px(BRUSH) / 2 * random.standard_normal((count, 2))
        _place(session, pointer.view.places(pointer.pixel + offsets), "Spray points")

    def drag(pointer: Pointer) -> None:
        nonlocal last
        session.interact(brush=tuple(pointer.place))
        if pointer.inside and norm(pointer.pixel - last) >= SPRAY_EVERY:
            last = pointer.pixel
            scatter(pointer, 1)

    scatter(start, 5)
    return drag


def erase(session: Session, start: Pointer) -> Drag:
    def drag(pointer: Pointer) -> None:
        session.interact(brush=tuple(pointer.place))
        points = plotted(session.scene, MAX_ROWS)
        ids = points.spots.ids_at(pointer.distances(points.places) <= session.theme.px(BRUSH))
        rows = session.scene.data.table.positions(ids)
        if len(rows):
            session.edit("Erase points", partial(edits.delete_points, rows=rows))

    drag(start)
    return drag


def delete(session: Session, start: Pointer) -> None:
    if len(rows := rows_under(session, start)):
        session.edit("Delete point", partial(edits.delete_points, rows=rows))


def select(session: Session, start: Pointer) -> Drag | None:
    spot, data, selection = spot_under(session, start), session.scene.data, session.interaction.selection
    if spot and not session.scene.shows_scores and data.table.ids[spot.row] in selection:
        return _moving(session, start, selected_rows(session), "Move points")
    kept = selection[: None if start.shift else 0]
    session.interact(selection=np.union1d(kept, whole_lines(data, spot.ids)) if spot else kept)
    points = drawn_cloud(session, MAX_ROWS)

    def drag(pointer: Pointer) -> None:
        if points and norm(pointer.pixel - start.pixel) > TREMOR:
            (left, bottom), (right, top) = np.sort([start.place, pointer.confined], axis=0)
            box = Frame(left, right, bottom, top)
            ids = whole_lines(data, points.spots.ids_at(box.holds(*points.places.T)))
            session.interact(box=box, selection=np.union1d(kept, ids) if len(kept) else ids)

    return drag


def pointing(session: Session, start: Pointer) -> Drag | None:
    """The stage rings the click. Only a drag changes anything: it moves a made-up point."""
    scene = session.scene
    may_move = scene.data.original is None and not scene.shows_scores
    return point(session, start) if may_move and spot_under(session, start) else None


def inspect(session: Session, start: Pointer) -> Drag | None:
    """While the sheet is open, a click on a point finds its row there."""
    if session.scene.look.sheet and (spot := spot_under(session, start)):
        session.interact(selection=whole_lines(session.scene.data, spot.ids))
    return pan(session, start)


def show_frame(session: Session, frame: Frame) -> None:
    session.set("", "look.score_frame" if session.scene.shows_scores else "look.frame", tuple(frame))


def pan(session: Session, start: Pointer) -> Drag:
    return panning(start, partial(show_frame, session))


def probe(session: Session, start: Pointer) -> Drag:
    """A place among the scores does not decide the inputs, so there the probe takes the nearest row's."""

    def drag(pointer: Pointer) -> None:
        scene = session.scene
        pixel = np.abs(pointer.view.places(pointer.pixel + 1) - pointer.place)
        rounded = map(round, pointer.confined.tolist(), np.ceil(-np.log10(pixel + 1e-300)).astype(int).tolist())
        values = dict(zip(scene.axes, rounded))
        if scene.shows_scores:
            spot = spot_under(session, pointer, anywhere=True)
            values = {name: scene.data.table[name].values[spot.row] for name in scene.data.inputs} if spot else {}
        session.edit("Move probe", partial(move_probe, values={k: v for k, v in values.items() if not np.isnan(v)}))

    return drag


def fit_by_hand(session: Session, start: Pointer) -> Drag | None:
    state, view = with_hand_fit(session.state), start.view
    if state.model is None:
        session.refused.emit("Fitting by hand needs points of two classes.")
        return None
    if (handles := Handles.of(state, view)) is None:
        session.refused.emit("Fitting by hand needs two classes, linear features and numbers on the axes.")
        return None
    on_tip = norm(start.pixel - handles.centre - handles.arrow) < session.theme.px(2 * GRAB)
    session.seek(None)

    def drag(pointer: Pointer) -> None:
        arrow = (pointer.pixel - handles.centre) * (1, len(state.scene.axes) - 1)
        moved = (
            replace(handles, arrow=arrow if norm(arrow) > 2 else handles.arrow)
            if on_tip
            else replace(handles, centre=pointer.pixel)
        )
        session.interact(pivot=tuple(view.places(moved.centre)))
        session.edit("Fit by hand", partial(edits.start_at, weights=moved.weights(state, view), by_hand=True))

    drag(start)
    return drag


def threshold(session: Session, start: Pointer) -> Drag:
    """Drag the handle on the colour bar or, with one input, the dashed line."""

    def write(scene: Scene, pointer: Pointer) -> Scene:
        level: Vector = pointer.confined[1:]
        if len(scene.axes) == 2:
            level = 1 - pointer.pixel[1:] / pointer.view.height
        elif straightened(scene):
            level = LINKS[scene.model.link].probability(level)
        return changed(scene, "view.threshold", round(float(level.clip(0.01, 0.99)[0]), 2))

    def drag(pointer: Pointer) -> None:
        session.edit("Change threshold", partial(write, pointer=pointer))

    drag(start)
    return drag


def turn(session: Session, start: Pointer, camera: str) -> Drag:
    before = getattr(session.interaction, camera)

    def drag(pointer: Pointer) -> None:
        right, down = (pointer.pixel - start.pixel) / 150
        session.interact(**{camera: (before[0] + right, float(np.clip(before[1] + down, 0.02, 1.55)))})

    return drag


@dataclass(frozen=True)
class Tool:
    label: str
    icon: str
    key: str
    tip: str
    press: Callable[[Session, Pointer], Drag | None]
    needs_inputs: bool = True  # on the plot's axes
    edits_data: bool = False  # a click adds or deletes points


TOOLS = {
    "pointer": Tool(
        "Pointer", "cursor-default-outline", "O", "Click to point at something", pointing, needs_inputs=False
    ),
    "point": Tool(
        "Point",
        "cursor-default-click-outline",
        "P",
        "Click to place a point, drag to move one, right-click to delete one",
        point,
        edits_data=True,
    ),
    "spray": Tool("Spray", "spray", "S", "Drag to spray points of the current class", spray, edits_data=True),
    "erase": Tool("Eraser", "eraser", "E", "Drag to erase points", erase, edits_data=True),
    "select": Tool(
        "Select",
        "selection-drag",
        "B",
        "Drag a box. Then drag its points, click a class to relabel them, or press Delete",
        select,
        needs_inputs=False,
    ),
    "inspect": Tool(
        "Inspect",
        "hand-back-right-outline",
        "I",
        "Hover over a point to see its row, and drag to pan. Changes no data",
        inspect,
        needs_inputs=False,
    ),
    "fit": Tool(
        "Fit by hand",
        "vector-line",
        "H",
        "Drag the boundary. The arrow's tip turns it and sets its steepness",
        fit_by_hand,
    ),
    "guess": Tool("Guess", "help", "", "Click twice to guess the fit. Right-click a guess to remove it", guess),
}
