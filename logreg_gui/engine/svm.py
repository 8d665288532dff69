"""The support vector machine: minimise Σ hinge + λ/2·‖w‖², intercept free.

Its dual gives each row a multiplier α in [0, cap], with λw = Σ α·y·x. An interior-point method solves that in about
twenty steps, each a system in the weights alone, so time grows linearly with the rows.
"""

from dataclasses import dataclass

import numpy as np

from logreg_gui.checkpoint import checkpoint
from logreg_gui.engine.arrays import Mask, Vector, pseudo_power, solve_definite
from logreg_gui.engine.problem import Problem


@dataclass(frozen=True, eq=False)
class Svm:
    weights: Vector
    support: Mask


def fit_svm(problem: Problem, strength: float) -> Svm:
    standard, signs = problem.standardised, problem.targets[0]
    design = standard.design
    ridge = strength / problem.scaling.spread**2 if problem.scaling else np.full(problem.size, strength)
    ridge[: problem.intercept] = 0
    cap = np.ones(problem.rows) if problem.row_weights is None else problem.row_weights
    weights = np.zeros(problem.size)
    # margin = 1 + surplus − hinge. At the optimum, α·surplus = 0 and (cap − α)·hinge = 0.
    alpha, room, surplus, hinge = positive = np.stack([cap / 2, cap / 2, np.ones_like(cap), np.full_like(cap, 2.0)])
    for _ in range(100):
        checkpoint()
        gap = alpha @ surplus + room @ hinge
        if gap < 1e-10 * (cap @ hinge + ridge @ weights**2):
            break
        aim = 0.1 * gap / (2 * problem.rows)
        give = 1 / (surplus / alpha + hinge / room)
        shortfall = 1 - signs * (weights @ design) + aim / alpha - aim / room
        pull = design @ (signs * (alpha + give * shortfall)) - ridge * weights
        system = design * give @ design.T + np.diag(ridge)
        if (move := solve_definite(system, pull)) is None:
            move = pseudo_power(system, -1.0, cutoff=1e-15) @ pull
        change = give * (shortfall - signs * (move @ design))
        changes = np.stack(
            [change, -change, (aim - surplus * change) / alpha - surplus, (aim + hinge * change) / room - hinge]
        )
        length = 0.99 / max((-changes / positive).max(), 0.99)  # stay inside the bounds
        positive += length * changes
        weights = weights + length * move
    share = alpha if problem.counts is None else alpha / problem.counts  # of one case
    return Svm(problem.from_standard(weights), share / share.max() > surplus)
