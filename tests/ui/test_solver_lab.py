"""Adding, naming and writing solvers, with the mouse and the keys."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from logreg_gui.engine.solvers.own.code import TEMPLATE, Code
from logreg_gui.scene import files, race
from logreg_gui.ui.documents.recover import RecoverDialog
from tests.scenes import sample
from tests.user import wait_until


def test_a_run_is_duplicated_and_renamed_and_the_sentence_follows_the_timeline(user):
    user.add_solver("SAGA")
    user.type("Batch value", "8")
    user.add_solver("Duplicate SAGA")
    user.type("Batch value", "32")
    assert user.find("Batch value").text() == "20"
    assert [user.find(f"Solver {k}").currentText() for k in (3, 4)] == ["SAGA, batch 8", "SAGA, batch 20"]
    user.press("Stopping and start")
    user.type("Name", "<b>Mine")
    assert user.sentence.startswith("<b>Mine converged")
    user.key("Home")
    user.key("Right")
    assert user.sentence.startswith(f"<b>Mine at iteration 1: objective {user.results.run.objective[1]:.4g}")


def test_recover_shows_a_solvers_source_and_runs_none(user, open_window, tmp_path):
    trace = tmp_path / "ran"
    text = f"open({str(trace)!r}, 'w').close()\n{TEMPLATE}"
    work = race.add_solver(sample(), race.own_solver(Code(text, allowed=True)))
    user.session.edit("Write", lambda scene: work)
    user.click((-2.0, 2.4))
    user.quit()
    trace.unlink()
    user = open_window()
    user.menu("File/Recover…")
    user.press("Restore", user.window.findChild(RecoverDialog))
    assert user.find("Solver source").toPlainText() == text and "has not run" in user.sentence
    assert not trace.exists()


def test_an_experiment_gives_its_result_the_windows_height(user):
    user.menu("Run/Experiments/Linear and quadratic convergence")
    assert user.window.plot_area.tabs.height() == user.window.plot_area.height()
    user.key("Ctrl+0")
    assert user.map.isVisible()


def test_code_is_typed_run_and_corrected(user):
    user.add_solver("Write your own")
    assert user.sentence.startswith("heavy_ball converged")
    assert user.window.focusWidget() is user.find("Solver source")
    editor = user.find("Solver source")
    editor.setFocus()
    editor.selectAll()
    for line in "def mine(f, w, rate=2.0):", "while True:", "w -= rate * f.gradient(w)", "yield v":
        QTest.keyClicks(editor, line)
        QTest.keyClick(editor, Qt.Key.Key_Return)
    user.settle()
    assert user.sentence.startswith("heavy_ball") and b"def mine" in files.encode(user.scene)
    user.key("Ctrl+Return")
    assert editor.faulty_line == 4 and "NameError" in user.sentence
    editor.setPlainText(editor.toPlainText().replace("yield v", "yield w"))
    user.key("Ctrl+Return")
    assert editor.faulty_line is None and user.sentence.startswith("mine converged")
    first = user.results.run.weights[1]
    user.type("rate value", "4")
    assert (user.results.run.weights[1] == 2 * first).all()


def test_a_file_reloads_when_saved_and_an_opened_scene_waits_for_run(user, tmp_path):
    own, saved, trace = tmp_path / "own.py", tmp_path / "own.logreg", tmp_path / "ran"
    own.write_text(TEMPLATE)
    user.add_solver("From a .py file…")
    user.answer(own)
    own.write_text(TEMPLATE.replace("heavy_ball", "renamed"))
    wait_until(lambda: user.sentence.startswith("renamed converged"))
    text = f"open({str(trace)!r}, 'w').close()\n{TEMPLATE}"
    files.save(saved, race.add_solver(sample(), race.own_solver(Code(text, allowed=True))))
    user.window.importer.open(saved)
    user.settle()
    assert user.find("Solver source").toPlainText() == text and "has not run" in user.sentence
    assert not trace.exists()
    user.press("Run code")
    assert trace.exists() and "converged" in user.sentence
