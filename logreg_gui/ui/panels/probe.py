"""The probe's strip under the plot: its inputs, and the way from them to a probability."""

from dataclasses import astuple, dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from logreg_gui.analysis.derived import POSTERIOR, UNCERTAINTY
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.probe import class_log_odds, log_odds_intervals, spelled_chance, spelled_odds
from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.limits import first_few
from logreg_gui.scene.probe import probe_values
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.controls.inputs import InputList
from logreg_gui.ui.panels.readout import probability_lines
from logreg_gui.ui.pictures.boundary import chance_label
from logreg_gui.ui.pictures.probe import leading_class, probe_inputs, unseen_level
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.widgets.basic import Caption, box


@dataclass(frozen=True)
class Reading:
    steps: str = ""
    chance: str = ""
    remarks: str = ""


def reading(state: ViewState) -> Reading:
    model = state.model
    if model is None:
        return Reading(remarks="There is no fit yet.")
    if name := unseen_level(state, model):
        return Reading(remarks=f"No usable row has this {name}, so the model knows nothing of it.")
    values = probe_inputs(state, model)
    z = model.predictor(state.weights(), values)
    if not np.isfinite(z).all():
        return Reading(remarks="The model has no value here: an input is too far out, or beyond a term's domain.")
    log_odds, names = class_log_odds(model, z)[:, 0], model.dataset.class_names
    leading = leading_class(model, log_odds)
    steps = f"x → z = {_spelled_scores(model, z)} → odds {spelled_odds(log_odds[leading])}"
    chance = f"→ {chance_label(state.scene, names[leading])} = {spelled_chance(log_odds[leading])}"
    remarks = [_interval(state, model, values, log_odds), _beyond_the_data(state.scene)]
    if not model.binary:
        others = (f"{names[k]} {spelled_chance(log_odds[k])}" for k in np.argsort(-log_odds)[1:])
        remarks.append(f"Then {', '.join(others)}.")
    if state.shown.get(POSTERIOR) and state.scene.view.bayes != "plugin":
        remarks.append(f"Averaged over the posterior, {probability_lines(state, values)[0]}.")
    return Reading(steps, chance, " ".join(filter(None, remarks)))


def _spelled_scores(model: Model, z: Matrix) -> str:
    scores = z if model.binary else model.likelihood.log_scores(z)
    listed = first_few([f"{score:.3g}" for score in scores[:, 0]], 3).replace("-", "−")
    return listed if model.binary else f"({listed})"


def _interval(state: ViewState, model: Model, values: Matrix, log_odds: Vector) -> str:
    known = state.shown.get(UNCERTAINTY)
    if known is None:
        return ""
    if known.root is None:
        return f"No interval: {known.name}."
    if not known.decides(values):
        return "No interval: collinear terms leave the probability here undecided."
    leading = leading_class(model, log_odds)
    low, high = map(spelled_chance, log_odds_intervals(known, values)[leading])
    best = spelled_chance(class_log_odds(model, model.predictor(known.optimum.weights, values))[leading, 0])
    lead = "" if best == spelled_chance(log_odds[leading]) else f"At the optimum {best}, with "
    return f"{lead}{known.name} {low} to {high}."


def _beyond_the_data(scene: Scene) -> str:
    inputs = set(scene.data.inputs)
    for name, value in scene.view.slice_at.items():
        if name in inputs and (column := scene.data.table[name]).levels is None:
            low, high = column.extremes
            if not low <= value <= high:
                return f"Beyond the data, where {name} runs from {column.brief(low, 4)} to {column.brief(high, 4)}."
    return ""


class ProbeStrip(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.reading, self._read = session, Reading(), object()
        self.inputs = InputList(session, lambda scene: scene.data.inputs, lines=3, name_width=110)
        self._lines = (
            Caption(1, wraps=False),
            Caption(1, wraps=False),
            Caption(4, wraps=False, align=Qt.AlignmentFlag.AlignTop),
        )
        self._lines[0].setObjectName("")
        self._lines[1].setObjectName("title")
        layout = box(self.inputs, box(*self._lines, None, down=True, spacing=0), spacing=14)
        layout.setStretch(0, 9)
        layout.setStretch(1, 11)
        self.setLayout(layout)
        session.redrawn.connect(self._show)
        session.theme_changed.connect(self._restyle)

    def _restyle(self) -> None:
        self.inputs.refresh(self._session.scene)

    def _show(self, state: ViewState) -> None:
        if not state.scene.look.probe:
            return
        key = state.results, state.model and state.iterations, probe_values(state.scene)
        if key != self._read:
            self._read, self.reading = key, reading(state)
            for line, text in zip(self._lines, astuple(self.reading)):
                line.say(text)
