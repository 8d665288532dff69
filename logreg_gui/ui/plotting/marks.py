"""The few kinds of thing that a plot can show. Places are in the plot's own units, sizes in pixels before scaling."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from math import ceil
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF, QTransform

# PySide6 must be imported first, or pyqtgraph may choose another Qt.
from pyqtgraph.functions import arrayToQPolygonF  # isort: skip
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols  # isort: skip
from pyqtgraph.Qt.internals import PrimitiveArray  # isort: skip

from logreg_gui.engine.arrays import Array, Matrix, Vector
from logreg_gui.engine.plane import Frame
from logreg_gui.ui.theme import Theme

Pixels = NDArray[np.uint32]
FAR = 20_000  # pixels; Qt's rasteriser misbehaves well beyond the window
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
MOST_LETTERS = 1_000  # more fit on no plot, and are slow to lay out


@dataclass(frozen=True)
class Viewport:
    frame: Frame
    width: float
    height: float

    @property
    def stretch(self) -> tuple[float, float]:
        return self.width / self.frame.width, -self.height / self.frame.height

    def pixels(self, places: Array) -> Array:
        return (np.subtract(places, (self.frame.left, self.frame.top)) * self.stretch).clip(-FAR, FAR)

    def places(self, pixels: Array) -> Array:
        return np.divide(pixels, self.stretch) + np.array([self.frame.left, self.frame.top])


@dataclass(frozen=True)
class Easel:
    painter: QPainter
    view: Viewport
    theme: Theme
    vector: bool = False  # the output is SVG or PDF

    def pen(self, colour: str, width: float, alpha: float = 1.0, dash: tuple[float, ...] = ()) -> QPen:
        pen = QPen(tinted(colour, alpha), width * self.theme.scale * self.theme.weight)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap if dash else Qt.PenCapStyle.RoundCap)
        if dash:
            pen.setDashPattern(dash)
        return pen


class Mark(Protocol):
    def draw(self, easel: Easel) -> None: ...


def printable(text: str) -> str:
    """Replace the characters that no font draws and that XML, and so SVG, forbids."""
    return UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def tinted(colour: str, alpha: float = 1.0) -> QColor:
    result = QColor(colour)
    result.setAlphaF(alpha)
    return result


def polygon(pixels: Matrix) -> QPolygonF:
    return arrayToQPolygonF(pixels[:, 0], pixels[:, 1])


DASHED, DOTTED = (4.0, 3.0), (1.2, 2.0)


@dataclass(frozen=True, eq=False)
class Lines:
    places: Array  # a row of NaN breaks the line
    colour: str
    width: float = 1.0
    alpha: float = 1.0
    dash: tuple[float, ...] = ()
    name: str = ""  # for the readout; by default, that of the legend's key with this colour and dash

    def draw(self, easel: Easel) -> None:
        if len(self.places) < 2:
            return
        pixels = easel.view.pixels(self.places)
        easel.painter.setPen(easel.pen(self.colour, self.width, self.alpha, self.dash))
        whole = polygon(pixels)
        breaks = np.flatnonzero(np.isnan(pixels.sum(axis=1))).tolist()
        # Qt strokes a long, thick line in time that grows faster than its length.
        piece = len(pixels) if self.dash or self.alpha < 1 or self.width <= 1 or easel.vector else 40
        for gap, end in pairwise([-1, *breaks, len(pixels)]):
            for first in range(gap + 1, end - 1, piece):
                easel.painter.drawPolyline(whole.mid(first, min(piece + 1, end - first)))


@dataclass(frozen=True)
class Rule:
    """A reference line right across the plot."""

    at: float
    colour: str
    vertical: bool = True
    label: str = ""
    width: float = 1.0
    alpha: float = 1.0
    dash: tuple[float, ...] = DASHED

    def draw(self, easel: Easel) -> None:
        left, right, bottom, top = easel.view.frame
        ends = line((self.at, bottom), (self.at, top)) if self.vertical else line((left, self.at), (right, self.at))
        Lines(ends, self.colour, self.width, self.alpha, self.dash).draw(easel)
        if self.label:
            Text(ends[1], self.label, self.colour, (0, 1), size=11).draw(easel)


@dataclass(frozen=True, eq=False)
class Area:
    outline: Array
    colour: str
    alpha: float

    def draw(self, easel: Easel) -> None:
        easel.painter.setPen(Qt.PenStyle.NoPen)
        easel.painter.setBrush(tinted(self.colour, self.alpha))
        easel.painter.drawPolygon(polygon(np.nan_to_num(easel.view.pixels(self.outline))))


@dataclass(frozen=True, eq=False)
class Image:
    pixels: Pixels  # ARGB, bottom row first
    frame: Frame  # of its outer edges
    smooth: bool = True
    describe: Callable[[int, int], str] | None = None  # the readout for a row and a column

    @classmethod
    def of_samples(cls, pixels: Pixels, frame: Frame) -> "Image":
        """The outermost pixels are centred on the frame's edges."""
        dx, dy = frame.width / max(pixels.shape[1] - 1, 1) / 2, frame.height / max(pixels.shape[0] - 1, 1) / 2
        return cls(pixels, Frame(frame.left - dx, frame.right + dx, frame.bottom - dy, frame.top + dy))

    def draw(self, easel: Easel) -> None:
        rows = np.ascontiguousarray(self.pixels[::-1])
        kind = QImage.Format.Format_RGB32 if self.smooth else QImage.Format.Format_ARGB32_Premultiplied
        image = QImage(rows.data, rows.shape[1], rows.shape[0], kind)
        corners = np.array([[self.frame.left, self.frame.top], [self.frame.right, self.frame.bottom]])
        target = QRectF(*(QPointF(*corner) for corner in easel.view.pixels(corners)))
        if easel.vector:  # some viewers would show each sample as a square
            smooth = Qt.TransformationMode.SmoothTransformation
            image = image.scaled(image.size() * 4, mode=smooth) if self.smooth else image.copy()
        easel.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.smooth)
        easel.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        easel.painter.drawImage(target, image)
        easel.painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@dataclass(frozen=True)
