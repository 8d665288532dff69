"""A download, put where a new user would put it, for the smoke test to run."""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from systems import ROOT, Wine, download, windows_path, wine_settings

PATIENCE = 60  # seconds


def wait_for(condition: Callable[[], object]) -> object:
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return result


class Installed:
    """Its programs get an environment with nothing of Python or of the checkout in it."""

    folder: Path
    program: Path
    window_program: Path

    def __init__(self, home: Path, display: str) -> None:
        self.home, self.display = home, display
        self.environment = {"HOME": str(home), "PATH": str(home / "nothing"), "DISPLAY": display, "LANG": "C.UTF-8"}

    def command(self, *words: str | Path) -> list[str]:
        return list(map(str, words))

    def call(self, *words: str | Path) -> subprocess.CompletedProcess[str]:
        pipes = {"input": "", "capture_output": True, "encoding": "utf-8"}
        return subprocess.run(self.command(*words), env=self.environment, cwd=self.home, timeout=PATIENCE, **pipes)

    def run(self, *words: str | Path) -> str:
        done = self.call(self.program, *words)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def xdotool(self, *words: str) -> list[str]:
        return subprocess.run(
            ["xdotool", *words], env={"DISPLAY": self.display, "LANG": "C.UTF-8"}, capture_output=True, text=True
        ).stdout.split()

    def windows(self, title: str) -> list[str]:
        return self.xdotool("search", "--onlyvisible", "--name", title)

    def find(self, title: str) -> str:
        return wait_for(lambda: self.windows(title))[0]

    def key(self, window: str, keys: str) -> None:
        self.xdotool("windowfocus", window, "sleep", "1", "key", keys)

    @contextmanager
    def started(self, *words: str | Path, **settings: str) -> Iterator[subprocess.Popen[bytes]]:
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        environment = self.environment | settings
        with subprocess.Popen(self.command(*words), env=environment, cwd=self.home, **nowhere) as process:
            try:
                yield process
            finally:
                process.kill()

    @contextmanager
    def window(self, title: str, *words: str | Path) -> Iterator[str]:
        """Yield the X window that the command opens. Then quit it as a user would, and expect no fault."""
        with self.started(*words) as process:
            wait_for(lambda: self.windows(title) or process.poll() is not None)
            assert process.poll() is None, "it ended without a window"
            window = self.find(title)
            yield window
            self.key(window, "ctrl+q")
            assert process.wait(PATIENCE) == 0
        assert [log.read_text(encoding="utf-8") for log in self.home.rglob("errors.log")] == []


class OnLinux(Installed):
    def __init__(self, home: Path, display: str) -> None:
        super().__init__(home, display)
        subprocess.run(["tar", "--extract", "--file", download("linux")], cwd=home, check=True)
        self.folder = home / "logreg-gui"
        self.program = self.window_program = self.folder / "logreg-gui"
        self.from_pip = ROOT / "build" / "linux" / "venv" / "bin" / "logreg-gui"
        self.pip_settings = {}

    def close(self) -> None:
        pass


class UnderWine(Installed):
    def __init__(self, home: Path, display: str) -> None:
        super().__init__(home, display)
        wine, prefix = Wine(ROOT / "build" / "wine"), home / "wine"
        wine.make_prefix(prefix)
        self.environment |= wine_settings(prefix) | {"PATH": "/usr/bin"}  # Wine's programs get a path of their own
        self.close()  # the prefix was made without a display
        self.from_pip = ROOT / "build" / "windows" / "venv" / "Scripts" / "logreg-gui-window.exe"
        self.pip_settings = {"WINEPATH": wine.environment["WINEPATH"]}
        assert self.set_up() == 0
        [self.folder] = prefix.glob("drive_c/users/*/AppData/Local/Programs/logreg-gui")
        self.program, self.window_program = self.folder / "logreg-gui.exe", self.folder / "logreg-gui-window.exe"

    def command(self, *words: str | Path) -> list[str]:
        return ["wine", *(windows_path(word) if isinstance(word, Path) else word for word in words)]

    def set_up(self) -> int:
        return self.call(download("windows"), "/S").returncode

    def registry(self, key: str) -> str:
        done = self.call("reg", "query", rf"HKCU\Software\{key}", "/s")
        return done.stdout if done.returncode == 0 else ""

    def close(self) -> None:
        """End this prefix's programs."""
        subprocess.run(["wineserver", "--kill"], env=self.environment)
        subprocess.run(["wineserver", "--wait"], env=self.environment)
