"""Many inputs, rows at one spot, the data sheet and the probe, through the mouse and the keys."""

import csv
import json

import numpy as np
import pytest
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QFontMetricsF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from logreg_gui.analysis.derived import SCORE_PLANE
from logreg_gui.analysis.score_plane import uneased
from logreg_gui.analysis.spots import gather
from logreg_gui.data.reading import read_text
from logreg_gui.scene import files
from logreg_gui.scene.sources import table_data, with_table
from logreg_gui.ui.export.scored_dialog import ScoredDialog
from logreg_gui.ui.pictures.regions import class_ramps
from logreg_gui.ui.pictures.scores import scored_cloud
from logreg_gui.ui.plotting.items import AreaItem
from logreg_gui.ui.plotting.marks import DOTTED, Image, Lines, Markers, Text
from tests.scenes import from_arrays, having, preset
from tests.user import LEFT, RIGHT, marks


def rings(user):
    return np.vstack([np.empty((0, 2)), *(m.places for m in marks(user.map, Markers) if m.symbol.fill is None)])


def penalised(x, y):
    return having(from_arrays(x, y), model__penalty="l2", model__strength=1.0, model__multiclass="softmax")


def test_thirty_inputs_open_on_the_scores_and_the_slice_owns_up(open_window):
    x, y = load_breast_cancer(return_X_y=True)
    fit = LogisticRegression(tol=1e-10, max_iter=999).fit(scale(x), y)
    z = fit.decision_function(scale(x))
    user = open_window(penalised(x, y), size=(1280, 700))
    places = scored_cloud(user.session.state).places
    np.testing.assert_allclose(uneased(places[:, 0]), z, atol=1e-3)
    left = scale(x) - np.outer(z - z.mean(), np.polyfit(z, scale(x), 1)[0])
    assert abs(np.corrcoef(places[:, 1], np.linalg.svd(left, full_matrices=False)[0][:, 0])[0, 1]) > 0.9999
    np.testing.assert_array_equal(rings(user), places[(z > 0) != y])
    assert all(
        uneased(place) == pytest.approx(float(text.replace("−", "-"))) for place, text in user.map.picture.axes[0].ticks
    )

    data, frame = user.scene.data, user.map.picture.frame
    for key in "PSEH":
        user.key(key)
        user.drag(places[0], places[1])
        user.click(places[0], RIGHT)
    assert user.scene.data is data
    user.key("Home")
    assert user.map.picture.frame == frame and not scored_cloud(user.session.state).places[:, 0].any()

    user.key("End")
    user.press("Slice")
    under = fit.decision_function(scale(x) * (np.arange(30) < 2))
    np.testing.assert_array_equal(rings(user), x[(under > 0) != (z > 0), :2])
    assert not user.find("Add solver").visibleRegion().isEmpty()
    user.press("Held inputs")
    QTest.keyClicks(user.find("Find an input"), data.inputs[27])
    assert len([s for s in QApplication.activePopupWidget().findChildren(QSlider) if s.isVisible()]) == 1
    user.type(f"{data.inputs[27]} value", "0.25")
    assert user.scene.view.slice_at == {data.inputs[27]: 0.25}
    QApplication.activePopupWidget().close()


def test_three_classes_stand_in_the_plane_of_their_scores(open_window):
    x, y = load_wine(return_X_y=True)
    fit = LogisticRegression(tol=1e-10, max_iter=999).fit(scale(x[:, :4]), y)
    user = open_window(penalised(x[:, :4], y))
    scores, places = fit.decision_function(scale(x[:, :4])), scored_cloud(user.session.state).places
    np.testing.assert_allclose(places, scores @ [[-1, -0.5], [1, -0.5], [0, 1]], atol=1e-4)
    np.testing.assert_array_equal(rings(user), places[scores.argmax(axis=1) != y])


def test_a_scene_of_format_1_keeps_its_slice():
    stored = json.loads(files.encode(preset("iris")))
    del stored["scene"]["view"]["many_inputs"]
    assert files.decode(json.dumps(stored).encode(), "new").shows_scores
    assert not files.decode(json.dumps(stored | {"version": 1}).encode(), "old").shows_scores


def test_rows_at_one_spot_are_counted_however_many_they_are():
    x, y = np.random.default_rng(0).integers(0, 2, (2, 50_000))
    spots = gather([x * 1.0], np.arange(len(x)), y, None, 2, most=1_000)
    assert spots.counts.tolist() == [[((x == x[k]) & (y == label)).sum() for k in spots.first] for label in (0, 1)]


def test_groups_are_proportions_and_piles_have_numbers(open_window):
    user = open_window(preset("beetles"))
    assert {"6/59", "60/60"} <= {mark.text for mark in marks(user.map, Text)}
    [discs] = marks(user.map, Markers)
    np.testing.assert_allclose(discs.places[[0, -1]], [[1.6907, 6 / 59], [1.8839, 1]])
    user.load(
        from_arrays(
            np.repeat([[0.0], [0], [1], [1]], [70, 30, 40, 60], axis=0), np.repeat([0, 1, 0, 1], [70, 30, 40, 60])
        )
    )
    assert sorted(mark.text for mark in marks(user.map, Text)) == ["30", "40", "60", "70"]


def test_challenger_at_31_degrees_is_likely_but_not_certain(open_window):
    user = open_window(preset("challenger"))
    user.press("Probe")
    user.type("temperature_f value", "31")
    probe = user.window.plot_area.boundary.probe
    assert probe.reading.steps == "x → z = 7.85 → odds 2,555 to 1"
    assert probe.reading.chance.endswith("= 0.9996")
    assert "0.482 to 0.9999999. Beyond the data" in probe.reading.remarks
    user.drag((31, 0.8), (70, 0.8))
    assert user.scene.view.slice_at["temperature_f"] == pytest.approx(70, abs=0.11)
    assert len(user.scene.data.table) == 23


