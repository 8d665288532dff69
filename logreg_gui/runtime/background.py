"""One slow call off the window's thread, such as loading or saving, with progress and cancellation."""

import threading
from collections.abc import Callable

import numpy as np

from logreg_gui import checkpoint
from logreg_gui.checkpoint import CancelledError
from logreg_gui.runtime.pacer import Pacer

Progress = Callable[[float], None]
Work = Callable[[Progress], object]


class BackgroundCall:
    """Runs `work(progress)`. The window's thread polls `running`, and then reads `value` or `error`."""

    def __init__(self, work: Work, pacer: Pacer) -> None:
        self.fraction: float | None = None
        self.value: object = None
        self.error: Exception | None = None
        self._pacer, self._cancelled = pacer, False
        self._thread = threading.Thread(target=self._run, args=(work,), name="background", daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def cancel(self) -> None:
        self._cancelled = True

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def _checkpoint(self) -> None:
        self._pacer.pace()
        if self._cancelled:
            raise CancelledError

    def _progress(self, fraction: float) -> None:
        self.fraction = fraction
        self._checkpoint()

    def _run(self, work: Work) -> None:
        np.seterr(all="ignore")
        checkpoint.hook.set(self._checkpoint)
        try:
            self.value = work(self._progress)
        except Exception as error:
            self.error = error
