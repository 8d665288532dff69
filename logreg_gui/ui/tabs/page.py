"""What the pages of the tabbed panel share."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QLayout, QWidget

from logreg_gui.analysis.derived import RUNS
from logreg_gui.analysis.results import Results
from logreg_gui.runtime.derived import Derived
from logreg_gui.ui.plotting.pointer import Drag, Pointer
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.widgets.basic import box
from logreg_gui.ui.widgets.toolbar import Toolbar


class Page(QWidget):
    """It is built when first shown, and redraws only while in view."""

    result: Derived[Any] = RUNS  # its `figures` dim while this is out of date

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.fields: list[Any] = []
        self.figures: list[QWidget] = []
        self._shown: object = None
        session.redrawn.connect(self._show)

    def lay_out(self, *parts: Any, grow: tuple[QWidget, ...]) -> None:
        """A row at the bottom holds the page's options."""
        *upper, last = parts
        layout = box(*upper, Toolbar("tab_tools", last) if isinstance(last, QLayout) else last, down=True, spacing=3)
        for widget in grow:
            layout.setStretchFactor(widget, 1)
        self.setLayout(layout)

    def _show(self, state: ViewState) -> None:
        stale = self.session.feed.is_late(self.result)
        key = state.scene, state.results, state.theme, state.concealed, stale
        if self.isVisible() and key != self._shown:
            self._shown = key
            for widget in self.figures:  # dimmed, and not to be copied
                widget.setEnabled(not stale)
            for field in self.fields:
                field.refresh(state.scene)
            self.display(state, state.shown if state.model else None)

    def display(self, state: ViewState, results: Results | None) -> None:
        pass


def following(act: Callable[[Pointer], None]) -> Callable[[Pointer], Drag]:
    """Act at the press, and at every move after it."""

    def press(pointer: Pointer) -> Drag:
        act(pointer)
        return act

    return press
