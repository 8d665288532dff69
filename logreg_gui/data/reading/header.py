"""Finds the column names among titles, export details and units."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from logreg_gui.data.reading.cells import DATE, NUMBER, WORD, Row, interpret, quoted, tidy
from logreg_gui.data.table import folded
from logreg_gui.limits import InputError

SAMPLE_ROWS = 100
MAX_COLUMNS = 16_384  # as in a spreadsheet

_UNIT = re.compile(
    r"[(\[].*[)\]]|[-:%°$€£]+[cf]?|[kcmµμnd]?[gmls][²³23]?(?:/.+)?|h|hrs?|min|years?|yrs?|days?|units?|lbs?|usd|eur|mmhg",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Header:
    titles: tuple[str, ...]  # as the file has them, one for each column; "" where it has none
    first_data_row: int  # counted from 0
    notes: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        """Return the titles, made unique and non-empty."""
        reserved = set(map(folded, self.titles))
        names: dict[str, str] = {}
        copies: Counter[str] = Counter()
        for position, title in enumerate(self.titles, 1):
            name = stem = title if folded(title) else f"Column {position}"
            while folded(name) in names or (name != title and folded(name) in reserved):
                copies[stem] += 1
                name = f"{stem} ({copies[stem] + 1})"
            names[folded(name)] = name
        return list(names.values())


@dataclass(frozen=True)
class _Line:
    """A row that is not empty, and how it compares with the columns that it is in."""

    index: int
    texts: tuple[str, ...]
    values: int  # numbers among numbers, dates among dates
    misfits: int  # words among numbers or dates
    labels: int  # words that other rows have too

    @property
    def filled(self) -> list[str]:
        return [text for text in self.texts if text]

    @property
    def is_units(self) -> bool:
        return 2 * sum(bool(_UNIT.fullmatch(text)) for text in self.filled) > len(self.filled)


def find_header(rows: Sequence[Row]) -> Header:
    """Judge from the first rows of a file, of which at least one is not empty."""
    lines = _compare(rows)
    width = sorted(len(line.filled) for line in lines)[len(lines) * 3 // 4]
    wide = [line for line in lines if 2 * len(line.filled) > min(width, 4)] or lines
    header = _choose(wide)
    if header is None:
        first = next(line for line in lines if line is wide[0] or (line.values and not line.misfits))
        titles = ("",) * Counter(len(line.texts) for line in wide).most_common(1)[0][0]
        notes = [*_above(lines, first), "There is no header, so the columns are named by their position."]
        return Header(titles, first.index, tuple(notes))
    notes, start = _above(lines, header), header.index + 1
    below = [line for line in lines if line.index > header.index]
    for line in below[:3]:
        if line.values or line.labels or not (line.is_units or line.misfits > 1 or _is_comment(line)):
            break
        notes.append(left_out(line.index + 1, "units or remarks under the header", line.filled))
        start = line.index + 1
    titles = header.texts
    if _has_row_names(titles, [line for line in below if line.index >= start]):
        titles = ("", *titles)
    return Header(titles, start, tuple(notes))


def left_out(row_number: int, reason: str, texts: Sequence[str]) -> str:
    return f"Row {row_number} is left out as {reason}: {quoted(', '.join(filter(None, texts)))}."


def _compare(rows: Sequence[Row]) -> list[_Line]:
    sample: dict[int, tuple[str, ...]] = {}
    for index, row in enumerate(rows):
        if len(row) > MAX_COLUMNS:
            raise InputError(f"Row {index + 1} has more than {MAX_COLUMNS:,} columns, which is the limit.")
        if any(texts := tuple(map(tidy, row))):
            sample[index] = texts
        if len(sample) == SAMPLE_ROWS:
            break
    if not sample:
        raise InputError("There is no table: the cells are empty.")
    kind_of = {text: interpret(text)[0] for text in set().union(*sample.values())}
    # Rows count once, so that a repeated header does not pass for labels.
    seen = Counter(cell for texts in set(sample.values()) for cell in enumerate(texts))
    tally: Counter[tuple[int, int]] = Counter()
    for texts in list(sample.values())[len(sample) // 2 :]:
        tally.update(enumerate(map(kind_of.__getitem__, texts)))
    expected = [
        max((NUMBER, DATE, WORD), key=lambda kind: (tally[column, kind], kind == WORD and not tally[column, kind]))
        for column in range(max(map(len, sample.values())))
    ]
    lines = []
    for index, texts in sample.items():
        values = misfits = labels = 0
        for column, text in enumerate(texts):
            if expected[column] == WORD:
                labels += kind_of[text] == WORD and seen[column, text] > 1
            else:
                values += kind_of[text] == expected[column]
                misfits += kind_of[text] == WORD
        lines.append(_Line(index, texts, values, misfits, labels))
    return lines


def _choose(lines: list[_Line]) -> _Line | None:
    if not any(line.values for line in lines):
        top = list(takewhile(lambda line: not line.labels, lines[:5])) or lines[:1]
        first = max(top, key=lambda line: len(line.filled))
        return None if first.labels == len(first.filled) else first
    headings: list[_Line] = []
    for position, line in enumerate(lines):
        if line.misfits > line.values or (not headings and _is_numbered(line, lines[position + 1 :])):
            if headings and line.index > lines[position - 1].index + 1 and not line.labels + line.is_units:
                headings.clear()  # what stands above an empty row is a title
            headings.append(line)
        elif line.values and not any(_outranks(later, line) for later in lines[position + 1 : position + 4]):
            break
    width = max(len(line.texts) for line in lines[len(lines) // 2 :])
    return max(headings, key=lambda line: _rank(line, width), default=None)


def _rank(line: _Line, width: int) -> tuple[int, ...]:
    """Names fit the table's width, are all different, and are neither units, labels nor sentences."""
    names, spaces = line.filled, "".join(line.texts).count(" ")
    return len(names) <= width, len(set(names)), not line.is_units, not _is_comment(line), -line.labels, -spaces


