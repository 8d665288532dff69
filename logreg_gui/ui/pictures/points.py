"""The data's points, wherever they are drawn."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from logreg_gui.analysis.derived import PULLS, STEP, SVM
from logreg_gui.data.table import Table
from logreg_gui.engine.arrays import Indices, Mask, Matrix, Vector
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.plotting.marks import Image, Mark, Markers, Symbol, Viewport
from logreg_gui.ui.plotting.picture import Key
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import CLASS_SHAPES, Theme, packed, rgb

MOST_MARKERS = 3_000  # beyond this, points are dots in an image
MOST_DOTS = 200_000  # beyond this, an even selection of the rows is drawn


@dataclass(frozen=True, eq=False)
class Cloud:
    rows: Indices  # in the table
    ids: NDArray[np.int64]
    places: Matrix
    labels: Indices

    def among(self, ids: NDArray[np.int64]) -> Mask:
        return np.isin(self.ids, ids)


def cloud(scene: Scene, most: int = MOST_DOTS) -> Cloud:
    """With one input, `curve.plotted` gives each point its height."""
    return _cloud(scene.data.table, scene.data.target, scene.data.inputs, scene.axes, most)


@lru_cache(2)
def _cloud(table: Table, target: str, inputs: tuple[str, ...], axes: tuple[str, ...], most: int) -> Cloud:
    rows = np.flatnonzero(table.complete_rows((target, *inputs)))
    if len(rows) > most:  # the newest rows are the ones that the user has just placed
        rows = np.concatenate([rows[:-500][:: -(-len(rows) // most) | 1], rows[-500:]])
    chosen = slice(None) if len(rows) == len(table) else rows
    places = np.stack([table[axes[0]].values[chosen], table[axes[-1]].values[chosen]]).T
    return Cloud(rows, table.ids[chosen], places, table[target].values[chosen].astype(np.intp))


def class_symbol(theme: Theme, label: int, size: float = 11, hollow: bool = False) -> Symbol:
    colour, shape = theme.classes[label], CLASS_SHAPES[label]
    if hollow:
        return Symbol(shape, size - 1.5, theme.card, colour, 1.6)
    return Symbol(shape, size, colour, theme.card, 1.1 if size > 7 else 0.6)


def class_keys(scene: Scene, theme: Theme) -> list[Key]:
    return [Key(name, "", symbol=class_symbol(theme, k, 10)) for k, name in enumerate(scene.data.classes)]


def marker_size(count: int) -> float:
    return 13 if count <= 60 else 11 if count <= 300 else 8.5 if count <= 900 else 6.5


def point_marks(state: ViewState, points: Cloud, view: Viewport) -> list[Mark]:
    theme, results = state.theme, state.results
    size = marker_size(len(points.ids))
    if len(points.ids) > MOST_MARKERS:
        return [_dots(points, view, theme), *_rings(state, points, np.full(len(points.ids), 3))]
    hollow, sizes = np.zeros(len(points.ids), dtype=bool), np.full(len(points.ids), size)
    if results and results.model and (dataset := results.model.dataset).test:
        hollow = points.among(dataset.test.ids)
    if state.model and (pulls := state.shown.get(PULLS)):
        pull = pulls.force[np.searchsorted(pulls.ids, points.ids).clip(0, len(pulls.ids) - 1)]
        sizes = np.where(hollow, size, size * (0.4 + np.round(7 * np.sqrt(pull.clip(0, 1.5))) / 5))
    # One mark for each look: the class, whether held out, and the size.
    looks = points.labels + 16 * hollow + 32 * np.round(2 * sizes).astype(np.intp)
    marks: list[Mark] = [
        Markers(points.places[looks == look], class_symbol(theme, look % 16, look // 32 / 2, bool(look & 16)))
        for look in np.flatnonzero(np.bincount(looks)).tolist()
    ]
    return marks + _rings(state, points, np.round(sizes))


def _rings(state: ViewState, points: Cloud, sizes: Vector) -> list[Mark]:
    theme, rings = state.theme, [(state.interaction.selection, state.theme.ink, 2.0)]
    if state.model:
        svm, inside = state.shown.get(SVM), state.shown.get(STEP)
        if svm:
            rings.append((svm.support, theme.rival, 1.4))
        if inside and inside.batch is not None and state.scene.view.overlay:
            rings.append((inside.batch, theme.star, 3.2))
    return [
        Markers(
            points.places[points.among(ids) & (sizes == size)][:MOST_MARKERS],
            Symbol("o", size + 7, None, colour, width),
        )
        for ids, colour, width in rings
        if len(ids)
        for size in np.unique(sizes).tolist()
    ]


@lru_cache(1)
def _dots(points: Cloud, view: Viewport, theme: Theme) -> Image:
    cell = theme.px(3 if len(points.ids) < 12_000 else 2 if len(points.ids) < 60_000 else 1.4)
    frame, width, height = view.frame, max(round(view.width / cell), 1), max(round(view.height / cell), 1)
    # Points out of view fall on a border that is then cut off.
    x = ((points.places[:, 0] - frame.left) * (width / frame.width) + 1).clip(0, width + 1).astype(np.intp)
    y = ((points.places[:, 1] - frame.bottom) * (height / frame.height) + 1).clip(0, height + 1).astype(np.intp)
    pixels = np.zeros((height + 2, width + 2), dtype=np.uint32)
    pixels.ravel()[y * (width + 2) + x] = packed(np.stack([rgb(colour) for colour in theme.classes])).take(
        points.labels
    )
    return Image(pixels[1:-1, 1:-1], frame, smooth=False)
