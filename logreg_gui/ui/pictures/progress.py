"""The solvers' progress: convergence."""

from dataclasses import dataclass
from math import ceil, floor

import numpy as np

from logreg_gui.analysis.derived import REPEATS
from logreg_gui.analysis.repeats import spread
from logreg_gui.analysis.results import Results
from logreg_gui.analysis.solving import clock
from logreg_gui.analysis.viewpoint import thinned
from logreg_gui.engine.arrays import Array, Vector
from logreg_gui.engine.driver import Run
from logreg_gui.engine.plane import Frame
from logreg_gui.limits import counted
from logreg_gui.ui.pictures.surface import waiting
from logreg_gui.ui.plotting.compound import band
from logreg_gui.ui.plotting.marks import DOTTED, Lines, Mark, Markers, Rule, Symbol
from logreg_gui.ui.plotting.picture import Axis, Key, Picture
from logreg_gui.ui.plotting.scales import LogFromZero
from logreg_gui.ui.plotting.ticks import log_axis, power_of_ten
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme
from logreg_gui.weak_cache import weak_cache

CURVES = {"gap": "Gap to best", "objective": "Objective", "gradient": "Gradient norm"}
CLOCKS = {"iteration": "Iterations", "passes": "Data passes", "seconds": "Compute time"}
CLOCK_LABELS = {"iteration": "iteration", "passes": "passes over the data", "seconds": "compute time (ms)"}
FLOOR = 1e-11  # below this, rounding decides


@dataclass(frozen=True)
class TimeAxis:
    """Linear, unless one run is so much longer that it would squash the others."""

    unit: str
    knee: float | None

    @classmethod
    def of(cls, runs: tuple[Run, ...], unit: str) -> "TimeAxis":
        ends = [float(clock(run, unit)[-1]) for run in runs if run.iterations] or [1.0]
        squashed = max(ends) > 25 * min(ends) or max(run.iterations for run in runs) > 2_000
        firsts = [float(clock(run, unit)[1]) for run in runs if run.iterations]
        return cls(unit, 10.0 ** floor(np.log10(min(firsts) or 1e-6)) if squashed else None)

    @property
    def factor(self) -> float:
        return 1000.0 if self.unit == "seconds" else 1.0

    def place(self, time: Array | float) -> Array:
        return np.multiply(time, self.factor) if self.knee is None else np.log10(1 + np.divide(time, self.knee))

    def time(self, place: float) -> float:
        return max(place / self.factor if self.knee is None else self.knee * (10 ** min(place, 20) - 1), 0.0)

    def axis(self, end: float) -> Axis:
        if self.knee is None:
            whole = (
                tuple((float(k), str(k)) for k in range(int(end) + 1)) if self.unit == "iteration" and end < 6 else None
            )
            return Axis(CLOCK_LABELS[self.unit], whole)
        first = round(np.log10(self.knee * self.factor))
        powers = range(first + 1, first + floor(end) + 1)
        ticks = ((float(self.place(10.0**k / self.factor)), power_of_ten(k)) for k in powers)
        return Axis(
            CLOCK_LABELS[self.unit] + ", log scale", ((0.0, "0"), *ticks), scale=LogFromZero(self.knee * self.factor)
        )


def _heights(results: Results, run: Run, curve: str, at: np.ndarray) -> Vector:
    if curve == "objective":
        return run.objective[at]
    assert results.optimum is not None
    values = run.gradient_norm[at] if curve == "gradient" else run.objective[at] - results.optimum.objective
    return np.log10(np.nan_to_num(values).clip(FLOOR))


def _curve(results: Results, chosen: str) -> str:
    """Where there is no optimum, there is no gap."""
    return "objective" if chosen == "gap" and (results.optimum is None or results.optimum.separation) else chosen


def _spread(results: Results, position: int, curve: str, time: TimeAxis) -> tuple[Vector, ...] | None:
    """Return the places along the axis, and the lowest, median and highest heights, of a run that is repeated."""
    found = results.get(REPEATS[position])
    if found is None or not results.is_fresh(REPEATS[position]):
        return None
    heights = [_heights(results, run, curve, np.arange(len(found.iterations))) for run in found.runs]
    return time.place(found.clock(time.unit)), *spread(heights)


