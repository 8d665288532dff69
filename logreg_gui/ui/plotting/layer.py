"""Keeps items in step with a list of marks: each is made once, and updated only when its mark changes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QGraphicsItem

import pyqtgraph as pg  # isort: skip

from logreg_gui.ui.plotting.items import ITEMS
from logreg_gui.ui.plotting.marks import Area, Arrow, Lines, Mark, Rule, Text, Viewport, line
from logreg_gui.ui.theme import Theme

Cache = QGraphicsItem.CacheMode


class Layer:
    """Marks in a ViewBox, drawn in order. Layers of greater depth lie on top."""

    def __init__(self, box: pg.ViewBox, depth: int) -> None:
        self._box, self._depth = box, depth
        self._pools: dict[type, list[Any]] = defaultdict(list)
        self._setting: object = None
        self._shown: dict[Any, Mark] = {}  # by item

    def display(self, marks: Iterable[Mark], view: Viewport, theme: Theme) -> QRectF:
        """Return the part of the scene that has changed."""
        before, self._shown, changed = self._shown, {}, QRectF()
        moved, self._setting = (view, theme) != self._setting, (view, theme)
        free = {kind: iter(self._pools[kind].copy()) for kind in ITEMS}
        for order, mark in enumerate(part for whole in marks for part in _parts(whole, view, theme)):
            item = next(free[type(mark)], None) or self._new_item(type(mark))
            self._shown[item] = mark
            if (depth := self._depth + order * 1e-6) != item.zValue():
                item.setZValue(depth)
                changed |= item.sceneBoundingRect()
            if moved or item not in before or not _same(mark, before[item]):
                changed |= item.sceneBoundingRect()
                item.setCacheMode(Cache.NoCache)
                item.display(mark, view, theme)
                item.show()
                changed |= item.sceneBoundingRect()
            elif _is_costly(mark, theme) and item.cacheMode() == Cache.NoCache:  # setting it again would empty it
                # What has come twice is likely to stay, and is kept as pixels.
                item.setCacheMode(Cache.DeviceCoordinateCache)
        for item in before.keys() - self._shown.keys():
            item.hide()
            changed |= item.sceneBoundingRect()
        return changed

    def _new_item(self, kind: type) -> Any:
        item = ITEMS[kind]()
        self._box.addItem(item, ignoreBounds=True)
        self._pools[kind].append(item)
        return item


def _is_costly(mark: Mark, theme: Theme) -> bool:
    """Whether painting it again would take longer than copying its pixels."""
    if isinstance(mark, Lines):
        return mark.width * theme.scale * theme.weight > 1.01 or len(mark.places) > 600
    return not isinstance(mark, Area | Rule | Text)


def _same(first: Mark, second: Mark) -> bool:
    return first is second or all(map(_equal, vars(first).values(), vars(second).values()))


def _equal(first: object, second: object) -> bool:
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        return first.shape == second.shape and first.tobytes() == second.tobytes()
    return type(first) is type(second) and first == second


def _parts(mark: Mark, view: Viewport, theme: Theme) -> Iterator[Mark]:
    """Take apart the marks that need two items, and leave out those that lie out of view."""
    if isinstance(mark, Arrow):
        tail, head = (complex(*end) for end in view.pixels(line(mark.tail, mark.head)))
        if (length := abs(head - tail)) > 2:
            back = (tail - head) / length * min(5 * mark.width * theme.scale, length)
            corners = head + back * np.array([0.8, 0, 1 + 0.42j, 1 - 0.42j])
            places = view.places(np.column_stack([corners.real, corners.imag]))
            yield Lines(line(mark.tail, places[0]), mark.colour, mark.width)
            yield Area(places[1:], mark.colour, 1.0)
    elif isinstance(mark, Rule):
        left, right, bottom, top = view.frame
        if left <= mark.at <= right if mark.vertical else bottom <= mark.at <= top:
            yield mark
            if mark.label and mark.vertical:
                yield Text((mark.at, top), mark.label, mark.colour, (0, 0), size=11)
            elif mark.label:
                yield Text((right, mark.at), mark.label, mark.colour, (1, 1), size=11)
    else:
        yield mark
