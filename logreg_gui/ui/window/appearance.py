"""The window's theme, and presenter mode."""

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QWidget

from logreg_gui.ui.state.session import Session
from logreg_gui.ui.theme import THEMES


class Appearance(QObject):
    presenting_changed = Signal(bool)

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session, self.presenting = window, session, False
        self._usual_state = window.windowState()
        self.choose_theme(str(QSettings().value("theme", "system")))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def choose_theme(self, name: str) -> None:
        self._theme = name
        QSettings().setValue("theme", name)
        self._apply_theme()

    def _apply_theme(self) -> None:
        dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme = THEMES.get(self._theme, THEMES["dark" if dark else "light"])
        if self.presenting:
            size = self._window.screen().size()
            theme = theme.enlarged(round(min(max(min(size.width() / 1050, size.height() / 590), 1.25), 2.4), 2))
        QApplication.setPalette(theme.palette())
        self._window.setStyleSheet(theme.stylesheet())
        self._session.set_theme(theme)

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        if self.presenting:
            self._usual_state = self._window.windowState()
        self.presenting_changed.emit(self.presenting)
        self._apply_theme()
        self._window.setWindowState(Qt.WindowState.WindowFullScreen if self.presenting else self._usual_state)
        self._window.setFocus()

    def stop_presenting(self) -> None:
        if self.presenting:
            self.toggle_presenting()
