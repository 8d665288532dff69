"""What the rows that were left out did to the fit, and the way to put them back."""

import numpy as np
from PySide6.QtWidgets import QWidget

from logreg_gui.analysis.derived import WITH_ALL_ROWS
from logreg_gui.analysis.influence import largest_changes
from logreg_gui.limits import counted
from logreg_gui.scene import rows
from logreg_gui.scene.scene import Data
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.widgets.basic import Button, Caption, box

MOST_NAMED = 3


def _subject(data: Data) -> str:
    numbers = list(dict.fromkeys(rows.row_number(data, each) for each in data.left_out[: 2 * MOST_NAMED + 1]))
    if len(numbers) > MOST_NAMED or "" in numbers:
        return counted(len(np.unique(rows.line_numbers(data)[~data.kept])), "row")
    return f"{'row' if len(numbers) == 1 else 'rows'} {', '.join(numbers)}"


def effect(state: ViewState) -> str:
    without, model = f"Without {_subject(state.scene.data)}", state.model
    whole, optimum = (state.shown.get(WITH_ALL_ROWS), state.shown.optimum) if model else (None, None)
    if model is None or whole is None or optimum is None:
        return f"{without}."
    if optimum.separation:
        return f"{without}, the classes separate{' still' if whole.optimum.separation else ''}: no finite fit exists."
    if whole.optimum.separation:
        return f"{without}. With all rows the classes separate, so there is no finite fit to compare with."
    changes = largest_changes(whole, model, optimum)[:MOST_NAMED]
    spelled = ", ".join(f"{name} " + f"{before:.3g} → {after:.3g}".replace("-", "−") for name, before, after in changes)
    return f"{without}, the optimum moves: {spelled}." if changes else f"{without}."


class LeftOutStrip(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.effect, self._said_of = Caption(2, wraps=False), object()
        self.effect.setObjectName("question")
        back = Button("Put them back", "Fit with all rows again", lambda: session.edit("Put rows back", rows.put_back))
        layout = box(self.effect, back)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        session.redrawn.connect(self._show)

    def _show(self, state: ViewState) -> None:
        data = state.scene.data
        self.setVisible(bool(data.left_out))
        if not data.left_out:
            return
        subject = data, state.model, state.model and _optima(state)
        if subject != self._said_of:
            self._said_of = subject
            self.effect.say(effect(state))


def _optima(state: ViewState) -> object:
    return state.shown.optimum, state.shown.get(WITH_ALL_ROWS)
