"""The two ways to run a Python and its programs: natively, or Windows' under Wine."""

import os
import platform
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
DIST = ROOT / "dist"
NAME = "logreg-gui"
VERSION = runpy.run_path(str(ROOT / "logreg_gui" / "version.py"))["__version__"]

MINGW = "x86_64-w64-mingw32-gcc"
STAND_INS = "icuuc", "mscms", "bcryptprimitives"
# Wine's own copies would hide that a download lacks them.
NOT_FROM_WINE = "msvcp140", "msvcp140_1", "msvcp140_2", "vcruntime140", "vcruntime140_1"


def download(target: str) -> Path:
    ending = f"linux-{platform.machine()}.tar.xz" if target == "linux" else "setup.exe"
    return DIST / f"{NAME}-{VERSION}-{ending}"


def require(*tools: str) -> None:
    missing = [tool for tool in tools if not shutil.which(tool)]
    if missing:
        sys.exit(f"Not found: {', '.join(missing)}. docs/installing.md lists the tools.")


def without_python_settings() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}


class Native:
    python = Path(sys.executable)
    scripts = "Scripts" if sys.platform == "win32" else "bin"

    def run(self, *command: str | Path) -> None:
        subprocess.run(command, cwd=ROOT, env=without_python_settings(), check=True)


class Wine:
    """conda-forge's Python for Windows, and a Wine prefix for it. Both are made in `folder` on first use."""

    scripts = "Scripts"

    def __init__(self, folder: Path) -> None:
        self.python = folder / "python" / "python.exe"
        libraries = self.python.parent / "Library" / "bin"
        self.environment = without_python_settings() | wine_settings(folder / "prefix")
        self.environment["WINEPATH"] = windows_path(libraries)
        if not (folder / "ready").exists():
            require("wine", MINGW, "micromamba")
            shutil.rmtree(folder, ignore_errors=True)
            self._fetch_python()
            self.make_prefix(folder / "prefix")
            (folder / "ready").touch()

    def _fetch_python(self) -> None:
        # Later versions call functions that Wine 8 lacks.
        packages = "--platform", "win-64", "--override-channels", "--channel", "conda-forge", "python=3.11"
        subprocess.run(["micromamba", "create", "-y", "-q", "--prefix", self.python.parent, *packages], check=True)

    def make_prefix(self, prefix: Path) -> None:
        """Make an empty Windows 10, with the system libraries that Wine 8 lacks or has only in part."""
        environment = os.environ | wine_settings(prefix) | {"DISPLAY": ""}
        subprocess.run(["wine", "winecfg", "-v", "win10"], env=environment, capture_output=True, check=True)
        system = prefix / "drive_c" / "windows" / "system32"
        shutil.copy(self.python.with_name("ucrtbase.dll"), system)
        for name in NOT_FROM_WINE:
            (system / f"{name}.dll").unlink()
        for name in STAND_INS:
            source = f"-D{name.upper()}", HERE / "wine_stand_ins.c"
            subprocess.run([MINGW, "-shared", *source, "-ladvapi32", "-o", system / f"{name}.dll"], check=True)

    def run(self, *command: str | Path) -> None:
        words = ["wine", *(windows_path(word) if isinstance(word, Path) else word for word in command)]
        # Under Wine, Python cannot start with a file as its output.
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(words, cwd=ROOT, env=self.environment, **pipes) as process:
            for line in process.stdout:
                print(line.decode(errors="replace").rstrip(), flush=True)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, words)


def wine_settings(prefix: Path) -> dict[str, str]:
    native = ",".join((*STAND_INS, *NOT_FROM_WINE))
    overrides = f"mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase=n,b;{native}=n"
    return {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": overrides, "LC_ALL": "C.UTF-8"}


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


if __name__ == "__main__":  # python3 packaging/systems.py -m pytest
    wine = Wine(ROOT / "build" / "wine")
    wine.run(wine.python, *sys.argv[1:])
