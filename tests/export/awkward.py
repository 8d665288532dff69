"""Seeded tables with the flaws of real ones, under random models."""

import numpy as np

from tests.scenes import from_arrays, having


def total(x, random):
    return np.column_stack([x, x.sum(axis=1)])


def twin(x, random):
    return np.column_stack([x, 2.54 * x[:, 0]])


def near_twin(x, random):
    return np.column_stack([x, x[:, 0] + 10.0 ** random.integers(-7, -2) * random.normal(size=len(x))])


def constant(x, random):
    return np.column_stack([x, np.full(len(x), 0.3)])


def rounding(x, random):
    return np.column_stack([x, random.choice([0.3, 0.1 + 0.2], len(x)) * 2.0 ** random.choice([0, 60])])


def units(x, random):
    return x * 10.0 ** random.integers(-5, 7, x.shape[1])


def offset(x, random):
    return x + 10.0 ** random.integers(0, 6, x.shape[1])


def outlier(x, random):
    x = x.copy()
    x[random.integers(len(x)), random.integers(x.shape[1])] *= 10.0 ** random.integers(2, 11)
    return x


FLAWS = total, twin, near_twin, constant, rounding, units, offset, outlier


def awkward(seed):
    random = np.random.default_rng(seed)
    rows, inputs, classes = random.integers(40, 120), random.integers(1, 4), random.choice([2, 2, 3, 4])
    x = random.normal(size=(rows, inputs))
    y = (x @ random.normal(size=(inputs, classes)) * 0.7 + random.gumbel(size=(rows, classes))).argmax(axis=1)
    for flaw in random.choice(FLAWS, random.integers(3), replace=False):
        x = flaw(x, random)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    has_levels = pick(False, False, True)
    scene = from_arrays(
        np.column_stack([random.integers(3, size=rows), x]) if has_levels else x,
        y,
        model__features=pick("linear", "linear", "linear", "linear", "poly", "poly", "fourier", "rbf"),
        model__settings={"degree": 2, "waves": 6},
        model__standardize=pick(True, False),
        model__intercept=pick(True, True, True, False),
        model__penalty=pick("none", "none", "l1", "l2", "elasticnet"),
        model__strength=pick(0.01, 1.0, 1.0, 30.0),
        model__link=pick("logit", "logit", "probit", "cloglog"),
        model__multiclass=pick("softmax", "pivot", "ovr"),
        model__multiclass_for_two=pick(False, False, False, True),
        model__pivot=pick("0", "1"),
        model__balanced=pick(False, False, True),
        model__holdout=pick(0.0, 0.0, 0.2),
    )
    table = scene.data.table
    return having(scene, data__table=table.with_column(table["x0"].as_categories())) if has_levels else scene
