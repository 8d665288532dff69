"""Writes any file so that a crash or a full disk leaves the old one whole. Any thread may call these."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path
from typing import BinaryIO

from logreg_gui.limits import InputError


def readable_name(path: Path) -> str:
    """A file's name need not be valid text, and a title must be."""
    return os.fsencode(path.name).decode(errors="replace")


def write_bytes(path: Path, content: bytes) -> None:
    with atomic(path) as file:
        file.write(content)


@contextmanager
def atomic(path: Path) -> Iterator[BinaryIO]:
    """Write beside the file and then swap, so that it is always the old one or the new one, whole."""
    path = Path(os.path.realpath(path))
    prefix = f".{path.name[:50]}"  # the whole name may be as long as a name can be
    draft = path.with_name(f"{prefix}.{os.getpid()}.part")
    try:
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError("the file is read-only")
        for left_by_a_crash in path.parent.glob(f"{escape(prefix)}.[0-9]*.part"):
            with suppress(OSError):  # on Windows, another window may have it open
                left_by_a_crash.unlink()
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            draft.chmod(path.stat().st_mode)  # a private file stays private
        _replace(draft, path)
    except OSError as error:
        raise InputError(f"Could not write {readable_name(path)}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _replace(draft: Path, path: Path) -> None:
    """Windows replaces no file that is open. A virus scanner lets go in a moment; a spreadsheet does not."""
    for pause in 0.01, 0.04, 0.15, 0.4:
        try:
            draft.replace(path)
            return
        except PermissionError:
            if sys.platform != "win32" or path.is_dir():
                raise
            time.sleep(pause)
    raise PermissionError("another program has it open")
