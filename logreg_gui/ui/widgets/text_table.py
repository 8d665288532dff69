"""A read-only table of text."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from logreg_gui.export.tables import delimited

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


class _Cells(QAbstractTableModel):
    rows: list[list[str]] = [[]]  # noqa: RUF012 (replaced whole, never changed)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows) - 1

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.rows[0])

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return (
                Qt.AlignmentFlag.AlignRight if index.column() else Qt.AlignmentFlag.AlignLeft
            ) | Qt.AlignmentFlag.AlignVCenter
        return self.rows[index.row() + 1][index.column()] if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return self.data(self.createIndex(0, section), role)
        return (
            self.rows[0][section]
            if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
            else None
        )


class TextTable(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._cells = _Cells(self)
        self.rows: list[list[str]] = [[]]
        self.setModel(self._cells)
        self.setAccessibleName(name)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setMinimumHeight(48)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(10)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def display(self, rows: list[list[str]]) -> None:
        """The first row is the heading."""
        self.rows, cells = rows, self._cells
        if (len(rows), rows[0]) == (len(cells.rows), cells.rows[0]):  # keep the scroll position during a drag
            cells.rows = rows
            self.viewport().update()
        else:
            cells.beginResetModel()
            cells.rows = rows
            cells.endResetModel()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 3)
        for k, width in enumerate(self._widths(rows)):
            self.setColumnWidth(k, width)

    def _widths(self, rows: list[list[str]]) -> list[int]:
        metrics = self.fontMetrics()
        longest = (sorted(column, key=len)[-3:] for column in zip(*rows))
        return [
            min(max(map(metrics.horizontalAdvance, texts)) + metrics.height(), 16 * metrics.height())
            for texts in longest
        ]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.display(self.rows)

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(delimited(self.rows, "\t"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)
