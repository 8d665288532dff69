"""The centre card: tools above, the plot with its probe and data sheet, and how the fit ended below."""

from functools import partial
from typing import Literal

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from logreg_gui.analysis.derived import OPTIMUM, RUNS
from logreg_gui.analysis.verdict import Remedy, Verdict, verdict
from logreg_gui.scene.framing import framed
from logreg_gui.scene.paths import changed
from logreg_gui.scene.probe import framed_with_probe, toggle_probe
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.panels.boundary_plot import BoundaryPlot
from logreg_gui.ui.panels.class_chips import ClassChips
from logreg_gui.ui.panels.improvising import improvise_button
from logreg_gui.ui.panels.left_out import LeftOutStrip
from logreg_gui.ui.panels.pinned_plot import PlotPair
from logreg_gui.ui.panels.plot_card import fill_button, toggle_button
from logreg_gui.ui.panels.probe import ProbeStrip
from logreg_gui.ui.panels.sheet import Sheet
from logreg_gui.ui.panels.tools import TOOLS, choose_tool, usual_tool
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.widgets.basic import Button, Caption, Card, Header, box, holder, label, literal
from logreg_gui.ui.widgets.toolbar import Toolbar

VIEWS: dict[Literal["scores", "slice"], tuple[str, str]] = {
    "scores": ("Scores", "Show every row at the score that the model gives it, with all its inputs"),
    "slice": ("Slice", "Show two inputs, with the others held"),
}


def with_many_inputs(scene: Scene, view: Literal["scores", "slice"]) -> Scene:
    return changed(scene, "view", replace(scene.view, many_inputs=view, model_3d=False))


def toggle_sheet(scene: Scene) -> Scene:
    return changed(scene, "look.sheet", not scene.look.sheet)


def fitted_to_view(scene: Scene) -> Scene:
    return framed_with_probe(framed(scene))


class BoundaryCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.verdict, self._judged, self._source = Verdict(""), object(), object()
        self.caption, self.sentence = Caption(1), Caption(2)
        self.plot, self.left_out = BoundaryPlot(session, self.caption), LeftOutStrip(session)
        self._scored = self._hidden = False
        self.probe: ProbeStrip | None = None  # this and the sheet are built when first opened
        self.sheet: Sheet | None = None
        self.pair = PlotPair(session, self.plot)
        self._upper = box(self.pair, self.caption, down=True)
        self._upper.setStretch(0, 1)
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._splitter.addWidget(holder(self._upper))
        self._views = [
            Button(
                name,
                tip,
                partial(session.edit, f"Show the {view}", partial(with_many_inputs, view=view)),
                checkable=True,
            )
            for view, (name, tip) in VIEWS.items()
        ]
        tip = "Probe (Ctrl+P). Drag it or type its inputs, and read the prediction."
        self._probing = Button("Probe", tip, partial(session.edit, "", toggle_probe), "crosshairs", checkable=True)
        tip = "Data sheet (Ctrl+D). The rows, with each one's probability, residual and influence."
        self._listing = Button("Data sheet", tip, partial(session.edit, "", toggle_sheet), "table", checkable=True)
        self._tools = {
            name: Button(
                tool.label,
                f"{tool.label} ({tool.key}). {tool.tip}." if tool.key else f"{tool.tip}.",
                partial(choose_tool, session, name),
                tool.icon,
                checkable=True,
            )
            for name, tool in TOOLS.items()
        }
        self._solid = toggle_button(session, "3-D", "Show the model as a surface over the data", "view.model_3d")
        self._scale = toggle_button(
            session,
            "Log-odds",
            "Plot the linear predictor instead of the probability",
            "view.scale",
            ("probability", "predictor"),
        )
        model = Button(
            "Fit to view", "Show all the points (F)", lambda: session.edit("", fitted_to_view), "fit-to-screen-outline"
        )
        self._title = label("Decision boundary", "title")
        self.remedy = Button("Remedy", "Apply this remedy", lambda: self.apply(self.verdict.remedy))
        self.alternative = Button("Other remedy", "Apply this remedy", lambda: self.apply(self.verdict.alternative))
        for button in self.remedy, self.alternative:
            button.setObjectName("remedy")
        views = self._scale, self._solid, model, fill_button(session, "boundary")
        header = Header(self._title, ClassChips(session), box(*self._tools.values(), *views, spacing=0))
        top = box(*self._views, header, spacing=0)
        self.column.addWidget(Toolbar("boundary_tools", top))
        for button in self._views:  # they stay put when the header takes a second row
            top.setAlignment(button, Qt.AlignmentFlag.AlignTop)
        self.column.addWidget(self._splitter, 1)
        self.column.addWidget(self.left_out)
        footer = box(
            self.sentence,
            self.remedy,
            self.alternative,
            box(improvise_button(session), self._probing, self._listing, spacing=0),
            spacing=8,
        )
        footer.setStretch(0, 1)
        self._footer = holder(footer)
        self.column.addWidget(self._footer)
        session.theme_changed.connect(lambda theme: self._footer.setHidden(theme.presenting))  # the stage has its own
        session.scene_changed.connect(self._show_scene)
        session.redrawn.connect(self._show)

    def _show_scene(self, scene: Scene) -> None:
        flat, many, scored = len(scene.axes) == 1, len(scene.data.inputs) > 2, scene.shows_scores
        title = "Fitted curve" if flat else "Decision boundary"
        self._title.setText("" if many else title)
        self._solid.setVisible(not flat and not scored)
        self._scale.setVisible(scene.positive is not None and (flat or scene.view.model_3d))
        for button, chosen in zip(self._views, (scored, not scored)):
            button.setVisible(many)
            button.setChecked(chosen)
        self.caption.set_lines(2 if many else 1)
        self._show_parts(scene)
        source, tool = scene.data.original, TOOLS[self.session.interaction.tool]
        stopped_guessing = self._hidden and not scene.view.hidden and self.session.interaction.tool == "guess"
        if stopped_guessing or source is not self._source or (scored and not self._scored and tool.needs_inputs):
            self._source = source
            self._take_usual_tool()
        self._scored, self._hidden = scored, scene.view.hidden

    def _show_parts(self, scene: Scene) -> None:
        if scene.look.probe and self.probe is None:
            self.probe = ProbeStrip(self.session)
            self._upper.addWidget(self.probe)
        if scene.look.sheet and self.sheet is None:
            self.sheet = Sheet(self.session)
            self._splitter.addWidget(self.sheet)
            self._splitter.setSizes([6_200, 3_800])
        for part, button, wanted in (
            (self.probe, self._probing, scene.look.probe),
            (self.sheet, self._listing, scene.look.sheet),
        ):
            button.setChecked(wanted)
            if part:
                part.setVisible(wanted)
        if self.probe and scene.look.probe:
            self.probe.inputs.refresh(scene)

    def _take_usual_tool(self) -> None:
        choose_tool(self.session, usual_tool(self.session))

    def _show(self, state: ViewState) -> None:
        for name, button in self._tools.items():
            button.setChecked(name == state.interaction.tool)
            # A lecture needs few tools.
            usual = name in ("pointer", "point", "fit") if state.theme.presenting else name != "pointer"
            usual = state.concealed if name == "guess" else usual
            wanted = usual or name == state.interaction.tool
            button.setVisible(wanted and not (state.scene.shows_scores and TOOLS[name].needs_inputs))
        # A caption that came or went in a drag would move the plot under the mouse.
        if self.plot.drag is None:
            self.caption.setVisible(bool(self.caption.full) or len(state.scene.data.inputs) > 2)
        late = self.session.feed.is_late(RUNS)
        iteration = state.iterations[state.selected] if state.model else None
        subject = state.results, state.concealed, late, iteration
        if not self.session.feed.is_imminent(OPTIMUM) and subject != self._judged:
            self._judged = subject
            silent = Verdict("Computing…" if late else "", without_solver="")
            self.verdict = silent if state.concealed or late or not state.results else verdict(state.results, iteration)
            self.sentence.say(self.verdict.text)
            for button, remedy in (self.remedy, self.verdict.remedy), (self.alternative, self.verdict.alternative):
                if remedy:
                    button.setText(literal(remedy.label))
                    button.setAccessibleName(remedy.label)
                button.setVisible(bool(remedy))

    def apply(self, remedy: Remedy | None) -> None:
        if remedy:
            was_held = self.session.scene.start.by_hand
            self.session.edit(remedy.label, remedy.edit)
            if was_held:
                self._take_usual_tool()
                self.session.play_from_start()
