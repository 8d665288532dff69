"""The Coefficients tab: the table with a picked coefficient's profile, the odds ratios and the equation."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QScrollArea, QWidget

from logreg_gui.analysis.derived import COEFFICIENTS
from logreg_gui.analysis.inference import PROFILE_PENDING, Inference, has_profile
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.odds import number_terms, units_differ
from logreg_gui.analysis.results import Results
from logreg_gui.engine.likelihoods import Multinomial
from logreg_gui.export import report
from logreg_gui.ui.controls.fields import Choice, Switch
from logreg_gui.ui.panels.plot_card import LivePlot
from logreg_gui.ui.pictures.waiting import QUESTION_OPEN
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.tabs.coefficient_table import CoefficientTable
from logreg_gui.ui.tabs.page import Page
from logreg_gui.ui.widgets.basic import Button, Caption, box, holder, label
from logreg_gui.ui.widgets.formula import Formula


class CoefficientsPage(Page):
    VIEWS = (("table", "Table"), ("odds", "Odds ratios"), ("equation", "Equation"))

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.remarks, self.caption = CoefficientTable(), Caption(3), Caption(1, wraps=False)
        self.table.picked.connect(self._pick)
        self.plot = LivePlot(session, "odds", "Odds ratios", self.caption)
        self.profile = LivePlot(session, "profile", "Profile likelihood", self.caption)
        self.plot.key = self.profile.key = lambda state: state.scene.look
        self._beside = box(self.table, self.profile, down=True)
        self._table_view = holder(self._beside)
        self.objective, self.equation = Formula(), label(wrap=True)
        self._words = QScrollArea(widgetResizable=True)
        self._words.setWidget(holder(box(self.equation, self.objective, None, down=True)))
        views = Choice(
            session,
            "Show",
            "Estimates are in the data's own units.",
            "look.coefficients",
            dict(self.VIEWS),
            named=False,
        )
        tip = "Give each effect for one standard deviation of its term, so that inputs in different units compare."
        self._per_sd = Switch(session, "Per SD", tip, "look.per_sd")
        self.fields = [views, self._per_sd]
        self._close = Button("Close the profile", "Close the profile", lambda: self._pick(None), "close")
        copy = Button("Copy table", "Copy every figure, for a spreadsheet", self.table.copy, "content-copy", "Copy")
        self.result, self.figures = COEFFICIENTS, [self.table, self._words, self.remarks, copy]
        parts, footer = (self._table_view, self.plot, self._words), box(*self.fields, copy, self._close)
        footer.setStretch(0, 1)
        self.lay_out(*parts, self.caption, self.remarks, footer, grow=parts)

    def _pick(self, name: str | None) -> None:
        self.session.set("", "look.profiled", name)

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_tall, has_room = self.height() > self.width(), self.width() > 45 * self.fontMetrics().height()
        self._beside.setDirection(QBoxLayout.Direction.TopToBottom if is_tall else QBoxLayout.Direction.LeftToRight)
        self._beside.setStretch(0, 3 if has_room else 2)
        self._beside.setStretch(1, 3)

    def display(self, state: ViewState, results: Results | None) -> None:
        look, table = state.scene.look, results.get(COEFFICIENTS) if results else None
        shown = look.coefficients
        is_profiled = shown == "table" and table is not None and has_profile(table, look.profiled)
        views: tuple[QWidget, ...] = self._table_view, self.plot, self._words
        for widget, (name, _) in zip(views, self.VIEWS):
            widget.setVisible(name == shown)
        for widget in self.profile, self._close:
            widget.setVisible(is_profiled)
        self._per_sd.setVisible(table is not None and _offers_per_sd(table.model, shown))
        self.plot.show_state(state)
        self.profile.show_state(state)
        self.caption.say(self.profile.picture.caption if is_profiled else self.plot.picture.caption)
        self.caption.setVisible(is_profiled or (shown == "odds" and bool(self.caption.full)))
        self.remarks.setVisible(not is_profiled)
        if table:
            self.table.display(table.model.weight_names, report.coefficient_columns(table, look.per_sd), look.profiled)
        else:
            self.table.display((), {}, None)
        question = QUESTION_OPEN if state.concealed else ""
        self.remarks.say(_remarks(table, state.scene.data.target) if table else question)
        if shown == "equation":
            self.equation.setText("\n".join(report.equations(table)) if table else "")
            self.objective.display(objective_latex(state) if table else "", state.theme)


def _offers_per_sd(model: Model, view: str) -> bool:
    if view == "equation" or not model.features.has_plain_terms or not number_terms(model).any():
        return False
    return view == "table" or not units_differ(model)  # then the plot is per SD anyway


def _remarks(table: Inference, target: str) -> str:
    """The end may be cut off, so what changes how the table is read comes first."""
    plain = [report.odds_sentence(table, target), report.fit_figures(table)]
    is_walds = table.errors is not None and not table.profile_interval and PROFILE_PENDING not in table.notes
    warns = is_walds or table.aliased is not None
    return " ".join(filter(None, [*table.notes, *plain] if warns else [*plain, *table.notes]))


def objective_latex(state: ViewState) -> str:
    model, spec = state.model, state.scene.model
    assert model is not None
    weight = "" if model.problem.counts is None else "n_i "
    if spec.balanced:
        weight += r"c_{y_i}"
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
    if model.problem.penalty.firth:
        penalty += r" - \frac{1}{2} \log \det X^\top W X"
    return f"{chance}\n{loss}{penalty}"
