"""One input: the S-curve over the points."""

from dataclasses import replace

import numpy as np

from logreg_gui.analysis.derived import BAND, NAIVE_BAYES, POSTERIOR, PREDICTION, SVM
from logreg_gui.analysis.inference import Z_95
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.slices import Slice
from logreg_gui.engine.arrays import Array, Vector
from logreg_gui.engine.likelihoods import softmax
from logreg_gui.engine.links import LINKS
from logreg_gui.engine.plane import Frame
from logreg_gui.scene.framing import visible_frame
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.pictures import regions
from logreg_gui.ui.pictures.boundary import FAN, chance_label, slice_caption, with_all_rows
from logreg_gui.ui.pictures.cloud import EDGE, class_heights, plotted, shows_proportions, straightened
from logreg_gui.ui.pictures.handles import hand_marks
from logreg_gui.ui.pictures.points import class_keys, count_caption, left_out_marks, point_marks
from logreg_gui.ui.pictures.probe import probe_marks
from logreg_gui.ui.plotting.marks import DASHED, DOTTED, Area, Image, Lines, Mark, Symbol, Viewport, line
from logreg_gui.ui.plotting.picture import Axis, Key, Picture
from logreg_gui.ui.plotting.ticks import column_axis
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import blend

SAMPLES = 256


def threshold_height(scene: Scene) -> float:
    return LINKS[scene.model.link].predictor(scene.view.threshold) if straightened(scene) else scene.view.threshold


def curve_picture(state: ViewState, width: float, height: float) -> Picture:
    scene, model, theme = state.scene, state.model, state.theme
    across = visible_frame(scene, width / height)[:2]
    heights = np.zeros(1) if shows_proportions(scene) else class_heights(scene)
    compared = [scene, scene.pin.scene] if scene.pin else [scene]
    has_line = any(each.view.least_squares and each.positive for each in compared)
    margin = 0.35 if has_line else 0.08  # least squares goes beyond 0 and 1
    frame = Frame(
        *across, *((-1.15 * EDGE, 1.15 * EDGE) if straightened(scene) else (min(heights.min(), 0) - margin, 1 + margin))
    )
    view, marks = Viewport(frame, width, height), list[Mark]()
    keys = class_keys(scene, theme) if state.needs_legend else []
    subject = scene.positive or "class"
    label = (
        f"{LINKS[scene.model.link].scale_name} of {subject}" if straightened(scene) else chance_label(scene, subject)
    )
    if model:
        grid = regions.section(model, scene, frame, SAMPLES, 1)
        colours = regions.map_colours(model, grid.predictor(state.weights()), theme)
        marks.append(Image(colours, frame))
        marks += _two_classes(state, grid, keys) if model.binary else _many_classes(state, grid)
    cloud = plotted(scene)
    marks += point_marks(state, cloud, view) + left_out_marks(scene, theme, keys)
    marks += hand_marks(state, view) + probe_marks(state, view)
    ticks = None if straightened(scene) else tuple((k / 4, f"{k / 4:g}") for k in range(5))
    axes = column_axis(scene.data.table[scene.axes[0]], *across), Axis(label, ticks)
    caption = " ".join(
        filter(None, [_about_points(scene), count_caption(cloud), slice_caption(scene, state.for_export)])
    )
    rising = (
        model is None or not model.binary or np.diff(grid.predictor(state.shown.run.weights[-1])[0, 0, [0, -1]]) > 0
    )
    return Picture(frame, axes, marks, (), keys, (0 if rising else 1, 1 if has_line else 0.8), caption=caption)


def _about_points(scene: Scene) -> str:
    if not shows_proportions(scene):
        return "The points lie at ±∞ on this scale." if straightened(scene) else ""
    ends = " None and all lie at ±∞ on this scale." if straightened(scene) else ""
    return f"Each marker is an observed proportion, and its area shows its cases.{ends}"


def _zeros(x: Vector, y: Vector) -> Vector:
    """Return where the line through these points changes sign."""
    k = np.flatnonzero(np.diff(y > 0))
    return x[k] + (x[k + 1] - x[k]) * y[k] / (y[k] - y[k + 1])


