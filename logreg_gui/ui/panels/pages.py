"""The pages of the tabbed panel. Each is built when it is first shown."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec.structs import replace
from PySide6.QtWidgets import QScrollArea, QWidget

from logreg_gui.analysis.results import Results
from logreg_gui.engine.likelihoods import Multinomial
from logreg_gui.engine.setting import resolved
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.export import report
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.controls.fields import Choice, Switch
from logreg_gui.ui.controls.model import holdout_field
from logreg_gui.ui.formula import Formula
from logreg_gui.ui.moment import Moment
from logreg_gui.ui.panels.plot_card import LivePlot
from logreg_gui.ui.panels.tables import TextTable
from logreg_gui.ui.pictures.progress import CLOCKS, CURVES, TimeAxis
from logreg_gui.ui.pictures.surface import QUESTION_OPEN
from logreg_gui.ui.plotting.plot import Drag, Pointer
from logreg_gui.ui.session import Session
from logreg_gui.ui.widgets import Button, Caption, box, holder, label


class Page(QWidget):
    field = ""  # of the results that it shows

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.fields: list[Any] = []
        self.figures: list[QWidget] = []
        self._shown: object = None
        session.frame.connect(self._show)

    def lay_out(self, *parts: Any, grow: tuple[QWidget, ...]) -> None:
        layout = box(*parts, down=True, spacing=3)
        for widget in grow:
            layout.setStretchFactor(widget, 1)
        self.setLayout(layout)

    def _show(self, moment: Moment) -> None:
        stale = self.session.behind(self.field)
        state = moment.scene, moment.results, moment.theme, moment.concealed, stale
        if self.isVisible() and state != self._shown:
            self._shown = state
            for widget in self.figures:  # dimmed, and not to be copied
                widget.setEnabled(not stale)
            for field in self.fields:
                field.refresh(moment.scene)
            self.display(moment, moment.shown if moment.fit else None)

    def display(self, moment: Moment, results: Results | None) -> None:
        pass


def following(act: Callable[[Pointer], None]) -> Callable[[Pointer], Drag]:
    """Act at the press, and at every move after it."""

    def press(pointer: Pointer) -> Drag:
        act(pointer)
        return act

    return press


class ConvergencePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = LivePlot(session, "convergence", "Convergence", "optimum")
        self.plot.on_press(following(self._scrub))
        self.fields = [
            Choice(
                session,
                "Curve",
                "The gap on a log scale shows the rate of convergence.",
                "view.curve",
                CURVES,
                named=False,
            ),
            Choice(
                session,
                "Clock",
                "Iterations flatter Newton, whose steps are costly. The timeline follows this.",
                "view.clock",
                CLOCKS,
                named=False,
            ),
        ]
        self.lay_out(self.plot, box(*self.fields), grow=(self.plot,))

    def _scrub(self, pointer: Pointer) -> None:
        if (moment := self.session.moment).fit:
            time = TimeAxis.of(moment.shown.runs, moment.scene.view.clock).time(pointer.confined[0])
            self.session.seek(round(time) if moment.scene.view.clock == "iteration" else time)


class StepPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rule, self.numbers, condition = Formula(), Caption(3), Caption(1)
        self.plot = LivePlot(session, "step", "Line search", "inside", condition)
        self.fields = [
            Switch(session, "Overlay", "Draw this step's arrows and ellipses on the loss surface.", "view.overlay")
        ]
        top = box(self.rule, *self.fields)
        top.setStretch(0, 1)
        self.lay_out(top, self.numbers, self.plot, condition, grow=(self.plot,))

    def display(self, moment: Moment, results: Results | None) -> None:
        scene, inside = moment.scene, results and results.inside
        solver = SOLVERS[scene.runner.name]
        self.rule.display(
            solver.rule(resolved(solver.settings, scene.runner.settings), scene.model.lam * scene.model.l1_share > 0),
            moment.theme,
        )
        self.rule.setToolTip(f"<p>{solver.about} g is the gradient, and S the soft threshold.</p>")
        figures = (
            ",  ".join(
                f"{name} = {value:.3g}".replace("-", "−").replace(" ", "\N{NO-BREAK SPACE}")
                for name, value in inside.numbers.items()
            )
            if inside
            else ""
        )
        part = f" (searching for {inside.part})" if inside and inside.part else ""
        self.numbers.say(f"{solver.label}, step {inside.iteration:,}{part}: {figures}" if inside else solver.about)


class CoefficientsPage(Page):
    VIEWS = (("table", "Table"), ("odds", "Odds ratios"), ("equation", "Equation"))

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.remarks = TextTable("Coefficients", may_turn=True), Caption(3)
        self.plot = LivePlot(session, "odds", "Odds ratios", "inference")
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
        self.field, self.figures = "inference", [self.table, self._words, self.remarks, copy]
        parts = self.table, self.plot, self._words
        self.lay_out(*parts, self.remarks, box(*self.fields, copy), grow=parts)

    def display(self, moment: Moment, results: Results | None) -> None:
        shown, table = moment.scene.look.coefficients, results and results.inference
        for widget, (name, _) in zip((self.table, self.plot, self._words), self.VIEWS):
            widget.setVisible(name == shown)
        self.plot.show_moment(moment)
        self.table.display(report.coefficient_rows(table) if table else [[]])
        remarks = (
            [report.odds_sentence(table, moment.scene.data.target), report.fit_figures(table), *table.notes]
            if table
            else []
        )
        self.remarks.say(" ".join(filter(None, remarks)) or QUESTION_OPEN * moment.concealed)
        if shown == "equation":
            self.equation.setText("\n".join(report.equations(table)) if table else "")
            self.objective.display(objective_latex(moment) if table else "", moment.theme)


def objective_latex(moment: Moment) -> str:
    fit, model = moment.fit, moment.scene.model
    assert fit is not None
    weight = r"c_{y_i}" * model.balanced
    if isinstance(fit.likelihood, Multinomial):
        chance, loss = r"p_k = \frac{e^{z_k}}{\sum_l e^{z_l}}", rf"-\sum_i {weight} \log p_{{y_i}}"
    else:
        over = "{i,k}" if fit.one_vs_rest else "i"
        chance, loss = f"p = {fit.link.formula}", rf"-\sum_{over} {weight} [y \log p + (1-y) \log(1-p)]"
    terms = (("1", "", model.l1_share), ("2", "^2", (1 - model.l1_share) / 2))
    penalty = "".join(
        rf" + \mathrm{{{model.lam * share:.3g}}}\, \|w\|_{norm}{power}"
        for norm, power, share in terms
        if model.lam * share
    )
    return f"{chance}\n{loss}{penalty}"


def with_strength(scene: Scene, strength: float) -> Scene:
    penalty = "l2" if scene.model.penalty == "none" else scene.model.penalty
    return replace(scene, model=replace(scene.model, penalty=penalty, strength=float(f"{strength:.3g}")))


class PathPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._hint = Caption(1, wraps=False)
        self.plots = (
            LivePlot(session, "path", "Weights against λ", "path"),
            LivePlot(session, "validation", "Cross-validated loss", "path"),
        )
        for plot in self.plots:
            plot.on_press(following(self._drag))
        self.best = Button("Use best λ", "Take the λ with the least cross-validated log loss", self._use_best)
        self.best.setObjectName("primary")
        footer = box(self._hint, self.best)
        footer.setStretch(0, 1)
        self.lay_out(*self.plots, footer, grow=self.plots)

    def display(self, moment: Moment, results: Results | None) -> None:
        best = results and results.path and "path" not in results.behind and results.path.best
        self.best.setEnabled(bool(best))
        self._hint.say("With L2, if you add it." if moment.scene.model.penalty == "none" else "Drag the line to set λ.")

    def _drag(self, pointer: Pointer) -> None:
        if self.plots[0].picture.axes is not None and pointer.view.frame[:2] == self.plots[0].picture.frame[:2]:
            self.session.edit("Change λ", lambda scene: with_strength(scene, 10 ** pointer.confined[0]))

    def _use_best(self) -> None:
        results = self.session.results
        if results and results.path and (best := results.path.best):
            self.session.edit("Use best λ", lambda scene: with_strength(scene, best))


class QualityPage(Page):
    VIEWS = (("scores", "Scores"), ("roc", "ROC"), ("calibration", "Calibration"), ("margins", "Margins"))

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.scores, self.confusion, self.caption = TextTable("Scores"), TextTable("Confusion matrix"), Caption(1)
        self.plot = LivePlot(session, "roc", "Quality", "quality", self.caption)
        self.fields = [
            Choice(session, "Show", "Ways to judge the fit.", "look.quality", dict(self.VIEWS), named=False),
            holdout_field(session),
        ]
        self.field, self.figures = "quality", [self.scores, self.confusion]
        parts = self.scores, self.confusion, self.plot
        self.lay_out(*parts, self.caption, box(*self.fields, spacing=8), grow=parts)

    def display(self, moment: Moment, results: Results | None) -> None:
        shown, quality = moment.scene.look.quality, results and results.quality
        for widget in self.scores, self.confusion, self.plot:
            widget.setVisible((widget is self.plot) == (shown != "scores"))
        if shown != "scores":
            self.plot.name = shown
            self.plot.show_moment(moment)
        elif quality and moment.fit:
            own, names = quality.scores["Logistic"], moment.fit.dataset.class_names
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
            self.scores.setMaximumHeight(moment.theme.px(19) * (len(rows) + 2))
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
            self.caption.say(QUESTION_OPEN * moment.concealed)
