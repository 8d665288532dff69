"""The longest that each action holds the window's thread, on tables at the limits.

python -m tests.pauses [NAME ...]

A hold is the processor time that the window's thread spends between two turns of its event loop.
Each action waits up to PATIENCE seconds (an environment variable; 30) for its results to be drawn.
"""

import os
import sys
import tempfile
import time
from functools import partial

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from logreg_gui.data.table import Column, Table
from logreg_gui.scene import sources
from logreg_gui.scene.choices import guessed_choices
from logreg_gui.ui.documents.columns import ColumnsDialog
from logreg_gui.ui.panels.tools import TOOLS
from logreg_gui.ui.tabs.card import TABS
from logreg_gui.ui.window.launch import application
from tests.user import LEFT, User, spin

LIMIT = 0.2  # seconds
PATIENCE = float(os.environ.get("PATIENCE", "30"))  # seconds that an action waits for the worker's results
TABLES = {  # rows, inputs of numbers, levels of a category, classes
    "inputs": (3_000, 1_999, 0, 2),
    "levels": (20_000, 1, 1_999, 2),
    "rows": (1_999_900, 2, 0, 2),  # with room to paint
    "classes": (3_000, 199, 0, 10),
    "cells": (50_000, 1_999, 0, 2),
}


def made_up(rows, inputs, levels, classes):
    random = np.random.default_rng(0)
    columns = [Column(f"x{j}", random.normal(size=rows)) for j in range(inputs)]
    if levels:
        columns.append(Column("town", np.arange(rows, dtype=float) % levels, tuple(f"t{k}" for k in range(levels))))
    labels = np.floor(columns[0].values + random.normal(size=rows)) % classes
    return Table((*columns, Column("y", labels)), np.arange(rows))


class TimedUser(User):
    longest = 0.0

    def __init__(self):
        super().__init__()
        self._last = time.thread_time()
        self._timer = QTimer(self.window, interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._turn)
        self._timer.start()

    def _turn(self):
        now = time.thread_time()
        self.longest, self._last = max(self.longest, now - self._last), now

    def settle(self):
        deadline = time.monotonic() + PATIENCE
        spin(0.03)
        while not self.session.idle and time.monotonic() < deadline:
            spin(0.01)

    def hold_of(self, action):
        self.longest, self._last = 0.0, time.thread_time()
        action()
        self.settle()
        return self.longest


def actions(user, table):
    session, window = user.session, user.window

    def change(path, value):
        return partial(session.set, "Change", path, value)

    def dialog():
        return next(each for each in window.findChildren(QDialog) if each.isVisible())

    def accept(data, positive):
        session.load("Open", sources.with_table(user.scene, data))

    def use(tool):
        session.interact(tool=tool)
        viewport = user.map.viewport()
        middle = viewport.rect().center()
        for event, shift in (QTest.mousePress, 1), (QTest.mouseMove, 1.1), (QTest.mouseRelease, 1.1):
            buttons = () if event is QTest.mouseMove else (LEFT,)
            event(viewport, *buttons, pos=middle * shift)
            spin(0.05)

    choices = guessed_choices(table, "Made up")
    yield "preview the table", lambda: ColumnsDialog(window, session.theme, choices, accept).open()
    yield "open it", lambda: dialog().accept()
    yield "change the penalty", change("model.penalty", "l2")
    yield "Columns", window.menu_actions["File/Choose columns…"].trigger
    yield "Columns: OK", lambda: dialog().accept()
    for tab in TABS:
        yield f"tab: {tab}", change("look.tab", tab)
    yield "odds ratios", change("look", replace(user.scene.look, tab="coefficients", coefficients="odds"))
    yield "hover", lambda: user.hover((0, 0))
    yield "zoom", lambda: user.wheel((0, 0), 1)
    yield "swap the axes", change("view.axes", user.scene.axes[::-1])
    yield "3-D", change("view.model_3d", True)
    yield "2-D", change("view.model_3d", False)
    for part in "probe", "data sheet", "probe", "data sheet":
        yield part, window.menu_actions[f"View/Show or hide the {part}"].trigger
    yield "slice", change("view.many_inputs", "slice")
    for tool in TOOLS:
        yield f"tool: {tool}", partial(use, tool)
    yield "undo", session.undo


def main(names):
    application()
    missed = 0
    for name in names:
        user = TimedUser()
        for action, act in actions(user, made_up(*TABLES[name])):
            interact = user.hold_of(act)
            missed += interact > LIMIT
            print(f"{name:8} {action:20} {1000 * interact:6.0f} ms", "too long" if interact > LIMIT else "", flush=True)
        user.session.close()
        user.window.hide()
    return missed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ.update(XDG_DATA_HOME=home, XDG_CONFIG_HOME=home)
        failed = main(sys.argv[1:] or TABLES)
    os._exit(bool(failed))  # the worker may be deep in a long computation
