"""Marks that are made from others: bands, labelled contours and heat maps."""

from collections.abc import Mapping

import numpy as np

from logreg_gui.analysis.contours import contours, joined
from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.engine.plane import Frame
from logreg_gui.ui.plotting.marks import Area, Image, Lines, Mark, Pixels, Text
from logreg_gui.ui.plotting.picture import ColourBar
from logreg_gui.ui.plotting.scales import Scale
from logreg_gui.ui.theme import Theme, packed, rgb


def band(x: Vector, low: Vector, high: Vector, colour: str, alpha: float = 0.12) -> Area:
    """Fill between two curves, leaving out the places where either has no value."""
    known = np.isfinite(x + low + high)
    lower, upper = np.column_stack([x, low])[known], np.column_stack([x, high])[known]
    return Area(np.vstack([lower, upper[::-1]]), colour, alpha)


def contour_labels(lines: Mapping[str, Matrix], frame: Frame, colour: str) -> list[Mark]:
    """Write each text on its line (points × 2), inside the frame and clear of the other texts, or not at all."""
    labels: list[Mark] = []
    taken: list[Vector] = []
    for text, places in lines.items():
        shares = (places - (frame.left, frame.bottom)) / (frame.width, frame.height)
        free = (np.abs(shares - 0.5) < 0.45).all(axis=1)
        for other in taken:
            free &= (np.abs(shares - other) > (0.11, 0.07)).any(axis=1)
        if free.any():
            best = np.flatnonzero(free)[(shares[free] @ (0.3, 1)).argmax()]  # near the top, away from the action
            taken.append(shares[best])
            labels.append(Text(places[best], text, colour, plate=True, size=10))
    return labels


def labelled_contours(x: Vector, y: Vector, heights: Matrix, levels: Mapping[str, float], theme: Theme) -> list[Mark]:
    """Draw level lines of `heights` (y × x), each with its text."""
    lines = {text: contours(x, y, heights, [level]) for text, level in levels.items()}
    labels = contour_labels(lines, Frame(x[0], x[-1], y[0], y[-1]), theme.muted)
    return [Lines(joined(lines.values()), theme.ink, 1, 0.2), *labels]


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
