"""An immutable table. Tables share their arrays, so nothing may write to one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from math import isnan
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from logreg_gui.limits import MAX_MAGNITUDE, InputError

Values = NDArray[np.float64]
Rows = NDArray[np.intp] | NDArray[np.bool_]
Role = Literal["target", "unused"]

EPOCH = datetime(1970, 1, 1)
FIRST_PLACED_ID = 2**32  # rows of a file or a sample count from 0, hand-placed points from here


def folded(text: str) -> str:
    """Return the form in which two names or labels are compared."""
    return " ".join(text.split()).casefold()


def find(wanted: str, names: Sequence[str], kind: str) -> int:
    """Return the position of a name, whatever its letter case and spaces."""
    if wanted in names:
        return names.index(wanted)
    for position, name in enumerate(names):
        if folded(name) == folded(wanted):
            return position
    for position, name in enumerate(names):
        if "." in name and name.rstrip("0").rstrip(".") == wanted:  # 1 finds 1.0
            return position
    choices = ", ".join(map(repr, names[:12])) + (", …" if len(names) > 12 else "")
    raise InputError(f"There is no {kind} {wanted!r}. Choose from {choices}.")


@dataclass(frozen=True, eq=False)
class Gaps:
    """What stood in the cells that have no value but were not empty, so that they can be read another way."""

    ids: NDArray[np.int64]  # of their rows
    codes: NDArray[np.intp]  # for each, a position in `texts`
    texts: tuple[str, ...]
    missing: tuple[str, ...]  # the texts that mean "missing", such as NA or 999; any other is the column's fault


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, dates (days since 1970) or categories (positions in `levels`). NaN is a missing value."""

    name: str
    values: Values
    levels: tuple[str, ...] | None = None
    is_date: bool = False
    spellings: Mapping[float, str] = field(default_factory=dict)  # "+1" for 1.0, in case it becomes a label
    fault: str | None = None  # why it cannot be used; a dirty column that nobody uses harms nothing
    gaps: Gaps | None = None
    note: str | None = None  # what the reader decided about its cells
    role: Role | None = None  # what the file says it is for

    def text(self, value: float) -> str:
        """Spell a value so that it reads back unchanged."""
        if np.isnan(value):
            return ""
        if self.levels is not None:
            return self.levels[int(value)]
        if self.is_date:
            moment = EPOCH + timedelta(seconds=round(np.clip(value, -719_162, 2_932_896) * 86_400, 3))
            return moment.isoformat(" ").removesuffix(" 00:00:00")
        return self.spellings.get(value) or repr(float(value)).removesuffix(".0")

    def brief(self, value: float, digits: int = 6) -> str:
        """Spell a value for people."""
        return (
            self.text(value)
            if self.levels or self.is_date or np.isnan(value)
            else f"{float(f'{value:.{digits}g}'):.{max(digits, 7)}g}"
        )

    @cached_property
    def _total(self) -> float:
        return float(self.values.sum())

    @property
    def has_missing(self) -> bool:
        return isnan(self._total)

    @property
    def known(self) -> Values:
        return self.values[~np.isnan(self.values)] if self.has_missing else self.values

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        """Of categories: the number of rows with each level, up to the last that occurs."""
        return np.bincount(self.known.astype(np.intp))

    @cached_property
    def typical(self) -> float:
        """The mean, or the commonest category."""
        known = self.known
        if not len(known):
            return 0.0
        if self.levels is not None:
            return float(self.counts.argmax())
        return float(known.mean()) if self.has_missing else self._total / len(known)

    @cached_property
    def extremes(self) -> tuple[float, float]:
        known = self.known
        return (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)

    @cached_property
    def occurring(self) -> tuple[str, ...]:
        """The levels that some row has."""
        return tuple(self.levels[code] for code in np.flatnonzero(self.counts)) if self.levels else ()

    def as_numbers(self) -> "Column":
        """Undo `as_categories`, if every level spells a number."""
        try:
            numbers = np.array(self.levels or [""], dtype=float)
        except ValueError:
            return self
        if not (np.abs(numbers) <= MAX_MAGNITUDE).all():
            return self
        values = np.append(numbers, np.nan)[np.nan_to_num(self.values, nan=-1).astype(np.intp)]
        return replace(self, values=values, levels=None, spellings=dict(zip(numbers.tolist(), self.levels or ())))

    def as_categories(self) -> "Column":
        return self._as_categories if self.levels is None else self

    @cached_property
    def distinct(self) -> Values:
        return np.unique(self.known)

    @cached_property
    def _as_categories(self) -> "Column":
        distinct, codes = self.distinct, self.values
        if not np.array_equal(distinct, range(len(distinct))):  # labels often are their own codes
            codes = np.where(np.isnan(self.values), np.nan, np.searchsorted(distinct, self.values))
        return replace(self, values=codes, levels=tuple(map(self.text, distinct)), is_date=False, spellings={})


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns of one length. An edit makes a new Table that shares the rest, so any thread may read one."""

    columns: tuple[Column, ...]
    ids: NDArray[np.int64]  # ascending; a row keeps its id through every edit
    notes: tuple[str, ...] = ()  # what the reader left out or decided
    header_row: int | None = None  # in a file that has just been read: counted from 1, and 0 if it has none

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, name: str) -> Column:
        return self._by_name.get(name) or self.columns[find(name, self.names, "column")]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in reversed(self.columns)}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def with_column(self, new: Column) -> "Table":
        return replace(self, columns=tuple(new if old.name == new.name else old for old in self.columns))

    def take(self, rows: Rows) -> "Table":
        columns = tuple(replace(column, values=column.values[rows]) for column in self.columns)
        return replace(self, columns=columns, ids=self.ids[rows])

    def joined(self, other: "Table") -> "Table":
        """Add the rows of a table with the same columns, keeping the ids in order."""
        ids = np.concatenate([self.ids, other.ids])
        order = slice(None) if (ids[:-1] <= ids[1:]).all() else np.argsort(ids, kind="stable")
        pairs = zip(self.columns, other.columns)
        columns = tuple(replace(mine, values=np.concatenate([mine.values, its.values])[order]) for mine, its in pairs)
        return replace(self, columns=columns, ids=ids[order])

    def positions(self, ids: NDArray[np.int64]) -> NDArray[np.intp]:
        """Return where these rows are, skipping any that the table does not have."""
        if not len(self):
            return np.empty(0, dtype=np.intp)
        found = np.searchsorted(self.ids, ids).clip(max=len(self) - 1)
        return found[self.ids[found] == ids]

    def complete_rows(self, names: Iterable[str]) -> NDArray[np.bool_]:
        missing = np.zeros(len(self), dtype=bool)
        for name in names:
            if self[name].has_missing:
                missing |= np.isnan(self[name].values)
        return ~missing
