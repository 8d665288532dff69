"""The commands of presenter mode, and of marking the plots."""

from collections.abc import Callable
from functools import partial

from logreg_gui.ui.panels.marking import MARKERS, clear_marks, toggle_marker
from logreg_gui.ui.stage.presenter import Presenter
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.window.appearance import TEXT_SIZES, Appearance
from logreg_gui.ui.window.menus import Command


def stage_commands(session: Session, appearance: Appearance, presenter: Presenter) -> list[Command]:
    def presenting() -> bool:
        return presenter.presenting

    def in_a_lesson() -> bool:
        return presenter.in_a_lesson

    def on_stage(label: str, act: Callable[[], object], keys: str) -> Command:
        return Command("", f"Presenting: {label}", act, keys, when=presenting)

    forward, back = partial(presenter.turn, forward=True), partial(presenter.turn, forward=False)
    return [
        *(
            Command("Edit/Mark a plot", marker.label, partial(toggle_marker, session, name), marker.key)
            for name, marker in MARKERS.items()
        ),
        Command("Edit/Mark a plot", "Clear the marks", partial(clear_marks, session), "X"),
        Command("View", "Presenter mode", presenter.start, "F5; Shift+F5; Ctrl+Shift+Return"),
        *(Command("View/Presenter's text", name, partial(appearance.choose_text_size, name)) for name in TEXT_SIZES),
        Command("", "Presenting: next slide", forward, "PgDown; Right; Down", when=in_a_lesson),
        Command("", "Presenting: previous slide", back, "PgUp; Left; Up", when=in_a_lesson),
        Command("", "Presenting: one step forward", partial(session.step, 1), "Shift+Right", when=in_a_lesson),
        Command("", "Presenting: one step back", partial(session.step, -1), "Shift+Left", when=in_a_lesson),
        Command("", "Presenting: go to the typed slide", presenter.enter, "Return; Enter", when=in_a_lesson),
        *(
            Command("", f"Digit {k}", partial(presenter.type_digit, k), str(k), when=in_a_lesson, listed=False)
            for k in range(10)
        ),
        Command("", "Cancel, or leave presenter mode", presenter.escape, "Esc", yielding=True),
        Command("", "Go to a slide", presenter.offer_slides, "J"),
        # A clicker sends keys by their place, and AZERTY has a colon where QWERTY has the full stop.
        on_stage("blank the screen", presenter.overlay.toggle_blank, "B; .; :"),
        on_stage("spotlight", presenter.overlay.toggle_spotlight, "L"),
        on_stage("show or hide the controls", presenter.stage.toggle_controls, "C"),
        on_stage("larger text", partial(appearance.step_text_size, 1), "Ctrl++; Ctrl+="),
        on_stage("smaller text", partial(appearance.step_text_size, -1), "Ctrl+-"),
        on_stage("swap the screens", presenter.screens.swap, "W"),
    ]
