"""The one rule against lost work: every changed document has an entry in the recovery folder."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from time import perf_counter
from weakref import WeakKeyDictionary

from PySide6.QtCore import QFileSystemWatcher, QLockFile, QObject, QTimer, Signal

from logreg_gui.runtime.pacer import Pacer
from logreg_gui.scene import recovery
from logreg_gui.scene.document import Document
from logreg_gui.scene.files import Content
from logreg_gui.scene.recovery import Entry
from logreg_gui.ui.documents import paths
from logreg_gui.ui.state.tasks import Task, TaskQueue

DELAY = 0.5  # seconds from a change to its write
PATIENCE = 10  # a large table waits this many times as long as its last write took


def locked(path: Path) -> QLockFile | None:
    """Take the lock, unless a window that is still alive has it."""
    lock = QLockFile(str(path))
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


@dataclass(eq=False)
class Kept:
    entry: Entry
    content: Content


class Autosave(QObject):
    """An open document's entry is locked, so that no other window offers it."""

    checked = Signal()  # the documents' files have been looked at
    failed = Signal(object)

    def __init__(self, parent: QObject, pacer: Pacer, open_documents: Callable[[], set[Document]]) -> None:
        super().__init__(parent)
        self.folder = paths.app_folder() / "recover"
        self.error: Exception | None = None  # of the last write
        self.queue = TaskQueue(self, pacer)
        self._open_documents = open_documents
        self._pending: set[Document] = set()
        self._kept: WeakKeyDictionary[Document, Kept] = WeakKeyDictionary()
        self._locks: dict[Path, QLockFile | None] = {}
        self._delay = DELAY
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.keep_now)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(lambda: self.notice(set()))

    @property
    def busy(self) -> bool:
        return self._timer.isActive() or self.queue.busy

    def notice(self, documents: set[Document]) -> None:
        """These may have changed. They are held here until they are safe."""
        self._pending |= documents
        if not self._timer.isActive():
            self._timer.start(round(1000 * self._delay))

    def keep_now(self) -> None:
        self._timer.stop()
        if len(self.queue.names) < 2:  # one that still waits will see all that is pending
            self.queue.add("Keeping your work", self._keep_all())

    def adopt(self, document: Document, entry: Entry) -> None:
        self._kept[document] = Kept(entry, document.content)

    def document_of(self, entry: Entry) -> Document | None:
        """Return the document of this window that the entry holds, if there is one."""
        return next((document for document, kept in self._kept.items() if kept.entry.stem == entry.stem), None)

    def recoverable(self) -> list[Entry]:
        """Return the entries that no other window has open."""

        def free(entry: Entry) -> bool:
            path = entry.stem.with_suffix(".lock")
            return bool(self._locks.get(entry.stem) or not path.exists() or locked(path))

        return list(filter(free, recovery.entries(self.folder)))

    def take_over_version_1(self) -> Task:
        for old in list(paths.app_folder().glob("autosave/*")):
            if lock := locked(old / "lock"):
                yield lambda progress, old=old: recovery.take_over_version_1(old, self.folder)  # type: ignore[misc]
                lock.unlock()
                with suppress(OSError):
                    old.rmdir()

    def close(self) -> None:
        self._timer.stop()
        self._watcher.blockSignals(True)
        self.queue.close(seconds=5)
        self._locks.clear()

    def _keep_all(self) -> Task:
        began, self._pending, documents = perf_counter(), set(), self._pending | self._open_documents()
        self._lock_open_documents()
        try:
            for document in documents:
                yield from self._keep(document)
            self.error = None
        except Exception as error:
            self._pending |= documents
            if self.error is None:
                self.failed.emit(error)
            self.error = error
        self._delay = max(DELAY, PATIENCE * (perf_counter() - began))
        self._lock_open_documents()
        self._watch_files()
        self.checked.emit()

    def _keep(self, document: Document) -> Task:
        document.look_at_file()
        old, state = self._kept.get(document), replace(document)  # a copy, since the user goes on working
        if not state.changed:
            self._kept.pop(document, None)
        elif old and old.content is state.content:
            return
        else:
            stem = recovery.new_stem(self.folder)
            self._locks[stem] = locked(stem.with_suffix(".lock"))
            self._kept[document] = Kept((yield lambda progress: recovery.write(stem, state)), state.content)
        if old and self._may_remove(old.entry):
            yield lambda progress: old.entry.remove()
        if state.changed:
            yield lambda progress: recovery.prune(self.folder)

    def _may_remove(self, entry: Entry) -> bool:
        return bool(self._locks.get(entry.stem) or locked(entry.stem.with_suffix(".lock")))

    def _lock_open_documents(self) -> None:
        """An entry that is gone, or that another window has restored meanwhile, no longer holds our document."""
        locks = {}
        for document in self._open_documents() & set(self._kept):
            entry = self._kept[document].entry
            locks[entry.stem] = self._locks.get(entry.stem) or locked(entry.stem.with_suffix(".lock"))
            if not (locks[entry.stem] and entry.exists):
                del self._kept[document]
        self._locks = locks

    def _watch_files(self) -> None:
        """Work is unsaved again once its file is overwritten or deleted."""
        if self._watcher.files():
            self._watcher.removePaths(self._watcher.files())
        for document in self._open_documents():
            if document.path and document.file_intact:
                self._watcher.addPath(str(document.path))
