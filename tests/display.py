import os
import subprocess
from contextlib import contextmanager


@contextmanager
def virtual_display(home):
    """Yield the environment of a 1600×900 X server, with settings and autosaves kept in `home`."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x900x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            folders = {"XDG_DATA_HOME": str(home), "XDG_CONFIG_HOME": str(home)}
            yield os.environ | folders | {"DISPLAY": f":{server.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        finally:
            server.terminate()
