"""The data sheet under the plot. Its selection is the session's, which the plot shows too."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QItemSelectionModel, QRect, Qt
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QCompleter,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from logreg_gui.analysis.derived import DIAGNOSTICS
from logreg_gui.export.tables import delimited
from logreg_gui.limits import counted
from logreg_gui.scene.rows import leave_out, whole_lines
from logreg_gui.ui.panels.sheet_model import SheetModel, holds, sorted_rows
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.tasks import Task, TaskQueue
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.widgets.basic import Button, Caption, box
from logreg_gui.ui.widgets.text_table import Index

MOST_COPIED = 30_000  # cells
MOST_SUGGESTED = 1_000  # levels
MEASURED = 40  # columns whose cells decide their width; the others go by their title
ARROW = 13  # pixels at a column's right, where its title may show the sort's arrow
Flag = QItemSelectionModel.SelectionFlag
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def leave_out_selection(session: Session) -> None:
    if len(ids := session.interaction.selection):
        session.edit("Fit without rows", partial(leave_out, ids=ids))
        session.interact(selection=ids[:0])
    else:
        session.refused.emit("Select some rows first, in the data sheet or with the Select tool.")


class CellPainter(QStyledItemDelegate):
    """Qt's own would ask Python seven questions for each cell."""

    def __init__(self, cells: SheetModel, session: Session, view: QTableView) -> None:
        super().__init__(view)
        self._cells, self._session, self._view = cells, session, view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cells, theme, rect = self._cells, self._session.theme, option.rect
        row, column = cells.row_on(index.row()), cells.columns[index.column()]
        if holds(self._session.interaction.selection, cells.table.ids[row]):
            painter.fillRect(rect, QColor(theme.chosen))
        elif column.source is None:
            painter.fillRect(rect, QColor(theme.window))
        left_out, inner = cells.is_left_out(row), rect.adjusted(4, 0, -ARROW, 0)
        painter.setPen(QColor(theme.muted if left_out or not index.column() else theme.ink))
        text = option.fontMetrics.elidedText(cells.text(row, column), Qt.TextElideMode.ElideRight, inner.width())
        painter.drawText(inner, RIGHT | Qt.TextFlag.TextSingleLine, text)
        if left_out and column.source:
            painter.drawLine(rect.left(), rect.center().y(), rect.right(), rect.center().y())
        if index == self._view.currentIndex() and self._view.hasFocus():
            painter.drawRect(rect.adjusted(0, 0, -1, -1))

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor, source = QLineEdit(parent), self._cells.columns[index.column()].source
        editor.setStyleSheet("border-radius: 0; padding: 0 2px;")
        if source and source.levels and len(source.levels) <= MOST_SUGGESTED:
            editor.setCompleter(QCompleter(list(source.levels), editor))
        return editor


