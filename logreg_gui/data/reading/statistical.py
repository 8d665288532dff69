"""The data files of SPSS, Stata and SAS, with their value labels and declared missing codes."""

from collections.abc import Mapping, Sequence
from datetime import date, time
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from logreg_gui.checkpoint import apart
from logreg_gui.data.reading.cells import Cell, tidy
from logreg_gui.data.reading.collector import Collector
from logreg_gui.data.reading.columns import Context, Declared, guess_column
from logreg_gui.data.reading.first_rows import check_width
from logreg_gui.data.reading.grid import check_rows
from logreg_gui.data.reading.header import Header
from logreg_gui.data.reading.progress import BATCH, Progress, part, steps
from logreg_gui.data.table import Column, Table
from logreg_gui.limits import InputError

FORMATS = {
    ".sav": ("SPSS", "read_sav"),
    ".zsav": ("SPSS", "read_sav"),
    ".por": ("SPSS", "read_por"),
    ".dta": ("Stata", "read_dta"),
    ".sas7bdat": ("SAS", "read_sas7bdat"),
    ".xpt": ("SAS", "read_xport"),
}


def read_statistical(path: Path, file: BinaryIO, progress: Progress) -> Table:
    import pyreadstat

    program, function = FORMATS[path.suffix.lower()]
    read = getattr(pyreadstat, function)
    options = {"user_missing": True} if function == "read_sav" else {}  # to say what was dropped, and to undo it
    try:
        about = read(file, metadataonly=True, output_format="dict")[1]
        check_rows(about.number_rows or 0, is_exact=True)
        check_width(about.number_columns, 1)
        file.seek(0)
        data, about = apart(lambda: read(file, output_format="dict", **options))
        labels = _catalogue_labels(path, about) if program == "SAS" else about.variable_value_labels
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise InputError(f"The file is not a sound {program} data file: {' '.join(str(error).split())}.") from error
    rows = max(map(len, data.values()), default=0)
    if not rows:
        raise InputError("The file has no rows of data.")
    check_rows(rows, is_exact=True)
    context = Context(np.arange(rows, dtype=np.int64), lambda row: f"row {row + 1}")
    names = dict(zip(data, Header(tuple(data), 0).names))
    columns = [
        _column(name, data.pop(key), labels.get(key, {}), about.missing_ranges.get(key, ()), context, step)
        for (key, name), step in steps(list(names.items()), progress)
    ]
    return Table(tuple(columns), context.ids)


def _catalogue_labels(path: Path, about: Any) -> dict[str, dict[Any, str]]:
    """SAS keeps its labels in a catalogue beside the data."""
    import pyreadstat

    for catalogue in path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"):
        if catalogue.is_file():
            formats = pyreadstat.read_sas7bcat(catalogue, output_format="dict")[1].value_labels
            return {name: formats.get(label, {}) for name, label in about.variable_to_label.items()}
    return {}


def _column(
    name: str,
    values: Sequence[Any],
    labels: Mapping[Any, str],
    missing_ranges: Sequence[Mapping[str, Any]],
    context: Context,
    progress: Progress,
) -> Column:
    """Labels make categories, in the order of their codes, only if every value has one: a scale may label its ends."""
    distinct: set[Any] = set()
    if labels or missing_ranges:
        for start in range(0, len(values), BATCH):
            distinct.update(value for value in values[start : start + BATCH] if _cell(value) != "")
    missing = {value for value in distinct if any(span["lo"] <= value <= span["hi"] for span in missing_ranges)}
    is_labelled = bool(labels) and distinct - missing <= set(labels) and len(distinct - missing) > 0
    texts = {value: tidy(labels.get(value) or _cell(value)) for value in distinct} if is_labelled else {}
    collector = Collector()
    for start in range(0, len(values), BATCH):
        part(progress, 0, 0.8)(start / len(values))
        collector.add([texts.get(value) or _cell(value) for value in values[start : start + BATCH]])
    levels = tuple(texts[value] for value in sorted(distinct - missing)) if is_labelled else None
    codes = tuple(texts.get(value) or tidy(_cell(value)) for value in sorted(missing))
    declared = Declared(levels=levels, missing=codes)
    return guess_column(name, collector.to_cells(), declared, context, part(progress, 0.8, 1))


def _cell(value: Any) -> Cell:
    if value is None or value != value:
        return ""
    return str(value) if isinstance(value, str | date | time) else float(value)
