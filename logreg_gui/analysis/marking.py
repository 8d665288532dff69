"""Marking hand-ins: the teacher's goals, computed anew on the teacher's data with each student's settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from time import process_time

from logreg_gui import checkpoint
from logreg_gui.analysis.derived import MEASURED
from logreg_gui.analysis.goals import Measured, is_met
from logreg_gui.analysis.results import Request, fitted
from logreg_gui.limits import InputError
from logreg_gui.scene import files
from logreg_gui.scene.homework import departures, same_data, to_be_marked
from logreg_gui.scene.lesson import Goal, Lesson, Slide
from logreg_gui.scene.scene import Scene

MOST_SECONDS = 60  # for one slide of one hand-in


@dataclass
class Marks:
    measured: dict[int, Measured] = field(default_factory=dict)  # by position in the teacher's lesson
    notes: list[str] = field(default_factory=list)

    def met(self, position: int, goal: Goal) -> bool:
        return is_met(goal, self.measured.get(position, {}))


def goals_of(lesson: Lesson) -> list[tuple[int, Goal]]:
    return [(position, goal) for position, slide in enumerate(lesson.slides) for goal in slide.goals]


def mark(lesson: Lesson, path: Path) -> Marks:
    """Whatever is wrong with the hand-in goes into the notes."""
    try:
        hand_in = files.load(path)
    except InputError as error:
        return Marks(notes=[str(error)])
    if not isinstance(hand_in, Lesson):
        return Marks(notes=["This is one scene, not the lesson."])
    found = _find_slides(lesson, hand_in)
    homework = [position for position, slide in enumerate(lesson.slides) if slide.goals]
    if not any(position in found for position in homework):
        same_title = hand_in.title == lesson.title
        return Marks(notes=["The slides with goals are missing." if same_title else "This is another lesson."])
    marks = Marks()
    if list(found.values()) != sorted(found.values()):
        marks.notes.append("The slides were reordered.")
    for position in homework:
        slide, remarks = lesson.slides[position], ["missing"]
        if position in found:
            marks.measured[position], remarks = _mark_slide(slide, hand_in.slides[found[position]])
        marks.notes += [f"Slide {position + 1}: {remark}." for remark in remarks]
    return marks


def _words(slide: Slide) -> object:
    return slide.title, slide.text, slide.question, bool(slide.goals)


def _find_slides(lesson: Lesson, hand_in: Lesson) -> dict[int, int]:
    """Return where each of the teacher's slides is: by its words, or else by its place and data."""
    found: dict[int, int] = {}
    for position, slide in enumerate(lesson.slides):
        free = (k for k in range(len(hand_in.slides)) if k not in found.values())
        match = next((k for k in free if _words(hand_in.slides[k]) == _words(slide)), None)
        if match is not None:
            found[position] = match
    for position, (slide, theirs) in enumerate(zip(lesson.slides, hand_in.slides)):
        is_free = position not in found and position not in found.values()
        is_ours = hand_in.title == lesson.title or (bool(slide.title) and theirs.title == slide.title)
        if is_free and is_ours and same_data(slide.as_assigned.data, theirs.as_assigned.data):
            found[position] = position
    return dict(sorted(found.items()))


def _mark_slide(slide: Slide, theirs: Slide) -> tuple[Measured, list[str]]:
    remarks = []
    if (theirs.goals, theirs.fixed) != (slide.goals, slide.fixed):
        remarks.append("the goals were edited, and yours were used")
    elif _words(theirs) != _words(slide):
        remarks.append("the words were edited")
    try:
        measured = _measured(to_be_marked(slide, theirs.scene))
    except InputError as error:
        return {}, [*remarks, f"not marked, as {str(error).removesuffix('.')}"]
    except MemoryError:
        return {}, [*remarks, "not marked, as memory ran out"]
    if changes := list(departures(slide, theirs.scene)):
        remarks.append(f"they changed {', '.join(changes)}, and yours was used")
    if not measured:
        remarks.append("the solver diverged or failed")
    return measured, remarks


def _measured(scene: Scene) -> Measured:
    with _within(MOST_SECONDS):
        return fitted(Request(scene, (MEASURED,), race=False))[MEASURED] or {}


@contextmanager
def _within(seconds: float) -> Iterator[None]:
    """One hand-in's endless run must not hold up the class's marks."""
    deadline = process_time() + seconds

    def watch() -> None:
        if process_time() > deadline:
            raise checkpoint.CancelledError

    token = checkpoint.hook.set(watch)
    try:
        yield
    except checkpoint.CancelledError:
        raise InputError(f"the fit took over {seconds:g} seconds") from None
    finally:
        checkpoint.hook.reset(token)
