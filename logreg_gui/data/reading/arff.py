"""Weka's ARFF, dense or sparse."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from logreg_gui.data.reading.batch import batches
from logreg_gui.data.reading.cells import tidy
from logreg_gui.data.reading.columns import Declared
from logreg_gui.data.reading.first_rows import check_width
from logreg_gui.data.reading.grid import to_table
from logreg_gui.data.reading.header import Header
from logreg_gui.data.reading.progress import Progress
from logreg_gui.data.table import Table
from logreg_gui.limits import MAX_FEATURE_CELLS, InputError

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_WORD = re.compile(rf"{_QUOTED}|%.*|[^\s,{{}}]+")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_WEIGHT = re.compile(r",\s*\{[^{}]*\}$")


def is_arff(lines: Sequence[str]) -> bool:
    first = next((line for line in lines if not line.lstrip().startswith("%")), "@relation" if len(lines) > 20 else "")
    return first.lstrip().lower().startswith(("@relation", "@attribute"))


def read_arff(lines: Iterable[str], progress: Progress) -> Table:
    """The target is the attribute called "class", or else the last, as in Weka."""
    lines = map(str.strip, lines)
    attributes: list[tuple[str, str]] = []
    number = 0
    for number, line in enumerate(lines, 1):
        if line.lower().startswith("@data"):
            break
        if match := _ATTRIBUTE.match(line):
            attributes.append((tidy(_unquoted(match[1])), match[2]))
            check_width(len(attributes), number)
            if match[2].lower().startswith("relational"):
                raise InputError(f"Row {number}: the attribute {match[1]} is relational, which is a table in a cell.")
    if not attributes:
        raise InputError("The ARFF file declares no attribute.")
    names = [name.lower() for name, _ in attributes]
    target = names.index("class") if "class" in names else len(names) - 1
    declared = tuple(
        Declared(kind.startswith("{"), role="target" if position == target and kind.startswith("{") else None)
        for position, (_, kind) in enumerate(attributes)
    )
    absent = [[*_words(kind), ""][0] if kind.startswith("{") else "0" for _, kind in attributes]
    header = Header(tuple(name for name, _ in attributes), number, declared=declared)
    return to_table(batches(chain([()] * number, _rows(lines, number + 1, absent))), header, progress)


def _rows(lines: Iterable[str], first_number: int, absent: list[str]) -> Iterator[list[str]]:
    """`absent` is what a sparse row leaves unsaid: 0, or the first level."""
    for number, line in enumerate(lines, first_number):
        if line.endswith("}") and _WEIGHT.search(line):
            raise InputError(f"Row {number} has an instance weight. Make the weights an attribute of counts.")
        if not line.startswith("{"):
            is_plain = line.count(",") == len(absent) - 1 and not re.search("['\"%]", line)
            yield line.split(",") if is_plain else _words(line)
            continue
        if (number - first_number) * len(absent) > MAX_FEATURE_CELLS:
            raise InputError(f"The table has more than {MAX_FEATURE_CELLS:,} cells, which is the limit.")
        row, words = absent.copy(), _words(line)
        try:
            for index, word in zip(words[::2], words[1::2], strict=True):
                row[range(len(row)).index(int(index))] = word
        except ValueError:
            raise InputError(f"Row {number} is not pairs of an attribute's number and a value.") from None
        yield row


def _words(text: str) -> list[str]:
    return [_unquoted(word) for word in _WORD.findall(text) if not word.startswith("%")]


def _unquoted(word: str) -> str:
    if len(word) < 2 or word[0] not in "'\"" or word[-1] != word[0]:
        return word
    return re.sub(r"\\(.)", lambda match: {"n": "\n", "t": "\t", "r": "\r"}.get(match[1], match[1]), word[1:-1])
