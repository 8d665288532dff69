"""The Sweep tab: choose one or two numbers and an outcome, and click a member to load it."""

from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLineEdit

from logreg_gui.analysis.derived import PATH
from logreg_gui.analysis.results import Results
from logreg_gui.analysis.sweep import SWEEP
from logreg_gui.analysis.sweep_member import MEASURES
from logreg_gui.scene import variables
from logreg_gui.scene.experiments import with_holdout
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.view import Swept
from logreg_gui.ui.controls.fields import Binding, Choice, Field
from logreg_gui.ui.panels.members import load_line_under, load_member
from logreg_gui.ui.panels.plot_card import LivePlot, toggle_button
from logreg_gui.ui.pictures.catalogue import sweep_plots
from logreg_gui.ui.pictures.sweep_map import nearest_cell
from logreg_gui.ui.plotting.pointer import Drag, Pointer
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.tabs.page import Page, following
from logreg_gui.ui.widgets.basic import Button, Caption, box, explain, holder

OUTCOMES = {name: measure.title for name, measure in MEASURES.items()}


def _choosing(k: int) -> Binding:
    def write(scene: Scene, name: str | None) -> Scene:
        over = list(variables.swept(scene))
        over[k : k + 1] = [Swept(name)] if name else []
        return variables.sweeping(scene, *over[: 1 if len({each.name for each in over}) == 1 else 2])

    return Binding(lambda scene: next((each.name for each in variables.swept(scene)[k:]), None), write)


def _firsts(scene: Scene) -> dict[str, str]:
    return {name: variable.label for name, variable in variables.variables(scene).items()}


def _seconds(scene: Scene) -> dict[str | None, str]:
    offered = variables.variables(scene)
    first = offered.pop(variables.swept(scene)[0].name)
    others: dict[str | None, str] = {
        name: f"× {each.label}" for name, each in offered.items() if variables.positions(scene, [first, each])
    }
    return {None: "alone", **others}


def _with_outcome(scene: Scene, outcome: str) -> Scene:
    return changed(with_holdout(scene) if outcome == "heldout" else scene, "view.sweep.outcome", outcome)


class Values(Field):
    """The values of one variable, typed as on the command line."""

    def __init__(self, session: Session, k: int) -> None:
        binding = Binding(lambda scene: variables.swept(scene)[k], self._write)
        super().__init__(session, "sweep values", binding, lambda scene: len(variables.swept(scene)) > k)
        self._k, self.text = k, QLineEdit()
        self.text.editingFinished.connect(self._typed)
        tip = "LOW:HIGH:COUNT, or a list such as 1, 2, 5. Leave it empty for a range that suits the scene."
        explain(self.text, "Second values" if k else "Values", tip)
        self.setLayout(box(self.caption, self.text, spacing=2))
        self.caption.setObjectName("muted")

    def _write(self, scene: Scene, text: str) -> Scene:
        over = variables.swept(scene)
        variable = variables.variables(scene)[over[self._k].name]
        chosen = variables.parse_swept(variable, text) if text.strip() else Swept(variable.name)
        return changed(scene, "view.sweep", replace(scene.view.sweep, over=changed(over, str(self._k), chosen)))

    def display(self, value: Any, scene: Scene) -> None:
        self.caption.setText(variables.variables(scene)[value.name].label)
        results, values = self.session.results, np.empty(0)
        if results and (path := results.get(PATH)):
            values = path.strengths
        elif results and (sweep := results.get(SWEEP)) and len(sweep.grid.values) > self._k:
            values = np.array(sweep.grid.values[self._k])
        if not self.text.isModified() and len(values):
            listed = ", ".join(f"{each:g}" for each in value.values)
            self.text.setText(listed or f"{values.min():g}:{values.max():g}:{len(values)}")

    def _typed(self) -> None:
        if self.text.isModified():
            self.text.setModified(False)
            self.commit(self.text.text())


class SweepPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._caption = Caption(1)
        self.plots = LivePlot(session, "path", "Sweep"), LivePlot(session, "validation", "Outcome of the sweep")
        for plot in self.plots:
            plot.key = lambda state: (state.scene.view, state.scene.model, state.scene.solvers, state.scene.data.sample)
            plot.on_press(partial(self._press, plot))
            plot.clicked.connect(partial(self._click, plot))
        outcome = Binding(variables.outcome_of, _with_outcome)
        tip = "The number to vary. You can also right-click its slider."
        choices = [
            Choice(session, "Sweep over", tip, _choosing(0), _firsts, named=False),
            Choice(session, "And over", "A second number gives a map.", _choosing(1), _seconds, named=False),
            Choice(session, "Outcome", "What to plot against the values.", outcome, OUTCOMES, named=False),
        ]
        for choice in choices:
            choice.combo.setMinimumContentsLength(2)
        values = [Values(session, k) for k in range(2)]
        self.fields = [*choices, *values]
        tip = "Switch the iteration axis between linear and logarithmic"
        self._log = toggle_button(session, "log x", tip, "view.log_clock")
        self._options = holder(box(*values, self._log))
        self._options.hide()
        self._more = Button("Choose the values", "Choose the values", self._toggle_options, "tune-variant", None, True)
        self._stop = Button("Stop the sweep", "Stop the sweep, or go on with it", session.toggle_sweep, text="Stop")
        self.best = Button("Use best λ", "Take the λ with the least cross-validated log loss", self._use_best)
        for button in self._stop, self.best:
            button.setObjectName("primary")
            button.setStyleSheet("padding: 0 4px;")  # no taller than the caption, so the plots stay put
        controls, footer = box(*choices, self._more), box(self._caption, self._stop, self.best)
        for k, share in enumerate((4, 4, 11)):
            controls.setStretch(k, share)
        footer.setStretch(0, 1)
        self._pair = box(*self.plots)
        pair = holder(self._pair)
        self.lay_out(pair, footer, self._options, controls, grow=(pair,))
        session.scene_changed.connect(self._choose_plots)
        session.redrawn.connect(self._say)
        self._choose_plots(session.scene)

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() > 1.25 * self.height()
        self._pair.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)

    def _toggle_options(self) -> None:
        self._more.setChecked(not self._more.isChecked())
        self._options.setVisible(self._more.isChecked())

    def _choose_plots(self, scene: Scene) -> None:
        names = sweep_plots(scene)
        for plot, name in zip(self.plots, names):
            plot.name = name
        self.plots[1].setVisible(len(names) == 2)
        self._log.setVisible("fan" in names)
        self._log.setChecked(scene.view.log_clock)
        self.best.setVisible("path" in names)

    def _say(self, state: ViewState) -> None:
        if not self.isVisible():
            return
        sweep = state.shown.get(SWEEP) if state.model else None
        is_running = sweep is not None and sweep.progress < 1
        self._stop.setVisible(is_running)
        self._stop.setText("Go on" if self.session.sweep_stopped else "Stop")
        if self.plots[0].name == "path":
            said = "Drag the line to set λ." if state.scene.model.has_strength else "With L2, if you add it."
        elif sweep and is_running:
            said = f"{'Stopped at' if self.session.sweep_stopped else 'Running…'} {sweep.progress:.0%}"
        else:
            described = self.plots[len(sweep.grid.over) == 1].picture.caption if sweep else ""
            hint = " Click a member to load it." if sweep and not state.theme.presenting else ""
            said = f"{described}{hint}".strip()
        self._caption.say(said)

    def display(self, state: ViewState, results: Results | None) -> None:
        self.best.setEnabled(self._best is not None)

    @property
    def _best(self) -> float | None:
        results = self.session.results
        path = results.get(PATH) if results and results.is_fresh(PATH) else None
        return path.best if path else None

    def _use_best(self) -> None:
        if best := self._best:
            self._set_lambda("Use best λ", best)

    def _set_lambda(self, name: str, strength: float) -> None:
        self.session.edit(name, lambda scene: variables.STRENGTH.write(scene, 0, float(f"{strength:.3g}")))

    def _press(self, plot: LivePlot, pointer: Pointer) -> Drag | None:
        """On the λ path the line follows the mouse. Elsewhere a drag pans."""
        self._pressed = pointer
        if plot.name not in ("path", "validation") or plot.picture.axes is None:
            return None
        return following(lambda moved: self._set_lambda("Change λ", 10 ** min(moved.confined[0], 12)))(pointer)

    def _click(self, plot: LivePlot, *values: float) -> None:
        sweep = self.session.results and self.session.results.get(SWEEP)
        if plot.name == "fan":
            load_line_under(self.session, plot, self._pressed)
        elif sweep and plot.name in ("outcome", "map"):
            load_member(self.session, nearest_cell(sweep.grid, self._pressed.place))
