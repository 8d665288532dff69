"""An explorer for logistic regression and its solvers."""

__version__ = "0.1.0"
