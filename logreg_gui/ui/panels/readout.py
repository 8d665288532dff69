"""The words beside the mouse on the decision boundary."""

import numpy as np

from logreg_gui.data.table import FIRST_PLACED_ID
from logreg_gui.engine.arrays import Matrix
from logreg_gui.ui.moment import Moment
from logreg_gui.ui.pictures.regions import section
from logreg_gui.ui.plotting.plot import Pointer

MOST_LINES = 14


def readout(moment: Moment, pointer: Pointer, row: int | None) -> str:
    """Say the probabilities under the pointer, or a row's values and its probabilities."""
    fit, data, table, lines = moment.fit, moment.scene.data, moment.scene.data.table, []
    if row is not None:
        lines.append(f"Row {table.ids[row] + 1:,}" if table.ids[row] < FIRST_PLACED_ID else "Added by hand")
        for name in list(dict.fromkeys((data.target, *data.inputs, *table.names)))[:MOST_LINES]:
            lines.append(f"{name}: {table[name].brief(table[name].values[row])[:60]}")
    if fit and row is None:
        lines += probability_lines(
            moment, section(fit, moment.scene, pointer.view.frame, 2, 2).values_at(*pointer.place[:, None])
        )
    elif fit and row is not None:
        lines += probability_lines(
            moment, fit.dataset.encode({name: table[name].values[[row]] for name in data.inputs})
        )
    return "\n".join(lines)


def probability_lines(moment: Moment, values: Matrix) -> list[str]:
    """Spell the prediction for one set of inputs, in the way that the map shows it."""
    fit, posterior, bayes = moment.fit, moment.shown.posterior, moment.scene.view.bayes
    assert fit is not None
    design = fit.features.design(values)

    def predictor(weights: np.ndarray) -> Matrix:
        return weights.reshape(fit.problem.shape) @ design

    if posterior and bayes in ("montecarlo", "moderated"):
        probabilities = posterior.average(predictor, bayes)[:, 0]
    else:
        probabilities = fit.likelihood.probabilities(predictor(moment.weights()))[:, 0]
    if not np.isfinite(probabilities).all():
        return ["Too far out to compute"]
    shown = fit.likelihood.outputs if fit.binary else np.argsort(-probabilities).tolist()
    return [f"P({fit.dataset.class_names[k]}) = {probabilities[k]:.3f}" for k in shown]
