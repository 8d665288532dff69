"""A document: one piece of the user's work, a scene or a lesson, and the file that it belongs to."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from logreg_gui.scene import files
from logreg_gui.scene.files import Content
from logreg_gui.scene.lesson import Lesson
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.writing import readable_name

Stamp = tuple[int, int, int]  # changes whenever a file is written


def stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


@dataclass(eq=False)
class Document:
    """Its identity is the object's own. `save` may run on any thread."""

    content: Content
    baseline: Content | None = None  # what could be had again: the file, the sample or the table as it came
    path: Path | None = None
    stamp: Stamp | None = None  # of the file, when this document last read or wrote it
    file_intact: bool = True  # at the last look
    look_counts: bool = False  # its author has chosen what a slide shows, so that is work too

    @classmethod
    def new(cls, content: Content) -> "Document":
        return cls(content, baseline=content)

    def save(self, path: Path, content: Content) -> None:
        """`content` is the state at the user's request; they may have gone on since."""
        files.save(path, content)
        self.baseline, self.path, self.stamp, self.file_intact = content, path.absolute(), stamp_of(path), True

    def look_at_file(self) -> None:
        self.file_intact = self.path is None or stamp_of(self.path) == self.stamp

    @property
    def name(self) -> str:
        if self.path:
            return readable_name(self.path)
        return self.content.title if isinstance(self.content, Lesson) else self.content.data.title

    @property
    def changed(self) -> bool:
        """Whether anything would be lost with this document. Zooming and choosing a tab do not count."""
        return self._differs(lambda scene: scene if self.look_counts else replace(scene, look=None))

    @property
    def only_settings_changed(self) -> bool:
        return not self._differs(lambda scene: scene.data.table)

    def _differs(self, part: Callable[[Scene], object]) -> bool:
        def compared(content: Content) -> object:
            if isinstance(content, Scene):
                return part(content)
            return content.title, [
                (replace(slide, scene=None, assigned=None), part(slide.scene)) for slide in content.slides
            ]

        if isinstance(self.content, Lesson) and not self.content.slides:
            return False
        return self.baseline is None or not self.file_intact or compared(self.content) != compared(self.baseline)
