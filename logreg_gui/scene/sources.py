"""Edits that choose the data: a sample, a preset or a table."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace as replace_fields

import numpy as np
from msgspec.structs import replace

from logreg_gui.data.frequencies import guess_counts, guess_grouping, restating
from logreg_gui.data.generators import GENERATORS, generate
from logreg_gui.data.guessing import guess_inputs, guess_target
from logreg_gui.data.presets import PRESETS
from logreg_gui.data.table import Table, find
from logreg_gui.limits import MAX_CLASSES, InputError
from logreg_gui.scene.framing import framed
from logreg_gui.scene.grouping import as_counts, counted_rows, leaving_out_as, source_table
from logreg_gui.scene.originals import SAMPLE_ROUNDING, differing, read_alike, with_shared_levels
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import Data, Grouping, ModelSpec, Sample, Scene, SolverSpec, Start, Term
from logreg_gui.scene.terms import checked_terms, columns_of, plain_terms
from logreg_gui.scene.view import Look, View

GUESSED = "Guessed that each line stands for several cases:"


def opening_scene() -> Scene:
    solvers = (SolverSpec("newton"), SolverSpec("gd", {"stepping": "safe"}))
    return framed(Scene(_sample_data(Sample(), 0), solvers=solvers))


def _sample_data(sample: Sample, seed: int) -> Data:
    table = generate(sample.name, sample.size, sample.noise, seed, sample.kappa)
    return Data(table, "class", table.names[:2], GENERATORS[sample.name][0], sample=sample)


def with_data(scene: Scene, data: Data) -> Scene:
    """Change the data, and forget what referred to the old."""
    model = replace(scene.model, positive=None, pivot=None)
    view = replace(scene.view, axes=(), slice_at={}, plane=None, threshold=0.5, many_inputs="scores")
    look = replace(scene.look, surface_frame=None)
    return framed(
        replace(scene, data=data, model=model, start=Start(), view=view, look=look, guesses=(), annotations=())
    )


def with_sample(scene: Scene, sample: Sample) -> Scene:
    return with_data(scene, _sample_data(sample, scene.seed))


def resampled(scene: Scene, sample: Sample | None, seed: int) -> Scene:
    """Draw the sample anew. Points that were placed, moved or relabelled by hand stay; deleted ones stay away."""
    old, table = scene.data.sample, scene.data.table
    if old is None or sample is None:
        return replace(scene, seed=seed)
    before, fresh = _sample_data(old, scene.seed).table, _sample_data(sample, seed).table
    theirs = (table.ids >= old.size) | differing(table, before, SAMPLE_ROUNDING)
    touched = np.union1d(table.ids[theirs], np.setdiff1d(before.ids, table.ids))
    merged = table.take(theirs).joined(fresh.take(~np.isin(fresh.ids, touched)))
    return replace(scene, seed=seed, data=replace(scene.data, table=merged, sample=sample))


def table_data(
    table: Table,
    title: str,
    target: str | None = None,
    inputs: Sequence[str] | None = None,
    *,
    counts: str | None = None,
    successes: str | None = None,
    trials: str | None = None,
    failures: str | None = None,
    terms: Sequence[Term | str] = (),
    references: Mapping[str, str] | None = None,
    guess_counted: bool = True,
) -> Data:
    """Give a table's columns their roles, guessing those that are not named. What cannot be used raises InputError.

    `table` is laid out as the file was; of a Data, that is `grouping.source_table(data)`. Its lines stand for several
    cases if `counts` is named, or in place of a target `successes` with `trials` or `failures`. If none is named they
    are guessed, unless `guess_counted` is off. `terms`, such as "age^2" or "age:band", replace `inputs`.
    `references` gives columns of categories their reference level.
    """
    chosen = checked_terms(terms, table)
    names = columns_of(chosen) or tuple(dict.fromkeys(table[name].name for name in inputs or ()))
    target = target and table[target].name
    roles = {"counts": counts, "successes": successes, "trials": trials, "failures": failures}
    counting = {role: table[name].name for role, name in roles.items() if name}
    notes = tuple(note for note in table.notes if not note.startswith(GUESSED))
    if guess_counted and not counting:
        counting = _guess_counting(table, target, names)
        if counting:
            guessed = " and ".join(f"{role} in {name!r}" for role, name in counting.items())
            notes += (f"{GUESSED} {guessed}.",)
    for role, name in counting.items():
        if name in names or (name == target and role != "successes"):
            raise InputError(f"Column {name!r} holds the {role}, so it cannot be the target or an input too.")
    if notes != table.notes:
        table = replace_fields(table, notes=notes)
    grouping, counts = _grouping(counting, target), counting.get("counts")
    lines = table
    if grouping:
        target, (table, counts) = grouping.successes, counted_rows(table, grouping)
    elif counts:
        table = table.with_column(as_counts(table[counts]))
    idle = {*counting.values(), *restating(lines, counting)} - {target} if counting else set()
    others = _without(table, {*idle, counts})
    labels = table[target or guess_target(others, exclude=names)]
    if grouping and not names:
        with suppress(InputError):  # doubled lines would hide an ID; but a label for each line may be the only input
            names = guess_inputs(_without(lines, idle), labels.name)
    names = names or guess_inputs(others, labels.name)
    if labels.name in names:
        raise InputError(f"Column {labels.name!r} is the target, so it cannot be an input too.")
    for column in labels, *(table[name] for name in names):
        if column.fault:
            raise InputError(column.fault)
    distinct = len(labels.levels or labels.distinct)
    if distinct > MAX_CLASSES:
        raise InputError(
            f"Target {labels.name!r} has {distinct:,} different values; the limit is {MAX_CLASSES} classes."
        )
    if distinct == 0:
        raise InputError(f"Target {labels.name!r} is empty.")
    table = table.with_column(labels.as_categories())
    data = Data(table, labels.name, names, title, original=table, counts=counts, grouping=grouping)
    levels = tuple(_reference(data, name, level) for name, level in (references or {}).items())
    return replace(data, terms=() if chosen == plain_terms(names) else chosen, references=levels)


def _without(table: Table, names: Collection[str | None]) -> Table:
    return replace_fields(table, columns=tuple(column for column in table.columns if column.name not in names))


def _guess_counting(table: Table, target: str | None, inputs: tuple[str, ...]) -> dict[str, str]:
    if target and len(inputs) >= len(table.columns) - 1:  # no column is left
        return {}
    if grouping := guess_grouping(table, target, exclude=set(inputs)):
        return grouping
    counts = guess_counts(table, exclude={*inputs, target or ""})
    return {"counts": counts} if counts else {}


def _grouping(counting: Mapping[str, str], target: str | None) -> Grouping | None:
    if set(counting) <= {"counts"}:
        return None
    if set(counting) not in ({"successes", "trials"}, {"successes", "failures"}):
        raise InputError("Name either a column of counts, or one of successes with one of trials or of failures.")
    if target not in (None, counting["successes"]):
        raise InputError(f"The successes are what is modelled, so {target!r} cannot be the target too.")
    if "trials" in counting:
        return Grouping(counting["successes"], counting["trials"], "trials")
    return Grouping(counting["successes"], counting["failures"], "failures")


def _reference(data: Data, name: str, level: str) -> tuple[str, str]:
    column = data.table[name]
    if column.name not in data.inputs:
        raise InputError(f"Column {column.name!r} is not among the inputs, so it has no reference level.")
    if column.levels is None:
        raise InputError(f"Column {column.name!r} holds numbers; make them categories to choose a reference level.")
    return column.name, column.levels[find(level, column.levels, f"level of {column.name} called")]


def with_table(scene: Scene, data: Data) -> Scene:
    """A loaded table starts unpenalised and linear, so that its numbers match R's."""
    return with_data(
        replace(scene, model=ModelSpec(penalty="none", multiclass="pivot"), view=View(), look=Look()), data
    )


