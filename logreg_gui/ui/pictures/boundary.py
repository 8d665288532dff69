"""The decision boundary over two inputs."""

from functools import lru_cache

import numpy as np

from logreg_gui.analysis.contours import borders, contours, ellipse, joined
from logreg_gui.analysis.fit import Fit
from logreg_gui.analysis.section import Section
from logreg_gui.engine.arrays import Array, Matrix
from logreg_gui.engine.laplace import Posterior
from logreg_gui.engine.plane import Frame
from logreg_gui.scene.edits import held_values
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.sources import describe_edits, visible_frame
from logreg_gui.ui.moment import Moment, solver_names
from logreg_gui.ui.pictures import regions
from logreg_gui.ui.pictures.handles import hand_marks
from logreg_gui.ui.pictures.points import class_keys, cloud, point_marks
from logreg_gui.ui.plotting.marks import DASHED, DOTTED, Image, Lines, Mark, Symbol, Viewport
from logreg_gui.ui.plotting.picture import ColourBar, Key, Picture
from logreg_gui.ui.plotting.ticks import column_axis
from logreg_gui.ui.theme import blend, packed, ramp, rgb

GRID, COARSE_GRID = 113, 48
CONTOUR_PROBABILITIES = (0.1, 0.25, 0.75, 0.9)
FAN = 20  # boundaries drawn from the posterior


def boundary_picture(moment: Moment, width: float, height: float) -> Picture:
    scene, fit = moment.scene, moment.fit
    frame = visible_frame(scene, width / height)
    view, marks = Viewport(frame, width, height), list[Mark]()
    keys = class_keys(scene, moment.theme) if moment.for_export or len(scene.data.classes) > 5 else []
    points = point_marks(moment, cloud(scene), view)
    if fit:
        grid = regions.section(fit, scene, frame, GRID, GRID)
        z = grid.predictor(moment.weights())
        marks += _map(moment, grid, z)
        lines = (
            _posterior_fan(moment, fit, frame, keys) + _rivals(moment, grid, keys) + _boundaries(moment, grid, z, keys)
        )
        # A crowd of dots would bury the lines.
        marks += points + lines if isinstance(next(iter(points), None), Image) else lines + points
    else:
        marks += points
    table = scene.data.table
    axes = column_axis(table[scene.axes[0]], *frame[:2]), column_axis(table[scene.axes[1]], *frame[2:])
    marks += hand_marks(moment, view)
    return Picture(frame, axes, marks, (), keys, (0, 1), colour_bar(moment), slice_caption(scene, moment.for_export))


def slice_caption(scene: Scene, with_edits: bool) -> str:
    table = scene.data.table
    held = [f"{name} = {table[name].brief(v, 4)}" for name, v in list(held_values(scene).items())[:4]]
    parts = [f"A slice at {', '.join(held[:3])}{', …' * (len(held) > 3)}."] if held else []
    if with_edits and (edits := describe_edits(scene.data)):
        parts.append(f"Edited: {edits}.")
    return " ".join(parts)


def chance_label(scene: Scene, subject: str) -> str:
    """A table's labels, such as 1 or yes, say little without their column."""
    named = scene.data.original is not None and subject in scene.data.classes
    return f"P({scene.data.target} = {subject})" if named else f"P({subject})"


def colour_bar(moment: Moment) -> ColourBar:
    fit, theme, shares = moment.fit, moment.theme, np.linspace(0, 1, 64)
    classes = moment.scene.data.classes
    if fit and fit.binary:
        return ColourBar(
            regions.two_sided(shares, *regions.sides(fit), theme),
            chance_label(moment.scene, fit.output_names[0]),
            moment.scene.view.threshold,
        )
    if fit is None and len(classes) == 2:
        return ColourBar(regions.two_sided(shares, 0, 1, theme), f"P({classes[1]})")
    guess = 1 / max(len(fit.dataset.classes if fit else classes), 2)
    return ColourBar(
        ramp(theme.card, theme.muted, theme.tint * ((shares - guess) / (1 - guess)).clip(0)), "P(likeliest class)"
    )


