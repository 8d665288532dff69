"""How the model does on a second file."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from logreg_gui.analysis.scoring import Scored
from logreg_gui.export.scored import confusion, figures
from logreg_gui.ui.widgets.basic import Button, box, label
from logreg_gui.ui.widgets.dialog import Dialog
from logreg_gui.ui.widgets.text_table import TextTable


class ScoredDialog(Dialog):
    def __init__(self, parent: QWidget, name: str, scored: Scored, save: Callable[[], None]) -> None:
        super().__init__(parent, f"Scores on {name}")
        self.figures, self.notes = TextTable("Scores of the file"), label(" ".join(scored.notes), wrap=True)
        tables = [(self.figures, [["", "the optimum"], *figures(scored)])]
        if scored.scores:
            tables.append((TextTable("Confusion matrix of the file"), confusion(scored)))
        for table, rows in tables:
            self.column.addWidget(table, len(rows))
            table.display(rows)
        saving = Button("Save probabilities…", "Write the file's rows with their probabilities, as CSV", save)
        saving.setObjectName("remedy")
        self.column.addWidget(self.notes)
        self.column.addLayout(box(None, saving))
        self.resize(420, 120 + 21 * sum(len(rows) for _, rows in tables))
