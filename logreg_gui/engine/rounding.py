"""Differences that are only rounding, and must not be taken for data."""

import numpy as np

from logreg_gui.engine.arrays import Mask, Matrix, Vector

ROUNDING = 1e-13  # of a number's size: the error that a few hundred operations can leave
LARGEST_EXACT = 2.0**53  # whole numbers up to here are never rounded


def without_noise(values: Matrix, least_size: float = 0.0) -> Matrix:
    """Make each input or term that varies only by rounding, such as 0.3 and 0.1 + 0.2, exactly constant."""

    def is_narrow(some: Matrix) -> Mask:
        low, high = some.min(axis=-1), some.max(axis=-1)
        return high - low <= ROUNDING * np.maximum(np.maximum(-low, high), least_size)

    def is_noise(term: Vector) -> bool:
        return bool(is_narrow(term) and (np.abs(term).max() > LARGEST_EXACT or (term % 1).any()))

    suspects = np.flatnonzero(is_narrow(values[:, :8]))  # the first rows clear nearly every term
    noisy = [j for j in suspects if is_noise(values[j]) and np.ptp(values[j])]
    if not noisy:
        return values
    values = values.copy()
    values[noisy] = values[noisy].min(axis=1, keepdims=True)
    return values


def with_exact_ties(scores: Vector, summed: float = 0.0) -> Vector:
    """Make equal the scores that only rounding sets apart. `summed` is the size of what was added up to give one."""
    order = np.argsort(scores)
    ranked = scores[order]
    from_weights = ROUNDING + 1e-9 * min(ranked[-1] - ranked[0], 1.0)  # a fit is less exact than a sum
    from_sums = 4 * np.finfo(float).eps * (summed + np.abs(ranked[1:]))
    is_new = np.append(True, ~(np.diff(ranked) <= from_weights + from_sums))
    tied = np.empty_like(scores)
    tied[order] = ranked[is_new][np.cumsum(is_new) - 1]
    return tied
