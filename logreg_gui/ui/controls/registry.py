"""Every control of the app by its id, which lesson files store. The sidebar and a slide's strip share the definitions.

A control joins by being returned from one of the functions in `GROUPS`, or by lying in a card's Toolbar.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from logreg_gui.engine.features import FEATURE_SETTINGS
from logreg_gui.scene import sources
from logreg_gui.scene.race import run_names, solver_of, with_solver
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.controls import data, model
from logreg_gui.ui.controls.fields import Binding, Choice, Field, Push, Switch
from logreg_gui.ui.controls.inputs import input_field
from logreg_gui.ui.controls.solver_settings import cases, own_fields, shared_fields
from logreg_gui.ui.controls.solvers import solver_choices
from logreg_gui.ui.panels.improvising import AIDS, Aid
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.widgets.toolbar import TOOLBARS, Toolbar

MODEL_SLIDERS, SOLVER_SLIDERS = ("degree", "gamma", "strength"), ("solver.step",)
USUAL = ("features", *FEATURE_SETTINGS, "penalty", "strength", "solver")
TIMELINE, FIGURES = "timeline", "figures"
PARTS = {FIGURES: "Loss and accuracy", TIMELINE: "The timeline", **TOOLBARS}


@dataclass(frozen=True)
class Control:
    """One entry in the list from which a teacher picks."""

    id: str
    name: str
    group: str


def shape(scene: Scene) -> object:
    """Controls are built anew when this changes."""
    solver = scene.selected, scene.solver.name, solver_of(scene.solver).settings
    return solver, scene.data.inputs, scene.axes, scene.data.original


def _data(session: Session, scene: Scene) -> list[Any]:
    reshuffle = Push(session, "Reshuffle", data.RESHUFFLE_TIP, sources.reseeded)
    return [*data.sample_fields(session), *data.axis_fields(session), reshuffle]


def _features(session: Session, scene: Scene) -> list[Any]:
    return [*model.feature_fields(session, "Features"), *model.term_switches(session)]


def _solver(session: Session, scene: Scene) -> list[Any]:
    def current(now: Scene) -> bool:
        return shape(now) == shape(scene)

    def choices(now: Scene) -> dict[object, str]:
        return solver_choices(now.solver, solver_of(now.solver).label)

    solver = Choice(session, "Solver", "The selected solver.", Binding(lambda s: s.solver.name, with_solver), choices)

    def runs(now: Scene) -> dict[int, str]:
        return dict(enumerate(run_names(now.solvers, cases(session))))

    tip = "The run that colours the map, and whose settings show."
    selected = Choice(session, "Run", tip, "selected", runs, lambda now: len(now.solvers) > 1)
    own = _prefixed("solver", own_fields(session, scene, current))
    return [selected, solver, *own, *shared_fields(session, scene, current)]


class AidSwitch(Switch):
    """An aid does more than edit the Scene: it may take up a tool, or answer a question."""

    def __init__(self, session: Session, id: str, aid: Aid) -> None:
        super().__init__(session, aid.label, f"{aid.tip} ({aid.key})", Binding(aid.is_on, lambda scene, _: scene, id))
        self._aid = aid

    def commit(self, value: object, merge: object = None) -> None:
        self._aid.toggle(self.session)
        self.refresh(self.session.scene)


def _prefixed(prefix: str, parts: list[Any]) -> list[Field]:
    """A user's solver can name a setting anything."""
    fields = [part for part in parts if isinstance(part, Field)]
    for field in fields:
        field.id = f"{prefix}.{field.id}"
    return fields


GROUPS: dict[str, Callable[[Session, Scene], list[Any]]] = {
    "Data": _data,
    "Features": _features,
    "Regularization": lambda session, scene: model.penalty_fields(session),
    "Solver": _solver,
    "Model": lambda session, scene: model.model_fields(session),
    "Compare": lambda session, scene: model.compare_fields(session),
    "Improvise": lambda session, scene: [AidSwitch(session, id, aid) for id, aid in AIDS.items()],
}
INPUT = "input."  # and a column's name. There may be thousands, so each is built only when it is named
MOST_INPUTS = 40


def _fields(session: Session, scene: Scene) -> Iterator[tuple[str, Field]]:
    for group, make in GROUPS.items():
        yield from ((group, part) for part in make(session, scene) if isinstance(part, Field))


def build(session: Session, scene: Scene, ids: Sequence[str]) -> list[Field]:
    """Return new fields for the Scene, in the order of the ids. An id that no field has is passed over."""
    fields = [field for _, field in _fields(session, scene)] if ids else []
    for name in scene.data.inputs:
        if INPUT + name in ids:
            fields.append(input_field(session, scene.data.table[name]))
            fields[-1].id = INPUT + name
    return [field for id in dict.fromkeys(ids) for field in fields if field.id == id]


def controls(session: Session, scene: Scene) -> list[Control]:
    """Return what a slide of this Scene can show, in the sidebar's order. Some show only while they apply."""
    found = [Control(field.id, field.name, group) for group, field in _fields(session, scene)]
    found += [Control(INPUT + name, name, "Inputs") for name in scene.data.inputs[:MOST_INPUTS]]
    window = session.parent()
    for toolbar in window.findChildren(Toolbar) if window else ():
        found += [Control(field.id, field.name, "Plots") for field in toolbar.findChildren(Field)]
    found += [Control(id, name, "Plots") for id, name in PARTS.items()]
    first: dict[str, Control] = {}
    for control in found:
        first.setdefault(control.id, control)
    return list(first.values())
