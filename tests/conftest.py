import gc
import os
import sys
import threading
from importlib.util import find_spec
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # offscreen, Qt finds no font there by itself
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(find_spec("ziafont").origin).with_name("fonts")))

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def as_in_the_app():
    with np.errstate(all="ignore"):
        yield


@pytest.fixture(scope="session")
def qapp_cls():
    from logreg_gui.ui.window.application import Application

    return Application


@pytest.fixture
def open_window(qapp, tmp_path, monkeypatch):
    """Open windows with a home of their own. A fault in one, or a thread that it leaves, fails the test."""
    from PySide6.QtCore import QEvent, QSettings

    from logreg_gui.ui.documents import paths
    from logreg_gui.ui.window.launch import application
    from tests.user import User

    application()
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr(paths, "app_folder", lambda: tmp_path / "app")
    users = []

    def open_one(scene=None, **options):
        users.append(User(scene, **options))
        return users[-1]

    yield open_one
    for user in users:
        user.window.quitting.quit_anyway()
        user.window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    for thread in threading.enumerate():
        if thread.name in ("worker", "background"):
            thread.join(5)
            assert not thread.is_alive()
    gc.collect(1)
    log = tmp_path / "app" / "errors.log"
    assert not log.exists(), log.read_text(encoding="utf-8")


@pytest.fixture
def user(open_window):
    return open_window()


@pytest.fixture
def short_runs(monkeypatch):
    """Stop every solver after 100 steps, for tests that would only wait for the rest."""
    from logreg_gui.engine.driver import Plan

    limit = Plan.limit
    monkeypatch.setattr(Plan, "limit", lambda plan, size: min(limit(plan, size), 100))
