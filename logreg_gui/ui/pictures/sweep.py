"""A sweep of one variable: the fan of curves, and the outcome against the value."""

from dataclasses import replace

import numpy as np

from logreg_gui.analysis.measures import QUANTITIES, envelope
from logreg_gui.analysis.sweep import Sweep
from logreg_gui.analysis.sweep_grid import Grid
from logreg_gui.analysis.sweep_member import MEASURES, Trace
from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.engine.plane import Frame
from logreg_gui.limits import counted
from logreg_gui.scene.race import repeat_count
from logreg_gui.scene.variables import outcome_of
from logreg_gui.scene.view import MAX_SWEPT
from logreg_gui.ui.pictures.measuring import Ruler, is_noisy
from logreg_gui.ui.pictures.members import (
    in_a_sentence,
    member_colours,
    obstacle,
    ruler_of,
    shown_sweep,
    spelled,
    traces_of,
    value_colours,
)
from logreg_gui.ui.pictures.surface import star_symbol
from logreg_gui.ui.pictures.waiting import waiting
from logreg_gui.ui.plotting.compound import band
from logreg_gui.ui.plotting.marks import DOTTED, Lines, Mark, Markers, Rule, Symbol, Text
from logreg_gui.ui.plotting.picture import ColourBar, Key, Picture, message
from logreg_gui.ui.plotting.scales import round_step
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme
from logreg_gui.weak_cache import weak_cache

COLUMNS, MOST_COLOURS = 120, 25
HEADROOM = 0.3  # of the range: for the row of members without a value, and for the labels of limits over that


def fan_picture(state: ViewState, width: float, height: float) -> Picture:
    if (sweep := shown_sweep(state, 1)) is None:
        return waiting(state, "The sweep")
    name = sweep.grid.names(state.shown.scene)[sweep.grid.runs[0]]
    return _fan(sweep, name, outcome_of(state.scene), state.scene.view.log_clock, state.needs_legend, state.theme)


@weak_cache(1)
def _fan(sweep: Sweep, run_name: str, measure: str, log_clock: bool, with_bar: bool, theme: Theme) -> Picture:
    grid = sweep.grid
    traces, colours = dict(traces_of(sweep)), member_colours(grid, theme)
    wanted = ["heldout", "gap", "objective"] if measure in ("heldout", "validation") else ["gap", "objective"]
    name = next(name for name in wanted if all(name in trace.curves for trace in traces.values()))
    unit = "passes" if measure == "passes" else "iteration"
    across, up = Ruler.of_clock(unit, log_clock), Ruler(QUANTITIES[name].label, QUANTITIES[name].log)
    clock = 1 if unit == "passes" else 0
    ends = {k: float(trace.curves[name][-1, clock]) for k, trace in traces.items()}
    arrivals = [end for k, end in ends.items() if np.isfinite(sweep.members[grid.runs[0], (k,)].spread("passes")[1])]
    end = max([1.0, *ends.values()])
    if measure in ("iterations", "passes") and arrivals and not across.log:  # the slowest would squash the rest
        end = min(end, round_step(max(float(np.quantile(arrivals, 0.8)), 2)))
    lines = [_line(trace, name, clock, across, up, end, colours[k], spelled(grid, (k,))) for k, trace in traces.items()]
    heights = np.concatenate([[], *(line.places[:, 1] for line in lines)])
    first = max((up.place(trace.curves[name][0, 2]) for trace in traces.values()), default=0.0)
    heights = np.minimum(heights, first + 3 if up.log else 2.5 * first)
    frame = Frame(*across.span(across.place([0, 1, end]), 0.03), *up.span(heights, decades=True))
    axes = across.axis(*frame[:2], most=4), up.axis(*frame[2:], grid=up.log)
    bar = _bar(grid, theme) if with_bar else None
    seed = ", first seed" if repeat_count(grid.scene.solvers[grid.runs[0]]) > 1 else ""
    caption = f"{run_name}{seed}, for each value of {in_a_sentence(grid)}."
    return Picture(frame, axes, lines, bar=bar, caption=caption)


