"""The numbers, against statsmodels, scikit-learn and plain integration."""

from dataclasses import replace
from dataclasses import replace as replace_fields

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.special import expit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

from logreg_gui.analysis.derived import NAIVE_BAYES, PATH, POSTERIOR, PREDICTION, PULLS, QUALITY, SVM
from logreg_gui.analysis.slices import Slice
from logreg_gui.analysis.splits import shuffled_ranks
from logreg_gui.engine.features import FEATURE_MAPS
from logreg_gui.engine.likelihoods import softmax
from logreg_gui.export import report
from logreg_gui.scene import edits
from tests.scenes import analysed, arrays, from_arrays, having, inferred, preset, sample, solved, standardised

TIGHT = {"tol": 1e-12, "max_iter": 100_000}
close = np.testing.assert_allclose


@pytest.mark.parametrize("link", ["Logit", "Probit", "CLogLog"])
def test_the_table_matches_statsmodels(link):
    scene = preset("penguins", model__link=link.lower(), data__inputs=("bill_depth_mm", "body_mass_g", "species"))
    results = solved(scene)
    (x, y), table = arrays(results), inferred(results)
    x, family = sm.add_constant(x), sm.families.Binomial(getattr(sm.families.links, link)())
    theirs = sm.GLM(y, x, family).fit(tol=1e-13)
    assert results.model.features.names[3:] == ["species=Chinstrap", "species=Gentoo"]
    assert (len(y), results.model.dataset.dropped) == (333, 11)
    close(table.estimates[0], theirs.params, rtol=1e-5)
    close(table.errors[0], theirs.bse, rtol=1e-5)
    close(table.wald_p[0], theirs.pvalues, rtol=1e-3)
    close(np.vstack(replace_fields(table, profile_interval=None).interval).T, theirs.conf_int(), rtol=1e-4)
    for j, ends in enumerate(np.vstack(table.interval).T):
        held = [sm.GLM(y, np.delete(x, j, axis=1), family, offset=end * x[:, j]).fit(tol=1e-13) for end in ends]
        close([fit.deviance - theirs.deviance for fit in held], 3.841459, rtol=1e-5)
    close([table.deviance, table.null_deviance, table.aic], [theirs.deviance, theirs.null_deviance, theirs.aic])
    assert table.pseudo_r2 == pytest.approx(theirs.pseudo_rsquared("mcf"))
    dropped = [sm.GLM(y, np.delete(x, j, axis=1), family).fit(tol=1e-13).deviance for j in range(1, 5)]
    close(table.ratio_p[0, 1:], stats.chi2.sf(np.array(dropped) - theirs.deviance, 1), rtol=1e-5)


def test_polynomial_coefficients_are_in_the_datas_units():
    results = solved(sample("moons", 200, 0.5, model__features="poly", model__penalty="none"))
    x, y = arrays(results)
    theirs = sm.Logit(y, PolynomialFeatures(3).fit_transform(x)).fit(disp=False)
    close(inferred(results).estimates[0], theirs.params, rtol=1e-6)
    close(inferred(results).errors[0], theirs.bse, rtol=1e-6)


def test_pivot_matches_statsmodels_and_softmax_is_the_same_model():
    scene = sample("three-blobs", 120, 0.5, model__penalty="none")
    pivot, symmetric = solved(having(scene, model__multiclass="pivot")), inferred(solved(scene))
    (x, y), table = arrays(pivot), inferred(pivot)
    theirs = sm.MNLogit(y, sm.add_constant(x)).fit(disp=False)
    close(table.estimates, theirs.params.T, rtol=1e-6)
    close(table.errors, theirs.bse.T, rtol=1e-6)
    close([table.aic, symmetric.aic], theirs.aic)
    close(symmetric.estimates[1:] - symmetric.estimates[0], table.estimates, rtol=1e-6)
    without = sm.MNLogit(y, sm.add_constant(x[:, 1])).fit(disp=False)
    close(table.ratio_p[:, 1], stats.chi2.sf(2 * (theirs.llf - without.llf), 2), rtol=1e-5)


