"""A short Python script that reproduces a fit.

Users' text enters it only through repr(), so it stays text.
"""

from collections.abc import Callable
from pathlib import Path
from pprint import pformat
from typing import Any

import numpy as np

from logreg_gui.analysis.model import Model
from logreg_gui.analysis.results import Results
from logreg_gui.engine.arrays import Matrix
from logreg_gui.engine.features import Basis, Fourier, Linear, Polynomial, RadialBasis
from logreg_gui.engine.optimum import Optimum
from logreg_gui.engine.rounding import without_noise
from logreg_gui.engine.scaling import Scaling
from logreg_gui.engine.terms import Terms, Transform
from logreg_gui.export.script_fitting import array, fitting, suits_library
from logreg_gui.limits import InputError
from logreg_gui.scene.originals import describe_edits
from logreg_gui.scene.scene import ModelSpec
from logreg_gui.scene.writing import atomic

MOST_INLINE = 5_000  # numbers; a larger table goes in a file beside the script
AGREEMENT = 1e-5  # between the script's probabilities and the app's


def write_script(path: Path, results: Results) -> None:
    model, optimum, spec = results.model, results.optimum, results.scene.model
    assert model is not None and optimum is not None
    if optimum.separation or not optimum.certain:
        raise InputError("This model has no optimum that can be found, so there is no fit to reproduce. Add a penalty.")
    by_library = suits_library(model, optimum, spec)
    computing = [*_unpacking(model, spec), *_terms(model, spec), "", *fitting(model, optimum, spec, by_library)]
    train = model.dataset.train
    rows = np.column_stack(
        [without_noise(train.values).T, train.labels, *([] if train.counts is None else [train.counts])]
    )
    if not by_library:
        _check(computing, rows, model, optimum)
    if rows.size <= MOST_INLINE:
        loading = "rows = np.array([\n" + "".join(f"    {row},\n" for row in rows.tolist()) + "])"
    else:
        beside = path.with_name(f"{path.name}.csv")
        with atomic(beside) as file:
            np.savetxt(file, rows, "%.17g", ",")
        loading = f"rows = np.loadtxt(Path(__file__).with_name({beside.name!r}), delimiter=',')"
    edits = describe_edits(results.scene.data)
    converts = spec.standardize and model.features.has_units and model.problem.shape[1] <= 12
    lines = [
        '"""A fit from logreg-gui, reproduced. It prints the weights of the terms as fitted, and the probabilities."""',
        "",
        *(["from pathlib import Path", ""] if rows.size > MOST_INLINE else []),
        "import numpy as np",
        "",
        f"inputs = {list(model.dataset.inputs(train).names)!r}",
        *([f"terms = {model.features.basis.names!r}"] if isinstance(model.features.basis, Terms) else []),
        f"classes = {list(model.dataset.class_names)!r}",
        *([f"# The data were edited by hand: {edits}."] if edits else []),
        "# The training rows: the inputs, the position of the class, and any count.",
        loading,
        *computing,
        "",
        *([f"# The probabilities are those of {model.output_names[0]!r}."] if model.binary else []),
        "print('weights:', weights.tolist())",
        *(
            [f"print('in the units of the data:', (weights @ {array(model.features.to_data_units)}).tolist())"]
            if converts
            else []
        ),
        "print('probabilities of the first rows:', probabilities[:3].tolist())",
    ]
    with atomic(path) as file:
        file.write(("\n".join(lines) + "\n").encode())


def _check(computing: list[str], rows: Matrix, model: Model, optimum: Optimum) -> None:
    """Run the lines that need only NumPy and SciPy. They hold numbers and our own code, and no text of the user's."""
    names: dict[str, Any] = {"np": np, "rows": np.ascontiguousarray(rows)}
    ours = model.likelihood.probabilities(model.problem.predictor(optimum.weights))
    ours = ours[model.likelihood.outputs[0]] if model.binary else ours.T
    try:
        with np.errstate(all="ignore"):
            exec("\n".join(computing), names)
        agrees = np.abs(names["probabilities"] - ours).max() <= AGREEMENT
    except ValueError:  # SciPy met an overflow
        agrees = False
    if not agrees:
        raise InputError(
            "This fit is so sensitive that a script would print other probabilities. "
            "Remove extreme values or nearly equal inputs, or use Standardize and a stronger penalty."
        )


