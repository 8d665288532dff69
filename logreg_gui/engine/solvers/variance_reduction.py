"""What SAGA and SVRG share: their noise dies at the optimum, so a constant step gets there."""

import numpy as np

from logreg_gui.engine.problem import Problem
from logreg_gui.engine.setting import Values
from logreg_gui.engine.solvers.base import Calmer, step_size, stepping
from logreg_gui.engine.solvers.batches import BATCH, batch_used

SETTINGS = BATCH, stepping("safe", safe="Safe", fixed="Fixed η"), step_size(0.1, "fixed")


def safe_step(problem: Problem, batch: int) -> float:
    """1/2L, for an L that goes from the sharpest row's to the whole objective's as the batch grows."""
    rows, size = problem.cases, batch_used(batch, problem.cases)
    lengths = np.einsum("ij,ij->j", problem.design, problem.design)
    if problem.class_weights is not None:
        lengths *= problem.class_weights
    sharpest = float(lengths.max()) * problem.likelihood.curvature_bound
    noise = (rows - size) / (size * max(rows - 1, 1))
    return 0.5 / (1 / problem.safe_step + noise * max(sharpest - problem.lipschitz, 0.0))


def calmer(problem: Problem, settings: Values) -> Calmer | None:
    too_long = settings["stepping"] == "fixed" and float(settings["step"]) > safe_step(problem, int(settings["batch"]))
    return Calmer("Use a safe step", {"stepping": "safe"}) if too_long else None
