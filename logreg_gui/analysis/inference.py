"""The coefficient table. A figure that would be invalid is left out, and a note says why."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from logreg_gui.analysis.model import Model
from logreg_gui.engine.arrays import Array, Matrix, Vector
from logreg_gui.engine.links import Logit
from logreg_gui.engine.optimum import Optimum
from logreg_gui.engine.statistics import chi_square_tail, covariance_root, likelihood_ratio, null_nll, parameter_count

Z_95 = 1.959963984540054
UNCERTAIN = "These terms are so nearly collinear that rounding hides the optimum."
MOST_REFIT_WORK = 2e11  # multiplications for all the likelihood-ratio tests


@dataclass(frozen=True, eq=False)
class Inference:
    """Every table is outputs × terms."""

    model: Model
    weights: Vector
    estimates: Matrix
    deviance: float
    null_deviance: float
    has_odds: bool
    notes: tuple[str, ...]
    root: Array | None = None  # of the weights' covariance
    errors: Matrix | None = None
    aic: float | None = None
    ratio_p: Matrix | None = None

    @property
    def pseudo_r2(self) -> float:
        """McFadden's."""
        return 1 - self.deviance / self.null_deviance

    @property
    def z(self) -> Matrix | None:
        return None if self.errors is None else self.estimates / self.errors

    @property
    def wald_p(self) -> Matrix | None:
        return None if self.z is None else chi_square_tail(self.z**2)

    @property
    def interval(self) -> tuple[Matrix, Matrix] | None:
        if self.errors is None:
            return None
        return self.estimates - Z_95 * self.errors, self.estimates + Z_95 * self.errors


def infer(model: Model, optimum: Optimum, weights: Vector) -> Inference:
    problem = model.problem
    weighted = problem.class_weights is not None
    finite = optimum.separation is None and optimum.certain
    odds = finite and model.features.linear and isinstance(model.link, Logit) and not optimum.rank_deficient
    odds &= not problem.likelihood.shift_invariant
    deviance = 2 * (optimum.nll if finite else problem.at(weights).nll)
    table = Inference(
        model, weights, model.coefficients(weights), deviance, 2 * null_nll(problem), odds, _notes(model, optimum)
    )
    if finite and problem.penalty.absent and not weighted:
        table = replace(table, aic=deviance + 2 * parameter_count(problem, optimum))
    if not finite or not problem.penalty.absent or optimum.rank_deficient:
        return table
    root = covariance_root(problem, optimum)
    return replace(table, root=root, errors=np.hypot.reduce(root @ model.features.to_data_units, axis=0))


def with_ratio_tests(table: Inference, optimum: Optimum) -> Iterator[Inference]:
    """Yield the table, and then again with its likelihood-ratio tests, which take a refit for each term."""
    model, problem = table.model, table.model.problem
    yield table
    if table.errors is None or problem.class_weights is not None:
        return
    if 8 * problem.rows * problem.size**2 * problem.shape[1] > MOST_REFIT_WORK:
        yield replace(
            table, notes=(*table.notes, "No likelihood-ratio tests: refitting for every term would take too long.")
        )
        return
    ratio_p = np.full(problem.shape, np.nan)
    for term in range(model.features.intercept, problem.shape[1]):
        statistic, freedom = np.array(likelihood_ratio(problem, optimum, model.features.to_data_units[:, term])).T
        ratio_p[:, term] = chi_square_tail(statistic, freedom)
        yield table
    yield replace(table, ratio_p=ratio_p)


def _notes(model: Model, optimum: Optimum) -> tuple[str, ...]:
    problem = model.problem
    notes = []
    if optimum.separation:
        notes.append("No finite estimates exist: these are the last iterate's weights, and have no tests.")
    elif not optimum.certain:
        notes.append(f"{UNCERTAIN} These estimates are not to be trusted, and have no tests.")
    elif not problem.penalty.absent:
        notes.append("A penalty biases the estimates, so there are no standard errors or p-values.")
    elif optimum.rank_deficient:
        notes.append(
            "Collinear terms have no estimates of their own: this is the shortest of many optima, without tests."
        )
    elif problem.class_weights is not None:
        notes.append("Class weights: sandwich standard errors, and no AIC or likelihood-ratio tests.")
    elif not model.binary and not model.one_vs_rest:
        notes.append("A likelihood-ratio test drops its term from all classes at once.")
    if not model.features.linear or not isinstance(model.link, Logit):
        notes.append("Odds ratios need the logit link and linear features.")
    elif problem.likelihood.shift_invariant:
        notes.append("Softmax weights compare no two classes; the pivot model gives odds ratios.")
    elif model.dataset.level_inputs:
        name = next(name for name, coding in model.dataset.codings.items() if coding.keeps_all_levels)
        others = " where the other terms are zero" if len(model.dataset.level_inputs) < problem.shape[1] else ""
        notes.append(f"With no intercept, each level of {name} has its own log-odds{others}.")
    return tuple(notes)
