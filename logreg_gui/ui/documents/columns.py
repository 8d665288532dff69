"""The dialog that previews a table and chooses its target and inputs."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace as replace_fields

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QFormLayout, QListWidget, QListWidgetItem, QWidget

from logreg_gui.data.guessing import guess_inputs, guess_positive, guess_target
from logreg_gui.data.table import Table
from logreg_gui.limits import MAX_WEIGHTS, InputError, counted
from logreg_gui.scene import sources
from logreg_gui.scene.scene import Data, Scene
from logreg_gui.ui.pictures.catalogue import draw
from logreg_gui.ui.plotting.picture import message
from logreg_gui.ui.plotting.plot import Plot
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme
from logreg_gui.ui.widgets.basic import Caption, Combo, box, explain, label
from logreg_gui.ui.widgets.dialog import Dialog
from logreg_gui.ui.widgets.text_table import TextTable

PREVIEW_ROWS, PREVIEW_COLUMNS, PLOTTED_ROWS = 100, 40, 1_500


class ColumnsDialog(Dialog):
    """`accept` gets the chosen data and its positive class."""

    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        table: Table,
        title: str,
        accept: Callable[[Data, str | None], None],
        current: Scene | None = None,
    ) -> None:
        super().__init__(parent, f"Columns of {title}")
        self._table, self._title, self._theme = table, title, theme
        self._categories: set[str] = set()
        if current:  # numbers that were made categories can be numbers again
            self._table = replace_fields(table, columns=tuple(column.as_numbers() for column in table.columns))
            self._categories = {c.name for c in table.columns if c.levels and not self._table[c.name].levels}
            self._categories.discard(current.data.target)
        self._data: Data | None = None
        self.sheet, self.target, self.positive, self.inputs = Combo(), Combo(), Combo(), QListWidget()
        self.as_categories, self.preview, self.plot = (
            QCheckBox("Treat as categories"),
            TextTable("Preview"),
            Plot("Preview plot"),
        )
        self.remarks, self.buttons = (
            Caption(4),
            QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel),
        )
        explain(self.target, "Target", "The column of classes to predict")
        explain(self.positive, "Positive class", "The class whose probability is modelled")
        explain(self.inputs, "Inputs", "Tick the columns to predict from. The first two are plotted.")
        explain(
            self.as_categories,
            "Treat as categories",
            "Give each value of the highlighted column of numbers its own weight",
        )
        self._form = QFormLayout()
        for name, widget in ("Sheet", self.sheet), ("Target", self.target), ("Positive", self.positive):
            self._form.addRow(name, widget)
        self._form.setRowVisible(self.sheet, False)
        choices = box(self._form, label("Inputs"), self.inputs, self.as_categories, down=True, spacing=6)
        self.column.addWidget(self.preview, 2)
        self.column.addLayout(middle := box(choices, self.plot, spacing=14), 3)
        middle.setStretch(0, 2)
        middle.setStretch(1, 3)
        self.column.addWidget(self.remarks)
        self.column.addWidget(self.buttons)
        self.resize(800, 640)

        target, inputs = (current.data.target, current.data.inputs) if current else _guesses(table)
        if current and current.positive:
            self.positive.offer({current.positive: current.positive}, current.positive)
        self.target.offer({name: name for name in table.names}, target)
        for position, name in enumerate(dict.fromkeys((*inputs, *table.names))):
            item = QListWidgetItem(name)
            item.setCheckState(Qt.CheckState.Checked if position < len(inputs) else Qt.CheckState.Unchecked)
            self.inputs.addItem(item)
        self.inputs.setUniformItemSizes(True)
        self.target.activated.connect(self._update)
        self.inputs.itemChanged.connect(self._update)
        self.inputs.currentItemChanged.connect(self._highlight)
        self.as_categories.clicked.connect(self._mark)
        self.plot.resized.connect(self._plot)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: self._data and accept(self._data, self.positive.chosen))
        self.preview.ensurePolished()
        shown = table.columns[:PREVIEW_COLUMNS]
        cells = [[column.name, *map(column.brief, column.values[:PREVIEW_ROWS])] for column in shown]
        if len(table.columns) > len(shown):
            cells.append([f"and {len(table.columns) - len(shown):,} more", *["…"] * PREVIEW_ROWS])
        self.preview.display(list(map(list, zip(*cells))))
        self._highlight()
        self._update()

    def offer_sheets(self, names: Sequence[str], current: str | None, choose: Callable[[str], None]) -> None:
        self._form.setRowVisible(self.sheet, len(names) > 1)
        self.sheet.setPlaceholderText("The first with a table")
        self.sheet.offer({name: name for name in names}, current)
        self.sheet.on_choice(choose)
        self.sheet.activated.connect(self.reject)

    def _highlight(self) -> None:
        item = self.inputs.currentItem()
        self.as_categories.setEnabled(item is not None and self._table[item.text()].levels is None)
        self.as_categories.setChecked(item is not None and item.text() in self._categories)

    def _mark(self) -> None:
        self._categories ^= {self.inputs.currentItem().text()}
        self._update()

    def _update(self) -> None:
        items = [self.inputs.item(k) for k in range(self.inputs.count())]
        target = self.target.chosen
        for item in items:
            item.setHidden(item.text() == target)
        inputs = [item.text() for item in items if item.checkState() == Qt.CheckState.Checked and item.text() != target]
        try:
            self._data = self._choose(inputs)
            classes = self._data.table[self._data.target].occurring
            classes = classes if len(classes) == 2 else ()
            positive = self.positive.chosen if self.positive.chosen in classes else classes and guess_positive(classes)
            self.positive.offer({name: name for name in classes}, positive)
            self._form.setRowVisible(self.positive, bool(classes))
            self.remarks.say(" ".join([left_out(self._data), *self._table.notes]))
        except InputError as error:
            self._data = None
            self.remarks.say(str(error))
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(self._data is not None)
        self._plot()

    def _choose(self, inputs: list[str]) -> Data:
        if not inputs or self.target.chosen is None:
            raise InputError("Choose a target, and tick at least one input.")
        table = self._table
        for name in self._categories:
            if len(np.unique(table[name].values)) > MAX_WEIGHTS:
                raise InputError(
                    f"Column {name!r} has too many values to be categories: the limit is {MAX_WEIGHTS:,} weights."
                )
            table = table.with_column(table[name].as_categories())
        return sources.table_data(table, self._title, self.target.chosen, inputs)

    def _plot(self) -> None:
        if (data := self._data) is None:
            self.plot.display(message("No preview", self._theme), self._theme)
            return
        # The plot shows two inputs. A few more make it say that it is a slice.
        inputs, rows = data.inputs[:6], np.arange(0, len(data.table), len(data.table) // PLOTTED_ROWS | 1)
        rows = rows[data.table.complete_rows(data.inputs)[rows]]
        some = Table(tuple(data.table[name] for name in (*inputs, data.target)), data.table.ids).take(rows)
        scene = sources.framed(Scene(replace(data, table=some, original=some, inputs=inputs)))
        draw(self.plot, "preview", ViewState(scene, None, self._theme, for_export=True))


def _guesses(table: Table) -> tuple[str | None, tuple[str, ...]]:
    target, inputs = None, tuple[str, ...]()
    with suppress(InputError):  # then the user chooses
        target = guess_target(table)
        inputs = guess_inputs(table, target)
    # Numbers first: the first two inputs are plotted.
    return target, tuple(sorted(inputs, key=lambda name: table[name].levels is not None))


def left_out(data: Data) -> str:
    table, names = data.table, (data.target, *data.inputs)
    missing = np.flatnonzero(~table.complete_rows(names))
    used = f"{counted(len(table) - len(missing), 'row')} will be used."
    if not len(missing):
        return used
    columns = ", ".join(name for name in names if table[name].has_missing)
    rows = ", ".join(str(row + 1) for row in table.ids[missing[:8]]) + ", …" * (len(missing) > 8)
    return f"{used} Left out for a missing value in {columns}: {counted(len(missing), 'data row')} ({rows})."
