"""The coefficient table. A figure that would be invalid is left out, and a note says why."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from logreg_gui.analysis.model import Model
from logreg_gui.engine.arrays import Array, Mask, Matrix, Vector
from logreg_gui.engine.links import Logit
from logreg_gui.engine.optimum import Optimum
from logreg_gui.engine.profile import Z_95 as Z_95
from logreg_gui.engine.profile import Profiles, seconds_for_profiles
from logreg_gui.engine.statistics import (
    chi_square_tail,
    covariance_root,
    estimable,
    likelihood_ratio,
    null_nll,
    parameter_count,
)

UNCERTAIN = "These terms are so nearly collinear that rounding hides the optimum."
MOST_REFIT_WORK = 2e11  # multiplications for all the likelihood-ratio tests
MOST_PROFILE_SECONDS = 4.0
PROFILE_HEIGHT = 8.0  # of the deviance's rise, as drawn
PROFILE_PENDING = "The intervals are Wald's until the profiles are ready."


@dataclass(frozen=True, eq=False)
class Inference:
    """Every table is outputs × terms. An aliased term has NaN for all but its estimate."""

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
    profile_interval: tuple[Matrix, Matrix] | None = None
    aliased: Mask | None = None  # of the terms, if any is

    @property
    def pseudo_r2(self) -> float:
        """McFadden's."""
        return 1 - self.deviance / self.null_deviance

    @property
    def z(self) -> Matrix | None:
        is_superseded = (
            self.model.problem.penalty.firth and self.profile_interval
        )  # by the penalised likelihood's tests
        return None if self.errors is None or is_superseded else self.estimates / self.errors

    @property
    def wald_p(self) -> Matrix | None:
        return None if self.z is None else chi_square_tail(self.z**2)

    @property
    def interval(self) -> tuple[Matrix, Matrix] | None:
        """The 95% interval: from the profiles if there are any, and otherwise Wald's."""
        if self.errors is None or self.profile_interval:
            return self.profile_interval
        return self.estimates - Z_95 * self.errors, self.estimates + Z_95 * self.errors


@dataclass(frozen=True, eq=False)
class ProfileCurve:
    """How the deviance rises as one coefficient leaves its estimate, and the others adapt."""

    name: str
    estimate: float
    error: float
    points: Matrix  # (value, rise), ascending in value
    interval: tuple[float, float] | None = None


def infer(model: Model, optimum: Optimum, weights: Vector) -> Inference:
    problem, conversion = model.problem, model.features.to_data_units
    finite = optimum.separation is None and optimum.certain
    odds = finite and model.features.has_plain_terms and isinstance(model.link, Logit)
    odds &= not problem.likelihood.shift_invariant
    deviance = 2 * (optimum.nll if finite else problem.at(weights).nll)
    table = Inference(
        model, weights, model.coefficients(weights), deviance, 2 * null_nll(problem), odds, _notes(model, optimum)
    )
    if not finite or optimum.span is None:
        return table
    if problem.penalty.absent and problem.class_weights is None:
        table = replace(table, aic=deviance + 2 * parameter_count(problem, optimum))
    aliased = ~estimable(problem, optimum, conversion)
    if aliased[model.features.intercept :].all():
        return replace(table, has_odds=False, aliased=aliased)
    root = covariance_root(problem, optimum)
    errors = np.where(aliased, np.nan, np.hypot.reduce(root @ conversion, axis=0))
    return replace(table, root=root, errors=errors, aliased=aliased if aliased.any() else None)


def _noting(table: Inference, note: str) -> Inference:
    return replace(table, notes=(*table.notes, note))


def with_profiles(table: Inference, optimum: Optimum) -> Iterator[Inference]:
    """Yield the table while each coefficient is profiled, and at last with those intervals."""
    problem, conversion = table.model.problem, table.model.features.to_data_units
    if table.errors is None or problem.class_weights is not None:
        yield table
        return
    if seconds_for_profiles(problem) > MOST_PROFILE_SECONDS:
        yield _noting(table, "The intervals are Wald's: profiling every coefficient would take too long.")
        return
    yield (pending := _noting(table, PROFILE_PENDING))
    profiles, (low, high, statistics) = Profiles.of(problem, optimum), np.full((3, *problem.shape), np.nan)
    for output, term in np.argwhere(~np.isnan(table.errors)):
        profile = profiles.profile(output, conversion[:, term])
        low[output, term], high[output, term] = profile.interval()
        if problem.penalty.firth:  # its tests keep the full design's penalty, so they are points of the profile
            statistics[output, term] = profile.rise_at(0.0)
        yield pending
    if (np.isnan(low + high) & ~np.isnan(table.errors)).any():
        yield _noting(table, "The intervals are Wald's: rounding hides the end of a profile.")
        return
    table = replace(table, profile_interval=(low, high))
    if problem.penalty.firth:
        table = replace(table, ratio_p=chi_square_tail(statistics))
    profiled = "penalised likelihood" if problem.penalty.firth else "likelihood"
    yield _noting(table, f"Intervals are 95%, from the profile {profiled}.")


