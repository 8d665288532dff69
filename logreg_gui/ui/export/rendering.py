"""Figures and handouts for the command line. A QApplication must exist."""

from pathlib import Path

from logreg_gui.analysis.results import Request, Results, fitted
from logreg_gui.analysis.solving import clock
from logreg_gui.export.style import Style
from logreg_gui.runtime.scheduler import Scheduler
from logreg_gui.scene.lesson import Lesson
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.writing import write_bytes
from logreg_gui.ui.export.figures import Figure, layout
from logreg_gui.ui.export.gif import write_gif
from logreg_gui.ui.export.handout import handout
from logreg_gui.ui.state.tasks import finish
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import THEMES


def render_figure(scene: Scene, path: Path, plot: str, iteration: int | None, theme: str, style: Style) -> Results:
    figure, scheduler, suffix = (
        Figure(plot, THEMES[theme], layout(plot, scene), style),
        Scheduler(),
        path.suffix.lower(),
    )
    position: float | None = iteration
    run = fitted(Request(scene), scheduler).run
    if iteration is not None and scene.view.clock != "iteration":
        position = float(clock(run, scene.view.clock)[min(iteration, run.iterations)])
    state = finish(figure.computed(ViewState(scene, None, figure.theme, position), scheduler, moving=suffix == ".gif"))
    if state.shown.trouble:
        raise state.shown.trouble
    if suffix == ".gif":
        write_gif(path, [image for _, image in figure.frames(state)])
    else:
        write_bytes(path, figure.encoded(state, suffix))
    return state.shown


def render_handout(lesson: Lesson, path: Path, answers: bool, style: Style) -> None:
    write_bytes(path, finish(handout(lesson, answers, style)))
