"""The controls of the selected run: its solver's own settings, and those that every run has."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QScrollArea

from logreg_gui.engine.driver import STOPPING_RULES
from logreg_gui.engine.setting import Setting, Value
from logreg_gui.limits import MAX_ITERATIONS
from logreg_gui.scene.paths import changed
from logreg_gui.scene.race import run_names, settings_of, solver_of
from logreg_gui.scene.scene import MAX_LABEL, Scene, Start
from logreg_gui.ui.controls.fields import (
    Binding,
    Choice,
    Condition,
    Field,
    Number,
    Range,
    at,
    parse_number,
    setting_field,
)
from logreg_gui.ui.controls.section import Note
from logreg_gui.ui.controls.step_marks import StepMarks
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.widgets.basic import Button, box, explain

STARTS = {"zero": "Zero", "random": "Random", "custom": "Dragged or typed"}


def cases(session: Session) -> int | None:
    results = session.results
    return results.model.problem.cases if results and results.model else None


def own_fields(session: Session, scene: Scene, current: Condition) -> list[Any]:
    """`current` says whether a Scene still has this run selected. A value shows as it is used."""

    def applies(setting: Setting, now: Scene) -> bool:
        return bool(current(now)) and setting.applies(settings_of(now.solver))

    def used(setting: Setting, now: Scene) -> Value:
        value, rows = settings_of(now.solver)[setting.name], cases(session)
        return setting.used(value, rows) if setting.used and rows else value

    def remark(setting: Setting, now: Scene) -> str:
        if not current(now) or used(setting, now) == settings_of(now.solver)[setting.name]:
            return ""
        return f"Lowered from {settings_of(now.solver)[setting.name]}, to deal {cases(session):,} rows evenly."

    fields: list[Any] = []
    if scene.solver.code:
        tip = "Show or hide this solver's source"
        fields.append(Button("Code", tip, lambda: _toggle_code(session), "code-tags", "Code"))
    for setting in solver_of(scene.solver).settings:
        field = setting_field(session, setting, f"solvers.{scene.selected}.settings", partial(applies, setting))
        field.binding = replace(field.binding, read=partial(used, setting))
        fields += [field, Note(partial(remark, setting))] if setting.used else [field]
        if setting.name == "step" and isinstance(field, Number):
            fields.append(StepMarks(field))
    return fields


def _toggle_code(session: Session) -> None:
    session.interact(code_hidden=not session.interaction.code_hidden)


def shared_fields(session: Session, scene: Scene, current: Condition) -> list[Any]:
    solver, path = solver_of(scene.solver), f"solvers.{scene.selected}"
    tolerances, limits = Range(1e-12, 0.1, log=True, typed=(0, 1)), Range(1, MAX_ITERATIONS, log=True, whole=True)
    tolerance, limit = at(f"{path}.tolerance", solver.tolerance), at(f"{path}.max_iter", solver.max_iter)
    start = Binding(lambda now: now.start.kind, lambda now, kind: changed(now, "start", Start(kind)))
    about_start = "All solvers start here. You can also drag the white dot on the loss surface."
    return [
        RunName(session, f"{path}.label", current),
        Choice(
            session, "Stop by", "Stop when this falls under the tolerance.", f"{path}.rule", STOPPING_RULES, current
        ),
        Number(
            session, "Tolerance", "A loose tolerance can stop far from the optimum.", tolerance, tolerances, current
        ),
        Number(session, "Limit", "The most iterations to take.", limit, limits, current),
        Choice(session, "Start", about_start, start, STARTS),
        StartWeights(session),
    ]


class RunName(Field):
    def __init__(self, session: Session, path: str, when: Condition) -> None:
        super().__init__(session, "Name", path, when)
        self.text = QLineEdit(maxLength=MAX_LABEL)
        self.text.editingFinished.connect(self._typed)
        self.text.returnPressed.connect(lambda: self.window().setFocus())
        explain(self.text, "Name", "The run's name in legends and exports. Leave it empty to name it by its settings.")
        self.setLayout(box(self.caption, self.text, spacing=2))

    def begin(self) -> None:
        self.text.setFocus()
        self.text.selectAll()
        for column in self.window().findChildren(QScrollArea):
            if column.isAncestorOf(self):
                QTimer.singleShot(30, self, partial(column.ensureWidgetVisible, self))  # once it has grown

    def display(self, value: Any, scene: Scene) -> None:
        self.text.setPlaceholderText(run_names(scene.solvers, cases(self.session))[scene.selected])
        if not self.text.isModified():
            self.text.setText(value)

    def _typed(self) -> None:
        if self.text.isModified():
            self.text.setModified(False)
            self.commit(" ".join(self.text.text().split()))


class StartWeights(Field):
    def __init__(self, session: Session) -> None:
        binding = Binding(
            lambda scene: scene.start.weights, lambda scene, weights: changed(scene, "start", Start("custom", weights))
        )
        super().__init__(session, "start", binding, lambda scene: scene.start.kind == "custom")
        self.text = QLineEdit(placeholderText="weights, such as 0 1.5 -2")
        self.text.editingFinished.connect(self._typed)
        explain(self.text, "Start weights", "One number for each weight, the intercept first, with spaces between")
        self.setLayout(box(self.text))

    def display(self, value: Any, scene: Scene) -> None:
        if not self.text.isModified():
            self.text.setText(" ".join(f"{weight:.3g}" for weight in value))
            self.text.setCursorPosition(0)

    def _typed(self) -> None:
        results = self.session.results
        if self.text.isModified() and results and results.model:
            self.text.setModified(False)
            numbers = tuple(parse_number(word.strip(",;")) for word in self.text.text().split())
            if len(numbers) == results.model.problem.size and all(x is not None and abs(x) < 1e50 for x in numbers):
                self.commit(numbers)
            else:
                names = ", ".join(results.model.weight_names[:6])
                self.session.refused.emit(
                    f"A start needs {results.model.problem.size} numbers with spaces between, for {names}."
                )
