"""The lines of an exported script that go from the terms X, the classes y and the rows' counts to the fit.

statsmodels or scikit-learn fits where it is known to reach the optimum. Elsewhere the script brings Newton's method.
"""

import inspect
from collections.abc import Callable
from pprint import pformat

import numpy as np

from logreg_gui.analysis.model import Model
from logreg_gui.engine import links
from logreg_gui.engine.arrays import Array
from logreg_gui.engine.optimum import Optimum, whitened
from logreg_gui.export import newton
from logreg_gui.limits import InputError
from logreg_gui.scene.scene import ModelSpec

# Each link's name in statsmodels, its loss, and its probability.
LINKS = {
    "logit": ("Logit", newton.logit, "special.expit(z)"),
    "probit": ("Probit", newton.probit, "special.ndtr(z)"),
    "cloglog": ("CLogLog", newton.cloglog, "-np.expm1(-np.exp(z.clip(max=300)))"),
}
CONSTANT = "X = np.column_stack([np.ones(len(X)), X])  # the intercept's term"


def array(values: Array) -> str:
    return f"np.array({pformat(values.tolist(), width=110, compact=True).replace('inf', 'np.inf')})"


def fitting(model: Model, optimum: Optimum, spec: ModelSpec, by_library: bool) -> list[str]:
    if not spec.lam:
        before, after = _change_of_terms(model, optimum)
        if spec.penalty == "firth":
            lines = _by_firth(model, optimum)
        else:
            lines = _unpenalised(model, spec) if by_library else _by_newton(model, spec)
        constant = [CONSTANT] if spec.intercept else []
        return [*constant, *before, *lines, *after]
    if by_library:
        return _by_scikit_learn(model, spec, spec.intercept)
    if not spec.intercept:
        return _by_newton(model, spec)
    return [
        "middle = np.median(X, axis=0)  # a shift changes only the intercept, and keeps the digits that matter",
        "X = X - middle",
        CONSTANT,
        *_by_newton(model, spec),
        "weights[:, 0] -= weights[:, 1:] @ middle",
        *(["weights[:, 0] -= weights[:, 0].mean()"] if model.likelihood.shift_invariant else []),
    ]


def suits_library(model: Model, optimum: Optimum, spec: ModelSpec) -> bool:
    """Tell whether a library has this model, and these data are mild enough for its solver."""
    problem, likelihood = model.problem, model.likelihood
    is_weighted, is_linked = problem.row_weights is not None, _link(model) != "logit"
    if problem.penalty.firth or (_has_pivot(model) and (spec.lam or is_weighted)):
        return False
    if spec.lam and (is_linked or (likelihood.shift_invariant and likelihood.classes == 2)):
        return False
    z = problem.predictor(optimum.weights)
    if likelihood.loss(z, problem.targets).max() > 10 or np.abs(z).max() > 100:  # they clip probabilities
        return False
    weights = optimum.weights
    if optimum.span:
        if optimum.span.condition > 1e6:
            return False
        problem = whitened(problem.standardised, optimum.span)[0]
        weights = np.linalg.lstsq(problem.design.T, z.T)[0].T.ravel()
    flat = 0
    if likelihood.shift_invariant:
        flat = int(spec.intercept) if problem.penalty.l2.any() else problem.shape[1]
    least = np.linalg.eigvalsh(problem.hessian(weights))[flat]
    difficulty = (problem.design**2).sum(axis=0).max() / max(least, 1e-100)
    if problem.penalty.has_l1:  # SAGA takes about that many passes, and stops at once if the slopes stay at zero
        pulls = problem.at(np.where(problem.penalty.l1 > 0, 0, weights)).gradient.reshape(problem.shape)
        leaves_zero = np.abs(pulls[:, spec.intercept :]).max(axis=1).min() > 3 * problem.penalty.l1.max()
        return bool(difficulty < 1e3 and leaves_zero and not is_weighted)
    return bool(difficulty < (20 if is_linked else 1e4))  # statsmodels never shortens a step


