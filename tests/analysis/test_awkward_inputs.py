"""Inputs that vary only by rounding, and categories in a model with no intercept."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit
from sklearn.naive_bayes import GaussianNB

from logreg_gui.analysis.derived import BEST_WEIGHTS, LOSS_SURFACE, NAIVE_BAYES
from logreg_gui.engine.likelihoods import softmax
from logreg_gui.export import report
from logreg_gui.scene.scene import Start
from tests.analysis.tables import from_columns
from tests.scenes import analysed, from_arrays, having, inferred, solved

close = np.testing.assert_allclose
RANDOM = np.random.default_rng(5)
X = RANDOM.normal(size=120)
Y = RANDOM.random(120) < expit(0.5 + X)
TELLING = Y ^ (RANDOM.random(120) < 0.2)  # noise that follows the class would be found significant
TOWN, SIDE = RANDOM.choice(["a", "b", "c"], 120), RANDOM.choice(["l", "r"], 120)


def probabilities(results):
    fit = results.model
    return fit.likelihood.probabilities(fit.predictor(results[BEST_WEIGHTS], fit.dataset.train.values.copy()))[1]


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("features", ["linear", "poly", "fourier"])
@pytest.mark.parametrize("penalty", ["none", "l2", "l1"])
def test_rounding_noise_fits_as_a_constant(standardize, intercept, features, penalty):
    model = {"standardize": standardize, "intercept": intercept, "features": features, "penalty": penalty}
    settings = {f"model__{name}": value for name, value in model.items()} | {"model__settings": {"waves": 4}}
    noisy, clean = (
        solved(from_arrays(np.c_[X, column], Y, **settings))
        for column in (np.where(TELLING, 0.1 + 0.2, 0.3), np.full(120, 0.3))
    )
    close(probabilities(noisy), probabilities(clean), atol=1e-9)


@pytest.mark.parametrize("value", [-0.3, 1.0, 7e-30, 1e9 + 0.1, 3e20])
def test_rounding_noise_of_any_size_never_varies(value):
    column = value + 3 * np.spacing(value) * TELLING
    results = solved(from_arrays(np.c_[X, column], Y, view__naive_bayes="separate"))
    assert "The term x1 never varies" in " ".join(report.notes(results))
    close(probabilities(results), sm.Logit(Y, sm.add_constant(X)).fit(disp=False).predict(), atol=1e-7)
    bayes = softmax(results[NAIVE_BAYES].log_scores(np.array([X, column])))
    close(bayes.T, GaussianNB().fit(X[:, None], Y).predict_proba(X[:, None]), atol=1e-5)


@pytest.mark.parametrize("standardize", [True, False])
def test_a_square_that_varies_only_by_rounding_is_not_fitted(standardize):
    sign = np.resize([1, -1], 120)
    settings = {"model__features": "poly", "model__settings": {"degree": 2}, "model__standardize": standardize}
    results = solved(from_arrays(sign * np.where(TELLING, 0.1 + 0.2, 0.3), Y, **settings))
    assert "The term x0² never varies" in " ".join(report.notes(results))
    close(probabilities(results), sm.Logit(Y, sm.add_constant(sign)).fit(disp=False).predict(), atol=1e-7)


@pytest.mark.parametrize(("offset", "steps"), [(1.7e9, np.round(X * 8) / 1024), (1e15, TELLING * 1.0), (0, X * 1e-20)])
def test_small_honest_differences_still_fit(offset, steps):
    table, spread = inferred(solved(from_arrays(offset + steps, Y))), steps.std()
    theirs = sm.Logit(Y, sm.add_constant(steps / spread)).fit(disp=False)
    close(np.array([table.estimates[0, 1], table.errors[0, 1]]) * spread, [theirs.params[1], theirs.bse[1]], rtol=1e-6)


def towns(**changes):
    return from_columns({"x": X, "town": TOWN, "side": SIDE}, Y, **{"model__intercept": False} | changes)


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("degree", [1, 2])
def test_without_an_intercept_the_first_category_keeps_its_levels(degree, standardize):
    results = solved(towns(model__features="poly", model__settings={"degree": degree}, model__standardize=standardize))
    a, b, c, right = TOWN == "a", TOWN == "b", TOWN == "c", SIDE == "r"
    products = [X * X, X * b, X * c, X * right, b * right, c * right] if degree == 2 else []
    theirs = sm.Logit(Y, np.column_stack([X, a, b, c, right, *products])).fit(disp=False)
    table = inferred(results)
    assert results.model.features.names[:5] == ["x", "town=a", "town=b", "town=c", "side=r"]
    close([table.estimates[0], table.errors[0]], [theirs.params, theirs.bse], rtol=1e-6)


def test_levels_have_odds_and_the_sentence_has_their_ratio():
    town, y = np.repeat(["a", "b"], 40), np.r_[np.arange(40) < 8, np.arange(40) < 30]
    table = inferred(solved(from_columns({"town": town}, y, model__intercept=False)))
    columns = report.coefficient_columns(table)
    close(columns["odds"][0], [8 / 32, 30 / 10])
    assert "odds ratio" not in columns
    assert report.odds_sentence(table, "y") == "Having town=b rather than a multiplies the odds of y = 1 by 12."
    mixed = report.coefficient_columns(inferred(solved(towns())))
    assert np.isnan(mixed["odds ratio"][0]).tolist() == [False, True, True, True, False]


def test_naive_bayes_and_kernels_see_no_extra_level():
    without, usual = (solved(towns(model__intercept=on, view__naive_bayes="separate")) for on in (False, True))
    close(*(softmax(r[NAIVE_BAYES].log_scores(r.model.dataset.train.values)) for r in (without, usual)))
    assert len(solved(towns(model__features="fourier", model__penalty="l2")).model.dataset.train.values) == 4


def test_a_start_saved_without_the_first_level_is_the_same_model():
    scene = towns(model__standardize=False, start=Start("custom", (0.5, 1.0, 2.0, 3.0), by_hand=True))
    results = analysed(having(scene, view__plane=(0, 3)))
    z = 0.5 * X + (TOWN == "b") + 2 * (TOWN == "c") + 3 * (SIDE == "r")
    close(results.model.problem.predictor(results.run.weights[0])[0], z)
    assert results[LOSS_SURFACE].heights.plane.pair == (0, 3)