def test_class_weights_get_sandwich_errors_and_no_likelihood_tests():
    results = solved(sample("imbalanced", 200, model__balanced=True, model__penalty="none"))
    (x, y), table = arrays(results), inferred(results)
    family, counts = sm.families.Binomial(), len(y) / (2 * np.bincount(y)[y])
    theirs = sm.GLM(y, sm.add_constant(x), family, var_weights=counts).fit(cov_type="HC0", tol=1e-13)
    close(table.estimates[0], theirs.params, rtol=1e-6)
    close(table.errors[0], theirs.bse, rtol=1e-6)
    assert table.aic is None and table.ratio_p is None


@pytest.mark.parametrize(
    ("scene", "headings"),
    [
        (sample(), ["estimate", "odds ratio"]),
        (sample("separable", model__penalty="none"), ["estimate"]),
        (
            sample(model__penalty="none", model__link="probit"),
            ["estimate", "std. error", "z", "Wald p", "LR p", "lower", "upper"],
        ),
        (sample(model__features="poly"), ["estimate", "standardised"]),
    ],
)
def test_no_invalid_figure_is_shown(scene, headings):
    table = inferred(solved(scene))
    assert list(report.coefficient_columns(table)) == headings
    assert table.notes


def test_the_plain_sentence():
    sentence = report.odds_sentence(inferred(solved(preset("study-hours"))), "pass")
    assert sentence == "One more unit of hours multiplies the odds of pass = 1 by 4.5."


@pytest.mark.parametrize("multiclass", ["softmax", "ovr"])
def test_many_classes_match_scikit_learn(multiclass):
    results = solved(preset("iris", model__penalty="l2", model__multiclass=multiclass, model__standardize=False))
    x, y = arrays(results)
    fits = [
        LogisticRegression(solver="newton-cg", **TIGHT).fit(x, t)
        for t in ([y] if multiclass == "softmax" else y == np.c_[:3])
    ]
    theirs = np.vstack([np.column_stack([fit.intercept_, fit.coef_]) for fit in fits])
    close(results.model.coefficients(results.run.weights[-1]), theirs, rtol=1e-5)


def test_rbf_features_are_exact_kernel_logistic_regression():
    results = solved(sample("circles", 80, model__features="rbf", model__strength=0.5, model__settings={"gamma": 2.0}))
    x, y = arrays(results)
    kernel = metrics.pairwise.rbf_kernel(standardised(x), gamma=2.0)
    root = np.linalg.cholesky(kernel + 1e-12 * np.eye(80))
    theirs = LogisticRegression(C=2, solver="newton-cg", **TIGHT).fit(root, y).decision_function(root)
    close(results.model.problem.predictor(results.optimum.weights)[0], theirs, atol=1e-5)


def test_fourier_features_approximate_the_kernel():
    results = solved(sample("circles", 50, model__features="fourier", model__settings={"waves": 500}))
    waves = results.model.problem.design[1:]
    assert (
        np.abs(waves.T @ waves - metrics.pairwise.rbf_kernel(standardised(arrays(results)[0]), gamma=1)).mean() < 0.05
    )


@pytest.mark.parametrize("features", FEATURE_MAPS)
@pytest.mark.parametrize("axes", [("body_mass_g", "bill_depth_mm"), ("species", "body_mass_g")])
def test_the_map_equals_the_model_at_each_place(features, axes):
    inputs = ("bill_depth_mm", "body_mass_g", "species", "flipper_length_mm")
    scene = preset("penguins", data__inputs=inputs, view__axes=axes, model__features=features, model__penalty="l2")
    results = solved(scene)
    x, y = (np.quantile(np.nan_to_num(scene.data.table[name].values), [0.1, 0.5, 0.9]) for name in axes)
    section = Slice(results.model, axes, edits.slice_values(scene), x, y)
    direct = results.model.predictor(
        results.optimum.weights, section.values_at(*(a.ravel() for a in np.meshgrid(x, y)))
    )
    close(section.predictor(results.optimum.weights).ravel(), direct[0], atol=1e-7)