def with_profiles_and_tests(estimates: Inference, optimum: Optimum) -> Iterator[Inference]:
    """As `with_profiles`, and then with the likelihood-ratio tests, which take a refit for each term."""
    model, problem, table = estimates.model, estimates.model.problem, estimates
    for table in with_profiles(estimates, optimum):
        yield table
    if table.errors is None or problem.class_weights is not None or problem.penalty.firth:
        return
    if 8 * problem.rows * problem.size**2 * problem.shape[1] > MOST_REFIT_WORK:
        yield _noting(table, "No likelihood-ratio tests: refitting for every term would take too long.")
        return
    ratio_p = np.full(problem.shape, np.nan)
    for term in range(model.features.intercept, problem.shape[1]):
        if not np.isnan(table.errors[0, term]):
            tests = likelihood_ratio(problem, optimum, model.features.to_data_units[:, term])
            ratio_p[:, term] = chi_square_tail(*np.array(tests).T)
        yield table
    yield replace(table, ratio_p=ratio_p)


def has_profile(table: Inference, name: str | None) -> bool:
    if table.errors is None or table.model.problem.class_weights is not None or name not in table.model.weight_names:
        return False
    return not np.isnan(table.errors.flat[table.model.weight_names.index(name)])


def trace_profile(table: Inference, optimum: Optimum, name: str) -> Iterator[ProfileCurve | None]:
    """Yield None while the named coefficient is profiled, and then its curve, if it has one."""
    model = table.model
    yield None
    if table.errors is None or not has_profile(table, name):
        return
    output, term = divmod(model.weight_names.index(name), model.problem.shape[1])
    estimate, error = float(table.estimates[output, term]), float(table.errors[output, term])
    profile = Profiles.of(model.problem, optimum).profile(output, model.features.to_data_units[:, term])
    ends, points = profile.interval(), [(estimate, 0.0)]
    for side, end in zip((-1, 1), ends):
        reach = Z_95 * error if np.isnan(end) else abs(end - estimate)
        for point in profile.trace(estimate + side * reach * np.arange(1, 31) / 12, PROFILE_HEIGHT):
            points.append(point)
            yield None
    yield ProfileCurve(name, estimate, error, np.array(sorted(points)), None if np.isnan(ends).any() else ends)


def _notes(model: Model, optimum: Optimum) -> tuple[str, ...]:
    problem = model.problem
    notes = []
    if optimum.separation:
        notes.append("No finite estimates exist: these are the last iterate's weights, and have no tests.")
    elif not optimum.certain:
        notes.append(f"{UNCERTAIN} These estimates are not to be trusted, and have no tests.")
    elif problem.penalty.firth:
        errors = " Their standard errors are from XᵀWX." if problem.class_weights is None else ""
        notes.append(f"Firth's estimates.{errors}")
    elif not problem.penalty.absent:
        notes.append("A penalty biases the estimates, so there are no standard errors or p-values.")
    is_tested = optimum.span is not None and optimum.certain and not optimum.separation
    if is_tested and problem.class_weights is not None:
        notes.append("Class weights: sandwich standard errors with Wald's intervals, and no AIC or ratio tests.")
    elif is_tested and not model.binary and not model.one_vs_rest:
        notes.append("A likelihood-ratio test drops its term from all classes at once.")
    if is_tested and optimum.rank_deficient:
        notes.append("Aliased terms have no estimates or tests of their own: theirs are the shortest of many optima.")
    if not model.features.has_plain_terms or not isinstance(model.link, Logit):
        notes.append("Odds ratios need the logit link and linear features.")
    elif problem.likelihood.shift_invariant:
        notes.append("Softmax weights compare no two classes; the pivot model gives odds ratios.")
    elif model.dataset.level_inputs:
        name = next(name for name, coding in model.dataset.codings.items() if coding.keeps_all_levels)
        others = " where the other terms are zero" if len(model.dataset.level_inputs) < problem.shape[1] else ""
        notes.append(f"With no intercept, each level of {name} has its own log-odds{others}.")
    return tuple(notes)
