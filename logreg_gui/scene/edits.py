"""Edits of points, classes and the start. Each takes a Scene and returns a new one."""

from collections.abc import Mapping
from dataclasses import replace as replace_fields
from string import ascii_uppercase

import numpy as np
from msgspec.structs import replace

from logreg_gui.data.table import FIRST_PLACED_ID, Column, Rows, Table, Values, folded
from logreg_gui.limits import MAX_CLASSES, MAX_MAGNITUDE, MAX_ROWS, InputError
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import Scene, Start
from logreg_gui.weak_cache import weak_cache


def slice_values(scene: Scene) -> dict[str, float]:
    """Return the value of each input that is not plotted."""
    values = _typical_values(scene.data.unedited, scene.data.inputs, scene.axes)
    return values | {name: value for name, value in scene.view.slice_at.items() if name in values}


@weak_cache(1)
def _typical_values(table: Table, inputs: tuple[str, ...], axes: tuple[str, ...]) -> dict[str, float]:
    return {name: table[name].typical for name in inputs if name not in axes}


def _with_table(scene: Scene, table: Table) -> Scene:
    return changed(scene, "data.table", table)


def snapped(column: Column, values: Values) -> Values:
    if column.levels is None:
        return np.clip(values, -MAX_MAGNITUDE, MAX_MAGNITUDE)
    return np.clip(np.round(values), 0, len(column.levels) - 1)


def add_points(scene: Scene, x: Values, y: Values, label: int) -> Scene:
    table = scene.data.table
    if len(table) + len(x) > MAX_ROWS:
        raise InputError(f"The limit is {MAX_ROWS:,} rows.")
    given: Mapping[str, Values | float] = {
        **slice_values(scene),
        **dict(zip(scene.axes, (x, y))),
        scene.data.target: label,
        **({scene.data.counts: 1.0} if scene.data.counts else {}),  # a placed point is one case
    }
    columns = tuple(
        replace_fields(column, values=snapped(column, np.full(len(x), given.get(column.name, np.nan))))
        for column in table.columns
    )
    first = max(FIRST_PLACED_ID, table.ids.max(initial=0) + 1)
    return _with_table(scene, table.joined(Table(columns, first + np.arange(len(x)))))


def assign(table: Table, name: str, rows: Rows, values: Values) -> Table:
    column = table[name]
    updated = column.values.copy()
    updated[rows] = snapped(column, values)
    return table.with_column(replace_fields(column, values=updated))


def move_points(scene: Scene, rows: Rows, dx: float, dy: float) -> Scene:
    table = scene.data.table
    for name, shift in zip(scene.axes, (dx, dy)):
        table = assign(table, name, rows, table[name].values[rows] + shift)
    return _with_table(scene, table)


def relabel_points(scene: Scene, rows: Rows, label: int) -> Scene:
    return _with_table(scene, assign(scene.data.table, scene.data.target, rows, np.array(float(label))))


def delete_points(scene: Scene, rows: Rows) -> Scene:
    kept = np.ones(len(scene.data.table), dtype=bool)
    kept[rows] = False
    if kept.all():
        return scene
    table = scene.data.table.take(kept)
    left_out = table.ids[table.positions(np.array(scene.data.left_out, dtype=np.int64))]  # a new point may take an id
    return replace(scene, data=replace(scene.data, table=table, left_out=tuple(left_out.tolist())))


def _own(scene: Scene) -> Scene:
    """Cut a sample loose from its generator."""
    return (
        replace(scene, data=replace(scene.data, sample=None, title="Your own points")) if scene.data.sample else scene
    )


def clear(scene: Scene) -> Scene:
    return _own(delete_points(scene, np.arange(len(scene.data.table))))


def _with_classes(scene: Scene, classes: tuple[str, ...], labels: Values | None = None) -> Scene:
    target = scene.data.table[scene.data.target]
    column = replace_fields(target, levels=classes, values=target.values if labels is None else labels)
    if len(classes) != 2:  # these are no longer successes and failures
        scene = changed(scene, "data.grouping", None)
    return _with_table(scene, scene.data.table.with_column(column))


def add_class(scene: Scene) -> Scene:
    classes = scene.data.classes
    if len(classes) >= MAX_CLASSES:
        raise InputError(f"The limit is {MAX_CLASSES} classes.")
    name = next(letter for letter in ascii_uppercase if folded(letter) not in map(folded, classes))
    return _with_classes(scene, (*classes, name))


def rename_class(scene: Scene, label: int, name: str) -> Scene:
    classes, name = scene.data.classes, name.strip()
    if label >= len(classes):
        return scene
    if not name or folded(name) in (folded(other) for k, other in enumerate(classes) if k != label):
        raise InputError(f"There is already a class {name!r}." if name else "A class needs a name.")
    # The positive class may have been guessed from its name, and must not change.
    for role, chosen in ("positive", scene.positive or scene.model.positive), ("pivot", scene.model.pivot):
        scene = changed(scene, f"model.{role}", name if chosen == classes[label] else chosen)
    return _with_classes(scene, changed(classes, str(label), name))


def remove_class(scene: Scene, label: int) -> Scene:
    classes = scene.data.classes
    if len(classes) <= 2:
        raise InputError("Logistic regression needs two classes.")
    scene = _own(delete_points(scene, scene.data.table[scene.data.target].values == label))
    labels = scene.data.table[scene.data.target].values
    return _with_classes(scene, classes[:label] + classes[label + 1 :], labels - (labels > label))


def start_at(scene: Scene, weights: Values, by_hand: bool = False) -> Scene:
    return replace(scene, start=Start("custom", tuple(np.clip(np.nan_to_num(weights), -1e50, 1e50).tolist()), by_hand))


def meaning(scene: Scene) -> tuple[object, ...]:
    """Return what decides the meaning of each weight."""
    model, data = scene.model, scene.data
    return (
        (data.target, data.inputs, data.terms, data.references, len(data.classes)),
        (model.features, model.settings, model.standardize, model.intercept),
        (model.multiclass, model.multiclass_for_two, model.positive, model.pivot),
    )


def reconciled(before: Scene, after: Scene) -> Scene:
    """When an edit changes what the weights mean, drop the choices that were made in terms of them."""
    if after.view.plane != before.view.plane and after.look == before.look:
        after = changed(after, "look.surface_frame", None)
    if meaning(after) == meaning(before):
        return after
    start = Start() if after.start.kind == "custom" else after.start
    return replace(
        after,
        start=start,
        view=replace(after.view, plane=None),
        look=replace(after.look, surface_frame=None, score_frame=None),
    )
