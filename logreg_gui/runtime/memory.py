"""Linux's C library keeps freed arrays' memory for itself: 200 MB after a few fits of a million rows."""

import ctypes
import sys


def give_back_freed_memory() -> None:
    if sys.platform == "linux":
        trim = getattr(ctypes.CDLL(None), "malloc_trim", None)  # only glibc has it
        if trim:
            trim(0)
