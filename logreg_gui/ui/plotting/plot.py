"""The widget that shows a Picture, and reports the mouse in the picture's own units."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QMetaMethod, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QResizeEvent,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QSizePolicy, QStyleOptionGraphicsItem, QToolButton, QWidget

import pyqtgraph as pg  # isort: skip

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.plane import Frame
from logreg_gui.scene.view import drawable
from logreg_gui.ui.plotting.chart import Chart, room
from logreg_gui.ui.plotting.marks import Area, Mark, Markers, Symbol, Text, Viewport, outline
from logreg_gui.ui.plotting.picture import UNIT, Picture, message
from logreg_gui.ui.plotting.pointer import TREMOR, Drag, Pointer, panning, stretching, zoomed
from logreg_gui.ui.plotting.readout import read
from logreg_gui.ui.theme import Theme

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
CLICKS = dict.fromkeys((Qt.Key.Key_Return, Qt.Key.Key_Enter), LEFT)
CLICKS |= dict.fromkeys((Qt.Key.Key_Delete, Qt.Key.Key_Backspace), RIGHT)


class Plot(pg.GraphicsView):
    """Shows a Picture, on the GUI thread. It zooms, pans and reads out by itself, unless a slot does so.

    It takes the mouse from Qt, because pyqtgraph starts a drag only after five pixels.
    """

    pressed = Signal(object)  # a slot may answer by setting `drag`
    released = Signal()
    clicked = Signal(float, float)  # a left click that was no drag, in the axes' real values
    hovered = Signal(object)  # None when the mouse leaves; a slot may answer with `say`
    scrolled = Signal(object, float)  # the pointer and a factor; whoever connects keeps the frame of a flat picture
    resized = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(background=Theme.card)
        self.picture, self._theme, self._dimmed = Picture(), Theme(), False
        self.drag: Drag | None = None
        self.zoom: Frame | None = None  # the user's, which holds until it is reset or the axes mean something else
        self._meaning: object = None
        self._readout: list[Mark] = []
        self._reading: Pointer | None = None  # where the plot's own readout is
        self._pressed_at = np.zeros(2)
        self._cursor = np.array([0.5, 0.5])  # the keyboard's, as shares of the width and the height
        self.chart = Chart()
        self.addItem(self.chart)
        self._reset = QToolButton(self)
        self._reset.setText("Reset zoom")
        self._reset.setAccessibleName("Reset zoom")
        self._reset.setObjectName("primary")
        self._reset.setStyleSheet("padding: 0 2px")
        self._reset.clicked.connect(lambda: self.zoom_to(None))
        self._reset.hide()
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setAccessibleName(name)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(120, 70)
        self.setAcceptDrops(False)
        self.setInteractive(False)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setOptimizationFlag(self.OptimizationFlag.DontAdjustForAntialiasing)  # or the axes repaint too
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)  # `display` knows what changed
        # An opaque viewport spares Qt from repainting the card behind it.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def view(self) -> Viewport:
        return self.chart.view

    @property
    def readout(self) -> str:
        return "".join(mark.text for mark in self._readout if isinstance(mark, Text))

    def room(self, theme: Theme, axes: bool = True, bar: bool = False, left: float = 0) -> QRectF:
        """Return the area that is left inside the axes."""
        return room(self.size(), theme, axes, bar, left)

    def position_of(self, place: Vector) -> QPointF:
        return self.chart.area.topLeft() + QPointF(*self.view.pixels(place))

    def display(self, picture: Picture, theme: Theme, dimmed: bool = False) -> None:
        if not drawable(picture.frame):
            picture = message("These numbers are too large or too close together to plot.", theme)
        self.picture, self._theme, self._dimmed = picture, theme, dimmed
        meaning = [(axis.label, axis.scale.value(1)) for axis in picture.axes or ()]
        if not self._is_message and meaning != self._meaning:
            self._meaning, self.zoom = meaning, None
        zoom = None if self._is_message else self.zoom
        if self.backgroundBrush().color() != QColor(theme.card):
            self.setBackgroundBrush(QColor(theme.card))
        self._repaint(self.chart.display(picture.within(zoom) if zoom else picture, self.size(), theme))
        self._reset.setVisible(zoom is not None)
        if zoom:
            self._reset.adjustSize()  # in the margin, where it covers no data
            self._reset.move(self.rect().bottomRight() - self._reset.rect().bottomRight())
        if self._reading:
            self._read(replace(self._reading, view=self.view))
        self._show_overlay()

    @property
    def _is_message(self) -> bool:
        return self.picture.axes is None and self.picture.frame is UNIT

    @property
    def _zooms_itself(self) -> bool:
        claimed = self.picture.axes is not None and self.isSignalConnected(QMetaMethod.fromSignal(self.scrolled))
        return not claimed and not self._is_message

    def zoom_to(self, frame: Frame | None) -> None:
        """Show this part of the picture, or with None the picture's own frame."""
        self.zoom = frame
        self.display(self.picture, self._theme, self._dimmed)

    def say(self, text: str, pointer: Pointer | None = None) -> None:
        """Show a readout beside the mouse, or with no text remove it."""
        if text or self._readout:
            self._reading, self._readout = None, self._label(text, pointer) if pointer else []
            self._show_overlay()

    def _label(self, text: str, pointer: Pointer) -> list[Mark]:
        right, low = pointer.pixel > (pointer.view.width * 0.6, pointer.view.height * 0.25)
        place = pointer.view.places(pointer.pixel + np.array([-12 if right else 12, -12 if low else 18]))
        return [Text(place, text, self._theme.ink, (float(right), float(low)), plate=True)] if text else []

    def _read(self, pointer: Pointer) -> None:
        text, place = read(self.picture, pointer, self._theme.px(10))
        ring = [] if place is None else [Markers(place, Symbol("o", 9, None, self._theme.ink, 1.4))]
        self._reading, self._readout = pointer, [*ring, *self._label(text, pointer)]

    def _hover(self, pointer: Pointer | None) -> None:
        shown, self._reading, self._readout = self._readout, None, []
        self.hovered.emit(pointer)
        if not self._readout:
            if pointer:
                self._read(pointer)
            if shown or self._readout:
                self._show_overlay()

    def _show_overlay(self) -> None:
        marks: list[Mark] = [Area(outline(self.view.frame), self._theme.card, 0.5)] if self._dimmed else []
        if self.hasFocus():
            marks.append(Markers(self.keyboard_pointer.place, Symbol("crosshair", 16, None, self._theme.ink, 1.5)))
        self._repaint(self.chart.overlay.display(marks + self._readout, self.view, self._theme) & self.chart.area)

    def _repaint(self, part: QRectF) -> None:
        self.viewport().update(part.toAlignedRect())

    def paint_onto(self, painter: QPainter, target: QRectF, vector: bool) -> None:
        """Paint for an export, at any scale. The plot is then of no more use on screen."""
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(target.topLeft())
        painter.scale(target.width() / self.width(), target.height() / self.height())
        scale, option = painter.worldTransform().m11(), QStyleOptionGraphicsItem()
        # Item by item, because Qt's SVG writer never restores a clip, and a scene relies on that.
        for item in _back_to_front(self.chart):
            if isinstance(item, pg.GraphicsItem) and (vector or scale != 1):
                item.setExportMode(True, {"resolutionScale": scale})
                item.vector = vector
            painter.save()
            painter.setClipRect(self.chart.area if self.chart.vb.isAncestorOf(item) else QRectF(self.rect()))
            painter.setTransform(item.sceneTransform(), combine=True)
            painter.setOpacity(item.effectiveOpacity())
            option.exposedRect = item.boundingRect()
            item.paint(painter, option, self.viewport())
            painter.restore()
        painter.restore()

    def _pointer(self, event: QSinglePointEvent) -> Pointer:
        pixel = np.array((event.position() - self.chart.area.topLeft()).toTuple())
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        return Pointer(pixel, self.view, event.button(), shift)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.buttons() != event.button():  # a second button does not begin a second gesture
            return
        self.window().setFocus()
        self.say("")
        pointer = self._pointer(event)
        self._pressed_at = pointer.pixel
        if not self._zooms_itself or (pointer.button == LEFT and not pointer.shift):
            self.pressed.emit(pointer)
        if self._zooms_itself and self.drag is None:
            if event.type() == QEvent.Type.MouseButtonDblClick:
                self.zoom_to(None)
            else:
                follow = (stretching if pointer.button == RIGHT else panning)(pointer, self.zoom_to)
                self.drag = lambda moved: follow(moved) if self.zoom or self._has_left(moved) else None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _has_left(self, pointer: Pointer) -> bool:
        return bool(np.abs(pointer.pixel - self._pressed_at).max() > TREMOR)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = self._pointer(event)
        if self.drag:
            self.drag(pointer)
        else:
            self._hover(pointer if pointer.inside else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            self._let_go()
            pointer, axes = self._pointer(event), self.picture.axes
            if axes and pointer.inside and pointer.button == LEFT and not self._has_left(pointer):
                self.clicked.emit(*(axis.scale.value(place) for axis, place in zip(axes, pointer.place)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.drag is None and event.angleDelta().y():
            self._scroll(self._pointer(event), 0.9987 ** event.angleDelta().y())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._scroll(self._pointer(event), 0.4 ** event.value())  # a trackpad's pinch
            return True
        return super().event(event)

    def _scroll(self, pointer: Pointer, factor: float) -> None:
        self.say("")
        if self._zooms_itself:  # over one axis, the other stays as it is
            on_other_axis = pointer.pixel[0] < 0, pointer.pixel[1] > pointer.view.height
            self.zoom_to(zoomed(pointer, np.where(on_other_axis, 1, factor)))
        else:
            self.scrolled.emit(pointer, factor)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    @property
    def keyboard_pointer(self) -> Pointer:
        view = self.view
        return Pointer(self._cursor * (view.width, view.height), view, LEFT)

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
            (self.drag or self._hover)(self.keyboard_pointer)
        event.setAccepted(key in ARROWS or CLICKS.get(key) == LEFT)  # Delete also acts on a selection
        self._show_overlay()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Control:
            self._let_go()

    def _let_go(self) -> None:
        self.drag = None
        self.released.emit()

    def close(self) -> bool:
        """pyqtgraph's own destroys the viewport, which crashes if the mouse is over it."""
        return QWidget.close(self)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._show_overlay()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._hover(None)
        self._show_overlay()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:  # pyqtgraph also calls this while it is being built
            self.display(self.picture, self._theme, self._dimmed)
            self.resized.emit()


def _back_to_front(item: QGraphicsItem) -> Iterator[QGraphicsItem]:
    if item.isVisible():
        yield item
        for child in item.childItems():
            yield from _back_to_front(child)
