"""The solvers of a Scene: what each entry runs, its name and colour, and the edits of the list."""

from collections.abc import Sequence

from msgspec.structs import replace

from logreg_gui.engine.driver import STOPPING_RULES
from logreg_gui.engine.setting import Setting, Value, resolved
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.engine.solvers.base import Solver
from logreg_gui.engine.solvers.batches import REPEATS
from logreg_gui.engine.solvers.own.code import OWN, Code
from logreg_gui.limits import MAX_SOLVERS, InputError
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import SOLVER_COLOURS, Scene, SolverSpec

CLASSIC_RACE = "newton", "gd", "bfgs"


def solver_of(spec: SolverSpec) -> Solver:
    """Return the solver, built in or the user's own, whose `settings` describe the spec's. This runs no code."""
    return SOLVERS[spec.name] if spec.code is None else spec.code.solver


def settings_of(spec: SolverSpec) -> dict[str, Value]:
    """Return a value for each of the solver's settings."""
    settings = solver_of(spec).settings
    values = resolved(settings, spec.settings)
    if spec.code:  # an edit of the source can leave a value behind that no longer suits
        values |= {each.name: each.default for each in settings if not each.accepts(values[each.name])}
    return values


def repeat_count(spec: SolverSpec) -> int:
    return int(settings_of(spec).get(REPEATS.name, 1)) if solver_of(spec).seeded else 1


def run_names(specs: Sequence[SolverSpec], rows: int | None = None) -> list[str]:
    """Name each run by what sets it apart from others of its solver: "SGD, batch 8". No two names are the same.

    With the number of rows, a setting is named as it is used.
    """
    labels = [solver_of(spec).label for spec in specs]
    traits = [_traits(spec, rows) for spec in specs]
    names = []
    for spec, label, own in zip(specs, labels, traits):
        rivals = [other for other, its_label in zip(traits, labels) if its_label == label]
        differing = [text for key, text in own.items() if any(other.get(key, text) != text for other in rivals)]
        described = ", ".join([solver_of(spec).short_label or label, *differing]) if differing else label
        names.append(spec.label or described)
    return [f"{name} ({names[: k + 1].count(name)})" if names.count(name) > 1 else name for k, name in enumerate(names)]


def described_run(spec: SolverSpec) -> str:
    """Name a solver with all its own settings that count: "SGD (step 0.1, batch 8)"."""
    solver, values = solver_of(spec), settings_of(spec)
    counting = (each for each in solver.settings if each.applies(values) and each is not REPEATS)
    settings = ", ".join(_spelled(each, values[each.name], None) for each in counting)
    return f"{solver.label} ({settings})" if settings else solver.label


def _traits(spec: SolverSpec, rows: int | None) -> dict[str, str]:
    solver, values = solver_of(spec), settings_of(spec)
    traits = {each.name: _spelled(each, values[each.name], rows) for each in solver.settings if each.applies(values)}
    if solver.seeded:
        del traits[REPEATS.name]  # the run is the same, however many follow it
    return traits | {
        "stop by": f"stop by {STOPPING_RULES[spec.rule].lower()}",
        "its tolerance": f"tolerance {solver.tolerance if spec.tolerance is None else spec.tolerance:g}",
        "its limit": f"limit {spec.max_iter or solver.max_iter:,}",
    }


def _spelled(setting: Setting, value: Value, rows: int | None) -> str:
    if value in ("true", "false"):
        return f"{setting.label} {value}"
    if setting.choices:
        return _in_a_sentence(setting.choices[str(value)])
    used = setting.used(value, rows) if setting.used and rows else value
    return f"{_in_a_sentence(setting.label)} {used if isinstance(used, int) else format(used, 'g')}"


def _in_a_sentence(label: str) -> str:
    return label if label.startswith(("Nesterov", "Wolfe")) else label[:1].lower() + label[1:]


def run_colours(specs: Sequence[SolverSpec]) -> tuple[int, ...]:
    """Return each run's place in the palette: the one that it was given, else its solver's own, else a free one."""
    own = {name: k % SOLVER_COLOURS for k, name in enumerate(SOLVERS)}
    colours = [spec.colour for spec in specs]
    for k, spec in enumerate(specs):
        if colours[k] is None and own.get(spec.name) not in colours:
            colours[k] = own.get(spec.name)
    free = (colour for colour in range(SOLVER_COLOURS) if colour not in colours)
    return tuple(next(free) if colour is None else colour for colour in colours)


def _coloured(scene: Scene) -> list[SolverSpec]:
    """Fix the colours as they are, so that an edit of one entry changes no other's."""
    return [replace(spec, colour=colour) for spec, colour in zip(scene.solvers, run_colours(scene.solvers))]


def add_solver(scene: Scene, spec: SolverSpec) -> Scene:
    if len(scene.solvers) >= MAX_SOLVERS:
        raise InputError(f"The limit is {MAX_SOLVERS} solvers in one race.")
    return replace(scene, solvers=(*_coloured(scene), spec), selected=len(scene.solvers))


def duplicate_solver(scene: Scene, position: int) -> Scene:
    return add_solver(scene, replace(scene.solvers[position], label="", colour=None))


def remove_solver(scene: Scene, position: int) -> Scene:
    if len(scene.solvers) == 1:
        return scene
    solvers = tuple(spec for k, spec in enumerate(_coloured(scene)) if k != position)
    return replace(scene, solvers=solvers, selected=min(scene.selected - (scene.selected > position), len(solvers) - 1))


def with_solver(scene: Scene, name: str, position: int | None = None) -> Scene:
    """Select an entry, and make it a built-in solver."""
    position = scene.selected if position is None else position
    if scene.solvers[position].name == name:
        return replace(scene, selected=position)
    solvers = changed(tuple(_coloured(scene)), str(position), SolverSpec(name))
    return replace(scene, solvers=solvers, selected=position)


def with_rivals(scene: Scene) -> Scene:
    """Bring the race up to three solvers, on the data at hand."""
    selected = scene.selected
    for name in CLASSIC_RACE:
        if len(scene.solvers) < len(CLASSIC_RACE) and all(spec.name != name for spec in scene.solvers):
            scene = add_solver(scene, SolverSpec(name))
    return changed(replace(scene, selected=selected), "start.by_hand", False)


def with_run_seeds(scene: Scene, seed: int) -> Scene:
    for position, spec in enumerate(scene.solvers):
        if solver_of(spec).seeded:
            scene = changed(scene, f"solvers.{position}.settings.seed", seed)
    return scene


def own_solver(code: Code) -> SolverSpec:
    return SolverSpec(OWN, code=code)


def with_code(scene: Scene, position: int, code: Code) -> Scene:
    """A slider keeps its value, unless the new source changes that default."""
    spec = scene.solvers[position]
    before = {setting.name: setting.default for setting in solver_of(spec).settings}
    edited = {each.name for each in code.solver.settings if before.get(each.name, each.default) != each.default}
    settings = {name: value for name, value in spec.settings.items() if name not in edited}
    for k, pinned in enumerate(scene.pin.scene.solvers if scene.pin else ()):
        if pinned.code and not pinned.code.allowed and pinned.code.text == code.text:  # the user has read this text
            scene = changed(scene, f"pin.scene.solvers.{k}.code", code)
    return changed(scene, f"solvers.{position}", replace(spec, code=code, draft=None, settings=settings))
