"""One position for all plots. It moves ever faster, so that a 6-step and a 5,000-step run are both watchable."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import expm1, log1p

import numpy as np

from logreg_gui.analysis.solving import clock
from logreg_gui.engine.driver import Run

KNEE_ITERATIONS = 4  # up to about here, playback runs at an even pace
PACE = 2.6  # seconds in which, after that, the position grows e-fold


@dataclass(frozen=True)
class Extent:
    """The runs' extent on the timeline, in the clock's unit."""

    end: float = 0.0
    knee: float = 1.0
    growing: bool = False

    @classmethod
    def of(cls, runs: Sequence[Run], unit: str) -> "Extent":
        times = [clock(run, unit) for run in runs if run.iterations]
        knee = min((float(t[min(KNEE_ITERATIONS, len(t) - 1)]) for t in times), default=1.0)
        return cls(max((float(t[-1]) for t in times), default=0.0), knee or 1.0, any(not run.ending for run in runs))

    @property
    def seconds(self) -> float:
        return PACE * log1p(self.end / self.knee)

    def fraction(self, position: float | None) -> float:
        return 1.0 if position is None or position >= self.end else PACE * log1p(position / self.knee) / self.seconds

    def position(self, fraction: float) -> float | None:
        return None if fraction >= 1 else self.knee * expm1(fraction * self.seconds / PACE)


@dataclass
class Timeline:
    """Where playback stands. It is mutable, and belongs to the window's thread."""

    position: float | None = None  # None is the end, wherever that comes to be
    playing: bool = False
    speed: float = 1.0

    def seek(self, position: float | None) -> None:
        self.position, self.playing = position, False

    def toggle(self, extent: Extent) -> None:
        self.playing = not self.playing
        if self.playing and (self.position is None or self.position >= extent.end):
            self.position = 0.0

    def advance(self, seconds: float, extent: Extent) -> None:
        position = self.position or 0.0
        position += (position + extent.knee) * expm1(seconds * self.speed / PACE)
        if position < extent.end or extent.growing:
            self.position = min(position, extent.end)
        else:
            self.seek(None)

    def step(self, direction: int, runs: Sequence[Run], unit: str) -> None:
        """Go to the next or the previous moment at which any solver has an iterate."""
        times = np.unique(np.concatenate([[0.0], *(clock(run, unit) for run in runs)]))
        now = len(times) - 1 if self.position is None else int(np.searchsorted(times, self.position, "right")) - 1
        wanted = max(now + direction, 0)
        self.seek(float(times[wanted]) if wanted < len(times) - 1 else None)
