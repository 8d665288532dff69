"""Controls that are bound to a place in the Scene. Each shows only while it applies."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from math import isfinite, log, nan
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu, QSizePolicy, QWidget

from logreg_gui.data.table import EPOCH, Column, find
from logreg_gui.engine.setting import Setting
from logreg_gui.limits import MAX_MAGNITUDE, InputError
from logreg_gui.scene import variables
from logreg_gui.scene.paths import changed, lookup
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.view import Swept
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.widgets.basic import Button, Combo, Slider, box, explain, label, literal

Options = Mapping[Any, str] | Callable[[Scene], Mapping[Any, str]]
Condition = Callable[[Scene], object]
STEPS = 400
WITHOUT_COMMA = " Write it without a comma."


@dataclass(frozen=True)
class Binding:
    """How a field reads its value from a Scene, and writes a new one."""

    read: Callable[[Scene], Any]
    write: Callable[[Scene, Any], Scene]
    name: str = ""  # the id of a field that is bound to it; by default, the field's own name in lower case
    path: str = ""  # in the Scene, if it has one place there


def at(path: str, default: object = None) -> Binding:
    return Binding(
        lambda scene: default if (value := lookup(scene, path)) is None else value,
        lambda scene, value: changed(scene, path, value),
        path.rpartition(".")[2],
        path,
    )


class Field(QWidget):
    """A control that shows and edits one value of the Scene. It hides while `when` is false."""

    def __init__(self, session: Session, name: str, binding: Binding | str, when: Condition | None) -> None:
        super().__init__()
        self.session, self.name, self._when = session, name, when
        self.binding = at(binding) if isinstance(binding, str) else binding
        self.id = self.binding.name or name.lower()  # lesson files store it; see registry.py
        self.caption = label(name if len(name) < 14 else name[:12] + "…", "field")

    def refresh(self, scene: Scene) -> None:
        applies = self._when is None or bool(self._when(scene))
        if applies == self.isHidden():
            self.setVisible(applies)
        if applies:
            self.display(self.binding.read(scene), scene)

    def display(self, value: Any, scene: Scene) -> None:
        raise NotImplementedError

    def commit(self, value: object, merge: object = None) -> None:
        if self._when is None or self._when(self.session.scene):  # the Scene may have moved on since the last frame
            self.session.edit(f"Change {self.name}", lambda scene: self.binding.write(scene, value), merge)


class Choice(Field):
    def __init__(
        self,
        session: Session,
        name: str,
        tip: str,
        binding: Binding | str,
        options: Options,
        when: Condition | None = None,
        named: bool = True,
    ) -> None:
        super().__init__(session, name, binding, when)
        self._options, self.combo = options, Combo()
        self.combo.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.combo.on_choice(self.commit)
        explain(self.combo, name, tip)
        self.setLayout(box(self.caption, self.combo, spacing=2))
        self.caption.setHidden(not named)

    def display(self, value: Any, scene: Scene) -> None:
        self.combo.offer(dict(self._options(scene) if callable(self._options) else self._options), value)


class Switch(Field):
    def __init__(
        self, session: Session, name: str, tip: str, binding: Binding | str, when: Condition | None = None
    ) -> None:
        super().__init__(session, name, binding, when)
        self.check = QCheckBox(literal(name))
        self.check.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.check.clicked.connect(lambda: self.commit(self.check.isChecked()))
        explain(self.check, name, tip)
        self.setLayout(box(self.check))

    def display(self, value: Any, scene: Scene) -> None:
        self.check.setChecked(bool(value))


class Push(Field):
    """A button that makes one edit."""

    def __init__(self, session: Session, name: str, tip: str, edit: Callable[[Scene], Scene]) -> None:
        super().__init__(session, name, Binding(lambda scene: None, lambda scene, _: edit(scene)), None)
        button = Button(name, tip, lambda: session.edit(name, edit))
        button.setObjectName("primary")
        self.setLayout(box(button))

    def display(self, value: Any, scene: Scene) -> None:
        pass


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    log: bool = False
    whole: bool = False
    typed: tuple[float, float] | None = None  # a typed number may go beyond the slider

    @property
    def steps(self) -> int:
        return int(self.high - self.low) if self.whole and not self.log else STEPS

    def value(self, step: int) -> float:
        share = step / self.steps
        if self.log:  # round figures, which are easy to say aloud
            exact = self.low * (self.high / self.low) ** share
            value = min(max(float(f"{exact:.2g}"), self.low), self.high)
        else:
            exact, grain = self.low + share * (self.high - self.low), 2 - round(log(self.high - self.low, 10))
            value = min(max(round(exact, max(grain, 0) if self.whole else grain), self.low), self.high)
        return round(value) if self.whole else value

    def step(self, value: float) -> int:
        value = min(max(value, self.low), self.high)
        share = (
            log(value / self.low) / log(self.high / self.low)
            if self.log
            else (value - self.low) / (self.high - self.low)
        )
        return round(share * self.steps)


def parse_number(text: str, whole: bool = False) -> float | None:
    """A comma is a thousands mark in a count, and otherwise a decimal point. 5,200 is refused as ambiguous."""
    if not whole and re.fullmatch(r"[-−+]?[1-9]\d{0,2},\d{3}", text.strip()):
        return None
    try:
        value = float(text.replace("−", "-").replace(" ", "").replace(",", "" if whole else "."))
    except ValueError:
        return None
    return value if isfinite(value) and (not whole or value.is_integer()) else None


def parse_value(column: Column, text: str) -> float:
    """Read a typed value for a column: a level, a date or a number. No text is a missing value."""
    text = text.strip()
    if not text:
        return nan
    if column.levels is not None:
        return find(text, column.levels, f"level of {column.name} called")
    if column.is_date:
        try:
            return (datetime.fromisoformat(text) - EPOCH).total_seconds() / 86_400
        except (ValueError, TypeError):
            raise InputError(f"{column.name} takes a date such as 2024-03-31, not “{text}”.") from None
    value = parse_number(text)
    if value is None or abs(value) > MAX_MAGNITUDE:
        raise InputError(f"{column.name} takes a number, not “{text}”." + WITHOUT_COMMA * ("," in text))
    return value


def _briefly(value: float) -> str:
    """A number that was typed is shown whole if it fits. Any other gets four digits."""
    whole = f"{value:.7g}"
    return whole if len(whole) <= 7 and float(whole) == value else f"{float(f'{value:.4g}'):.6g}"


class Number(Field):
    """A slider, with a number that can be typed."""

    def __init__(
        self, session: Session, name: str, tip: str, binding: Binding | str, span: Range, when: Condition | None = None
    ) -> None:
        super().__init__(session, name, binding, when)
        self.span, self._spelled = span, ""
        self.slider, self.text = Slider(span.steps), QLineEdit(alignment=Qt.AlignmentFlag.AlignRight)
        self.text.setObjectName("number")
        self.text.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # the field's own opens
        self.slider.sliderPressed.connect(session.begin_gesture)
        self.slider.sliderReleased.connect(session.end_gesture)
        self.slider.valueChanged.connect(lambda step: self.commit(span.value(step), merge=self))
        self.text.editingFinished.connect(self._typed)
        self.text.returnPressed.connect(lambda: self.window().setFocus())  # so that Space plays again
        explain(self.slider, name, tip)
        explain(self.text, f"{name} value", tip)
        self.setLayout(box(self.caption, self.slider, self.text, spacing=2))

    def display(self, value: Any, scene: Scene) -> None:
        spelled = str(value) if self.span.whole else _briefly(value)
        if spelled != self._spelled:
            self._spelled = spelled
            self.text.setText(spelled)
            self.text.setCursorPosition(0)  # if it does not fit, lose the last digits and not the first
            if self.span.value(self.slider.value()) != value:
                self.slider.show_value(self.span.step(value))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        scene, menu = self.session.scene, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def offer(text: str, *over: Swept) -> None:
            menu.addAction(literal(text), lambda: self.session.edit(text, lambda now: variables.sweeping(now, *over)))

        if variable := variables.variable_at(scene, self.binding.path):
            offer(f"Sweep {self.name}", Swept(variable.name))
            first = variables.swept(scene)[0]
            other = variables.variables(scene)[first.name]
            if scene.look.tab == "sweep" and other != variable and variables.positions(scene, [other, variable]):
                offer(f"Map {other.label} × {self.name}", first, Swept(variable.name))
        else:
            menu.addAction("Nothing to sweep: this changes no run").setEnabled(False)
        menu.popup(event.globalPos())

    def _typed(self) -> None:
        text, span = self.text.text(), self.span
        self.text.setText(self._spelled)
        if text != self._spelled:
            value, (low, high) = parse_number(text, span.whole), span.typed or (span.low, span.high)
            if value is not None and low <= value <= high:
                self.commit(int(value) if span.whole else value)
            else:
                kind = "a whole number" if span.whole else "a number"
                self.session.refused.emit(
                    f"{self.name} takes {kind} from {low:g} to {high:g}, not “{text}”." + WITHOUT_COMMA * ("," in text)
                )


def setting_field(session: Session, setting: Setting, path: str, when: Condition) -> Field:
    binding = at(f"{path}.{setting.name}", setting.default)
    if setting.choices:
        return Choice(session, setting.label, setting.help, binding, setting.choices, when)
    span = Range(setting.low, setting.high, setting.log, isinstance(setting.default, int), setting.typed)
    return Number(session, setting.label, setting.help, binding, span, when)


class Group(QWidget):
    """Fields that are built anew whenever the key that they depend on changes."""

    def __init__(
        self, key: Callable[[Scene], object], build: Callable[[Scene], list[Any]], down: bool = True, spacing: int = 4
    ) -> None:
        super().__init__()
        self._key, self._build, self._built_for = key, build, object()
        self.parts: list[Any] = []
        self._layout = box(down=down, spacing=spacing)
        self.setLayout(self._layout)

    def refresh(self, scene: Scene) -> None:
        if (key := self._key(scene)) != self._built_for:
            for part in self.parts:
                part.blockSignals(True)
                part.hide()
                part.deleteLater()
            self._built_for, self.parts = key, self._build(scene)
            for part in self.parts:
                self._layout.addWidget(part)
                part.show()
            self.setVisible(bool(self.parts))
        for part in self.parts:
            if hasattr(part, "refresh"):
                part.refresh(scene)
