"""What lessons 14 to 18 need of the stage and of a handout."""

import numpy as np

from logreg_gui.cli import main
from logreg_gui.scene import files
from logreg_gui.scene.lesson import Lesson
from logreg_gui.ui.plotting.marks import DASHED, DOTTED, Area, Lines
from logreg_gui.ui.widgets.prose import Prose
from tests.test_further_lessons import SLIDES, logistic
from tests.user import marks


def lesson_of(path, *titles):
    files.save(path, Lesson("Some", tuple(SLIDES[title] for title in titles)))
    return path


def test_the_stage_shows_a_crossing_a_pin_and_a_solvers_source(open_window, tmp_path):
    titles = "A cautious doctor", "A timid model", "Your turn"
    user = open_window(size=(1280, 720))
    user.window.documents.open_shipped(lesson_of(tmp_path / "a.lesson", *titles))
    user.settle()
    user.key("F5")
    user.key("PgDown")
    intercept, slope = logistic(user.scene).params
    [crossing] = (line for line in marks(user.map, Lines, dash=DASHED) if np.ptp(line.places[:, 0]) == 0)
    assert abs(crossing.places[0, 0] - (np.log(1 / 9) - intercept) / slope) < 1e-6
    assert user.map.chart.vb.sceneBoundingRect() == user.map.chart.area  # which is all that is painted again
    assert not marks(user.map, Area)
    user.session.set("", "view.band", True)
    user.settle()
    assert marks(user.map, Area)

    user.key("PgDown")
    assert user.session.concealed and marks(user.map, Lines, dash=DOTTED)

    user.key("PgDown")
    user.key("PgDown")
    assert user.find("Solver source").width() > 0.45 * user.window.width()
    assert user.results.outcome(user.results.run) == "not_run"
    user.press("Run code")
    assert user.results.outcome(user.results.run) == "converged"


def test_a_handout_prints_the_source_and_the_credit(qapp, tmp_path, monkeypatch):
    painted, paint = [], Prose.paint
    monkeypatch.setattr(Prose, "paint", lambda self, *rest: painted.append(self.toPlainText()) or paint(self, *rest))
    lesson = lesson_of(tmp_path / "a.lesson", "Berkeley, 1973", "Your turn")
    assert main(["render", str(lesson), "-o", str(tmp_path / "a.pdf")]) == 0
    assert "Bickel" in painted[1] and SLIDES["Your turn"].scene.solver.code.text.rstrip() in painted
