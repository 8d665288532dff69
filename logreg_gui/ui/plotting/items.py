"""A pyqtgraph item for each kind of mark.

Items are placed in pixels: Qt's transforms give out beyond 10¹² or so, and a column's numbers do not.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF, QTextOption
from PySide6.QtWidgets import QGraphicsPolygonItem

import pyqtgraph as pg  # isort: skip

from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.ui.plotting.marks import Area, Image, Lines, Markers, Mesh, Rule, Text, Viewport
from logreg_gui.ui.plotting.style import MOST_LETTERS, SymbolStyle, pen, printable, spot, tinted
from logreg_gui.ui.theme import Theme

FAR = 10_000  # pixels; Qt's rasteriser misbehaves well beyond the window


def polygon(pixels: Matrix) -> QPolygonF:
    return pg.functions.arrayToQPolygonF(pixels[:, 0], pixels[:, 1]) if len(pixels) else QPolygonF()


def bounded_pixels(places: Matrix, view: Viewport) -> Matrix:
    """Return a line's pixels, with the segments that lead far away cut short but not turned."""
    pixels = (places - (view.frame.left, view.frame.top)) * view.stretch
    if not (np.abs(pixels) > FAR).any():
        return pixels
    pixels = pixels.clip(-1e300, 1e300)
    ends = np.stack([pixels[:-1], pixels[1:]], axis=1)
    for k in range(2):  # slide each end along its segment, into the bounds across and then up
        others, bounded = ends[:, ::-1], ends[..., k].clip(-FAR, FAR)
        share = ((bounded - others[..., k]) / (ends[..., k] - others[..., k]))[..., None]
        slid = np.where(share >= 0, others + share * (ends - others), np.nan)
        ends = np.where((bounded == ends[..., k])[..., None], ends, slid)
    gaps = np.where((ends[:, 1:] == np.roll(ends[:, :1], -1, axis=0)).all(axis=2, keepdims=True), ends[:, 1:], np.nan)
    return np.concatenate([ends, gaps], axis=1).reshape(-1, 2).clip(-FAR, FAR)


class Bounded:
    """Qt asks for an item's bounds several times a frame, and pyqtgraph takes 20 µs to work them out."""

    _box = QRectF()

    def surround(self: Any, pixels: Matrix, margin: float) -> None:
        low = np.fmin.reduce(pixels.T.copy(), axis=1, initial=FAR) - margin
        high = np.fmax.reduce(pixels.T.copy(), axis=1, initial=-FAR) + margin
        self.prepareGeometryChange()
        self._box = QRectF(*low, *(high - low).clip(0))

    def boundingRect(self) -> QRectF:
        return self._box


class LinesItem(Bounded, pg.PlotCurveItem):
    def display(self, mark: Lines, view: Viewport, theme: Theme) -> None:
        pixels = bounded_pixels(np.reshape(mark.places, (-1, 2)), view)
        stroke = pen(theme, mark.colour, mark.width, mark.alpha, mark.dash)
        # A thick line that turns back often is five times as fast in segments.
        solid = mark.alpha == 1 and not mark.dash and len(pixels) > 60
        self.setSegmentedLineMode("on" if solid and _turns(pixels[:, 1]) > 30 else "off")
        self.surround(pixels, stroke.widthF() + 1)
        self.setData(*pixels.T, pen=stroke, connect="finite", antialias=True)


def _turns(values: Vector) -> int:
    steps = np.diff(values)
    return int(np.count_nonzero(steps[1:] * steps[:-1] < 0))


class RuleItem(pg.InfiniteLine):
    def display(self, mark: Rule, view: Viewport, theme: Theme) -> None:
        x, y = view.pixels(np.full(2, mark.at)).tolist()
        self.setPen(pen(theme, mark.colour, mark.width, mark.alpha, mark.dash))
        if self.angle != 90 * mark.vertical:
            self.setAngle(90 * mark.vertical)
        self.setPos((x, 0) if mark.vertical else (0, y))


class AreaItem(QGraphicsPolygonItem):
    def display(self, mark: Area, view: Viewport, theme: Theme) -> None:
        self.setPen(Qt.PenStyle.NoPen)
        self.setBrush(tinted(mark.colour, mark.alpha))
        if mark.centre is None:
            pixels = view.pixels(mark.outline)
        else:
            pixels = view.pixels(mark.centre) + mark.outline * theme.scale
        self.setPolygon(polygon(np.nan_to_num(pixels)))

    def paint(self, painter: QPainter, *arguments: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        super().paint(painter, *arguments)


class ImageItem(pg.ImageItem):
    """Adds smoothing, and takes the colours in the format that Qt stretches fastest."""

    vector = False

    def display(self, mark: Image, view: Viewport, theme: Theme) -> None:
        self._smooth = mark.smooth
        left, right, bottom, top = mark.frame
        corners = view.pixels(np.array([[left, top], [right, bottom]])).tolist()
        self.setImage(np.ascontiguousarray(mark.pixels[::-1]), autoLevels=False, axisOrder="row-major")
        self.setRect(QRectF(QPointF(*corners[0]), QPointF(*corners[1])))

    def paint(self, painter: QPainter, *_: Any) -> None:
        kind = QImage.Format.Format_RGB32 if self._smooth else QImage.Format.Format_ARGB32_Premultiplied
        image = QImage(self.image.data, self.width(), self.height(), kind)
        if self.vector:  # some viewers would show each sample as a square
            smooth = Qt.TransformationMode.SmoothTransformation
            image = image.scaled(image.size() * 4, mode=smooth) if self._smooth else image.copy()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self._smooth)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawImage(self.boundingRect(), image)


