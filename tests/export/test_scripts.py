import runpy

import numpy as np
import pytest

from logreg_gui.engine.features import FEATURE_MAPS, Polynomial
from logreg_gui.export import script
from logreg_gui.limits import InputError
from tests.export.awkward import awkward
from tests.export.test_exports import awkward_scene
from tests.scenes import from_arrays, having, preset, sample, solved

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(60, 2))
Y = (X[:, 0] + RANDOM.logistic(size=60) > 0) * 1
THREE = Y + (RANDOM.random(60) < 0.4)
TOTAL = np.column_stack([X, X.sum(axis=1)]) * 100 + 500


def outlier(size, label, **changes):
    return from_arrays(np.vstack([X, [size, 0]]), [*Y, label], **changes)


SCRIPTS = {
    "awkward names": awkward_scene(),
    "text input": preset("penguins", data__inputs=("species", "body_mass_g"), model__positive="female"),
    "probit": preset("challenger", model__link="probit", model__standardize=False),
    "weighted cloglog": sample("imbalanced", 200, model__penalty="none", model__link="cloglog", model__balanced=True),
    "cubic lasso": sample("moons", 80, model__features="poly", model__penalty="l1"),
    "no intercept": sample(model__intercept=False, model__penalty="elasticnet", model__holdout=0.2),
    "kernel": sample("circles", 60, model__features="rbf"),
    "large kernel": sample("circles", 2000, model__features="rbf", model__settings={"gamma": 5.0}),
    "fourier": sample("circles", 60, model__features="fourier", model__balanced=True),
    "softmax": sample("three-blobs"),
    "pivot": preset("species", model__pivot="Gentoo"),
    "ovr": sample("three-blobs", model__multiclass="ovr"),
}
BY_LIBRARY = {"text input", "probit", "no intercept", "softmax", "a total", "a total, three classes"}
SCRIPTS |= {
    "a total": from_arrays(TOTAL, Y),
    "a total, three classes": from_arrays(TOTAL, THREE),
    "a total in raw units": from_arrays(TOTAL, THREE, model__standardize=False, model__multiclass="softmax"),
    "lasso in raw units": from_arrays(X * [1e5, 1] + 2000, Y, model__standardize=False, model__penalty="l1"),
    "lasso that keeps nothing": from_arrays(X, THREE > 0, model__penalty="l1", model__strength=1000.0),
    "an outlier on its own side": outlier(1e9, 1),
    "an outlier on the other side": outlier(1e9, 0, model__link="probit"),
    "an outlier under ridge": outlier(1e9, 1, model__standardize=False, model__penalty="l2"),
    "penalised probit": sample(model__link="probit"),
    "penalised pivot": from_arrays(X, THREE, model__penalty="l2", model__pivot="1", model__balanced=True),
    "a link that the model does not use": from_arrays(X, Y, model__link="probit", model__multiclass_for_two=True),
}


def run_script(results, path):
    """Return the script's weights, having checked that they, and its probabilities, are the app's fit."""
    script.write_script(path, results)
    theirs, fit = runpy.run_path(str(path)), results.model
    ours = fit.likelihood.probabilities(fit.problem.predictor(results.optimum.weights))
    shown = ours[fit.likelihood.outputs[0]] if fit.binary else ours.T
    np.testing.assert_allclose(theirs["probabilities"], shown, atol=1e-5)
    np.testing.assert_allclose(fit.likelihood.probabilities(fit.problem.predictor(theirs["weights"])), ours, atol=1e-5)
    return theirs["weights"].ravel()


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_script_reproduces_the_fit(name, tmp_path):
    results = solved(SCRIPTS[name])
    weights = run_script(results, tmp_path / "fit.py")
    np.testing.assert_allclose(weights, results.optimum.weights, atol=1e-3, rtol=1e-4)
    if name in BY_LIBRARY:
        assert "def newton" not in (tmp_path / "fit.py").read_text(encoding="utf-8")


def test_awkward_tables_are_reproduced_and_seldom_refused(tmp_path):
    refused = 0
    for seed in range(50):
        results = solved(having(awkward(seed), solvers__0__max_iter=1))
        if results.optimum.certain and not results.optimum.separation:
            try:
                run_script(results, tmp_path / "fit.py")
            except InputError:
                refused += 1
    assert refused <= 1


def test_an_unknown_feature_map_is_refused(tmp_path, monkeypatch):
    class Splines(Polynomial):
        label = "Spline"

    monkeypatch.setitem(FEATURE_MAPS, "splines", Splines)
    with pytest.raises(InputError, match="Spline features"):
        script.write_script(tmp_path / "fit.py", solved(sample(model__features="splines")))
    assert not list(tmp_path.iterdir())


def test_a_script_that_would_disagree_is_not_written(tmp_path):
    results = solved(sample(model__link="probit"))
    results.optimum.weights[0] += 0.01
    with pytest.raises(InputError, match="would print other"):
        script.write_script(tmp_path / "fit.py", results)
    assert not list(tmp_path.iterdir())
