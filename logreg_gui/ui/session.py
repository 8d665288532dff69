"""The state of one window: gesture → Scene → undo stack → worker → results → a new frame.

Everything here runs on the window's thread.
"""

import gc
from collections.abc import Callable
from dataclasses import replace
from time import perf_counter
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal

from logreg_gui.analysis.results import CARRIED, Request, Results
from logreg_gui.limits import InputError
from logreg_gui.runtime.timeline import Span, Timeline
from logreg_gui.runtime.worker import MANY_ROWS, Pacer, Worker
from logreg_gui.scene.document import Document
from logreg_gui.scene.edits import clear, reconciled
from logreg_gui.scene.history import History
from logreg_gui.scene.scene import Scene, changed
from logreg_gui.ui.moment import Hand, Moment
from logreg_gui.ui.theme import Theme

FRAME = 0.0155  # seconds, at least, from one frame to the next
AWAIT_RESULTS = 0.016  # an edit waits this long for its results, so that both are painted as one
AWAIT_AMONG_MANY = 0.06  # one moved dot among thousands is not worth a frame of its own
DIM_AFTER = 0.25


class Session(QObject):
    frame = Signal(object)  # the Moment to show
    scene_changed = Signal(object)  # during a gesture, once a frame
    edited = Signal()  # at once, after anything that may have changed the Scene or its document
    theme_changed = Signal(object)
    refused = Signal(str)
    failed = Signal(object)  # an unexpected exception on the worker's thread
    _ready = Signal()

    def __init__(self, scene: Scene, parent: QObject) -> None:
        super().__init__(parent)
        self.history, self.timeline, self.hand, self.theme = History(scene), Timeline(), Hand(), Theme()
        self.results: Results | None = None
        self.span = Span()
        self.concealed = False
        self.pacer = Pacer()
        self.aspects = {"map_aspect": 1.0, "surface_aspect": 1.4}
        self._gesture: object = None
        self._greeting = False
        self._request = Request(scene)
        self._announced: Scene | None = None
        self._framed_at = self._ticked_at = perf_counter()
        self._fresh_at = dict.fromkeys(("", *CARRIED), self._framed_at)  # for the runs, and each later field
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._show)
        self._ready.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        self._worker = Worker(self.pacer, self._ready.emit, self.failed.emit)
        self._worker.submit(self._request)

    @property
    def scene(self) -> Scene:
        return self.history.scene

    @property
    def moment(self) -> Moment:
        return Moment(self.scene, self.results, self.theme, self.timeline.position, self.hand, self.concealed)

    @property
    def settled(self) -> bool:
        return self.results is not None and self.results.settled and self.results.request is self._request

    @property
    def idle(self) -> bool:
        return self.settled and not self._timer.isActive()

    def behind(self, field: str = "") -> bool:
        """Whether a field of the results has been out of date for long enough to say so."""
        results = self.results
        stale = results is None or results.request is not self._request or field in results.behind
        return stale and perf_counter() - self._fresh_at[field] > DIM_AFTER

    def awaits(self, field: str) -> bool:
        """Whether a field is about to arrive. Its views then stay as they are, and do not flicker."""
        return (
            self.results is not None
            and not self.results.whole
            and field in self.results.behind
            and not self.behind(field)
        )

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

    def clear(self) -> None:
        self.load("Clear", clear(self.scene))

    def open(self, name: str, document: Document) -> None:
        self.history.open(name, document)
        self.seek(None)

    def switch_to(self, history: History) -> None:
        self.history = history
        self.seek(None)

    def undo(self) -> None:
        self.history.undo()
        self._ask()

    def redo(self) -> None:
        self.history.redo()
        self._ask()

    def begin_gesture(self) -> None:
        self._gesture = object()

    def end_gesture(self) -> None:
        self._gesture = None
        self._ask()

    def hold(self, **changes: Any) -> None:
        self.hand = replace(self.hand, **changes)
        self.redraw()

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.theme_changed.emit(theme)
        self.redraw()

    def set_aspect(self, name: str, aspect: float) -> None:
        self.aspects[name] = aspect
        self._ask()

    def seek(self, position: float | None) -> None:
        self.timeline.seek(position)
        self._ask()

    def toggle_play(self) -> None:
        self.timeline.toggle(self.span)
        self._ticked_at = perf_counter()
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

    def redraw(self, wait: float = 0.0) -> None:
        """Ask for a frame, as soon as the frame rate allows."""
        due = round(1000 * max(self._framed_at + FRAME - perf_counter(), wait))
        if not self._timer.isActive() or due < self._timer.remainingTime():
            self._timer.start(due)

    def close(self) -> None:
        self._timer.stop()
        self._worker.stop()

    def _ask(self) -> None:
        """Send the worker a request, unless nothing that it reads has changed."""
        self.edited.emit()
        scene, old = self.scene, self._request
        self._greeting &= self.timeline.playing
        if scene.view.clock != old.scene.view.clock or (self._greeting and self.history.past):
            self.timeline.seek(None)
        if self.hand.label >= len(scene.data.classes):
            self.hand = replace(self.hand, label=0)
        if self._gesture is None or len(scene.solvers) != len(old.scene.solvers):
            self._announce()  # at once, so that no control can be used on a Scene that it was not built for
        position = self.timeline.position if scene.look.tab == "step" else None
        if position is not None and scene.view.clock == "iteration":
            position = int(position)
        if scene.view.bayes in ("off", "plugin"):  # then panning the data is the window's own affair
            scene = changed(scene, "look.frame", old.scene.look.frame)
        gesture = self._gesture is not None and (old.gesture or scene != old.scene)
        request = Request(scene, gesture, position=position, **self.aspects)
        if request == old:
            self.redraw()
            return
        if self.results and self.results.request is old:
            self._note_fresh(self.results)
        self._request = request
        self._worker.submit(request)
        self.redraw(AWAIT_RESULTS if len(scene.data.table) < MANY_ROWS else AWAIT_AMONG_MANY)

    def _note_fresh(self, results: Results) -> None:
        self._fresh_at |= dict.fromkeys(self._fresh_at.keys() - results.behind, perf_counter())

    def _announce(self) -> None:
        if self.scene is not self._announced:
            self._announced = self.scene
            self.scene_changed.emit(self.scene)

    def _receive(self) -> None:
        self.results = self._worker.take() or self.results
        if self.results:
            self.span = Span.of(self.results.runs, self.results.scene.view.clock)
            self._note_fresh(self.results)
        if perf_counter() - self._framed_at < FRAME:
            self.redraw()
        else:
            self._show()

    def _show(self) -> None:
        self._timer.stop()
        now = self._framed_at = perf_counter()
        with self.pacer.painting():
            if self.timeline.playing and self.results and (self.span.end or self.settled):
                self.timeline.advance(min(now - self._ticked_at, 0.1), self.span)
                self._ask()
            self._ticked_at = now
            self._announce()
            self.frame.emit(self.moment)
            QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)  # paint while the worker still waits
            _collect_garbage()
        if self.timeline.playing:
            self.redraw()
        elif not self.settled:
            self.redraw(DIM_AFTER)


def _collect_garbage() -> None:
    """Automatic collection is off, because it would destroy Qt objects on whichever thread set it off."""
    young, middle, old = gc.get_count()
    if young > 2_000:
        gc.collect(2 if old > 20 else 1 if middle > 10 else 0)
