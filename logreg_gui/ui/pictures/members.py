"""The colours and names of a sweep's members, which all its pictures share."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from logreg_gui.analysis.sweep import SWEEP, Sweep
from logreg_gui.analysis.sweep_grid import Grid
from logreg_gui.analysis.sweep_member import Trace
from logreg_gui.ui.pictures.measuring import Ruler
from logreg_gui.ui.plotting.marks import Pixels
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme, packed, rgb


@cache
def value_colours(theme: Theme) -> Pixels:
    stops = np.array([rgb(theme.classes[k]) for k in (6, 0, 2)] + [rgb(theme.star) * 0.9])
    shares = np.linspace(0, len(stops) - 1, 256)
    return packed(np.column_stack([np.interp(shares, range(len(stops)), channel) for channel in stops.T]))


def ruler_of(grid: Grid, k: int = 0) -> Ruler:
    variable = grid.over[k]
    return Ruler(variable.label, variable.setting.log and min(grid.values[k]) > 0, variable.whole)


def member_colours(grid: Grid, theme: Theme) -> list[str]:
    places = ruler_of(grid).place(grid.values[0])
    shares = (places - places.min()) / (np.ptp(places) or 1)
    return [f"#{colour & 0xFFFFFF:06x}" for colour in value_colours(theme)[(shares * 255).astype(np.intp)].tolist()]


def in_a_sentence(grid: Grid) -> str:
    label = grid.over[0].label
    return label.lower() if label.istitle() and label.isalpha() else label


def spelled(grid: Grid, cell: tuple[int, ...]) -> str:
    values = grid.values_at(cell)
    texts = (f"{value:,}" if isinstance(value, int) else f"{float(f'{value:.3g}'):g}" for value in values)
    return ", ".join(f"{variable.label} = {text}" for variable, text in zip(grid.over, texts))


def shown_sweep(state: ViewState, variables: int) -> Sweep | None:
    sweep = state.shown.get(SWEEP) if state.model else None
    fits = sweep and len(sweep.grid.over) == variables and len(sweep.grid.scene.solvers) == len(state.shown.runs)
    return sweep if fits else None


def obstacle(sweep: Sweep) -> str:
    """Say why, if no member could be run."""
    members = sweep.members.values()
    return next(iter(members)).fault if members and all(member.fault for member in members) else ""


def traces_of(sweep: Sweep) -> Iterator[tuple[int, Trace]]:
    """In the order in which they finished, so that a new one changes no other's mark."""
    for (run, cell), member in sweep.members.items():
        if run == sweep.grid.runs[0] and member.trace:
            yield cell[0], member.trace
