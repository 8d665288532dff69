"""The table of coefficients, the profile and the editor of terms, by mouse and keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from logreg_gui.ui.plotting.marks import Markers
from tests.scenes import preset, sample
from tests.user import LEFT, marks


def test_the_table_sorts_copies_fits_and_shows_a_profile(user):
    inputs = ("bill_depth_mm", "body_mass_g", "species")
    user.load(preset("penguins", data__inputs=inputs, look__tab="coefficients"))
    table = user.find("Coefficients")
    header = table.horizontalHeader()
    assert header.length() <= table.viewport().width()
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(1) + 15, 5))
    estimates = [float(row[1]) for row in table.rows[1:]]
    assert estimates == sorted(estimates) and len(estimates) == 5

    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(4, 0)).center())
    user.settle()
    row = dict(zip(table.rows[0], table.rows[5]))
    assert user.scene.look.profiled == row["term"] == "bill_depth_mm"
    [ends] = marks(user.find("Profile likelihood"), Markers)
    assert np.exp(ends.places[:, 0]) == pytest.approx([float(row["2.5%"]), float(row["97.5%"])], rel=1e-3)
    user.key("Ctrl+C")
    assert [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()] == table.rows
    user.key("Esc")
    assert user.scene.look.profiled is None

    QTest.keyClick(user.find("Per SD"), Qt.Key.Key_Space)
    user.settle()
    per_sd = next(dict(zip(table.rows[0], each)) for each in table.rows if each[0] == "bill_depth_mm")
    spread = user.results.model.dataset.train.values[0].std()
    assert float(per_sd["estimate"]) == pytest.approx(float(row["estimate"]) * spread, rel=1e-3)


def test_firth_is_one_click_away_when_the_classes_separate(user):
    user.load(sample("separable", model__penalty="none"))
    user.press("Use Firth")
    assert "converged" in user.sentence and user.scene.model.penalty == "firth"


def test_terms_are_chosen_by_point_and_click(user):
    user.load(preset("election"))
    user.press("Model settings")
    user.press("Terms…")
    for shape, column, times in ("log(x)", "age", "nothing"), ("x", "selfLR", "log(age)"):
        user.choose("Shape", shape)
        user.choose("Of the input", column)
        user.choose("Times", times)
        user.press("Add term")
    terms = user.find("Terms")
    QTest.mouseClick(terms.viewport(), LEFT, pos=terms.visualItemRect(terms.item(1)).center())
    user.press("Remove term")
    terms.window().accept()
    user.settle()
    assert user.results.model.features.names == ["intercept", "selfLR", "log(age)", "selfLR:log(age)"]
