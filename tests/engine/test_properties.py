"""What must, and must not, change the answer."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from logreg_gui.analysis.derived import LOSS_SURFACE
from logreg_gui.analysis.verdict import verdict
from logreg_gui.engine.driver import Outcome
from logreg_gui.engine.features import FEATURE_MAPS
from logreg_gui.engine.links import LINKS
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.scene.scene import PENALTIES, SolverSpec
from tests.scenes import analysed, from_arrays, inferred, preset, solved

seeds, penalties = st.integers(0, 10**6), st.sampled_from(list(PENALTIES))


def noisy(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(80, 2))
    return x, x @ [1, -0.5] + random.logistic(size=80) > 0


def coefficients(x, y, **changes):
    results = solved(from_arrays(x, y, **changes))
    assert results.outcome(results.run) is Outcome.CONVERGED
    return results.model.coefficients(results.run.weights[-1])[0]


@given(seeds, penalties)
def test_the_order_of_rows_changes_nothing(seed, penalty):
    (x, y), order = noisy(seed), np.random.default_rng(seed).permutation(80)
    both = (coefficients(x[rows], y[rows], model__penalty=penalty) for rows in (order, slice(None)))
    np.testing.assert_allclose(*both, atol=1e-7)


@given(seeds, penalties, st.integers(-60, 60), st.floats(-1e4, 1e4))
def test_other_units_rescale_the_coefficients(seed, penalty, exponent, shift):
    (x, y), unit = noisy(seed), 10.0**exponent
    b, w1, w2 = coefficients(x, y, model__penalty=penalty)
    converted = coefficients((x + np.array([shift, 0])) * [unit, 1], y, model__penalty=penalty)
    np.testing.assert_allclose(converted * [1, unit, 1], [b - w1 * shift, w1, w2], rtol=1e-6, atol=1e-6)


@given(seeds, penalties, st.sampled_from(["logit", "probit"]))
def test_swapping_the_labels_flips_the_signs(seed, penalty, link):
    x, y = noisy(seed)
    link = "logit" if penalty == "firth" else link
    first, second = (coefficients(x, labels, model__penalty=penalty, model__link=link) for labels in (y, ~y))
    np.testing.assert_allclose(first, -second, atol=1e-7)


@given(st.lists(st.tuples(st.integers(-2, 2), st.integers(-2, 2), st.booleans()), min_size=2, max_size=14))
def test_separation_agrees_with_a_plain_linear_program(rows):
    table = np.array(rows, dtype=float)
    table[:2, 2] = 0, 1
    signed = np.column_stack([np.ones(len(table)), table[:, :2]]) * (2 * table[:, 2:] - 1)
    complete = linprog(np.zeros(3), -signed, -np.ones(len(table)), bounds=(None, None)).success
    overlapping = linprog(np.zeros(len(table)), A_eq=signed.T, b_eq=np.zeros(3), bounds=(1, None)).success
    expected = "complete" if complete else None if overlapping else "quasi"
    assert solved(from_arrays(table[:, :2], table[:, 2])).optimum.separation == expected


@pytest.mark.parametrize(("gap", "expected"), [(1e-6, "complete"), (0, "quasi"), (-1e-6, None)])
def test_a_hairline_decides_separation(gap, expected):
    assert solved(from_arrays([-2, -1, 0, gap, 1, 2], [0, 0, 0, 1, 1, 1])).optimum.separation == expected


AWKWARD = {
    "identical": lambda x: 0 * x + 0.1,
    "collinear": lambda x: x[:, :1] * [1, 3] + 2,
    "huge": lambda x: x * 1e99,
    "tiny": lambda x: x * 1e-95,
    "too tiny": lambda x: x * 1e-200,
    "mixed": lambda x: x * [1e-30, 1e30],
    "far from zero": lambda x: x + 1e15,
    "one far point": lambda x: np.vstack([x[:-1], [1e40, 0]]),
}


@pytest.mark.parametrize("kind", AWKWARD)
@given(
    st.sampled_from([2, 5, 30]),
    penalties,
    *(st.sampled_from(list(table)) for table in (SOLVERS, FEATURE_MAPS, LINKS)),
    *[st.booleans()] * 3,
)
def test_awkward_points_end_in_a_named_outcome(
    kind, rows, penalty, solver, features, link, standardize, intercept, many
):
    if penalty == "firth":
        link, many = "logit", False
    model = {"penalty": penalty, "features": features, "link": link, "standardize": standardize, "intercept": intercept}
    changes = {f"model__{name}": value for name, value in model.items()}
    x, y = AWKWARD[kind](noisy(rows)[0][:rows]), np.arange(rows) % (2 + many)
    results = analysed(from_arrays(x, y, solvers=(SolverSpec(solver, max_iter=25),), **changes))
    if results.trouble:
        assert "Standardize" in str(results.trouble)
        return
    assert results.outcome(results.run) in Outcome
    assert "nan" not in verdict(results).text
    surface = results.get(LOSS_SURFACE)
    for drawn in results.run.weights, results.run.objective, surface.heights.shade, surface.paths[0].places:
        assert np.isfinite(drawn).all()


@pytest.mark.parametrize("code", [1e6, 999_999_999, 1e11])
def test_one_huge_value_on_its_own_side_changes_neither_estimates_nor_errors(code):
    x, y = noisy(1)
    clean = inferred(solved(from_arrays(x, y)))
    results = solved(from_arrays(np.vstack([x, [code, 0]]), np.append(y, True)))
    assert results.outcome(results.run) is Outcome.CONVERGED
    np.testing.assert_allclose(inferred(results).estimates, clean.estimates, atol=1e-4)
    np.testing.assert_allclose(inferred(results).errors, clean.errors, rtol=1e-3)


@pytest.mark.parametrize(("degree", "strength"), [(8, 1e-3), (10, 1.0)])
def test_an_optimum_that_rounding_hides_is_not_claimed(degree, strength):
    model = {
        "features": "poly",
        "settings": {"degree": degree},
        "penalty": "l2",
        "strength": strength,
        "standardize": False,
    }
    results = solved(preset("cancer", **{f"model__{name}": value for name, value in model.items()}))
    if results.outcome(results.run) is Outcome.CONVERGED:
        assert results.run.objective.min() == pytest.approx(results.model.problem.at(results.optimum.weights).objective)
    else:
        assert verdict(results).remedy.label == "Standardize"
