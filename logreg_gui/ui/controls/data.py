"""The Data section: which points, and which of their columns are plotted."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QWidget

from logreg_gui.data.generators import GENERATORS, WITH_KAPPA
from logreg_gui.data.presets import PRESETS
from logreg_gui.limits import counted
from logreg_gui.scene import sources
from logreg_gui.scene.framing import framed
from logreg_gui.scene.originals import describe_edits
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import MAX_KAPPA, MAX_SAMPLE, MIN_KAPPA, MIN_SAMPLE, Data, Sample, Scene
from logreg_gui.ui.controls.fields import Binding, Choice, Field, Number, Range
from logreg_gui.ui.controls.inputs import InputList
from logreg_gui.ui.controls.section import Note, Section
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.widgets.basic import Button, Card, box, label
from logreg_gui.weak_cache import weak_cache

SOURCES = {name: title for name, (title, _) in GENERATORS.items()} | {name: p.label for name, p in PRESETS.items()}
RESHUFFLE_TIP = "Draw another sample. This also reshuffles batches, random starts and the hold-out."
MOST_UNFOLDED = 2


def source_name(scene: Scene) -> str:
    return next((name for name, title in SOURCES.items() if title == scene.data.title), "")


def with_source(scene: Scene, name: str) -> Scene:
    if name in PRESETS:
        return sources.with_preset(scene, name)
    old = scene.data.sample or Sample()
    # Forty points are enough for a line, but do not show a curve.
    size = max(old.size, 160) if name in ("moons", "circles", "xor", "spirals", "imbalanced", WITH_KAPPA) else old.size
    scene = changed(scene, "model.multiclass", "softmax") if scene.data.original is not None else scene
    if name == WITH_KAPPA:  # a penalty would round the valley, and κ would not be the slider's
        scene = changed(scene, "model.penalty", "none")
    return sources.with_sample(scene, Sample(name, size, old.noise))


def sample_setting(name: str, id: str = "") -> Binding:
    def write(scene: Scene, value: float) -> Scene:
        return sources.resampled(scene, scene.data.sample and replace(scene.data.sample, **{name: value}), scene.seed)

    return Binding(lambda scene: getattr(scene.data.sample, name), write, id, f"data.sample.{name}")


def axis(position: int) -> Binding:
    def write(scene: Scene, name: str) -> Scene:
        axes = scene.axes[::-1] if name == scene.axes[1 - position] else changed(scene.axes, str(position), name)
        return framed(changed(scene, "view.axes", axes))

    return Binding(lambda scene: scene.axes[position], write)


def held_inputs(scene: Scene) -> list[str]:
    axes = scene.axes
    return [name for name in scene.data.inputs if name not in axes]


def is_sliced(scene: Scene) -> bool:
    return len(scene.data.inputs) > 2 and not scene.shows_scores


class HeldInputs(QWidget):
    """The values at which a slice holds the other inputs. More than two fold into a list that opens over the column."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._title = session, label("Held at", "muted")
        self._few = InputList(session, held_inputs, lines=MOST_UNFOLDED, name_width=84)
        self._all = InputList(session, held_inputs, lines=8, name_width=140)
        self._popup = Card(session)
        self._popup.setParent(self, Qt.WindowType.Popup)
        self._popup.column.addWidget(self._all)
        tip = "The values at which the slice holds the other inputs"
        self._unfold = Button("Held inputs", tip, self._open, "chevron-down", "Held inputs")
        self.setLayout(box(box(self._title, None, self._unfold), self._few, down=True, spacing=0))

    def _open(self) -> None:
        self._all.refresh(self._session.scene)
        self._popup.setFixedWidth(self._session.theme.px(310))
        self._popup.move(self.mapToGlobal(self.rect().bottomLeft()) - QPoint(10, 0))
        self._popup.show()
        self._all.search.setFocus()

    def refresh(self, scene: Scene) -> None:
        count = len(scene.data.inputs) - 2
        self.setVisible(is_sliced(scene))
        self._unfold.setVisible(count > MOST_UNFOLDED)
        self._unfold.setText(f"{count:,} other inputs")
        self._few.setVisible(count <= MOST_UNFOLDED)
        if not is_sliced(scene) or count <= MOST_UNFOLDED:
            self._popup.hide()
        if self._popup.isVisible():
            self._all.refresh(scene)
        elif is_sliced(scene) and count <= MOST_UNFOLDED:
            self._few.refresh(scene)


