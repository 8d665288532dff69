"""The fits of other samples: a fan on the main plot, and a cloud on the loss surface."""

import numpy as np

from logreg_gui.analysis.contours import ellipse
from logreg_gui.analysis.derived import DRAWS, FAN, LOSS_SURFACE, WALD
from logreg_gui.analysis.resampling import Draws
from logreg_gui.limits import counted
from logreg_gui.ui.pictures.extras import with_marks
from logreg_gui.ui.plotting.marks import Lines, Mark, Markers, Symbol, Viewport
from logreg_gui.ui.plotting.picture import Key, Picture
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import blend

RADIUS_95 = (-2 * np.log(0.05)) ** 0.5  # in two dimensions


def _label(draws: Draws) -> str:
    return counted(len(draws.weights), "bootstrap fit" if draws.is_bootstrap else "fresh sample")


def _left_out(draws: Draws) -> str:
    missing = draws.tried - len(draws.weights)
    return f"Left out for lack of an optimum: {missing} of {draws.tried} draws." if missing else ""


def fan_on_the_map(picture: Picture, state: ViewState, view: Viewport) -> Picture:
    scene, theme, model = state.scene, state.theme, state.model
    if model is None or not scene.view.draw_again or picture.axes is None:
        return picture
    if scene.shows_scores:
        return with_marks(picture, caption="The other samples' boundaries are drawn on the slice.")
    fan = state.shown.get(FAN)
    if fan is None or fan.seen_as != (scene.axes, scene.view.scale):
        return picture
    colours = [theme.classes[k] for k in model.dataset.classes] if len(fan.lines) > 1 else [theme.rival]
    lines = [Lines(places, colour, 1, 0.4) for places, colour in zip(fan.lines, colours)]
    key = Key(_label(fan.draws), blend(theme.card, colours[0], 0.6))
    return with_marks(picture, lines, keys=[key], caption=_left_out(fan.draws))


def draws_on_the_surface(picture: Picture, state: ViewState, view: Viewport) -> Picture:
    """Both the estimates and the ellipse are projected on the plane, so they can be compared."""
    surface = state.shown.get(LOSS_SURFACE) if state.model and state.scene.view.draw_again else None
    if surface is None or picture.axes is None:
        return picture
    theme, plane, draws, wald = state.theme, surface.heights.plane, state.shown.get(DRAWS), state.shown.get(WALD)
    marks, keys, words = list[Mark](), list[Key](), list[str]()
    if draws is not None and state.shown.is_fresh(DRAWS):
        dot, places = Symbol("o", 5, theme.rival), plane.project(draws.weights)
        marks.append(Markers(places, dot, 0.55, name="estimate"))
        keys.append(Key(_label(draws), "", symbol=dot))
        words.append(_left_out(draws))
        if outside := int((~view.frame.holds(*places.T)).sum()):
            words.append(f"{outside} out of view.")
        if not draws.is_bootstrap and wald and wald.holds:
            dots = "on the truth" if state.scene.model.lam == 0 else "on the truth as the penalty shrinks it"
            words.append(f"Dots centre {dots}, the ellipse on this sample.")
    if wald and wald.holds:
        root = plane.project(wald.root)
        marks.append(Lines(ellipse(plane.project(wald.centre), root.T @ root, RADIUS_95), theme.ink, 2))
        keys.append(Key("Wald 95%", theme.ink))
    elif wald:
        words.append("Under L1 there is no Wald ellipse.")
    return with_marks(picture, marks, keys=keys, caption=" ".join(filter(None, words)))
