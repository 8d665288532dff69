"""The Export menu's actions. The work is done apart from the window's own, so that it always covers the whole run."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QImage

from logreg_gui.analysis.analyst import Analyst, fitted
from logreg_gui.analysis.results import Request, Results
from logreg_gui.export import PLOTS, TABLES
from logreg_gui.export.script import write_script
from logreg_gui.export.tables import write_table
from logreg_gui.ui.dialogs import ask_path
from logreg_gui.ui.figures import Figure, write_bytes, write_gif
from logreg_gui.ui.moment import Hand, Moment
from logreg_gui.ui.notice import Chores, Notice
from logreg_gui.ui.session import Session

IMAGE_KINDS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF"}


class Exporter:
    def __init__(self, session: Session, notice: Notice, chores: Chores) -> None:
        self._session, self._notice, self._chores = session, notice, chores
        self._filming = QTimer(notice, interval=0)
        self._film: Callable[[], None] = lambda: None
        self._filming.timeout.connect(lambda: self._film())

    @property
    def busy(self) -> bool:
        return self._filming.isActive()

    def _ask(self, title: str, stem: str, kinds: dict[str, str], write: Callable[[Path], None]) -> None:
        ask_path(self._notice, f"Export {title}", kinds, write, save_as=stem)

    def _wrote(self, path: Path) -> Callable[[object], None]:
        return lambda _: self._notice.say(f"Wrote {path.name}.", seconds=4)

    def _with_figure(self, name: str, use: Callable[[Figure, Moment], object]) -> None:
        now, figure = self._session.moment, Figure(name, self._session.theme)
        hand = Hand(ghost=now.hand.ghost, model_camera=now.hand.model_camera, surface_camera=now.hand.surface_camera)
        request = figure.request(now.scene, now.position)
        self._chores.run(
            "Preparing the figure",
            lambda progress: Analyst().finish(request),
            lambda results: use(figure, replace(now, results=results, hand=hand, concealed=False)),
        )

    def image(self, name: str) -> None:
        self._ask(
            PLOTS[name].lower(),
            name if name != "all" else "plots",
            IMAGE_KINDS,
            lambda path: self.write_image(name, path),
        )

    def write_image(self, name: str, path: Path) -> None:
        def write(figure: Figure, moment: Moment) -> None:
            content = figure.encoded(moment, path.suffix.lower())
            self._chores.run(f"Writing {path.name}", lambda progress: write_bytes(path, content), self._wrote(path))

        self._with_figure(name, write)

    def copy(self, name: str) -> None:
        def copy(figure: Figure, moment: Moment) -> None:
            QGuiApplication.clipboard().setImage(figure.image(moment))
            self._notice.say(f"Copied: {PLOTS[name].lower()}.", seconds=3)

        self._with_figure(name, copy)

    def animation(self, name: str = "all") -> None:
        self._ask("the run", "run", {".gif": "Animated GIF"}, lambda path: self.write_animation(name, path))

    def write_animation(self, name: str, path: Path) -> None:
        self._with_figure(name, lambda figure, moment: self._shoot(figure.frames(moment), path))

    def _shoot(self, frames: Iterator[tuple[float, QImage]], path: Path) -> None:
        """Draw one frame for each turn of the event loop, since only this thread may use widgets."""
        taken: list[QImage] = []

        def next_frame() -> None:
            self._filming.stop()  # until this frame has succeeded
            done, image = next(frames)
            taken.append(image)
            self._notice.show_progress(done)
            if done < 1:
                self._filming.start()
            else:
                self._chores.run(
                    f"Writing {path.name}", lambda progress: write_gif(path, taken, progress), self._wrote(path)
                )

        self._notice.say("Drawing the animation…", ("Cancel", self._filming.stop))
        self._film = next_frame
        self._filming.start()

    def table(self, name: str) -> None:
        self._ask(
            TABLES[name].lower(),
            name,
            {".csv": "CSV table"},
            lambda path: self.write_text(path, lambda r: write_table(path, r, name)),
        )

    def script(self) -> None:
        self._ask(
            "a script",
            "fit",
            {".py": "Python script"},
            lambda path: self.write_text(path, lambda r: write_script(path, r)),
        )

    def write_text(self, path: Path, write: Callable[[Results], None]) -> None:
        shown, request = self._session.results if self._session.settled else None, Request(self._session.scene)
        self._chores.run(
            f"Writing {path.name}",
            lambda progress: write(shown if shown and shown.fit else fitted(request)),
            self._wrote(path),
        )
