"""The Lessons menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMainWindow

from logreg_gui.ui.documents.manager import Documents
from logreg_gui.ui.export.exporter import Exporter
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.teaching.editor import LessonEditor
from logreg_gui.ui.teaching.player import LessonPlayer, shipped_lessons
from logreg_gui.ui.window.appearance import Appearance
from logreg_gui.ui.window.menus import Command


def lesson_commands(
    window: QMainWindow,
    session: Session,
    player: LessonPlayer,
    documents: Documents,
    exporter: Exporter,
    appearance: Appearance,
) -> list[Command]:
    def editor() -> LessonEditor:
        found = window.findChild(LessonEditor)
        if found is None:
            found = LessonEditor(window, session, player, documents)
            appearance.presenting_changed.connect(found.close)
        return found

    def edit(prepare: Callable[[], None] = lambda: None) -> None:
        appearance.stop_presenting()
        editor().open(prepare)

    def add_view() -> None:
        if appearance.presenting:  # the class need not see the editor
            player.add_slide()
        else:
            editor().add_view()

    def export(answers: bool) -> None:
        exporter.handout(player.lesson or player.draft.lesson, answers)

    def opener(menu: str, path: Path) -> Command:
        return Command(menu, _title(path.stem), partial(documents.open_shipped, path))

    tour, *topics = shipped_lessons()
    return [
        opener("Lessons", tour),
        *(opener("Lessons/By topic", path) for path in topics),
        Command("Lessons", "-"),
        Command("Lessons", "Next slide", player.forward, "PgDown"),
        Command("Lessons", "Previous slide", player.back, "PgUp"),
        Command("Lessons", "Reset slide", player.reset, "R"),
        Command("Lessons", "Leave the lesson", player.leave),
        Command("Lessons", "-"),
        Command("Lessons", "Edit this lesson…", partial(edit, player.edit_this_lesson), "Ctrl+Shift+L"),
        Command("Lessons", "Add this view to my lesson", add_view, "Ctrl+L"),
        Command("Lessons", "My lesson…", partial(edit, player.return_to_draft)),
        Command("Lessons", "New lesson…", partial(edit, player.new_draft)),
        Command("Lessons", "Copy this lesson into mine", partial(edit, player.copy_into_draft)),
        Command("Lessons/Export a handout", "Without answers…", partial(export, False)),
        Command("Lessons/Export a handout", "With answers…", partial(export, True)),
    ]


def _title(stem: str) -> str:
    number, _, words = stem.partition("-")
    words = words.replace("_", " ")
    return f"{int(number)}. {words}" if int(number) else words
