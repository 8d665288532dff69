"""One card of the settings column."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from logreg_gui.scene.scene import Scene
from logreg_gui.ui.controls.fields import Group
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.widgets.basic import Button, Card, box, label, shortened


class Section(Card):
    def __init__(self, session: Session, title: str, *corner: QWidget) -> None:
        super().__init__(session)
        self._parts: list[Any] = []
        self.column.addLayout(box(label(title, "title"), None, *corner, spacing=0))

    def add(self, *parts: Any) -> None:
        """Add a row of parts that have a `refresh`."""
        self._parts += parts
        self.column.addLayout(box(*parts))

    def refresh(self, scene: Scene) -> None:
        for part in self._parts:
            part.refresh(scene)


class Note(QWidget):
    """A remark that shows while it has something to say."""

    def __init__(self, text: Callable[[Scene], str], *buttons: QWidget) -> None:
        super().__init__()
        self._text, self._label = text, label(kind="muted", wrap=True)
        layout = box(self._label, *buttons)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_state(self, state: ViewState) -> None:
        self.refresh(state.scene)

    def refresh(self, scene: Scene) -> None:
        text = shortened(self._text(scene), 1_000)
        self._label.setText(text)
        if bool(text) == self.isHidden():
            self.setVisible(bool(text))


class Folded(Section):
    """A section that shows a summary until it is opened. Its controls are built only then."""

    toggled = Signal()

    def __init__(
        self, session: Session, title: str, summary: Callable[[Scene], str], build: Callable[[Session], list[Any]]
    ) -> None:
        self._summary, self._said, self.open = summary, label(kind="muted"), False
        self._toggle = Button(f"{title} settings", f"Show or hide the {title} settings", self.toggle, "chevron-right")
        super().__init__(session, title, self._said, self._toggle)
        self._said.setMinimumWidth(1)
        self.add(Group(lambda scene: self.open, lambda scene: build(session) if self.open else []))

    def toggle(self) -> None:
        self.open = not self.open
        self._toggle.set_icon("chevron-down" if self.open else "chevron-right")
        self.refresh(self.session.scene)
        QTimer.singleShot(30, self, self.toggled.emit)  # once the column has grown

    def refresh(self, scene: Scene) -> None:
        self._said.setText("" if self.open else self._summary(scene))
        super().refresh(scene)

    def mousePressEvent(self, event: Any) -> None:
        if event.position().y() < self._toggle.geometry().bottom():
            self.toggle()
