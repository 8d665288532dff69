"""Names that can be told apart, whatever the columns and classes are called."""

from collections.abc import Mapping, Sequence


def distinct(names: Sequence[str], marks: Mapping[int, str] | None = None) -> list[str]:
    """Where names are alike, add the mark for that position. Number any that are then still alike."""
    marks, result = marks or {}, list(names)
    unmarked = {name for k, name in enumerate(names) if k not in marks}
    taken, seen = set(names), set()
    for k, name in enumerate(names):
        if name in seen or (k in marks and name in unmarked):
            result[k], number = f"{name} ({marks.get(k, 2)})", 2
            while result[k] in taken:
                result[k], number = f"{name} ({number})", number + 1
            taken.add(result[k])
        else:
            seen.add(name)
    return result
