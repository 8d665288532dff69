"""A few numbers for the back row."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from logreg_gui.ui.theme import Theme, blend
from logreg_gui.ui.widgets.basic import explain, shortened

NAME, NUMBER, ROW, PADDING = 17, 30, 44, 26  # at most, before scaling
MOST_LETTERS = 22


class LargeTable(QWidget):
    """It shrinks to fit its room. The first row and the first column are names."""

    def __init__(self, name: str, marks_diagonal: bool = False) -> None:
        super().__init__()
        self._name, self._marks_diagonal, self._theme = name, marks_diagonal, Theme()
        self.rows: list[list[str]] = [[]]
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def display(self, rows: list[list[str]], theme: Theme) -> None:
        self.rows, self._theme = (
            [[shortened(" ".join(text.split()), MOST_LETTERS) for text in row] for row in rows],
            theme,
        )
        explain(self, self._name, "; ".join(map(" ".join, self.rows)))
        self.update()

    def _widths(self) -> list[float]:
        theme = self._theme
        name, number = (QFontMetricsF(font).horizontalAdvance for font in (theme.font(NAME), theme.font(NUMBER, True)))
        names, *columns = zip(*self.rows)
        widths = [max(map(name, names)), *(max(name(head), *map(number, cells)) for head, *cells in columns)]
        return [width + theme.px(PADDING) for width in widths]

    def paintEvent(self, event: QPaintEvent) -> None:
        if len(self.rows) < 2:
            return
        theme, widths = self._theme, self._widths()
        heights = [theme.px(0.65 * ROW), *[theme.px(ROW)] * (len(self.rows) - 1)]
        shrink = min(self.width() / sum(widths), self.height() / sum(heights), 1)
        with QPainter(self) as painter:
            painter.translate(self.rect().center())
            painter.scale(shrink, shrink)
            painter.translate(-sum(widths) / 2, -sum(heights) / 2)
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            for i, row in enumerate(self.rows):
                for j, text in enumerate(row):
                    self._paint_cell(
                        painter, QRectF(sum(widths[:j]), sum(heights[:i]), widths[j], heights[i]), i, j, text
                    )

    def _paint_cell(self, painter: QPainter, cell: QRectF, row: int, column: int, text: str) -> None:
        theme, is_number = self._theme, bool(row and column)
        if is_number and self._marks_diagonal:
            tint = blend(theme.card, theme.answer, 0.22) if row == column else theme.window
            painter.fillRect(cell.adjusted(2, 2, -2, -2), QColor(tint))
        painter.setFont(theme.font(NUMBER, bold=True) if is_number else theme.font(NAME))
        painter.setPen(QColor(theme.ink if is_number else theme.muted))
        if column:
            painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)
        else:
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(cell.adjusted(0, 0, -theme.px(PADDING) / 2, 0), right, text)
