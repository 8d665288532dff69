"""Painting runs Python, and a thread that never rests would starve it of the interpreter lock."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

WORK, REST = 1e-3, 5e-5  # seconds


class Pacer:
    """Makes background threads wait while the window paints, and rest now and then. Any thread may use it."""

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

    def pace(self) -> None:
        if not self._open.is_set():
            self._open.wait(0.1)
            self._rested = time.perf_counter()
        elif time.perf_counter() - self._rested > WORK:
            self._rest(REST)

    def let_the_window_wake(self) -> None:
        self._rest(5 * REST)

    def _rest(self, seconds: float) -> None:
        time.sleep(seconds)
        self._rested = time.perf_counter()
