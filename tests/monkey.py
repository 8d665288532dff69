"""A seeded monkey at the real window.

python -m tests.monkey SEED ACTIONS
"""

import faulthandler
import os
import random
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSlider,
    QTableView,
)

from logreg_gui.analysis.derived import COEFFICIENTS, QUALITY
from logreg_gui.analysis.results import Request, analyse
from logreg_gui.engine.solvers.own.code import TEMPLATE
from logreg_gui.ui.documents import paths
from logreg_gui.ui.plotting.plot import Plot
from logreg_gui.ui.window import faults
from logreg_gui.ui.window.launch import application
from tests.scenes import DATA
from tests.user import LEFT, MIDDLE, RIGHT, User, scroll, spin

BURST = 40
TYPED = ["0", "1", "3", "0.5", "1e-9", "1e9", "-1", "", "x", "2,5", "1e400", "0 1 -2", "1e40 1 1"]
SLIPS = [("", ""), ("yield w", "yield w[1:]"), ("yield w", "yield w * np.nan"), ("previous = w", "previous =")]
KEYS = [
    getattr(Qt.Key, f"Key_{name}")
    for name in ("Space", "Left", "Right", "Up", "Home", "End", "Delete", "Return", "Escape", "Tab")
]


class Monkey:
    def __init__(self, user, seed, folder):
        self.user, self.window, self.session = user, user.window, user.session
        self.random, self.folder = random.Random(seed), folder
        self.trail = []

    def some(self, kind):
        found = [widget for widget in self.window.findChildren(kind) if widget.isVisible() and widget.isEnabled()]
        widget = self.random.choice(found) if found else None
        self.trail.append(widget and widget.accessibleName())
        return widget

    def spot(self, widget):
        return QPoint(self.random.randrange(widget.width()), self.random.randrange(widget.height()))

    def button(self):
        if button := self.some(QAbstractButton):
            QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))

    def combo(self):
        if (combo := self.some(QComboBox)) and combo.count():
            combo.setCurrentIndex(self.random.randrange(combo.count()))
            combo.activated.emit(combo.currentIndex())

    def slider(self):
        if slider := self.some(QSlider):
            # Huge samples and endless runs would only make the monkey wait.
            reach = 0.55 if slider.accessibleName() in ("Points", "Limit") else 1
            first, last = (QPoint(round(self.spot(slider).x() * reach), 5) for _ in range(2))
            self.gesture(slider, first, last, LEFT)

    def typing(self):
        if (entry := self.some(QLineEdit)) and entry.accessibleName():
            entry.selectAll()
            QTest.keyClicks(entry, self.random.choice(TYPED))
            QTest.keyClick(entry, Qt.Key.Key_Return)

    def mouse(self):
        if plot := self.some(Plot):
            viewport, first = plot.viewport(), self.spot(plot)
            if plot is self.user.map and len(points := np.nan_to_num(self.user.points)) and self.random.random() < 0.4:
                first = self.user.pixel(points[self.random.randrange(len(points))])
            if plot is self.user.surface and self.random.random() < 0.4:
                first = self.user.pixel((0, 0), plot)
            QTest.mouseMove(viewport, first)
            if self.random.random() < 0.15:
                scroll(viewport, first, self.random.choice([-40, -3, 1, 3, 40]))
            else:
                last = self.random.choice([first, self.spot(plot), 2 * self.spot(plot)])
                self.gesture(viewport, first, last, self.random.choice([LEFT] * 5 + [RIGHT, MIDDLE]))

    def gesture(self, widget, first, last, button):
        QTest.mousePress(widget, button, pos=first)
        QTest.mouseMove(widget, (first + last) / 2)
        if self.random.random() < 0.1:  # a second hand on the keyboard
            self.window.menu_actions[
                self.random.choice(["Edit/Undo", "Edit/Clear", "Lessons/Next slide", "Run/Race three solvers"])
            ].trigger()
        QTest.mouseMove(widget, last)
        QTest.mouseRelease(widget, button, pos=last)

    def cell(self):
        if (sheet := self.some(QTableView)) and sheet.model().rowCount():
            cells = sheet.model()
            index = cells.index(self.random.randrange(cells.rowCount()), self.random.randrange(cells.columnCount()))
            sheet.setCurrentIndex(index)
            cells.setData(index, self.random.choice(TYPED), Qt.ItemDataRole.EditRole)

    def code(self):
        if (editor := self.some(QPlainTextEdit)) and editor.accessibleName() == "Solver source":
            editor.setPlainText(TEMPLATE.replace(*self.random.choice(SLIPS)))
            QTest.keyClick(editor, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)

    def popup(self):
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            menu.close()
            if menu.actions():
                self.random.choice(menu.actions()).trigger()

    def key(self):
        QTest.keyClick(self.window.focusWidget() or self.window, self.random.choice(KEYS))

    def menu(self):
        name = self.random.choice([name for name in self.window.menu_actions if "Quit" not in name])
        self.trail.append(name)
        # Exports, themes and lessons are many, and slow.
        if (
            not any(word in name for word in ("Export", "Copy", "Theme", "Presenter", "Lessons/"))
            or self.random.random() < 0.15
        ):
            self.window.menu_actions[name].trigger()

    def dialogs(self):
        for dialog in self.window.findChildren(QFileDialog):
            if dialog.isVisible():
                saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
                choices = (
                    [self.folder / "monkey"] if saving else sorted([*self.folder.glob("monkey.*"), *DATA.glob("*.csv")])
                )
                dialog.fileSelected.emit(str(self.random.choice(choices)))
                dialog.reject()
        for dialog in self.window.findChildren(QDialog):
            if dialog.isVisible() and self.random.random() < 0.15:
                self.random.choice([dialog.accept, dialog.reject])()

    def burst(self):
        history = self.session.history
        history.past.clear()
        history.future.clear()
        history.seal()
        before = history.scene
        actions = (
            [self.button] * 4
            + [self.combo] * 4
            + [self.mouse] * 6
            + [self.menu] * 3
            + [self.slider] * 2
            + [self.typing, self.key, self.cell, self.code]
        )
        for _ in range(BURST):
            self.random.choice(actions)()
            self.popup()
            self.dialogs()
            spin(self.random.choice([0, 0, 0, 0.003, 0.012]))
        for index in range(len(self.session.scene.solvers)):
            if (self.session.scene.solvers[index].max_iter or 10**6) > 300:
                self.session.set("Limit", f"solvers.{index}.max_iter", 300)
        self.session.seek(self.session.timeline.position)
        self.user.settle()
        self.check_results()
        steps = len(history.past)
        after = history.scene
        for _ in range(steps):
            history.undo()
        assert replace(history.scene, look=before.look) == before, "undoing the burst did not restore the Scene"
        for _ in range(steps):
            history.redo()
        assert replace(history.scene, look=after.look) == after, "redoing the burst did not restore the Scene"
        history.scene = after

    def check_results(self):
        shown = self.session.results
        fresh = analyse(Request(self.session.scene, shown.request.also))
        assert str(shown.trouble) == str(fresh.trouble)
        for ours, theirs in zip(shown.runs, fresh.runs, strict=True):
            np.testing.assert_allclose(ours.weights, theirs.weights, rtol=1e-9)
            assert shown.outcome(ours) == fresh.outcome(theirs)
        for result in shown.request.wanted:
            assert (shown.get(result) is None) == (fresh.get(result) is None), result
        if shown.get(COEFFICIENTS):
            np.testing.assert_allclose(shown[COEFFICIENTS].estimates, fresh[COEFFICIENTS].estimates, rtol=1e-9)
        if shown.get(QUALITY):
            assert (
                shown[QUALITY].scores["Logistic"][-1].confusion == fresh[QUALITY].scores["Logistic"][-1].confusion
            ).all()
        assert " nan" not in self.user.sentence


def main(seed, actions):
    """Print each distinct fault once, and carry on."""
    folder, found = Path(tempfile.mkdtemp()), set()

    def note(error):
        last = traceback.extract_tb(error.__traceback__)[-1:]
        if (place := (type(error), *((frame.filename, frame.lineno) for frame in last))) not in found:
            found.add(place)
            print("After", monkey.trail[-6:], "".join(traceback.format_exception(error, limit=-7)), flush=True)
        return "A fault"

    faulthandler.enable()
    application()
    warnings.simplefilter("error", RuntimeWarning)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    paths.app_folder, faults.log_fault = lambda: folder, note
    sys.excepthook = lambda kind, error, trace: note(error)
    monkey = Monkey(User(size=(1280, 720)), seed, folder)
    for _ in range(actions // BURST):
        try:
            monkey.burst()
        except Exception as error:
            note(error)
    QApplication.processEvents()
    print(f"{actions:,} actions, {len(found)} distinct faults", flush=True)
    os._exit(bool(found))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
