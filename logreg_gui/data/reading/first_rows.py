"""Compares each of a file's first rows with the columns that it stands in, which is how a header shows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from logreg_gui.data.reading.cells import DATE, NUMBER, WORD, Row, interpret, tidy
from logreg_gui.limits import InputError

MAX_COLUMNS = 16_384  # as in a spreadsheet
COMPARED_COLUMNS = 200

_UNIT = re.compile(
    r"[(\[].*[)\]]|[-:%°$€£]+[cf]?|[kcmµμnd]?[gmls][²³23]?(?:/.+)?|h|hrs?|min|years?|yrs?|days?|units?|lbs?|usd|eur|mmhg",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Line:
    """A row that is not empty."""

    index: int
    texts: tuple[str, ...]
    filled: tuple[str, ...]  # the texts that are not empty
    values: int  # numbers among numbers, dates among dates
    misfits: int  # words among numbers or dates
    labels: int  # words that other rows have too
    strangers: int  # words that the rows below lack, among labels

    @property
    def is_units(self) -> bool:
        return 2 * sum(bool(_UNIT.fullmatch(text)) for text in self.filled) > len(self.filled)


def check_width(count: int, row_number: int) -> None:
    if count > MAX_COLUMNS:
        raise InputError(f"Row {row_number} has more than {MAX_COLUMNS:,} columns, which is the limit.")


def compare_rows(rows: Sequence[Row], count: int) -> list[Line]:
    """Return the first `count` rows that are not empty."""
    sample: dict[int, tuple[str, ...]] = {}
    for index, row in enumerate(rows):
        check_width(len(row), index + 1)
        if len(sample) < count and any(texts := tuple(map(tidy, row))):
            sample[index] = texts
    if not sample:
        raise InputError("There is no table: the cells are empty.")
    compared = [texts[:COMPARED_COLUMNS] for texts in sample.values()]
    kind_of = {text: interpret(text)[0] for text in set().union(*compared)}
    # Equal rows count once, so that a repeated header does not pass for labels, unless they are too many for that.
    repeats = Counter(compared)
    common = [texts for texts, times in repeats.items() if times > max(2, len(compared) / 6)]
    seen = Counter(cell for texts in (*repeats, *common) for cell in enumerate(texts))
    in_body = {cell for texts in compared[3:] for cell in enumerate(texts)} if len(compared) > 10 else set(seen)
    lower = compared[len(compared) // 2 :]
    tally = Counter((column, kind_of[text]) for texts in lower for column, text in enumerate(texts))
    distinct = Counter(column for column, _ in {cell for texts in lower for cell in enumerate(texts)})
    expected = [
        max((NUMBER, DATE, WORD), key=lambda kind: (tally[column, kind], kind == WORD and not tally[column, kind]))
        for column in range(max(map(len, compared)))
    ]
    lines = []
    for index, texts in sample.items():
        values = misfits = labels = strangers = 0
        for column, text in enumerate(texts[:COMPARED_COLUMNS]):
            is_word = kind_of[text] == WORD
            if expected[column] != WORD:
                values += kind_of[text] == expected[column]
                misfits += is_word
            elif seen[column, text] > 1 and (column, text) in in_body:  # Qualtrics repeats some names as questions
                labels += is_word
            elif (column, text) not in in_body:
                strangers += is_word and 2 * distinct[column] <= tally[column, WORD]
        lines.append(Line(index, texts, tuple(filter(None, texts)), values, misfits, labels, strangers))
    return lines
