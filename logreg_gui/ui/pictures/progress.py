"""The Convergence plot: one quantity along every run, with what theory predicts."""

from dataclasses import dataclass, field
from math import log10

import numpy as np

from logreg_gui.analysis.derived import MEASURES, RATES, THEORY
from logreg_gui.analysis.measures import GAP_RESOLUTION, QUANTITIES, Measures, Rates, Series, envelope, shown_weights
from logreg_gui.analysis.repeats import spread
from logreg_gui.analysis.results import Results
from logreg_gui.analysis.solving import clock
from logreg_gui.analysis.viewpoint import thinned
from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.engine.plane import Frame
from logreg_gui.engine.spectrum import Theory
from logreg_gui.limits import counted
from logreg_gui.scene.paths import changed
from logreg_gui.scene.view import View
from logreg_gui.ui.pictures.measuring import Ruler, is_noisy
from logreg_gui.ui.pictures.surface import star_symbol
from logreg_gui.ui.pictures.waiting import waiting
from logreg_gui.ui.plotting.compound import band
from logreg_gui.ui.plotting.marks import DASHED, DOTTED, Lines, Mark, Markers, Rule, Symbol, Text
from logreg_gui.ui.plotting.picture import Key, Picture, message
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme
from logreg_gui.weak_cache import weak_cache

COLUMNS = 800
BESIDE = 0.5  # decades between a run and the line of its predicted rate


@dataclass
class Curves:
    """What stays while the timeline moves."""

    across: Ruler
    up: Ruler
    frame: Frame = field(init=False)
    marks: list[Mark] = field(default_factory=list)
    keys: list[Key] = field(default_factory=list)
    followed: list[tuple[int, Matrix, str]] = field(default_factory=list)  # a run, its places and their colour
    extent: list[Matrix] = field(default_factory=list)  # places to keep in view


def convergence_picture(state: ViewState, width: float, height: float) -> Picture:
    if state.model is None or (measures := state.shown.get(MEASURES)) is None:
        return waiting(state, "The solvers' progress")
    results, theme, view = state.shown, state.theme, state.scene.view
    if measures.gauge.obstacle:
        return message(measures.gauge.obstacle, theme)
    curves = _curves(results, view.clock, view.log_clock, is_log(view, measures.gauge.name), theme)
    times = curves.across.place([clock(run, view.clock)[k] for run, k in zip(results.runs, state.iterations)])
    marks: list[Mark] = []
    if state.position is not None and np.isfinite(times).any():
        marks.append(Rule(float(np.nanmax(times)), theme.muted))
    for position, places, colour in curves.followed:
        if position < len(times) and places[0, 0] <= times[position]:
            x = min(times[position], places[-1, 0])
            marks.append(Markers(np.array([x, np.interp(x, *places.T)]), Symbol("o", 8, colour, theme.card)))
    keys = curves.keys
    if state.needs_legend and not measures.gauge.quantity.many:
        keys = [*map(Key, results.names, theme.solvers), *keys]
    frame = curves.frame
    axes = curves.across.axis(*frame[:2]), curves.up.axis(*frame[2:], grid=curves.up.log)
    return Picture(frame, axes, curves.marks, marks, keys, caption=_caption(state, measures))


def is_log(view: View, quantity: str) -> bool:
    return QUANTITIES[quantity].log if view.log_curve is None else view.log_curve


@weak_cache(2)  # the live Scene's and the pin's
def _curves(results: Results, unit: str, log_clock: bool, log_curve: bool, theme: Theme) -> Curves:
    state, measures = ViewState(changed(results.scene, "view.clock", unit), results, theme), results[MEASURES]
    name, quantity = measures.gauge.name, measures.gauge.quantity
    curves = Curves(Ruler.of_clock(unit, log_clock), Ruler(quantity.label, log_curve))
    rates, theory = state.shown.get(RATES) or (), state.shown.get(THEORY)
    for position in filter(measures.series.__contains__, state.back_to_front):
        series = measures.series[position]
        if quantity.many:
            _add_lines(curves, state, position, series, _line_names(state, name, series.values.shape[1]))
            continue
        _add_run(curves, state, position, series)
        if name == "heldout":
            _add_early_stop(curves, state, position, series)
        if position < len(rates) and rates[position].predicted:
            _add_prediction(curves, state, position, series, rates[position], measures)
    if name == "spectrum" and theory:
        _add_limits(curves, state, theory)
    seeds = {len(each.seeds) for each in measures.series.values() if each.seeds is not None}
    if seeds:
        up_to = "up to " if len(seeds) > 1 else ""
        curves.keys.append(Key(f"median and range of {up_to}{counted(max(seeds), 'seed')}", theme.muted))
    curves.keys = list(dict.fromkeys(curves.keys))
    curves.frame = _frame(curves, measures)
    return curves


