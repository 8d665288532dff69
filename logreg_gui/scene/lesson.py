"""A lesson: slides, each a live Scene with a few sentences."""

from dataclasses import dataclass
from typing import Literal

from logreg_gui.scene.scene import Count, Part, Scene


class Slide(Part, frozen=True):
    scene: Scene
    title: str = ""
    text: str = ""
    formula: str = ""  # LaTeX; a line for each formula
    question: str = ""  # while it is open, the fit and the answer stay hidden
    answer: str = ""
    iteration: Count | None = None  # where the timeline stands; None is the end
    play: bool = False
    figure: Literal["", "step-cost"] = ""


@dataclass(frozen=True)
class Lesson:
    title: str
    slides: tuple[Slide, ...]
