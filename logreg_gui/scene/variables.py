"""The numbers of a Scene that can be swept: their names, their ranges, and how to set them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from logreg_gui.data.generators import WITH_KAPPA
from logreg_gui.engine.features import FEATURE_MAPS
from logreg_gui.engine.setting import Setting
from logreg_gui.engine.solvers.batches import REPEATS
from logreg_gui.limits import MAX_ITERATIONS, InputError
from logreg_gui.scene.paths import changed, lookup
from logreg_gui.scene.race import settings_of, solver_of
from logreg_gui.scene.scene import MAX_KAPPA, MAX_SAMPLE, MAX_STRENGTH, MIN_KAPPA, MIN_SAMPLE, Scene
from logreg_gui.scene.sources import resampled
from logreg_gui.scene.view import MAX_SWEPT, SweepSpec, Swept

LAMBDA = "lambda"
MAP_LIMIT = 1_000  # iterations for each of a map's hundreds of runs, unless the run has a limit of its own


@dataclass(frozen=True)
class Variable:
    """A sweep covers the setting's `low` to `high` unless told otherwise."""

    setting: Setting
    path: str  # in the Scene or, if it is `of_solver`, in a SolverSpec
    of_solver: bool = False

    @property
    def name(self) -> str:
        return self.setting.name

    @property
    def label(self) -> str:
        return self.setting.label

    @property
    def whole(self) -> bool:
        return isinstance(self.setting.default, int)

    @property
    def is_setting(self) -> bool:
        """Whether only some solvers have it."""
        return self.path.startswith("settings.")

    def path_in(self, position: int) -> str:
        return f"solvers.{position}.{self.path}" if self.of_solver else self.path

    def applies_to(self, scene: Scene, position: int) -> bool:
        return not self.is_setting or self.name in _numbers(scene, position)

    def read(self, scene: Scene, position: int) -> float | None:
        """Return None while it has no effect."""
        if self.is_setting:
            own, values = _numbers(scene, position).get(self.name), settings_of(scene.solvers[position])
            return float(values[self.name]) if own and own.applies(values) else None
        if self.path == "model.strength":
            return scene.model.lam
        value = lookup(scene, self.path_in(position))
        return float(self.setting.default if value is None else value)

    def write(self, scene: Scene, position: int, value: float) -> Scene:
        """Set it, and switch on whatever it needs to have an effect."""
        value = round(value) if self.whole else float(value)
        if self.path.startswith("data.sample."):
            return resampled(scene, changed(scene, self.path, value).data.sample, scene.seed)
        if self.path == "model.strength" and not scene.model.has_strength:
            scene = changed(scene, "model.penalty", "l2")
        if self.is_setting:
            own = _numbers(scene, position)[self.name]
            if own.only_if and not own.applies(settings_of(scene.solvers[position])):
                switch, choices = own.only_if
                choice = next(each for each in ("safe", "fixed", *choices) if each in choices)
                scene = changed(scene, f"solvers.{position}.settings.{switch}", choice)
        return changed(scene, self.path_in(position), value)

    def spaced(self, low: float, high: float, count: int) -> tuple[float, ...]:
        """Spread values evenly along its slider."""
        is_log = self.setting.log and low > 0 and high > 0
        values = (np.geomspace if is_log else np.linspace)(low, high, count)
        return tuple(dict.fromkeys(round(x) if self.whole else float(f"{x:.12g}") for x in values.tolist()))


def _variable(
    name: str, label: str, path: str, low: float, high: float, limits: tuple[float, float], default: float = 0.0
) -> Variable:
    is_log = low > 0
    setting = Setting(name, label, default, "", low=low, high=high, log=is_log, typed=limits)
    return Variable(setting, path, of_solver="." not in path)


STRENGTH = _variable(LAMBDA, "λ", "model.strength", 1e-3, 1e3, (0, MAX_STRENGTH))


def _numbers(scene: Scene, position: int) -> dict[str, Setting]:
    solver = solver_of(scene.solvers[position])
    return {each.name: each for each in solver.settings if not each.choices and each is not REPEATS}


def _offered(scene: Scene) -> Iterator[Variable]:
    for position in (scene.selected, *range(len(scene.solvers))):
        yield from (Variable(each, f"settings.{each.name}", True) for each in _numbers(scene, position).values())
    yield STRENGTH
    if scene.model.penalty == "elasticnet":
        yield _variable("l1_ratio", "L1 share", "model.l1_ratio", 0, 1, (0, 1))
    for each in FEATURE_MAPS[scene.model.features].settings:
        if not each.choices:
            yield Variable(each, f"model.settings.{each.name}")
    if sample := scene.data.sample:
        if sample.name == WITH_KAPPA:
            yield _variable("kappa", "κ", "data.sample.kappa", MIN_KAPPA, 1_000, (MIN_KAPPA, MAX_KAPPA))
        yield _variable("points", "Points", "data.sample.size", 10, 10_000, (MIN_SAMPLE, MAX_SAMPLE), default=0)
        yield _variable("noise", "Noise", "data.sample.noise", 0, 1, (0, 1))
    yield _variable("holdout", "Hold out", "model.holdout", 0, 0.5, (0, 0.5))
    solver = solver_of(scene.solver)
    yield _variable("tol", "Tolerance", "tolerance", 1e-10, 0.1, (0, 1), solver.tolerance)
    yield _variable("max_iter", "Limit", "max_iter", 1, 1_000, (1, MAX_ITERATIONS), solver.max_iter)


