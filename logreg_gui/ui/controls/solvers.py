"""The Solvers section: a row for each run, and the selected one's settings."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from logreg_gui.analysis.derived import OPTIMUM
from logreg_gui.analysis.results import Results
from logreg_gui.engine.driver import Outcome
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.engine.solvers.own.code import TEMPLATE, Code
from logreg_gui.limits import MAX_SOLVERS
from logreg_gui.scene import race
from logreg_gui.scene.scene import Scene, SolverSpec
from logreg_gui.ui.controls.fields import Group
from logreg_gui.ui.controls.section import Section
from logreg_gui.ui.controls.solver_files import SolverFiles
from logreg_gui.ui.controls.solver_settings import RunName, cases, own_fields, shared_fields
from logreg_gui.ui.plotting.marks import Symbol
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.widgets.basic import Button, Combo, box, explain, label, literal
from logreg_gui.ui.widgets.icons import symbol_icon

OUTCOMES = {outcome: outcome.value for outcome in Outcome} | {Outcome.MAX_ITER: "limit", Outcome.NOT_RUN: "not run"}
ROW_LETTERS = 29


def solver_choices(spec: SolverSpec, name: str) -> dict[object, str]:
    """Return every solver by its label, and this entry by its name."""
    return {**{key: solver.label for key, solver in SOLVERS.items()}, spec.name: name}


class SolverRow(QWidget):
    menu_asked = Signal(object)  # where

    def __init__(self, session: Session, position: int) -> None:
        super().__init__()
        self._session, self._position, self._colour = session, position, ""
        tip = "Select this solver: it colours the map, and its settings show below. Right-click for more."
        self.swatch = Button(f"Select solver {position + 1}", tip, self._select, text="", checkable=True)
        self.swatch.setObjectName("swatch")
        self.combo, self.outcome = Combo(), label(kind="muted")
        self.combo.setObjectName("plain")
        self.combo.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.combo.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # the row's shows
        self.combo.on_choice(
            lambda name: session.edit("Change solver", partial(race.with_solver, name=name, position=position))
        )
        self.setLayout(box(self.swatch, box(self.combo), self.outcome, spacing=1))
        session.redrawn.connect(self._show_outcome)

    def refresh(self, scene: Scene) -> None:
        spec, name = scene.solvers[self._position], race.run_names(scene.solvers, cases(self._session))[self._position]
        self.combo.offer(solver_choices(spec, name), spec.name)
        self.swatch.setChecked(self._position == scene.selected)
        about = f"{name}. {race.solver_of(spec).about}"
        if self.combo.accessibleDescription() != about:
            explain(self.combo, f"Solver {self._position + 1}", about)

    def mousePressEvent(self, event: Any) -> None:
        self.swatch.click()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._select()
        self.menu_asked.emit(event.globalPos())

    def _select(self) -> None:
        self._session.set("Select solver", "selected", self._position)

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
    return full if len(full + results.names[position]) <= ROW_LETTERS and not run.fault else OUTCOMES[outcome]


class SolverSection(Section):
    def __init__(self, session: Session, start_race: Callable[[], None]) -> None:
        flag = Button("Race", "Race three solvers on these data", start_race, "flag-checkered")
        tip = "Race another solver from the same start, or write your own"
        self._add = Button("Add solver", tip, self._offer_solvers, "plus", "Add")
        self._remove = Button("Remove solver", "Remove the selected solver", self._remove_selected, "minus")
        tip = "The run's name, when to stop, and where to start"
        self._more = Button("Stopping and start", tip, self._toggle_more, "tune-variant", checkable=True)
        super().__init__(session, "Solvers", flag, self._more, self._remove, self._add)
        self.menu, self._files, self._cases = QMenu(self), SolverFiles(session, self), cases(session)
        self._fields = Group(self._shape, self._settings)
        self.add(Group(lambda scene: len(scene.solvers), self._rows))
        self.add(self._fields)
        session.feed.received.connect(self._follow_cases)

    def refresh(self, scene: Scene) -> None:
        super().refresh(scene)
        self._add.setEnabled(len(scene.solvers) < MAX_SOLVERS)
        self._remove.setEnabled(len(scene.solvers) > 1)

    def _follow_cases(self) -> None:
        """The batch that is used depends on how many rows are fitted."""
        if cases(self.session) != self._cases:
            self._cases = cases(self.session)
            self.refresh(self.session.scene)

    def _rows(self, scene: Scene) -> list[Any]:
        rows = [SolverRow(self.session, k) for k in range(len(scene.solvers))]
        for row in rows:
            row.menu_asked.connect(self._offer_for_row)
        return rows

    def _shape(self, scene: Scene) -> object:
        return scene.selected, scene.solver.name, race.solver_of(scene.solver).settings, self._more.isChecked()

    def _settings(self, scene: Scene) -> list[Any]:
        shape = self._shape(scene)

        def current(now: Scene) -> bool:
            return self._shape(now) == shape

        shared = shared_fields(self.session, scene, current) if self._more.isChecked() else []
        return own_fields(self.session, scene, current) + shared

    def _offer_solvers(self) -> None:
        scene = self.session.scene
        self.menu.clear()
        for name, solver in SOLVERS.items():
            self.menu.addAction(literal(solver.label), partial(self._add_solver, SolverSpec(name)))
        self.menu.addSeparator()
        selected = race.run_names(scene.solvers, self._cases)[scene.selected]
        self.menu.addAction(literal(f"Duplicate {selected}"), self._duplicate)
        self.menu.addAction("Write your own", self._write_own)
        self.menu.addAction("From a .py file…", self._files.ask)
        self.menu.popup(self._add.mapToGlobal(self._add.rect().bottomLeft()))

    def _write_own(self) -> None:
        self._add_solver(race.own_solver(Code(TEMPLATE, allowed=True)))
        self.session.writing_asked.emit()

    def _offer_for_row(self, place: Any) -> None:
        self.menu.clear()
        self.menu.addAction("Duplicate", self._duplicate).setEnabled(self._add.isEnabled())
        self.menu.addAction("Rename", self._rename)
        self.menu.addAction("Remove", self._remove_selected).setEnabled(self._remove.isEnabled())
        self.menu.popup(place)

    def _add_solver(self, spec: SolverSpec) -> None:
        self.session.edit("Add solver", partial(race.add_solver, spec=spec))

    def _duplicate(self) -> None:
        self.session.edit("Duplicate solver", lambda scene: race.duplicate_solver(scene, scene.selected))

    def _remove_selected(self) -> None:
        self.session.edit("Remove solver", lambda scene: race.remove_solver(scene, scene.selected))

    def _rename(self) -> None:
        self._more.setChecked(True)
        self.refresh(self.session.scene)
        next(field for field in self._fields.parts if isinstance(field, RunName)).begin()

    def _toggle_more(self) -> None:
        self._more.setChecked(not self._more.isChecked())
        self.refresh(self.session.scene)
