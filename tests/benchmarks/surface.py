"""A 128×128 loss surface, against the quickest way that we know to evaluate every cell."""

import numpy as np

from logreg_gui.analysis.derived import LOSS_SURFACE
from logreg_gui.engine.surface import LOWEST_CONTOUR, likelihood_grid, likelihood_surface, penalty_surface
from logreg_gui.scene.sources import resampled
from tests.benchmarks.measure import fresh_seed, in_turn, row
from tests.scenes import analysed, sample


def compare(size, features):
    scene = sample("moons", size, model__features=features)
    results = analysed(resampled(scene, scene.data.sample, fresh_seed()))
    problem, plane, frame = (
        results.model.problem,
        results[LOSS_SURFACE].heights.plane,
        results[LOSS_SURFACE].heights.frame,
    )
    found = {}

    def ours():
        penalty = penalty_surface(problem, plane, frame)
        found["ours"] = likelihood_surface(problem, plane, frame, penalty) + penalty

    def exact():
        cells = likelihood_grid(problem, plane, *frame.grid(128, 128), precision=np.float32)
        found["exact"] = cells + penalty_surface(problem, plane, frame)

    times = in_turn(ours, exact, repeats=9 if size < 10_000 else 5)
    error, gap = np.abs(found["ours"] - found["exact"]), found["exact"] - found["exact"].min()
    lowest = LOWEST_CONTOUR * results[LOSS_SURFACE].heights.relief
    assert error.max() < 1e-3 * gap.max() and error[gap < 2 * lowest].max() < 0.05 * lowest
    return row(
        f"surface: {size:,} points, {features} (ms)",
        *times,
        "the exact grid, blocked and in float32",
        50 if size >= 2_000 else None,
    )


def run():
    return (compare(size, features) for features in ("linear", "poly") for size in (200, 2_000, 20_000, 100_000))
