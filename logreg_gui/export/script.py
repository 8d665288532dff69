"""A short Python script that reproduces a fit with statsmodels or scikit-learn.

Users' text enters it only through repr(), so it stays text.
"""

from pathlib import Path
from pprint import pformat

import numpy as np

from logreg_gui.analysis.fit import Fit
from logreg_gui.analysis.results import Results
from logreg_gui.engine.features import Fourier, Polynomial, RadialBasis
from logreg_gui.limits import InputError
from logreg_gui.scene.files import atomic
from logreg_gui.scene.scene import Model
from logreg_gui.scene.sources import describe_edits

MOST_INLINE = 5_000  # numbers; a larger table goes in a file beside the script
GLM_LINKS = {"logit": "Logit", "probit": "Probit", "cloglog": "CLogLog"}


def write_script(path: Path, results: Results) -> None:
    fit, optimum, model = results.fit, results.optimum, results.scene.model
    assert fit is not None and optimum is not None
    if optimum.separation or not optimum.certain:
        raise InputError("This model has no optimum that can be found, so there is no fit to reproduce. Add a penalty.")
    fitting, train = _fitting(fit, model), fit.dataset.train
    rows = np.column_stack([train.values.T, train.labels])
    if rows.size <= MOST_INLINE:
        loading = "rows = np.array([\n" + "".join(f"    {row},\n" for row in rows.tolist()) + "])"
    else:
        beside = path.with_name(f"{path.name}.csv")
        with atomic(beside) as file:
            np.savetxt(file, rows, "%.17g", ",")
        loading = f"rows = np.loadtxt(Path(__file__).with_name({beside.name!r}), delimiter=',')"
    edits = describe_edits(results.scene.data)
    converts = model.standardize and fit.features.has_units and fit.problem.shape[1] <= 12
    lines = [
        '"""A fit from logreg-gui, reproduced. It prints the weights of the terms as fitted, and the probabilities."""',
        "",
        *["from pathlib import Path", ""] * (rows.size > MOST_INLINE),
        "import numpy as np",
        "",
        f"inputs = {list(fit.dataset.inputs(train).names)!r}",
        f"classes = {list(fit.dataset.class_names)!r}",
        *[f"# The data were edited by hand: {edits}."] * bool(edits),
        "# The training rows: the inputs, then the position of the class.",
        loading,
        "X, y = rows[:, :-1], rows[:, -1].astype(int)",
        "",
        *_features(fit, model),
        "",
        *fitting,
        "",
        "print('weights:', weights.tolist())",
        *[f"print('in the units of the data:', (weights @ {_array(fit.features.to_data_units)}).tolist())"] * converts,
        "print('probabilities of the first rows:', probabilities[:3].tolist())",
    ]
    with atomic(path) as file:
        file.write(("\n".join(lines) + "\n").encode())


def _array(values: np.ndarray) -> str:
    return f"np.array({pformat(values.tolist(), width=110, compact=True)})"


def _features(fit: Fit, model: Model) -> list[str]:
    basis, lines = fit.features.basis, list[str]()
    scale = f"X = StandardScaler(with_mean={model.intercept}).fit_transform(X)"
    if model.standardize:
        lines += "from sklearn.preprocessing import StandardScaler", scale
    if isinstance(basis, RadialBasis):
        return [
            *lines,
            "from scipy.spatial.distance import cdist",
            f"centres = {'X' if basis.centres.shape[1] == fit.problem.rows else _array(basis.centres.T)}",
            f"values, vectors = np.linalg.eigh(np.exp(-{basis.gamma!r} * cdist(centres, centres, 'sqeuclidean')))",
            "kept = values > 1e-12 * values.max()",
            "root = vectors[:, kept] / np.sqrt(values[kept]) @ vectors[:, kept].T",
            f"X = np.exp(-{basis.gamma!r} * cdist(X, centres, 'sqeuclidean')) @ root  # Nyström features",
        ]
    if isinstance(basis, Fourier):
        waves = f"frequencies = {_array(basis.frequencies)}", f"phases = {_array(basis.phases[:, 0])}"
        return [*lines, *waves, "X = np.sqrt(2 / len(phases)) * np.cos(X @ frequencies.T + phases)"]
    if isinstance(basis, Polynomial) and not fit.features.linear:
        lines.append(f"monomials = {pformat([list(m) for m in basis.monomials], width=110, compact=True)}")
        lines += [
            "X = np.column_stack([X[:, factors].prod(axis=1) for factors in monomials])",
            *[scale] * model.standardize,
        ]
    return lines


