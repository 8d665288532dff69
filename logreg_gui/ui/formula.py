"""Typeset formulas."""

from functools import lru_cache

from PySide6.QtCore import QRectF, QSize, QSizeF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from logreg_gui.ui.theme import Theme

GAP = 6


@lru_cache(256)
def typeset(latex: str, colour: str) -> bytes | None:
    """Return SVG, or None if this is no LaTeX that can be set."""
    import ziamath

    ziamath.config.svg2 = False  # Qt draws SVG 1.1
    try:
        return ziamath.Latex(latex, size=17, color=colour).svg().encode()
    except Exception:  # a teacher's half-typed formula can fail in any of the parser's many ways
        return None


class Formula(QWidget):
    """Lines of LaTeX, shrunk to fit. A line that cannot be set is shown as it was typed."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[str, Theme] = ("", Theme())
        self._lines: list[QSvgRenderer | str] = []
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def display(self, latex: str, theme: Theme) -> None:
        if (latex, theme) != self._shown:
            self._shown = latex, theme
            lines = filter(None, map(str.strip, latex.splitlines()))
            self._lines = [QSvgRenderer(svg) if (svg := typeset(line, theme.ink)) else line for line in lines]
            self.setAccessibleName(latex)
            self.updateGeometry()
            self.update()

    def _sizes(self) -> list[QSizeF]:
        plain = self.fontMetrics().size
        return [
            QSizeF(plain(0, line)) if isinstance(line, str) else line.viewBoxF().size() * self._shown[1].scale
            for line in self._lines
        ]

    def sizeHint(self) -> QSize:
        sizes = self._sizes()
        return QSize(round(max((s.width() for s in sizes), default=0)), round(sum(s.height() + GAP for s in sizes)))

    def paintEvent(self, event: QPaintEvent) -> None:
        whole = self.sizeHint()
        shrink = min(self.width() / max(whole.width(), 1), 1.0)
        with QPainter(self) as painter:
            top = (self.height() - shrink * (whole.height() - GAP)) / 2
            for line, size in zip(self._lines, self._sizes()):
                place = QRectF(
                    (self.width() - size.width() * shrink) / 2, top, size.width() * shrink, size.height() * shrink
                )
                if isinstance(line, str):
                    painter.drawText(place, line)
                else:
                    line.render(painter, place)
                top += place.height() + GAP * shrink
