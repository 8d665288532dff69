"""The process's one QApplication."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication


class Application(QApplication):
    """macOS names a file that is double-clicked, or dropped on the Dock, in an event and not in an argument."""

    file_opened = Signal(object)  # a Path

    def __init__(self, arguments: list[str]) -> None:
        # At launch, macOS sends such an event for each argument too, even the script. Qt drops those that it was given.
        super().__init__([*arguments, *sys.orig_argv] if sys.platform == "darwin" else arguments)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)
