"""The data sheet's figures, the probe's interval and the scores on a second table, against statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.metrics import log_loss, roc_auc_score

from logreg_gui.analysis.derived import BEST_WEIGHTS, DIAGNOSTICS, UNCERTAINTY, WITH_ALL_ROWS
from logreg_gui.analysis.probe import log_odds_intervals, spelled_chance
from logreg_gui.analysis.results import Request, fitted
from logreg_gui.analysis.scoring import score_table
from logreg_gui.data.reading import read_text
from logreg_gui.limits import InputError
from logreg_gui.scene import files
from logreg_gui.scene.rows import leave_out
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.sources import table_data, with_table
from tests.scenes import having, preset

LINKS = {"logit": sm.families.links.Logit, "probit": sm.families.links.Probit, "cloglog": sm.families.links.CLogLog}


def columns(scene, *names):
    return np.column_stack([scene.data.table[name].values for name in names])


def assert_like(found, fit, rows=slice(None)):
    influence = fit.get_influence(observed=False)
    np.testing.assert_allclose(found.probabilities[1, rows], fit.fittedvalues, rtol=1e-5)
    np.testing.assert_allclose(found.residuals[rows], fit.resid_deviance, rtol=1e-5)
    np.testing.assert_allclose(found.leverage[rows], influence.hat_matrix_diag, rtol=1e-5)
    np.testing.assert_allclose(found.cook[rows], influence.cooks_distance[0], rtol=1e-4)


def diagnosed(scene, **changes):
    return fitted(Request(having(scene, look__sheet=True, **changes), (DIAGNOSTICS,)))[DIAGNOSTICS]


@pytest.mark.parametrize(("link", "standardize"), [("logit", True), ("probit", False), ("cloglog", True)])
def test_each_rows_figures(link, standardize):
    scene = preset("election")
    x, y = sm.add_constant(columns(scene, *scene.data.inputs)), columns(scene, "vote")
    fit = sm.GLM(y, x, sm.families.Binomial(LINKS[link]())).fit(tol=1e-13)
    assert_like(diagnosed(scene, model__link=link, model__standardize=standardize), fit)


def test_a_line_of_successes_and_failures_has_the_binomial_figures():
    scene = preset("beetles")
    counts = scene.data.row_counts.reshape(-1, 2)[:, ::-1]
    fit = sm.GLM(counts, sm.add_constant(columns(scene, "log_dose")[::2]), sm.families.Binomial()).fit(tol=1e-13)
    assert_like(diagnosed(scene), fit, slice(1, None, 2))


def test_two_classes_as_a_softmax_have_the_same_influence():
    scene = preset("challenger")
    binary, softmax = diagnosed(scene), diagnosed(scene, model__multiclass="softmax", model__multiclass_for_two=True)
    np.testing.assert_allclose([softmax.leverage, softmax.cook], [binary.leverage, binary.cook], rtol=1e-5)


def test_rows_that_are_left_out_stay_in_the_table_and_the_file():
    scene = preset("challenger")
    x, y = sm.add_constant(columns(scene, "temperature_f")), columns(scene, "damage")
    without = files.decode(files.encode(leave_out(scene, np.array([3, 20]))), "saved")
    results = fitted(Request(without, (WITH_ALL_ROWS,)))
    whole, kept = results[WITH_ALL_ROWS], np.delete(np.arange(23), [3, 20])
    assert len(without.data.table) == 23
    for model, weights, rows in (results.model, results[BEST_WEIGHTS], kept), (whole.model, whole.optimum.weights, ...):
        np.testing.assert_allclose(model.coefficients(weights)[0], sm.Logit(y[rows], x[rows]).fit(disp=0).params, 1e-6)


def test_the_probes_interval_with_three_classes_is_the_delta_method():
    scene = having(preset("wine"), look__probe=True)
    known, at = fitted(Request(scene, (UNCERTAINTY,)))[UNCERTAINTY], np.array([1, 13.0, 2.0])
    fit = sm.MNLogit(columns(scene, "cultivar")[:, 0], sm.add_constant(columns(scene, *scene.data.inputs))).fit(disp=0)
    scores = np.append(0, at @ fit.params)
    rivals = np.exp(scores[[0, 2]]) / np.exp(scores[[0, 2]]).sum()
    slope = np.append(at, -rivals[1] * at)
    centre, error = scores[1] - np.logaddexp(scores[0], scores[2]), np.sqrt(slope @ fit.cov_params() @ slope)
    np.testing.assert_allclose(
        log_odds_intervals(known, at[1:, None])[1], centre + 1.96 * error * np.array([-1, 1]), 1e-3
    )


@pytest.mark.parametrize(
    ("log_odds", "text"), [(0, "0.500"), (7.85, "0.9996"), (-7.85, "0.00039"), (40, "1 − 4e-18"), (-900, "almost 0")]
)
def test_no_probability_reads_as_certain(log_odds, text):
    assert spelled_chance(log_odds) == text


def test_a_second_table_is_matched_by_name_and_what_cannot_be_scored_is_named():
    cells = "".join(f"{'abc'[k % 3]},{k % 7},{'yes' if k * k % 5 + k % 7 > 4 else 'no'}\n" for k in range(60))
    data = table_data(read_text("town,dose,ill\n" + cells), "first", "ill", ["town", "dose"])
    results = fitted(Request(with_table(Scene(data), data)))

    def score(text):
        return score_table(results.model, results[BEST_WEIGHTS], 0.5, data, read_text(text))

    scored = score("ill,Dose,town\nyes,5,c\nno,1,b\nno,6,b\nyes,2,z\nno,,b\nmaybe,3,c\n")
    x = np.column_stack([np.ones(60), np.arange(60) % 3 == 1, np.arange(60) % 3 == 2, np.arange(60) % 7])
    expected = sm.Logit(data.table["ill"].values, x).fit(disp=0).predict([[1, 0, 1, 5], [1, 1, 0, 1], [1, 1, 0, 6]])
    np.testing.assert_allclose(scored.probabilities[1, :3], expected, rtol=1e-6)
    assert np.isnan(scored.probabilities[1]).tolist() == [False, False, False, True, True, False]
    assert scored.scores.log_loss == pytest.approx(log_loss([1, 0, 0], expected))
    assert scored.auc == roc_auc_score([1, 0, 0], expected)
    assert all(word in " ".join(scored.notes) for word in ("town = 'z'", "1 row with a missing input", "'maybe'"))
    assert score("town,dose\na,1\nb,2\n").scores is None
    with pytest.raises(InputError, match="no column 'dose'"):
        score("town,ill\na,yes\nb,no\n")
