"""What a cell holds. Every source of cells ends here, and each distinct text is interpreted once."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan, nan

import numpy as np
from numpy.typing import NDArray

from logreg_gui.data.reading.dates import read_date
from logreg_gui.data.reading.formulas import unguarded
from logreg_gui.data.reading.numbers import read_number
from logreg_gui.data.table import Rows, Values

Progress = Callable[[float], None]
Row = Sequence[str | float]  # only a workbook has floats
Mask = NDArray[np.bool_]

BLANK, MISSING, NUMBER, DATE, WORD = range(5)
BATCH = 20_000  # cells handled between two calls of `progress`

LABEL_OR_MISSING = {"none", "nil", "missing"}  # labels among words, gaps among numbers
_MISSING = {"na", "n/a", "n.a.", "<na>", "nan", "-nan", "nat", "null", "\\n", "?", ".", "..", "-", "--", "–", "—"}
_SPREADSHEET_ERROR = re.compile(r"#(?:n/a|nv|n/d|[^\W\d]{3,}(?:/0)?[!?]|#+)|err:\d+")
_DIGIT = re.compile(r"\d|^[+-]?inf(?:inity)?$", re.IGNORECASE)
_INVISIBLE = str.maketrans("\u00a0", " ", "\0\ufeff\u200b")


def tidy(cell: str | float) -> str:
    """Return a cell's text without what cannot be seen."""
    if not isinstance(cell, str):
        return repr(float(cell)).removesuffix(".0")
    if not cell.isascii() or "\0" in cell:
        cell = unicodedata.normalize("NFC", cell.translate(_INVISIBLE))
    return unguarded(cell.strip())


def interpret(text: str) -> tuple[int, float, float]:
    """Return the kind of a tidy text, and its two readings: see `read_number` and `read_date`."""
    if not text:
        return BLANK, nan, nan
    if _DIGIT.search(text):
        first, second = read_number(text)
        if not (isnan(first) and isnan(second)):
            return NUMBER, first, second
        first, second = read_date(text)
        if not (isnan(first) and isnan(second)):
            return DATE, first, second
    text = text.lower()
    is_missing = text in _MISSING or text in LABEL_OR_MISSING or _SPREADSHEET_ERROR.fullmatch(text)
    return MISSING if is_missing else WORD, nan, nan


@dataclass(frozen=True, eq=False)
class Cells:
    """A column before its type is known. A cell is a number that its source is sure of, or else a text."""

    numbers: Values  # by row; NaN where the cell is a text
    codes: NDArray[np.intp]  # by row: a position in `texts`, which is that of "" for a number
    texts: Sequence[str]
    text_kinds: NDArray[np.int8]
    readings: Values  # 2 × texts

    @cached_property
    def kinds(self) -> NDArray[np.int8]:
        kinds = self.text_kinds[self.codes]
        np.putmask(kinds, ~np.isnan(self.numbers), NUMBER)
        return kinds

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        """How often each text occurs."""
        return np.bincount(self.codes, minlength=len(self.texts))

    def count(self, kind: int) -> int:
        return int(np.count_nonzero(self.kinds == kind))

    def used(self, kind: int) -> NDArray[np.intp]:
        """Return the positions of the texts of one kind that occur."""
        return np.flatnonzero((self.text_kinds == kind) & (self.counts > 0))

    def text(self, row: int) -> str:
        return self.texts[self.codes[row]] if isnan(self.numbers[row]) else tidy(self.numbers[row])

    def values(self, reading: int) -> Values:
        return np.where(np.isnan(self.numbers), self.readings[reading][self.codes], self.numbers)

    def take(self, rows: Rows) -> "Cells":
        return replace(self, numbers=self.numbers[rows], codes=self.codes[rows])


class Collector:
    """Gathers a column piece by piece."""

    def __init__(self) -> None:
        self._codes_by_text: dict[str, int] = {"": 0}
        self._codes = [np.empty(0, dtype=np.intp)]
        self._numbers = [np.empty(0)]

    def code(self, texts: Iterable[str]) -> NDArray[np.intp]:
        known = self._codes_by_text
        return np.array([known.setdefault(text, len(known)) for text in texts], dtype=np.intp)

    def add(self, cells: Row) -> None:
        self.add_coded(
            np.array([nan if isinstance(cell, str) else cell for cell in cells], dtype=np.float64),
            self.code([cell if isinstance(cell, str) else "" for cell in cells]),
        )

    def add_coded(self, numbers: Values, codes: NDArray[np.intp]) -> None:
        self._numbers.append(numbers)
        self._codes.append(codes)

    def finish(self, progress: Progress) -> Cells:
        texts = list(self._codes_by_text)
        meanings = np.empty((len(texts), 3))
        for start in range(0, len(texts), BATCH):
            progress(start / len(texts))
            batch = slice(start, start + BATCH)
            texts[batch] = map(tidy, texts[batch])
            meanings[batch] = list(map(interpret, texts[batch]))
        numbers, codes = np.concatenate(self._numbers), np.concatenate(self._codes)
        return Cells(numbers, codes, texts, meanings[:, 0].astype(np.int8), meanings[:, 1:].T)


def part(progress: Progress, start: float, end: float) -> Progress:
    """Return the progress of a stage that takes the whole from `start` to `end`."""
    return lambda fraction: progress(start + (end - start) * min(fraction, 1))


def quoted(text: str) -> str:
    """Return a cell as a message shows it: short, and on one line."""
    return repr(text if len(text) <= 40 else text[:39] + "…")
