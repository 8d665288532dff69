"""Mutates fields of valid scene and lesson files. Each must be refused in one line, or open and be painted.

python -m tests.fuzz SEED COUNT

Memory is capped at 4 GB, and each file's time at 60 s. Linux only.
"""

import faulthandler
import json
import os
import random
import sys
import tempfile
import time
import traceback
from pathlib import Path
from unittest.mock import patch

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from logreg_gui.limits import InputError
from logreg_gui.scene import files
from logreg_gui.scene.lesson import Lesson, Slide
from logreg_gui.scene.scene import SolverSpec, Start
from logreg_gui.ui.window.launch import application
from tests.scenes import having, preset, sample
from tests.user import User, spin

MOST_BYTES, MOST_SECONDS = 4 * 2**30, 60
PATIENCE = 1.5  # seconds to wait for a fit: a slow one is no fault, since the window stays alive
FLOATS = [0, 1, -1, 0.5, 0.999, 5e-324, -5e-324, 1e-300, 1e-160, 1e-17, 1e12, 1e16, 1e100, -1e100, 1e101, 1e308]
INTEGERS = [0, 1, 2, 3, 9, 50, -1, 100_000, 2**31, 2**32, 2**64]
TEXTS = ["", " ", "\0\x1b\ufffe", "<b>&", "a.b", "w" * 20_000, "a\n" * 500, "\u202e𝒳", r"\sqrt{" * 30 + "x" + "}" * 30]
ANYTHING = [None, True, 1, 0.5, "x", [], {}, [0, 1], [0, 5e-324, 0, 1], [-1e101, 1e101, 0, 1e-200]]
NUMBER_LISTS = ("values", "weights", "frame", "surface_frame")
CHOICES = {
    "features": "linear poly rbf",
    "penalty": "none l1 l2 elasticnet",
    "link": "logit probit cloglog",
    "multiclass": "softmax pivot ovr",
    "kind": "zero random custom",
    "scale": "probability predictor",
    "curve": "objective gap gradient",
    "clock": "iteration passes seconds",
    "bayes": "plugin montecarlo moderated",
    "naive_bayes": "separate shared",
    "tab": "convergence step coefficients path quality",
    "coefficients": "table odds equation",
    "quality": "scores roc calibration margins",
    "figure": "step-cost",
}


def valid_files(folder):
    racing = sample(size=8, solvers=(SolverSpec("gd", max_iter=20), SolverSpec("admm", max_iter=20)), look__tab="step")
    started = having(racing, start=Start("custom", (1.0, 2.0, 3.0)), view__plane=(0, 1), view__svm=True)
    penguins = preset("penguins", look__tab="coefficients")
    contents = [
        racing,
        having(started, look__surface_frame=(-2.0, 2.0, -2.0, 2.0), view__model_3d=True, view__surface_3d=True),
        preset("study-hours", look__tab="quality", look__quality="calibration", view__bayes="moderated"),
        having(penguins, data__inputs=("island", *penguins.data.inputs), view__slice_at={penguins.data.inputs[0]: 1.0}),
        Lesson("Lesson", (Slide(racing, "Title", "Text", "x^2", "Why?", "So.", 1),)),
    ]
    for content in contents:
        path = folder / ("valid.lesson" if isinstance(content, Lesson) else "valid.logreg")
        files.save(path, content)
        yield path.suffix, path.read_bytes()


def places(node, chance):
    """Yield each container with a key in it. A long list yields only a few."""
    keys = list(node) if isinstance(node, dict) else chance.sample(range(len(node)), min(len(node), 3))
    for key in keys:
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key], chance)


def mutated(key, value, chance):
    """Mostly keep the type, so that the file gets past the reader."""
    if value is None or isinstance(value, dict) or chance.random() < 0.05:
        return json.loads(json.dumps(chance.choice(ANYTHING)))
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return chance.choice(INTEGERS if isinstance(value, int) else FLOATS)
    if isinstance(value, str):
        return chance.choice(CHOICES[key].split() if key in CHOICES else TEXTS)
    factor = chance.choice(FLOATS)
    scaled = [each * factor if isinstance(each, float) else each for each in value]
    return chance.choice([[], value[1:], value[::-1], value * 2, value[:1] * len(value), scaled, scaled, scaled])


def refused(content):
    try:
        files.decode(content, "the file")
    except InputError as error:
        assert "\n" not in str(error)
        return True
    return False


def mutants(seed, count, folder):
    """Yield each file, and what was done to it."""
    chance, originals = random.Random(seed), list(valid_files(folder))
    for number in range(count):
        suffix, text = chance.choice(originals)
        tree, changes, steps = json.loads(text), [], chance.randint(1, 12)
        for _ in range(steps):
            found = list(places(tree, chance))
            # Extreme numbers are the likeliest to pass the reader and then do harm.
            numbers = [(node, key) for node, key in found if key in NUMBER_LISTS]
            node, key = chance.choice(chance.choice([found, found, numbers]) or found)
            before = node[key]
            node[key] = mutated(key, before, chance)
            changes.append(f"{key} = {node[key]!r:.60}")
            if len(changes) < steps and refused(json.dumps(tree).encode()):  # or it would hide the later changes
                node[key] = before
                changes[-1] += " (undone)"
        path = folder / f"{number}{suffix}"
        path.write_text(json.dumps(tree), encoding="utf-8")
        yield path, "; ".join(changes)


def opens(user, path):
    """Return whether the file was accepted, and if so paint it."""
    if refused(path.read_bytes()):
        return False
    size = user.window.size()
    user.window.documents.open(path)
    while user.window.documents.reading.busy:
        spin()
    deadline = time.monotonic() + PATIENCE
    while not user.session.idle and time.monotonic() < deadline:
        spin()
    user.window.grab()
    assert user.window.size() == size, "the window grew"
    return True


def main(seed, count, folder):
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    faulthandler.enable()
    application()
    user, errors, opened, faulty = User(), [], 0, 0
    user.session.feed.failed.connect(errors.append)
    for path, changes in mutants(seed, count, folder):
        print(path.name, changes, flush=True)  # first, in case of a crash
        faulthandler.dump_traceback_later(MOST_SECONDS, exit=True)
        try:
            with patch("sys.excepthook", lambda kind, error, trace: errors.append(error)):
                opened += opens(user, path)
        except Exception as error:
            errors.append(error)
        if errors:
            faulty += 1
            print("FAULT", *traceback.format_exception(errors[0], limit=-4), flush=True)
            errors.clear()
    print(f"{count} files: {opened} opened, {faulty} with a fault", flush=True)
    return faulty


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ.update(XDG_DATA_HOME=home, XDG_CONFIG_HOME=home)
        failed = main(int(sys.argv[1]), int(sys.argv[2]), Path(home))
    os._exit(bool(failed))  # the worker may be deep in a long computation
