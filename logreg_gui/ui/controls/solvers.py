"""The Solvers section: a row for each runner, and the selected one's settings."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from logreg_gui.analysis.derived import OPTIMUM
from logreg_gui.analysis.results import Results
from logreg_gui.engine.driver import STOPPING_RULES, Outcome
from logreg_gui.engine.setting import Setting, resolved
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.limits import MAX_ITERATIONS, MAX_SOLVERS
from logreg_gui.scene import edits
from logreg_gui.scene.scene import Scene, SolverSpec, Start, changed
from logreg_gui.ui.controls.fields import Binding, Choice, Field, Group, Number, Range, at, parse_number, setting_field
from logreg_gui.ui.controls.section import Section
from logreg_gui.ui.plotting.marks import Symbol
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.widgets.basic import Button, Combo, box, explain, label
from logreg_gui.ui.widgets.icons import symbol_icon

NAMES: dict[object, str] = {name: solver.label for name, solver in SOLVERS.items()}
OUTCOMES = {outcome: outcome.value for outcome in Outcome} | {Outcome.MAX_ITER: "limit"}
ROW_LETTERS = 29
STARTS = {"zero": "Zero", "random": "Random", "custom": "Dragged or typed"}


def with_solver(scene: Scene, name: str, position: int | None = None) -> Scene:
    position = scene.selected if position is None else position
    choice = scene.solvers[position]
    return changed(
        changed(scene, "selected", position), f"solvers.{position}", choice if choice.name == name else SolverSpec(name)
    )


class SolverRow(QWidget):
    def __init__(self, session: Session, position: int) -> None:
        super().__init__()
        self._session, self._position, self._colour = session, position, ""
        tip = "Select this solver: it colours the map, and its settings show below"
        self.swatch = Button(
            f"Select solver {position + 1}",
            tip,
            lambda: session.set("Select solver", "selected", position),
            text="",
            checkable=True,
        )
        self.swatch.setObjectName("swatch")
        self.combo, self.outcome = Combo(), label(kind="muted")
        self.combo.setObjectName("plain")
        self.combo.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.combo.on_choice(
            lambda name: session.edit("Change solver", partial(with_solver, name=name, position=position))
        )
        self.setLayout(box(self.swatch, box(self.combo), self.outcome, spacing=1))
        session.redrawn.connect(self._show_outcome)

    def refresh(self, scene: Scene) -> None:
        name = scene.solvers[self._position].name
        self.combo.offer(NAMES, name)
        self.swatch.setChecked(self._position == scene.selected)
        if self.combo.accessibleDescription() != SOLVERS[name].about:
            explain(self.combo, f"Solver {self._position + 1}", SOLVERS[name].about)

    def mousePressEvent(self, event: Any) -> None:
        self.swatch.click()

    def _show_outcome(self, state: ViewState) -> None:
        colours = state.theme.solvers
        if self._position < len(colours) and (colour := colours[self._position]) != self._colour:
            self._colour = colour
            self.swatch.setIcon(symbol_icon(Symbol("o", 9, colour)))
        if self._session.feed.is_imminent(OPTIMUM):
            return
        self.outcome.setText(_outcome(state.shown, self._position) if state.model else "")


def _outcome(results: Results, position: int) -> str:
    if position >= len(results.runs) or results.scene.start.by_hand:
        return ""
    run = results.runs[position]
    outcome = results.outcome(run)
    if outcome is None:
        return f"{run.iterations:,}…"
    full = f"{OUTCOMES[outcome]}, {run.iterations:,}"
    return full if len(full + NAMES[results.scene.solvers[position].name]) <= ROW_LETTERS else OUTCOMES[outcome]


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


class SolverSection(Section):
    def __init__(self, session: Session, race: Callable[[], None]) -> None:
        flag = Button("Race", "Race Newton, BFGS and gradient descent on two moons", race, "flag-checkered")
        self._add = Button(
            "Add solver",
            "Race another solver from the same start",
            lambda: session.edit("Add solver", edits.add_solver),
            "plus",
            "Add",
        )
        self._remove = Button("Remove solver", "Remove the selected solver", self._remove_selected, "minus")
        self._more = Button(
            "Stopping and start", "When to stop, and where to start", self._toggle_more, "tune-variant", checkable=True
        )
        super().__init__(session, "Solvers", flag, self._more, self._remove, self._add)
        self.add(
            Group(
                lambda scene: len(scene.solvers),
                lambda scene: [SolverRow(session, k) for k in range(len(scene.solvers))],
            )
        )
        self.add(Group(lambda scene: (scene.selected, scene.solver.name, self._more.isChecked()), self._settings))

    def refresh(self, scene: Scene) -> None:
        super().refresh(scene)
        self._add.setEnabled(len(scene.solvers) < MAX_SOLVERS)
        self._remove.setEnabled(len(scene.solvers) > 1)

    def _remove_selected(self) -> None:
        self.session.edit("Remove solver", lambda scene: edits.remove_solver(scene, scene.selected))

    def _toggle_more(self) -> None:
        self._more.setChecked(not self._more.isChecked())
        self.refresh(self.session.scene)

    def _settings(self, scene: Scene) -> list[Any]:
        session, solver, path = self.session, SOLVERS[scene.solver.name], f"solvers.{scene.selected}"

        def current(now: Scene) -> bool:
            return (now.selected, now.solver.name) == (scene.selected, scene.solver.name)

        def applies(setting: Setting, now: Scene) -> bool:
            return current(now) and setting.applies(resolved(solver.settings, now.solver.settings))

        fields = [setting_field(session, each, f"{path}.settings", partial(applies, each)) for each in solver.settings]
        if not self._more.isChecked():
            return fields
        tolerances, limits = Range(1e-12, 0.1, log=True, typed=(0, 1)), Range(1, MAX_ITERATIONS, log=True, whole=True)
        start = Binding(lambda now: now.start.kind, lambda now, kind: changed(now, "start", Start(kind)))
        return [
            *fields,
            Choice(
                session, "Stop by", "Stop when this falls under the tolerance.", f"{path}.rule", STOPPING_RULES, current
            ),
            Number(
                session,
                "Tolerance",
                "A loose tolerance can stop far from the optimum.",
                at(f"{path}.tolerance", solver.tolerance),
                tolerances,
                current,
            ),
            Number(
                session,
                "Limit",
                "The most iterations to take.",
                at(f"{path}.max_iter", solver.max_iter),
                limits,
                current,
            ),
            Choice(
                session,
                "Start",
                "All solvers start here. You can also drag the white dot on the loss surface.",
                start,
                STARTS,
            ),
            StartWeights(session),
        ]
