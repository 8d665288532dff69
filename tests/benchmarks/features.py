"""Each kind of analysis through the API, the command line and the window, at a usual size and at ten times it."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

import logreg_gui as lr
from logreg_gui.options.listing import OPTIONS, from_keywords
from logreg_gui.options.scenes import open_scene
from logreg_gui.scene import files
from logreg_gui.scene.lesson import Lesson
from logreg_gui.scene.sources import opening_scene
from logreg_gui.ui.teaching.player import shipped_lessons
from tests.benchmarks.measure import correlated, row, timed
from tests.benchmarks.screen import Screen
from tests.scenes import having, sample

USUAL = 2_000  # rows
GROWTH = 12  # the most that ten times the size may cost, in times the time
# Each kind's inputs, and its options. All include their profile intervals and tests.
KINDS = {
    "profile intervals": (6, {}),
    "counts": (6, {"counts": "n"}),
    "terms": (3, {"terms": ["x0", "x0^2", "x1", "x2", "x1:x2"]}),
    "Firth": (6, {"penalty": "firth"}),
    "30 inputs": (30, {}),
}


def write_table(path, rows, inputs, counted):
    x, y = correlated(rows, inputs)
    frame = pd.DataFrame(x.round(4)).add_prefix("x").assign(y=y)
    frame.assign(**{"n": np.arange(rows) % 40 + 1} if counted else {}).to_csv(path, index=False)


def command(*words):
    subprocess.run([sys.executable, "-m", "logreg_gui", *map(str, words)], check=True, capture_output=True)


def by_api(screen, path, options):
    return timed(lambda: str(lr.fit(path, **options)))


def by_command(screen, path, options):
    words = [word for name, value in options.items() for word in (OPTIONS[name].flag, *np.atleast_1d(value))]
    return timed(partial(command, "fit", path, *words))


def by_window(screen, path, options):
    chosen = from_keywords(options)
    chosen.file = path
    return until_settled(screen, having(open_scene(chosen)[0], look__tab="coefficients"))


def until_settled(screen, scene):
    screen.user.load(opening_scene())
    load = partial(screen.session.load, "", scene)
    return screen.until_painted(load, lambda state: state.results.settled and state.results.scene.data is scene.data)


def growth(case, measure):
    usual, large = (median(measure(times) for _ in range(5)) for times in (1, 10))
    return row(f"features: {case}, ten times the size (ms)", large, usual, "the usual size", 1 / GROWTH)


def run():
    screen = Screen()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for kind, (inputs, options) in KINDS.items():
            for times in 1, 10:
                write_table(folder / f"{times}.csv", times * USUAL, inputs, "counts" in options)
            for way, measure in ("API", by_api), ("command line", by_command), ("window", by_window):
                yield growth(
                    f"{kind}, {way}", lambda times, m=measure, o=options: m(screen, folder / f"{times}.csv", o)
                )
        draws = partial(sample, "moons", model__features="poly", view__draw_again=True)
        yield growth("200 draws, window", lambda times: until_settled(screen, draws(times * 200)))
        slides = files.load(shipped_lessons()[1]).slides[:2]
        for times in 1, 10:
            files.save(folder / f"{times}.lesson", Lesson("Handout", times * slides))
        handout = partial(command, "render", "-o", folder / "handout.pdf")
        yield growth("a handout, command line", lambda times: timed(partial(handout, folder / f"{times}.lesson")))
