"""Going through a lesson, and the lesson that the user is writing."""

from dataclasses import replace
from importlib.resources import files as resources
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from logreg_gui.scene.files import LESSON_SUFFIX
from logreg_gui.scene.history import History
from logreg_gui.scene.lesson import Lesson, Slide
from logreg_gui.ui.session import Session


def shipped_lessons() -> list[Path]:
    return sorted(Path(str(resources("logreg_gui_assets") / "lessons")).glob(f"*{LESSON_SUFFIX}"))


class Course(QObject):
    moved = Signal()
    draft_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._own: History | None = None  # the user's work, set aside with its undo stack
        self._histories: list[History] = []  # each slide keeps its changes while the lesson is open
        self.lesson: Lesson | None = None
        self.index = 0
        self.discarded: list[tuple[int, Slide]] = []  # slides of the draft, with their places
        self.draft = self.saved_draft = Lesson("My lesson", ())

    @property
    def slide(self) -> Slide | None:
        return self.lesson.slides[self.index] if self.lesson else None

    @property
    def own_history(self) -> History:
        return self._own or self._session.history

    @property
    def unsaved_draft(self) -> Lesson | None:
        return self.draft if self.draft.slides and self.draft != self.saved_draft else None

    def begin(self, lesson: Lesson, index: int = 0) -> None:
        self._own, self.lesson = self._own or self._session.history, lesson
        self._histories = [History(slide.scene) for slide in lesson.slides]
        self.go_to(index)

    def go_to(self, index: int, revealed: bool = False) -> None:
        if self.lesson:
            self.index, session = index, self._session
            slide = self.lesson.slides[index]
            session.switch_to(self._histories[index])
            session.hold(ghost=None, probe=None, pivot=None, selection=session.hand.selection[:0])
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
            self._session.load("Reset slide", self.slide.scene)
            self.go_to(self.index, revealed=not self._session.concealed)

    def leave(self) -> None:
        if self._own:
            self._session.switch_to(self._own)
            self._own, self.lesson, self.index, self._histories = None, None, 0, []
            self._conceal(False)

    def write(self, draft: Lesson) -> None:
        self.draft = draft
        self.draft_changed.emit()

    def current_view(self) -> Slide:
        position, scene = self._session.timeline.position, self._session.scene
        return Slide(
            scene, iteration=int(position) if position is not None and scene.view.clock == "iteration" else None
        )

    def add_slide(self) -> None:
        self.write(replace(self.draft, slides=(*self.draft.slides, self.current_view())))
