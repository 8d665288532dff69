"""A message that floats over the window, with its remedies as buttons. Nothing modal interrupts the user."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from logreg_gui.runtime.chore import Chore, Progress
from logreg_gui.runtime.worker import Pacer
from logreg_gui.ui.widgets import Button, box, label

Offer = tuple[str, Callable[[], object]]


class Notice(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("notice")
        self.text, self.bar = label(wrap=True), QProgressBar(textVisible=False)
        self.buttons: list[Button] = []
        self._row = box(box(self.text, self.bar, down=True), spacing=8)
        self._row.setContentsMargins(14, 6, 8, 6)
        self._row.setStretch(0, 1)
        self.setLayout(self._row)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def say(self, text: str, *offers: Offer, seconds: float | None = None) -> None:
        """Show the text until it is closed, or for some seconds."""
        for button in self.buttons:
            button.hide()
            button.deleteLater()
        self.buttons = [Button(name, name, partial(self._accept, act)) for name, act in offers]
        if offers:
            self.buttons[0].setObjectName("remedy")
        self.buttons.append(Button("Close this message", "Close this message", self.hide, "close"))
        for button in self.buttons:
            self._row.addWidget(button)
            button.show()
        self.text.setText(text[:700])
        self.bar.hide()
        self._timer.stop()
        if seconds:
            self._timer.start(round(1000 * seconds))
        self.show()
        self.place()

    def _accept(self, act: Callable[[], object]) -> None:
        self.hide()
        act()

    def show_progress(self, fraction: float | None) -> None:
        self.bar.setRange(0, 0 if fraction is None else 100)
        self.bar.setValue(round(100 * (fraction or 0)))
        self.bar.show()
        self.place()

    def place(self) -> None:
        """Float over the middle of the timeline, where it hides no data."""
        room = self.window().rect()
        buttons = sum(button.sizeHint().width() + 8 for button in self.buttons)
        wanted = self.text.fontMetrics().horizontalAdvance(self.text.text()) + buttons + 34
        width = min(wanted, room.width() * 2 // 3)
        height = self._row.totalHeightForWidth(width)
        self.setGeometry((room.width() - width) // 2, room.height() - height - 7, width, height)
        self.raise_()

    def dismiss(self) -> None:
        """The user has moved on. Progress stays, since its work does."""
        if self.bar.isHidden():
            self.hide()


class Chores:
    """Runs slow jobs off the window's thread, and shows their progress in the notice once they take a while."""

    def __init__(self, notice: Notice, pacer: Pacer, fail: Callable[[Exception], None]) -> None:
        self._notice, self._pacer, self._fail = notice, pacer, fail
        self._running: dict[Chore, bool] = {}  # and whether it must finish before the app may close

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def run(
        self, name: str, work: Callable[[Progress], object], done: Callable[..., object], essential: bool = False
    ) -> None:
        for earlier in (chore for chore, must in self._running.items() if must and essential):
            earlier.wait()  # two saves must land in order
        chore, timer, polls = Chore(work, self._pacer), QTimer(self._notice, interval=15), 0
        self._running[chore] = essential

        def poll() -> None:
            nonlocal polls
            if chore.running:
                if (polls := polls + 1) == 15:
                    self._notice.say(f"{name}…", ("Cancel", chore.cancel))
                if polls >= 15 and self._notice.text.text() == f"{name}…":
                    self._notice.show_progress(chore.fraction)
                return
            timer.stop()
            timer.deleteLater()
            del self._running[chore]
            if self._notice.text.text() == f"{name}…":
                self._notice.hide()
            if chore.error:
                self._fail(chore.error)
            elif not chore.cancelled:
                done(chore.value)

        timer.timeout.connect(poll)
        timer.start()

    def close(self) -> None:
        for chore, essential in self._running.items():
            if not essential:
                chore.cancel()
        for chore, essential in self._running.items():
            chore.wait(None if essential else 0.4)
