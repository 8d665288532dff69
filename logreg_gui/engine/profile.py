"""The profile of one coefficient: the least objective that the other weights can reach while it is held."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.engine.optimum import Optimum
from logreg_gui.engine.problem import Point, Problem
from logreg_gui.engine.solvers.line_search import backtrack
from logreg_gui.engine.statistics import whitened_by_information

Z_95 = 1.959963984540054
LONGEST_RISE = 50.0  # of the objective in one move along the profile, before the others have adapted


@dataclass(frozen=True, eq=False)
class Held:
    """The best fit with the coefficient held at a value."""

    value: float
    point: Point
    tangent: Vector  # how the weights move with the value


@dataclass(frozen=True, eq=False)
class Profiles:
    """A fit without a penalty, or with Firth's, in well-conditioned coordinates."""

    problem: Problem
    best: Point
    to_weights: Matrix  # one output's weights here @ this = its weights in the original problem

    @classmethod
    def of(cls, problem: Problem, optimum: Optimum) -> "Profiles":
        white, back, *_ = whitened_by_information(problem, optimum)
        standard = problem.to_standard(optimum.weights).reshape(problem.shape)
        weights = np.linalg.lstsq(back.T, standard.T, rcond=1e-15)[0].T.ravel()
        return cls(white, white.at(weights, hessian=True), problem.from_standard(back))

    def profile(self, output: int, coefficient: Vector) -> "Profile":
        """The coefficient is the output's weights @ `coefficient`. Under softmax, less its mean over the outputs."""
        outputs = self.problem.shape[0]
        chosen = np.eye(outputs)[output] - self.problem.likelihood.shift_invariant / outputs
        constraint = np.kron(chosen, self.to_weights @ coefficient)
        unit = float(np.hypot.reduce(constraint))
        return Profile(self.problem, self.best, constraint / unit, unit)


@dataclass(frozen=True, eq=False)
class Profile:
    """The profile likelihood of one coefficient: the best fit with it held at each value."""

    problem: Problem
    best: Point
    direction: Vector  # of length 1. Values are weights @ direction within, and `unit` times that outside
    unit: float

    def interval(self) -> tuple[float, float]:
        """Return where the deviance has risen by 3.84 on each side. An end that cannot be found is NaN."""
        return self._end(-1), self._end(1)

    def rise_at(self, value: float) -> float:
        """Return the likelihood-ratio statistic for this value of the coefficient."""
        held = self._centre
        for _ in range(100):
            held = self._toward(value / self.unit, held)
            if held.value == value / self.unit:
                return self._rise(held)
        return np.nan

    def trace(self, values: Vector, highest: float) -> Iterator[tuple[float, float]]:
        """Yield (value, rise of the deviance) along values that lead away from the estimate, up to a rise."""
        held = self._centre
        for value in values:
            held = self._toward(value / self.unit, held)
            yield held.value * self.unit, self._rise(held)
            if self._rise(held) > highest:
                return

    @cached_property
    def _centre(self) -> Held:
        return Held(float(self.best.weights @ self.direction), self.best, self._newton(self.best)[1])

    def _rise(self, held: Held) -> float:
        return max(2 * (held.point.objective - self.best.objective), 0.0)

    def _end(self, side: int) -> float:
        """Newton's method on the root of the rise, which is nearly straight, kept within a bracket."""
        held = centre = self._centre
        assert self.best.hessian is not None
        inside, outside = 0.0, np.inf
        distance = Z_95 / np.sqrt(centre.tangent @ self.best.hessian @ centre.tangent)
        close = 1e-4 + np.sqrt(1e-14 * self.best.objective)  # the last correction squares the error
        for _ in range(100):
            held = self._toward(centre.value + side * distance, held)
            distance, root = abs(held.value - centre.value), np.sqrt(self._rise(held))
            inside, outside = (distance, outside) if root < Z_95 else (inside, distance)
            slope = side * held.point.gradient @ held.tangent
            proposal = distance + (Z_95 - root) * root / slope if slope > 0 else np.inf
            if abs(root - Z_95) < close and slope > 0:
                return float(centre.value + side * proposal) * self.unit
            limit = min(outside, 3 * distance)
            distance = proposal if inside < proposal < limit else (inside + limit) / 2
        return np.nan

    def _toward(self, value: float, near: Held) -> Held:
        """Hold the coefficient at the value or, if that is a long way from `near`, somewhere on the way."""
        for _ in range(60):
            start = self.problem.at(near.point.weights + (value - near.value) * near.tangent, hessian=True)
            if start.objective - near.point.objective < LONGEST_RISE + 2 * self._rise(near):
                break
            value = (value + near.value) / 2
        found = [self._settled(value, start)]
        if self.problem.penalty.firth:  # it is not convex: also try the plainest weights, and the fit scaled
            scale = value / self._centre.value if self._centre.value else 0.0
            others = [value * self.direction] + ([scale * self.best.weights] if 0 < scale < 100 else [])
            found += (self._settled(value, self.problem.at(weights, hessian=True)) for weights in others)
        return min(found, key=lambda held: held.point.objective)

    def _settled(self, value: float, here: Point) -> Held:
        tangent = self.direction
        for _ in range(200):
            if here.hessian is None or not np.isfinite(here.hessian).all():
                break
            step, tangent = self._newton(here)
            if -here.gradient @ step < 1e-10 + 1e-14 * here.objective:
                break
            there = backtrack(self.problem, here, partial(_along, here.weights, step), 1.0, hessian=True).found
            if there is None:
                break
            here = there
        return Held(value, here, tangent)

    def _newton(self, here: Point) -> tuple[Vector, Vector]:
        """Return Newton's step among the weights that keep the value, and the tangent of the profile."""
        assert here.hessian is not None
        (outputs, terms), direction = self.problem.shape, self.direction
        stiffness = here.hessian.diagonal().mean() + 1e-300
        # Curvature along the held direction, or along softmax's common shift, changes neither result.
        hessian = here.hessian + stiffness * (np.outer(direction, direction) + 1e-15 * np.eye(len(direction)))
        if self.problem.likelihood.shift_invariant:
            hessian += stiffness * np.kron(np.ones((outputs, outputs)), np.eye(terms))
        free, tangent = np.linalg.solve(hessian, np.column_stack([here.gradient, direction])).T
        tangent = tangent / (tangent @ direction)
        return (free @ direction) * tangent - free, tangent


def _along(origin: Vector, step: Vector, length: float) -> Vector:
    return origin + length * step


def seconds_for_profiles(problem: Problem) -> float:
    """Estimate the time for every coefficient's interval and test from the size alone, so that it is repeatable."""
    outputs, size = problem.shape[0], problem.size
    pairs = outputs * (outputs + 1) / 2
    evaluation = (
        5e-5 * pairs + problem.rows * (2e-8 * pairs + 1e-9 * size * outputs + 3e-11 * size**2) + 5e-11 * size**3
    )
    if problem.penalty.firth:
        evaluation = 20 * evaluation + 5e-10 * min(problem.rows * size**3, 3e8)
    return 10 * size * evaluation
