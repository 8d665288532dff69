"""What the plots of runs share: axes that are linear or logarithmic, and lines that stay legible when noisy."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor

import numpy as np

from logreg_gui.engine.arrays import Array, Vector
from logreg_gui.ui.plotting.picture import Axis
from logreg_gui.ui.plotting.scales import Scale
from logreg_gui.ui.plotting.ticks import log_axis

CLOCK_LABELS = {"iteration": "iteration", "passes": "passes over the data", "seconds": "compute time (ms)"}


@dataclass(frozen=True)
class Ruler:
    """An axis before its range is known."""

    label: str
    log: bool
    whole: bool = False
    factor: float = 1.0  # from the values to the label's unit

    @classmethod
    def of_clock(cls, unit: str, log: bool) -> "Ruler":
        return cls(CLOCK_LABELS[unit], log, unit == "iteration", 1000.0 if unit == "seconds" else 1.0)

    def place(self, values: Array | Sequence[float] | float) -> Array:
        """What has no place, such as zero on a logarithmic axis, gets NaN."""
        scaled = np.where(np.isfinite(values), np.multiply(values, self.factor), np.nan)
        return np.log10(np.where(scaled > 0, scaled, np.nan)) if self.log else scaled

    def value(self, place: float) -> float:
        return (10.0 ** min(place, 300) if self.log else place) / self.factor

    def span(self, places: Array, pad: float = 0.05, decades: bool = False) -> tuple[float, float]:
        known = places[np.isfinite(places)]
        low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
        if self.log and decades and high - low > 2:
            low, high = floor(low), ceil(high)
        margin = max(pad * (high - low), 1e-9 * abs(high))
        margin = margin if high > low else max(abs(high) / 10, 0.5)
        return low - margin, high + margin

    def axis(self, low: float, high: float, grid: bool = False, most: int = 5) -> Axis:
        if self.log:
            return log_axis(self.label, low, high, grid, most)
        if self.whole:
            ticks = Scale().ticks(low, high, most)
            return Axis(self.label, tuple(tick for tick in ticks if tick[0].is_integer()), grid)
        return Axis(self.label, grid=grid)


def is_noisy(values: Vector) -> bool:
    """A line that turns this often is drawn thin and faint, or it would be a block of colour."""
    steps = np.diff(values)
    return bool(np.count_nonzero(steps[1:] * steps[:-1] < 0) > 60)