class SheetView(QTableView):
    """Qt's selection is never used: it keeps a range for each scattered row, and is slow with many."""

    def __init__(self, session: Session) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._session, self.cells = session, SheetModel(session)
        self._sorting = TaskQueue(self, session.pacer)
        self._selection = self._before_range = session.interaction.selection
        self._removing = False
        self._measured: object = None
        self.setModel(self.cells)
        self.setItemDelegate(CellPainter(self.cells, session, self))
        self.setAccessibleName("Rows")
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(10)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setDefaultAlignment(RIGHT)
        self.horizontalHeader().setHighlightSections(False)
        self.setStyleSheet(
            f"QHeaderView::section {{ padding: 2px {ARROW - 3}px 2px 0; }} QScrollBar::handle {{ min-height: 28px; }}"
        )
        self.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.horizontalHeader().sortIndicatorChanged.connect(self._sort)

    def show_state(self, state: ViewState) -> None:
        data, cells, place = state.scene.data, self.cells, self.verticalScrollBar().value()
        if self._measured != (meaning := (data.title, data.table.names, data.target, data.inputs, state.theme.scale)):
            self.sortByColumn(0, Qt.SortOrder.AscendingOrder)
            cells.order_by(None)
            place = 0
        cells.show(data, state.shown.get(DIAGNOSTICS) if state.model else None, state.model)
        self.verticalScrollBar().setValue(place)
        if self._measured != meaning:
            self._measured = meaning
            self._measure()
        if state.interaction.selection is not self._selection:
            self._selection = state.interaction.selection
            if (line := cells.first_line_of(self._selection)) is not None:
                self.verticalScrollBar().setValue(line)
        self.viewport().update()

    def _measure(self) -> None:
        metrics, cells = self.fontMetrics(), self.cells
        rows = range(len(cells.table))
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 5)
        for k, column in enumerate(cells.columns):
            texts = [cells.text(row, column) for row in (*rows[:20], *rows[-1:])] if k < MEASURED else []
            computed = "0.00000" if k > 0 and not column.source else ""
            widest = max([column.title[:60], computed, *texts], key=len)
            self.setColumnWidth(k, min(metrics.horizontalAdvance(widest) + ARROW + 10, 14 * metrics.height()))

    def _sort(self, section: int, order: Qt.SortOrder) -> None:
        cells = self.cells
        if section >= len(cells.columns):
            return
        column, ids = cells.columns[section], cells.table.ids

        def task() -> Task:
            rows = yield lambda progress: sorted_rows(column, order == Qt.SortOrder.DescendingOrder)
            if ids is cells.table.ids:
                cells.order_by(rows)
                self.scrollToTop()
                self.viewport().update()

        self._sorting.cancel()
        self._sorting.add("Sorting", task())

    def setSelection(self, rect: QRect, command: Flag) -> None:
        first, last = sorted(self.rowAt(y) for y in (rect.top(), rect.bottom()))
        if first < 0 or not command & (Flag.Select | Flag.Toggle):
            return
        ids = whole_lines(self._session.scene.data, np.sort(self.cells.ids_on(slice(first, last + 1))))
        if command & Flag.Clear:
            self._before_range, self._removing = ids[:0], False
        elif not command & Flag.Current:  # a click with Ctrl begins another range
            self._before_range, self._removing = self._selection, holds(self._selection, ids[0])
        if len(self._before_range):
            ids = (np.setdiff1d if self._removing else np.union1d)(self._before_range, ids)
        self._selection = ids
        self._session.interact(selection=ids)

    def selectAll(self) -> None:
        self._session.interact(selection=self.cells.table.ids)

    def event(self, event: Any) -> bool:
        """A letter or a digit begins an edit, and is no shortcut here."""
        if event.type() == QEvent.Type.ShortcutOverride and event.text().strip() and event.text().isprintable():
            event.setAccepted(not event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        else:
            super().keyPressEvent(event)

    def _copy(self) -> None:
        cells, ids = self.cells, self._selection
        if len(ids) * len(cells.columns) > MOST_COPIED:
            self._session.refused.emit(f"Up to {MOST_COPIED:,} cells can be copied. File ▸ Export table writes all.")
            return
        in_order = cells.ids_on(slice(None))
        rows = cells.table.positions(in_order[np.isin(in_order, ids)])
        lines = [[cells.text(row, column, exact=True) for column in cells.columns] for row in rows]
        QGuiApplication.clipboard().setText(delimited([[column.title for column in cells.columns], *lines], "\t"))


class Sheet(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.view, self.status = SheetView(session), Caption(1, wraps=False)
        tip = "Refit without the selected rows, and see what they did. They stay in the table."
        self._leave_out = Button("Fit without these rows", tip, partial(leave_out_selection, session))
        footer = box(self.status, self._leave_out)
        footer.setStretch(0, 1)
        self.setLayout(box(self.view, footer, down=True, spacing=0))
        session.redrawn.connect(self._show)

    def _show(self, state: ViewState) -> None:
        if not self.isVisible():
            return
        self.view.show_state(state)
        selected, optimum = len(state.interaction.selection), state.model and state.shown.optimum
        self._leave_out.setEnabled(selected > 0)
        if selected:
            self.status.say(f"{counted(selected, 'row')} selected.")
        elif optimum and optimum.separation:
            self.status.say("Shaded: the last iterate's. No optimum exists.")
        elif state.scene.data.grouping:
            self.status.say("Shaded: the optimum's, for each pair of rows.")
        else:
            self.status.say("Shaded: the optimum's. Type in a cell to edit it.")
