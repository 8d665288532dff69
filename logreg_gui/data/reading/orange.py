"""The kinds and roles that Orange writes into a header: as two more rows, or before each name as in cD#outcome."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from logreg_gui.data.reading.columns import Declared

_CATEGORIES = {"d", "discrete", "categorical"}
_KINDS = _CATEGORIES | {"", "c", "continuous", "numeric", "s", "string", "text", "t", "time", "basket"}
_FLAG = re.compile(r"class|meta|ignore|weight|[cmiw]|\S+=.*")
_PREFIXED = re.compile(r"([cmiw]?)([CDST]?)(?<=\w)#(.+)")


def declared_in_rows(kinds: Sequence[str], flags: Sequence[str]) -> tuple[Declared, ...] | None:
    """Return None unless these are Orange's second and third rows. A kind may also be a list of the levels."""
    named = [kind for kind in kinds if kind and kind in _KINDS]
    has_kinds = bool(named) and all(kind in _KINDS or " " in kind for kind in kinds)
    has_flags = all(_FLAG.fullmatch(word) for flag in flags for word in flag.split()[:1])
    is_telling = any(len(text) > 1 for text in (*named, *flags)) or not all(flags)
    if not (has_kinds and has_flags and is_telling):
        return None
    return tuple(
        _declared(kind in _CATEGORIES or " " in kind, [word[0] for word in flag.split() if "=" not in word])
        for kind, flag in zip_longest(kinds, flags, fillvalue="")
    )


def declared_in_names(titles: Sequence[str]) -> tuple[tuple[str, ...], tuple[Declared, ...]]:
    """Return the titles without their prefixes, and what those say."""
    matches = [_PREFIXED.fullmatch(title) for title in titles]
    if not any(match and match[2] and match[1] for match in matches) and not all(matches):
        return tuple(titles), ()
    names = tuple(match[3] if match else title for match, title in zip(matches, titles))
    return names, tuple(_declared(match[2] == "D", match[1]) if match else Declared() for match in matches)


def _declared(is_category: bool, flags: Sequence[str]) -> Declared:
    if "c" in flags:
        return Declared(is_category, role="target")
    return Declared(is_category, role="unused" if flags else None)
