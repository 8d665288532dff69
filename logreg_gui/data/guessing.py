"""First guesses at what to predict, from what, and which class counts as positive."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from logreg_gui.data.table import Column, Table, folded
from logreg_gui.limits import MAX_CLASSES, InputError

GLANCE = 2_000  # rows that are enough to rule most columns out
MAX_INPUT_LEVELS = 100

TARGET_WORDS = {"target", "label", "class", "outcome", "y", "response", "result", "diagnosis", "species"}
EVENT_WORDS = {"survived", "pass", "passed", "admit", "admitted", "default", "churn", "died", "success", "spam"}
ID_WORDS = {"id", "uuid", "identifier", "rownames", "rowid", "unnamed"}
# These also name measurements ("body mass index", "number of visits"), so the values must agree.
COUNTER_WORDS = {"index", "idx", "row", "no", "nr", "number", "obs", "observation", "case", "record", "#", "key"}
UNIT_WORDS = {"student", "subject", "patient", "participant", "respondent", "sample"}
MEASURE_WORDS = {"x", "t", "time", "hour", "hours", "day", "days", "week", "month", "year", "age", "dose", "distance"}
POSITIVE_LABELS = {"yes", "y", "true", "t", "+", "positive", "pos", "present", "malignant", "ja", "oui", "sí", "si"}


def guess_target(table: Table, exclude: Collection[str] = ()) -> str:
    """Prefer a telling name, then the last or the first column, then two classes, then text."""
    excluded, (table, predicted) = set(map(folded, exclude)), _without_predictions(table)
    last = len(table.columns) - 1
    ranked = []
    for position, column in enumerate(table.columns):
        classes = _count_distinct(column, MAX_CLASSES)
        if 2 <= classes <= MAX_CLASSES and folded(column.name) not in excluded:
            words = _words(column.name)
            is_text = column.levels is not None
            could_be_labels = is_text or classes == 2 or not np.any(column.values[:GLANCE] % 1 > 0)
            rank = (
                bool(predicted) and set(column.as_categories().occurring) == predicted,
                could_be_labels and not column.is_date and not _is_identifier(column, position),
                bool(set(words) & (TARGET_WORDS | EVENT_WORDS)) and len(words) == 1,
                position == last and (is_text or classes == 2),
                bool(set(words) & (TARGET_WORDS | EVENT_WORDS)),
                position == 0 and (is_text or classes == 2),
                position == last,
                classes == 2,
                is_text,
                position,
            )
            ranked.append((rank, column.name))
    if not ranked:
        raise InputError(f"No column can be the target, which needs from 2 to {MAX_CLASSES} different values.")
    return max(ranked)[1]


def guess_inputs(table: Table, target: str) -> tuple[str, ...]:
    """Return every column that could explain the target, in the file's order."""
    target, table = table[target].name, _without_predictions(table)[0]
    inputs = tuple(
        column.name
        for position, column in enumerate(table.columns)
        if column.name != target and _is_input(column, position)
    )
    if not inputs:
        raise InputError(f"No column can be an input for {target!r}: any others are constant, IDs or free text.")
    return inputs


def guess_positive(levels: Sequence[str]) -> str:
    """Return the label that says yes, or else the last, as R does."""
    for level in levels:
        label = folded(level)
        if label in POSITIVE_LABELS | EVENT_WORDS or (len(levels) == 2 and _is_one(label, levels)):
            return level
    for level in levels:
        if any(folded(other) in {f"{no}{folded(level)}" for no in ("no ", "not ", "non-", "un")} for other in levels):
            return level
    return levels[-1]


def _without_predictions(table: Table) -> tuple[Table, set[str]]:
    """Cut off the columns that an export of points adds, from P(class) on. Also return those classes."""
    found = {
        k: match[1] for k, name in enumerate(table.names) if (match := re.fullmatch(r"P\((.*)\)", name, re.DOTALL))
    }
    if len(found) < 2 or "predicted" not in table.names[max(found) :]:
        return table, set()
    return replace(table, columns=table.columns[: min(found)]), set(found.values())


def _is_one(label: str, levels: Sequence[str]) -> bool:
    """Tell the 1 of 0/1 or −1/+1 from that of 1/2, where R takes 2."""
    return label in {"1", "+1"} and any(folded(level) in {"0", "-1"} for level in levels)


def _is_input(column: Column, position: int) -> bool:
    if _is_identifier(column, position):
        return False
    if column.levels is None:
        return column.fault is not None or _count_distinct(column, 1) > 1
    levels = _count_distinct(column, MAX_INPUT_LEVELS)
    rows = int(column.counts.sum())
    return 2 <= levels <= MAX_INPUT_LEVELS and levels < rows and levels <= max(3, rows / 2)


def _is_identifier(column: Column, position: int) -> bool:
    words = _words(column.name)
    if words and (words[-1] in ID_WORDS or words[0] in ID_WORDS):
        return True
    values = column.values[:GLANCE]
    values = values[~np.isnan(values)]
    if column.levels is not None or column.is_date or len(values) < 3 or np.any(values != np.floor(values)):
        return False
    steps = np.diff(values)
    is_unnamed = bool(re.fullmatch(r"Column \d+", column.name))
    if words and (words[-1] in COUNTER_WORDS or (len(words) == 1 and words[0] in UNIT_WORDS)):
        return bool(np.all(steps > 0)) or (len(values) >= 20 and len(np.unique(values)) == len(values))
    counts_rows = bool(values[0] in (0, 1) and np.all(steps == 1))
    # 1, 2, 3… can be a real input: in a short table, or under a name such as "day".
    return counts_rows and ((is_unnamed and position == 0) or (len(values) > 30 and not set(words) & MEASURE_WORDS))


def _count_distinct(column: Column, limit: int) -> int:
    """Return the number of different values, or some number above the limit."""
    if column.levels is not None:
        return int(np.count_nonzero(column.counts))
    for values in (column.values[: 2 * limit], column.values[:GLANCE], column.values):
        count = len(np.unique(values[~np.isnan(values)]))
        if count > limit:
            break
    return count


def _words(name: str) -> list[str]:
    """Split "PassengerId" and "passenger_id" alike."""
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
