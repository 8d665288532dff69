"""The Convergence tab: how fast each solver closes in."""

from logreg_gui.ui.controls.fields import Choice
from logreg_gui.ui.panels.plot_card import LivePlot
from logreg_gui.ui.pictures.progress import CLOCKS, CURVES, TimeAxis
from logreg_gui.ui.plotting.plot import Pointer
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.tabs.page import Page, following
from logreg_gui.ui.widgets.basic import box


class ConvergencePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = LivePlot(session, "convergence", "Convergence")
        self.plot.on_press(following(self._scrub))
        self.fields = [
            Choice(
                session,
                "Curve",
                "The gap on a log scale shows the rate of convergence.",
                "view.curve",
                CURVES,
                named=False,
            ),
            Choice(
                session,
                "Clock",
                "Iterations flatter Newton, whose steps are costly. The timeline follows this.",
                "view.clock",
                CLOCKS,
                named=False,
            ),
        ]
        self.lay_out(self.plot, box(*self.fields), grow=(self.plot,))

    def _scrub(self, pointer: Pointer) -> None:
        if (state := self.session.state).model:
            time = TimeAxis.of(state.shown.runs, state.scene.view.clock).time(pointer.confined[0])
            self.session.seek(round(time) if state.scene.view.clock == "iteration" else time)
