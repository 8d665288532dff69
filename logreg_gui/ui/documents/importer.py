"""Bringing in a file or pasted cells. A table goes through the Columns dialog."""

from pathlib import Path

from PySide6.QtGui import QGuiApplication

from logreg_gui.data.reading import read_table, read_text, sheet_names
from logreg_gui.data.table import Table
from logreg_gui.limits import InputError
from logreg_gui.scene import sources
from logreg_gui.scene.document import Document
from logreg_gui.scene.files import LESSON_SUFFIX, SCENE_SUFFIX, readable_name
from logreg_gui.scene.scene import Data, changed
from logreg_gui.ui.documents import paths
from logreg_gui.ui.documents.columns import ColumnsDialog
from logreg_gui.ui.documents.manager import Documents
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.tasks import Task
from logreg_gui.ui.widgets.notice import Notice

OPENABLE = [
    "Tables, scenes and lessons (*.csv *.tsv *.txt *.xlsx *.xlsm *.xls *.ods *.logreg *.lesson)",
    "All files (*)",
]


class Importer:
    def __init__(self, session: Session, documents: Documents, notice: Notice) -> None:
        self._session, self._documents, self._notice = session, documents, notice

    def ask_open(self) -> None:
        paths.ask_open_path(self._notice, OPENABLE, self.open)

    def open(self, path: Path, sheet: str | None = None) -> None:
        name = readable_name(path)

        def task() -> Task:
            try:
                table = yield lambda progress: read_table(path, sheet, progress)
                sheets = yield lambda progress: sheet_names(path)
            except InputError as error:
                raise error if name in str(error) else InputError(f"{name}: {error}") from None
            self._ask_for_columns(table, path).offer_sheets(sheets, sheet, lambda other: self.open(path, other))

        if path.suffix.lower() in (SCENE_SUFFIX, LESSON_SUFFIX):
            self._documents.open(path)
        else:
            self._documents.reading.add(f"Reading {name}", task())

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()

        def task() -> Task:
            self._ask_for_columns((yield lambda progress: read_text(text, progress)), None)

        self._documents.reading.add("Reading the clipboard", task())

    def _ask_for_columns(self, table: Table, path: Path | None) -> ColumnsDialog:
        def accept(data: Data, positive: str | None) -> None:
            scene = changed(sources.with_table(self._session.scene, data), "model.positive", positive)
            self._documents.show(Document(scene, baseline=scene if path else None))  # pasted cells are in no file
            if path:
                paths.remember(path)

        title = readable_name(path) if path else "Pasted cells"
        dialog = ColumnsDialog(self._notice, self._session.theme, table, title, accept)
        dialog.open()
        return dialog

    def choose_columns(self) -> None:
        session, data = self._session, self._session.scene.data

        def accept(chosen: Data, positive: str | None) -> None:
            session.edit(
                "Choose columns", lambda scene: changed(sources.with_columns(scene, chosen), "model.positive", positive)
            )
            session.seek(None)

        ColumnsDialog(self._notice, session.theme, data.table, data.title, accept, session.scene).open()
