"""Files in and out through the real window, and work that survives."""

import sys

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QDialogButtonBox, QLabel, QLineEdit, QSlider

from logreg_gui.analysis import analyst
from logreg_gui.scene import files
from logreg_gui.ui import autosave
from logreg_gui.ui.importing import ImportDialog
from tests.export.test_exports import awkward_scene
from tests.scenes import DATA, having, preset, sample
from tests.user import LEFT, wait_until

EMPTY = (-2.0, 2.4)


def confirm(user):
    dialog = user.window.findChild(ImportDialog)
    QTest.mouseClick(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok), LEFT)
    user.settle()


def test_a_dropped_table_is_previewed_and_a_stray_click_adds_no_row(user, qapp):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(DATA / "penguins.csv")])
    rest = Qt.DropAction.CopyAction, dropped, LEFT, Qt.KeyboardModifier.NoModifier
    qapp.sendEvent(user.window, QDragEnterEvent(QPointF(500, 300), *rest))
    qapp.sendEvent(user.window, QDropEvent(QPointF(500, 300), *rest))
    user.settle()
    dialog = user.window.findChild(ImportDialog)
    user.choose("Target", "sex", dialog)
    assert dialog.positive.currentText() == "male"
    assert "11 data rows (4, 9, 10," in dialog.remarks.full
    [year] = dialog.inputs.findItems("year", Qt.MatchFlag.MatchExactly)
    year.setCheckState(Qt.CheckState.Checked)
    dialog.inputs.setCurrentItem(year)
    QTest.keyClick(dialog.as_categories, Qt.Key.Key_Space)
    confirm(user)
    assert (user.scene.model.penalty, user.scene.model.features) == ("none", "linear")
    assert "year=2008" in user.results.fit.weight_names

    corner = user.map.picture.frame[0] + 1, user.map.picture.frame[2] + 0.3
    user.click(corner)
    assert len(user.scene.data.table) == 344
    user.hover(user.points[0])
    assert user.map.readout.startswith("Row 1\nsex: male")
    user.key("P")
    user.click(corner)
    assert "1 point added" in [label.text() for label in user.window.sidebar.findChildren(QLabel)]
    user.press("Revert")
    assert len(user.scene.data.table) == 344
    for _ in range(3):
        user.key("Ctrl+Z")
    assert user.scene.data.title == "Two blobs"


def test_pasted_cells_and_a_failed_load(user, qapp, tmp_path):
    before = user.scene
    (tmp_path / "bad.logreg").write_text("{")
    user.key("Ctrl+O")
    user.answer(tmp_path / "bad.logreg")
    assert "bad.logreg" in user.notice and user.scene is before
    qapp.clipboard().setText("dose\tcured\n1,5\tno\n2,5\tyes\n3,5\tno\n4,5\tyes\n")
    user.key("Ctrl+V")
    confirm(user)
    assert user.points[:, 0].tolist() == [1.5, 2.5, 3.5, 4.5]


def test_save_open_and_save_never_overwrites_with_other_data(user, tmp_path):
    user.click(EMPTY)
    user.key("Ctrl+S")
    user.answer(tmp_path / "mine")
    user.click((2.3, -3))
    user.key("Ctrl+S")
    assert len(files.load(tmp_path / "mine.logreg").data.table) == 42
    user.choose("Sample", "Circles")
    user.key("Ctrl+S")
    user.answer(tmp_path / "other")
    user.key("Ctrl+O")
    user.answer(tmp_path / "mine.logreg")
    assert len(user.points) == 42


def test_unsaved_work_is_offered_back_and_two_windows_keep_apart(open_window):
    first, second = open_window(), open_window()
    first.click(EMPTY)
    second.press("Clear")
    wait_until(lambda: len(list(autosave.app_folder().glob("autosave/*/scene"))) == 2)
    assert not list(autosave.abandoned())
    first.click((2.3, -3))
    first.window.close()
    third = open_window()
    third.window.greet()
    third.press("Restore")
    assert len(third.points) == 42


