"""Every feature, through the window and the command line, small and large. There is no peer, only a budget."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from logreg_gui.analysis.derived import LOSS_SURFACE
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.scene import edits, files, recovery
from logreg_gui.scene.document import Document
from logreg_gui.scene.scene import SolverSpec
from logreg_gui.ui.teaching.player import shipped_lessons
from tests.benchmarks.load import write_csv
from tests.benchmarks.measure import fresh_seed, row, timed
from tests.benchmarks.screen import Screen, is_current
from tests.scenes import having, sample
from tests.user import spin

SETTINGS = {
    **{solver.label: {"solvers": (SolverSpec(name),)} for name, solver in SOLVERS.items()},
    "six solvers": {"solvers": tuple(map(SolverSpec, list(SOLVERS)[:6]))},
    "degree 10": {"model__settings": {"degree": 10}},
    "degree 10, no penalty": {"model__settings": {"degree": 10}, "model__penalty": "none"},
    "degree 10, L1": {"model__settings": {"degree": 10}, "model__penalty": "l1"},
    "RBF": {"model__features": "rbf"},
    "RBF, L1": {"model__features": "rbf", "model__penalty": "l1"},
    "RBF, no penalty": {"model__features": "rbf", "model__penalty": "none"},
    "Fourier, 500 waves": {"model__features": "fourier", "model__settings": {"waves": 500}},
    "probit": {"model__link": "probit"},
    "cloglog": {"model__link": "cloglog"},
    "this step": {"look__tab": "step", "solvers": (SolverSpec("bfgs"),)},
    "3-D": {"view__model_3d": True, "view__surface_3d": True},
    "Laplace": {"view__bayes": "montecarlo"},
    "rivals": {"view__svm": True, "view__naive_bayes": "separate", "look__tab": "quality"},
    "coefficients": {"model__penalty": "none", "look__tab": "coefficients"},
    "λ path": {"look__tab": "sweep"},
}


def with_classes(scene, count):
    for _ in range(count - 2):
        scene = edits.add_class(scene)
    x, y = (scene.data.table[name].values for name in scene.axes)
    sectors = ((np.arctan2(y, x) / (2 * np.pi) * count + np.arange(len(x)) % 3 / 3) % count).astype(int)
    for label in range(count):
        scene = edits.relabel_points(scene, sectors == label, label)
    return scene


def scenes(size):
    base = sample("moons", size, model__features="poly", seed=fresh_seed())
    yield from ((name, having(base, **changes)) for name, changes in SETTINGS.items())
    yield from ((f"{count} classes", with_classes(base, count)) for count in (3, 10))
    yield "10 classes, one-vs-rest", having(with_classes(base, 10), model__multiclass="ovr")
    yield "10 classes, RBF", having(with_classes(base, 10), model__features="rbf")


def surface_follows(state):
    return is_current(state) and state.results.is_fresh(LOSS_SURFACE)


def window(screen, folder):
    session, user = screen.session, screen.user
    for size, wanted, what, target in (500, surface_follows, "surface", 1), (20_000, is_current, "boundary", None):
        for name, scene in scenes(size):
            screen.until_painted(partial(session.load, "", scene), wanted)
            move = screen.grab_point()
            lag = median(screen.until_painted(move, wanted) for _ in range(5))
            screen.release()
            yield row(f"wide: {what} follows, {size:,} points, {name} (ms)", lag, 100, "100 ms", target)
    for size in 500, 100_000:
        user.load(sample("moons", size, model__features="poly"))
        user.load(edits.clear(user.scene))
        yield row(
            f"wide: undo, {size:,} points (ms)", screen.until_painted(session.undo, is_current), 100, "100 ms", None
        )
        user.settle()
        exporter, documents = screen.window.exporter, screen.window.documents
        documents.current.path, documents.current.stamp = folder / f"{size}.logreg", None
        jobs = {
            "save": documents.save,
            "autosave": partial(recovery.write, folder / "entry", documents.current),
            "export PNG": partial(exporter.write_image, "all", folder / "a.png"),
            "export PDF": partial(exporter.write_image, "all", folder / "a.pdf"),
            "export GIF": partial(exporter.write_animation, "all", folder / "a.gif"),
            "λ path": partial(session.set, "", "look.tab", "sweep"),
        }
        for name, job in jobs.items():
            yield row(
                f"wide: {name}, {size:,} points (ms)",
                timed(lambda job=job: (job(), user.settle())),
                500,
                "500 ms",
                None,
            )
    tour, lags = files.load(shipped_lessons()[0]), []
    for index in (k for k, slide in enumerate(tour.slides) if not slide.text_only):
        lags.append(screen.until_painted(partial(screen.window.player.begin, Document.new(tour), index), is_current))
        spin(0.1)
    yield row("wide: changing slides (ms)", median(lags), 100, "100 ms", None)


def command_line(folder):
    times = {}
    for rows in 200, 100_000, 1_000_000:
        write_csv(path := folder / "table.csv", rows)
        for options in (
            "--json",
            "",
            "--json --penalty l1",
            "--json --features poly --degree 2",
            "--json --solver lbfgs",
        ):
            command = [sys.executable, "-m", "logreg_gui", "fit", path, *options.split()]
            times[rows, options] = timed(partial(subprocess.run, command, check=True, capture_output=True))
            yield row(f"wide: fit {options}, {rows:,} rows (ms)", times[rows, options], 1000, "1 s", None)
    yield row(
        "wide: ten times the rows, in times the time", times[1_000_000, ""] / times[100_000, ""], 12, "12 times", 1
    )


def run():
    with tempfile.TemporaryDirectory() as folder:
        yield from command_line(Path(folder))
        yield from window(Screen(), Path(folder))