def _places(curves: Curves, times: Vector, values: Vector) -> Matrix:
    places = np.column_stack([curves.across.place(times), curves.up.place(values)])
    places = places[np.isfinite(places[:, 0])]
    kept = envelope(places[:, 0], places[:, 1], COLUMNS)
    if not is_noisy(places[kept, 1]):  # a smooth line needs few points, and is drawn thick, which is slow
        kept = envelope(places[:, 0], places[:, 1], COLUMNS // 10)
    kept = np.union1d(kept, thinned(len(places), 160))  # whoever zooms in on the start finds it whole
    return places[kept]


def _follow(curves: Curves, position: int, places: Matrix, colour: str, name: str) -> None:
    known = places[np.isfinite(places[:, 1])]
    noisy = is_noisy(places[:, 1])
    curves.marks.append(Lines(places, colour, 1 if noisy else 2, 0.6 if noisy else 1, name=name))
    if len(known) <= 40:
        curves.marks.append(Markers(known, Symbol("o", 4.5, colour), name=name))
    if len(known):
        curves.followed.append((position, known, colour))
    curves.extent.append(known)


def _add_run(curves: Curves, state: ViewState, position: int, series: Series) -> None:
    colour, unit = state.theme.solvers[position], state.scene.view.clock
    times, values = clock(series.run, unit)[series.at], series.values[:, 0]
    if series.repeats and series.seeds is not None:
        times = series.repeats.clock(unit)
        lowest, values, highest = spread(list(series.seeds))
        area = band(curves.across.place(times), curves.up.place(lowest), curves.up.place(highest), colour, 0.2)
        curves.marks.append(area)
        curves.extent.append(area.outline)
    _follow(curves, position, _places(curves, times, values), colour, state.shown.names[position])


def _line_names(state: ViewState, name: str, count: int) -> list[str]:
    if name == "weights" and state.model and state.shown.optimum:
        return [state.model.weight_names[j] for j in shown_weights(state.shown.optimum)]
    names = {0: "smallest", count - 1: "largest"}
    return [names.get(k, "") for k in range(count)]


def _add_lines(curves: Curves, state: ViewState, position: int, series: Series, names: list[str]) -> None:
    times, theme = clock(series.run, state.scene.view.clock)[series.at], state.theme
    for k, (values, name) in enumerate(zip(series.values.T, names)):
        colour = theme.classes[k % len(theme.classes)] if name else theme.muted
        _follow(curves, position, _places(curves, times, values), colour, name)
        if name and len(curves.keys) < 6:
            curves.keys.append(Key(name, colour))


def _add_early_stop(curves: Curves, state: ViewState, position: int, series: Series) -> None:
    theme, times = state.theme, clock(series.run, state.scene.view.clock)[series.at]
    training = _places(curves, times, series.values[:, 1])
    curves.marks.append(Lines(training, theme.solvers[position], 1.5, dash=DOTTED, name="training rows"))
    curves.extent.append(training)
    curves.keys += Key("held out", theme.muted), Key("training", theme.muted, DOTTED)
    best = int(np.argmin(np.nan_to_num(series.values[:, 0], nan=np.inf)))
    if position == state.selected and series.seeds is None and 0 < best < len(times) - 1:
        place = np.array([curves.across.place(times[best]), curves.up.place(series.values[best, 0])])
        curves.marks.append(Markers(place, star_symbol(theme), name="lowest held-out loss"))
        curves.marks.append(Text(place, f"stop at iteration {series.at[best]:,}", theme.ink, (0.5, 1.7), plate=True))


def _add_prediction(
    curves: Curves, state: ViewState, position: int, series: Series, rates: Rates, measures: Measures
) -> None:
    """Theory gives the slope and not the height, so the line is laid beside the run's end."""
    rate, power, colour = rates.predicted or 1.0, measures.gauge.quantity.power, state.theme.solvers[position]
    name = f"predicted rate {_rate(rate)}"
    if measures.gauge.name == "ratio":
        curves.marks.append(Rule(float(curves.up.place(rate)), colour, vertical=False))
    elif power and rate < 1 and series.run.iterations > 1 and rates.theory.spectrum:
        values = series.values[:, 0]
        floor = 10 * GAP_RESOLUTION * series.run.objective[-1] if power == 2 else rates.theory.spectrum.resolution
        last = int(np.flatnonzero(values > floor).max(initial=0))
        at = np.unique(np.append(np.linspace(0, last, 40), np.geomspace(1, max(last, 1), 40)).astype(np.intp))
        exponents = log10(values[last] or 1) + BESIDE + power * log10(rate) * (at - last)
        below_start = exponents <= np.log10(np.nanmax(values)) + BESIDE
        times = clock(series.run, state.scene.view.clock)[at[below_start]]
        places = _places(curves, times, 10 ** exponents[below_start])
        curves.marks.append(Lines(places, colour, 1.4, dash=DASHED, name=name))
    else:
        return
    curves.keys.append(Key("predicted rate", state.theme.muted, DASHED))


def _add_limits(curves: Curves, state: ViewState, theory: Theory) -> None:
    limits = {"L": theory.bound} if theory.is_bounded else {}
    if theory.spectrum:
        limits |= {"L*": theory.spectrum.largest, "m*": theory.spectrum.smallest}
    for label, value in limits.items():
        place = float(curves.up.place(value))
        curves.marks.append(Rule(place, state.theme.muted, vertical=False, label=label))
        curves.extent.append(np.array([[np.nan, place], [np.nan, curves.up.place(1.25 * value)]]))  # and its label


def _frame(curves: Curves, measures: Measures) -> Frame:
    """A run that diverges leaves by the top, and does not flatten the others."""
    x, y = np.vstack([np.empty((0, 2)), *curves.extent]).T
    first = max((float(places[0, 1]) for _, places, _ in curves.followed), default=np.inf)
    name, is_logarithmic = measures.gauge.name, curves.up.log
    if is_logarithmic and measures.gauge.quantity.power:
        y = np.minimum(y, first + 4)
    elif not is_logarithmic and name in ("objective", "gap", "heldout"):
        y = np.append(np.minimum(y, 2.5 * first), [0.0] if (y < first / 4).any() else [])
    elif not is_logarithmic and name == "ratio":
        y = np.append(np.minimum(y, 2), [0, 1])
    if not curves.across.log:
        x = np.append(x, 0.0)
    return Frame(*curves.across.span(x, 0.035), *curves.up.span(y, decades=True))


def _rate(rate: float) -> str:
    """Near 1, it is the digits of 1 − rate that count."""
    if rate < 0.1 or rate > 2:
        return f"{rate:.2g}"
    return f"{rate:.{min(max(3, 2 - int(log10(abs(1 - rate) or 1))), 9)}f}"


def _caption(state: ViewState, measures: Measures) -> str:
    results, gauge, said = state.shown, measures.gauge, []
    if gauge.name != state.scene.view.curve == "gap":
        said.append("No optimum exists, so this is the objective.")
    if gauge.quantity.many and state.model and state.selected in measures.series:
        count, size = measures.series[state.selected].values.shape[1], state.model.problem.size
        some = f": the {count} largest of {size}" if gauge.name == "weights" and count < size else ""
        is_named_below = state.scene.view.theory and not some
        said.append("" if is_named_below else f"{results.names[state.selected]}{some}.")
    rates = results.get(RATES) or ()
    if state.scene.view.theory and state.selected < len(rates):
        said.append(_constants(rates[0].theory))
        described = range(len(rates)) if state.for_export else [state.selected]
        said += (_compared(results.names[k], rates[k]) for k in described if rates[k].theory.spectrum)
    return " ".join(filter(None, said))


def _constants(theory: Theory) -> str:
    spectrum, bound = theory.spectrum, f"L = {theory.bound:.3g}" if theory.is_bounded else "This link has no L"
    if spectrum is None:
        return f"{bound}. There is no κ and no rate to predict."
    return f"{bound}, L* = {spectrum.largest:.3g}, m* = {spectrum.smallest:.3g}, κ = {spectrum.kappa:.3g}."


def _compared(name: str, rates: Rates) -> str:
    measured, parts = rates.measured, []
    if measured and measured.order < 1.1:
        parts.append(f"rate {_rate(measured.rate)}")
    if measured:
        parts.append(f"order {measured.order:.1f}")
    found = ", ".join(parts) or ("no steady rate" if rates.run.ending else "running")
    if rates.predicted is not None:
        predicted = f"rate {_rate(rates.predicted)}" if rates.predicted < 1 else "unstable"
        return f"{name}: {found}; theory: {predicted}."
    order = rates.run.plan.solver.order
    return f"{name}: {found}; theory: {order}." if order else f"{name}: {found}."