def _outranks(later: _Line, line: _Line) -> bool:
    """Tell whether a row that looks like data, such as "Rows, 40", is a detail above the real header."""
    return later.misfits > 0 and not later.values and not line.labels and len(line.filled) < len(later.filled)


def _is_numbered(line: _Line, below: list[_Line]) -> bool:
    """Recognise names such as "country, 2023, 2024" and "0, 1, 2"."""
    numbers = [int(text) for text in line.filled if text.isdecimal() and len(text) <= 4]
    if line.labels or len(numbers) < max(2, line.values) or any(b != a + 1 for a, b in pairwise(numbers)):
        return False
    if line.misfits or (numbers[0] > 1900 and len(numbers) < len(line.filled)):
        return True
    has_fractions = any("." in text for other in below[:3] for text in other.texts[: len(numbers)])
    return numbers[0] == 0 and has_fractions and (len(numbers) > 2 or len(numbers) < len(line.filled))


def _is_comment(line: _Line) -> bool:
    first = line.filled[0]
    return not line.labels and (first.startswith(("# ", "//", "```")) or first.lower() == "sep=")


def _has_row_names(titles: tuple[str, ...], data: list[_Line]) -> bool:
    """R's write.table gives its first column no title, and no empty cell for one."""
    is_one_short = all(len(line.texts) == len(titles) + 1 and line.texts[-1] for line in data)
    firsts = [line.texts[0] for line in data]
    counts_or_names = firsts == [str(n + 1) for n in range(len(data))] or all(interpret(t)[0] == WORD for t in firsts)
    return len(data) > 1 and is_one_short and counts_or_names and len(set(firsts)) == len(firsts)


def _above(lines: list[_Line], first: _Line) -> list[str]:
    return [left_out(line.index + 1, "text above the table", line.filled) for line in lines if line.index < first.index]
