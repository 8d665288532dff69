"""Rows as the engine takes them. A row is one case, or as many as its count says."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from logreg_gui.engine.arrays import Indices, Mask, Matrix, Vector


@dataclass(frozen=True, eq=False)
class Cases:
    """A counted row can be among both the training and the test cases, with a part of its count in each."""

    ids: NDArray[np.int64]
    values: Matrix  # inputs × rows
    labels: Indices  # positions among the classes that occur
    counts: Vector | None = None  # the cases in each row, at least 1; None where every row is one case

    def __len__(self) -> int:
        """The number of rows. That of cases is `total`."""
        return len(self.ids)

    @property
    def total(self) -> int:
        return len(self) if self.counts is None else int(self.counts.sum())

    @property
    def class_sizes(self) -> Vector:
        return np.bincount(self.labels, self.counts)

    def take(self, chosen: Mask) -> "Cases":
        counts = None if self.counts is None else self.counts[chosen]
        return Cases(self.ids[chosen], self.values.compress(chosen, axis=1), self.labels[chosen], counts)

    def split(self, held: Vector) -> tuple["Cases", "Cases"]:
        """Return the rest, and `held` cases of each row."""
        if self.counts is None:
            return self.take(held == 0), self.take(held > 0)
        rest = self.counts - held
        return replace(self, counts=rest).take(rest > 0), replace(self, counts=held).take(held > 0)


def row_hashes(ids: NDArray[np.int64], seed: int) -> Vector:
    """Give each row id its own fixed number in [0, 1), by the SplitMix64 hash."""
    mixed = (ids.astype(np.uint64) + np.uint64(seed * 2**34 % 2**63 + 1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return (mixed >> np.uint64(11)) / 2.0**53
