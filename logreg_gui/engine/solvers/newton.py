"""Newton's method (IRLS): jump to the bottom of the quadratic model. With an L1 term it is proximal Newton."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.setting import Values
from logreg_gui.engine.solvers import line_search
from logreg_gui.engine.solvers.base import Calmer, Solver, Step, stepping
from logreg_gui.engine.solvers.quadratic import model_minimum, promised_fall


def between(origin: Vector, target: Vector, t: float) -> Vector:
    return target if t == 1 else origin + t * (target - origin)


def newton(problem: Problem, start: Vector, stepping: str = "halving") -> Iterator[Step]:
    # Centring and scaling do not change Newton's step, and they make its system far better conditioned.
    standard = problem.standardised
    here = standard.at(problem.to_standard(start), hessian=True)
    take = line_search.backtrack if stepping == "halving" else line_search.fixed
    while here.hessian is not None and np.isfinite(here.hessian).all():
        target = model_minimum(standard, here, here.hessian)
        decrement = promised_fall(standard, here, target)
        search = take(standard, here, partial(between, here.weights, target), 1.0, hessian=True)
        if search.found is None:
            return
        curvature = partial(problem.hessian, problem.from_standard(here.weights))
        here = search.found
        weights, bottom = problem.from_standard(here.weights), problem.from_standard(target)
        yield Step(weights, {"t": search.length}, search, curvature=curvature, target=bottom)
        if decrement < 1e-12 * here.objective:
            return


def calmer(problem: Problem, settings: Values) -> Calmer | None:
    return Calmer("Use a safe step", {"stepping": "halving"}) if settings["stepping"] == "full" else None


SOLVER = Solver(
    "Newton",
    newton,
    lambda settings, l1: (
        r"d = \mathrm{argmin}\; g^\top d + \frac{1}{2} d^\top H d + \lambda \|w + d\|_1"
        if l1
        else r"w \leftarrow w - t\, H^{-1} g"
    ),
    "Fits a bowl to the loss with the Hessian H, and jumps to its bottom. Few steps, each costly.",
    (stepping("halving", halving="Halve until it falls", full="Always full"),),
    max_iter=200,
    tolerance=1e-11,
    calmer=calmer,
    order="quadratic",
)
