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


def stacked(parts: list[Matrix]) -> Matrix:
    """As `np.vstack`, but rows that already make up one matrix are not copied."""
    whole = parts[0].base
    if isinstance(whole, np.ndarray) and whole.shape == (len(parts), parts[0].size) and whole.size > 100_000:
        pairs = zip(parts, whole[:, None])
        if all((part.ctypes.data, part.strides[1]) == (row.ctypes.data, row.strides[1]) for part, row in pairs):
            return whole
    return np.concatenate(parts)


def solve_definite(matrix: Matrix, vector: Vector) -> Vector | None:
    """Solve a symmetric system, unless it is too close to singular for the answer to be trusted."""
    try:
        if len(vector) < 30:  # then one call costs less than two, whatever they compute
            inverse = np.linalg.inv(matrix)
            inflation = inverse.diagonal() * matrix.diagonal()
            return inverse @ vector if all(0 < factor < 1e11 for factor in inflation.tolist()) else None
        lower = np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return None
    if not (lower.diagonal() ** 2 / matrix.diagonal()).min() > 1e-11:
        return None
    if len(vector) < 100:
        return np.linalg.solve(matrix, vector)
    return _substitute(lower.T, _substitute(lower, vector), upwards=True)


def _substitute(triangle: Matrix, vector: Vector, upwards: bool = False) -> Vector:
    """Solve a triangular system. NumPy has no call for that, and would factorise the whole again."""
    solution = np.zeros(len(vector))
    blocks = row_blocks(len(vector), 1, cells=48)
    for block in reversed(blocks) if upwards else blocks:
        solution[block] = np.linalg.solve(triangle[block, block], vector[block] - triangle[block] @ solution)
    return solution


def is_definite(matrix: Matrix) -> bool:
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return False
    return True


def pseudo_power(matrix: Matrix, power: float, cutoff: float) -> Matrix:
    """Raise a symmetric matrix to a power, leaving out eigenvalues below cutoff × the largest."""
    values, vectors = np.linalg.eigh(matrix)
    kept = values > cutoff * values.max(initial=0.0)
    return (vectors[:, kept] * values[kept] ** power) @ vectors[:, kept].T
