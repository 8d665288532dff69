"""A small editor for Python: highlighting, line numbers, indentation, and a mark on the line at fault."""

import keyword
import re

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from logreg_gui.ui.theme import Theme, blend

INDENT = "    "
LONG_QUOTES = '"""', "'''"
TOKENS = re.compile(
    r"(?P<comment>#.*)"
    r"""|(?P<long>"{3}|'{3})"""
    r"""|(?P<text>"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?)"""
    rf"|(?P<keyword>\b(?:{'|'.join(keyword.kwlist)})\b)"
    r"|(?P<number>\b\d[\d_.]*(?:[eE][-+]?\d+)?)"
)


class Highlighter(QSyntaxHighlighter):
    """A block's state is the position in LONG_QUOTES of the string that it leaves open, or −1."""

    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self.theme = Theme()

    def highlightBlock(self, text: str) -> None:
        theme = self.theme
        colours = {"comment": theme.muted, "text": theme.second_rival, "keyword": theme.rival, "number": theme.warning}
        at = self._long_string(text, 0, 0, self.previousBlockState())
        while token := TOKENS.search(text, at):
            if token.lastgroup == "long":
                at = self._long_string(text, token.start(), token.end(), LONG_QUOTES.index(token[0]))
            else:
                self.setFormat(token.start(), len(token[0]), QColor(colours[str(token.lastgroup)]))
                at = token.end()

    def _long_string(self, text: str, start: int, inside: int, quotes: int) -> int:
        """Colour it, and return where it ends."""
        if quotes < 0:
            self.setCurrentBlockState(-1)
            return start
        closing = text.find(LONG_QUOTES[quotes], inside)
        end = len(text) if closing < 0 else closing + 3
        self.setCurrentBlockState(quotes if closing < 0 else -1)
        self.setFormat(start, end - start, QColor(self.theme.second_rival))
        return end


class LineNumbers(QWidget):
    def __init__(self, editor: "CodeEdit") -> None:
        super().__init__(editor)
        self._editor = editor
        editor.updateRequest.connect(lambda: self.update())

    def paintEvent(self, event: QPaintEvent) -> None:
        editor, block = self._editor, self._editor.firstVisibleBlock()
        with QPainter(self) as painter:
            painter.setFont(editor.font())
            while block.isValid():
                place = editor.blockBoundingGeometry(block).translated(editor.contentOffset())
                if place.top() > self.height():
                    break
                number = block.blockNumber() + 1
                painter.setPen(QColor(editor.theme.warning if number == editor.faulty_line else editor.theme.muted))
                room = QRectF(0, place.top(), self.width() - 5, place.height())
                painter.drawText(room, Qt.AlignmentFlag.AlignRight, str(number))
                block = block.next()


class CodeEdit(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.faulty_line: int | None = None
        self._highlighter, self._numbers = Highlighter(self.document()), LineNumbers(self)
        self.setCornerWidget(QWidget())  # the style's own is a box
        self.setStyleSheet(f'font-family: "{QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()}"')

    @property
    def theme(self) -> Theme:
        return self._highlighter.theme

    def set_theme(self, theme: Theme) -> None:
        self._highlighter.theme = theme
        self._highlighter.rehighlight()
        self.setViewportMargins(theme.px(28), 0, 0, 0)
        self._place_numbers()
        self.mark(self.faulty_line)

    def mark(self, line: int | None) -> None:
        """Shade a line, counted from 1, and bring it into view."""
        self.faulty_line, block = line, self.document().findBlockByNumber((line or 0) - 1)
        shade = QTextEdit.ExtraSelection()
        shade.cursor = QTextCursor(block)
        shade.format.setBackground(QColor(blend(self.theme.card, self.theme.classes[1], 0.22)))
        shade.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.setExtraSelections([shade] if block.isValid() else [])
        if block.isValid() and not self.viewport().rect().contains(self.cursorRect(shade.cursor)):
            self.verticalScrollBar().setValue(block.blockNumber() - 2)
        self._numbers.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_numbers()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cursor, key = self.textCursor(), event.key()
        before = cursor.block().text()[: cursor.positionInBlock()]
        indent = before[: len(before) - len(before.lstrip())]
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.insertPlainText("\n" + indent + (INDENT if before.rstrip().endswith(":") else ""))
        elif key == Qt.Key.Key_Tab and not cursor.hasSelection():
            self.insertPlainText(INDENT)
        elif key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self._shift_lines(right=key == Qt.Key.Key_Tab)
        elif key == Qt.Key.Key_Backspace and before == indent and before.endswith(INDENT) and not cursor.hasSelection():
            self._shift_lines(right=False)
        elif key == Qt.Key.Key_Escape:
            self.window().setFocus()
        else:
            super().keyPressEvent(event)
            event.accept()  # an arrow at the text's end must not step the timeline

    def _shift_lines(self, right: bool) -> None:
        cursor, document = self.textCursor(), self.document()
        last = max(cursor.selectionEnd() - 1, cursor.selectionStart())
        numbers = (document.findBlock(position).blockNumber() for position in (cursor.selectionStart(), last))
        cursor.beginEditBlock()
        for number in range(next(numbers), next(numbers) + 1):
            line = QTextCursor(document.findBlockByNumber(number))
            if right:
                line.insertText(INDENT)
            else:
                first = line.block().text()[: len(INDENT)]
                for _ in range(len(first) - len(first.lstrip())):
                    line.deleteChar()
        cursor.endEditBlock()

    def _place_numbers(self) -> None:
        text, width = self.viewport().geometry(), self.viewportMargins().left()
        self._numbers.setGeometry(text.left() - width, text.top(), width, text.height())
