"""Rows gathered by where they stand, so that a plot can show how many share a spot."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from logreg_gui.engine.arrays import Indices, Mask, Matrix, Vector

Ids = NDArray[np.int64]
GLANCE = 6_000  # rows that are looked at to tell whether gathering is worth its time
NEWEST = 500  # spots that are always kept: the user has just placed them
MOST_LOOKED_UP = 20_000
ODD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Spots:
    """The rows, gathered by where they are drawn: those at one place share a spot."""

    ids: Ids  # of the rows, ascending; a counted row comes twice if a part of it is held out
    spot: Indices  # of each of those, or −1 where it was thinned out
    first: Indices  # for each spot, the position in `ids` of a row there
    counts: Matrix  # classes × spots
    thinned: bool

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def totals(self) -> Vector:
        return self.counts.sum(axis=0)

    @cached_property
    def labels(self) -> Indices:
        """The commonest class at each spot."""
        return self.counts.argmax(axis=0)

    def holding(self, ids: Ids) -> Mask:
        """Mark the spots that hold one of these rows. Of very many rows, an even selection is looked up."""
        found = np.zeros(len(self) + 1, dtype=bool)
        ids = ids[:: len(ids) // MOST_LOOKED_UP + 1]
        if len(self.ids):
            positions = np.searchsorted(self.ids, ids).clip(0, len(self.ids) - 1)
            found[self.spot[positions[self.ids[positions] == ids]]] = True
        return found[:-1]

    def ids_at(self, chosen: Mask) -> Ids:
        ids = self.ids[np.append(chosen, False)[self.spot]]
        return ids[np.diff(ids, prepend=-1) > 0]


def gather(
    columns: Sequence[Vector] | Matrix, ids: Ids, labels: Indices, counts: Vector | None, classes: int, most: int
) -> Spots:
    """Rows that agree in all the columns share a spot. Beyond `most` spots, an even selection is kept."""
    glance = slice(None, None, len(ids) // GLANCE + 1)
    if len(ids) < GLANCE or 2 * len(np.unique(_fingerprints(columns, glance))) < len(ids[glance]):
        first, spot = _in_order_of_appearance(_fingerprints(columns, slice(None)))
    else:
        first = spot = np.arange(len(ids))
    thinned, drawn = len(first) > most, slice(None)
    if thinned:
        kept = np.append(np.arange(0, len(first) - NEWEST, -(-len(first) // most) | 1), np.arange(len(first))[-NEWEST:])
        renumbered = np.full(len(first), -1)
        renumbered[kept] = np.arange(len(kept))
        first, spot = first[kept], renumbered[spot]
        drawn = np.flatnonzero(spot >= 0)  # type: ignore[assignment]
    cells = labels[drawn] * len(first) + spot[drawn]
    totals = np.bincount(cells, None if counts is None else counts[drawn], classes * len(first))
    return Spots(ids, spot, first, totals.reshape(classes, len(first)), thinned)


def _fingerprints(columns: Sequence[Vector] | Matrix, rows: slice) -> NDArray[np.uint64]:
    """Hash each row's numbers. One column of hashes sorts many times faster than rows do."""
    mixed = np.zeros(len(columns[0][rows]), dtype=np.uint64)
    for column in columns:
        mixed ^= (column[rows] + 0.0).view(np.uint64)  # the sum turns −0 into 0
        mixed ^= mixed >> np.uint64(32)
        mixed *= ODD
    return mixed


def _in_order_of_appearance(keys: NDArray[np.uint64]) -> tuple[Indices, Indices]:
    """Return the first row with each key, and the number of each row's key."""
    ordered = np.sort(keys)
    distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])[: len(keys)]]
    codes = np.searchsorted(distinct, keys)
    first = np.full(len(distinct), len(keys))
    np.minimum.at(first, codes, np.arange(len(keys)))
    order = np.argsort(first)
    return first[order], np.argsort(order)[codes]
