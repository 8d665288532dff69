"""The PyInstaller recipe for both downloads. `build` runs it where the project is installed.

It makes a folder and no single file: that starts at once, and leaves Qt's libraries free to be replaced.
"""

import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.config import CONF

HERE, WORK = Path(CONF["specpath"]), Path(CONF["workpath"])
sys.path.insert(0, str(HERE))

import contents  # noqa: E402
import notices  # noqa: E402

analysis = Analysis(
    [str(HERE / "start.py")],
    hiddenimports=contents.modules(),
    excludes=contents.UNUSED_MODULES,
    datas=contents.data_files(),
    # The script export quotes the package's source. Qt's Python files stay loose too, to be replaced with the rest.
    module_collection_mode={"logreg_gui.export": "pyz+py", "PySide6": "py", "shiboken6": "py"},
)
files = contents.shipped(analysis.binaries + analysis.datas)
archive = PYZ(analysis.pure)

if sys.platform == "win32":
    import windows_resources

    icon = windows_resources.write_icon(WORK / "icon.ico")
    files.append((icon.name, str(icon), "DATA"))
    resources = {"icon": str(icon), "version": windows_resources.version()}
    consoles = {"logreg-gui": True, "logreg-gui-window": False}
else:
    resources, consoles = {}, {"logreg-gui": True}

programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, upx=False, **resources)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, files, name="logreg-gui", upx=False)
notices.write(Path(folder.name), [Path(source) for _, source, _ in files + analysis.pure if source])
