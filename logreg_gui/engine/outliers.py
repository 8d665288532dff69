"""The last stretch to the optimum, where a few rows lie far from the rest.

A far row on its own side has almost no loss, yet its curvature can dwarf that of all other rows. Newton's step then
promises nothing, though the bottom is far off. So here the Hessian is kept as a square root, the line search reads
slopes and not the objective, and the descent ends only when the step would move no row that still has a pull.
"""

import numpy as np

from logreg_gui.checkpoint import checkpoint
from logreg_gui.engine.arrays import Mask, Matrix, Vector
from logreg_gui.engine.problem import Point, Problem
from logreg_gui.engine.separation import margins

FAR = 1e3  # a term's spread over its typical deviation
FLAT = 1e-7  # curvature per row, in standardised coordinates
SINGULAR = 1e-13  # a pivot over the length of its column
MOST_STEPS = 150
PATIENCE = 20  # steps without a fall; each takes a far row's loss down about a hundredfold


def has_outliers(problem: Problem) -> bool:
    """Whether a term owes nearly all its spread to a few rows. Rows at the median, as in a 0/1 term, are ignored."""
    sample = np.sort(problem.design[:, :: 1 + problem.rows // 200], axis=1)
    deviations = np.abs(sample - sample[:, [sample.shape[1] // 2]])
    spread = problem.scaling.spread[:, None] if problem.scaling else 1.0
    close = (deviations > 0) & (deviations < spread / FAR)
    return bool((2 * close.sum(axis=1) > np.count_nonzero(deviations, axis=1)).any())


def is_flat(problem: Problem, point: Point, precision: float) -> bool:
    """Whether the objective curves so little in some direction that a small Newton step proves nothing."""
    least = max(FLAT, 100 * precision) * problem.rows
    if problem.penalty.l2.reshape(problem.shape)[:, problem.intercept :].min(initial=np.inf) > least:
        return False
    hessian = problem.hessian(point.weights) if point.hessian is None else point.hessian
    moving = ~_held(problem) & ((point.weights != 0) | (problem.penalty.l1 == 0))
    try:
        np.linalg.cholesky(hessian[np.ix_(moving, moving)] - least * np.eye(moving.sum()))
    except np.linalg.LinAlgError:
        return True
    return False


def is_still(problem: Problem, weights: Vector, step: Vector) -> bool:
    """Whether the step leaves the margins as they are, but for those so wide that their loss is exactly zero."""
    pulling = margins(problem, weights) < 700
    return bool(np.abs(margins(problem, step))[pulling].max(initial=0) < 1e-3)


def refine(problem: Problem, start: Vector) -> tuple[Point, bool]:
    """Return the lowest point, and whether it is the optimum. The problem is one fit, with no collinear free terms."""
    weights, lowest, idle = start, problem.at(start), 0
    for _ in range(MOST_STEPS):
        is_separated = problem.penalty.absent and margins(problem, lowest.weights).min() > 0
        if is_separated or idle == PATIENCE:
            break
        step, signs, regular = _newton_step(problem, weights)
        fall = -_gradient(problem, weights, signs) @ step
        arrived = regular and fall < 1e-10 * lowest.objective and is_still(problem, weights, step)
        weights = _lowest_along(problem, weights, step, signs)
        here = problem.at(_centred(problem, weights))
        if arrived and here.objective <= lowest.objective * (1 + 1e-7):
            return here, True
        idle += 1
        if here.objective < lowest.objective * (1 - 1e-7):
            lowest, idle = here, 0
    return lowest, False


def _shiftable(problem: Problem) -> Mask:
    """Return the terms in which all of softmax's weights can shift together at no cost."""
    free = (problem.penalty.l1 + problem.penalty.l2)[: problem.shape[1]] == 0
    return free & problem.likelihood.shift_invariant


def _held(problem: Problem) -> Mask:
    """Holding the first class's weights rules those shifts out."""
    held = np.zeros(problem.shape, dtype=bool)
    held[0] = _shiftable(problem)
    return held.ravel()


def _centred(problem: Problem, weights: Vector) -> Vector:
    matrix = weights.reshape(problem.shape)
    return (matrix - matrix.mean(axis=0) * _shiftable(problem)).ravel()


def _gradient(problem: Problem, weights: Vector, signs: Vector | float) -> Vector:
    """With the weights' signs given, the L1 term is linear."""
    checkpoint()
    slope = problem.likelihood.exact_slope(problem.predictor(weights), problem.targets)
    if problem.row_weights is not None:
        slope = slope * problem.row_weights
    return (slope @ problem.design.T).ravel() + problem.penalty.l2_gradient(weights) + problem.penalty.l1 * signs


def _triangle(*blocks: Matrix) -> Matrix:
    checkpoint()
    return np.asarray(np.linalg.qr(np.vstack(blocks), mode="r"))


def _hessian_root(problem: Problem, weights: Vector) -> Matrix:
    """Return R with RᵀR = H."""
    root = np.diag(np.sqrt(problem.penalty.l2))
    for part in map(problem.subset, problem.blocks):
        design = part.design if part.row_weights is None else part.design * np.sqrt(part.row_weights)
        for factor in problem.likelihood.curvature_roots(part.predictor(weights), part.targets):
            root = _triangle(root, (factor[:, None] * design).reshape(problem.size, -1).T)
    return root


def _newton_step(problem: Problem, weights: Vector) -> tuple[Vector, Vector, bool]:
    """Return the step, the signs that the weights under L1 keep along it, and whether its system was regular."""
    l1, root, smooth = problem.penalty.l1, _hessian_root(problem, weights), _gradient(problem, weights, 0.0)
    entering = (weights == 0) & (np.abs(smooth) > l1 * (1 + 1e-8))
    signs = np.where(entering, -np.sign(smooth), np.sign(weights)) * (l1 > 0)
    moving = ~_held(problem) & ((signs != 0) | (l1 == 0))
    while True:
        floor = SINGULAR * np.linalg.norm(root[:, moving], axis=0) + 1e-100
        triangle = _triangle(root[:, moving], np.diag(floor / 10))
        inverse = np.linalg.inv(triangle)
        step = np.zeros(problem.size)
        step[moving] = -inverse @ ((smooth + l1 * signs)[moving] @ inverse)
        backwards = entering & (step * signs < 0)
        if not backwards.any():
            return step, signs, bool((np.abs(triangle.diagonal()) > floor).all())
        moving &= ~backwards


def _lowest_along(problem: Problem, weights: Vector, step: Vector, signs: Vector) -> Vector:
    """Bisect for where the slope has all but vanished. Go no further than the first weight under L1 to reach zero."""
    reach = np.divide(-weights, step, out=np.full(problem.size, np.inf), where=step * signs < 0)
    initial = _gradient(problem, weights, signs) @ step
    low, high, length = 0.0, np.inf, min(1.0, reach.min())
    for _ in range(150):
        with np.errstate(all="ignore"):
            slope = _gradient(problem, weights + length * step, signs) @ step
        if slope <= -1e-3 * initial:
            low = length
            if slope >= 1e-2 * initial:
                break
        else:
            high = length
        length = min(2 * length, (low + high) / 2, reach.min())
        if length in (low, high):
            break
    return np.where(reach <= low, 0.0, weights + low * step)
