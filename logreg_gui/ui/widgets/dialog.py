"""Small dialogs. None blocks the event loop, so playback goes on behind them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from logreg_gui.ui.widgets.basic import box
from logreg_gui.ui.widgets.text_table import TextTable


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.column = box(down=True, spacing=8)
        self.column.setContentsMargins(14, 14, 14, 14)
        self.setLayout(self.column)


def show_table(parent: QWidget, title: str, rows: list[list[str]]) -> None:
    dialog, table = Dialog(parent, title), TextTable(title)
    dialog.column.addWidget(table)
    dialog.resize(480, 640)
    dialog.show()
    table.display(rows)