def with_preset(scene: Scene, name: str) -> Scene:
    preset = PRESETS[name]
    successes = preset.target if preset.trials else None
    data = table_data(
        preset.table(),
        preset.label,
        preset.target,
        preset.inputs,
        counts=preset.counts,
        successes=successes,
        trials=preset.trials,
        guess_counted=False,
    )
    return with_table(scene, replace(data, credit=preset.credit))


def with_columns(scene: Scene, data: Data) -> Scene:
    """Take other columns of the scene's own table, keeping the record of its edits."""
    original = scene.data.original
    if original is scene.data.table:
        original = data.table
    elif original is not None:  # columns that have changed their layout or their kind do so in the original too
        original = read_alike(source_table(scene.data, original), source_table(scene.data), source_table(data))
        original = counted_rows(original, data.grouping)[0] if data.grouping else original
    sample = scene.data.sample if (data.target, data.inputs) == (scene.data.target, scene.data.inputs) else None
    data = with_shared_levels(replace(data, credit=scene.data.credit, original=original, sample=sample))
    new = with_data(scene, leaving_out_as(data, scene.data))
    new = changed(new, "model", scene.model) if data.target == scene.data.target else new
    return changed(new, "model.features", "linear") if data.terms and data.terms != scene.data.terms else new


def reverted(scene: Scene) -> Scene:
    return changed(scene, "data", replace(scene.data, table=scene.data.unedited, left_out=()))


def reseeded(scene: Scene) -> Scene:
    return resampled(scene, scene.data.sample, (scene.seed + 1) % 2**32)