def _map(moment: Moment, grid: Section, z: Array) -> list[Mark]:
    fit, theme, prediction = grid.fit, moment.theme, moment.shown.prediction
    frame = Frame(grid.x[0], grid.x[-1], grid.y[0], grid.y[-1])
    if prediction and prediction.probabilities.shape[1] > 1:
        probabilities, frame = prediction.probabilities, prediction.frame
        colours = regions.probability_colours(probabilities, fit.dataset.classes, theme)
        field = probabilities[fit.likelihood.outputs[0]] if fit.binary else probabilities.max(axis=0)
        lines = contours(*frame.grid(*field.shape), field, CONTOUR_PROBABILITIES[0 if fit.binary else 2 :])
    else:
        colours = regions.map_colours(fit, z, theme)
        x, y, coarse = grid.x[::2], grid.y[::2], z[:, ::2, ::2]  # enough for faint lines
        if fit.binary:
            lines = contours(x, y, coarse[0], map(fit.link.predictor, CONTOUR_PROBABILITIES))
        elif fit.one_vs_rest and moment.scene.view.binary_boundaries:
            return _claims(moment, grid, z, frame)
        else:
            lines = contours(x, y, fit.likelihood.probabilities(coarse).max(axis=0), CONTOUR_PROBABILITIES[2:])
    return [Image.of_samples(colours, frame), Lines(lines, theme.ink, 1, 0.2)]


def _claims(moment: Moment, grid: Section, z: Array, frame: Frame) -> list[Mark]:
    """One-vs-rest: each class's own boundary, with the regions that no class or several claim."""
    theme, classes = moment.theme, grid.fit.dataset.classes
    claims = (z > 0).sum(axis=0)
    single = regions.class_ramps(theme)[np.array(classes)[z.argmax(axis=0)], -1]
    colours = np.where(claims == 1, single, np.where(claims == 0, packed(rgb(theme.card)), packed(rgb(theme.ridge))))
    lines = [
        Lines(contours(grid.x, grid.y, own, [0.0]), theme.classes[k], 2, dash=DASHED) for own, k in zip(z, classes)
    ]
    return [Image.of_samples(colours, frame), *lines]


def _boundaries(moment: Moment, grid: Section, z: Array, keys: list[Key]) -> list[Mark]:
    scene, theme, hand, marks = moment.scene, moment.theme, moment.hand, list[Mark]()
    if (ghost := hand.ghost) and tuple(ghost.fit.dataset.codings) == scene.data.inputs:
        pinned = Section(ghost.fit, grid.axes, grid.held, grid.x, grid.y)
        marks.append(
            Lines(
                regions.boundary(pinned, pinned.predictor(ghost.weights), ghost.threshold),
                theme.muted,
                2.6,
                0.6,
                DOTTED,
            )
        )
        keys.append(Key("pinned", theme.muted, DOTTED))
    for k in moment.back_to_front:
        line = regions.boundary(
            grid, z if k == moment.selected else grid.predictor(moment.weights(k)), scene.view.threshold
        )
        marks.append(Lines(line, theme.solvers[k], 2.6 if k == moment.selected else 1.7))
    if moment.for_export and len(moment.shown.runs) > 1:
        keys += map(Key, solver_names(moment.shown.scene), theme.solvers)
    if hand.probe is not None and len(hand.probe) == grid.fit.problem.size:
        marks.append(
            Lines(
                regions.boundary(grid, grid.predictor(hand.probe), scene.view.threshold),
                theme.warning,
                2.2,
                dash=DASHED,
            )
        )
    if grid.fit.one_vs_rest and scene.view.binary_boundaries:
        keys += [
            Key(text, "", symbol=Symbol("s", 11, fill, theme.muted))
            for text, fill in (("claimed by none", theme.card), ("by several", theme.ridge))
        ]
    return marks


def _posterior_fan(moment: Moment, fit: Fit, frame: Frame, keys: list[Key]) -> list[Mark]:
    if (posterior := moment.shown.posterior) is None:
        return []
    keys.append(Key("posterior draws", blend(moment.theme.card, moment.theme.ink, 0.4)))
    grid = regions.section(fit, moment.scene, frame, COARSE_GRID, COARSE_GRID)
    return [Lines(_fan(grid, posterior, moment.scene.view.threshold), moment.theme.ink, 1, 0.3)]


@lru_cache(1)
def _fan(grid: Section, posterior: Posterior, threshold: float) -> Matrix:
    draws = posterior.draws[: FAN if grid.fit.binary else max(FAN // grid.fit.likelihood.classes, 4)]
    return joined(regions.boundary(grid, grid.predictor(draw), threshold) for draw in draws)


def _rivals(moment: Moment, grid: Section, keys: list[Key]) -> list[Mark]:
    theme, svm, bayes, marks = moment.theme, moment.shown.svm, moment.shown.naive_bayes, list[Mark]()
    if bayes:
        plotted = [grid.fit.dataset.codings[name] for name in grid.axes]
        if all(coding.levels is None for coding in plotted):
            inputs = [coding.inputs[0] for coding in plotted]
            for mean, variance, k in zip(bayes.means, bayes.variances, grid.fit.dataset.classes):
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
