"""What a picture holds under the mouse."""

import numpy as np

from logreg_gui.engine.arrays import Vector
from logreg_gui.ui.plotting.marks import Image, Lines, Markers, Mesh
from logreg_gui.ui.plotting.picture import Picture
from logreg_gui.ui.plotting.pointer import Pointer


def read(picture: Picture, pointer: Pointer, reach: float) -> tuple[str, Vector | None]:
    """Return the readout, and the place on a curve or marker that it describes, if one is within reach."""
    marks = [*picture.backdrop, *picture.marks][::-1]
    if picture.axes is None:
        return next(filter(None, (_corner(mark, pointer, reach) for mark in marks if isinstance(mark, Mesh))), ""), None
    found = [(*_nearest(mark, pointer, reach), mark) for mark in marks if isinstance(mark, Lines | Markers)]
    distance, place, mark = min(found, key=lambda each: each[0], default=(np.inf, pointer.place, None))
    if mark is None or distance > reach:
        mark, place = None, pointer.place
    lines = [_name(mark, picture)] if mark else []
    for axis, at, stretch in zip(picture.axes, place.tolist(), pointer.view.stretch):
        text = axis.text(at, (0.05 if mark else 1) / abs(stretch))
        lines.append(f"{axis.label.partition(', ')[0]}: {text}" if axis.label else text)
    lines += (_cell(image, place) for image in marks if isinstance(image, Image))
    return "\n".join(filter(None, lines)), place if mark else None


def _nearest(mark: Lines | Markers, pointer: Pointer, reach: float) -> tuple[float, Vector]:
    """A curve's own points are preferred to the straight pieces between them."""
    places = np.reshape(mark.places, (-1, 2))
    if not len(places) or (mark.alpha <= 0.25 and not mark.name):  # faint guides are not data
        return np.inf, pointer.place
    if isinstance(mark, Lines) and len(places) > 1 and pointer.distances(places).min() > reach:
        pixels = pointer.view.pixels(places)
        steps = np.diff(pixels, axis=0)
        shares = ((pointer.pixel - pixels[:-1]) * steps).sum(axis=1) / (steps * steps).sum(axis=1)
        places = places[:-1] + shares.clip(0, 1)[:, None] * np.diff(places, axis=0)
    distances = pointer.distances(places)
    return float(distances.min()), places[distances.argmin()]


def _name(mark: Lines | Markers, picture: Picture) -> str:
    if isinstance(mark, Lines):
        keys = [key for key in picture.legend if (key.colour, key.dash) == (mark.colour, mark.dash)]
    else:
        keys = [key for key in picture.legend if key.symbol == mark.symbol or key.colour == mark.symbol.fill]
    return mark.name or (keys[0].label if keys else "")


def _cell(image: Image, place: Vector) -> str:
    frame, (rows, columns) = image.frame, image.pixels.shape
    row, column = (place[1] - frame.bottom) / frame.height * rows, (place[0] - frame.left) / frame.width * columns
    return image.describe(int(row), int(column)) if image.describe and 0 <= row < rows and 0 <= column < columns else ""


def _corner(mesh: Mesh, pointer: Pointer, reach: float) -> str:
    """Describe the nearest corner of the foremost cell under the mouse."""
    cells = pointer.view.pixels(mesh.corners)[mesh.quads]
    under = mesh.quads[((cells.min(axis=1) <= pointer.pixel) & (pointer.pixel <= cells.max(axis=1))).all(axis=1)]
    if mesh.describe is None or not len(under):
        return ""
    return mesh.describe(int(under[-1][pointer.distances(mesh.corners[under[-1]]).argmin()]))
