"""Drives the real window with real mouse and key events."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from logreg_gui.scene.sources import opening_scene
from logreg_gui.ui.state.tasks import TaskQueue
from logreg_gui.ui.window.main_window import Window

LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton


def spin(seconds=0.002):
    """Run the event loop as the app does, which lets the other threads work."""
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait_until(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        spin()


class User:
    def __init__(self, scene=None, size=(1500, 860), window=None):
        self.window = window or Window(scene or opening_scene())
        self.session = self.window.session
        self.map, self.surface = self.window.plot_area.boundary.plot, self.window.plot_area.surface.plot
        self.window.resize(*size)
        self.window.show()
        self.window.activateWindow()
        self.settle()

    @property
    def scene(self):
        return self.session.scene

    @property
    def results(self):
        return self.session.results

    @property
    def points(self):
        return np.column_stack([self.scene.data.table[name].values for name in self.scene.axes])

    @property
    def sentence(self):
        return self.window.plot_area.boundary.sentence.full

    @property
    def notice(self):
        return self.window.notice.said

    def settle(self):
        window = self.window
        for _ in range(2):  # a frame may change the layout, which asks for another
            spin(0.025 if self.session.timeline.playing else 0.002)
            wait_until(lambda: self.session.feed.settled if self.session.timeline.playing else self.session.idle)
            wait_until(lambda: not any(queue.busy for queue in window.findChildren(TaskQueue)))

    def load(self, scene):
        self.session.load("Test scene", scene)
        self.settle()

    def find(self, name, within=None):
        widgets = (within or self.window).findChildren(QWidget)
        return next(widget for widget in widgets if widget.accessibleName() == name and widget.isVisible())

    def press(self, name, within=None):
        QTest.mouseClick(self.find(name, within), LEFT)
        self.settle()

    def add_solver(self, text):
        self.press("Add solver")
        menu = QApplication.activePopupWidget()
        action = next(action for action in menu.actions() if action.text() == text)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.settle()

    def tab(self, title):
        bar = self.find("Tabs")
        index = [bar.tabText(k) for k in range(bar.count())].index(title)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
        self.settle()

    def choose(self, name, text, within=None):
        combo = self.find(name, within)
        combo.showPopup()
        combo.view().setCurrentIndex(combo.model().index(combo.findText(text), 0))
        assert combo.findText(text) >= 0
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)
        self.settle()

    def type(self, name, text, within=None):
        entry = self.find(name, within)
        entry.setFocus()
        entry.selectAll()
        QTest.keyClicks(entry, text)
        QTest.keyClick(entry, Qt.Key.Key_Return)
        self.settle()

    def key(self, keys):
        if not self.window.isActiveWindow():
            self.window.activateWindow()
            wait_until(self.window.isActiveWindow)
        combination = QKeySequence(keys)[0]
        QTest.keyClick(self.window.focusWidget() or self.window, combination.key(), combination.keyboardModifiers())
        self.settle()

    def menu(self, path):
        self.window.menu_actions[path].trigger()
        self.settle()

    def answer(self, path, settle=True):
        """Answer the open file dialog."""
        dialog = next(dialog for dialog in self.window.findChildren(QFileDialog) if dialog.isVisible())
        dialog.findChild(QWidget, "fileNameEdit").setText(str(path))
        dialog.accept()
        if settle:
            self.settle()

    @property
    def question(self):
        return next((box.text() for box in self.window.findChildren(QMessageBox) if box.isVisible()), "")

    def quit(self):
        self.window.close()
        wait_until(self.window.isHidden)

    def pixel(self, place, plot=None):
        return (plot or self.map).position_of(np.asarray(place, dtype=float)).toPoint()

    def click(self, place, button=LEFT, plot=None):
        QTest.mouseClick((plot or self.map).viewport(), button, pos=self.pixel(place, plot))
        self.settle()

    def hover(self, place, plot=None):
        for nudge in QPoint(1, 0), QPoint():
            QTest.mouseMove((plot or self.map).viewport(), self.pixel(place, plot) + nudge)
        self.settle()

    def drag(self, start, end, plot=None, button=LEFT, while_down=lambda: None):
        viewport = (plot or self.map).viewport()
        self.drag_pixels(viewport, self.pixel(start, plot), self.pixel(end, plot), button, while_down)

    def drag_pixels(self, widget, first, last, button=LEFT, while_down=lambda: None):
        QTest.mousePress(widget, button, pos=first)
        for share in np.linspace(0, 1, 7)[1:]:
            QTest.mouseMove(widget, first + (last - first) * float(share))
        self.settle()
        while_down()
        QTest.mouseRelease(widget, button, pos=last)
        self.settle()

    def slide(self, name, share, while_down=lambda: None):
        slider = self.find(name)
        middle = slider.rect().center()
        self.drag_pixels(slider, middle, QPoint(round(share * slider.width()), middle.y()), while_down=while_down)

    def wheel(self, place, notches, plot=None):
        scroll((plot or self.map).viewport(), self.pixel(place, plot), notches)
        self.settle()

    def colour_at(self, place, plot=None):
        return (plot or self.map).viewport().grab().toImage().pixelColor(self.pixel(place, plot))


def scroll(widget, pixel, notches):
    at, nothing = (
        QPointF(pixel),
        (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase),
    )
    QApplication.sendEvent(
        widget, QWheelEvent(at, widget.mapToGlobal(at), QPoint(), QPoint(0, 120 * notches), *nothing, False)
    )


def marks(plot, kind, **fields):
    """Return what a plot is drawing, of one kind."""
    everything = [*plot.picture.backdrop, *plot.picture.marks]
    return [m for m in everything if isinstance(m, kind) and all(getattr(m, k) == v for k, v in fields.items())]
