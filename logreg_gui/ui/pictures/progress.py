"""The solvers' progress: convergence, and the inside of one step."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil, floor

import numpy as np

from logreg_gui.analysis.derived import STEP
from logreg_gui.analysis.results import Results
from logreg_gui.analysis.solving import clock
from logreg_gui.analysis.step_detail import StepDetail
from logreg_gui.analysis.viewpoint import thinned
from logreg_gui.engine.arrays import Array, Vector
from logreg_gui.engine.driver import Run
from logreg_gui.engine.plane import Frame
from logreg_gui.ui.pictures.surface import waiting
from logreg_gui.ui.plotting.marks import DASHED, DOTTED, Lines, Mark, Markers, Symbol, Text, line
from logreg_gui.ui.plotting.picture import Axis, Key, Picture, message
from logreg_gui.ui.plotting.ticks import log_axis, power_of_ten
from logreg_gui.ui.state.view_state import ViewState, solver_names
from logreg_gui.ui.theme import Theme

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
        return Axis(CLOCK_LABELS[self.unit] + ", log scale", ((0.0, "0"), *ticks))


def _heights(results: Results, run: Run, curve: str, at: np.ndarray) -> Vector:
    if curve == "objective":
        return run.objective[at]
    assert results.optimum is not None
    values = run.gradient_norm[at] if curve == "gradient" else run.objective[at] - results.optimum.objective
    return np.log10(np.nan_to_num(values).clip(FLOOR))


def _curve(results: Results, chosen: str) -> str:
    """Where there is no optimum, there is no gap."""
    return "objective" if chosen == "gap" and (results.optimum is None or results.optimum.separation) else chosen


@lru_cache(1)
def _chart(
    results: Results, curve: str, unit: str, theme: Theme
) -> tuple[Frame, tuple[Axis, Axis], list[Mark], list[Key]]:
    runs, time = results.runs, TimeAxis.of(results.runs, unit)
    drawn = [
        np.union1d(thinned(len(r.objective), 300), np.arange(0, r.iterations, r.iterations // 100 + 1)) for r in runs
    ]
    xs = [time.place(clock(run, unit)[at]) for run, at in zip(runs, drawn)]
    ys = [_heights(results, run, curve, at) for run, at in zip(runs, drawn)]
    end, first = max(float(x[-1]) for x in xs) or 1.0, float(ys[0][0])
    low, high = min(float(y.min()) for y in ys), max(float(y.max()) for y in ys)
    keys, marks = list[Key](), list[Mark]()
    if curve == "objective":  # a diverging run leaves by the top, and does not flatten the others
        low = 0.0 if low < first / 2 else low
        high = max(min(high, 2.5 * first), low + 1e-6 * first, 1e-9)
        up = Axis("objective")
        if results.optimum and results.optimum.separation:
            norms = [np.hypot.reduce(run.weights[at], axis=1) for run, at in zip(runs, drawn)]
            largest = max(float(values.max()) for values in norms) or 1.0
            marks += (
                Lines(np.column_stack([x, low + n / largest * (high - low)]), c, 1.6, dash=DOTTED)
                for x, n, c in zip(xs, norms, theme.solvers)
            )
            keys.append(Key(f"‖w‖, up to {largest:.3g}", theme.muted, DOTTED))
    else:
        low, high = floor(low), max(ceil(min(high, first + 4)), floor(low) + 2)
        up = log_axis("objective − optimum" if curve == "gap" else "gradient norm per row", low, high)
    for k in sorted(range(len(runs)), key=lambda k: k == results.scene.selected):
        marks.append(Lines(np.column_stack([xs[k], ys[k]]), theme.solvers[k], 2.0 if len(xs[k]) < 200 else 1.5))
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
    now = max(x for x, _ in heads)
    marks: list[Mark] = [Lines(line((now, frame.bottom), (now, frame.top)), theme.muted, 1, dash=DASHED)]
    marks += (Markers(np.array(heads[k]), Symbol("o", 8, theme.solvers[k], theme.card)) for k in state.back_to_front)
    if state.for_export or state.theme.scale > 1:  # the list of solvers is not in view
        keys = [*map(Key, solver_names(results.scene), theme.solvers), *keys]
    return Picture(frame, axes, backdrop, marks, keys, (1, 0.5 if curve == "objective" else 1))


def step_picture(state: ViewState, width: float, height: float) -> Picture:
    if state.model is None:
        return waiting(state, "A solver's step")
    inside, theme = state.shown.get(STEP), state.theme
    if inside is None:
        return message("" if state.shown.run.iterations else "The solver has taken no step.", theme)
    if inside.residuals:
        return _residuals(inside, theme)
    profile, colour = inside.profile, theme.solvers[state.selected]
    first, finite = profile.objective[0], profile.objective[np.isfinite(profile.objective)]
    # Changes, so that the last tiny steps can be read too.
    low, (length, reached) = finite.min() - first, profile.taken
    scale = max(-low, abs(reached - first), 1e-14 * abs(first), 1e-300)
    if scale < 1e-12 * abs(first):
        return message("This step changes the objective by no more than rounding does.", theme)
    high = max(min(finite.max() - first, 1.5 * scale), 0.25 * scale)
    frame = Frame(
        -0.03 * profile.lengths[-1], 1.03 * profile.lengths[-1], min(low, 0) - 0.15 * scale, high + 0.1 * scale
    )
    marks: list[Mark] = [Lines(np.column_stack([profile.lengths, profile.objective - first]), colour, 2)]
    if profile.ceiling is not None:
        marks.append(
            Lines(np.column_stack([profile.lengths, profile.ceiling - first]), theme.second_rival, 1.6, dash=DASHED)
        )
    rejected = profile.trials[profile.trials[:, 0] != length] - (0, first)
    rejected = np.minimum(np.nan_to_num(rejected, nan=np.inf), (profile.lengths[-1], high))
    cross, dot = Symbol("x", 10, theme.classes[1]), Symbol("o", 10, colour, theme.card)
    marks += Markers(rejected, cross), Markers(np.array([length, reached - first]), dot)
    marks.append(Text((length, reached - first), "taken", theme.ink, (0.5, 1.25), size=11))
    marks += (Text(place, "tried", theme.classes[1], (1.1, 0.5), size=11) for place in rejected[:1])
    return Picture(
        frame,
        (Axis("length along the search line"), Axis("change", _round_ticks(frame))),
        (),
        marks,
        caption=profile.condition,
    )


def _round_ticks(frame: Frame) -> tuple[tuple[float, str], ...]:
    """Explicit ticks get the room that they need, and tiny changes need much."""
    values = {0.0, *(float(f"{0.7 * edge:.1g}") for edge in (frame.bottom, frame.top) if abs(edge) > frame.height / 4)}
    return tuple((value, f"{value:g}".replace("-", "−")) for value in sorted(values))


def _residuals(inside: StepDetail, theme: Theme) -> Picture:
    drawn = thinned(inside.iteration)
    curves = [
        np.column_stack([drawn + 1, np.log10(np.nan_to_num(v[drawn]).clip(FLOOR))]) for v in inside.residuals.values()
    ]
    low, high = floor(min(c[:, 1].min() for c in curves)), ceil(max(c[:, 1].max() for c in curves))
    colours = theme.rival, theme.second_rival
    marks: list[Mark] = [Lines(curve, colour, 2) for curve, colour in zip(curves, colours)]
    marks += (Markers(curve[-1], Symbol("o", 8, colour, theme.card)) for curve, colour in zip(curves, colours))
    frame = Frame(0, max(inside.iteration, 8) * 1.04, low - 1, high + 1)
    axes = Axis("iteration"), log_axis("residual", low - 1, high + 1, most=4)
    caption = "Primal: how far w is from z. Dual: how far z moved, times ρ."
    return Picture(frame, axes, marks, (), list(map(Key, inside.residuals, colours)), caption=caption)
