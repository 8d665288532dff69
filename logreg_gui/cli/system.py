"""Checks that the window can open. Qt aborts the process where it cannot, with no advice."""

import ctypes
import os
import sys

from logreg_gui.limits import InputError

# Each library with its Debian or Ubuntu package.
ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libfontconfig.so.1": "libfontconfig1 fonts-dejavu-core",
    "libdbus-1.so.3": "libdbus-1-3",
    "libglib-2.0.so.0": "libglib2.0-0",
}
ON_X11 = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def require_qt(with_display: bool) -> None:
    if sys.platform != "linux":
        return
    if not with_display:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if _wayland_answers() else "xcb")
    missing = [
        package for name, package in (ALWAYS | ON_X11 if platform == "xcb" else ALWAYS).items() if not _loads(name)
    ]
    if missing:
        raise InputError(
            f"Qt needs system libraries that are missing. On Debian or Ubuntu: sudo apt install {' '.join(missing)}"
        )
    if platform == "xcb" and not _x11_answers():
        raise InputError(
            "There is no display to open the window on. Run it on a desktop, over `ssh -X`, or with `xvfb-run` "
            "(sudo apt install xvfb). `logreg-gui fit` and `logreg-gui render` need no display."
        )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _wayland_answers() -> bool:
    if not (os.environ.get("WAYLAND_DISPLAY") and _loads("libwayland-client.so.0")):
        return False
    wayland = ctypes.CDLL("libwayland-client.so.0")
    wayland.wl_display_connect.restype = ctypes.c_void_p
    connection = wayland.wl_display_connect(None)
    if connection:
        wayland.wl_display_disconnect(ctypes.c_void_p(connection))
    return bool(connection)


def _x11_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open: a server whose last client leaves resets itself, and would refuse Qt meanwhile.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))


def start_qt() -> None:
    """For drawing without a window."""
    require_qt(with_display=False)
    from logreg_gui.ui.window.launch import application

    application()
