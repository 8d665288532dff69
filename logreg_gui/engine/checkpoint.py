"""The one place where long computations let their thread be paced or cancelled."""

from collections.abc import Callable
from contextvars import ContextVar
from time import perf_counter

hook: ContextVar[Callable[[], None] | None] = ContextVar("hook", default=None)
_paused: ContextVar[float] = ContextVar("paused", default=0.0)


def checkpoint() -> None:
    """Call this thread's hook, which may wait or raise."""
    if call := hook.get():
        began = perf_counter()
        call()
        _paused.set(_paused.get() + perf_counter() - began)


def compute_clock() -> float:
    """Return seconds on a clock that stands still at checkpoints."""
    return perf_counter() - _paused.get()