class Symbol:
    shape: str
    size: float
    fill: str | None
    edge: str | None = None
    edge_width: float = 1.1

    def paint(self, painter: QPainter, scale: float, x: float, y: float) -> None:
        size = self.size * scale * (1.0 if self.shape == "o" else 0.9 if self.shape == "s" else 1.15)
        outline: QPainterPath = QTransform(size, 0, 0, size, x, y).map(Symbols[self.shape])
        pen = QPen(QColor(self.edge), self.edge_width * scale) if self.edge else QPen(Qt.PenStyle.NoPen)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        painter.setBrush(QColor(self.fill) if self.fill else Qt.BrushStyle.NoBrush)
        painter.drawPath(outline)


@lru_cache(512)
def sprite(symbol: Symbol, scale: float, ratio: float) -> QPixmap:
    side = 2 * ceil((symbol.size * 0.6 + symbol.edge_width) * scale * ratio)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        symbol.paint(painter, scale * ratio, side / 2, side / 2)
    pixmap.setDevicePixelRatio(ratio)
    return pixmap


@dataclass(frozen=True, eq=False)
class Markers:
    places: Array
    symbol: Symbol
    alpha: float = 1.0
    sizes: Vector | None = None  # one for each place, instead of the symbol's
    name: str = ""  # for the readout

    def draw(self, easel: Easel) -> None:
        if self.sizes is not None:
            sizes = np.round(2 * self.sizes) / 2
            for size in np.unique(sizes).tolist():
                Markers(self.places[sizes == size], replace(self.symbol, size=size), self.alpha).draw(easel)
            return
        painter, view = easel.painter, easel.view
        pixels = view.pixels(self.places).reshape(-1, 2)
        pixels = pixels[((pixels > -30) & (pixels < (view.width + 30, view.height + 30))).all(axis=1)]
        opacity = painter.opacity()
        painter.setOpacity(opacity * self.alpha)
        if easel.vector or len(pixels) < 3:
            for x, y in pixels.tolist():
                self.symbol.paint(painter, easel.theme.scale, x, y)
        else:
            stamp = sprite(self.symbol, easel.theme.scale, painter.deviceTransform().m11())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            # Each row: the centre, the source rectangle, the scale, the rotation and the opacity.
            fragments, shrink = PrimitiveArray(QPainter.PixmapFragment, 10), 1 / stamp.devicePixelRatio()
            fragments.resize(len(pixels))
            fragments.ndarray()[:] = 0, 0, 0, 0, stamp.width(), stamp.height(), shrink, shrink, 0, 1
            fragments.ndarray()[:, :2] = pixels
            painter.drawPixmapFragments(*fragments.drawargs(), stamp)  # type: ignore[call-arg]
        painter.setOpacity(opacity)


