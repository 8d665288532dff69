"""The main plot, and what the mouse does on it."""

import numpy as np
from PySide6.QtCore import Qt

from logreg_gui.ui.panels import tools
from logreg_gui.ui.panels.guessing import take_back
from logreg_gui.ui.panels.picking import GRAB, spot_under
from logreg_gui.ui.panels.plot_card import LivePlot
from logreg_gui.ui.panels.readout import readout
from logreg_gui.ui.panels.tools import TOOLS
from logreg_gui.ui.pictures.curve import threshold_height
from logreg_gui.ui.plotting.marks import Markers
from logreg_gui.ui.plotting.pointer import Drag, Pointer, zoomed
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.widgets.basic import Caption

NOT_ON_SCORES = "Here the rows stand at their scores, so they cannot be placed or moved. Use the slice or the sheet."


class BoundaryPlot(LivePlot):
    def __init__(self, session: Session, caption: Caption) -> None:
        super().__init__(session, "boundary", "Decision boundary", caption)
        self.key = lambda state: (
            state.scene.data,
            state.scene.view,
            state.scene.look,
            state.scene.guesses,
            state.interaction,
        )
        self.on_press(self._press)
        self.hovered.connect(self._hover)
        self.scrolled.connect(self._zoom)
        self.released.connect(lambda: session.interact(box=None))
        self.resized.connect(self._tell_aspect)

    def _tell_aspect(self) -> None:
        room = self.room(self.session.theme, bar=True)
        self.session.set_aspect("map_aspect", room.width() / room.height())

    def _press(self, pointer: Pointer) -> Drag | None:
        session, model, tool = self.session, self.session.state.model, TOOLS[self.session.interaction.tool]
        if self.picture.axes is None:
            return tools.turn(session, pointer, "model_camera")
        if pointer.button == Qt.MouseButton.LeftButton and self._on_probe(pointer):
            return tools.probe(session, pointer)
        if model and model.binary and self._on_threshold(pointer):
            return tools.threshold(session, pointer)
        if pointer.button == Qt.MouseButton.MiddleButton or not pointer.inside:
            return tools.pan(session, pointer)
        if session.scene.shows_scores and tool.needs_inputs:
            session.refused.emit(NOT_ON_SCORES)
            return None
        if pointer.button == Qt.MouseButton.RightButton:
            if session.interaction.tool == "guess":
                take_back(session, pointer)
            elif session.interaction.tool not in ("inspect", "pointer") and not session.scene.shows_scores:
                tools.delete(session, pointer)
            return None
        return tool.press(session, pointer)

    def _on_probe(self, pointer: Pointer) -> bool:
        """Under a curve, all of the probe's upright line can be held."""
        for mark in self.picture.backdrop:
            if isinstance(mark, Markers) and mark.name == "Probe":
                place = (
                    mark.places if len(self.session.scene.axes) == 2 else np.array([mark.places[0], pointer.place[1]])
                )
                return bool(pointer.distances(place) <= self.session.theme.px(GRAB))
        return False

    def _on_threshold(self, pointer: Pointer) -> bool:
        scene = self.session.scene
        if len(scene.axes) == 2:
            return bool(pointer.pixel[0] > pointer.view.width)
        if self.session.interaction.tool in ("fit", "guess"):  # their handles and clicks lie on the threshold's line
            return False
        return bool(pointer.distances(np.array([pointer.place[0], threshold_height(scene)])) < 5)

    def _zoom(self, pointer: Pointer, factor: float) -> None:
        if self.picture.axes is not None:
            tools.show_frame(self.session, zoomed(pointer, factor))

    def _hover(self, pointer: Pointer | None) -> None:
        session, interaction = self.session, self.session.interaction
        pointer = pointer if self.picture.axes is not None else None
        brush = tuple(pointer.place) if pointer and interaction.tool in ("spray", "erase") else None
        if brush != interaction.brush:
            session.interact(brush=brush)
        if pointer is None:
            self.say("")
            return
        spot = spot_under(session, pointer)
        grabs = interaction.tool == "inspect" or (spot and interaction.tool == "point") or self._on_probe(pointer)
        usual = Qt.CursorShape.ArrowCursor if interaction.tool == "pointer" else Qt.CursorShape.CrossCursor
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if grabs else usual)
        self.say(readout(session.state, pointer, spot if interaction.tool == "inspect" else None), pointer)
