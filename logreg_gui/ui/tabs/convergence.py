"""The Convergence tab: any quantity along the runs, on either kind of axis, with theory on top."""

from msgspec.structs import replace

from logreg_gui.analysis.derived import MEASURES
from logreg_gui.analysis.measures import QUANTITIES
from logreg_gui.analysis.results import Results
from logreg_gui.scene.experiments import with_holdout
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.view import Curve
from logreg_gui.ui.controls.fields import Binding, Choice
from logreg_gui.ui.panels.plot_card import LivePlot
from logreg_gui.ui.pictures.measuring import Ruler
from logreg_gui.ui.pictures.progress import is_log
from logreg_gui.ui.plotting.pointer import Drag, Pointer
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.tabs.page import Page, following
from logreg_gui.ui.widgets.basic import Button, Caption, box

CURVES = {name: quantity.title for name, quantity in QUANTITIES.items()}
CLOCKS = {"iteration": "Iterations", "passes": "Passes", "seconds": "Time"}


def with_curve(scene: Scene, curve: Curve) -> Scene:
    scene = with_holdout(scene) if curve == "heldout" else scene
    return replace(scene, view=replace(scene.view, curve=curve, log_curve=None))


def shown_curve(session: Session, scene: Scene) -> str:
    """Where the objective stands in for the gap, the drop-down says so."""
    results = session.results
    measures = results.get(MEASURES) if results and results.scene.view.curve == scene.view.curve else None
    return measures.gauge.name if measures else scene.view.curve


class ConvergencePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._caption = Caption(2, wraps=False)
        self.plot = LivePlot(session, "convergence", "Convergence", self._caption)
        self.plot.key = lambda state: (state.scene.view, state.position is None)
        self.plot.on_press(self._press)
        tip = "What to plot. With a logarithmic gap and linear iterations, linear convergence is a straight line."
        curve = Binding(lambda scene: shown_curve(session, scene), with_curve)
        self.fields = [Choice(session, "Curve", tip, curve, CURVES, named=False)]
        tip = "Iterations flatter Newton, whose steps are costly. The timeline follows this."
        self.fields.append(Choice(session, "Clock", tip, "view.clock", CLOCKS, named=False))
        for field in self.fields:
            field.combo.setMinimumContentsLength(2)
        self._switches = {
            "log_curve": self._switch("Log curve", "log", "Make the vertical axis logarithmic, or linear", "log_curve"),
            "log_clock": self._switch("Log clock", "log", "Make the time axis logarithmic, or linear", "log_clock"),
            "theory": self._switch("Theory", "Theory", "Show L, κ, and the predicted and measured rates", "theory"),
        }
        log_curve, log_clock, theory = self._switches.values()
        controls = box(self.fields[0], log_curve, self.fields[1], log_clock, theory, spacing=2)
        controls.setStretch(0, 7)
        controls.setStretch(2, 6)
        self.lay_out(self.plot, self._caption, controls, grow=(self.plot,))
        self._caption.hide()
        session.redrawn.connect(lambda state: self._caption.setVisible(bool(self._caption.full)))

    def _switch(self, name: str, text: str, tip: str, field: str) -> Button:
        def switch() -> None:
            self.session.set(f"Switch {name}", f"view.{field}", not self._switches[field].isChecked())

        button = Button(name, tip, switch, text=text, checkable=True)
        button.setStyleSheet("padding-left: 0; padding-right: 0;")  # five controls share a narrow row
        return button

    def display(self, state: ViewState, results: Results | None) -> None:
        view = state.scene.view
        self._switches["log_curve"].setChecked(is_log(view, shown_curve(self.session, state.scene)))
        self._switches["log_clock"].setChecked(view.log_clock)
        self._switches["theory"].setChecked(view.theory)

    def _press(self, pointer: Pointer) -> Drag | None:
        return following(self._scrub)(pointer) if self.session.state.model and self.plot.picture.axes else None

    def _scrub(self, pointer: Pointer) -> None:
        view = self.session.scene.view
        time = max(Ruler.of_clock(view.clock, view.log_clock).value(pointer.confined[0]), 0.0)
        self.session.seek(round(time) if view.clock == "iteration" else time)
