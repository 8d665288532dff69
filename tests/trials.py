"""Trials that need real processes, and take too long for the test suite. Linux only.

python -m tests.trials [kills|closing|limits]
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from logreg_gui.scene import files
from tests.benchmarks.load import write_csv
from tests.display import virtual_display

SAVER = """
import itertools, sys
from pathlib import Path
from logreg_gui.scene import files
from tests.scenes import sample

for scene in itertools.cycle([sample(size=50_000), sample(size=60_000)]):
    files.save(Path(sys.argv[1]), scene)
    print(flush=True)
"""
CLOSER = """
import sys, time
from pathlib import Path
from PySide6.QtCore import QTimer
from logreg_gui.export.tables import write_table
from logreg_gui.scene.scene import SolverSpec
from logreg_gui.ui.window import launch
from tests.scenes import sample

work, folder = sys.argv[1], Path(sys.argv[2])
kernel, out = sample("moons", 1_500, model__features="rbf", model__penalty="none"), folder / "out.csv"
jobs = {
    "a fit": lambda w: w.session.set("", "model.features", "rbf"),
    "a separation check": lambda w: w.session.load("", kernel),
    "a load": lambda w: w.importer.open(folder / "large.csv"),
    "a table's export": lambda w: w.exporter.write_text(lambda path, fit: write_table(path, fit, "points"), out),
    "a GIF's export": lambda w: w.exporter.write_animation("all", folder / "out.gif"),
}

def greet(window, *arguments, **options):
    def close():
        assert window.documents.reading.busy or window.exporter.queue.busy or not window.session.feed.settled
        print(time.time(), flush=True)
        window.close()

    QTimer.singleShot(1500, lambda: (jobs[work](window), QTimer.singleShot(300, close)))

launch.Window.greet = greet
scene = sample("moons", 100_000, model__features="poly", solvers=(SolverSpec("bfgs"),))
launch.open_window(None, lambda progress: (scene, []))
"""


def kills(folder, count=50):
    path = folder / "work.logreg"
    for _ in range(count):
        with subprocess.Popen([sys.executable, "-c", SAVER, path], stdout=subprocess.PIPE) as saver:
            saver.stdout.readline()
            time.sleep(random.uniform(0, 0.06))
            saver.kill()
        assert len(files.load(path).data.table) in (50_000, 60_000)
    files.save(path, files.load(path))
    assert not list(folder.glob(".*.part"))
    print(f"{count} kills while saving: the file was whole every time")


def closing(folder):
    write_csv(folder / "large.csv", 2_000_000, inputs=8)
    with virtual_display(folder) as environment:
        for work in "a fit", "a separation check", "a load", "a table's export", "a GIF's export":
            command = [sys.executable, "-c", CLOSER, work, folder]
            closed = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True, timeout=60).stdout
            seconds = time.time() - float(closed)
            assert seconds < 1 or "export" in work  # an export is finished first
            assert not [*folder.glob("**/*.part"), *folder.glob("**/errors.log")]
            print(f"closed during {work}: exit 0 after {seconds:.2f} s, and no partial file")


def repeated(path, rows, inputs, classes=2, digits=3):
    """Write a table whose rows repeat after 20,000."""
    generator = np.random.default_rng(0)
    x = generator.normal(size=(min(rows, 20_000), inputs))
    lines = [",".join(f"{v:.{digits}f}" for v in row) + f",c{generator.integers(classes)}\n" for row in x.tolist()]
    with path.open("w") as file:
        print(*(f"x{j}" for j in range(inputs)), "class", sep=",", file=file)
        file.writelines(lines[k % len(lines)] for k in range(rows))
    return path


def limits(folder):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (4 * 2**30,) * 2)

    path = folder / "table.csv"
    # The limit's name, and the tables just under and just over it: rows, inputs, classes, digits.
    cases = {
        "10 classes": ((5_000, 2, 10), (5_000, 2, 11)),
        "2,000,000 rows": ((2_000_000, 3), (2_000_001, 3)),
        "2,000 weights": ((6_000, 1_999), (6_000, 2_000)),
        "100,000,000 cells": ((1_000_000, 99, 2, 1), (1_000_001, 99, 2, 1)),
        "500 MB": ((1_400_000, 19, 2, 15), (1_430_000, 19, 2, 15)),
    }
    for name, (under, over) in cases.items():
        for shape in under, over:
            size, began = repeated(path, *shape).stat().st_size, time.perf_counter()
            command = [sys.executable, "-m", "logreg_gui", "fit", path, "--json", "--target", "class"]
            done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
            said = json.loads(done.stdout)["status"] if done.returncode == 0 else done.stderr.strip()[-200:]
            side, seconds = "under" if shape is under else "over", time.perf_counter() - began
            print(f"{name}, {side} ({size / 1e6:.0f} MB): {said} in {seconds:.1f} s")
            assert said == "converged" if shape is under else done.returncode == 2 and name in said


if __name__ == "__main__":
    for trial in kills, closing, limits:
        if trial.__name__ in (sys.argv[1:] or [trial.__name__]):
            with tempfile.TemporaryDirectory() as scratch:
                trial(Path(scratch))
