"""The Data section: which points, and which of their columns are plotted."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from msgspec.structs import replace

from logreg_gui.data.generators import GENERATORS
from logreg_gui.data.presets import PRESETS
from logreg_gui.limits import MAX_MAGNITUDE, counted
from logreg_gui.scene import edits, sources
from logreg_gui.scene.scene import MAX_SAMPLE, MIN_SAMPLE, Data, Sample, Scene, changed
from logreg_gui.ui.controls.fields import Binding, Choice, Field, Group, Number, Range
from logreg_gui.ui.controls.section import Note, Section
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.widgets.basic import Button, box

SOURCES = {name: title for name, (title, _) in GENERATORS.items()} | {name: p.label for name, p in PRESETS.items()}
MOST_SLICE_FIELDS = 40


def source_name(scene: Scene) -> str:
    return next((name for name, title in SOURCES.items() if title == scene.data.title), "")


def with_source(scene: Scene, name: str) -> Scene:
    if name in PRESETS:
        return sources.with_preset(scene, name)
    old = scene.data.sample or Sample()
    # Forty points are enough for a line, but do not show a curve.
    size = max(old.size, 160) if name in ("moons", "circles", "xor", "spirals", "imbalanced") else old.size
    scene = changed(scene, "model.multiclass", "softmax") if scene.data.original is not None else scene
    return sources.with_sample(scene, Sample(name, size, old.noise))


def sample_setting(name: str) -> Binding:
    def write(scene: Scene, value: float) -> Scene:
        return sources.resampled(scene, scene.data.sample and replace(scene.data.sample, **{name: value}), scene.seed)

    return Binding(lambda scene: getattr(scene.data.sample, name), write)


def axis(position: int) -> Binding:
    def write(scene: Scene, name: str) -> Scene:
        axes = scene.axes[::-1] if name == scene.axes[1 - position] else changed(scene.axes, str(position), name)
        return sources.framed(changed(scene, "view.axes", axes))

    return Binding(lambda scene: scene.axes[position], write)


def slice_fields(session: Session, scene: Scene) -> list[Any]:
    fields: list[Field] = []
    for name in list(edits.slice_values(scene))[:MOST_SLICE_FIELDS]:

        def write(scene: Scene, value: float, name: str = name) -> Scene:
            return changed(scene, "view.slice_at", scene.view.slice_at | {name: float(value)})

        column = scene.data.table[name]
        binding = Binding(lambda scene, name=name: edits.slice_values(scene)[name], write)  # type: ignore[misc]
        tip = f"The plot is a slice, with {name} held at this value. New points take it too."
        if column.levels:
            fields.append(Choice(session, name, tip, binding, dict(enumerate(column.levels))))
        else:
            known = column.known if len(column.known) else np.zeros(1)
            low, high = float(known.min()), float(known.max())
            span = Range(low, high if high > low else low + abs(low) + 1, typed=(-MAX_MAGNITUDE, MAX_MAGNITUDE))
            fields.append(Number(session, name, tip, binding, span))
    return [Note(lambda scene: "Held at"), *fields] if fields else []


@lru_cache(1)
def about(data: Data) -> str:
    if data.original is None:
        return ""
    dropped = len(data.table) - int(data.table.complete_rows((data.target, *data.inputs)).sum())
    missing = f"; {dropped:,} with a missing value left out" * bool(dropped)
    return f"{counted(len(data.table) - dropped, 'row')}{missing}."


class SourceChoice(Choice):
    def commit(self, value: object, merge: object = None) -> None:
        """Another sample is another document."""
        if value:
            self.session.load("Change sample", self.binding.write(self.session.scene, value))


class DataSection(Section):
    def __init__(self, session: Session, open_file: Callable[[], None], choose_columns: Callable[[], None]) -> None:
        super().__init__(
            session,
            "Data",
            Button("Open…", "Open a table, a scene or a lesson", open_file, "folder-open-outline", "Open…"),
        )

        def options(scene: Scene) -> dict[str, str]:
            return SOURCES if source_name(scene) else {"": scene.data.title} | SOURCES

        def sampled(scene: Scene) -> object:
            return scene.data.sample

        def inputs(scene: Scene) -> dict[str, str]:
            return {name: name for name in scene.data.inputs}

        def has_choice(scene: Scene) -> bool:
            return len(scene.data.inputs) > 2

        tip = "Made-up samples first, then real data sets."
        self.add(SourceChoice(session, "Sample", tip, Binding(source_name, with_source), options))
        span = Range(MIN_SAMPLE, MAX_SAMPLE, log=True, whole=True)
        self.add(
            Number(session, "Points", "Points that you placed or moved stay.", sample_setting("size"), span, sampled)
        )
        self.add(
            Number(
                session,
                "Noise",
                "How far the points stray from the pattern.",
                sample_setting("noise"),
                Range(0, 1),
                sampled,
            )
        )
        self.add(
            Note(
                lambda scene: about(scene.data), Button("Columns…", "Choose the target and the inputs", choose_columns)
            )
        )
        self.add(Note(lambda scene: scene.data.credit))
        self.add(Choice(session, "Across", "The input on the horizontal axis.", axis(0), inputs, has_choice))
        self.add(Choice(session, "Up", "The input on the vertical axis.", axis(1), inputs, has_choice))
        self.add(Group(lambda s: (s.data.inputs, s.axes, s.data.original), lambda scene: slice_fields(session, scene)))
        revert = Button(
            "Revert", "Go back to the data as loaded", lambda: session.edit("Revert data", sources.reverted)
        )
        self.add(Note(lambda scene: sources.describe_edits(scene.data), revert))
        self._undo = Button("Undo", "Undo", session.undo, "undo", "Undo")
        self._redo = Button("Redo", "Redo", session.redo, "redo")
        tip = "Draw another sample. This also reshuffles batches, random starts and the hold-out."
        shuffle = Button("Reshuffle", tip, lambda: session.edit("Reshuffle", sources.reseeded), "dice-5-outline")
        clear = Button("Clear", "Remove every point", session.clear, "trash-can-outline", "Clear")
        self.column.addLayout(box(self._undo, self._redo, None, shuffle, clear, spacing=0))

    def refresh(self, scene: Scene) -> None:
        super().refresh(scene)
        history = self.session.history
        for button, stack in (self._undo, history.past), (self._redo, history.future):
            button.setEnabled(bool(stack))
            button.set_tip(f"{button.accessibleName()}: {stack[-1].name}" if stack else button.accessibleName())
