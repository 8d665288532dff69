"""The marks for the data's rows, wherever they stand. A spot's area grows with the cases that it holds."""

import numpy as np

from logreg_gui.analysis.derived import PULLS, SCORE_PLANE, STEP, SVM
from logreg_gui.analysis.spots import Ids
from logreg_gui.engine.arrays import Indices, Mask, Matrix, Vector
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.pictures.cloud import Cloud, places_of, shows_proportions
from logreg_gui.ui.plotting.marks import Area, Image, Mark, Markers, Symbol, Text, Viewport
from logreg_gui.ui.plotting.picture import Key
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import CLASS_SHAPES, Theme, packed, rgb
from logreg_gui.weak_cache import weak_cache

MOST_MARKERS = 3_000  # beyond this, points are dots in an image
MOST_RINGS_ON_DOTS = 300
MOST_PIES = 60  # beyond this, a spot's classes lie on one another, the largest lowest
MOST_NUMBERS = 40
MOST_LOCATED = 100
DOT = 3.0
SMALLEST = 6.0


def class_symbol(theme: Theme, label: int, size: float = 11, hollow: bool = False) -> Symbol:
    colour, shape = theme.classes[label], CLASS_SHAPES[label]
    if hollow:
        return Symbol(shape, size - 1.5, theme.card, colour, 1.6)
    return Symbol(shape, size, colour, theme.card, 1.1 if size > 7 else 0.6)


def class_keys(scene: Scene, theme: Theme) -> list[Key]:
    return [Key(name, "", symbol=class_symbol(theme, k, 10)) for k, name in enumerate(scene.data.classes)]


def marker_size(count: int) -> float:
    for most, size in (60, 13), (300, 11), (900, 8.5):
        if count <= most:
            return size
    return 6.5


def error_ring(theme: Theme, count: int = 0) -> Symbol:
    """A few must stand out, and many must not bury the points."""
    return Symbol("o", 13, None, theme.ink, 1.7 if count <= MOST_NUMBERS else 0.9)


def diameters(cloud: Cloud, counts: Vector) -> Vector:
    """Area is in proportion to the count, down to a size that can still be seen."""
    spots = cloud.spots
    if len(spots) > MOST_MARKERS:
        return np.full(len(counts), DOT)
    single, largest = (
        marker_size(len(spots)),
        np.interp(len(spots), (12, 40, 300), (cloud.largest, min(cloud.largest, 32), 20)),
    )
    unit = min(single, largest / np.sqrt(spots.totals.max(initial=1)))
    return np.round(2 * np.maximum(unit * np.sqrt(counts), min(single, SMALLEST))) / 2


def _has_numbers(cloud: Cloud) -> bool:
    """In a crowd, more than a few numbers would bury the points."""
    return bool((cloud.spots.totals > 1).sum() <= (MOST_NUMBERS if len(cloud.spots) <= MOST_PIES else 6))


def count_caption(cloud: Cloud) -> str:
    """Say what the markers' sizes mean, where that needs saying."""
    spots = cloud.spots
    if spots.thinned:
        return f"{spots.totals.sum():,.0f} rows are drawn, evenly chosen."
    if len(spots) > MOST_MARKERS or _has_numbers(cloud):
        return ""
    return f"A marker's area shows its cases, up to {spots.totals.max():,.0f}."


def point_marks(state: ViewState, cloud: Cloud, view: Viewport) -> list[Mark]:
    spots = cloud.spots
    sizes = diameters(cloud, spots.totals)
    if len(spots) > MOST_MARKERS:
        return [_dots(cloud, view, state.theme), *_rings(state, cloud, sizes)]
    if state.model and (pulls := state.shown.get(PULLS)):
        own = np.searchsorted(pulls.ids, spots.ids[spots.first]).clip(0, len(pulls.ids) - 1)
        pulling = (spots.totals == 1) & (pulls.ids[own] == spots.ids[spots.first])
        sizes = np.where(pulling, sizes * (0.4 + np.round(7 * np.sqrt(pulls.force[own].clip(0, 1.5))) / 5), sizes)
    mixed = spots.counts.max(axis=0, initial=0) < spots.totals
    pies = mixed if state.scene.data.counts is None else spots.totals > 1  # groups all have one shape
    pies = pies & (pies.sum() <= MOST_PIES)
    marks = _markers(state, cloud, sizes, np.flatnonzero(~pies))
    marks += _pies(cloud, sizes, pies, state.theme) if pies.any() else _smaller_classes(cloud, mixed, state.theme)
    return marks + _rings(state, cloud, sizes) + _numbers(state, cloud, sizes, view)


