"""What each row does to the fit: its residual, leverage and Cook's distance, and the fit with rows put back.

The figures are R's `residuals`, `hatvalues` and `cooks.distance`. With more than two classes, the leverage is the
trace of a row's block of the hat matrix. A penalty's curvature counts as information, and L1's zeros stay zero.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from logreg_gui.analysis.cases import Cases
from logreg_gui.analysis.dataset import build_dataset
from logreg_gui.analysis.model import Model, needs_all_levels
from logreg_gui.analysis.scoring import predictors
from logreg_gui.checkpoint import checkpoint
from logreg_gui.data.table import Table
from logreg_gui.engine.arrays import Indices, Matrix, Vector, pseudo_power, row_blocks
from logreg_gui.engine.optimum import Optimum, find_optimum
from logreg_gui.engine.problem import Problem
from logreg_gui.limits import InputError
from logreg_gui.scene.rows import line_numbers
from logreg_gui.scene.scene import Data, ModelSpec


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """One value for each row of the table, or NaN where it has none."""

    table: Table
    probabilities: Matrix  # classes × rows
    residuals: Vector
    leverage: Vector | None = None  # this and the next come later, and only if there is an optimum
    cook: Vector | None = None


def diagnose(model: Model, optimum: Optimum, weights: Vector, data: Data) -> Iterator[Diagnostics]:
    """The two rows of a line of successes and failures share its figures."""
    table, dataset, lines = data.table, model.dataset, line_numbers(data)
    z = predictors(model, weights, {name: table[name].values for name in data.inputs})
    everyone = dataset.everyone
    residuals = _deviance_residuals(model, weights, everyone, lines[table.positions(everyone.ids)], len(table))
    found = Diagnostics(table, model.likelihood.probabilities(z), residuals[lines])
    yield found
    if not optimum.separation:
        fitted, case_line = np.unique(lines[table.positions(dataset.train.ids)], return_inverse=True)
        leverage, cook = np.full((2, len(table)), np.nan)
        leverage[fitted], cook[fitted] = _influence(model.problem, weights, case_line)
        yield replace(found, leverage=leverage[lines], cook=cook[lines])


def _deviance_residuals(model: Model, weights: Vector, cases: Cases, rows: Indices, size: int) -> Vector:
    """`rows` gives each case its line. With two classes, a residual is positive where the positive class surprised."""
    likelihood = model.likelihood
    z, targets = model.predictor(weights, cases.values), likelihood.targets(cases.labels)
    counts = np.ones(len(rows)) if cases.counts is None else cases.counts
    loss, slope, _ = likelihood.derivatives(z, targets)
    trials = np.bincount(rows, counts, size)
    # A row of successes and failures has a loss even at its own proportion.
    cells = rows * likelihood.classes + cases.labels
    least = -np.log(np.bincount(cells, counts)[cells] / trials[rows])
    residuals = np.sqrt(2 * np.bincount(rows, counts * (loss - least), size).clip(0))
    if model.binary:
        residuals = np.copysign(residuals, -np.bincount(rows, counts * slope[0], size))
    return np.where(trials > 0, residuals, np.nan)


def _influence(problem: Problem, weights: Vector, case_row: Indices) -> tuple[Vector, Vector]:
    """Return each row's leverage and Cook's distance. `case_row` numbers the rows, and ascends."""
    weights, problem = problem.to_standard(weights), problem.standardised
    likelihood, (outputs, terms), z = problem.likelihood, problem.shape, problem.predictor(weights)
    counts = np.ones(len(case_row)) if problem.row_weights is None else problem.row_weights
    starts = np.flatnonzero(np.diff(case_row, prepend=-1))
    pulls = np.add.reduceat(likelihood.derivatives(z, problem.targets)[1] * counts, starts, axis=1)
    trials, curvature = np.add.reduceat(counts, starts), likelihood.expected_curvature(z, problem.targets)[:, starts]
    blocks = row_blocks(len(starts), outputs * problem.size, cells=1_000_000)
    information = np.diag(problem.penalty.l2)
    for block in blocks:
        checkpoint()
        information += likelihood.hessian(problem.design[:, starts[block]], curvature[:, block], trials[block])
    free = (weights != 0) | (problem.penalty.l1 == 0)
    scale = free / np.sqrt(information.diagonal() + 1e-300)
    root = pseudo_power(information * scale * scale[:, None], -0.5, cutoff=1e-13) * scale
    leverage, distance = np.empty((2, len(starts)))
    for block in blocks:
        checkpoint()
        white = root.reshape(-1, outputs, terms).swapaxes(0, 1) @ problem.design[:, starts[block]]
        variance = np.einsum("jdn,kdn->njk", white, white)  # of each row's predictor
        own = np.zeros_like(variance)  # each row's information about its predictor
        for j, k in np.ndindex(outputs, outputs):
            if (coupling := likelihood.coupling(curvature[:, block], j, k)) is not None:
                own[:, j, k] = coupling * trials[block]
        hat = own @ variance
        leverage[block] = np.trace(hat, axis1=1, axis2=2)
        rest = np.eye(outputs) - hat
        alone = np.linalg.det(rest) < 1e-10  # the row alone decides a weight, so there is no fit without it
        rest[alone] = np.eye(outputs)
        step = np.linalg.solve(rest, pulls[:, block].T[..., None])
        distance[block] = np.where(alone, np.nan, (step.swapaxes(1, 2) @ variance @ step)[:, 0, 0])
    return leverage, distance / max(leverage.sum(), 1e-300)


@dataclass(frozen=True, eq=False)
class FitWithAllRows:
    model: Model
    optimum: Optimum


def fit_with_all_rows(data: Data, spec: ModelSpec, seed: int) -> FitWithAllRows | None:
    """Fit the model apart from the one on show, to data from which no row is left out."""
    try:
        dataset = build_dataset(data, spec.holdout, seed, needs_all_levels(spec))
        model = Model.unpenalised(dataset, spec).penalised(spec.lam, spec.l1_share, spec.penalty == "firth")
    except InputError:
        return None
    return FitWithAllRows(model, find_optimum(model.problem))


def largest_changes(whole: FitWithAllRows, model: Model, optimum: Optimum) -> list[tuple[str, float, float]]:
    """Return each coefficient's name, its value with all rows, and its value now, by the change in its term's units."""
    if not model.features.has_units:  # a kernel's weights belong to other centres
        return []
    before = dict(zip(whole.model.weight_names, whole.model.coefficients(whole.optimum.weights).ravel().tolist()))
    after = model.coefficients(optimum.weights).ravel().tolist()
    scaling, spreads = model.problem.scaling, 1 / np.abs(model.features.to_data_units.diagonal())
    spreads = spreads if scaling is None else spreads * scaling.spread
    spreads[: model.features.intercept] = 0
    changes = [
        (-abs(value - before[name]) * spread, (name, before[name], value))
        for name, value, spread in zip(model.weight_names, after, np.tile(spreads, model.problem.shape[0]))
        if name in before
    ]
    return [change for _, change in sorted(changes)]
