"""Small widgets that the whole window shares. Every one of them shows users' text as plain text."""

from collections.abc import Callable
from html import escape
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPalette, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QSizePolicy,
    QSlider,
    QStyle,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from logreg_gui.ui.state.session import Session
from logreg_gui.ui.widgets.icons import glyph_icon


def explain(widget: QWidget, name: str, tip: str = "") -> None:
    """Give a widget its tooltip, and its name for screen readers."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(tooltip(tip or name))


def tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML, so escape it."""
    return f"<p>{escape(shortened(text, 3_000))}</p>"


def shortened(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 1] + "…"


def literal(text: str) -> str:
    """Buttons and menus take & as a shortcut's mark."""
    return shortened(" ".join(text.split()), 200).replace("&", "&&")


def label(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    """Return a label whose text is never read as HTML. `kind` names its style."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setObjectName(kind)
    if wrap:
        widget.setMinimumWidth(1)  # one long word must not widen the window
    return widget


def box(*parts: QWidget | QLayout | None, down: bool = False, spacing: int = 4) -> QBoxLayout:
    """Lay the parts in a row or a column. None is a stretch."""
    layout = QBoxLayout(QBoxLayout.Direction.TopToBottom if down else QBoxLayout.Direction.LeftToRight)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def holder(layout: QLayout) -> QWidget:
    """Wrap a layout in a widget."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class Button(QToolButton):
    def __init__(
        self,
        name: str,
        tip: str,
        act: Callable[[], object],
        icon: str = "",
        text: str | None = None,
        checkable: bool = False,
    ) -> None:
        super().__init__()
        self._icon, self._look = icon, ("", "", 0)
        if text is None:
            text = "" if icon else name
        self.setText(literal(text))
        self.setCheckable(checkable)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolButtonStyle(
            Qt.ToolButtonStyle.ToolButtonTextBesideIcon if self.text() else Qt.ToolButtonStyle.ToolButtonIconOnly
        )
        self.clicked.connect(lambda: act())
        explain(self, name, tip)
        self._paint_icon()

    def nextCheckState(self) -> None:
        """The Scene decides what is checked."""

    def set_tip(self, tip: str) -> None:
        if tip != self.accessibleDescription():
            explain(self, self.accessibleName(), tip)

    def set_icon(self, icon: str) -> None:
        if icon != self._icon:
            self._icon = icon
            self._paint_icon()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.PaletteChange):
            self._paint_icon()

    def _paint_icon(self) -> None:
        """Take the icon's size and colour from the text's, which the theme sets."""
        colour = self.palette().color(QPalette.ColorGroup.Active, QPalette.ColorRole.ButtonText).name()
        if (look := (self._icon, colour, max(self.font().pixelSize(), 13))) != self._look:
            self._look = look
            self.setIconSize(QSize(1, 1) * round(look[2] * 1.3))
            if self._icon:
                self.setIcon(glyph_icon(self._icon, colour))


class Combo(QComboBox):
    def __init__(self) -> None:
        super().__init__()
        self._options: dict[object, str] = {}
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(24)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)

    def offer(self, options: dict[object, str], chosen: object) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = options
            self.clear()
            self.addItems([shortened(" ".join(text.split()), 200) for text in options.values()])
        self.setCurrentIndex(list(options).index(chosen) if chosen in options else -1)

    @property
    def chosen(self) -> Any:
        return list(self._options)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def on_choice(self, act: Callable[..., object]) -> None:
        self.activated.connect(lambda: act(self.chosen))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 500))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the settings must not change one


class Slider(QSlider):
    """A slider that jumps to where it is clicked."""

    def __init__(self, steps: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(steps)
        self.setSingleStep(max(steps // 100, 1))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def _follow(self, position: QPointF) -> None:
        handle = self.height() * 3 // 4
        along = round(position.x()) - handle // 2
        self.setSliderPosition(QStyle.sliderValueFromPosition(0, self.maximum(), along, self.width() - handle))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self._follow(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self._follow(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def show_value(self, value: int) -> None:
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setValue(value)
            self.blockSignals(False)


class Caption(QWidget):
    """Text of a fixed height, so that the plot above it never jumps. What does not fit is in its tooltip.

    A QLabel would have the whole window laid out again whenever its text changed.
    """

    def __init__(self, lines: int, wraps: bool = True, align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft) -> None:
        super().__init__()
        self._lines, self._wraps, self.full = lines, wraps, ""
        upright = Qt.AlignmentFlag.AlignVCenter
        self._flags = (
            align if align & Qt.AlignmentFlag.AlignVertical_Mask else align | upright
        ) | Qt.TextFlag.TextWordWrap
        self.setObjectName("muted")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def set_lines(self, lines: int) -> None:
        self._lines = lines
        self._fit()

    def say(self, text: str) -> None:
        if text != self.full:
            self.full = text
            explain(self, text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, text = self.fontMetrics(), " ".join(self.full.splitlines())[:600]
        while len(text) > 9 and metrics.boundingRect(self.rect(), self._flags, text).height() > self.height():
            text = text[:-8] + "…"
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self._flags, text)

    def _fit(self) -> None:
        metrics = self.fontMetrics()
        narrow = self._wraps and self.width() < 58 * metrics.averageCharWidth()
        self.setFixedHeight(metrics.lineSpacing() * (self._lines + narrow) + 3)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()


class Header(QWidget):
    """A title and two groups. As it narrows, the title goes, and then the second group takes a row of its own."""

    def __init__(self, title: QLabel, first: QWidget, second: QLayout) -> None:
        super().__init__()
        self._title, self._first, self._second = title, first, second
        self._layout = box(box(title, None, first), second)
        self._layout.setStretch(0, 1)
        self._layout.setAlignment(second, Qt.AlignmentFlag.AlignLeft)
        self._layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            title, first, second = (part.sizeHint().width() + 4 for part in (self._title, self._first, self._second))
            one_row = first + second <= self.width()
            self._layout.setDirection(QBoxLayout.Direction.LeftToRight if one_row else QBoxLayout.Direction.TopToBottom)
            self._title.setVisible(title + first + second * one_row <= self.width())
        return super().event(event)


class Card(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setObjectName("card")
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(10, 7, 10, 7)
        self.column.setSpacing(4)