def _unpacking(model: Model, spec: ModelSpec) -> list[str]:
    """Every way of fitting takes the rows' weights from `counts`."""
    if model.problem.counts is None:
        lines = ["X, y, counts = rows[:, :-1], rows[:, -1].astype(int), np.ones(len(rows))"]
    else:
        lines = ["X, y, counts = rows[:, :-2], rows[:, -2].astype(int), rows[:, -1]"]
    weighing = f"counts.sum() / ({model.likelihood.classes} * np.bincount(y, counts)[y])"
    if spec.balanced:
        lines.append(f"counts = counts * {weighing}  # every class weighs the same")
    return lines


def _terms(model: Model, spec: ModelSpec) -> list[str]:
    features = model.features
    expand = EXPANSIONS.get(type(features.basis))
    if expand is None:
        raise InputError(f"A script cannot be written for {features.basis.label} features.")
    scales_inputs = spec.standardize and not isinstance(features.basis, Terms)
    lines = _standardising(features.input_scaling, "inputs") if scales_inputs else []
    lines += expand(features.basis, model.problem.rows)
    if features.term_scaling:
        centre, spread = features.term_scaling.centre, features.term_scaling.spread
        lines += _standardising(Scaling(centre[spec.intercept :], spread[spec.intercept :]), "terms")
    return lines


def _standardising(scaling: Scaling, what: str) -> list[str]:
    return [
        "",
        f"# Standardise the {what}.",
        f"centre = {array(scaling.centre)}",
        f"spread = {array(scaling.spread)}",
        "X = (X - centre) * (1 / spread)",
    ]


def _monomials(basis: Polynomial, rows: int) -> list[str]:
    return [
        f"monomials = {pformat([list(m) for m in basis.monomials], width=110, compact=True)}",
        "X = np.column_stack([X[:, factors].prod(axis=1) for factors in monomials])",
    ]


def _products(basis: Terms, rows: int) -> list[str]:
    def code(part: Transform) -> str:
        if part.function == "reference":
            return f"(1 - X[:, {list(part.inputs)}].sum(axis=1))"
        column = f"X[:, {part.inputs[0]}]"
        if part.function == "log":
            return f"np.log({column})"
        return column if part.power == 1 else f"{column} ** {part.power!r}"

    return ["X = np.column_stack([", *(f"    {' * '.join(map(code, product))}," for product in basis.products), "])"]


def _kernels(basis: RadialBasis, rows: int) -> list[str]:
    return [
        "from scipy.spatial.distance import cdist",
        f"centres = {'X' if basis.centres.shape[1] == rows else array(basis.centres.T)}",
        f"values, vectors = np.linalg.eigh(np.exp(-{basis.gamma!r} * cdist(centres, centres, 'sqeuclidean')))",
        "kept = values > 1e-12 * values.max()",
        "root = vectors[:, kept] / np.sqrt(values[kept]) @ vectors[:, kept].T",
        f"X = np.exp(-{basis.gamma!r} * cdist(X, centres, 'sqeuclidean')) @ root  # Nyström features",
    ]


def _waves(basis: Fourier, rows: int) -> list[str]:
    return [
        f"frequencies = {array(basis.frequencies)}",
        f"phases = {array(basis.phases[:, 0])}",
        "X = np.sqrt(2 / len(phases)) * np.cos(X @ frequencies.T + phases)",
    ]


EXPANSIONS: dict[type[Basis], Callable[[Any, int], list[str]]] = {
    Linear: lambda basis, rows: [],
    Polynomial: _monomials,
    Terms: _products,
    RadialBasis: _kernels,
    Fourier: _waves,
}
