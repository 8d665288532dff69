"""Arrays, data frames and dicts of columns, to tables. Everything is copied, so later changes do not reach a fit."""

from collections.abc import Mapping
from datetime import date
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logreg_gui.data.reading.collector import Collector
from logreg_gui.data.reading.columns import Context, Declared, guess_column
from logreg_gui.data.table import Column, Table, Values
from logreg_gui.limits import MAX_MAGNITUDE, MAX_ROWS, InputError

BLOCK = 32_768  # cells; turning rows into columns is several times as fast within the cache


def has_names(data: object) -> bool:
    return isinstance(data, Mapping) or hasattr(data, "columns")


def columns_of(data: Any) -> list[Column]:
    """Take a data frame, a dict of columns, or an array of rows × inputs, whose columns are named x1, x2…"""
    if has_names(data):
        keys = list(data if isinstance(data, Mapping) else data.columns)
        if len(set(map(str, keys))) < len(keys):
            raise InputError(f"Two columns are named {max(map(str, keys), key=[*map(str, keys)].count)!r}.")
        return [column_of(str(key), data[key]) for key in keys]
    rows = _array("x", data)
    if rows.ndim not in (1, 2):
        raise InputError(f"x must be rows × inputs, but it {_shape(rows, data)}.")
    rows = rows[:, None] if rows.ndim == 1 else rows
    if rows.dtype.kind not in "fiub":
        return [column_of(f"x{j}", cells) for j, cells in enumerate(rows.T, 1)]
    return [_numbers(f"x{j}", values) for j, values in enumerate(_transposed(rows), 1)]


def as_rows(data: Any, inputs: int) -> Any:
    """Turn a single case into a table of one row: a flat list, or single values under their names."""
    if isinstance(data, Mapping):
        return {key: [cell] for key, cell in data.items()} if all(map(np.isscalar, data.values())) else data
    is_flat = isinstance(data, list | tuple | np.ndarray) and _array("x", data).shape == (inputs,)
    return [list(data)] if is_flat else data


def column_of(name: str, cells: Any) -> Column:
    array = _array(name, cells)
    array = array[:, 0] if array.shape[1:] == (1,) else array
    if array.ndim != 1:
        raise InputError(f"{name} must hold one value for each row, but it {_shape(array, cells)}.")
    order = getattr(getattr(cells, "dtype", None), "categories", None)  # a data frame's own order of levels
    if order is None and array.dtype.kind in "fiu":
        return _numbers(name, array.astype(float))
    if array.dtype.kind == "b":
        return Column(name, array.astype(float), spellings={0.0: "False", 1.0: "True"})
    if array.dtype.kind == "M":
        return Column(name, (array - np.datetime64(0, "D")) / np.timedelta64(1, "D"), is_date=True)
    if array.dtype.kind in "mcV":
        return Column(
            name, np.full(len(array), np.nan), fault=f"Column {name!r} holds {array.dtype}, not real numbers."
        )
    return _mixed(name, array.tolist(), order)


def table_of(columns: list[Column]) -> Table:
    if not columns:
        raise InputError("The data have no columns.")
    rows = len(columns[0].values)
    for column in columns:
        if len(column.values) != rows:
            raise InputError(f"{columns[0].name} has {rows:,} rows, but {column.name} has {len(column.values):,}.")
    if rows == 0:
        raise InputError("The data have no rows.")
    return Table(tuple(columns), np.arange(rows))


def _array(name: str, cells: Any) -> NDArray[Any]:
    if isinstance(cells, np.ma.MaskedArray):
        cells = np.array(cells.tolist(), dtype=object)
    try:
        array = np.asarray(cells)
    except ValueError:
        raise InputError(f"The rows of {name} differ in length.") from None
    if array.ndim and len(array) > MAX_ROWS:
        raise InputError(f"{name} has {len(array):,} rows; the limit is {MAX_ROWS:,}.")
    is_mixed_list = array.dtype.kind == "U" and not isinstance(cells, np.ndarray)  # NumPy made text of its numbers
    return np.array(cells, dtype=object) if is_mixed_list else array


def _shape(array: NDArray[Any], given: object) -> str:
    return f"has the shape {array.shape}" if array.ndim else f"is of type {type(given).__name__}"


def _transposed(rows: NDArray[Any]) -> NDArray[np.float64]:
    columns = np.empty(rows.shape[::-1])
    step = max(BLOCK // max(rows.shape[1], 1), 64)
    for first in range(0, len(rows), step):
        columns[:, first : first + step] = rows[first : first + step].T
    return columns


def _numbers(name: str, values: Values) -> Column:
    surely_small = np.vecdot(values, values) < MAX_MAGNITUDE**2
    if surely_small or not (huge := np.abs(values) > MAX_MAGNITUDE).any():
        return Column(name, values)
    row = huge.argmax()
    fault = f"Column {name!r} holds {values[row]:g} at index {row}; numbers must lie within ±{MAX_MAGNITUDE:g}."
    return Column(name, np.where(huge, np.nan, values), fault=fault)


def _is_missing(cell: Any) -> bool:
    return cell is None or (cell == cell) is not True  # NaN is unequal to itself, and pandas' NA is undecided


def _mixed(name: str, cells: list[Any], order: Any) -> Column:
    """Take Python objects: numbers, dates or labels, with None or NaN where one is missing."""
    cells = [cell.item() if isinstance(cell, np.generic) else cell for cell in cells]
    cells = [None if _is_missing(cell) else cell for cell in cells]
    kinds = set(map(type, cells)) - {type(None)}
    if order is None and not kinds & {bool, complex} and all(issubclass(kind, Number) for kind in kinds):
        return _numbers(name, np.array(cells, dtype=float))
    if order is None and all(issubclass(kind, date) for kind in kinds):
        moments = [None if cell is None else cell.isoformat()[:19] for cell in cells]
        return column_of(name, np.array(moments, dtype="datetime64[s]"))
    if order is None:
        return _texts(name, ["" if cell is None else _label(cell) for cell in cells])
    occurring = set(cells) - {None}  # by value: with gaps, a cell may be spelled 1.0 and its level 1
    labels = {level: _label(level) for level in order if level in occurring}
    levels = tuple(dict.fromkeys(labels.values()))
    places = {level: code for code, level in enumerate(levels)}
    codes = {level: places[label] for level, label in labels.items()}
    return Column(name, np.array([codes.get(cell, np.nan) for cell in cells], dtype=float), levels)


def _texts(name: str, texts: list[str]) -> Column:
    """A text means what it would in a file."""
    collector = Collector()
    collector.add(texts, is_text=True)
    context = Context(np.arange(len(texts)), lambda row: f"index {row}")
    return guess_column(name, collector.to_cells(), Declared(), context, lambda _: None)


def _label(cell: object) -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()
