"""The words beside the mouse on the decision boundary."""

import numpy as np

from logreg_gui.analysis.derived import POSTERIOR
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.probe import spelled_probability
from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.engine.likelihoods import softmax
from logreg_gui.scene.rows import row_number
from logreg_gui.scene.scene import Data
from logreg_gui.ui.panels.picking import Spot
from logreg_gui.ui.pictures.regions import section
from logreg_gui.ui.pictures.scores import current_plane
from logreg_gui.ui.plotting.pointer import Pointer
from logreg_gui.ui.state.view_state import ViewState

MOST_LINES = 14


def readout(state: ViewState, pointer: Pointer, spot: Spot | None) -> str:
    """Say the probabilities under the pointer, or a row's values and its probabilities."""
    model, scene = state.model, state.scene
    if spot:
        lines = _row_lines(scene.data, spot)
        if model:
            columns = {name: scene.data.table[name].values[[spot.row]] for name in scene.data.inputs}
            lines += probability_lines(state, model.dataset.encode(columns))
    elif model and not scene.shows_scores:
        lines = probability_lines(
            state, section(model, scene, pointer.view.frame, 2, 2).values_at(*pointer.place[:, None])
        )
    elif model and (plane := current_plane(state)) and plane.exact:
        lines = _spelled(model, softmax(plane.log_scores_at(*pointer.place[:, None]))[:, 0])
    else:
        lines = []
    return "\n".join(lines)


def _row_lines(data: Data, spot: Spot) -> list[str]:
    table, counts = data.table, spot.cloud.spots.counts[:, spot.number]
    number = row_number(data, int(table.ids[spot.row]))
    lines, names = [f"Row {number}" if number else "Added by hand"], (data.target, *data.inputs, *table.names)
    if counts.sum() > 1:
        classes = ", ".join(f"{count:,.0f} {name[:20]}" for count, name in zip(counts, data.classes) if count)
        lines, names = [f"{counts.sum():,.0f} cases here: {classes}", f"{lines[0]}, for one:"], data.inputs
    shown = list(dict.fromkeys(names))[:MOST_LINES]
    return lines + [f"{name}: {table[name].brief(table[name].values[spot.row])[:60]}" for name in shown]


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
    return _spelled(model, probabilities)


def _spelled(model: Model, probabilities: Vector) -> list[str]:
    if not np.isfinite(probabilities).all():
        return ["Too far out to compute"]
    shown = model.likelihood.outputs if model.binary else np.argsort(-probabilities).tolist()
    return [f"P({model.dataset.class_names[k]}) = {spelled_probability(probabilities[k])}" for k in shown]
