"""How a place along an axis reads: as itself, as a power of ten, or as a date."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.features import SUPERSCRIPTS

Ticks = tuple[tuple[float, str], ...]
LARGEST_EXPONENT = 300


def number(value: float, step: float) -> str:
    """Spell a value with the digits that tell it from one a step away."""
    if abs(value) < step / 2:
        return "0"
    digits = ceil(log10(abs(value) / step + 1))
    digits = max(digits, len(str(int(abs(value)))) if abs(value) < 1e6 else 2)
    return f"{value:.{digits}g}".replace("e+0", "e").replace("-", "−")


def power_of_ten(exponent: int) -> str:
    return f"{10.0**exponent:g}" if -2 <= exponent <= 3 else "10" + str(exponent).translate(SUPERSCRIPTS)


def round_step(least: float) -> float:
    """Return the first of 1, 2, 5, 10, 20… (or their tenths) that is at least this."""
    power = 10.0 ** floor(log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= 0.999 * least)


def even_steps(low: float, high: float, most: float = 5) -> Vector:
    """Return a few round numbers, however narrow the range."""
    step = round_step(max(high - low, 1e-12 * abs(high)) / most)
    return step * np.arange(ceil(low / step), floor(high / step) + 1)


@dataclass(frozen=True)
class Scale:
    """Plain numbers. A subclass gives places another meaning, which ticks, readouts and clicks then follow."""

    def value(self, place: float) -> float:
        return place

    def text(self, place: float, pixel: float) -> str:
        """Spell the value at a place, as exactly as a pixel of this length allows."""
        value = self.value(place)
        return number(value, abs(self.value(place + pixel) - value) or 1e-300)

    def ticks(self, low: float, high: float, most: float = 5) -> Ticks:
        """Return round values between two places, each with its place and its text."""
        step = round_step(max(high - low, 1e-12 * abs(high)) / most)
        return tuple((place, number(place, step / 10)) for place in even_steps(low, high, most).tolist())


@dataclass(frozen=True)
class LogScale(Scale):
    """A place is log₁₀ of the value."""

    def value(self, place: float) -> float:
        return 10.0 ** min(max(place, -LARGEST_EXPONENT), LARGEST_EXPONENT)

    def ticks(self, low: float, high: float, most: float = 5) -> Ticks:
        if high - low >= 2 or max(abs(low), abs(high)) > LARGEST_EXPONENT:
            step = ceil((high - low) / most)
            exponents = range(ceil(low / step) * step, floor(high) + 1, step)
            return tuple((float(k), power_of_ten(k)) for k in exponents)
        factors = (1, 2, 5) if high - low > 0.9 else (1, 1.5, 2, 3, 5, 7)
        values = np.outer(10.0 ** np.arange(floor(low), ceil(high)), factors).ravel()
        values = values[(10**low <= values) & (values <= 10**high)]
        if len(values) < 2:
            values = even_steps(10**low, 10**high)
        return tuple((log10(value), f"{value:.14g}") for value in values)


@dataclass(frozen=True)
class DateScale(Scale):
    """A place is a number of days."""

    spell: Callable[[float], str]

    def text(self, place: float, pixel: float) -> str:
        return self.spell(round(place) if pixel > 0.02 else place)[:16]

    def ticks(self, low: float, high: float, most: float = 5) -> Ticks:
        grain = 1 if high - low > 8 else 1440  # whole days, or minutes
        days = np.round(np.linspace(low, high, 9)[1::2] * grain) / grain
        return tuple((day, self.spell(day)[:16]) for day in days.tolist())
