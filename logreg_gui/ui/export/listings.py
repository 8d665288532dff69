"""The tabs that show text rather than a plot, painted into a figure."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from logreg_gui.analysis.derived import COEFFICIENTS, QUALITY
from logreg_gui.export import report
from logreg_gui.export.scores import confusion_rows, score_rows, scores_caption
from logreg_gui.ui.plotting.style import printable
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme
from logreg_gui.ui.widgets.basic import shortened

Rows = list[list[str]]
MOST_LETTERS, MOST_ROWS = 28, 200


@dataclass(frozen=True)
class Listing:
    title: str
    plot: str  # it needs the results that this plot needs
    content: Callable[[ViewState], tuple[list[Rows], str]]  # its tables, and the text below them


def _coefficients(state: ViewState) -> tuple[list[Rows], str]:
    table = state.shown[COEFFICIENTS]
    columns = report.coefficient_columns(table, state.scene.look.per_sd)
    rows = [
        [name, *(report.spelled(heading, values.ravel()[k]) for heading, values in columns.items())]
        for k, name in enumerate(table.model.weight_names)
    ]
    return [[["term", *columns], *rows]], " ".join([report.fit_figures(table), *table.notes])


def _scores(state: ViewState) -> tuple[list[Rows], str]:
    assert state.model is not None
    quality = state.shown[QUALITY]
    return [score_rows(quality), confusion_rows(quality, state.model.dataset.class_names)], scores_caption(quality)


LISTINGS = {
    "coefficient table": Listing("Coefficients", "odds", _coefficients),
    "equation": Listing("Equation", "odds", lambda state: ([], "\n".join(report.equations(state.shown[COEFFICIENTS])))),
    "score table": Listing("Scores", "roc", _scores),
}


def paint_listing(painter: QPainter, room: QRectF, name: str, state: ViewState, theme: Theme) -> None:
    if state.model is None:
        return
    tables, text = LISTINGS[name].content(state)
    painter.setFont(theme.font())
    painter.setPen(QColor(theme.ink))
    room, gap = QRectF(room), theme.px(10)
    for rows in tables:
        room.setTop(room.top() + _paint_table(painter, room, rows, theme) + gap)
    if room.height() > gap:
        painter.setFont(theme.font(11 if tables else 13))
        painter.drawText(room, Qt.TextFlag.TextWordWrap, "\n".join(map(printable, text.splitlines())))


def _paint_table(painter: QPainter, room: QRectF, rows: Rows, theme: Theme) -> float:
    """Shrink the table to the room's width, and say how many rows did not fit. Return the height."""
    metrics = QFontMetricsF(theme.font())
    cells = [[printable(shortened(" ".join(cell.split()), MOST_LETTERS)) for cell in row] for row in rows[:MOST_ROWS]]
    widths = [max(map(metrics.horizontalAdvance, column)) + metrics.height() for column in zip(*cells)]
    scale, line = min(room.width() / sum(widths), 1.0), 1.25 * metrics.height()
    fitting = max(int(room.height() / scale / line), 2)
    if len(rows) > fitting:
        cells = [*cells[: fitting - 1], [f"and {len(rows) - fitting + 1:,} more"]]
    painter.save()
    painter.translate(room.topLeft())
    painter.scale(scale, scale)
    painter.drawLine(QPointF(0, line), QPointF(sum(widths), line))
    for k, row in enumerate(cells):
        for position, cell in enumerate(row):
            side = Qt.AlignmentFlag.AlignRight if position else Qt.AlignmentFlag.AlignLeft
            place = QRectF(sum(widths[:position]), k * line, widths[position], line)
            painter.drawText(place, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, cell)
    painter.restore()
    return scale * line * len(cells)
