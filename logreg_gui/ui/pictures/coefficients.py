"""The pictures of the Coefficients tab: the odds ratios, and one coefficient's profile."""

import re

import numpy as np

from logreg_gui.analysis.derived import COEFFICIENTS, PROFILE
from logreg_gui.analysis.inference import PROFILE_HEIGHT, ProfileCurve
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.odds import deviations, level_terms, natural_units, number_terms, units_differ
from logreg_gui.engine.plane import Frame
from logreg_gui.engine.profile import Z_95
from logreg_gui.ui.pictures.waiting import waiting
from logreg_gui.ui.plotting.marks import DASHED, DOTTED, Lines, Mark, Markers, Symbol, Text, line
from logreg_gui.ui.plotting.picture import Axis, Key, Picture, message
from logreg_gui.ui.plotting.ticks import log_axis, power_of_ten
from logreg_gui.ui.state.view_state import ViewState

MOST_ROWS = 40
ROW_WITH_VALUE, LETTER = 30, 7.5  # pixels, before scaling


def odds_picture(state: ViewState, width: float, height: float) -> Picture:
    if state.model is None or (table := state.shown.get(COEFFICIENTS)) is None:
        return waiting(state, "The plot of odds ratios")
    theme, model = state.theme, table.model
    if not table.has_odds:
        return message(" ".join(table.notes), theme)
    per_sd = state.scene.look.per_sd or units_differ(model)
    units = deviations(model) if per_sd else natural_units(model)
    has_ratio = np.arange(model.problem.shape[1]) >= model.features.intercept
    slopes = np.flatnonzero(
        np.tile(has_ratio if table.aliased is None else has_ratio & ~table.aliased, len(table.estimates))
    )
    room = max(min(MOST_ROWS, int(height / theme.px(15))), 1)
    effects = np.abs(table.estimates * deviations(model)).ravel()[slopes]
    shown = np.sort(slopes[np.argsort(-effects, kind="stable")[:room]])
    low, high = table.interval or (table.estimates, table.estimates)
    terms = shown % model.problem.shape[1]
    middle, low, high = (
        ((values * units).ravel()[shown] / np.log(10)).clip(-100, 100) for values in (table.estimates, low, high)
    )
    rows = -np.arange(len(shown), dtype=float)
    left, right = Frame.around(np.concatenate([low, high, [0]]), rows, 0.1)[:2]
    frame = Frame(left, right, rows[-1] - 0.6, 0.6)
    marks: list[Mark] = [Lines(line((0, frame.bottom), (0, frame.top)), theme.muted, 1, dash=DASHED)]
    marks += (Lines(line((a, y), (b, y)), theme.classes[0], 2.4) for a, b, y in zip(low, high, rows))
    marks.append(Markers(np.column_stack([middle, rows]), Symbol("o", 10, theme.classes[0], theme.card)))
    is_above = height / frame.height >= theme.px(ROW_WITH_VALUE)
    places, anchor = (middle, (0.5, 1.3)) if is_above else (high, (-0.2, 0.5))
    for value, x, y in zip(middle, places, rows):
        if abs(value) < 100 and (is_above or state.needs_legend):
            marks.append(Text((x, y), _ratio(10**value), theme.ink, anchor, plate=is_above))
    are_odds, are_numbers = level_terms(model)[terms], number_terms(model)[terms]
    if per_sd and are_numbers.any():
        label = "odds ratio per SD" if are_numbers.all() else "odds ratio per SD or level"
        steps = [""] * len(shown)
    else:
        label = "odds ratio for one unit" if (units[terms] == 1).all() and are_numbers.any() else "odds ratio"
        steps = ["" if unit == 1 else f", per {power_of_ten(round(np.log10(unit)))}" for unit in units[terms]]
    names = _shortened([model.weight_names[j] for j in shown], model, width / 3 / theme.px(LETTER))
    names = [f"{'odds at ' if odds else ''}{name}{step}" for name, odds, step in zip(names, are_odds, steps)]
    if are_odds.any():
        mixed = "odds or odds ratio per SD" if per_sd else "odds or odds ratio"
        label = "odds" if are_odds.all() else mixed
    if table.interval is not None:
        label += ", 95% interval" if per_sd else ", with its 95% interval"
    caption = f"The strongest {len(shown)} of {len(slopes):,} terms." if len(shown) < len(slopes) else ""
    axes = log_axis(label, left, right, grid=False), Axis("", tuple(zip(rows.tolist(), names)), grid=True)
    return Picture(frame, axes, marks, caption=caption)


