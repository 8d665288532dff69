"""Theory's landmarks under the η slider."""

from functools import partial

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from logreg_gui.analysis.derived import STEP_LIMITS
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.variables import has_step
from logreg_gui.ui.controls.fields import Number
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme
from logreg_gui.ui.widgets.basic import Button, box

ABOUT = {
    "1/L": "Gradient descent's safe step",
    "2/L": "Under this, gradient descent converges from any start",
    "2/L*": "Over this, the optimum repels gradient descent",
}


def _colours(theme: Theme) -> dict[str, str]:
    return dict(zip(ABOUT, (theme.second_rival, theme.muted, theme.warning)))


class StepMarks(QWidget):
    """A pointer at each landmark's place on the slider, and a button that goes there."""

    def __init__(self, field: Number) -> None:
        super().__init__()
        self._field, self._steps, self._theme = field, dict[str, float](), field.session.theme
        self._buttons = {
            name: Button(name, f"{tip}. Click to take it", partial(self._take, name)) for name, tip in ABOUT.items()
        }
        layout = box(None, *self._buttons.values(), spacing=0)
        layout.setContentsMargins(0, 7, 0, 0)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._colour_buttons()
        field.session.redrawn.connect(self._show)

    def refresh(self, scene: Scene) -> None:
        self.setVisible(has_step(scene))

    def _take(self, name: str) -> None:
        if name in self._steps:
            self._field.commit(self._steps[name])

    def _colour_buttons(self) -> None:
        for name, colour in _colours(self._theme).items():
            self._buttons[name].setStyleSheet(f"color: {colour}; font-size: {self._theme.px(11)}px; padding: 0;")

    def _show(self, state: ViewState) -> None:
        theory = state.shown.get(STEP_LIMITS) if state.model else None
        steps = theory.steps if theory else {}
        if self._field.session.theme != self._theme:
            self._theme = self._field.session.theme
            self._colour_buttons()
        if steps != self._steps:
            self._steps = steps
            for name, button in self._buttons.items():
                button.setText(f"{name} {steps[name]:.3g}" if name in steps else name)
                button.setEnabled(name in steps)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        slider = self._field.slider
        handle = slider.height() * 3 // 4
        left = self.mapFromGlobal(slider.mapToGlobal(QPointF())).x() + handle / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(0, 0, 0, 0))
            for name, step in self._steps.items():
                x = left + self._field.span.step(step) / slider.maximum() * (slider.width() - handle)
                painter.setBrush(QColor(_colours(self._theme)[name]))
                painter.drawPolygon(QPolygonF([QPointF(x, 0), QPointF(x + 2.5, 7), QPointF(x - 2.5, 7)]))
