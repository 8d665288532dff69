"""The Python API. docs/python.md describes it; `logreg_gui` exports its names."""

from logreg_gui.api.fitting import FittedModel, SolverRun, fit
from logreg_gui.api.showing import show

__all__ = ["FittedModel", "SolverRun", "fit", "show"]
