"""The card that shows the source of the user's own solver. Its Run button is what lets a file's code run."""

from functools import cached_property

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut

from logreg_gui.engine.driver import Ending, Fault
from logreg_gui.engine.solvers.own.code import MAX_LETTERS, Code
from logreg_gui.scene.paths import changed
from logreg_gui.scene.race import with_code
from logreg_gui.scene.scene import Scene, SolverSpec
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme
from logreg_gui.ui.widgets.basic import Button, Caption, Card, box, explain, label
from logreg_gui.ui.widgets.code_edit import CodeEdit

FROM_A_FILE = "This code came with the file, and has not run. It can do anything on your computer: read it, then Run."


def shown_position(scene: Scene) -> int | None:
    """The selected solver if it has source, or else one that waits to be read."""
    if scene.solver.code:
        return scene.selected
    return next((k for k, spec in enumerate(scene.solvers) if spec.code and not spec.code.allowed), None)


class CodeCard(Card):
    toggled = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.is_open = False
        self._subject: object = None
        self._text = ""  # the Scene's, as last shown or typed
        self._theme: Theme | None = None
        self.hide()
        session.redrawn.connect(self._show)
        session.writing_asked.connect(self._take_keys)

    @cached_property
    def editor(self) -> CodeEdit:
        """It is built when first needed, with the rest of the card."""
        editor, self.status = CodeEdit(), Caption(2)
        explain(editor, "Solver source", "A generator of weights. Esc leaves the editor.")
        editor.setToolTip("")
        editor.textChanged.connect(self._typed)
        run = Button("Run code", "Put this code in the race (Ctrl+Enter)", self._run, text="Run")
        run.setObjectName("remedy")
        close = Button("Hide code", "Hide the code", lambda: self.session.interact(code_hidden=True), "close")
        QShortcut(QKeySequence("Ctrl+Return"), self, self._run)
        QShortcut(QKeySequence("Ctrl+Enter"), self, self._run)
        header = box(label("Your solver", "title"), self.status, run, close, spacing=8)
        header.setStretch(1, 1)
        self.column.addLayout(header)
        self.column.addWidget(editor)
        return editor

    def _take_keys(self) -> None:
        """Otherwise the first letters typed would act as the window's shortcuts."""
        self._show(self.session.state)
        self.editor.setFocus()

    def _show(self, state: ViewState) -> None:
        position = shown_position(state.scene)
        spec = None if position is None else state.scene.solvers[position]
        subject = position, spec.code if spec and spec.code and not spec.code.allowed else None
        if subject != self._subject:
            self._subject = subject
            if state.interaction.code_hidden:
                self.session.interact(code_hidden=False)
        is_open = spec is not None and not state.interaction.code_hidden
        if is_open and spec and position is not None:
            self._display(state, spec, _fault(state, position))
        if is_open != self.is_open:
            self.is_open = is_open
            self.setVisible(is_open)
            self.toggled.emit()

    def _display(self, state: ViewState, spec: SolverSpec, fault: Fault | None) -> None:
        assert spec.code is not None
        editor, text = self.editor, spec.code.text if spec.draft is None else spec.draft
        editor.blockSignals(True)
        if text != self._text:
            scrolled, self._text = editor.verticalScrollBar().value(), text
            editor.setPlainText(text)
            editor.verticalScrollBar().setValue(scrolled)
        if state.theme != self._theme:
            self._theme = state.theme
            editor.set_theme(state.theme)
        editor.blockSignals(False)
        line = fault.line if fault and spec.draft is None else None
        if line != editor.faulty_line:
            editor.mark(line)
        self.status.say(_status(spec.code, spec.draft, fault))

    def _typed(self) -> None:
        """What is typed goes into the Scene, so that it is saved, but it does not run yet."""
        position, text = shown_position(self.session.scene), self.editor.toPlainText()
        if position is None or text == self._text:
            return
        self._text = text
        if len(text) > MAX_LETTERS:
            self.session.refused.emit(f"A solver's source is limited to {MAX_LETTERS:,} characters.")
            self.session.redraw()
            return
        code = self.session.scene.solvers[position].code
        draft = None if code and text == code.text else text
        self.session.edit("Edit code", lambda scene: changed(scene, f"solvers.{position}.draft", draft), merge=self)

    def _run(self) -> None:
        """Only the text on screen is ever allowed. Edited here, it no longer follows its file."""
        position, text = shown_position(self.session.scene), self._text
        if position is None:
            return
        old = self.session.scene.solvers[position].code
        path = old.path if old and old.text == text else None
        self.session.edit(
            "Run code", lambda scene: changed(with_code(scene, position, Code(text, True, path)), "selected", position)
        )


def _fault(state: ViewState, position: int) -> Fault | None:
    """Return the fault of this very source, and not of the one before an edit."""
    results, code = state.results, state.scene.solvers[position].code
    if results is None or code is None or position >= len(results.runs):
        return None
    run = results.runs[position]
    return run.fault if run.ending is Ending.FAILED and results.scene.solvers[position].code == code else None


def _status(code: Code, draft: str | None, fault: Fault | None) -> str:
    if not code.allowed:
        return FROM_A_FILE
    if draft is not None:
        return "Edited. Ctrl+Enter runs it." + (f" It then stops following {code.path.name}." if code.path else "")
    if fault:
        return f"Line {fault.line}: {fault.message}" if fault.line else fault.message
    return f"Follows {code.path.name}: save it to run it again." if code.path else "Edit it, then press Ctrl+Enter."
