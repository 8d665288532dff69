"""From launch to the first fitted picture, against a bare pyqtgraph window."""

import compileall
import subprocess
import sys
from pathlib import Path

import logreg_gui
from tests.benchmarks.measure import in_turn, row

OURS = """
import os
from logreg_gui.cli import main, system

def watch(with_display, check=system.require_qt):
    check(with_display)
    from PySide6.QtCore import QEvent
    from logreg_gui.ui.window.main_window import Window

    def event(self, event, handle=Window.event):
        handled = handle(self, event)
        painted = event.type() == QEvent.Type.UpdateRequest and self.windowHandle().isExposed()
        if painted and self.plot_area.surface.plot.picture.axes:
            os._exit(0)
        return handled

    Window.event = event

system.require_qt = watch
main([])
"""
BARE = """
import os
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
import pyqtgraph

class Plot(pyqtgraph.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        QTimer.singleShot(0, lambda: os._exit(0))

app = QApplication([])
plot = Plot()
plot.plot([1, 3, 2])
plot.resize(1500, 860)
plot.show()
app.exec()
"""


def run():
    compileall.compile_dir(Path(logreg_gui.__file__).parent, quiet=1)  # as installing does, and did for the peer
    launches = (
        lambda code=code: subprocess.run([sys.executable, "-c", code], check=True, timeout=60) for code in (OURS, BARE)
    )
    yield row("start (ms)", *in_turn(*launches, repeats=11), "a bare pyqtgraph window", 0.67)
