"""The results of a pinned Scene. Each row of the table has a twin that reads the pin instead of the live Scene.

The scheduler shares a call between two rows, so a new pin costs nothing, and an edit of the live Scene leaves it alone.
"""

from functools import cache, partial
from typing import Any

from logreg_gui.analysis import derived
from logreg_gui.analysis.results import RACE, Request, Results
from logreg_gui.runtime.derived import Derived, IfReady, Previous, Reader
from logreg_gui.scene.scene import Scene


def _of_the_pin(read: Reader, request: Request) -> object:
    return request.pinned and read(request.pinned)


def _twin_read(read: Any) -> Any:
    if isinstance(read, Derived):
        return twin(read)
    if isinstance(read, IfReady):
        return IfReady(twin(read.source))
    return read if isinstance(read, Previous) else partial(_of_the_pin, read)


@cache
def twin(row: Derived[Any]) -> Derived[Any]:
    reads, when = map(_twin_read, row.reads), partial(_of_the_pin, row.when)
    return Derived(f"pinned {row.name}", row.function, *reads, when=when, may_wait=row.may_wait, may_fail=True)


def _together(name: str, *rows: Derived[Any]) -> Derived[Results]:
    """Return a row whose value is the pin's Results, with the race and these rows. It changes only when they do."""
    rows = derived.MODEL, *RACE, *rows

    def collect(scene: Scene, *values: object) -> Results:
        return Results(Request(scene), dict(zip(rows, values)), lead_done=True, whole=True, settled=True)

    return Derived(name, collect, derived.scene("pin.scene"), *map(twin, rows), when=derived.scene("pin"))


PINNED_RACE = _together("pinned race")
PINNED_MAP = _together("pinned map", *derived.OF_MANY_INPUTS, *derived.OVER_THE_MAP, derived.FAN)
PINNED_PROGRESS = _together("pinned progress", derived.MEASURES)
PINNED_QUALITY = _together("pinned scores", derived.QUALITY)
