"""From arrays to the optimum, against the fastest peer that reaches a relative gap of 1e-8.

Each side gets the arrays in its own layout.
"""

import time
import warnings
from dataclasses import replace
from functools import partial

import numpy as np
from glum import GeneralizedLinearRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures
from threadpoolctl import ThreadpoolController

from logreg_gui.data.generators import generate
from logreg_gui.engine.driver import Driver, Plan
from logreg_gui.engine.likelihoods import Bernoulli, Multinomial
from logreg_gui.engine.optimum import find_optimum
from logreg_gui.engine.penalty import Penalty
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.solvers import SOLVERS
from tests.benchmarks.measure import fresh_seed, in_turn, row, timed
from tests.scenes import standardised

# Rows, inputs, classes, L1 ratio, target.
CASES = [
    (200, 2, 2, 0, 5),
    (2_000, 27, 2, 0, 2),
    (2_000, 200, 2, 0, 2),
    (100_000, 10, 2, 0, 2),
    (1_000_000, 10, 2, 0, 2),
    (2_000, 27, 2, 1, 2),
    (5_000, 20, 5, 0, 2),
]
GAP = 1e-8


def data(rows, inputs, classes):
    if inputs == 27:  # the terms of degree 6, on moons
        *x, y = (column.values for column in generate("moons", rows, 0.3, fresh_seed()).columns)
        return standardised(
            PolynomialFeatures(6, include_bias=False).fit_transform(standardised(np.transpose(x)))
        ), y.astype(int)
    random = np.random.default_rng(fresh_seed())
    x = random.normal(size=(rows, inputs))
    scores = x @ random.normal(size=(inputs, classes)) * 1.5 / np.sqrt(inputs)
    return x, (scores + random.gumbel(size=scores.shape)).argmax(axis=1)


def problem_of(x, y, classes, l1_ratio):
    likelihood = Bernoulli(2, (1,)) if classes == 2 else Multinomial(classes, tuple(range(classes)))
    design = np.ascontiguousarray(np.vstack([np.ones(len(x)), x.T]))
    penalised = np.tile(np.arange(len(design)) > 0, len(likelihood.outputs))
    return Problem(design, likelihood.targets(y), likelihood, Penalty.elastic_net(1.0, l1_ratio, penalised))


def peers(rows, classes, l1_ratio):
    for solver in ("saga", "liblinear") if l1_ratio else ("lbfgs", "newton-cholesky", "newton-cg"):
        # liblinear penalises its intercept, unless that is scaled up.
        extra = {"intercept_scaling": 1e4} if solver == "liblinear" else {}
        yield (
            f"scikit-learn {solver}",
            partial(LogisticRegression, solver=solver, l1_ratio=l1_ratio, max_iter=1_000, **extra),
        )
    if classes == 2:
        yield (
            "glum",
            lambda tol: GeneralizedLinearRegressor(
                family="binomial", alpha=1 / rows, l1_ratio=l1_ratio, gradient_tol=tol
            ),
        )


def compare(rows, inputs, classes, l1_ratio, target):
    x, y = data(rows, inputs, classes)
    threads, problem = ThreadpoolController(), problem_of(x, y, classes, l1_ratio)
    best = Driver(problem, np.zeros(problem.size), Plan(SOLVERS["newton"])).finish().objective[-1]
    assert abs(problem.at(find_optimum(problem, precision=GAP).weights).objective - best) <= GAP * best
    tuned = {}
    for name, make in peers(rows, classes, l1_ratio):
        for tolerance in np.geomspace(1e-3, 1e-10, 15):  # the loosest that is enough
            model = make(tol=tolerance)
            if timed(partial(model.fit, x, y)) > 5_000:
                break
            weights = np.column_stack([np.atleast_1d(model.intercept_), np.atleast_2d(model.coef_)]).ravel()
            if problem.at(weights).objective - best <= GAP * best:
                for count in 1, 2:
                    with threads.limit(limits=count):
                        tuned[name, count, model] = in_turn(partial(model.fit, x, y), repeats=3)[0]
                break
    name, count, model = min(tuned, key=tuned.get)

    def turn(work, count=1):
        with threads.limit(limits=count):
            time.sleep(0.15)  # the last turn's idle BLAS thread spins for a while, and would slow this one
            return in_turn(work, repeats=3 if rows > 10_000 else 7)[0]

    def fastest():
        find_optimum(replace(problem), precision=GAP)  # a copy has cached nothing

    def newton():
        Driver(replace(problem), np.zeros(problem.size), Plan(SOLVERS["newton"])).finish()

    turns = [(turn(fastest), turn(newton), turn(partial(model.fit, x, y), count)) for _ in range(3)]
    ours, named, theirs = np.median(turns, axis=0).tolist()
    case = f"fit: {rows:,}×{inputs}, {'L1' if l1_ratio else 'L2'}" + f", {classes} classes" * (classes > 2)
    yield row(f"{case} (ms)", ours, theirs, name, target)
    yield row(f"{case}, the named Newton (ms)", named, theirs, name, None)


def run():
    warnings.simplefilter("ignore")  # peers warn at the tolerances that are too loose for them
    for case in CASES:
        yield from compare(*case)
