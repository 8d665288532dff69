"""`show`: the window, in a process of its own. So it shares no event loop, collector or crash with its caller."""

import subprocess
import sys
from threading import Thread

from logreg_gui.api.fitting import FittedModel
from logreg_gui.scene import files
from logreg_gui.scene.sources import opening_scene


def show(model: FittedModel | None = None, *, block: bool | None = None) -> None:
    """Open the window on a copy of the model and its data.

    In a script this returns when the window closes. At a prompt or in a notebook it returns at once. `block` decides
    otherwise. Where no window can open, a RuntimeError says why.
    """
    if not isinstance(model, FittedModel | None):
        raise ValueError(f"show takes what fit returns, not a {type(model).__name__}.")
    scene = opening_scene() if model is None else model._scene
    command = [sys.executable, "-P", "-m", "logreg_gui.cli.piped"]  # -P: the user's own modules must not shadow ours
    # In its own session, the window outlives an interrupt of the notebook.
    window = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
    assert window.stdin and window.stdout
    with window.stdin, window.stdout:
        answer = window.stdout.readline().decode().strip()
        if answer != "ready":
            window.wait()
            raise RuntimeError(answer or "The window could not start.")
        window.stdin.write(files.encode(scene))
    at_a_prompt = hasattr(sys, "ps1")  # IPython and its notebooks set this too
    waiting = Thread(target=window.wait, daemon=True)
    waiting.start()
    if block or (block is None and not at_a_prompt):
        waiting.join()
