"""Presenter mode: its layout, clickers, pointing, marks and the second screen."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtTest import QTest

from logreg_gui.analysis.derived import LOSS_SURFACE
from logreg_gui.scene import files
from logreg_gui.scene.lesson import Lesson, Slide
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import SolverSpec
from logreg_gui.scene.sources import opening_scene
from logreg_gui.ui.export.figures import Figure, layout
from logreg_gui.ui.plotting.marks import Arrow, Lines, Text
from tests.user import LEFT, RIGHT, marks

EMPTY = (-2.0, 1.5)
TEXT = "The penalty grows with the weights, so somewhere it outweighs the gain: where its circle touches a contour."


def showing(*panels):
    return changed(replace(opening_scene(), solvers=(SolverSpec(),), selected=0), "look.panels", panels)


@pytest.fixture
def lesson(tmp_path):
    descent = replace(showing("boundary", "surface"), solvers=(SolverSpec("gd", {"stepping": "fixed"}),))
    slides = (
        Slide(changed(showing("boundary", "tabs"), "look.tab", "quality"), "One", TEXT, question="Why?", answer="So."),
        Slide(showing("boundary", "surface"), "Two", TEXT, r"\ell(w)", notes="Go slowly."),
        Slide(descent, "Three", controls=("solver.step", "standardize", "balanced", "no such control")),
        Slide(showing("boundary"), "Four", edits_data=True),
    )
    files.save(tmp_path / "talk.lesson", Lesson("Talk", slides))
    return tmp_path / "talk.lesson"


@pytest.fixture
def teacher(user, lesson):
    user.window.open_file(lesson)
    user.settle()
    user.key("F5")
    return user


def test_clickers_and_azerty_go_through_the_slides(teacher):
    player, overlay = teacher.window.player, teacher.window.presenter.overlay
    assert teacher.map.width() > 0.6 * teacher.window.width() and not teacher.window.plot_area.tabs.isVisible()
    for key, index in ("Right", 0), ("Down", 1), ("PgDown", 2), ("Left", 1), ("Shift+4", 1), ("Return", 3), ("F5", 3):
        teacher.key(key)
        assert player.index == index and teacher.window.isFullScreen()
    for key in "B", "Shift+.", ":":
        teacher.key(key)
        assert teacher.window.grab().toImage().pixelColor(300, 300).name() == "#000000"
        teacher.key("Up")
        assert not overlay.isVisible() and player.index == 3
    for key in "1", "Return", "9", "Return":
        teacher.key(key)
    assert player.index == 0 and teacher.notice == "There is no slide 9: the last is 4."
    teacher.key("L")
    teacher.key("Esc")
    assert teacher.window.isFullScreen() and not overlay.isVisible()


def test_a_slide_decides_on_controls_clicks_and_solver_talk(teacher):
    stage, window = teacher.window.stage, teacher.window
    teacher.window.player.go_to(1)
    teacher.settle()
    assert stage.figures.sentence.full == "" and not window.timeline.isVisible()
    assert float(stage.figures.numbers.figures[0][1]) == pytest.approx(teacher.results.optimum.objective, rel=1e-3)
    before = teacher.scene
    QTest.mouseClick(window.windowHandle(), LEFT, pos=teacher.map.mapTo(window, teacher.pixel(EMPTY)))
    teacher.click(teacher.points[0], RIGHT)
    assert teacher.scene is before and window.presenter.overlay.ring is not None
    teacher.key("Right")
    assert [field.name for field in stage.strip.shown] == ["η", "Standardize", "Balance the classes"]
    assert stage.figures.sentence.full.startswith("Gradient descent")
    teacher.type("η value", "0.25")
    assert teacher.scene.solver.settings["step"] == 0.25
    teacher.key("Right")
    teacher.click(EMPTY)
    assert len(teacher.points) == 41


def test_marks_keep_their_place_and_are_undone_saved_and_exported(teacher, tmp_path):
    pen, tip = teacher.session.theme.pen, (1.0, -2.0)
    teacher.key("A")
    teacher.drag(EMPTY, tip)
    teacher.key("Right")
    teacher.key("T")
    teacher.click(tip)
    teacher.type("Label's text", "a<b & c")
    teacher.key("D")
    teacher.drag((-1, -1), (1, 1))
    teacher.key("+")
    [arrow], [label] = marks(teacher.map, Arrow, colour=pen), marks(teacher.map, Text, colour=pen)
    assert np.allclose([arrow.tail, arrow.head, label.place], [EMPTY, tip, tip], atol=0.05)
    files.save(tmp_path / "marked.logreg", teacher.scene)
    assert files.load(tmp_path / "marked.logreg").annotations == teacher.scene.annotations
    figure = Figure("boundary", teacher.session.theme, layout("boundary", teacher.scene))
    assert b"a&lt;b &amp; c" in figure.encoded(teacher.session.state, ".svg")
    teacher.click((0, 0), RIGHT)
    assert not marks(teacher.map, Lines, colour=pen) and len(teacher.points) == 40
    teacher.key("Ctrl+Z")
    assert marks(teacher.map, Lines, colour=pen)
    teacher.key("Left")  # the question again, which the label would give away
    assert marks(teacher.map, Arrow, colour=pen) and not marks(teacher.map, Text, colour=pen)


TWO_SCREENS = """
import json, os, sys
from pathlib import Path
from logreg_gui.ui.window.launch import application
app = application()
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from tests.user import User
user = User(size=(1200, 650))
window, seen = user.window, []
window.open_file(Path(sys.argv[1]))
user.settle()
user.key("F5")
speaker = window.presenter.screens.speaker
for key in Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_W:
    QTest.keyClick(speaker.focusWidget(), key)
    user.settle()
    share = window.plot_area.width() * window.plot_area.height() / window.width() / window.height()
    type_size = window.slide.text.font().pixelSize()
    seen.append([window.screen().name(), type_size, share > 2 / 3, speaker.notes.text(), speaker.next_title.text()])
print(json.dumps(seen), flush=True)
os._exit(0)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the settings cannot be moved by the environment")
def test_the_class_gets_the_second_screen_and_type_follows_a_swap(lesson, tmp_path):
    sizes = {"desk": (0, 1280, 720), "hall": (1280, 1920, 1080)}
    screens = [{"name": name, "x": x, "y": 0, "width": w, "height": h} for name, (x, w, h) in sizes.items()]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}), encoding="utf-8")
    home = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    platform = {"QT_QPA_PLATFORM": "offscreen:configfile=screens.json", "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", TWO_SCREENS, lesson]
    output = subprocess.check_output(command, env=os.environ | home | platform, cwd=tmp_path, timeout=60)
    assert json.loads(output) == [
        ["hall", 42, True, "This slide has no notes.", "Two"],
        ["hall", 42, True, "Go slowly.", "Three"],
        ["desk", 28, True, "Go slowly.", "Three"],
    ]


def test_contours_say_their_values_and_the_legend_is_off_the_plot(teacher):
    teacher.window.player.go_to(1)
    teacher.settle()
    problem, plane = teacher.results.model.problem, teacher.results.get(LOSS_SURFACE).heights.plane
    labels = marks(teacher.surface, Text)
    assert len(labels) >= 3
    for label in labels:
        assert float(label.text) == pytest.approx(problem.at(plane.weights(label.place)).objective, rel=0.02)
    assert teacher.map.chart.legend_row.isVisible() and not teacher.map.chart.legend.isVisible()
    assert teacher.map.chart.legend_row.geometry().bottom() <= teacher.map.chart.area.top() + 1
