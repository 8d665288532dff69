"""What lies over the whole stage: the ring of a click, the spotlight and the blank screen."""

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QCursor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from logreg_gui.ui.state.session import Session

RING, SPOT = 26, 85  # radii, before scaling
RING_MILLISECONDS, SHADE = 1_400, 165


class Overlay(QWidget):
    """It is hidden, and costs nothing, while it has nothing to show."""

    changed = Signal()

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._session = session
        self.blank = False
        self.ring: QPoint | None = None
        self._mouse = QPoint()
        self._age = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=RING_MILLISECONDS)
        self._age.valueChanged.connect(lambda: self.update(self._around(self.ring or QPoint(), RING)))
        self._age.finished.connect(self._end_ring)
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.hide()

    @property
    def spotlight(self) -> bool:
        return self._session.interaction.spotlight

    def toggle_blank(self) -> None:
        self.blank = not self.blank
        if self.blank and self._session.timeline.playing:
            self._session.toggle_play()
        self.refresh()

    def toggle_spotlight(self) -> None:
        self._mouse = self.window().mapFromGlobal(QCursor.pos())
        self._session.interact(spotlight=not self.spotlight)
        self.refresh()

    def clear(self) -> bool:
        """Return whether the screen was blank or shaded."""
        was_on, self.blank = self.blank or self.spotlight, False
        self._session.interact(spotlight=False)
        self.refresh()
        return was_on

    def point_at(self, place: QPoint) -> None:
        self.update(self._around(self.ring or place, RING))
        self.ring = place
        self._age.stop()
        self._age.start()
        if self.isHidden():
            self.refresh()

    def follow(self, mouse: QPoint) -> None:
        if self.spotlight:
            self.update(self._around(self._mouse, SPOT) | self._around(mouse, SPOT))
        self._mouse = mouse

    def refresh(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not self.blank)
        self.setGeometry(self.window().rect())
        self.setVisible(self.blank or self.spotlight or self.ring is not None)
        self.raise_()
        self.update()
        self.changed.emit()

    def _end_ring(self) -> None:
        self.ring = None
        self.refresh()

    def _around(self, centre: QPoint, radius: float) -> QRect:
        reach = QPoint(1, 1) * self._session.theme.px(radius + 4)
        return QRect(centre - reach, centre + reach)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.toggle_blank()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._session.theme
        with QPainter(self) as painter:
            if self.blank:
                painter.fillRect(self.rect(), Qt.GlobalColor.black)
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.spotlight:
                shade = QPainterPath()
                shade.addRect(QRectF(self.rect()))
                shade.addEllipse(QPointF(self._mouse), theme.px(SPOT), theme.px(SPOT))
                painter.fillPath(shade, QColor(0, 0, 0, SHADE))
            if self.ring is not None:
                age = self._age.currentValue()
                radius = theme.px(RING) * max(1 - 3 * age, 0.55)  # it closes in, and then fades
                painter.setOpacity(min(3 * (1 - age), 1))
                painter.setPen(QPen(QColor(theme.pen), theme.px(3)))
                painter.drawEllipse(QPointF(self.ring), radius, radius)
