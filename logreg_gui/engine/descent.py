"""The quickest sure way to the bottom of a problem in standardised coordinates.

Newton's method has the last word, unless a bound proves that cheaper steps have already arrived. Hessians are what
costs, so with many rows they come from a sample, and with many weights L-BFGS goes first,
guided by the curvature at zero.
"""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from logreg_gui.engine.arrays import Array, Matrix, Vector
from logreg_gui.engine.penalty import Penalty
from logreg_gui.engine.problem import Point, Problem
from logreg_gui.engine.solvers.lbfgs import Recent
from logreg_gui.engine.solvers.line_search import backtrack
from logreg_gui.engine.solvers.newton import between
from logreg_gui.engine.solvers.quadratic import model_minimum, promised_fall

PRECISION = 1e-14
LAST_STEP = 1e3  # from this many times the precision, one more good step arrives, and needs no evaluating
SAMPLE = 17  # every 17th row: where the classes take turns, every 16th would hold only one
MANY_WEIGHTS = 60


def descend(problem: Problem, start: Vector | None = None, precision: float = PRECISION) -> tuple[Point, Vector | None]:
    """Return the lowest point, and the step that would come next: None if rounding barred the way to the bottom.

    Without a penalty, the point has its Hessian.
    """
    if problem.penalty.firth:
        return _lowest_of_several(problem, precision)
    arrived, here, first = False, None, np.zeros(problem.size) if start is None else start
    if start is None and problem.rows >= SAMPLE * max(20 * problem.size, 500):
        here, arrived = _from_a_sample(problem, precision)
    elif problem.size >= MANY_WEIGHTS and not problem.penalty.has_l1:
        here, arrived = _by_lbfgs(problem, first, precision)
    if here is not None and arrived and not problem.penalty.absent:
        return here, np.zeros(problem.size)
    return _by_newton(problem, here.weights if here else first, precision)


def _lowest_of_several(problem: Problem, precision: float) -> tuple[Point, Vector | None]:
    """Firth's objective can have a second minimum, on a steeper or a flatter fit. Look on both sides of the first."""
    found = [_by_newton(problem, np.zeros(problem.size), precision)]
    if problem.rows < 100 * problem.size:  # with more, the likelihood's curvature outweighs the penalty's
        found += (_by_newton(problem, scale * found[0][0].weights, precision) for scale in (0.3, 3.0, 10.0))
    return min(found, key=lambda each: each[0].objective)


def _model_step(problem: Problem, here: Point, hessian: Matrix | None) -> tuple[Vector, float]:
    assert hessian is not None
    target = model_minimum(problem, here, hessian)
    return target, promised_fall(problem, here, target)


def _arrived(problem: Problem, here: Point, target: Vector, fall: float) -> Point:
    """Take a last short step on the word of the quadratic model."""
    objective = here.objective - fall / 2
    nll = max(objective - float(problem.penalty.value(target)), 0.0)
    return Point(target, nll, objective, np.zeros(problem.size), here.hessian)


def _by_newton(problem: Problem, start: Vector, precision: float) -> tuple[Point, Vector | None]:
    here = problem.at(start, hessian=True)
    if not np.isfinite(here.objective) and problem.penalty.firth:
        return here, None
    is_convex, last = not (problem.penalty.absent or problem.penalty.firth), 0.0
    for _ in range(200):
        target, fall = _model_step(problem, here, here.hessian)
        step = target - here.weights
        if abs(fall) <= precision * max(here.objective, problem.penalty.absent):
            return replace(here, weights=target), step
        is_quadratic = 0 < fall < 1e-3 * last  # then the next fall is smaller by at least as much again
        if is_convex and is_quadratic and fall * fall / last <= 10 * precision * here.objective:
            return _arrived(problem, here, target, fall), step
        last = fall
        # Far from the optimum the curvature is still falling, so Newton's step is too short.
        length = 1.7 if fall > 0.1 * here.objective else 1.0
        there = backtrack(problem, here, partial(between, here.weights, target), length, 0.05, hessian=True).found
        if there is None:
            break
        here = there
        if problem.penalty.absent and here.nll < 0.1:  # then no row can be on the wrong side
            break
    return here, step if abs(fall) < 1e-8 * here.objective else None


def _from_a_sample(problem: Problem, precision: float) -> tuple[Point, bool]:
    """Start at the sample's optimum, and keep its Hessian for as long as that gains digits quickly."""
    # A little L2 keeps the sample's fit finite where its few rows happen to separate.
    l1, l2, steadying = problem.penalty.l1 / SAMPLE, problem.penalty.l2 / SAMPLE, 1e-2
    sample = replace(problem.subset(slice(None, None, SAMPLE)), penalty=Penalty(l1, l2 + steadying))
    rough = descend(sample, precision=1e-5)[0].weights
    hessian = SAMPLE * replace(sample, penalty=Penalty(l1, l2)).hessian(rough)
    here, last = problem.at(rough), np.inf
    while True:
        target, fall = _model_step(problem, here, hessian)
        # The sample's curvature is at most 17 times the true one, which bounds the gap. It must see every weight.
        if SAMPLE * fall <= LAST_STEP * precision * here.objective and hessian.diagonal().min() > 0:
            return _arrived(problem, here, target, fall), True
        if not 0 < fall < last / 10 or not (there := problem.at(target)).objective <= here.objective:
            return here, False
        here, last = there, fall


@dataclass(frozen=True)
class _Guided(Recent):
    inverse: Matrix = field(kw_only=True)  # terms × terms, for every output alike

    def first_guess(self, gradient: Array) -> Array:
        return (gradient.reshape(-1, len(self.inverse)) @ self.inverse).ravel()


def _guided(problem: Problem) -> _Guided:
    """Correlated terms slow L-BFGS down. Their cross-products tell it of them, at the cost of one output's Hessian."""
    design = problem.design if problem.row_weights is None else problem.design * np.sqrt(problem.row_weights)
    curvature = design @ design.T * (0.3 / problem.likelihood.classes)
    ridge = problem.penalty.l2[: len(design)] + 1e-6 * curvature.diagonal() + 1e-100
    return _Guided(12, inverse=np.linalg.inv(curvature + np.diag(ridge)))


def _by_lbfgs(problem: Problem, start: Vector, precision: float) -> tuple[Point, bool]:
    """Spend about what a few Hessians would cost. The L2 term curves every direction, which bounds the gap."""
    here, estimate = problem.at(start), _guided(problem)
    strengths = problem.penalty.l2[problem.penalty.l2 > 0]
    for _ in range(20 + problem.size // 3):
        target = here.weights - estimate.times(here.gradient)
        fall, allowed = promised_fall(problem, here, target), precision * here.objective
        least = strengths.min(initial=0.01 * here.nll)  # the intercept is curved by the likelihood alone
        if fall <= 10 * allowed and here.gradient @ here.gradient <= 10 * LAST_STEP * least * allowed:
            return _arrived(problem, here, target, fall), True
        there = backtrack(problem, here, partial(between, here.weights, target), 1.0).found
        if there is None or (problem.penalty.absent and here.nll < 0.1):
            break
        s, y = there.weights - here.weights, there.gradient - here.gradient
        here, estimate = there, estimate.learn(s, y) if s @ y > 0 else estimate
    return here, False
