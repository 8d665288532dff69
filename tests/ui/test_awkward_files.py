"""Scenes and lessons that are valid but extreme open at once, and leave the plots usable."""

import cProfile
import pstats
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from logreg_gui.analysis.derived import LOSS_SURFACE
from logreg_gui.engine.plane import Frame
from logreg_gui.scene import edits, files
from logreg_gui.scene.checks import check_scene
from logreg_gui.scene.framing import visible_frame
from logreg_gui.scene.lesson import Lesson, Slide
from logreg_gui.scene.originals import describe_edits
from logreg_gui.ui.plotting.marks import Text
from logreg_gui.ui.plotting.picture import Axis, Key, Picture
from logreg_gui.ui.plotting.plot import Plot
from logreg_gui.ui.theme import Theme
from logreg_gui.ui.widgets.formula import typeset
from tests.scenes import from_arrays, having, sample


def opened(user, path, content):
    files.save(path, content)
    user.window.documents.open(path)
    user.settle()
    user.settle()
    user.window.grab()


@pytest.mark.parametrize("edges", [(0, 5e-324, 0, 5e-324), (1e16, 1e16 + 2, 0, 1)])
def test_a_degenerate_frame_opens_fitted(user, tmp_path, edges):
    opened(user, tmp_path / "a.logreg", having(sample("moons"), look__frame=edges, look__surface_frame=edges))
    assert user.scene.data.sample.name == "moons"
    assert user.map.picture.frame.holds(*user.points.T).all()
    assert user.surface.picture.frame.holds(*user.results[LOSS_SURFACE].star)


def test_values_that_no_axis_can_tell_apart_are_in_view():
    scene = from_arrays([[0, 1], [5e-324, 2], [0, 3]], [0, 1, 1])
    assert scene.look.frame == pytest.approx((-1, 1, 0.82, 3.18))
    assert visible_frame(scene, 1.0) == scene.look.frame


@pytest.mark.parametrize("right", [0, 5e-324, np.inf, np.nan])
def test_a_plot_says_when_its_frame_cannot_be_drawn(qtbot, right):
    qtbot.addWidget(plot := Plot("plot"))
    plot.display(Picture(Frame(0, right, 0, 1), (Axis(), Axis())), Theme())
    plot.grab()
    assert "to plot" in plot.picture.marks[0].text


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{1}{" * 16 + "x" + "}" * 16,
        "{" * 40 + "x" + "}" * 40,
        r"\left(\rule{1em}{9999em}\right)",
        r"\def\a{\a\a}\a",
        r"x\hspace{999999999999em}x",
        "x" * 100_000,
    ],
    ids=["fractions", "braces", "tall", "macro", "wide", "long"],
)
def test_slow_latex_is_not_typeset(latex):
    assert typeset(latex).svg is None
    assert typeset(r"H = \sum_i \frac{e^{w^\top x_i}}{\left(1 + e^{w^\top x_i}\right)^2} x_i x_i^\top").svg


def test_a_slow_formula_is_in_view_as_typed(user, tmp_path):
    latex = r"\sqrt{" * 20 + "x" + "}" * 20
    opened(user, tmp_path / "a.lesson", Lesson("Deep", (Slide(sample(), formula=latex),)))
    formula = user.find(latex)
    assert formula.visibleRegion().boundingRect().height() == formula.height() > 2 * formula.fontMetrics().height()


def test_long_words_scroll_and_the_plots_keep_their_room(user, tmp_path):
    lines = "".join(f"Point {k}\n" for k in range(200))
    slides = [Slide(sample(), **{field: lines}) for field in ("text", "question", "formula", "title")]
    opened(user, tmp_path / "a.lesson", Lesson("Long", (*slides, Slide(sample(), text="Short"))))
    for scrolls in True, True, True, True, False, False:  # the question takes two steps
        assert user.window.size().toTuple() == (1500, 860)
        assert user.map.height() > 300
        assert (user.window.slide.words.verticalScrollBar().maximum() > 0) == scrolls
        user.key("PgDown")


def test_control_characters_leave_the_svg_valid(qtbot):
    name, buffer, svg = "a\x01b\ufffe", QBuffer(), QSvgGenerator()
    axis = Axis(name, ((0.5, name),))
    qtbot.addWidget(plot := Plot("plot"))
    plot.resize(400, 300)
    plot.display(Picture(axes=(axis, axis), marks=[Text((0, 0), name, "red")], legend=[Key(name, "red")]), Theme())
    svg.setOutputDevice(buffer)
    with QPainter(svg) as painter:
        plot.paint_onto(painter, QRectF(0, 0, 400, 300), vector=True)
    assert "".join(ElementTree.fromstring(buffer.data().data()).itertext()).count("a\ufffdb\ufffd") == 6


def test_work_grows_no_faster_than_the_number_of_inputs():
    def calls(inputs):
        with cProfile.Profile() as profile:
            scene = from_arrays(np.random.default_rng(0).normal(size=(6, inputs)), [0, 1] * 3)
            check_scene(scene, "$")
            describe_edits(edits.add_points(scene, np.zeros(1), np.zeros(1), 0).data)
        return pstats.Stats(profile).total_calls

    calls(3)  # whatever is imported on first use
    assert calls(200) < 4.2 * calls(50)
