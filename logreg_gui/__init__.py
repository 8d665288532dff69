"""An explorer for logistic regression and its solvers.

import logreg_gui as lr

model = lr.fit(x, y, penalty="l2")
run = model.run("gd", max_iter=50)
lr.show(model)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from logreg_gui.version import __version__

__all__ = ["FittedModel", "SolverRun", "__version__", "fit", "show"]

if TYPE_CHECKING:
    from logreg_gui.api import FittedModel, SolverRun, fit, show
else:

    def __getattr__(name: str) -> object:
        """Load the API on first use: the command line must set up BLAS before NumPy is imported."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module("logreg_gui.api"), name)
        return value

    def __dir__() -> list[str]:
        return __all__
