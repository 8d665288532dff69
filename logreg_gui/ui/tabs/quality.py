"""The Quality tab: scores, ROC, calibration and margins."""

from PySide6.QtWidgets import QWidget

from logreg_gui.analysis.derived import QUALITY
from logreg_gui.analysis.results import Results
from logreg_gui.export.scores import SPLITS, confusion_rows, score_rows, scores_caption
from logreg_gui.ui.controls.fields import Choice
from logreg_gui.ui.controls.model import holdout_field
from logreg_gui.ui.panels.plot_card import LivePlot
from logreg_gui.ui.pictures.waiting import QUESTION_OPEN
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.tabs.page import Page
from logreg_gui.ui.widgets.basic import Caption, box
from logreg_gui.ui.widgets.large_table import LargeTable
from logreg_gui.ui.widgets.text_table import TextTable


def _by_split(rows: list[list[str]]) -> list[list[str]]:
    """Give the training and the test scores a row each, so that the table is narrow enough for large type."""
    models, splits = rows[1:], SPLITS[: len(rows[0]) // 2]
    narrow = [["", "right", "loss"]]
    for name, *figures in models:
        for k, split in enumerate(splits):
            said = [name] if len(models) > 1 else []
            if len(splits) > 1:
                said.append(split)
            narrow.append([", ".join(said), *figures[k :: len(splits)]])
    return narrow


class QualityPage(Page):
    VIEWS = (("scores", "Scores"), ("roc", "ROC"), ("calibration", "Calibration"), ("margins", "Margins"))

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.scores, self.confusion, self.caption = TextTable("Scores"), TextTable("Confusion matrix"), Caption(1)
        self.large_scores, self.large_confusion = (
            LargeTable("Scores"),
            LargeTable("Confusion matrix", marks_diagonal=True),
        )
        self.plot = LivePlot(session, "roc", "Quality", self.caption)
        self.fields = [
            Choice(session, "Show", "Ways to judge the fit.", "look.quality", dict(self.VIEWS), named=False),
            holdout_field(session),
        ]
        self.result, self.figures = QUALITY, [self.scores, self.confusion, self.large_scores, self.large_confusion]
        parts: tuple[QWidget, ...] = *self.figures, self.plot
        self.lay_out(*parts, self.caption, box(*self.fields, spacing=8), grow=parts)

    def display(self, state: ViewState, results: Results | None) -> None:
        shown, quality = state.scene.look.quality, results and results.get(QUALITY)
        self.plot.setVisible(shown != "scores")
        for table in self.figures:
            table.setVisible(shown == "scores" and isinstance(table, LargeTable) == state.theme.presenting)
        if shown != "scores":
            self.plot.name = shown
            self.plot.show_state(state)
        elif quality and state.model:
            rows = score_rows(quality)
            self.scores.display(rows)
            self.scores.setMaximumHeight(state.theme.px(19) * (len(rows) + 1))
            self.confusion.display(confusion_rows(quality, state.model.dataset.class_names))
            self.large_scores.display(_by_split(rows), state.theme)
            self.large_confusion.display(self.confusion.rows, state.theme)
            self.caption.say(scores_caption(quality))
        else:
            self.scores.display([[]])
            self.confusion.display([[]])
            self.large_scores.display([[]], state.theme)
            self.large_confusion.display([[]], state.theme)
            self.caption.say(QUESTION_OPEN if state.concealed else "")
