"""The keys that no shortcut can serve: those that a focused control gets first, and those that depend on the mode."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication

from logreg_gui.ui.window.menus import Command

SHIFT, KEYPAD = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.KeypadModifier
ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter


def pressed(event: QKeyEvent) -> QKeySequence:
    """Shift does not count on digits and signs: which of them need it depends on the keyboard."""
    modifiers = event.modifiers() & ~KEYPAD
    if Qt.Key.Key_Space < event.key() < Qt.Key.Key_A:
        modifiers &= ~SHIFT
    return QKeySequence(QKeyCombination(modifiers, Qt.Key(event.key())))


class Keys(QObject):
    """Install it as the event filter of a window."""

    def __init__(self, commands: Sequence[Command], parent: QObject) -> None:
        super().__init__(parent)
        self._commands = commands
        self._claimed: list[Command] = []  # Qt asks who wants a key just before it delivers it

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress):
            return False
        assert isinstance(event, QKeyEvent)
        keys = pressed(event)
        matching = [command for command in self._commands if keys in command.key_sequences]
        if event.type() == QEvent.Type.ShortcutOverride:
            # A box passes Enter on after it has used it.
            is_used = event.key() in ENTER and QApplication.focusWidget() not in (watched, None)
            self._claimed = [command for command in matching if command.when and command.when() and not is_used]
            found = self._claimed
        else:
            bare = QKeySequence(event.key())
            found = [command for command in matching if command in self._claimed]
            found += [command for command in matching if not command.when]  # no shortcut has caught it
            found += [command for command in self._commands if command.yielding and bare in command.key_sequences]
            self._claimed = []
            if found:
                found[0].act()
        if found:
            event.accept()
        return bool(found)
