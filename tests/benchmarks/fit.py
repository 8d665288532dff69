"""`logreg_gui.fit`, from arrays to numbers, against the fastest peer that reaches the same objective."""

import time
import warnings
from functools import partial

import numpy as np
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression
from threadpoolctl import ThreadpoolController

import logreg_gui as lr
from tests.benchmarks.measure import correlated, in_turn, row, timed

# Rows, inputs, classes, penalty, target.
CASES = [
    (200, 2, 2, "l2", 3),
    (2_000, 27, 2, "l2", 2),
    (2_000, 200, 2, "l2", 2),
    (100_000, 10, 2, "l2", 3),
    (1_000_000, 10, 2, "l2", 3),
    (2_000, 27, 2, "l1", 2),
    (5_000, 20, 5, "l2", 2),
]
WITH_ERRORS = [(200, 2), (2_000, 27), (100_000, 10)]
GAP = 1e-8
THREADS = ThreadpoolController()


def objective(x, y, model, penalty):
    z = x @ np.atleast_2d(model.coef_).T + model.intercept_
    z = np.column_stack([0 * z, z]) if z.shape[1] == 1 else z
    size = np.abs(model.coef_).sum() if penalty == "l1" else np.square(model.coef_).sum() / 2
    return (logsumexp(z, axis=1) - z[np.arange(len(y)), y]).sum() + size


def peers(rows, classes, penalty):
    l1_ratio = float(penalty == "l1")
    for solver in ("saga", "liblinear") if l1_ratio else ("lbfgs", "newton-cholesky", "newton-cg"):
        extra = {"intercept_scaling": 1e4} if solver == "liblinear" else {}  # or it would penalise its intercept
        options = {"solver": solver, "l1_ratio": l1_ratio, "max_iter": 1_000, **extra}
        yield f"scikit-learn {solver}", partial(LogisticRegression, **options)
    if classes == 2:
        options = {"family": "binomial", "alpha": 1 / rows, "l1_ratio": l1_ratio}
        yield "glum", lambda tol: GeneralizedLinearRegressor(**options, gradient_tol=tol)


def with_threads(count, work, repeats=3):
    with THREADS.limit(limits=count):
        time.sleep(0.15)  # the last turn's idle BLAS thread spins for a while, and would slow this one
        return in_turn(work, repeats=repeats)[0]


def race(case, ours, candidates, target):
    """Each side gets the better of one and two threads. `candidates` holds the peers' calls, by name."""
    entries = [(name, count) for name in candidates for count in (1, 2)]
    name, count = min(entries, key=lambda entry: with_threads(entry[1], candidates[entry[0]]))
    our_count = min((1, 2), key=lambda count: with_threads(count, ours))
    turns = [(with_threads(our_count, ours), with_threads(count, candidates[name])) for _ in range(5)]
    return row(f"{case} (ms)", *np.median(turns, axis=0).tolist(), name, target)


def coefficients(rows, inputs, classes, penalty, target):
    x, y = correlated(rows, inputs, classes)
    options = {"penalty": penalty, "standardize": False} | ({"multiclass": "softmax"} if classes > 2 else {})
    best, candidates = lr.fit(x, y, **options).objective, {}
    for name, make in peers(rows, classes, penalty):
        for tolerance in np.geomspace(1e-3, 1e-10, 15):  # the loosest that is enough
            model = make(tol=tolerance)
            if timed(partial(model.fit, x, y)) > 3_000:
                break
            gap = objective(x, y, model, penalty) / best - 1
            assert gap > -1e-10
            if gap <= GAP:
                candidates[name] = partial(model.fit, x, y)
                break
    case = f"fit: {rows:,}×{inputs}, {penalty.upper()}" + f", {classes} classes" * (classes > 2)
    return race(case, lambda: lr.fit(x, y, **options).coefficients, candidates, target)


def errors(rows, inputs):
    x, y = correlated(rows, inputs)
    candidates = {
        "statsmodels Logit": lambda: sm.Logit(y, sm.add_constant(x), check_rank=False).fit(disp=False).bse,
        "statsmodels GLM": lambda: sm.GLM(y, sm.add_constant(x), sm.families.Binomial()).fit().bse,
    }
    np.testing.assert_allclose([*lr.fit(x, y).std_errors["1"].values()], candidates["statsmodels Logit"](), rtol=1e-6)
    return race(f"fit: {rows:,}×{inputs}, with standard errors", lambda: lr.fit(x, y).std_errors, candidates, 5)


def run():
    warnings.simplefilter("ignore")  # peers warn at the tolerances that are too loose for them
    yield from (coefficients(*case) for case in CASES)
    yield from (errors(*case) for case in WITH_ERRORS)
