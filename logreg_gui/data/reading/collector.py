"""Gathers a column's cells. Each distinct text is interpreted once, and plain measurements are not kept as text."""

import struct
from array import array
from collections.abc import Sequence
from contextlib import suppress
from math import isnan, nan
from operator import itemgetter
from typing import Any, cast

import msgspec
import numpy as np
from numpy.typing import NDArray

from logreg_gui.data.reading.cells import NUMBER, WORD, Cells, Row, interpret, tidy
from logreg_gui.data.table import Values
from logreg_gui.limits import MAX_CLASSES

FIRST_CELLS = 30  # enough to tell measurements from labels

_NUMBERS = msgspec.json.Decoder(list[float])


class _Codes(dict[str, int]):
    """Numbers the distinct texts of a column, and tallies what they prove about it."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.kinds = array("b")
        self.readings = array("d")
        self.tally = [0] * (WORD + 1)  # by kind
        self.needs_point = self.needs_comma = False

    def __missing__(self, cell: str) -> int:
        text = tidy(cell)
        kind, first, second = interpret(text)
        self.texts.append(text)
        self.kinds.append(kind)
        self.readings.extend((first, second))
        self.tally[kind] += 1
        if kind == NUMBER:
            self.needs_point |= isnan(second)
            self.needs_comma |= isnan(first)
        code = self[cell] = len(self)
        return code

    @property
    def are_measurements(self) -> bool:
        """Numbers that may be labels stay texts, since their spelling matters."""
        return self.tally[NUMBER] > MAX_CLASSES + self.tally[WORD]


class Collector:
    def __init__(self) -> None:
        self._known = _Codes()
        self._numbers: list[Values] = [np.empty(0)]  # NaN where the cell is a text
        self._codes = [np.empty(0, dtype=np.intp)]

    def add(self, cells: Row, is_text: bool = False) -> None:
        if is_text or set(map(type, cells)) == {str}:
            texts = cast(Sequence[str], cells)
            if not self._known:
                self._add_texts(texts[:FIRST_CELLS])
                texts = texts[FIRST_CELLS:]
            self._add_texts(texts)
        else:
            self._numbers.append(np.array([nan if isinstance(cell, str) else cell for cell in cells]))
            self._code([cell for cell in cells if isinstance(cell, str)])

    def to_cells(self) -> Cells:
        numbers, known = np.concatenate(self._numbers), self._known
        kinds, readings = np.array(known.kinds, dtype=np.int8), np.array(known.readings).reshape(-1, 2).T
        return Cells(
            numbers, np.flatnonzero(np.isnan(numbers)), np.concatenate(self._codes), known.texts, kinds, readings
        )

    def _add_texts(self, texts: Sequence[str]) -> None:
        numbers = self._plain_numbers(texts) if self._known.are_measurements else None
        if numbers is None:
            numbers = np.full(len(texts), nan)
        else:
            others = np.flatnonzero(~np.isfinite(numbers))
            numbers[others] = nan
            texts = [texts[position] for position in others.tolist()]
        self._numbers.append(numbers)
        self._code(texts)

    def _code(self, texts: Sequence[str]) -> None:
        codes = itemgetter(*texts)(self._known) if len(texts) > 1 else [self._known[text] for text in texts]
        self._codes.append(_as_array(codes, "q"))

    def _plain_numbers(self, texts: Sequence[str]) -> Values | None:
        """Convert the cells that `interpret` would hand to `float`. None while the decimal mark is in doubt."""
        known = self._known
        joined = ",".join(texts)
        if "." in joined and (known.needs_comma or not known.needs_point):
            return None
        if known.needs_comma and not known.needs_point:
            texts = [text.replace(",", ".") for text in texts]
            joined = ",".join(texts)
        with suppress(msgspec.DecodeError):  # the same values as from `float`, up to three times as fast
            numbers = _NUMBERS.decode(f"[{joined}]")
            if len(numbers) == len(texts):
                return _as_array(numbers)
        numbers, waiting = [], iter(texts)
        while len(numbers) < len(texts):
            try:
                numbers.extend(map(float, waiting))
            except ValueError:
                numbers.append(nan)
        return _as_array(numbers)


def _as_array(numbers: Sequence[float], kind: str = "d") -> NDArray[Any]:
    """Twice as fast as np.array."""
    values = np.empty(len(numbers), kind)
    struct.pack_into(f"{len(numbers)}{kind}", values.data, 0, *numbers)
    return values
