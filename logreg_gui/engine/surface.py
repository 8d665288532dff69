"""The objective over a rectangle of a plane.

The likelihood is smooth, so it is evaluated at a few Chebyshev nodes and interpolated; more nodes are used until the
interpolation's highest terms vanish. The penalty has kinks, and is added exactly.
"""

from functools import cache

import numpy as np

from logreg_gui.checkpoint import checkpoint
from logreg_gui.engine.arrays import Matrix, Vector, row_blocks
from logreg_gui.engine.plane import Frame, Plane
from logreg_gui.engine.problem import Problem

RESOLUTION = 128
NODE_COUNTS = (14, 20, 36, 60)
GENTLE = 5.5  # where the predictor changes by more across the view, the fewest nodes are seldom enough
PROBES = np.linspace(0, RESOLUTION - 1, 48).round().astype(np.intp)  # where the error is estimated
TOLERANCE = 0.04  # of the gap to the lowest height, where that gap is not tiny
LOWEST_CONTOUR = 2e-3  # of the range
CEILING = 1e30


def likelihood_grid(problem: Problem, plane: Plane, a: Vector, b: Vector, precision: type[np.floating]) -> Matrix:
    """Return the negative log-likelihood, with any Firth's penalty, as b × a.

    On a plane the predictor is z₀ + a·u + b·v.
    """
    centre = np.array([a.mean(), b.mean()])
    spanning = np.vstack([plane.weights(centre), plane.basis]).reshape(-1, problem.shape[1])
    nodes = np.ones((len(b), len(a), 3), dtype=precision)
    nodes[..., 1], nodes[..., 2] = a - centre[0], (b - centre[1])[:, None]
    flat, total = nodes.reshape(-1, 3), np.zeros(len(a) * len(b))
    for rows in row_blocks(problem.rows, problem.shape[0], cells=2048):
        parts = (spanning @ problem.design[:, rows]).reshape(3, -1).astype(precision)
        targets = problem.targets[:, rows].astype(precision)
        for some in row_blocks(len(flat), parts.shape[1], cells=32_768):
            checkpoint()
            z = (flat[some] @ parts).reshape(-1, *targets.shape)
            total[some] += problem.total(problem.likelihood.loss(z, targets), rows)
    if problem.penalty.firth:
        parts = spanning @ problem.design
        for some in row_blocks(len(flat), problem.design.size, cells=262_144):
            total[some] += problem.firth.values(flat[some] @ parts)
    return np.fmin(total, CEILING).reshape(len(b), len(a))


def likelihood_surface(problem: Problem, plane: Plane, frame: Frame, penalty: Matrix, most_nodes: int = 128) -> Matrix:
    precision: type[np.floating] = np.float32
    swings = (plane.basis * [[frame.width], [frame.height]]).reshape(-1, problem.shape[1]) @ problem.design[:, :256]
    is_steep = not np.mean(swings**2) < GENTLE**2
    for count in NODE_COUNTS[is_steep:]:
        nodes, to_series, to_grid = _chebyshev(count)
        places = frame.left + nodes * frame.width, frame.bottom + nodes * frame.height
        values = likelihood_grid(problem, plane, *places, precision=precision)
        # Single precision is three times as fast, and enough unless the view is nearly flat or beyond its range.
        if precision is np.float32 and not 1e-20 + 1.02 * values.min() < values.max() < CEILING:
            precision = np.float64
            values = likelihood_grid(problem, plane, *places, precision=precision)
        # The logarithm tames both an exponential wall and a plateau near zero.
        floor = 1e-4 * np.median(values) + 1e-300
        series = to_series @ np.log(values + floor) @ to_series.T
        probes = to_grid[PROBES]
        fine, coarse = (np.exp(probes[:, :k] @ series[:k, :k] @ probes[:, :k].T) - floor for k in (count, count - 2))
        gap = fine + penalty[PROBES][:, PROBES]
        gap -= gap.min()
        allowed = np.minimum(TOLERANCE * np.maximum(gap, LOWEST_CONTOUR * gap.max()), 1e-3 * gap.max())
        is_close = (np.abs(fine - coarse) <= allowed + 1e-13 * fine).all()
        if is_close or (count >= most_nodes and not _has_ripples(gap)):
            return np.exp(to_grid @ series @ to_grid.T) - floor
    return likelihood_grid(problem, plane, *frame.grid(RESOLUTION, RESOLUTION), precision=precision)


def _has_ripples(gap: Matrix) -> bool:
    """Along any line a convex surface falls and then rises. Ripples would be drawn as islands."""
    for lines in gap, gap.T:
        lowest_before, lowest_after = np.minimum.accumulate(lines), np.minimum.accumulate(lines[::-1])[::-1]
        if (lines - np.maximum(lowest_before, lowest_after) > 0.01 * lines + 1e-4 * np.median(gap)).any():
            return True
    return False


def penalty_surface(problem: Problem, plane: Plane, frame: Frame) -> Matrix:
    a, b = frame.grid(RESOLUTION, RESOLUTION)
    b, penalty, (u, v), offset = b[:, None], problem.penalty, plane.basis, plane.offset
    spanning = np.stack([offset, u, v])
    q = spanning * penalty.l2 @ spanning.T
    heights = (q[0, 2] + q[1, 2] * a) * b
    heights += q[0, 0] / 2 + q[0, 1] * a + q[1, 1] / 2 * a * a
    heights += q[2, 2] / 2 * b * b
    moving = (u != 0) | (v != 0)
    heights += np.abs(offset) @ (penalty.l1 * ~moving)
    for j in np.flatnonzero(penalty.l1 * moving):
        heights += np.abs(penalty.l1[j] * (offset[j] + u[j] * a) + penalty.l1[j] * v[j] * b)
    return heights


@cache
def _chebyshev(count: int) -> tuple[Vector, Matrix, Matrix]:
    """Return nodes in [0, 1], the map from their values to a series, and from that to the even grid."""
    angles, orders = np.pi * (np.arange(count, 0, -1) - 0.5) / count, np.arange(count)
    to_series = np.linalg.inv(np.cos(np.outer(angles, orders)))  # Tₖ(cos θ) = cos kθ
    to_grid = np.cos(np.outer(np.arccos(np.linspace(-1, 1, RESOLUTION)), orders))
    return (np.cos(angles) + 1) / 2, to_series, to_grid
