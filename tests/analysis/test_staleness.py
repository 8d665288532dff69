"""A scheduler that has seen earlier Scenes answers as a new one does."""

import numpy as np
import pytest

from logreg_gui.analysis.derived import QUALITY
from logreg_gui.analysis.results import Request, fitted
from logreg_gui.runtime.scheduler import Scheduler
from tests.scenes import having, sample


def figures(scene, scheduler):
    results = fitted(Request(scene, (QUALITY,)), scheduler)
    train, test = results[QUALITY].scores["Logistic"]
    return [*results.run.weights[-1], train.accuracy, test.accuracy, test.log_loss]


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"model__holdout": 0.5},
        {"model__strength": 9.0},
        {"model__penalty": "l1"},
        {"model__link": "probit"},
        {"model__standardize": False},
        {"view__threshold": 0.95},
        {"solvers__0__max_iter": 1},
        {"data__left_out": (0, 1, 2)},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_change_reaches_the_results_that_depend_on_it(change):
    scene, scheduler = sample(model__holdout=0.25), Scheduler()
    before = figures(scene, scheduler)
    after = figures(having(scene, **change), scheduler)
    assert not np.allclose(after, before)
    assert after == figures(having(scene, **change), Scheduler())
