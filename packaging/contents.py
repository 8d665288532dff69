"""What goes into a download, where PyInstaller's own search finds too little or too much."""

import sys
from fnmatch import fnmatch
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

Entry = tuple[str, str, str]  # PyInstaller's: the place in the folder, the source and the kind

UNUSED_MODULES = [
    # Python's own: other toolkits, terminals, databases, encryption and tools for developers.
    *("tkinter", "_tkinter", "turtle", "turtledemo", "idlelib", "curses", "_curses", "readline", "_pyrepl"),
    *("sqlite3", "_sqlite3", "_dbm", "_gdbm", "nis", "ssl", "_ssl", "_hashlib", "crypt", "_crypt", "_uuid", "_wmi"),
    *("ensurepip", "venv", "distutils", "lib2to3", "msilib", "pydoc_data", "antigravity", "this"),
    *("setuptools", "pkg_resources", "pip", "PyInstaller", "pyqtgraph.examples", "pyqtgraph.opengl"),
    *("PySide6.QtNetwork", "PySide6.QtDBus"),
    *("PIL._avif", "PIL._webp", "PIL._imagingtk", "PIL._imagingcms", "PIL._imagingft"),
]
# The kinds of Qt plugin that are used, or single ones.
QT_PLUGINS = [
    *("platforms/*qxcb.*", "platforms/*qwayland*", "platforms/qwindows.*", "platforms/*qoffscreen.*"),
    *("imageformats/*qsvg.*", "imageformats/*qgif.*", "imageformats/*qjpeg.*", "iconengines/*", "platformthemes/*"),
    *("platforminputcontexts/*compose*", "platforminputcontexts/*ibus*"),
    *("wayland-decoration-client/*", "wayland-shell-integration/*xdg*"),
]
UNUSED_FILES = [
    *("*/translations/*", "*opengl32sw.dll", "*Qt6Network*", "*Qt6Egl*", "*Qt6WlShell*", "*Qt6Q[mu]*", "libxcb-glx*"),
    *("pyqtgraph/colors/*", "pyqtgraph/icons/peegee/*"),
    *("api-ms-win-*", "ucrtbase.dll"),  # part of Windows 10
]
# Of Linux's libraries, those that a desktop may lack. The rest must be its own, to suit its drivers, fonts and theme.
CARRIED = ["libxcb-*", "libxkbcommon*", "libpython*", "libffi.*", "libbz2.*", "libmpdec.*"]


def modules() -> list[str]:
    """Return the modules that no import statement leads to. A user's solver may ask for any standard one."""
    public = [name for name in sorted(sys.stdlib_module_names) if not name.startswith("_")]
    standard = [name for name in public if name not in UNUSED_MODULES and find_spec(name)]
    compiled = [file.name.partition(".")[0] for file in distribution("chardet").files if "__mypyc" in file.parts[0]]
    packages = "logreg_gui", "logreg_gui_assets", "chardet", "pyreadstat", "ziamath.fonts", "ziafont.fonts"
    found = [name for package in packages for name in collect_submodules(package)]
    return [*standard, *compiled, *found]


def data_files() -> list[tuple[str, str]]:
    ours = distribution("logreg-gui").read_text("top_level.txt").split()
    whole = *ours, "chardet", "ziamath", "ziafont", "latex2mathml"
    return [file for package in whole for file in collect_data_files(package)]


def shipped(entries: list[Entry]) -> list[Entry]:
    kept = [entry for entry in entries if _is_used(Path(entry[0]).as_posix()) and _is_ours_to_ship(*entry)]
    places = {place for place, _, _ in kept}
    return [(place, source, kind) for place, source, kind in kept if kind != "SYMLINK" or source in places]


def _matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)


def _is_used(place: str) -> bool:
    if place.startswith("PySide6/") and "/plugins/" in place:
        return _matches(place.partition("/plugins/")[2], QT_PLUGINS)
    if place.startswith("qtawesome/fonts/"):
        return "materialdesignicons6" in place
    return not _matches(place, UNUSED_FILES)


def _is_ours_to_ship(place: str, source: str, kind: str) -> bool:
    """On Windows that is only what came with Python or a package: nothing from the system, be it Wine."""
    if kind != "BINARY" or Path(source).is_relative_to(sys.prefix):
        return True
    return Path(source).is_relative_to(sys.base_prefix) if sys.platform == "win32" else _matches(place, CARRIED)
