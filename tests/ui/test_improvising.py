"""Improvising, with the keys and the mouse."""

import numpy as np
import pytest

from logreg_gui.runtime.scheduler import Scheduler
from logreg_gui.scene.document import Document
from logreg_gui.scene.lesson import Lesson, Slide
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import SolverSpec
from logreg_gui.scene.sources import opening_scene
from logreg_gui.ui.export.figures import Figure, layout
from logreg_gui.ui.plotting.marks import Image, Lines, Markers, Text
from logreg_gui.ui.state.tasks import finish
from tests.user import RIGHT, marks

SCENE = changed(opening_scene(), "solvers", (SolverSpec(),))


def legend(plot):
    return [key.label for key in plot.picture.legend]


def test_a_pin_stands_over_or_beside_with_linked_axes(user):
    user.load(changed(SCENE, "model.strength", 0.01))
    user.key("G")
    user.type("λ value", "10")
    assert legend(user.map) == ["λ = 0.01 (pinned)", "λ = 10"]
    assert marks(user.surface, Markers, name="λ = 0.01 (pinned)")
    user.key("V")
    pinned = user.window.plot_area.boundary.pair.pinned
    assert marks(pinned, Text, text="λ = 0.01 (pinned)") and marks(user.map, Text, text="λ = 10")
    before, picture = user.map.picture.frame, pinned.picture
    user.drag(user.points[0], (0, 0))
    assert pinned.picture is picture
    user.wheel((0, 0), 2, pinned)
    assert pinned.picture.frame == pytest.approx(user.map.picture.frame, abs=0.02) and before != user.map.picture.frame
    figure = Figure("boundary", user.session.theme, layout("boundary", user.scene))
    figure.image(finish(figure.computed(user.session.state, Scheduler())), 0.3)
    assert marks(figure._plots["pinned"], Image)
    user.key("G")
    assert not pinned.isVisible() and user.surface.isVisible()
    user.key("Ctrl+Z")
    assert pinned.isVisible()


def test_guesses_are_ranked_on_reveal_also_during_a_question(user):
    user.load(SCENE)
    user.key("Q")
    assert not marks(user.map, Image)
    for place in (-2, 1), (2, 1), (-2, -1), (2, 2):
        user.click(place)
    user.click((0, 1), RIGHT)
    user.drag((0.2, 2), (0, -2))
    assert len(user.scene.guesses) == 2 and user.scene.data is SCENE.data and not legend(user.map)
    user.key("Q")
    assert [label.partition(":")[0] for label in legend(user.map)] == ["optimum", "1st, guess 2", "2nd, guess 1"]

    user.window.player.begin(Document.new(Lesson("A", (Slide(SCENE, question="Where?", answer="Here."),))))
    user.key("H")
    user.drag((0, 0), (1, 0))
    assert user.scene.start.by_hand and user.session.concealed and marks(user.map, Image) and not user.notice
    user.key("Ctrl+Z")
    user.key("Q")
    user.drag((0.2, 2), (0, -2))
    assert user.session.concealed and not marks(user.map, Image)
    user.key("Q")
    assert not user.session.concealed and len(legend(user.map)) == 2


def test_the_keys_work_on_the_stage(user):
    user.load(SCENE)
    for key in "F5", "K", "N":
        user.key(key)
    assert marks(user.map, Text, text="total loss 17.04\n+ penalty 1.444") and "40 fresh samples" in legend(user.map)
    [bars], [dots] = marks(user.map, Lines, name="loss"), marks(user.surface, Markers, name="estimate")
    tallest = np.diff(bars.places[:, 1])[::3].argmax()
    assert bars.places[3 * tallest, 0] == pytest.approx(user.points[user.points[:, 1].argmin(), 0])
    assert len(dots.places) == 200 and "Wald 95%" in legend(user.surface)


def test_the_surface_keeps_its_frame_until_a_refit(user):
    user.load(changed(SCENE, "view.apart", True))
    frame = user.surface.picture.frame
    user.slide("λ", 0.85)
    assert user.scene.model.strength > 20 and user.surface.picture.frame == frame
    user.press("Reset zoom")
    assert user.surface.picture.frame.width < frame.width / 2

    user.load(SCENE)
    user.key("H")
    user.drag((-2, 0), (-1, 0))
    frame = user.surface.picture.frame
    user.session.set("Fit better", "start.weights", tuple(0.8 * user.results.optimum.weights))
    user.settle()
    assert user.surface.picture.frame == frame
