"""Refuses a model that is sure to pass a limit, before its table is read. In doubt, the fit decides."""

from math import comb

import numpy as np

from logreg_gui.analysis.model import choose_likelihood
from logreg_gui.data.reading.glance import glance
from logreg_gui.engine.features import FEATURE_MAPS, Polynomial, check_size
from logreg_gui.engine.setting import resolved
from logreg_gui.limits import MAX_CLASSES, MAX_FEATURE_CELLS, MAX_WEIGHTS, InputError
from logreg_gui.options.listing import Options
from logreg_gui.options.scenes import table_scene
from logreg_gui.scene.scene import Scene


def refuse_oversize(args: Options) -> None:
    seen = None if args.sheet or args.missing or args.header is not None else glance(args.file)
    if seen is None:
        return
    try:
        scene = table_scene(seen.head, "", args)
    except InputError:  # later rows may hold what is lacking
        return
    terms, outputs = _least_shape(scene, is_target_known=bool(args.target))
    if terms * outputs <= MAX_WEIGHTS and terms * seen.most_rows() <= MAX_FEATURE_CELLS:
        return
    rows = seen.least_complete_rows()
    if rows is None:
        return
    if scene.model.holdout:
        rows = int(rows * (1 - scene.model.holdout)) - MAX_CLASSES  # each class's share is rounded
    check_size(terms, outputs, rows, exact=False)


def _least_shape(scene: Scene, is_target_known: bool) -> tuple[int, int]:
    """Return numbers of terms and of outputs that more rows can only raise."""
    spec, columns = scene.model, {column.name: column for column in scene.data.table.columns}
    numeric = [columns[name] for name in scene.data.inputs if columns[name].levels is None]
    if not is_target_known:  # any column with few values may turn out to be the target
        numeric = [column for column in numeric if len(np.unique(column.values)) > MAX_CLASSES]
    family = FEATURE_MAPS[spec.features]
    if not issubclass(family, Polynomial):
        return len(numeric), 1
    degree = int(resolved(family.settings, spec.settings).get("degree", 1))
    terms = comb(len(numeric) + degree, degree) - 1 + spec.intercept
    outputs = len(choose_likelihood(scene.data.classes, spec).outputs) if is_target_known else 1
    return terms, outputs
