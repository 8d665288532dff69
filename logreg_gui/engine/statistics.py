"""Inference for an unpenalised fit or Firth's, with R's conventions."""

from dataclasses import replace

import numpy as np

from logreg_gui.engine.arrays import Mask, Matrix, Vector, pseudo_power
from logreg_gui.engine.descent import descend
from logreg_gui.engine.optimum import Optimum, whitened
from logreg_gui.engine.penalty import Penalty
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.rank import span


def whitened_by_information(problem: Problem, optimum: Optimum) -> tuple[Problem, Matrix, Matrix, Matrix]:
    """As `whitened`, by the rows that carry information: a far outlier carries none, yet sets the terms' scale.

    Also return the predictor at the optimum, and its expected curvature.
    """
    assert optimum.span is not None
    white, back = whitened(problem.standardised, optimum.span)
    z = problem.predictor(optimum.weights)
    curvature = problem.likelihood.expected_curvature(z, problem.targets)
    information = problem.likelihood.own_curvature(curvature).max(axis=0)
    again = span(white.design * np.sqrt(information if problem.counts is None else information * problem.counts))
    if not len(again.null):
        white, back = replace(white, design=again.whitening @ white.design), again.whitening @ back
    return white, back, z, curvature


def estimable(problem: Problem, optimum: Optimum, coefficients: Matrix) -> Mask:
    """Mark the columns c for which weights @ c is the same at every optimum."""
    assert optimum.span is not None
    if not optimum.rank_deficient:
        return np.ones(coefficients.shape[1], dtype=bool)
    standard = problem.from_standard(np.eye(len(coefficients))) @ coefficients
    return np.hypot.reduce(optimum.span.null @ standard, axis=0, initial=0) <= 1e-6 * np.hypot.reduce(standard, axis=0)


def covariance_root(problem: Problem, optimum: Optimum) -> Matrix:
    """Return R, of shape any × outputs × terms, with covariance RᵀR.

    It inverts the expected information. Class weights are not more data, so under them it is the sandwich estimate.
    """
    likelihood = problem.likelihood
    if optimum.hessian is not None and likelihood.is_canonical and problem.class_weights is None:
        values, vectors = np.linalg.eigh(optimum.hessian)
        if values[0] > 1e-6 * values[-1]:
            return problem.from_standard((vectors / np.sqrt(values)).T.reshape(-1, *problem.shape))
    white, back, z, curvature = whitened_by_information(problem, optimum)
    information, meat = np.zeros((2, white.size, white.size))
    for block in white.blocks:
        counts = None if white.row_weights is None else white.row_weights[block]
        information += likelihood.hessian(white.design[:, block], curvature[:, block], counts)
        if counts is not None and white.class_weights is not None:
            slope = likelihood.derivatives(z[:, block], problem.targets[:, block])[1]
            slope = slope * np.sqrt(counts * white.class_weights[block])  # each case of a row adds its own square
            scores = (slope[:, None] * white.design[:, block]).reshape(white.size, -1)
            meat += scores @ scores.T
    root = pseudo_power(information, -0.5, cutoff=1e-14)
    if problem.class_weights is not None:
        root = pseudo_power(meat, 0.5, cutoff=1e-14) @ root @ root
    return problem.from_standard(root.reshape(-1, *white.shape) @ back)


def null_nll(problem: Problem) -> float:
    """Return the loss of the model with no inputs: the intercept alone, or nothing at all."""
    if not problem.intercept:
        return float(problem.total(problem.likelihood.loss(np.zeros_like(problem.targets), problem.targets)))
    loss = 0.0
    for part in problem.parts:
        members = part.targets > 0
        counts = part.total(np.vstack([members, ~members.any(axis=0)]).astype(float))
        counts = counts[counts > 0]
        loss -= counts @ np.log(counts / counts.sum())
    return float(loss)


def parameter_count(problem: Problem, optimum: Optimum) -> int:
    assert optimum.span is not None
    return len(optimum.span.whitening) * (problem.shape[0] - problem.likelihood.shift_invariant)


def likelihood_ratio(problem: Problem, optimum: Optimum, coefficient: Vector) -> list[tuple[float, int]]:
    """Refit with weights @ coefficient = 0. Return the statistic and its degrees of freedom for each part."""
    assert optimum.span is not None
    white, back = whitened(problem.standardised, optimum.span)
    constraint = problem.from_standard(back) @ coefficient
    allowed = np.linalg.svd(constraint[None] / np.abs(constraint).max())[2][1:]
    none = Penalty.none(len(allowed) * problem.shape[0])
    reduced = replace(white, design=allowed @ white.design, penalty=none)
    tests = []
    for full, part, weights in zip(problem.parts, reduced.parts, np.split(optimum.weights, len(problem.parts))):
        without = descend(part)[0].nll if len(allowed) else full.at(0 * weights).nll
        freedom = part.shape[0] - part.likelihood.shift_invariant
        tests.append((max(2 * (without - full.at(weights).nll), 0.0), freedom))
    return tests


def chi_square_tail(statistic: Matrix, freedom: Matrix | int = 1) -> Matrix:
    from scipy.special import chdtrc

    return chdtrc(freedom, statistic)
