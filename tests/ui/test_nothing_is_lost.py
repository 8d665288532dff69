"""Whatever the user does, the last state of each piece of work is on screen, in a saved file, or in Recover.

A piece of work is known by the points that were painted into it, each at a place of its own. Only undo, and answering
Replace, discard anything.
"""

import shutil
from itertools import count

import numpy as np
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog

from logreg_gui.data.table import FIRST_PLACED_ID
from logreg_gui.scene import edits, files, recovery
from logreg_gui.scene.lesson import Lesson, Slide
from logreg_gui.ui.documents import autosave
from logreg_gui.ui.documents.columns import ColumnsDialog
from logreg_gui.ui.documents.recover import RecoverDialog
from tests.scenes import DATA, having, sample
from tests.user import wait_until

WINDOW, CHOICE = st.integers(0, 1), st.integers(0, 5)


def paintings(content):
    for scene in (slide.scene for slide in content.slides) if isinstance(content, Lesson) else [content]:
        table = scene.data.table
        yield frozenset(table[scene.axes[0]].values[table.ids >= FIRST_PLACED_ID].tolist())


class Users(RuleBasedStateMachine):
    def __init__(self, open_window, home):
        super().__init__()
        self.open_window, self.folder, self.app = open_window, home / "work", home / "app"
        for folder in self.folder, self.app:
            shutil.rmtree(folder, ignore_errors=True)
        self.folder.mkdir()
        files.save(self.folder / "0.lesson", Lesson("Ours", (Slide(sample()), Slide(sample("xor")))))
        self.users, self.places, self.precious = [self.start()], count(1), set()

    def start(self):
        user = self.open_window(having(sample(), look__panels=("boundary",)))
        user.window.greet()
        return user

    def user(self, window):
        return self.users[window % len(self.users)]

    def saved_files(self):
        return sorted(self.folder.glob("*.l*"))

    def painting_on(self, user):
        return next(paintings(user.scene))

    @initialize()
    def begin(self):
        self.paint(0)

    @rule(window=WINDOW)
    def paint(self, window):
        user, place = self.user(window), np.array([next(self.places) / 64])
        user.session.edit("Add point", lambda scene: edits.add_points(scene, place, place, 0))
        self.precious.add(self.painting_on(user))

    @rule(window=WINDOW, how=st.sampled_from(["sample", "Edit/Clear", "Run/Race three solvers", "Lessons/Reset slide"]))
    def begin_other_work(self, window, how):
        if how == "sample":
            self.user(window).choose("Sample", "Two blobs")
        else:
            self.user(window).menu(how)

    @rule(window=WINDOW)
    def import_table(self, window):
        user = self.user(window)
        user.window.importer.open(DATA / "study_hours.csv")
        user.settle()
        user.window.findChild(ColumnsDialog).findChild(QDialogButtonBox).accepted.emit()

    @rule(window=WINDOW, choice=CHOICE)
    def open_file(self, window, choice):
        if paths := self.saved_files():
            self.user(window).window.importer.open(paths[choice % len(paths)])

    @rule(window=WINDOW, command=st.sampled_from(["Next slide", "Previous slide", "Leave the lesson"]))
    def lesson(self, window, command):
        self.user(window).menu(f"Lessons/{command}")

    @rule(window=WINDOW, choice=st.integers(0, 1), replace=st.booleans())
    def save(self, window, choice, replace):
        user = self.user(window)
        before = {painting for path in self.saved_files() for painting in paintings(files.load(path))}
        was_lesson = user.window.player.lesson is not None
        user.menu("File/Save")
        if any(dialog.isVisible() for dialog in user.window.findChildren(QFileDialog)):
            user.answer(self.folder / str(choice))
        asked = bool(user.question)
        if asked and not replace:
            user.window.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Cancel).click()
        elif asked:
            user.press("Replace")
        if (asked and replace) or was_lesson:  # saving a lesson puts a slide's other work in place of the old
            after = {painting for path in self.saved_files() for painting in paintings(files.load(path))}
            self.discard(before - after)

    @rule(window=WINDOW)
    def undo(self, window):
        user = self.user(window)
        steps = user.session.history.past
        if steps and steps[-1].name == "Add point":
            undone = self.painting_on(user)
            self.discard({painting for painting in self.precious if max(undone) in painting})
        user.menu("Edit/Undo")

    def discard(self, lost):
        self.precious = {painting for painting in self.precious if not any(painting <= each for each in lost)}

    @rule(window=WINDOW)
    def delete_the_file_on_screen(self, window):
        document = self.user(window).window.documents.current
        if document.path and document.path.exists():
            self.discard(set(paintings(files.load(document.path))))
            self.precious |= set(paintings(document.content)) - {frozenset()}
            document.path.unlink()
            wait_until(self.user(window).window.isWindowModified)

    @rule(window=WINDOW, choice=CHOICE)
    def restore(self, window, choice):
        user = self.user(window)
        user.menu("File/Recover…")
        dialog = user.window.findChild(RecoverDialog)
        dialog.list.setCurrentRow(choice % max(len(dialog.entries), 1))
        user.press("Restore" if dialog.entries else "Close", dialog)

    @precondition(lambda self: len(self.users) == 1)
    @rule()
    def second_window(self):
        self.users.append(self.start())

    @rule(window=WINDOW, killed=st.booleans())
    def end(self, window, killed):
        user = self.user(window)
        if killed:  # it has the half second that the manual asks for, and no chance to write anything more
            wait_until(lambda: not user.window.documents.autosave.busy)
            user.window.quitting.quit_anyway()
        else:
            user.quit()
        self.users.remove(user)
        self.users = self.users or [self.start()]

    @invariant()
    def nothing_is_lost(self):
        for user in self.users:
            user.settle()
        contents = [user.window.documents.current.content for user in self.users]
        contents += map(files.load, self.saved_files())
        contents += (entry.read().content for entry in recovery.entries(self.app / "recover"))
        held = [painting for content in contents for painting in paintings(content)]
        assert all(any(painting <= each for each in held) for painting in self.precious)
        assert not list(self.folder.glob(".*.part"))

    def teardown(self):
        for user in self.users:
            user.window.quitting.quit_anyway()


def test_no_work_is_lost(open_window, tmp_path, monkeypatch):
    monkeypatch.setattr(autosave, "PATIENCE", 0)
    options = settings(max_examples=8, stateful_step_count=30, phases=[Phase.generate])
    run_state_machine_as_test(lambda: Users(open_window, tmp_path), settings=options)
