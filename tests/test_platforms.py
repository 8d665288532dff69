"""What Windows and macOS do differently, as far as any system can show it."""

import os
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFileOpenEvent, QKeySequence

from logreg_gui.cli import system
from logreg_gui.data.presets import PRESETS
from logreg_gui.limits import InputError
from logreg_gui.scene import files
from logreg_gui.scene.paths import changed
from logreg_gui.scene.sources import opening_scene, reseeded
from logreg_gui.scene.writing import write_bytes
from logreg_gui.ui.teaching.player import shipped_lessons
from logreg_gui.ui.window import launch

KEPT_BY_MACOS = "Ctrl+H", "Ctrl+Alt+H", "Ctrl+M", "Ctrl+Space", "Ctrl+Tab", "Ctrl+`", "Ctrl+Meta+F", "Ctrl+Shift+Q"


def test_an_install_holds_every_package():
    root = Path(__file__).parents[1]
    listed = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    assert {".".join(path.parent.relative_to(root).parts) for path in root.glob("logreg_gui/**/*.py")} <= set(listed)


def test_a_sample_that_another_machine_rounded_is_drawn_anew():
    scene = opening_scene()
    table, first = scene.data.table, scene.data.table.columns[0]
    values = np.nextafter(first.values, np.inf)
    values[0] += 1e-4  # moved by hand
    drawn = reseeded(changed(scene, "data.table", table.with_column(replace(first, values=values))))
    assert drawn.data.table.columns[0].values.tolist() == [values[0], *reseeded(scene).data.table.columns[0].values[1:]]


def test_a_pipe_gets_utf_8_whatever_the_code_page(tmp_path):
    table = tmp_path / "dose.csv"
    table.write_text("λ,y\n1,0\n2,1\n3,0\n4,1\n5,1\n", encoding="utf-8")
    command = [sys.executable, "-m", "logreg_gui", "fit", table]
    western = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output(command, env=western).decode()
    assert "R²" in printed and "λ" in printed
    assert "λ" in subprocess.run([*command, "--target", "z"], env=western, capture_output=True).stderr.decode()


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses to replace an open file")
def test_a_file_that_another_program_holds_is_named_and_kept(tmp_path):
    path = tmp_path / "table.csv"
    path.write_bytes(b"old")
    with path.open("rb"), pytest.raises(InputError, match=r"table\.csv: another program has it open"):
        write_bytes(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_saving_outlasts_a_virus_scanner(tmp_path, monkeypatch):
    refusals = [PermissionError(), PermissionError()]

    def refusing(draft, path):
        if refusals:
            raise refusals.pop()
        os.replace(draft, path)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(sys, "platform", "win32")
    write_bytes(tmp_path / "scene", b"new")
    assert (tmp_path / "scene").read_bytes() == b"new"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has Wayland")
def test_a_wayland_display_that_is_gone_is_no_display(tmp_path, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", str(tmp_path / "gone"))
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("QT_QPA_PLATFORM")
    with pytest.raises(InputError, match="no display"):
        system.require_qt(with_display=True)


def test_the_finder_opens_a_lesson_in_the_running_window(open_window, qapp):
    user = open_window(window=launch.start(None, lambda progress: (opening_scene(), [])))
    qapp.sendEvent(qapp, QFileOpenEvent(str(shipped_lessons()[1])))
    user.settle()
    assert user.window.documents.current.path == shipped_lessons()[1]


def test_the_menus_suit_the_menu_bar_of_macos(user):
    actions = user.window.menu_actions
    keys = [keys for action in actions.values() for keys in action.shortcuts()]
    assert all(each[0].keyboardModifiers() & Qt.KeyboardModifier.ControlModifier for each in keys)
    assert not any(QKeySequence(kept) in keys for kept in KEPT_BY_MACOS)
    assert [name for name, action in actions.items() if action.menuRole() != QAction.MenuRole.NoRole] == ["File/Quit"]
    user.key("Ctrl+Shift+Return")
    assert user.window.appearance.presenting


def test_a_lesson_credits_the_data_sets_that_it_holds():
    tables = [(preset, preset.table()) for preset in PRESETS.values()]
    credited = 0
    for slide in (slide for path in shipped_lessons() for slide in files.load(path).slides):
        data = slide.scene.data
        for preset, table in tables:
            if {column.name for column in data.table.columns} <= {column.name for column in table.columns}:
                assert data.credit == preset.credit
                credited += 1
    assert credited
