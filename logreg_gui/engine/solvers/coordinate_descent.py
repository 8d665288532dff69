"""Coordinate descent: a Newton step in one weight at a time, through the soft threshold."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.penalty import soft_threshold
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.solvers.base import Solver, Step
from logreg_gui.engine.solvers.line_search import ROUNDING


def coordinate_descent(problem: Problem, start: Vector) -> Iterator[Step]:
    likelihood, penalty = problem.likelihood, problem.penalty
    weights, z = start, problem.predictor(start)
    loss, slope, curvature = likelihood.derivatives(z, problem.targets)
    objective = problem.total(loss) + penalty.value(weights)
    moved = True
    while moved:
        moved = False
        for j, (output, term) in enumerate(product(*map(range, problem.shape))):
            column = problem.design[term]
            problem.meter.passes += 1 / problem.size  # it reads one column, never the whole table
            # The slope g and the curvature h along weight j give a parabola. Go to its lowest point, with the L1 term.
            g = problem.total(slope[output] * column) + penalty.l2[j] * weights[j]
            h = problem.total(column**2 * likelihood.coupling(curvature, output, output)) + penalty.l2[j] + 1e-300
            change = soft_threshold(h * weights[j] - g, penalty.l1[j]) / h - weights[j]
            while np.isfinite(change) and abs(change) > 1e-15 * abs(weights[j]):
                trial, trial_z = weights.copy(), z.copy()
                trial[j] += change
                trial_z[output] += change * column
                loss, *derivatives = likelihood.derivatives(trial_z, problem.targets)
                value = problem.total(loss) + penalty.value(trial)
                if value <= objective * (1 + ROUNDING):
                    weights, z, objective = trial, trial_z, value
                    slope, curvature = derivatives
                    moved = True
                    yield Step(weights, {"weight j": j + 1, "gⱼ": float(g), "Hⱼⱼ": float(h)})
                    break
                change /= 2  # the parabola promised too much


SOLVER = Solver(
    "Coordinate descent",
    coordinate_descent,
    lambda settings, l1: r"w_j \leftarrow " + (r"S_{\lambda/H_{jj}}(w_j - g_j/H_{jj})" if l1 else r"w_j - g_j/H_{jj}"),
    "Improves one weight at a time, so its path is a staircase.",
    max_iter=50_000,
    tolerance=1e-7,
    short_label="CD",
    splits_objective=True,
)
