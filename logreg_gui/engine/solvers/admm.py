"""ADMM: give the likelihood weights w and the penalty a copy z, and price their disagreement until it ends."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice

import numpy as np

from logreg_gui.engine.arrays import Vector, norm
from logreg_gui.engine.penalty import Penalty
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.setting import Setting
from logreg_gui.engine.solvers.base import Solver, Step
from logreg_gui.engine.solvers.newton import newton

BALANCED_STEPS = 200  # ADMM is only sure to converge once ρ stops changing


def smooth_step(problem: Problem, w: Vector, anchor: Vector, rho: float) -> Vector:
    """Minimise the likelihood + ρ/2·‖w − anchor‖², by Newton's method from the last w."""
    pull_to_anchor = Penalty(np.zeros_like(w), np.full_like(w, rho), anchor)
    smooth = replace(problem, penalty=pull_to_anchor, scaling=None)
    for step in islice(newton(smooth, w), 30):
        moved = norm(step.weights - w)
        w = step.weights
        if moved < 1e-5 * norm(w):  # Newton squares its error, so the next move would be 1e-10
            break
    return w


def balancing_factor(primal: float, dual: float, rho: float) -> float:
    """Return what to multiply ρ by, so that neither residual stays at ten times the other."""
    if primal > 10 * dual:
        return 2.0
    if dual > 10 * primal and rho > 1e-8:
        return 0.5
    return 1.0


def admm(problem: Problem, start: Vector, rho: float, balancing: str) -> Iterator[Step]:
    w, z, u = start, start, np.zeros_like(start)
    for k in count():
        w = smooth_step(problem, w, z - u, rho)
        previous = z
        z = problem.penalty.proximal(w + u, 1 / rho)
        u = u + w - z
        primal, dual = norm(w - z), rho * norm(z - previous)
        if primal == dual == 0:
            return
        yield Step(z, {"ρ": rho}, companion=w, residuals={"primal residual": primal, "dual residual": dual})
        if balancing == "balanced" and k < BALANCED_STEPS:
            factor = balancing_factor(primal, dual, rho)
            rho, u = rho * factor, u / factor


SOLVER = Solver(
    "ADMM",
    admm,
    lambda settings, l1: (
        r"w \leftarrow \mathrm{prox}_{\ell/\rho}(z - u), \quad z \leftarrow \mathrm{prox}_{R/\rho}(w + u)"
        "\n"
        r"u \leftarrow u + w - z"
    ),
    "w fits the data (ℓ), z obeys the penalty (R), and the price u pulls them together. The answer is z.",
    (
        Setting("rho", "ρ", 5.0, "How hard w and z are tied together.", low=1e-3, high=1e4, log=True),
        Setting(
            "balancing",
            "Adapt ρ",
            "balanced",
            "Doubles or halves ρ when one residual is ten times the other.",
            {"balanced": "Balance residuals", "fixed": "Keep fixed"},
        ),
    ),
    max_iter=2_000,
    tolerance=1e-7,
    splits_objective=True,
    sequences=("z", "w"),
    about_residuals="Primal: how far w is from z. Dual: how far z moved, times ρ.",
)
