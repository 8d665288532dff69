"""The solvers, one to a file. Controls, command-line options and tests derive from this table."""

from logreg_gui.engine.solvers import (
    adam,
    admm,
    bfgs,
    coordinate_descent,
    gradient_descent,
    lbfgs,
    momentum,
    newton,
    saga,
    sgd,
    svrg,
)
from logreg_gui.engine.solvers.base import Solver

SOLVERS: dict[str, Solver] = {
    "newton": newton.SOLVER,
    "gd": gradient_descent.SOLVER,
    "momentum": momentum.SOLVER,
    "sgd": sgd.SOLVER,
    "adam": adam.SOLVER,
    "cd": coordinate_descent.SOLVER,
    "bfgs": bfgs.SOLVER,
    "lbfgs": lbfgs.SOLVER,
    "admm": admm.SOLVER,
    "saga": saga.SOLVER,
    "svrg": svrg.SOLVER,
}
