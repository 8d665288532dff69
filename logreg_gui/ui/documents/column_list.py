"""The Columns dialog's list: a line for each column of a table, with a tick for the inputs."""

from collections.abc import Collection
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QTableView

from logreg_gui.data.table import Column
from logreg_gui.limits import counted
from logreg_gui.scene.choices import ROLES, Choices
from logreg_gui.ui.theme import Theme
from logreg_gui.ui.widgets.basic import explain, shortened
from logreg_gui.ui.widgets.text_table import ROOT, Index

WIDTHS = {"Column": 10, "Role": 5, "Kind": 5, "Remarks": 0}  # in lines of text; the last takes the rest
Item = Qt.ItemDataRole


def kind_of(column: Column) -> str:
    if column.levels is not None:
        return counted(len(column.levels), "level")
    return "Dates" if column.is_date else "Numbers"


class _Lines(QAbstractTableModel):
    ticked = Signal(str, bool)

    def __init__(self, choices: Choices, theme: Theme) -> None:
        super().__init__()
        self._choices, self._theme = choices, theme
        self.marked: Collection[str] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._choices.table.columns)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(WIDTHS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = role == Item.DisplayRole and orientation == Qt.Orientation.Horizontal
        return list(WIDTHS)[section] if is_title else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = 0) -> Any:
        column = self._choices.table.columns[index.row()]
        use = self._choices.roles.get(column.name, "unused")
        if role == Item.DisplayRole:
            return shortened(" ".join(self._text(column, use, index.column()).split()), 200)
        if role == Item.CheckStateRole and index.column() == 0:
            return Qt.CheckState.Unchecked if use == "unused" else Qt.CheckState.Checked
        if role == Item.ForegroundRole and (column.name in self.marked or (column.fault and index.column() == 3)):
            return QColor(self._theme.warning)
        if role == Item.ForegroundRole and (use == "unused" or index.column() == 3):
            return QColor(self._theme.muted)
        if role == Item.FontRole and use not in ("input", "unused") and index.column() < 2:
            font = QFont()
            font.setBold(True)
            return font
        return None

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        name = self._choices.table.names[index.row()]
        self.ticked.emit(name, name not in self._choices.roles)
        return True

    def _text(self, column: Column, use: str, position: int) -> str:
        if position == 0:
            return f"⚠ {column.name}" if column.name in self.marked else column.name
        if position == 1:
            is_grouped = use == "target" and {"trials", "failures"} & set(self._choices.roles.values())
            return "Successes" if is_grouped else ROLES[use]
        return kind_of(column) if position == 2 else self._choices.remark(column.name)


class ColumnList(QTableView):
    def __init__(self, choices: Choices, theme: Theme) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._choices, self.lines = choices, _Lines(choices, theme)
        self.setModel(self.lines)
        explain(
            self, "Columns", "Tick the inputs; the first two are plotted. Pick several lines to change them together."
        )
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(f"selection-background-color: {theme.chosen}; selection-color: {theme.ink};")
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        line = round(17 * theme.scale)
        self.verticalHeader().setDefaultSectionSize(line + 4)
        for position, width in enumerate(WIDTHS.values()):
            self.setColumnWidth(position, round(width * line))

    @property
    def picked(self) -> list[str]:
        spans = (range(span.top(), span.bottom() + 1) for span in self.selectionModel().selection().toList())
        rows = sorted({row for span in spans for row in span})
        return [self._choices.table.names[row] for row in rows if not self.isRowHidden(row)]

    def pick(self, name: str) -> None:
        self.setCurrentIndex(self.lines.index(self._choices.table.names.index(name), 0))

    def show_only(self, text: str) -> None:
        for row, name in enumerate(self._choices.table.names):
            self.setRowHidden(row, text.casefold() not in name.casefold())

    def refresh(self, marked: Collection[str]) -> None:
        self.lines.marked = marked
        self.viewport().update()
