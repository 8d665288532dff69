"""The graphics items of a plot: its marks and legend, its axes, and the labels around them."""

from collections.abc import Sequence
from math import ceil, log10
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPaintEngine, QPainter, QPixmap
from PySide6.QtWidgets import QGraphicsItem

from pyqtgraph import AxisItem  # isort: skip

from logreg_gui.engine.arrays import Vector
from logreg_gui.ui.plotting.marks import MOST_LETTERS, Easel, Image, Mark, Symbol, Viewport, printable, tinted
from logreg_gui.ui.plotting.picture import UNIT, ColourBar, Picture
from logreg_gui.ui.theme import Theme

BAR_GAP, BAR_WIDTH, BAR_MARGIN = 9, 10, 62


class Ruler(AxisItem):
    """An axis with one level of few ticks."""

    spacing = 90.0  # pixels, at least
    _ticks: object = None
    _look: tuple[object, ...] = ()

    def configure(
        self, theme: Theme, font: QFont, box: QRectF, limits: Sequence[float], ticks: Sequence[tuple[float, str]] | None
    ) -> None:
        if (theme, box) != self._look:
            self._look, self.spacing = (theme, box), theme.px(75 if self.orientation == "bottom" else 48)
            self.setPen(color=theme.muted, width=1, cosmetic=False)
            self.setTextPen(theme.muted)
            self.setStyle(tickFont=font, autoExpandTextSpace=False, autoReduceTextSpace=False, tickAlpha=255)
            self.setStyle(hideOverlappingLabels=False, tickTextOffset=3)
            self.setWidth(box.width())
            self.setHeight(box.height())
            self.setGeometry(box)
        if (ticks, list(limits)) != (self._ticks, self.range):
            self._ticks = ticks
            self.setTicks(None if ticks is None else [ticks])
            self.setRange(*limits)

    def paint(self, painter: QPainter, *arguments: Any) -> None:
        if painter.paintEngine().type() != QPaintEngine.Type.SVG:
            super().paint(painter, *arguments)
        elif specs := self.generateDrawSpecs(painter):  # replayed into SVG, its lines get the last item's clip
            self.drawPicture(painter, *specs)

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        least = abs(high - low) * min(self.spacing / max(size, 1), 0.22)
        decade = 10.0 ** (ceil(log10(least)) - 1)
        return [(next(decade * k for k in (2, 5, 10.0) if decade * k >= least * 0.999), 0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        largest = max((abs(value) for value in values), default=0) or 1.0
        digits = max(ceil(log10(largest / spacing + 1)) + 1, 6 if largest < 1e6 else 2)
        return [
            f"{value if abs(value) > spacing / 2 else 0:.{digits}g}".replace("e+0", "e").replace("-", "−")
            for value in values
        ]


class Layer(QGraphicsItem):
    def __init__(self) -> None:
        super().__init__()
        self.picture, self.theme, self.area = Picture(), Theme(), QRectF(0, 0, 1, 1)
        self.vector = False

    def easel(self, painter: QPainter) -> Easel:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        return Easel(
            painter, Viewport(self.picture.frame, self.area.width(), self.area.height()), self.theme, self.vector
        )


class Canvas(Layer):
    """The area inside the axes."""

    def __init__(self) -> None:
        super().__init__()
        self.readout: Mark | None = None
        self.dimmed = False
        self.cursor_at: Vector | None = None
        self._seen: tuple[object, ...] = ()
        self._backdrop: QPixmap | None = None

    def boundingRect(self) -> QRectF:
        return self.area

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setClipRect(self.area, Qt.ClipOperation.IntersectClip)
        painter.translate(self.area.topLeft())
        easel, inside = self.easel(painter), QRectF(QPointF(), self.area.size())
        self._paint_backdrop(easel)
        for mark in self.picture.marks:
            mark.draw(easel)
        self._paint_legend(easel)
        if self.dimmed:
            painter.fillRect(inside, tinted(self.theme.card, 0.5))
        if self.cursor_at is not None:
            Symbol("crosshair", 16, None, self.theme.ink, 1.5).paint(
                painter, self.theme.scale, *self.cursor_at.tolist()
            )
        if self.readout:
            self.readout.draw(easel)

    def _paint_backdrop(self, easel: Easel) -> None:
        """A backdrop that comes a second time is likely to stay, and is kept as pixels."""
        marks, ratio = self.picture.backdrop, easel.painter.deviceTransform().m11()
        seen = (marks, easel.view, self.theme, ratio)
        if not marks or seen != self._seen or self.vector:
            self._seen, self._backdrop = seen, None
            self._paint_marks(easel, marks)
            return
        if self._backdrop is None:
            self._backdrop = QPixmap((self.area.size() * ratio).toSize())
            self._backdrop.setDevicePixelRatio(ratio)
            self._backdrop.fill(QColor(self.theme.card))
            with QPainter(self._backdrop) as painter:
                self._paint_marks(self.easel(painter), marks)
        easel.painter.drawPixmap(0, 0, self._backdrop)

    def _paint_marks(self, easel: Easel, marks: Sequence[Mark]) -> None:
        if self.picture.axes and (rules := self.picture.axes[1]).grid:
            easel.painter.setPen(QColor(self.theme.faint))
            for value, _ in rules.ticks or ():
                y = round((value - easel.view.frame.top) * easel.view.stretch[1]) + 0.5
                easel.painter.drawLine(QPointF(0, y), QPointF(easel.view.width, y))
        for mark in marks:
            mark.draw(easel)

    def _paint_legend(self, easel: Easel) -> None:
        keys, painter, theme = self.picture.legend, easel.painter, self.theme
        if not keys:
            return
        painter.setFont(theme.font(11))
        metrics, swatch = QFontMetricsF(painter.font()), theme.px(30)
        labels = [elided(key.label, metrics, easel.view.width * 0.7) for key in keys]
        box = QRectF(0, 0, swatch + max(map(metrics.horizontalAdvance, labels)) + 7, metrics.height() * len(keys) + 6)
        right, top = self.picture.legend_corner or (1, 1)
        box.moveTo(
            5 + right * (easel.view.width - box.width() - 10), 5 + (1 - top) * (easel.view.height - box.height() - 10)
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tinted(theme.card, 0.82))
        painter.drawRoundedRect(box, 5, 5)
        for row, (key, label) in enumerate(zip(keys, labels)):
            y = box.top() + 3 + (row + 0.5) * metrics.height()
            if key.symbol:
                key.symbol.paint(painter, theme.scale, box.left() + swatch / 2, y)
            else:
                painter.setPen(easel.pen(key.colour, 2, dash=key.dash))
                painter.drawLine(QPointF(box.left() + 6, y), QPointF(box.left() + swatch - 6, y))
            painter.setPen(QColor(theme.ink))
            painter.drawText(QPointF(box.left() + swatch, y + metrics.capHeight() / 2), label)


class Margins(Layer):
    """The axes' labels and the colour bar. pyqtgraph's own labels would read a column's name as HTML."""

    outer = QRectF()

    def boundingRect(self) -> QRectF:
        return self.outer

    def paint(self, painter: QPainter, option: Any, *_: Any) -> None:
        if self.picture.axes is None or self.area.contains(option.exposedRect.adjusted(3, 3, -3, -3)):
            return
        painter.setFont(self.theme.font())
        painter.setPen(QColor(self.theme.muted))
        line, (across, up) = QFontMetricsF(painter.font()).height(), self.picture.axes
        self._label(painter, across.label, QPointF(self.area.center().x(), self.outer.bottom() - line / 2), 0)
        self._label(painter, up.label, QPointF(line / 2, self.area.center().y()), -90)
        if self.picture.bar:
            self._label(
                painter, self.picture.bar.label, QPointF(self.outer.right() - line / 2, self.area.center().y()), -90
            )
            self._paint_bar(painter, self.picture.bar)

    def _label(self, painter: QPainter, text: str, centre: QPointF, angle: float) -> None:
        metrics = QFontMetricsF(painter.font())
        room = self.outer.height() - 4 if angle else self.area.width()
        text = elided(text, metrics, room)
        if angle:  # a long label gives up being centred before it runs off the top
            centre.setY(max(centre.y(), metrics.horizontalAdvance(text) / 2 + 2))
        painter.save()
        painter.translate(centre)
        painter.rotate(angle)
        painter.drawText(QRectF(-room / 2, -50, room, 100), Qt.AlignmentFlag.AlignCenter, text)
        painter.restore()

    def _paint_bar(self, painter: QPainter, bar: ColourBar) -> None:
        theme = self.theme
        width, height = theme.px(BAR_WIDTH), self.area.height()
        painter.translate(self.area.right() + theme.px(BAR_GAP), self.area.top())
        Image(bar.colours[:, None], UNIT).draw(Easel(painter, Viewport(UNIT, width, height), theme, self.vector))
        painter.setFont(theme.font(11))
        line = QFontMetricsF(painter.font()).height()
        handle = 0.5 if bar.handle is None else bar.handle
        for value in [handle] + [end for end in (0, 1) if abs(end - handle) * height > 1.5 * line]:
            y = min(max((1 - value) * height - line / 2, 0), height - line)
            painter.drawText(QRectF(width + 5, y, 60, line), f"{value:.2g}")
        if bar.handle is not None:
            painter.setPen(QColor(theme.card))
            painter.setBrush(QColor(theme.ink))
            painter.drawRoundedRect(QRectF(-3, (1 - handle) * height - theme.px(3), width + 6, theme.px(6)), 3, 3)


def elided(text: str, metrics: QFontMetricsF, width: float) -> str:
    return metrics.elidedText(printable(" ".join(text[:MOST_LETTERS].split())), Qt.TextElideMode.ElideMiddle, width)
