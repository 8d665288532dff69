"""Icons: QtAwesome's Material Design glyphs, and the classes' symbols."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap

# PySide6 must be imported first, or these may choose another Qt.
import qtawesome  # isort: skip
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol  # isort: skip

from logreg_gui.ui.plotting.marks import Symbol
from logreg_gui.ui.plotting.style import spot

SIDE = 68


@cache
def glyph_icon(name: str, colour: str) -> QIcon:
    # As pixels, or every repaint of a button would run QtAwesome's Python.
    return QIcon(qtawesome.icon(f"mdi6.{name}", color=colour).pixmap(SIDE, SIDE))


def symbol_icon(symbol: Symbol) -> QIcon:
    pixmap = QPixmap(SIDE, SIDE)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(SIDE / 2, SIDE / 2)
        drawSymbol(painter, *spot(symbol, SIDE / 16))
    return QIcon(pixmap)
