"""What every part of a Scene is made of. The annotations are also the rules for a scene file."""

from typing import Annotated

from msgspec import Meta, Struct

from logreg_gui.limits import MAX_MAGNITUDE

Share = Annotated[float, Meta(ge=0, le=1)]
Number = Annotated[float, Meta(ge=-10 * MAX_MAGNITUDE, le=10 * MAX_MAGNITUDE)]
Count = Annotated[int, Meta(ge=0, le=2**32)]


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    """Immutable, so any thread may read it."""
