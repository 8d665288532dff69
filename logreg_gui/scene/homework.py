"""What of a homework's Scene is the teacher's, and what is the student's to choose."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from logreg_gui.data.table import Column, Table
from logreg_gui.limits import InputError
from logreg_gui.scene.checks import check_scene
from logreg_gui.scene.edits import meaning
from logreg_gui.scene.lesson import Slide
from logreg_gui.scene.race import solver_of
from logreg_gui.scene.scene import Data, Scene, Start


def _fixes_start(slide: Slide) -> bool:
    """A start beside the optimum would meet any goal for speed."""
    return any(goal.measure in ("steps", "passes") for goal in slide.goals)


def _start_for(assigned: Scene, work: Scene) -> Start:
    """The teacher's start. As anywhere, chosen weights give way to zeros where the terms are others."""
    if assigned.start.kind == "custom" and meaning(work) != meaning(assigned):
        return Start()
    return replace(assigned.start, by_hand=False)


def _same_column(first: Column, second: Column) -> bool:
    same_values = first.values is second.values or np.array_equal(first.values, second.values, equal_nan=True)
    return (first.name, first.levels) == (second.name, second.levels) and same_values


def _same_table(first: Table, second: Table) -> bool:
    if first is second:
        return True
    same_rows = first.names == second.names and np.array_equal(first.ids, second.ids)
    return same_rows and all(map(_same_column, first.columns, second.columns))


def same_data(first: Data, second: Data) -> bool:
    """Whether the same rows have the same outcomes. The inputs may be chosen differently."""
    return (first.target, first.counts) == (second.target, second.counts) and _same_table(first.table, second.table)


def _model_of(scene: Scene) -> object:
    return replace(scene.model, holdout=0.0), scene.data.inputs, scene.data.terms, scene.data.references


def departures(slide: Slide, work: Scene) -> Iterator[str]:
    """Name each thing that is the teacher's, and that the work has changed."""
    assigned = slide.as_assigned
    if not same_data(assigned.data, work.data):
        yield "the data"
    if work.model.holdout != assigned.model.holdout:
        yield "the hold-out"
    if work.seed != assigned.seed:
        yield "the seed"
    if _fixes_start(slide) and work.start not in (assigned.start, _start_for(assigned, work)):
        yield "the start"
    if "model" in slide.fixed and _model_of(work) != _model_of(assigned):
        yield "the model"
    if "solver" in slide.fixed and work.solver.name != assigned.solver.name:
        yield "the solver"


def to_be_marked(slide: Slide, work: Scene) -> Scene:
    """Return the teacher's Scene with the student's settings. Raise if they cannot be joined."""
    assigned = slide.as_assigned
    if "solver" in slide.fixed and work.solver.name != assigned.solver.name:
        raise InputError(f"the solver must be {solver_of(assigned.solver).label}")
    if work.solver.code is not None:
        raise InputError("the solver is source code, which is never run from a file")
    chooser = assigned if "model" in slide.fixed else work
    inputs = chooser.data
    scene = replace(
        assigned,
        data=replace(assigned.data, inputs=inputs.inputs, terms=inputs.terms, references=inputs.references),
        model=replace(chooser.model, holdout=assigned.model.holdout),
        solvers=(work.solver,),
        selected=0,
        start=work.start,
        view=replace(assigned.view, threshold=work.view.threshold),
    )
    try:
        check_scene(scene, "")
    except InputError as error:
        raise InputError("the inputs are not columns of the lesson's data") from error
    return replace(scene, start=_start_for(assigned, scene)) if _fixes_start(slide) else scene
