"""A 128×128 loss surface, against evaluating every cell."""

import numpy as np

from logreg_gui.analysis.derived import LOSS_SURFACE
from logreg_gui.engine.surface import LOWEST_CONTOUR, likelihood_surface, penalty_surface
from logreg_gui.scene.sources import resampled
from tests.benchmarks.measure import fresh_seed, in_turn, row
from tests.scenes import analysed, sample


def compare(size):
    scene = sample("moons", size, model__features="poly")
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

    def plain():
        cells = plane.weights(np.stack(np.meshgrid(*frame.grid(128, 128)), axis=-1).reshape(-1, 2))
        signed = -problem.design * problem.targets
        losses = [np.logaddexp(0, some @ signed).sum(axis=1) for some in np.array_split(cells, max(size // 25, 128))]
        found["plain"] = (np.concatenate(losses) + cells**2 @ problem.penalty.l2 / 2).reshape(128, 128)

    times = in_turn(ours, plain, repeats=9 if size < 10_000 else 1)
    error, gap = np.abs(found["ours"] - found["plain"]), found["plain"] - found["plain"].min()
    lowest = LOWEST_CONTOUR * results[LOSS_SURFACE].heights.relief
    assert error.max() < 1e-3 * gap.max() and error[gap < 2 * lowest].max() < 0.05 * lowest
    return row(f"surface: {size:,} points (ms)", *times, "the plain float64 grid", 50)


def run():
    return map(compare, (200, 2_000, 20_000, 100_000))
