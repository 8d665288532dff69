"""Every command of the window, menu by menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from logreg_gui.export import PLOTS, TABLES
from logreg_gui.scene import edits, sources
from logreg_gui.scene.experiments import EXPERIMENTS
from logreg_gui.scene.paths import changed
from logreg_gui.scene.probe import toggle_probe
from logreg_gui.scene.rows import put_back
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.view import PANELS
from logreg_gui.ui.documents.importer import Importer
from logreg_gui.ui.documents.manager import Documents
from logreg_gui.ui.export.exporter import Exporter
from logreg_gui.ui.panels import class_chips
from logreg_gui.ui.panels.boundary import fitted_to_view, toggle_sheet, with_many_inputs
from logreg_gui.ui.panels.improvising import AIDS, clear_guesses
from logreg_gui.ui.panels.plot_card import filling
from logreg_gui.ui.panels.sheet import leave_out_selection
from logreg_gui.ui.panels.tools import TOOLS, choose_tool, selected_rows
from logreg_gui.ui.pictures.cloud import plotted
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.teaching.player import LessonPlayer
from logreg_gui.ui.window.appearance import Appearance
from logreg_gui.ui.window.manual import show_about, show_manual
from logreg_gui.ui.window.menus import Command
from logreg_gui.ui.window.plot_area import PlotArea

THEME_NAMES = {"system": "Follow the system", "light": "Light", "dark": "Dark", "contrast": "High contrast"}


def file_commands(window: QWidget, documents: Documents, importer: Importer, exporter: Exporter) -> list[Command]:
    return [
        Command("File", "Open…", importer.ask_open, "Ctrl+O"),
        Command("File/Open recent", "-"),
        Command("File", "Recover…", documents.show_recover),
        Command("File", "Paste cells as a table", importer.paste, "Ctrl+V"),
        Command("File", "Choose columns…", importer.choose_columns),
        Command("File", "Score another file…", exporter.score),
        Command("File", "-"),
        Command("File", "Save", documents.save, "Ctrl+S"),
        Command("File", "Save as…", documents.save_as, "Ctrl+Shift+S"),
        Command("File", "-"),
        *(
            Command("File/Export image", f"{title}…", partial(exporter.image, name), "Ctrl+E" if name == "all" else "")
            for name, title in PLOTS.items()
        ),
        Command("File/Export image", "-"),
        Command("File/Export image", "Figure style…", exporter.choose_style),
        *(
            Command("File/Copy image", title, partial(exporter.copy, name), "Ctrl+Shift+C" if name == "all" else "")
            for name, title in PLOTS.items()
        ),
        *(
            Command("File/Export animation", f"{PLOTS[name]}…", partial(exporter.animation, name))
            for name in list(PLOTS)[:4]
        ),
        *(Command("File/Export table", f"{title}…", partial(exporter.table, name)) for name, title in TABLES.items()),
        Command("File", "Export Python script…", exporter.script),
        Command("File", "-"),
        Command("File", "Quit", window.close, "Ctrl+Q"),
    ]


def edit_commands(window: QWidget, session: Session, player: LessonPlayer) -> list[Command]:
    return [
        Command("Edit", "Undo", player.undo, "Ctrl+Z"),
        Command("Edit", "Redo", player.redo, "Ctrl+Shift+Z; Ctrl+Y"),
        Command("Edit", "-"),
        *(
            Command("Edit/Tool", tool.label, partial(choose_tool, session, name), tool.key)
            for name, tool in TOOLS.items()
        ),
        Command("Edit", "Select all points", partial(_select_all, session), "Ctrl+A"),
        Command("Edit", "Delete selected points", partial(_delete_selected, session), "Del; Backspace", yielding=True),
        Command("Edit", "Fit without selected rows", partial(leave_out_selection, session)),
        _edit(session, "Edit", "Put rows back", put_back),
        Command("Edit", "Clear", session.clear),
        _edit(session, "Edit", "Reshuffle", sources.reseeded),
        Command("Edit", "-"),
        Command("Edit", "Add class", partial(class_chips.add_class, session)),
        Command(
            "Edit",
            "Rename current class…",
            lambda: class_chips.rename_class(session, session.interaction.label, window),
        ),
        Command("Edit", "Remove current class", lambda: class_chips.remove_class(session, session.interaction.label)),
        *(
            Command(
                "", f"Class {k + 1}", partial(class_chips.choose_class, session, k), str((k + 1) % 10), listed=False
            )
            for k in range(10)
        ),
    ]


def view_commands(session: Session, appearance: Appearance, plots: PlotArea) -> list[Command]:
    return [
        Command("View", "Fit to view", partial(_fit_to_view, session), "F"),
        Command("View", "Zoom in", partial(_zoom, plots, 0.8), "+; ="),
        Command("View", "Zoom out", partial(_zoom, plots, 1.25), "-"),
        *(Command("View/Improvise", aid.label, partial(aid.toggle, session), aid.key) for aid in AIDS.values()),
        Command("View/Improvise", "Clear the guesses", partial(clear_guesses, session), "Shift+Q"),
        _edit(session, "View", "Show or hide the probe", toggle_probe, "Ctrl+P"),
        _edit(session, "View", "Show or hide the data sheet", toggle_sheet, "Ctrl+D"),
        _edit(session, "View", "Switch between scores and slice", _other_view),
        _edit(
            session,
            "View",
            "Show or hide the curve's slope",
            lambda scene: changed(scene, "view.slope", not scene.view.slope),
        ),
        Command("View", "-"),
        *(
            _edit(session, "View/Fill the window", title, partial(filling, panel=panel), f"Ctrl+{k}")
            for k, (panel, title) in enumerate(zip(PANELS, ("Decision boundary", "Loss surface", "Tabs")), 1)
        ),
        _edit(
            session, "View/Fill the window", "All three", lambda scene: changed(scene, "look.panels", PANELS), "Ctrl+0"
        ),
        *(Command("View/Theme", title, partial(appearance.choose_theme, name)) for name, title in THEME_NAMES.items()),
    ]


def run_commands(session: Session) -> list[Command]:
    return [
        Command("Run", "Play or pause", session.toggle_play, "Space", yielding=True),
        Command("Run", "Step forward", partial(session.step, 1), "Right", yielding=True),
        Command("Run", "Step back", partial(session.step, -1), "Left", yielding=True),
        Command("Run", "To the start", partial(session.seek, 0.0), "Home", yielding=True),
        Command("Run", "To the end", partial(session.seek, None), "End", yielding=True),
        Command("Run", "-"),
        Command("Run", "Race three solvers", session.race, "Ctrl+R"),
        *(Command("Run/Experiments", name, partial(session.experiment, name)) for name in EXPERIMENTS),
        Command("Run", "Back to the opening scene", lambda: session.load("Opening scene", sources.opening_scene())),
    ]


def help_commands(window: QWidget, session: Session, show_shortcuts: Callable[[], None]) -> list[Command]:
    return [
        Command("Help", "Manual", partial(show_manual, window, session), "Shift+F1"),
        Command("Help", "Shortcuts", show_shortcuts, "F1"),
        Command("Help", "About logreg-gui", partial(show_about, window)),
    ]


def _edit(session: Session, menu: str, label: str, change: Callable[[Scene], Scene], keys: str = "") -> Command:
    return Command(menu, label, partial(session.edit, label, change), keys)


def _fit_to_view(session: Session) -> None:
    session.edit("", fitted_to_view)
    session.refit_surface()


def _other_view(scene: Scene) -> Scene:
    return with_many_inputs(scene, "slice" if scene.shows_scores else "scores")


def _select_all(session: Session) -> None:
    session.interact(tool="select", selection=plotted(session.scene, len(session.scene.data.table)).spots.ids)


def _delete_selected(session: Session) -> None:
    session.edit("Delete points", partial(edits.delete_points, rows=selected_rows(session)))


def _zoom(plots: PlotArea, factor: float) -> None:
    plot = plots.surface.plot if plots.surface.plot.hasFocus() else plots.boundary.plot
    plot.scrolled.emit(plot.keyboard_pointer, factor)
