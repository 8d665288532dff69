"""Autosaved work. A snapshot is a scene or lesson file in two pieces, so that unchanged tables are written once."""

from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from logreg_gui.data.table import Table
from logreg_gui.limits import InputError
from logreg_gui.scene import files
from logreg_gui.scene.lesson import Lesson
from logreg_gui.scene.scene import Scene


class Snapshot:
    """The file at `path` holds the name of the tables' file on its first line, and then the rest."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._tables: list[Table] = []
        self._tables_file: Path | None = None

    def write(self, content: Scene | Lesson | None) -> None:
        if content is None:
            self.path.unlink(missing_ok=True)
            self._tables, self._tables_file = [], None
        else:
            head, tables = files.outline(content)
            if tables != self._tables or self._tables_file is None:
                fresh = self.path.with_suffix(f".{uuid4().hex}.tables")
                with files.atomic(fresh) as file:
                    files.write_tables(file, tables)
                self._tables, self._tables_file = tables, fresh
            with files.atomic(self.path) as file:
                file.write(self._tables_file.name.encode() + b"\n" + head)
        for old in set(self.path.parent.glob(f"{self.path.stem}.*.tables")) - {self._tables_file}:
            with suppress(OSError):  # Windows refuses while a virus scanner reads it; the next write tries again
                old.unlink()

    def read(self) -> Scene | Lesson:
        try:
            name, _, head = self.path.read_bytes().partition(b"\n")
            return files.decode(head + self.path.with_name(name.decode()).read_bytes(), "the autosaved work")
        except (OSError, ValueError) as error:
            raise InputError(f"Could not read the autosaved work: {error}") from error
