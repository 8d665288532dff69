"""Documents through the real window: which file Save writes, and what Recover holds."""

import os
import shutil
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from logreg_gui.scene import files, recovery
from logreg_gui.scene.document import Document
from logreg_gui.ui.documents import paths
from logreg_gui.ui.documents.recover import RecoverDialog
from logreg_gui.ui.teaching.editor import LessonEditor
from logreg_gui.ui.window import launch
from tests.scenes import having, sample
from tests.user import LEFT, wait_until

RELEASED = Path(__file__).parent.parent / "released"
EMPTY, ELSEWHERE = (-2.0, 2.4), (2.3, -3)


def rows_in(path):
    return len(files.load(path).data.table)


def recoverable(user):
    user.menu("File/Recover…")
    dialog = user.window.findChild(RecoverDialog)
    contents = [entry.read().content for entry in dialog.entries]
    user.press("Close", dialog)
    return contents


def paint_and_save(user, path):
    user.click(EMPTY)
    assert user.window.isWindowModified()
    user.key("Ctrl+S")
    user.answer(path)
    assert not user.window.isWindowModified() and path.name in user.window.windowTitle()


@pytest.mark.parametrize("other_work", ["the same sample again", "clear"])
def test_save_writes_only_to_the_documents_own_file(user, tmp_path, other_work):
    paint_and_save(user, tmp_path / "mine.logreg")
    if other_work == "clear":
        user.press("Clear")
    else:
        user.choose("Sample", "Separable")
        user.choose("Sample", "Two blobs")
    user.click(ELSEWHERE)
    user.key("Ctrl+S")
    user.answer(tmp_path / "other")
    assert rows_in(tmp_path / "mine.logreg") == 41
    while "mine" not in user.window.windowTitle():
        user.key("Ctrl+Z")
    user.click(ELSEWHERE)
    user.key("Ctrl+S")
    assert rows_in(tmp_path / "mine.logreg") == 42


def test_the_later_of_two_windows_is_asked_and_the_earlier_keeps_its_work(open_window, tmp_path):
    first, second, path = open_window(), open_window(), tmp_path / "ours.logreg"
    paint_and_save(first, path)
    second.window.documents.open(path)
    second.settle()
    first.click(ELSEWHERE)
    first.key("Ctrl+S")
    second.click(EMPTY, button=LEFT.RightButton)
    second.key("Ctrl+S")
    assert "changed on disk" in second.question and rows_in(path) == 42
    second.press("Replace")
    assert rows_in(path) == 40
    wait_until(first.window.isWindowModified)
    assert recoverable(second) == []  # it is still on the first window's screen
    first.quit()
    assert [len(scene.data.table) for scene in recoverable(second)] == [42]


def test_the_save_dialog_asks_about_the_name_with_its_suffix_and_takes_any_filter(user, tmp_path):
    (tmp_path / "plots.svg").write_text("mine")
    user.key("Ctrl+E")
    dialog = user.window.findChild(QFileDialog)
    dialog.filterSelected.emit("no such filter")
    dialog.filterSelected.emit("SVG drawing")
    user.answer(tmp_path / "plots")
    assert "plots.svg already exists" in user.question and (tmp_path / "plots.svg").read_text() == "mine"
    user.press("Replace")
    assert b"<svg" in (tmp_path / "plots.svg").read_bytes()


def test_a_lesson_keeps_its_file_and_the_changes_to_its_slides(user, tmp_path):
    user.key("Ctrl+L")
    user.press("Save lesson")
    user.answer(tmp_path / "week")
    QTest.keyClicks(user.window.findChild(LessonEditor).words.entries["title"], "Blobs")
    user.press("Save lesson")
    user.window.findChild(LessonEditor).list.chosen.emit(0)
    user.settle()
    user.click(EMPTY)
    user.press("Leave the lesson")
    assert [len(lesson.slides[0].scene.data.table) for lesson in recoverable(user)] == [41]
    user.menu("File/Recover…")
    user.press("Restore")
    user.key("Ctrl+S")
    [slide] = files.load(tmp_path / "week.lesson").slides
    assert (slide.title, len(slide.scene.data.table)) == ("Blobs", 41) and recoverable(user) == []


def test_a_file_is_read_with_the_window_up_and_version_1s_autosave_is_still_offered(open_window, tmp_path):
    shutil.copytree(RELEASED / "autosave", tmp_path / "app" / "autosave")
    going_on = threading.Event()

    def read(progress):
        while not going_on.wait(0.01):
            progress(0.4)
        return sample("xor"), []

    window = launch.start(tmp_path / "slow.csv", read)
    wait_until(lambda: window.progress[0].said == "Opening slow.csv…" and window.progress[0].bar.value() == 40)
    going_on.set()
    user = open_window(window=window)
    assert user.scene.data.title == "XOR" and window.offer.said.startswith("Unsaved work")
    scene, lesson = sorted(recoverable(user), key=lambda content: hasattr(content, "slides"))
    assert files.encode(lesson) == files.encode(files.load(RELEASED / "version-1.lesson"))
    assert files.encode(scene) == files.encode(lesson.slides[0].scene)
    assert not list((tmp_path / "app" / "autosave").iterdir())


def test_reading_can_be_cancelled(open_window, tmp_path):
    def read(progress):
        while True:
            progress(0.1)

    window = launch.start(tmp_path / "endless.csv", read)
    wait_until(lambda: window.progress[0].said)
    QTest.mouseClick(window.progress[0].buttons[0], LEFT)
    assert open_window(window=window).scene.data.title == "Two blobs"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere every name is text")
def test_a_name_that_is_not_text(user, tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.logreg")
    files.save(path, sample())
    user.window.importer.open(path)
    user.settle()
    user.click(EMPTY)
    user.choose("Sample", "Separable")
    assert user.window.documents.recoverable()[0].read().path == path == paths.recent_files()[0]
    user.key("Ctrl+Z")
    user.key("Ctrl+S")
    assert rows_in(path) == 41


def test_a_window_that_cannot_autosave_does_not_close_silently(user, tmp_path):
    (tmp_path / "app").write_text("a file where the folder should be")
    user.click(EMPTY)
    for _ in range(2):
        assert not user.window.close()
        wait_until(lambda: "not saved" in user.notice)


def test_recover_is_bounded_and_settings_never_push_out_a_painting(tmp_path, monkeypatch):
    monkeypatch.setattr(recovery, "MOST_ENTRIES", 3)
    monkeypatch.setattr(recovery, "MOST_WITH_ONLY_SETTINGS", 2)
    scene = sample()
    for time in range(1, 11):
        work = sample(size=10 + time) if time <= 4 else having(scene, model__strength=float(time))
        recovery.write(recovery.new_stem(tmp_path), Document(work, baseline=scene), when=time)
    recovery.prune(tmp_path)
    assert [entry.summary.time for entry in recovery.entries(tmp_path)] == [10, 9, 4, 3, 2]
    monkeypatch.setattr(recovery, "MOST_BYTES", 1)
    recovery.prune(tmp_path)
    assert [entry.summary.time for entry in recovery.entries(tmp_path)] == [10] and len(list(tmp_path.iterdir())) == 2
