"""Help: the manual's pages, read inside the app, and the version."""

import platform
import re
from pathlib import Path

import numpy as np
import PySide6
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QBrush,
    QColor,
    QDesktopServices,
    QImage,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QListWidget, QTextBrowser, QWidget

from logreg_gui.ui.state.session import Session
from logreg_gui.ui.widgets.basic import box, explain, label
from logreg_gui.ui.widgets.dialog import Dialog
from logreg_gui.version import __version__

FIRST = "using", "teaching", "presenting", "tables", "solvers", "lab", "files", "maths", "command-line", "python"
PICTURE_WIDTH = 640
SOURCE_LINK = re.compile(r"\[([^\]]+)\]\(\.\./[^)]*\)")  # an install has nothing to open there


def manual_folder() -> Path:
    """An install has docs/ inside the package, and a checkout beside it."""
    package = Path(__file__).parents[2]
    return package / "manual" if (package / "manual").is_dir() else package.parent / "docs"


def manual_pages() -> list[Path]:
    pages = {path.stem: path for path in sorted(manual_folder().glob("*.md"))}
    return [pages[name] for name in dict.fromkeys([*FIRST, *pages]) if name in pages]


def anchor_of(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class Manual(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Manual")
        self._session, self._paths = session, manual_pages()
        self._texts = [path.read_text(encoding="utf-8") for path in self._paths]
        self.search, self.pages, self.page = QLineEdit(placeholderText="Search"), QListWidget(), QTextBrowser()
        explain(self.search, "Search the manual", "Enter finds the next place")
        self.pages.setAccessibleName("Pages")
        self.page.setAccessibleName("Page")
        self.pages.addItems([text.partition("\n")[0].lstrip("# ") for text in self._texts])
        for widget in self.search, self.pages:
            widget.setFixedWidth(190)
        self.pages.setWordWrap(True)
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.page.setOpenLinks(False)
        self.column.addLayout(box(box(self.search, self.pages, down=True), self.page, spacing=10))
        self.resize(self.screen().availableSize().boundedTo(parent.window().size()) * 0.92)
        self.resize(min(self.width(), 1000), self.height())
        self.pages.currentRowChanged.connect(self._show)
        self.page.anchorClicked.connect(self.follow)
        self.search.returnPressed.connect(self._find)
        session.theme_changed.connect(self._show)
        self.pages.setCurrentRow(0)

    def _blocks(self) -> list[QTextBlock]:
        document = self.page.document()
        return [document.findBlockByNumber(k) for k in range(document.blockCount())]

    def _show(self) -> None:
        if self.pages.currentRow() < 0:
            return
        document, text = self.page.document(), self._texts[self.pages.currentRow()]
        document.setDocumentMargin(18)
        self.page.setMarkdown(SOURCE_LINK.sub(r"\1", text))
        for name in re.findall(r"!\[.*?\]\((.+?)\)", text):
            width = round(min(PICTURE_WIDTH, self.width() - 290) * self.devicePixelRatio())
            picture = QImage(str(manual_folder() / name)).scaledToWidth(
                width, Qt.TransformationMode.SmoothTransformation
            )
            picture.setDevicePixelRatio(self.devicePixelRatio())
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
        self._style()

    def _style(self) -> None:
        """Qt sets Markdown with no air, and with links and rules that a dark theme hides."""
        theme, document = self._session.theme, self.page.document()
        for block in self._blocks():
            cursor, style = QTextCursor(block), block.blockFormat()
            if cursor.currentTable() is None and not style.nonBreakableLines():
                style.setTopMargin(20 if style.headingLevel() > 1 else 5)
                style.setBottomMargin(5)
                cursor.setBlockFormat(style)
            for link in (part for part in block.textFormats() if part.format.isAnchor()):
                link.format.setForeground(QColor(theme.classes[0]))
                cursor.setPosition(block.position() + link.start)
                cursor.setPosition(block.position() + link.start + link.length, QTextCursor.MoveMode.KeepAnchor)
                cursor.setCharFormat(link.format)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                rules = table.format()
                rules.setBorderBrush(QBrush(QColor(theme.border)))
                rules.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                rules.setBorderCollapse(True)
                rules.setCellPadding(5)
                table.setFormat(rules)
        document.markContentsDirty(0, document.characterCount())

    def follow(self, link: QUrl) -> None:
        names = [path.name for path in self._paths]
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
            return
        if link.path() in names:
            self.pages.setCurrentRow(names.index(link.path()))
        for block in self._blocks():
            if block.blockFormat().headingLevel() and anchor_of(block.text()) == link.fragment():
                top = self.page.document().documentLayout().blockBoundingRect(block).top()
                self.page.verticalScrollBar().setValue(round(top) - 10)

    def _find(self) -> None:
        """Look on from the last place found, then through the other pages."""
        wanted, row = self.search.text().strip(), self.pages.currentRow()
        if not wanted or self.page.find(wanted):
            return
        for k in (*range(row + 1, len(self._texts)), *range(row + 1)):
            if wanted.casefold() in " ".join(self._texts[k].split()).casefold():
                self.pages.setCurrentRow(k)
                self.page.moveCursor(QTextCursor.MoveOperation.Start)
                if self.page.find(wanted):
                    return
        self.search.selectAll()


def show_manual(window: QWidget, session: Session) -> None:
    manual = window.findChild(Manual) or Manual(window, session)
    manual.show()
    manual.raise_()


def show_about(window: QWidget) -> None:
    dialog = Dialog(window, "About logreg-gui")
    versions = f"Python {platform.python_version()}, PySide6 {PySide6.__version__}, NumPy {np.__version__}"
    lines = (
        label(f"logreg-gui {__version__}", "headline"),
        label("Place points or open a table, and watch real solvers fit a logistic regression."),
        label(f"MIT licence. {versions}, on {platform.system()}.", "muted"),
    )
    for line in lines:
        line.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        dialog.column.addWidget(line)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    dialog.column.addWidget(buttons)
    dialog.show()
