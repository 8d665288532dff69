"""The background thread that turns requests into results, paced so that the window keeps its frame rate."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from logreg_gui.analysis.analyst import Analyst
from logreg_gui.analysis.results import Request, Results
from logreg_gui.engine import checkpoint
from logreg_gui.limits import InputError

WORK, REST = 1e-3, 5e-5  # seconds; a thread that never rests starves Python's painting of the interpreter lock
SHOW_PARTIAL_AFTER = 0.012
GIVE_WAY_AFTER = 0.1  # cancelling at every mouse move would draw nothing
GIVE_UP_AFTER = 0.4
MANY_ROWS = 5_000  # from here on, a drag is followed by the boundary alone


class CancelledError(Exception):
    """Raised at a checkpoint of work that nobody wants any more."""


class Pacer:
    """Makes background threads wait while the window paints, and rest now and then."""

    def __init__(self) -> None:
        self._open = threading.Event()
        self._open.set()
        self._rested = 0.0

    @contextmanager
    def painting(self) -> Iterator[None]:
        self._open.clear()
        try:
            yield
        finally:
            self._open.set()

    def give_way(self, seconds: float = REST) -> None:
        time.sleep(seconds)
        self._rested = time.perf_counter()

    def pace(self) -> None:
        if not self._open.is_set():
            self._open.wait(0.1)
            self._rested = time.perf_counter()
        elif time.perf_counter() - self._rested > WORK:
            self.give_way()


class Worker:
    """`submit`, `take` and `stop` belong to the window's thread; both callbacks run on the worker's."""

    def __init__(self, pacer: Pacer, notify: Callable[[], None], report: Callable[[Exception], None]) -> None:
        self._pacer, self._notify, self._report = pacer, notify, report
        self._changed = threading.Condition()
        self._waiting: Request | None = None
        self._published: Results | None = None
        self._stopping = False
        self._thread = threading.Thread(target=self._serve, name="worker", daemon=True)
        self._thread.start()

    def submit(self, request: Request) -> None:
        """Replace whatever is waiting: only the newest request matters."""
        with self._changed:
            self._waiting = request
            self._changed.notify()

    def take(self) -> Results | None:
        with self._changed:
            results, self._published = self._published, None
        return results

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()
        self._thread.join(0.3)

    def _publish(self, results: Results) -> None:
        with self._changed:
            notified, self._published = self._published is not None, results
        if not notified and not self._stopping:
            self._notify()

    def _serve(self) -> None:
        np.seterr(all="ignore")  # a diverging solver overflows, and its run says so
        analyst = Analyst()
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._stopping)
                request, self._waiting = self._waiting, None
            if self._stopping or request is None:
                return
            try:
                self._answer(analyst, request)
            except CancelledError:
                pass
            except Exception as error:
                analyst = Analyst()
                self._report(error)
                trouble = InputError("This could not be computed. Your work is intact: undo, or change a setting.")
                self._publish(Results(request, trouble, whole=True, settled=True))

    def _answer(self, analyst: Analyst, request: Request) -> None:
        """Publish after each round. Where the rest of a round is slow, publish what it has so far."""
        began = since = time.perf_counter()
        partial: Results | None = None
        shown = False
        patience = GIVE_WAY_AFTER if len(request.scene.data.table) < MANY_ROWS else 0.0

        def at_checkpoint() -> None:
            nonlocal partial, shown
            self._pacer.pace()
            now = time.perf_counter()
            if partial is not None and now - since > SHOW_PARTIAL_AFTER:
                self._publish(partial)
                partial, shown = None, True
            newer, overdue = self._waiting, now - began > (patience if shown else GIVE_UP_AFTER)
            if self._stopping or (newer is not None and overdue and _supersedes(newer, request)):
                raise CancelledError

        checkpoint.hook.set(at_checkpoint)
        for results in analyst.rounds(request):
            if results.whole:
                self._publish(results)
                partial, shown = None, True
                if self._waiting is not None:
                    return
            else:
                since = time.perf_counter() if shown and partial is None else since
                partial = results
                if not shown and (results.run.ending or "optimum" not in results.behind):
                    self._publish(results)  # the boundary is the most urgent, and need not wait for the rest
                    partial, shown = None, True
                    self._pacer.give_way(5 * REST)  # long enough for the window to wake


def _supersedes(new: Request, old: Request) -> bool:
    """Whether the work in hand is of no use to the new request. Otherwise it is finished first, and kept."""
    return (new.scene.data, new.scene.model, new.scene.seed) != (old.scene.data, old.scene.model, old.scene.seed)