@weak_cache(1)
def _chart(
    results: Results, curve: str, unit: str, theme: Theme
) -> tuple[Frame, tuple[Axis, Axis], list[Mark], list[Key]]:
    runs, time = results.runs, TimeAxis.of(results.runs, unit)
    drawn = [
        np.union1d(thinned(len(r.objective), 300), np.arange(0, r.iterations, r.iterations // 100 + 1)) for r in runs
    ]
    xs = [time.place(clock(run, unit)[at]) for run, at in zip(runs, drawn)]
    ys = [_heights(results, run, curve, at) for run, at in zip(runs, drawn)]
    keys, marks, lines, edges = list[Key](), list[Mark](), list(zip(xs, ys)), list(ys)
    seeds = set[int]()
    for k in range(len(runs)):
        if repeated := _spread(results, k, curve, time):
            x, lowest, median, highest = repeated
            lines[k] = x, median
            edges += lowest, highest
            marks.append(band(x, lowest, highest, theme.solvers[k], 0.2))
            seeds.add(len(results[REPEATS[k]].runs))
    if seeds:
        up_to = "up to " if len(seeds) > 1 else ""
        keys.append(Key(f"median and range of {up_to}{counted(max(seeds), 'seed')}", theme.muted))
    end, first = max(float(x[-1]) for x, _ in lines) or 1.0, float(ys[0][0])
    low, high = min(float(y.min()) for y in edges), max(float(y.max()) for y in edges)
    if curve == "objective":  # a diverging run leaves by the top, and does not flatten the others
        low = 0.0 if low < first / 2 else low
        high = max(min(high, 2.5 * first), low + 1e-6 * first, 1e-9)
        up = Axis("objective")
        if results.optimum and results.optimum.separation:
            norms = [np.hypot.reduce(run.weights[at], axis=1) for run, at in zip(runs, drawn)]
            largest = max(float(values.max()) for values in norms) or 1.0
            marks += (
                Lines(np.column_stack([x, low + n / largest * (high - low)]), c, 1.6, dash=DOTTED, name="‖w‖, rescaled")
                for x, n, c in zip(xs, norms, theme.solvers)
            )
            keys.append(Key(f"‖w‖, up to {largest:.3g}", theme.muted, DOTTED))
    else:
        low, high = floor(low), max(ceil(min(high, first + 4)), floor(low) + 2)
        up = log_axis("objective − optimum" if curve == "gap" else "gradient norm per row", low, high)
    for k in sorted(range(len(runs)), key=lambda k: k == results.scene.selected):
        width = 2.0 if len(xs[k]) < 200 else 1.5
        marks.append(Lines(np.column_stack(lines[k]), theme.solvers[k], width, name=results.names[k]))
    pad = (high - low) * 0.05
    return Frame(-0.03 * end, 1.04 * end, low - pad, high + pad), (time.axis(end), up), marks, keys


def convergence_picture(state: ViewState, width: float, height: float) -> Picture:
    if state.model is None or state.shown.optimum is None:
        return waiting(state, "The solvers' progress")
    results, theme, unit = state.shown, state.theme, state.scene.view.clock
    curve, time = _curve(results, state.scene.view.curve), TimeAxis.of(results.runs, unit)
    frame, axes, backdrop, keys = _chart(results, curve, unit, theme)
    heads = [
        (float(time.place(clock(run, unit)[k])), float(_heights(results, run, curve, np.array([k]))[0]))
        for run, k in zip(results.runs, state.iterations)
    ]
    for k, (x, _) in enumerate(heads):
        if repeated := _spread(results, k, curve, time):
            heads[k] = x, float(np.interp(x, repeated[0], repeated[2]))
    now = max(x for x, _ in heads)
    marks: list[Mark] = [Rule(now, theme.muted)]
    marks += (
        Markers(np.array(heads[k]), Symbol("o", 8, theme.solvers[k], theme.card), name=results.names[k])
        for k in state.back_to_front
    )
    if state.needs_legend:
        keys = [*map(Key, results.names, theme.solvers), *keys]
    return Picture(frame, axes, backdrop, marks, keys)