def _link(model: Model) -> str:
    """Only a yes-or-no model uses the link that the scene names."""
    [name] = (name for name, link in links.LINKS.items() if link is model.link)
    if name not in LINKS:
        raise InputError(f"A script cannot be written for the {name} link.")
    return name


def _has_pivot(model: Model) -> bool:
    return not model.binary and len(model.likelihood.outputs) < model.likelihood.classes


def _change_of_terms(model: Model, optimum: Optimum) -> tuple[list[str], list[str]]:
    """Return the lines that give an unpenalised fit well-conditioned terms, and those that convert its weights back."""
    span, scaling = optimum.span, model.problem.scaling
    assert span is not None
    before, after = list[str](), list[str]()
    if span.condition >= 100 or optimum.rank_deficient:
        rank = len(span.whitening)
        before = [
            f"# The terms are collinear, or nearly so. Fit {rank} uncorrelated combinations of them.",
            "_, sizes, directions = np.linalg.svd(X / np.sqrt(len(X)), full_matrices=False)",
            f"combinations = directions[:{rank}].T / sizes[:{rank}]",
            "X = X @ combinations",
        ]
        after = ["weights = weights @ combinations.T"]
    if scaling:
        before = [
            "# The terms' units do not change this fit. Solvers do best with standard ones.",
            f"shift = {array(scaling.centre)}",
            f"unit = {array(scaling.spread)}",
            "X = (X - shift) / unit",
            *before,
        ]
        after += "weights = weights / unit", "weights[:, 0] -= weights @ shift"
    if scaling and optimum.rank_deficient:
        idle = np.linalg.qr(scaling.weights_to_raw(span.null).T)[0]
        after += f"idle = {array(idle.T)}", "weights -= weights @ idle.T @ idle  # the shortest of the equal fits"
    return before, after


def _unpenalised(model: Model, spec: ModelSpec) -> list[str]:
    outputs = model.likelihood.outputs
    if model.binary:
        return [
            "import statsmodels.api as sm",
            f"family = sm.families.Binomial(sm.families.links.{LINKS[_link(model)][0]}())",
            f"fit = sm.GLM((y == {outputs[0]}) * 1.0, X, family, var_weights=counts).fit(tol=1e-12, maxiter=500)",
            "weights, probabilities = fit.params[None], fit.predict()",
        ]
    if _has_pivot(model):
        order = [*set(range(model.likelihood.classes)) - set(outputs), *outputs]
        return [
            "import statsmodels.api as sm",
            f"position = np.argsort({order})  # the pivot comes first",
            "fit = sm.MNLogit(position[y], X).fit(method='newton', maxiter=500, disp=False)",
            "weights, probabilities = fit.params.T, fit.predict()[:, position]",
        ]
    if model.likelihood.shift_invariant and len(outputs) == 2:
        halves = "weights = np.vstack([-weights, weights]) / 2  # a softmax of two classes shares the log-odds"
        return [*_by_scikit_learn(model, spec, intercept=False), halves]
    return _by_scikit_learn(model, spec, intercept=False)


def _by_firth(model: Model, optimum: Optimum) -> list[str]:
    """The start is given, coarsely, as the size of the predictor: it decides between minima."""
    size = float(np.abs(model.problem.predictor(optimum.weights)).max())
    return [
        "from numpy import ndarray",
        "from scipy import special",
        "",
        inspect.getsource(newton.logit),
        inspect.getsource(newton.firth),
        f"yes = y == {model.likelihood.outputs[0]}",
        "first = firth(X, yes, counts, np.zeros(X.shape[1]))",
        "# There can be a second minimum, on a steeper or a flatter fit. Start again at the size of the lowest.",
        f"weights = firth(X, yes, counts, first * {size:.3g} / (abs(X @ first).max() or 1))[None]",
        "probabilities = special.expit(X @ weights[0])",
    ]


