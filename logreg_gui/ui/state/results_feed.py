"""The window's end of the worker: the newest results, and how far they lag behind the Scene."""

from time import perf_counter
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from logreg_gui.analysis.results import Request, Results
from logreg_gui.runtime.derived import Derived, inputs
from logreg_gui.runtime.pacer import Pacer
from logreg_gui.runtime.worker import GIVE_WAY_AFTER, Worker

LATE_AFTER = 0.25  # seconds
MANY_ROWS = 5_000  # from here on, a drag is followed by the boundary alone


class ResultsFeed(QObject):
    """All of it belongs to the window's thread."""

    received = Signal()
    failed = Signal(object)  # an unexpected exception on the worker's thread
    _ready = Signal()

    def __init__(self, parent: QObject, pacer: Pacer, request: Request) -> None:
        super().__init__(parent)
        self.results: Results | None = None
        self._stale_since: dict[Derived[Any], float] = {}
        self._ready.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        self._worker: Worker[Request] = Worker(pacer, self._ready.emit, self.failed.emit)
        self._submit(request, _key(request))

    @property
    def settled(self) -> bool:
        return self.results is not None and self.results.settled and self.results.request is self.request

    def ask(self, request: Request) -> bool:
        """Return whether there is anything new to compute."""
        key = _key(request)
        if key == self._key:
            return False
        self._submit(request, key)
        return True

    def is_late(self, result: Derived[Any]) -> bool:
        """Whether a result has been out of date for long enough to say so."""
        return result in self._stale_since and perf_counter() - self._stale_since[result] > LATE_AFTER

    def is_imminent(self, result: Derived[Any]) -> bool:
        """Whether a result is about to arrive. Its views then stay as they are, and do not flicker."""
        results = self.results
        return results is not None and not results.whole and not results.is_fresh(result) and not self.is_late(result)

    def current(self, *wanted: Derived[Any]) -> dict[Derived[Any], object]:
        """Return those of these results that are at hand for the newest request."""
        results = self.results
        if results is None or inputs(results.request, *wanted) != inputs(self.request, *wanted):
            return {}
        return {result: results[result] for result in wanted if result in results.values and results.is_fresh(result)}

    def close(self) -> None:
        self._worker.stop()

    def _submit(self, request: Request, key: object) -> None:
        self.request, self._key = request, key
        self._stale_since = {result: self._stale_since.get(result, perf_counter()) for result in request.wanted}
        self._worker.submit(request, GIVE_WAY_AFTER if len(request.scene.data.table) < MANY_ROWS else 0.0)

    def _receive(self) -> None:
        answer = self._worker.take()
        if answer is None:
            return
        self.results = results = Results.of(answer, self.results)
        for result in filter(results.is_fresh, list(self._stale_since)):
            if results.request is self.request:
                del self._stale_since[result]
            else:  # views that keep up with a drag are not late
                self._stale_since[result] = perf_counter()
        self.received.emit()


def _key(request: Request) -> object:
    return request.wanted, inputs(request, *request.wanted)
