"""What the cards that hold plots share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from logreg_gui.analysis.derived import RUNS, STEP
from logreg_gui.analysis.results import Results
from logreg_gui.scene.paths import changed, lookup
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.view import PANELS, Panel
from logreg_gui.ui.panels.marking import mark
from logreg_gui.ui.pictures.catalogue import CHARTS, draw
from logreg_gui.ui.plotting.picture import message
from logreg_gui.ui.plotting.plot import Plot
from logreg_gui.ui.plotting.pointer import Pointer
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.widgets.basic import Button, Caption


class LivePlot(Plot):
    """A plot from the catalogue that redraws when, and only when, something that it shows has changed."""

    def __init__(self, session: Session, name: str, title: str, caption: Caption | None = None) -> None:
        super().__init__(title)
        self.session, self.name, self._caption = session, name, caption
        self._shown: object = None
        self.key: Callable[[ViewState], object] = lambda state: (state.scene.view, state.scene.model)
        self.resized.connect(session.redraw)
        self.released.connect(session.end_gesture)
        session.redrawn.connect(self.show_state)

    def on_press(self, answer: Callable[[Pointer], Callable[[Pointer], None] | None]) -> None:
        def pressed(pointer: Pointer) -> None:
            self.session.begin_gesture()
            self.drag = answer(pointer)

        self.pressed.connect(pressed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleDescription("The arrows move a cursor, with Ctrl they drag, and Enter clicks.")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.session.interaction.marker or event.button() == Qt.MouseButton.MiddleButton:
            super().mousePressEvent(event)
        elif event.buttons() == event.button():
            self.window().setFocus()
            self.say("")
            self.session.begin_gesture()
            self.drag = mark(self.session, self, self.name, self._pointer(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        interaction = self.session.interaction
        if self.drag or not (interaction.marker or interaction.spotlight):
            super().mouseMoveEvent(event)
        else:  # a readout would cover what is being shown
            self.leaveEvent(event)
            self.viewport().setCursor(Qt.CursorShape.CrossCursor if interaction.marker else Qt.CursorShape.ArrowCursor)

    def show_state(self, state: ViewState) -> None:
        shows, feed = CHARTS[self.name].shows, self.session.feed
        dimmed = bool(state.model) and feed.is_late(shows)
        if not self.isVisible() or (state.model and feed.is_imminent(shows)):
            return
        key = (
            drawn_on_the_map(state.results) if state.results and shows is RUNS else state.results,
            state.model and state.iterations,
            state.theme,
            state.concealed,
            self.size(),
            dimmed,
            self.name,
            state.scene.annotations,
            state.scene.pin,
            state.shows_paths,
            self.key(state),
        )
        if key != self._shown:
            self._shown = key
            picture = draw(self, self.name, state, dimmed)
            if dimmed and picture.axes is None and shows not in state.shown.values:
                self.display(message("Computing…", state.theme), state.theme)
            if self._caption is not None:
                self._caption.say(picture.caption)


def drawn_on_the_map(results: Results) -> object:
    """The map is the costliest plot, and most later results leave it as it is."""
    runs = results.model, results.scene.solvers, results.scene.start, results.scene.selected, results.scene.seed
    return runs, [results.get(result) for result in (*CHARTS["boundary"].overlays, STEP)]


def filling(scene: Scene, panel: Panel) -> Scene:
    return changed(scene, "look.panels", PANELS if scene.look.panels == (panel,) else (panel,))


def fill_button(session: Session, panel: Panel) -> Button:
    button = Button(
        "Fill the window",
        "Let this plot fill the window, or show all plots again",
        lambda: session.edit("", lambda s: filling(s, panel)),
        "fullscreen",
    )
    session.scene_changed.connect(
        lambda scene: button.set_icon("fullscreen-exit" if scene.look.panels == (panel,) else "fullscreen")
    )
    return button


def toggle_button(
    session: Session, name: str, tip: str, path: str, values: tuple[object, object] = (False, True)
) -> Button:
    """A button that is down while the Scene has the second value."""
    button = Button(
        name,
        tip,
        lambda: session.set(f"Switch {name}", path, values[lookup(session.scene, path) != values[1]]),
        checkable=True,
    )
    session.scene_changed.connect(lambda scene: button.setChecked(lookup(scene, path) == values[1]))
    return button