def _markers(state: ViewState, cloud: Cloud, sizes: Vector, chosen: Indices) -> list[Mark]:
    spots, results = cloud.spots, state.results
    hollow = np.zeros(len(spots), dtype=bool)
    if results and results.model and results.model.dataset.test:
        hollow = spots.holding(results.model.dataset.test.ids) & (spots.totals == 1)
    chosen = chosen[np.argsort(-sizes[chosen], kind="stable")]
    looks, marks = (2 * spots.labels + hollow)[chosen], list[Mark]()
    for look in np.unique(looks).tolist():
        alike = chosen[looks == look]
        own = sizes[alike] - 1.5 * (look % 2)
        symbol = class_symbol(state.theme, look // 2, sizes[alike[-1]], hollow=bool(look % 2))
        marks.append(Markers(cloud.places[alike], symbol, sizes=own if own[0] > own[-1] else None))
    return marks


def _smaller_classes(cloud: Cloud, mixed: Mask, theme: Theme) -> list[Mark]:
    """The commonest class has the whole marker. Each other lies on it, with its share and the rarer ones' as area."""
    counts, places, marks = cloud.spots.counts[:, mixed], cloud.places[mixed], list[Mark]()
    ranked = np.argsort(-counts, axis=0, kind="stable")
    rest = np.take_along_axis(counts, ranked, axis=0)[::-1].cumsum(axis=0)[::-1]
    for labels, cases in zip(ranked[1:], rest[1:]):
        sizes = diameters(cloud, cloud.spots.totals[mixed]) * np.sqrt(cases / rest[0])
        for label in np.unique(labels[cases > 0]).tolist():
            own = (labels == label) & (cases > 0)
            marks.append(Markers(places[own], class_symbol(theme, label, SMALLEST), sizes=sizes[own]))
    return marks


def _pies(cloud: Cloud, sizes: Vector, pies: Mask, theme: Theme) -> list[Mark]:
    marks: list[Mark] = [Markers(cloud.places[pies], Symbol("o", 10, theme.card), sizes=sizes[pies] + 2)]
    for place, size, counts in zip(cloud.places[pies], sizes[pies], cloud.spots.counts.T[pies]):
        ends = 2 * np.pi * np.append(0, counts.cumsum()) / counts.sum()
        for label in np.flatnonzero(counts).tolist():
            angles = np.linspace(ends[label], ends[label + 1], 33)
            rim = size / 2 * np.column_stack([np.sin(angles), -np.cos(angles)])
            outline = rim if counts[label] == counts.sum() else np.vstack([(0, 0), rim])
            marks.append(Area(outline, theme.classes[label], 1.0, centre=place))
    return marks


def _numbers(state: ViewState, cloud: Cloud, sizes: Vector, view: Viewport) -> list[Mark]:
    """Write beside each spot how many it holds, as "6/59" if some are of the positive class and some may not be."""
    spots, scene, theme = cloud.spots, state.scene, state.theme
    if not _has_numbers(cloud):
        return []
    several = np.flatnonzero((spots.totals > 1) & view.frame.holds(*cloud.places.T))
    if not len(several):
        return []
    marks: list[Mark] = []
    # Boxes that a number must keep out of: their middles, and half their sizes.
    taken, halves = view.pixels(cloud.places[several]), np.outer(sizes[several], (0.4, 0.4)) * theme.scale
    sides = _sides(scene, cloud)
    for spot in several[np.argsort(-spots.totals[several], kind="stable")].tolist():
        text = f"{spots.totals[spot]:,.0f}"
        if scene.positive is not None and scene.data.counts is not None:
            text = f"{spots.counts[scene.data.classes.index(scene.positive), spot]:,.0f}/{text}"
        half = theme.scale * np.array([3.5 * len(text), 6])
        for pixel in view.pixels(cloud.places[spot]) + sides * (half + theme.scale * (sizes[spot] / 2 + 2)):
            is_inside = (pixel > half).all() and (pixel + half < (view.width, view.height)).all()
            if is_inside and (np.abs(taken - pixel) > halves + half).any(axis=1).all():
                taken, halves = np.vstack([taken, pixel]), np.vstack([halves, half])
                marks.append(Text(view.places(pixel), text, theme.ink, size=11))
                break
    return marks


def _sides(scene: Scene, cloud: Cloud) -> Matrix:
    """Return the directions, in pixels, in which a spot's number may stand, the best first."""
    sides = [(0.0, 1.0), (0.0, -1.0), (1.0, 0.0), (-1.0, 0.0)]
    if shows_proportions(scene) and scene.data.table[scene.axes[0]].levels is None:
        across, up = (cloud.places - cloud.places.mean(axis=0)).T
        sides.insert(0, (0.85 if across @ up > 0 else -0.85, 0.85))  # off the curve, which passes through the spots
    return np.array(sides)


def ringed(cloud: Cloud, chosen: Mask, symbol: Symbol, gap: float, sizes: Vector | None = None) -> list[Mark]:
    """Ring some spots. Among dots, a few rings stand for the rest, which would bury them."""
    spots = np.flatnonzero(chosen)
    if len(cloud.spots) > MOST_MARKERS:
        spots = spots[:: len(spots) // MOST_RINGS_ON_DOTS + 1]
    own = diameters(cloud, cloud.spots.totals[spots]) if sizes is None else sizes[spots]
    return [Markers(cloud.places[spots], symbol, sizes=own + gap)] if len(spots) else []


def _rings(state: ViewState, cloud: Cloud, sizes: Vector) -> list[Mark]:
    theme, selection = state.theme, state.interaction.selection
    rings = [(selection, theme.ink, 2.0, 7), (selection, theme.star, 2.6, 11.5)]
    if cloud.spots.thinned and 0 < len(selection) <= MOST_LOCATED:  # they may be among the rows that are not drawn
        places = _located(state, selection)
        return [Markers(places, Symbol("o", DOT + gap, None, colour, width)) for _, colour, width, gap in rings]
    if state.model:
        svm, inside = state.shown.get(SVM), state.shown.get(STEP)
        if svm and not state.scene.shows_scores:
            rings.append((svm.support, theme.rival, 1.4, 7))
        if inside and inside.batch is not None and state.scene.view.overlay:
            rings.append((inside.batch, theme.star, 3.2, 7))
    return [
        mark
        for ids, colour, width, gap in rings
        if len(ids)
        for mark in ringed(cloud, cloud.spots.holding(ids), Symbol("o", 18, None, colour, width), gap, sizes)
    ]


def _located(state: ViewState, ids: Ids) -> Matrix:
    """Return the places of single rows, whether or not the cloud has them."""
    data = state.scene.data
    rows = data.table.positions(ids)
    if not state.scene.shows_scores:
        return places_of(state.scene, rows)
    plane = state.shown[SCORE_PLANE]
    values = plane.rows.model.dataset.encode({name: data.table[name].values[rows] for name in data.inputs})
    return plane.places_of(values[:, np.isfinite(values).all(axis=0)], state.weights())


def left_out_among_scores(state: ViewState) -> list[Mark]:
    ids = np.array(state.scene.data.left_out[:MOST_LOCATED], dtype=np.int64)
    return [Markers(_located(state, ids), Symbol("x", 11, state.theme.muted))] if len(ids) else []


def left_out_marks(scene: Scene, theme: Theme, keys: list[Key]) -> list[Mark]:
    left_out = scene.data.left_out
    if not left_out:
        return []
    rows = scene.data.table.positions(np.array(left_out[:: len(left_out) // MOST_MARKERS + 1]))
    symbol = Symbol("x", 11, theme.muted)
    keys.append(Key("left out", "", symbol=symbol))
    return [Markers(places_of(scene, rows), symbol)]


@weak_cache(1)
def _dots(cloud: Cloud, view: Viewport, theme: Theme) -> Image:
    """Each cell mixes the colours of its cases, and is the more opaque the more it holds."""
    spots, places = cloud.spots, cloud.places
    cell = theme.px(3 if len(spots) < 12_000 else 2)
    frame, width, height = view.frame, max(round(view.width / cell), 1), max(round(view.height / cell), 1)
    # Points out of view fall on a border that is then cut off.
    x = ((places[:, 0] - frame.left) * (width / frame.width) + 1).clip(0, width + 1).astype(np.intp)
    y = ((places[:, 1] - frame.bottom) * (height / frame.height) + 1).clip(0, height + 1).astype(np.intp)
    cells, size = y * (width + 2) + x, (height + 2) * (width + 2)
    counts = np.stack([np.bincount(cells, own, size) for own in spots.counts])
    filled = np.flatnonzero(counts.sum(axis=0))
    counts = counts[:, filled]
    totals = counts.sum(axis=0)
    opacity = 0.6 + 0.4 * np.log(totals) / np.log(totals.max(initial=2))
    colours = (counts * (opacity / totals)).T @ np.stack([rgb(colour) for colour in theme.classes[: len(counts)]])
    pixels = np.zeros(size, dtype=np.uint32)
    pixels[filled] = packed(colours) & 0xFFFFFF | np.ceil(255 * opacity).astype(np.uint32) << 24
    return Image(pixels.reshape(height + 2, -1)[1:-1, 1:-1], frame, smooth=False)
