"""Shapes, stated once.

design      terms × rows      the features; the intercept, if any, is the first term
weights     outputs × terms   solvers see them flattened, as one vector
predictor   outputs × rows    weights @ design

Rows come last so that every operation over rows reads contiguous memory.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[Any]
Matrix = NDArray[Any]
Array = NDArray[Any]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def norm(vector: Vector) -> float:
    return float(vector @ vector) ** 0.5


def row_blocks(rows: int, cells_per_row: int, cells: int = 65_536) -> list[slice]:
    """Split rows into blocks that fit the processor's cache."""
    size = max(cells // max(cells_per_row, 1), 1)
    return [slice(first, first + size) for first in range(0, rows, size)]


def solve(matrix: Matrix, vector: Vector) -> Vector:
    """Solve a positive semidefinite system; where it is singular, take the shortest solution."""
    try:
        pivots = np.linalg.cholesky(matrix).diagonal()
        if (pivots * pivots > 1e-13 * matrix.diagonal()).all():
            return np.linalg.solve(matrix, vector)
    except np.linalg.LinAlgError:
        pass
    return pseudo_power(matrix, -1.0, cutoff=1e-15) @ vector


def pseudo_power(matrix: Matrix, power: float, cutoff: float) -> Matrix:
    """Raise a symmetric matrix to a power, leaving out eigenvalues below cutoff × the largest."""
    values, vectors = np.linalg.eigh(matrix)
    kept = values > cutoff * values.max(initial=0.0)
    return (vectors[:, kept] * values[kept] ** power) @ vectors[:, kept].T
