"""Going through a lesson, and the lesson that the user is writing."""

from collections.abc import Callable
from importlib.resources import files as resources
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from logreg_gui.analysis.derived import MEASURED
from logreg_gui.analysis.pinned import PINNED_MAP
from logreg_gui.scene.document import Document
from logreg_gui.scene.files import LESSON_SUFFIX
from logreg_gui.scene.history import History
from logreg_gui.scene.lesson import Lesson, Slide
from logreg_gui.scene.lesson_history import LessonHistory
from logreg_gui.ui.panels.improvising import reveal
from logreg_gui.ui.panels.tools import TOOLS, usual_tool
from logreg_gui.ui.state.session import Session

NEW_LESSON = Lesson("My lesson", ())


def shipped_lessons() -> list[Path]:
    return sorted(Path(str(resources("logreg_gui_assets") / "lessons")).glob(f"*{LESSON_SUFFIX}"))


class LessonPlayer(QObject):
    """Each slide has its own undo steps. What is done on a slide changes the lesson's document.

    The draft is the lesson in the editor. It may be the one on screen, and is then edited in place.
    """

    moved = Signal()  # to another slide or to the answer; or the slide on screen has been edited
    draft_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._own: History | None = None  # the user's scene, set aside with its undo steps
        self._shown: LessonHistory | None = None
        self._last_view: dict[str, Any] = {}
        self.draft = LessonHistory(Document.new(NEW_LESSON))
        self.editor_open = False
        session.edited.connect(self._store_scene)
        session.answer_asked.connect(lambda: self._conceal(False))
        session.redrawn.connect(self._store_view)

    @property
    def document(self) -> Document | None:
        """Of the lesson on screen."""
        return self._shown.document if self._shown else None

    @property
    def lesson(self) -> Lesson | None:
        return self._shown.lesson if self._shown else None

    @property
    def slide(self) -> Slide | None:
        return self._shown.slide if self._shown else None

    @property
    def index(self) -> int:
        return self._shown.index if self._shown else 0

    @property
    def shows_draft(self) -> bool:
        return self._shown is self.draft

    @property
    def editing(self) -> bool:
        """Whether the slide on screen is in its author's hands."""
        return self.editor_open and self.shows_draft

    @property
    def own_history(self) -> History:
        return self._own or self._session.history

    def begin(self, document: Document, index: int = 0) -> None:
        self._own = self.own_history
        self._shown = self.draft if document is self.draft.document else LessonHistory(document)
        self.go_to(index)

    def go_to(self, index: int, revealed: bool = False) -> None:
        if self._shown is None:
            return
        self._shown.index, session = index, self._session
        slide = self._shown.lesson.slides[index]
        session.concealed = slide.asks and not (revealed or self.editing)
        session.switch_to(self._shown.histories[index])
        session.interact(guess_begun=None, probe=None, pivot=None, selection=session.interaction.selection[:0])
        session.interact(model_camera=slide.model_camera, surface_camera=slide.surface_camera)
        session.interact(tool=slide.tool if slide.tool in TOOLS else usual_tool(session))
        self._conceal(session.concealed)

    def _conceal(self, concealed: bool) -> None:
        session, slide = self._session, self.slide
        session.concealed = concealed
        if slide and slide.play and not (concealed or self.editing):
            session.play_from_start()
        else:
            session.seek(slide.iteration if slide else None)
        self._announce()
        self._last_view = self._view()

    def _announce(self) -> None:
        goals = (MEASURED,) if self.slide and self.slide.goals else ()
        pin = (PINNED_MAP,) if self._session.concealed else ()  # the data's plot may stand in for a blank one
        self._session.want((*goals, *pin))
        self.moved.emit()

    def forward(self) -> None:
        if self._session.state.concealed:
            reveal(self._session)
        elif self.lesson and self.index + 1 < len(self.lesson.slides):
            self.go_to(self.index + 1)

    def back(self) -> None:
        if self.slide and self.slide.asks and not self._session.concealed:
            self.go_to(self.index)
        elif self.index:
            self.go_to(self.index - 1, revealed=True)

    def reset(self) -> None:
        if self.slide:
            self._session.load("Reset slide", self._session.history.origin)
            self.go_to(self.index, revealed=not self._session.concealed)

    def leave(self) -> None:
        if own := self._own:
            self._own = self._shown = None
            self._session.switch_to(own)
            self._conceal(False)

    @property
    def undoable(self) -> History | LessonHistory:
        """Whichever was edited last: the Scene or, with the editor open, the lesson."""
        history = self._session.history
        return self.draft if self.editor_open and self.draft.undoes_before(history) else history

    @property
    def redoable(self) -> History | LessonHistory:
        history = self._session.history
        return self.draft if self.editor_open and self.draft.redoes_before(history) else history

    def undo(self) -> None:
        if self.undoable is self.draft:
            self.write(LessonHistory.undo)
        else:
            self._session.undo()

    def redo(self) -> None:
        if self.redoable is self.draft:
            self.write(LessonHistory.redo)
        else:
            self._session.redo()

    def set_editor_open(self, is_open: bool) -> None:
        self.editor_open = is_open
        self._last_view = self._view()
        if not is_open:
            self.draft.set_origins()
        elif self.editing and self._session.concealed:
            self._conceal(False)

    def new_draft(self) -> None:
        self.leave()
        self.draft = LessonHistory(Document.new(NEW_LESSON))
        self.draft_changed.emit()

    def return_to_draft(self) -> None:
        if self._shown and not self.shows_draft:
            self.leave()

    def edit_this_lesson(self) -> None:
        self.draft = self._shown or self.draft
        self.draft_changed.emit()

    def copy_into_draft(self) -> None:
        lesson, mine = self.lesson, self.draft.lesson.slides
        new = [slide for slide in lesson.slides if slide not in mine] if lesson else []
        if lesson and new:
            if not mine:
                self.draft.rename(lesson.title)
            self.write(lambda draft: draft.insert("Copy slides", len(mine), new))

    def add_slide(self, slide: Slide | None = None) -> None:
        """Add a slide after the draft's current one. By default it is what the window shows."""
        view = self._view()
        if self._session.timeline.playing:
            view |= {"play": True, "iteration": None}
        slide = slide or Slide(self._session.scene, **view)
        position = self.draft.index + 1 if self.draft.slide else 0
        self.write(lambda draft: draft.insert("Add slide", position, [slide]))

    def write(self, edit: Callable[[LessonHistory], None]) -> None:
        """Edit the draft. If it is on screen, the window follows."""
        draft = self.draft
        draft.on_screen = self._session.history
        edit(draft)
        if self.shows_draft:
            if draft.slide is None:
                self.leave()
            elif draft.histories[draft.index] is self._session.history:
                self._announce()
            else:
                self.go_to(draft.index, revealed=True)
        self.draft_changed.emit()

    def _store_scene(self) -> None:
        if self._shown:
            self._shown.store_scene(self.index, by_author=self.editing)

    def _view(self) -> dict[str, Any]:
        """Return the fields of a Slide that are on screen, and not in the Scene."""
        interaction, position = self._session.interaction, self._session.timeline.position
        if position is not None and self._session.scene.view.clock == "iteration":
            position = int(position)
        return {
            "iteration": position,
            "tool": interaction.tool,
            "model_camera": tuple(map(float, interaction.model_camera)),
            "surface_camera": tuple(map(float, interaction.surface_camera)),
        }

    def _store_view(self) -> None:
        """Only what the author has changed is stored, so that looking at a slide is no edit."""
        if not self.editing or self.slide is None or self._session.timeline.playing:
            return
        view = self._view()
        changes = {name: value for name, value in view.items() if value != self._last_view.get(name)}
        if changes:
            self._last_view = view
            self.draft.put(replace(self.slide, **changes))
            self.draft_changed.emit()
