"""How far to go along a path of weights."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.problem import Point, Problem

Path = Callable[[float], Vector]
ROUNDING = 4e-15  # objectives that differ by less than this share cannot be told apart


@dataclass(slots=True, eq=False)
class Search:
    """One line search and its trials. `found` is None if it could not move."""

    problem: Problem
    origin: Point
    path: Path
    condition: str
    sufficient: float | None  # the share of the promised fall that a trial must deliver
    trials: list[tuple[float, float]]  # (length, objective)
    length: float = 0.0
    found: Point | None = None

    def ceiling(self, weights: Vector) -> float:
        """Return the highest objective that Armijo's condition accepts at these weights."""
        origin, l1 = self.origin, self.problem.penalty.l1_value
        promised = origin.gradient @ (weights - origin.weights) + l1(weights) - l1(origin.weights)
        return origin.objective + (self.sufficient or 0.0) * float(promised)

    def attempt(self, length: float, hessian: bool = False) -> tuple[Point, bool]:
        """Evaluate one trial, and say whether the objective fell far enough."""
        trial = self.problem.at(self.path(length), hessian)
        self.trials.append((length, trial.objective))
        slack = ROUNDING * self.origin.objective
        return trial, self.sufficient is None or trial.objective <= self.ceiling(trial.weights) + slack

    def accept(self, length: float, trial: Point) -> "Search":
        if (trial.weights != self.origin.weights).any():
            self.length, self.found = length, trial
        return self


def fixed(problem: Problem, origin: Point, path: Path, length: float, hessian: bool = False) -> Search:
    search = Search(problem, origin, path, "No line search: the step is taken as it comes.", None, [])
    return search.accept(length, search.attempt(length, hessian)[0])


def backtrack(
    problem: Problem, origin: Point, path: Path, length: float, sufficient: float = 1e-4, hessian: bool = False
) -> Search:
    """Halve the step until the objective falls far enough."""
    search = Search(
        problem, origin, path, "Armijo: halve the step until it lands under the dashed line.", sufficient, []
    )
    for _ in range(200):
        trial, fell = search.attempt(length, hessian)
        if fell:
            return search.accept(length, trial)
        length /= 2
    return search


def along(problem: Problem, origin: Point, direction: Vector, length: float, exact: bool) -> Search:
    """Find a step that falls far enough and flattens the slope: by a tenth (Wolfe), or to nothing (exact).

    Under an L1 term the path keeps to one orthant, where that term is linear: a weight that reaches zero stays there.
    """
    start, l1 = origin.weights, problem.penalty.l1
    orthant = np.sign(np.where(start == 0, direction, start)) * (l1 > 0)

    def path(t: float) -> Vector:
        weights = start + t * direction
        return np.where(weights * orthant < 0, 0.0, weights) if problem.penalty.has_l1 else weights

    def slope(point: Point) -> float:
        moving = (point.weights != 0) | (orthant == 0)
        return float((point.gradient + l1 * orthant) @ (direction * moving))

    condition = "Exact: go to the lowest point." if exact else "Wolfe: land under the dashed line, on a flatter slope."
    search = Search(problem, origin, path, condition, 1e-4, [])
    initial = float((origin.gradient + l1 * orthant) @ direction)
    if not initial < 0:  # the direction does not lead downhill
        return search
    low, low_slope = 0.0, initial  # the step sought lies between these two lengths
    high, high_slope = np.inf, np.nan
    for attempt in range(100):
        trial, fell = search.attempt(length)
        steepness = slope(trial)
        if fell:
            search.accept(length, trial)
            if abs(steepness) <= (1e-6 if exact else 0.9) * -initial:
                break
        if fell and steepness < 0:
            low, low_slope = length, steepness
        else:
            high, high_slope = length, steepness
        if high - low < (1e-9 if exact else 1e-2) * low:  # a kink, where the slope jumps over zero
            break
        if high == np.inf:
            length *= 4
        elif 0 < high_slope < np.inf and attempt % 3 != 2:  # where the slope would vanish if it were straight
            share = low_slope / (low_slope - high_slope)
            length = low + (high - low) * min(max(share, 1e-3), 0.999)
        else:
            length = (low + high) / 2
    return search
