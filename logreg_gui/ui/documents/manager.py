"""The window's documents: which is on screen, and opening, saving and restoring them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from logreg_gui.runtime.background import Progress
from logreg_gui.scene import files
from logreg_gui.scene.document import Document, stamp_of
from logreg_gui.scene.files import LESSON_SUFFIX, SCENE_SUFFIX, Content
from logreg_gui.scene.lesson import Lesson
from logreg_gui.scene.recovery import Entry
from logreg_gui.scene.writing import readable_name
from logreg_gui.ui.documents import paths
from logreg_gui.ui.documents.autosave import Autosave
from logreg_gui.ui.documents.recover import RecoverDialog, when
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.tasks import Task, TaskQueue
from logreg_gui.ui.teaching.player import LessonPlayer
from logreg_gui.ui.widgets.notice import Notice


def show_in_title(window: QWidget, document: Document) -> None:
    name = document.name.replace("[*]", "[*][*]")  # Qt puts the changed flag in place of a single one
    window.setWindowTitle(f"{name}[*] – logreg-gui")
    window.setWindowModified(document.changed)


class Documents(QObject):
    changed = Signal()  # the document on screen, its name or its changed flag may have

    def __init__(self, session: Session, player: LessonPlayer, notice: Notice) -> None:
        super().__init__(session)
        self._session, self._player, self._notice = session, player, notice
        self.reading, self.saving = TaskQueue(self, session.pacer), TaskQueue(self, session.pacer)
        self.autosave = Autosave(self, session.pacer, self._open_documents)
        self._last_open = self._open_documents()
        self.autosave.checked.connect(self.changed)
        self.autosave.failed.connect(lambda error: notice.say(f"Autosave failed, so save your work yourself. {error}"))
        session.edited.connect(self._keep)
        player.draft_changed.connect(self._keep)

    @property
    def current(self) -> Document:
        return self._player.document or self._session.history.document

    def _open_documents(self) -> set[Document]:
        return {self.current, self._player.own_history.document, self._player.draft.document}

    def _keep(self) -> None:
        reachable = self._session.history.documents()
        if self._player.document:  # the lesson holds what is on its slide
            reachable.remove(self._session.history.document)
        now_open = self._open_documents()
        self.autosave.notice(reachable | now_open | self._last_open)
        if now_open != self._last_open:
            self._last_open = now_open
            self.autosave.keep_now()
        self.changed.emit()

    def show(self, document: Document) -> None:
        if isinstance(document.content, Lesson):
            self._player.begin(document)
            return
        self._player.leave()
        if document is not self.current:
            self._session.open(f"Open {document.name}", document)

    def open(self, path: Path) -> None:
        self.open_with(path, lambda progress: files.load(path))

    def open_with(
        self, path: Path, read: Callable[[Progress], Content], then: Callable[[], None] | None = None
    ) -> None:
        """Show what `read` makes of the file. Only a scene or a lesson has the file as its own, to be saved to."""

        def task() -> Task:
            stamp = stamp_of(path)
            document = Document.new((yield read))
            if path.suffix.lower() == files.suffix_for(document.content):
                document.path, document.stamp = path.absolute(), stamp
            paths.remember(path)
            self.show(document)
            if then:
                then()

        self.reading.add(f"Opening {readable_name(path)}", task())

    def open_shipped(self, path: Path) -> None:
        def task() -> Task:
            self.show(Document.new((yield lambda progress: files.load(path))))

        self.reading.add("Opening the lesson", task())

    def save(self, document: Document | None = None) -> None:
        document = document or self.current
        if document.path:
            self._write(document, document.path, check_file=True)
        else:
            self.save_as(document)

    def save_as(self, document: Document | None = None) -> None:
        document = document or self.current
        is_lesson = isinstance(document.content, Lesson)
        kinds = {LESSON_SUFFIX: "Lesson"} if is_lesson else {SCENE_SUFFIX: "Scene"}
        if document is self._player.document:
            kinds[SCENE_SUFFIX] = "This slide as a scene"

        def chosen(path: Path) -> None:
            whole = path.suffix.lower() == files.suffix_for(document.content)
            self._write(document if whole else Document(self._session.scene), path, check_file=False)

        name = str(document.path or ("lesson" if is_lesson else "scene"))
        paths.ask_save_path(self._notice, "Save as", name, kinds, chosen)

    def _write(self, document: Document, path: Path, check_file: bool) -> None:
        content, name = document.content, readable_name(path)

        def task() -> Task:
            if check_file and stamp_of(path) not in (None, document.stamp):
                paths.ask(
                    self._notice,
                    f"{name} has changed on disk since this window opened or saved it.",
                    ("Save as…", partial(self.save_as, document)),
                    ("Replace", partial(self._write, document, path, check_file=False)),
                )
                return
            yield lambda progress: document.save(path, content)
            paths.remember(path)
            self.autosave.notice({document})
            self.autosave.keep_now()
            self.changed.emit()
            self._notice.say(f"Saved {name}.", seconds=3)

        self.saving.add(f"Saving {name}", task())

    def recoverable(self) -> list[Entry]:
        """Return the unsaved work that is on no screen."""
        return [entry for entry in self.autosave.recoverable() if self.autosave.document_of(entry) is not self.current]

    def show_recover(self) -> None:
        def task() -> Task:
            RecoverDialog(self._notice, self._session.theme, self.recoverable(), self.restore).show()
            yield 1.0

        self.autosave.keep_now()
        self.autosave.queue.add("Listing your work", task())  # after what has only just left the screen

    def restore(self, entry: Entry) -> None:
        def task() -> Task:
            document = self.autosave.document_of(entry)
            if document is None:
                document = yield lambda progress: entry.read()
                self.autosave.adopt(document, entry)
            self.show(document)

        self.reading.add("Restoring", task())

    def offer_recovery(self, offer: Notice) -> None:
        """Offer the newest unsaved work at each start, until the user has answered."""

        def task() -> Task:
            yield from self.autosave.take_over_version_1()
            others = (entry for entry in self.autosave.recoverable() if not self.autosave.document_of(entry))
            newest = next(others, None)
            if newest and newest.summary.time != float(str(QSettings().value("offered", 0))):
                answers = ("Restore", partial(self.restore, newest)), ("All…", self.show_recover)
                offer.say(f"Unsaved work from {when(newest.summary)}.", *answers)
                offer.buttons[-1].clicked.connect(lambda: QSettings().setValue("offered", newest.summary.time))

        self.autosave.queue.add("Looking for unsaved work", task())
