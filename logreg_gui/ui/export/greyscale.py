"""A palette for print. Classes differ in lightness as well as in shape, and lines in their dashes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle

from logreg_gui.ui.plotting.marks import Lines, Mark
from logreg_gui.ui.plotting.picture import Key, Picture
from logreg_gui.ui.theme import Theme

GREYSCALE = Theme(
    border="#9a9a9a",
    ink="#000000",
    muted="#444444",
    valley="#ffffff",
    ridge="#a6aebb",
    tint=0.5,
    classes=(
        *("#06285c", "#e39b00", "#1e8663", "#5d1a4a", "#7db8dc"),
        *("#b8481a", "#1a1a1a", "#9c8fd0", "#4d5a14", "#b0b0b0"),
    ),
    regions=(
        *("#2a5596", "#ffe08a", "#5fbf9c", "#5d1a4a", "#b5dcf2"),
        *("#d9733f", "#1a1a1a", "#b3a8e0", "#4d5a14", "#d8d8d8"),
    ),
    solver_colours=("#000001", "#b5449b", "#30289a", "#d19a1f", "#7a1226", "#8f9aa8", "#2fb58a", "#125f88", "#a86a35"),
    rival="#55289a",
    second_rival="#005f54",
)
PATTERNS = (), (7.0, 2.0), (1.0, 1.5), (7.0, 2.0, 1.0, 2.0), (2.5, 2.5), (7.0, 2.0, 1.0, 2.0, 1.0, 2.0)


def dashed(picture: Picture, theme: Theme) -> Picture:
    """Give each run's solid lines a pattern of their own, and likewise each class's where the legend names several."""
    dashes = dict(zip(theme.solvers, cycle(PATTERNS)))
    named = {key.colour for key in picture.legend if key.symbol is None and not key.dash}
    dashes |= dict(zip((colour for colour in theme.classes if colour in named), cycle(PATTERNS)))

    def restyled(marks: Sequence[Mark]) -> list[Mark]:
        return [
            replace(mark, dash=mark.dash or dashes.get(mark.colour, ())) if isinstance(mark, Lines) else mark
            for mark in marks
        ]

    def restyled_key(key: Key) -> Key:
        return key if key.symbol else replace(key, dash=key.dash or dashes.get(key.colour, ()))

    legend = list(map(restyled_key, picture.legend))
    return replace(picture, backdrop=restyled(picture.backdrop), marks=restyled(picture.marks), legend=legend)
