"""Odds ratios, ROC, calibration and names say what the data say."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import brentq
from scipy.special import expit
from sklearn import metrics
from sklearn.calibration import calibration_curve

from logreg_gui.analysis.derived import BEST_WEIGHTS, QUALITY
from logreg_gui.analysis.quality import assess
from logreg_gui.engine.names import distinct
from logreg_gui.engine.scores import calibration
from logreg_gui.export import report, tables
from logreg_gui.ui.pictures import charts
from logreg_gui.ui.pictures.coefficients import odds_picture
from logreg_gui.ui.plotting.marks import Markers
from logreg_gui.ui.plotting.ticks import log_axis
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import THEMES
from tests.analysis.tables import from_columns
from tests.scenes import analysed, from_arrays, having, inferred, solved

close = np.testing.assert_allclose
RANDOM = np.random.default_rng(8)
X = RANDOM.normal(size=200)
Y = RANDOM.random(200) < expit(X)


def drawn(picture, scene, tab):
    results = analysed(having(scene, look__tab=tab, look__panels=("tabs",)))
    return picture(ViewState(results.scene, results, THEMES["light"], None), 600, 300), results


@pytest.mark.parametrize("scale", [3e-7, 3.0, 3e3, 3e6, 3e9, 3e20])
def test_printed_odds_ratios_give_back_the_estimate_and_its_interval(scale):
    theirs = sm.Logit(Y, sm.add_constant(X)).fit(disp=False)

    def excess(slope):
        return 2 * (theirs.llf - sm.GLM(Y, np.ones(200), sm.families.Binomial(), offset=slope * X).fit().llf) - 3.841459

    best = theirs.params[1]
    expected = np.array([best, brentq(excess, 0, best), brentq(excess, best, 3)]) / scale
    results = solved(from_arrays(X * scale, Y))
    for heading, _, row in (
        report.coefficient_rows(inferred(results)),
        next(tables.coefficients(analysed(having(results.scene, look__tab="coefficients", look__panels=("tabs",))))),
    ):
        cells = dict(zip(heading, row))
        ratios = [float(cells[name]) for name in ("odds ratio", "2.5%", "97.5%")]
        close(np.log(ratios) / float(cells.get("per", 1)), expected, rtol=0.006)


def test_the_sentence_spells_a_small_difference_between_levels():
    town = np.repeat(["a", "b"], [2000, 2001])
    table = inferred(solved(from_columns({"town": town}, np.r_[np.arange(2000) < 1000, np.arange(2001) < 1001])))
    assert report.odds_sentence(table, "y").endswith("by 1.001.")


@pytest.mark.parametrize("standardize", [True, False])
def test_the_odds_plot_takes_a_step_that_suits_the_input(standardize):
    picture, _ = drawn(odds_picture, from_arrays(X * 3e3, Y, model__standardize=standardize), "coefficients")
    slope = sm.Logit(Y, sm.add_constant(X)).fit(disp=False).params[1]
    assert picture.axes[1].ticks == ((0, "x0, per 1000"),)
    estimates = next(mark for mark in picture.backdrop if isinstance(mark, Markers))
    assert 10 ** estimates.places[0, 0] == pytest.approx(np.exp(slope / 3))


@pytest.mark.parametrize("width", [0.2, 1e-3, 1e-6, 1e-11])
def test_ticks_near_one_say_where_they_are(width):
    places, labels = zip(*log_axis("", -width / 7, width).ticks)
    assert len(set(labels)) == len(labels) > 1
    close(np.log10([float(label) for label in labels]), places, atol=width / 1000)


@pytest.mark.parametrize(("offset", "standardize"), [(0, True), (0, False), (1.7e9, False)])
def test_rows_with_one_predictor_are_one_segment_of_the_roc_curve(offset, standardize):
    a, b = np.random.default_rng(2).integers(0, 4, (2, 200))
    y = RANDOM.random(200) < expit((a + b - 3) / 2)
    a, b, y = np.r_[a, b], np.r_[b, a], np.r_[y, y]  # by symmetry the weights are equal, and a + b ranks the rows
    results = solved(from_arrays(np.c_[a, b] + offset, y, model__standardize=standardize))
    weights = np.array([-offset * 0.6, 0.3, 0.3]) if offset else results[BEST_WEIGHTS]
    false_rate, true_rate, area = assess(results.model, weights, results.scene.view.threshold, None, None).roc
    close([false_rate, true_rate], metrics.roc_curve(y, a + b, drop_intermediate=False)[:2])
    assert area == pytest.approx(metrics.roc_auc_score(y, a + b))


def test_a_model_that_knows_nothing_has_the_diagonal():
    x = np.repeat([0.1, 0.7, 1.3, 2.9], 3)
    _, results = drawn(charts.roc_picture, from_arrays(x, np.resize([0, 0, 1], 12)), "quality")
    close(results[QUALITY].roc[:2], [[0, 1], [0, 1]])


def test_thinning_the_roc_curve_keeps_both_ends_of_a_large_tie():
    random = np.random.default_rng(3)
    x = np.r_[random.normal(size=20_000), np.zeros(5_000)]
    y = random.random(len(x)) < expit(x)
    false_rate, true_rate, _ = drawn(charts.roc_picture, from_arrays(x, y), "quality")[1][QUALITY].roc
    assert len(false_rate) <= 2000
    for called in x > 0, x >= 0:
        assert np.hypot(false_rate - called[~y].mean(), true_rate - called[y].mean()).min() < 1e-12


@pytest.mark.parametrize("intercept", [-5, 5])
def test_calibration_spreads_rare_events_over_the_plot(intercept):
    random = np.random.default_rng(4)
    x = random.normal(size=5000)
    y = random.random(5000) < expit(intercept + x / 2)
    picture, results = drawn(charts.calibration_picture, from_arrays(x, y), "quality")
    predicted, observed, counts = results[QUALITY].calibration
    theirs = sm.Logit(y, sm.add_constant(x)).fit(disp=False).predict()
    close([observed, predicted], calibration_curve(y, theirs, n_bins=10, strategy="quantile"), atol=1e-9)
    assert counts.tolist() == [500] * 10
    assert all(map(picture.frame.holds, predicted, observed))
    assert np.ptp(predicted) > picture.frame.width / 3


@pytest.mark.parametrize("sizes", [(5, 95), (95, 5), (30, 1, 69)])
def test_calibration_never_splits_a_tie(sizes):
    probability = np.repeat(np.linspace(0.1, 0.9, len(sizes)), sizes)
    assert tuple(calibration(probability, Y[:100], 10)[2]) == sizes


def test_a_column_named_like_a_term_is_marked():
    columns = {name: RANDOM.normal(size=200) for name in ("intercept", "x", "x²", "a=b", "x·a=b", "seconds")}
    scene = from_columns(
        columns | {"a": RANDOM.choice(["a", "b"], 200)}, Y, model__features="poly", model__penalty="l2"
    )
    results = solved(scene)
    names = results.model.weight_names
    assert names[:5] == ["intercept", "intercept (column)", "x", "x² (column)", "a=b (column)"]
    assert {"x²", "a=b"} < set(names) and len(set(names)) == len(names)
    assert list(report.summary(results, inferred(results), [])["coefficients"]["1"]) == names
    heading = next(tables.iterates(results))[0]
    assert len(set(heading)) == len(heading)


def test_a_marked_name_takes_no_name_in_use():
    assert distinct(["a", "a", "a (column)", "a"], {1: "column"}) == ["a", "a (2)", "a (column)", "a (3)"]
