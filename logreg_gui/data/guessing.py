"""First guesses at what to predict, from what, and which class counts as positive."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from logreg_gui.data.table import Column, Table, folded
from logreg_gui.limits import MAX_CLASSES, InputError

GLANCE = 2_000  # rows that are enough to rule most columns out
MAX_INPUT_LEVELS = 100
FEWEST_NAMES = 3  # with more rows than this, a column that never repeats holds no classes
MAX_NAMED = 8  # columns in one note
FAULTY = "has a cell that cannot be read"

TARGET_WORDS = {"target", "label", "class", "outcome", "y", "response", "result", "diagnosis", "species"}
EVENT_WORDS = {"survived", "pass", "passed", "admit", "admitted", "default", "churn", "died", "success", "spam"}
ID_WORDS = {"id", "uuid", "identifier", "rownames", "rowid", "unnamed"}
OUTCOME_WORDS = {"chd", "death", "dead", "disease", "stroke", "attrition", "exited", "fraud", "cured", "purchased"}
OUTCOME_WORDS |= {"choice", "chosen", "bought", "readmitted", "dropout"}
TELLING_WORDS = TARGET_WORDS | EVENT_WORDS | OUTCOME_WORDS
CODE_WORDS = {"ticket", "zip", "zipcode", "postcode", "postal", "phone", "account", "serial", "ssn", "invoice", "isbn"}
SURVEY_SIGNS = {"ipaddress", "responseid", "collectorid", "recordeddate", "completiontime"}
SURVEY_RECORDS = re.compile(
    r"(?:start|end|recorded)date|(?:start|completion|lastmodified)time|ipaddress|durationinseconds|recipient.*|email.*"
    r"|(?:response|respondent|collector)id|location(?:lat|long)itude|distributionchannel|userlanguage|externalreference"
)
FORM_TIMESTAMPS = {"timestamp", "zeitstempel", "horodateur", "marca temporal", "carimbo de data/hora"}
# These also name measurements ("body mass index", "number of visits"), so the values must agree.
COUNTER_WORDS = {"index", "idx", "row", "no", "nr", "number", "obs", "observation", "case", "record", "#", "key"}
SIZE_WORDS = {"n", "total", "trials"}
UNIT_WORDS = {"student", "subject", "patient", "participant", "respondent", "sample"}
MEASURE_WORDS = {"x", "t", "time", "hour", "hours", "day", "days", "week", "month", "year", "age", "dose", "distance"}
POSITIVE_LABELS = {"yes", "y", "true", "t", "+", "positive", "pos", "present", "malignant", "ja", "oui", "sí", "si"}


def guess_target(table: Table, exclude: Collection[str] = ()) -> str:
    """Prefer a telling name, then the last or the first column, then two classes, then text."""
    excluded, (table, predicted) = set(map(folded, exclude)), without_predictions(table)
    last, records = len(table.columns) - 1, _survey_records(table)
    ranked = []
    for position, column in enumerate(table.columns):
        classes = _count_distinct(column, MAX_CLASSES)
        words = words_in(column.name)
        is_telling = bool(set(words) & TELLING_WORDS)
        is_unread = is_telling and column.fault and classes < 2  # better to say so than to predict something else
        if (_could_be_classes(column, classes) or is_unread) and folded(column.name) not in excluded:
            is_text = column.levels is not None
            could_be_labels = is_text or classes == 2 or not np.any(column.values[:GLANCE] % 1 > 0)
            rank = (
                bool(predicted) and set(column.as_categories().occurring) == predicted,
                column.role == "target",
                column.role != "unused" and column.name not in records,
                could_be_labels and not column.is_date and not _is_identifier(column, position),
                is_telling and len(words) == 1,
                is_telling and len(words) == 1 and classes == 2,
                position == 0 and _leads_coded_answers(table),
                position == last and (is_text or classes == 2),
                is_telling,
                position == 0 and (is_text or classes == 2),
                position == last,
                classes == 2,
                is_text,
                position,
            )
            ranked.append((rank, column.name))
    if not ranked:
        raise InputError(
            f"No column looks like the target, which needs from 2 to {MAX_CLASSES} different values that repeat. "
            "Name it, or the columns that count successes and trials."
        )
    return max(ranked)[1]


def _could_be_classes(column: Column, distinct: int) -> bool:
    """In a short table, the lines' names and the groups' sizes also have few values."""
    if not 2 <= distinct <= MAX_CLASSES or distinct == len(column.values) > FEWEST_NAMES:
        return False
    return not (folded(column.name) in SIZE_WORDS and column.levels is None and column.known.min() > 1)


def guess_inputs(table: Table, target: str) -> tuple[str, ...]:
    """Return every column that could explain the target, in the file's order."""
    target = table[target].name
    reasons = unused_columns(table, target)
    inputs = tuple(name for name in table.names if name != target and name not in reasons)
    if not inputs:
        why = next((table[name].fault for name in reasons if table[name].fault), None)
        said = "; ".join(f"{name!r} {reason}" for name, reason in list(reasons.items())[:3])
        raise InputError(why or f"No column can be an input for {target!r}: {said or 'there is no other'}.")
    return inputs


