"""What a plot shows while it has no result to draw."""

from logreg_gui.ui.plotting.picture import Picture, message
from logreg_gui.ui.state.view_state import ViewState

QUESTION_OPEN = "What do you expect?"


def waiting(state: ViewState, what: str) -> Picture:
    """Return the picture for a result that is not there: the open question, why there is no fit, or nothing."""
    if state.concealed:
        return message(QUESTION_OPEN, state.theme)
    has_no_fit = state.results and state.results.trouble
    return message(f"{what} appears once there is a fit." if has_no_fit else "", state.theme)
