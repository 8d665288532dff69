"""Keeps unsaved work on disk, and finds what an earlier window left there."""

from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from shutil import rmtree
from uuid import uuid4

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from logreg_gui.limits import InputError
from logreg_gui.runtime.chore import Chore
from logreg_gui.runtime.worker import Pacer
from logreg_gui.scene.lesson import Lesson
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.snapshots import Snapshot

DELAY = 1_500  # milliseconds from the first change to the write
NAMES = ("scene", "lesson")
Work = tuple[Scene | None, Lesson | None]


def app_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))


class Folder:
    """One window's snapshots. Its lock tells other windows that it is alive."""

    def __init__(self, path: Path) -> None:
        self.path, self.snapshots = path, [Snapshot(path / name) for name in NAMES]
        self._lock = QLockFile(str(path / "lock"))
        self._lock.setStaleLockTime(0)  # stale only once its process is gone

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    @property
    def holds_work(self) -> bool:
        return any(snapshot.path.exists() for snapshot in self.snapshots)

    @property
    def written(self) -> datetime:
        return datetime.fromtimestamp(max(each.path.stat().st_mtime for each in self.snapshots if each.path.exists()))

    def write(self, work: Work) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True, mode=0o700)
            self.claim()
            for snapshot, content in zip(self.snapshots, work):
                snapshot.write(content)
        except OSError as error:
            raise InputError(f"Could not write to {self.path}: {error.strerror}.") from error

    def read(self) -> list[Scene | Lesson]:
        return [snapshot.read() for snapshot in self.snapshots if snapshot.path.exists()]

    def release(self, discard: bool = False) -> None:
        self._lock.unlock()
        if discard or not self.holds_work:
            rmtree(self.path, ignore_errors=True)


def abandoned() -> Iterator[Folder]:
    """Yield the unsaved work of windows that are gone, newest first, each claimed."""
    found = {path: path.stat().st_mtime for name in NAMES for path in app_folder().glob(f"autosave/*/{name}")}
    folders = map(Folder, dict.fromkeys(path.parent for path in sorted(found, key=found.__getitem__, reverse=True)))
    return (folder for folder in folders if folder.claim())


class Autosave(QObject):
    def __init__(self, parent: QObject, pacer: Pacer, unsaved: Callable[[], Work], warn: Callable[[str], None]) -> None:
        super().__init__(parent)
        self._pacer, self._unsaved, self._warn = pacer, unsaved, warn
        self._folder = Folder(app_folder() / "autosave" / uuid4().hex)
        self._written: Work = (None, None)
        self._chore: Chore | None = None
        self._warned = False
        self.superseded: Folder | None = None  # restored work, to be deleted once it is safe here
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self._write)

    def touch(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _write(self) -> None:
        if self._chore and self._chore.running:
            self.touch()
        elif error := self._outcome():
            if not self._warned:
                self._warned = True
                self._warn(f"Autosave failed, so save your work yourself. {error}")
        else:
            self._begin()

    def _begin(self) -> None:
        if self._chore is None and (work := self._unsaved()) != self._written:
            self._written, self._chore = work, Chore(lambda progress: self._folder.write(work), self._pacer)
            self.touch()  # to learn how it went

    def _outcome(self) -> Exception | None:
        chore, self._chore = self._chore, None
        if chore and chore.error:
            self._written = (None, None)
            return chore.error
        if chore and self.superseded and self._written == self._unsaved():  # not a write from before the restore
            self.superseded.release(discard=True)
            self.superseded = None
        return None

    def flush(self) -> Exception | None:
        """Write what is unsaved now, and wait for it. Return the reason if that failed."""
        error = None
        for _ in range(2):  # the write under way, and then the last
            self._begin()
            if self._chore:
                self._chore.wait()
                error = self._outcome()
        return error

    def close(self) -> None:
        self._timer.stop()
        self._folder.release()
