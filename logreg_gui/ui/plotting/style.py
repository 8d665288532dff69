"""Pens, symbols and safe text, as Qt and pyqtgraph take them."""

import html
import re
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainterPath, QPen, QTransform

# PySide6 must be imported first, or pyqtgraph may choose another Qt.
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols  # isort: skip

from logreg_gui.ui.plotting.marks import Symbol
from logreg_gui.ui.theme import Theme

UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
MOST_LETTERS = 1_000  # more fit on no plot, and are slow to lay out


def printable(text: str) -> str:
    """Replace the characters that no font draws and that XML, and so SVG, forbids."""
    return UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def elided(text: str, font: QFont, width: float) -> str:
    words = printable(" ".join(text[:MOST_LETTERS].split()))
    return QFontMetricsF(font).elidedText(words, Qt.TextElideMode.ElideMiddle, width)


def as_html(text: str, font: QFont, width: float) -> str:
    """pyqtgraph reads the labels of axes and legends as HTML."""
    return html.escape(elided(text, font, width))


def tinted(colour: str, alpha: float = 1.0) -> QColor:
    result = QColor(colour)
    result.setAlphaF(alpha)
    return result


def pen(theme: Theme, colour: str, width: float, alpha: float = 1.0, dash: tuple[float, ...] = ()) -> QPen:
    """Unlike pyqtgraph's own pens, it grows with the screen's and an export's scale."""
    result = QPen(tinted(colour, alpha), width * theme.scale * theme.weight)
    result.setCapStyle(Qt.PenCapStyle.FlatCap if dash else Qt.PenCapStyle.RoundCap)
    if dash:
        result.setDashPattern(dash)
    return result


class SymbolStyle(NamedTuple):
    """The arguments of pyqtgraph's `drawSymbol`."""

    symbol: QPainterPath
    size: float
    pen: QPen
    brush: QBrush


@lru_cache(512)  # a scatter plot keeps its sprites by the identity of these objects
def spot(symbol: Symbol, scale: float) -> SymbolStyle:
    size = symbol.size * {"o": 1.0, "s": 0.9}.get(symbol.shape, 1.15)
    side = 1.2 * size + symbol.edge_width + 1  # with room for the edge
    shape = QTransform.fromScale(size / side, size / side).map(Symbols[symbol.shape])
    edge = QPen(QColor(symbol.edge), symbol.edge_width / side) if symbol.edge else QPen(Qt.PenStyle.NoPen)
    edge.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return SymbolStyle(shape, side * scale, edge, QBrush(QColor(symbol.fill)) if symbol.fill else QBrush())
