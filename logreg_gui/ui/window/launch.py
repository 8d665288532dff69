"""Starting Qt: for the window, and for files rendered without one."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import NoReturn

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon

from logreg_gui.data.reading.progress import Progress
from logreg_gui.limits import InputError, counted
from logreg_gui.scene.choices import UnfitTableError, check_fits
from logreg_gui.scene.files import Content
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.sources import opening_scene
from logreg_gui.ui.documents.importer import Source
from logreg_gui.ui.theme import ASSETS
from logreg_gui.ui.widgets.basic import shortened
from logreg_gui.ui.window.application import Application
from logreg_gui.ui.window.main_window import Window

Read = Callable[[Progress], tuple[Content, list[str]]]

QUICK_READ = 0.15  # seconds; a file that is read by then is the first thing on screen


def application() -> Application:
    existing = Application.instance()
    app = existing if isinstance(existing, Application) else Application(["logreg-gui"])
    app.setOrganizationName("logreg-gui")
    app.setApplicationName("logreg-gui")
    app.setDesktopFileName("logreg-gui")  # Wayland finds the icon by it
    app.setStyle("Fusion")  # the one style that takes a palette on every system
    app.setWindowIcon(QIcon(f"{ASSETS}/icon.svg"))
    np.seterr(all="ignore")  # a diverged model overflows, and the pictures clip what they draw
    gc.disable()  # the session collects instead, on this thread
    return app


def start(path: Path | None, read: Read, sheet: str | None = None) -> Window:
    """Show the window. `read` gives its content, and what had to be guessed; a file is read with the window up."""
    guesses: list[str] = []

    def content(progress: Progress) -> Content:
        found, guesses[:] = read(progress)
        return found

    def say_guesses() -> None:
        if not guesses:
            return
        scene = window.session.scene
        try:
            check_fits(scene.data)
        except InputError:
            QTimer.singleShot(0, window, window.importer.choose_columns)  # once this reading task has ended
        else:
            window.notice.say(describe_model(scene), ("Columns…", window.importer.choose_columns), seconds=20)

    def ask_for_columns(error: Exception) -> None:
        if isinstance(error, UnfitTableError) and path:
            window.notice.say(str(error), seconds=10)  # the dialog gives the cause, unless that was an option
            window.importer.read(Source(path, sheet), error.table)

    first = opening_scene() if path else content(lambda done: None)
    assert isinstance(first, Scene)
    window = Window(first)
    application().file_opened.connect(window.open_file)
    if path:
        window.importer.source = Source(path, sheet)
        window.documents.reading.failed.connect(ask_for_columns)
        window.documents.open_with(path, content, say_guesses)
        window.documents.reading.hurry(perf_counter() + QUICK_READ)
    window.show()
    window.greet(play=path is None)
    return window


def open_window(path: Path | None, read: Read, sheet: str | None = None) -> NoReturn:
    app = application()
    gc.freeze()  # the modules stay for good, and no collection need look at them
    window = start(path, read, sheet)
    sys.excepthook = lambda kind, error, trace: window.report(error)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    status = app.exec()
    app.shutdown()  # this hands what was copied over to the desktop
    # All work is on disk by now. A background thread may still be deep in a long computation, so do not wait for it.
    os._exit(status)


def describe_model(scene: Scene) -> str:
    data = scene.data
    event = data.target if scene.positive is None else f"{data.target} = {scene.positive}"
    inputs = " and ".join(data.inputs) if len(data.inputs) <= 2 else f"{len(data.inputs):,} columns"
    used = {data.target, data.counts, *data.inputs}
    remarks = len(data.table.notes) + sum(bool(c.note or c.name not in used) for c in data.table.columns)
    more = f", with {counted(remarks, 'remark')}" if remarks else ""
    return f"A guess: predicting {shortened(event, 40)} from {shortened(inputs, 40)}{more}."
