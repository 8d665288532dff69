"""The inside of one step: its line search or its residuals."""

from itertools import cycle
from math import ceil, floor

import numpy as np

from logreg_gui.analysis.derived import STEP
from logreg_gui.analysis.step_detail import StepDetail
from logreg_gui.analysis.viewpoint import thinned
from logreg_gui.engine.plane import Frame
from logreg_gui.ui.pictures.waiting import waiting
from logreg_gui.ui.plotting.marks import DASHED, Lines, Mark, Markers, Symbol, Text
from logreg_gui.ui.plotting.picture import Axis, Key, Picture, message
from logreg_gui.ui.plotting.ticks import log_axis
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme

FLOOR = 1e-11  # below this, rounding decides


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
        frame, (Axis(profile.length_name), Axis("change", _round_ticks(frame))), (), marks, caption=profile.condition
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
    colours = [colour for _, colour in zip(curves, cycle((theme.rival, theme.second_rival)))]
    marks: list[Mark] = [Lines(curve, colour, 2) for curve, colour in zip(curves, colours)]
    marks += (Markers(curve[-1], Symbol("o", 8, colour, theme.card)) for curve, colour in zip(curves, colours))
    frame = Frame(0, max(inside.iteration, 8) * 1.04, low - 1, high + 1)
    axes = Axis("iteration"), log_axis("residual", low - 1, high + 1, most=4)
    caption = inside.solver.about_residuals
    return Picture(frame, axes, marks, (), list(map(Key, inside.residuals, colours)), caption=caption)
