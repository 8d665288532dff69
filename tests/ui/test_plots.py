"""What every plot does with the mouse, and what it paints."""

import weakref
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QPoint, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from logreg_gui.engine.plane import Frame
from logreg_gui.ui.plotting.compound import heat_map
from logreg_gui.ui.plotting.marks import Lines, Markers, Rule, Symbol, Text, line
from logreg_gui.ui.plotting.picture import Axis, Key, Picture, message
from logreg_gui.ui.plotting.plot import Plot
from logreg_gui.ui.plotting.ticks import log_axis
from logreg_gui.ui.theme import Theme, ramp
from logreg_gui.weak_cache import weak_cache
from tests.scenes import sample
from tests.user import LEFT, scroll

THEME, RED, BLUE = Theme(), "#ff0000", "#0000ff"
CURVE = Lines(line((0, 0), (2, -2), (4, -4)), RED, 3, name="a<b")
CHART = Picture(Frame(0, 4, -4, 0), (Axis("step"), log_axis("gap", -4, 0)), [CURVE])


@pytest.fixture
def plot(qtbot):
    qtbot.addWidget(plot := Plot("plot"))
    plot.resize(500, 400)
    plot.show()
    plot.display(CHART, THEME)
    return plot


def pixel(plot, *place):
    return plot.position_of(np.array(place, dtype=float)).toPoint()


def colour(plot, *place):
    return plot.grab().toImage().pixelColor(pixel(plot, *place)).name()


def readout(plot, *place):
    for nudge in QPoint(1, 0), QPoint():
        QTest.mouseMove(plot.viewport(), pixel(plot, *place) + nudge)
    return plot.readout


def test_readouts_and_clicks_are_in_real_values(plot):
    assert readout(plot, 2.02, -2) == "a<b\nstep: 2\ngap: 0.01"
    clicks = []
    plot.clicked.connect(lambda *values: clicks.append(values))
    QTest.mouseClick(plot.viewport(), LEFT, pos=pixel(plot, 3, -1))
    np.testing.assert_allclose(clicks, [(3, 0.1)], rtol=0.03)
    assert plot.zoom is None


def test_a_heat_map_reads_its_cells_and_categories(plot):
    frame, colours = Frame(0, 2, 0, 2), ramp(BLUE, RED, np.linspace(0, 1, 9))
    image, bar = heat_map(np.array([[1.0, 2], [np.nan, 5]]), frame, colours, "loss", THEME)
    axis = Axis("kind", ((0.5, "low"), (1.5, "high")))
    plot.display(Picture(frame, (axis, axis), [image], bar=bar), THEME)
    assert [colour(plot, *place) for place in ((0.5, 0.5), (1.5, 1.5), (0.5, 1.5))] == [BLUE, RED, THEME.card]
    assert readout(plot, 1.3, 0.2) == "kind: high\nkind: low\nloss: 2"


def test_a_zoom_holds_until_it_is_reset(plot):
    scroll(plot.viewport(), pixel(plot, 1, -1), 60)  # the curve's ends are now far beyond the window
    frame = plot.view.frame
    assert frame.width < 0.001
    for picture in message("Computing…", THEME), replace(CHART, frame=Frame(0, 9, -9, 0)):
        plot.display(picture, THEME)
    assert plot.view.frame == frame
    QTest.mouseClick(plot.findChild(QToolButton), LEFT)
    assert plot.view.frame == Frame(0, 9, -9, 0)


def test_a_drag_pans_and_other_axes_forget_it(plot):
    first, last = pixel(plot, 1, -3), pixel(plot, 2, -3)
    QTest.mousePress(plot.viewport(), LEFT, pos=first)
    QTest.mouseMove(plot.viewport(), last)
    QTest.mouseRelease(plot.viewport(), LEFT, pos=last)
    np.testing.assert_allclose(plot.view.frame, (-1, 3, -4, 0), atol=0.02)
    assert colour(plot, 2, -2) == RED
    plot.display(replace(CHART, axes=(Axis("seconds"), CHART.axes[1])), THEME)
    assert plot.view.frame == CHART.frame


def test_a_line_to_a_far_place_keeps_its_slope(plot):
    plot.display(replace(CHART, backdrop=[Lines(line((0, -4), (2e9, 1e9)), RED, 3)]), THEME)
    assert colour(plot, 3, -2.5) == RED


def test_marks_move_and_leave_nothing_behind(plot):
    for x in 1, 1, 1, 3:
        dots = Markers(line((x, -0.5), (x, -3.5)), Symbol("o", 5, BLUE), sizes=np.array([6, 40]))
        plot.display(replace(CHART, marks=[dots, Rule(-x, BLUE, vertical=False, width=4, dash=())]), THEME)
        plot.grab()
    assert [colour(plot, *place) for place in ((3.1, -3.5), (0.5, -3))] == [BLUE, BLUE]
    assert {colour(plot, *place) for place in ((3.1, -0.5), (1, -3.5), (3, -1.02))} == {THEME.card}


def test_the_legend_leaves_the_corner_that_a_curve_crosses(plot):
    curves = [CURVE, Lines(line((4, 0), (3, -0.5)), RED), Lines(line((4, -4), (3, -4)), RED)]
    plot.display(replace(CHART, backdrop=curves, legend=[Key("<b>bold</b>", RED)]), THEME)
    assert plot.chart.legend.sceneBoundingRect().contains(pixel(plot, 0.2, -3.85))
    assert plot.chart.legend.items[0][1].item.toPlainText() == "<b>bold</b>"


def test_a_text_does_not_clip_what_follows_it_in_svg(plot):
    buffer, svg = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(buffer)
    plot.display(replace(CHART, backdrop=[Text((1, -3), "first", BLUE)], marks=[CURVE]), THEME)
    with QPainter(svg) as painter:
        plot.paint_onto(painter, QRectF(plot.rect()), vector=True)
    root = ElementTree.fromstring(buffer.data().data())
    text_clip, curve_clip = (
        next(group.get("clip-path") for group in root.iterfind(".//*[@clip-path]") if group.find(path) is not None)
        for path in (f"*/*[@fill='{BLUE}']", f"*[@stroke='{RED}']/*")
    )
    assert text_clip != curve_clip


def test_a_weak_cache_answers_again_and_keeps_no_table_alive():
    cached = weak_cache(2)(lambda data: np.zeros(len(data.table)))
    data = sample().data
    answer, table = weakref.ref(cached(data)), weakref.ref(data.table)
    assert cached(data) is answer()
    del data
    assert table() is None and answer() is None
