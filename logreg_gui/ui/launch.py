"""Starting Qt: for the window, and for files rendered without one."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import numpy as np
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from logreg_gui.analysis.analyst import fitted
from logreg_gui.analysis.results import clock
from logreg_gui.data.reading import Progress
from logreg_gui.limits import InputError
from logreg_gui.scene.lesson import Lesson
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.sources import opening_scene
from logreg_gui.ui.figures import Figure, write_bytes, write_gif
from logreg_gui.ui.moment import Moment
from logreg_gui.ui.theme import ASSETS, THEMES
from logreg_gui.ui.window import Window


def application() -> QApplication:
    existing = QApplication.instance()
    app = existing if isinstance(existing, QApplication) else QApplication(["logreg-gui"])
    app.setOrganizationName("logreg-gui")
    app.setApplicationName("logreg-gui")
    app.setStyle("Fusion")  # the one style that takes a palette on every system
    app.setWindowIcon(QIcon(f"{ASSETS}/icon.svg"))
    np.seterr(all="ignore")  # a diverged model overflows, and the pictures clip what they draw
    gc.disable()  # the session collects instead, on this thread
    return app


def open_window(path: Path | None, read: Callable[[Progress], tuple[Scene | Lesson, list[str]]]) -> NoReturn:
    try:
        content, guesses = read(lambda _: None)
        remark = " ".join(guesses)
    except InputError as error:
        content, path, remark = opening_scene(), None, str(error)
    app = application()
    gc.freeze()  # the modules stay for good, and no collection need look at them
    window = Window(content if isinstance(content, Scene) else opening_scene())
    sys.excepthook = lambda kind, error, trace: window.report(error)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if path:
        window.documents.show(content, path)
    window.show()
    window.greet(remark, play=path is None)
    # All work is on disk by now. A background thread may still be deep in a long computation, so do not wait for it.
    os._exit(app.exec())


def render_figure(scene: Scene, path: Path, plot: str, iteration: int | None, theme: str) -> None:
    application()
    figure = Figure(plot, THEMES[theme])
    results = fitted(figure.request(scene, None))
    position = None
    if iteration is not None:
        times = clock(results.run, scene.view.clock)
        position = iteration if scene.view.clock == "iteration" else float(times[min(iteration, len(times) - 1)])
        results = fitted(figure.request(scene, position)) if results.inside else results
    moment = Moment(scene, results, figure.theme, position)
    if path.suffix.lower() == ".gif":
        write_gif(path, [image for _, image in figure.frames(moment)])
    else:
        write_bytes(path, figure.encoded(moment, path.suffix.lower()))
