"""The classes: click one to paint with it, right-click to rename or remove it."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from logreg_gui.limits import MAX_CLASSES
from logreg_gui.scene import edits
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.controls.fields import Group
from logreg_gui.ui.panels.tools import selected_rows
from logreg_gui.ui.pictures.points import class_symbol
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.widgets.basic import Button, shortened
from logreg_gui.ui.widgets.icons import symbol_icon

CHIP, LETTER = 46, 8  # pixels that a chip needs without a name, and for each letter


def choose_class(session: Session, label: int) -> None:
    if label < len(session.scene.data.classes):
        session.interact(label=label)
        if len(rows := selected_rows(session)):
            session.edit("Relabel points", partial(edits.relabel_points, rows=rows, label=label))


def add_class(session: Session) -> None:
    session.edit("Add class", edits.add_class)
    session.interact(label=len(session.scene.data.classes) - 1)


def remove_class(session: Session, label: int) -> None:
    session.edit("Remove class", partial(edits.remove_class, label=label))


def rename_class(session: Session, label: int, parent: QWidget) -> None:
    dialog = QInputDialog(parent.window())
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Rename class")
    dialog.setLabelText("Name")
    dialog.setTextValue(session.scene.data.classes[label])
    dialog.textValueSelected.connect(
        lambda name: session.edit("Rename class", partial(edits.rename_class, label=label, name=name))
    )
    dialog.open()


class ClassChips(Group):
    def __init__(self, session: Session) -> None:
        super().__init__(self._look, self._chips, down=False, spacing=2)
        self._session, self._room = session, 10_000
        session.redrawn.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        if row := self.parentWidget():
            self._room = row.width()
            row.installEventFilter(self)

    def eventFilter(self, row: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self._room = event.size().width()
            self._show(self._session.state)
        return False

    def _look(self, scene: Scene) -> object:
        return scene.data.classes, self._session.theme, self._letters(scene)

    def _letters(self, scene: Scene) -> int:
        """Return how much of a name a chip has room for."""
        classes = max(len(scene.data.classes), 1)
        each = (self._room / self._session.theme.scale - CHIP) / classes
        return min(30 // classes - 1 if classes > 3 else 10, int((each - CHIP) / LETTER))

    def _show(self, state: ViewState) -> None:
        self.refresh(state.scene)
        for label, chip in enumerate(self.parts):
            chip.setChecked(label == state.interaction.label)

    def _chips(self, scene: Scene) -> list[Any]:
        session, classes, chips = self._session, scene.data.classes, []
        letters = self._letters(scene)
        for label, name in enumerate(classes):
            tip = f"Paint class {name} (key {(label + 1) % 10}). Right-click to rename or remove it."
            text = shortened(name, letters) if letters > 3 or len(name) <= letters else ""
            chip = Button(f"Class {name}", tip, partial(choose_class, session, label), text=text, checkable=True)
            chip.setIcon(symbol_icon(class_symbol(session.theme, label, 13)))
            chip.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            chip.customContextMenuRequested.connect(
                lambda place, chip=chip, label=label: self._menu(label).popup(chip.mapToGlobal(place))
            )
            chips.append(chip)
        more = [Button("Add class", "Add a class", partial(add_class, session), "plus")]
        return chips + more[: MAX_CLASSES - len(classes)]

    def _menu(self, label: int) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Rename…", lambda: rename_class(self._session, label, self))
        menu.addAction("Remove, with its points", lambda: remove_class(self._session, label))
        return menu