@weak_cache(1)
def about(data: Data) -> str:
    if data.original is None:
        return ""
    complete = data.table.complete_rows((data.target, *data.inputs, *filter(None, [data.counts])))
    per_line = 2 if data.grouping else 1
    rows, dropped = (-(-int(marked.sum()) // per_line) for marked in (complete, ~complete))
    cases = "" if data.row_counts is None else f", {counted(int(data.row_counts[complete].sum()), 'case')}"
    missing = f"; {dropped:,} with a missing value left out" if dropped else ""
    return f"{counted(rows, 'row')}{cases}{missing}."


class SourceChoice(Choice):
    def commit(self, value: object, merge: object = None) -> None:
        """Another sample is another document."""
        if value:
            self.session.load("Change sample", self.binding.write(self.session.scene, value))


def sample_fields(session: Session) -> list[Field]:
    def options(scene: Scene) -> dict[str, str]:
        return SOURCES if source_name(scene) else {"": scene.data.title} | SOURCES

    def sampled(scene: Scene) -> object:
        return scene.data.sample

    def has_kappa(scene: Scene) -> bool:
        return scene.data.sample is not None and scene.data.sample.name == WITH_KAPPA

    about_kappa = "The Hessian's condition number at the optimum, with linear features and no penalty."
    kappas = Range(MIN_KAPPA, 1e4, log=True, typed=(MIN_KAPPA, MAX_KAPPA))
    source, sizes = Binding(source_name, with_source), Range(MIN_SAMPLE, MAX_SAMPLE, log=True, whole=True)
    about_noise = "How far the points stray from the pattern."
    return [
        SourceChoice(session, "Sample", "Made-up samples first, then real data sets.", source, options),
        Number(session, "Points", "Points that you placed or moved stay.", sample_setting("size"), sizes, sampled),
        Number(session, "Noise", about_noise, sample_setting("noise"), Range(0, 1), sampled),
        Number(session, "κ", about_kappa, sample_setting("kappa", "kappa"), kappas, has_kappa),
    ]


def axis_fields(session: Session) -> list[Field]:
    def inputs(scene: Scene) -> dict[str, str]:
        return {name: name for name in scene.data.inputs}

    return [
        Choice(session, "Across", "The input on the horizontal axis.", axis(0), inputs, is_sliced),
        Choice(session, "Up", "The input on the vertical axis.", axis(1), inputs, is_sliced),
    ]


class DataSection(Section):
    def __init__(self, session: Session, open_file: Callable[[], None], choose_columns: Callable[[], None]) -> None:
        super().__init__(
            session,
            "Data",
            Button("Open…", "Open a table, a scene or a lesson", open_file, "folder-open-outline", "Open…"),
        )

        for field in sample_fields(session):
            self.add(field)
        self.add(
            Note(
                lambda scene: about(scene.data), Button("Columns…", "Choose the target and the inputs", choose_columns)
            )
        )
        self.add(Note(lambda scene: scene.data.credit))
        for field in axis_fields(session):
            self.add(field)
        self.add(HeldInputs(session))
        revert = Button(
            "Revert", "Go back to the data as loaded", lambda: session.edit("Revert data", sources.reverted)
        )
        self.add(Note(lambda scene: describe_edits(scene.data), revert))
        self._undo = Button("Undo", "Undo", session.undo, "undo", "Undo")
        self._redo = Button("Redo", "Redo", session.redo, "redo")
        shuffle = Button(
            "Reshuffle", RESHUFFLE_TIP, lambda: session.edit("Reshuffle", sources.reseeded), "dice-5-outline"
        )
        clear = Button("Clear", "Remove every point", session.clear, "trash-can-outline", "Clear")
        self.column.addLayout(box(self._undo, self._redo, None, shuffle, clear, spacing=0))

    def refresh(self, scene: Scene) -> None:
        super().refresh(scene)
        history = self.session.history
        for button, stack in (self._undo, history.past), (self._redo, history.future):
            button.setEnabled(bool(stack))
            button.set_tip(f"{button.accessibleName()}: {stack[-1].name}" if stack else button.accessibleName())
