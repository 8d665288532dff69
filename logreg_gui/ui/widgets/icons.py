"""Icons: glyphs of the Material Design font that QtAwesome ships, and the classes' symbols.

Importing QtAwesome itself would load and checksum twelve fonts, which takes a sixth of the start-up time.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPixmap

from logreg_gui.ui.plotting.marks import Symbol

SIDE = 68


@cache
def _font() -> tuple[QFont, dict[str, str]]:
    package = find_spec("qtawesome")
    assert package and package.origin
    folder = Path(package.origin).with_name("fonts")
    number = QFontDatabase.addApplicationFont(str(next(folder.glob("materialdesignicons6-*.ttf"))))
    font = QFont(QFontDatabase.applicationFontFamilies(number))
    font.setPixelSize(SIDE * 7 // 8)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font, json.loads(next(folder.glob("materialdesignicons6-*.json")).read_bytes())


def _blank() -> QPixmap:
    pixmap = QPixmap(SIDE, SIDE)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


@cache
def glyph_icon(name: str, colour: str) -> QIcon:
    (font, codes), pixmap = _font(), _blank()
    with QPainter(pixmap) as painter:
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
    return QIcon(pixmap)


def symbol_icon(symbol: Symbol) -> QIcon:
    pixmap = _blank()
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        symbol.paint(painter, SIDE / 16, SIDE / 2, SIDE / 2)
    return QIcon(pixmap)
