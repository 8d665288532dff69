"""Finds how a text is encoded, and what separates and quotes its cells."""

import re
from collections import Counter
from collections.abc import Sequence
from locale import getencoding
from typing import BinaryIO

from logreg_gui.data.reading.cells import DATE, NUMBER, interpret, tidy
from logreg_gui.data.reading.splitting import Dialect, split
from logreg_gui.limits import InputError

SEPARATORS = "\t;|,"  # on a tie the first wins, since commas also occur in numbers
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
WINDOWS_PAGES = {f"cp{number}" for number in (874, 932, 936, 949, 950, *range(1250, 1259))}

_SPACED = re.compile(r'\d {2,}[-\d]|^"[^"]*" +"[^"]*"(?: |$)|\d\t\t+\d', re.MULTILINE)
_SINGLE_QUOTED = re.compile(r"(?:^|[,;|\t ])'[^'\n]*'(?=[,;|\t ]|$)", re.MULTILINE)
_DOUBLE_QUOTED = re.compile(r'"[^"\n]*[,;|\t\n][^"]*"')


def find_encoding(file: BinaryIO) -> str:
    """Ask chardet about the first lines that are more than ASCII: rows of digits around them mislead it."""
    # A stray é or £ fits every code page. So offer just the Western one, and the one that Excel writes here.
    candidates = [*UNICODE, "cp1252", *WINDOWS_PAGES & {getencoding()}]
    while block := file.read(200_000) + file.readline(10_000):
        if block.isascii() and b"\0" not in block:
            continue
        # UTF-16 has zero bytes, and cannot be cut into lines before it is decoded.
        lines = dict.fromkeys(line for line in block.splitlines(True) if not line.isascii())
        sample = block if b"\0" in block else b"".join(lines)
        import chardet

        found = chardet.detect(sample, include_encodings=candidates, prefer_superset=True)
        if found["encoding"] is None:
            raise InputError("The file is neither text nor a workbook. Save the table as CSV or XLSX.")
        return found["encoding"]
    return "utf-8"


def find_dialect(lines: Sequence[str]) -> Dialect:
    """Take the separator that splits most lines alike, and leaves the most numbers whole."""
    text = "".join(lines)
    singles = len(_SINGLE_QUOTED.findall(text))
    quote = "'" if 3 * singles > text.count("'") and not _DOUBLE_QUOTED.search(text) else '"'
    if declared := re.match(r'"?sep=([!#-~\t ])"?\s*\n', text, re.IGNORECASE):
        return Dialect(declared[1], quote)
    scores = {separator: _score(text, Dialect(separator, quote)) for separator in SEPARATORS if separator in text}
    is_even = len({len(line.split()) for line in lines}) == 1 and set(SEPARATORS).isdisjoint(lines[0])
    if is_even or not any(scores.values()) or _SPACED.search(text):
        scores[" "] = _score(text, Dialect(" ", quote))
    best = max(scores, key=scores.__getitem__)
    return Dialect(best if scores[best] else ",", quote)


def _score(text: str, dialect: Dialect) -> float:
    rows = list(split(text, dialect)[0].rows()) or [text.partition("\n")[0].split(dialect.separator)]
    parted = [row for row in rows if len(row) > 1]
    if 3 * len(parted) < len(rows):
        return 0
    kinds = [interpret(tidy(cell))[0] for row in parted[-10:] for cell in row[:20] if tidy(cell)]
    values = (kinds.count(NUMBER) + kinds.count(DATE)) / max(len(kinds), 1)
    alike = Counter(map(len, parted)).most_common(1)[0][1]
    return values + (1.5 * len(parted) + 0.5 * alike) / len(rows)
