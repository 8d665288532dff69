"""Short ways to build Scenes and their results."""

from pathlib import Path

import numpy as np

from logreg_gui.analysis.derived import COEFFICIENTS
from logreg_gui.analysis.results import Request, analyse
from logreg_gui.data.table import Column, Table
from logreg_gui.scene import sources
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import Sample, Scene, SolverSpec
from logreg_gui.ui.pictures.catalogue import in_view, needs

DATA = Path(__file__).parent.parent / "assets" / "data"


def having(scene, **changes):
    """model__penalty="l1" sets scene.model.penalty."""
    for path, value in changes.items():
        scene = changed(scene, path.replace("__", "."), value)
    return scene


def sample(name="blobs", size=40, noise=0.3, **changes):
    scene = having(sources.opening_scene(), solvers=(SolverSpec(),))
    return having(sources.with_sample(scene, Sample(name, size, noise)), **changes)


def race_scene():
    solvers = (SolverSpec("newton"), SolverSpec("gd", {"stepping": "safe"}, max_iter=60), SolverSpec("bfgs"))
    return sample("moons", 160, 0.27, model__features="poly", model__strength=0.3, solvers=solvers)


def preset(name, **changes):
    return having(sources.with_preset(sample(), name), **changes)


def from_arrays(x, y, **changes):
    x = np.asarray(x, dtype=float).reshape(len(y), -1)
    columns = [Column(f"x{j}", values.copy()) for j, values in enumerate(x.T)]
    table = Table((*columns, Column("y", np.asarray(y, dtype=float))), np.arange(len(y)))
    data = sources.table_data(table, "arrays", "y", table.names[:-1])
    return having(sources.with_table(Scene(data), data), **changes)


def as_shown(scene, **request):
    """Ask for what the window would."""
    return Request(scene, needs(in_view(scene)), **request)


def analysed(scene, **request):
    return analyse(as_shown(scene, **request))


def solved(scene):
    """Leave out the loss surface."""
    return analysed(having(scene, look__panels=("boundary",)))


def inferred(results):
    return analyse(Request(results.scene, (COEFFICIENTS,)))[COEFFICIENTS]


def arrays(results):
    train = results.model.dataset.train
    return train.values.T, train.labels


def standardised(x):
    return (x - x.mean(axis=0)) / x.std(axis=0)
