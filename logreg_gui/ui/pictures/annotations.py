"""Pen marks, arrows and labels, on top of any picture."""

from dataclasses import replace

import numpy as np

from logreg_gui.analysis.contours import joined
from logreg_gui.scene.scene import Annotation
from logreg_gui.ui.plotting.marks import Arrow, Lines, Mark, Text
from logreg_gui.ui.plotting.picture import UNIT, Picture
from logreg_gui.ui.state.view_state import ViewState

LABEL_SIZE = 15


def axis_names(picture: Picture) -> tuple[str, ...]:
    """Return what gives a place its meaning. A picture that is only a message has no places."""
    if picture.axes is None:
        return () if picture.frame is UNIT else ("3-D",)
    return tuple(axis.label for axis in picture.axes)


def annotations_on(state: ViewState, plot: str, picture: Picture) -> list[Annotation]:
    axes = axis_names(picture)
    on_plot = (each for each in state.scene.annotations if axes and each.plot == plot and each.axes in ((), axes))
    return [each for each in on_plot if not (each.with_answer and state.concealed)]


def annotated(picture: Picture, plot: str, state: ViewState) -> Picture:
    shown, theme = annotations_on(state, plot, picture), state.theme
    if not shown:
        return picture
    strokes = [np.array(each.places) for each in shown if each.kind == "pen"]
    marks: list[Mark] = [Lines(joined(strokes), theme.pen, 2.5)] if strokes else []
    for each in shown:
        first, last = np.array(each.places[0]), np.array(each.places[-1])
        if each.kind == "arrow":
            marks.append(Arrow(first, last, theme.pen, 2.5))
        elif each.kind == "label" and picture.frame.holds(*first):
            marks.append(Text(first, each.text, theme.pen, (0, 0.5), plate=True, size=LABEL_SIZE))
    return replace(picture, marks=[*picture.marks, *marks])