def test_laplace_is_close_to_the_integrated_posterior():
    random = np.random.default_rng(1)
    x = random.normal(size=300)
    y = random.random(300) < expit(0.3 + x)
    posterior = solved(from_arrays(x, y, model__penalty="l2", model__standardize=False, view__bayes="plugin")).get(
        POSTERIOR
    )
    grid = np.stack(np.meshgrid(np.linspace(-1, 1.5, 120), np.linspace(0, 2.5, 120))).reshape(2, -1)
    log_density = (
        -np.logaddexp(0, -(2 * y - 1) * (grid[0, :, None] + grid[1, :, None] * x)).sum(axis=1) - grid[1] ** 2 / 2
    )
    mass = softmax(log_density)
    close(posterior.mean, grid @ mass, atol=0.03)
    close(posterior.root.T @ posterior.root, np.cov(grid, aweights=mass, ddof=0), rtol=0.04, atol=2e-4)
    for place in -4.0, 0.5, 3.0:
        exact = mass @ expit(grid[0] + grid[1] * place)
        for average in posterior.monte_carlo, posterior.moderated:
            assert average(lambda w, place=place: np.array([[w[0] + w[1] * place]]))[1, 0] == pytest.approx(
                exact, abs=0.006
            )


@pytest.mark.parametrize(
    ("link", "curve", "spread", "error"),
    [("logit", expit, 1, 0.005), ("logit", expit, 100, 0.018), ("probit", stats.norm.cdf, 3, 1e-9)],
)
def test_the_moderated_prediction_matches_quadrature(link, curve, spread, error):
    posterior = solved(sample(model__link=link, view__bayes="plugin")).get(POSTERIOR)
    means, nodes = np.linspace(-5, 5, 81) * max(spread, 2), np.linspace(-8, 8, 4001)
    exact = np.trapezoid(curve(means[:, None] + spread * nodes) * stats.norm.pdf(nodes), nodes)
    posterior = replace(posterior, mean=np.array([1.0, 0.0]), root=np.array([[0.0, spread]]))
    close(posterior.average(lambda w: (w[0] * means + w[1])[None], "moderated")[1], exact, atol=error, rtol=0)


@pytest.mark.parametrize(
    "scene",
    [
        sample(model__link="cloglog"),
        *(sample("three-blobs", 30, model__multiclass=m) for m in ("softmax", "pivot", "ovr")),
    ],
)
def test_without_a_moderated_formula_the_prediction_is_monte_carlo(scene):
    sampled, asked = (solved(having(scene, view__bayes=kind)).get(PREDICTION) for kind in ("montecarlo", "moderated"))
    close(asked.probabilities, sampled.probabilities)


def test_the_control_offers_the_moderated_map_only_where_it_is_in_force(open_window):
    user = open_window(sample(view__bayes="moderated", model__link="cloglog"))
    user.press("Compare settings")
    control = user.find("Laplace")
    assert (control.currentText(), control.findText("Moderated map")) == ("Monte Carlo map", -1)
    user.press("Model settings")
    user.choose("Link", "Probit")
    assert control.currentText() == "Moderated map"


def test_laplace_needs_a_smooth_prior_or_one_optimum():
    for scene in sample(model__penalty="l1"), sample("separable", model__penalty="none"):
        assert solved(having(scene, view__bayes="plugin")).get(POSTERIOR) is None


