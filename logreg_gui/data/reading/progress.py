"""Splits one progress callback among the stages of reading."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

Progress = Callable[[float], None]
Item = TypeVar("Item")

BATCH = 20_000  # cells handled between two reports


def part(progress: Progress, start: float, end: float) -> Progress:
    """Return the progress of a stage that takes the whole from `start` to `end`."""
    return lambda fraction: progress(start + (end - start) * min(fraction, 1))


def steps(items: Sequence[Item], progress: Progress) -> Iterator[tuple[Item, Progress]]:
    """Yield each item with its equal share of the progress."""
    for position, item in enumerate(items):
        step = part(progress, position / len(items), (position + 1) / len(items))
        step(0)
        yield item, step


def reporting(items: Iterable[Item], report: Callable[[], None], every: int = 1) -> Iterator[Item]:
    for position, item in enumerate(items):
        if position % every == 0:
            report()
        yield item
