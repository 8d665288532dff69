"""The λ path with 5-fold cross-validation: from a click on its tab to the painted curves."""

import warnings
from statistics import median

import numpy as np
from glum import GeneralizedLinearRegressorCV
from sklearn.linear_model import LogisticRegressionCV

from logreg_gui.analysis.derived import PATH
from tests.benchmarks.measure import correlated, row, timed
from tests.benchmarks.screen import Screen
from tests.scenes import from_arrays, standardised


def is_whole(state):
    path = state.results and state.results.get(PATH)
    return bool(path and path.progress == 1 and state.results.is_fresh(PATH))


def peers(strengths, rows):
    """Their tolerances are loose: the weights need agree only to what a plot can show."""
    for solver, tolerance in ("newton-cholesky", 1e-4), ("lbfgs", 1e-5):
        options = {"cv": 5, "scoring": "neg_log_loss", "solver": solver, "tol": tolerance}
        yield f"LogisticRegressionCV {solver}", LogisticRegressionCV(Cs=1 / strengths, **options)
    yield "glum", GeneralizedLinearRegressorCV(family="binomial", alphas=strengths / rows, l1_ratio=0, cv=5)


def run():
    warnings.simplefilter("ignore")
    screen = Screen()
    for rows in 500, 100_000:
        ours, theirs = [], {}
        for _ in range(5):
            x, y = correlated(rows, 10)
            screen.user.load(from_arrays(x, y, model__penalty="l2"))
            ours.append(screen.until_painted(lambda: screen.session.set("", "look.tab", "sweep"), is_whole))
            path = screen.user.results[PATH]
            for name, model in peers(path.strengths, rows):
                theirs.setdefault(name, []).append(timed(lambda m=model, x=x, y=y: m.fit(standardised(x), y)))
                if hasattr(model, "C_"):
                    nearest = np.abs(path.strengths * np.ravel(model.C_)[0] - 1).argmin()
                    np.testing.assert_allclose(path.weights[nearest], model.coef_[0], atol=5e-3)
        name = min(theirs, key=lambda name: median(theirs[name]))
        yield row(f"path: {rows:,}×10 (ms)", median(ours), median(theirs[name]), name, 3)
