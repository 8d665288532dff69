"""A column of text, to sorted levels."""

import unicodedata
from collections.abc import Iterator
from heapq import merge

import numpy as np

from logreg_gui.data.reading.cells import LABEL_OR_MISSING, MISSING, Cells, Positions, tidy
from logreg_gui.data.reading.progress import BATCH, Progress
from logreg_gui.data.table import Column, folded


def as_categories(name: str, cells: Cells, progress: Progress) -> Column:
    codes = _label_codes(cells)
    number_rows = ~np.isnan(cells.numbers)
    numbers, number_codes = np.unique(cells.numbers[number_rows], return_inverse=True)
    texts = [cells.texts[code] for code in codes.tolist()] + [tidy(number) for number in numbers]

    levels: list[str] = []
    level_of_text = np.empty(len(texts))
    last_key = None
    for done, (key, position) in enumerate(_in_order(texts, progress)):
        if done % BATCH == 0:
            progress(0.5 + 0.5 * done / len(texts))
        if key != last_key:
            levels.append(texts[position])
            last_key = key
        level_of_text[position] = len(levels) - 1

    level_of_code = np.full(len(cells.texts), np.nan)
    level_of_code[codes] = level_of_text[: len(codes)]
    values = np.empty(len(cells.numbers))
    values[cells.text_rows] = level_of_code[cells.codes]
    values[number_rows] = level_of_text[len(codes) + number_codes]
    return Column(name, values, tuple(levels))


def _label_codes(cells: Cells) -> Positions:
    """Return the texts that are labels, commonest first, so that the commonest spelling names a level."""
    also_labels = LABEL_OR_MISSING | ({"-", "--", "–"} if "+" in cells.texts else set())
    is_label = cells.text_kinds > MISSING
    is_label[[code for code in cells.used(MISSING) if cells.texts[code].lower() in also_labels]] = True
    codes = np.flatnonzero(is_label & (cells.counts > 0))
    return codes[np.argsort(-cells.counts[codes], kind="stable")]


def _in_order(texts: list[str], progress: Progress) -> Iterator[tuple[str, int]]:
    """Yield each text's key and position. One call of `sorted` on a million names would freeze the window."""
    keys: list[str] = []
    pieces = []
    for start in range(0, len(texts), BATCH):
        progress(0.5 * start / len(texts))
        keys += map(_key, texts[start : start + BATCH])
        pieces.append(sorted(range(start, len(keys)), key=keys.__getitem__))
    return merge(*(((keys[position], position) for position in piece) for piece in pieces))


def _key(text: str) -> str:
    return folded(unicodedata.normalize("NFKC", text)).removesuffix(".")
