"""Every guess about a table can be corrected in the Columns dialog."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox

from logreg_gui.options.listing import from_keywords
from logreg_gui.options.scenes import open_content
from logreg_gui.ui.documents.columns import ColumnsDialog
from logreg_gui.ui.window import launch
from tests.scenes import preset
from tests.user import LEFT


def dialog_of(user):
    user.settle()
    [dialog] = [dialog for dialog in user.window.findChildren(ColumnsDialog) if dialog.isVisible()]
    return dialog


def click_line(dialog, row, on_tick=False):
    area = dialog.columns.visualRect(dialog.columns.model().index(row, 0))
    QTest.mouseClick(
        dialog.columns.viewport(), LEFT, pos=QPoint(area.left() + 10 if on_tick else 90, area.center().y())
    )


def ok(dialog):
    return dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)


def type_codes(dialog, text):
    dialog.codes.setFocus()
    dialog.codes.selectAll()
    QTest.keyClick(dialog.codes, Qt.Key.Key_Delete)
    QTest.keyClicks(dialog.codes, text)
    QTest.keyClick(dialog.codes, Qt.Key.Key_Return)


def test_header_roles_codes_and_reference(user, qapp):
    lines = [f"{['EU', 'NA', 'US'][n % 3]},{n % 4},{n % 5},{7 + n % 2}\n" for n in range(12)]
    qapp.clipboard().setText("region,dose,a,b\n" + "".join(lines))
    user.key("Ctrl+V")
    user.choose("Header", "None", dialog_of(user))
    assert dialog_of(user).preview.rows[0][0] == "Column 1"
    user.choose("Header", "Row 1", dialog_of(user))
    dialog = dialog_of(user)
    assert dialog.status.full.startswith("8 rows will be used")
    click_line(dialog, 0)
    assert dialog.codes.text() == "NA"
    type_codes(dialog, "")
    user.choose("Level", "NA", dialog)
    click_line(dialog, 1, on_tick=True)
    for row, role in (2, "Target"), (3, "Trials"):
        click_line(dialog, row)
        user.choose("Role", role, dialog)
    assert dialog.status.full == "12 rows will be used, for 90 cases."
    QTest.mouseClick(ok(dialog), LEFT)
    user.settle()
    assert list(user.results.model.weight_names) == ["intercept", "region=EU", "region=US"]


def test_a_file_that_cannot_be_fitted_opens_on_its_cause(open_window, tmp_path):
    options = from_keywords({})
    options.file = tmp_path / "t.csv"
    options.file.write_text("x,outcome\n1,0\n2,1\n3,maybe\n4,0\n5,1\n")
    user = open_window(window=launch.start(options.file, lambda progress: open_content(options, progress)))
    dialog = dialog_of(user)
    assert "row 4: 'maybe'" in dialog.status.full
    assert (dialog.columns.picked, dialog.columns.lines.marked, ok(dialog).isEnabled()) == (
        ["outcome"],
        ["outcome"],
        False,
    )
    type_codes(dialog, "maybe")
    QTest.mouseClick(ok(dialog), LEFT)
    user.settle()
    assert (user.scene.data.classes, user.results.model.dataset.dropped) == (("0", "1"), 1)


@pytest.mark.parametrize(("name", "used"), [("challenger", "21 rows"), ("beetles", "7 rows")])
def test_rows_that_were_left_out_stay_out(user, name, used):
    user.load(preset(name, data__left_out=(2, 3)))
    user.menu("File/Choose columns…")
    dialog = dialog_of(user)
    assert dialog.status.full.startswith(f"{used} will be used")
    QTest.mouseClick(ok(dialog), LEFT)
    user.settle()
    assert user.scene.data.left_out == (2, 3)
