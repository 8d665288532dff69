"""The words beside the mouse on the decision boundary."""

import numpy as np

from logreg_gui.analysis.derived import POSTERIOR
from logreg_gui.data.table import FIRST_PLACED_ID
from logreg_gui.engine.arrays import Matrix
from logreg_gui.ui.pictures.regions import section
from logreg_gui.ui.plotting.plot import Pointer
from logreg_gui.ui.state.view_state import ViewState

MOST_LINES = 14


def readout(state: ViewState, pointer: Pointer, row: int | None) -> str:
    """Say the probabilities under the pointer, or a row's values and its probabilities."""
    model, data, table, lines = state.model, state.scene.data, state.scene.data.table, []
    if row is not None:
        lines.append(f"Row {table.ids[row] + 1:,}" if table.ids[row] < FIRST_PLACED_ID else "Added by hand")
        for name in list(dict.fromkeys((data.target, *data.inputs, *table.names)))[:MOST_LINES]:
            lines.append(f"{name}: {table[name].brief(table[name].values[row])[:60]}")
    if model and row is None:
        lines += probability_lines(
            state, section(model, state.scene, pointer.view.frame, 2, 2).values_at(*pointer.place[:, None])
        )
    elif model and row is not None:
        lines += probability_lines(
            state, model.dataset.encode({name: table[name].values[[row]] for name in data.inputs})
        )
    return "\n".join(lines)


def probability_lines(state: ViewState, values: Matrix) -> list[str]:
    """Spell the prediction for one set of inputs, in the way that the map shows it."""
    model, posterior, bayes = state.model, state.shown.get(POSTERIOR), state.scene.view.bayes
    assert model is not None
    design = model.features.design(values)

    def predictor(weights: np.ndarray) -> Matrix:
        return weights.reshape(model.problem.shape) @ design

    if posterior and bayes in ("montecarlo", "moderated"):
        probabilities = posterior.average(predictor, bayes)[:, 0]
    else:
        probabilities = model.likelihood.probabilities(predictor(state.weights()))[:, 0]
    if not np.isfinite(probabilities).all():
        return ["Too far out to compute"]
    shown = model.likelihood.outputs if model.binary else np.argsort(-probabilities).tolist()
    return [f"P({model.dataset.class_names[k]}) = {probabilities[k]:.3f}" for k in shown]
