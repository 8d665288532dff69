"""Quitting loses nothing: what is being written is finished first."""

from time import perf_counter

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from logreg_gui.ui.documents.manager import Documents
from logreg_gui.ui.state.tasks import TaskQueue
from logreg_gui.ui.widgets.notice import Notice

QUICK_EXIT = 0.15  # seconds that closing may hold the window, to finish writing


class Quitting(QObject):
    def __init__(self, window: QWidget, documents: Documents, exports: TaskQueue, notice: Notice) -> None:
        super().__init__(window)
        self._window, self._documents, self._exports, self._notice = window, documents, exports, notice
        self._writing = documents.saving, exports, documents.autosave.queue
        self._asked = self._may_lose_work = False
        for queue in self._writing:
            queue.failed.connect(self._stay)  # the user must see why
            queue.emptied.connect(self._quit_if_asked, Qt.ConnectionType.QueuedConnection)

    def allowed(self) -> bool:
        """Finish what is being written. Where that takes a while, or fails, stay open and say so."""
        if not (self._may_lose_work or self._all_is_written()):
            return False
        self._asked = False
        self._documents.reading.close(seconds=0)
        for queue in self._writing:
            queue.close(seconds=5)
        self._documents.autosave.close()
        return True

    def quit_anyway(self) -> None:
        self._may_lose_work = True
        self._window.close()

    @property
    def _busy(self) -> bool:
        return any(queue.busy for queue in self._writing)

    def _all_is_written(self) -> bool:
        autosave = self._documents.autosave
        if not self._asked or autosave.busy:
            autosave.keep_now()
        self._asked, deadline = True, perf_counter() + QUICK_EXIT
        for queue in self._writing:
            queue.hurry(deadline)
        if not self._asked:
            return False
        if self._busy:
            hurry = [("Cancel the exports", self._drop_exports)] if self._exports.busy else []
            self._notice.say("Quitting once all is written.", ("Stay", self._stay), *hurry, closable=False)
            return False
        self._asked = False
        if autosave.error:
            answers = ("Save as…", self._documents.save_as), ("Quit anyway", self.quit_anyway)
            self._notice.say(f"Your work is not saved. {autosave.error}", *answers)
        return autosave.error is None

    def _stay(self) -> None:
        self._asked = False

    def _drop_exports(self) -> None:
        while self._exports.busy:
            self._exports.cancel()

    def _quit_if_asked(self) -> None:
        if self._asked and not self._busy:
            self._window.close()
