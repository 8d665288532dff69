"""Ticks for axes that are not plain numbers."""

from math import ceil, floor

import numpy as np

from logreg_gui.data.table import Column
from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.features import SUPERSCRIPTS
from logreg_gui.ui.plotting.picture import Axis


def power_of_ten(exponent: int) -> str:
    return f"{10.0**exponent:g}" if -2 <= exponent <= 3 else "10" + str(exponent).translate(SUPERSCRIPTS)


def _even_steps(low: float, high: float) -> Vector:
    """Return a few round numbers, however narrow the range."""
    least = max(high - low, 1e-12 * high) / 5
    power = 10.0 ** floor(np.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    return step * np.arange(ceil(low / step), floor(high / step) + 1)


def log_axis(label: str, low: float, high: float, grid: bool = True, most: int = 5) -> Axis:
    """The plot's unit is log₁₀ of the value."""
    if high - low < 2:
        values = np.outer(
            10.0 ** np.arange(floor(low), ceil(high)), (1, 2, 5) if high - low > 0.9 else (1, 1.5, 2, 3, 5, 7)
        ).ravel()
        values = values[(10**low <= values) & (values <= 10**high)]
        if len(values) < 2:
            values = _even_steps(10**low, 10**high)
        return Axis(label, tuple((float(np.log10(value)), f"{value:.14g}") for value in values), grid)
    step = ceil((high - low) / most)
    exponents = range(ceil(low / step) * step, floor(high) + 1, step)
    return Axis(label, tuple((float(k), power_of_ten(k)) for k in exponents), grid)


def column_axis(column: Column, low: float, high: float) -> Axis:
    if column.levels is not None:
        shown = range(max(ceil(low), 0), min(floor(high) + 1, len(column.levels)))
        return Axis(column.name, tuple((float(k), column.levels[k]) for k in shown[:: len(shown) // 12 + 1]))
    if column.is_date:
        grain = 1 if high - low > 8 else 1440  # whole days, or minutes
        days = np.round(np.linspace(low, high, 9)[1::2] * grain) / grain
        return Axis(column.name, tuple((day, column.text(day)[:16]) for day in days.tolist()))
    return Axis(column.name)
