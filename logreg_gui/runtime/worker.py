"""The background thread that answers requests, paced so that the window keeps its frame rate."""

import threading
from collections.abc import Callable
from time import perf_counter
from typing import Generic

import numpy as np

from logreg_gui import checkpoint
from logreg_gui.checkpoint import CancelledError
from logreg_gui.limits import InputError
from logreg_gui.runtime.derived import Answer, R, inputs
from logreg_gui.runtime.memory import give_back_freed_memory
from logreg_gui.runtime.pacer import Pacer
from logreg_gui.runtime.scheduler import Scheduler

SHOW_PARTIAL_AFTER = 0.012
GIVE_WAY_AFTER = 0.1  # cancelling at every mouse move would draw nothing
GIVE_UP_AFTER = 0.4  # even if nothing has been shown
LONG_WORK = 0.3  # quicker work frees little, and would be slowed by asking for that memory again
IDLE_AFTER = 0.1  # by then the window has let go of the old results


class Worker(Generic[R]):
    """`submit`, `take` and `stop` belong to the window's thread; both callbacks run on the worker's."""

    def __init__(self, pacer: Pacer, notify: Callable[[], None], report: Callable[[Exception], None]) -> None:
        self._pacer, self._notify, self._report = pacer, notify, report
        self._changed = threading.Condition()
        self._waiting: R | None = None
        self._published: Answer[R] | None = None
        self._patience, self._stopping = GIVE_WAY_AFTER, False
        self._thread = threading.Thread(target=self._serve, name="worker", daemon=True)
        self._thread.start()

    def submit(self, request: R, patience: float = GIVE_WAY_AFTER) -> None:
        """Replace whatever is waiting. Work of no use to it is cancelled once it is `patience` seconds old."""
        with self._changed:
            self._waiting, self._patience = request, patience
            self._changed.notify()

    def take(self) -> Answer[R] | None:
        with self._changed:
            answer, self._published = self._published, None
        return answer

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()
        self._thread.join(0.3)

    def _publish(self, answer: Answer[R]) -> None:
        with self._changed:
            notified, self._published = self._published is not None, answer
        if not notified and not self._stopping:
            self._notify()

    def _wait(self, seconds: float | None) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self._waiting is not None or self._stopping, seconds)

    def _serve(self) -> None:
        np.seterr(all="ignore")  # a diverging solver overflows, and its run says so
        scheduler, began = Scheduler(), perf_counter()
        while True:
            if perf_counter() - began > LONG_WORK and not self._wait(IDLE_AFTER):
                give_back_freed_memory()
            self._wait(None)
            with self._changed:
                request, self._waiting = self._waiting, None
            if self._stopping or request is None:
                return
            began = perf_counter()
            try:
                self._answer(scheduler, request)
            except CancelledError:
                pass
            except Exception as error:
                scheduler = Scheduler()
                self._report(error)
                trouble = InputError("This could not be computed. Your work is intact: undo, or change a setting.")
                self._publish(Answer(request, trouble=trouble, whole=True, settled=True))

    def _answer(self, scheduler: Scheduler, request: R) -> None:
        """Publish after each round. Where the rest of a round is slow, publish what it has so far."""
        began = since = perf_counter()
        unpublished: Answer[R] | None = None
        shown = False

        def publish(answer: Answer[R]) -> None:
            nonlocal unpublished, shown
            self._publish(answer)
            unpublished, shown = None, True

        def at_checkpoint() -> None:
            self._pacer.pace()
            now = perf_counter()
            if unpublished is not None and now - since > SHOW_PARTIAL_AFTER:
                publish(unpublished)
            overdue = now - began > (self._patience if shown else GIVE_UP_AFTER)
            if self._stopping or (overdue and self._superseded(scheduler, request)):
                raise CancelledError

        checkpoint.hook.set(at_checkpoint)
        for answer in scheduler.rounds(request):
            if answer.whole:
                publish(answer)
                if self._waiting is not None or self._stopping:
                    return
            elif answer.lead_done and not shown:
                publish(answer)
                self._pacer.let_the_window_wake()
            else:
                since = perf_counter() if shown and unpublished is None else since
                unpublished = answer

    def _superseded(self, scheduler: Scheduler, request: R) -> bool:
        """Whether the present work is of no use to a newer request. Otherwise it is finished first, and kept."""
        newer, result = self._waiting, scheduler.computing
        if newer is None or result is None:
            return False
        return not inputs(request, result).items() <= inputs(newer, *newer.wanted).items()