@dataclass(frozen=True, eq=False)
class Arrow:
    tail: Vector
    head: Vector
    colour: str
    width: float = 2.2

    def draw(self, easel: Easel) -> None:
        tail, head = (complex(*end) for end in easel.view.pixels(np.stack([self.tail, self.head])))
        if not abs(head - tail) > 2:
            return
        back = (tail - head) / abs(head - tail) * min(5 * self.width * easel.theme.scale, abs(head - tail))
        corners = [
            QPointF(z.real, z.imag)
            for z in (tail, head + 0.8 * back, head, head + back * (1 + 0.42j), head + back * (1 - 0.42j))
        ]
        easel.painter.setPen(easel.pen(self.colour, self.width))
        easel.painter.drawLine(*corners[:2])
        easel.painter.setPen(Qt.PenStyle.NoPen)
        easel.painter.setBrush(QColor(self.colour))
        easel.painter.drawPolygon(corners[2:])


@dataclass(frozen=True, eq=False)
class Text:
    """Always plain text, and always kept inside the plot."""

    place: Vector | tuple[float, float]
    text: str
    colour: str
    anchor: tuple[float, float] = (0.5, 0.5)  # the point of the text's box that lies at the place
    plate: bool = False
    size: float = 12

    def draw(self, easel: Easel) -> None:
        painter, view = easel.painter, easel.view
        painter.setFont(easel.theme.font(self.size))
        flags = Qt.AlignmentFlag.AlignLeft if self.anchor[0] != 0.5 else Qt.AlignmentFlag.AlignHCenter
        flags |= Qt.TextFlag.TextWordWrap
        words = printable(self.text[:MOST_LETTERS])
        text = painter.boundingRect(QRectF(0, 0, view.width - 24, view.height), flags, words)
        box = text.adjusted(-6, -3, 6, 3)
        x, y = np.nan_to_num(view.pixels(np.asarray(self.place))) - np.multiply(self.anchor, box.size().toTuple())
        box.moveTo(max(min(x, view.width - box.width() - 2), 2), max(min(y, view.height - box.height() - 2), 2))
        if self.plate:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tinted(easel.theme.card, 0.9))
            painter.drawRoundedRect(box, 5, 5)
        painter.setPen(QColor(self.colour))
        painter.drawText(box.adjusted(6, 3, -5, 0), flags, words)


@dataclass(frozen=True, eq=False)
class Mesh:
    corners: Matrix
    quads: NDArray[np.intp]  # rows of four corners, farthest first
    colours: Pixels

    def draw(self, easel: Easel) -> None:
        painter, points = easel.painter, polygon(easel.view.pixels(self.corners)).toList()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # smooth edges would leave seams
        painter.setPen(Qt.PenStyle.NoPen)
        for (a, b, c, d), colour in zip(self.quads.tolist(), map(QColor.fromRgb, self.colours.tolist())):
            if easel.vector:
                painter.setPen(QPen(colour, 0.6))
            painter.setBrush(colour)
            painter.drawConvexPolygon([points[a], points[b], points[c], points[d]])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def line(*places: tuple[float, float] | Vector) -> Matrix:
    return np.array(places, dtype=float)


def outline(frame: Frame) -> Matrix:
    left, right, bottom, top = frame
    return line((left, bottom), (right, bottom), (right, top), (left, top), (left, bottom))
