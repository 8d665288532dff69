"""A slide's goals, checked as the student works."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from logreg_gui.analysis.derived import MEASURED
from logreg_gui.analysis.goals import Measured, is_met, reading, wording
from logreg_gui.scene.homework import departures
from logreg_gui.scene.lesson import Goal, Slide
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.teaching.player import LessonPlayer
from logreg_gui.ui.theme import Theme
from logreg_gui.ui.widgets.basic import box, label

MET, UNMET, UNKNOWN = "✓", "✗", "○"


def _line(goal: Goal, measured: Measured | None, theme: Theme) -> str:
    """Return HTML. Every word of it is the app's own."""
    if measured is None:
        return f"{UNKNOWN}&nbsp;{wording(goal)}"
    sign, colour = (MET, theme.answer) if is_met(goal, measured) else (UNMET, theme.warning)
    return f'<span style="color: {colour}">{sign}&nbsp;{wording(goal)}</span> (<b>{reading(goal, measured)}</b>)'


class GoalStatus(QWidget):
    """Hidden on a slide without goals. It calls a goal met only where `logreg-gui check` would measure the same."""

    regrown = Signal()  # it needs another number of lines

    def __init__(self, session: Session, player: LessonPlayer) -> None:
        super().__init__()
        self._session, self._player = session, player
        self._compared: tuple[Slide, Scene, list[str]] | None = None
        self._goals: tuple[Goal, ...] = ()
        self.goals, self.verdict = label(kind="prose", wrap=True), label(kind="prose", wrap=True)
        self.goals.setTextFormat(Qt.TextFormat.RichText)
        self.setAccessibleName("Goals")
        self.setLayout(box(self.goals, self.verdict, down=True, spacing=2))
        self.hide()
        session.redrawn.connect(self._show)
        player.moved.connect(lambda: self._show(session.state))

    def _departures(self, slide: Slide, scene: Scene) -> list[str]:
        if self._compared is None or self._compared[0] is not slide or self._compared[1] is not scene:
            self._compared = slide, scene, list(departures(slide, scene))
        return self._compared[2]

    def _show(self, state: ViewState) -> None:
        slide, feed = self._player.slide, self._session.feed
        self.setVisible(bool(slide and slide.goals))
        if slide is None or not slide.goals:
            return
        changes = self._departures(slide, state.scene)
        measured = None if changes or state.concealed else feed.current(MEASURED).get(MEASURED)
        is_imminent = measured is None and not feed.settled and not feed.is_late(MEASURED)
        if is_imminent and not (changes or state.concealed) and self._goals is slide.goals:
            return  # rather than flicker while a slider moves
        assert measured is None or isinstance(measured, dict)
        self._goals = slide.goals
        height = self.heightForWidth(self.width())
        self.goals.setText("<br>".join(_line(goal, measured, state.theme) for goal in slide.goals))
        self.verdict.setText(self._verdict(slide, state.scene, changes, measured))
        if self.heightForWidth(self.width()) != height:
            self.updateGeometry()
            self.regrown.emit()

    @staticmethod
    def _verdict(slide: Slide, scene: Scene, changes: list[str], measured: Measured | None) -> str:
        if changes:
            return f"Not counted: you have changed {', '.join(changes)}. Undo, or reset the slide."
        if scene.solver.code is not None:
            return "Checked here only: your teacher's check runs no code from a file."
        if measured is None:
            return "Goals to meet, all at once." if len(slide.goals) > 1 else "The goal to meet."
        met = sum(is_met(goal, measured) for goal in slide.goals)
        return (
            "Done. Save the lesson to keep your work."
            if met == len(slide.goals)
            else f"{met} of {len(slide.goals)} met."
        )
