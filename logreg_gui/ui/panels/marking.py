"""Drawing on any plot with a pen, an arrow or a label."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFocusEvent, QFontMetricsF, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from logreg_gui.engine.arrays import Vector, norm
from logreg_gui.limits import MAX_MAGNITUDE
from logreg_gui.scene.annotations import annotate, erase
from logreg_gui.scene.scene import MAX_LABEL, MAX_STROKE, Annotation
from logreg_gui.ui.pictures.annotations import LABEL_SIZE, annotations_on, axis_names
from logreg_gui.ui.plotting.plot import Plot
from logreg_gui.ui.plotting.pointer import Drag, Pointer
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.widgets.basic import explain

STEP, SHORTEST_ARROW, REACH = 3, 8, 12  # pixels


def _place(pointer: Pointer) -> tuple[float, float]:
    x, y = pointer.confined.clip(-MAX_MAGNITUDE, MAX_MAGNITUDE).tolist()
    return x, y


class Drawing:
    """One annotation, while the mouse or the keyboard is still changing it."""

    def __init__(self, session: Session, annotation: Annotation) -> None:
        self._session, self._history, self.annotation = session, session.history, annotation

    def change(self, name: str, **fields: object) -> None:
        if self._session.history is self._history:  # a clicker may have turned the slide
            old, self.annotation = self.annotation, replace(self.annotation, **fields)
            self._session.edit(name, partial(annotate, annotation=self.annotation, instead_of=old))

    def erase(self) -> None:
        self._session.edit("Erase a mark", partial(erase, annotation=self.annotation))


def pen(session: Session, plot: Plot, begun: Annotation, start: Pointer) -> Drag:
    drawing, last = Drawing(session, begun), start.pixel

    def drag(pointer: Pointer) -> None:
        nonlocal last
        if norm(pointer.pixel - last) >= STEP:
            last, places = pointer.pixel, drawing.annotation.places
            kept = places if len(places) < MAX_STROKE else places[::2]
            drawing.change("Draw", places=(*kept, _place(pointer)))

    return drag


def arrow(session: Session, plot: Plot, begun: Annotation, start: Pointer) -> Drag:
    drawing = Drawing(session, replace(begun, kind="arrow"))

    def drag(pointer: Pointer) -> None:
        if norm(pointer.pixel - start.pixel) >= SHORTEST_ARROW:
            drawing.change("Draw an arrow", places=(begun.places[0], _place(pointer)))

    return drag


def label(session: Session, plot: Plot, begun: Annotation, start: Pointer) -> None:
    """Type a new label, or retype the one under the mouse."""
    old = _under(session, plot, begun.plot, start)
    chosen = old if old and old.kind == "label" else replace(begun, kind="label")
    LabelEntry(session, plot, Drawing(session, chosen))


class LabelEntry(QLineEdit):
    def __init__(self, session: Session, plot: Plot, drawing: Drawing) -> None:
        super().__init__(drawing.annotation.text, plot, maxLength=MAX_LABEL, placeholderText="Type, then Enter")
        self._drawing = drawing
        explain(self, "Label's text")
        self.resize(min(session.theme.px(190), plot.width()), self.sizeHint().height())
        corner = plot.position_of(np.array(drawing.annotation.places[0])).toPoint() - QPoint(0, self.height() // 2)
        self.move(min(corner.x(), plot.width() - self.width()), max(corner.y(), 0))
        self.editingFinished.connect(self._finish)
        self.show()
        self.setFocus()

    def _finish(self) -> None:
        text = " ".join(self.text().split())
        self._close()
        if text:
            self._drawing.change("Write a label", text=text)
        else:
            self._drawing.erase()

    def _close(self) -> None:
        self.blockSignals(True)
        if self.hasFocus():
            self.window().setFocus()
        self.hide()
        self.deleteLater()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._close()
        else:
            super().keyPressEvent(event)
        event.accept()  # or Enter would also click on the plot, or turn the slide

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self.isVisible() and event.reason() != Qt.FocusReason.PopupFocusReason:
            self._finish()


@dataclass(frozen=True)
class Marker:
    label: str
    icon: str
    key: str
    tip: str
    press: Callable[[Session, Plot, Annotation, Pointer], Drag | None]


MARKERS = {
    "pen": Marker("Pen", "draw", "D", "Draw on any plot. Right-click a mark to remove it", pen),
    "arrow": Marker("Arrow", "arrow-top-right", "A", "Drag from the tail to the tip", arrow),
    "label": Marker("Label", "format-text", "T", "Click on a plot and type", label),
}


def toggle_marker(session: Session, name: str) -> None:
    session.interact(marker="" if session.interaction.marker == name else name, brush=None)


def clear_marks(session: Session) -> None:
    session.set("Clear the marks", "annotations", ())


def mark(session: Session, plot: Plot, name: str, pointer: Pointer) -> Drag | None:
    """Answer a press on the plot of this name with the marker in hand. The right button erases."""
    axes = axis_names(plot.picture)
    if pointer.button == Qt.MouseButton.RightButton:
        session.edit("Erase a mark", partial(erase, annotation=_under(session, plot, name, pointer)))
    elif axes and pointer.inside:
        begun = Annotation(name, (_place(pointer),), axes=axes, with_answer=session.interaction.answered)
        return MARKERS[session.interaction.marker].press(session, plot, begun, pointer)
    return None


def _under(session: Session, plot: Plot, name: str, pointer: Pointer) -> Annotation | None:
    metrics = QFontMetricsF(session.theme.font(LABEL_SIZE))

    def distance(annotation: Annotation) -> float:
        pixels = pointer.view.pixels(np.array(annotation.places))
        if annotation.kind == "label":
            width = metrics.horizontalAdvance(annotation.text)
            left = min(pixels[0, 0], pointer.view.width - width)  # it is kept inside the plot
            pixels = np.array([[left, pixels[0, 1]], [left + width, pixels[0, 1]]])
        return _distance_to_path(pointer.pixel, pixels)

    nearest = min(annotations_on(session.state, name, plot.picture), key=distance, default=None)
    return nearest if nearest and distance(nearest) <= session.theme.px(REACH) else None


def _distance_to_path(pixel: Vector, path: np.ndarray) -> float:
    legs = np.diff(path, axis=0, append=path[-1:])
    along = ((pixel - path) * legs).sum(axis=1) / np.maximum((legs**2).sum(axis=1), 1e-9)
    return float(np.hypot(*(path + along.clip(0, 1)[:, None] * legs - pixel).T).min())
