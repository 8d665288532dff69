"""The folder of unsaved work. An entry is an ordinary scene or lesson file, and a summary of it for File ▸ Recover.

An entry never changes: a later state of the work gets a new one, and the old is then removed. So two windows never
write to one file, and a crash leaves the earlier state whole.
"""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import msgspec
import numpy as np

from logreg_gui.engine.features import FEATURE_MAPS
from logreg_gui.limits import InputError, counted
from logreg_gui.scene import files
from logreg_gui.scene.document import Document, Stamp
from logreg_gui.scene.lesson import Lesson
from logreg_gui.scene.scene import PENALTIES, Scene
from logreg_gui.scene.writing import write_bytes

MOST_ENTRIES = 100
MOST_WITH_ONLY_SETTINGS = 20  # counted apart, so that a lecture's what-ifs never push out a painting
MOST_BYTES = 2_000_000_000
THUMBNAIL_POINTS = 300
ABANDONED_AFTER = 3_600  # seconds; by then, work without a summary is a write that a crash cut short


class Summary(msgspec.Struct, frozen=True):
    name: str
    time: float
    suffix: str
    size: int  # bytes
    about: str
    points: list[tuple[float, float, int]]  # for the thumbnail: across and up, from 0 to 1, and the class
    only_settings: bool
    path: bytes | None  # the file that the work came from; its name need not be valid text
    stamp: Stamp | None
    version: int = files.VERSION


@dataclass(frozen=True, eq=False)
class Entry:
    stem: Path
    summary: Summary

    @property
    def exists(self) -> bool:
        return self.stem.with_suffix(".json").exists()

    def read(self) -> Document:
        content = files.load(self.stem.with_suffix(self.summary.suffix))
        path = Path(os.fsdecode(self.summary.path)) if self.summary.path else None
        return Document(content, None, path, self.summary.stamp)

    def remove(self) -> None:
        for suffix in ".json", self.summary.suffix:
            with suppress(OSError):  # Windows refuses while a virus scanner reads it; pruning tries again
                self.stem.with_suffix(suffix).unlink()


def new_stem(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        raise InputError(f"Could not write to {folder}: {error.strerror}.") from error
    return folder / uuid4().hex


def write(stem: Path, document: Document, when: float | None = None) -> Entry:
    content, text = document.content, files.encode(document.content)
    summary = Summary(
        name=document.name,
        time=when or time.time(),
        suffix=files.suffix_for(content),
        size=len(text),
        about=_about(content),
        points=_thumbnail_points(content.slides[0].scene if isinstance(content, Lesson) else content),
        only_settings=document.only_settings_changed,
        path=os.fsencode(document.path) if document.path else None,
        stamp=document.stamp,
    )
    write_bytes(stem.with_suffix(summary.suffix), text)
    write_bytes(stem.with_suffix(".json"), msgspec.json.encode(summary))  # last, since it makes the entry count
    return Entry(stem, summary)


def entries(folder: Path) -> list[Entry]:
    """Return them newest first."""
    found = []
    for path in folder.glob("*.json"):
        with suppress(OSError, msgspec.DecodeError):  # another window may be removing it
            found.append(Entry(path.with_suffix(""), msgspec.json.decode(path.read_bytes(), type=Summary)))
    return sorted(found, key=lambda entry: entry.summary.time, reverse=True)


def prune(folder: Path) -> None:
    """Remove what is past the bounds, oldest first and changes of settings before all else. The newest stays."""
    everything = entries(folder)
    made = [entry for entry in everything if not entry.summary.only_settings]
    settings = [entry for entry in everything if entry.summary.only_settings]
    surplus, total = made[MOST_ENTRIES:] + settings[MOST_WITH_ONLY_SETTINGS:], 0
    for entry in made[:MOST_ENTRIES] + settings[:MOST_WITH_ONLY_SETTINGS]:
        total += entry.summary.size
        if total > MOST_BYTES:
            surplus.append(entry)
    for entry in surplus:
        if entry is not everything[0]:
            entry.remove()
    for path in folder.iterdir():
        with suppress(OSError):
            if not path.with_suffix(".json").exists() and time.time() - path.stat().st_mtime > ABANDONED_AFTER:
                path.unlink()


def take_over_version_1(old: Path, folder: Path) -> None:
    """Version 1 kept a window's work as `scene` and `lesson`: the name of the file with its end, then its beginning."""
    for path in old / "scene", old / "lesson":
        with suppress(OSError, ValueError, InputError):  # what cannot be read stays where it is
            name, _, beginning = path.read_bytes().partition(b"\n")
            end = path.with_name(name.decode())
            content = files.decode(beginning + end.read_bytes(), path.name)
            write(new_stem(folder), Document(content), when=path.stat().st_mtime)
            path.unlink()
            end.unlink()


def _about(content: files.Content) -> str:
    if isinstance(content, Lesson):
        return f"Lesson of {counted(len(content.slides), 'slide')}"
    model, points = content.model, counted(len(content.data.table), "point")
    return f"{points} · {FEATURE_MAPS[model.features].label} · {PENALTIES[model.penalty]}"


def _thumbnail_points(scene: Scene) -> list[tuple[float, float, int]]:
    table, target = scene.data.table, scene.data.target
    rows = np.linspace(0, len(table) - 1, min(len(table), THUMBNAIL_POINTS)).round().astype(np.intp)
    across, up = (*scene.axes, target)[:2]
    points = np.column_stack([table[name].values[rows] for name in (across, up, target)])
    points = points[~np.isnan(points).any(axis=1)]
    if not len(points):
        return []
    places = points[:, :2] - points[:, :2].min(axis=0)
    places /= np.maximum(places.max(axis=0), 1e-300)
    return [(x, y, int(label)) for (x, y), label in zip(places.round(2).tolist(), points[:, 2])]
