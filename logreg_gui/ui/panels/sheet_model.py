"""The data sheet's cells: the table's columns and the fit's, in any order of rows. Nothing is kept for each cell."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt

from logreg_gui.analysis.influence import Diagnostics
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.probe import spelled_probability
from logreg_gui.analysis.spots import Ids
from logreg_gui.data.table import Column, Table
from logreg_gui.engine.arrays import Indices, Vector
from logreg_gui.limits import InputError
from logreg_gui.scene.rows import row_number, set_cell
from logreg_gui.scene.scene import Data
from logreg_gui.ui.controls.fields import parse_value
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.widgets.basic import shortened, tooltip
from logreg_gui.ui.widgets.text_table import ROOT, Index

Role = Qt.ItemDataRole
OF_THE_FIT = {
    "probability": "The optimum's probability of the positive class, or with more classes of the row's own.",
    "residual": "The deviance residual. Beyond about ±2, the model did not expect this outcome.",
    "leverage": "How unusual the row's inputs are, weighted by how uncertain its outcome is.",
    "Cook's D": "Cook's distance: about how far the estimates would move without this row.",
}


@dataclass(frozen=True, eq=False)
class SheetColumn:
    title: str
    tip: str
    values: Vector | None  # by the table's rows
    source: Column | None = None  # the table's column, if it is one


def holds(ids: Ids | Sequence[int], wanted: int) -> bool:
    """The ids ascend."""
    position = bisect_left(ids, wanted)
    return bool(position < len(ids) and ids[position] == wanted)


def _own_probability(found: Diagnostics, model: Model, target: Column) -> Vector:
    if model.binary:
        return found.probabilities[model.likelihood.outputs[0]]
    chances = np.full(len(target.values), np.nan)
    for label, of_class in zip(model.dataset.classes, found.probabilities):
        np.copyto(chances, of_class, where=target.values == label)
    return chances


class SheetModel(QAbstractTableModel):
    """The row's number, its outcome and the fit's figures come first, so that many inputs do not hide them."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._data = session, session.scene.data
        self._found: Diagnostics | None = None
        self._order: Indices | None = None  # the table's row on each line
        self.columns: list[SheetColumn] = []

    def is_left_out(self, row: int) -> bool:
        return holds(self._data.left_out, int(self.table.ids[row]))

    @property
    def table(self) -> Table:
        return self._data.table

    def show(self, data: Data, found: Diagnostics | None, model: Model | None) -> None:
        """While an edit is being fitted, the old figures stay, provided that the rows are the same."""
        if self.columns and data is self._data and found is self._found:
            return
        columns = self._columns(data, found if found and found.table.ids is data.table.ids else None, model)
        same_rows = data.table.ids is self.table.ids
        if same_rows and [c.source and c.title for c in columns] == [c.source and c.title for c in self.columns]:
            self._data, self._found, self.columns = data, found, columns
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns) - 1)
            return
        self.beginResetModel()
        if self._order is not None and not same_rows:
            self._order = _carried_over(self._order, self.table, data.table)
        self._data, self._found, self.columns = data, found, columns
        self.endResetModel()

    @staticmethod
    def _columns(data: Data, found: Diagnostics | None, model: Model | None) -> list[SheetColumn]:
        table, titles, figures = data.table, list(OF_THE_FIT), [None, None, None, None]
        if found and model:
            titles[0] = f"P({shortened(model.output_names[0], 12)})" if model.binary else "P(own class)"
            figures = [_own_probability(found, model, table[data.target]), found.residuals, found.leverage, found.cook]  # type: ignore[list-item]
        first = [name for name in (data.target, data.counts) if name]
        names = dict.fromkeys((*first, *data.inputs, *table.names))
        own = [SheetColumn(name, name, table[name].values, table[name]) for name in names]
        fitted = map(SheetColumn, titles, OF_THE_FIT.values(), figures)
        number = SheetColumn("Row", "The row's number among the file's data, counted from under the header.", table.ids)
        return [number, *own[: len(first)], *fitted, *own[len(first) :]]

    def order_by(self, order: Indices | None) -> None:
        self._order = order

    def row_on(self, line: int) -> int:
        return line if self._order is None else int(self._order[line])

    def ids_on(self, lines: slice) -> Ids:
        return self.table.ids[lines if self._order is None else self._order[lines]]

    def first_line_of(self, ids: Ids) -> int | None:
        chosen = np.zeros(len(self.table), dtype=bool)
        chosen[self.table.positions(ids)] = True
        return int((chosen if self._order is None else chosen[self._order]).argmax()) if chosen.any() else None

    def text(self, row: int, column: SheetColumn, exact: bool = False) -> str:
        if column.values is None:
            return ""
        value = column.values[row]
        if column.values is self.table.ids:
            return row_number(self._data, int(value)) or "new"
        if column.source:
            return column.source.text(value) if exact else column.source.brief(value, 7)[:200]
        if np.isnan(value) or exact:
            return "" if np.isnan(value) else repr(float(value))
        if column.tip == OF_THE_FIT["probability"]:
            return spelled_probability(value)
        return f"{value:.3f}" if 0.01 <= abs(value) < 1000 else f"{value + 0.0:.2g}"  # adding 0 turns −0 into 0

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.table)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return EDITABLE if index.isValid() and self.columns[index.column()].source else READ_ONLY

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in TEXT_ROLES:
            return None
        return self.text(self.row_on(index.row()), self.columns[index.column()], exact=role == Role.EditRole)

    def setData(self, index: Index, text: Any, role: int = 0) -> bool:
        column, row = self.columns[index.column()].source, self.row_on(index.row())
        if column is None or text == column.text(column.values[row]) or self._data is not self._session.scene.data:
            return False
        try:
            value = parse_value(column, text)
        except InputError as error:
            self._session.refused.emit(str(error))
            return False
        self._session.edit("Edit cell", partial(set_cell, row=row, name=column.name, value=value))
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        if role == Role.DisplayRole:
            return shortened(" ".join(self.columns[section].title.split()), 60)
        return tooltip(self.columns[section].tip) if role == Role.ToolTipRole else None


READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
EDITABLE = READ_ONLY | Qt.ItemFlag.ItemIsEditable
TEXT_ROLES = {int(Role.DisplayRole), int(Role.EditRole)}


def sorted_rows(column: SheetColumn, descending: bool) -> Indices | None:
    """Ties keep the file's order, and empty cells come last. Any thread may call it."""
    values = column.values
    if values is None:
        return None
    if column.source and column.source.levels:
        values = column.source.as_numbers().values
    return np.argsort(-values if descending else values, kind="stable")


def _carried_over(order: Indices, old: Table, new: Table) -> Indices:
    """Keep the order of the rows that remain. Other rows come last."""
    was_there, remains = np.isin(new.ids, old.ids), np.isin(old.ids, new.ids)
    position = np.full(len(old), -1)
    position[remains] = np.flatnonzero(was_there)
    return np.append(position[order][remains[order]], np.flatnonzero(~was_there))
