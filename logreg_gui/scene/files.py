"""Scene and lesson files: versioned JSON that holds its own data. docs/files.md describes the format."""

import binascii
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import asdict

from logreg_gui.checkpoint import checkpoint
from logreg_gui.data.table import Column, Gaps, Role, Table
from logreg_gui.engine.solvers.own.code import Code
from logreg_gui.limits import MAX_MAGNITUDE, MAX_ROWS, InputError
from logreg_gui.scene.checks import check_scene, check_table, one_of, require
from logreg_gui.scene.lesson import Lesson, Slide
from logreg_gui.scene.originals import with_shared_levels
from logreg_gui.scene.part import Count, Part
from logreg_gui.scene.paths import T, changed
from logreg_gui.scene.race import with_run_seeds
from logreg_gui.scene.scene import Data, Pin, Scene
from logreg_gui.scene.variables import LAMBDA
from logreg_gui.scene.view import TABS, Look, SweepSpec, Swept
from logreg_gui.scene.writing import readable_name, write_bytes

Content = Scene | Lesson

VERSION = 2  # it only adds to version 1, so one reader serves both
SCENE_SUFFIX, LESSON_SUFFIX = ".logreg", ".lesson"
MOST_SPELLED_OUT = 100_000  # numbers in a list; longer ones are base64, which is ten times as fast
MOST_INDENTED = 1_000_000  # bytes; nobody reads a larger file by eye


class StoredGaps(Part, frozen=True):
    ids: np.ndarray
    codes: np.ndarray
    texts: tuple[str, ...]
    missing: tuple[str, ...]


class StoredColumn(Part, frozen=True):
    name: str
    values: np.ndarray
    levels: tuple[str, ...] | None = None
    is_date: bool = False
    spellings: tuple[tuple[float, str], ...] = ()
    fault: str | None = None
    gaps: StoredGaps | None = None
    note: str | None = None
    role: Role | None = None


class StoredTable(Part, frozen=True):
    ids: np.ndarray
    columns: tuple[StoredColumn, ...]
    notes: tuple[str, ...] = ()


# In a file, a scene refers to its tables by position, so that slides can share one.
class StoredData(Data, frozen=True):
    table: Count  # type: ignore[assignment]
    original: Count | None = None  # type: ignore[assignment]


class StoredPin(Pin, frozen=True):
    scene: "StoredScene"


class StoredLook(Look, frozen=True):
    tab: str = "convergence"  # type: ignore[assignment]  # format 1 had one more


class StoredScene(Scene, frozen=True):
    data: StoredData
    pin: StoredPin | None = None
    look: StoredLook = StoredLook()


class StoredSlide(Slide, frozen=True):
    scene: StoredScene
    assigned: StoredScene | None = None


class SceneFile(Struct, tag_field="format", tag="logreg-gui scene", forbid_unknown_fields=True):
    version: Literal[1, 2]
    scene: StoredScene
    tables: tuple[StoredTable, ...]


class LessonFile(Struct, tag_field="format", tag="logreg-gui lesson", forbid_unknown_fields=True):
    version: Literal[1, 2]
    title: str
    slides: Annotated[tuple[StoredSlide, ...], Meta(min_length=1)]
    tables: tuple[StoredTable, ...]


class Versioned(Struct):
    version: int


def suffix_for(content: Content) -> str:
    return SCENE_SUFFIX if isinstance(content, Scene) else LESSON_SUFFIX


def encode(content: Content) -> bytes:
    tables: list[Table] = []

    def position(table: Table | None) -> int | None:
        if table is None:
            return None
        if table not in tables:
            tables.append(table)
        return tables.index(table)

    def stored(scene: Scene) -> StoredScene:
        data = _recast(scene.data, StoredData, table=position(scene.data.table), original=position(scene.data.original))
        pin = scene.pin and _recast(scene.pin, StoredPin, scene=stored(scene.pin.scene))
        return _recast(scene, StoredScene, data=data, pin=pin)

    file: SceneFile | LessonFile
    if isinstance(content, Scene):
        file = SceneFile(2, stored(content), tuple(map(_stored_table, tables)))
    else:
        slides = tuple(
            _recast(slide, StoredSlide, scene=stored(slide.scene), assigned=slide.assigned and stored(slide.assigned))
            for slide in content.slides
        )
        file = LessonFile(2, content.title, slides, tuple(map(_stored_table, tables)))
    text = msgspec.json.encode(file, enc_hook=_encode_value)
    return msgspec.json.format(text, indent=1) if len(text) <= MOST_INDENTED else text


def decode(text: bytes, name: str) -> Content:
    text = text.removeprefix(b"\xef\xbb\xbf")  # Notepad's mark
    try:
        file = msgspec.json.decode(text, type=SceneFile | LessonFile, dec_hook=_decode_value)
        tables = [_table(table, f"$.tables[{k}]") for k, table in enumerate(file.tables)]
        if isinstance(file, SceneFile):
            return _scene(file.scene, tables, file.version, "$.scene")
        slides = (_slide(slide, tables, file.version, f"$.slides[{k}]") for k, slide in enumerate(file.slides))
        return Lesson(file.title, tuple(slides))
    except (msgspec.DecodeError, UnicodeError, RecursionError, InputError) as error:
        cause = _newer_version(text) or " ".join(str(error).split())
        raise InputError(f"Could not open {name}: {cause}") from error


