"""Bringing in a file or pasted cells. A table goes through the Columns dialog."""

from dataclasses import dataclass, replace
from pathlib import Path
from time import perf_counter

from PySide6.QtGui import QGuiApplication
from shiboken6 import isValid

from logreg_gui.data.reading import SUFFIXES, read_table, read_text, sheet_names
from logreg_gui.data.reading.progress import Progress
from logreg_gui.data.table import Table
from logreg_gui.limits import InputError
from logreg_gui.scene import sources
from logreg_gui.scene.choices import choices_of, guessed_choices
from logreg_gui.scene.document import Document
from logreg_gui.scene.files import LESSON_SUFFIX, SCENE_SUFFIX
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import Data
from logreg_gui.scene.writing import readable_name
from logreg_gui.ui.documents import paths
from logreg_gui.ui.documents.columns import ColumnsDialog
from logreg_gui.ui.documents.manager import Documents
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.tasks import Task
from logreg_gui.ui.widgets.notice import Notice

QUICK_LOOK = 0.03  # seconds; within these the dialog opens with the click
_PATTERNS = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, SCENE_SUFFIX, LESSON_SUFFIX))
OPENABLE = [f"Tables, scenes and lessons ({_PATTERNS})", "All files (*)"]


@dataclass(frozen=True)
class Source:
    """Where a table comes from, so that it can be read again with another sheet or header."""

    content: Path | str  # a file, or pasted text
    sheet: str | None = None
    header: int | None = None

    @property
    def title(self) -> str:
        return readable_name(self.content) if isinstance(self.content, Path) else "Pasted cells"

    def read(self, progress: Progress) -> Table:
        if isinstance(self.content, str):
            return read_text(self.content, progress, self.header)
        return read_table(self.content, self.sheet, progress, self.header)


class Importer:
    def __init__(self, session: Session, documents: Documents, notice: Notice) -> None:
        self._session, self._documents, self._notice = session, documents, notice
        self.source: Source | None = None  # of the table that was opened last

    def ask_open(self) -> None:
        paths.ask_open_path(self._notice, OPENABLE, self.open)

    def open(self, path: Path) -> None:
        if path.suffix.lower() in (SCENE_SUFFIX, LESSON_SUFFIX):
            self._documents.open(path)
        else:
            self.read(Source(path))

    def paste(self) -> None:
        self.read(Source(QGuiApplication.clipboard().text()))

    def read(self, source: Source, table: Table | None = None, earlier: ColumnsDialog | None = None) -> None:
        """Read a table, unless it is given, and ask for its columns. The `earlier` dialog stays if that fails."""
        path = source.content if isinstance(source.content, Path) else None

        def accept(data: Data, positive: str | None) -> None:
            scene = changed(sources.with_table(self._session.scene, data), "model.positive", positive)
            self._documents.show(Document(scene, baseline=scene if path else None))  # pasted cells are in no file
            self.source = source
            if path:
                paths.remember(path)

        def task() -> Task:
            try:
                found = (yield source.read) if table is None else table
                sheets = (yield lambda progress: sheet_names(path)) if path else []
            except InputError as error:
                if earlier and isValid(earlier):
                    earlier.say(str(error), is_cause=True)
                    return
                is_named = not path or source.title in str(error)
                raise error if is_named else InputError(f"{source.title}: {error}") from None
            choices = yield lambda progress: guessed_choices(found, source.title)
            if earlier and isValid(earlier):
                earlier.reject()
            dialog = ColumnsDialog(self._notice, self._session.theme, choices, accept)
            dialog.offer_sheets(
                sheets, source.sheet, lambda sheet: self.read(Source(source.content, sheet), None, dialog)
            )
            self._show(dialog, source)

        self._documents.reading.add(f"Reading {source.title if path else 'the clipboard'}", task())

    def choose_columns(self) -> None:
        session, scene = self._session, self._session.scene

        def accept(chosen: Data, positive: str | None) -> None:
            session.edit(
                "Choose columns", lambda scene: changed(sources.with_columns(scene, chosen), "model.positive", positive)
            )
            session.seek(None)

        def task() -> Task:
            choices = yield lambda progress: choices_of(scene.data, scene.positive)
            if session.scene.data is scene.data:
                dialog = ColumnsDialog(self._notice, session.theme, choices, accept)
                self._show(dialog, self.source if self.source and self.source.title == scene.data.title else None)

        self._documents.reading.add("Looking at the columns", task())
        self._documents.reading.hurry(perf_counter() + QUICK_LOOK)

    def _show(self, dialog: ColumnsDialog, source: Source | None) -> None:
        if source:
            dialog.offer_header(lambda row: self.read(replace(source, header=row), None, dialog))
        dialog.open()
