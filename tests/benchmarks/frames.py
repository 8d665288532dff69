"""The frame rate, on all cores and with the whole process held to one. Linux only."""

import os
from functools import partial
from itertools import count

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QTableView

from logreg_gui.scene.improvising import pin
from logreg_gui.scene.scene import SolverSpec
from logreg_gui.scene.sources import opening_scene
from tests.benchmarks.measure import correlated, fresh_seed, row
from tests.benchmarks.screen import Screen, circling, is_current
from tests.benchmarks.wide import with_classes
from tests.scenes import from_arrays, having, race_scene, sample
from tests.user import MIDDLE, scroll, spin

CORES = os.sched_getaffinity(0)


def hold_to(cores):
    for thread in os.listdir("/proc/self/task"):
        os.sched_setaffinity(int(thread), cores)


def rows(case, measure):
    """`measure` returns the frames a second, and the longest pause."""
    rate, pause = np.median([measure() for _ in range(5)], axis=0).tolist()
    yield row(f"frames: {case} (a second)", rate, 60, "60 frames a second", 0.95, higher_is_better=True)
    yield row(f"frames: {case}, longest pause (ms)", pause, 100, "100 ms", 1)
    hold_to({min(CORES)})
    rate = float(np.median([measure()[0] for _ in range(5)]))
    hold_to(CORES)
    yield row(f"frames: {case}, on one core (a second)", rate, 30, "30 frames a second", 1, higher_is_better=True)


def playback(screen):
    screen.session.play_from_start()
    return screen.rate()


def scrubbing(screen):
    slider, steps = screen.window.timeline.slider, count()
    screen.press(slider, slider.rect().center())
    measured = screen.rate(lambda: screen.move(slider, QPoint(100 + 3 * (next(steps) % 200), 8)))
    screen.release()
    return measured


def circle(screen, plot, *button):
    viewport, steps = plot.viewport(), count()
    screen.press(viewport, viewport.rect().center(), *button)
    measured = screen.rate(lambda: screen.move(viewport, viewport.rect().center() + circling(next(steps))))
    screen.release(*button)
    return measured


def panning(screen):
    return circle(screen, screen.user.map, MIDDLE)


def dragging(screen):
    """A frame counts only if it shows the converged fit of a newer position."""
    measured = screen.rate(screen.grab_point(), only_new_fits=True)
    screen.release()
    screen.session.undo()
    screen.user.settle()
    return measured


def during_a_long_run(screen, size, action):
    endless = SolverSpec("sgd", {"stepping": "fixed", "step": 0.1, "seed": fresh_seed()}, max_iter=100_000)
    scene = sample("moons", size, model__features="poly", solvers=(endless,))
    screen.until_painted(
        partial(screen.session.load, "", scene), lambda state: is_current(state) and state.results.whole
    )
    spin(0.1)
    measured = action(screen)
    assert not screen.user.results.run.ending, "the run must outlast the measurement"
    return measured


def scrolling(screen):
    [sheet] = (table for table in screen.window.findChildren(QTableView) if table.isVisible())
    turn = partial(scroll, sheet.viewport(), QPoint(50, 20), -20)
    return screen.rate(turn, every_paint=True)


def run():
    screen = Screen()
    for action in playback, scrubbing, panning:
        yield from rows(f"{action.__name__}, 100,000 points", partial(during_a_long_run, screen, 100_000, action))
    scenes = {
        "in the opening scene": opening_scene(),
        "in the race scene": race_scene(),
        "with a pinned scene": having(pin(race_scene()), model__strength=10.0),
    }
    for name, scene in scenes.items():
        screen.user.load(scene)
        yield from rows(f"dragging {name}", partial(dragging, screen))
    screen.user.load(having(race_scene(), view__model_3d=True, view__surface_3d=True))
    for name, plot in ("model", screen.user.map), ("loss surface", screen.user.surface):
        yield from rows(f"turning the 3-D {name}", partial(circle, screen, plot))
    slow = having(with_classes(sample("moons", 20_000), 10), model__features="rbf")
    screen.until_painted(partial(screen.session.load, "", slow), is_current)
    move = screen.grab_point()
    screen.rate(move)  # by then the fit is late, and is no longer waited for
    yield from rows("dragging ahead of a fit of 20,000 points, 10 classes, RBF", partial(screen.rate, move))
    screen.release()
    screen.user.load(from_arrays(*correlated(1_000_000, 5), look__sheet=True))
    yield from rows("scrolling a million rows", partial(scrolling, screen))