def _ratio(value: float) -> str:
    return f"{value:.2f}" if 0.1 <= value < 10 else f"{value:.{2 if value < 1 else 3}g}"


def _shortened(names: list[str], model: Model, letters: float) -> list[str]:
    """A product that would be cut short is named by its levels alone, as long as they tell the rows apart."""
    columns = "|".join(re.escape(name) for name, coding in model.dataset.codings.items() if coding.levels is not None)
    short = [re.sub(f"(^|:)(?:{columns})=", r"\1", name) if ":" in name else name for name in names]
    is_long = any(len(name) > letters for name in names if ":" in name)
    return short if is_long and len(set(short)) == len(short) else names


def profile_picture(state: ViewState, width: float, height: float) -> Picture:
    if state.model is None:
        return waiting(state, "The profile")
    theme, curve = state.theme, state.shown.get(PROFILE)
    if curve is None or curve.name != state.scene.look.profiled:
        return message("Profiling…", theme)
    model, label = state.model, f"coefficient of {curve.name}"
    if state.scene.look.per_sd and model.features.has_plain_terms and curve.name in model.weight_names:
        step = deviations(model)[model.weight_names.index(curve.name) % model.problem.shape[1]]
        curve = _scaled(curve, step)
        if step != 1:
            label += ", per SD"
    wald = curve.estimate + curve.error * np.sqrt(PROFILE_HEIGHT) * np.linspace(-1, 1, 61)
    parabola = np.column_stack([wald, ((wald - curve.estimate) / curve.error) ** 2])
    left, right = Frame.around(np.append(wald, curve.points[:, 0]), wald, 0.02)[:2]
    frame, cut = Frame(left, right, -0.3, PROFILE_HEIGHT), Z_95**2
    marks: list[Mark] = [
        Lines(line((left, cut), (right, cut)), theme.muted, 1, dash=DOTTED, name="95% cut"),
        Lines(parabola, theme.muted, 1.6, dash=DASHED),
        Lines(curve.points, theme.classes[0], 2.4),
    ]
    if curve.interval:
        marks.append(
            Markers(np.column_stack([curve.interval, [cut, cut]]), Symbol("o", 8, theme.classes[0], theme.card))
        )
    keys = [Key("Profile", theme.classes[0]), Key("Wald", theme.muted, DASHED)]
    axes = Axis(label), Axis("deviance rise")
    return Picture(frame, axes, marks, (), keys, legend_corner=(0.5, 1), caption=_intervals_compared(curve))


def _scaled(curve: ProfileCurve, step: float) -> ProfileCurve:
    interval = curve.interval and (curve.interval[0] * step, curve.interval[1] * step)
    return ProfileCurve(curve.name, curve.estimate * step, curve.error * step, curve.points * (step, 1), interval)


def _intervals_compared(curve: ProfileCurve) -> str:
    reach = Z_95 * curve.error
    digits = int(np.clip(3 + np.log10(abs(curve.estimate) / reach + 1), 3, 12))
    wald = f"Wald {curve.estimate - reach:.{digits}g} to {curve.estimate + reach:.{digits}g}"
    if curve.interval is None:
        return f"95%: {wald}."
    return f"95%: profile {curve.interval[0]:.{digits}g} to {curve.interval[1]:.{digits}g}; {wald}."
