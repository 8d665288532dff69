"""Many inputs: every row at its own score, with the model's real errors ringed."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.analysis.contours import borders, level_lines
from logreg_gui.analysis.derived import SCORE_FRAME, SCORE_PLANE, WITH_ALL_ROWS
from logreg_gui.analysis.influence import FitWithAllRows
from logreg_gui.analysis.score_plane import KNEE, ScorePlane, eased, uneased
from logreg_gui.data.table import Table
from logreg_gui.engine.arrays import Indices, Mask, Matrix
from logreg_gui.engine.likelihoods import softmax
from logreg_gui.engine.plane import Frame
from logreg_gui.scene.originals import describe_edits
from logreg_gui.ui.pictures import regions
from logreg_gui.ui.pictures.boundary import GRID, colour_bar
from logreg_gui.ui.pictures.cloud import Cloud
from logreg_gui.ui.pictures.handles import box_marks
from logreg_gui.ui.pictures.points import (
    MOST_MARKERS,
    MOST_RINGS_ON_DOTS,
    class_keys,
    count_caption,
    error_ring,
    left_out_among_scores,
    point_marks,
    ringed,
)
from logreg_gui.ui.pictures.probe import probe_marks
from logreg_gui.ui.pictures.regions import CONTOUR_PROBABILITIES
from logreg_gui.ui.plotting.marks import DOTTED, Image, Lines, Mark, Markers, Symbol, Text, Viewport, line
from logreg_gui.ui.plotting.picture import Axis, Key, Picture, message
from logreg_gui.ui.plotting.scales import Scale, Ticks, number
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.weak_cache import weak_cache

SAMPLES = 512
PATCH_CELL = 4  # pixels
MOST_MOVES = 20
LETTERS = 24  # of a name in an axis's label


@dataclass(frozen=True)
class ScoreScale(Scale):
    """A place is `eased(score)`."""

    def value(self, place: float) -> float:
        return float(uneased(np.array(place)))

    def ticks(self, low: float, high: float, most: float = 5) -> Ticks:
        if high - low < 2.5 * KNEE:
            even = super().ticks(self.value(low), self.value(high), most)
            return tuple((float(eased(np.array(value))), text) for value, text in even)
        chosen = [0.0]
        for value in np.outer(10.0 ** np.arange(1, 31), (1, 3) if high - low < 7 * KNEE else 1).ravel():
            if eased(value) - eased(np.array(chosen[-1])) > (high - low) / (most + 5):
                chosen.append(value)
        values = np.unique([*chosen, *np.negative(chosen)])
        ticks = zip(eased(values).tolist(), (number(value, 1 + abs(value) / 10) for value in values))
        return tuple((place, text) for place, text in ticks if low <= place <= high)


def current_plane(state: ViewState) -> ScorePlane | None:
    plane = state.shown.get(SCORE_PLANE) if state.model else None
    return plane if plane and len(plane.last) == len(state.weights()) else None


def scored_cloud(state: ViewState) -> Cloud | None:
    plane = current_plane(state)
    return Cloud(plane.rows.spots, plane.places(plane.rows.predictor(state.weights()))) if plane else None


def scores_picture(state: ViewState, width: float, height: float) -> Picture:
    scene, theme, plane = state.scene, state.theme, current_plane(state)
    if plane is None or (fitted := state.shown.get(SCORE_FRAME)) is None:
        return message("Each row will stand here at its score, once there is a fit.", theme)
    frame = Frame(*scene.look.score_frame or fitted)
    view, z = Viewport(frame, width, height), plane.rows.predictor(state.weights())
    cloud = Cloud(plane.rows.spots, plane.places(z))
    predicted = plane.rows.model.decide(z, scene.view.threshold)
    wrong, caption = _errors(state, cloud, predicted)
    keys = class_keys(scene, theme) if state.needs_legend or len(scene.data.classes) > 5 else []
    if plane.exact:
        colours, lines = _regions(state, plane, view, cloud)
    else:
        colours, lines = _patches(state, plane, view, cloud, predicted), _class_directions(state, plane, view)
    lines += _moves_with_all_rows(state, plane, cloud, keys)
    points = point_marks(state, cloud, view) + ringed(cloud, wrong, error_ring(theme, int(wrong.sum())), 4)
    marks = colours + (points + lines if len(cloud.spots) > MOST_MARKERS else lines + points)
    marks += left_out_among_scores(state) + box_marks(state) + probe_marks(state, view)
    if state.for_export and wrong.any():
        keys.append(Key("misclassified", "", symbol=error_ring(theme)))
    parts = [caption, count_caption(cloud)]
    if outside := int((~frame.holds(*cloud.places.T)).sum()):
        parts.append(f"{outside:,} out of view.")
    if not plane.exact:
        parts.append(f"Colours are the nearby rows' predictions. The plane holds {plane.share:.0%} of the variation.")
    if scene.view.svm or scene.view.naive_bayes != "off" or scene.view.bayes != "off":
        parts.append("The comparisons are drawn on the slice.")
    if state.for_export and (edits := describe_edits(scene.data)):
        parts.append(f"Edited: {edits}.")
    bar = colour_bar(state) if plane.exact else None
    return Picture(
        frame,
        _axes(plane, frame, scene.data.target, height > theme.px(380)),
        marks,
        (),
        keys,
        None,
        bar,
        " ".join(filter(None, parts)),
    )


def _errors(state: ViewState, cloud: Cloud, predicted: Indices) -> tuple[Mask, str]:
    """Return the spots to ring, and the words for them. Nearly every group holds some error."""
    assert state.model is not None
    spots, grouped = cloud.spots, state.scene.data.counts is not None
    errors = spots.totals - spots.counts[np.array(state.model.dataset.classes)[predicted], np.arange(len(spots))]
    count = f"{errors.sum():,.0f} of {spots.totals.sum():,.0f} {'cases' if grouped else 'rows'}"
    if not errors.any():
        return errors > 0, f"{count} are misclassified."
    if grouped:
        return errors > spots.totals / 2, f"{count} are misclassified; a ring marks a group where most are."
    only_some = len(spots) > MOST_MARKERS and int(np.count_nonzero(errors)) >= MOST_RINGS_ON_DOTS
    return errors > 0, f"{count} are misclassified, and {'some are ' if only_some else ''}ringed."


def _regions(state: ViewState, plane: ScorePlane, view: Viewport, cloud: Cloud) -> tuple[list[Mark], list[Mark]]:
    """Return the colours, and the boundary. Both hold for every row, whatever its other inputs."""
    model, theme, frame = plane.rows.model, state.theme, view.frame
    x, y = frame.grid(*((GRID, GRID) if plane.heights is None else (SAMPLES, 2)))
    scores = plane.log_scores_at(*np.meshgrid(x, y))
    probabilities = softmax(scores)
    colours = regions.probability_colours(probabilities, model.dataset.classes, theme)
    if model.binary:
        cut = float(eased(np.array(model.link.predictor(state.scene.view.threshold))))
        boundary = line((cut, frame.bottom), (cut, frame.top))
        faint = level_lines(x, y, uneased(np.stack([x, x])), map(model.link.predictor, CONTOUR_PROBABILITIES))
    else:
        boundary = borders(x, y, scores)
        faint = level_lines(x, y, probabilities.max(axis=0), CONTOUR_PROBABILITIES[2:])
    # A straight line needs places along it, to take a label or to keep one away.
    *faint, along = (np.linspace(each[0], each[1], 30) if len(each) == 2 else each for each in (*faint, boundary))
    backdrop = [Image.of_samples(colours, frame), *regions.probability_lines(faint, state, view, [cloud.places, along])]
    return backdrop, [Lines(boundary, theme.solvers[state.selected], 2.6)]


def _patches(state: ViewState, plane: ScorePlane, view: Viewport, cloud: Cloud, predicted: Indices) -> list[Mark]:
    """With more than three classes a place has no one colour, so each row colours the ground around itself."""
    theme, cell = state.theme, state.theme.px(PATCH_CELL)
    size = np.maximum(np.round(np.array([view.width, view.height]) / cell), 1).astype(np.intp)
    cells = np.floor(view.pixels(cloud.places) / (view.width, view.height) * size).astype(np.intp)
    inside = ((cells >= 0) & (cells < size)).all(axis=1)
    ramps = regions.class_ramps(theme)[list(plane.rows.model.dataset.classes)]
    votes = np.zeros((len(ramps), size[1], size[0]), dtype=np.float32)
    votes[predicted[inside], cells[inside, 1], cells[inside, 0]] = 1
    votes = _spreading(size[1]) @ votes @ _spreading(size[0])
    shades = (regions.SHADES - 1) * np.sqrt(votes.max(axis=0).clip(0, 0.5))
    return [Image(ramps[votes.argmax(axis=0), shades.astype(np.intp)][::-1], view.frame)]


def _spreading(cells: int) -> Matrix:
    """Return the weights by which a cell's vote reaches the others. They fall so fast that the nearest row decides."""
    places = np.arange(cells, dtype=np.float32)
    distances = np.abs(places[:, None] - places)
    return np.exp(-0.7 * distances) * (distances < 16)


