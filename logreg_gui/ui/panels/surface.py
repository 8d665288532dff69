"""The loss surface's card: drag the start, hover to try a model, click an iterate to go to it."""

from functools import partial

from PySide6.QtCore import Qt

from logreg_gui.analysis.derived import LOSS_SURFACE, VIEWPOINT
from logreg_gui.analysis.loss_surface import LossSurface
from logreg_gui.analysis.solving import clock
from logreg_gui.analysis.sweep_grid import Cell
from logreg_gui.scene import edits
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.controls.fields import Binding, Choice, Switch
from logreg_gui.ui.panels.members import load_member, member_under
from logreg_gui.ui.panels.picking import GRAB
from logreg_gui.ui.panels.plot_card import LivePlot, fill_button, toggle_button
from logreg_gui.ui.panels.tools import turn
from logreg_gui.ui.plotting.pointer import Drag, Pointer, panning, zoomed
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.widgets.basic import Button, Caption, Card, box, holder, label
from logreg_gui.ui.widgets.toolbar import Toolbar


class SurfaceCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        caption = Caption(2)
        self._member: tuple[str, Cell] | None = None  # of a sweep, under the last press
        self.plot = LivePlot(session, "surface", "Loss surface", caption)
        self.plot.key = lambda state: (
            state.scene.view,
            state.scene.look.surface_frame,
            state.interaction.surface_camera,
        )
        self.plot.on_press(self._press)
        self.plot.clicked.connect(self._click)
        self.plot.hovered.connect(self._hover)
        self.plot.scrolled.connect(self._zoom)
        self.plot.resized.connect(self._resized)
        self._reset = Button("Reset zoom", "Frame the paths again", session.refit_surface, "fit-to-screen-outline")
        self._more = Button(
            "Choose the plane",
            "Choose the plane, or show the likelihood and the penalty apart",
            self._toggle_options,
            "tune-variant",
            checkable=True,
        )
        solid = toggle_button(
            session, "3-D", "Show the surface in three dimensions; drag to turn it", "view.surface_3d"
        )
        tip = "The plane that fits the paths, or two weights with the others held at the optimum."
        self._fields = [
            Choice(session, "Plane across", tip, self._axis(0), self._weights, named=False),
            Choice(session, "Plane up", tip, self._axis(1), self._weights, lambda scene: scene.view.plane, named=False),
            Switch(
                session,
                "Apart",
                "Show the likelihood and the penalty apart: they touch at the optimum.",
                "view.apart",
                lambda s: s.model.lam,
            ),
        ]
        self._options = holder(box(*self._fields))
        buttons = self._reset, self._more, solid, fill_button(session, "surface")
        header = box(label("Loss surface", "title"), None, *buttons, spacing=0)
        self.column.addWidget(Toolbar("surface_tools", header, self._options))
        self.column.addWidget(self.plot, 1)
        self.column.addWidget(Toolbar("surface_caption", caption))
        self._options.hide()
        session.redrawn.connect(self._show)

    def _weights(self, scene: Scene) -> dict[int | None, str]:
        results = self.session.results
        return {None: "Automatic plane"} | dict(
            enumerate(results.model.weight_names if results and results.model else ())
        )

    def _axis(self, position: int) -> Binding:
        def write(scene: Scene, weight: int | None) -> Scene:
            count = len(self._weights(scene)) - 1
            if weight is None or count < 2:
                return changed(scene, "view.plane", None)
            other = (scene.view.plane or (0, weight))[1 - position]
            pair = weight, other if other != weight else (weight + 1) % count
            return changed(scene, "view.plane", pair[::-1] if position else pair)

        return Binding(lambda scene: scene.view.plane and scene.view.plane[position], write)

    def _toggle_options(self) -> None:
        self._more.setChecked(not self._more.isChecked())
        self._options.setVisible(self._more.isChecked())
        self.session.redraw()

    def _show(self, state: ViewState) -> None:
        viewpoint = state.results and state.results.get(VIEWPOINT)
        self._reset.setVisible(bool(state.scene.look.surface_frame or (viewpoint and viewpoint.is_loose)))
        for field in self._fields if self._options.isVisible() else ():
            field.refresh(state.scene)

    def _resized(self) -> None:
        room = self.plot.room(self.session.theme)
        self.session.set_aspect("surface_aspect", room.width() / room.height())

    @property
    def _surface(self) -> LossSurface | None:
        """The surface, if it is in view from above."""
        state = self.session.state
        return state.shown.get(LOSS_SURFACE) if state.model and self.plot.picture.axes is not None else None

    def _iterate_under(self, surface: LossSurface, pointer: Pointer) -> tuple[int, int] | None:
        """Return a solver and one of its iterations."""
        if not self.session.state.shows_paths:
            return None
        distances = [pointer.distances(trail.places) for trail in surface.paths]
        solver = min(self.session.state.back_to_front[::-1], key=lambda k: distances[k].min())
        if distances[solver].min() > self.session.theme.px(GRAB):
            return None
        trail, near = surface.paths[solver], distances[solver]
        return solver, int(trail.iterations[0 if near[0] <= self.session.theme.px(GRAB) else near.argmin()])

    def _press(self, pointer: Pointer) -> Drag | None:
        session, self._member = self.session, None
        if (surface := self._surface) is None:
            return turn(session, pointer, "surface_camera") if session.scene.view.surface_3d else None
        session.interact(probe=None)
        found = self._iterate_under(surface, pointer)
        if found is None:
            self._member = member_under(session, self.plot, pointer)
            return panning(pointer, lambda frame: session.set("", "look.surface_frame", tuple(frame)))
        solver, iteration = found
        if iteration:
            run = session.state.shown.runs[solver]
            if solver < len(session.scene.solvers):
                session.set("Select solver", "selected", solver)
            session.seek(float(clock(run, session.scene.view.clock)[min(iteration, run.iterations)]))
            return None
        plane, held = surface.heights.plane, session.scene.start.by_hand
        return lambda moved: session.edit(
            "Move the start", partial(edits.start_at, weights=plane.weights(moved.confined), by_hand=held)
        )

    def _click(self, *place: float) -> None:
        if self._member:
            load_member(self.session, self._member[1])

    def _zoom(self, pointer: Pointer, factor: float) -> None:
        if self._surface:
            self.session.set("", "look.surface_frame", tuple(zoomed(pointer, factor)))

    def _hover(self, pointer: Pointer | None) -> None:
        session, surface, text, probe, found = self.session, self._surface, "", None, None
        if pointer and surface:
            if found := self._iterate_under(surface, pointer):
                results = session.state.shown
                run = results.runs[found[0]]
                iteration = min(found[1], run.iterations)
                name = f"{results.names[found[0]]}, iteration {iteration:,}" if iteration else "The start: drag it"
                text, probe = f"{name}\nobjective {run.objective[iteration]:.5g}", run.weights[iteration]
            elif surface.heights.frame.holds(*pointer.place[:, None]).all():
                text = f"objective {surface.heights.objective_under(pointer.place[None])[0]:.4g}"
                probe = surface.heights.plane.weights(pointer.place)
                if member := member_under(session, self.plot, pointer):
                    text = f"{member[0]}: click to load\n{text}"
        self.plot.viewport().setCursor(Qt.CursorShape.PointingHandCursor if found else Qt.CursorShape.ArrowCursor)
        self.plot.say(text, pointer)
        if probe is not None or session.interaction.probe is not None:
            session.interact(probe=probe)
