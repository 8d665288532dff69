"""From a table to the arrays that the engine takes: usable rows, coded inputs, labels, and the hold-out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from logreg_gui.data.table import FIRST_PLACED_ID, Column
from logreg_gui.engine.arrays import Indices, Mask, Matrix, Vector
from logreg_gui.engine.features import Inputs, check_size
from logreg_gui.limits import InputError
from logreg_gui.scene.scene import Data

GOLDEN = (5**0.5 - 1) / 2


class NothingToFitError(InputError):
    """Too few points or classes: a refusal on the command line, but in the window only the next thing to do."""

    def __init__(self, message: str, invitation: str) -> None:
        super().__init__(message)
        self.invitation = invitation


@dataclass(frozen=True, eq=False)
class Coding:
    """How one column becomes inputs: a number as itself, and text as 0/1 for each coded level."""

    column: Column
    inputs: range
    levels: Indices | None  # those that occur

    @property
    def coded_levels(self) -> Indices:
        """All but the first, unless the column stands in for the intercept."""
        assert self.levels is not None
        return self.levels[len(self.levels) - len(self.inputs) :]

    @property
    def keeps_all_levels(self) -> bool:
        return self.levels is not None and len(self.levels) == len(self.inputs)

    def encode(self, values: Vector) -> Matrix:
        if self.levels is None:
            return values[None]
        nearest = np.clip(np.round(values), self.levels[0], self.levels[-1])
        return (nearest == self.coded_levels[:, None]).astype(float)

    @property
    def names(self) -> list[str]:
        if self.levels is None:
            return [self.column.name]
        return [f"{self.column.name}={self.column.text(level)}" for level in self.coded_levels]


@dataclass(frozen=True, eq=False)
class Cases:
    ids: NDArray[np.int64]
    values: Matrix  # inputs × rows
    labels: Indices  # positions among the classes that occur

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, chosen: Mask) -> "Cases":
        return Cases(self.ids[chosen], self.values.compress(chosen, axis=1), self.labels[chosen])


@dataclass(frozen=True, eq=False)
class Dataset:
    codings: dict[str, Coding]
    classes: tuple[int, ...]  # the target's levels that occur
    class_names: tuple[str, ...]
    train: Cases
    test: Cases | None
    dropped: int
    seed: int

    @property
    def level_inputs(self) -> range:
        """The inputs of the column that keeps all its levels, if one does. Together they act as an intercept."""
        return next((coding.inputs for coding in self.codings.values() if coding.keeps_all_levels), range(0))

    @property
    def baseline(self) -> int | None:
        """The input that a model with an intercept would leave out."""
        return min(self.level_inputs, default=None)

    def inputs(self, cases: Cases) -> Inputs:
        codings = self.codings.values()
        names = tuple(name for coding in codings for name in coding.names)
        factors = tuple(None if c.levels is None else c.column.name for c in codings for _ in c.inputs)
        return Inputs(cases.values, names, factors, lambda: row_hashes(cases.ids, self.seed + 1), self.baseline)

    def encode(self, columns: dict[str, Vector]) -> Matrix:
        return np.vstack([coding.encode(columns[name]) for name, coding in self.codings.items()])


def build_dataset(data: Data, holdout: float, seed: int, all_levels: bool = False) -> Dataset:
    """With `all_levels`, the first text column that varies gets an input for its first level too."""
    table = data.table
    complete = table.complete_rows((data.target, *data.inputs))
    rows = slice(None) if complete.all() else complete
    codes = table[data.target].values[rows].astype(np.intp)
    classes = np.flatnonzero(np.bincount(codes))
    names = tuple(data.classes[k] for k in classes)
    if not names:
        message = f"No row has a value in all of {', '.join(map(repr, (data.target, *data.inputs)))}."
        raise NothingToFitError(message, message if len(table) else "Click anywhere to place your first point.")
    if len(names) == 1:
        other = next((name for name in data.classes if name != names[0]), None)
        raise NothingToFitError(
            f"Every usable row has {data.target} = {names[0]!r}; a fit needs at least two classes.",
            f"Now choose {f'class {other}' if other else 'a second class'} above, and place a point of it.",
        )
    codings: dict[str, Coding] = {}
    count = 0
    for column in (table[name] for name in data.inputs):
        levels = None if column.levels is None else np.flatnonzero(np.bincount(column.values[rows].astype(np.intp)))
        width = 1 if levels is None else len(levels) - 1
        if all_levels and levels is not None and len(levels) > 1:
            width, all_levels = len(levels), False
        codings[column.name] = Coding(column, range(count, count + width), levels)
        count += width
    if count == 0:
        raise InputError(f"Column {data.inputs[0]!r} has only one value, so there is nothing to fit on.")
    check_size(count, 1, len(codes))
    values = np.vstack([coding.encode(coding.column.values[rows]) for coding in codings.values()])
    cases = Cases(
        table.ids[rows], values, codes if classes[-1] == len(classes) - 1 else np.searchsorted(classes, codes)
    )
    train, test = cases, None
    if holdout and (held := held_out(cases, holdout, seed)).any():
        train, test = cases.take(~held), cases.take(held)
    return Dataset(codings, tuple(classes.tolist()), names, train, test, len(table) - len(cases), seed)


def row_hashes(ids: NDArray[np.int64], seed: int) -> Vector:
    """Give each row id its own fixed number in [0, 1), by the SplitMix64 hash."""
    mixed = (ids.astype(np.uint64) + np.uint64(seed * 2**34 % 2**63 + 1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return (mixed >> np.uint64(11)) / 2.0**53


def shuffled_ranks(cases: Cases, seed: int) -> Indices:
    """Number the rows of each class from 0, in a seeded order."""
    order = np.argsort(cases.labels + row_hashes(cases.ids, seed))
    counts = np.bincount(cases.labels)
    ranks = np.empty(len(cases), dtype=np.intp)
    ranks[order] = np.arange(len(cases)) - np.repeat(np.cumsum(counts) - counts, counts)
    return ranks


def held_out(cases: Cases, share: float, seed: int) -> Mask:
    """Take the share from each class. Hand-placed points are dealt by their id, so adding one moves no other."""
    given = cases.ids < FIRST_PLACED_ID
    held = ((cases.ids - FIRST_PLACED_ID + seed) * GOLDEN + 0.75) % 1 < share
    originals = cases.take(given)
    quota = np.round(share * np.bincount(originals.labels))
    held[given] = shuffled_ranks(originals, seed) < quota[originals.labels]
    for label in np.setdiff1d(cases.labels, cases.labels[~held]):  # every class needs a row to learn from
        held[np.argmax(cases.labels == label)] = False
    return held
