"""A model's predictions for the rows of another table. Columns and levels are matched by name."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as replace_fields

import numpy as np
from msgspec.structs import replace

from logreg_gui.analysis.dataset import Coding
from logreg_gui.analysis.model import Model
from logreg_gui.checkpoint import checkpoint
from logreg_gui.data.table import Column, Table, Values, find, folded
from logreg_gui.engine.arrays import Matrix, Vector, row_blocks
from logreg_gui.engine.scores import Scores, roc
from logreg_gui.limits import InputError, counted
from logreg_gui.scene.grouping import as_counts, counted_rows
from logreg_gui.scene.scene import Data

MOST_NAMED = 4


def predictors(model: Model, weights: Vector, columns: dict[str, Values]) -> Matrix:
    """Return outputs × rows, for inputs coded as the model's own table is. NaN where it can say nothing."""
    codings = model.dataset.codings
    known = np.ones(len(next(iter(columns.values()))), dtype=bool)
    for name, coding in codings.items():
        known &= ~np.isnan(columns[name]) if coding.levels is None else np.isin(columns[name], coding.levels)
    rows, z = np.flatnonzero(known), np.full((model.problem.shape[0], len(known)), np.nan)
    for block in row_blocks(len(rows), model.problem.shape[1], cells=4_000_000):
        checkpoint()
        values = model.dataset.encode({name: columns[name][rows[block]] for name in codings})
        z[:, rows[block]] = model.predictor(weights, values)
    return z


def probabilities(model: Model, weights: Vector, table: Table) -> Matrix:
    """Return rows × classes. A row with a missing input gets NaN, and a level that the fit never saw is refused."""
    columns, unseen = _matched(model, table)
    if unseen:
        raise InputError(f"The model was fitted to no row with {_listed(unseen)}.")
    return model.likelihood.probabilities(predictors(model, weights, columns)).T


@dataclass(frozen=True, eq=False)
class Scored:
    """Another table under a fitted model."""

    table: Table
    class_names: tuple[str, ...]
    probabilities: Matrix  # classes × rows; this and the next are NaN for a row that cannot be predicted
    predicted: Values  # positions in `class_names`
    cases: int  # that the scores rest on
    scores: Scores | None  # if the table says what happened
    auc: float | None
    notes: tuple[str, ...]

    @property
    def rows_predicted(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.predicted)))

    def noting(self, note: str) -> "Scored":
        return replace_fields(self, notes=(*self.notes, note))


def score_table(model: Model, weights: Vector, threshold: float, data: Data, table: Table) -> Scored:
    """`data` is what the model was fitted to. Rows that cannot be predicted or scored are skipped, with a note."""
    columns, unseen = _matched(model, table)
    z = predictors(model, weights, columns)
    known, notes = np.asarray(np.isfinite(z).all(axis=0)), []
    missing = ~table.complete_rows(columns)
    for name, coding in model.dataset.codings.items():
        missing |= np.isnan(columns[name]) & (coding.levels is None)
    cause = f"The fit never saw {_listed(unseen)}" if unseen else "A term has no value for some inputs"
    if (~known & ~missing).any():
        notes.append(f"{cause}, so {counted(int((~known & ~missing).sum()), 'row')} cannot be predicted.")
    if missing.any():
        notes.append(f"{counted(int(missing.sum()), 'row')} with a missing input cannot be predicted.")
    if not known.any():
        raise InputError(" ".join(notes) or "The table has no rows.")
    predicted = np.where(known, model.decide(z, threshold), np.nan)
    rows, labels, counts = _outcomes(model, data, table, notes)
    usable = known[rows] & ~np.isnan(labels) & (counts > 0)
    rows, labels, counts = rows[usable], labels[usable].astype(np.intp), counts[usable]
    names, scores, auc = model.dataset.class_names, None, None
    if len(rows):
        log_scores = model.likelihood.log_scores(z[:, rows])
        scores = Scores.of(labels, predicted[rows].astype(np.intp), len(names), log_scores, counts)
        if model.binary and labels.min() < labels.max():
            auc = roc(z[0, rows], labels == model.likelihood.outputs[0], counts)[2]
    chances = np.where(known, model.likelihood.probabilities(z), np.nan)
    return Scored(table, names, chances, predicted, int(counts.sum()), scores, auc, tuple(notes))


