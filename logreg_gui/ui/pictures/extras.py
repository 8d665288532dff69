"""Adding to a finished picture."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from logreg_gui.ui.plotting.marks import Image, Mark, Viewport
from logreg_gui.ui.plotting.picture import Key, Picture
from logreg_gui.ui.state.view_state import ViewState

Extra = Callable[[Picture, ViewState, Viewport], Picture]


def with_marks(
    picture: Picture, under: Sequence[Mark] = (), over: Sequence[Mark] = (), keys: Sequence[Key] = (), caption: str = ""
) -> Picture:
    """What goes `under` lies on the picture's colours, below its lines and markers."""
    ground = list(picture.backdrop)
    top = max((k + 1 for k, mark in enumerate(ground) if isinstance(mark, Image)), default=0)
    ground[top:top] = under
    caption = f"{caption} {picture.caption}".strip()
    return replace(
        picture, backdrop=ground, marks=[*picture.marks, *over], legend=[*picture.legend, *keys], caption=caption
    )
