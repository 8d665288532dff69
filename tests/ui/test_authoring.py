"""Writing a lesson, doing its homework, taking it away, and reading the manual."""

import re

import pytest
from PySide6.QtCore import QPoint, QUrl
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLabel

from logreg_gui import __version__
from logreg_gui.scene import files
from logreg_gui.scene.lesson import Goal, Lesson, Slide
from logreg_gui.ui.export import figures
from logreg_gui.ui.teaching.editor import LessonEditor
from logreg_gui.ui.window.manual import Manual, anchor_of, manual_pages
from tests.scenes import having, sample
from tests.user import LEFT, wait_until


def titles(user):
    return [slide.title for slide in user.window.player.draft.lesson.slides]


def row(editor, k):
    return editor.list.visualItemRect(editor.list.item(k)).center()


def turn_to(user, page):
    bar = user.find("Parts of the slide")
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(page).center())
    user.settle()


def opened(user, path, *slides):
    files.save(path, Lesson("Week", slides))
    user.window.importer.open(path)
    user.settle()


def test_a_teacher_writes_reorders_and_undoes(user, tmp_path):
    for title, name in ("First", "Circles"), ("Second", "XOR"):
        user.choose("Sample", name)
        user.key("Ctrl+L")
        QTest.keyClicks(user.window.focusWidget(), title)
    editor = user.window.findChild(LessonEditor)
    user.press("Add a text slide")
    QTest.keyClicks(user.window.focusWidget(), "Words")
    user.press("Delete slide")
    user.key("Ctrl+Z")  # with the cursor in the title, and the user's own work on screen
    assert titles(user) == ["First", "Second", "Words"] and user.scene.data.title == "XOR"
    user.drag_pixels(editor.list.viewport(), row(editor, 2), row(editor, 0) - QPoint(0, 15))
    assert titles(user) == ["Words", "First", "Second"]

    QTest.mouseClick(editor.list.viewport(), LEFT, pos=row(editor, 2))
    user.settle()
    user.choose("Kind", "Polynomial")
    user.press("Delete slide")
    assert titles(user) == ["Words", "First"] and user.scene.data.title == "Circles"
    user.key("Ctrl+Z")
    assert titles(user)[-1] == "Second" and user.scene.model.features == "poly"
    user.key("Ctrl+Z")
    assert len(titles(user)) == 3 and user.scene.model.features == "linear"
    user.key("Ctrl+Y")
    user.press("Undo in the lesson")  # the move, which leaves the later work on the slide alone
    slides = user.window.player.lesson.slides
    assert titles(user) == ["First", "Second", "Words"] and slides[1].scene.model.features == "poly"

    def has_picture():
        image = editor.list.item(1).icon().pixmap(96, 54).toImage()
        return len({image.pixel(x, 27) for x in range(96)}) > 10

    wait_until(has_picture, 10)
    user.press("Save lesson")
    user.answer(tmp_path / "week")
    saved = files.load(tmp_path / "week.lesson").slides
    assert [(each.scene.data.title, each.text_only) for each in saved] == [
        ("Circles", False),
        ("XOR", False),
        ("XOR", True),
    ]


