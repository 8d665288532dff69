"""What the cards that hold plots share."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from logreg_gui.analysis.results import Results
from logreg_gui.scene.scene import PANELS, Panel, Scene, changed, lookup
from logreg_gui.ui.moment import Moment
from logreg_gui.ui.pictures.catalogue import draw
from logreg_gui.ui.plotting.plot import Plot, Pointer
from logreg_gui.ui.session import Session
from logreg_gui.ui.widgets import Button, Caption


class LivePlot(Plot):
    """A plot from the catalogue that redraws when, and only when, something that it shows has changed."""

    def __init__(
        self, session: Session, name: str, title: str, field: str = "", caption: Caption | None = None
    ) -> None:
        super().__init__(title)
        self.session, self.name, self._field, self._caption = session, name, field, caption
        self._shown: object = None
        self.key: Callable[[Moment], object] = lambda moment: (moment.scene.view, moment.scene.model)
        self.resized.connect(session.redraw)
        self.released.connect(session.end_gesture)
        session.frame.connect(self.show_moment)

    def on_press(self, answer: Callable[[Pointer], Callable[[Pointer], None] | None]) -> None:
        def pressed(pointer: Pointer) -> None:
            self.session.begin_gesture()
            self.drag = answer(pointer)

        self.pressed.connect(pressed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleDescription("The arrows move a cursor, with Ctrl they drag, and Enter clicks.")

    def show_moment(self, moment: Moment) -> None:
        dimmed = bool(moment.fit) and self.session.behind(self._field)
        if not self.isVisible() or (moment.fit and self.session.awaits(self._field)):
            return
        state = (
            moment.results and (moment.results if self._field else drawn_on_the_map(moment.results)),
            moment.fit and moment.iterations,
            moment.theme,
            moment.concealed,
            self.size(),
            dimmed,
            self.name,
            self.key(moment),
        )
        if state != self._shown:
            self._shown = state
            picture = draw(self, self.name, moment, dimmed)
            if self._caption is not None:
                self._caption.say(picture.caption)


def drawn_on_the_map(results: Results) -> object:
    """The map is the costliest plot, and most later results leave it as it is."""
    runs = results.fit, results.scene.solvers, results.scene.start, results.scene.selected, results.scene.seed
    rivals = results.posterior, results.prediction, results.naive_bayes, results.svm
    return runs, rivals, results.inference, results.inside, results.pulls is not None and results.pulls.tobytes()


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
