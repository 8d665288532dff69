"""Files in and out through the real window."""

import sys

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QDialogButtonBox, QLabel, QLineEdit, QSlider

from logreg_gui.analysis import solving
from logreg_gui.data.reading import read_text
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.sources import table_data, with_table
from logreg_gui.ui.documents import paths
from logreg_gui.ui.documents.columns import ColumnsDialog
from logreg_gui.ui.teaching.goal_status import GoalStatus
from tests.export.test_exports import awkward_scene
from tests.scenes import DATA, having, preset, race_scene, sample
from tests.user import LEFT, wait_until

EMPTY = (-2.0, 2.4)


def confirm(user):
    dialog = user.window.findChild(ColumnsDialog)
    QTest.mouseClick(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok), LEFT)
    user.settle()


def assign(user, name, role):
    dialog = user.window.findChild(ColumnsDialog)
    dialog.columns.pick(name)
    user.choose("Role", role, dialog)


def test_a_dropped_table_is_previewed_and_a_stray_click_adds_no_row(user, qapp):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(DATA / "penguins.csv")])
    rest = Qt.DropAction.CopyAction, dropped, LEFT, Qt.KeyboardModifier.NoModifier
    qapp.sendEvent(user.window, QDragEnterEvent(QPoint(500, 300), *rest))
    qapp.sendEvent(user.window, QDropEvent(QPointF(500, 300), *rest))
    user.settle()
    dialog = user.window.findChild(ColumnsDialog)
    assign(user, "sex", "Target")
    assert dialog.level.currentText() == "male"
    assert "11 data rows (4, 9, 10," in dialog.status.full
    assign(user, "year", "Input")
    user.choose("Kind", "Categories", dialog)
    confirm(user)
    assert (user.scene.model.penalty, user.scene.model.features) == ("none", "linear")
    assert "year=2008" in user.results.model.weight_names

    user.press("Slice")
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
    for _ in range(4):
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


def test_exports_take_turns_and_finish_before_quitting(open_window, tmp_path):
    user = open_window(race_scene())
    for name in "ab":
        user.window.menu_actions["File/Export animation/All plots…"].trigger()
        user.answer(tmp_path / name, settle=False)
    wait_until(lambda: any(notice.said == "Writing a.gif, then 1 more…" for notice in user.window.progress))
    assert not user.window.close() and "Quitting once" in user.notice
    wait_until(user.window.isHidden)
    assert sorted(path.name for path in tmp_path.iterdir() if path.is_file()) == ["a.gif", "b.gif"]
    assert (tmp_path / "a.gif").read_bytes() == (tmp_path / "b.gif").read_bytes()


def test_a_cancelled_export_leaves_nothing(open_window, tmp_path):
    user = open_window(sample(size=100_000))
    user.window.menu_actions["File/Export table/Points with predictions…"].trigger()
    user.answer(tmp_path / "a", settle=False)
    wait_until(lambda: list(tmp_path.glob(".*.part")))
    user.window.close()
    QTest.mouseClick(user.find("Cancel the exports"), LEFT)
    wait_until(user.window.isHidden)
    assert not [path for path in tmp_path.iterdir() if path.is_file()]


def test_the_probe_never_answers_from_another_tables_levels(open_window):
    def towns(*names):
        cells = "".join(f"{name},{k < 2 + 3 * place}\n" for place, name in enumerate(names) for k in range(10))
        data = table_data(read_text("town,ill\n" + cells), "towns")
        return with_table(Scene(data), data)

    user = open_window(towns("Leeds", "York"))
    user.key("Ctrl+P")
    assert (probe := user.window.plot_area.boundary.probe).reading.chance.endswith("0.200")
    user.choose("town", "York")
    assert probe.reading.chance.endswith("0.500")
    user.load(towns("Bath", "Leeds", "York"))
    user.key("Ctrl+P")
    user.choose("town", "York")
    assert probe.reading.chance.endswith("0.800")


def test_users_text_stays_text_and_every_control_has_a_name(open_window):
    user = open_window(having(awkward_scene(), look__tab="coefficients"))
    user.press("Model settings")
    user.press("Compare settings")
    user.press("Stopping and start")
    marked_up = [label for label in user.window.findChildren(QLabel) if label.textFormat() != Qt.TextFormat.PlainText]
    assert marked_up == [user.window.findChild(GoalStatus).goals]  # which holds none of their text
    assert "&lt;i&gt;no" in user.find("Class <i>no").toolTip()
    user.press("Slice")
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
            patch.setattr(solving, "find_optimum", broken)
        else:
            patch.setattr("logreg_gui.ui.panels.plot_card.draw", broken)
        user.click(EMPTY)
    log = paths.app_folder() / "errors.log"
    assert str(log) in user.notice and "on purpose" in log.read_text(encoding="utf-8")
    log.unlink()
    user.click((2.3, 1.9))
    assert len(user.points) == 42 and "converged" in user.sentence


def test_choosing_columns_keeps_the_positive_class_and_frees_an_old_target(open_window):
    user = open_window(preset("election", model__positive="Clinton"))
    user.press("Columns…")
    confirm(user)
    assert user.results.model.output_names == ["Clinton"]
    for target in "selfLR", "vote":
        user.press("Columns…")
        assign(user, "selfLR", "Input")
        assign(user, target, "Target")
        confirm(user)
    assert sorted(user.results.model.weight_names) == ["age", "intercept", "selfLR"]
