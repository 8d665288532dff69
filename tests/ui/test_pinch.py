from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication


def test_a_pinch_zooms_about_the_fingers(user):
    viewport, before = user.map.viewport(), user.map.picture.frame
    at = QPointF(user.pixel((1, 1)))
    places = at, QPointF(viewport.mapTo(user.window, at)), viewport.mapToGlobal(at)
    device = QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(Qt.NativeGestureType.ZoomNativeGesture, device, 2, *places, 0.5, QPointF())
    QApplication.sendEvent(viewport, pinch)
    user.settle()
    assert user.map.picture.frame.width < 0.7 * before.width
    assert (user.pixel((1, 1)) - at.toPoint()).manhattanLength() <= 2