def _two_classes(state: ViewState, grid: Slice, keys: list[Key]) -> list[Mark]:
    scene, theme, results, model, x = state.scene, state.theme, state.shown, grid.model, grid.x

    def curve(z: Vector, spec: Model = model) -> Array:
        return np.column_stack([x, z if straightened(scene) else spec.link.probability(z)])

    def predictor(weights: Vector) -> Vector:
        return grid.predictor(weights)[0, 0]

    posterior, prediction = results.get(POSTERIOR), results.get(PREDICTION)
    level = threshold_height(scene)
    marks: list[Mark] = [Lines(line((x[0], level), (x[-1], level)), theme.ink, 1, 0.6, DASHED)]
    crossings = _zeros(x, predictor(state.weights()) - model.link.predictor(scene.view.threshold))
    marks += (Lines(line((at, -2 * EDGE), (at, level)), theme.ink, 1, 0.6, DASHED) for at in crossings)
    if (table := results.get(BAND)) and table.root is not None and not posterior:
        margin = Z_95 * np.hypot.reduce(grid.predictor(table.root)[:, 0], axis=0)
        best = predictor(table.weights)
        marks.append(Area(np.vstack([curve(best - margin), curve(best + margin)[::-1]]), theme.ink, 0.1))
        keys.append(Key("95% confidence band", "", symbol=Symbol("s", 12, blend(theme.card, theme.ink, 0.2))))
    if posterior:
        marks += (Lines(curve(predictor(draw)), theme.ink, 1, 0.3) for draw in posterior.draws[:FAN])
        keys.append(Key("posterior draws", blend(theme.card, theme.ink, 0.4)))
    if prediction and prediction.probabilities.shape[1] == 1 and not straightened(scene):
        averaged = prediction.probabilities[model.likelihood.outputs[0], 0]
        marks.append(Lines(np.column_stack([prediction.frame.grid(len(averaged), 1)[0], averaged]), theme.warning, 2.4))
        keys.append(Key("posterior prediction", theme.warning))
    if bayes := results.get(NAIVE_BAYES):
        scores, positive = grid.naive_bayes(bayes)[:, 0], model.likelihood.outputs[0]
        values = scores[positive] - scores[1 - positive] if straightened(scene) else softmax(scores)[positive]
        marks.append(Lines(np.column_stack([x, values]), theme.second_rival, 2.2, dash=DASHED))
        keys.append(Key("naive Bayes", theme.second_rival, DASHED))
    if svm := results.get(SVM):
        for height, dash in (-1, DASHED), (0, ()), (1, DASHED):
            crossings = _zeros(x, predictor(svm.weights) - height)
            marks += (
                Lines(line((at, -2 * EDGE), (at, 2 * EDGE)), theme.rival, 1.3 if dash else 2.2, dash=dash)
                for at in crossings
            )
        keys.append(Key("SVM", theme.rival))
    if (whole := with_all_rows(state, keys)) and whole.model.binary:
        other = replace(grid, model=whole.model).predictor(whole.optimum.weights)[0, 0]
        marks.append(Lines(curve(other, whole.model), theme.warning, 2.6, 0.8, DOTTED))
    if scene.view.slope and not straightened(scene):
        z = predictor(state.weights())
        density = np.abs(model.link.derivatives(z, 1.0)[1]) * model.link.probability(z)
        marks.append(Lines(np.column_stack([x, density]), theme.rival, 2))
        keys.append(Key("slope in z, σ′", theme.rival))
    if state.interaction.probe is not None and len(state.interaction.probe) == model.problem.size:
        marks.append(Lines(curve(predictor(state.interaction.probe)), theme.warning, 2.2, dash=DASHED))
    return marks + [
        Lines(curve(predictor(state.weights(k))), theme.solvers[k], 2.8 if k == state.selected else 1.7)
        for k in state.back_to_front
    ]


def _many_classes(state: ViewState, grid: Slice) -> list[Mark]:
    model, results, marks = grid.model, state.shown, list[Mark]()

    def curves(probabilities: Array, width: float, alpha: float = 1.0, dash: tuple[float, ...] = ()) -> None:
        for row, k in zip(probabilities[:, 0], model.dataset.classes):
            marks.append(Lines(np.column_stack([grid.x, row]), state.theme.classes[k], width, alpha, dash))

    posterior, prediction = results.get(POSTERIOR), results.get(PREDICTION)
    for draw in posterior.draws[: FAN // 2] if posterior else ():
        curves(model.likelihood.probabilities(grid.predictor(draw)), 1, 0.3)
    if bayes := results.get(NAIVE_BAYES):
        curves(softmax(grid.naive_bayes(bayes)), 1.6, dash=DASHED)
    averaged = prediction and prediction.probabilities.shape[1:] == (1, len(grid.x))
    own = model.likelihood.probabilities(grid.predictor(state.weights()))
    curves(prediction.probabilities if averaged and prediction else own, 2.6)
    return marks
