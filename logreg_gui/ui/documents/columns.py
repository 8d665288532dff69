"""The one place to correct what was guessed about a table: its header, and each column's role, kind and codes."""

import csv
from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialogButtonBox, QGridLayout, QLineEdit, QWidget

from logreg_gui.data.reading.recoding import missing_codes
from logreg_gui.data.table import Column, Table
from logreg_gui.limits import MAX_WEIGHTS, InputError, counted
from logreg_gui.scene.choices import ROLES, Choices
from logreg_gui.scene.framing import framed
from logreg_gui.scene.scene import Data, Scene
from logreg_gui.ui.documents.column_list import ColumnList
from logreg_gui.ui.documents.terms import TermsEditor
from logreg_gui.ui.pictures.catalogue import draw
from logreg_gui.ui.plotting.picture import message
from logreg_gui.ui.plotting.plot import Plot
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme
from logreg_gui.ui.widgets.basic import Caption, Combo, box, explain, label
from logreg_gui.ui.widgets.dialog import Dialog
from logreg_gui.ui.widgets.text_table import TextTable

PREVIEW_ROWS, PREVIEW_COLUMNS, PLOTTED_ROWS = 60, 30, 1_500
HEADER_ROWS = 50  # offered


class ColumnsDialog(Dialog):
    """`accept` gets the chosen data and its positive class."""

    def __init__(
        self, parent: QWidget, theme: Theme, choices: Choices, accept: Callable[[Data, str | None], None]
    ) -> None:
        super().__init__(parent, f"Columns of {choices.title}")
        self._choices, self._theme = choices, theme
        self._data: Data | None = None
        self._previewed: tuple[Table, int] | None = None
        self._lay_out()
        self.search.textChanged.connect(self.columns.show_only)
        self.columns.lines.ticked.connect(self._tick)
        self.columns.selectionModel().selectionChanged.connect(self._show_picked)
        self.role.on_choice(self._assign)
        self.kind.on_choice(lambda as_categories: self._recode(as_categories, None))
        self.codes.editingFinished.connect(self._set_codes)
        self.level.on_choice(self._set_level)
        self.terms.changed.connect(self._update)
        self.plot.resized.connect(self._plot)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: self._data and accept(self._data, choices.positive_among(self._classes())))
        self.preview.ensurePolished()
        self._update()
        self.columns.pick([*self.columns.lines.marked, *choices.having("target"), choices.table.names[-1]][0])
        self.columns.setFocus()

    def _lay_out(self) -> None:
        self.sheet, self.header, self.search = Combo(), Combo(), QLineEdit(placeholderText="Find a column")
        self.role, self.kind, self.codes, self.level = Combo(), Combo(), QLineEdit(), Combo()
        self.columns, self.terms = ColumnList(self._choices, self._theme), TermsEditor(self._choices.terms)
        self.preview, self.plot = TextTable("Preview"), Plot("Preview plot")
        self.about, self.notes, self.status = Caption(2), Caption(2), Caption(2)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.setStyleSheet(f":disabled {{ background: {self._theme.faint}; color: {self._theme.muted}; }}")
        explain(self.sheet, "Sheet", "The sheet of the workbook to read")
        explain(self.header, "Header", "The row that names the columns. Choosing one reads the file again.")
        explain(self.search, "Find a column", "List only the columns whose name has this in it")
        explain(self.role, "Role", "A count says how many cases a line is. Beside trials, the target is the successes.")
        explain(self.kind, "Kind", "Numbers share one weight; each level of categories has its own")
        explain(
            self.codes, "Missing codes", "What means “missing”, with commas between. Remove one to keep it as a value."
        )
        explain(
            self.level,
            "Level",
            "Of the target, the class that is modelled. Of an input, the level that others are compared with.",
        )
        self._sheet_label, self._header_label, self._level_label = label("Sheet"), label("Header"), label()
        for widget in self._sheet_label, self.sheet, self._header_label, self.header:
            widget.hide()
        self.sheet.setMinimumContentsLength(16)
        self.header.setMinimumContentsLength(7)
        form = QGridLayout()
        form.setVerticalSpacing(2)
        titles = label("Role"), label("Kind"), label("Missing codes"), self._level_label
        for position, field in enumerate((self.role, self.kind, self.codes, self.level)):
            form.addWidget(titles[position], 0, position)
            form.addWidget(field, 1, position)
            form.setColumnStretch(position, 1)
        top = box(self._sheet_label, self.sheet, self._header_label, self.header, None, self.search, spacing=8)
        left = box(top, self.columns, form, self.about, down=True, spacing=6)
        right = box(self.plot, label("Terms"), self.terms, down=True, spacing=6)
        right.setStretch(0, 1)
        middle = box(left, right, spacing=14)
        middle.setStretch(0, 5)
        middle.setStretch(1, 4)
        self.column.addLayout(middle, 7)
        self.column.addWidget(self.preview, 2)
        self.column.addWidget(self.notes)
        self.column.addLayout(bottom := box(self.status, self.buttons, spacing=14))
        bottom.setStretch(0, 1)
        self.notes.say(" ".join(self._choices.table.notes))
        self.notes.setVisible(bool(self.notes.full))
        room = self.screen().availableGeometry()
        self.resize(min(1_120, room.width() - 40), min(700, room.height() - 70))

    def offer_sheets(self, names: Sequence[str], current: str | None, choose: Callable[[str], None]) -> None:
        for widget in self._sheet_label, self.sheet:
            widget.setVisible(len(names) > 1)
        self.sheet.setPlaceholderText("The first with a table")
        self.sheet.offer({name: name for name in names}, current)
        self.sheet.on_choice(choose)

    def offer_header(self, choose: Callable[[int], None]) -> None:
        current = self._choices.table.header_row
        for widget in self._header_label, self.header:
            widget.setVisible(current is not None)
        rows = range(1, (current or 0) + HEADER_ROWS)
        self.header.offer({0: "None", **{row: f"Row {row}" for row in rows}}, current)
        self.header.on_choice(choose)

    def say(self, text: str, is_cause: bool) -> None:
        self.status.say(text)
        self.status.setStyleSheet(f"color: {self._theme.warning if is_cause else self._theme.ink}")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a field ends the typing, not the dialog."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_enter and isinstance(self.focusWidget(), QLineEdit)):
            super().keyPressEvent(event)

    def _tick(self, name: str, is_ticked: bool) -> None:
        self._choices.assign([name], "input" if is_ticked else "unused")
        self._update()

    def _assign(self, role: str) -> None:
        self._choices.assign(self.columns.picked, role)
        self._update()

    def _set_codes(self) -> None:
        if self.codes.isModified():
            self.codes.setModified(False)
            typed = next(csv.reader([" ".join(self.codes.text().splitlines())], skipinitialspace=True))
            self._recode(None, [code.strip() for code in typed if code.strip()])

    def _recode(self, as_categories: bool | None, codes: list[str] | None) -> None:
        try:
            self._choices.recode(set(self.columns.picked), as_categories, codes)
        except InputError as error:
            self._show_picked()
            self.say(str(error), is_cause=True)
        else:
            self._update()

    def _set_level(self, level: str) -> None:
        [name] = self.columns.picked
        if self._choices.roles[name] == "target":
            self._choices.positive = level
        else:
            self._choices.references[name] = level
        self._update()

    def _classes(self) -> tuple[str, ...]:
        return self._data.table[self._data.target].occurring if self._data else ()

    def _update(self) -> None:
        choices, marked = self._choices, []
        self.terms.offer(choices.table, choices.having("input"))
        choices.terms = self.terms.terms
        try:
            self._data = choices.data()
            self.say(rows_in_use(self._data), is_cause=False)
        except InputError as error:
            self._data = None
            self.say(str(error), is_cause=True)
            marked = [name for name in choices.table.names if repr(name) in str(error).partition(": ")[0]]
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(self._data is not None)
        self.columns.refresh(marked)
        self._show_picked()
        self._plot()

    def _show_picked(self) -> None:
        choices, names = self._choices, self.columns.picked
        columns = [choices.table[name] for name in names]
        for widget in self.role, self.kind, self.codes:
            widget.setEnabled(bool(names))
        roles = {choices.roles.get(name, "unused") for name in names}
        offered = ROLES if len(names) == 1 else ("input", "unused")
        self.role.offer({role: ROLES[role] for role in offered}, next(iter(roles)) if len(roles) == 1 else None)
        kinds = {column.levels is not None for column in columns}
        values = "Dates" if columns and all(column.is_date for column in columns) else "Numbers"
        self.kind.offer({False: values, True: "Categories"}, kinds.pop() if len(kinds) == 1 else None)
        codes = dict.fromkeys(code for column in columns for code in missing_codes(column))
        self.codes.setText(", ".join(f'"{code}"' if "," in code else code for code in codes))
        levels: Sequence[str] = ()
        level, is_target = None, roles == {"target"}
        if is_target and len(self._classes()) == 2:
            levels, level = self._classes(), choices.positive_among(self._classes())
        elif roles == {"input"} and len(names) == 1 and 0 < len(columns[0].levels or ()) <= MAX_WEIGHTS:
            levels = columns[0].occurring
            level = choices.references.get(names[0]) if choices.references.get(names[0]) in levels else None
        self._level_label.setText("Positive class" if is_target else "Reference level")
        self.level.offer({name: name for name in levels}, level or next(iter(levels), None))
        self.level.setEnabled(bool(levels))
        self.about.say(choices.remark(names[0]) if len(names) == 1 else f"{len(names):,} columns are picked.")
        self._show_cells(choices.table.names.index(names[0]) if names else 0)

    def _show_cells(self, position: int) -> None:
        """Show the first rows of the columns around one."""
        table = self._choices.table
        first = min(position - position % PREVIEW_COLUMNS, max(len(table.columns) - PREVIEW_COLUMNS, 0))
        if self._previewed != (table, first):
            self._previewed = table, first
            shown = table.columns[first : first + PREVIEW_COLUMNS]
            cells = [[column.name, *_first_cells(column, table)] for column in shown]
            self.preview.display(list(map(list, zip(*cells))))
        self.preview.scrollTo(self.preview.model().index(0, position - first))

    def _plot(self) -> None:
        if (data := self._data) is None:
            self.plot.display(message("No preview", self._theme), self._theme)
            return
        # The plot shows two inputs. A few more make it say that it is a slice.
        inputs, rows = data.inputs[:6], np.arange(0, len(data.table), len(data.table) // PLOTTED_ROWS | 1)
        names = (*inputs, data.target, *filter(None, [data.counts]))
        some = Table(tuple(data.table[name] for name in names), data.table.ids).take(rows)
        some = some.take(some.complete_rows(inputs))
        scene = framed(Scene(replace(data, table=some, original=some, inputs=inputs, terms=(), references=())))
        draw(self.plot, "preview", ViewState(scene, None, self._theme, for_export=True))


def _first_cells(column: Column, table: Table) -> list[str]:
    """A cell that has no value shows what stood in it, in brackets."""
    stood = {}
    if gaps := column.gaps:
        stood = {row: f"[{gaps.texts[code]}]" for row, code in zip(gaps.ids[:PREVIEW_ROWS], gaps.codes)}
    return [column.brief(value) or stood.get(row, "") for row, value in zip(table.ids[:PREVIEW_ROWS], column.values)]


def rows_in_use(data: Data) -> str:
    """Count as the file does, in which a line of successes and trials is one row."""
    table, names = data.table, (data.target, *data.inputs, *filter(None, [data.counts]))
    is_complete, step = table.complete_rows(names), 2 if data.grouping else 1
    missing = np.flatnonzero(~is_complete[::step])
    is_used = is_complete & data.kept
    used = f"{counted(int(np.count_nonzero(is_used[::step])), 'row')} will be used"
    used += "." if data.row_counts is None else f", for {counted(int(data.row_counts[is_used].sum()), 'case')}."
    if not len(missing):
        return used
    gappy = [name for name in names if table[name].has_missing]
    columns = ", ".join(gappy[:8]) + (", …" if len(gappy) > 8 else "")
    rows = ", ".join(str(row // step + 1) for row in table.ids[::step][missing[:8]]) + (
        ", …" if len(missing) > 8 else ""
    )
    return f"{used} Left out for a missing value in {columns}: {counted(len(missing), 'data row')} ({rows})."
