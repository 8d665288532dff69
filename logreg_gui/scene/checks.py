"""The rules for a stored Scene that no type annotation can state. Each refusal names its field."""

from collections.abc import Collection, Iterable

import numpy as np

from logreg_gui.data.generators import GENERATORS
from logreg_gui.data.table import Table
from logreg_gui.engine.features import FEATURE_MAPS, FEATURE_SETTINGS
from logreg_gui.engine.links import LINKS
from logreg_gui.engine.setting import Setting, Values
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.engine.solvers.own.code import OWN
from logreg_gui.limits import MAX_CLASSES, InputError
from logreg_gui.scene.grouping import as_counts
from logreg_gui.scene.scene import Data, Guess, Scene
from logreg_gui.scene.terms import columns_of, term_fault


def require(holds: object, message: str, where: str) -> None:
    if not holds:
        raise InputError(f"{message} - at `{where}`")


def one_of(value: str, known: Collection[str], where: str) -> None:
    if value not in known:
        require(False, f"Expected one of {', '.join(known)}; got {value!r}", where)


def check_table(table: Table, where: str) -> None:
    require((np.diff(table.ids) > 0).all(), "Expected ascending ids", f"{where}.ids")
    require(len(set(table.names)) == len(table.names), "Two columns share a name", f"{where}.columns")
    for k, column in enumerate(table.columns):
        place = f"{where}.columns[{k}].values"
        require(len(column.values) == len(table), f"Expected {len(table)} values, one for each id", place)
        if column.levels is not None:
            require(np.isin(column.known, np.arange(len(column.levels))).all(), "Expected positions in `levels`", place)
            require(
                len(set(column.levels)) == len(column.levels), "Two levels share a name", f"{where}.columns[{k}].levels"
            )


def _check_settings(values: Values, settings: Iterable[Setting], where: str) -> None:
    known = {setting.name: setting for setting in settings}
    for name, value in values.items():
        require(name in known and known[name].accepts(value), f"Cannot use {name} = {value!r}", where)


def _check_roles(data: Data, unused: Collection[str], where: str) -> None:
    if data.counts is not None:
        one_of(data.counts, unused, f"{where}.counts")
        for column in data.table[data.counts], data.unedited[data.counts]:
            require(as_counts(column) is column, "Expected numbers", f"{where}.counts")
    if data.grouping:
        fits = data.counts is not None and data.grouping.successes == data.target and len(data.classes) == 2
        is_free = data.grouping.other == data.counts or data.grouping.other not in data.table.names
        require(fits and is_free, "Expected counts of two classes", f"{where}.grouping")
    if data.terms:
        require(set(columns_of(data.terms)) == set(data.inputs), "Expected terms of all the inputs", f"{where}.terms")
    for term in data.terms:
        fault = term_fault(term, data.table)
        require(fault is None, str(fault), f"{where}.terms")
    for name, level in data.references:
        one_of(name, data.inputs, f"{where}.references")
        one_of(level, data.table[name].levels or (), f"{where}.references")


def _check_guess(guess: Guess, where: str) -> None:
    require(guess.first != guess.second, "Expected two different places", where)
    if len(guess.axes) == 1:
        require(guess.first[0] != guess.second[0], "Expected two different values of the input", where)
        require(0 < guess.first[1] < 1 and 0 < guess.second[1] < 1, "Expected probabilities between 0 and 1", where)


def check_scene(scene: Scene, where: str) -> None:
    data, model = scene.data, scene.model
    one_of(data.target, data.table.names, f"{where}.data.target")
    require(
        1 <= len(data.classes) <= MAX_CLASSES,
        f"Expected a column of up to {MAX_CLASSES} levels",
        f"{where}.data.target",
    )
    unused = dict.fromkeys(name for name in data.table.names if name != data.target)
    for name in data.inputs:
        one_of(name, unused, f"{where}.data.inputs")
        del unused[name]
        require(data.table[name].levels != (), "Expected a column with levels or numbers", f"{where}.data.inputs")
    if data.original is not None:
        alike = data.original.names == data.table.names and data.original[data.target].levels
        require(alike, "Expected the columns of `table`", f"{where}.data.original")
        for name in data.inputs:
            same_levels = data.original[name].levels == data.table[name].levels
            require(same_levels, f"Expected the levels that {name!r} has in `table`", f"{where}.data.original")
    _check_roles(data, unused, f"{where}.data")
    if data.sample:
        one_of(data.sample.name, GENERATORS, f"{where}.data.sample.name")
        shape = [column.levels is None for column in data.table.columns] == [True, True, False]
        require(shape and data.table.names[2] == data.target, "Expected two inputs and a class", f"{where}.data.sample")
    one_of(model.features, FEATURE_MAPS, f"{where}.model.features")
    one_of(model.link, LINKS, f"{where}.model.link")
    _check_settings(model.settings, FEATURE_SETTINGS.values(), f"{where}.model.settings")
    for k, choice in enumerate(scene.solvers):
        one_of(choice.name, SOLVERS if choice.code is None else [OWN], f"{where}.solvers[{k}].name")
        if choice.code is None:
            _check_settings(choice.settings, SOLVERS[choice.name].settings, f"{where}.solvers[{k}].settings")
    require(scene.selected < len(scene.solvers), "There is no such solver", f"{where}.selected")
    for name, value in scene.view.slice_at.items():
        levels = data.table[name].levels if name in data.table.names else None
        require(levels is None or value in range(len(levels)), "Expected a position in `levels`", f"{where}.view.held")
    for k, guess in enumerate(scene.guesses):
        _check_guess(guess, f"{where}.guesses[{k}]")
    require(not (scene.pin and scene.pin.scene.pin), "A pinned scene cannot hold a pin", f"{where}.pin.scene.pin")
    edges = scene.look.frame
    in_order = edges is None or (edges[0] < edges[1] and edges[2] < edges[3])
    require(in_order, "Expected left < right and bottom < top", f"{where}.look.frame")