def _fitting(fit: Fit, model: Model) -> list[str]:
    outputs, classes = fit.likelihood.outputs, fit.likelihood.classes
    pivot = not fit.binary and len(outputs) < classes
    linked = fit.binary and model.link != "logit"
    lacking = {
        f"a penalised {model.link} model": linked and model.lam,
        "a penalised or class-weighted pivot model": pivot and (model.lam or model.balanced),
        "a penalised softmax of two classes": classes == 2 and fit.likelihood.shift_invariant and model.lam,
    }
    for kind, applies in lacking.items():
        if applies:
            raise InputError(
                f"Neither scikit-learn nor statsmodels fits {kind} exactly, so there is no script to write."
            )
    counts = "len(y) / (len(classes) * np.bincount(y)[y])" if model.balanced else "None"
    constant = ["X = np.column_stack([np.ones(len(X)), X])"] * model.intercept
    if fit.binary and not model.lam:
        return [
            "import statsmodels.api as sm",
            *constant,
            f"family = sm.families.Binomial(sm.families.links.{GLM_LINKS[model.link]}())",
            f"fit = sm.GLM((y == {outputs[0]}) * 1.0, X, family, var_weights={counts}).fit(tol=1e-12, maxiter=500)",
            "weights, probabilities = fit.params[None], fit.predict()  # of " + repr(fit.output_names[0]),
        ]
    if pivot:
        order = [*set(range(classes)) - set(outputs), *outputs]
        return [
            "import statsmodels.api as sm",
            *constant,
            f"position = np.argsort({order})  # the pivot comes first",
            "fit = sm.MNLogit(position[y], X).fit(method='newton', maxiter=500, disp=False)",
            "weights, probabilities = fit.params.T, fit.predict()[:, position]",
        ]
    solver = "saga" if model.lam and model.l1_share else "newton-cg"
    strength = f"dict(alpha={model.lam!r}) if is_new else dict(C={repr(1 / model.lam) if model.lam else 'np.inf'})"
    settings = f"l1_ratio={model.l1_share if model.lam else 0.0!r}, fit_intercept={model.intercept}"
    targets = f"[y == k for k in {list(outputs)}]" if fit.binary or fit.one_vs_rest else "[y]"
    parts = "[fit.intercept_, fit.coef_]" if model.intercept else "[fit.coef_]"
    if fit.one_vs_rest:
        predicting = [
            "probabilities = np.column_stack([fit.predict_proba(X)[:, 1] for fit in fits])",
            "probabilities /= probabilities.sum(axis=1, keepdims=True)",
        ]
    else:
        predicting = ["probabilities = fits[0].predict_proba(X)" + f"[:, 1]  # of {fit.output_names[0]!r}" * fit.binary]
    return [
        "from sklearn.linear_model import LogisticRegression  # version 1.8 or later",
        "is_new = 'alpha' in LogisticRegression().get_params()  # 1.10 renamed 1/C to alpha",
        f"settings = {strength}",
        f"settings |= dict({settings}, solver={solver!r}, tol=1e-10, max_iter=200_000)",
        f"fits = [LogisticRegression(**settings).fit(X, target, {counts}) for target in {targets}]",
        f"weights = np.vstack([np.column_stack({parts}) for fit in fits])",
        *predicting,
    ]
