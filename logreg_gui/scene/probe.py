"""The probe is one value for each input. The slice passes through it, so both are kept in `View.slice_at`."""

from collections.abc import Mapping

import numpy as np

from logreg_gui.scene.edits import slice_values, snapped
from logreg_gui.scene.framing import CANVAS
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import Scene


def probe_value(scene: Scene, name: str) -> float:
    chosen = scene.view.slice_at
    return chosen[name] if name in chosen else scene.data.unedited[name].typical


def probe_values(scene: Scene) -> dict[str, float]:
    return slice_values(scene) | {name: probe_value(scene, name) for name in scene.axes}


def move_probe(scene: Scene, values: Mapping[str, float]) -> Scene:
    moved = {name: float(snapped(scene.data.table[name], np.array(value))) for name, value in values.items()}
    return changed(scene, "view.slice_at", scene.view.slice_at | moved)


def framed_with_probe(scene: Scene) -> Scene:
    """Widen the view if the probe has left it."""
    if not scene.look.probe:
        return scene
    edges = list(scene.look.frame or CANVAS)
    for k, name in enumerate(scene.axes):
        value, (low, high) = probe_value(scene, name), edges[2 * k : 2 * k + 2]
        if not low <= value <= high:
            margin = 0.06 * (max(high, value) - min(low, value))
            edges[2 * k : 2 * k + 2] = min(low, value - margin), max(high, value + margin)
    return changed(scene, "look.frame", tuple(edges))


def toggle_probe(scene: Scene) -> Scene:
    return framed_with_probe(changed(scene, "look.probe", not scene.look.probe))
