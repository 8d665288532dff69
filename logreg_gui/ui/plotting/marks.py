"""The few kinds of thing that a plot can show. Places are in the plot's own units, sizes in pixels before scaling."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from logreg_gui.engine.arrays import Array, Matrix, Vector
from logreg_gui.engine.plane import Frame

Pixels = NDArray[np.uint32]
DASHED, DOTTED = (4.0, 3.0), (1.2, 2.0)
FARTHEST = 1e7  # pixels; well within Qt's integers


@dataclass(frozen=True)
class Viewport:
    """A frame, stretched over so many pixels. Pixels count from the top left."""

    frame: Frame
    width: float
    height: float

    @property
    def stretch(self) -> tuple[float, float]:
        return self.width / self.frame.width, -self.height / self.frame.height

    def pixels(self, places: Array) -> Array:
        return (np.subtract(places, (self.frame.left, self.frame.top)) * self.stretch).clip(-FARTHEST, FARTHEST)

    def places(self, pixels: Array) -> Array:
        return np.divide(pixels, self.stretch) + np.array([self.frame.left, self.frame.top])


@dataclass(frozen=True, eq=False)
class Lines:
    """A line through places, points × 2. Its width is in pixels."""

    places: Array  # a row of NaN breaks the line
    colour: str
    width: float = 1.0
    alpha: float = 1.0
    dash: tuple[float, ...] = ()
    name: str = ""  # for the readout; by default, that of the legend's key with this colour and dash


@dataclass(frozen=True, eq=False)
class Rule:
    """A reference line right across the plot."""

    at: float
    colour: str
    vertical: bool = True
    label: str = ""
    width: float = 1.0
    alpha: float = 1.0
    dash: tuple[float, ...] = DASHED


@dataclass(frozen=True, eq=False)
class Area:
    """A filled outline, points × 2."""

    outline: Array
    colour: str
    alpha: float
    centre: Vector | None = None  # if there is one, the outline is in pixels from this place


@dataclass(frozen=True, eq=False)
class Image:
    """Pixels, rows × columns, stretched over a frame."""

    pixels: Pixels  # ARGB, bottom row first
    frame: Frame  # of its outer edges
    smooth: bool = True
    describe: Callable[[int, int], str] | None = None  # the readout for a row and a column

    @classmethod
    def of_samples(cls, pixels: Pixels, frame: Frame) -> "Image":
        """The outermost pixels are centred on the frame's edges."""
        dx, dy = frame.width / max(pixels.shape[1] - 1, 1) / 2, frame.height / max(pixels.shape[0] - 1, 1) / 2
        return cls(pixels, Frame(frame.left - dx, frame.right + dx, frame.bottom - dy, frame.top + dy))


@dataclass(frozen=True)
class Symbol:
    """How a marker looks. Its size is in pixels."""

    shape: str  # one of pyqtgraph's
    size: float
    fill: str | None
    edge: str | None = None
    edge_width: float = 1.1


@dataclass(frozen=True, eq=False)
class Markers:
    """One symbol at each of the places, points × 2."""

    places: Array
    symbol: Symbol
    alpha: float = 1.0
    sizes: Vector | None = None  # one for each place, instead of the symbol's
    name: str = ""  # for the readout


@dataclass(frozen=True, eq=False)
class Arrow:
    tail: Vector
    head: Vector
    colour: str
    width: float = 2.2


@dataclass(frozen=True, eq=False)
class Text:
    """Always plain text, and kept inside the plot."""

    place: Vector | tuple[float, float]
    text: str
    colour: str
    anchor: tuple[float, float] = (0.5, 0.5)  # the point of the text's box that lies at the place
    plate: bool = False
    size: float = 12


@dataclass(frozen=True, eq=False)
class Mesh:
    corners: Matrix
    quads: NDArray[np.intp]  # rows of four corners, farthest first
    colours: Pixels
    describe: Callable[[int], str] | None = None  # the readout for a corner


Mark = Lines | Rule | Area | Image | Markers | Arrow | Text | Mesh


def line(*places: tuple[float, float] | Vector) -> Matrix:
    """Return the places as points × 2."""
    return np.array(places, dtype=float)


def outline(frame: Frame) -> Matrix:
    left, right, bottom, top = frame
    return line((left, bottom), (right, bottom), (right, top), (left, top), (left, bottom))
