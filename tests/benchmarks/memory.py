"""Resident memory, and the processor time of an idle window. Linux only."""

import tempfile
import time
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from logreg_gui.data.reading import read_table
from logreg_gui.scene import edits, sources
from logreg_gui.scene.scene import SolverSpec
from tests.benchmarks.measure import row
from tests.benchmarks.screen import Screen
from tests.scenes import having
from tests.user import spin


def megabytes(field="VmRSS"):
    [line] = (line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith(field))
    return int(line.split()[1]) * 1.024e-3


def write_large(path):
    from tests.benchmarks.load import write_csv

    write_csv(path, 1_000_000, inputs=10)


def run():
    screen = Screen()
    yield row("memory: the opening scene (MB)", megabytes(), 300, "300 MB", 1)
    spin(2)
    began = time.process_time()
    spin(3)
    yield row(
        "memory: processor time in 3 idle seconds (ms)", max(1000 * (time.process_time() - began), 0.01), 10, "10 ms", 1
    )
    random, marks = np.random.default_rng(), []
    for count in range(11_001):
        screen.session.edit(
            "Move", lambda scene: edits.move_points(scene, random.integers(40, size=1), *random.normal(0, 0.02, 2))
        )
        spin(0.004)
        if count in (1_000, 11_000):
            marks.append(megabytes())
    yield row("memory: after 10,000 more edits (MB)", marks[1], marks[0], "with undo first full", 0.97)
    with tempfile.TemporaryDirectory() as folder:
        writer = get_context("spawn").Process(target=write_large, args=(path := Path(folder) / "large.csv",))
        writer.start()
        writer.join()
        data = sources.table_data(read_table(path), "large")
    screen.user.load(having(sources.with_table(screen.user.scene, data), solvers=(SolverSpec(),)))
    allowed = 300 + 3 * screen.user.results.model.problem.design.nbytes / 1e6
    yield row("memory: 1,000,000 rows × 10 inputs (MB)", megabytes(), allowed, "300 MB + 3 feature matrices", 1)
    yield row("memory: the same, at its peak (MB)", megabytes("VmHWM"), allowed, "300 MB + 3 feature matrices", None)
