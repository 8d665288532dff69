"""The direction that gradient descent drifts towards on separable data."""

import numpy as np

from logreg_gui.checkpoint import apart
from logreg_gui.engine.arrays import Matrix, Vector, norm
from logreg_gui.engine.problem import Problem


def hard_margin(problem: Problem) -> Vector | None:
    """Return the unit vector with the widest margin between two classes, or None if none separates them.

    Unlike the SVM's, its norm counts the intercept. It points at the nearest point of the signed rows' convex hull.
    """
    from scipy.optimize import nnls

    signed = problem.design * problem.targets
    scaled = signed / (np.abs(signed).max() or 1.0)
    system, wanted = np.vstack([scaled, np.ones(problem.rows)]), np.append(np.zeros(problem.size), 1.0)
    shares = apart(lambda: nnls(system, wanted, maxiter=50 * sum(system.shape))[0])
    nearest = scaled @ shares
    return nearest / norm(nearest) if (nearest @ scaled).min() > 0 else None


def angles(weights: Matrix, direction: Vector) -> Vector:
    """Return each row's angle to a unit vector, in degrees. Zero weights have none."""
    along = weights @ direction
    across = np.linalg.norm(weights - np.outer(along, direction), axis=1)
    return np.where(weights.any(axis=1), np.degrees(np.arctan2(across, along)), np.nan)
