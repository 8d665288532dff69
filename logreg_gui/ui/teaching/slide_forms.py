"""The editor's pages: a slide's words, what it shows, and its goals."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from msgspec.structs import replace
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from logreg_gui.analysis.goals import QUANTITIES, RELATIONS
from logreg_gui.export import PLOTS
from logreg_gui.limits import MAX_MAGNITUDE
from logreg_gui.scene.lesson import MAX_CONTROLS, MAX_GOALS, Fixed, Goal, Measure, Slide
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.view import ChartName, Look, Panel
from logreg_gui.ui.controls import registry
from logreg_gui.ui.stage.stage import controls_of
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.tabs.card import TABS
from logreg_gui.ui.widgets.basic import Button, Combo, box, explain, holder, label

Change = Callable[..., None]  # takes the edit's name, and the slide's new fields as keywords
USUAL_HOLDOUT = 0.3

WORDS = {  # a label, a hint, and a height in lines
    "title": ("Title", "A few words", 1),
    "text": ("Text", r"A few sentences. Maths goes between dollars: $\sigma(z)$", 4),
    "formula": ("Formulas", r"LaTeX, a line each: \frac{1}{1+e^{-z}}", 2),
    "question": ("Question", "The fit stays hidden until the next key press", 2),
    "answer": ("Answer", "Shown with the fit", 2),
    "notes": ("Speaker notes", "Shown on your own screen alone", 3),
}


def tick(name: str, tip: str, act: Callable[[bool], object]) -> QCheckBox:
    widget = QCheckBox(name)
    explain(widget, name, tip)
    widget.clicked.connect(lambda: act(widget.isChecked()))
    return widget


def combo(name: str, tip: str, act: Callable[..., object]) -> Combo:
    widget = Combo()
    explain(widget, name, tip)
    widget.on_choice(act)
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    return widget


class WordsEntry(QPlainTextEdit):
    def __init__(self, name: str, hint: str, lines: int) -> None:
        super().__init__(placeholderText=hint, tabChangesFocus=True)
        self._lines = lines
        explain(self, name, hint)
        self.ensurePolished()
        self.setFixedHeight(self.fontMetrics().lineSpacing() * lines + 20)

    def event(self, event: QEvent) -> bool:
        """With no typing to take back, the keys for undo and redo go to the lesson."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_undo, is_redo = map(event.matches, (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo))
            if (is_undo and not self.document().isUndoAvailable()) or (
                is_redo and not self.document().isRedoAvailable()
            ):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._lines == 1 and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.focusNextChild()
        else:
            super().keyPressEvent(event)


class WordsForm(QWidget):
    def __init__(self, change: Change) -> None:
        super().__init__()
        self.entries = {name: WordsEntry(*description) for name, description in WORDS.items()}
        self._change = change
        column = box(down=True, spacing=2)
        for name, entry in self.entries.items():
            entry.textChanged.connect(partial(self._typed, name))
            column.addWidget(label(WORDS[name][0], "muted"))
            column.addWidget(entry)
        column.addStretch(1)
        self.setLayout(column)

    def _typed(self, name: str) -> None:
        self._change(f"Edit the {WORDS[name][0].lower()}", **{name: self.entries[name].toPlainText()})

    def forget_typing(self) -> None:
        for entry in self.entries.values():
            entry.document().clearUndoRedoStacks()

    def display(self, slide: Slide) -> None:
        for name, entry in self.entries.items():
            if entry.toPlainText() != getattr(slide, name):
                entry.blockSignals(True)
                entry.setPlainText(getattr(slide, name))
                entry.moveCursor(QTextCursor.MoveOperation.End)
                entry.blockSignals(False)


