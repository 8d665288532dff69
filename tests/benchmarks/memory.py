"""Resident memory, and the processor time of an idle window. Linux only."""

import tempfile
import time
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from logreg_gui.scene import edits
from tests.benchmarks.measure import row
from tests.benchmarks.screen import Screen
from tests.user import spin


def megabytes(field="VmRSS"):
    spin(0.3)
    [line] = (line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith(field))
    return int(line.split()[1]) * 1.024e-3


def write_large(path):
    from tests.benchmarks.load import write_csv

    write_csv(path, 1_000_000, inputs=10)


def move_a_point(screen, random=np.random.default_rng()):  # noqa: B008
    rows = random.integers(len(screen.user.scene.data.table), size=1)
    screen.session.edit("Move", lambda scene: edits.move_points(scene, rows, *random.normal(0, 0.02, 2)))


def run():
    screen = Screen()
    yield row("memory: the opening scene (MB)", megabytes(), 200, "200 MB", 1)
    spin(2)
    began = time.process_time()
    spin(3)
    idle = max(1000 * (time.process_time() - began), 0.01)
    yield row("memory: processor time in 3 idle seconds (ms)", idle, 10, "10 ms", 1)
    marks = []
    for count in range(3_001):
        move_a_point(screen)
        spin(0.004)
        if count in (1_000, 3_000):
            marks.append(megabytes())
    yield row("memory: after 2,000 more edits (MB)", marks[1], marks[0], "with undo first full", 0.97)
    with tempfile.TemporaryDirectory() as folder:
        writer = get_context("spawn").Process(target=write_large, args=(path := Path(folder) / "large.csv",))
        writer.start()
        writer.join()
        screen.open_table(path)
    assert len(screen.user.scene.data.table) == 1_000_000
    yield row("memory: 1,000,000 × 10 (MB)", megabytes(), 600, "600 MB", 1)
    for _ in range(50):
        move_a_point(screen)
        screen.user.settle()
    yield row("memory: the same after fifty edits (MB)", megabytes(), 600, "600 MB", 1)
    yield row("memory: the same, at its peak (MB)", megabytes("VmHWM"), 600, "600 MB", None)
