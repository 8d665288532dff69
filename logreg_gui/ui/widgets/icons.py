"""Icons: QtAwesome's Material Design glyphs, and the classes' symbols."""

from functools import cache
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap

# PySide6 must be imported first, or these may choose another Qt.
import qtawesome  # isort: skip
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol  # isort: skip

from logreg_gui.ui.plotting.marks import Symbol
from logreg_gui.ui.plotting.style import spot

SIDE = 68


@cache
def _font() -> qtawesome.IconicFont:
    """Load only this font. On Windows, `qtawesome.icon` would install all twelve in the user's profile, for good."""
    folder = Path(qtawesome.__file__).with_name("fonts")
    font, names = (next(folder.glob(f"materialdesignicons6-*.{suffix}")).name for suffix in ("ttf", "json"))
    return qtawesome.IconicFont(("mdi6", font, names, str(folder)))


@cache
def glyph_icon(name: str, colour: str) -> QIcon:
    # As pixels, or every repaint of a button would run QtAwesome's Python.
    return QIcon(_font().icon(f"mdi6.{name}", color=colour).pixmap(SIDE, SIDE))


def symbol_icon(symbol: Symbol) -> QIcon:
    pixmap = QPixmap(SIDE, SIDE)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(SIDE / 2, SIDE / 2)
        drawSymbol(painter, *spot(symbol, SIDE / 16))
    return QIcon(pixmap)