def _moves_with_all_rows(state: ViewState, plane: ScorePlane, cloud: Cloud, keys: list[Key]) -> list[Mark]:
    """Another fit has no boundary in this plane. Show where it would put the rows that it moves most."""
    whole = state.shown.get(WITH_ALL_ROWS)
    if not whole or whole.optimum.separation or whole.model.dataset.classes != plane.rows.model.dataset.classes:
        return []
    spots, places = _moved_most(plane, whole, state.scene.data.table)
    ends = np.stack([cloud.places[spots], places, np.full_like(places, np.nan)], axis=1).reshape(-1, 2)
    keys.append(Key("with all rows: largest moves", state.theme.warning, DOTTED))
    return [Lines(ends, state.theme.warning, 2, dash=DOTTED), Markers(places, Symbol("o", 5, state.theme.warning))]


@weak_cache(1)
def _moved_most(plane: ScorePlane, whole: FitWithAllRows, table: Table) -> tuple[Indices, Matrix]:
    """Return some spots, and their places under the fit with all rows."""
    spots, model = plane.rows.spots, whole.model
    rows = np.searchsorted(table.ids, spots.ids[spots.first]).clip(0, len(table) - 1)
    values = model.dataset.encode({name: table[name].values[rows] for name in model.dataset.codings})
    places = plane.places(whole.optimum.weights.reshape(model.problem.shape) @ model.features.design(values))
    distances = np.hypot(*(places - plane.places(plane.rows.predictor(plane.last))).T)
    moved = np.argsort(-distances)[:MOST_MOVES]
    return moved, places[moved]


