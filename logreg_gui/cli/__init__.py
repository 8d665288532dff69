"""The command line: the window, `fit` and `render`."""

import gc
import io
import os
import sys


def prepare_process() -> None:
    # A second BLAS thread is rarely faster at these sizes, and competes with the window. It is read at import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()  # importing makes many objects and no garbage; the window collects for itself
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # Windows gives a pipe a code page, which cannot spell λ
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def main(argv: list[str] | None = None) -> int:
    prepare_process()
    from logreg_gui.cli.commands import run
    from logreg_gui.limits import InputError

    try:
        return run(sys.argv[1:] if argv is None else argv)
    except InputError as error:
        print("logreg-gui:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        return 0
    except MemoryError:
        print("logreg-gui: Memory ran out. Use fewer rows, inputs or terms.", file=sys.stderr)
        return 2