class ShowsForm(QWidget):
    """It edits the slide on screen."""

    def __init__(self, session: Session, change: Change) -> None:
        super().__init__()
        self._session, self._change = session, change
        self._listed_for: object = None
        self._chosen: tuple[str, ...] = ()
        self._panels = {
            panel: tick(PLOTS[panel].replace("Decision b", "B"), "Show this plot", partial(self._show_panel, panel))
            for panel in ("boundary", "surface")
        }
        self._tab = combo("Tab to show", "One of the tabs. Choose what it shows in the window", self._choose_tab)
        self._chart = combo("Another plot", "A plot from the tabs, in a card of its own", self._choose_chart)
        self._switches = {
            "text_only": self._switch("text_only", "Text only", "Show the words, and no plot"),
            "play": self._switch("play", "Play the run when shown", "Otherwise the timeline stands where you leave it"),
            "edits_data": self._switch("edits_data", "A click may change the data", "Otherwise a click only points"),
        }
        self.controls = QListWidget()
        self.controls.setMinimumHeight(150)
        explain(self.controls, "Controls", "The controls that this slide shows in presenter mode")
        self.controls.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.controls.itemChanged.connect(self._tick_control)
        text_only, *others = self._switches.values()
        plots = box(*self._panels.values()), box(self._tab, self._chart)
        self._with_plots = holder(box(*plots, *others, label("Controls", "muted"), self.controls, down=True))
        column = box(text_only, self._with_plots, down=True)
        self.setLayout(column)

    def _switch(self, field: str, name: str, tip: str) -> QCheckBox:
        return tick(name, tip, lambda on: self._change(name, **{field: on}))

    def _show_panel(self, panel: Panel, shown: bool) -> None:
        before = self._session.scene.look.panels
        order: tuple[Panel, ...] = "boundary", "surface", "tabs", "chart"
        panels = tuple(each for each in order if (shown if each == panel else each in before))
        if not panels:
            self._session.refused.emit("Choose another plot first, or tick Text only.")
        self._session.set("", "look.panels", panels or before)
        self._show_plots(self._session.scene.look)

    def _choose_tab(self, tab: str | None) -> None:
        if tab:
            self._session.set("", "look.tab", tab)
        self._show_panel("tabs", tab is not None)

    def _choose_chart(self, chart: str | None) -> None:
        if chart:
            self._session.set("", "look.chart", chart)
        self._show_panel("chart", chart is not None)

    def _tick_control(self, item: QListWidgetItem) -> None:
        id = item.data(Qt.ItemDataRole.UserRole)
        chosen = tuple(each for each in self._chosen if each != id)
        if item.checkState() == Qt.CheckState.Checked:
            chosen = (*chosen, id)
        if len(chosen) > MAX_CONTROLS:
            self._session.refused.emit(f"A slide shows at most {MAX_CONTROLS} controls.")
            chosen = self._chosen
        self._change("Choose the controls", controls=chosen)

    def _show_plots(self, look: Look) -> None:
        for panel, switch in self._panels.items():
            switch.setChecked(panel in look.panels)
        tabs: dict[object, str] = {None: "No tab"} | {name: tab[0] for name, tab in TABS.items()}
        charts: dict[object, str] = {None: "No other plot"} | {name: PLOTS[name] for name in get_args(ChartName)}
        self._tab.offer(tabs, look.tab if "tabs" in look.panels else None)
        self._chart.offer(charts, look.chart if "chart" in look.panels else None)

    def display(self, slide: Slide) -> None:
        for field, switch in self._switches.items():
            switch.setChecked(getattr(slide, field))
        self._show_plots(slide.scene.look)
        self._with_plots.setEnabled(not slide.text_only)
        self._chosen = controls_of(slide.scene, slide)
        self.controls.blockSignals(True)
        self._list_controls(slide.scene)
        for item in map(self.controls.item, range(self.controls.count())):
            if id := item.data(Qt.ItemDataRole.UserRole):
                item.setCheckState(Qt.CheckState.Checked if id in self._chosen else Qt.CheckState.Unchecked)
        self.controls.blockSignals(False)

    def _list_controls(self, scene: Scene) -> None:
        if registry.shape(scene) == self._listed_for:
            return
        self._listed_for, group = registry.shape(scene), ""
        self.controls.clear()
        for control in registry.controls(self._session, scene):
            if control.group != group:
                group = control.group
                QListWidgetItem(group, self.controls).setFlags(Qt.ItemFlag.NoItemFlags)
            QListWidgetItem(control.name, self.controls).setData(Qt.ItemDataRole.UserRole, control.id)


def _usual_goal(measure: Measure) -> Goal:
    return Goal(measure, QUANTITIES[measure].relation, QUANTITIES[measure].bound)


