"""How large a figure is, and how it looks. The window and the command line read the same texts."""

import re
from dataclasses import dataclass

from logreg_gui.limits import InputError

PIXELS_PER = {"in": 96.0, "cm": 96 / 2.54, "mm": 96 / 25.4, "px": 1.0}
SIZE = re.compile(r"(\d+\.?\d*)\s*(?:in|cm|mm|px)?\s*[x×]\s*(\d+\.?\d*)\s*(in|cm|mm|px)")
LEAST_SIDE, MOST_PIXELS, MOST_INCHES = 96, 6_000, 20
FONT_SIZES = 4.0, 72.0  # points
PRINT_RESOLUTION = 300  # dots to the inch


@dataclass(frozen=True)
class Size:
    """In pixels of 1/96 inch."""

    width: float
    height: float
    for_print: bool  # it was given as a length, so a PNG gets more dots than pixels

    @classmethod
    def read(cls, text: str) -> "Size":
        found = SIZE.fullmatch(text.strip().lower())
        if not found:
            raise InputError(f"{text[:30]!r} is no size; write one like 16x10cm, 6x4in or 1200x800px")
        width, height = (float(side) * PIXELS_PER[found[3]] for side in found.group(1, 2))
        for_print = found[3] != "px"
        most = MOST_INCHES * PIXELS_PER["in"] if for_print else MOST_PIXELS
        if min(width, height) < LEAST_SIDE or max(width, height) > most:
            low, high = (f"{side / PIXELS_PER[found[3]]:.4g}" for side in (LEAST_SIDE, most))
            raise InputError(f"each side must be between {low} and {high} {found[3]}")
        return cls(width, height, for_print)


@dataclass(frozen=True)
class Style:
    size: Size | None = None  # of the whole figure, with its captions
    font_size: float | None = None  # of the axes' labels, in points
    caption: bool = False  # state the settings under the plots
    greyscale: bool = False  # use colours and dashes that stay apart in black and white
