"""Placing a guess with two clicks or one drag, and removing one."""

from functools import partial

import numpy as np

from logreg_gui.engine.arrays import norm
from logreg_gui.engine.links import LINKS
from logreg_gui.scene.improvising import add_guess, remove_guess, shown_guesses
from logreg_gui.scene.scene import Guess, Scene
from logreg_gui.ui.pictures.cloud import straightened
from logreg_gui.ui.pictures.guesses import guess_line
from logreg_gui.ui.plotting.pointer import Drag, Pointer
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import Place

APART, REACH = 10, 12  # pixels
LEAST_CHANCE = 0.02  # a click among the points means "nearly never", and no S-curve reaches 0
TWO_CLASSES = "A guess needs two classes."


def _stored(scene: Scene, place: Place) -> Place:
    if len(scene.axes) == 2:
        return place
    if straightened(scene):
        return place[0], float(LINKS[scene.model.link].probability(np.array(place[1:])).clip(1e-9, 1 - 1e-9)[0])
    return place[0], min(max(place[1], LEAST_CHANCE), 1 - LEAST_CHANCE)


def guess(session: Session, start: Pointer) -> Drag | None:
    scene, history = session.scene, session.history
    if scene.positive is None:
        session.refused.emit(TWO_CLASSES)
        return None
    x, y = start.confined.tolist()
    first = session.interaction.guess_begun or (x, y)
    session.interact(guess_begun=first)
    placed: Guess | None = None

    def drag(pointer: Pointer) -> None:
        nonlocal placed
        x, y = pointer.confined.tolist()
        is_apart = norm(pointer.pixel - pointer.view.pixels(np.array(first))) >= APART
        if not is_apart or session.history is not history:  # a clicker may have turned the slide
            return
        if len(scene.axes) == 1 and x == first[0]:
            x = float(pointer.view.places(pointer.view.pixels(pointer.confined) + 1)[0])
        before, placed = placed, Guess(scene.axes, _stored(scene, first), _stored(scene, (x, y)))
        session.interact(guess_begun=None)
        session.edit("Guess", partial(add_guess, guess=placed, instead_of=before))

    drag(start)
    return drag


def take_back(session: Session, pointer: Pointer) -> None:
    """Drop a guess that is begun, or else the one under the mouse."""
    scene = session.scene

    def distance(guess: Guess) -> float:
        return float(pointer.distances(guess_line(guess, scene, pointer.view.frame)).min())

    nearest = min(shown_guesses(scene), key=distance, default=None)
    if session.interaction.guess_begun:
        session.interact(guess_begun=None)
    elif nearest and distance(nearest) <= session.theme.px(REACH):
        session.edit("Remove a guess", partial(remove_guess, guess=nearest))