def unused_columns(table: Table, target: str | None) -> dict[str, str]:
    """Return the columns that are not guessed as inputs, each with the reason as a clause: "is an ID"."""
    columns, labels = without_predictions(table)[0].columns, table[target] if target else None
    records = _survey_records(table)
    reasons = dict.fromkeys(table.names[len(columns) :], "is an exported prediction")
    candidates = []
    for position, column in enumerate(columns):
        reason = "is the survey tool's own record" if column.name in records else _why_unusable(column, position, table)
        if column is labels:
            continue
        if reason:
            reasons[column.name] = reason
        else:
            candidates.append(column)
    if labels and len(candidates) > 1:
        reasons |= {column.name: "repeats the target" for column in candidates if _repeats(column, labels)}
        reasons |= _too_empty([column for column in candidates if column.name not in reasons], labels)
    return {name: reasons[name] for name in table.names if name in reasons}


def unused_notes(table: Table, target: str, used: Collection[str]) -> list[str]:
    """Say why each column outside `used` is not guessed as an input, in one note for each reason."""
    by_reason: dict[str, list[str]] = {}
    for name, reason in unused_columns(table, target).items():
        if name not in used:
            by_reason.setdefault(reason, []).append(name)
    notes = []
    for reason, names in by_reason.items():
        if reason == FAULTY:
            notes += [f"Left out of the inputs. {table[name].fault}" for name in names[:MAX_NAMED]]
            names = names[MAX_NAMED:]
        if names:
            listed = ", ".join(map(repr, names[:MAX_NAMED]))
            more = f" and {len(names) - MAX_NAMED:,} more" if len(names) > MAX_NAMED else ""
            which = "each of which" if len(names) > 1 else "which"
            notes.append(f"Left out of the inputs: {listed}{more}, {which} {reason}.")
    return notes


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


def without_predictions(table: Table) -> tuple[Table, set[str]]:
    """Cut off the columns that an export of points adds, from P(class) on. Also return those classes."""
    found = {
        k: match[1] for k, name in enumerate(table.names) if (match := re.fullmatch(r"P\((.*)\)", name, re.DOTALL))
    }
    if len(found) < 2 or "predicted" not in table.names[max(found) :]:
        return table, set()
    return replace(table, columns=table.columns[: min(found)]), set(found.values())


def _leads_coded_answers(table: Table) -> bool:
    """Recognise a file without a header that has two classes first, and then only one-letter answers."""
    first, *others = table.columns
    if first.name != "Column 1" or len(others) < 4 or len(first.levels or ()) != 2:
        return False
    if not all(column.levels and max(map(len, column.levels[:50])) == 1 for column in others):
        return False
    return len(others[-1].levels or ()) > 2 or others[-1].levels == others[-2].levels != first.levels


def _is_one(label: str, levels: Sequence[str]) -> bool:
    """Tell the 1 of 0/1 or −1/+1 from that of 1/2, where R takes 2."""
    return label in {"1", "+1"} and any(folded(level) in {"0", "-1"} for level in levels)


def _why_unusable(column: Column, position: int, table: Table) -> str | None:
    is_unnamed = re.fullmatch(r"Column \d+", column.name)
    if column.role == "unused":
        return "holds the rows' names" if is_unnamed else "the file marks as no input"
    if _is_identifier(column, position) or (is_unnamed and position == 0 and _is_serial(column, table)):
        return "is an ID"
    if column.fault:
        return FAULTY
    distinct = _count_distinct(column, 1 if column.levels is None else MAX_INPUT_LEVELS)
    if distinct < 2:
        return "never varies" if distinct else "is empty"
    if column.levels is None:
        return None
    rows = int(column.counts.sum())
    if distinct > MAX_INPUT_LEVELS or distinct == rows or distinct > max(3, rows / 2):
        return "is free text"
    return None


