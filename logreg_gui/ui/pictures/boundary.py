"""The decision boundary over two inputs."""

import numpy as np

from logreg_gui.analysis.contours import borders, contours, ellipse, joined, level_lines
from logreg_gui.analysis.derived import NAIVE_BAYES, POSTERIOR, PREDICTION, ROWS_ON_SLICE, SVM, WITH_ALL_ROWS
from logreg_gui.analysis.influence import FitWithAllRows
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.slices import Slice
from logreg_gui.engine.arrays import Array, Matrix
from logreg_gui.engine.laplace import Posterior
from logreg_gui.engine.plane import Frame
from logreg_gui.limits import first_few
from logreg_gui.scene.edits import slice_values
from logreg_gui.scene.framing import visible_frame
from logreg_gui.scene.originals import describe_edits
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.pictures import regions
from logreg_gui.ui.pictures.cloud import Cloud, plotted
from logreg_gui.ui.pictures.handles import hand_marks
from logreg_gui.ui.pictures.points import class_keys, count_caption, error_ring, left_out_marks, point_marks, ringed
from logreg_gui.ui.pictures.probe import probe_marks
from logreg_gui.ui.pictures.regions import CONTOUR_PROBABILITIES
from logreg_gui.ui.plotting.marks import DASHED, DOTTED, Image, Lines, Mark, Symbol, Viewport
from logreg_gui.ui.plotting.picture import ColourBar, Key, Picture
from logreg_gui.ui.plotting.ticks import column_axis
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme, blend, packed, ramp, rgb
from logreg_gui.weak_cache import weak_cache

GRID, COARSE_GRID = 113, 48
FAN = 20  # boundaries drawn from the posterior


def boundary_picture(state: ViewState, width: float, height: float) -> Picture:
    scene, model = state.scene, state.model
    frame = visible_frame(scene, width / height)
    view, marks = Viewport(frame, width, height), list[Mark]()
    keys = class_keys(scene, state.theme) if state.needs_legend or len(scene.data.classes) > 5 else []
    cloud = plotted(scene)
    rings, about_rings = _misplaced(state)
    points = point_marks(state, cloud, view) + rings + left_out_marks(scene, state.theme, keys)
    if model:
        grid = regions.section(model, scene, frame, GRID, GRID)
        z = grid.predictor(state.weights())
        lines = (
            _posterior_fan(state, model, frame, keys) + _rivals(state, grid, keys) + _boundaries(state, grid, z, keys)
        )
        marks += _map(state, grid, z, view, [cloud.places, *(each.places for each in lines if isinstance(each, Lines))])
        # A crowd of dots would bury the lines.
        marks += points + lines if isinstance(next(iter(points), None), Image) else lines + points
    else:
        marks += points
    table = scene.data.table
    axes = column_axis(table[scene.axes[0]], *frame[:2]), column_axis(table[scene.axes[1]], *frame[2:])
    marks += hand_marks(state, view) + probe_marks(state, view)
    caption = " ".join(filter(None, [about_rings, slice_caption(scene, state.for_export), count_caption(cloud)]))
    bar = None if _shows_claims(state) else colour_bar(state)
    return Picture(frame, axes, marks, (), keys, None, bar, caption)


def _misplaced(state: ViewState) -> tuple[list[Mark], str]:
    """Ring the rows that a slice shows on a colour which the model does not give them."""
    model = state.model
    on_slice = state.shown.get(ROWS_ON_SLICE) if model else None
    if model is None or on_slice is None or len(on_slice.design) != model.problem.shape[1]:
        return [], ""
    spots, misplaced = on_slice.rows.spots, on_slice.misplaced(model, state.weights(), state.scene.view.threshold)
    if not misplaced.any():
        return [], ""
    count = f"{spots.totals[misplaced].sum():,.0f} of {spots.totals.sum():,.0f}"
    rings = ringed(Cloud(spots, on_slice.places), misplaced, error_ring(state.theme, int(misplaced.sum())), 4)
    return rings, f"Ringed: rows whose own prediction is not the colour under them ({count})."


