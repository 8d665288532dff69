"""The Export menu's actions. Exports take turns, and each holds the run as it stood when it was asked for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from logreg_gui.analysis.analyst import Analyst, fitted
from logreg_gui.analysis.results import Request, Results
from logreg_gui.export import PLOTS, TABLES
from logreg_gui.export.script import write_script
from logreg_gui.export.tables import write_table
from logreg_gui.scene.files import readable_name, write_bytes
from logreg_gui.ui.documents.paths import ask_save_path
from logreg_gui.ui.export.figures import Figure, write_gif
from logreg_gui.ui.moment import Hand, Moment
from logreg_gui.ui.notice import Notice
from logreg_gui.ui.session import Session
from logreg_gui.ui.tasks import Task, TaskQueue

IMAGE_KINDS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF"}


class Exporter:
    def __init__(self, session: Session, notice: Notice) -> None:
        self._session, self._notice = session, notice
        self.queue = TaskQueue(session, session.pacer)

    def image(self, plot: str) -> None:
        name = "plots" if plot == "all" else plot
        self._ask(PLOTS[plot].lower(), name, IMAGE_KINDS, partial(self.write_image, plot))

    def animation(self, plot: str) -> None:
        self._ask("the run", "run", {".gif": "Animated GIF"}, partial(self.write_animation, plot))

    def table(self, name: str) -> None:
        write = partial(write_table, name=name)
        self._ask(TABLES[name].lower(), name, {".csv": "CSV table"}, partial(self.write_text, write))

    def script(self) -> None:
        self._ask("a script", "fit", {".py": "Python script"}, partial(self.write_text, write_script))

    def copy(self, plot: str) -> None:
        def copy(figure: Figure, moment: Moment) -> Task:
            QGuiApplication.clipboard().setImage(figure.image(moment))
            yield 1.0

        self._add("Copying the figure", self._with_figure(plot, copy), f"Copied: {PLOTS[plot].lower()}.")

    def write_image(self, plot: str, path: Path) -> None:
        def write(figure: Figure, moment: Moment) -> Task:
            content = figure.encoded(moment, path.suffix.lower())
            yield lambda progress: write_bytes(path, content)

        self._write(path, self._with_figure(plot, write))

    def write_animation(self, plot: str, path: Path) -> None:
        def write(figure: Figure, moment: Moment) -> Task:
            images = []
            for done, image in figure.frames(moment):  # only this thread may draw
                images.append(image)
                yield done / 2
            yield lambda progress: write_gif(path, images, lambda done: progress((1 + done) / 2))

        self._write(path, self._with_figure(plot, write))

    def write_text(self, write: Callable[[Path, Results], None], path: Path) -> None:
        request = Request(self._session.scene)

        def task() -> Task:
            yield lambda progress: write(path, fitted(request))

        self._write(path, task())

    def _ask(self, title: str, name: str, kinds: dict[str, str], write: Callable[[Path], None]) -> None:
        ask_save_path(self._notice, f"Export {title}", name, kinds, write)

    def _with_figure(self, plot: str, use: Callable[[Figure, Moment], Task]) -> Task:
        now, figure = self._session.moment, Figure(plot, self._session.theme)
        hand = Hand(ghost=now.hand.ghost, model_camera=now.hand.model_camera, surface_camera=now.hand.surface_camera)
        request = figure.request(now.scene, now.position)

        def task() -> Task:
            results = yield lambda progress: Analyst().finish(request)
            yield from use(figure, replace(now, results=results, hand=hand, concealed=False))

        return task()

    def _write(self, path: Path, task: Task) -> None:
        self._add(f"Writing {readable_name(path)}", task, f"Wrote {readable_name(path)}.")

    def _add(self, name: str, task: Task, done: str) -> None:
        def and_say_so() -> Task:
            yield from task
            self._notice.say(done, seconds=4)

        self.queue.add(name, and_say_so())
