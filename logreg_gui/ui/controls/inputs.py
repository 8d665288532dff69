"""The inputs' values at the probe, through which the slice passes: a few controls at a time, of any number."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QWheelEvent
from PySide6.QtWidgets import QLineEdit, QScrollBar, QWidget

from logreg_gui.data.table import Column, folded
from logreg_gui.limits import MAX_MAGNITUDE, InputError
from logreg_gui.scene.probe import framed_with_probe, move_probe, probe_value
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.controls.fields import Binding, Choice, Field, Group, Number, Range, parse_value
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.widgets.basic import box, explain, label

TIP = "{} at the probe. A slice is held at this value, and new points take it."


class Date(Field):
    def __init__(self, session: Session, column: Column, binding: Binding) -> None:
        super().__init__(session, column.name, binding, None)
        self._column, self._spelled, self.text = column, "", QLineEdit()
        self.text.editingFinished.connect(self._typed)
        explain(self.text, f"{column.name} value", TIP.format(column.name))
        self.setLayout(box(self.caption, self.text, spacing=2))

    def display(self, value: Any, scene: Scene) -> None:
        if self._column.text(value)[:19] != self._spelled:
            self._spelled = self._column.text(value)[:19]
            self.text.setText(self._spelled)

    def _typed(self) -> None:
        text = self.text.text()
        self.text.setText(self._spelled)
        try:
            if text.strip() not in ("", self._spelled):
                self.commit(parse_value(self._column, text))
        except InputError as error:
            self.session.refused.emit(str(error))


def input_field(session: Session, column: Column) -> Field:
    name, tip = column.name, TIP.format(column.name)
    binding = Binding(
        lambda scene: probe_value(scene, name), lambda scene, value: framed_with_probe(move_probe(scene, {name: value}))
    )
    if column.levels:
        return Choice(session, name, tip, binding, dict(enumerate(column.levels)))
    if column.is_date:
        return Date(session, column, binding)
    low, high = column.extremes
    span = Range(low, high if high > low else low + abs(low) + 1, typed=(-MAX_MAGNITUDE, MAX_MAGNITUDE))
    return Number(session, name, tip, binding, span)


class InputList(QWidget):
    """Only the controls in view exist. With more inputs than that, it scrolls and can be searched."""

    def __init__(self, session: Session, names: Callable[[Scene], Sequence[str]], lines: int, name_width: int) -> None:
        super().__init__()
        self._session, self._names, self._lines, self._name_width = session, names, lines, name_width
        self._in_view: Sequence[str] = ()
        self.search, self._bar = QLineEdit(clearButtonEnabled=True), QScrollBar()
        self._bar.setPageStep(lines)
        self._none = label("No input has this in its name.", "muted")
        self._fields = Group(self._meaning, self._build, spacing=0)
        explain(self.search, "Find an input", "Type a part of an input's name.")
        self.search.textChanged.connect(lambda: self.refresh(session.scene))
        self._bar.valueChanged.connect(lambda: self.refresh(session.scene))
        fields = box(self._fields, self._none, None, down=True, spacing=0)
        self.setLayout(box(self.search, box(fields, self._bar), down=True, spacing=2))

    def refresh(self, scene: Scene) -> None:
        names = self._names(scene)
        many = len(names) > self._lines + 1  # the search takes a line
        self.search.setVisible(many)
        self.search.setPlaceholderText(f"Find among {len(names):,} inputs")
        if many and self.search.text().strip():
            wanted = folded(self.search.text())
            names = sorted((name for name in names if wanted in folded(name)), key=lambda name: folded(name) != wanted)
        lines = self._lines if many else len(names)
        self._bar.setMaximum(max(len(names) - lines, 0))
        self._bar.setVisible(len(names) > lines)
        self._none.setVisible(many and not names)
        self._in_view = names[self._bar.value() :][:lines]
        self._fields.refresh(scene)

    def _meaning(self, scene: Scene) -> object:
        columns = (scene.data.table[name] for name in self._in_view)
        meanings = [(column.name, column.levels, column.is_date) for column in columns]
        return meanings, scene.data.original, scene.data.sample, self._session.theme.scale

    def _build(self, scene: Scene) -> list[Field]:
        fields = [input_field(self._session, scene.data.table[name]) for name in self._in_view]
        metrics = QFontMetrics(self._session.theme.font(13))
        longest = max((metrics.horizontalAdvance(field.name[:200]) for field in fields), default=0)
        width = min(longest + 6, self._session.theme.px(self._name_width))
        for field in fields:
            field.caption.setObjectName("")
            field.caption.setText(metrics.elidedText(field.name[:200], Qt.TextElideMode.ElideMiddle, width - 2))
            field.caption.setFixedWidth(width)
            explain(field.caption, "", field.name)
        return fields

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._bar.isVisible():
            self._bar.setValue(self._bar.value() - int(np.sign(event.angleDelta().y())))
        event.setAccepted(self._bar.isVisible())
