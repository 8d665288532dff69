"""What one step of a solver was, taken from the solver's own state.

A run stores only its iterates, so that memory never grows as iterations × weights². The rest is replayed.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from logreg_gui.analysis.contours import ellipse, joined
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.solving import iteration_at
from logreg_gui.analysis.viewpoint import Viewpoint
from logreg_gui.checkpoint import CancelledError
from logreg_gui.engine.arrays import Matrix, Vector, norm, pseudo_power
from logreg_gui.engine.driver import Plan, Run, lockstep
from logreg_gui.engine.plane import Frame, Plane
from logreg_gui.engine.problem import Meter, Problem
from logreg_gui.engine.solvers.base import Solver, Step
from logreg_gui.engine.solvers.line_search import Search

PROFILE_POINTS = 41


class Replay:
    """Runs a solver again, up to any step. Going forward carries on; going back starts over."""

    def __init__(self, model: Model, start: Vector, plan: Plan) -> None:
        self.start, self.solver = start, plan.solver
        self._begin = partial(lockstep, replace(model.problem, meter=Meter()), start, plan)
        self._rewind()

    def _rewind(self) -> None:
        self._steps, self.iteration = self._begin(), 0
        self.steps: list[Step | None] = []
        self.companions: list[Vector] = []
        self.residuals: dict[str, list[float]] = {}

    def seek(self, iteration: int) -> Iterator[None]:
        if iteration < self.iteration:
            self._rewind()
        while self.iteration < iteration:
            try:
                stride = next(self._steps)
            except CancelledError:  # it has passed through the solver, which cannot go on
                self._rewind()
                raise
            if stride:
                self._take(*stride)
            yield

    def _take(self, weights: Vector, steps: list[Step | None]) -> None:
        self.steps = steps
        self.iteration += 1
        lead = next(step for step in steps if step)
        if lead.companion is not None:
            parts = zip(steps, np.split(weights, len(steps)))
            self.companions.append(
                np.concatenate([s.companion if s and s.companion is not None else w for s, w in parts])
            )
        for name in lead.residuals:
            self.residuals.setdefault(name, []).append(np.hypot.reduce([s.residuals[name] for s in steps if s]))


@dataclass(frozen=True, eq=False)
class Profile:
    """The objective along the line that the step searched."""

    lengths: Vector
    objective: Vector
    ceiling: Vector | None  # what the search would accept
    trials: Matrix  # rows of (length, objective)
    taken: tuple[float, float]
    condition: str
    length_name: str


@dataclass(frozen=True, eq=False)
class StepDetail:
    """Arrows, ellipses and paths are in the plane's coordinates."""

    iteration: int
    numbers: dict[str, float]
    profile: Profile
    part: str  # under one-vs-rest, the class whose numbers and search these are
    arrows: dict[str, tuple[Vector, Vector]]  # tail and head
    ellipses: dict[str, Matrix]
    batch: NDArray[np.int64] | None  # row ids
    companion: Matrix | None
    residuals: dict[str, Vector]
    solver: Solver


def step_at(run: Run, unit: str, position: float | None) -> int:
    """Return the step to describe at this point of the timeline, or 0 if there is none."""
    if position is not None:
        return min(max(iteration_at(run, unit, position), 1), run.iterations)
    # A converged run's very last steps are lost in rounding.
    telling = np.flatnonzero(np.abs(np.diff(run.objective)) > 1e-9 * run.objective[1:])
    return min(int(telling.max(initial=0)) + 1, run.iterations)


def step_ends(run: Run, iteration: int) -> Matrix:
    """Return the weights before and after a step."""
    return run.weights[max(iteration - 1, 0) : iteration + 1]


def describe_step(
    model: Model, replay: Replay, iteration: int, ends: Matrix, view: Viewpoint
) -> Iterator[StepDetail | None] | None:
    return _describe(model, replay, iteration, ends, view.plane, view.frame) if iteration else None


def _describe(
    model: Model, replay: Replay, iteration: int, ends: Matrix, plane: Plane, frame: Frame
) -> Iterator[StepDetail | None]:
    problem, (before, after) = model.problem, ends
    steps: list[Step | None] = [Step(part) for part in np.split(after, len(problem.parts))]
    if replay.solver.replayable:
        yield from replay.seek(iteration)
        steps = replay.steps
    origin = problem.at(before, hessian=True)
    assert origin.hessian is not None
    hessian, gradient = np.nan_to_num(origin.hessian).clip(-1e200, 1e200), problem.subgradient(origin)
    which, lead = next((k, step) for k, step in enumerate(steps) if step)
    numbers = {
        **lead.numbers,
        "step length": norm(after - before),
        "gradient norm": problem.gradient_norm(origin),
        "objective change": problem.at(after).objective - origin.objective,
        "condition number": condition_number(problem, hessian),
        **{name: values[-1] for name, values in replay.residuals.items()},
    }
    search = lead.search or _straight(problem.parts[which], np.split(before, len(steps))[which], lead.weights)
    yield StepDetail(
        iteration,
        numbers,
        _profile(search, _length_name(lead)),
        model.output_names[which] if model.one_vs_rest else "",
        _arrows(steps, plane, frame, before, after, gradient / problem.cases),
        _ellipses(steps, plane, frame, before, hessian),
        None if lead.batch is None else model.dataset.train.ids[problem.rows_of(lead.batch)],
        plane.project(np.vstack([replay.start, *replay.companions])) if replay.companions else None,
        {name: np.array(values) for name, values in replay.residuals.items()},
        replay.solver,
    )


