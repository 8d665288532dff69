"""What a cell holds. Every source of cells ends here, and each distinct text is interpreted once."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan, nan

import numpy as np
from numpy.typing import NDArray

from logreg_gui.data.reading.dates import read_date, read_duration
from logreg_gui.data.reading.formulas import unguarded
from logreg_gui.data.reading.numbers import read_number
from logreg_gui.data.table import Values

Cell = str | float  # a float is a number that its file stores as one, and never NaN
Row = Sequence[Cell]
Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]

BLANK, MISSING, NUMBER, DATE, WORD = range(5)
POINT, COMMA = range(2)  # the two readings of a number

UNCOMPUTED = "#NOT_STORED!"  # stands for a workbook's formula that has no stored value

# Labels among words, gaps among numbers. Na is sodium, and Nan and Nat are names.
MAY_BE_LABEL = re.compile(r"(?i:none|nil|missing)|Na|Nan|Nat|nat|NAT")
_MISSING = {"na", "n/a", "n.a.", "<na>", "nan", "-nan", "nat", "null", "\\n", "?", ".", "..", "-", "--", "–", "—"}
_OTHER_MISSING = re.compile(
    r"none|nil|missing|\.[a-z]|#(?:n/a|nv|n/d|[^\W\d]{3,}(?:/0)?[!?]|#+)|err:\d+", re.IGNORECASE
)
# Has a digit, and is not a code or a name: a million of those should not each be tried as a number and a date.
_MAY_BE_VALUE = re.compile(
    r"(?![a-z][\w-]*$|(?!jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]{4}).*\d|[+-]?inf(?:inity)?$", re.IGNORECASE
)
_INVISIBLE = str.maketrans("\u00a0", " ", "\0\ufeff\u200b")


def tidy(cell: Cell) -> str:
    """Return a cell's text without what cannot be seen, and without single quotes around it."""
    if not isinstance(cell, str):
        return repr(float(cell)).removesuffix(".0")
    if not cell.isascii() or "\0" in cell:
        cell = unicodedata.normalize("NFC", cell.translate(_INVISIBLE))
    text = cell.strip()
    if not text.startswith("'"):
        return text
    return text[1:-1].strip() if text.find("'", 1) == len(text) - 1 else unguarded(text)


def interpret(text: str) -> tuple[int, float, float]:
    """Return the kind of a tidy text, and its two readings: see `read_number`, `read_date` and `read_duration`."""
    if not text:
        return BLANK, nan, nan
    if _MAY_BE_VALUE.match(text):
        first, second = read_number(text)
        if not (isnan(first) and isnan(second)):
            return NUMBER, first, second
        first, second = read_date(text)
        if not (isnan(first) and isnan(second)):
            return DATE, first, second
        if ":" in text and not isnan(seconds := read_duration(text)):
            return NUMBER, seconds, seconds
    is_missing = text.lower() in _MISSING or _OTHER_MISSING.fullmatch(text)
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
    number_kind: int = NUMBER  # or DATE

    @cached_property
    def kinds(self) -> NDArray[np.int8]:
        kinds = np.full(len(self.numbers), self.number_kind, dtype=np.int8)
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

    def with_kind(self, codes: Positions | Sequence[int], kind: int) -> "Cells":
        if not len(codes):
            return self
        kinds, readings = self.text_kinds.copy(), self.readings.copy()
        kinds[codes], readings[:, codes] = kind, nan
        return replace(self, text_kinds=kinds, readings=readings)

    def with_text(self, rows: Mask, text: str) -> "Cells":
        """Put a text that means "missing" into some rows."""
        codes = np.full(len(rows), -1)
        codes[self.text_rows] = self.codes
        codes[rows] = len(self.texts)
        text_rows = np.flatnonzero(codes >= 0)
        return replace(
            self,
            numbers=np.where(rows, nan, self.numbers),
            text_rows=text_rows,
            codes=codes[text_rows],
            texts=[*self.texts, text],
            text_kinds=np.append(self.text_kinds, np.int8(MISSING)),
            readings=np.column_stack([self.readings, [nan, nan]]),
        )

    def take(self, rows: Mask) -> "Cells":
        numbers, codes = self.numbers[rows], self.codes[rows[self.text_rows]]
        return replace(self, numbers=numbers, text_rows=np.flatnonzero(np.isnan(numbers)), codes=codes)

    def _code(self, row: int) -> int:
        return int(self.codes[np.searchsorted(self.text_rows, row)])


def quoted(text: str) -> str:
    """Return a cell as a message shows it: short, and on one line."""
    return repr(text if len(text) <= 40 else text[:39] + "…")
