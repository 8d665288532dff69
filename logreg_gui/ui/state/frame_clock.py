"""When the window redraws: as soon as it is asked to, but at most sixty times a second."""

import gc
from time import perf_counter

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal

from logreg_gui.runtime.pacer import Pacer

INTERVAL = 0.0155  # seconds, at least, from one redraw to the next
LEAST_GAP = 0.001


class FrameClock(QObject):
    """Emits `ticked` for each redraw, while the worker waits. It belongs to the window's thread."""

    ticked = Signal(float)  # the seconds since the last tick

    def __init__(self, parent: QObject, pacer: Pacer) -> None:
        super().__init__(parent)
        self._pacer, self._ticked_at, self._earliest = pacer, perf_counter(), 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def pending(self) -> bool:
        return self._timer.isActive()

    def request(self, wait: float = 0.0) -> None:
        """Ask for a tick within `wait` seconds, or as soon after as the frame rate allows."""
        due = round(1000 * max(self._earliest - perf_counter(), wait))
        if not self._timer.isActive() or due < self._timer.remainingTime():
            self._timer.start(due)

    def tick_if_due(self) -> None:
        if perf_counter() < self._earliest:
            self.request()
        else:
            self._tick()

    def stop(self) -> None:
        self._timer.stop()

    def _tick(self) -> None:
        self._timer.stop()
        before, self._ticked_at = self._ticked_at, perf_counter()
        self._earliest = self._ticked_at + INTERVAL
        with self._pacer.painting():
            self.ticked.emit(self._ticked_at - before)
            QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)  # paint while the worker still waits
            collect_garbage()
        # After a slow frame, the next is not due at once: timers and the mouse get their turn first.
        self._earliest = max(self._ticked_at + INTERVAL, perf_counter() + LEAST_GAP)


def collect_garbage() -> None:
    """Automatic collection is off, because it would destroy Qt objects on whichever thread set it off."""
    young, middle, old = gc.get_count()
    if young <= 2_000:
        return
    if old > 20:
        gc.collect(2)
    else:
        gc.collect(1 if middle > 10 else 0)
