"""The presenter's buttons, which lie over the top of the stage while the mouse is there."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from logreg_gui.ui.controls import registry
from logreg_gui.ui.panels.improvising import improvise_button
from logreg_gui.ui.panels.marking import MARKERS, clear_marks, toggle_marker
from logreg_gui.ui.stage.overlay import Overlay
from logreg_gui.ui.stage.stage import Stage
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.teaching.player import LessonPlayer
from logreg_gui.ui.teaching.slide_card import Navigation
from logreg_gui.ui.widgets.basic import Button, Card, box, literal


class StageBar(Card):
    def __init__(
        self,
        session: Session,
        player: LessonPlayer,
        stage: Stage,
        overlay: Overlay,
        resize_text: Callable[[int], None],
        leave: Callable[[], None],
    ) -> None:
        super().__init__(session)
        self._stage = stage
        self.setObjectName("floating")
        self.navigation = Navigation(session, player)
        self._markers = {
            name: Button(
                marker.label,
                f"{marker.label} ({marker.key}). {marker.tip}.",
                partial(toggle_marker, session, name),
                marker.icon,
                checkable=True,
            )
            for name, marker in MARKERS.items()
        }
        tip = "Shade all but a circle around the mouse (L)"
        self._spotlight = Button("Spotlight", tip, overlay.toggle_spotlight, "spotlight-beam", checkable=True)
        tip = "Show or hide the toolbars, the usual controls and the timeline (C)"
        self._controls = Button("Controls", tip, stage.toggle_controls, "tune-variant", "Controls", checkable=True)
        self._add = Button("Add a control", "Show any one control on this slide", self._offer_controls, "plus")
        row = box(
            self.navigation,
            None,
            *self._markers.values(),
            Button("Clear the marks", "Clear the marks (X)", partial(clear_marks, session), "eraser"),
            self._spotlight,
            Button("Blank the screen", "Blank the screen (B)", overlay.toggle_blank, "monitor-off"),
            None,
            improvise_button(session),
            self._controls,
            self._add,
            Button("Smaller text", "Smaller text (Ctrl+-)", partial(resize_text, -1), "format-font-size-decrease"),
            Button("Larger text", "Larger text (Ctrl++)", partial(resize_text, 1), "format-font-size-increase"),
            Button("Leave presenter mode", "Leave presenter mode (Esc)", leave, "close"),
            spacing=0,
        )
        self.column.setContentsMargins(10, 4, 10, 4)
        self.column.addLayout(row)
        session.redrawn.connect(self.refresh)
        stage.arranged.connect(self.refresh)
        self.hide()

    def refresh(self) -> None:
        for name, button in self._markers.items():
            button.setChecked(name == self.session.interaction.marker)
        self._spotlight.setChecked(self.session.interaction.spotlight)
        self._controls.setChecked(self._stage.wants_controls)

    def _offer_controls(self) -> None:
        menu, shown = QMenu(self), self._stage.control_ids
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        groups: dict[str, QMenu] = {}
        for control in registry.controls(self.session, self.session.scene):
            if control.group not in groups:
                groups[control.group] = menu.addMenu(control.group)
            action = groups[control.group].addAction(literal(control.name))
            action.setCheckable(True)
            action.setChecked(control.id in shown)
            action.setData(control.id)
        menu.triggered.connect(lambda action: self._stage.toggle_control(action.data()))
        menu.popup(self._add.mapToGlobal(self._add.rect().bottomLeft()))
