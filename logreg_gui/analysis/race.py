"""Several solvers from one start, taking turns."""

from collections.abc import Sequence
from time import perf_counter

from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.driver import Driver, Plan, Run
from logreg_gui.engine.problem import Problem

OPENING_STEPS = 24  # enough for Newton to finish, so that a drag shows whole fits
OPENING_SECONDS = 0.05


class Race:
    def __init__(self, problem: Problem, start: Vector) -> None:
        self._problem, self.start = problem, start
        self._entries: list[tuple[Plan, Driver]] = []
        self._spent: dict[Driver, float] = {}

    def enter(self, plans: Sequence[Plan]) -> None:
        """A solver whose plan has not changed keeps its run."""
        spare, entries = list(self._entries), []
        for plan in plans:
            kept = next((k for k, (old, _) in enumerate(spare) if old == plan), None)
            entries.append((plan, Driver(self._problem, self.start, plan)) if kept is None else spare.pop(kept))
        self._entries, self._spent = entries, {driver: 0.0 for _, driver in entries}

    def advance(self, seconds: float, first: int) -> None:
        """Share the time evenly, so that a slow solver never holds a quick one back. `first` gets a head start."""
        began = now = perf_counter()
        lead = self._entries[first][1]
        while running := [driver for driver in self._spent if driver.ending is None]:
            overtime = now - began > seconds
            if overtime and (lead.ending or lead.iterations >= OPENING_STEPS or now - began > OPENING_SECONDS):
                return
            driver = lead if overtime else min(running, key=self._spent.__getitem__)
            driver.advance()
            before, now = now, perf_counter()
            self._spent[driver] += now - before

    @property
    def runs(self) -> tuple[Run, ...]:
        return tuple(driver.run for _, driver in self._entries)
