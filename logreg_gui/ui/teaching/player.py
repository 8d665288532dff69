"""Going through a lesson, and the lesson that the user is writing."""

from dataclasses import replace
from importlib.resources import files as resources
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from logreg_gui.scene.document import Document
from logreg_gui.scene.files import LESSON_SUFFIX
from logreg_gui.scene.history import History
from logreg_gui.scene.lesson import Lesson, Slide
from logreg_gui.scene.scene import changed
from logreg_gui.ui.panels.tools import TOOLS
from logreg_gui.ui.state.session import Session

NEW_LESSON = Lesson("My lesson", ())


def shipped_lessons() -> list[Path]:
    return sorted(Path(str(resources("logreg_gui_assets") / "lessons")).glob(f"*{LESSON_SUFFIX}"))


def _lesson_of(document: Document) -> Lesson:
    assert isinstance(document.content, Lesson)
    return document.content


class LessonPlayer(QObject):
    """Each slide has its own undo steps. What is done on a slide changes the lesson's document."""

    moved = Signal()
    draft_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._own: History | None = None  # the user's scene, set aside with its undo steps
        self._histories: list[History] = []
        self.document: Document | None = None  # the lesson on screen
        self.index = 0
        self.draft_document = Document.new(NEW_LESSON)  # the lesson in the editor, which may be the same
        self.discarded: list[tuple[int, Slide]] = []  # slides of the draft, with their places
        session.edited.connect(self._store_slide)

    @property
    def lesson(self) -> Lesson | None:
        return _lesson_of(self.document) if self.document else None

    @property
    def draft(self) -> Lesson:
        return _lesson_of(self.draft_document)

    @property
    def slide(self) -> Slide | None:
        return self.lesson.slides[self.index] if self.lesson else None

    @property
    def own_history(self) -> History:
        return self._own or self._session.history

    def begin(self, document: Document, index: int = 0) -> None:
        self._own, self.document = self.own_history, document
        self._histories = [History(slide.scene) for slide in _lesson_of(document).slides]
        self.go_to(index)

    def _store_slide(self) -> None:
        if self.document and self.lesson and self.slide and self.slide.scene is not self._session.scene:
            slides = changed(self.lesson.slides, f"{self.index}.scene", self._session.scene)
            self.document.content = replace(self.lesson, slides=slides)

    def go_to(self, index: int, revealed: bool = False) -> None:
        if self.lesson:
            self.index, session = index, self._session
            slide = self.lesson.slides[index]
            session.switch_to(self._histories[index])
            session.interact(pinned_fit=None, probe=None, pivot=None, selection=session.interaction.selection[:0])
            session.interact(model_camera=slide.model_camera, surface_camera=slide.surface_camera)
            if slide.tool in TOOLS:
                session.interact(tool=slide.tool)
            self._conceal(bool(slide.question) and not revealed)

    def _conceal(self, concealed: bool) -> None:
        session, slide = self._session, self.slide
        session.concealed = concealed
        if slide and slide.play and not concealed:
            session.play_from_start()
        else:
            session.seek(slide.iteration if slide else None)
        self.moved.emit()

    def forward(self) -> None:
        if self._session.concealed:
            self._conceal(False)
        elif self.lesson and self.index + 1 < len(self.lesson.slides):
            self.go_to(self.index + 1)

    def back(self) -> None:
        if self.slide and self.slide.question and not self._session.concealed:
            self._conceal(True)
        elif self.index:
            self.go_to(self.index - 1, revealed=True)

    def reset(self) -> None:
        if self.slide:
            self._session.load("Reset slide", self._session.history.origin)
            self.go_to(self.index, revealed=not self._session.concealed)

    def leave(self) -> None:
        if own := self._own:
            self._own, self.document, self.index, self._histories = None, None, 0, []
            self._session.switch_to(own)
            self._conceal(False)

    def edit(self, document: Document) -> None:
        """Put another lesson in the editor."""
        if document is not self.draft_document:
            self.draft_document = document
            self.discarded.clear()
            self.draft_changed.emit()

    def new_draft(self) -> None:
        self.edit(Document.new(NEW_LESSON))

    def edit_this_lesson(self) -> None:
        self.edit(self.document or self.draft_document)

    def copy_into_draft(self) -> None:
        lesson, draft = self.lesson, self.draft
        if lesson:
            new = (slide for slide in lesson.slides if all(slide.scene is not mine.scene for mine in draft.slides))
            self.write(Lesson(draft.title if draft.slides else lesson.title, (*draft.slides, *new)))

    def write(self, draft: Lesson) -> None:
        self.draft_document.content = draft
        if self.document is self.draft_document:
            self._follow(draft)
        self.draft_changed.emit()

    def _follow(self, lesson: Lesson) -> None:
        """The editor has changed the lesson on screen. Slides that remain keep their undo steps."""
        if not lesson.slides:
            self.leave()
            return
        spare, self._histories = self._histories, []
        for slide in lesson.slides:
            known = next((k for k, history in enumerate(spare) if history.scene is slide.scene), None)
            self._histories.append(History(slide.scene) if known is None else spare.pop(known))
        shown = self._session.history
        index = self._histories.index(shown) if shown in self._histories else min(self.index, len(lesson.slides) - 1)
        self.go_to(index, revealed=not self._session.concealed)

    def current_view(self) -> Slide:
        position, scene = self._session.timeline.position, self._session.scene
        return Slide(
            scene, iteration=int(position) if position is not None and scene.view.clock == "iteration" else None
        )

    def add_slide(self) -> None:
        self.write(replace(self.draft, slides=(*self.draft.slides, self.current_view())))
