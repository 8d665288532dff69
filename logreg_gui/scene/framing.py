"""Which part of the inputs' plane the main plot shows."""

import numpy as np
from msgspec.structs import replace

from logreg_gui.engine.plane import Frame
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.view import drawable

CANVAS = Frame(-4, 4, -4, 4)


def _fitted_frame(scene: Scene) -> Frame:
    table = scene.data.table
    rows = table.complete_rows(scene.axes)
    if not rows.any():
        return CANVAS
    shown = slice(None) if rows.all() else rows
    columns = table[scene.axes[0]], table[scene.axes[-1]]
    x, y = (np.array([-0.4, len(c.levels) - 0.6]) if c.levels else c.values[shown] for c in columns)
    frame = Frame.around(x, y, 0.09)
    # Values can be too near zero to be told apart on an axis.
    across, up = (span if drawable(span + span) else (-1.0, 1.0) for span in (frame[:2], frame[2:]))
    return Frame(*across, *up)


def framed(scene: Scene) -> Scene:
    """Fit the view to the points."""
    return changed(scene, "look", replace(scene.look, frame=tuple(_fitted_frame(scene)), score_frame=None))


def visible_frame(scene: Scene, aspect: float) -> Frame:
    """Painted points have one unit on both axes, so circles stay round. A table's axes each have their own."""
    frame = Frame(*scene.look.frame or CANVAS)
    if not drawable(frame):
        frame = _fitted_frame(scene)
    one_unit = scene.data.original is None and 1 / 4 < frame.width / frame.height < 4
    return frame.widened(aspect) if one_unit else frame
