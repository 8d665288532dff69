"""Messages and progress, in the room beside the menus. They cover nothing, and never interrupt the user."""

from collections.abc import Callable
from functools import partial
from time import perf_counter

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy

from logreg_gui.ui.state.tasks import TaskQueue
from logreg_gui.ui.widgets.basic import Button, box, label

Offer = tuple[str, Callable[[], object]]
SHOW_PROGRESS_AFTER = 0.2  # seconds; quicker work would only flicker
MOST_LETTERS = 500


class Notice(QFrame):
    """One line, with its remedies as buttons. It takes a second line only where the window is too narrow."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.text = label(wrap=True)
        self.buttons: list[Button] = []
        self.row = box(self.text)
        self.row.setContentsMargins(10, 1, 2, 1)
        self.row.setStretch(0, 1)
        self.setLayout(self.row)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    @property
    def said(self) -> str:
        return "" if self.isHidden() else self.text.text()

    def sizeHint(self) -> QSize:
        """Ask for the width of one line; a label that wraps would ask for a paragraph's."""
        spare = self.text.fontMetrics().horizontalAdvance(self.text.text()) + 4 - self.text.sizeHint().width()
        return QSize(super().sizeHint().width() + spare, self.minimumSizeHint().height())

    def say(self, text: str, *offers: Offer, seconds: float | None = None, closable: bool = True) -> None:
        """Show the text until it is closed, or for some seconds."""
        for button in self.buttons:
            button.hide()
            button.deleteLater()
        self.buttons = [Button(name, name, partial(self._accept, act)) for name, act in offers]
        if offers:
            self.buttons[0].setObjectName("remedy")
        if closable:
            self.buttons.append(Button("Close this message", "Close this message", self.hide, "close"))
        for button in self.buttons:
            self.row.addWidget(button)
            button.show()
        self.text.setText(text[:MOST_LETTERS])
        self._timer.stop()
        if seconds:
            self._timer.start(round(1000 * seconds))
        self.show()
        self.updateGeometry()

    def _accept(self, act: Callable[[], object]) -> None:
        self.hide()
        act()


class ProgressNotice(Notice):
    """Shows what a queue is doing, once that takes a while."""

    def __init__(self, queue: TaskQueue) -> None:
        super().__init__()
        self._queue, self._busy_since = queue, 0.0
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(90)
        self.row.addWidget(self.bar)
        queue.progressed.connect(self._show)

    def _show(self) -> None:
        names, fraction = self._queue.names, self._queue.fraction
        self._busy_since = (self._busy_since or perf_counter()) if names else 0.0
        if not names or perf_counter() - self._busy_since < SHOW_PROGRESS_AFTER:
            self.hide()
            return
        text = f"{names[0]}…" if len(names) == 1 else f"{names[0]}, then {len(names) - 1} more…"
        if text != self.said:
            self.say(text, ("Cancel", self._queue.cancel), closable=False)
        self.bar.setRange(0, 0 if fraction is None else 100)
        self.bar.setValue(round(100 * (fraction or 0)))
