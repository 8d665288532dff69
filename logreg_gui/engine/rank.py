"""Which combinations of terms the data can tell apart."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.checkpoint import checkpoint
from logreg_gui.engine.arrays import Indices, Matrix, row_blocks

CUTOFF = 1e-11  # of the largest singular value


@dataclass(frozen=True, eq=False)
class Span:
    whitening: Matrix  # rank × terms: whitening @ design has uncorrelated terms of size 1
    null: Matrix  # the combinations that are zero on every row
    condition: float

    @property
    def is_plain(self) -> bool:
        """Whether the terms are far enough from collinear to compute with as they are."""
        return self.condition < 100 and not len(self.null)

    @property
    def collinear_terms(self) -> Indices:
        return np.flatnonzero((self.null**2).sum(axis=0) > 1e-10)


def span(design: Matrix) -> Span:
    terms, rows = design.shape
    values, vectors = np.linalg.eigh(design @ design.T)
    if values[0] > 1e-8 * values[-1]:
        singular, directions = np.sqrt(values[::-1]), vectors.T[::-1]
    else:  # squaring has lost the small singular values; QR keeps them
        triangle = np.zeros((terms, terms))
        for block in row_blocks(rows, 1, cells=max(4 * terms, 8192)):
            checkpoint()
            triangle = np.asarray(np.linalg.qr(np.vstack([triangle, design[:, block].T]), mode="r"))
        _, singular, directions = np.linalg.svd(triangle)
    kept = singular > CUTOFF * singular[0]
    whitening = directions[kept] * (np.sqrt(rows) / singular[kept, None])
    return Span(whitening, directions[~kept], singular[0] / singular[kept][-1] if kept.any() else np.inf)