def test_naive_bayes_matches_scikit_learn_and_is_linear_with_shared_variances():
    results = solved(preset("iris", model__penalty="l2", view__naive_bayes="separate"))
    x, y = arrays(results)
    close(softmax(results[NAIVE_BAYES].log_scores(x.T)).T, GaussianNB().fit(x, y).predict_proba(x), atol=1e-6)
    shared = solved(sample(view__naive_bayes="shared")).get(NAIVE_BAYES)
    close(np.diff(np.diff(shared.log_scores(np.outer([1, 2], np.arange(5.0))), axis=0), 2), 0, atol=1e-9)


@pytest.mark.parametrize(("features", "balanced"), [("linear", False), ("poly", True), ("rbf", False)])
def test_the_svm_matches_scikit_learn(features, balanced):
    scene = sample(
        "imbalanced", 120, model__features=features, model__balanced=balanced, view__svm=True, view__svm_strength=0.5
    )
    results = solved(scene)
    design, y = results.model.problem.design, arrays(results)[1]
    theirs = SVC(C=2, kernel="linear", tol=1e-9, class_weight="balanced" if balanced else None).fit(design[1:].T, y)
    close(results[SVM].weights @ design, theirs.decision_function(design[1:].T), atol=2e-3)
    assert set(results[SVM].support) == set(theirs.support_)


def test_pull_is_the_residual():
    results = solved(sample(view__pull=True))
    x, y = arrays(results)
    theirs = LogisticRegression(**TIGHT).fit(standardised(x), y).predict_proba(standardised(x))[:, 1]
    close(results[PULLS].force, np.abs(y - theirs), atol=1e-6)


def test_the_lambda_path_and_its_cross_validation_match_scikit_learn():
    results = analysed(sample("blobs", 100, look__tab="sweep"))
    (x, y), path = arrays(results), results.get(PATH)
    folds = PredefinedSplit(shuffled_ranks(results.model.dataset.train, 2) % 5)
    for k in range(0, len(path.strengths), 6):
        # The pipeline learns its scaling inside each fold, as ours must.
        model = make_pipeline(
            StandardScaler(), LogisticRegression(C=1 / path.strengths[k], solver="newton-cholesky", tol=1e-10)
        )
        close(path.weights[k], model.fit(x, y)[-1].coef_[0], atol=1e-6)
        assert path.loss[k] == pytest.approx(
            -cross_val_score(model, x, y, cv=folds, scoring="neg_log_loss").mean(), abs=1e-6
        )


def test_scores_match_scikit_learn_and_learn_from_training_rows_only():
    results = analysed(
        preset("election", model__penalty="l2", model__holdout=0.3, view__threshold=0.4, look__tab="quality")
    )
    quality, test = results.get(QUALITY), results.model.dataset.test
    model = make_pipeline(StandardScaler(), LogisticRegression(**TIGHT)).fit(*arrays(results))
    p, scores = model.predict_proba(test.values.T)[:, 1], quality.scores["Logistic"][1]
    assert (scores.confusion == metrics.confusion_matrix(test.labels, p > 0.4)).all()
    assert scores.log_loss == pytest.approx(metrics.log_loss(test.labels, p))
    assert quality.roc[2] == pytest.approx(metrics.roc_auc_score(test.labels, p))


def test_the_hold_out_is_stratified_and_it_and_the_kernel_centres_stay_put():
    scene = sample("imbalanced", 700, model__holdout=0.2, model__features="rbf", model__standardize=False)
    before = solved(scene).model
    after = solved(edits.add_points(scene, np.linspace(0, 1, 20), np.zeros(20), 1)).model
    assert np.bincount(before.dataset.test.labels).tolist() == [126, 14]
    assert set(before.dataset.test.ids) < set(after.dataset.test.ids)
    assert len(after.dataset.test) - len(before.dataset.test) in (3, 4, 5)
    old, new = ({*map(tuple, fit.features.basis.centres.T)} for fit in (before, after))
    assert old <= new
    assert not old & {*map(tuple, before.dataset.test.values.T)}
