"""python -m tests.benchmarks [NAME] [--json]. docs/performance.md describes each benchmark."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from importlib import import_module

from tests.display import virtual_display

NAMES = ("edit", "frames", "fit", "path", "surface", "sweep", "start", "load", "wide", "features", "memory")


def rows_of(name):
    """Each benchmark has a process and an X server of its own."""
    with tempfile.TemporaryDirectory() as home, virtual_display(home) as environment:
        # The app uses one BLAS thread. `fit` sets the number itself, so that its peers can try two.
        environment |= {} if name == "fit" else {"OPENBLAS_NUM_THREADS": "1"}
        command = [sys.executable, "-m", "tests.benchmarks", name, "--here"]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as child:
            yield from map(json.loads, child.stdout)
    if child.returncode:
        sys.exit(f"The benchmark {name} failed.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", choices=NAMES)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.here:
        for row in import_module(f"tests.benchmarks.{args.name}").run():
            print(json.dumps(row), flush=True)
        os._exit(0)  # as the app does: a window's worker may still be computing
    rows = (row for name in ([args.name] if args.name else NAMES) for row in rows_of(name))
    if args.json:
        print(json.dumps(list(rows), indent=1))
        return
    for row in rows:
        verdict = (
            "" if row["target"] is None else f"target {row['target']:g}×" + " MISSED" * (row["ratio"] < row["target"])
        )
        figures = f"{row['ours']:>10.5g}{row['peer']:>10.5g}{row['ratio']:>8.2f}×"
        print(f"{row['case']:<66}{figures}  {verdict:<20}{row['peer_name']}", flush=True)


if __name__ == "__main__":
    main()
