"""The Quality tab: scores, ROC, calibration and margins."""

import numpy as np

from logreg_gui.analysis.derived import QUALITY
from logreg_gui.analysis.results import Results
from logreg_gui.ui.controls.fields import Choice
from logreg_gui.ui.controls.model import holdout_field
from logreg_gui.ui.panels.plot_card import LivePlot
from logreg_gui.ui.pictures.surface import QUESTION_OPEN
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.tabs.page import Page
from logreg_gui.ui.widgets.basic import Caption, box
from logreg_gui.ui.widgets.text_table import TextTable


class QualityPage(Page):
    VIEWS = (("scores", "Scores"), ("roc", "ROC"), ("calibration", "Calibration"), ("margins", "Margins"))

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.scores, self.confusion, self.caption = TextTable("Scores"), TextTable("Confusion matrix"), Caption(1)
        self.plot = LivePlot(session, "roc", "Quality", self.caption)
        self.fields = [
            Choice(session, "Show", "Ways to judge the fit.", "look.quality", dict(self.VIEWS), named=False),
            holdout_field(session),
        ]
        self.result, self.figures = QUALITY, [self.scores, self.confusion]
        parts = self.scores, self.confusion, self.plot
        self.lay_out(*parts, self.caption, box(*self.fields, spacing=8), grow=parts)

    def display(self, state: ViewState, results: Results | None) -> None:
        shown, quality = state.scene.look.quality, results and results.get(QUALITY)
        for widget in self.scores, self.confusion, self.plot:
            widget.setVisible((widget is self.plot) == (shown != "scores"))
        if shown != "scores":
            self.plot.name = shown
            self.plot.show_state(state)
        elif quality and state.model:
            own, names = quality.scores["Logistic"], state.model.dataset.class_names
            splits = ("train", "test")[: len(own)]
            rows = [
                [
                    name,
                    *(f"{s.accuracy:.1%}" for s in scores),
                    *("–" if s.log_loss is None else f"{s.log_loss:.3g}" for s in scores),
                ]
                for name, scores in quality.scores.items()
            ]
            self.scores.display([["", *(f"{split} {what}" for what in ("right", "loss") for split in splits)], *rows])
            self.scores.setMaximumHeight(state.theme.px(19) * (len(rows) + 2))
            counts = np.char.mod("%d", own[-1].confusion).tolist()
            self.confusion.display(
                [
                    [f"{splits[-1]}: called", *(name[: max(40 // len(names), 3)] for name in names)],
                    *([f"truly {name}", *row] for name, row in zip(names, counts)),
                ]
            )
            self.caption.say("Loss is log loss per point." + (f" AUC {quality.roc[2]:.3f}." if quality.roc else ""))
        else:
            self.scores.display([[]])
            self.confusion.display([[]])
            self.caption.say(QUESTION_OPEN * state.concealed)
