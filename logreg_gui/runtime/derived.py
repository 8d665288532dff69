"""A derived result: a name, a function, and what that function reads."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from logreg_gui.limits import InputError

T = TypeVar("T")
Reader = Callable[[Any], object]  # takes one value from the request


class Previous:
    """Read this to be given the result's own last value, or None. It never makes the result stale."""


@dataclass(frozen=True)
class IfReady:
    """Read a result this way to be given None while it is put off, and not wait for it."""

    source: "Derived[Any]"


class Derived(Generic[T]):
    """`function` gets one argument for each of `reads`: another result, or a part of the request.

    It may be a generator of ever fuller values, with None for "nothing new". It is then run in slices of time.
    Where `when` is false of the request, the value is None. With `may_wait`, a function that has proved slow is put
    off while the mouse moves. With `may_fail`, an InputError costs only this result and those that read it.
    """

    def __init__(
        self,
        name: str,
        function: Callable[..., T | Iterator[T | None]],
        *reads: "Derived[Any] | IfReady | Previous | Reader",
        when: Reader = lambda request: True,
        may_wait: bool = False,
        may_fail: bool = False,
    ) -> None:
        self.name, self.function, self.reads, self.when, self.may_wait = name, function, reads, when, may_wait
        self.may_fail = may_fail

    def __repr__(self) -> str:
        return f"<{self.name}>"

    @cached_property
    def sources(self) -> list["Derived[Any]"]:
        reads = (read.source if isinstance(read, IfReady) else read for read in self.reads)
        return [read for read in reads if isinstance(read, Derived)]


class Request(Protocol):
    """All that the scheduler knows of a request. The rest is for the readers."""

    @property
    def wanted(self) -> tuple[Derived[Any], ...]:
        """The results to deliver, the most urgent first."""

    @property
    def lead(self) -> Derived[Any]:
        """The one that gets a head start."""

    @property
    def gesture(self) -> bool:
        """Whether the mouse is down, so that another request will soon follow."""


R = TypeVar("R", bound=Request)


@dataclass(frozen=True, eq=False)
class Answer(Generic[R]):
    """The values so far. It is immutable, so any thread may read it."""

    request: R
    values: Mapping[Derived[Any], Any] = field(default_factory=dict)
    trouble: InputError | None = None  # why there are none
    lead_done: bool = False
    whole: bool = False  # every wanted result has had its turn
    settled: bool = False  # nothing is left to compute


def same(first: object, second: object) -> bool:
    """The one test of staleness: a result stands for as long as what it read is the same."""
    if first is second:
        return True
    if isinstance(first, np.ndarray) or isinstance(second, np.ndarray):
        return np.array_equal(first, second)  # type: ignore[arg-type]
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(same, first, second))
    return first == second


def inputs(request: Request, *results: Derived[Any]) -> dict[Derived[Any], object]:
    """Return what these results, and those that they rest on, read of the request."""
    found: dict[Derived[Any], object] = {}
    waiting = list(results)
    while waiting:
        result = waiting.pop()
        if result in found:
            continue
        found[result] = None
        if result.when(request):
            found[result] = [read(request) for read in result.reads if callable(read)]
            waiting += result.sources
    return found
