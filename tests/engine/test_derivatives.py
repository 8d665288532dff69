import numpy as np
import pytest
from scipy import stats

from logreg_gui.engine.links import LINKS
from tests.scenes import sample, solved

MODELS = {
    "logit": ("blobs", {}),
    "probit": ("blobs", {"model__link": "probit"}),
    "cloglog": ("blobs", {"model__link": "cloglog"}),
    "weighted": ("imbalanced", {"model__balanced": True}),
    "softmax": ("three-blobs", {}),
    "pivot": ("three-blobs", {"model__multiclass": "pivot", "model__pivot": "B"}),
    "ovr": ("three-blobs", {"model__multiclass": "ovr"}),
}


@pytest.mark.parametrize("model", MODELS)
def test_derivatives_match_finite_differences(model):
    name, changes = MODELS[model]
    problem = solved(sample(name, **changes)).model.problem
    w, h = np.random.default_rng(0).normal(0, 0.6, problem.size), 1e-5
    point = problem.at(w, hessian=True)
    pairs = [(problem.at(w + h * e), problem.at(w - h * e)) for e in np.eye(problem.size)]
    np.testing.assert_allclose(point.gradient, [(a.objective - b.objective) / (2 * h) for a, b in pairs], atol=1e-6)
    np.testing.assert_allclose(point.hessian, [(a.gradient - b.gradient) / (2 * h) for a, b in pairs], atol=1e-6)


@pytest.mark.parametrize(
    ("name", "law"), [("logit", stats.logistic), ("probit", stats.norm), ("cloglog", stats.gumbel_l)]
)
def test_links_are_exact_in_the_tails(name, law):
    link, z = LINKS[name], np.array([-300, -40, -8, -0.3, 0, 0.5, 3, 6.0])
    np.testing.assert_allclose(link.loss(z, 1.0), -law.logcdf(z), rtol=1e-11, atol=1e-16)
    np.testing.assert_allclose(link.loss(z, -1.0), -law.logsf(z), rtol=1e-11)
    np.testing.assert_allclose(link.derivatives(z, 1.0)[1], -np.exp(law.logpdf(z) - law.logcdf(z)), rtol=1e-9)
    assert link.predictor(0.3) == pytest.approx(law.ppf(0.3))
    assert np.isfinite(link.derivatives(np.array([-1e5, 1e5]), 1.0)).all()


def test_blocks_of_rows_add_up_to_the_whole():
    problem = solved(sample("imbalanced", 50_000, model__balanced=True)).model.problem
    w = np.array([0.3, -1.0, 2.0])
    assert len(problem.blocks) > 1
    expected = problem.row_weights @ np.logaddexp(0, -problem.targets[0] * (w @ problem.design))
    assert problem.at(w).nll == pytest.approx(expected, rel=1e-12)
