"""A Scene run again for each value of one or two of its numbers, coarse to fine.

Each member is a Scene like any other, so this row stands apart from `derived`, whose rows it uses.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from time import perf_counter
from typing import Any

import numpy as np
from msgspec import structs

from logreg_gui.analysis import derived, solving
from logreg_gui.analysis.lambda_path import cross_validate
from logreg_gui.analysis.measures import mean_loss
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.results import Request, analyse
from logreg_gui.analysis.sweep_grid import Cell, Grid, lay_out, stride_of
from logreg_gui.analysis.sweep_member import Member, over_seeds
from logreg_gui.engine.arrays import Array, Vector
from logreg_gui.engine.driver import Driver, Outcome, Plan
from logreg_gui.engine.ensemble import capacity, run_together
from logreg_gui.engine.optimum import Optimum
from logreg_gui.engine.spectrum import Theory
from logreg_gui.runtime.derived import Derived, Previous
from logreg_gui.runtime.scheduler import Scheduler
from logreg_gui.scene.paths import changed
from logreg_gui.scene.race import repeat_count, solver_of
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.variables import outcome_of, swept
from logreg_gui.scene.view import Look, View

Key = tuple[int, Cell]  # a run of the race, and a cell
SHOW_EVERY = 0.1  # seconds; each new value is drawn afresh
GIVE_UP_AFTER = 6.0  # seconds spent on members that fail, as a solver that never yields does


@dataclass(frozen=True, eq=False)
class Sweep:
    """The members that have finished."""

    grid: Grid
    members: Mapping[Key, Member] = field(default_factory=dict)
    # For each cell of the first run, η as a share of the longest step that is stable at the optimum; or NaN.
    instability: Array | None = None
    theory: Theory | None = None  # where all members share it

    @property
    def progress(self) -> float:
        return len(self.members) / (len(self.grid.cells) * len(self.grid.runs))

    def outcomes(self, position: int, measure: str) -> Array:
        """Return cells × (lowest, median, highest). NaN is not yet run, and infinity is without a value."""
        found = np.full((*self.grid.shape, 3), np.nan)
        for (run, cell), member in self.members.items():
            if run == position:
                found[cell] = member.spread(measure)
        return found


def _plain(scene: Scene) -> Scene:
    """Leave out what changes no member."""
    solvers = tuple(structs.replace(spec, label="", colour=None, draft=None) for spec in scene.solvers)
    outcome = "validation" if outcome_of(scene) == "validation" else "iterations"
    view = View(sweep=structs.replace(scene.view.sweep, over=swept(scene), outcome=outcome))
    return changed(structs.replace(scene, solvers=solvers, view=view, look=Look(), pin=None), "start.by_hand", False)


def sweep(
    scene: Scene, model: Model, optimum: Optimum, stopped: bool, previous: Sweep | None
) -> Iterator[Sweep | None]:
    """Yield ever more members. Those that an earlier call finished are kept."""
    grid = lay_out(scene, model, optimum)
    found = replace(previous, grid=grid) if previous and previous.grid.matches(grid) else Sweep(grid)
    yield found
    if stopped:
        return
    runner = _Runner(grid, model, optimum)
    members = dict(found.members)
    waiting = [(run, cell) for cell in grid.cells for run in grid.runs if (run, cell) not in members]
    if grid.keeps_model and found.instability is None:
        found = replace(found, theory=Theory.of(model.problem, optimum))
        yield from runner.predict(grid.cells)
        found = replace(found, instability=runner.instability)
    due = 0.0
    for finished in runner.run(waiting):
        if finished:
            members[finished[0]] = finished[1]
        is_due = len(members) > len(found.members) and perf_counter() > due
        if is_due:
            found, due = replace(found, members=dict(members)), perf_counter() + SHOW_EVERY
        yield found if is_due else None
    found = replace(found, members=members)
    yield found
    if found.instability is None:
        yield from runner.predict(grid.cells)
        yield replace(found, instability=runner.instability)


@dataclass(frozen=True, eq=False)
class _Setup:
    """All that a member needs but its solver."""

    model: Model
    start: Vector
    optimum: Optimum

    @cached_property
    def heldout(self) -> Any:
        return self.model.dataset.test and mean_loss(self.model, self.model.dataset.test)

    @cached_property
    def theory(self) -> Theory:
        return Theory.of(self.model.problem, self.optimum)


class _Runner:
    def __init__(self, grid: Grid, model: Model, optimum: Optimum) -> None:
        self.grid, self.instability = grid, np.full(grid.shape, np.nan)
        self._shared = _Setup(model, model.start(grid.scene.start, grid.scene.seed), optimum)
        keeps_data = not any(each.path.startswith(("data.", "model.holdout")) for each in grid.over)
        self._scheduler = Scheduler({derived.DATASET: model.dataset} if keeps_data else {})

    def _setup(self, scene: Scene) -> _Setup | str:
        """Return why, if this member cannot be fitted."""
        if self.grid.keeps_model:
            return self._shared
        wanted = derived.MODEL, derived.START, derived.UNCHECKED_OPTIMUM
        results = analyse(Request(scene, wanted, race=False), self._scheduler)
        if results.trouble:
            return str(results.trouble)
        return _Setup(results[derived.MODEL], results[derived.START], results[derived.UNCHECKED_OPTIMUM])

    def _plan(self, scene: Scene, position: int) -> Plan:
        plan = solving.plan(scene.solvers[position])
        limit = scene.view.sweep.limit
        return replace(plan, max_iter=min(limit, plan.solver.max_iter)) if limit and not plan.max_iter else plan

    def predict(self, cells: Sequence[Cell]) -> Iterator[None]:
        position = self.grid.runs[0]
        if solver_of(self.grid.scene.solvers[position]).recurrence is None or self.grid.validates:
            return
        for cell in cells:
            scene = self.grid.member_scene(position, cell)
            setup = self._setup(scene)
            if isinstance(setup, _Setup) and setup.theory.spectrum:
                rule = self._plan(scene, position).recurrence(setup.model.problem)
                if rule is None:
                    return
                self.instability[cell] = rule.eta * setup.theory.spectrum.largest / rule.stable_below
            yield None

    def run(self, keys: list[Key]) -> Iterator[tuple[Key, Member] | None]:
        """Run together those that can, and then the others one by one."""
        grid, problem, alone = self.grid, self._shared.model.problem, set(keys)
        for position in grid.runs if grid.keeps_model and not grid.validates else ():
            cells = [cell for run, cell in keys if run == position]
            stages = groupby(cells, stride_of if len(grid.shape) == 2 else lambda cell: 1)
            for stage in (list(cells) for _, cells in stages):
                plans = [self._plan(grid.member_scene(position, cell), position) for cell in stage]
                size = min(capacity(problem, plan) for plan in plans)
                if size > 1 and plans[0].recurrence(problem):
                    for first in range(0, len(stage), size):
                        yield from self._together(position, stage[first : first + size], plans[first : first + size])
                    alone -= {(position, cell) for cell in stage}
        wasted, faults = dict.fromkeys(grid.runs, 0.0), dict[int, str]()
        for position, cell in filter(alone.__contains__, keys):
            if wasted[position] > GIVE_UP_AFTER:
                yield (position, cell), Member(Outcome.NOT_RUN, fault=faults[position])
                continue
            began = perf_counter()
            for member in self._alone(position, cell):
                if member and member.fault and grid.scene.solvers[position].code:
                    wasted[position] += perf_counter() - began
                    faults[position] = member.fault
                yield ((position, cell), member) if member else None

    def _together(self, position: int, cells: list[Cell], plans: list[Plan]) -> Iterator[tuple[Key, Member] | None]:
        setup = self._shared
        rules = [rule for plan in plans if (rule := plan.recurrence(setup.model.problem))]
        for ended in run_together(setup.model.problem, setup.start, plans, rules):
            traced = len(self.grid.shape) == 1
            yield ended and ((position, cells[ended[0]]), Member.of(ended[1], setup.optimum, setup.heldout, traced))

    def _alone(self, position: int, cell: Cell) -> Iterator[Member | None]:
        scene = self.grid.member_scene(position, cell)
        setup, plan = self._setup(scene), self._plan(scene, position)
        if isinstance(setup, str):
            yield Member(Outcome.FAILED, fault=setup)
            return
        seeds: list[Member] = []
        for offset in range(repeat_count(scene.solvers[position])):
            seed = {"seed": int(plan.settings["seed"]) + offset} if offset else {}
            driver = Driver(setup.model.problem, setup.start, replace(plan, settings={**plan.settings, **seed}))
            while driver.ending is None:
                driver.advance()
                yield None
            seeds.append(Member.of(driver.run, setup.optimum, setup.heldout, traced=len(cell) == 1 and not offset))
        member = over_seeds(seeds)
        if self.grid.validates:
            member.outcomes["validation"] = [cross_validate(setup.model, scene.model)]
        yield member


# fmt: off
SWEEP = Derived[Sweep]("sweep", sweep, derived.scene(_plain), derived.MODEL, derived.UNCHECKED_OPTIMUM,
                       derived.request("sweep_stopped"), Previous())
# fmt: on
