"""Scenes from named columns of numbers or text."""

import numpy as np

from logreg_gui.data.table import Column, Table
from logreg_gui.scene import sources
from logreg_gui.scene.scene import Scene
from tests.scenes import having


def column(name, values):
    if values.dtype.kind != "U":
        return Column(name, values.astype(float))
    levels, codes = np.unique(values, return_inverse=True)
    return Column(name, codes.astype(float), tuple(levels.tolist()))


def from_columns(inputs, y, **changes):
    table = Table(tuple(column(name, values) for name, values in (inputs | {"y": y}).items()), np.arange(len(y)))
    data = sources.table_data(table, "columns", "y", tuple(inputs))
    return having(sources.with_table(Scene(data), data), **changes)
