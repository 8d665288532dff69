"""Presenter mode at work: what the mouse brings into view, and what a clicker's keys do."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow, QPlainTextEdit, QWidget

from logreg_gui.ui.panels.class_chips import choose_class
from logreg_gui.ui.panels.timeline_bar import TimelineBar
from logreg_gui.ui.plotting.plot import Plot
from logreg_gui.ui.stage.bar import StageBar
from logreg_gui.ui.stage.overlay import Overlay
from logreg_gui.ui.stage.screens import Screens
from logreg_gui.ui.stage.stage import Stage
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.teaching.player import LessonPlayer
from logreg_gui.ui.widgets.basic import label
from logreg_gui.ui.window.appearance import Appearance

EDGE = 6  # before scaling: so near the top or the bottom, the mouse brings in a bar
FIRST_SHOWN, LINGERS, DIGITS_WAIT = 2_500, 600, 4_000  # milliseconds
MOST_DIGITS, TREMOR = 4, 6


class Presenter(QObject):
    def __init__(
        self, window: QMainWindow, session: Session, player: LessonPlayer, appearance: Appearance, stage: Stage
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._player, self._appearance = window, session, player, appearance
        self.stage, self.overlay = stage, Overlay(window, session)
        self.screens = Screens(window, session, player, self)
        self.bar = StageBar(session, player, stage, self.overlay, appearance.step_text_size, appearance.stop_presenting)
        self.timeline = TimelineBar(session, appearance.toggle_presenting)
        self.timeline.setObjectName("floating")
        self.typed = label(kind="floating")
        for widget in self.bar, self.timeline, self.typed:
            widget.setParent(window)
            widget.hide()
        self._digits, self._mouse, self._pressed_at = "", QPoint(-1, -1), QPoint()
        self._hiding, self._forgetting = QTimer(self, singleShot=True), QTimer(self, singleShot=True)
        self._hiding.timeout.connect(self._hide_bars)
        self._forgetting.timeout.connect(lambda: self._show_digits(""))
        appearance.presenting_changed.connect(self._present)
        session.theme_changed.connect(self._follow_text_size)
        self.overlay.changed.connect(self.screens.outdate)
        stage.arranged.connect(self._place_bars)

    @property
    def presenting(self) -> bool:
        return self._appearance.presenting

    @property
    def in_a_lesson(self) -> bool:
        return self.presenting and self._player.lesson is not None

    def _present(self, presenting: bool) -> None:
        self.overlay.clear()
        self._show_digits("")
        self._session.interact(marker="")
        self.screens.present(presenting)
        self.timeline.hide()
        self.bar.setVisible(presenting)  # for a moment, so that the teacher knows where it is
        self._place_bars()
        self._hiding.start(FIRST_SHOWN)
        if presenting:
            self._window.windowHandle().installEventFilter(self)

    def _follow_text_size(self) -> None:
        if self.stage.text_size != self._appearance.text_size:
            self.stage.text_size = self._appearance.text_size
            self.stage.arrange()

    def _place_bars(self) -> None:
        if self.presenting:
            width, height = self._window.width(), self._window.height()
            top, bottom = self.bar.sizeHint().height(), self.timeline.sizeHint().height()
            self.bar.setGeometry(0, 0, width, top)
            self.timeline.setGeometry(0, height - bottom, width, bottom)
            self.bar.raise_()
            self.timeline.raise_()
            self.overlay.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Watch the mouse before any widget gets it."""
        if isinstance(event, QMouseEvent) and self.presenting:
            self._mouse = event.position().toPoint()
            self.overlay.follow(self._mouse)
            if event.type() == QEvent.Type.MouseButtonRelease:
                self._released(event)
            elif event.type() != QEvent.Type.MouseMove:
                self._pressed_at = self._mouse
            elif not event.buttons():
                self._reveal_bars()
                self._return_the_keys()
        return False

    def _released(self, event: QMouseEvent) -> None:
        interaction, under = self._session.interaction, self._window.childAt(self._mouse)
        clicked = (self._mouse - self._pressed_at).manhattanLength() <= TREMOR
        points = interaction.tool == "pointer" and not interaction.marker and not self.overlay.blank
        if clicked and points and event.button() == Qt.MouseButton.LeftButton and self._can_point_at(under):
            self.overlay.point_at(self._mouse)

    def _can_point_at(self, widget: QWidget | None) -> bool:
        if widget is None:
            return False
        return isinstance(widget.parent(), Plot) or self.stage.slide.words.isAncestorOf(widget)

    def _return_the_keys(self) -> None:
        """A box that was clicked would keep the arrows that a clicker sends."""
        focused = self._window.focusWidget()
        is_typing = isinstance(focused, QPlainTextEdit) or (isinstance(focused, QLineEdit) and focused.isModified())
        if isinstance(focused, QLineEdit) and not is_typing and not focused.underMouse():
            self._window.setFocus()

    def _reveal_bars(self) -> None:
        edge, y = self._session.theme.px(EDGE), self._mouse.y()
        if y <= edge:
            self.bar.show()
        elif y >= self._window.height() - edge and not self.stage.shows_timeline:
            self.timeline.show()
        if not self._hiding.isActive():
            self._hiding.start(LINGERS)

    def _hide_bars(self) -> None:
        in_use = QApplication.activePopupWidget() or QApplication.mouseButtons()
        for bar in self.bar, self.timeline:
            if bar.isVisible() and (in_use or bar.geometry().contains(self._mouse)):
                self._hiding.start(LINGERS)
            elif bar.isVisible():
                bar.hide()
                self.screens.outdate()

    def turn(self, forward: bool) -> None:
        """On a blank screen, a clicker first brings the slide back."""
        self._show_digits("")
        if self.overlay.blank:
            self.overlay.toggle_blank()
        elif forward:
            self._player.forward()
        else:
            self._player.back()

    def start(self) -> None:
        """A clicker's button sends F5 and Esc in turn, whatever the window is doing. So F5 never leaves."""
        self.overlay.clear()
        self._appearance.present()

    def escape(self) -> None:
        self._session.interact(selection=self._session.interaction.selection[:0])
        self._window.setFocus()
        if not self._cancel():
            self._appearance.stop_presenting()

    def _cancel(self) -> bool:
        """End whatever is going on, and return whether anything was."""
        going_on = self.overlay.clear() or bool(self._digits or self._session.interaction.marker)
        self._show_digits("")
        self._session.interact(marker="")
        return going_on

    def offer_slides(self) -> None:
        if self.in_a_lesson:
            self.bar.show()
            self._hiding.start(LINGERS)
        (self.bar if self.presenting else self.stage.slide).navigation.offer_slides()

    def type_digit(self, digit: int) -> None:
        self._show_digits(f"{self._digits}{digit}"[-MOST_DIGITS:])
        self._forgetting.start(DIGITS_WAIT)
        session, chosen = self._session, (digit - 1) % 10
        if session.interaction.tool in ("point", "spray", "select") and chosen < len(session.scene.data.classes):
            choose_class(session, chosen)  # more likely than a jump, though Enter still makes one
            self.typed.hide()

    def enter(self) -> None:
        """Go to the slide whose number was typed, or else forward."""
        lesson, digits = self._player.lesson, self._digits
        if not digits or lesson is None:
            self.turn(forward=True)
        elif 1 <= int(digits) <= len(lesson.slides):
            self._cancel()
            self._player.go_to(int(digits) - 1)
        else:
            self._show_digits("")
            self._session.refused.emit(f"There is no slide {int(digits)}: the last is {len(lesson.slides)}.")

    def _show_digits(self, digits: str) -> None:
        self._digits = digits
        self.typed.setText(f" Slide {digits}: press Enter ")
        self.typed.adjustSize()
        self.typed.move(self._window.width() - self.typed.width(), 0)
        self.typed.setVisible(bool(digits))
        self.typed.raise_()
