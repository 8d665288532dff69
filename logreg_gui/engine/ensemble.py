"""Many runs of one problem at once, as rows of one array. On small data a run's cost is all in Python's overhead.

It takes the steps and makes the stops that the Driver would, to rounding, for solvers that are a Recurrence.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from logreg_gui.checkpoint import checkpoint
from logreg_gui.engine.arrays import Array, Indices, Matrix, Vector
from logreg_gui.engine.driver import BLOWN_UP, Ending, Plan, Run
from logreg_gui.engine.likelihoods import Bernoulli
from logreg_gui.engine.penalty import soft_threshold
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.recurrence import Recurrence
from logreg_gui.limits import MAX_MAGNITUDE, MAX_STORED_WEIGHTS

CELLS = 16_384  # runs × rows × steps in one array, which then fits the processor's cache
MOST_STEPS = 64  # between two looks at the stopping rules
ENDINGS = Ending.BLEW_UP, Ending.NO_PROGRESS, Ending.BLEW_UP, Ending.RULE, Ending.LIMIT


def capacity(problem: Problem, plan: Plan) -> int:
    """Return how many runs like this one can go together. Under 2, use a Driver."""
    suits = isinstance(problem.likelihood, Bernoulli) and problem.shape[0] == 1 and not problem.penalty.firth
    if not suits or plan.solver.recurrence is None:
        return 0
    return min(CELLS // problem.rows, MAX_STORED_WEIGHTS // (plan.limit(problem.size) * (problem.size + 2)))


def run_together(
    problem: Problem, start: Vector, plans: Sequence[Plan], rules: Sequence[Recurrence]
) -> Iterator[tuple[int, Run] | None]:
    """Yield each plan's position and its run, as it ends, and None in between. The plans share a stopping rule."""
    ensemble = _Ensemble(problem, start, plans, rules)
    while len(ensemble.going):
        checkpoint()
        yield from ensemble.advance()
        yield None


class _Ensemble:
    def __init__(self, problem: Problem, start: Vector, plans: Sequence[Plan], rules: Sequence[Recurrence]) -> None:
        self.problem, self.plans = problem, plans
        self.going = np.arange(len(plans))
        self.rates = np.array([[rule.eta / problem.cases] for rule in rules])
        self.betas = np.array([[rule.beta] for rule in rules])
        self.looks_ahead = rules[0].looks_ahead
        self.thresholds = np.array([plan.threshold for plan in plans])
        self.limits = np.array([plan.limit(problem.size) for plan in plans])
        self.weights = np.tile(start, (len(plans), 1))
        self.velocity = np.zeros_like(self.weights)
        self.objective = np.full(len(plans), np.inf)  # of the iterate before `weights`
        self.ceiling = BLOWN_UP * max(problem.at(start).objective, problem.cases)
        self.counted = problem.design.T if problem.row_weights is None else (problem.design * problem.row_weights).T
        self.taken = 0
        self.pieces: list[list[Matrix]] = [[] for _ in plans]  # iterates × (objective, gradient norm, weights)

    def advance(self) -> Iterator[tuple[int, Run]]:
        count = min(max(CELLS // (len(self.going) * self.problem.rows), 4), MOST_STEPS)
        weights, moves, losses, gradients = self._steps(count)
        objective = self.problem.total(losses) + self.problem.penalty.value(weights)
        norms = self._gradient_norms(weights, gradients)
        stops = self._stops(weights, moves, objective, norms)
        table = np.concatenate([objective[..., None], norms[..., None], weights], axis=2)
        stopped: Array = np.asarray(stops.any(axis=0))
        ended = stopped.any(axis=0)
        for column, position in enumerate(self.going.tolist()):
            self.pieces[position].append(table[:, column].copy())
        for column in np.flatnonzero(ended).tolist():
            step = int(stopped[:, column].argmax())
            position = int(self.going[column])
            yield position, self._run(position, self.taken + step, int(stops[:, step, column].argmax()))
        self.taken += count
        self.objective = objective[-1]
        if ended.any():
            self._keep(np.flatnonzero(~ended))

    def _steps(self, count: int) -> tuple[Array, Array, Array, Array]:
        """Return steps × runs × …: the iterates, the moves that led to them, their rows' losses and their gradients."""
        penalty, rates, betas = self.problem.penalty, self.rates[self.going], self.betas[self.going]
        weights, velocity, record = self.weights, self.velocity, []
        for _ in range(count):
            losses, gradient = self._at(weights)
            record.append((weights, velocity, losses, gradient))
            coasted = weights + betas * velocity
            moved = coasted - rates * (self._at(coasted)[1] if self.looks_ahead else gradient)
            if penalty.has_l1:
                moved = soft_threshold(moved, rates * penalty.l1)
            weights, velocity = moved, moved - weights
        self.weights, self.velocity = weights, velocity
        iterates, moves, all_losses, gradients = map(np.array, zip(*record))
        return iterates, moves, all_losses, gradients

    def _at(self, weights: Matrix) -> tuple[Matrix, Matrix]:
        problem = self.problem
        assert isinstance(problem.likelihood, Bernoulli)
        losses, slopes, _ = problem.likelihood.link.derivatives(weights @ problem.design, problem.targets)
        return losses, slopes @ self.counted + problem.penalty.l2 * weights

    def _gradient_norms(self, weights: Array, gradients: Array) -> Matrix:
        problem = self.problem
        subgradients = problem.penalty.subgradient(weights, gradients)
        if problem.scaling:
            subgradients = problem.scaling.gradient_to_standard(subgradients.ravel()).reshape(weights.shape)
        return np.linalg.norm(subgradients, axis=2) / problem.cases

    def _stops(self, weights: Array, moves: Array, objective: Matrix, norms: Matrix) -> Array:
        """Return reasons × steps × runs, in the order of ENDINGS."""
        plan, iteration = self.plans[0], self.taken + np.arange(len(weights))[:, None]
        if plan.rule == "gradient":
            progress = norms
        elif plan.rule == "step":
            progress = np.where(iteration > 0, np.linalg.norm(moves, axis=2), np.inf)
        else:
            progress = np.abs(np.diff(objective, axis=0, prepend=[self.objective])) / np.maximum(objective, 1.0)
        finite = (objective < MAX_MAGNITUDE) & np.isfinite(norms) & (np.abs(weights).max(axis=2) < 1e150)
        stuck = ~moves.any(axis=2) & (iteration > 0) & plan.solver.checks_each_step
        reached = progress <= self.thresholds[self.going]
        return np.array([~finite, stuck, objective > self.ceiling, reached, iteration == self.limits[self.going]])

    def _run(self, position: int, iteration: int, reason: int) -> Run:
        is_recorded = reason >= 2 or iteration == 0
        table = np.concatenate(self.pieces[position])[: iteration + is_recorded]
        self.pieces[position] = []
        plan, steps = self.plans[position], np.arange(len(table), dtype=float)
        passes = steps + (steps > 0) * plan.solver.checks_each_step
        return Run(plan, table[:, 2:], table[:, 0], table[:, 1], passes, np.zeros(len(table)), ENDINGS[reason])

    def _keep(self, columns: Indices) -> None:
        self.going, self.objective = self.going[columns], self.objective[columns]
        self.weights, self.velocity = self.weights[columns], self.velocity[columns]
