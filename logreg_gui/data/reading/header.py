"""Finds the column names among titles, export details and units."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from logreg_gui.data.reading.cells import WORD, Row, interpret, quoted, tidy
from logreg_gui.data.reading.columns import Declared
from logreg_gui.data.reading.first_rows import COMPARED_COLUMNS, Line, compare_rows
from logreg_gui.data.reading.orange import declared_in_names, declared_in_rows
from logreg_gui.data.table import folded
from logreg_gui.limits import InputError

SAMPLE_ROWS = 100

_SURVEY_DETAIL = re.compile(r'(?:open-ended )?response|\{"ImportId".*', re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Header:
    titles: tuple[str, ...]  # as the file has them, one for each column; "" where it has none
    first_data_row: int  # counted from 0
    notes: tuple[str, ...] = ()
    declared: tuple[Declared, ...] = ()  # for the first columns, or all
    row: int | None = None  # counted from 1; 0 if there is none, and None in a format that names its columns itself

    def declared_for(self, position: int) -> Declared:
        return self.declared[position] if position < len(self.declared) else Declared()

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


def find_header(rows: Sequence[Row], chosen: int | None = None) -> Header:
    """Judge from the first rows of a file. `chosen` is the number of the row of names, or 0 if there is none."""
    lines = compare_rows(rows, SAMPLE_ROWS + (chosen or 0))
    width = sorted(len(line.filled) for line in lines)[len(lines) * 3 // 4]
    wide = [line for line in lines if 2 * len(line.filled) > min(width, 4)] or lines
    if chosen is None:
        if orange := _orange_header(lines[0], rows):
            return orange
        header = _above_survey_details(lines) or _choose(wide)
    else:
        header = next((line for line in lines if line.index == chosen - 1), None)
        if chosen and header is None:
            raise InputError(f"Row {chosen} cannot be the header: it is empty.")
    if header is None:
        first = next(line for line in lines if line is wide[0] or (line.values and not line.misfits))
        titles = ("",) * Counter(len(line.texts) for line in wide).most_common(1)[0][0]
        notes = [*_above(lines, first), "There is no header, so the columns are named by their position."]
        return Header(titles, first.index, tuple(notes), row=0)
    notes, start = _above(lines, header), header.index + 1
    below = [line for line in lines if line.index > header.index]
    titles = header.texts
    for line in below[:3]:
        if not _is_more_header(line):
            break
        notes.append(left_out(line.index + 1, "more of the header", line.filled))
        start = line.index + 1
        titles = titles if line.is_units else _completed(titles, line.texts)
    data = [line for line in below if line.index >= start]
    titles, declared = declared_in_names(_without_hash(titles, data))
    if below and _has_survey_details(below[0]):
        declared = tuple(Declared(tick=text) for text in below[0].texts)
    if _has_row_names(titles, data):
        titles = ("", *titles)
    if not titles[0] and _are_names(data):
        declared = (Declared(role="unused"), *declared[1:])
    return Header(titles, start, tuple(notes), declared, header.index + 1)


def left_out(row_number: int, reason: str, texts: Sequence[str]) -> str:
    return f"Row {row_number} is left out as {reason}: {quoted(', '.join(filter(None, texts)))}."


def _choose(lines: list[Line]) -> Line | None:
    if not any(line.values for line in lines):
        top = list(takewhile(lambda line: not line.labels, lines[:5])) or lines[:1]
        first = max(top, key=lambda line: len(line.filled))
        return None if 2 * first.labels > len(first.filled) else first
    headings: list[Line] = []
    for position, line in enumerate(lines):
        if line.misfits > line.values or (not headings and _is_numbered(line, lines[position + 1 :])):
            if headings and line.index > lines[position - 1].index + 1 and not line.labels + line.is_units:
                headings.clear()  # what stands above an empty row is a title
            headings.append(line)
        elif line.values and not any(_outranks(later, line) for later in lines[position + 1 : position + 4]):
            break
    width = max(len(line.texts) for line in lines[len(lines) // 2 :])
    return max(headings, key=lambda line: _rank(line, width), default=None)


def _rank(line: Line, width: int) -> tuple[int, ...]:
    """Names fit the table's width, are all different, and are neither units, labels nor sentences."""
    names, spaces = line.filled, "".join(line.texts).count(" ")
    return len(names) <= width, len(set(names)), not line.is_units, not _is_comment(line), -line.labels, -spaces


