"""What the stochastic solvers share: seeded batches and a step that decays."""

from collections.abc import Iterator

import numpy as np

from logreg_gui.engine.arrays import Indices
from logreg_gui.engine.setting import Setting
from logreg_gui.engine.solvers.base import stepping

BATCH = Setting("batch", "Batch", 32, "Rows for each step. Fewer are cheaper and noisier.", low=1, high=4096, log=True)
SCHEDULE = stepping("auto", auto="Automatic, decaying", decaying="Decaying from η", fixed="Constant η")


def batches(rows: int, size: int, seed: int) -> Iterator[Indices]:
    """Deal the shuffled rows into batches of nearly one size, again and again."""
    random = np.random.default_rng(seed)
    count = -(-rows // size)
    while True:
        order = random.permutation(rows)
        for k in range(count):
            yield order[k * rows // count : (k + 1) * rows // count]


def decay(stepping: str, iteration: int, budget: int) -> float:
    """At a constant step the noise never dies, so the step falls to zero at the iteration limit."""
    return 1.0 if stepping == "fixed" else 1 - iteration / budget