class MarkersItem(Bounded, pg.ScatterPlotItem):
    _look: object = None
    _pixels = np.empty((0, 2))

    def display(self, mark: Markers, view: Viewport, theme: Theme) -> None:
        pixels = view.pixels(mark.places).reshape(-1, 2)
        sizes = () if mark.sizes is None else (np.round(2 * mark.sizes) / 2).tolist()
        look = mark.symbol, theme.scale, len(pixels), sizes
        self.setOpacity(mark.alpha)
        if look == self._look and len(pixels):  # `setData` takes 0.5 µs a point, which panning can do without
            shift = pixels[0] - self._pixels[0]
            if np.abs(pixels - self._pixels - shift).max() < 0.01:
                self.setPos(*shift)
                return
        self._look, self._pixels = look, pixels
        spots = {size: spot(replace(mark.symbol, size=size), theme.scale) for size in {mark.symbol.size, *sizes}}
        columns = map(list, zip(*map(spots.get, sizes))) if sizes else spots[mark.symbol.size]
        self.setPos(0, 0)
        self.surround(pixels, spots[max(spots)].size / 2 + 1)
        # Sprites snap to whole pixels, which shows in a marker that moves alone.
        self.setData(pos=pixels, useCache=len(pixels) > 2, antialias=True, **dict(zip(SymbolStyle._fields, columns)))

    def viewRect(self) -> QRectF:
        """pyqtgraph skips the markers outside this, and its own is out of date once the item has moved."""
        return self.boundingRect()


class TextItem(pg.TextItem):
    def display(self, mark: Text, view: Viewport, theme: Theme) -> None:
        self._plate = tinted(theme.card, 0.9 if mark.plate else 0)
        centred = Qt.AlignmentFlag.AlignHCenter if mark.anchor[0] == 0.5 else Qt.AlignmentFlag.AlignLeft
        document = self.textItem.document()
        document.setDefaultTextOption(QTextOption(centred))
        document.setDocumentMargin(3)
        self.setFont(theme.font(mark.size))
        self.setText(printable(mark.text[:MOST_LETTERS]), mark.colour)
        self.setTextWidth(max(view.width - 18, 10))
        self.setTextWidth(document.idealWidth())
        size = np.array(self.boundingRect().size().toTuple())
        corner = np.nan_to_num(view.pixels(np.asarray(mark.place))) - size * mark.anchor
        x, y = np.maximum(np.minimum(corner, (view.width - 2, view.height - 2) - size), 2)
        self.setPos(x + 3, y)

    def boundingRect(self) -> QRectF:
        return super().boundingRect().adjusted(-3, 0, 3, 0)

    def paint(self, painter: QPainter, *_: Any) -> None:
        paint_plate(painter, self.boundingRect(), self._plate)


def paint_plate(painter: QPainter, box: QRectF, colour: QColor) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(box, 5, 5)


class MeshItem(Bounded, pg.GraphicsObject):
    """pyqtgraph draws surfaces only with OpenGL."""

    vector = False

    def display(self, mark: Mesh, view: Viewport, theme: Theme) -> None:
        pixels = view.pixels(mark.corners)
        self._mesh, self._corners = mark, polygon(pixels)
        self.surround(pixels, 1)

    def paint(self, painter: QPainter, *_: Any) -> None:
        points, colours = self._corners.toList(), map(QColor.fromRgb, self._mesh.colours.tolist())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # smooth edges would leave seams
        painter.setPen(Qt.PenStyle.NoPen)
        for (a, b, c, d), colour in zip(self._mesh.quads.tolist(), colours):
            if self.vector:
                painter.setPen(QPen(colour, 0.6))
            painter.setBrush(colour)
            painter.drawConvexPolygon([points[a], points[b], points[c], points[d]])


ITEMS: dict[type, Any] = {
    Lines: LinesItem,
    Rule: RuleItem,
    Area: AreaItem,
    Image: ImageItem,
    Markers: MarkersItem,
    Text: TextItem,
    Mesh: MeshItem,
}
