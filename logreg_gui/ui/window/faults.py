"""The log of unexpected errors."""

import platform
import traceback
from datetime import datetime

from logreg_gui.ui.documents import paths

MOST_BYTES = 1_000_000


def log_fault(error: BaseException) -> str:
    """Append the error to the log. Return what to tell the user."""
    path = paths.app_folder() / "errors.log"
    cause = "Memory ran out" if isinstance(error, MemoryError) else "Something went wrong"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w" if path.exists() and path.stat().st_size > MOST_BYTES else "a", encoding="utf-8") as log:
            print(
                f"{datetime.now():%Y-%m-%d %H:%M:%S}, Python {platform.python_version()} on {platform.system()}",
                file=log,
            )
            traceback.print_exception(error, file=log)
    except OSError:
        return f"{cause}, but your work is intact: {error!r}"
    return f"{cause}, but your work is intact. The details are in {path}"
