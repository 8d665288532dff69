"""Marks that are made from others: bands, contours' labels and heat maps."""

from collections.abc import Iterable, Mapping

import numpy as np

from logreg_gui.analysis.contours import joined
from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.engine.plane import Frame
from logreg_gui.ui.plotting.marks import Area, Image, Mark, Pixels, Text, Viewport
from logreg_gui.ui.plotting.picture import ColourBar
from logreg_gui.ui.plotting.scales import Scale
from logreg_gui.ui.theme import Theme, packed, rgb

MOST_TRIED, MOST_AVOIDED = 150, 200  # places


def band(x: Vector, low: Vector, high: Vector, colour: str, alpha: float = 0.12) -> Area:
    """Fill between two curves, leaving out the places where either has no value."""
    known = np.isfinite(x + low + high)
    lower, upper = np.column_stack([x, low])[known], np.column_stack([x, high])[known]
    return Area(np.vstack([lower, upper[::-1]]), colour, alpha)


def contour_labels(lines: Mapping[str, Matrix], view: Viewport, theme: Theme, avoid: Iterable[Matrix]) -> list[Mark]:
    """Write each text on its line (points × 2), inside the frame and clear of other texts and of the places to avoid.

    A line without such a place gets no text.
    """
    labels: list[Mark] = []
    size = np.array([view.width, view.height])
    obstacles = view.pixels(joined(places[:: len(places) // MOST_AVOIDED + 1] for places in avoid))
    taken = np.empty((0, 2))
    for text, line in lines.items():
        places = line[:: len(line) // MOST_TRIED + 1]
        pixels, reach = view.pixels(places), theme.scale * np.array([3.5 * len(text) + 6, 10])
        free = (np.abs(pixels - size / 2) < size / 2 - reach).all(axis=1)
        for others, distance in (obstacles, reach + theme.px(5)), (taken, 2 * reach):
            across, up = (np.abs(pixels[:, k, None] - others[:, k]) < distance[k] for k in range(2))
            free &= ~(across & up).any(axis=1)
        if free.any():
            best = np.flatnonzero(free)[(pixels[free] @ (-0.3, 1)).argmin()]  # near the top, away from the action
            taken = np.vstack([taken, pixels[best]])
            labels.append(Text(places[best], text, theme.muted, plate=True, size=10.5))
    return labels


def heat_map(
    values: Matrix, frame: Frame, colours: Pixels, label: str, theme: Theme, scale: Scale | None = None
) -> tuple[Image, ColourBar]:
    """Show `values` (up × across, bottom row first) as equal cells that fill the frame. NaN stays blank.

    For log axes, give the frame in log₁₀ and use `log_axis`. For log colours, give log₁₀ values and a `LogScale`.
    """
    known, scale = np.isfinite(values), scale or Scale()
    low, high = (float(values[known].min()), float(values[known].max())) if known.any() else (0.0, 1.0)
    if high - low <= 1e-12 * abs(high):
        low, high = low - 0.5 - 0.1 * abs(low), high + 0.5 + 0.1 * abs(high)
    shades = np.round((np.where(known, values, low) - low) / (high - low) * (len(colours) - 1)).astype(np.intp)
    pixels = np.where(known, colours[shades], packed(rgb(theme.card)))
    ticks = tuple(((place - low) / (high - low), text) for place, text in scale.ticks(low, high))

    def describe(row: int, column: int) -> str:
        return f"{label}: {scale.value(values[row, column]):.4g}" if known[row, column] else ""

    return Image(pixels, frame, smooth=False, describe=describe), ColourBar(colours, label, ticks=ticks)