class GoalRow(QWidget):
    def __init__(self, number: int, put: Callable[[Goal | None], None], refuse: Callable[[str], None]) -> None:
        super().__init__()
        self._goal, self._put, self._refuse = _usual_goal("loss"), put, refuse
        self._measure = combo(f"Goal {number}", "What is measured. Weights include the intercept", self._choose)
        self._relation = combo(f"Relation {number}", "", lambda relation: put(replace(self._goal, relation=relation)))
        self._bound = QLineEdit()
        explain(self._bound, f"Bound {number}", "A number")
        self._bound.editingFinished.connect(self._read_bound)
        remove = Button(f"Remove goal {number}", "Remove this goal", lambda: put(None), "close")
        bound = box(self._relation, self._bound)
        bound.setStretch(0, 1)
        bound.setStretch(1, 1)
        self.setLayout(box(box(self._measure, remove), bound, down=True, spacing=2))

    def _choose(self, measure: Measure) -> None:
        if measure != self._goal.measure:
            self._put(_usual_goal(measure))

    def _read_bound(self) -> None:
        if not self._bound.isModified():
            return
        text, percent = self._bound.text().strip(), QUANTITIES[self._goal.measure].percent
        self._bound.setModified(False)
        try:
            bound = float(text.removesuffix("%"))
        except ValueError:
            bound = -1.0
        if percent and (text.endswith("%") or bound > 1):
            bound = round(bound / 100, 12)
        is_share = percent or self._goal.measure == "held-out-auc"
        if 0 <= bound <= (1 if is_share else MAX_MAGNITUDE):
            self._put(replace(self._goal, bound=bound))
        else:
            self._refuse("A goal's bound is a number " + ("from 0 to 1, or 100%." if is_share else "of 0 or more."))
            self.display(self._goal)

    def display(self, goal: Goal) -> None:
        is_typing = self._bound.isModified() and goal is self._goal
        self._goal = goal
        self._measure.offer({name: quantity.label for name, quantity in QUANTITIES.items()}, goal.measure)
        self._relation.offer({name: name for name in RELATIONS}, goal.relation)
        if not is_typing:
            self._bound.setText(QUANTITIES[goal.measure].spelled(goal.bound, 10))


class GoalsForm(QWidget):
    """It edits the slide on screen."""

    def __init__(self, session: Session, change: Change) -> None:
        super().__init__()
        self._session, self._change = session, change
        self._goals: tuple[Goal, ...] = ()
        self._rows: list[GoalRow] = []
        self._column = box(down=True, spacing=10)
        self._add = Button(
            "Add goal", "Set a goal that is checked as a student works", self._add_goal, "plus", "Add goal"
        )
        self._fixed: dict[Fixed, QCheckBox] = {
            "model": tick("Keep the model", "Students may not change inputs, features or penalty", self._fix),
            "solver": tick("Keep the solver", "Students may tune this solver, but not choose another", self._fix),
        }
        self._note = label(kind="muted", wrap=True)
        self.setLayout(box(self._column, box(self._add, None), *self._fixed.values(), self._note, None, down=True))

    def _fix(self, _: bool) -> None:
        self._change("Choose what is kept", fixed=tuple(name for name, each in self._fixed.items() if each.isChecked()))

    def _add_goal(self) -> None:
        taken = {goal.measure for goal in self._goals}
        usual: list[Measure] = ["held-out-loss"] if self._session.scene.model.holdout else ["loss"]
        measure = next((each for each in (*usual, "weights") if each not in taken), usual[0])
        self._put(len(self._goals), _usual_goal(measure))

    def _put(self, position: int, goal: Goal | None) -> None:
        goals = (*self._goals[:position], *filter(None, [goal]), *self._goals[position + 1 :])
        fields: dict[str, Any] = {"goals": goals} if goals else {"goals": goals, "assigned": None}
        self._change(f"Edit goal {position + 1}" if goal else f"Remove one of {len(self._goals)} goals", **fields)
        if goal and goal.measure.startswith("held-out") and not self._session.scene.model.holdout:
            self._session.edit("Hold out rows", lambda scene: changed(scene, "model.holdout", USUAL_HOLDOUT))

    def display(self, slide: Slide) -> None:
        self._goals = slide.goals
        for position in range(len(self._rows), len(slide.goals)):
            self._rows.append(GoalRow(position + 1, partial(self._put, position), self._session.refused.emit))
            self._column.addWidget(self._rows[-1])
        for position, row in enumerate(self._rows):
            row.setVisible(position < len(slide.goals))
        for row, goal in zip(self._rows, slide.goals):
            row.display(goal)
        self._add.setEnabled(len(slide.goals) < MAX_GOALS)
        for name, switch in self._fixed.items():
            switch.setChecked(name in slide.fixed)
            switch.setEnabled(bool(slide.goals))
        self._note.setText(
            "This slide holds an attempt at its goals. Reset it before you hand the lesson out."
            if slide.assigned
            else "Students start from the slide as you leave it. The data, the hold-out and the seed stay yours."
        )
