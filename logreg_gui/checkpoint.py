"""The one place where long computations let their thread be paced or cancelled."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar
from threading import Thread
from time import perf_counter
from typing import TypeVar

T = TypeVar("T")

hook: ContextVar[Callable[[], None] | None] = ContextVar("hook", default=None)
_paused: ContextVar[float] = ContextVar("paused", default=0.0)


class CancelledError(Exception):
    """Raised at a checkpoint of work that nobody wants any more."""


def checkpoint() -> None:
    """Call this thread's hook, which may wait or raise."""
    if call := hook.get():
        began = perf_counter()
        call()
        _paused.set(_paused.get() + perf_counter() - began)


def apart(work: Callable[[], T]) -> T:
    """Run library code that has no checkpoints on a thread of its own, which a cancellation can walk away from."""
    if hook.get() is None:
        return work()
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    while wait([outcome], timeout=0.01).not_done:
        checkpoint()
    return outcome.result()


def compute_clock() -> float:
    """Return seconds on a clock that stands still at checkpoints."""
    return perf_counter() - _paused.get()
