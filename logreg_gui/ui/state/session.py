"""The state of one window: its Scene and undo steps, its timeline, and what the user is doing with the mouse."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from logreg_gui.analysis.derived import RUNS, STEP_LIMITS
from logreg_gui.analysis.results import Request, Results
from logreg_gui.analysis.timeline import Extent, Timeline
from logreg_gui.limits import InputError
from logreg_gui.runtime.derived import Derived
from logreg_gui.runtime.pacer import Pacer
from logreg_gui.scene.document import Document
from logreg_gui.scene.edits import clear, reconciled
from logreg_gui.scene.experiments import EXPERIMENTS
from logreg_gui.scene.history import History
from logreg_gui.scene.paths import changed
from logreg_gui.scene.race import with_rivals
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.pictures.catalogue import in_view, needs
from logreg_gui.ui.state.frame_clock import FrameClock
from logreg_gui.ui.state.results_feed import LATE_AFTER, MANY_ROWS, ResultsFeed
from logreg_gui.ui.state.view_state import Interaction, ViewState
from logreg_gui.ui.theme import Theme

AWAIT_RESULTS = 0.016  # an edit waits this long for its results, so that both are painted as one
AWAIT_AMONG_MANY = 0.06  # one moved dot among thousands is not worth a frame of its own


@dataclass(frozen=True, eq=False)
class Gesture:
    """From the mouse's press to its release."""

    scene: Scene  # at the press