def condition_number(problem: Problem, hessian: Matrix) -> float:
    """Softmax's flat directions change no prediction, and do not count."""
    free = (problem.penalty.l2[: problem.shape[1]] == 0).sum() * problem.likelihood.shift_invariant
    curvatures = np.linalg.eigvalsh(hessian)[free:]
    return float(curvatures[-1] / curvatures[0]) if curvatures[0] > 1e-16 * curvatures[-1] else np.inf


def _straight(problem: Problem, before: Vector, after: Vector) -> Search:
    condition = "No line search: the step is taken as it comes."
    return Search(
        problem,
        problem.at(before),
        lambda t: before + t * (after - before),
        condition,
        None,
        [],
        1.0,
        problem.at(after),
    )


def _length_name(step: Step) -> str:
    """A search's own variable is not the step's length in weights, so it goes by the solver's name for it."""
    if step.search is None:
        return "share of the step taken"
    names = (name for name, value in step.numbers.items() if value == step.search.length)
    return f"step size {next(names, '')}".strip()


def _profile(search: Search, length_name: str) -> Profile:
    assert search.found is not None
    trials = np.array(search.trials).reshape(-1, 2)
    reach = min(max(2.2 * search.length, 1.1 * trials[:, 0].max(initial=0)), 9 * search.length)
    lengths = np.linspace(0, reach, PROFILE_POINTS)
    path = [search.path(length) for length in lengths]
    objective = np.array([search.problem.at(weights).objective for weights in path])
    ceiling = None if search.sufficient is None else np.array([search.ceiling(weights) for weights in path])
    taken = search.length, search.found.objective
    return Profile(lengths, objective, ceiling, trials, taken, search.condition, length_name)


def _arrows(
    steps: list[Step | None], plane: Plane, frame: Frame, before: Vector, after: Vector, gradient: Vector
) -> dict[str, tuple[Vector, Vector]]:
    def whole(parts: list[Vector | None]) -> Vector:
        return plane.project(np.concatenate([np.zeros(len(before) // len(parts)) if p is None else p for p in parts]))

    tail, head, downhill = plane.project(before), plane.project(after), -plane.project(gradient)
    # A gradient has no length in the units of weights: draw it a little longer than the step, and long enough to see.
    scale = min(max(1.3 * norm(head - tail), frame.width / 7), frame.width / 2.5) / (norm(downhill) or 1.0)
    lead = next(step for step in steps if step)
    estimates = {name: -whole([step.gradients[name] if step else None for step in steps]) for name in lead.gradients}
    scale = min([scale, *(frame.width / 3 / (norm(estimate) or 1.0) for estimate in estimates.values())])
    arrows = {f"−{name}": (tail, tail + scale * way) for name, way in {"gradient": downhill, **estimates}.items()}
    end = tail
    for name in lead.arrows:
        begin = end
        end = begin + whole([step.arrows[name] if step else None for step in steps])
        arrows[name] = begin, end
    return arrows | {"step": (tail, head)}


def _ellipses(
    steps: list[Step | None], plane: Plane, frame: Frame, before: Vector, hessian: Matrix
) -> dict[str, Matrix]:
    """Like the contours, these are slices along the plane."""
    lead, count = next(step for step in steps if step), len(steps)
    if lead.curvature is None:
        return {}
    assumed, size = hessian.copy(), len(before) // count
    for k, step in enumerate(steps):
        if step and step.curvature:
            assumed[k * size : (k + 1) * size, k * size : (k + 1) * size] = np.nan_to_num(step.curvature())
    assumed, true = (plane.basis @ matrix @ plane.basis.T for matrix in (assumed, hessian))
    shape, here = pseudo_power(assumed, -1.0, cutoff=1e-14), plane.project(before)
    if lead.target is not None:
        parts = zip(steps, np.split(before, count))
        bottom = plane.project(np.concatenate([s.target if s and s.target is not None else w for s, w in parts]))
        radius = np.sqrt(max(float((here - bottom) @ assumed @ (here - bottom)), 0.0))
        return {lead.curvature_name: joined(ellipse(bottom, shape, radius * share) for share in (1, 2 / 3, 1 / 3))}
    true_shape = pseudo_power(true, -1.0, cutoff=1e-14)
    radius = frame.height / 5 / np.sqrt(np.trace(true_shape) or 1.0)
    return {"true Hessian": ellipse(here, true_shape, radius), lead.curvature_name: ellipse(here, shape, radius)}
