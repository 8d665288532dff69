"""Coefficients as odds and odds ratios, for steps of the inputs that make them readable."""

import numpy as np

from logreg_gui.analysis.inference import Inference
from logreg_gui.analysis.model import Model
from logreg_gui.engine.arrays import Mask, Vector
from logreg_gui.engine.terms import Terms

UNLIKE = 2.0  # the ratio of two standard deviations beyond which their units are taken to differ


def _term_inputs(model: Model) -> list[list[int]]:
    """Return the coded inputs that each term is made of, for linear features or chosen terms."""
    basis = model.features.basis
    if isinstance(basis, Terms):
        made_of = [[j for part in product for j in part.inputs] for product in basis.products]
    else:
        made_of = [[j] for j in range(len(basis.names))]
    return [[]] * model.features.intercept + made_of


def sole_terms(model: Model) -> dict[int, int]:
    """Map each coded input to its term, if its column enters the model as it is and in no other way."""
    dataset, made_of = model.dataset, _term_inputs(model)
    terms = dataset.terms if isinstance(model.features.basis, Terms) else ()
    mixed = {factor.column for term in terms for factor in term if len(term) > 1 or not factor.is_plain}
    plain = {j for name, coding in dataset.codings.items() if name not in mixed for j in coding.inputs}
    return {inputs[0]: term for term, inputs in enumerate(made_of) if inputs and inputs[0] in plain}


def level_terms(model: Model) -> Mask:
    """Mark the terms whose e^w is the odds of a level, and no ratio."""
    levels = model.dataset.level_inputs
    return np.array([len(inputs) == 1 and inputs[0] in levels for inputs in _term_inputs(model)])


def number_terms(model: Model) -> Mask:
    """Mark the terms that hold a column of numbers."""
    numbers = {coding.inputs[0] for coding in model.dataset.codings.values() if coding.levels is None}
    return np.array([not numbers.isdisjoint(inputs) for inputs in _term_inputs(model)])


def deviations(model: Model) -> Vector:
    """Return each term's standard deviation over the training cases, or 1 for levels and the intercept."""
    scaling = model.problem.scaling or model.features.term_scaling
    spread = (
        scaling.spread if scaling else np.append([1.0] * model.features.intercept, model.features.input_scaling.spread)
    )
    steps = np.where(number_terms(model), spread, 1.0)
    if isinstance(model.features.basis, Terms):  # x:g=b changes the slope of x, so it takes the same step
        products = [()] * model.features.intercept + list(model.features.basis.products)
        alone = {product[0]: step for product, step in zip(products, steps) if len(product) == 1}
        numbers = {coding.inputs[0] for coding in model.dataset.codings.values() if coding.levels is None}
        for term, product in enumerate(products):
            parts = [part for part in product if part.inputs[0] in numbers]
            if all(part in alone for part in parts):
                steps[term] = np.prod([alone[part] for part in parts])
    return steps


def units_differ(model: Model) -> bool:
    spreads = deviations(model)[number_terms(model)]
    return bool(len(spreads) > 1 and spreads.max() > UNLIKE * spreads.min())


def natural_units(model: Model) -> Vector:
    """Return a step for each term: a power of ten that suits its spread, or 1 for levels and the intercept."""
    return 10 ** np.trunc(np.log10(deviations(model)))


def table_units(table: Inference) -> Vector:
    """One unit, unless floating point would turn its odds ratio into 0, 1 or infinity."""
    size = np.nan_to_num(np.abs(table.interval or [table.estimates])).max(axis=(0, 1))
    return np.where((size == 0) | ((size > 1e-10) & (size < 700)), 1.0, natural_units(table.model))
