"""The legend, and the corner where it hides least."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

import pyqtgraph as pg  # isort: skip
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol  # isort: skip

from logreg_gui.engine.arrays import Matrix
from logreg_gui.ui.plotting.items import paint_plate
from logreg_gui.ui.plotting.marks import Lines, Mark, Markers, Viewport
from logreg_gui.ui.plotting.picture import Key, Picture
from logreg_gui.ui.plotting.style import as_html, pen, spot, tinted
from logreg_gui.ui.theme import Theme

CORNERS = np.array([(1, 1), (0, 1), (1, 0), (0, 0), (1, 0.5), (0, 0.5)])
MARGIN = 5
ROW = 21  # on the stage, this much room above the axes is kept for it
LEAST_SHRINK = 0.75  # of a row that is too long


class Swatch(pg.ItemSample):
    """pyqtgraph's own has one size, and ours follows the theme's."""

    def __init__(self, key: Key, theme: Theme) -> None:
        super().__init__(key)
        self._theme = theme
        self.setFixedWidth(theme.px(30))
        self.setFixedHeight(theme.px(11))

    def boundingRect(self) -> QRectF:
        return self.rect().adjusted(0, -5, 0, 5)

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(self.rect().center())
        if self.item.symbol:
            drawSymbol(painter, *spot(self.item.symbol, self._theme.scale))
        else:
            reach = QPointF(self.width() / 2 - 6, 0)
            painter.setPen(pen(self._theme, self.item.colour, 2, dash=self.item.dash))
            painter.drawLine(-reach, reach)


class Legend(pg.LegendItem):
    def __init__(self) -> None:
        super().__init__(horSpacing=0)
        self.setFlag(self.GraphicsItemFlag.ItemIgnoresTransformations, False)  # it must grow with an export
        self.layout.setContentsMargins(0, 3, 7, 3)
        self._filled: object = None
        self._placed: object = None
        self._corner = 0

    def display(self, picture: Picture, view: Viewport, theme: Theme) -> QRectF:
        """Return the part of the scene that has changed."""
        before = self.sceneBoundingRect()
        filled = tuple(picture.legend), theme, view.width
        refilled, self._filled = filled != self._filled, filled
        if refilled:
            self._fill(*filled)
        if picture.legend:
            size = np.array([self.minimumWidth(), self.minimumHeight()])
            slack = np.array([view.width, view.height]) - size - 2 * MARGIN
            marks = picture.backdrop or picture.marks
            if picture.legend_corner is None and (marks, view, filled) != self._placed:
                self._placed = marks, view, filled
                self._choose_corner(_ink(marks, view), MARGIN + slack * np.abs(CORNERS - (0, 1)), size)
            right, top = picture.legend_corner or CORNERS[self._corner]
            self.setGeometry(*np.round(MARGIN + slack * (right, 1 - top)), *size)
        after = self.sceneBoundingRect()
        return before | after if refilled or before != after else QRectF()

    def display_above(self, keys: Sequence[Key], area: QRectF, width: float, theme: Theme) -> bool:
        """Stand in a row above the area, covering nothing, or hide if that is too long. Return whether it changed."""
        filled = tuple(keys), theme, width, area
        if filled == self._filled:
            return False
        self._filled = filled
        self.clear()
        self.setColumnCount(max(len(keys), 1))
        self._fill(keys, theme, width)
        self.layout.setContentsMargins(0, 0, 0, 0)
        for column in range(1, 2 * len(keys) - 1, 2):
            self.layout.setColumnSpacing(column, theme.px(6))
        length, height = self.minimumWidth(), self.minimumHeight()
        shrink = min(width / max(length, 1), 1)
        self.setVisible(bool(keys) and shrink >= LEAST_SHRINK)
        self.setScale(shrink)
        self.setGeometry(min(area.left(), width - shrink * length), (area.top() - shrink * height) / 2, length, height)
        return True

    def _fill(self, keys: Sequence[Key], theme: Theme, width: float) -> None:
        self._plate, font = tinted(theme.card, 0.82), theme.font(12 if theme.presenting else 11)
        self.setVisible(bool(keys))
        self.clear()
        for key in keys:
            self.addItem(Swatch(key, theme), "")
            label = self.items[-1][1]
            label.item.document().setDocumentMargin(0)
            label.setText(as_html(key.label, font, 0.7 * width), color=theme.ink, size=f"{font.pixelSize()}px")

    def _choose_corner(self, ink: Matrix, origins: Matrix, size: Matrix) -> None:
        """Move only for a clear gain, so that the legend does not hop about while the picture moves."""
        near = np.abs(ink - (origins + size / 2)[:, None]) < size / 2 + 3
        covered = (near[..., 0] & near[..., 1]).sum(axis=1)
        if 2 * covered.min() < covered[self._corner]:
            self._corner = int(covered.argmin())

    def paint(self, painter: QPainter, *_: Any) -> None:
        paint_plate(painter, self.boundingRect(), self._plate)


def _ink(marks: Sequence[Mark], view: Viewport) -> Matrix:
    """Return pixels that stand for the markers and the bold lines."""
    places = [np.empty((0, 2))]
    for mark in marks:
        if isinstance(mark, Markers):
            places.append(np.reshape(mark.places, (-1, 2))[:500])
        elif isinstance(mark, Lines) and mark.alpha > 0.25 and len(mark.places):
            steps = np.arange(len(mark.places))
            along = np.linspace(0, steps[-1], 100)
            places.append(np.column_stack([np.interp(along, steps, values) for values in mark.places.T]))
    return view.pixels(np.concatenate(places))
