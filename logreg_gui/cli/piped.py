"""The other end of `logreg_gui.show`: says whether a window can open, then opens it on the scene that it is sent."""

import sys

from logreg_gui.cli import prepare_process
from logreg_gui.cli.system import require_qt
from logreg_gui.limits import InputError


def main() -> None:
    prepare_process()
    try:
        require_qt(with_display=True)
    except InputError as error:
        sys.stdout.buffer.write(str(error).encode())
        return
    print("ready", flush=True)
    from logreg_gui.scene import files
    from logreg_gui.ui.window.launch import open_window

    scene = files.decode(sys.stdin.buffer.read(), "the model")
    open_window(None, lambda progress: (scene, []))


if __name__ == "__main__":
    main()
