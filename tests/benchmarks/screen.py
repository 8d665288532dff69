"""The real window on the X server, with a clock that stops after each paint."""

import gc
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QTimer
from PySide6.QtTest import QTest

from logreg_gui.ui.documents.columns import ColumnsDialog
from logreg_gui.ui.window.launch import application
from tests.user import LEFT, User


class Screen(QObject):
    def __init__(self):
        super().__init__()
        self.app = application()
        self.user = User(size=(1600, 900))
        self.window, self.session = self.user.window, self.user.session
        self.paints, self._state, self._wanted, self._loop = [], None, None, QEventLoop()
        self._fit = None
        self.session.redrawn.connect(self._framed)
        self.window.installEventFilter(self)
        gc.freeze()

    def _framed(self, state):
        self._state = state

    def eventFilter(self, window, event):
        if event.type() != QEvent.Type.UpdateRequest:
            return False
        window.event(event)
        state, self._state = self._state, None
        run = state.results.run if state and state.results and state.results.runs else None
        fit = state.results.model if run and run.ending else self._fit
        self.paints.append((perf_counter(), bool(state), fit is not self._fit))
        self._fit = fit
        if state and self._wanted and self._wanted(state):
            self._wanted, self._painted_at = None, perf_counter()
            self._loop.quit()
        return True

    def until_painted(self, act, wanted=lambda state: True):
        """Return the milliseconds from the act until a moment that is wanted has been painted."""
        timeout = QTimer(singleShot=True)
        timeout.timeout.connect(self._loop.quit)
        timeout.start(60_000)
        self._wanted, began = wanted, perf_counter()
        act()
        if self._wanted:  # the act may have painted at once
            self._loop.exec()
        assert self._wanted is None, "never painted"
        return 1000 * (self._painted_at - began)

    def open_table(self, path):
        """Take the Columns dialog's guesses."""
        self.window.importer.open(path)
        self.user.settle()
        self.window.findChild(ColumnsDialog).accept()
        self.user.settle()

    def _in_window(self, widget, pixel):
        return self.window.windowHandle(), widget.mapTo(self.window, pixel)

    def press(self, widget, pixel, button=LEFT):
        handle, place = self._in_window(widget, pixel)
        QTest.mousePress(handle, button, pos=place)

    def move(self, widget, pixel):
        QTest.mouseMove(*self._in_window(widget, pixel))

    def release(self, button=LEFT):
        QTest.mouseRelease(self.window.windowHandle(), button, pos=QPoint(5, 5))

    def grab_point(self):
        """Press on a point near the middle, and return the function that moves it a little further each time."""
        user, viewport = self.user, self.user.map.viewport()
        self.session.interact(tool="point")
        middle = np.median(user.points, axis=0)
        start, count = user.pixel(user.points[np.abs(user.points - middle).sum(axis=1).argmin()]), iter(range(1, 10**9))
        self.press(viewport, start)
        return lambda: self.move(viewport, start + circling(next(count)))

    def rate(self, act=lambda: None, seconds=0.6, only_new_fits=False, every_paint=False):
        """Act 250 times a second. Return the frames a second, and the longest pause in milliseconds."""
        pulse = QTimer(interval=4)
        pulse.timeout.connect(act)
        self.paints, began = [], perf_counter()
        pulse.start()
        QTimer.singleShot(round(1000 * seconds), self._loop.quit)
        self._loop.exec()
        pulse.stop()
        ended = perf_counter()
        times = [time for time, framed, new in self.paints if every_paint or (new if only_new_fits else framed)]
        return len(times) / (ended - began), 1000 * np.diff([began, *times, ended]).max()


def circling(step):
    return QPoint(round(60 * np.cos(step / 8)), round(60 * np.sin(step / 8)))


def is_current(state):
    return state.results is not None and state.results.scene.data == state.scene.data and bool(state.results.runs)
