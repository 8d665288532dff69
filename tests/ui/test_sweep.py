import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from logreg_gui.analysis.derived import STEP_LIMITS
from logreg_gui.analysis.measures import QUANTITIES
from logreg_gui.analysis.sweep import SWEEP
from logreg_gui.scene.scene import SolverSpec
from logreg_gui.ui.plotting.marks import Image, Lines, Markers, Rule
from logreg_gui.ui.plotting.scales import LogScale
from tests.scenes import sample
from tests.user import LEFT, marks


def from_its_menu(user, control, text):
    slider = user.find(control)
    QApplication.sendEvent(slider, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(5, 5), QPoint(200, 200)))
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == text)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    user.settle()


def test_sweeping_a_step_and_loading_a_member(user):
    user.load(sample(solvers=(SolverSpec("momentum", {"stepping": "fixed", "beta": 0.0}, max_iter=60),)))
    user.press("2/L")
    assert user.scene.solver.settings["step"] == 2 / user.results[STEP_LIMITS].bound
    from_its_menu(user, "η", "Sweep η")
    fan, outcome = user.window.plot_area.tabs.pages["sweep"].plots
    sweep = user.results[SWEEP]
    assert len(marks(fan, Lines)) == 25 == sum(line.name.startswith("η =") for line in marks(user.surface, Lines))
    edge = next(rule for rule in marks(outcome, Rule) if rule.label.startswith("2/L*"))
    assert 10**edge.at == pytest.approx(sweep.theory.steps["2/L*"])
    step, iterations = sweep.grid.values[0][16], sweep.members[0, (16,)].iterations
    user.click(np.log10([step, iterations]), plot=outcome)
    assert user.scene.solver.settings["step"] == step and user.results.run.iterations == iterations
    assert user.results[SWEEP].members[0, (16,)] is sweep.members[0, (16,)]
    step = sweep.grid.values[0][12]
    user.click(marks(fan, Lines, name=f"η = {step:.3g}")[0].places[30], plot=fan)
    assert user.scene.solver.settings["step"] == step
    user.press("Choose the values")
    user.type("Values", "1, 4, 20")
    from_its_menu(user, "β", "Map η × β")
    assert marks(fan, Image) and marks(fan, Lines, name="edge of stability")
    user.click((np.log10(4), 0.4), plot=fan)
    assert (user.scene.solver.settings["step"], user.scene.solver.settings["beta"]) == (4, 0.4)


def test_every_quantity_is_plotted_on_the_axes_that_were_chosen(user):
    crawl = SolverSpec("gd", {"stepping": "fixed", "step": 0.1}, max_iter=300)
    user.load(sample("separable", solvers=(SolverSpec(), crawl), selected=1))
    plot = user.find("Convergence")
    user.press("Theory")
    assert "κ = " in plot.picture.caption and "theory: rate 0.99" in plot.picture.caption
    for quantity in QUANTITIES.values():
        user.choose("Curve", quantity.title)
        across, up = plot.picture.axes
        assert not isinstance(across.scale, LogScale) and isinstance(up.scale, LogScale) == quantity.log
        assert up.label == quantity.label and max(line.places[-1, 0] for line in marks(plot, Lines)) == 300
    user.press("Log clock")
    user.press("Log curve")
    assert [isinstance(axis.scale, LogScale) for axis in plot.picture.axes] == [True, False]


def test_the_surface_in_three_dimensions_shows_only_what_the_zoom_holds(user):
    user.load(sample(solvers=(SolverSpec("gd"),), view__surface_3d=True, look__surface_frame=(1.6, 1.8, -0.25, -0.1)))
    places = np.vstack([np.reshape(mark.places, (-1, 2)) for mark in marks(user.surface, Lines | Markers)])
    assert np.nanmax(np.abs(places)) < 2.5
