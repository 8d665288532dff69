"""The pinned Scene's plot, and how it shares the room with the live one."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from logreg_gui.analysis.pinned import PINNED_MAP
from logreg_gui.scene.improvising import is_pin_beside, linked_pin
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.panels import tools
from logreg_gui.ui.panels.plot_card import LivePlot
from logreg_gui.ui.pictures.catalogue import draw
from logreg_gui.ui.pictures.pinned import pinned_title, with_linked_scores
from logreg_gui.ui.plotting.pointer import Drag, Pointer, zoomed
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.widgets.basic import box


class PinnedPlot(LivePlot):
    """It cannot be edited. Panning, zooming or turning it moves the live plot too."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "pinned", "Pinned scene")
        self.on_press(self._press)
        self.scrolled.connect(self._zoom)

    def show_state(self, state: ViewState) -> None:
        """Nothing is drawn again for an edit of the live Scene."""
        scene, results = state.scene, state.results and state.results.get(PINNED_MAP)
        if not self.isVisible() or scene.pin is None or self.session.feed.is_imminent(PINNED_MAP):
            return
        seen_from = (
            linked_pin(with_linked_scores(state).scene),
            state.interaction.model_camera,
            scene.view.least_squares,
        )
        key = results, seen_from, pinned_title(state), state.theme, state.concealed, self.size(), scene.annotations
        if key != self._shown:
            self._shown = key
            draw(self, self.name, state)

    @property
    def _is_linked(self) -> bool:
        scene = self.session.scene
        if scene.pin is None or self.picture.axes is None:
            return False
        pinned = linked_pin(scene)
        return pinned.shows_scores == scene.shows_scores and (scene.shows_scores or pinned.axes == scene.axes)

    def _press(self, pointer: Pointer) -> Drag | None:
        if self.picture.axes is None:
            return tools.turn(self.session, pointer, "model_camera")
        return tools.pan(self.session, pointer) if self._is_linked else None

    def _zoom(self, pointer: Pointer, factor: float) -> None:
        if self._is_linked:
            tools.show_frame(self.session, zoomed(pointer, factor))


class PlotPair(QWidget):
    """The live plot and, when it is wanted, the pin's: both of one size."""

    def __init__(self, session: Session, live: LivePlot) -> None:
        super().__init__()
        self._session = session
        self.pinned: PinnedPlot | None = None
        self._layout = box(live)
        self._layout.setStretch(0, 1)
        self.setLayout(self._layout)
        session.scene_changed.connect(self._follow)

    def _follow(self, scene: Scene) -> None:
        wanted = is_pin_beside(scene)
        if wanted and self.pinned is None:
            self.pinned = PinnedPlot(self._session)
            self._layout.addWidget(self.pinned, 1)
        if self.pinned:
            self.pinned.setVisible(wanted)

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() > 1.3 * self.height()
        self._layout.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)
