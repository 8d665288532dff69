"""From inputs to a design matrix: scale the inputs, expand them in a basis, then mix or scale the terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from logreg_gui.checkpoint import checkpoint
from logreg_gui.engine.arrays import Array, Matrix, row_blocks
from logreg_gui.engine.features import FEATURE_MAPS, Basis, Inputs, Linear, Polynomial, check_size
from logreg_gui.engine.names import distinct
from logreg_gui.engine.rounding import without_noise
from logreg_gui.engine.scaling import Scaling
from logreg_gui.engine.setting import Values, resolved
from logreg_gui.engine.terms import Terms
from logreg_gui.limits import MAX_MAGNITUDE, InputError

# Some of the inputs, and their values along one axis of a plot.
Stretch = tuple[Sequence[int], Matrix]


@dataclass(frozen=True, eq=False)
class Features:
    """A feature map as learned from the training rows."""

    basis: Basis
    intercept: bool
    input_scaling: Scaling
    term_scaling: Scaling | None = None

    @cached_property
    def names(self) -> list[str]:
        """A column may be called "intercept", "x²" or "a=b", like another term."""
        marks = {self.intercept + j: "column" for j in self.basis.columns}
        return distinct(["intercept"] * self.intercept + self.basis.names, marks)

    @property
    def linear(self) -> bool:
        return isinstance(self.basis, Linear)

    @property
    def has_plain_terms(self) -> bool:
        """Whether each weight, rescaled, is the coefficient of one term that the user named."""
        return isinstance(self.basis, Linear | Terms)

    @property
    def has_units(self) -> bool:
        return self.basis.has_units

    def design(self, values: Matrix) -> Matrix:
        design = np.empty((len(self.names), values.shape[1]))
        design[: self.intercept] = 1
        for block in row_blocks(values.shape[1], len(design), cells=262_144):
            checkpoint()
            out = design[self.intercept :, block]
            if self.linear:
                self.input_scaling.apply(values[:, block], out=out)
            else:
                terms = self.basis.evaluate(self.input_scaling.apply(values[:, block]))
                out[:] = terms if self.basis.mixing is None else self.basis.mixing @ terms
        return self.term_scaling.apply(design, out=design) if self.term_scaling else design

    def factors(self, *stretches: Stretch) -> list[Array]:
        """Return the basis functions' factors along each stretch."""
        centre, spread = self.input_scaling.centre[:, None], self.input_scaling.spread[:, None]
        return [
            self.basis.factor((values - centre[list(inputs)]) / spread[list(inputs)], inputs)
            for inputs, values in stretches
        ]

    def grid(self, weights: Matrix, across: Array, up: Array) -> Array:
        """Return the predictor as outputs × up × across, from the factors along two axes."""
        raw = self.term_scaling.weights_to_raw(weights) if self.term_scaling else weights
        slopes = raw[:, self.intercept :]
        if self.basis.mixing is not None:
            slopes = slopes @ self.basis.mixing
        z = ((slopes[:, None, :] * up.T) @ across).real
        return z + raw[:, :1, None] if self.intercept else z

    @cached_property
    def to_data_units(self) -> Matrix:
        """The matrix C with coefficients = weights @ C. Kernel terms have no units, and keep their weights."""
        if self.linear:  # as below, without multiplying matrices
            scaling = self.input_scaling.with_intercept() if self.intercept else self.input_scaling
            return scaling.weights_to_raw(np.eye(len(self.names)))
        conversion = np.eye(len(self.names))
        if self.term_scaling:
            conversion = self.term_scaling.weights_to_raw(conversion)
        if isinstance(self.basis, Polynomial):
            first = 0 if self.intercept else 1
            conversion = conversion @ self.basis.unscale(self.input_scaling)[first:, first:]
        return conversion


def learn_features(
    inputs: Inputs,
    kind: str | Terms,
    settings: Values,
    *,
    standardize: bool,
    intercept: bool,
    outputs: int = 1,
    seed: int = 0,
) -> tuple[Features, Matrix, Scaling | None]:
    """Return the features, their design matrix, and the scaling that would standardise it if it is not.

    `kind` names a feature map, or is the chosen terms, which are made of the raw inputs.
    """
    inputs = replace(inputs, values=without_noise(inputs.values))
    scaling = Scaling.identity(len(inputs.names))
    basis: Basis
    if isinstance(kind, Terms):
        basis = kind
    else:
        scaling = Scaling.learn(inputs.values, intercept, inputs.counts) if standardize else scaling
        family = FEATURE_MAPS[kind]
        seen = inputs if family.has_units else replace(inputs, values=scaling.apply(inputs.values))
        basis = family(seen, seed, **resolved(family.settings, settings))
    features = Features(basis, intercept, scaling)
    check_size(len(features.names), outputs, inputs.values.shape[1])
    design = features.design(inputs.values)
    if not basis.has_units or (standardize and features.linear):
        return features, design, None
    if not features.linear:
        design = _checked_products(design, is_chosen=isinstance(basis, Terms), standardize=standardize)
    terms = Scaling.learn(design[intercept:], intercept, inputs.counts)
    terms = terms.with_intercept() if intercept else terms
    if standardize:
        return replace(features, term_scaling=terms), terms.apply(design, out=design), None
    return features, design, terms


def _checked_products(design: Matrix, is_chosen: bool, standardize: bool) -> Matrix:
    is_raw = is_chosen or not standardize
    if is_raw and not -MAX_MAGNITUDE <= design.min() <= design.max() <= MAX_MAGNITUDE:
        remedy = "Rescale their columns." if is_chosen else "Turn Standardize on."
        raise InputError(f"These powers of the inputs are too large to compute with. {remedy}")
    return without_noise(design, least_size=0.0 if is_raw else 1.0)  # standardised inputs have size 1
