"""The settings, in the order that a lecture needs them."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from logreg_gui.scene.scene import Scene
from logreg_gui.ui.controls import model
from logreg_gui.ui.controls.data import DataSection
from logreg_gui.ui.controls.section import Folded
from logreg_gui.ui.controls.solvers import SolverSection
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.widgets.basic import box, holder


class Sidebar(QScrollArea):
    def __init__(
        self,
        session: Session,
        open_file: Callable[[], None],
        choose_columns: Callable[[], None],
        race: Callable[[], None],
    ) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._settings: object = None
        self.sections = [
            DataSection(session, open_file, choose_columns),
            model.FeatureSection(session),
            model.penalty_section(session),
            SolverSection(session, race),
            model.model_section(session, choose_columns),
            model.compare_section(session),
        ]
        self.setWidget(holder(box(*self.sections, None, down=True, spacing=7)))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(284)
        for folded in self.findChildren(Folded):
            folded.toggled.connect(partial(self.ensureWidgetVisible, folded, 0, 0))
        session.scene_changed.connect(self.refresh)

    def refresh(self, scene: Scene) -> None:
        # During a drag, only the points change.
        settings = replace(scene, data=replace(scene.data, table=None), look=None), scene.active_classes
        for section in self.sections[: 1 if settings == self._settings else None]:
            section.refresh(scene)
        self._settings = settings
