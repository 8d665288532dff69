"""Recognise tables whose lines stand for several cases: frequency tables, and successes out of trials."""

import re
from collections.abc import Collection
from math import prod

import numpy as np

from logreg_gui.data.guessing import EVENT_WORDS, MEASURE_WORDS, TARGET_WORDS
from logreg_gui.data.table import Column, Table
from logreg_gui.limits import MAX_CLASSES

MOST_LINES = 100_000  # of a table that is examined
FEW_LEVELS = 12
COUNT_WORDS = {"count", "counts", "freq", "frequency", "frequencies", "n", "cases", "number", "num", "total", "wt"}
TRIAL_WORDS = {"total", "tot", "trials", "n", "exposed", "tested", "attempts", "size", "applicants", "subjects", "m"}
SUCCESS_WORDS = {"successes", "dead", "deaths", "killed", "events", "cases", "ncases", "yes", "positive", "r", "k", "y"}
SUCCESS_WORDS |= EVENT_WORDS | {"numdead", "germinated", "cured", "affected", "responders", "hits", "wins", "made"}
FAILURE_WORDS = {"failures", "failure", "fail", "failed", "alive", "numalive", "no", "negative", "rejected", "misses"}
FAILURE_WORDS |= {"controls", "ncontrols", "losses", "survivors", "unaffected"}


def guess_counts(table: Table, exclude: Collection[str] = ()) -> str | None:
    """Return the column of counts, if the other columns list combinations of a few values, each of them once."""
    if not 3 <= len(table) <= MOST_LINES:
        return None
    candidates = [column for column in table.columns if column.name not in exclude and _could_count(column)]
    named = [column for column in candidates if _words(column) & COUNT_WORDS]
    # Under another name, only the table's one column of many numbers will do.
    unnamed = [column for column in candidates[-1:] if not _words(column) & (MEASURE_WORDS | {"score", "weight"})]
    for column in named[::-1][:3] or unnamed:
        others = [other for other in table.columns if other is not column and not _numbers_lines(other)]
        if len(others) >= 2 and _lists_combinations(others, strictly=not named):
            return column.name
    return None


def guess_grouping(table: Table, target: str | None = None, exclude: Collection[str] = ()) -> dict[str, str]:
    """Return the columns of "successes" and of "trials" or "failures", if names and values both say so."""
    if not 2 <= len(table) <= MOST_LINES:
        return {}
    telling = (c for c in table.columns if _words(c) and _words(c) <= TARGET_WORDS | EVENT_WORDS)
    if target is None and any(column.levels is not None or _distinct(column) == 2 for column in telling):
        return {}  # it has an outcome for each line
    whole = [column for column in table.columns if column.name not in exclude and _could_count(column)]
    trials = [column for column in whole if _words(column) & TRIAL_WORDS and not _words(column) & SUCCESS_WORDS]
    for successes in whole:
        if target not in (None, successes.name) or not _words(successes) & SUCCESS_WORDS:
            continue
        for column in trials:
            if not (successes.values > column.values).any():
                return {"successes": successes.name, "trials": column.name}
        for column in whole:
            words = _words(column)
            if column is not successes and words & FAILURE_WORDS and words <= FAILURE_WORDS | COUNT_WORDS:
                return {"successes": successes.name, "failures": column.name}
    return {}


def _words(column: Column) -> set[str]:
    return set(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name).casefold()))


def _could_count(column: Column) -> bool:
    if column.levels is not None or column.is_date or column.fault or not len(column.known):
        return False
    if (column.known[:50] % 1).any():  # most columns of measurements end here
        return False
    whole = column.known.min() >= 0 and not (column.known % 1).any()
    return bool(whole and column.known.max() > 1 and not _numbers_lines(column))


def _distinct(column: Column) -> int:
    return len(np.unique(column.values))


def _numbers_lines(column: Column) -> bool:
    """As the row names that R writes do."""
    return column.levels is None and column.values[0] in (0, 1) and bool((np.diff(column.values) == 1).all())


def _lists_combinations(columns: list[Column], strictly: bool) -> bool:
    """Whether no combination repeats, and enough of them occur: all, or under a telling name a good share."""
    lines = len(columns[0].values)
    sizes = []
    for column in columns:
        sizes.append(_distinct(column))
        if prod(sizes) > (1 if strictly else 4) * lines:
            return False
    if not any(2 <= size <= MAX_CLASSES for size in sizes) or max(sizes) > (FEW_LEVELS if strictly else 0.75 * lines):
        return False
    codes = [np.unique(column.values, return_inverse=True)[1] for column in columns]
    return len(np.unique(np.ravel_multi_index(codes, sizes))) == lines
