"""The minimum of the objective's quadratic model, with the L1 term kept as it is."""

import numpy as np

from logreg_gui.checkpoint import checkpoint
from logreg_gui.engine.arrays import Matrix, Vector, solve_definite
from logreg_gui.engine.problem import Point, Problem


def model_minimum(problem: Problem, here: Point, hessian: Matrix) -> Vector:
    """Return the weights at the bottom of the model."""
    if problem.likelihood.shift_invariant:
        hessian = _with_common_shift_curved(problem, hessian)
    if problem.penalty.has_l1:
        return _active_set(hessian, here, problem.penalty.l1)
    step = solve_definite(hessian, here.gradient)
    if step is None:
        root = inverse_root(problem, here.weights, hessian)
        step = root @ here.gradient @ root
    return here.weights - step


def inverse_root(problem: Problem, weights: Vector, hessian: Matrix) -> Matrix:
    """Return R with RᵀR = H⁻¹, a row for each direction in which the objective really curves.

    Forming H squares the data's condition, and rounds its flattest directions away. So use it only to choose
    coordinates that stretch them, and form it again from the data in those.
    """
    outputs, terms = problem.shape
    l2, likelihood = problem.penalty.l2, problem.likelihood
    shared = np.einsum("kikj->ij", hessian.reshape(outputs, terms, outputs, terms))
    scale = 1 / np.sqrt(np.median(shared.diagonal()) + l2[:terms] + 1e-200)  # a huge penalty must not hide the rest
    values, vectors = np.linalg.eigh(shared * scale * scale[:, None])
    stretch = vectors.T * scale / np.sqrt(np.maximum(values, 1e-15 * values[-1]) + 1e-200)[:, None]
    whole = np.kron(np.eye(outputs), stretch)
    again = whole * l2 @ whole.T
    for part in map(problem.subset, problem.blocks):
        checkpoint()
        curvature = likelihood.derivatives(part.predictor(weights), part.targets)[2]
        again += likelihood.hessian(stretch @ part.design, curvature, part.row_weights)
    values, vectors = np.linalg.eigh(np.nan_to_num(again))
    kept = values > 1e-10 * max(values[-1], 0.0)
    return (vectors[:, kept] / np.sqrt(values[kept])).T @ whole


def promised_fall(problem: Problem, here: Point, target: Vector) -> float:
    """Return Newton's decrement: about twice the gap that is left."""
    l1 = problem.penalty.l1_value
    return float(here.gradient @ (here.weights - target) + l1(here.weights) - l1(target))


def _with_common_shift_curved(problem: Problem, hessian: Matrix) -> Matrix:
    """Softmax is flat along a shift of all classes' unpenalised weights. Curving it there changes no step."""
    outputs, terms = problem.shape
    free = (problem.penalty.l1 + problem.penalty.l2)[:terms] == 0
    stiffness = hessian.diagonal().reshape(problem.shape).mean(axis=0) * free
    curved = hessian.reshape(outputs, terms, outputs, terms).copy()
    curved[:, range(terms), :, range(terms)] += stiffness[:, None, None] / outputs
    return curved.reshape(hessian.shape)


def _lower(hessian: Matrix, slope: Vector, l1: Vector, weights: Vector, trial: Vector) -> bool:
    move = trial - weights
    return bool((slope + hessian @ move / 2) @ move + l1 @ (np.abs(trial) - np.abs(weights)) < 0)


def _active_set(hessian: Matrix, here: Point, l1: Vector) -> Vector:
    """Guess each weight's sign, solve the system that the guess makes linear, and correct the guess."""
    hessian = hessian + np.diag(1e-11 * hessian.diagonal() + 1e-200)  # twin columns would make it singular
    weights = here.weights.copy()
    free = l1 == 0
    settled = True  # no weight crossed zero in the last move
    for attempt in range(20 + 5 * len(weights)):
        checkpoint()
        slope = here.gradient + hessian @ (weights - here.weights)
        if settled:
            entering = (weights == 0) & (np.abs(slope) > l1 * (1 + 1e-10)) & (l1 > 0)
            if attempt and not entering.any():
                break
            signs = np.where(entering, -np.sign(slope), np.sign(weights)) * (l1 > 0)
        active = ((signs != 0) | free).nonzero()[0]
        move = np.zeros(len(weights))
        move[active] = np.linalg.solve(hessian.take(active, 0).take(active, 1), -(slope + l1 * signs)[active])
        clipped = weights + move
        crossing = (clipped * signs < 0).nonzero()[0]
        settled = len(crossing) == 0
        clipped[crossing] = 0.0
        if settled or _lower(hessian, slope, l1, weights, clipped):
            weights = clipped
            signs[crossing] = 0.0
        else:  # go only as far as the first weight that reaches zero, and leave it there
            reach = -weights[crossing] / move[crossing]
            weights += reach.min() * move
            stopped = crossing[reach == reach.min()]
            weights[stopped] = signs[stopped] = 0.0
    return weights
