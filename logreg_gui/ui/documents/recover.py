"""File ▸ Recover: the unsaved work, with its time and a thumbnail."""

from collections.abc import Callable
from datetime import datetime

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from logreg_gui.scene import recovery
from logreg_gui.scene.recovery import Entry, Summary
from logreg_gui.ui.documents.paths import ask
from logreg_gui.ui.theme import Theme
from logreg_gui.ui.widgets.basic import Button, box, explain, label
from logreg_gui.ui.widgets.dialog import Dialog

THUMBNAIL = QSize(96, 72)
RULE = (
    f"Work that you did not save stays here: the {recovery.MOST_ENTRIES} newest pieces, and "
    f"{recovery.MOST_WITH_ONLY_SETTINGS} more in which only settings changed, up to "
    f"{recovery.MOST_BYTES // 10**9} GB in all."
)


def when(summary: Summary) -> str:
    time = datetime.fromtimestamp(summary.time)
    return f"today, {time:%H:%M}" if time.date() == datetime.now().date() else f"{time:%a %d %b %Y, %H:%M}"


def thumbnail(summary: Summary, theme: Theme) -> QIcon:
    pixmap = QPixmap(THUMBNAIL * 2)
    pixmap.fill(QColor(theme.window))
    margin, radius = 12, 5 if len(summary.points) < 100 else 3
    width, height = pixmap.width() - 2 * margin, pixmap.height() - 2 * margin
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for across, up, code in summary.points:
            painter.setBrush(QColor(theme.classes[code]))
            painter.drawEllipse(QPointF(margin + across * width, margin + (1 - up) * height), radius, radius)
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)  # or Qt would tint it
    return icon


class RecoverDialog(Dialog):
    def __init__(self, parent: QWidget, theme: Theme, entries: list[Entry], restore: Callable[[Entry], None]) -> None:
        super().__init__(parent, "Recover unsaved work")
        self.entries, self._restore = entries, restore
        self.list = QListWidget()
        self.list.setIconSize(THUMBNAIL)
        self.list.setSpacing(2)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        explain(self.list, "Unsaved work", "Double-click to restore")
        for summary in (entry.summary for entry in entries):
            name = " ".join(summary.name.split()) or "Untitled"
            QListWidgetItem(thumbnail(summary, theme), f"{name}\n{when(summary)}\n{summary.about}", self.list)
        self._buttons = (
            Button("Discard", "Delete this work for good", self._ask_to_discard),
            Button("Restore", "Bring this work back on screen", self._restore_current),
        )
        self._buttons[1].setObjectName("remedy")
        self._empty = label("There is no unsaved work to recover.")
        self.column.addWidget(self._empty)
        self.column.addWidget(self.list, 1)
        self.column.addWidget(label(RULE, "muted", wrap=True))
        self.column.addLayout(box(self._buttons[0], None, Button("Close", "Close", self.reject), self._buttons[1]))
        self.list.itemActivated.connect(self._restore_current)
        self.list.setCurrentRow(0)
        self.resize(480, 520)
        self._show_whether_empty()

    def _show_whether_empty(self) -> None:
        self._empty.setVisible(not self.entries)
        for button in self._buttons:
            button.setEnabled(bool(self.entries))

    def _restore_current(self) -> None:
        self._restore(self.entries[self.list.currentRow()])
        self.accept()

    def _ask_to_discard(self) -> None:
        row = self.list.currentRow()

        def discard() -> None:
            self.entries.pop(row).remove()
            self.list.takeItem(row)
            self._show_whether_empty()

        ask(self, f"Delete “{self.entries[row].summary.name}” for good?", ("Delete", discard))
