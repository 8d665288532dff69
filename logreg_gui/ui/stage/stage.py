"""A slide's words, the plots, the key figures and the controls, and how they share the room."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QSizePolicy, QWidget

from logreg_gui.scene.improvising import is_pin_beside
from logreg_gui.scene.lesson import Slide
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.view import Panel
from logreg_gui.ui.controls import registry
from logreg_gui.ui.controls.fields import Field
from logreg_gui.ui.controls.strip import Strip
from logreg_gui.ui.panels.tools import TOOLS, choose_tool, usual_tool
from logreg_gui.ui.stage.figures import KeyFigures
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.teaching.player import LessonPlayer
from logreg_gui.ui.teaching.slide_card import Place, SlideCard
from logreg_gui.ui.widgets.basic import box, holder
from logreg_gui.ui.widgets.toolbar import Toolbar
from logreg_gui.ui.window.plot_area import GAP, PlotArea

ACROSS, DOWN = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
COLUMN = 0.32  # of the width, for words beside a single plot
WORDS, MOST_WORDS = 1 / 3, 0.5  # of the height, for words and controls above and below the plots
ANY_SIZE = 2**24 - 1  # Qt's


def visible_panels(scene: Scene, asking: bool) -> tuple[Panel, ...]:
    """While a question is open, a panel that could show nothing gives its room to the others."""
    if not asking:
        return scene.look.panels
    blank = ("tabs", "chart", "surface") if scene.view.surface_3d else ("tabs", "chart")
    return tuple(panel for panel in scene.look.panels if panel not in blank) or ("boundary",)


def is_about_solvers(scene: Scene, slide: Slide | None) -> bool:
    watches = "tabs" in scene.look.panels and scene.look.tab in ("convergence", "step")
    if slide is None:
        return watches
    adjusts = any(id.startswith("solver") or id == registry.TIMELINE for id in slide.controls or ())
    return watches or adjusts or slide.play or slide.iteration is not None


def controls_of(scene: Scene, slide: Slide | None) -> tuple[str, ...]:
    """Return the controls that the teacher has picked, or else the usual ones."""
    if slide and slide.controls is not None:
        return slide.controls
    of_solvers = slide is not None and is_about_solvers(scene, slide)
    return (*(registry.SOLVER_SLIDERS if of_solvers else registry.MODEL_SLIDERS), registry.FIGURES)


class Stage(QWidget):
    """Outside presenter mode it is just the slide's card over the plots."""

    arranged = Signal()

    def __init__(self, session: Session, player: LessonPlayer) -> None:
        super().__init__()
        self._session, self._player = session, player
        self.wants_controls, self.text_size = False, 1.0
        self._added: tuple[str, ...] = ()  # by the teacher, for this slide
        self._arranged_for: object = None
        self._fitted_for: object = None
        self._place: Place | None = None
        self._was_presenting, self._arranging = False, False
        self.slide, self.plots = SlideCard(session, player), PlotArea(session)
        self.figures, self.strip = KeyFigures(session, self.plots.boundary), Strip(session)
        self._footer_layout = box(self.figures, self.strip)
        self._footer = holder(self._footer_layout)
        self._footer.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._column_layout = box(self.slide, down=True, spacing=0)
        self._column = holder(self._column_layout)
        self._layout = box(self._column, self.plots, self._footer, down=True)
        self._layout.setStretch(1, 1)
        self._layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._layout)
        self.setSizePolicy(
            QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored
        )  # what it sets must not size the window
        self.setMinimumSize(400, 250)
        self._footer.hide()
        player.moved.connect(self._begin_slide)
        session.theme_changed.connect(self._follow_theme)
        session.scene_changed.connect(self._follow_scene)
        self.slide.goals.regrown.connect(self.arrange)
        self.strip.refilled.connect(self.arrange)
        self.plots.code.toggled.connect(self.arrange)
        self.figures.needs_changed.connect(self.arrange)

    @property
    def control_ids(self) -> tuple[str, ...]:
        slide = self._player.slide
        if not self._session.theme.presenting or (slide and slide.text_only):
            return ()
        own = controls_of(self._session.scene, slide)
        classes = ("boundary_tools",) if slide and slide.edits_data else ()
        wanted = (*registry.USUAL, *registry.PARTS) if self.wants_controls else ()
        return tuple(dict.fromkeys((*wanted, *own, *classes, *self._added)))

    @property
    def shows_timeline(self) -> bool:
        return not self._session.theme.presenting or registry.TIMELINE in self.control_ids

    def toggle_controls(self) -> None:
        self.wants_controls = not self.wants_controls
        self.arrange()

    def toggle_control(self, id: str) -> None:
        self._added = tuple(each for each in self._added if each != id) if id in self._added else (*self._added, id)
        self.arrange()

    def _begin_slide(self) -> None:
        slide = self._player.slide
        self._added = ()
        self._session.interact(answered=bool(slide and slide.question) and not self._session.concealed)
        self._keep_clicks_off_the_data()
        self.arrange()

    def _follow_theme(self) -> None:
        session = self._session
        if session.theme.presenting != self._was_presenting:
            self._was_presenting, self.wants_controls, self._added = session.theme.presenting, False, ()
            if session.theme.presenting:
                self._keep_clicks_off_the_data()
            elif session.interaction.tool == "pointer":
                choose_tool(session, usual_tool(session))
        self.arrange()

    def _keep_clicks_off_the_data(self) -> None:
        session, slide = self._session, self._player.slide
        if not session.theme.presenting:
            return
        tool = session.interaction.tool
        if slide and slide.edits_data:
            choose_tool(session, "point" if tool in ("pointer", "inspect") else tool)
        elif TOOLS[tool].edits_data or tool == "inspect":
            choose_tool(session, "pointer")

    def _follow_scene(self, scene: Scene) -> None:
        if self._what_matters(scene) != self._arranged_for:
            self.arrange()

    def _what_matters(self, scene: Scene) -> object:
        return (
            scene.look.panels,
            scene.look.tab,
            scene.view.surface_3d,
            scene.start.by_hand,
            scene.view.hidden,
            is_pin_beside(scene),
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def event(self, event: QEvent) -> bool:
        # New controls learn their size only after they are shown.
        is_outdated = event.type() == QEvent.Type.LayoutRequest and self._footer_needs() != self._fitted_for
        if is_outdated or event.type() == QEvent.Type.Show:
            self.arrange()
        return super().event(event)

    def _footer_needs(self) -> object:
        return self._footer.sizeHint().height(), self.strip.row_width

    def arrange(self) -> None:
        if self._arranging:  # filling the strip asks for it again
            return
        self._arranging = True
        try:
            self._arrange()
        finally:
            self._arranging = False
        self.arranged.emit()

    def _arrange(self) -> None:
        session, slide, ids = self._session, self._player.slide, self.control_ids
        scene, presenting = session.scene, session.theme.presenting
        self._arranged_for = self._what_matters(scene)
        panels = visible_panels(scene, session.state.concealed)
        is_single = len(panels) == 1 and not is_pin_beside(scene) and not self.plots.code.is_open
        place: Place = "above"
        if slide and slide.text_only:
            place = "alone"
        elif slide and presenting and is_single and self.width() > 1.2 * self.height():
            place = "beside"
        self.plots.show_panels(panels)
        shows_loss = registry.FIGURES in ids or "surface" in panels or scene.start.by_hand
        about_solvers = is_about_solvers(scene, slide) or self.wants_controls
        self.figures.choose(shows_loss, about_solvers, stacked=place == "beside")
        session.interact(hides_paths=presenting and slide is not None and not about_solvers)
        self.strip.offer(ids)
        self._show_toolbars(set(ids) - {field.id for field in self.strip.fields})
        self._move_parts(place)
        self._footer.setVisible(presenting and place != "alone")
        self._column.setVisible(slide is not None)
        self.slide.setVisible(slide is not None)
        self._size_parts(place)
        self._fitted_for = self._footer_needs()

    def _show_toolbars(self, ids: set[str]) -> None:
        for toolbar in self.plots.findChildren(Toolbar):
            names = {toolbar.id, *(field.id for field in toolbar.findChildren(Field))}
            toolbar.setVisible(not self._session.theme.presenting or not names.isdisjoint(ids))

    def _move_parts(self, place: Place) -> None:
        self._layout.setSpacing(0 if self._session.theme.presenting else GAP)
        self.plots.setVisible(place != "alone")
        if (place == "beside") != (self._place == "beside"):
            self._layout.setDirection(ACROSS if place == "beside" else DOWN)
            (self._column_layout if place == "beside" else self._layout).addWidget(self._footer)
        self._place = place

    def _size_parts(self, place: Place) -> None:
        theme, height = self._session.theme, self.height()
        width = round(COLUMN * self.width() * max(self.text_size, 1)) if place == "beside" else self.width()
        footer = self._size_footer(width, place) if self._footer.isVisibleTo(self) else 0
        self._column.setMinimumSize(0, 0)
        self._column.setMaximumSize(ANY_SIZE, ANY_SIZE)
        if self._player.slide is None:
            return
        if place != "above":
            self.slide.fit(place, width, height - footer, height - footer)
            if place == "beside":
                self._column.setFixedWidth(width)
        elif theme.presenting:
            share = WORDS * self.text_size**2
            most = max(MOST_WORDS * height - footer, height / 5)
            self._column.setFixedHeight(self.slide.fit(place, width, round(share * height) - footer, round(most)))
        else:
            self._column.setFixedHeight(self.slide.fit(place, width, height // 3, height // 3))

    def _size_footer(self, width: int, place: Place) -> int:
        """The controls stand beside the figures if they fit there. Return the height."""
        px, layout = self._session.theme.px, self._footer_layout
        layout.setContentsMargins(px(10), 0, px(10), px(6 if place == "beside" else 1))
        layout.setSpacing(px(4))
        width -= 2 * px(10)
        has_controls = bool(self.strip.shown)
        in_a_row = place != "beside" and self.strip.row_width + self.figures.least_width <= width
        layout.setDirection(ACROSS if in_a_row else DOWN)
        layout.setStretch(0, in_a_row)
        layout.setAlignment(self.strip, Qt.AlignmentFlag.AlignVCenter if in_a_row else Qt.AlignmentFlag(0))
        self.strip.setVisible(has_controls)
        self.strip.fit(self.strip.row_width if in_a_row else width)
        layout.invalidate()
        return self._footer.sizeHint().height()
