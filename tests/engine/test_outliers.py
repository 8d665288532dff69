import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import minimize
from scipy.special import expit

from tests.export.awkward import awkward
from tests.scenes import from_arrays, solved


@pytest.mark.parametrize("far", [1e4, 1e7, 1e10])
@pytest.mark.parametrize("standardize", [True, False])
def test_a_far_row_on_its_own_side_changes_nothing(far, standardize):
    random = np.random.default_rng(0)
    x = random.normal(size=(80, 2))
    y = random.random(80) < expit(x @ [1, -1])
    theirs = sm.Logit(y, sm.add_constant(x)).fit(disp=False)
    results = solved(from_arrays(np.vstack([x, [far, 0]]), np.append(y, True), model__standardize=standardize))
    assert results.optimum.certain and not results.optimum.separation
    np.testing.assert_allclose(results.model.coefficients(results.optimum.weights)[0], theirs.params, rtol=1e-4)


@pytest.mark.parametrize("seed", [338, 413, 1425, 1491, 1648, 1873])
def test_no_descent_from_a_certain_optimum_gets_lower(seed):
    results = solved(awkward(seed))
    problem, optimum = results.model.problem, results.optimum
    typical = np.median(np.abs(problem.design - np.median(problem.design, axis=1, keepdims=True)), axis=1)
    units = np.tile(1 / np.where(typical > 0, typical, 1), problem.shape[0])
    found = minimize(
        lambda move: problem.at(optimum.weights + move * units).objective,
        np.zeros(problem.size),
        method="Powell",
        options={"maxfev": 1500},
    )
    assert optimum.certain and found.fun > optimum.objective * (1 - 1e-5)
