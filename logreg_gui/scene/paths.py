"""Reads and replaces a part of a Scene by its path, such as "model.strength"."""

from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

T = TypeVar("T")


def lookup(value: Any, path: str) -> Any:
    """Follow a path such as "solvers.0.settings.step". A missing key gives None."""
    for key in path.split("."):
        if isinstance(value, tuple):
            value = value[int(key)]
        elif isinstance(value, dict):
            value = value.get(key)
        else:
            value = getattr(value, key)
    return value


def changed(whole: T, path: str, new: object) -> T:
    """Return a copy with the value at a path replaced."""
    key, _, rest = path.partition(".")
    part = changed(lookup(whole, key), rest, new) if rest else new
    copy: Any
    if isinstance(whole, tuple):
        copy = (*whole[: int(key)], part, *whole[int(key) + 1 :])
    elif isinstance(whole, Struct):
        copy = replace(whole, **{key: part})
    else:
        copy = {**whole, key: part}  # type: ignore[dict-item]
    return copy