def _class_directions(state: ViewState, plane: ScorePlane, view: Viewport) -> list[Mark]:
    """Show which way each class's score grows."""
    dataset, theme, marks = plane.rows.model.dataset, state.theme, list[Mark]()
    left, right, bottom, top = view.frame
    for direction, label, name in zip(plane.contrasts.T, dataset.classes, dataset.class_names):
        to_edges = np.where(direction > 0, (right, top), (left, bottom)) / np.where(direction == 0, -1e-9, direction)
        if np.abs(direction).max() > 0.05 and to_edges.min() > 0:
            tip = 0.97 * to_edges.min() * direction
            marks.append(Lines(line((0, 0), tip), theme.classes[label], 1.4, 0.6))
            marks.append(Text(tip, name[:LETTERS], theme.classes[label], plate=True))
    return marks


def _axes(plane: ScorePlane, frame: Frame, target: str, roomy: bool) -> tuple[Axis, Axis]:
    model = plane.rows.model
    if not plane.exact:
        return Axis("main direction of the class scores"), Axis("second direction of the class scores")
    names = [name[:LETTERS] for name in model.dataset.class_names]
    across = f"log-odds of {names[1]} against {names[0]}"
    if model.binary:
        across = f"{model.link.scale_name} of {target[:LETTERS]} = {names[model.likelihood.outputs[0]]}"
    if plane.loadings is None:
        return Axis(across), Axis(f"score of {names[2]} − others' mean")
    inputs = [name for coding in model.dataset.codings.values() for name in coding.names]
    leading = inputs[int(np.abs(plane.loadings).argmax())][:LETTERS]
    return Axis(across, ScoreScale().ticks(*frame[:2]), scale=ScoreScale()), Axis(
        f"main direction left, led by {leading}" if roomy else "main direction left"
    )
