"""A picture: what one plot shows, with no widget in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from logreg_gui.engine.plane import Frame
from logreg_gui.ui.plotting.marks import Mark, Pixels, Symbol, Text
from logreg_gui.ui.plotting.scales import Scale, Ticks
from logreg_gui.ui.theme import Theme

UNIT = Frame(0, 1, 0, 1)


@dataclass(frozen=True)
class Axis:
    label: str = ""
    ticks: Ticks | None = None  # by default, the scale's
    grid: bool = False
    scale: Scale = field(default_factory=Scale)


@dataclass(frozen=True)
class Key:
    """One entry of a legend: a line, or a symbol."""

    label: str
    colour: str
    dash: tuple[float, ...] = ()
    symbol: Symbol | None = None


@dataclass(frozen=True, eq=False)
class ColourBar:
    colours: Pixels  # from 0 to 1
    label: str
    handle: float | None = None
    ticks: Ticks | None = None  # at shares of its height; by default 0, the handle or ½, and 1


@dataclass(frozen=True, eq=False)
class Picture:
    frame: Frame = UNIT
    axes: tuple[Axis, Axis] | None = None
    backdrop: Sequence[Mark] = ()  # painted once, for as long as pictures bring the very same object
    marks: Sequence[Mark] = ()
    legend: Sequence[Key] = ()
    legend_corner: tuple[float, float] | None = None  # 0 is left or bottom; by default, where it covers least
    bar: ColourBar | None = None
    caption: str = ""


def message(text: str, theme: Theme) -> Picture:
    return Picture(marks=[Text((0.5, 0.5), text, theme.muted, size=13)])
