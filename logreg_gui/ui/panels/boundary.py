"""The decision boundary's card: tools above, the plot, and how the fit ended below."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from logreg_gui.analysis.derived import OPTIMUM, RUNS
from logreg_gui.analysis.verdict import Remedy, Verdict, verdict
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.sources import framed
from logreg_gui.ui.panels import tools
from logreg_gui.ui.panels.class_chips import ClassChips
from logreg_gui.ui.panels.plot_card import LivePlot, fill_button, toggle_button
from logreg_gui.ui.panels.readout import readout
from logreg_gui.ui.panels.tools import TOOLS
from logreg_gui.ui.pictures.curve import threshold_height
from logreg_gui.ui.plotting.plot import Drag, Pointer, zoomed
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.widgets.basic import Button, Caption, Card, Header, box, label, literal


def choose_tool(session: Session, name: str) -> None:
    session.interact(tool=name, selection=session.interaction.selection[:0], brush=None, pivot=None)


class BoundaryCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._verdict, self._judged, self._source = Verdict(""), object(), object()
        self._slice, self.sentence = Caption(1), Caption(2)
        self.plot = LivePlot(session, "boundary", "Decision boundary", caption=self._slice)
        self.plot.key = lambda state: (state.scene.data, state.scene.view, state.scene.look.frame, state.interaction)
        self.plot.on_press(self._press)
        self.plot.hovered.connect(self._hover)
        self.plot.scrolled.connect(self._zoom)
        self.plot.released.connect(lambda: session.interact(box=None))
        self.plot.resized.connect(self._resized)
        self._tools = {
            name: Button(
                tool.label,
                f"{tool.label} ({tool.key}). {tool.tip}.",
                partial(choose_tool, session, name),
                tool.icon,
                checkable=True,
            )
            for name, tool in TOOLS.items()
        }
        self._solid = toggle_button(session, "3-D", "Show the model as a surface over the data", "view.model_3d")
        self._scale = toggle_button(
            session,
            "Log-odds",
            "Plot the linear predictor instead of the probability",
            "view.scale",
            ("probability", "predictor"),
        )
        model = Button(
            "Fit to view", "Show all the points (F)", lambda: session.edit("", framed), "fit-to-screen-outline"
        )
        self._title = label("Decision boundary", "title")
        self.remedy = Button("Remedy", "Apply this remedy", lambda: self._apply(self._verdict.remedy))
        self.alternative = Button("Other remedy", "Apply this remedy", lambda: self._apply(self._verdict.alternative))
        for button in self.remedy, self.alternative:
            button.setObjectName("remedy")
        views = self._scale, self._solid, model, fill_button(session, "boundary")
        self.column.addWidget(Header(self._title, ClassChips(session), box(*self._tools.values(), *views, spacing=0)))
        self.column.addWidget(self.plot, 1)
        self.column.addWidget(self._slice)
        self.column.addLayout(footer := box(self.sentence, self.remedy, self.alternative, spacing=8))
        footer.setStretch(0, 1)
        session.scene_changed.connect(self._show_scene)
        session.redrawn.connect(self._show)

    def _resized(self) -> None:
        room = self.plot.room(self.session.theme, bar=True)
        self.session.set_aspect("map_aspect", room.width() / room.height())

    def _show_scene(self, scene: Scene) -> None:
        flat = len(scene.axes) == 1
        self._title.setText("Fitted curve" if flat else "Decision boundary")
        self._solid.setVisible(not flat)
        self._scale.setVisible(scene.positive is not None and (flat or scene.view.model_3d))
        straight = flat and scene.view.scale == "predictor"
        self._slice.setVisible(len(scene.data.inputs) > 2 or straight or (scene.view.model_3d and not flat))
        if (source := scene.data.original) is not self._source:
            self._source = source
            self._take_usual_tool()

    def _take_usual_tool(self) -> None:
        """A stray click must not invent a row of a real table."""
        choose_tool(self.session, "point" if self._source is None else "inspect")

    def _show(self, state: ViewState) -> None:
        for name, button in self._tools.items():
            button.setChecked(name == state.interaction.tool)
            # A lecture needs few tools.
            button.setVisible(state.theme.scale == 1 or name in ("point", "fit", state.interaction.tool))
        late = self.session.feed.is_late(RUNS)
        iteration = state.iterations[state.selected] if state.model else None
        subject = state.results, state.concealed, late, iteration
        if not self.session.feed.is_imminent(OPTIMUM) and subject != self._judged:
            self._judged = subject
            silent = Verdict("Computing…" * late)
            self._verdict = (
                silent if state.concealed or late or not state.results else verdict(state.results, iteration)
            )
            self.sentence.say(self._verdict.text)
            for button, remedy in (self.remedy, self._verdict.remedy), (self.alternative, self._verdict.alternative):
                if remedy:
                    button.setText(literal(remedy.label))
                    button.setAccessibleName(remedy.label)
                button.setVisible(bool(remedy))

    def _apply(self, remedy: Remedy | None) -> None:
        if remedy:
            was_held = self.session.scene.start.by_hand
            self.session.edit(remedy.label, remedy.edit)
            if was_held:
                self._take_usual_tool()
                self.session.play_from_start()

    def _press(self, pointer: Pointer) -> Drag | None:
        session, model = self.session, self.session.state.model
        if self.plot.picture.axes is None:
            return tools.turn(session, pointer, "model_camera")
        if model and model.binary and self._on_threshold(pointer):
            return tools.threshold(session, pointer)
        if pointer.button == Qt.MouseButton.MiddleButton or not pointer.inside:
            return tools.pan(session, pointer)
        if pointer.button == Qt.MouseButton.RightButton:
            if session.interaction.tool != "inspect":
                tools.delete(session, pointer)
            return None
        return TOOLS[session.interaction.tool].press(session, pointer)

    def _on_threshold(self, pointer: Pointer) -> bool:
        scene = self.session.scene
        if len(scene.axes) == 2:
            return bool(pointer.pixel[0] > pointer.view.width)
        return bool(pointer.distances(np.array([pointer.place[0], threshold_height(scene)])) < 5)

    def _zoom(self, pointer: Pointer, factor: float) -> None:
        if self.plot.picture.axes is not None:
            self.session.set("", "look.frame", tuple(zoomed(pointer, factor)))

    def _hover(self, pointer: Pointer | None) -> None:
        session, interaction = self.session, self.session.interaction
        pointer = pointer if self.plot.picture.axes is not None else None
        brush = tuple(pointer.place) if pointer and interaction.tool in ("spray", "erase") else None
        if brush != interaction.brush:
            session.interact(brush=brush)
        row = tools.row_under(session, pointer) if pointer else None
        grabs = (row is not None and interaction.tool == "point") or interaction.tool == "inspect"
        self.plot.viewport().setCursor(
            Qt.CursorShape.OpenHandCursor if grabs or not pointer else Qt.CursorShape.CrossCursor
        )
        self.plot.say(
            readout(session.state, pointer, row if interaction.tool == "inspect" else None) if pointer else "", pointer
        )
