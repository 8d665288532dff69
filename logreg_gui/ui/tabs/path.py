"""The λ path tab."""

from msgspec.structs import replace

from logreg_gui.analysis.derived import PATH
from logreg_gui.analysis.results import Results
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.panels.plot_card import LivePlot
from logreg_gui.ui.plotting.plot import Pointer
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.tabs.page import Page, following
from logreg_gui.ui.widgets.basic import Button, Caption, box


def with_strength(scene: Scene, strength: float) -> Scene:
    penalty = scene.model.penalty if scene.model.has_strength else "l2"
    return replace(scene, model=replace(scene.model, penalty=penalty, strength=float(f"{strength:.3g}")))


def _best(results: Results | None) -> float | None:
    path = results.get(PATH) if results and results.is_fresh(PATH) else None
    return path.best if path else None


class PathPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._hint = Caption(1, wraps=False)
        self.plots = (
            LivePlot(session, "path", "Weights against λ"),
            LivePlot(session, "validation", "Cross-validated loss"),
        )
        for plot in self.plots:
            plot.on_press(following(self._drag))
        self.best = Button("Use best λ", "Take the λ with the least cross-validated log loss", self._use_best)
        self.best.setObjectName("primary")
        footer = box(self._hint, self.best)
        footer.setStretch(0, 1)
        self.lay_out(*self.plots, footer, grow=self.plots)

    def display(self, state: ViewState, results: Results | None) -> None:
        self.best.setEnabled(bool(_best(results)))
        self._hint.say("Drag the line to set λ." if state.scene.model.has_strength else "With L2, if you choose it.")

    def _drag(self, pointer: Pointer) -> None:
        if any(plot.picture.axes is not None and plot.view == pointer.view for plot in self.plots):
            self.session.edit("Change λ", lambda scene: with_strength(scene, 10 ** pointer.confined[0]))

    def _use_best(self) -> None:
        if best := _best(self.session.results):
            self.session.edit("Use best λ", lambda scene: with_strength(scene, best))
