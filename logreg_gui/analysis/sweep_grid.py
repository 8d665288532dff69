"""Which values a sweep tries, for which runs, and in what order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import ceil, floor, log10

from msgspec import structs

from logreg_gui.analysis.model import Model
from logreg_gui.engine.optimum import Optimum
from logreg_gui.engine.spectrum import Theory
from logreg_gui.runtime.derived import same
from logreg_gui.scene.paths import changed
from logreg_gui.scene.race import run_names, solver_of
from logreg_gui.scene.scene import Scene, SolverSpec
from logreg_gui.scene.variables import Variable, outcome_of, positions, swept, variables, with_values
from logreg_gui.scene.view import Swept

Cell = tuple[int, ...]  # a position among the values of each variable
STRIDES = 8, 4, 2, 1


@dataclass(frozen=True, eq=False)
class Grid:
    """What a sweep runs."""

    scene: Scene  # with the first cell's values, so that loading a member leaves it the same
    over: tuple[Variable, ...]
    values: tuple[tuple[float, ...], ...]
    runs: tuple[int, ...]  # positions in the race; the fan and the map are of the first
    validates: bool

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.values))

    @cached_property
    def cells(self) -> list[Cell]:
        return sorted(product(*map(range, self.shape)), key=lambda cell: -stride_of(cell))

    @property
    def keeps_model(self) -> bool:
        return all(variable.of_solver for variable in self.over)

    def values_at(self, cell: Cell) -> tuple[float, ...]:
        return tuple(values[k] for values, k in zip(self.values, cell))

    def member_scene(self, position: int, cell: Cell) -> Scene:
        return with_values(self.scene, position, self.over, self.values_at(cell))

    def names(self, scene: Scene) -> dict[int, str]:
        """Name the runs by what sets them apart, which the swept values do not."""
        specs = (structs.replace(self.scene.solvers[k], label=scene.solvers[k].label) for k in self.runs)
        return dict(zip(self.runs, run_names(list(specs))))

    def matches(self, other: "Grid") -> bool:
        return same(self._identity, other._identity)

    @property
    def _identity(self) -> tuple[object, ...]:
        scene, table = self.scene, self.scene.data.table
        rows = tuple(column.values for column in table.columns) if scene.data.sample else table
        solvers = {k: scene.solvers[k] for k in self.runs}
        fitted = changed(scene.data, "table", None), rows, scene.model, scene.start, scene.seed, scene.view.sweep.limit
        return self.over, self.values, self.validates, solvers, fitted


def stride_of(cell: Cell) -> int:
    return next(stride for stride in STRIDES if not any(k % stride for k in cell))


def lay_out(scene: Scene, model: Model, optimum: Optimum) -> Grid:
    chosen, offered = swept(scene), variables(scene)
    over = tuple(offered[each.name] for each in chosen)
    runs = positions(scene, over)[: 1 if len(over) == 2 else None]
    values = tuple(_values(each, offered[each.name], scene.solvers[runs[0]], model, optimum) for each in chosen)
    # A run that cannot take these values is left out, as is one that differs from another only in them.
    distinct: list[int] = []
    for position in runs:
        if all(_takes(scene, position, variable, its) for variable, its in zip(over, values)):
            scene = with_values(scene, position, over, [each[0] for each in values])
            if all(scene.solvers[position] != scene.solvers[other] for other in distinct):
                distinct.append(position)
    validates = outcome_of(scene) == "validation"
    return Grid(scene, over, values, tuple(distinct[:1] if validates else distinct) or (runs[0],), validates)


def _takes(scene: Scene, position: int, variable: Variable, values: Sequence[float]) -> bool:
    own = variables(changed(scene, "selected", position))[variable.name].setting
    return all(map(own.accepts, values))


def _values(chosen: Swept, variable: Variable, spec: SolverSpec, model: Model, optimum: Optimum) -> tuple[float, ...]:
    setting = variable.setting
    least, most = setting.limits
    if chosen.values:
        kept = (min(max(value, least), most) for value in chosen.values)
        return tuple(dict.fromkeys(round(value) if variable.whole else float(value) for value in kept))
    low, high = setting.low, setting.high
    if variable.path == "settings.step" and not spec.code:  # from a crawl to past the edge of stability
        edge = max(Theory.of(model.problem, optimum).steps.values())
        crawl = 100 if solver_of(spec).seeded else 3
        low, high = 10.0 ** floor(log10(model.problem.safe_step / crawl)), _round_up(2.5 * edge)
    elif setting.used:
        high = min(high, model.problem.cases)
    elif variable.path == "settings.beta" and not spec.code:
        high = 0.96
    low, high = low if chosen.low is None else chosen.low, high if chosen.high is None else chosen.high
    values = variable.spaced(min(max(low, least), most), min(max(high, least), most), chosen.count)
    if setting.used and chosen.low is None:  # such as the batches that the rows can be dealt into
        values = tuple(dict.fromkeys(int(setting.used(value, model.problem.cases)) for value in values))
    return values


def _round_up(value: float) -> float:
    power = 10.0 ** floor(log10(value))
    return float(f"{ceil(value / power) * power:.1g}")