def _outranks(later: Line, line: Line) -> bool:
    """Tell whether a row that looks like data, such as "Rows, 40", is a detail above the real header."""
    return later.misfits > 0 and not later.values and not line.labels and len(line.filled) < len(later.filled)


def _is_numbered(line: Line, below: list[Line]) -> bool:
    """Recognise names such as "country, 2023, 2024" and "0, 1, 2"."""
    numbers = [int(text) for text in line.filled if text.isdecimal() and len(text) <= 4]
    if line.labels or len(numbers) < max(2, line.values) or any(b != a + 1 for a, b in pairwise(numbers)):
        return False
    if line.misfits or (numbers[0] > 1900 and len(numbers) < len(line.filled)):
        return True
    has_fractions = any("." in text for other in below[:3] for text in other.texts[: len(numbers)])
    return numbers[0] == 0 and has_fractions and (len(numbers) > 2 or len(numbers) < len(line.filled))


def _is_comment(line: Line) -> bool:
    first = line.filled[0]
    return not line.labels and (first.startswith(("# ", "//", "```")) or first.lower() == "sep=")


def _orange_header(first: Line, rows: Sequence[Row]) -> Header | None:
    more = [[tidy(cell) for cell in row] for row in rows[first.index + 1 : first.index + 3]]
    if len(more) < 2 or not (declared := declared_in_rows(*more)):
        return None
    note = f"Rows {first.index + 2} and {first.index + 3} are read as Orange's kinds and roles of the columns."
    return Header(first.texts, first.index + 3, (note,), declared, first.index + 1)


def _above_survey_details(lines: list[Line]) -> Line | None:
    """Qualtrics and SurveyMonkey put the names first, and details under them."""
    return lines[0] if any(map(_has_survey_details, lines[1:3])) and len(lines[0].filled) > 1 else None


def _has_survey_details(line: Line) -> bool:
    is_unlike_data = not line.values and (not line.labels or line.strangers + line.misfits > 0)
    return is_unlike_data and any(map(_SURVEY_DETAIL.fullmatch, line.filled))


def _is_more_header(line: Line) -> bool:
    """Recognise units, remarks and the questions of a survey: nothing in them is like the rows below."""
    if line.values or line.labels:
        return _has_survey_details(line)
    has_questions = any(text.endswith("?") or text.count(" ") > 2 for text in line.filled)
    is_odd = line.misfits > 1 or line.misfits + line.strangers > (1 if has_questions else 2)
    return line.is_units or is_odd or _is_comment(line) or _has_survey_details(line)


def _completed(titles: tuple[str, ...], parts: tuple[str, ...]) -> tuple[str, ...]:
    """A title may span several columns, which the row under it tells apart."""
    names, spanning = list(titles), ""
    parts += ("",) * (len(titles) + 1)
    for position, title in enumerate(titles):
        spanning = title or spanning
        is_spanning = titles[position + 1 : position + 2] == ("",) and parts[position + 1]
        if parts[position] and (not title or is_spanning) and not _SURVEY_DETAIL.fullmatch(parts[position]):
            names[position] = f"{spanning} - {parts[position]}" if spanning else parts[position]
    return tuple(names)


def _without_hash(titles: tuple[str, ...], data: list[Line]) -> tuple[str, ...]:
    """NumPy writes its header as a comment, above nothing but numbers."""
    if not data or not re.match(r"#(?! of )", titles[0]) or data[0].values < min(len(data[0].filled), COMPARED_COLUMNS):
        return titles
    if titles[0] == "#":
        return titles[1:] if len(titles) > len(data[0].texts) else titles
    return (titles[0].lstrip("# "), *titles[1:])


def _has_row_names(titles: tuple[str, ...], data: list[Line]) -> bool:
    """R's write.table gives its first column no title, and no empty cell for one."""
    is_one_short = all(len(line.texts) == len(titles) + 1 for line in data)
    return is_one_short and any(line.texts[-1] for line in data) and _are_names(data)


def _are_names(data: list[Line]) -> bool:
    """Tell whether the first column holds a different word or whole number in each row."""
    firsts = [line.texts[0] for line in data]
    is_name = (re.fullmatch(r"\d+(?:\.[1-9])?|\de\+\d\d", text) or interpret(text)[0] == WORD for text in firsts)
    return len(data) > 1 and len(set(firsts)) == len(firsts) and all(is_name)


def _above(lines: list[Line], first: Line) -> list[str]:
    return [left_out(line.index + 1, "text above the table", line.filled) for line in lines if line.index < first.index]
