"""Opening and saving: tables, scenes and lessons, recent files, and work that was never saved."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QSettings
from PySide6.QtGui import QGuiApplication

from logreg_gui.data.reading import read_table, read_text, sheet_names
from logreg_gui.data.table import Table
from logreg_gui.limits import InputError
from logreg_gui.runtime.chore import Progress
from logreg_gui.scene import files, sources
from logreg_gui.scene.lesson import Lesson
from logreg_gui.scene.scene import Data, Scene, changed
from logreg_gui.ui.autosave import Autosave, Folder, Work, abandoned
from logreg_gui.ui.course import Course
from logreg_gui.ui.dialogs import ask_path
from logreg_gui.ui.importing import ImportDialog
from logreg_gui.ui.notice import Chores, Notice
from logreg_gui.ui.session import Session

OPENABLE = {".csv .tsv .txt .xlsx .xlsm .xls .ods .logreg .lesson": "Tables, scenes and lessons", "": "All files"}
MOST_RECENT = 8


def recent_files() -> list[Path]:
    stored = QSettings().value("recent", [])
    return [Path(str(name)) for name in (stored if isinstance(stored, list) else [stored]) if name]


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    QSettings().setValue("recent", [str(each) for each in paths][:MOST_RECENT])


class Documents:
    def __init__(self, session: Session, course: Course, notice: Notice, chores: Chores) -> None:
        self._session, self._course, self._notice, self._chores = session, course, notice, chores
        # For each document of the undo stack: its scene file, if it has one, and what that held.
        self._saved: dict[object, tuple[Path | None, Scene]] = {session.history.document: (None, session.scene)}
        self.autosave = Autosave(notice, session.pacer, self.unsaved, notice.say)
        session.scene_changed.connect(lambda scene: self.autosave.touch())
        course.draft_changed.connect(self.autosave.touch)

    @property
    def path(self) -> Path | None:
        """Save must never put other data, or a lesson's slide, into the file that was opened."""
        path, saved = self._saved.get(self._session.history.document, (None, self._session.scene))
        return path if saved.data.title == self._session.scene.data.title else None

    def unsaved(self) -> Work:
        """Return the present work or, if that is saved, the unsaved work that opening it has displaced."""
        for document, scene in self._course.own_history.latest_scenes().items():
            saved = self._saved.get(document, (None, None))[1]
            if saved is None or replace(scene, look=saved.look) != saved:
                return scene, self._course.unsaved_draft
        return None, self._course.unsaved_draft

    def _mark_saved(self, document: object, path: Path | None, scene: Scene) -> None:
        history = self._course.own_history
        alive = {history.document, *(entry.document for entry in history.past + history.future)}
        self._saved = {key: value for key, value in self._saved.items() if key in alive} | {document: (path, scene)}

    def ask_open(self) -> None:
        ask_path(self._notice, "Open", OPENABLE, self.open)

    def open(self, path: Path, sheet: str | None = None) -> None:
        if path.suffix.lower() in (files.SCENE_SUFFIX, files.LESSON_SUFFIX):
            self._chores.run(
                f"Opening {path.name}", lambda progress: files.load(path), lambda content: self.show(content, path)
            )
            return

        def preview(found: tuple[Table, list[str]]) -> None:
            dialog = self._import(found[0], path.name, lambda: remember(path))
            dialog.offer_sheets(found[1], sheet, lambda other: self.open(path, other))

        def read(progress: Progress) -> tuple[Table, list[str]]:
            try:
                return read_table(path, sheet, progress), sheet_names(path)
            except InputError as error:
                raise error if path.name in str(error) else InputError(f"{path.name}: {error}") from None

        self._chores.run(f"Reading {path.name}", read, preview)

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        self._chores.run(
            "Reading the clipboard",
            lambda progress: read_text(text, progress),
            lambda table: self._import(table, "Pasted cells"),
        )

    def _import(self, table: Table, title: str, then: Callable[[], None] = lambda: None) -> ImportDialog:
        def accept(data: Data, positive: str | None) -> None:
            self._course.leave()
            self._session.load(
                f"Open {title}", changed(sources.with_table(self._session.scene, data), "model.positive", positive)
            )
            then()

        dialog = ImportDialog(self._notice, self._session.theme, table, title, accept)
        dialog.open()
        return dialog

    def choose_columns(self) -> None:
        session, data = self._session, self._session.scene.data

        def accept(chosen: Data, positive: str | None) -> None:
            session.load(
                "Choose columns",
                changed(sources.with_columns(session.scene, chosen), "model.positive", positive),
                same_document=True,
            )

        ImportDialog(self._notice, session.theme, data.table, data.title, accept, session.scene).open()

    def show(self, content: Scene | Lesson, path: Path) -> None:
        remember(path)
        if isinstance(content, Lesson):
            self._course.begin(content)
            return
        self._course.leave()
        self._session.load(f"Open {path.name}", content)
        self._mark_saved(
            self._session.history.document, path if path.suffix.lower() == files.SCENE_SUFFIX else None, content
        )

    def save(self) -> None:
        if self.path:
            self.save_to(self.path)
        else:
            self.ask_save()

    def ask_save(self) -> None:
        ask_path(
            self._notice,
            "Save scene",
            {files.SCENE_SUFFIX: "Scene"},
            self.save_to,
            self.path.name if self.path else "scene",
        )

    def save_to(self, path: Path) -> None:
        scene = self._session.scene
        self._write(path, scene, partial(self._mark_saved, self._session.history.document, path, scene))

    def ask_save_lesson(self) -> None:
        ask_path(self._notice, "Save lesson", {files.LESSON_SUFFIX: "Lesson"}, self.save_lesson_to, "lesson")

    def save_lesson_to(self, path: Path) -> None:
        draft = self._course.draft
        self._write(path, draft, partial(setattr, self._course, "saved_draft", draft))

    def _write(self, path: Path, content: Scene | Lesson, mark_saved: Callable[[], None]) -> None:
        def saved(_: object) -> None:
            mark_saved()
            remember(path)
            self.autosave.touch()
            self._session.redraw()
            self._notice.say(f"Saved {path.name}.", seconds=3)

        self._chores.run(f"Saving {path.name}", lambda progress: files.save(path, content), saved, essential=True)

    def offer_recovery(self, earlier: Iterator[Folder] | None = None) -> bool:
        """Offer the newest unsaved work, with a way to the older."""
        earlier = earlier or abandoned()
        if (folder := next(earlier, None)) is None:
            return False

        def restore() -> None:
            self._chores.run("Restoring", lambda progress: folder.read(), lambda work: self._restore(folder, work))

        def go_on(discard: bool) -> None:
            folder.release(discard)
            self.offer_recovery(earlier)

        offers = ("Restore", restore), ("Discard", lambda: go_on(True)), ("Older", lambda: go_on(False))
        others = len(list(folder.path.parent.iterdir())) > 1
        self._notice.say(f"You have unsaved work from {folder.written:%A %d %B, %H:%M}.", *offers[: 2 + others])
        return True

    def _restore(self, folder: Folder, work: list[Scene | Lesson]) -> None:
        self._course.leave()
        self.autosave.superseded = folder
        for content in work:
            if isinstance(content, Scene):
                self._session.load("Restore unsaved work", content)
            else:
                self._course.write(Lesson(content.title, (*content.slides, *self._course.draft.slides)))
                self._notice.say("Your unsaved lesson is under Lessons ▸ My lesson.", seconds=8)
