"""A model's predictions for the rows of another table. Columns and levels are matched by name."""

import numpy as np

from logreg_gui.analysis.dataset import Coding
from logreg_gui.analysis.model import Model
from logreg_gui.data.table import Column, Table, Values, find
from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.limits import InputError


def probabilities(model: Model, weights: Vector, table: Table) -> Matrix:
    """Return rows × classes. A row with a missing input gets NaN."""
    codings = model.dataset.codings
    columns = {name: _as_trained(table[name], coding) for name, coding in codings.items()}
    complete = ~np.isnan(sum(columns.values()))
    values = model.dataset.encode({name: values[complete] for name, values in columns.items()})
    found = np.full((len(table), len(model.dataset.classes)), np.nan)
    found[complete] = model.likelihood.probabilities(model.predictor(weights, values)).T
    return found


def _as_trained(column: Column, coding: Coding) -> Values:
    if column.fault:
        raise InputError(column.fault)
    if coding.levels is None:
        if column.as_numbers().levels:
            raise InputError(f"Column {column.name!r} holds text, but the model was fitted to numbers there.")
        return column.as_numbers().values
    column = column.as_categories()
    known = [coding.column.text(level) for level in coding.levels]
    codes = [coding.levels[find(level, known, f"level of {column.name}")] for level in column.levels or ()]
    return np.append(codes, np.nan)[np.nan_to_num(column.values, nan=-1).astype(np.intp)]