def variables(scene: Scene) -> dict[str, Variable]:
    """Return what can be swept, by name. Of two with one name, the selected solver's comes first and stays."""
    found: dict[str, Variable] = {}
    for variable in _offered(scene):
        found.setdefault(variable.name, variable)
    return found


def variable_at(scene: Scene, path: str) -> Variable | None:
    return next((each for each in variables(scene).values() if each.path_in(scene.selected) == path), None)


def swept(scene: Scene) -> tuple[Swept, ...]:
    """Return the one or two things that are swept. What the Scene no longer has is passed over."""
    offered = variables(scene)
    chosen = {each.name: each for each in scene.view.sweep.over if each.name in offered}
    if len(chosen) == 2 and not positions(scene, [offered[name] for name in chosen]):
        chosen.popitem()
    default = LAMBDA if scene.model.has_strength else next(iter(offered))
    return tuple(chosen.values()) or (Swept(default),)


def positions(scene: Scene, over: Sequence[Variable]) -> list[int]:
    """Return the runs that have all these variables, the selected one first."""
    order = dict.fromkeys((scene.selected, *range(len(scene.solvers))))
    return [position for position in order if all(each.applies_to(scene, position) for each in over)]


def with_values(scene: Scene, position: int, over: Sequence[Variable], values: Sequence[float]) -> Scene:
    for variable, value in zip(over, values):
        scene = variable.write(scene, position, value)
    return scene


def sweeping(scene: Scene, *over: Swept, outcome: str = "auto") -> Scene:
    """Show the sweep of one variable, or the map of two."""
    sweep = changed(SweepSpec(over, limit=MAP_LIMIT if len(over) == 2 else None), "outcome", outcome)
    panels = scene.look.panels if "tabs" in scene.look.panels else (*scene.look.panels, "tabs")
    return replace(changed(scene, "view.sweep", sweep), look=replace(scene.look, tab="sweep", panels=panels))


def outcome_of(scene: Scene) -> str:
    """Return what is plotted against the values."""
    if scene.view.sweep.outcome != "auto":
        return scene.view.sweep.outcome
    offered = variables(scene)
    over = [offered[each.name] for each in swept(scene)]
    if all(each.path.startswith("model.") and each.name != "holdout" for each in over):
        return "validation"
    if solver_of(scene.solvers[positions(scene, over)[0]]).seeded or over[0].path == "max_iter":
        return "gap"
    return "iterations"


def has_step(scene: Scene) -> bool:
    """Whether the selected run has an η that counts."""
    step = variable_at(scene, f"solvers.{scene.selected}.settings.step")
    return step is not None and step.read(scene, scene.selected) is not None


def lambda_range(scene: Scene) -> Swept:
    return next((each for each in scene.view.sweep.over if each.name == LAMBDA), Swept(LAMBDA))


def parse_swept(variable: Variable, text: str) -> Swept:
    """Read "A,B,C" or "LOW:HIGH:COUNT"."""
    is_range = ":" in text
    try:
        numbers = [float(part.replace("−", "-")) for part in text.split(":" if is_range else ",")]
    except ValueError:
        numbers = []
    if not numbers or (is_range and len(numbers) != 3):
        raise InputError(f"Give the values of {variable.name} as A,B,C or as LOW:HIGH:COUNT, not “{text}”.")
    count = numbers.pop() if is_range else float(len(numbers))
    if not (count.is_integer() and 1 <= count <= MAX_SWEPT):
        raise InputError(f"A sweep takes from 1 to {MAX_SWEPT} values of {variable.name}, not {count:g}.")
    low, high = variable.setting.limits
    for number in numbers:
        if not low <= number <= high or (variable.whole and not number.is_integer()):
            kind = "whole numbers" if variable.whole else "numbers"
            raise InputError(f"{variable.name} takes {kind} from {low:g} to {high:g}, not {number:g}.")
    if is_range:
        return Swept(variable.name, numbers[0], numbers[1], int(count))
    return Swept(variable.name, values=tuple(numbers))


def is_lambda_path(scene: Scene) -> bool:
    """This sweep needs only optima, and finds each from the last."""
    over = swept(scene)
    return len(over) == 1 and variables(scene)[over[0].name] is STRENGTH and outcome_of(scene) == "validation"
