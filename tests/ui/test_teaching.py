"""Lessons, presenter mode, themes and small screens."""

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QComboBox, QSlider

from logreg_gui.ui.plotting.marks import DOTTED, Image, Lines
from logreg_gui.ui.teaching.player import shipped_lessons
from logreg_gui.ui.theme import THEMES
from tests.scenes import preset
from tests.user import marks

EMPTY = (-2.0, 2.4)


def test_a_lesson_hides_its_answer_resets_and_gives_the_users_work_back(user):
    user.click(EMPTY)
    mine, card = user.scene, user.window.slide
    user.menu("Lessons/By topic/6. Separable data and L2")
    assert card.question.text() == "Where is the optimum?" and not card.answer.isVisible()
    assert not marks(user.map, Image) and user.sentence == ""
    user.key("PgDown")
    user.key("End")
    assert card.answer.isVisible() and card.answer.text().startswith("Nowhere") and "without end" in user.sentence
    user.drag(user.points[0], user.points[1] + 0.4)
    assert "without end" not in user.sentence
    user.press("Reset slide")
    assert "without end" in user.sentence
    user.key("PgDown")
    assert card.title.text() == "A tie does not help"
    user.key("PgUp")
    assert card.answer.isVisible() and card.answer.text().startswith("Nowhere")
    user.press("Leave the lesson")
    assert user.scene is mine
    user.key("Ctrl+Z")
    assert len(user.points) == 40


def test_the_tour_runs_on_a_clicker(user):
    user.key("F5")
    assert user.window.isFullScreen() and not user.window.sidebar.isVisible() and user.session.theme.scale > 1.2
    user.window.documents.open_shipped(shipped_lessons()[0])
    user.settle()
    slides, seen = user.window.player.lesson.slides, set()
    for _ in range(len(slides) + sum(bool(slide.question) for slide in slides)):
        seen.add(user.window.slide.title.text())
        user.key("PgDown")
    assert seen == {slide.title for slide in slides}
    user.key("PgUp")
    user.key("C")
    user.choose("Features", "Polynomial")
    assert user.results.model.problem.size == 4
    user.key("Esc")
    assert user.window.sidebar.isVisible() and user.session.theme.scale == 1


def test_a_pinned_boundary_stays_and_a_plot_can_fill_the_window(user):
    [before] = marks(user.map, Lines, width=2.6)
    user.key("G")
    user.choose("Kind", "RBF kernel")
    [pinned_fit] = marks(user.map, Lines, dash=DOTTED, width=3.2)
    assert (pinned_fit.places == before.places).all()
    width = user.surface.width()
    user.key("Ctrl+2")
    assert user.surface.width() > 2 * width and not user.map.isVisible()


def test_themes_reach_the_plots(user):
    for name, title in ("dark", "Dark"), ("contrast", "High contrast"):
        user.menu(f"View/Theme/{title}")
        assert user.colour_at(user.points[0]).name() == THEMES[name].classes[0]
        assert user.map.grab().toImage().pixelColor(30, user.map.height() - 3).name() == THEMES[name].card


@pytest.mark.parametrize("size", [(1280, 690), (1024, 740)])
def test_nothing_is_clipped_on_a_small_screen(open_window, size):
    user = open_window(preset("iris", model__penalty="elasticnet"))
    user.window.resize(*size)
    for tab in "convergence", "step", "coefficients", "sweep", "quality":
        user.session.set("", "look.tab", tab)
        user.settle()
        assert user.window.size().toTuple() == size
        for kind in QAbstractButton, QComboBox, QSlider:
            for widget in (w for w in user.window.centralWidget().findChildren(kind) if w.isVisible()):
                place = QRect(widget.mapTo(user.window, QPoint()), widget.size())
                assert place.right() < size[0] and widget.width() >= widget.minimumSizeHint().width(), (
                    widget.accessibleName()
                )
