"""A Picture as a pyqtgraph PlotItem: axes, colour bar, marks and legend."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from math import ceil
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPaintEngine, QPainter
from PySide6.QtWidgets import QGraphicsRectItem

import pyqtgraph as pg  # isort: skip

from logreg_gui.ui.plotting.items import ImageItem
from logreg_gui.ui.plotting.layer import Layer
from logreg_gui.ui.plotting.legend import ROW, Legend
from logreg_gui.ui.plotting.marks import Image, Lines, Mark, Viewport
from logreg_gui.ui.plotting.picture import UNIT, Axis, ColourBar, Picture
from logreg_gui.ui.plotting.scales import Ticks
from logreg_gui.ui.plotting.style import as_html, elided
from logreg_gui.ui.theme import Theme

GAP, BAR_GAP, BAR_WIDTH, BAR_MARGIN = 1, 9, 10, 62
SHORTEST_NAME = 34  # pixels


def room(size: QSize, theme: Theme, axes: bool, bar: bool, left: float = 0, right: float = 0) -> QRectF:
    """Return the area that is left inside the axes."""
    area = QRectF(0, 0, size.width(), size.height())
    if axes:
        right = max(theme.px(BAR_MARGIN), right) if bar else theme.px(8)
        area.adjust(max(theme.px(56), left), theme.px(ROW if theme.legend_above else 6), -right, -theme.px(40))
    return QRectF(area.x(), area.y(), max(area.width(), 10), max(area.height(), 10))


def _ticks(axis: Axis, limits: tuple[float, float], most: float, size: QSize, theme: Theme) -> Ticks:
    ticks = axis.scale.ticks(*limits, max(most, 4.55)) if axis.ticks is None else axis.ticks
    font = theme.font()
    return tuple((place, elided(text, font, size.width() / 3)) for place, text in ticks)


def _widest(ticks: Ticks, theme: Theme) -> int:
    metrics = QFontMetricsF(theme.font())
    return round(max((metrics.horizontalAdvance(text) for _, text in ticks), default=0))


def _spaced(ticks: Ticks, theme: Theme) -> Ticks:
    """Shorten names that stand side by side, at pixels, until they do not touch. Of many, only some are written."""
    if len(ticks) < 2:
        return ticks
    spacing, gap = max(np.abs(np.diff([pixel for pixel, _ in ticks])).min(), 1), theme.px(5)
    step = ceil((min(_widest(ticks, theme), theme.px(SHORTEST_NAME)) + gap) / spacing)
    (pixels, names), font, width = zip(*ticks[::step]), theme.font(), step * spacing - gap + 1
    short = [_abbreviated(name, QFontMetricsF(font), width) for name in names]
    if len(set(short)) < len(short):  # they begin alike
        short = [elided(name, font, width) for name in names]
    return tuple(zip(pixels, short))


def _abbreviated(name: str, metrics: QFontMetricsF, width: float) -> str:
    """A full stop is narrower than an ellipsis, and leaves room for two more letters."""
    ever_shorter = chain([name], (f"{name[:end].rstrip()}." for end in range(len(name) - 2, 0, -1)))
    return next((text for text in ever_shorter if metrics.horizontalAdvance(text) <= width), name[:1])


class AxisItem(pg.AxisItem):
    """An axis of a set thickness, with the ticks that it is given."""

    _styled: object = None
    _labelled: object = None

    def display(self, label: str, ticks: Sequence[tuple[float, str]], length: float, theme: Theme) -> None:
        if theme != self._styled:
            self._styled, bar = theme, self.orientation == "right"
            self.enableAutoSIPrefix(False)
            self.setPen(color=theme.card if bar else theme.muted, width=1, cosmetic=False)
            self.setTextPen(theme.muted)
            self.label.setFont(theme.font())
            self.setStyle(tickFont=theme.font(11 if bar else 12), tickLength=0 if bar else 4, tickAlpha=255)
            self.setStyle(autoExpandTextSpace=False, autoReduceTextSpace=False, hideOverlappingLabels=False)
            self.setStyle(tickTextOffset=theme.px(BAR_GAP + BAR_WIDTH) + 4 if bar else 3)
        if (label, length, theme) != self._labelled:
            self._labelled = label, length, theme
            self.setLabel(as_html(label, theme.font(), length))
            self.resizeEvent()
        self.setTicks([ticks])

    def resizeEvent(self, event: Any = None) -> None:
        super().resizeEvent(event)
        if self.label is None:
            return
        if self.orientation == "bottom":  # pyqtgraph sets it so low that an underscore is cut off
            self.label.setY(self.label.y() - 3)
        else:  # a long label must not run off the top
            self.label.setY(max(self.label.y(), self.label.boundingRect().width() - 8))

    def paint(self, painter: QPainter, *arguments: Any) -> None:
        if painter.paintEngine().type() != QPaintEngine.Type.SVG:
            super().paint(painter, *arguments)
        elif specs := self.generateDrawSpecs(painter):  # replayed into SVG, its lines get the last item's clip
            self.drawPicture(painter, *specs)


class ViewBox(pg.ViewBox):
    """pyqtgraph's own lets marks reach half a pixel beyond the area, where a repaint would leave them behind."""

    def boundingRect(self) -> QRectF:
        return pg.GraphicsWidget.boundingRect(self)


