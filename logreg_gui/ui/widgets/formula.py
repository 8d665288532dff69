"""Typeset formulas."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from types import FrameType
from typing import Any

from PySide6.QtCore import QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from logreg_gui.ui.theme import Theme
from logreg_gui.ui.widgets.basic import shortened

GAP = 6
SIZE = 17  # pixels to the em, in the SVG
INK = "#010203"  # stands for the text's colour, so that a change of theme sets nothing again
MOST_LETTERS, MOST_LINES, MOST_TYPESET_LINES = 500, 40, 10
MOST_STEPS = 200_000  # for one line; a matrix of four second derivatives takes 135,000
MOST_PIXELS = 4_000
TYPED_WIDTH, TYPED_FLAGS = 380, Qt.TextFlag.TextWrapAnywhere


class TooSlow(BaseException):
    """No Exception, so that the typesetter cannot catch it and go on."""


@contextmanager
def limited_to(most_steps: int, steps: Iterator[int]) -> Iterator[None]:
    """Stop the block after so many calls. Unlike a time limit, this is the same on every machine."""
    previous = sys.gettrace()

    def watch(frame: FrameType, event: str, argument: object) -> Any:
        if next(steps) > most_steps:
            raise TooSlow
        # Tracing every line would be slow. Only the loop that builds tall brackets can run long without a call.
        return watch if frame.f_code.co_name == "assemble" else None

    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(previous)


@dataclass(frozen=True)
class Typeset:
    svg: bytes | None  # None if this is no LaTeX that can be set at once
    steps: int  # what it cost

    def renderer(self, colour: str) -> QSvgRenderer | None:
        """In its view box, the baseline is at y = 0."""
        return QSvgRenderer(self.svg.replace(INK.encode(), colour.encode())) if self.svg else None


@lru_cache(1024)
def typeset(latex: str, inline: bool = False) -> Typeset:
    """Short input can take for ever: each level of nesting doubles the work, and so can each macro."""
    import ziamath

    if len(latex) > MOST_LETTERS:
        return Typeset(None, 0)
    ziamath.config.svg2 = False  # Qt draws SVG 1.1
    steps = count()
    try:
        with limited_to(MOST_STEPS, steps):
            formula = ziamath.Latex(latex, size=SIZE, color=INK, inline=inline)
            fits = all(abs(length) < MOST_PIXELS for length in formula.getsize())
            # In a PDF, Qt outlines every letter unless the width says otherwise.
            svg = formula.svg().replace("<svg ", '<svg stroke-width="0" ', 1).encode() if fits else None
    except (Exception, TooSlow):  # a teacher's half-typed formula can fail in any of the parser's many ways
        svg = None
    return Typeset(svg, next(steps))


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
            lines = list(filter(None, map(str.strip, latex.splitlines())))
            self._lines = []
            for position, line in enumerate(lines[:MOST_LINES]):
                renderer = typeset(line).renderer(theme.ink) if position < MOST_TYPESET_LINES else None
                self._lines.append(renderer or shortened(line, MOST_LETTERS))
            if len(lines) > MOST_LINES:
                self._lines.append("…")
            self.setAccessibleName(latex)
            self.updateGeometry()
            self.update()

    def _sizes(self) -> list[QSizeF]:
        theme, measure = self._shown[1], self.fontMetrics().boundingRect
        room = QRect(0, 0, theme.px(TYPED_WIDTH), MOST_PIXELS)
        return [
            QSizeF(measure(room, TYPED_FLAGS, line).size()) + QSizeF(2, 0)
            if isinstance(line, str)
            else line.viewBoxF().size() * theme.scale
            for line in self._lines
        ]

    def sizeHint(self) -> QSize:
        sizes = self._sizes()
        return QSize(round(max((s.width() for s in sizes), default=0)), round(sum(s.height() + GAP for s in sizes)))

    def paintEvent(self, event: QPaintEvent) -> None:
        whole = self.sizeHint()
        shrink = min(max(self.width(), 1) / max(whole.width(), 1), 1.0)
        with QPainter(self) as painter:
            painter.scale(shrink, shrink)
            top = (self.height() / shrink - whole.height() + GAP) / 2
            for line, size in zip(self._lines, self._sizes()):
                place = QRectF((self.width() / shrink - size.width()) / 2, top, size.width(), size.height())
                if isinstance(line, str):
                    painter.drawText(place, TYPED_FLAGS, line)
                else:
                    line.render(painter, place)
                top += size.height() + GAP
