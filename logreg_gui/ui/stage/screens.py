"""Which screen shows the stage, and which the speaker's view."""

from PySide6.QtCore import QObject, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from logreg_gui.ui.stage.speaker import SpeakerView
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.teaching.player import LessonPlayer


def distinct_screens() -> list[QScreen]:
    """Return the primary screen first. Screens that mirror each other are one."""
    found: list[QScreen] = []
    for screen in QGuiApplication.screens():
        if not any(screen.geometry().intersects(other.geometry()) for other in found):
            found.append(screen)
    return found


def fill(window: QWidget, screen: QScreen) -> None:
    if window.screen() is not screen:
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.setScreen(screen)
        window.setGeometry(screen.geometry())
    window.showFullScreen()


class Screens(QObject):
    """In a lesson, the class gets the second screen and the teacher the first. Otherwise nothing moves."""

    speaker_opened = Signal(object)

    def __init__(self, window: QWidget, session: Session, player: LessonPlayer, parent: QObject) -> None:
        super().__init__(parent)
        self._window, self._session, self._player = window, session, player
        self._presenting = self._swapped = self._in_a_lesson = False
        self._usual_state, self._usual_place = window.windowState(), QRect()
        self.speaker: SpeakerView | None = None
        self._soon = QTimer(self, singleShot=True, interval=300)  # the desktop is still arranging its screens
        self._soon.timeout.connect(self._assign)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        app.screenAdded.connect(self._screens_changed)
        app.screenRemoved.connect(self._screens_changed)
        player.moved.connect(self._follow_lesson)

    def present(self, presenting: bool) -> None:
        window, self._presenting = self._window, presenting
        if presenting:
            self._usual_state, self._usual_place = window.windowState(), window.normalGeometry()
            self._assign()
            return
        self._close_speaker()
        window.setWindowState(Qt.WindowState.WindowNoState)
        home = QGuiApplication.screenAt(self._usual_place.center())
        if home is not None and len(QGuiApplication.screens()) > 1:  # otherwise the desktop knows where it was
            window.setScreen(home)
            window.setGeometry(self._usual_place)
        window.setWindowState(self._usual_state)

    def swap(self) -> None:
        self._swapped = not self._swapped
        screens, now = distinct_screens(), self._window.screen()
        if self._presenting and not self._in_a_lesson and now in screens:
            fill(self._window, screens[(screens.index(now) + 1) % len(screens)])
        else:
            self._assign()

    def outdate(self) -> None:
        """What the class sees has changed."""
        if self.speaker is not None:
            self.speaker.outdate()

    def _screens_changed(self) -> None:
        self._soon.start()

    def _follow_lesson(self) -> None:
        if self._in_a_lesson != (self._player.lesson is not None):
            self._assign()

    def _assign(self) -> None:
        self._in_a_lesson, screens = self._player.lesson is not None, distinct_screens()
        if not self._presenting:
            return
        if len(screens) < 2 or not self._in_a_lesson:
            self._close_speaker()
            fill(self._window, self._window.screen())
            return
        mine = QGuiApplication.screenAt(self._usual_place.center())
        teachers, halls = screens[0], mine if mine in screens[1:] else screens[1]
        if self._swapped:
            teachers, halls = halls, teachers
        fill(self._window, halls)
        if self.speaker is None:
            self.speaker = SpeakerView(self._window, self._session, self._player, self.swap)
            self.speaker_opened.emit(self.speaker)
        fill(self.speaker, teachers)

    def _close_speaker(self) -> None:
        if self.speaker is not None:
            self.speaker.queue.close(0)
            self.speaker.hide()
            self.speaker.deleteLater()
            self.speaker = None
