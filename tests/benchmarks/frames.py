"""The frame rate, while a long run computes."""

from itertools import count

from PySide6.QtCore import QPoint

from logreg_gui.scene.improvising import pin, with_pin_beside
from logreg_gui.scene.scene import SolverSpec
from logreg_gui.scene.sources import opening_scene
from tests.benchmarks.measure import fresh_seed, row
from tests.benchmarks.screen import Screen, circling, is_current
from tests.scenes import having, race_scene, sample
from tests.user import MIDDLE, spin


def rows(case, measured, wanted=60, share=0.95):
    rate, pause = measured
    yield row(f"frames: {case} (a second)", rate, wanted, f"{wanted} frames a second", share, higher_is_better=True)
    yield row(f"frames: {case}, longest pause (ms)", pause, 100, "100 ms", 1)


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


def run():
    screen = Screen()
    for size in 200, 100_000:
        for action in playback, scrubbing, panning:
            endless = SolverSpec("sgd", {"stepping": "fixed", "step": 0.1}, max_iter=100_000)
            scene = sample("moons", size, model__features="poly", solvers=(endless,), seed=fresh_seed())
            screen.until_painted(
                lambda scene=scene: screen.session.load("", scene), lambda m: is_current(m) and m.results.whole
            )
            spin(0.1)
            yield from rows(f"{action.__name__}, {size:,} points", action(screen))
            assert not screen.user.results.run.ending, "the run must outlast the measurement"
    pinned = pin(opening_scene())
    for name, scene, wanted, share in (
        ("opening", opening_scene(), 60, 0.95),
        ("pinned", pinned, 60, 0.95),
        ("side-by-side", with_pin_beside(pinned, True), 60, 0.95),
        ("race", race_scene(), 30, 1),
    ):
        screen.user.load(scene)
        yield from rows(
            f"dragging in the {name} scene", screen.rate(screen.grab_point(), only_new_fits=True), wanted, share
        )
        screen.release()
    screen.user.load(having(race_scene(), view__model_3d=True, view__surface_3d=True))
    for name, plot in ("model", screen.user.map), ("loss surface", screen.user.surface):
        yield from rows(f"turning the 3-D {name}", circle(screen, plot), 30, 1)
