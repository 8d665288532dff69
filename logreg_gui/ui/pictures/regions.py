"""A model's colours and borders over a grid."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from logreg_gui.analysis.contours import joined
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.slices import Slice
from logreg_gui.engine.arrays import Array, Matrix, Vector
from logreg_gui.engine.links import Link
from logreg_gui.engine.plane import Frame
from logreg_gui.scene.edits import slice_values
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.plotting.compound import contour_labels
from logreg_gui.ui.plotting.marks import Lines, Mark, Pixels, Viewport
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme, ramp

SHADES = 256
REACH = 8.0  # predictors beyond this all get the full colour


def section(model: Model, scene: Scene, frame: Frame, across: int, up: int) -> Slice:
    return Slice(model, scene.axes, slice_values(scene), *frame.grid(across, up))


@cache
def class_ramps(theme: Theme) -> Pixels:
    """Return classes × shades, from no confidence to full."""
    shares = theme.tint * np.linspace(0, 1, SHADES) ** 0.9
    return np.stack([ramp(theme.card, colour, shares) for colour in theme.regions])


def probability_colours(probabilities: Array, classes: tuple[int, ...], theme: Theme) -> Pixels:
    """Colour by the likeliest class, more strongly the further it leads a blind guess."""
    guess = 1 / len(classes)
    confidence = np.nan_to_num((probabilities.max(axis=0) - guess) / (1 - guess)).clip(0, 1)
    return class_ramps(theme)[
        np.array(classes)[probabilities.argmax(axis=0)], (confidence * (SHADES - 1)).astype(np.intp)
    ]


CONTOUR_PROBABILITIES = (0.1, 0.25, 0.75, 0.9)


def probability_lines(lines: Sequence[Matrix], state: ViewState, view: Viewport, avoid: Sequence[Matrix]) -> list[Mark]:
    """Draw faint lines of equal probability. Where no mouse can ask for their values, write them on.

    There is a line for each of the last so many of `CONTOUR_PROBABILITIES`.
    """
    named = dict(zip(map(str, CONTOUR_PROBABILITIES[-len(lines) :]), lines))
    labels = contour_labels(named, view, state.theme, avoid) if state.needs_legend else []
    theme = state.theme
    # Lines that move in every frame are far quicker to paint at one pixel, so on the stage they darken instead.
    width, alpha = (0.99 / theme.scale / theme.weight, 0.4) if theme.presenting else (1, 0.2)
    return [Lines(joined(lines), theme.ink, width, alpha), *labels]


def two_sided(probability: Vector, negative: int, positive: int, theme: Theme) -> Pixels:
    return probability_colours(np.stack([1 - probability, probability]), (negative, positive), theme)


@cache
def _predictor_colours(link: Link, negative: int, positive: int, theme: Theme) -> Pixels:
    return two_sided(link.probability(np.linspace(-REACH, REACH, 4 * SHADES)), negative, positive, theme)


def sides(model: Model) -> tuple[int, int]:
    """Return the negative and the positive class of a two-class fit."""
    positive = model.likelihood.outputs[0]
    return model.dataset.classes[1 - positive], model.dataset.classes[positive]


def map_colours(model: Model, z: Array, theme: Theme) -> Pixels:
    if not model.binary:
        return probability_colours(
            model.likelihood.probabilities(z.clip(-1e30, 1e30).astype(np.float32)), model.dataset.classes, theme
        )
    colours = _predictor_colours(model.link, *sides(model), theme)
    return colours.take(((z[0].clip(-REACH, REACH) + REACH) * ((len(colours) - 1) / (2 * REACH)) + 0.5).astype(np.intp))
