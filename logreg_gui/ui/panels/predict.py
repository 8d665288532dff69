"""The Predict dialog."""

import numpy as np
from PySide6.QtWidgets import QFormLayout, QLineEdit, QScrollArea, QWidget

from logreg_gui.data.table import EPOCH, Column
from logreg_gui.ui.controls.fields import WITHOUT_COMMA, parse_number
from logreg_gui.ui.panels.readout import probability_lines
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.widgets.basic import Combo, holder, label
from logreg_gui.ui.widgets.dialog import Dialog


class PredictDialog(Dialog):
    """Type the inputs, and read the probabilities. They follow the fit live."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Predict")
        self._session, data = session, session.scene.data
        self._columns = [data.table[name] for name in data.inputs]
        self.entries: list[QLineEdit | Combo] = []
        form, scroll, self.answer = QFormLayout(), QScrollArea(widgetResizable=True), label(kind="headline", wrap=True)
        for column in self._columns:
            entry: QLineEdit | Combo
            if column.levels:
                entry = Combo()
                entry.offer(dict(enumerate(column.levels)), int(column.typical))
                entry.activated.connect(lambda: session.redraw())
            else:
                entry = QLineEdit(column.brief(column.typical))
                entry.textChanged.connect(lambda: session.redraw())
            entry.setAccessibleName(column.name)
            form.addRow(label(column.name[:40]), entry)
            self.entries.append(entry)
        scroll.setWidget(holder(form))
        self.column.addWidget(scroll, 1)
        self.column.addWidget(self.answer)
        self.resize(380, min(150 + 36 * len(self.entries), 560))
        session.redrawn.connect(self._predict)
        session.redraw()

    def _predict(self, state: ViewState) -> None:
        data = state.scene.data
        if [_meaning(data.table[name]) for name in data.inputs] != list(map(_meaning, self._columns)):
            self.close()  # its lists and numbers belong to other data
        elif state.model is None:
            self.answer.setText("There is no fit yet.")
        else:
            values = {column.name: _entered(column, entry) for column, entry in zip(self._columns, self.entries)}
            if unread := [name for name, value in values.items() if value is None]:
                self.answer.setText(f"Cannot read the value of {unread[0]}." + WITHOUT_COMMA)
            elif unseen := [
                n for n, c in state.model.dataset.codings.items() if c.levels is not None and values[n] not in c.levels
            ]:
                self.answer.setText(f"No usable row has this {unseen[0]}, so the model knows nothing of it.")
            else:
                coded = state.model.dataset.encode({name: np.array([value]) for name, value in values.items()})
                self.answer.setText("\n".join(probability_lines(state, coded)))


def _meaning(column: Column) -> object:
    return column.name, column.levels, column.is_date


def _entered(column: Column, entry: QLineEdit | Combo) -> float | None:
    if isinstance(entry, Combo):
        return entry.currentIndex()
    if not column.is_date:
        return parse_number(entry.text())
    try:
        return (EPOCH.fromisoformat(entry.text().strip()) - EPOCH).total_seconds() / 86_400
    except (ValueError, TypeError):
        return None
