"""Solvers that live in .py files: choosing one, and running it again whenever it is saved."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from logreg_gui.engine.solvers.own.code import Code
from logreg_gui.limits import InputError
from logreg_gui.scene import race
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.documents.paths import ask_open_path
from logreg_gui.ui.state.session import Session

LOOK_EVERY = 300  # ms. Many editors save by replacing the file, and a QFileSystemWatcher then loses it.


class SolverFiles(QObject):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._parent = session, parent
        self._seen: dict[Path, str] = {}  # not the Scene's text, or an undo would count as a save
        self._timer = QTimer(self, interval=LOOK_EVERY)
        self._timer.timeout.connect(self._reload)
        session.scene_changed.connect(self._follow)

    def ask(self) -> None:
        ask_open_path(self._parent, ["Python (*.py)"], self._add)

    def _add(self, path: Path) -> None:
        self._session.edit("Add solver", lambda scene: race.add_solver(scene, race.own_solver(Code.read(path))))

    def _follow(self, scene: Scene) -> None:
        texts = {spec.code.path: spec.code.text for spec in scene.solvers if spec.code and spec.code.path}
        self._seen = {path: self._seen.get(path, text) for path, text in texts.items()}
        if not self._seen:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()

    def _reload(self) -> None:
        for path, seen in list(self._seen.items()):
            with suppress(InputError):  # it is being saved, or is gone; the Scene has its text
                code = Code.read(path)
                if code.text and code.text != seen:
                    self._seen[path] = code.text
                    self._session.edit(f"Reload {path.name}", partial(_reloaded, code=code))


def _reloaded(scene: Scene, code: Code) -> Scene:
    for position, spec in enumerate(scene.solvers):
        if spec.code and spec.code.path == code.path:
            scene = race.with_code(scene, position, code)
    return scene