def test_the_sheet_sorts_selects_edits_and_leaves_rows_out(open_window):
    user = open_window(preset("challenger"))
    user.press("Data sheet")
    view, card = user.find("Rows"), user.window.plot_area.boundary
    cells, header = view.model(), view.horizontalHeader()
    titles = [column.title for column in cells.columns]

    def click(line, title, held=Qt.KeyboardModifier.NoModifier):
        centre = view.visualRect(cells.index(line, titles.index(title))).center()
        QTest.mouseClick(view.viewport(), LEFT, held, centre)
        user.settle()

    for _ in range(2):
        top = view.visualRect(cells.index(0, titles.index("Cook's D"))).center()
        QTest.mouseClick(header.viewport(), LEFT, pos=top)
        user.settle()
    click(0, "Row")
    click(2, "Row", Qt.KeyboardModifier.ShiftModifier)
    click(1, "Row", Qt.KeyboardModifier.ControlModifier)
    assert len(user.session.interaction.selection) == 2
    click(0, "Row")
    assert rings(user)[0].tolist() == [75, 1]  # the one warm launch with damage

    user.press("Fit without these rows")
    assert "temperature_f −0.232 → −0.361" in card.left_out.effect.full
    assert len(user.scene.data.table) == 23 and "with all rows" in [key.label for key in user.map.picture.legend]
    user.key("Ctrl+Z")
    assert card.left_out.isHidden()

    table = user.scene.data.table
    for typed, expected in ("5x", 75), ("50", 50):
        click(0, "temperature_f")
        QTest.keyClick(view, typed[0])
        QTest.keyClicks(QApplication.focusWidget(), typed[1:])
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
        user.settle()
        assert user.scene.data.table["temperature_f"].values[cells.row_on(0)] == expected
    user.key("Ctrl+Z")
    assert user.scene.data.table is table

    user.click((53, 1))
    assert table["temperature_f"].values[user.session.interaction.selection].tolist() == [53]


def test_a_second_file_is_scored_and_its_probabilities_saved(open_window, tmp_path):
    (tmp_path / "new.csv").write_text("hours,pass\n1,0\n4,1\n5,0\n")
    user = open_window(preset("study-hours"))
    user.menu("File/Score another file…")
    user.answer(tmp_path / "new.csv")
    assert ["accuracy", "66.7%"] in user.window.findChild(ScoredDialog).figures.rows
    user.press("Save probabilities…")
    user.answer(tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [float(row["P(1)"]) for row in rows] == pytest.approx([0.0709, 0.8744, 0.9691], abs=1e-4)


def test_four_classes_lie_on_their_predicted_colours_and_show_the_fit_with_all_rows(user):
    random = np.random.default_rng(0)
    y = np.arange(60) % 4
    x = random.normal(size=(60, 3)) + 3 * np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]])[y]
    user.load(penalised(x, y))
    reference = LogisticRegression(tol=1e-10).fit(scale(x), y)
    [image], places = marks(user.map, Image), scored_cloud(user.session.state).places
    spots = user.results[SCORE_PLANE].rows.spots
    frame, (height, width) = image.frame, image.pixels.shape
    cells = ((places - (frame.left, frame.bottom)) / (frame.width, frame.height) * (width, height)).astype(int)
    ramps = class_ramps(user.session.theme)
    predicted = reference.predict(scale(x))[spots.ids[spots.first]]
    assert all(image.pixels[row, column] in ramps[k, 100:] for (column, row), k in zip(cells, predicted))

    user.session.edit("Leave out", lambda scene: having(scene, data__left_out=(0, 1, 2)))
    user.settle()
    [moves] = marks(user.map, Lines, dash=DOTTED)
    whole = reference.decision_function(scale(x)) @ user.results[SCORE_PLANE].contrasts.T
    assert all(np.abs(whole - end).sum(axis=1).min() < 0.01 for end in moves.places[1::3])


def test_long_level_names_neither_touch_nor_squeeze_the_pies(user):
    names = [f"Province number {k}" for k in range(9)]
    lines = [f"{a},{b},{3 + k},20" for k, a in enumerate(names) for b in names[:2]]
    data = table_data(read_text("\n".join(["home,work,dead,n", *lines])), "Provinces")
    user.load(with_table(user.scene, data))
    user.window.resize(1280, 720)
    user.settle()
    [ticks] = user.map.chart.getAxis("bottom")._tickLevels
    widths = [QFontMetricsF(user.session.theme.font()).horizontalAdvance(text) for _, text in ticks]
    assert len({text for _, text in ticks}) == len(ticks) > 3 and max(widths) < ticks[1][0] - ticks[0][0]
    wedges = [item.polygon() for item in user.map.scene().items() if isinstance(item, AreaItem) and item.isVisible()]
    radii = [[QLineF(wedge[0], point).length() for point in wedge.toList()[1:]] for wedge in wedges]
    assert radii and all(np.ptp(each) < 0.01 for each in radii)


def test_every_group_of_beetles_is_labelled_and_a_class_that_is_left_out_is_named(user):
    user.window.resize(1280, 690)
    user.load(preset("beetles"))
    assert {"6/59", "61/62", "60/60"} <= {mark.text for mark in marks(user.map, Text)}
    user.load(having(user.scene, data__left_out=tuple(range(0, 16, 2))))
    assert "Every usable row has killed = 'yes'" in user.sentence
