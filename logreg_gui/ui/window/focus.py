"""The order of the Tab key. Qt's own is the order in which controls happened to be built."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def tab_stops(cards: Iterable[QWidget]) -> list[QWidget]:
    """Return the controls card by card, in reading order."""
    widgets = (widget for card in cards for widget in (card, *sorted(card.findChildren(QWidget), key=_place)))
    return [widget for widget in dict.fromkeys(widgets) if _takes_focus(widget)]


def _place(widget: QWidget) -> tuple[int, int]:
    centre = widget.mapTo(widget.window(), widget.rect().center())
    return centre.y() // 16, centre.x()


def _takes_focus(widget: QWidget) -> bool:
    usable = widget.isVisible() and widget.isEnabled() and not widget.focusProxy()
    return usable and bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus)
