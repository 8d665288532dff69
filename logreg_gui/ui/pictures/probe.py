"""The probe on the plot: where it stands, and its probability."""

import numpy as np

from logreg_gui.analysis.derived import SCORE_PLANE, UNCERTAINTY
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.probe import class_log_odds, log_odds_intervals, predictor_interval, spelled_chance
from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.scene.probe import probe_values
from logreg_gui.ui.pictures.cloud import EDGE, straightened
from logreg_gui.ui.plotting.marks import DOTTED, Lines, Mark, Markers, Symbol, Text, Viewport, line
from logreg_gui.ui.state.view_state import ViewState


def unseen_level(state: ViewState, model: Model) -> str | None:
    """Return an input whose level at the probe no usable row has."""
    values = probe_values(state.scene)
    categories = ((name, coding.levels) for name, coding in model.dataset.codings.items())
    return next((name for name, levels in categories if levels is not None and values[name] not in levels), None)


def probe_inputs(state: ViewState, model: Model) -> Matrix:
    return model.dataset.encode({name: np.array([value]) for name, value in probe_values(state.scene).items()})


def leading_class(model: Model, log_odds: Vector) -> int:
    """The positive class, or else the likeliest."""
    return model.likelihood.outputs[0] if model.binary else int(log_odds.argmax())


def probe_marks(state: ViewState, view: Viewport) -> list[Mark]:
    """The last mark is the handle."""
    scene, model, theme = state.scene, state.model, state.theme
    if not scene.look.probe or model is None or unseen_level(state, model):
        return []
    values, marks = probe_inputs(state, model), list[Mark]()
    z = model.predictor(state.weights(), values)
    if not np.isfinite(z).all():
        return []
    log_odds = class_log_odds(model, z)[:, 0]
    leading = leading_class(model, log_odds)
    place = np.array([probe_values(scene)[name] for name in scene.axes])
    if scene.shows_scores:
        place = state.shown[SCORE_PLANE].places_of(values, state.weights())[0]
    elif len(scene.axes) == 1:
        height = z[0, 0] if straightened(scene) else model.likelihood.probabilities(z)[leading, 0]
        place = np.append(place, np.clip(height, -1.1 * EDGE, 1.1 * EDGE))
        marks.append(Lines(line((place[0], view.frame.bottom), (place[0], view.frame.top)), theme.ink, 1.2, 1, DOTTED))
        marks += _interval(state, model, values, place[0], leading)
    if view.frame.holds(*place):
        text = spelled_chance(log_odds[leading])
        name = "p = " if model.binary else f"{model.dataset.class_names[leading]} "
        marks.append(Text(view.places(view.pixels(place) + theme.px(9)), name + text, theme.ink, (0, 0), plate=True))
    return [*marks, Markers(place, Symbol("d", 17, theme.star, theme.ink, 1.6), name="Probe")]


def _interval(state: ViewState, model: Model, values: Matrix, at: float, leading: int) -> list[Mark]:
    """It belongs to the optimum, so it is drawn only at the timeline's end."""
    known = state.shown.get(UNCERTAINTY)
    if known is None or known.root is None or state.position is not None or not known.decides(values):
        return []
    if straightened(state.scene):
        ends = predictor_interval(known, values)
    else:
        ends = 1 / (1 + np.exp(-log_odds_intervals(known, values)[leading]))
    return [Lines(np.column_stack([[at, at], ends]), state.theme.star, 5)]