@weak_cache(MAX_SWEPT)
def _line(trace: Trace, name: str, clock: int, across: Ruler, up: Ruler, end: float, colour: str, label: str) -> Lines:
    """Thin what is in view evenly, so that steady noise looks steady."""
    times = trace.curves[name][:, clock]
    places = np.column_stack([across.place(times), up.place(trace.curves[name][:, 2])])
    cut = int(np.searchsorted(times, end)) + 1
    parts = (places[int(across.log) : cut], COLUMNS), (places[cut:], COLUMNS // 8)
    places = np.vstack([part[envelope(part[:, 0], part[:, 1], columns)] for part, columns in parts])
    noisy = is_noisy(places[:, 1])
    return Lines(places, colour, 1 if noisy else 1.4, 0.35 if noisy else 1, name=label)


def _bar(grid: Grid, theme: Theme) -> ColourBar | None:
    ruler = ruler_of(grid)
    low, high = ruler.place([min(grid.values[0]), max(grid.values[0])]).tolist()
    if low == high:
        return None
    axis = ruler.axis(low, high)
    ticks = tuple(((place - low) / (high - low), text) for place, text in axis.ticks or axis.scale.ticks(low, high))
    return ColourBar(value_colours(theme), ruler.label, ticks=ticks)


def outcome_picture(state: ViewState, width: float, height: float) -> Picture:
    if (sweep := shown_sweep(state, 1)) is None:
        return Picture()
    if obstacle(sweep):
        return message(obstacle(sweep), state.theme)
    grid, names = sweep.grid, tuple(sweep.grid.names(state.shown.scene).values())
    picture = _outcome(sweep, names, outcome_of(state.scene), width < 300, state.theme)
    now = grid.over[0].read(state.scene, grid.runs[0]) if len(state.scene.solvers) > grid.runs[0] else None
    place = np.nan if now is None or state.for_export else float(ruler_of(grid).place(now))
    return replace(picture, marks=[Rule(place, state.theme.warning, width=1.6, alpha=0.7, dash=())])


@weak_cache(1)
def _outcome(sweep: Sweep, run_names: tuple[str, ...], name: str, is_narrow: bool, theme: Theme) -> Picture:
    grid = sweep.grid
    measure, order = MEASURES[name], np.argsort(grid.values[0])
    across, up = ruler_of(grid), Ruler(measure.label, measure.log)
    x = across.place(grid.values[0])
    outcomes = {position: sweep.outcomes(position, name) for position in grid.runs}
    bottom, top = up.span(up.place(np.array(list(outcomes.values()))), 0.08)
    lacking = any(np.isinf(values[:, 1]).any() for values in outcomes.values())
    top_row = top + HEADROOM * (top - bottom) / 6
    frame = Frame(*across.span(x), bottom, top + lacking * HEADROOM * (top - bottom))
    names, is_race = dict(zip(grid.runs, run_names)), len(grid.runs) > 1
    (marks, said), keys = _limits(sweep, across, frame, theme), list[Key]()
    for position, values in reversed(outcomes.items()):
        colour = theme.solvers[position] if is_race else theme.muted
        lowest, median, highest = up.place(values[order]).T
        ran = ~np.isnan(values[order, 1])
        if (highest > lowest).any():
            marks.append(band(x[order], lowest, highest, colour, 0.2))
        marks.append(Lines(np.column_stack([x[order], median])[ran], colour, 1.6, name=names[position]))
        cross = Symbol("x", 8, colour if is_race else theme.warning)
        missing = x[np.isinf(values[:, 1])]
        marks.append(Markers(np.column_stack([missing, np.full(len(missing), top_row)]), cross, name=measure.missing))
        marks += _dots(grid, np.column_stack([x, up.place(values[:, 1])]), colour if is_race else None, theme)
        keys[:0] = [Key(names[position], colour)] * is_race
    best = _best(outcomes[grid.runs[0]][:, 1], order)
    if best is not None:
        place = np.array([x[best], up.place(outcomes[grid.runs[0]][best, 1])])
        marks.append(Markers(place, star_symbol(theme), name="best"))
        said.append(f"Best at {spelled(grid, (best,))}.")
    if lacking:
        said.append(f"×: {measure.missing}.")
    if (seeds := repeat_count(grid.scene.solvers[grid.runs[0]])) > 1:
        said.append(f"Median and range of {counted(seeds, 'seed')}.")
    axes = across.axis(*frame[:2], most=4 if is_narrow else 7), up.axis(bottom, top, grid=up.log)
    return Picture(frame, axes, marks, (), keys, caption=" ".join(said))


def _dots(grid: Grid, places: Matrix, colour: str | None, theme: Theme) -> list[Mark]:
    """Alone, a run's dots have the colours of the fan, and so are its legend."""
    known = np.isfinite(places[:, 1])
    if colour:
        return [Markers(places[known], Symbol("o", 6, colour))]
    colours = member_colours(grid, theme)
    groups = np.arange(len(places)) // -(-len(places) // MOST_COLOURS)
    members = (np.flatnonzero(known & (groups == group)) for group in np.unique(groups[known]))
    return [Markers(places[some], Symbol("o", 7, colours[some[0]])) for some in members]


def _best(medians: Vector, order: Vector) -> int | None:
    """A lowest value at either end is no optimum, only where the sweep stopped."""
    ranked = np.nan_to_num(medians[order], nan=np.inf, posinf=np.inf)
    lowest = int(ranked.argmin())
    is_inside = ranked[lowest] < min(ranked[0], ranked[-1]) and not np.isnan(medians).any()
    return int(order[lowest]) if is_inside else None


def _limits(sweep: Sweep, across: Ruler, frame: Frame, theme: Theme) -> tuple[list[Mark], list[str]]:
    """Mark where theory says that the optimum stops attracting, and say so."""
    grid, marks, said = sweep.grid, list[Mark](), list[str]()
    if sweep.instability is None or not (sweep.instability > 0).all():
        return marks, said
    order = np.argsort(grid.values[0])
    x, excess = across.place(grid.values[0])[order], np.log(sweep.instability[order])
    steps = sweep.theory.steps if sweep.theory and grid.over[0].path == "settings.step" else {}
    for k in np.flatnonzero((excess[:-1] < 0) != (excess[1:] < 0)):
        place = float(x[k] + (x[k + 1] - x[k]) * excess[k] / (excess[k] - excess[k + 1]))
        is_plain = np.isclose(across.value(place), steps.get("2/L*", 0))
        marks.append(Rule(place, theme.ink, label="2/L*" if is_plain else "edge"))
        name = "2/L*" if is_plain else f"Theory's edge of stability: {grid.over[0].label}"
        said.append(f"{name} = {across.value(place):.3g}.")
        safe = float(across.place(steps.get("2/L", np.nan)))
        if is_plain and frame.left < safe:
            marks += Rule(safe, theme.muted, dash=DOTTED), Text((safe, frame.top), "2/L", theme.muted, (1, 0), size=11)
    return marks, said
