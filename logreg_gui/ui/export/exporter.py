"""The Export menu's actions. Exports take turns, and each holds the run as it stood when it was asked for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication

from logreg_gui.analysis.derived import DATASET, MODEL, RUNS, UNCHECKED_OPTIMUM, UNPENALISED
from logreg_gui.analysis.results import Request, Results, analyse, fitted
from logreg_gui.analysis.scoring import Scored
from logreg_gui.export import PLOTS, TABLES
from logreg_gui.export.scored import score_file, write_predictions
from logreg_gui.export.script import write_script
from logreg_gui.export.tables import NEEDS, write_table
from logreg_gui.runtime.derived import Derived
from logreg_gui.runtime.scheduler import Scheduler
from logreg_gui.scene.files import readable_name, write_bytes
from logreg_gui.ui.documents.paths import ask_open_path, ask_save_path
from logreg_gui.ui.export.figures import Figure, write_gif
from logreg_gui.ui.export.scored_dialog import ScoredDialog
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.tasks import Task, TaskQueue
from logreg_gui.ui.state.view_state import Interaction, ViewState
from logreg_gui.ui.widgets.notice import Notice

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
        self._ask(TABLES[name].lower(), name, {".csv": "CSV table"}, partial(self.write_text, write, also=NEEDS[name]))

    def script(self) -> None:
        self._ask("a script", "fit", {".py": "Python script"}, partial(self.write_text, write_script))

    def score(self) -> None:
        ask_open_path(self._notice, ["All files (*)"], self.score_file)

    def score_file(self, path: Path) -> None:
        """Try the model, as it is now, on the rows of another file."""
        request, scheduler, name = Request(self._session.scene), self._scheduler(), readable_name(path)

        def write(scored: Scored, out: Path) -> Task:
            yield lambda progress: write_predictions(out, scored)

        def task() -> Task:
            scored = yield lambda progress: score_file(fitted(request, scheduler), path, progress)
            kinds = {".csv": "CSV table"}
            save = partial(
                self._ask, "probabilities", "scored", kinds, lambda out: self._write(out, write(scored, out))
            )
            ScoredDialog(self._notice, name, scored, save).show()

        self.queue.add(f"Scoring {name}", task())

    def copy(self, plot: str) -> None:
        def copy(figure: Figure, state: ViewState) -> Task:
            QGuiApplication.clipboard().setImage(figure.image(state))
            yield 1.0

        self._add("Copying the figure", self._with_figure(plot, copy), f"Copied: {PLOTS[plot].lower()}.")

    def write_image(self, plot: str, path: Path) -> None:
        def write(figure: Figure, state: ViewState) -> Task:
            content = figure.encoded(state, path.suffix.lower())
            yield lambda progress: write_bytes(path, content)

        self._write(path, self._with_figure(plot, write))

    def write_animation(self, plot: str, path: Path) -> None:
        def write(figure: Figure, state: ViewState) -> Task:
            images = []
            for done, image in figure.frames(state):  # only this thread may draw
                images.append(image)
                yield done / 2
            yield lambda progress: write_gif(path, images, lambda done: progress((1 + done) / 2))

        self._write(path, self._with_figure(plot, write))

    def write_text(
        self, write: Callable[[Path, Results], None], path: Path, also: tuple[Derived[Any], ...] = ()
    ) -> None:
        request, scheduler = Request(self._session.scene, also), self._scheduler()

        def task() -> Task:
            yield lambda progress: write(path, fitted(request, scheduler))

        self._write(path, task())

    def _scheduler(self) -> Scheduler:
        """Take the runs as they stand, finished or not, unless they are still an earlier Scene's."""
        return Scheduler(given=self._session.feed.current(DATASET, UNPENALISED, MODEL, RUNS, UNCHECKED_OPTIMUM))

    def _ask(self, title: str, name: str, kinds: dict[str, str], write: Callable[[Path], None]) -> None:
        ask_save_path(self._notice, f"Export {title}", name, kinds, write)

    def _with_figure(self, plot: str, use: Callable[[Figure, ViewState], Task]) -> Task:
        now, figure = self._session.state, Figure(plot, self._session.theme)
        interaction = Interaction(
            pinned_fit=now.interaction.pinned_fit,
            model_camera=now.interaction.model_camera,
            surface_camera=now.interaction.surface_camera,
        )
        request, scheduler = figure.request(now.scene, now.position), self._scheduler()

        def task() -> Task:
            results = yield lambda progress: analyse(request, scheduler)
            yield from use(figure, replace(now, results=results, interaction=interaction, concealed=False))

        return task()

    def _write(self, path: Path, task: Task) -> None:
        self._add(f"Writing {readable_name(path)}", task, f"Wrote {readable_name(path)}.")

    def _add(self, name: str, task: Task, done: str) -> None:
        def and_say_so() -> Task:
            yield from task
            self._notice.say(done, seconds=4)

        self.queue.add(name, and_say_so())
