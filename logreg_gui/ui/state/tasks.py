"""Slow jobs that take turns, such as saves or exports, while the window stays live."""

from collections import deque
from collections.abc import Generator
from time import perf_counter
from typing import Any, TypeVar, cast

from PySide6.QtCore import QObject, QTimer, Signal

from logreg_gui.runtime.background import BackgroundCall, Work
from logreg_gui.runtime.pacer import Pacer

# A task is a generator on the window's thread. It yields work for another thread, and is sent the result.
# Or it yields the share that it has done, and goes on after the window has had a turn.
T = TypeVar("T")
Steps = Generator[Work | float, Any, T]  # a part of a task, which returns a value
Task = Steps[None]


def finish(steps: Steps[T]) -> T:
    """Do all the steps here and now, where there is no window to keep alive."""
    value = None
    try:
        while True:
            step = steps.send(value)
            value = step(lambda share: None) if callable(step) else None
    except StopIteration as end:
        return cast(T, end.value)


class TaskQueue(QObject):
    """Runs slow tasks one after another, without holding the window. It belongs to the window's thread."""

    progressed = Signal()
    emptied = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject, pacer: Pacer) -> None:
        super().__init__(parent)
        self.fraction: float | None = None
        self._pacer = pacer
        self._tasks: deque[tuple[str, Task]] = deque()
        self._call: BackgroundCall | None = None
        self._cancelled: list[BackgroundCall] = []
        self._timer = QTimer(self, interval=5)
        self._timer.timeout.connect(self._advance)

    @property
    def names(self) -> list[str]:
        """The task in hand, then those that wait."""
        return [name for name, _ in self._tasks]

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def add(self, name: str, task: Task) -> None:
        self._tasks.append((name, task))
        self._timer.start()

    def cancel(self) -> None:
        """Drop the task in hand."""
        if self._call:
            self._call.cancel()
            self._cancelled = [call for call in (*self._cancelled, self._call) if call.running]
        if self._tasks:
            self._next_task()

    def hurry(self, deadline: float) -> None:
        """Work without giving the window a turn, until all is done or `perf_counter` passes the deadline."""
        while self._tasks and perf_counter() < deadline:
            if self._call:
                self._call.wait(deadline - perf_counter())
            self._advance()

    def close(self, seconds: float) -> None:
        """Drop every task, and give those that were writing the time to remove their unfinished files."""
        self.blockSignals(True)
        while self._tasks:
            self.cancel()
        for call in self._cancelled:
            call.wait(seconds)

    def _advance(self) -> None:
        call, task = self._call, self._tasks[0][1]
        if call and call.running:
            self.fraction = call.fraction
            self.progressed.emit()
            return
        self._call = None
        try:
            step = task.throw(call.error) if call and call.error else task.send(call and call.value)
        except StopIteration:
            self._next_task()
        except Exception as error:
            self.failed.emit(error)
            self._next_task()
        else:
            if callable(step):
                self._call = BackgroundCall(step, self._pacer)
            else:
                self.fraction = step
                self.progressed.emit()

    def _next_task(self) -> None:
        self._tasks.popleft()[1].close()
        self._call = self.fraction = None
        self.progressed.emit()
        if not self._tasks:
            self._timer.stop()
            self.emptied.emit()