class Chart(pg.PlotItem):
    """The ViewBox counts in pixels from the top left of `area`, and `view` says what they stand for."""

    def __init__(self) -> None:
        self._axes = {side: AxisItem(side) for side in ("bottom", "left", "right")}
        box = ViewBox(enableMouse=False, enableMenu=False, invertY=True, defaultPadding=0)
        super().__init__(viewBox=box, axisItems=self._axes, enableMenu=False)
        self.hideButtons()
        self.area, self.view = QRectF(0, 0, 1, 1), Viewport(UNIT, 1, 1)
        self._grid, self._marks, self.overlay = (Layer(box, depth) for depth in (0, 1, 3))
        self.legend = Legend()
        self.legend.setParentItem(box.childGroup)
        self.legend.setZValue(2)
        self.legend_row = Legend()
        self.legend_row.setParentItem(self)
        self._bar, self._handle = ImageItem(), QGraphicsRectItem()
        self._bar.setParentItem(self)
        self._handle.setParentItem(self)
        self._surroundings: object = None
        self._placed: object = None

    def display(self, picture: Picture, size: QSize, theme: Theme) -> QRectF:
        """Show the picture, and return the part of the scene that has changed."""
        bar = picture.bar and (picture.bar.label, picture.bar.handle, picture.bar.ticks, picture.bar.colours.tobytes())
        surroundings = picture.frame, picture.axes, bar, theme, size
        moved, self._surroundings = surroundings != self._surroundings, surroundings
        if moved:
            self._lay_out(picture, size, theme)
        changed = self._marks.display([*picture.backdrop, *picture.marks], self.view, theme)
        in_row = picture.legend if theme.legend_above and picture.axes else ()
        moved |= self.legend_row.display_above(in_row, self.area, size.width(), theme)
        inside = replace(picture, legend=()) if self.legend_row.isVisible() else picture
        changed |= self.legend.display(inside, self.view, theme)
        return self.geometry() if moved else changed & self.area

    def _lay_out(self, picture: Picture, size: QSize, theme: Theme) -> None:
        axes, bar = picture.axes, picture.bar if picture.axes else None
        area, across, up = room(size, theme, axes is not None, bar is not None), Ticks(), Ticks()
        if axes:
            across = _ticks(axes[0], picture.frame[:2], area.width() / theme.px(75), size, theme)
            up = _ticks(axes[1], picture.frame[2:], area.height() / theme.px(48), size, theme)
            left = _widest(up, theme) + theme.px(24 if axes[1].label else 12)
            right = _widest(bar.ticks, theme) + theme.px(42) if bar and bar.ticks else 0
            area = room(size, theme, True, bar is not None, left, right)
        if (placed := (area, size, axes is not None, bar is not None)) != self._placed:
            self._placed = placed
            self._place(*placed)
        self.area, self.view = area, Viewport(picture.frame, area.width(), area.height())
        across, up = self._in_pixels(across, 0), self._in_pixels(up, 1)
        if axes:
            across = _spaced(across, theme) if axes[0].has_categories else across
            self._axes["bottom"].display(axes[0].label, across, area.width(), theme)
            self._axes["left"].display(axes[1].label, up, size.height() - 4, theme)
        self._grid.display(self._grid_lines(up, theme) if axes and axes[1].grid else (), self.view, theme)
        self._handle.setVisible(bar is not None and bar.handle is not None)
        if bar:
            self._show_bar(bar, size, theme)

    def _in_pixels(self, ticks: Ticks, direction: int) -> Ticks:
        pixels = self.view.pixels(np.reshape([place for place, _ in ticks], (-1, 1)))[:, direction].tolist()
        length = self.area.size().toTuple()[direction]
        return tuple((pixel, text) for pixel, (_, text) in zip(pixels, ticks) if -0.5 <= pixel <= length + 0.5)

    def _place(self, area: QRectF, size: QSize, axes: bool, bar: bool) -> None:
        right, below = max(size.width() - area.right(), 0), max(size.height() - area.bottom(), 0)
        for side, shown in zip(self._axes, (axes, axes, bar)):
            self.showAxis(side, shown)
        self._bar.setVisible(bar)
        # A gap, or the axes would be painted again whenever the area is.
        self.layout.setColumnSpacing(0, GAP * axes)
        self.layout.setColumnSpacing(1, GAP * bar)
        self.layout.setRowSpacing(2, GAP * axes)
        self._axes["left"].setWidth(area.left() - GAP if axes else 0)
        self._axes["right"].setWidth(max(right - GAP, 0) * bar)
        self._axes["bottom"].setHeight(max(below - GAP, 0))
        self.layout.setContentsMargins(0, area.top(), 0 if bar else right, 0)
        self.setGeometry(0, 0, size.width(), size.height())
        self.layout.activate()
        self.vb.setRange(QRectF(0, 0, area.width(), area.height()), padding=0)
        self.vb.prepareForPaint()

    def _grid_lines(self, ticks: Ticks, theme: Theme) -> list[Mark]:
        ends = [(x, round(y) + 0.5) for y, _ in ticks for x in (0, self.view.width, np.nan)]
        return [Lines(self.view.places(np.reshape(ends, (-1, 2))), theme.faint, 1 / theme.scale / theme.weight)]

    def _show_bar(self, bar: ColourBar, size: QSize, theme: Theme) -> None:
        width, height, line = theme.px(BAR_WIDTH), self.area.height(), theme.px(14)
        left, top = self.area.right() + theme.px(BAR_GAP), self.area.top()
        self._bar.display(Image(bar.colours[:, None], UNIT), Viewport(UNIT, width, height), theme)
        self._bar.setPos(left, top)
        middle = 0.5 if bar.handle is None else bar.handle
        shares = [middle, *(end for end in (0, 1) if abs(end - middle) * height > 1.5 * line)]
        ticks = bar.ticks or [(share, f"{share:.2g}") for share in shares]
        pixels = [(min(max((1 - share) * height, line / 2), height - line / 2), text) for share, text in ticks]
        self._axes["right"].display(bar.label, pixels, size.height() - 4, theme)
        self._handle.setPen(Qt.PenStyle.NoPen)
        self._handle.setBrush(QColor(theme.ink))
        self._handle.setRect(left - 2.5, top + (1 - middle) * height - theme.px(5) / 2, width + 5, theme.px(5))
