"""Level lines of a grid."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from contourpy import contour_generator

from logreg_gui.engine.arrays import Array, Matrix, Vector

NO_LINES = np.empty((0, 2))


def contours(x: Vector, y: Vector, heights: Matrix, levels: Iterable[float]) -> Matrix:
    """Return the lines as one array of points × 2, with a row of NaN between pieces."""
    return joined(level_lines(x, y, heights, levels))


def level_lines(x: Vector, y: Vector, heights: Matrix, levels: Iterable[float]) -> list[Matrix]:
    """As `contours`, but with an array for each level."""
    generator = contour_generator(
        *_mesh(x.tobytes(), y.tobytes()), heights, line_type="ChunkCombinedNan", corner_mask=False
    )
    return [joined(generator.lines(level)[0]) for level in levels]


@lru_cache(4)
def _mesh(x: bytes, y: bytes) -> tuple[Matrix, Matrix]:
    across, up = np.meshgrid(np.frombuffer(x), np.frombuffer(y))
    return across, up


def joined(lines: Iterable[Matrix | None]) -> Matrix:
    """Join lines of points × 2 into one, with a row of NaN between them."""
    gap = np.full((1, 2), np.nan)
    pieces = [piece for line in lines if line is not None and len(line) for piece in (line, gap)]
    return np.concatenate(pieces[:-1]) if pieces else NO_LINES


def borders(x: Vector, y: Vector, scores: Array) -> Matrix:
    """Return the lines where the class with the highest score changes."""
    # Each class meets only those after it here, so that no border is drawn twice.
    pieces = []
    for k in range(len(scores) - 1):
        lead = scores[k] - np.delete(scores, k, axis=0).max(axis=0)
        line = contours(x, y, lead, [0.0])
        if k and len(line):
            columns, rows = (np.searchsorted(axis, line[:, i]).clip(0, len(axis) - 1) for i, axis in enumerate((x, y)))
            rivals = scores[:, rows, columns]
            drawn = rivals[:k].max(axis=0) > rivals[k + 1 :].max(axis=0)
            line[drawn & np.roll(drawn, 2) & np.roll(drawn, -2)] = np.nan
        pieces.append(line)
    return joined(pieces)


def ellipse(centre: Vector, covariance: Matrix, radius: float = 1.0) -> Matrix:
    values, vectors = np.linalg.eigh(covariance)
    angle = np.linspace(0, 2 * np.pi, 97)
    return centre + radius * np.column_stack([np.cos(angle), np.sin(angle)]) * np.sqrt(values.clip(0)) @ vectors.T
