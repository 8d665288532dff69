"""From a table to the arrays that the engine takes: usable rows, coded inputs, labels, and the hold-out."""

from dataclasses import dataclass, replace

import numpy as np

from logreg_gui.analysis.cases import Cases, row_hashes
from logreg_gui.analysis.splits import hold_out
from logreg_gui.data.table import FIRST_PLACED_ID, Column
from logreg_gui.engine.arrays import Indices, Mask, Matrix, Vector, stacked
from logreg_gui.engine.features import Inputs, check_size
from logreg_gui.limits import InputError
from logreg_gui.scene.scene import Data, Factor, Term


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
    levels: Indices | None  # those that occur in training, the reference first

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
        nearest = np.clip(np.round(values), 0, len(self.column.levels or ()) - 1)
        return (nearest == self.coded_levels[:, None]).astype(float)

    @property
    def names(self) -> list[str]:
        if self.levels is None:
            return [self.column.name]
        return [f"{self.column.name}={self.column.text(level)}" for level in self.coded_levels]


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table's usable rows as arrays, split into training and held-out cases. Any thread may read it."""

    codings: dict[str, Coding]
    classes: tuple[int, ...]  # the target's levels that occur
    class_names: tuple[str, ...]
    train: Cases
    test: Cases | None
    dropped: int  # lines with a missing value
    seed: int
    terms: tuple[Term, ...] = ()
    unseen: tuple[str, ...] = ()  # the levels that only test rows have, as "column=level"

    @property
    def everyone(self) -> Cases:
        """The training and the test cases together, in the table's order."""
        train, test = self.train, self.test
        if test is None:
            return train
        order = np.argsort(np.append(train.ids, test.ids), kind="stable")
        ids, values, labels = (
            np.concatenate(pair, axis=-1)[..., order]
            for pair in ((train.ids, test.ids), (train.values, test.values), (train.labels, test.labels))
        )
        if train.counts is None or test.counts is None:
            return Cases(ids, values, labels)
        return Cases(ids, values, labels, np.append(train.counts, test.counts)[order])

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
        return Inputs(
            cases.values, names, factors, lambda: row_hashes(cases.ids, self.seed + 1), self.baseline, cases.counts
        )

    def encode(self, columns: dict[str, Vector]) -> Matrix:
        return np.vstack([coding.encode(columns[name]) for name, coding in self.codings.items()])


def build_dataset(data: Data, holdout: float, seed: int, all_levels: bool = False) -> Dataset:
    """With `all_levels`, the first text column that varies gets an input for its first level too."""
    table = data.table
    complete = table.complete_rows((data.target, *data.inputs, *filter(None, [data.counts])))
    usable = complete & data.kept
    if data.row_counts is not None:
        usable &= data.row_counts > 0
    rows = slice(None) if usable.all() else usable
    codes = table[data.target].values[rows].astype(np.intp)
    classes = np.flatnonzero(np.bincount(codes))
    names = tuple(data.classes[k] for k in classes)
    if not names:
        message = f"No row has a value in all of {', '.join(map(repr, (data.target, *data.inputs)))}."
        message = "Every count is 0, so there is no case to fit." if complete.any() else message
        raise NothingToFitError(message, message if len(table) else "Click anywhere to place your first point.")
    if len(names) == 1:
        other = next((name for name in data.classes if name != names[0]), None)
        message = f"Every usable row has {data.target} = {names[0]!r}; a fit needs at least two classes."
        invitation = f"Now choose {f'class {other}' if other else 'a second class'} above, and place a point of it."
        raise NothingToFitError(message, invitation if usable.all() else message)
    labels = codes if classes[-1] == len(classes) - 1 else np.searchsorted(classes, codes)
    counts = None if data.row_counts is None else data.row_counts[rows]
    # The split comes before the coding, which must know what levels the training rows have.
    everyone = Cases(table.ids[rows], np.empty((0, len(labels))), labels, counts)
    train, test = hold_out(everyone, holdout, seed) if holdout else (everyone, None)
    train_rows = rows if test is None else np.searchsorted(table.ids, train.ids)
    codings = _codings(data, train_rows, all_levels)
    check_size(sum(len(coding.inputs) for coding in codings.values()), 1, len(codes))
    train, unseen = replace(train, values=_encoded(codings, train_rows)), tuple[str, ...]()
    if test is not None:
        test_rows = np.searchsorted(table.ids, test.ids)
        test, unseen = replace(test, values=_encoded(codings, test_rows)), _unseen(codings, test_rows)
    return Dataset(
        codings, tuple(classes.tolist()), names, train, test, _lines(data, ~complete), seed, data.terms, unseen
    )


def _codings(data: Data, rows: slice | Mask | Indices, all_levels: bool) -> dict[str, Coding]:
    codings: dict[str, Coding] = {}
    count, references = 0, dict(data.references)
    for column in (data.table[name] for name in data.inputs):
        levels, width = None, 1
        if column.levels is not None:
            levels = np.flatnonzero(np.bincount(column.values[rows].astype(np.intp)))
            if column.name in references:
                levels = levels[np.argsort(levels != column.levels.index(references[column.name]), kind="stable")]
            width = len(levels) - 1
            if all_levels and width and (not data.terms or (Factor(column.name),) in data.terms):
                width, all_levels = len(levels), False
        codings[column.name] = Coding(column, range(count, count + width), levels)
        count += width
    if count == 0:
        raise InputError(f"Column {data.inputs[0]!r} has only one value, so there is nothing to fit on.")
    return codings


def _encoded(codings: dict[str, Coding], rows: slice | Mask | Indices) -> Matrix:
    return stacked([coding.encode(coding.column.values[rows]) for coding in codings.values()])


def _unseen(codings: dict[str, Coding], rows: Indices) -> tuple[str, ...]:
    return tuple(
        f"{name}={coding.column.text(level)}"
        for name, coding in codings.items()
        if coding.levels is not None
        for level in np.setdiff1d(coding.column.values[rows], coding.levels)
    )


def _lines(data: Data, rows: Mask) -> int:
    """Count rows as the file has them: successes and failures share a line."""
    if data.grouping is None:
        return int(np.count_nonzero(rows))
    ids = data.table.ids[rows]
    return len(np.unique(np.where(ids < FIRST_PLACED_ID, ids // 2, ids)))
