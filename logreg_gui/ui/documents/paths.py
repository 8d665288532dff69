"""Where files are: the app's own folder, the recent files, and the dialogs that ask for a name."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from logreg_gui.scene.writing import readable_name
from logreg_gui.ui.widgets.notice import Offer

MOST_RECENT = 8


def app_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))


def recent_files() -> list[Path]:
    stored = QSettings().value("recent", [])
    names = stored if isinstance(stored, list) else [stored]
    return [
        Path(os.fsdecode(bytes(name.data()) if isinstance(name, QByteArray) else str(name))) for name in names if name
    ]


def remember(path: Path) -> None:
    paths = list(dict.fromkeys([path.resolve(), *recent_files()]))[:MOST_RECENT]
    QSettings().setValue("recent", [QByteArray(os.fsencode(each)) for each in paths])  # a name need not be valid text


def ask(parent: QWidget, question: str, *answers: Offer) -> None:
    """Ask about something that the user has just asked for. Enter and Esc both cancel."""
    dialog = QMessageBox(QMessageBox.Icon.Warning, "logreg-gui", question, parent=parent.window())
    dialog.setTextFormat(Qt.TextFormat.PlainText)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for name, act in answers:
        button = dialog.addButton(name, QMessageBox.ButtonRole.AcceptRole)
        button.setAccessibleName(name)
        button.clicked.connect(lambda checked=False, act=act: act())
    dialog.setDefaultButton(dialog.addButton(QMessageBox.StandardButton.Cancel))
    dialog.open()


def _file_dialog(parent: QWidget, title: str, filters: list[str]) -> QFileDialog:
    dialog = QFileDialog(parent.window(), title, str(QSettings().value("folder", "")), ";;".join(filters))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda name: QSettings().setValue("folder", str(Path(name).parent)))
    return dialog


def ask_open_path(parent: QWidget, filters: list[str], chosen: Callable[[Path], None]) -> None:
    dialog = _file_dialog(parent, "Open", filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()


def ask_save_path(
    parent: QWidget, title: str, name: str, kinds: dict[str, str], chosen: Callable[[Path], None]
) -> None:
    """`kinds` maps each suffix to its description; the first is the default."""
    dialog = _file_dialog(parent, title, [f"{about} (*{suffix})" for suffix, about in kinds.items()])
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # A desktop's dialog asks about the name as typed, before it has its suffix. So the question is ours to ask.
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.selectFile(name)

    def follow_filter(text: str) -> None:
        for suffix, about in kinds.items():
            if suffix in text or about in text:  # GTK returns its own spelling of the filter
                dialog.setDefaultSuffix(suffix)

    def confirm(text: str) -> None:
        path = Path(text)
        if path.suffix.lower() not in kinds:  # "week 1.5" has no real suffix
            path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
        if path.exists():
            ask(parent, f"{readable_name(path)} already exists. Replace it?", ("Replace", lambda: chosen(path)))
        else:
            chosen(path)

    dialog.filterSelected.connect(follow_filter)
    dialog.fileSelected.connect(confirm)
    dialog.open()
