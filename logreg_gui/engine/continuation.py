"""The optima of one likelihood under a series of penalties, each found from the last.

The likelihood's derivatives do not depend on the penalty. So the first step for each new penalty costs no pass over
the data, and a Hessian serves for as long as it gains digits quickly.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.descent import MANY_WEIGHTS
from logreg_gui.engine.optimum import find_optimum
from logreg_gui.engine.outliers import has_outliers
from logreg_gui.engine.penalty import Penalty
from logreg_gui.engine.problem import Point, Problem
from logreg_gui.engine.solvers.quadratic import model_minimum, promised_fall

PRECISION = 1e-10
MOST_STEPS = 8


def optima(unpenalised: Problem, penalties: Iterable[Penalty]) -> Iterator[Vector]:
    is_scaled = unpenalised.scaling is None or unpenalised.scaling.is_mild
    is_plain = is_scaled and unpenalised.size < MANY_WEIGHTS and not has_outliers(unpenalised)
    weights: Vector | None = None
    known: Point | None = None
    for penalty in penalties:
        problem = replace(unpenalised, penalty=penalty)
        found = _continued(unpenalised, problem, known) if known else None
        if found:
            weights, known = found
        else:
            weights = find_optimum(problem, weights, PRECISION).weights
            known = unpenalised.at(weights, hessian=True) if is_plain else None
        yield weights


def _continued(unpenalised: Problem, problem: Problem, known: Point) -> tuple[Vector, Point] | None:
    """Return the optimum, and the likelihood where it was last evaluated. None if the way is not straight down."""
    penalty, last_fall, last_objective = problem.penalty, np.inf, np.inf
    for _ in range(MOST_STEPS):
        assert known.hessian is not None
        objective = known.nll + float(penalty.value(known.weights))
        here = Point(known.weights, known.nll, objective, known.gradient + penalty.l2_gradient(known.weights))
        if not objective < last_objective:
            break
        target = model_minimum(problem, here, known.hessian + np.diag(penalty.l2))
        fall = promised_fall(problem, here, target)
        if abs(fall) <= 10 * PRECISION * objective:
            return target, known
        needs_hessian = fall > 1e-3 * min(objective, last_fall)
        there = unpenalised.at(target, needs_hessian)
        known = there if needs_hessian else replace(there, hessian=known.hessian)
        last_fall, last_objective = fall, objective
    return None
