"""Plain text with maths between dollar signs, for the screen and for paper. No other markup is read."""

import re
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QFontMetricsF,
    QPainter,
    QPaintEvent,
    QPyTextObject,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextOption,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QLabel

from logreg_gui.ui.widgets.formula import MOST_STEPS, SIZE, typeset

# No space just inside the signs and no digit just after them, so that "$5 and $10" and "$5-$10" are prices.
MATHS = re.compile(r"\\\$|(\$\$?)(?![\s$])((?:[^$\\\n]|\\.)+)(?<!\s)\1(?!\d)")
MOST_STEPS_IN_TEXT = 3 * MOST_STEPS
ENLARGED = 1.1  # the maths font's letters are smaller than the text's
OBJECT, PLACEHOLDER = QTextFormat.ObjectTypes.UserObject.value, "\ufffc"
NUMBER = QTextFormat.Property.UserProperty.value


@dataclass(frozen=True)
class Piece:
    typed: str
    latex: str | None = None
    inline: bool = True  # otherwise it is set at full height, as on a line of its own


def pieces(text: str) -> list[Piece]:
    r"""Split the text into words and maths. `\$` is a dollar sign."""
    found, done = [], 0
    for match in MATHS.finditer(text):
        found.append(Piece(text[done : match.start()]))
        found.append(Piece(match[0], match[2]) if match[2] else Piece("$"))
        done = match.end()
    found.append(Piece(text[done:]))
    return [piece for piece in found if piece.typed]


class InlineFormulas(QPyTextObject):
    """Sizes and draws the formulas of one document, each on the text's baseline."""

    def __init__(self, font: QFont) -> None:
        super().__init__()
        self.renderers: list[QSvgRenderer] = []
        self._scale = ENLARGED * QFontInfo(font).pixelSize() / SIZE
        self._middle = QFontMetricsF(font).xHeight() / 4  # Qt centres an object's room this far above the baseline
        self._ascent = QFontMetricsF(font).ascent()

    def _extent(self, document: QTextDocument, style: QTextFormat) -> QRectF:
        box = self.renderers[style.intProperty(NUMBER)].viewBoxF()
        scale = self._scale
        if 0 < document.textWidth() < box.width() * scale:
            scale = document.textWidth() / box.width()
        return QRectF(box.topLeft() * scale, box.size() * scale)

    def intrinsicSize(self, document: QTextDocument, position: int, style: QTextFormat) -> QSizeF:
        extent = self._extent(document, style)
        # Room asked for above is also taken below, so a formula that fits under the text's ascent asks for none.
        above = -extent.top() - self._middle if -extent.top() > self._ascent else 0
        return QSizeF(extent.width(), 2 * max(above, extent.bottom() + self._middle, self._middle))

    def drawObject(
        self, painter: QPainter, place: QRectF | QRect, document: QTextDocument, position: int, style: QTextFormat
    ) -> None:
        extent = self._extent(document, style)
        block = document.findBlock(position)
        line = block.layout().lineForTextPosition(position - block.position())
        baseline = place.center().y() - line.height() / 2 + line.ascent()  # Qt draws an object midway up its line
        extent.moveTo(place.left(), baseline + extent.top())
        self.renderers[style.intProperty(NUMBER)].render(painter, extent)


class Prose(QTextDocument):
    """Wrapped text, to measure and to paint on any device. Maths that cannot be set is shown as it was typed."""

    def __init__(
        self, text: str | list[Piece], font: QFont, colour: str, align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft
    ) -> None:
        super().__init__()
        self.setUndoRedoEnabled(False)
        self.setDocumentMargin(0)
        self.setDefaultFont(font)
        option = QTextOption(align)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setDefaultTextOption(option)
        self._formulas = InlineFormulas(font)
        self.documentLayout().registerHandler(OBJECT, self._formulas)
        self._write(pieces(text) if isinstance(text, str) else text, colour)

    @property
    def formula_count(self) -> int:
        return len(self._formulas.renderers)

    def _write(self, parts: list[Piece], colour: str) -> None:
        cursor, plain, steps = QTextCursor(self), QTextCharFormat(), 0
        plain.setForeground(QColor(colour))
        cursor.beginEditBlock()
        for piece in parts:
            renderer = None
            if piece.latex and steps < MOST_STEPS_IN_TEXT:
                formula = typeset(piece.latex, piece.inline)
                renderer, steps = formula.renderer(colour), steps + formula.steps
            if renderer is None:
                cursor.insertText(piece.typed, plain)
                continue
            style = QTextCharFormat(plain)
            style.setObjectType(OBJECT)
            style.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
            style.setProperty(NUMBER, self.formula_count)
            self._formulas.renderers.append(renderer)
            cursor.insertText(PLACEHOLDER, style)
        cursor.endEditBlock()

    def height_at(self, width: float) -> float:
        if width != self.textWidth():
            self.setTextWidth(width)
        return self.size().height()

    def line_bottoms(self, width: float) -> list[float]:
        """Return the heights at which the text can be cut."""
        self.height_at(width)
        layouts = (self.findBlockByNumber(k).layout() for k in range(self.blockCount()))
        return [
            each.position().y() + each.lineAt(k).rect().bottom() for each in layouts for k in range(each.lineCount())
        ]

    def paint(self, painter: QPainter, corner: QPointF, width: float, part: QRectF | None = None) -> None:
        self.height_at(width)
        painter.save()
        painter.translate(corner)
        self.drawContents(painter, part or QRectF())
        painter.restore()


class ProseLabel(QLabel):
    """A wrapping label that sets `$…$` as maths. Its font, colour, margins and alignment are a QLabel's."""

    def __init__(self, text: str = "", kind: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._made: tuple[object, Prose] | None = None
        self.setObjectName(kind)
        self.setMinimumWidth(1)  # one long word must not widen the window

    @property
    def prose(self) -> Prose:
        self.ensurePolished()
        colour = self.palette().color(self.foregroundRole()).name()
        align = self.alignment() & Qt.AlignmentFlag.AlignHorizontal_Mask
        recipe = self.text(), self.font(), colour, align
        if self._made is None or self._made[0] != recipe:
            self._made = recipe, Prose(*recipe)
        return self._made[1]

    def heightForWidth(self, width: int) -> int:
        margins = self.size() - self.contentsRect().size()
        return round(self.prose.height_at(max(width - margins.width(), 1)) + 0.5) + margins.height()

    def minimumSizeHint(self) -> QSize:
        return QSize(1, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        room, prose = QRectF(self.contentsRect()), self.prose
        corner = room.topLeft()
        if self.alignment() & Qt.AlignmentFlag.AlignVCenter:
            corner += QPointF(0, max(room.height() - prose.height_at(room.width()), 0) / 2)
        with QPainter(self) as painter:
            self.drawFrame(painter)
            prose.paint(painter, corner, room.width())