def save(path: Path, content: Content) -> None:
    write_bytes(path, encode(content))


def load(path: Path) -> Content:
    try:
        text = path.read_bytes()
    except OSError as error:
        raise InputError(f"Could not read {readable_name(path)}: {error.strerror or error}.") from error
    return decode(text, readable_name(path))


def _encode_value(value: Code | np.ndarray) -> object:
    return value.text if isinstance(value, Code) else _encode_numbers(value)


def _decode_value(kind: type, stored: object) -> Code | np.ndarray:
    """Code is read as text alone. No file can say that it may run."""
    return Code(msgspec.convert(stored, str)) if kind is Code else _decode_numbers(stored)


def _encode_numbers(numbers: np.ndarray) -> object:
    checkpoint()  # between two columns, the window's thread gets its turn
    if numbers.size > MOST_SPELLED_OUT:
        return np.ascontiguousarray(numbers, dtype="<f8").data.cast("B")
    return numbers.tolist()  # NaN becomes null


def _decode_numbers(stored: object) -> np.ndarray:
    checkpoint()
    if isinstance(stored, str):
        numbers = np.frombuffer(binascii.a2b_base64(stored, strict_mode=True), dtype="<f8")
    else:
        numbers = np.array(msgspec.convert(stored, list[float | None]), dtype=float)
    if len(numbers) > MAX_ROWS:
        raise ValueError(f"The limit is {MAX_ROWS:,} rows")
    if (np.abs(numbers) > MAX_MAGNITUDE).any():
        raise ValueError(f"Expected numbers within ±{MAX_MAGNITUDE:g}")
    return numbers


def _newer_version(text: bytes) -> str | None:
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        version = msgspec.json.decode(text, type=Versioned).version
        if version > VERSION:
            return f"It has format version {version}, and this app reads up to {VERSION}. Update logreg-gui to open it."
    return None


def _recast(source: Struct, kind: type[T], **changes: Any) -> T:
    return kind(**asdict(source) | changes)


def _stored_table(table: Table) -> StoredTable:
    return StoredTable(table.ids, tuple(map(_stored_column, table.columns)), table.notes)


def _stored_column(c: Column) -> StoredColumn:
    gaps = StoredGaps(c.gaps.ids, c.gaps.codes, c.gaps.texts, c.gaps.missing) if c.gaps else None
    spellings = tuple(c.spellings.items())
    return StoredColumn(c.name, c.values, c.levels, c.is_date, spellings, c.fault, gaps, c.note, c.role)


def _column(c: StoredColumn, where: str) -> Column:
    gaps = None
    if c.gaps:
        ids, codes = c.gaps.ids, c.gaps.codes
        is_sound = (
            len(ids) == len(codes) and (abs(ids) <= 2**53).all() and np.isin(codes, range(len(c.gaps.texts))).all()
        )
        require(is_sound, "Expected a position in `texts` for each id", f"{where}.gaps")
        gaps = Gaps(ids.astype(np.int64), codes.astype(np.intp), c.gaps.texts, c.gaps.missing)
    return Column(c.name, c.values, c.levels, c.is_date, dict(c.spellings), c.fault, gaps, c.note, c.role)


def _table(stored: StoredTable, where: str) -> Table:
    ids = stored.ids
    require(((ids >= 0) & (ids <= 2**53) & (ids == np.floor(ids))).all(), "Expected whole numbers", f"{where}.ids")
    columns = (_column(column, f"{where}.columns[{k}]") for k, column in enumerate(stored.columns))
    table = Table(tuple(columns), ids.astype(np.int64), stored.notes)
    check_table(table, where)
    return table


def _slide(stored: StoredSlide, tables: Sequence[Table], version: int, where: str) -> Slide:
    scene = _scene(stored.scene, tables, version, f"{where}.scene")
    assigned = stored.assigned and _scene(stored.assigned, tables, version, f"{where}.assigned")
    return _recast(stored, Slide, scene=scene, assigned=assigned)


def _scene(stored: StoredScene, tables: Sequence[Table], version: int, where: str) -> Scene:
    def table(field: str) -> Table | None:
        position = getattr(stored.data, field)
        if position is None:
            return None
        require(position < len(tables), f"There is no table {position}", f"{where}.data.{field}")
        return tables[position]

    data = _recast(stored.data, Data, table=table("table"), original=table("original"))
    pin = stored.pin and _recast(stored.pin, Pin, scene=_scene(stored.pin.scene, tables, version, f"{where}.pin.scene"))
    scene = _recast(stored, Scene, data=with_shared_levels(data), look=_recast(stored.look, Look), pin=pin)
    if stored.look.tab == "path":  # the λ path had a tab of its own
        scene = changed(changed(scene, "look.tab", "sweep"), "view.sweep", SweepSpec((Swept(LAMBDA),)))
    one_of(scene.look.tab, TABS, f"{where}.look.tab")
    check_scene(scene, where)
    if version == 1 and scene.seed:  # it had one seed for the data and the runs
        scene = with_run_seeds(scene, scene.seed)
    if version == 1 and len(data.inputs) > 2:  # it had only the slice
        scene = changed(scene, "view.many_inputs", "slice")
    return scene