def _outcomes(model: Model, data: Data, table: Table, notes: list[str]) -> tuple[Vector, Vector, Vector]:
    """Return what happened: rows of the table, their positions among the model's classes, and their cases."""
    rows, grouping = np.arange(len(table)), data.grouping
    if absent := _absent(table, [grouping.successes, grouping.other] if grouping else [data.target]):
        notes.append(f"There is no column {_listed(absent)}, so there are predictions but no scores.")
        return rows[:0], np.empty(0), np.empty(0)
    if grouping:
        own = Table((table[grouping.successes], table[grouping.other]), table.ids)
        doubled, name = counted_rows(own, replace(grouping, successes=own.names[0], other=own.names[1]))
        return rows.repeat(2), doubled.columns[0].values, doubled[name].values
    counts = np.ones(len(table))
    if data.counts and _absent(table, [data.counts]):
        notes.append(f"There is no column {data.counts!r}, so each row counts once.")
    elif data.counts:
        counts = as_counts(table[data.counts]).values
    classes = model.dataset.class_names
    labels, unknown = _positions(table[data.target], classes, np.arange(len(classes)))
    if skipped := int(np.isnan(labels).sum()):
        empty = "empty or " if table[data.target].has_missing else ""
        cause = f"whose {data.target} is {empty}{_listed(unknown)}" if unknown else f"with no {data.target}"
        notes.append(f"The scores skip {counted(skipped, 'row')} {cause}.")
    return rows, labels, counts


def _matched(model: Model, table: Table) -> tuple[dict[str, Values], list[str]]:
    """Return the inputs as the model's own table codes them, and the levels that the fit never saw."""
    codings = model.dataset.codings
    if absent := _absent(table, list(codings)):
        raise InputError(f"There is no column {_listed(absent)}, which the model needs.")
    columns, unseen = {}, []
    for name, coding in codings.items():
        if table[name].fault:
            raise InputError(table[name].fault)
        if coding.levels is None:
            columns[name] = _numbers(table[name], coding)
        else:
            levels = [coding.column.text(level) for level in coding.levels]
            columns[name], unknown = _positions(table[name], levels, coding.levels)
            unseen += [f"{name} = {level}" for level in unknown]
    return columns, unseen


def _kind(column: Column) -> str:
    if column.levels:
        return "text"
    return "dates" if column.is_date else "numbers"


def _numbers(column: Column, coding: Coding) -> Values:
    column = column.as_numbers()
    kinds = _kind(column), _kind(coding.column)
    if kinds[0] != kinds[1] and len(column.known):
        raise InputError(f"Column {column.name!r} holds {kinds[0]}, but the model was fitted to {kinds[1]} there.")
    codes = []  # such as 999, which mean "missing" in the model's own table
    for text in coding.column.gaps.missing if coding.column.gaps else ():
        with suppress(ValueError):
            codes.append(float(text))
    return np.where(np.isin(column.values, codes), np.nan, column.values)


def _positions(column: Column, levels: Sequence[str], codes: Vector) -> tuple[Values, list[str]]:
    """Return the code of each row's level, or NaN, and the levels that have none."""
    column = column.as_categories()
    own = column.levels or ()
    found = np.full(len(own) + 1, np.nan)
    for k, level in enumerate(own):
        checkpoint()
        with suppress(InputError):
            found[k] = codes[find(level, levels, "level")]
    unknown = [repr(own[k]) for k in np.flatnonzero(column.counts) if np.isnan(found[k])]
    return found[np.nan_to_num(column.values, nan=-1).astype(np.intp)], unknown


def _absent(table: Table, names: Sequence[str]) -> list[str]:
    present = set(map(folded, table.names))
    return [repr(name) for name in names if folded(name) not in present]


def _listed(texts: Sequence[str]) -> str:
    if len(texts) > MOST_NAMED:
        return f"{', '.join(texts[:MOST_NAMED])} or {len(texts) - MOST_NAMED:,} more"
    return " or ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))
