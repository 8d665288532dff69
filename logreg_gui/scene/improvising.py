"""Edits for a lecture that leaves its script: the pin, the hidden fit and the guesses."""

from msgspec.structs import replace

from logreg_gui.limits import InputError
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import MAX_GUESSES, Guess, Pin, Scene
from logreg_gui.scene.view import PANELS


def pin(scene: Scene, position: float | None = None) -> Scene:
    """Freeze the Scene, with the timeline at `position`."""
    frozen = replace(scene, pin=None, guesses=(), annotations=(), view=replace(scene.view, hidden=False))
    return replace(scene, pin=Pin(frozen, position))


def unpin(scene: Scene) -> Scene:
    return replace(with_pin_beside(scene, False), pin=None)


def with_pin_beside(scene: Scene, beside: bool) -> Scene:
    """Two plots need the room of three. They give it back when they become one again."""
    if scene.pin is None or scene.pin.beside == beside:
        return scene
    panels = scene.look.panels
    if beside and (panels == PANELS or "boundary" not in panels):
        panels = ("boundary",)
    elif not beside and panels == ("boundary",):
        panels = scene.pin.scene.look.panels
    return changed(changed(scene, "pin.beside", beside), "look.panels", panels)


def shares_axes(scene: Scene, other: Scene) -> bool:
    """Whether the other Scene can be plotted on this one's axes."""
    mine, theirs = scene.data, other.data
    if len(scene.axes) != len(other.axes) or not set(scene.axes) <= set(theirs.inputs):
        return False
    return all(mine.table[name].levels == theirs.table[name].levels for name in scene.axes)


def is_pin_beside(scene: Scene) -> bool:
    """A pin that cannot lie over the live plot stands beside it."""
    if scene.pin is None:
        return False
    pinned, is_flat = scene.pin.scene, len(scene.axes) == 1
    is_map = not scene.shows_scores and (is_flat or not scene.view.model_3d)
    same_curves = not is_flat or (scene.positive, scene.active_classes) == (pinned.positive, pinned.active_classes)
    return scene.pin.beside or not (is_map and same_curves and shares_axes(scene, pinned))


def linked_pin(scene: Scene) -> Scene:
    """Return the pinned Scene as seen from where the live one is: the same axes, frame and slice, where it has them."""
    assert scene.pin is not None
    pinned, view = scene.pin.scene, scene.view
    own = replace(pinned.view, scale=view.scale, model_3d=view.model_3d, many_inputs=view.many_inputs)
    own = replace(own, curve=view.curve, likelihood=view.likelihood)
    look = replace(pinned.look, probe=False, sheet=False, score_frame=scene.look.score_frame)
    if shares_axes(scene, pinned):
        own, look = replace(own, axes=scene.axes), replace(look, frame=scene.look.frame)
    if pinned.data.original is scene.data.original:
        own = replace(own, slice_at=view.slice_at)
    return replace(pinned, view=own, look=look)


def ready_for_guesses(scene: Scene) -> Scene:
    """A guess is drawn on the flat plot of the inputs."""
    if scene.positive is None:
        return scene
    panels = scene.look.panels if "boundary" in scene.look.panels else ("boundary", *scene.look.panels)
    view = replace(scene.view, model_3d=False)
    if len(scene.data.inputs) > 2:
        view = replace(view, many_inputs="slice")
    return replace(scene, view=view, look=replace(scene.look, panels=panels))


def shown_guesses(scene: Scene) -> tuple[Guess, ...]:
    return tuple(guess for guess in scene.guesses if guess.axes == scene.axes) if scene.positive is not None else ()


def add_guess(scene: Scene, guess: Guess, instead_of: Guess | None = None) -> Scene:
    """Guesses that were made on other axes give way."""
    kept = shown_guesses(remove_guess(scene, instead_of))
    if len(kept) >= MAX_GUESSES:
        raise InputError(f"The limit is {MAX_GUESSES} guesses. Right-click one to remove it.")
    return replace(scene, guesses=(*kept, guess))


def remove_guess(scene: Scene, guess: Guess | None) -> Scene:
    return replace(scene, guesses=tuple(each for each in scene.guesses if each is not guess))
