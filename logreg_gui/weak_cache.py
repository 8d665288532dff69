"""A cache for functions of tables, models and results that keeps none of them alive."""

import weakref
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import astuple

Function = TypeVar("Function", bound=Callable[..., Any])


def weak_cache(size: int) -> Callable[[Function], Function]:
    """Keep the last answers, each only while its arguments live. An answer must not refer to them.

    Arguments are positional. Those that compare by identity are held weakly, also inside tuples and Structs.
    """

    def decorate(function: Function) -> Function:
        answers: dict[Hashable, Any] = {}

        @wraps(function)
        def cached(*arguments: Any) -> Any:
            token = object()

            def forget(_: object) -> None:
                for key, (its_token, _) in list(answers.items()):
                    if its_token is token:
                        answers.pop(key, None)

            key = _weakened(arguments, forget)
            _, answer = answers.pop(key, None) or (None, function(*arguments))
            answers[key] = token, answer
            for old in list(answers)[:-size]:
                answers.pop(old, None)
            return answer

        return cast(Function, cached)

    return decorate


def _weakened(value: Any, on_death: Callable[[object], None]) -> Hashable:
    if isinstance(value, Struct):
        return _weakened(astuple(value), on_death)
    if type(value) is tuple and not set(map(type, value)) <= {int, str}:
        return tuple(_weakened(item, on_death) for item in value)
    if value is not None and type(value).__eq__ is object.__eq__:  # type: ignore[comparison-overlap]
        return weakref.ref(value, on_death)
    return value
