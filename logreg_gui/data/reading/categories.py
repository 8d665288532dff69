"""A column of text, to levels in the order of a dictionary."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from logreg_gui.data.reading.cells import MISSING, Cells, quoted, tidy
from logreg_gui.data.reading.progress import BATCH, Progress
from logreg_gui.data.table import Column, folded

_NO, _YES = {"0", "no", "n", "false", "f"}, {"1", "yes", "y", "true", "t"}
SYNONYMS = ((_NO, _YES), ({"f", "female"}, {"m", "male"}))  # two classes, each with its spellings
MOST_SPELLINGS = 50_000
SHORT_WORDS = {"no", "y", "n", "t", "f", "m", "ja", "si", "sí", "ok", "up", "on"}

_PLAIN_LETTERS = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "ı": "i"})
_ACCENTS = re.compile("[\u0300-\u036f]")
_GENOTYPE = re.compile(r"(?:([a-z])/?\1 ?)+")


def dictionary_key(text: str) -> str:
    """Return what sorts é with e. Texts that differ only in case, spaces or a full stop have one key."""
    if text.isascii():
        plain = key = folded(text).removesuffix(".")
    else:
        key = folded(unicodedata.normalize("NFKC", text)).removesuffix(".")
        plain = _ACCENTS.sub("", unicodedata.normalize("NFD", key)).translate(_PLAIN_LETTERS)
    return key if plain == key else f"{plain}\0{key}"


def are_synonyms(keys: set[str]) -> tuple[set[str], set[str]] | None:
    """Return the two classes, if the labels spell them in more than one way, as 0, 1, no and yes do."""
    return next((pair for pair in SYNONYMS if len(keys) > 2 and keys <= pair[0] | pair[1]), None)


def as_categories(name: str, cells: Cells, order: Sequence[str] | None, progress: Progress) -> Column:
    """Levels are sorted, and spellings of one label become one level, unless the file gives their `order`."""
    codes = np.flatnonzero((cells.text_kinds > MISSING) & (cells.counts > 0))
    number_rows = ~np.isnan(cells.numbers)
    numbers, number_codes, number_counts = np.unique(cells.numbers[number_rows], False, True, True)
    texts = [cells.texts[code] for code in codes.tolist()] + [tidy(number) for number in numbers]
    counts = [*cells.counts[codes].tolist(), *number_counts.tolist()]

    note = None
    if order is None and len(texts) > MOST_SPELLINGS:
        levels, level_of_text = _names(texts, progress)
    elif order is None:
        levels, level_of_text = _levels(texts, counts, progress)
        if merged := [(text, levels[k]) for text, k in zip(texts, level_of_text) if text != levels[k]]:
            note = ", ".join(f"{quoted(text)} is read as {quoted(level)}" for text, level in merged[:3])
            if len(merged) > 3:
                note += ", and so on"
    else:
        places = {level: k for k, level in enumerate(dict.fromkeys([*order, *sorted(texts, key=dictionary_key)]))}
        levels, level_of_text = list(places), [places[text] for text in texts]

    level_of_code = np.full(len(cells.texts), np.nan)
    level_of_code[codes] = level_of_text[: len(codes)]
    values = np.empty(len(cells.numbers))
    values[cells.text_rows] = level_of_code[cells.codes]
    values[number_rows] = np.array(level_of_text[len(codes) :])[number_codes]
    return Column(name, values, tuple(levels), note=note)


def _names(texts: list[str], progress: Progress) -> tuple[list[str], list[int]]:
    """So many texts are names or IDs, and no model's levels. Sort them by their first letters, and merge none."""
    seen: dict[str, int] = {}
    places, keys = [], []
    for start in range(0, len(texts), BATCH):
        progress(start / len(texts))
        places.append(np.array([seen.setdefault(text, len(seen)) for text in texts[start : start + BATCH]]))
    names = np.array(list(seen), dtype=object)
    for start in range(0, len(names), BATCH):
        progress(1.0)
        keys.append(np.array([text.lower().encode(errors="replace") for text in names[start : start + BATCH]], "S32"))
    order = np.argsort(np.concatenate(keys))
    return names[order].tolist(), np.argsort(order)[np.concatenate(places)].tolist()


def _levels(texts: list[str], counts: list[int], progress: Progress) -> tuple[list[str], list[int]]:
    """Return the levels, each named by its commonest spelling, and the level of each text."""
    levels: list[str] = []
    level_of_text = [0] * len(texts)
    for group in _groups(texts, counts):
        for position in group:
            level_of_text[position] = len(levels)
        levels.append(texts[max(group, key=counts.__getitem__) if len(group) > 1 else group[0]])
        if len(levels) % BATCH == 0:
            progress(len(levels) / len(texts))
    return levels, level_of_text


def _groups(texts: list[str], counts: list[int]) -> Iterator[list[int]]:
    """Yield the positions of the texts that make each level."""
    keys = list(map(dictionary_key, texts))
    if len(keys) < 50 and (classes := are_synonyms(set(keys))):
        yield from ([k for k, key in enumerate(keys) if key in spellings] for spellings in classes)
        return
    for key, members in groupby(sorted(range(len(keys)), key=keys.__getitem__), keys.__getitem__):
        group = list(members)
        if len(group) > 1 and _case_matters(key, [texts[k] for k in group], [counts[k] for k in group]):
            for spelling in sorted({texts[k] for k in group}, key=str.swapcase):
                yield [k for k in group if texts[k] == spelling]
        else:
            yield group


def _case_matters(key: str, spellings: list[str], counts: list[int]) -> bool:
    """Pass and PASS are one word. AA, Aa and aa are genotypes, and Co and CO two formulas if both are common."""
    if len({folded(text) for text in spellings}) > 1 or len(set(spellings)) == 1:
        return False
    is_code = len(key) <= 2 and key not in SHORT_WORDS
    return bool(_GENOTYPE.fullmatch(key)) or (is_code and sorted(counts)[-2] >= max(2, sum(counts) / 10))
