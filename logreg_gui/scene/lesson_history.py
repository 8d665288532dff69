"""A lesson that is open: each slide's own undo steps, and the steps that changed its words or its order."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from logreg_gui.scene.document import Document
from logreg_gui.scene.history import MAX_STEPS, History
from logreg_gui.scene.lesson import Lesson, Slide
from logreg_gui.scene.scene import Scene

VIEW_FIELDS = "scene", "assigned", "iteration", "tool", "model_camera", "surface_camera"


@dataclass(frozen=True)
class LessonStep:
    """The lesson on one side of an edit."""

    name: str
    lesson: Lesson
    histories: tuple[History, ...]
    index: int
    depths: dict[History, int]  # how many steps each slide could undo, when the edit was made


def _differ(first: Scene, second: Scene) -> bool:
    return replace(first, look=None) != replace(second, look=None)


def _with_view_of(source: Slide, slide: Slide) -> Slide:
    return replace(slide, **{name: getattr(source, name) for name in VIEW_FIELDS})


def _history_of(slide: Slide) -> History:
    history = History(slide.scene)
    history.origin = slide.as_assigned
    return history


class LessonHistory:
    """Edits a lesson's document. Undoing an edit of the lesson leaves every slide's Scene as it is now."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.histories = tuple(map(_history_of, self.lesson.slides))
        self.index = 0  # of the current slide
        self.on_screen: History | None = None  # its steps take turns with the lesson's, though it may be no slide's
        self.past: list[LessonStep] = []
        self.future: list[LessonStep] = []
        self._merge: object = None

    @property
    def lesson(self) -> Lesson:
        assert isinstance(self.document.content, Lesson)
        return self.document.content

    @property
    def slide(self) -> Slide | None:
        return self.lesson.slides[self.index] if self.histories else None

    def put(self, slide: Slide, index: int | None = None) -> None:
        """Replace a slide, by default the current one, as no step to undo."""
        slides = list(self.lesson.slides)
        slides[self.index if index is None else index] = slide
        self.document.content = Lesson(self.lesson.title, tuple(slides))

    def store_scene(self, index: int, by_author: bool) -> None:
        """Bring a slide's Scene into the document. Only its author changes what a homework assigns."""
        slide, scene = self.lesson.slides[index], self.histories[index].scene
        if scene is slide.scene:
            return
        assigned = slide.assigned
        if _differ(scene, slide.scene):
            is_work = slide.goals and not by_author and _differ(scene, slide.as_assigned)
            assigned = slide.as_assigned if is_work else None
        self.document.look_counts |= by_author
        self.put(replace(slide, scene=scene, assigned=assigned), index)

    def set_origins(self) -> None:
        """From now on, a slide is reset to what it is now."""
        for slide, history in zip(self.lesson.slides, self.histories):
            history.origin = slide.as_assigned

    def rename(self, title: str) -> None:
        self._record("Rename the lesson", merge="title")
        self.document.content = Lesson(title, self.lesson.slides)

    def change(self, name: str, **fields: object) -> None:
        """Edits in a row with one name, such as typing, are one step."""
        self._record(name, merge=(name, self.histories[self.index]))
        self.put(replace(self.lesson.slides[self.index], **fields))

    def insert(self, name: str, position: int, slides: Sequence[Slide]) -> None:
        pages = self._pages()
        pages[position:position] = [(slide, _history_of(slide)) for slide in slides]
        self._arrange(name, pages, position)

    def delete(self) -> None:
        pages = self._pages()
        del pages[self.index]
        self._arrange("Delete slide", pages, self.index)

    def move(self, source: int, target: int) -> None:
        pages = self._pages()
        if source != target and 0 <= target < len(pages):
            pages.insert(target, pages.pop(source))
            self._arrange("Move slide", pages, target)

    def undoes_before(self, history: History) -> bool:
        """Whether the last edit was of the lesson, rather than of this Scene."""
        return bool(self.past) and len(history.past) <= self.past[-1].depths.get(history, 0)

    def redoes_before(self, history: History) -> bool:
        if not self.future:
            return False
        return not history.future or len(history.past) >= self.future[-1].depths.get(history, 0)

    def undo(self) -> None:
        self._move(self.past, self.future)

    def redo(self) -> None:
        self._move(self.future, self.past)

    def _pages(self) -> list[tuple[Slide, History]]:
        return list(zip(self.lesson.slides, self.histories))

    def _arrange(self, name: str, pages: list[tuple[Slide, History]], index: int) -> None:
        self._record(name)
        self.document.content = Lesson(self.lesson.title, tuple(slide for slide, _ in pages))
        self.histories = tuple(history for _, history in pages)
        self.index = max(min(index, len(pages) - 1), 0)

    def _record(self, name: str, merge: object = None) -> None:
        depths = {history: len(history.past) for history in (*self.histories, self.on_screen) if history}
        goes_on = merge is not None and merge == self._merge and self.past[-1].depths == depths
        if not goes_on:
            self.past.append(LessonStep(name, self.lesson, self.histories, self.index, depths))
            del self.past[:-MAX_STEPS]
        self.future.clear()
        self._merge = merge

    def _move(self, source: list[LessonStep], destination: list[LessonStep]) -> None:
        if not source:
            return
        step, now = source.pop(), dict(zip(self.histories, self.lesson.slides))
        destination.append(LessonStep(step.name, self.lesson, self.histories, self.index, step.depths))
        slides = (
            _with_view_of(now.get(history, slide), slide) for slide, history in zip(step.lesson.slides, step.histories)
        )
        self.document.content = Lesson(step.lesson.title, tuple(slides))
        self.histories, self.index, self._merge = step.histories, step.index, None
