"""The table of coefficients: a row for each weight, and as many of the figures as the panel has room for."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.export.report import spelled
from logreg_gui.export.tables import delimited
from logreg_gui.ui.widgets.basic import shortened

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
TERM = "term"
# The figures that stay longest as the panel narrows. Those of one group mean little apart.
KEPT_FIRST = (
    ("estimate",),
    ("per", "odds", "odds ratio"),
    ("2.5%", "97.5%", "lower", "upper"),
    ("LR p",),
    ("std. error",),
    ("Wald p",),
    ("standardised", "SD"),
    ("z",),
)
MEANINGS = {
    "SD": "The term's standard deviation: the step that this row's effects are for.",
    "estimate": "The change of the linear predictor for one step of the term.",
    "standardised": "The weight of the standardised term, as fitted.",
    "z": "The estimate over its standard error.",
    "Wald p": "From z. It fails for strong effects.",
    "LR p": "The likelihood-ratio test, from a refit without the term.",
    "per": "The step of the term that the odds ratio is for.",
    "odds ratio": "What one step of the term multiplies the odds by.",
    **dict.fromkeys(("2.5%", "97.5%"), "An end of the odds ratio's 95% interval."),
    **dict.fromkeys(("lower", "upper"), "An end of the estimate's 95% interval."),
}


class _Figures(QAbstractTableModel):
    """It keeps numbers, and spells only the cells in view."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.names: Sequence[str] = ()
        self.columns: dict[str, Vector] = {}
        self.headings: list[str] = []
        self.order = np.arange(0)  # the weight in each row

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.headings)

    def text(self, weight: int, heading: str) -> str:
        return self.names[weight] if heading == TERM else spelled(heading, self.columns[heading][weight])

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Role.TextAlignmentRole:
            return _alignment(index.column())
        weight = self.order[index.row()]
        if role == Role.ToolTipRole:
            figures = (f"{name}: {escape(text)}" for name in self.columns if (text := self.text(weight, name)))
            return f"<p><b>{escape(shortened(self.names[weight], 200))}</b><br>{'<br>'.join(figures)}</p>"
        return self.text(weight, self.headings[index.column()]) if role == Role.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headings):
            return None
        heading, about = self.headings[section], f"{MEANINGS.get(self.headings[section], '')} Click to sort."
        answers = {Role.DisplayRole: heading, Role.TextAlignmentRole: _alignment(section), Role.ToolTipRole: about}
        return answers.get(Role(role))


def _alignment(column: int) -> Qt.AlignmentFlag:
    return (Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft) | Qt.AlignmentFlag.AlignVCenter