def with_all_rows(state: ViewState, keys: list[Key]) -> FitWithAllRows | None:
    """Return the fit from which no row is left out, if it is to be drawn, and add its key."""
    whole = state.shown.get(WITH_ALL_ROWS)
    if whole is None or whole.optimum.separation or tuple(whole.model.dataset.codings) != state.scene.data.inputs:
        return None
    keys.append(Key("with all rows", state.theme.warning, DOTTED))
    return whole


def slice_caption(scene: Scene, with_edits: bool) -> str:
    table = scene.data.table
    held = [f"{name} = {table[name].brief(v, 4)}" for name, v in list(slice_values(scene).items())[:4]]
    parts = [f"A slice at {first_few(held, 3)}."] if held else []
    if with_edits and (edits := describe_edits(scene.data)):
        parts.append(f"Edited: {edits}.")
    return " ".join(parts)


def chance_label(scene: Scene, subject: str) -> str:
    """A table's labels, such as 1 or yes, say little without their column."""
    named = scene.data.original is not None and subject in scene.data.classes
    return f"P({scene.data.target} = {subject})" if named else f"P({subject})"


def colour_bar(state: ViewState) -> ColourBar:
    model, theme, shares = state.model, state.theme, np.linspace(0, 1, 64)
    classes = state.scene.data.classes
    if model and model.binary:
        return ColourBar(
            regions.two_sided(shares, *regions.sides(model), theme),
            chance_label(state.scene, model.output_names[0]),
            state.scene.view.threshold,
        )
    if model is None and len(classes) == 2:
        return ColourBar(regions.two_sided(shares, 0, 1, theme), f"P({classes[1]})")
    guess = 1 / max(len(model.dataset.classes if model else classes), 2)
    return ColourBar(
        ramp(theme.card, theme.muted, theme.tint * ((shares - guess) / (1 - guess)).clip(0)), "P(likeliest class)"
    )


def _map(state: ViewState, grid: Slice, z: Array, view: Viewport, avoid: list[Matrix]) -> list[Mark]:
    model, theme, prediction = grid.model, state.theme, state.shown.get(PREDICTION)
    frame = Frame(grid.x[0], grid.x[-1], grid.y[0], grid.y[-1])
    if prediction and prediction.probabilities.shape[1] > 1:
        probabilities, frame = prediction.probabilities, prediction.frame
        colours = regions.probability_colours(probabilities, model.dataset.classes, theme)
        field = probabilities[model.likelihood.outputs[0]] if model.binary else probabilities.max(axis=0)
        lines = level_lines(*frame.grid(*field.shape), field, CONTOUR_PROBABILITIES[0 if model.binary else 2 :])
    else:
        colours = regions.map_colours(model, z, theme)
        x, y, coarse = grid.x[::2], grid.y[::2], z[:, ::2, ::2]  # enough for faint lines
        if model.binary:
            lines = level_lines(x, y, coarse[0], map(model.link.predictor, CONTOUR_PROBABILITIES))
        elif _shows_claims(state):
            return _claims(state, grid, z, frame)
        else:
            lines = level_lines(x, y, model.likelihood.probabilities(coarse).max(axis=0), CONTOUR_PROBABILITIES[2:])
    if all(state.scene.data.table[name].levels for name in state.scene.axes):  # nothing lies between two levels
        return [Image.of_samples(colours, frame)]
    return [Image.of_samples(colours, frame), *regions.probability_lines(lines, state, view, avoid)]


def _shows_claims(state: ViewState) -> bool:
    return bool(state.model and state.model.one_vs_rest and state.scene.view.binary_boundaries)


def _contested(theme: Theme) -> str:
    """The colour of a region that several classes claim. One that none claims has the card's."""
    return blend(theme.card, theme.ink, 0.4)


def _claims(state: ViewState, grid: Slice, z: Array, frame: Frame) -> list[Mark]:
    """One-vs-rest: each class's own boundary, with the regions that no class or several claim."""
    theme, classes = state.theme, grid.model.dataset.classes
    claims = (z > 0).sum(axis=0)
    single = regions.class_ramps(theme)[np.array(classes)[z.argmax(axis=0)], -1]
    none, several = packed(rgb(theme.card)), packed(rgb(_contested(theme)))
    colours = np.where(claims == 1, single, np.where(claims == 0, none, several))
    lines = [
        Lines(contours(grid.x, grid.y, own, [0.0]), theme.classes[k], 2, dash=DASHED) for own, k in zip(z, classes)
    ]
    return [Image.of_samples(colours, frame), *lines]


