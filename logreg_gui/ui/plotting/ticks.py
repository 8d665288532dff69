"""Axes that are not plain numbers."""

from math import ceil, floor

from logreg_gui.data.table import Column
from logreg_gui.ui.plotting.picture import Axis
from logreg_gui.ui.plotting.scales import DateScale, LogScale
from logreg_gui.ui.plotting.scales import power_of_ten as power_of_ten


def log_axis(label: str, low: float, high: float, grid: bool = True, most: int = 5) -> Axis:
    """An axis, across or up, whose places are log₁₀ of the values: so are `low`, `high` and the marks'."""
    return Axis(label, LogScale().ticks(low, high, most), grid, LogScale())


def column_axis(column: Column, low: float, high: float) -> Axis:
    if column.levels is not None:
        shown = range(max(ceil(low), 0), min(floor(high) + 1, len(column.levels)))
        return Axis(column.name, tuple((float(k), column.levels[k]) for k in shown[:: len(shown) // 12 + 1]))
    if column.is_date:
        scale = DateScale(column.text)
        return Axis(column.name, scale.ticks(low, high), scale=scale)
    return Axis(column.name)