class Session(QObject):
    """An edit goes on the undo stack, then to the worker, and its results are drawn. Window's thread only."""

    redrawn = Signal(object)  # the ViewState to show
    scene_changed = Signal(object)  # during a gesture, once a frame
    edited = Signal()  # at once, after anything that may have changed the Scene or its document
    theme_changed = Signal(object)
    refused = Signal(str)
    writing_asked = Signal()  # the user is about to type the selected solver's source
    answer_asked = Signal()  # the user wants a lesson's open question answered

    def __init__(self, scene: Scene, parent: QObject) -> None:
        super().__init__(parent)
        self.history, self.timeline, self.interaction, self.theme = History(scene), Timeline(), Interaction(), Theme()
        self.extent = Extent()
        self.concealed = False
        self.pacer = Pacer()
        self.aspects: dict[str, Any] = {"map_aspect": 1.0, "surface_aspect": 1.4}
        self._gesture: Gesture | None = None
        self._also: tuple[Derived[Any], ...] = ()
        self._greeting, self._refits = False, 0
        self._stopped_sweep: object = None
        self._announced: Scene | None = None
        self._was_playing = False
        self.clock, self.feed = FrameClock(self, self.pacer), ResultsFeed(self, self.pacer, self._request())
        self.clock.ticked.connect(self._redraw)
        self.feed.received.connect(self._receive)

    @property
    def scene(self) -> Scene:
        return self.history.scene

    @property
    def state(self) -> ViewState:
        return ViewState(self.scene, self.results, self.theme, self.timeline.position, self.interaction, self.concealed)

    @property
    def results(self) -> Results | None:
        return self.feed.results

    @property
    def idle(self) -> bool:
        return self.feed.settled and not self.clock.pending

    def edit(self, name: str, change: Callable[[Scene], Scene], merge: object = None) -> None:
        """Apply a named edit. Edits in one gesture, or in a row with the same `merge`, are one step to undo."""
        try:
            self.history.apply(name, reconciled(self.scene, change(self.scene)), self._gesture or merge)
        except InputError as error:
            self.refused.emit(str(error))
        self._ask()

    def set(self, name: str, path: str, value: object) -> None:
        self.edit(name, lambda scene: changed(scene, path, value))

    def load(self, name: str, scene: Scene) -> None:
        """Begin other work, as one step. The document that was on screen stays as it is."""
        self.open(name, Document.new(scene))

    def race(self) -> None:
        self.edit("Race three solvers", with_rivals)
        self.play_from_start()

    def clear(self) -> None:
        self.load("Clear", clear(self.scene))

    def open(self, name: str, document: Document) -> None:
        self.history.open(name, document)
        self._refits += 1
        self.seek(None)

    def switch_to(self, history: History) -> None:
        self.history = history
        self._refits += 1
        self.seek(None)

    def refit_surface(self) -> None:
        self._refits += 1
        self.set("", "look.surface_frame", None)

    def undo(self) -> None:
        self.history.undo()
        self._ask()

    def redo(self) -> None:
        self.history.redo()
        self._ask()

    def begin_gesture(self) -> None:
        self._gesture = Gesture(self.scene)

    def end_gesture(self) -> None:
        self._gesture = None
        self._ask()

    def interact(self, **changes: Any) -> None:
        self.interaction = replace(self.interaction, **changes)
        self.redraw()

    def want(self, results: tuple[Derived[Any], ...]) -> None:
        """Keep these results up to date too, whatever plots are in view."""
        if results != self._also:
            self._also = results
            self._ask()

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.theme_changed.emit(theme)
        self.redraw()

    def set_aspect(self, name: str, aspect: float) -> None:
        self.aspects[name] = aspect
        self._ask()

    @property
    def sweep_stopped(self) -> bool:
        """Choosing another sweep starts it."""
        return self._stopped_sweep is self.scene.view.sweep

    def toggle_sweep(self) -> None:
        self._stopped_sweep = None if self.sweep_stopped else self.scene.view.sweep
        self._ask()

    def experiment(self, name: str) -> None:
        """One that needs other data is another document."""
        scene = EXPERIMENTS[name](self.scene)
        if scene.data is self.scene.data:
            self.edit(name, lambda _: scene)
            self.seek(None)
        else:
            self.load(name, scene)

    def seek(self, position: float | None) -> None:
        self.timeline.seek(position)
        self._ask()

    def toggle_play(self) -> None:
        self.timeline.toggle(self.extent)
        self._ask()

    def play_from_start(self) -> None:
        self.timeline.seek(None)
        self.toggle_play()

    def play_once(self) -> None:
        """Play as a greeting, unless the user has begun. Their first edit then goes to the end, to show its fit."""
        if not self.history.past and self.timeline == Timeline() and not self.concealed:
            self.play_from_start()
            self._greeting = True

    def step(self, direction: int) -> None:
        self.timeline.step(direction, self.results.runs if self.results else (), self.scene.view.clock)
        self._ask()

    def redraw(self) -> None:
        self.clock.request()

    def close(self) -> None:
        self.clock.stop()
        self.feed.close()

    def _request(self, gesture: bool = False) -> Request:
        scene, position = self.scene, self.timeline.position
        if position is not None and scene.view.clock == "iteration":
            position = int(position)
        return Request(
            scene,
            (*self._also, STEP_LIMITS, *needs(in_view(scene))),
            gesture,
            position=position,
            refits=self._refits,
            sweep_stopped=self.sweep_stopped,
            **self.aspects,
        )

    def _ask(self) -> None:
        """Bring everything up to date after a change."""
        self.edited.emit()
        scene, shown = self.scene, self._announced or self.scene
        self._greeting &= self.timeline.playing
        if scene.view.clock != shown.view.clock:
            self.extent = Extent.of(self.results.runs if self.results else (), scene.view.clock)
        if scene.view.clock != shown.view.clock or (self._greeting and self.history.past):
            self.timeline.seek(None)
        if self.interaction.label >= len(scene.data.classes):
            self.interaction = replace(self.interaction, label=0)
        if self._gesture is None or len(scene.solvers) != len(shown.solvers):
            self._announce()  # at once, so that no control can be used on a Scene that it was not built for
        # A press that only pans or points is no gesture to the worker.
        dragging = self._gesture is not None and (self.feed.request.gesture or self._changed_by_gesture())
        is_new = self.feed.ask(self._request(dragging))
        if not is_new or self.feed.is_late(RUNS):  # a slow fit must not hold the point back
            self.clock.request()
        else:
            self.clock.request(AWAIT_RESULTS if len(scene.data.table) < MANY_ROWS else AWAIT_AMONG_MANY)

    def _changed_by_gesture(self) -> bool:
        before = self._gesture
        return before is not None and changed(self.scene, "look.frame", before.scene.look.frame) != before.scene

    def _announce(self) -> None:
        if self.scene is not self._announced:
            self._announced = self.scene
            self.scene_changed.emit(self.scene)

    def _receive(self) -> None:
        assert self.results is not None
        self.extent = Extent.of(self.results.runs, self.scene.view.clock)
        self.clock.tick_if_due()

    def _redraw(self, seconds: float) -> None:
        if self.timeline.playing and self._was_playing and self.results and (self.extent.end or self.feed.settled):
            self.timeline.advance(min(seconds, 0.1), self.extent)
            self._ask()
        self._was_playing = self.timeline.playing
        self._announce()
        self.redrawn.emit(self.state)
        if self.timeline.playing:
            self.clock.request()
        elif not self.feed.settled:
            self.clock.request(LATE_AFTER)  # to dim what is late
