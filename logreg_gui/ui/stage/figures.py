"""The numbers that matter, in large type, and whatever must be said of the fit."""

from PySide6.QtCore import QPointF, QSize, Signal
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QGuiApplication, QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from logreg_gui.analysis.derived import ACCURACY, OPTIMUM, RUNS
from logreg_gui.analysis.verdict import Verdict, readable
from logreg_gui.ui.panels.boundary import BoundaryCard
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.widgets.basic import Button, Caption, box, explain, literal

NAME, NUMBER = 12, 22  # sizes of type, before scaling
WIDTH, LEAST_SENTENCE = 290, 190
Figure = tuple[str, str]  # its name and its value


def key_figures(state: ViewState) -> list[Figure]:
    """Describe the iterate on screen."""
    if state.model is None:
        return []
    results, iteration = state.shown, state.iterations[state.selected]
    run, accuracy = results.run, results.get(ACCURACY)
    name = "total loss" if state.model.problem.penalty.absent else "loss + penalty"
    figures = [(name, readable(run.objective[iteration]))]
    if iteration < run.iterations:
        figures.append(("step", f"{iteration:,}"))
    elif accuracy is not None:
        figures.append(("train right" if results.scene.model.holdout else "right", f"{accuracy:.1%}"))
    return figures


class Numbers(QWidget):
    """It paints its own text: a label would have the window laid out again at every frame."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.stacked = session, False
        self.figures: list[Figure] = []
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def say(self, figures: list[Figure]) -> None:
        if figures != self.figures:
            self.figures = figures
            explain(self, ", ".join(map(" ".join, figures)))
            self.update()

    def sizeHint(self) -> QSize:
        px = self._session.theme.px
        return QSize(px(WIDTH), px(1.25 * (NUMBER + NAME * self.stacked)))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._session.theme
        small, large = theme.font(NAME), theme.font(NUMBER, bold=True)
        widths = [(_width(small, f"{name} "), _width(large, value.ljust(5, "0"))) for name, value in self.figures]
        cells = [(max(pair) if self.stacked else sum(pair)) + theme.px(12) for pair in widths]
        shrink = min(self.width() / max(sum(cells), 1), 1)
        left, baseline = 0.0, self.height() - theme.px(0.27 * NUMBER)
        with QPainter(self) as painter:
            painter.translate(0, baseline)
            painter.scale(shrink, shrink)
            for (name, value), (name_width, _), cell in zip(self.figures, widths, cells):
                painter.setFont(small)
                painter.setPen(QColor(theme.muted))
                painter.drawText(QPointF(left, -theme.px(NUMBER) * self.stacked), name)
                painter.setFont(large)
                painter.setPen(QColor(theme.ink))
                painter.drawText(QPointF(left + (0 if self.stacked else name_width), 0), value)
                left += cell


def _width(font: QFont, text: str) -> float:
    return QFontMetricsF(font).horizontalAdvance(text)


class KeyFigures(QWidget):
    needs_changed = Signal()  # it has come to need more room, or less

    def __init__(self, session: Session, boundary: BoundaryCard) -> None:
        super().__init__()
        self._session, self._boundary = session, boundary
        self._shows_loss = self._about_solvers = False
        self._granted = 0
        self.numbers, self.sentence, self._tall_sentence = Numbers(session), Caption(2, wraps=False), Caption(3)
        self.remedy = Button("Remedy", "Apply this remedy", lambda: boundary.apply(boundary.verdict.remedy))
        self.remedy.setObjectName("remedy")
        self.remedy.hide()
        self._layout = box(self.numbers, self.sentence, self._tall_sentence, self.remedy, spacing=8)
        self._layout.setStretch(1, 1)
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        session.redrawn.connect(self._show)

    @property
    def least_width(self) -> int:
        speaks = self._about_solvers or bool(self.sentence.full)
        remedy = 0 if self.remedy.isHidden() else self.remedy.sizeHint().width()
        return self._session.theme.px(WIDTH * self._shows_loss + LEAST_SENTENCE * speaks) + remedy

    def choose(self, loss: bool, about_solvers: bool, stacked: bool) -> None:
        self._shows_loss, self._about_solvers, self.numbers.stacked = loss, about_solvers, stacked
        self._layout.setDirection(QBoxLayout.Direction.BottomToTop if stacked else QBoxLayout.Direction.LeftToRight)
        self.numbers.setVisible(loss)
        self.numbers.updateGeometry()
        self.sentence.setVisible(not stacked)
        self._say(self._boundary.verdict)
        self._session.redraw()

    def _show(self, state: ViewState) -> None:
        feed = self._session.feed
        if self.isVisible():
            if not feed.is_imminent(OPTIMUM):
                self.numbers.say([] if feed.is_late(RUNS) else key_figures(state))
            self._say(self._boundary.verdict)
            if self.least_width != self._granted and not QGuiApplication.mouseButtons():  # no slider moves in a drag
                self._granted = self.least_width
                self.needs_changed.emit()

    def _say(self, verdict: Verdict) -> None:
        text = verdict.text if self._about_solvers or verdict.without_solver is None else verdict.without_solver
        text = text.removesuffix(verdict.figures).strip() if self._shows_loss else text
        for caption in self.sentence, self._tall_sentence:
            caption.say(text)
        self._tall_sentence.setVisible(self.numbers.stacked and bool(text))
        if verdict.remedy:
            is_handing_over = self._session.scene.start.by_hand and verdict.without_solver is not None
            name = "Show the best fit" if is_handing_over and not self._about_solvers else verdict.remedy.label
            self.remedy.setText(literal(name))
            self.remedy.setAccessibleName(name)
        self.remedy.setVisible(bool(verdict.remedy))
