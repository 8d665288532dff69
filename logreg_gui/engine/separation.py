"""Whether a finite optimum exists, decided from the data by linear programs."""

from functools import partial
from typing import Literal

import numpy as np

from logreg_gui.checkpoint import apart, checkpoint
from logreg_gui.engine.arrays import Indices, Matrix, Vector
from logreg_gui.engine.problem import Problem

Separation = Literal["complete", "quasi"]
Finding = Separation | Literal["unknown"] | None
SECONDS = 10.0  # for one program; badly conditioned ones may never end
NOISE = 1e-9  # margins are of size 1 at most; real ones get as small as 2e-7


def margins(problem: Problem, weights: Vector) -> Matrix:
    return problem.likelihood.margins(problem.predictor(weights), problem.targets)


def separation(problem: Problem, hint: Vector) -> Finding:
    """The rows that the weights `hint` fit worst are tried first as constraints."""
    rows = np.argsort(margins(problem, hint).min(axis=0))[: 100 + 2 * problem.size]
    if (some := _best_margins(problem, rows, widest=False)) is None:
        return "unknown"
    if some.max() <= 100 * NOISE:
        return None
    every = _best_margins(problem, rows, widest=True)
    return "complete" if every is not None and every.min() > NOISE else "quasi"


def _margin_slopes(problem: Problem) -> Matrix:
    """Return outputs × rivals × rows: how each margin changes with each output's predictor."""
    units = np.eye(problem.shape[0])[:, :, None] * np.ones(problem.rows)
    return np.stack([problem.likelihood.margins(unit, problem.targets) for unit in units])


def _best_margins(problem: Problem, rows: Indices, widest: bool) -> Matrix | None:
    """Maximise the least margin, or their sum with none negative, over weights in [−1, 1].

    Few rows constrain the answer, so the program starts small and takes in the rows that it violates.
    """
    from scipy.optimize import linprog

    pull = sum(
        (_margin_slopes(part).sum(axis=1) @ part.design.T).ravel() for part in map(problem.subset, problem.blocks)
    )
    gain = np.append(np.zeros(problem.size), 1) if widest else np.append(pull / problem.rows, 0)
    bounds = [(-1, 1)] * problem.size + [(0, 1 if widest else 0)]
    tolerances = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10, "time_limit": SECONDS}
    while True:
        checkpoint()
        chosen = problem.subset(rows)
        constraints = np.einsum("krn,tn->rnkt", _margin_slopes(chosen), chosen.design).reshape(-1, problem.size)
        floor = np.ones((len(constraints), 1))
        solved = apart(
            partial(linprog, -gain, np.hstack([-constraints, floor]), 0 * floor, bounds=bounds, options=tolerances)
        )
        if not solved.success:
            return None
        answer = solved.x
        found = margins(problem, answer[:-1])
        shortfall = found.min(axis=0) - answer[-1]
        shortfall[rows] = 0
        if shortfall.min() > -NOISE / 10:
            return found
        rows = np.union1d(rows, np.argsort(shortfall)[: min(len(rows), (shortfall < 0).sum())])