def _too_empty(columns: list[Column], labels: Column) -> dict[str, str]:
    """Return the columns that would cost most of the rows: each by itself, or the emptiest of them together."""
    is_labelled = ~np.isnan(labels.values)
    rows, is_complete = np.count_nonzero(is_labelled), is_labelled
    gappy = [column for column in columns if column.has_missing]
    known = {column.name: np.count_nonzero(is_labelled & ~np.isnan(column.values)) for column in gappy}
    reasons = {}
    for place, column in enumerate(sorted(gappy, key=lambda column: -known[column.name])):
        with_it = is_complete & ~np.isnan(column.values)
        is_only_hope = place == 0 and len(gappy) == len(columns)
        if known[column.name] < rows / 2 and not is_only_hope:
            reasons[column.name] = "is mostly empty"
        elif np.count_nonzero(with_it) < rows / 5 and not is_only_hope:
            reasons[column.name] = "has gaps that would leave too few rows"
        else:
            is_complete = with_it
    return reasons


def _repeats(column: Column, labels: Column) -> bool:
    """Recognise the target under other labels, as "alive" is beside "survived"."""
    if column.levels is None or len(column.values) < 50 or _count_distinct(column, MAX_CLASSES) > MAX_CLASSES:
        return False
    for rows in slice(50), slice(None):
        pairs = column.values[rows] + 1j * labels.values[rows]
        pairs = np.unique(pairs[~np.isnan(pairs)])
        if not len(pairs) == len(set(pairs.real)) == len(set(pairs.imag)):
            return False
    return len(pairs) > 1


def _survey_records(table: Table) -> set[str]:
    """Return the columns in which a survey tool records when and how each answer was given."""
    keys = {name: "".join(words_in(name)) for name in table.names}
    records = {name for name, key in keys.items() if SURVEY_RECORDS.fullmatch(key)}
    first = table.columns[0]
    if len(records) > 1 and SURVEY_SIGNS & set(keys.values()):
        return records | {name for name in table.names if name in ("Status", "Progress", "Finished")}
    return {first.name} if folded(first.name) in FORM_TIMESTAMPS and (first.is_date or first.levels) else set()


def _is_identifier(column: Column, position: int) -> bool:
    words = words_in(column.name)
    if words and (words[-1] in ID_WORDS or words[0] in ID_WORDS):
        return True
    values = column.values[:GLANCE]
    values = values[~np.isnan(values)]
    if column.levels is not None or column.is_date or len(values) < 3 or np.any(values != np.floor(values)):
        return False
    steps = np.diff(values)
    if words and words[-1 - (len(words) > 1 and words[-1] in COUNTER_WORDS | {"code"})] in CODE_WORDS:
        return len(np.unique(values)) > MAX_CLASSES and values.max() >= 1_000
    is_unnamed = bool(re.fullmatch(r"Column \d+|\.\.\.1", column.name))
    if words and (words[-1] in COUNTER_WORDS or (len(words) == 1 and words[0] in UNIT_WORDS)):
        return bool(np.all(steps > 0)) or (len(values) >= 20 and len(np.unique(values)) == len(values))
    counts_rows = bool(values[0] in (0, 1) and np.all(steps == 1))
    is_measure = bool(set(words) & MEASURE_WORDS) and column.name != "X"  # R's name for row names read back
    # 1, 2, 3… can be a real input: in a short table, or under a name such as "day".
    return counts_rows and ((is_unnamed and position == 0) or (len(values) > 30 and not is_measure))


def _is_serial(column: Column, table: Table) -> bool:
    """Recognise long whole numbers that hardly repeat, which lead many a file without a header."""
    values = column.values[:GLANCE]
    if column.levels is not None or len(values) < 30 or len(table.columns) < 5 or (values % 1 != 0).any():
        return False
    return bool(np.median(values) >= 100_000 and len(np.unique(values)) > 0.9 * len(values) and (values % 10).any())


def _count_distinct(column: Column, limit: int) -> int:
    """Return the number of different values, or some number above the limit."""
    if column.levels is not None:
        return int(np.count_nonzero(column.counts))
    for values in (column.values[: 2 * limit], column.values[:GLANCE], column.values):
        count = len(np.unique(values[~np.isnan(values)]))
        if count > limit:
            break
    return count


def words_in(name: str) -> list[str]:
    """Split "PassengerId" and "passenger_id" alike."""
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
