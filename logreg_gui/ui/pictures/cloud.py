"""Where the rows stand on the plot of two inputs, or under the curve of one."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.analysis.spots import Spots, gather
from logreg_gui.engine.arrays import Indices, Matrix, Vector
from logreg_gui.engine.links import LINKS
from logreg_gui.scene.scene import Data, Scene
from logreg_gui.weak_cache import weak_cache

MOST_DOTS = 200_000  # beyond this, an even selection of the rows is drawn
EDGE = 6.0  # on the predictor's scale the points lie at ±∞, and are drawn here


@dataclass(frozen=True, eq=False)
class Cloud:
    spots: Spots
    places: Matrix  # spots × 2
    largest: float = 48.0  # pixels across a marker, where there are few


def straightened(scene: Scene) -> bool:
    """Whether a two-class plot shows the predictor, on which the S-curve is a straight line."""
    return scene.view.scale == "predictor" and scene.positive is not None


def shows_proportions(scene: Scene) -> bool:
    return len(scene.axes) == 1 and scene.data.counts is not None


def class_heights(scene: Scene) -> Vector:
    return _class_heights(scene.data.classes, scene.positive, straightened(scene))


def _class_heights(classes: tuple[str, ...], positive: str | None, straight: bool) -> Vector:
    if positive is None:
        return -0.06 - 0.05 * np.arange(len(classes))  # a rug for each class
    is_positive = np.array(classes) == positive
    return np.where(is_positive, EDGE, -EDGE) if straight else is_positive.astype(float)


def plotted(scene: Scene, most: int = MOST_DOTS) -> Cloud:
    """Return the usable rows where the slice, or the curve, draws them."""
    if len(scene.axes) == 2:
        return _gathered(scene.data, scene.axes, False, most)
    return _under_the_curve(scene.data, scene.positive, scene.model.link if straightened(scene) else None, most)


@weak_cache(2)
def _under_the_curve(data: Data, positive: str | None, link: str | None, most: int) -> Cloud:
    """With a link, heights are on the predictor's scale."""
    cloud = _gathered(data, data.inputs, data.counts is None or positive is None, most)
    if data.counts is None:
        heights = _class_heights(data.classes, positive, link is not None)[cloud.spots.labels]
    else:
        heights = _proportions(cloud, None if positive is None else data.classes.index(positive), link)
    return Cloud(cloud.spots, np.column_stack([cloud.places[:, 0], heights]), largest=26)


def places_of(scene: Scene, rows: Indices) -> Matrix:
    """Return the places of single rows of the table."""
    table = scene.data.table
    rows = rows[~np.isnan(table[scene.data.target].values[rows])]
    across, up = (table[name].values[rows] for name in (scene.axes[0], scene.axes[-1]))
    if len(scene.axes) == 1:
        up = class_heights(scene)[table[scene.data.target].values[rows].astype(np.intp)]
    return np.column_stack([across, up])


def _proportions(cloud: Cloud, positive: int | None, link: str | None) -> Vector:
    spots = cloud.spots
    if positive is None:
        position = np.unique(cloud.places[:, 0], return_inverse=True)[1]
        return spots.totals / np.bincount(position, spots.totals)[position]
    shares = spots.counts[positive] / spots.totals
    if link is None:
        return shares
    heights = np.linspace(-EDGE, EDGE, 1_001)
    return np.where(shares == 1, EDGE, np.interp(shares, LINKS[link].probability(heights), heights))


@weak_cache(2)
def _gathered(data: Data, axes: tuple[str, ...], by_class: bool, most: int) -> Cloud:
    table, counts = data.table, data.row_counts
    usable = table.complete_rows((data.target, *data.inputs)) & data.kept
    if counts is not None:
        usable &= counts > 0
    rows = slice(None) if usable.all() else usable
    columns, labels = [table[name].values[rows] for name in axes], table[data.target].values[rows]
    counts, classes = None if counts is None else counts[rows], len(data.classes)
    spots = gather(columns + [labels] * by_class, table.ids[rows], labels.astype(np.intp), counts, classes, most)
    return Cloud(spots, np.stack([columns[0][spots.first], columns[-1][spots.first]]).T)
