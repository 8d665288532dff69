"""Chooses a model's terms by point and click: powers, logarithms, roots and products of the inputs."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QListView, QListWidget, QWidget

from logreg_gui.data.table import Table
from logreg_gui.scene.scene import Factor, Term
from logreg_gui.scene.terms import columns_of, plain_terms, spelled, term_fault
from logreg_gui.ui.widgets.basic import Button, Combo, box, explain, label, shortened

CHIPS = """
QListView::item { border: 1px solid palette(mid); border-radius: 5px; padding: 0 3px; }
QListView::item:selected { background: palette(highlight); color: palette(highlighted-text); }
"""
SHAPES = {
    "x": Factor(""),
    "x²": Factor("", power=2),
    "x³": Factor("", power=3),
    "x⁴": Factor("", power=4),
    "1/x": Factor("", power=-1),
    "log(x)": Factor("", "log"),
    "√x": Factor("", "sqrt"),
}


class TermsEditor(QWidget):
    """Tell it the inputs with `offer`, whenever they change, and give its `terms` to `sources.table_data`."""

    changed = Signal()

    def __init__(self, terms: Sequence[Term] = ()) -> None:
        super().__init__()
        self._terms, self._inputs = list(terms), columns_of(terms)
        self._table: Table | None = None
        self._list = QListWidget()
        self._list.setFlow(QListView.Flow.LeftToRight)
        self._list.setWrapping(True)
        self._list.setSpacing(3)
        self._list.setResizeMode(QListView.ResizeMode.Adjust)
        self._list.setLayoutMode(QListView.LayoutMode.Batched)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setStyleSheet(CHIPS)
        explain(self._list, "Terms", "The model is a weighted sum of these. Pick one to remove it.")
        self._shape, self._column, self._times = Combo(), Combo(), Combo()
        explain(self._shape, "Shape", "A power, the natural logarithm or the root, of the raw values.")
        explain(self._column, "Of the input", "The input that the new term is made of.")
        explain(self._times, "Times", "A product lets the effect of one input depend on another: an interaction.")
        self._add = Button("Add term", "Add this term to the model", self._add_term)
        self._remove = Button("Remove term", "Remove the picked term", self._remove_term, text="Remove")
        row = box(self._shape, label("of"), self._column, label("times"), self._times, self._add, self._remove)
        for combo in self._shape, self._column, self._times:
            row.setStretchFactor(combo, 1 if combo is self._shape else 3)
            combo.on_choice(lambda _: self._refresh_choices())
        self._list.itemSelectionChanged.connect(self._refresh_choices)
        for key in QKeySequence.StandardKey.Delete, QKeySequence(Qt.Key.Key_Backspace):
            QShortcut(key, self._list, self._remove_term, context=Qt.ShortcutContext.WidgetShortcut)
        self.setLayout(box(self._list, row, down=True))

    @property
    def terms(self) -> tuple[Term, ...]:
        """Empty while each input enters as it is."""
        return () if tuple(self._terms) == plain_terms(self._inputs) else tuple(self._terms)

    def offer(self, table: Table, inputs: Sequence[str]) -> None:
        """A new input enters as it is. A term goes with its input, or when that changes to categories."""
        was_plain, kept = not self.terms, set(inputs)
        terms = [term for term in self._terms if kept.issuperset(columns_of([term])) and not term_fault(term, table)]
        used = set(columns_of(terms))
        terms += plain_terms(name for name in inputs if name not in used)
        self._terms = list(plain_terms(inputs)) if was_plain else terms
        self._table, self._inputs = table, tuple(inputs)
        self._refresh()

    def _new_term(self) -> Term | None:
        if self._column.chosen is None:
            return None
        shape = SHAPES[self._shape.chosen]
        first = Factor(self._column.chosen, shape.function, shape.power)
        other = self._times.chosen
        return (first, *other) if other else (first,)

    def _add_term(self) -> None:
        if term := self._new_term():
            self._terms.append(term)
            self._refresh()
            self._list.scrollToBottom()
            self.changed.emit()

    def _remove_term(self) -> None:
        if self._remove.isEnabled():
            del self._terms[self._list.currentRow()]
            self._refresh()
            self.changed.emit()

    def _refresh(self) -> None:
        self._list.clear()
        self._list.addItems([shortened(" ".join(spelled(term).split()), 80) for term in self._terms])
        self._list.setFixedHeight(2 * self.fontMetrics().height() + 30)
        self._refresh_choices()

    def _refresh_choices(self) -> None:
        def offer(combo: Combo, options: dict[object, str], default: object) -> None:
            combo.offer(options, combo.chosen if combo.chosen in options else default)

        offer(self._column, {name: name for name in self._inputs}, next(iter(self._inputs), None))
        column = self._column.chosen
        is_number = self._table is not None and column is not None and self._table[column].levels is None
        offer(self._shape, {name: name for name in (SHAPES if is_number else ["x"])}, "x")
        partners = dict.fromkeys([*plain_terms(self._inputs), *self._terms])
        offer(self._times, {(): "nothing"} | {term: spelled(term) for term in partners}, ())
        obstacle = self._obstacle(self._new_term())
        self._add.setEnabled(not obstacle)
        self._add.set_tip(obstacle or "Add this term to the model")
        row = self._list.currentRow() if self._list.selectedItems() else -1
        is_needed = len(columns_of(self._terms[:row] + self._terms[row + 1 :])) < len(self._inputs)
        self._remove.setEnabled(row >= 0 and not is_needed)
        self._remove.set_tip("Pick a term to remove it. An input keeps at least one term, until it is set to unused.")

    def _obstacle(self, term: Term | None) -> str | None:
        if term is None or self._table is None:
            return "Choose an input first."
        if any(set(term) == set(other) for other in self._terms):
            return f"The model has {spelled(term)} already."
        return term_fault(term, self._table)
