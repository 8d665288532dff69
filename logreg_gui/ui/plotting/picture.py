"""A picture: what one plot shows, with no widget in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import isclose

from logreg_gui.engine.plane import Frame
from logreg_gui.ui.plotting.marks import Mark, Pixels, Symbol, Text
from logreg_gui.ui.plotting.scales import Scale, Ticks
from logreg_gui.ui.theme import Theme

UNIT = Frame(0, 1, 0, 1)


@dataclass(frozen=True)
class Axis:
    """The label and ticks of one axis. Its scale turns a place into the value that it stands for."""

    label: str = ""
    ticks: Ticks | None = None  # by default, the scale's
    grid: bool = False
    scale: Scale = field(default_factory=Scale)

    @property
    def has_categories(self) -> bool:
        """Whether its ticks are names, and not the numbers at their places."""
        return self.scale == Scale() and not all(_spells(text, place) for place, text in self.ticks or ())

    def text(self, place: float, pixel: float) -> str:
        """Say what a place stands for, as exactly as a pixel of this length allows."""
        if self.ticks and self.has_categories:
            return min(self.ticks, key=lambda tick: abs(tick[0] - place))[1]
        return self.scale.text(place, pixel)


def _spells(text: str, value: float) -> bool:
    try:
        return isclose(float(text.replace("−", "-").replace(",", "")), value, rel_tol=0.01)
    except ValueError:
        return False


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
    """What a Plot shows, as a value: marks in the units of the frame. It holds no widget."""

    frame: Frame = UNIT
    axes: tuple[Axis, Axis] | None = None
    backdrop: Sequence[Mark] = ()  # under the marks: what stays while they move
    marks: Sequence[Mark] = ()
    legend: Sequence[Key] = ()
    legend_corner: tuple[float, float] | None = None  # 0 is left or bottom; by default, where it covers least
    bar: ColourBar | None = None
    caption: str = ""

    def within(self, frame: Frame) -> "Picture":
        """Return it as the user has zoomed it: with ticks to suit, and without the texts that lie outside."""

        def seen(marks: Sequence[Mark]) -> list[Mark]:
            return [mark for mark in marks if not isinstance(mark, Text) or frame.holds(*mark.place)]

        def ticked(axis: Axis) -> Axis:
            return axis if axis.has_categories else replace(axis, ticks=None)

        axes = self.axes and (ticked(self.axes[0]), ticked(self.axes[1]))
        return replace(self, frame=frame, axes=axes, backdrop=seen(self.backdrop), marks=seen(self.marks))


def message(text: str, theme: Theme) -> Picture:
    """Return a picture of one line of text."""
    return Picture(marks=[Text((0.5, 0.5), text, theme.muted, size=13)])
