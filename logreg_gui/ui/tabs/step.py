"""The This step tab: the update rule with its numbers, and the line search."""

from logreg_gui.analysis.derived import STEP
from logreg_gui.analysis.results import Results
from logreg_gui.scene.race import settings_of, solver_of
from logreg_gui.ui.controls.fields import Switch
from logreg_gui.ui.panels.plot_card import LivePlot
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.tabs.page import Page
from logreg_gui.ui.widgets.basic import Caption, box
from logreg_gui.ui.widgets.formula import Formula
from logreg_gui.ui.widgets.toolbar import Toolbar


class StepPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rule, self.numbers, condition = Formula(), Caption(3), Caption(1)
        self.plot = LivePlot(session, "step", "Line search", condition)
        self.fields = [
            Switch(session, "Overlay", "Draw this step's arrows and ellipses on the loss surface.", "view.overlay")
        ]
        top = box(self.rule, Toolbar("tab_tools", *self.fields))
        top.setStretch(0, 1)
        self.lay_out(top, self.numbers, self.plot, condition, grow=(self.plot,))

    def display(self, state: ViewState, results: Results | None) -> None:
        scene, step = state.scene, results and results.get(STEP)
        solver = solver_of(scene.solver)
        self.rule.display(
            solver.rule(settings_of(scene.solver), scene.model.lam * scene.model.l1_share > 0), state.theme
        )
        self.rule.setToolTip(f"<p>{solver.about} g is the gradient, and S the soft threshold.</p>")
        figures = (
            ",  ".join(
                f"{name} = {value:.3g}".replace("-", "−").replace(" ", "\N{NO-BREAK SPACE}")
                for name, value in step.numbers.items()
            )
            if step
            else ""
        )
        part = f" (searching for {step.part})" if step and step.part else ""
        name = results.names[results.scene.selected] if results else ""
        self.numbers.say(f"{name}, step {step.iteration:,}{part}: {figures}" if step else solver.about)
