"""The real window with its real worker. Events hold the worker still, so nothing depends on the machine's speed."""

import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QObject, Qt

from logreg_gui.analysis import derived
from logreg_gui.checkpoint import CancelledError, checkpoint


class Hold:
    """Makes one result spin at checkpoints until it is let go."""

    def __init__(self, monkeypatch, result):
        self.let_go, self.turns, self.began, self.cancelled, self.thread = threading.Event(), 0, 0, 0, None
        self._function = result.function
        monkeypatch.setattr(result, "function", self)

    def __call__(self, *arguments):
        self.began, self.thread = self.began + 1, threading.current_thread()
        try:
            while not self.let_go.wait(0.0005):
                checkpoint()
                self.turns += 1
        except CancelledError:
            self.cancelled += 1
            raise
        return self._function(*arguments)


@pytest.fixture
def hold(user, qtbot, monkeypatch):
    """The loss surface is being computed for a new λ, and will not finish by itself."""
    hold = Hold(monkeypatch, derived.HEIGHTS)
    user.session.set("λ", "model.strength", 5.0)
    qtbot.waitUntil(lambda: hold.turns > 0)
    yield hold
    hold.let_go.set()


def test_a_click_cancels_stale_work_and_is_fitted_meanwhile(user, hold, qtbot):
    assert hold.thread is not threading.main_thread()
    qtbot.mouseClick(user.map.viewport(), Qt.MouseButton.LeftButton, pos=user.pixel((0, 2)))
    qtbot.waitUntil(lambda: user.results.model.problem.rows == 41 and hold.began > 1)
    assert hold.cancelled >= 1


def test_work_that_is_still_of_use_is_not_cancelled(user, hold, qtbot):
    user.session.set("Threshold", "view.threshold", 0.3)
    qtbot.wait(500)
    hold.let_go.set()
    user.settle()
    assert hold.cancelled == 0 and user.results.scene.view.threshold == 0.3


def test_a_plot_that_is_behind_dims_and_recovers(user, hold, qtbot):
    def distance_from_the_card():
        image = user.surface.viewport().grab().toImage()
        colour = image.pixelColor(image.width() // 5, image.height() // 5)
        return abs(colour.lightness() - user.window.palette().base().color().lightness())

    at_first = distance_from_the_card()
    qtbot.waitUntil(lambda: distance_from_the_card() < 0.7 * at_first)
    hold.let_go.set()
    qtbot.waitUntil(lambda: distance_from_the_card() > 0.75 * at_first)


def test_the_worker_stands_still_while_the_window_paints(user, hold, qtbot):
    class SlowPaint(QObject):
        turns = None

        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint and self.turns is None:
                before = hold.turns
                threading.Event().wait(0.05)
                self.turns = hold.turns - before
            return False

    user.window.installEventFilter(paint := SlowPaint())
    user.window.update()
    qtbot.waitUntil(lambda: paint.turns is not None)
    assert paint.turns <= 3


def test_garbage_is_collected_and_only_on_the_windows_thread(user, qtbot):
    threads = []

    class Cycle:
        def __init__(self):
            self.itself = self

        def __del__(self):
            threads.append(threading.current_thread())

    maker = threading.Thread(target=lambda: [bool(Cycle()) for _ in range(5_000)])
    maker.start()
    maker.join()
    assert not gc.isenabled() and not threads
    user.session.redraw()
    qtbot.waitUntil(lambda: len(threads) == 5_000)
    assert set(threads) == {threading.main_thread()}


def test_a_fault_on_the_worker_is_reported_and_the_next_edit_is_fitted(user, qtbot, monkeypatch, tmp_path):
    with monkeypatch.context() as patch, qtbot.waitSignal(user.session.feed.failed):
        patch.setattr(derived.HEIGHTS, "function", lambda *_: 1 / 0)
        user.session.set("λ", "model.strength", 5.0)
    user.click((0, 2))
    assert user.results.model.problem.rows == 41
    log = tmp_path / "app" / "errors.log"
    assert "ZeroDivisionError" in log.read_text(encoding="utf-8")
    log.unlink()
