"""Scene and lesson files: versioned JSON that holds its own data. docs/files.md describes the format."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import asdict

from logreg_gui.data.table import Column, Table
from logreg_gui.engine.arrays import row_blocks
from logreg_gui.engine.checkpoint import checkpoint
from logreg_gui.limits import MAX_MAGNITUDE, MAX_ROWS, InputError
from logreg_gui.scene.checks import check_scene, check_table
from logreg_gui.scene.lesson import Lesson, Slide
from logreg_gui.scene.scene import Count, Data, Part, Scene, T

VERSION = 1
SCENE_SUFFIX, LESSON_SUFFIX = ".logreg", ".lesson"


class StoredColumn(Part, frozen=True):
    name: str
    values: list[Annotated[float, Meta(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)] | None]
    levels: tuple[str, ...] | None = None
    is_date: bool = False
    spellings: tuple[tuple[float, str], ...] = ()
    fault: str | None = None


class StoredTable(Part, frozen=True):
    ids: Annotated[list[Annotated[int, Meta(ge=0, le=2**53)]], Meta(max_length=MAX_ROWS)]
    columns: tuple[StoredColumn, ...]
    notes: tuple[str, ...] = ()


# In a file, a scene refers to its tables by position, so that slides can share one.
class StoredData(Data, frozen=True):
    table: Count  # type: ignore[assignment]
    original: Count | None = None  # type: ignore[assignment]


class StoredScene(Scene, frozen=True):
    data: StoredData


class StoredSlide(Slide, frozen=True):
    scene: StoredScene


class Header(Struct):
    format: Literal["logreg-gui scene", "logreg-gui lesson"]
    version: int


class SceneFile(Header, forbid_unknown_fields=True):
    scene: StoredScene
    tables: tuple[StoredTable, ...]


class LessonFile(Header, forbid_unknown_fields=True):
    title: str
    slides: Annotated[tuple[StoredSlide, ...], Meta(min_length=1)]
    tables: tuple[StoredTable, ...]


def outline(content: Scene | Lesson) -> tuple[bytes, list[Table]]:
    """Return a file's text up to its tables, and those tables."""
    tables: list[Table] = []

    def place(table: Table | None) -> int | None:
        if table is not None and table not in tables:
            tables.append(table)
        return None if table is None else tables.index(table)

    def stored(scene: Scene) -> dict[str, Any]:
        data = scene.data
        return asdict(scene) | {"data": asdict(data) | {"table": place(data.table), "original": place(data.original)}}

    body: dict[str, Any]
    if isinstance(content, Scene):
        body = {"format": "logreg-gui scene", "version": VERSION, "scene": stored(content)}
    else:
        slides = [asdict(slide) | {"scene": stored(slide.scene)} for slide in content.slides]
        body = {"format": "logreg-gui lesson", "version": VERSION, "title": content.title, "slides": slides}
    text = msgspec.json.format(msgspec.json.encode(body, enc_hook=lambda number: number.item()), indent=1)
    return text.removesuffix(b"\n}") + b',\n "tables": [\n', tables


def write_tables(file: BinaryIO, tables: Sequence[Table]) -> None:
    """Write the rest of the file, a little at a time, so that the window's thread is never kept waiting."""

    def numbers(values: np.ndarray) -> None:
        for block in row_blocks(len(values), 1, cells=20_000):
            checkpoint()
            file.write(b"," * (block.start > 0) + msgspec.json.encode(values[block].tolist())[1:-1])  # NaN becomes null

    for k, table in enumerate(tables):
        file.write(b",\n" * (k > 0) + b'  {"notes": %b, "ids": [' % msgspec.json.encode(table.notes))
        numbers(table.ids)
        file.write(b'], "columns": [')
        for j, c in enumerate(table.columns):
            spellings = [(float(value), text) for value, text in c.spellings.items()]
            about = {"name": c.name, "levels": c.levels, "is_date": c.is_date, "spellings": spellings, "fault": c.fault}
            file.write(b"," * (j > 0) + b'\n   %b,"values":[' % msgspec.json.encode(about)[:-1])
            numbers(c.values)
            file.write(b"]}")
        file.write(b"]}")
    file.write(b"\n ]\n}\n")


def save(path: Path, content: Scene | Lesson) -> None:
    head, tables = outline(content)
    with atomic(path) as file:
        file.write(head)
        write_tables(file, tables)


@contextmanager
def atomic(path: Path) -> Iterator[BinaryIO]:
    """Write beside the file and then swap, so that it is always the old one or the new one, whole."""
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError("the file is read-only")
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            draft.chmod(path.stat().st_mode)  # a private file stays private
        draft.replace(path)
    except OSError as error:
        raise InputError(f"Could not write {path.name}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def load(path: Path) -> Scene | Lesson:
    try:
        with path.open("rb") as file:
            return decode(file.read(), path.name)
    except OSError as error:
        raise InputError(f"Could not read {path.name}: {error.strerror or error}.") from error


def decode(text: bytes, name: str) -> Scene | Lesson:
    text = text.removeprefix(b"\xef\xbb\xbf")  # Notepad's mark
    try:
        header = msgspec.json.decode(text, type=Header)
        if header.version != VERSION:
            advice = " Update logreg-gui to open it." * (header.version > VERSION)
            raise InputError(f"It has format version {header.version}, and this app reads version {VERSION}.{advice}")
        if header.format == "logreg-gui scene":
            file = msgspec.json.decode(text, type=SceneFile)
            return _scene(file.scene, _tables(file.tables), "$.scene")
        lesson = msgspec.json.decode(text, type=LessonFile)
        tables = _tables(lesson.tables)
        slides = (
            _recast(slide, Slide, scene=_scene(slide.scene, tables, f"$.slides[{k}].scene"))
            for k, slide in enumerate(lesson.slides)
        )
        return Lesson(lesson.title, tuple(slides))
    except (msgspec.DecodeError, UnicodeError, RecursionError, InputError) as error:
        raise InputError(f"Could not open {name}: {' '.join(str(error).split())}") from error


def _recast(stored: Struct, kind: type[T], **changes: Any) -> T:
    return kind(**asdict(stored) | changes)


def _tables(stored: Sequence[StoredTable]) -> list[Table]:
    tables = []
    for k, table in enumerate(stored):
        columns = tuple(
            Column(c.name, np.array(c.values, dtype=float), c.levels, c.is_date, dict(c.spellings), c.fault)
            for c in table.columns
        )
        tables.append(Table(columns, np.array(table.ids, dtype=np.int64), table.notes))
        check_table(tables[-1], f"$.tables[{k}]")
    return tables


def _scene(stored: StoredScene, tables: list[Table], where: str) -> Scene:
    places = {"table": stored.data.table, "original": stored.data.original}
    for field, place in places.items():
        if place is not None and place >= len(tables):
            raise InputError(f"There is no table {place} - at `{where}.data.{field}`")
    data = _recast(stored.data, Data, **{field: None if k is None else tables[k] for field, k in places.items()})
    scene = _recast(stored, Scene, data=data)
    check_scene(scene, where)
    return scene
