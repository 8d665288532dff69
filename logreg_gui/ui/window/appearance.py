"""The window's theme, and presenter mode with its size of type."""

from math import sqrt

from PySide6.QtCore import QEvent, QObject, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QWidget

from logreg_gui.ui.state.session import Session
from logreg_gui.ui.theme import THEMES

TEXT_SIZES = {"Small": 0.85, "Usual": 1.0, "Large": 1.15, "Largest": 1.3}
SCALE_AT_720 = 1.5
MOVES = QEvent.Type.Resize, QEvent.Type.Move, QEvent.Type.ScreenChangeInternal


def stage_scale(screen: QSize) -> float:
    """Type keeps its share of the screen's height, less a little where the screen is narrower than 16:9."""
    width, height = screen.width() / 1280, screen.height() / 720
    return SCALE_AT_720 * min(height, sqrt(width * height))


class Appearance(QObject):
    presenting_changed = Signal(bool)

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session, self.presenting = window, session, False
        self._text_size = str(QSettings().value("text size"))
        self.choose_theme(str(QSettings().value("theme", "system")))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        window.installEventFilter(self)

    @property
    def text_size(self) -> float:
        return TEXT_SIZES.get(self._text_size, 1.0)

    def choose_theme(self, name: str) -> None:
        self._theme = name
        QSettings().setValue("theme", name)
        self._apply_theme()

    def choose_text_size(self, name: str) -> None:
        self._text_size = name
        QSettings().setValue("text size", name)
        self._apply_theme()

    def step_text_size(self, direction: int) -> None:
        place = list(TEXT_SIZES.values()).index(self.text_size) + direction
        if 0 <= place < len(TEXT_SIZES):
            self.choose_text_size(list(TEXT_SIZES)[place])

    def _apply_theme(self) -> None:
        dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme = THEMES.get(self._theme, THEMES["dark" if dark else "light"])
        if self.presenting:
            theme = theme.on_stage(round(stage_scale(self._window.screen().size()) * self.text_size, 2))
        if theme != self._session.theme or not self._window.styleSheet():
            QApplication.setPalette(theme.palette())
            self._window.setStyleSheet(theme.stylesheet())
            self._session.set_theme(theme)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in MOVES and self.presenting:
            self._apply_theme()  # the screen may be another, or have another size
        return False

    def present(self, presenting: bool = True) -> None:
        if presenting != self.presenting:
            self.presenting = presenting
            self._apply_theme()
            self.presenting_changed.emit(presenting)
            self._window.setFocus()

    def toggle_presenting(self) -> None:
        self.present(not self.presenting)

    def stop_presenting(self) -> None:
        self.present(False)
