"""The Export menu's actions. Exports take turns, and each holds the run as it stood when it was asked for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication

from logreg_gui.analysis.results import Request, Results, fitted
from logreg_gui.analysis.scoring import Scored
from logreg_gui.export import PLOTS, TABLES
from logreg_gui.export.scored import score_file, write_predictions
from logreg_gui.export.tables import NEEDS, write_table
from logreg_gui.runtime.derived import Derived
from logreg_gui.scene.lesson import Lesson
from logreg_gui.scene.writing import readable_name, write_bytes
from logreg_gui.ui.documents.paths import ask_open_path, ask_save_path
from logreg_gui.ui.export.figures import Figure, layout
from logreg_gui.ui.export.gif import write_gif
from logreg_gui.ui.export.handout import handout
from logreg_gui.ui.export.scored_dialog import ScoredDialog
from logreg_gui.ui.export.slides import scheduler_with_runs
from logreg_gui.ui.export.style_dialog import StyleDialog, chosen_style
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
        if self._may_show_fit():
            self._ask("the run", "run", {".gif": "Animated GIF"}, partial(self.write_animation, plot))

    def table(self, name: str) -> None:
        write = partial(write_table, name=name)
        if self._may_show_fit():
            self._ask(
                TABLES[name].lower(), name, {".csv": "CSV table"}, partial(self.write_text, write, also=NEEDS[name])
            )

    def script(self) -> None:
        if self._may_show_fit():
            from logreg_gui.export.script import write_script  # it loads SciPy

            self._ask("a script", "fit", {".py": "Python script"}, partial(self.write_text, write_script))

    def score(self) -> None:
        if self._may_show_fit():
            ask_open_path(self._notice, ["All files (*)"], self.score_file)

    def _may_show_fit(self) -> bool:
        if self._session.state.concealed:
            self._notice.say("That would give the answer away. Reveal it first.", seconds=8)
        return not self._session.state.concealed

    def choose_style(self) -> None:
        StyleDialog(self._notice).show()

    def handout(self, lesson: Lesson, answers: bool) -> None:
        if not lesson.slides:
            self._notice.say("Open a lesson first, or write one.", seconds=8)
            return
        name = "answers" if answers else "handout"
        self._ask("a handout", name, {".pdf": "PDF"}, partial(self.write_handout, lesson, answers))

    def write_handout(self, lesson: Lesson, answers: bool, path: Path) -> None:
        def task() -> Task:
            content = yield from handout(lesson, answers, chosen_style())
            yield lambda progress: write_bytes(path, content)

        self._write(path, task())

    def score_file(self, path: Path) -> None:
        """Try the model, as it is now, on the rows of another file."""
        request, scheduler, name = Request(self._session.scene), scheduler_with_runs(self._session), readable_name(path)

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

        self._write(path, self._with_figure(plot, write, moving=True))

    def write_text(
        self, write: Callable[[Path, Results], None], path: Path, also: tuple[Derived[Any], ...] = ()
    ) -> None:
        request, scheduler = Request(self._session.scene, also), scheduler_with_runs(self._session)

        def task() -> Task:
            yield lambda progress: write(path, fitted(request, scheduler))

        self._write(path, task())

    def _ask(self, title: str, name: str, kinds: dict[str, str], write: Callable[[Path], None]) -> None:
        ask_save_path(self._notice, f"Export {title}", name, kinds, write)

    def _with_figure(self, plot: str, use: Callable[[Figure, ViewState], Task], moving: bool = False) -> Task:
        now, theme, scheduler = self._session.state, self._session.theme, scheduler_with_runs(self._session)
        interaction = Interaction(
            model_camera=now.interaction.model_camera, surface_camera=now.interaction.surface_camera
        )

        def task() -> Task:
            figure = Figure(plot, theme, layout(plot, now.scene), chosen_style())
            state = yield from figure.computed(replace(now, interaction=interaction), scheduler, moving)
            yield from use(figure, state)

        return task()

    def _write(self, path: Path, task: Task) -> None:
        self._add(f"Writing {readable_name(path)}", task, f"Wrote {readable_name(path)}.")

    def _add(self, name: str, task: Task, done: str) -> None:
        def and_say_so() -> Task:
            yield from task
            self._notice.say(done, seconds=4)

        self.queue.add(name, and_say_so())
