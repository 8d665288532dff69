"""Sweeps: the first picture, the whole against a plain NumPy loop, and the frame rate while one fills in."""

from functools import partial
from statistics import median

import numpy as np

from logreg_gui.analysis.results import Request, fitted
from logreg_gui.analysis.sweep import SWEEP
from logreg_gui.scene.experiments import noise_floor
from logreg_gui.scene.scene import SolverSpec
from logreg_gui.scene.sources import opening_scene
from logreg_gui.scene.variables import sweeping
from logreg_gui.scene.view import Swept
from tests.benchmarks.frames import playback, rows
from tests.benchmarks.measure import in_turn, row
from tests.benchmarks.screen import Screen
from tests.scenes import having, sample


def plain_loop(problem, steps):
    x, y, ridge = problem.design.T, problem.targets[0] > 0, problem.penalty.l2
    for step in steps:
        w, objectives = np.zeros(3), []
        for _ in range(20_000):
            z = x @ w
            objectives.append(np.sum(np.logaddexp(0, z) - y * z) + ridge @ w**2 / 2)
            gradient = (x.T @ (1 / (1 + np.exp(-z)) - y) + ridge * w) / len(y)
            if np.linalg.norm(gradient) <= 1e-7:
                break
            w = w - step * gradient


def has_members(state):
    sweep = state.results and state.results.get(SWEEP)
    return bool(sweep and sweep.members)


def run():
    for name, chosen in ("past the edge", Swept("step")), ("all stable", Swept("step", 0.1, 8)):
        request = Request(sweeping(opening_scene(), chosen), (SWEEP,), race=False)
        results = fitted(request)
        problem, steps = results.model.problem, results[SWEEP].grid.values[0]
        ours, plain = in_turn(lambda r=request: fitted(r), lambda p=problem, s=steps: plain_loop(p, s), repeats=5)
        yield row(f"sweep: 25 steps, {name} (ms)", ours, plain, "a NumPy loop", 1)
    screen = Screen()
    session = screen.session
    firsts = []
    for _ in range(5):
        screen.user.load(opening_scene())
        begin = partial(session.edit, "", lambda scene: sweeping(scene, Swept("step")))
        firsts.append(screen.until_painted(begin, has_members))
    yield row("sweep: first picture (ms)", median(firsts), 100, "100 ms", 1)
    endless = SolverSpec("momentum", tolerance=0.0, max_iter=50_000)
    scenes = {
        "a fan fills in": sweeping(sample(solvers=(SolverSpec("gd"),), model__features="rbf"), Swept("step")),
        "a noisy fan fills in": having(noise_floor(opening_scene()), view__sweep__over=(Swept("batch"),)),
        "a map fills in": sweeping(
            sample(solvers=(endless,), solvers__0__max_iter=3_000), Swept("step"), Swept("beta")
        ),
    }

    def while_it_fills(scene):
        screen.user.load(opening_scene())
        screen.until_painted(partial(session.load, "", scene), has_members)
        return playback(screen)

    for name, scene in scenes.items():
        yield from rows(f"playback while {name}", partial(while_it_fills, scene))
