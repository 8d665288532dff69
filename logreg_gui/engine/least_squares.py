"""The linear probability model: least squares on labels of 0 and 1."""

import numpy as np

from logreg_gui.checkpoint import checkpoint
from logreg_gui.engine.arrays import Vector, row_blocks
from logreg_gui.engine.problem import Problem


def fit_least_squares(problem: Problem) -> Vector:
    """Return the weights whose predictor is the fitted probability. There is one output, and no penalty."""
    design, terms = problem.standardised.design, problem.size
    triangle = np.empty((0, terms + 1))
    for block in row_blocks(problem.rows, terms, cells=max(262_144, terms**2)):
        checkpoint()
        rows = np.vstack([design[:, block], problem.targets[:, block] > 0])
        if problem.row_weights is not None:
            rows *= np.sqrt(problem.row_weights[block])
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, rows.T]), mode="r"))
    return problem.from_standard(np.linalg.lstsq(triangle[:, :-1], triangle[:, -1], rcond=1e-11)[0])