def test_a_window_that_cannot_autosave_does_not_close_silently(user, tmp_path):
    (tmp_path / "app").write_text("a file where the folder should be")
    user.click(EMPTY)
    assert not user.window.close() and not user.window.close()
    assert "not saved" in user.notice


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("Export image/All plots…", "a.png"),
        ("Export image/λ path…", "a.svg"),
        ("Export animation/Loss surface…", "a.gif"),
        ("Export table/Coefficients…", "a.csv"),
        ("Export Python script…", "a.py"),
    ],
)
def test_exports_from_the_menu(open_window, tmp_path, command, name):
    user = open_window(sample())
    user.menu(f"File/{command}")
    user.answer(tmp_path / name)
    assert user.notice == f"Wrote {name}."
    if name in ("a.png", "a.gif"):
        with Image.open(tmp_path / name) as image:
            assert len(image.convert("RGB").getcolors(10**6)) > 100
    else:
        assert "x₁" in (tmp_path / name).read_text(encoding="utf-8")


def test_users_text_stays_text_and_every_control_has_a_name(open_window):
    user = open_window(having(awkward_scene(), look__tab="coefficients"))
    user.press("Model settings")
    user.press("Compare settings")
    user.press("Stopping and start")
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in user.window.findChildren(QLabel))
    assert "&lt;i&gt;no" in user.find("Class <i>no").toolTip()
    assert user.map.picture.axes[0].label == "age<limit"
    kinds = QAbstractButton, QComboBox, QLineEdit, QSlider
    controls = [w for kind in kinds for w in user.window.centralWidget().findChildren(kind) if w.isVisible()]
    assert len(controls) > 50
    assert all(w.accessibleName() and w.toolTip() and w.focusPolicy() & Qt.FocusPolicy.TabFocus for w in controls)


@pytest.mark.parametrize("thread", ["worker", "window"])
def test_an_unexpected_error_is_logged_and_harms_nothing(user, monkeypatch, thread):
    def broken(*arguments):
        raise ZeroDivisionError("on purpose")

    with monkeypatch.context() as patch:
        patch.setattr(sys, "excepthook", lambda kind, error, trace: user.window.report(error))
        if thread == "worker":
            patch.setattr(analyst, "find_optimum", broken)
        else:
            patch.setattr("logreg_gui.ui.panels.plot_card.draw", broken)
        user.click(EMPTY)
    log = autosave.app_folder() / "errors.log"
    assert str(log) in user.notice and "on purpose" in log.read_text(encoding="utf-8")
    log.unlink()
    user.click((2.3, 1.9))
    assert len(user.points) == 42 and "converged" in user.sentence


def test_save_follows_undo_to_the_right_file_and_displaced_work_stays_autosaved(user, tmp_path):
    for name, size in ("a", 45), ("b", 90):
        files.save(tmp_path / f"{name}.logreg", sample(size=size))
    user.click(EMPTY)
    for name in "ab":
        user.window.documents.open(tmp_path / f"{name}.logreg")
        user.settle()
    assert len(user.window.documents.unsaved()[0].data.table) == 41
    user.key("Ctrl+Z")
    user.click(EMPTY)
    user.key("Ctrl+S")
    assert [len(files.load(tmp_path / f"{name}.logreg").data.table) for name in "ab"] == [46, 90]
    user.menu("Run/Back to the opening scene")
    assert user.window.documents.path is None


def test_choosing_columns_keeps_the_positive_class_and_frees_an_old_target(open_window):
    user = open_window(preset("election", model__positive="Clinton"))
    user.press("Columns…")
    confirm(user)
    assert user.results.fit.output_names == ["Clinton"]
    for target in "selfLR", "vote":
        user.press("Columns…")
        dialog = user.window.findChild(ImportDialog)
        user.choose("Target", target, dialog)
        dialog.inputs.findItems("selfLR", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
        confirm(user)
    assert sorted(user.results.fit.weight_names) == ["age", "intercept", "selfLR"]
