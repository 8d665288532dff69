"""The settings, in the order that a lecture needs them, and the strip that stands in for them in presenter mode."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from logreg_gui.scene.scene import Scene
from logreg_gui.ui.controls import model
from logreg_gui.ui.controls.data import DataSection
from logreg_gui.ui.controls.fields import Binding, Choice
from logreg_gui.ui.controls.section import Folded
from logreg_gui.ui.controls.solvers import NAMES, SolverSection, with_solver
from logreg_gui.ui.session import Session
from logreg_gui.ui.widgets import Card, box, holder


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
            model.model_section(session),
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


class Strip(Card):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        solver = Choice(session, "Solver", "The selected solver.", Binding(lambda s: s.runner.name, with_solver), NAMES)
        self._fields = [*model.feature_fields(session, "Features")[:3], *model.penalty_fields(session)[:2], solver]
        for field in self._fields:
            field.caption.setHidden(isinstance(field, Choice))
        self.column.addLayout(box(*self._fields, spacing=14))
        session.scene_changed.connect(self.refresh)

    def refresh(self, scene: Scene) -> None:
        for field in self._fields if self.isVisible() else ():
            field.refresh(scene)
