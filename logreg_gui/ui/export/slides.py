"""A slide's plots as a figure, for thumbnails and handouts."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from logreg_gui.analysis.derived import DATASET, MODEL, RUNS, UNCHECKED_OPTIMUM, UNPENALISED
from logreg_gui.analysis.sweep import SWEEP
from logreg_gui.runtime.scheduler import Scheduler
from logreg_gui.scene.lesson import Slide
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.export.figures import Figure, Places
from logreg_gui.ui.pictures.catalogue import in_view, sweep_plots
from logreg_gui.ui.stage.stage import is_about_solvers, visible_panels
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.tasks import Steps
from logreg_gui.ui.state.view_state import Interaction, ViewState
from logreg_gui.ui.theme import Theme

THUMBNAIL_PAGE = QSize(448, 252)


def scheduler_with_runs(session: Session) -> Scheduler:
    """Take the window's runs as they stand, finished or not, unless they are still an earlier Scene's."""
    return Scheduler(given=session.feed.current(DATASET, UNPENALISED, MODEL, RUNS, UNCHECKED_OPTIMUM, SWEEP))


def _tab_views(scene: Scene, plot: str) -> list[str]:
    look = scene.look
    if look.tab == "coefficients" and look.coefficients == "table":
        return ["coefficient table", *(["profile"] if look.profiled else [])]
    if look.tab == "coefficients" and look.coefficients == "equation":
        return ["equation"]
    if look.tab == "quality" and look.quality == "scores":
        return ["score table"]
    return list(sweep_plots(scene)) if look.tab == "sweep" else [plot]


def plots_of(slide: Slide, concealed: bool) -> list[str]:
    """While its question is open, a slide has only the plots that can show something without the fit."""
    scene, names = changed(slide.scene, "look.panels", visible_panels(slide.scene, concealed)), []
    for panel, plot in zip(scene.look.panels, in_view(scene)):
        names += _tab_views(scene, plot) if panel == "tabs" else [plot]
    return list(dict.fromkeys([*names, *filter(None, [slide.figure])]))


def grid(rows: list[list[str]], width: float, row_height: float) -> Places:
    return {
        name: QRectF(position * width / len(row), k * row_height, width / len(row), row_height)
        for k, row in enumerate(rows)
        for position, name in enumerate(row)
    }


def state_of(slide: Slide, theme: Theme, concealed: bool = False) -> ViewState:
    hides_paths = not is_about_solvers(slide.scene, slide)
    interaction = Interaction(
        hides_paths=hides_paths, model_camera=slide.model_camera, surface_camera=slide.surface_camera
    )
    scene = changed(slide.scene, "view.hidden", False)  # `concealed` decides
    return ViewState(scene, None, theme, slide.iteration, interaction, concealed)


def thumbnail(slide: Slide, session: Session, size: QSize) -> Steps[QImage]:
    if slide.text_only:
        return _lines_of_text(session.theme, size)
    names = plots_of(slide, concealed=False)[:2]
    places = grid([names], THUMBNAIL_PAGE.width(), THUMBNAIL_PAGE.height())
    figure = Figure("slide", session.theme, places, bare=True)
    scheduler = scheduler_with_runs(session) if slide.scene is session.scene else Scheduler()
    state = yield from figure.computed(state_of(slide, figure.theme), scheduler)
    return figure.image(state, 1.0).scaled(size, mode=Qt.TransformationMode.SmoothTransformation)


def _lines_of_text(theme: Theme, size: QSize) -> QImage:
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(QColor(theme.card))
    with QPainter(image) as painter:
        painter.scale(*size.toTuple())
        painter.fillRect(QRectF(0.12, 0.2, 0.45, 0.1), QColor(theme.muted))
        for top, length in (0.44, 0.76), (0.58, 0.7), (0.72, 0.5):
            painter.fillRect(QRectF(0.12, top, length, 0.06), QColor(theme.border))
    return image
