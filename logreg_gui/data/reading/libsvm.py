"""LIBSVM's and SVMlight's text: a label, then index:value for each input that is not 0."""

import re
from array import array
from collections.abc import Iterable, Sequence

import numpy as np

from logreg_gui.data.reading.batch import batches
from logreg_gui.data.reading.columns import Declared
from logreg_gui.data.reading.first_rows import check_width
from logreg_gui.data.reading.grid import check_rows, to_table
from logreg_gui.data.reading.header import Header
from logreg_gui.data.reading.progress import Progress
from logreg_gui.data.table import Column, Table
from logreg_gui.limits import MAX_FEATURE_CELLS, MAX_MAGNITUDE, InputError

_LINE = re.compile(r"\s*([^\s:]+)(?:\s+qid:\d+)?((?:\s+\d{1,9}:[^\s:]+)*+)\s*")


def is_libsvm(lines: Sequence[str]) -> bool:
    texts = [text for line in lines if (text := line.partition("#")[0].strip())][:5]
    matches = [_LINE.fullmatch(text) for text in texts]
    return all(match and match[1][-1].isdigit() for match in matches) and any(match and match[2] for match in matches)


def read_libsvm(lines: Iterable[str], progress: Progress) -> Table:
    """The inputs are named x1, x2… by their index, and the target is called label."""
    labels, lengths, pairs = [], [], array("d")
    for number, line in enumerate(lines, 1):
        if not (text := line.partition("#")[0].strip()):
            continue
        match = _LINE.fullmatch(text)
        try:
            numbers = list(map(float, (match[2] if match else "?").replace(":", " ").split()))
        except ValueError:
            raise InputError(f"Row {number} is not a label followed by index:value pairs.") from None
        if not sum(map(abs, numbers)) <= MAX_MAGNITUDE:
            raise InputError(f"Row {number} has a value that is no number within ±{MAX_MAGNITUDE:g}.")
        check_width(int(max(numbers[::2], default=0)), number)
        labels.append(text.split(maxsplit=1)[:1])
        lengths.append(len(numbers) // 2)
        pairs.extend(numbers)
        check_rows(len(labels))
    indices, values = np.array(pairs[::2], dtype=np.intp), np.array(pairs[1::2])
    first, last = min(int(indices.min()), 1), int(indices.max())
    if len(labels) * last > MAX_FEATURE_CELLS:
        raise InputError(f"The table has more than {MAX_FEATURE_CELLS:,} cells, which is the limit.")
    dense = np.zeros((last + 1 - first, len(labels)))
    dense[indices - first, np.repeat(np.arange(len(labels)), lengths)] = values
    target = to_table(batches(labels), Header(("label",), 0, declared=(Declared(role="target"),)), progress)
    inputs = (Column(f"x{index}", column) for index, column in enumerate(dense, first))
    return Table((*target.columns, *inputs), np.arange(len(labels), dtype=np.int64))
