"""Placing points, undo and the timeline, through real events, checked by what is drawn."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog, QLineEdit
from sklearn.linear_model import LogisticRegression

from logreg_gui.analysis.derived import LOSS_SURFACE, PATH
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.scene.scene import SolverSpec
from logreg_gui.ui.plotting.marks import Lines, Markers
from tests.scenes import preset, sample, standardised
from tests.user import LEFT, MIDDLE, RIGHT, marks, wait_until

EMPTY = (-2.0, 2.4)  # no point of the opening scene is near


def boundary(user):
    [line] = marks(user.map, Lines, width=2.6, dash=())
    return line.places


def drawn_points(user):
    return np.vstack([mark.places for mark in marks(user.map, Markers) if mark.symbol.fill])


def test_the_opening_scene_draws_scikit_learns_boundary(user):
    x, y = user.points, user.scene.data.table["class"].values
    theirs = LogisticRegression(tol=1e-10).fit(standardised(x), y)
    np.testing.assert_allclose(
        theirs.decision_function((boundary(user) - x.mean(axis=0)) / x.std(axis=0)), 0, atol=1e-5
    )
    left, right = user.colour_at(EMPTY), user.colour_at((2.3, -3))
    assert left.blue() > left.red() + 30 and right.red() > right.blue() + 30
    assert user.sentence.startswith("Newton converged in")
    user.hover(EMPTY)
    expected = theirs.predict_proba([(EMPTY - x.mean(axis=0)) / x.std(axis=0)])[0, 1]
    assert float(user.map.readout.removeprefix("P(B) = ")) == pytest.approx(expected, abs=1e-3)


def test_click_drag_right_click_undo_redo(user):
    before = boundary(user)
    user.press("Class B")
    user.click(EMPTY)
    assert len(drawn_points(user)) == 41
    assert user.colour_at(EMPTY).name() == user.session.theme.classes[1]
    user.drag(EMPTY, (-2.0, -3.0))
    np.testing.assert_allclose(user.points[-1], (-2, -3), atol=0.03)
    user.click((-2.0, -3.0), RIGHT)
    assert [entry.name for entry in user.session.history.past] == ["Add point", "Move point", "Delete point"]
    user.key("Ctrl+Z")
    assert user.find("Undo").toolTip() == "<p>Undo: Move point</p>"
    user.key("Ctrl+Z")
    np.testing.assert_allclose(user.points[-1], EMPTY, atol=0.03)
    user.press("Undo")
    np.testing.assert_array_equal(boundary(user), before)
    user.key("Ctrl+Y")
    assert len(drawn_points(user)) == 41


@pytest.mark.parametrize("gesture", ["point", "slider"])
def test_all_three_plots_move_while_the_mouse_is_down(user, gesture):
    plots = user.map, user.surface, user.window.plot_area.tabs.pages["convergence"].plot
    before = [plot.grab().toImage() for plot in plots]

    def check():
        assert all(plot.grab().toImage() != image for plot, image in zip(plots, before))

    if gesture == "point":
        user.drag(user.points[1], EMPTY, while_down=check)
    else:
        user.slide("λ", 0.75, while_down=check)
    assert len(user.session.history.past) == 1


def test_spray_erase_select_relabel_move_delete(user):
    user.press("Clear")
    assert "first point" in user.sentence
    user.press("Spray")
    user.drag((-2, 2), (-2, -2))
    sprayed = len(user.points)
    assert sprayed > 8 and "class B" in user.sentence
    user.key("B")
    user.drag((-2.9, 2.9), (0, 0.1))
    upper = user.points[:, 1] > 0.1
    user.key("2")
    assert (user.scene.data.table["class"].values == upper).all()
    first = user.points[upper][0]
    user.drag(first, first + np.array([3, 0]))
    assert (user.points[upper, 0] > 0).all() and (user.points[~upper, 0] < 0).all()
    user.key("Del")
    assert len(user.points) == sprayed - upper.sum()
    user.press("Eraser")
    user.click(user.points[0])
    assert len(user.points) < sprayed - upper.sum()


def test_pan_zoom_and_fit_are_no_steps_to_undo(user):
    first = user.map.picture.frame
    user.wheel((1, 1), 5)
    assert user.map.picture.frame.width < 0.6 * first.width
    zoomed = user.map.picture.frame
    user.drag((1, 1), (0.5, 1), button=MIDDLE)
    assert user.map.picture.frame.left == pytest.approx(zoomed.left + 0.5, abs=0.02)
    user.press("Fit to view")
    assert user.map.picture.frame == first and not user.session.history.past


def test_scrub_step_and_play(user):
    final, slider = boundary(user), user.find("Timeline")
    QTest.mouseClick(slider, LEFT, pos=QPoint(0, 5))
    user.settle()
    assert user.window.timeline.time.full.startswith("Iteration 0 of")
    assert user.colour_at(EMPTY).lightness() > 250
    user.key("Right")
    x, first_step = user.points, user.results.run.weights[1]
    np.testing.assert_allclose(
        first_step[0] + (boundary(user) - x.mean(axis=0)) / x.std(axis=0) @ first_step[1:], 0, atol=1e-9
    )
    user.click(EMPTY)
    assert user.session.timeline.position == 1
    user.key("Ctrl+Z")
    user.key("End")
    user.key("Left")
    assert user.session.timeline.position == user.session.extent.end - 1
    user.key("End")
    user.session.timeline.speed = 8
    QTest.keyClick(user.window, Qt.Key.Key_Space)
    assert user.session.timeline.playing and user.session.timeline.position == 0
    wait_until(lambda: not user.session.timeline.playing)
    user.settle()
    np.testing.assert_array_equal(boundary(user), final)


def test_typing_lambda_and_a_remedy(short_runs, user):
    user.type("λ value", "0,00025")
    assert user.scene.model.strength == 0.00025
    user.type("λ value", "lots")
    assert "lots" in user.notice and user.scene.model.strength == 0.00025
    user.choose("Sample", "Separable")
    user.choose("Penalty", "No penalty")
    assert "grow without end" in user.sentence
    assert not [mark for mark in marks(user.surface, Markers) if mark.symbol.shape == "star"]
    user.press("Add L2")
    assert "converged" in user.sentence


def test_every_solver_can_be_chosen_and_shows_its_settings_and_its_step(short_runs, open_window):
    user = open_window(sample(look__tab="step"))
    user.key("Home")
    for solver in SOLVERS.values():
        user.choose("Solver 1", solver.label)
        assert all(user.find(setting.label) for setting in solver.settings if not setting.only_if)
        page = user.window.plot_area.tabs.pages["step"]
        assert page.numbers.full.startswith(f"{solver.label}, step 1") and page.rule.sizeHint().height() > 15
        assert "−gradient" in [key.label for key in user.surface.picture.legend]


def test_the_race_is_one_click_away(user):
    data = user.scene.data
    user.press("Race")
    assert user.scene.data is data
    user.key("End")
    assert [len(marks(user.map, Lines, colour=colour, alpha=1.0)) for colour in user.session.theme.solver_colours] == [
        1,
        1,
        0,
        0,
        0,
        0,
        1,
        0,
        0,
    ]
    user.press("Select solver 2")
    assert "Gradient descent converged" in user.sentence
    for _ in range(3):
        user.add_solver("L-BFGS")
    assert len(user.results.runs) == 6 and not user.find("Add solver").isEnabled()


def test_dragging_the_start_and_hovering_over_the_surface(user):
    frame = user.surface.picture.frame

    def check():
        assert user.surface.picture.frame == frame
        for trail in user.results[LOSS_SURFACE].paths:
            np.testing.assert_allclose(trail.places[0], (0.3, -0.6), atol=0.02)

    user.drag((0, 0), (0.3, -0.6), user.surface, while_down=check)
    run, places = user.results.runs[1], user.results[LOSS_SURFACE].paths[1].places
    user.hover(places[1], user.surface)
    assert user.surface.readout == f"Gradient descent, iteration 1\nobjective {run.objective[1]:.5g}"
    assert marks(user.map, Lines, colour=user.session.theme.warning)
    user.click(places[1], plot=user.surface)
    assert (user.scene.selected, user.session.timeline.position) == (1, 1)
    user.wheel(places[-1], 6, user.surface)
    assert user.results[LOSS_SURFACE].heights.frame.width == pytest.approx(user.surface.picture.frame.width)
    assert user.surface.picture.frame.width < frame.width / 2


def test_fitting_by_hand_then_letting_the_solver_continue(user):
    user.press("Fit by hand")
    user.drag((0, 0), (-1, 1))
    tip = marks(user.map, Markers)[-1].places
    user.drag(tip, (-1, 2))
    np.testing.assert_allclose(boundary(user)[:, 1], 1, atol=0.06)
    assert user.results.run.iterations == 0 and user.sentence.startswith("Your fit")
    mine = user.results.run.weights[0]
    user.press("Let Newton continue")
    user.key("End")
    assert (user.results.run.weights[0] == mine).all() and "converged" in user.sentence


def test_the_arrow_of_a_shallow_fit_stays_within_reach(open_window):
    user = open_window(sample(model__strength=300.0))
    user.press("Fit by hand")
    assert user.map.picture.frame.holds(*marks(user.map, Markers)[-1].places)


def test_three_dimensions_turn_with_the_mouse(user):
    for card in user.window.plot_area.boundary, user.window.plot_area.surface:
        user.press("3-D", card)
        before, points = card.plot.grab().toImage(), len(user.points)
        user.drag((0, 0), (0.5, 0.2), card.plot)
        assert card.plot.grab().toImage() != before and len(user.points) == points


def test_classes_can_be_added_and_the_threshold_dragged(user):
    viewport, frame = user.map.viewport(), user.map.picture.frame
    on_bar = [user.pixel((frame.right, frame.bottom + share * frame.height)) + QPoint(14, 0) for share in (0.5, 0.8)]
    user.drag_pixels(viewport, *on_bar)
    assert user.scene.view.threshold == 0.8
    user.hover(boundary(user)[len(boundary(user)) // 2])
    assert float(user.map.readout[-5:]) == pytest.approx(0.8, abs=0.01)
    user.press("Add class")
    user.click(EMPTY)
    assert user.results.model.problem.shape == (3, 3)
    user.menu("Edit/Remove current class")
    assert user.scene.data.classes == ("A", "B") and len(user.points) == 40


def test_one_input_straightens_and_predicts(open_window):
    user = open_window(preset("study-hours"))
    user.press("Log-odds")
    [curve] = marks(user.map, Lines, width=2.8)
    np.testing.assert_allclose(curve.places[:, 1], -4.0777 + 1.5046 * curve.places[:, 0], atol=1e-3)
    assert "95% confidence band" in [key.label for key in user.map.picture.legend]
    user.key("Ctrl+P")
    user.type("hours value", "4")
    assert user.window.plot_area.boundary.probe.reading.chance == "→ P(pass = 1) = 0.874"


def test_a_slice_says_so_and_new_points_take_the_held_values(open_window):
    user = open_window(preset("iris", model__penalty="l2"))
    user.press("Slice")
    user.type("sepal_length value", "7")
    assert "slice at sepal_length = 7" in user.map.picture.caption
    user.key("P")
    user.click((2, 2))
    assert user.scene.data.table["sepal_length"].values[-1] == 7


def test_the_tabs(open_window, qapp):
    user = open_window(sample("blobs", 100, solvers=(SolverSpec(),)))
    user.tab("Sweep")
    user.press("Use best λ")
    assert user.scene.model.strength == pytest.approx(user.results[PATH].best, rel=0.01)
    user.drag((0, 0), (2, 0), user.window.plot_area.tabs.pages["sweep"].plots[0])
    assert user.scene.model.strength == pytest.approx(100, rel=0.05)
    user.tab("Coefficients")
    user.press("Copy table")
    assert qapp.clipboard().text().startswith("term\testimate\todds ratio")
    user.tab("Quality")
    user.type("Hold out value", "0.2")
    assert (
        sum(len(mark.places) for mark in marks(user.map, Markers) if mark.symbol.fill == user.session.theme.card) == 20
    )
    assert (
        sum(int(cell) for row in user.window.plot_area.tabs.pages["quality"].confusion.rows[1:] for cell in row[1:])
        == 20
    )


def test_points_can_be_placed_with_the_keyboard_alone(user):
    for _ in range(80):
        if not user.map.hasFocus():
            QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Tab)
    for key in [Qt.Key.Key_Up] * 14 + [Qt.Key.Key_Left] * 10 + [Qt.Key.Key_Return]:
        QTest.keyClick(user.window.focusWidget(), key)
    user.settle()
    assert len(user.points) == 41 and user.points[-1, 0] < -1 < 1 < user.points[-1, 1]
    user.key("Del")
    assert len(user.points) == 40


def test_the_start_can_be_dragged_with_the_keyboard(open_window):
    user = open_window(sample(look__surface_frame=(-2.0, 2.0, -2.0, 2.0)))
    user.surface.setFocus()
    for _ in range(2):
        QTest.keyClick(user.surface, Qt.Key.Key_Up, Qt.KeyboardModifier.ControlModifier)
        user.settle()
    assert user.scene.start.weights[2] > 0.1


def test_any_two_weights_can_be_the_plane(open_window):
    user = open_window(sample("moons", 100, model__features="poly"))
    user.press("Choose the plane")
    user.choose("Plane across", "x₁³")
    user.choose("Plane up", "x₂")
    assert [axis.label for axis in user.surface.picture.axes] == ["weight of x₁³", "weight of x₂"]
    np.testing.assert_allclose(user.results[LOSS_SURFACE].star, user.results.optimum.weights[[6, 2]])
    assert "others are held at the optimum" in user.surface.picture.caption


def test_renaming_a_class_does_not_swap_the_positive_one(user):
    user.menu("Edit/Rename current class…")
    dialog = user.window.findChild(QInputDialog)
    QTest.keyClicks(dialog.findChild(QLineEdit), "yes")
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    user.settle()
    assert user.find("Class yes") and user.map.picture.bar.label == "P(B)"
