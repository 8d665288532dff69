"""An explorer for logistic regression and its solvers."""
