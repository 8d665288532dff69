"""Results that are kept until what they depend on changes."""

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Job(Generic[T]):
    """A computation that can be set aside between its yields. Its value is the last one that was not None."""

    def __init__(self, steps: Callable[[], Iterator[T | None]]) -> None:
        self._steps = steps()
        self.value: T | None = None
        self.done = False

    def advance(self, seconds: float) -> None:
        deadline = perf_counter() + seconds
        if not self.done:
            for value in self._steps:
                self.value = self.value if value is None else value
                if perf_counter() > deadline:
                    return
            self.done = True


class Cache:
    def __init__(self) -> None:
        self._entries: dict[str, tuple[object, Any]] = {}

    def get(self, name: str, key: object, compute: Callable[[], T]) -> T:
        if name not in self._entries or self._entries[name][0] != key:
            self.forget(name)  # first, so that two large values never stand in memory together
            self._entries[name] = key, compute()
        return self._entries[name][1]

    def forget(self, *names: str) -> None:
        for name in names:
            self._entries.pop(name, None)
