"""The timeline under all the plots."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy

from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.widgets.basic import Button, Caption, Card, Combo, Slider, box, explain, label

STEPS = 2_000
SPEEDS: dict[object, str] = {0.25: "¼×", 0.5: "½×", 1.0: "1×", 2.0: "2×", 4.0: "4×"}


class TimelineBar(Card):
    def __init__(self, session: Session, present: Callable[[], None]) -> None:
        super().__init__(session)
        self.play = Button("Play", "Play or pause (Space)", session.toggle_play, "play", "Play")
        self.play.setObjectName("primary")
        self.slider, self.time, speed = (
            Slider(STEPS),
            Caption(1, wraps=False, align=Qt.AlignmentFlag.AlignRight),
            Combo(),
        )
        self.slider.valueChanged.connect(lambda step: session.seek(session.extent.position(step / STEPS)))
        self.time.setObjectName("time")
        self.time.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        explain(self.slider, "Timeline", "Scrub through the run. The early steps, where most happens, get more room.")
        explain(speed, "Speed", "Playback speed")
        speed.setObjectName("plain")
        speed.setSizeAdjustPolicy(Combo.SizeAdjustPolicy.AdjustToContents)
        speed.offer(SPEEDS, 1.0)
        speed.on_choice(lambda factor: setattr(session.timeline, "speed", factor))
        self.present = Button(
            "Present", "Full screen, with large text and few controls (F5)", present, "presentation", "Present"
        )
        row = box(
            Button("To the start", "To the start (Home)", lambda: session.seek(0.0), "skip-backward"),
            Button("Step back", "One step back (←)", lambda: session.step(-1), "step-backward"),
            self.play,
            Button("Step forward", "One step forward (→)", lambda: session.step(1), "step-forward"),
            Button("To the end", "To the end (End)", lambda: session.seek(None), "skip-forward"),
            self.slider,
            self.time,
            label(" "),
            speed,
            self.present,
        )
        row.setStretchFactor(self.slider, 1)
        self.column.addLayout(row)
        self.column.setContentsMargins(10, 5, 10, 5)
        session.redrawn.connect(self._show)
        session.theme_changed.connect(lambda theme: self.present.setText("Leave" if theme.presenting else "Present"))

    def showEvent(self, event: QShowEvent) -> None:
        self._show(self.session.state)

    def _show(self, state: ViewState) -> None:
        if not self.isVisible():
            return
        timeline, extent = self.session.timeline, self.session.extent
        self.play.set_icon("pause" if timeline.playing else "play")
        self.play.setText("Pause" if timeline.playing else "Play")
        self.slider.show_value(round(STEPS * extent.fraction(timeline.position)))
        now = extent.end if timeline.position is None else min(timeline.position, extent.end)
        text = {
            "iteration": f"Iteration {int(now):,} of {int(extent.end):,}",
            "passes": f"Pass {now:,.1f} of {extent.end:,.1f}",
            "seconds": f"{1000 * now:,.2f} of {1000 * extent.end:,.2f} ms",
        }
        self.time.say(text[state.scene.view.clock] if state.model else "")
