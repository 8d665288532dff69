"""The widget that shows a Picture, and reports the mouse in the picture's own units."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QResizeEvent,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QGraphicsView, QSizePolicy

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.plane import Frame
from logreg_gui.limits import MAX_MAGNITUDE
from logreg_gui.scene.scene import drawable
from logreg_gui.ui.plotting.canvas import BAR_MARGIN, Canvas, Margins, Ruler, elided
from logreg_gui.ui.plotting.marks import Text, Viewport
from logreg_gui.ui.plotting.picture import Axis, Picture, message
from logreg_gui.ui.theme import Theme


@dataclass(frozen=True, eq=False)
class Pointer:
    pixel: Vector  # from the top left of the area inside the axes
    view: Viewport
    button: Qt.MouseButton = Qt.MouseButton.NoButton
    shift: bool = False

    @property
    def place(self) -> Vector:
        return self.view.places(self.pixel)

    @property
    def inside(self) -> bool:
        return bool(0 <= self.pixel[0] <= self.view.width and 0 <= self.pixel[1] <= self.view.height)

    @property
    def confined(self) -> Vector:
        """The nearest place in view, so that nothing can be dragged out of sight."""
        return self.view.places(self.pixel.clip(0, (self.view.width, self.view.height)))

    def distances(self, places: np.ndarray) -> Vector:
        x, y = ((places[..., k] - self.place[k]) * self.view.stretch[k] for k in range(2))
        return np.fmin(np.sqrt(x * x + y * y), np.inf)  # NaN is infinitely far


Drag = Callable[[Pointer], None]
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
CLICKS = dict.fromkeys((Qt.Key.Key_Return, Qt.Key.Key_Enter), Qt.MouseButton.LeftButton)
CLICKS |= dict.fromkeys((Qt.Key.Key_Delete, Qt.Key.Key_Backspace), Qt.MouseButton.RightButton)


class Plot(QGraphicsView):
    pressed = Signal(object)  # a slot may answer by setting `drag`
    released = Signal()
    clicked = Signal(float, float)  # a left click that was no drag, in the axes' real values
    hovered = Signal(object)  # None when the mouse leaves
    scrolled = Signal(object, float)  # the pointer, and the factor to zoom by
    resized = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.drag: Drag | None = None
        self._pressed_at = np.zeros(2)
        self._cursor = np.array([0.5, 0.5])  # the keyboard's, as shares of the width and the height
        self._canvas, self._margins = Canvas(), Margins()
        self._rulers = Ruler("bottom", maxTickLength=4), Ruler("left", maxTickLength=4)
        self._drawn: tuple[object, ...] = ()
        self._stage = QGraphicsScene(self)
        self._stage.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        for item in self._margins, self._canvas, *self._rulers:
            self._stage.addItem(item)
        self._margins.setFlag(QGraphicsItem.GraphicsItemFlag.ItemUsesExtendedStyleOption)
        self.setScene(self._stage)
        self.setAccessibleName(name)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(120, 70)
        self.setMouseTracking(True)
        self.setAcceptDrops(False)
        self.setInteractive(False)
        self.setOptimizationFlag(QGraphicsView.OptimizationFlag.DontAdjustForAntialiasing)  # or the axes repaint too
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)  # `display` knows what changed
        # An opaque viewport spares Qt from repainting the card behind it.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def picture(self) -> Picture:
        return self._canvas.picture

    @property
    def view(self) -> Viewport:
        return Viewport(self.picture.frame, *self._canvas.area.size().toTuple())

    def room(self, theme: Theme, axes: bool = True, bar: bool = False, left: float = 0) -> QRectF:
        """Return the area that is left inside the axes."""
        outer = QRectF(0, 0, self.width(), self.height())
        if axes:
            outer.adjust(max(theme.px(56), left), theme.px(6), -theme.px(BAR_MARGIN if bar else 8), -theme.px(40))
        return QRectF(outer.x(), outer.y(), max(outer.width(), 10), max(outer.height(), 10))

    def display(self, picture: Picture, theme: Theme, dimmed: bool = False) -> None:
        if not drawable(picture.frame):  # Qt would crash on its axes
            picture = message("These numbers are too large or too close together to plot.", theme)
        bar = picture.bar and (picture.bar.label, picture.bar.handle, picture.bar.colours.tobytes())
        surroundings = (picture.frame, picture.axes, bar, theme, self.size())
        for layer in self._canvas, self._margins:
            layer.picture, layer.theme = picture, theme
        self._canvas.dimmed = dimmed
        if surroundings != self._drawn:
            self._drawn = surroundings
            self._lay_out(picture, theme)
            self.viewport().update()
        self._repaint()

    def _repaint(self) -> None:
        self.viewport().update(self._canvas.area.toAlignedRect())

    def _lay_out(self, picture: Picture, theme: Theme) -> None:
        font = theme.font()
        metrics, up = QFontMetricsF(font), picture.axes[1] if picture.axes else None

        def shortened(axis: Axis) -> list[tuple[float, str]]:
            return [(value, elided(text, metrics, self.width() / 3)) for value, text in axis.ticks or ()]

        names = shortened(up) if up else []
        left = max((metrics.horizontalAdvance(text) for _, text in names), default=0) + theme.px(
            24 if up and up.label else 12
        )
        area = self.room(theme, picture.axes is not None, picture.bar is not None, round(left))
        for layer in self._canvas, self._margins:
            layer.prepareGeometryChange()
            layer.area = area
        self._margins.outer = QRectF(0, 0, self.width(), self.height())
        self.setSceneRect(self._margins.outer)
        self._stage.setBackgroundBrush(QColor(theme.card))
        frame = picture.frame
        boxes = (
            QRectF(area.left(), area.bottom() + 1, area.width(), 40),
            QRectF(0, area.top(), area.left() - 1, area.height()),
        )
        for k, (ruler, box) in enumerate(zip(self._rulers, boxes)):
            ruler.setVisible(picture.axes is not None)
            if picture.axes is not None:
                ticks = None if picture.axes[k].ticks is None else shortened(picture.axes[k])
                ruler.configure(theme, font, box, frame[2 * k : 2 * k + 2], ticks)

    def say(self, text: str, pointer: Pointer | None = None) -> None:
        """Show a readout beside the mouse, or with no text remove it."""
        if text or self._canvas.readout:
            self._canvas.readout = None
            if text and pointer:
                right, low = pointer.pixel > (pointer.view.width * 0.6, pointer.view.height * 0.25)
                place = pointer.view.places(pointer.pixel + np.array([-12 if right else 12, -12 if low else 18]))
                self._canvas.readout = Text(place, text, self._canvas.theme.ink, (float(right), float(low)), plate=True)
            self._repaint()

    @property
    def readout(self) -> str:
        return self._canvas.readout.text if isinstance(self._canvas.readout, Text) else ""

    def paint_onto(self, painter: QPainter, target: QRectF, vector: bool) -> None:
        self._canvas.vector = self._margins.vector = vector
        self._stage.render(painter, target, self._margins.outer)

    def position_of(self, place: Vector) -> QPointF:
        return self._canvas.area.topLeft() + QPointF(*self.view.pixels(place))

    def _pointer(self, event: QSinglePointEvent) -> Pointer:
        pixel = np.array((event.position() - self._canvas.area.topLeft()).toTuple())
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        return Pointer(pixel, self.view, event.button(), shift)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.buttons() == event.button():  # a second button does not begin a second gesture
            self.window().setFocus()
            self.say("")
            self._pressed_at = self._pointer(event).pixel
            self.pressed.emit(self._pointer(event))

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = self._pointer(event)
        if self.drag:
            self.drag(pointer)
        else:
            self.hovered.emit(pointer if pointer.inside else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            self._let_go()
            pointer = self._pointer(event)
            still = np.abs(pointer.pixel - self._pressed_at).max() < 4
            if still and pointer.inside and self.picture.axes and pointer.button == Qt.MouseButton.LeftButton:
                self.clicked.emit(*(axis.scale.value(at) for axis, at in zip(self.picture.axes, pointer.place)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.drag is None and event.angleDelta().y():
            self.say("")
            self.scrolled.emit(self._pointer(event), 0.9987 ** event.angleDelta().y())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.scrolled.emit(self._pointer(event), 0.4 ** event.value())  # a trackpad's pinch
            return True
        return super().viewportEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    @property
    def keyboard_pointer(self) -> Pointer:
        view = self.view
        return Pointer(self._cursor * (view.width, view.height), view, Qt.MouseButton.LeftButton)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows move a cursor, with Ctrl they drag, Enter clicks, and Delete is the right button."""
        key, held = Qt.Key(event.key()), event.modifiers()
        if key in CLICKS:
            self.pressed.emit(replace(self.keyboard_pointer, button=CLICKS[key]))
            self._let_go()
        elif key in ARROWS:
            if held & Qt.KeyboardModifier.ControlModifier and self.drag is None:
                self.pressed.emit(self.keyboard_pointer)
            step = np.multiply(ARROWS[key], 3 if held & Qt.KeyboardModifier.ShiftModifier else 18)
            self._cursor = (self._cursor + step / (self.view.width, self.view.height)).clip(0, 1)
            (self.drag or self.hovered.emit)(self.keyboard_pointer)
        event.setAccepted(
            key in ARROWS or CLICKS.get(key) == Qt.MouseButton.LeftButton
        )  # Delete also acts on a selection
        self._show_cursor()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Control:
            self._let_go()

    def _let_go(self) -> None:
        self.drag = None
        self.released.emit()

    def _show_cursor(self) -> None:
        self._canvas.cursor_at = self.keyboard_pointer.pixel if self.hasFocus() else None
        self._repaint()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._show_cursor()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._show_cursor()
        self.hovered.emit(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.display(self.picture, self._canvas.theme)
        self.resized.emit()


def zoomed(pointer: Pointer, factor: float) -> Frame:
    """Scale the frame about the pointer, as far as floating point can follow."""
    frame, about = pointer.view.frame, np.repeat(pointer.confined, 2)
    new = Frame(*(about + factor * (np.array(frame) - about)).tolist())
    reach = np.abs(new).reshape(2, 2).max(axis=1)
    return new if reach.max() < MAX_MAGNITUDE and ((new.width, new.height) > 1e-11 * reach + 1e-200).all() else frame


def panning(start: Pointer, show: Callable[[Frame], None]) -> Drag:
    def drag(pointer: Pointer) -> None:
        shift = start.place - replace(pointer, view=start.view).place
        frame = Frame(*(np.array(start.view.frame) + np.repeat(shift, 2)).tolist())
        if np.abs(frame).max() <= 10 * MAX_MAGNITUDE:  # as far as a scene file can hold
            show(frame)

    return drag
