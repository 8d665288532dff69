"""What a cell holds. Every source of cells ends here, and each distinct text is interpreted once."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from math import isnan, nan

import numpy as np
from numpy.typing import NDArray

from logreg_gui.data.reading.dates import read_date
from logreg_gui.data.reading.formulas import unguarded
from logreg_gui.data.reading.numbers import read_number
from logreg_gui.data.reading.progress import BATCH, Progress
from logreg_gui.data.table import Values

Row = Sequence[str | float]  # only a workbook has floats, and never NaN
Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]

BLANK, MISSING, NUMBER, DATE, WORD = range(5)

LABEL_OR_MISSING = {"none", "nil", "missing"}  # labels among words, gaps among numbers
_MISSING = {"na", "n/a", "n.a.", "<na>", "nan", "-nan", "nat", "null", "\\n", "?", ".", "..", "-", "--", "–", "—"}
_SPREADSHEET_ERROR = re.compile(r"#(?:n/a|nv|n/d|[^\W\d]{3,}(?:/0)?[!?]|#+)|err:\d+")
# Has a digit, and is not a code such as "P0042": a million of those should not each be tried as a number and a date.
_MAY_BE_VALUE = re.compile(r"(?![a-z][\w-]*$).*\d|[+-]?inf(?:inity)?$", re.IGNORECASE)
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
    if _MAY_BE_VALUE.match(text):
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
    text_rows: Positions  # the rows that hold a text, ascending
    codes: Positions  # for each of those, a position in `texts`
    texts: Sequence[str]
    text_kinds: NDArray[np.int8]
    readings: Values  # 2 × texts

    @cached_property
    def kinds(self) -> NDArray[np.int8]:
        kinds = np.full(len(self.numbers), NUMBER, dtype=np.int8)
        kinds[self.text_rows] = self.text_kinds[self.codes]
        return kinds

    @cached_property
    def counts(self) -> Positions:
        """How often each text occurs."""
        return np.bincount(self.codes, minlength=len(self.texts))

    def count(self, kind: int) -> int:
        return int(np.count_nonzero(self.kinds == kind))

    def used(self, kind: int) -> Positions:
        """Return the codes of the texts of one kind that occur."""
        return np.flatnonzero((self.text_kinds == kind) & (self.counts > 0))

    def rows_with(self, codes: Positions | Sequence[int]) -> Mask:
        rows = np.zeros(len(self.numbers), dtype=bool)
        rows[self.text_rows] = np.isin(self.codes, codes)
        return rows

    def text(self, row: int) -> str:
        return self.texts[self._code(row)] if isnan(self.numbers[row]) else tidy(self.numbers[row])

    def is_label(self, row: int) -> bool:
        """Tell whether the cell holds a word that another row has too."""
        return bool(self.kinds[row] == WORD and self.counts[self._code(row)] > 1)

    def values(self, reading: int) -> Values:
        values = self.numbers.copy()
        values[self.text_rows] = self.readings[reading][self.codes]
        return values

    def take(self, rows: Mask) -> "Cells":
        numbers, codes = self.numbers[rows], self.codes[rows[self.text_rows]]
        return replace(self, numbers=numbers, text_rows=np.flatnonzero(np.isnan(numbers)), codes=codes)

    def _code(self, row: int) -> int:
        return int(self.codes[np.searchsorted(self.text_rows, row)])


class Collector:
    """Gathers a column piece by piece."""

    def __init__(self) -> None:
        self._codes_by_text: dict[str, int] = {}
        self._codes = [np.empty(0, dtype=np.intp)]
        self._numbers = [np.empty(0)]

    def code(self, texts: Iterable[str]) -> Positions:
        known = self._codes_by_text
        return np.array([known.setdefault(text, len(known)) for text in texts], dtype=np.intp)

    def add(self, cells: Row, plain: bool = False) -> None:
        """In a column whose first rows prove it plain, a batch of nothing but numbers needs no interpreting."""
        with suppress(ValueError):
            if plain and np.isfinite(numbers := np.array(cells, dtype=float)).all():
                self._numbers.append(numbers)
                return
        texts = [cell for cell in cells if isinstance(cell, str)]
        if len(texts) == len(cells):
            numbers = np.full(len(cells), nan)
        else:
            numbers = np.array([nan if isinstance(cell, str) else cell for cell in cells])
        self.add_coded(numbers, self.code(texts))

    def add_coded(self, numbers: Values, codes: Positions) -> None:
        """Add cells, with a code for each NaN among the numbers."""
        self._numbers.append(numbers)
        self._codes.append(codes)

    def to_cells(self, progress: Progress) -> Cells:
        raw, texts = iter(self._codes_by_text), []
        meanings = np.empty((len(self._codes_by_text), 3))
        for start in range(0, len(meanings), BATCH):
            progress(start / len(meanings))
            texts += [tidy(text) for text in islice(raw, BATCH)]
            meanings[start : start + BATCH] = list(map(interpret, texts[start:]))
        numbers, codes = np.concatenate(self._numbers), np.concatenate(self._codes)
        self._numbers, self._codes = [numbers], [codes]  # the pieces can go
        kinds = meanings[:, 0].astype(np.int8)
        return Cells(numbers, np.flatnonzero(np.isnan(numbers)), codes, texts, kinds, meanings[:, 1:].T)


def quoted(text: str) -> str:
    """Return a cell as a message shows it: short, and on one line."""
    return repr(text if len(text) <= 40 else text[:39] + "…")