def test_an_opened_slide_keeps_any_two_plots_its_tool_angle_and_controls(user, tmp_path):
    path = tmp_path / "a.lesson"
    opened(user, path, Slide(having(sample(), view__model_3d=True)), Slide(sample("xor")))
    user.menu("Lessons/Edit this lesson…")
    assert not user.window.isWindowModified()
    user.drag_pixels(user.map.viewport(), QPoint(100, 100), QPoint(175, 100))
    user.menu("Edit/Tool/Fit by hand")
    user.menu("Lessons/Next slide")
    turn_to(user, 1)
    user.choose("Another plot", "Calibration")
    for name in "Boundary", "Loss surface":
        tick = user.find(name, user.window.findChild(LessonEditor))
        QTest.mouseClick(tick, LEFT, pos=QPoint(8, tick.height() // 2))
    controls = user.find("Controls")
    controls.setCurrentRow([controls.item(k).text() for k in range(controls.count())].index("Standardize"))
    QTest.keyClick(controls, " ")
    user.settle()
    plots = user.window.plot_area
    assert plots.chart.plot.picture.axes and not user.map.isVisible()
    assert plots.chart.width() == pytest.approx(plots.tabs.width(), abs=30)
    user.menu("File/Save")
    first, second = files.load(path).slides
    assert (first.tool, first.model_camera[0]) == ("fit", pytest.approx(-0.6 + 75 / 150))
    assert (second.scene.look.panels, second.scene.look.chart) == (("tabs", "chart"), "calibration")
    assert "standardize" in second.controls and second.model_camera[0] == -0.6


def test_a_view_that_was_set_up_on_a_slide_can_leave_that_slide_as_it_was(user, tmp_path):
    opened(user, tmp_path / "a.lesson", Slide(sample()))
    user.menu("Lessons/Edit this lesson…")
    user.choose("Sample", "XOR")
    user.press("Add this view")
    user.press("Put back")
    assert [slide.scene.data.title for slide in user.window.player.lesson.slides] == ["Two blobs", "XOR"]


def test_goals_are_set_by_pointing_and_checked_as_the_student_works(user, tmp_path):
    path, status = tmp_path / "a.lesson", user.window.slide.goals
    opened(user, path, Slide(sample("circles")))
    user.menu("Lessons/Edit this lesson…")
    turn_to(user, 2)
    user.press("Add goal")
    user.choose("Goal 1", "Held-out accuracy")
    user.type("Bound 1", "__import__('os')")
    assert "a number" in user.notice
    user.type("Bound 1", "75")
    user.press("Close the editor")
    assert user.window.player.slide.goals == (Goal("held-out-accuracy", "at least", 0.75),)
    assert status.verdict.text() == "0 of 1 met."
    user.choose("Kind", "Polynomial")
    assert status.verdict.text().startswith("Done")
    user.menu("Edit/Reshuffle")
    user.menu("File/Save")
    user.press("Leave the lesson")
    user.window.importer.open(path)
    user.settle()
    assert status.verdict.text().startswith("Not counted: you have changed the data, the seed")
    user.press("Reset slide")
    assert (user.scene.model.features, user.scene.model.holdout, user.scene.seed) == ("linear", 0.3, 0)


def test_no_export_answers_an_open_question(user, tmp_path, monkeypatch):
    drawn, draw = [], figures.draw
    monkeypatch.setattr(figures, "draw", lambda *given: drawn.append(given[2].model) or draw(*given))
    opened(user, tmp_path / "a.lesson", Slide(having(sample(), look__panels=("boundary",)), question="Where?"))
    user.menu("File/Export image/Figure style…")
    user.type("Size", "huge")
    assert "is no size" in user.window.findChild(QDialog).findChild(QLabel, "question").text()
    QTest.mouseClick(user.find("State the settings in a caption"), LEFT, pos=QPoint(8, 8))
    user.type("Size", "500x400px")
    for name in "a.svg", "a.png":
        user.menu("File/Export image/Decision boundary…")
        user.answer(tmp_path / name)
    user.menu("Lessons/Export a handout/Without answers…")
    user.answer(tmp_path / "a.pdf")
    text = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert drawn and not any(drawn) and "40 rows" in text and "converged" not in text
    assert QImage(str(tmp_path / "a.png")).size().toTuple() == (500, 400)
    for command in "Export table/Coefficients…", "Export Python script…", "Export animation/All plots…":
        user.window.notice.say("")
        user.menu(f"File/{command}")
        assert "Reveal it first" in user.notice
    user.menu("Lessons/Export a handout/With answers…")
    user.answer(tmp_path / "b.pdf")
    assert drawn[-1] is not None and (tmp_path / "b.pdf").read_bytes().startswith(b"%PDF")


def test_help_opens_the_manual_and_gives_the_version(user):
    user.menu("Help/Manual")
    manual = user.window.findChild(Manual)
    manual.follow(QUrl("teaching.md#homework"))
    heights = range(0, manual.page.viewport().height(), 10)
    in_view = [manual.page.cursorForPosition(QPoint(30, y)).block() for y in heights]
    assert in_view[0].blockNumber() > 0 and "Homework" in [block.text() for block in in_view]
    user.type("Search the manual", "HAND-IN is a")
    assert manual.pages.currentItem().text() == "The command line"
    user.menu("Help/About logreg-gui")
    assert any(each.text() == f"logreg-gui {__version__}" for each in user.window.findChildren(QLabel))


def test_the_manuals_links_lead_somewhere():
    pages = {path.name: path.read_text(encoding="utf-8") for path in manual_pages()}
    for name, text in pages.items():
        for page, anchor in re.findall(r"\]\(([\w-]+\.md)?#([^)]+)\)", text):
            assert anchor in map(anchor_of, re.findall(r"^#+ (.*)", pages[page or name], re.M)), (name, page, anchor)
