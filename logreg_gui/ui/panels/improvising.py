"""Pin, guess, the likelihood and other samples: one list, for the menu, the keys, the button and a slide's controls."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from logreg_gui.scene import improvising
from logreg_gui.scene.paths import changed, lookup
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.panels.tools import choose_tool, usual_tool
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.widgets.basic import Button


def toggle_pin(session: Session) -> None:
    if session.scene.pin:
        session.edit("Unpin", improvising.unpin)
    elif _can_pin(session):
        session.edit("Pin", partial(improvising.pin, position=_position(session)))


def toggle_beside(session: Session) -> None:
    """Without a pin, it makes one."""
    pin = session.scene.pin

    def change(scene: Scene) -> Scene:
        pinned = scene if pin else improvising.pin(scene, _position(session))
        return improvising.with_pin_beside(pinned, not (pin and pin.beside))

    if pin or _can_pin(session):
        session.edit("Move the pin" if pin else "Pin", change)


def _position(session: Session) -> float | None:
    """Return the timeline's position, or None once the selected run has ended."""
    state = session.state
    has_ended = (
        state.model and state.shown.run.ending and state.iterations[state.selected] == state.shown.run.iterations
    )
    return None if has_ended else state.position


def _can_pin(session: Session) -> bool:
    state = session.state
    if state.concealed:
        session.refused.emit("A pin would show the hidden fit. Reveal it first.")
    elif state.results and state.results.trouble:
        session.refused.emit("There is no fit to pin yet.")
    else:
        return True
    return False


def guess_or_reveal(session: Session) -> None:
    """A lesson's question has hidden the fit already, so there the first press only takes up the tool."""
    scene, can_guess = session.scene, session.scene.positive is not None
    is_guessing = session.interaction.tool == "guess" or not can_guess
    if scene.view.hidden or (session.concealed and is_guessing):
        reveal(session)
        return
    hidden = not session.concealed
    session.edit("Hide the fit", lambda now: changed(improvising.ready_for_guesses(now), "view.hidden", hidden))
    if can_guess:
        choose_tool(session, "guess")


def reveal(session: Session) -> None:
    if session.scene.view.hidden:
        session.set("Reveal the fit", "view.hidden", False)
    if session.interaction.tool == "guess":
        choose_tool(session, usual_tool(session))
    if session.concealed:
        session.answer_asked.emit()


def _toggle(name: str, path: str, session: Session) -> None:
    session.set(name, path, not lookup(session.scene, path))


@dataclass(frozen=True)
class Aid:
    label: str
    key: str
    tip: str
    toggle: Callable[[Session], None]
    is_on: Callable[[Scene], object]


AIDS = {
    "pin": Aid("Pin", "G", "Freeze this scene, to compare it with what comes next.", toggle_pin, lambda s: s.pin),
    "pin_beside": Aid(
        "Pin beside",
        "V",
        "Give the pinned scene a plot of its own, on the same axes.",
        toggle_beside,
        lambda s: s.pin and s.pin.beside,
    ),
    "hidden": Aid(
        "Guess, then reveal",
        "Q",
        "Hide the fit and take guesses. Revealing it ranks them.",
        guess_or_reveal,
        lambda s: s.view.hidden,
    ),
    "likelihood": Aid(
        "Show the likelihood",
        "K",
        "Show each point's share of the loss as a bar.",
        partial(_toggle, "Switch the likelihood", "view.likelihood"),
        lambda s: s.view.likelihood,
    ),
    "draw_again": Aid(
        "Draw again",
        "N",
        "Fit many fresh samples, or bootstrap samples of a table or of edited points.",
        partial(_toggle, "Switch Draw again", "view.draw_again"),
        lambda s: s.view.draw_again,
    ),
}


def clear_guesses(session: Session) -> None:
    session.interact(guess_begun=None)
    session.set("Clear the guesses", "guesses", ())


def improvise_button(session: Session) -> Button:
    def offer() -> None:
        menu = QMenu(button, toolTipsVisible=True)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for aid in AIDS.values():
            action = menu.addAction(f"{aid.label}\t{aid.key}", partial(aid.toggle, session))
            action.setCheckable(True)
            action.setChecked(bool(aid.is_on(session.scene)))
            action.setToolTip(aid.tip)
        if session.scene.guesses:
            menu.addAction("Clear the guesses\tShift+Q", partial(clear_guesses, session))
        menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

    tip = "Improvise: pin a scene, let the class guess, show the likelihood, or draw other samples."
    button = Button("Improvise", tip, offer, "lightbulb-on-outline", checkable=True)
    session.scene_changed.connect(lambda scene: button.setChecked(any(aid.is_on(scene) for aid in AIDS.values())))
    return button
