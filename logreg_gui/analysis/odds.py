"""Coefficients as odds and odds ratios, for steps of the inputs that make them readable."""

import numpy as np

from logreg_gui.analysis.inference import Inference
from logreg_gui.analysis.model import Model
from logreg_gui.engine.arrays import Mask, Vector


def level_terms(model: Model) -> Mask:
    """Mark the terms whose e^w is the odds of a level, and no ratio."""
    return np.isin(np.arange(model.problem.shape[1]), model.dataset.level_inputs)


def natural_units(model: Model) -> Vector:
    """Return a step for each linear term: a power of ten that suits its spread, or 1 for levels and the intercept."""
    first, units = int(model.features.intercept), np.ones(model.problem.shape[1])
    spread = model.problem.scaling.spread[first:] if model.problem.scaling else model.features.input_scaling.spread
    numbers = [coding.inputs[0] for coding in model.dataset.codings.values() if coding.levels is None]
    units[first:][numbers] = 10 ** np.trunc(np.log10(spread[numbers]))
    return units


def table_units(table: Inference) -> Vector:
    """One unit, unless floating point would turn its odds ratio into 0, 1 or infinity."""
    size = np.abs(table.interval or [table.estimates]).max(axis=(0, 1))
    return np.where((size == 0) | ((size > 1e-10) & (size < 700)), 1.0, natural_units(table.model))
