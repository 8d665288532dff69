"""The Coefficients tab: the table, the odds ratios and the equation."""

from PySide6.QtWidgets import QScrollArea

from logreg_gui.analysis.derived import COEFFICIENTS
from logreg_gui.analysis.results import Results
from logreg_gui.engine.likelihoods import Multinomial
from logreg_gui.export import report
from logreg_gui.ui.controls.fields import Choice
from logreg_gui.ui.panels.plot_card import LivePlot
from logreg_gui.ui.pictures.surface import QUESTION_OPEN
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.tabs.page import Page
from logreg_gui.ui.widgets.basic import Button, Caption, box, holder, label
from logreg_gui.ui.widgets.formula import Formula
from logreg_gui.ui.widgets.text_table import TextTable


class CoefficientsPage(Page):
    VIEWS = (("table", "Table"), ("odds", "Odds ratios"), ("equation", "Equation"))

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.remarks = TextTable("Coefficients", may_turn=True), Caption(3)
        self.plot = LivePlot(session, "odds", "Odds ratios")
        self.objective, self.equation = Formula(), label(wrap=True)
        self._words = QScrollArea(widgetResizable=True)
        self._words.setWidget(holder(box(self.equation, self.objective, None, down=True)))
        self.fields = [
            Choice(
                session,
                "Show",
                "Estimates are in the data's own units.",
                "look.coefficients",
                dict(self.VIEWS),
                named=False,
            )
        ]
        copy = Button(
            "Copy table", "Copy the table, to paste into a spreadsheet", self.table.copy, "content-copy", "Copy"
        )
        self.result, self.figures = COEFFICIENTS, [self.table, self._words, self.remarks, copy]
        parts = self.table, self.plot, self._words
        self.lay_out(*parts, self.remarks, box(*self.fields, copy), grow=parts)

    def display(self, state: ViewState, results: Results | None) -> None:
        shown, table = state.scene.look.coefficients, results and results.get(COEFFICIENTS)
        for widget, (name, _) in zip((self.table, self.plot, self._words), self.VIEWS):
            widget.setVisible(name == shown)
        self.plot.show_state(state)
        self.table.display(report.coefficient_rows(table) if table else [[]])
        remarks = (
            [report.odds_sentence(table, state.scene.data.target), report.fit_figures(table), *table.notes]
            if table
            else []
        )
        self.remarks.say(" ".join(filter(None, remarks)) or QUESTION_OPEN * state.concealed)
        if shown == "equation":
            self.equation.setText("\n".join(report.equations(table)) if table else "")
            self.objective.display(objective_latex(state) if table else "", state.theme)


def objective_latex(state: ViewState) -> str:
    model, spec = state.model, state.scene.model
    assert model is not None
    weight = r"c_{y_i}" * spec.balanced
    if isinstance(model.likelihood, Multinomial):
        chance, loss = r"p_k = \frac{e^{z_k}}{\sum_l e^{z_l}}", rf"-\sum_i {weight} \log p_{{y_i}}"
    else:
        over = "{i,k}" if model.one_vs_rest else "i"
        chance, loss = f"p = {model.link.formula}", rf"-\sum_{over} {weight} [y \log p + (1-y) \log(1-p)]"
    terms = (("1", "", spec.l1_share), ("2", "^2", (1 - spec.l1_share) / 2))
    penalty = "".join(
        rf" + \mathrm{{{spec.lam * share:.3g}}}\, \|w\|_{norm}{power}"
        for norm, power, share in terms
        if spec.lam * share
    )
    return f"{chance}\n{loss}{penalty}"
