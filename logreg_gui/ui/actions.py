"""Every command of the window, as one table. The menus, the shortcuts and the F1 list derive from it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from logreg_gui.export import PLOTS, TABLES
from logreg_gui.scene import edits, sources
from logreg_gui.scene.files import readable_name
from logreg_gui.scene.scene import PANELS, changed
from logreg_gui.ui.course import shipped_lessons
from logreg_gui.ui.dialogs import PredictDialog, show_table
from logreg_gui.ui.documents.paths import recent_files
from logreg_gui.ui.moment import Ghost
from logreg_gui.ui.panels import class_chips
from logreg_gui.ui.panels.boundary import choose_tool
from logreg_gui.ui.panels.plot_card import filling
from logreg_gui.ui.panels.tools import TOOLS, selected_rows
from logreg_gui.ui.pictures.curve import plotted
from logreg_gui.ui.session import Session
from logreg_gui.ui.widgets import literal

if TYPE_CHECKING:
    from logreg_gui.ui.window import Window

THEME_NAMES = {"system": "Follow the system", "light": "Light", "dark": "Dark", "contrast": "High contrast"}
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


def commands(window: "Window") -> list[Command]:
    session, files, export, course = window.session, window.documents, window.exporter, window.course

    def edit(menu: str, label: str, change: Callable[..., object], keys: str = "") -> Command:
        return Command(menu, label, partial(session.edit, label, change), keys)  # type: ignore[arg-type]

    return [
        Command("File", "Open…", window.importer.ask_open, "Ctrl+O"),
        Command("File/Open recent", "-"),
        Command("File", "Recover…", files.show_recover),
        Command("File", "Paste cells as a table", window.importer.paste, "Ctrl+V"),
        Command("File", "Choose columns…", window.importer.choose_columns),
        Command("File", "-"),
        Command("File", "Save", files.save, "Ctrl+S"),
        Command("File", "Save as…", files.save_as, "Ctrl+Shift+S"),
        Command("File", "-"),
        *(
            Command("File/Export image", f"{title}…", partial(export.image, name), "Ctrl+E" * (name == "all"))
            for name, title in PLOTS.items()
        ),
        *(
            Command("File/Copy image", title, partial(export.copy, name), "Ctrl+Shift+C" * (name == "all"))
            for name, title in PLOTS.items()
        ),
        *(
            Command("File/Export animation", f"{PLOTS[name]}…", partial(export.animation, name))
            for name in list(PLOTS)[:4]
        ),
        *(Command("File/Export table", f"{title}…", partial(export.table, name)) for name, title in TABLES.items()),
        Command("File", "Export Python script…", export.script),
        Command("File", "-"),
        Command("File", "Quit", window.close, "Ctrl+Q"),
        Command("Edit", "Undo", session.undo, "Ctrl+Z"),
        Command("Edit", "Redo", session.redo, "Ctrl+Shift+Z; Ctrl+Y"),
        Command("Edit", "-"),
        *(
            Command("Edit/Tool", tool.label, partial(choose_tool, session, name), tool.key)
            for name, tool in TOOLS.items()
        ),
        Command("Edit", "Select all points", partial(_select_all, session), "Ctrl+A"),
        Command("Edit", "Delete selected points", partial(_delete_selected, session), "Del; Backspace", yielding=True),
        Command("Edit", "Clear", session.clear),
        edit("Edit", "Reshuffle", sources.reseeded),
        Command("Edit", "-"),
        Command("Edit", "Add class", partial(class_chips.add_class, session)),
        Command("Edit", "Rename current class…", lambda: class_chips.rename_class(session, session.hand.label, window)),
        Command("Edit", "Remove current class", lambda: class_chips.remove_class(session, session.hand.label)),
        *(
            Command("", f"Class {k + 1}", partial(class_chips.choose_class, session, k), str((k + 1) % 10))
            for k in range(10)
        ),
        edit("View", "Fit to view", sources.framed, "F"),
        Command("View", "Zoom in", partial(_zoom, window, 0.8), "+; ="),
        Command("View", "Zoom out", partial(_zoom, window, 1.25), "-"),
        Command("View", "Pin or unpin the boundary", partial(_pin, session), "G"),
        Command("View", "Predict from typed values…", lambda: PredictDialog(window, session).show(), "Ctrl+P"),
        edit(
            "View", "Show or hide the curve's slope", lambda scene: changed(scene, "view.slope", not scene.view.slope)
        ),
        Command("View", "-"),
        *(
            edit("View/Fill the window", title, partial(filling, panel=panel), f"Ctrl+{k}")
            for k, (panel, title) in enumerate(zip(PANELS, ("Decision boundary", "Loss surface", "Tabs")), 1)
        ),
        edit("View/Fill the window", "All three", lambda scene: changed(scene, "look.panels", PANELS), "Ctrl+0"),
        *(Command("View/Theme", title, partial(window.choose_theme, name)) for name, title in THEME_NAMES.items()),
        Command("View", "Presenter mode", window.toggle_presenting, "F5; Shift+F5"),
        Command("", "Leave presenter mode, or deselect", window.escape, "Esc", yielding=True),
        Command("Run", "Play or pause", session.toggle_play, "Space", yielding=True),
        Command("Run", "Step forward", partial(session.step, 1), "Right", yielding=True),
        Command("Run", "Step back", partial(session.step, -1), "Left", yielding=True),
        Command("Run", "To the start", partial(session.seek, 0.0), "Home", yielding=True),
        Command("Run", "To the end", partial(session.seek, None), "End", yielding=True),
        Command("Run", "-"),
        Command("Run", "Race three solvers", partial(race, session), "Ctrl+R"),
        Command("Run", "Back to the opening scene", lambda: session.load("Opening scene", sources.opening_scene())),
        *(
            Command("Lessons", _lesson_title(path.stem), partial(files.open_shipped, path))
            for path in shipped_lessons()
        ),
        Command("Lessons", "-"),
        Command("Lessons", "Next slide", course.forward, "PgDown"),
        Command("Lessons", "Previous slide", course.back, "PgUp"),
        Command("Lessons", "Reset slide", course.reset, "R"),
        Command("Lessons", "Leave the lesson", course.leave),
        Command("Lessons", "-"),
        Command("Lessons", "Add this view to my lesson", partial(window.edit_lesson, add=True), "Ctrl+L"),
        Command("Lessons", "My lesson…", window.edit_lesson),
        Command("Lessons", "New lesson…", window.new_lesson),
        Command("Lessons", "Edit this lesson…", window.edit_this_lesson),
        Command("Lessons", "Copy this lesson into mine", window.adopt_lesson),
        Command("Help", "Shortcuts", lambda: _show_shortcuts(window), "F1"),
    ]


def key_sequences(command: Command) -> list[QKeySequence]:
    return [QKeySequence(keys) for keys in command.keys.split("; ") if keys]


def install(window: "Window") -> dict[str, QAction]:
    """Build the menus. Return the actions by their menu and label."""
    menus: dict[str, QMenu] = {}
    actions = {}

    def menu(path: str) -> QMenu:
        if path not in menus:
            parent, _, name = path.rpartition("/")
            menus[path] = menu(parent).addMenu(name) if parent else window.menus.addMenu(f"&{name}")
        return menus[path]

    for command in window.commands:
        if command.label == "-":
            menu(command.menu).addSeparator()
            continue
        action = actions[f"{command.menu}/{command.label}"] = QAction(literal(command.label), window)
        action.triggered.connect(lambda checked=False, act=command.act: act())
        if command.yielding:
            action.setText(f"{action.text()}\t{command.keys.partition(';')[0]}")
        else:
            action.setShortcuts(key_sequences(command))
        window.addAction(action)  # so that its keys work while the menu bar is hidden
        if command.menu:
            menu(command.menu).addAction(action)

    def list_recent() -> None:
        recent.clear()
        for path in recent_files():
            recent.addAction(literal(readable_name(path)), partial(window.importer.open, path))

    def name_edits() -> None:
        for verb, stack in ("Undo", window.session.history.past), ("Redo", window.session.history.future):
            actions[f"Edit/{verb}"].setText(literal(f"{verb}: {stack[-1].name}" if stack else verb))

    recent = menus["File/Open recent"]
    recent.aboutToShow.connect(list_recent)
    menus["Edit"].aboutToShow.connect(name_edits)
    return actions


def _lesson_title(stem: str) -> str:
    number, _, words = stem.partition("-")
    words = words.replace("_", " ")
    return f"{int(number)}. {words}" if int(number) else words


def race(session: Session) -> None:
    session.load("Race three solvers", sources.race_scene())
    session.play_from_start()


def _select_all(session: Session) -> None:
    session.hold(tool="select", selection=plotted(session.scene, len(session.scene.data.table)).ids)


def _delete_selected(session: Session) -> None:
    session.edit("Delete points", partial(edits.delete_points, rows=selected_rows(session)))


def _zoom(window: "Window", factor: float) -> None:
    plot = window.stage.surface.plot if window.stage.surface.plot.hasFocus() else window.stage.boundary.plot
    plot.scrolled.emit(plot.keyboard_pointer, factor)


def _pin(session: Session) -> None:
    moment = session.moment
    pinned = moment.fit and not moment.hand.ghost
    session.hold(
        ghost=Ghost(moment.fit, moment.weights(), moment.scene.view.threshold) if pinned and moment.fit else None
    )


def _show_shortcuts(window: "Window") -> None:
    native = QKeySequence.SequenceFormat.NativeText
    keyed = [c for c in window.commands if c.keys and not c.label.startswith("Class ")]
    rows = [
        [f"{c.menu.partition('/')[2]}: {c.label}".lstrip(": "), ", ".join(k.toString(native) for k in key_sequences(c))]
        for c in keyed
    ]
    show_table(window, "Shortcuts", [["To", "Use"], *MOUSE, ["Choose a class", "1 to 9, 0"], *rows])
