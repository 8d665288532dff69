"""Menus, shortcuts and the F1 list, all from one list of commands."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from logreg_gui.scene.writing import readable_name
from logreg_gui.ui.documents.paths import recent_files
from logreg_gui.ui.teaching.player import LessonPlayer
from logreg_gui.ui.widgets.basic import literal
from logreg_gui.ui.widgets.dialog import show_table

MOUSE = [
    ["Place, move or delete a point", "Click, drag, right-click"],
    ["Zoom; pan", "Wheel; middle button"],
    ["Move a cursor on a plot", "Tab to it, arrows"],
    ["Click or drag at the cursor", "Enter; Ctrl+arrows"],
]


@dataclass(frozen=True)
class Command:
    menu: str  # a path such as "File/Export image"; empty for a key alone
    label: str  # "-" is a separator
    act: Callable[[], object] = lambda: None
    keys: str = ""
    yielding: bool = False  # a focused control that uses these keys gets them first
    when: Callable[[], bool] | None = None  # it has its keys only then, and takes them from any other command
    listed: bool = True  # among the shortcuts

    @property
    def key_sequences(self) -> list[QKeySequence]:
        return [QKeySequence(keys) for keys in self.keys.split("; ") if keys]


def install(
    bar: QMenuBar, commands: list[Command], player: LessonPlayer, open_file: Callable[[Path], None]
) -> dict[str, QAction]:
    """Build the menus. Return the actions by their menu and label."""
    menus: dict[str, QMenu] = {}
    actions, window = {}, bar.window()

    def menu(path: str) -> QMenu:
        if path not in menus:
            parent, _, name = path.rpartition("/")
            menus[path] = menu(parent).addMenu(name) if parent else bar.addMenu(f"&{name}")
        return menus[path]

    for command in commands:
        if command.label == "-":
            menu(command.menu).addSeparator()
            continue
        action = actions[f"{command.menu}/{command.label}"] = QAction(literal(command.label), window)
        action.triggered.connect(lambda checked=False, act=command.act: act())
        if command.when is None:
            _give_keys(action, command, window)
        # Otherwise macOS moves entries to the application's menu, by guessing from their words.
        action.setMenuRole(QAction.MenuRole.QuitRole if command.label == "Quit" else QAction.MenuRole.NoRole)
        window.addAction(action)  # so that its keys work while the menu bar is hidden
        if command.menu:
            menu(command.menu).addAction(action)

    def list_recent() -> None:
        recent.clear()
        for path in recent_files():
            recent.addAction(literal(readable_name(path)), partial(open_file, path))

    def name_edits() -> None:
        for verb, stack in ("Undo", player.undoable.past), ("Redo", player.redoable.future):
            actions[f"Edit/{verb}"].setText(literal(f"{verb}: {stack[-1].name}" if stack else verb))

    recent = menus["File/Open recent"]
    recent.aboutToShow.connect(list_recent)
    menus["Edit"].aboutToShow.connect(name_edits)
    return actions


def _give_keys(action: QAction, command: Command, window: QWidget) -> None:
    """A menu only names a key without Ctrl. The menu bar of macOS would take it from every dialog and list."""
    if all(keys.toString().startswith("Ctrl+") for keys in command.key_sequences):
        action.setShortcuts(command.key_sequences)
        return
    action.setText(f"{action.text()}\t{command.keys.partition(';')[0]}")
    if not command.yielding:
        shortcut = QShortcut(window)
        shortcut.setKeys(command.key_sequences)
        shortcut.activated.connect(action.trigger)


def show_shortcuts(window: QWidget, commands: list[Command]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    keyed = [c for c in commands if c.keys and c.listed]
    rows = [
        [f"{c.menu.partition('/')[2]}: {c.label}".lstrip(": "), ", ".join(k.toString(native) for k in c.key_sequences)]
        for c in keyed
    ]
    show_table(window, "Shortcuts", [["To", "Use"], *MOUSE, ["Choose a class", "1 to 9, 0"], *rows])
