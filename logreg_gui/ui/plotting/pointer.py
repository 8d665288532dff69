"""The mouse in a picture's own units, and the frames that zooming and panning lead to."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import Qt

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.plane import Frame
from logreg_gui.limits import MAX_MAGNITUDE
from logreg_gui.ui.plotting.marks import Viewport

TREMOR = 3  # pixels that a click may slip without becoming a drag


@dataclass(frozen=True, eq=False)
class Pointer:
    """The mouse over a Plot. Its `place` is in the picture's units."""

    pixel: Vector  # from the top left of the area inside the axes
    view: Viewport
    button: Qt.MouseButton = Qt.MouseButton.NoButton
    shift: bool = False

    @property
    def place(self) -> Vector:
        return self.view.places(self.pixel)

    @property
    def inside(self) -> bool:
        return bool(0 <= self.pixel[0] <= self.view.width and 0 <= self.pixel[1] <= self.view.height)

    @property
    def confined(self) -> Vector:
        """The nearest place in view, so that nothing can be dragged out of sight."""
        return self.view.places(self.pixel.clip(0, (self.view.width, self.view.height)))

    def distances(self, places: np.ndarray) -> Vector:
        x, y = ((places[..., k] - self.place[k]) * self.view.stretch[k] for k in range(2))
        return np.fmin(np.sqrt(x * x + y * y), np.inf)  # NaN is infinitely far


Drag = Callable[[Pointer], None]


def zoomed(pointer: Pointer, factor: float | Vector) -> Frame:
    """Scale the frame about the pointer, by one factor or one for each axis, as far as floating point can follow."""
    frame, about = pointer.view.frame, np.repeat(pointer.confined, 2)
    new = Frame(*(about + np.repeat(np.broadcast_to(factor, 2), 2) * (np.array(frame) - about)).tolist())
    reach = np.abs(new).reshape(2, 2).max(axis=1)
    return new if reach.max() < MAX_MAGNITUDE and ((new.width, new.height) > 1e-11 * reach + 1e-200).all() else frame


def panning(start: Pointer, show: Callable[[Frame], None]) -> Drag:
    def drag(pointer: Pointer) -> None:
        shift = start.place - replace(pointer, view=start.view).place
        frame = Frame(*(np.array(start.view.frame) + np.repeat(shift, 2)).tolist())
        if np.abs(frame).max() <= 10 * MAX_MAGNITUDE:  # as far as a scene file can hold
            show(frame)

    return drag


def stretching(start: Pointer, show: Callable[[Frame], None]) -> Drag:
    """As in pyqtgraph: to the right magnifies across, and upwards magnifies up."""
    return lambda pointer: show(zoomed(start, 0.99 ** ((pointer.pixel - start.pixel) * (1, -1))))