def _by_scikit_learn(model: Model, spec: ModelSpec, intercept: bool) -> list[str]:
    solver = "saga" if spec.lam and spec.l1_share else "newton-cg"
    strength = f"dict(alpha={spec.lam!r}) if is_new else dict(C={repr(1 / spec.lam) if spec.lam else 'np.inf'})"
    settings = f"l1_ratio={spec.l1_share if spec.lam else 0.0!r}, fit_intercept={intercept}, random_state=0"
    targets = f"[y == k for k in {list(model.likelihood.outputs)}]" if model.binary or model.one_vs_rest else "[y]"
    parts = "[fit.intercept_, fit.coef_]" if intercept else "[fit.coef_]"
    if model.one_vs_rest:
        predicting = [
            "probabilities = np.column_stack([fit.predict_proba(X)[:, 1] for fit in fits])",
            "probabilities /= probabilities.sum(axis=1, keepdims=True)",
        ]
    else:
        predicting = ["probabilities = fits[0].predict_proba(X)" + ("[:, 1]" if model.binary else "")]
    return [
        "from sklearn.linear_model import LogisticRegression  # version 1.8 or later",
        "is_new = 'alpha' in LogisticRegression().get_params()  # 1.10 renamed 1/C to alpha",
        f"settings = {strength}",
        f"settings |= dict({settings}, solver={solver!r}, tol=1e-10, max_iter=200_000)",
        f"fits = [LogisticRegression(**settings).fit(X, target, counts) for target in {targets}]",
        f"weights = np.vstack([np.column_stack({parts}) for fit in fits])",
        *predicting,
    ]


def _by_newton(model: Model, spec: ModelSpec) -> list[str]:
    outputs = list(model.likelihood.outputs)
    call = "newton({}, X, y[:, None] == {}, counts, l1, l2)".format
    losses: list[Callable[..., object]]
    predicting = "special.softmax(z, axis=1)"
    if model.binary:
        _, loss, predicting = LINKS[_link(model)]
        losses, lines = [loss], [f"weights = {call(loss.__name__, outputs)}", "z = X @ weights[0]"]
    elif model.one_vs_rest:
        losses, predicting = [newton.logit], "special.softmax(special.log_expit(z), axis=1)"
        lines = [f"weights = np.vstack([{call('logit', 'k')} for k in {outputs}])", "z = X @ weights.T"]
    elif _has_pivot(model):
        [pivot] = set(range(model.likelihood.classes)) - set(outputs)
        losses = [newton.softmax, newton.pivot]
        lines = [f"weights = {call('pivot', outputs)}", f"z = np.insert(X @ weights.T, {pivot}, 0, axis=1)"]
    elif spec.lam:
        losses, lines = [newton.softmax], [f"weights = {call('softmax', outputs)}", "z = X @ weights.T"]
    else:
        losses = [newton.softmax, newton.pivot]
        lines = [
            f"weights = np.insert({call('pivot', outputs[1:])}, 0, 0, axis=0)",
            "weights -= weights.mean(axis=0)  # only differences between classes matter",
            "z = X @ weights.T",
        ]
    return [
        "# statsmodels and scikit-learn lack this model, or can stop short of its optimum on these data.",
        "from collections.abc import Callable",
        "from numpy import ndarray",
        "from scipy import linalg, special",
        "",
        "# A loss returns its value on each row, its slope in the predictor z, and square roots of its curvature.",
        *(inspect.getsource(function) for function in [*losses, newton.triangle]),
        inspect.getsource(newton.newton),
        f"penalised = np.arange(X.shape[1]) >= {int(spec.intercept)}",
        f"l1, l2 = {spec.lam * spec.l1_share!r} * penalised, {spec.lam * (1 - spec.l1_share)!r} * penalised",
        *lines,
        f"probabilities = {predicting}",
    ]