class CoefficientTable(QTableView):
    picked = Signal(object)  # a weight's name, or None

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._figures, self._picked = _Figures(self), ""
        self._sorting: tuple[str, bool] | None = None  # the heading, and whether it descends
        self.setModel(self._figures)
        self.setAccessibleName("Coefficients")
        self.setAccessibleDescription("Pick a row to see its profile. Ctrl+C copies the whole table.")
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setMinimumHeight(48)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(10)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setHighlightSections(False)
        header.setMinimumSectionSize(10)
        header.sectionClicked.connect(self._sort_by)
        self.clicked.connect(
            lambda index: self.picked.emit(None if self._name(index) == self._picked else self._name(index))
        )

    @property
    def rows(self) -> list[list[str]]:
        """The headings and every figure, in view or not, in the order shown."""
        figures = self._figures
        return [
            figures.headings,
            *([figures.text(j, name) for name in figures.headings] for j in figures.order.tolist()),
        ]

    def display(self, names: Sequence[str], columns: Mapping[str, Matrix], picked: str | None) -> None:
        figures, headings = self._figures, [TERM, *columns] if names else []
        reshaped = (len(names), headings) != (len(figures.names), figures.headings)
        scrolled = self.verticalScrollBar().value()
        if reshaped:
            figures.beginResetModel()
        figures.names, figures.headings = names, headings
        figures.columns = {heading: values.ravel() for heading, values in columns.items()}
        figures.order = self._order()
        if reshaped:
            figures.endResetModel()
            self.verticalScrollBar().setValue(scrolled)
        self._picked = picked or ""
        self._arrange()

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(delimited(self.rows, "\t"))

    def _name(self, index: Index) -> str:
        return self._figures.names[self._figures.order[index.row()]]

    def _sort_by(self, column: int) -> None:
        """Up, then down, then the model's own order."""
        heading = self._figures.headings[column]
        following = {(heading, False): (heading, True), (heading, True): None}
        self._sorting = following.get(self._sorting or ("", False), (heading, False))
        self._figures.order = self._order()
        self._arrange()

    def _order(self) -> Vector:
        figures = self._figures
        if self._sorting is None or self._sorting[0] not in figures.headings:
            return np.arange(len(figures.names))
        heading, descends = self._sorting
        if heading == TERM:
            return np.array(
                sorted(range(len(figures.names)), key=lambda j: figures.names[j].casefold(), reverse=descends)
            )
        return np.argsort(figures.columns[heading] * (-1 if descends else 1), kind="stable")  # blanks come last

    def _arrange(self) -> None:
        figures, header = self._figures, self.horizontalHeader()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 3)
        widths = self._fitted_widths() if figures.headings else {}
        for column, heading in enumerate(figures.headings):
            self.setColumnHidden(column, heading not in widths)
            if heading in widths:
                self.setColumnWidth(column, widths[heading])
        is_sorted = self._sorting is not None and self._sorting[0] in figures.headings
        header.setSortIndicatorShown(is_sorted)
        if self._sorting and is_sorted:
            direction = Qt.SortOrder.DescendingOrder if self._sorting[1] else Qt.SortOrder.AscendingOrder
            header.setSortIndicator(figures.headings.index(self._sorting[0]), direction)
        if self._picked in figures.names:
            self.selectRow(int(np.argmax(figures.order == figures.names.index(self._picked))))
        else:
            self.clearSelection()
        self.viewport().update()

    def _fitted_widths(self) -> dict[str, int]:
        """Take groups of figures while they fit, and share out the room that is left."""
        figures, metrics, room = self._figures, self.fontMetrics(), self.viewport().width()
        name_width = self._width(TERM, sorted(figures.names, key=len)[-3:])
        widths = {TERM: min(name_width, max(int(0.45 * room), 5 * metrics.height()))}
        for group in KEPT_FIRST:
            more = {name: self._width(name, self._longest(name)) for name in group if name in figures.columns}
            if sum((widths | more).values()) <= room or len(widths) == 1:
                widths |= more
        widths[TERM] = max(min(name_width, room - sum(widths.values()) + widths[TERM]), 10)
        spare = min(max(room - sum(widths.values()), 0) // len(widths), 2 * metrics.height())
        return {name: width + spare for name, width in widths.items()}

    def _longest(self, heading: str) -> list[str]:
        """Of a long column, spell only a few figures from each end of its sizes and from between."""
        values = self._figures.columns[heading]
        ranked = values[np.argsort(np.nan_to_num(np.abs(values), nan=1.0))]
        some = np.concatenate([ranked[:5], ranked[5 : -5 : len(ranked) // 20 + 1], ranked[-5:]])
        return [spelled(heading, value) for value in some]

    def _width(self, heading: str, texts: list[str]) -> int:
        metrics = self.fontMetrics()
        arrow = metrics.height() if self._sorting and self._sorting[0] == heading else 0
        widest = max(metrics.horizontalAdvance(heading) + arrow, *map(metrics.horizontalAdvance, texts))
        return widest + max(metrics.height() * 2 // 3, 10)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()
        if self._picked:
            self.scrollTo(self.currentIndex())

    def event(self, event: QEvent) -> bool:
        """The window has its own uses for these keys."""
        is_override = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and self._takes(event):
            event.accept()
            return True
        return super().event(event)

    def _takes(self, event: QKeyEvent) -> bool:
        closes = event.key() == Qt.Key.Key_Escape and bool(self._picked)
        return closes or event.matches(QKeySequence.StandardKey.Copy) or event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() == Qt.Key.Key_Escape and self._picked:
            self.picked.emit(None)
        else:
            super().keyPressEvent(event)
            rows = self.selectionModel().selectedIndexes()
            if rows and self._name(rows[0]) != self._picked:
                self.picked.emit(self._name(rows[0]))
