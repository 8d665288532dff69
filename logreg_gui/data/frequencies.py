"""Recognise tables whose lines stand for several cases: frequency tables, and successes out of trials."""

from collections.abc import Collection, Mapping
from math import prod

import numpy as np

from logreg_gui.data.guessing import EVENT_WORDS, MEASURE_WORDS, TARGET_WORDS, without_predictions, words_in
from logreg_gui.data.table import Column, Table, Values
from logreg_gui.limits import MAX_CLASSES

MOST_LINES = 100_000  # of a table that is examined
FEW_LEVELS = 12
FEW_LINES = 30
COUNT_WORDS = {"count", "counts", "freq", "frequency", "frequencies", "n", "cases", "number", "num", "total", "wt"}
TRIAL_WORDS = {"total", "tot", "trials", "n", "exposed", "tested", "attempts", "tries", "applicants", "subjects", "m"}
SUCCESS_WORDS = {"successes", "dead", "deaths", "killed", "events", "cases", "ncases", "yes", "positive", "r", "k", "y"}
SUCCESS_WORDS |= EVENT_WORDS | {"numdead", "germinated", "cured", "affected", "responders", "hits", "wins", "made"}
FAILURE_WORDS = {"failures", "failure", "fail", "failed", "alive", "numalive", "no", "negative", "rejected", "misses"}
FAILURE_WORDS |= {"controls", "ncontrols", "losses", "survivors", "unaffected"}


def guess_counts(table: Table, exclude: Collection[str] = ()) -> str | None:
    """Return the column of counts, if the other columns list combinations of a few values, each of them once."""
    if not 3 <= len(table) <= MOST_LINES:
        return None
    table = without_predictions(table)[0]
    candidates = [column for column in table.columns if column.name not in exclude and _could_count(column)]
    named = [column for column in candidates if _words(column) & COUNT_WORDS]
    # Under another name, only the table's one column of many numbers will do.
    unnamed = [column for column in candidates[-1:] if not _words(column) & (MEASURE_WORDS | {"score", "weight"})]
    for column in named[::-1][:3] or unnamed:
        ignored = {column.name, *restating(table, {"counts": column.name})}
        others = [other for other in table.columns if other.name not in ignored and not _numbers_lines(other)]
        if len(others) >= 2 and _lists_combinations(others, strictly=not named):
            return column.name
    return None


def guess_grouping(table: Table, target: str | None = None, exclude: Collection[str] = ()) -> dict[str, str]:
    """Return the columns of "successes" and of "trials" or "failures", if names and values both say so."""
    if not 2 <= len(table) <= MOST_LINES:
        return {}
    if target is None and _has_outcome(table):
        return {}
    whole = [column for column in table.columns if column.name not in exclude and _could_count(column)]
    trials = [column for column in whole if _words(column) & TRIAL_WORDS and not _words(column) & SUCCESS_WORDS]
    failures = [c for c in whole if _words(c) & FAILURE_WORDS and _words(c) <= FAILURE_WORDS | COUNT_WORDS]
    others = [c for c in whole if target in (None, c.name) and c not in trials and not _holds_classes(c)]
    for successes in (column for column in others if _words(column) & SUCCESS_WORDS):
        for column in trials:
            if not (successes.values > column.values).any():
                return {"successes": successes.name, "trials": column.name}
        for column in failures:
            if column is not successes:
                return {"successes": successes.name, "failures": column.name}
    # Under another name, the successes must end the table together with the trials, and be no measurement.
    for column in trials:
        for successes in others:
            is_plain = _words(column) <= TRIAL_WORDS | COUNT_WORDS and not _words(successes) & MEASURE_WORDS
            ends = len(table.columns) > 2 and {column, successes} == set(table.columns[-2:])
            fits = is_plain and ends and not (successes.values > column.values).any()
            if fits and not _holds_classes(successes, named=False):
                return {"successes": successes.name, "trials": column.name}
    return {}


def restating(table: Table, counting: Mapping[str, str]) -> set[str]:
    """Return the columns that are worked out from the counting ones, such as a percentage. They are no inputs."""
    given = {role: table[name].as_numbers().values for role, name in counting.items()}
    if "counts" in given:
        parts, whole = [given["counts"]], np.full(len(table), np.nansum(given["counts"]))
    else:
        whole = given["trials"] if "trials" in given else given["successes"] + given["failures"]
        parts = [given["successes"], whole - given["successes"]]
    with np.errstate(all="ignore"):
        exact = [(values, 0.0) for values in (*parts, whole)]
        shares = [part / whole for part in parts]
        # Two decimals of a share are enough, unless the shares hardly differ.
        slack = min(0.0051, float(np.ptp(np.nan_to_num(shares[0]))) / 20) if len(table) else 0.0
        rounded = [(scale * share, scale * slack) for share in shares for scale in (1, 100)]

    def agrees(column: Column, values: Values, within: float) -> bool:
        return not (np.abs(column.values - values) > within).any()

    numbers = (column for column in table.columns if column.levels is None and column.name not in counting.values())
    return {column.name for column in numbers if any(agrees(column, *way) for way in exact + rounded)}


def _has_outcome(table: Table) -> bool:
    """Whether a column seems to hold each line's own class: by its name or, in a long table, by its place."""
    telling = [c for c in table.columns if _words(c) and _words(c) <= TARGET_WORDS | EVENT_WORDS]
    last = table.columns[-1:] if len(table) > FEW_LINES else ()
    return any(column.levels is not None or _distinct(column) == 2 for column in (*telling, *last))


def _holds_classes(column: Column, named: bool = True) -> bool:
    """Whether a few values repeat often, under a name that suits a target or, with `named` off, any name."""
    if named and not _words(column) & TARGET_WORDS:
        return False
    return _distinct(column) <= min(MAX_CLASSES, len(column.values) / 4)


def _words(column: Column) -> set[str]:
    return set(words_in(column.name))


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
