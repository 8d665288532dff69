"""The icon and the description that Windows shows for a program."""

from importlib.resources import files
from pathlib import Path

from packaging.version import Version
from PIL import Image
from PyInstaller.utils.win32 import versioninfo as info
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from logreg_gui import __version__

SIDES = 16, 20, 24, 32, 40, 48, 64, 256
ENGLISH, UNICODE = 0x0409, 0x04B0


def write_icon(path: Path) -> Path:
    image = QImage(max(SIDES), max(SIDES), QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(files("logreg_gui_assets") / "icon.svg")).render(painter)
    pixels = Image.frombytes("RGBA", image.size().toTuple(), bytes(image.constBits()))
    pixels.save(path, sizes=[(side, side) for side in SIDES])
    return path


def version() -> info.VSVersionInfo:
    numbers = (*Version(__version__).release, 0)
    texts = {
        "ProductName": "logreg-gui",
        "FileDescription": "logreg-gui",
        "ProductVersion": __version__,
        "FileVersion": __version__,
        "LegalCopyright": "The logreg-gui contributors",
    }
    table = info.StringTable(f"{ENGLISH:04X}{UNICODE:04X}", [info.StringStruct(*pair) for pair in texts.items()])
    parts = [info.StringFileInfo([table]), info.VarFileInfo([info.VarStruct("Translation", [ENGLISH, UNICODE])])]
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), parts)