def _boundaries(state: ViewState, grid: Slice, z: Array, keys: list[Key]) -> list[Mark]:
    scene, theme, interaction, marks = state.scene, state.theme, state.interaction, list[Mark]()
    if whole := with_all_rows(state, keys):
        other = Slice(whole.model, grid.axes, grid.others, grid.x, grid.y)
        border = other.boundary(other.predictor(whole.optimum.weights), scene.view.threshold)
        marks.append(Lines(border, theme.warning, 2.6, 0.8, DOTTED))
    for k in state.back_to_front:
        line = grid.boundary(z if k == state.selected else grid.predictor(state.weights(k)), scene.view.threshold)
        marks.append(Lines(line, theme.solvers[k], 2.6 if k == state.selected else 1.7))
    if state.for_export and len(state.shown.runs) > 1:
        keys += map(Key, state.shown.names, theme.solvers)
    if interaction.probe is not None and len(interaction.probe) == grid.model.problem.size:
        marks.append(
            Lines(
                grid.boundary(grid.predictor(interaction.probe), scene.view.threshold), theme.warning, 2.2, dash=DASHED
            )
        )
    if _shows_claims(state):
        keys += [
            Key(text, "", symbol=Symbol("s", 11, fill, theme.muted))
            for text, fill in (("claimed by none", theme.card), ("by several", _contested(theme)))
        ]
    return marks


def _posterior_fan(state: ViewState, model: Model, frame: Frame, keys: list[Key]) -> list[Mark]:
    if (posterior := state.shown.get(POSTERIOR)) is None:
        return []
    keys.append(Key("posterior draws", blend(state.theme.card, state.theme.ink, 0.4)))
    scene = state.scene
    fan = _fan(model, posterior, scene.axes, tuple(slice_values(scene).items()), frame, scene.view.threshold)
    return [Lines(fan, state.theme.ink, 1, 0.3)]


@weak_cache(1)
def _fan(
    model: Model,
    posterior: Posterior,
    axes: tuple[str, ...],
    held: tuple[tuple[str, float], ...],
    frame: Frame,
    threshold: float,
) -> Matrix:
    grid = Slice(model, axes, dict(held), *frame.grid(COARSE_GRID, COARSE_GRID))
    draws = posterior.draws[: FAN if grid.model.binary else max(FAN // grid.model.likelihood.classes, 4)]
    return joined(grid.boundary(grid.predictor(draw), threshold) for draw in draws)


def _rivals(state: ViewState, grid: Slice, keys: list[Key]) -> list[Mark]:
    theme, svm, bayes, marks = state.theme, state.shown.get(SVM), state.shown.get(NAIVE_BAYES), list[Mark]()
    if bayes:
        codings = [grid.model.dataset.codings[name] for name in grid.axes]
        if all(coding.levels is None for coding in codings):
            inputs = [coding.inputs[0] for coding in codings]
            for mean, variance, k in zip(bayes.means, bayes.variances, grid.model.dataset.classes):
                rings = joined(ellipse(mean[inputs], np.diag(variance[inputs]), radius) for radius in (1, 2))
                marks.append(Lines(rings, theme.classes[k], 1.3, 0.75))
        marks.append(Lines(borders(grid.x, grid.y, grid.naive_bayes(bayes)), theme.second_rival, 2.4, dash=DASHED))
        keys.append(Key("naive Bayes", theme.second_rival, DASHED))
    if svm:
        z = grid.predictor(svm.weights)[0]
        marks.append(Lines(contours(grid.x, grid.y, z, [-1, 1]), theme.rival, 1.3, dash=DASHED))
        marks.append(Lines(contours(grid.x, grid.y, z, [0]), theme.rival, 2.4))
        keys += Key("SVM", theme.rival), Key("its margins", theme.rival, DASHED)
    return marks
