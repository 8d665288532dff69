"""Seeded hold-outs and folds. They take a share of each class, and split cases, never whole counted rows."""

from collections.abc import Iterator

import numpy as np

from logreg_gui.analysis.cases import Cases, row_hashes
from logreg_gui.data.table import FIRST_PLACED_ID
from logreg_gui.engine.arrays import Indices, Vector

GOLDEN = (5**0.5 - 1) / 2
MOST_DRAWN_EXACTLY = 10**9  # NumPy's limit for drawing without replacement


def hold_out(cases: Cases, share: float, seed: int) -> tuple[Cases, Cases | None]:
    """Return the training and the test cases. Hand-placed points are dealt by id, so adding one moves no other."""
    given = cases.ids < FIRST_PLACED_ID
    held = (((cases.ids - FIRST_PLACED_ID + seed) * GOLDEN + 0.75) % 1 < share).astype(float)
    if cases.counts is not None:
        given |= cases.counts > 1
    originals = cases.take(given)
    quotas = np.round(share * originals.class_sizes)
    if cases.counts is None:
        held[given] = shuffled_ranks(originals, seed) < quotas[originals.labels]
    else:
        held[given] = _draw(originals.labels, cases.counts[given], quotas, np.random.default_rng(seed))
    for label in np.flatnonzero(np.bincount(cases.labels, held) == cases.class_sizes):
        held[np.argmax(cases.labels == label)] -= 1  # every class needs a case to learn from
    return cases.split(held) if held.any() else (cases, None)


def folds(cases: Cases, count: int, seed: int) -> Iterator[tuple[Cases, Cases]]:
    """Yield the training and the test cases of each fold."""
    if cases.counts is None:
        fold_of = shuffled_ranks(cases, seed) % count
        yield from (cases.split(fold_of == fold) for fold in range(count))
        return
    left, random = cases.counts, np.random.default_rng(seed)
    for fold in range(count):
        held = _draw(cases.labels, left, np.ceil(np.bincount(cases.labels, left) / (count - fold)), random)
        left = left - held
        yield cases.split(held)


def shuffled_ranks(cases: Cases, seed: int) -> Indices:
    """Number the rows of each class from 0, in a seeded order."""
    order = np.argsort(cases.labels + row_hashes(cases.ids, seed))
    counts = np.bincount(cases.labels)
    ranks = np.empty(len(cases), dtype=np.intp)
    ranks[order] = np.arange(len(cases)) - np.repeat(np.cumsum(counts) - counts, counts)
    return ranks


def _draw(labels: Indices, counts: Vector, quotas: Vector, random: np.random.Generator) -> Vector:
    """Draw each class's quota of cases, and return how many come from each row."""
    drawn = np.zeros(len(counts))
    for label in np.flatnonzero(quotas):
        pool = counts[labels == label].astype(np.int64)
        if pool.sum() < MOST_DRAWN_EXACTLY:
            drawn[labels == label] = random.multivariate_hypergeometric(pool, int(quotas[label]))
        else:
            drawn[labels == label] = random.binomial(pool, quotas[label] / pool.sum())
    return drawn
