"""Writing a lesson: add the current view as a slide, give it words, reorder, delete, save."""

from collections.abc import Callable
from dataclasses import replace

from msgspec.structs import replace as replace_part
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QListWidget, QPlainTextEdit, QWidget

from logreg_gui.scene.lesson import Slide
from logreg_gui.ui.documents.manager import Documents, show_in_title
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.teaching.player import LessonPlayer
from logreg_gui.ui.widgets.basic import Button, box, explain, holder
from logreg_gui.ui.widgets.dialog import Dialog
from logreg_gui.ui.widgets.formula import Formula

FIELDS = {
    "title": ("Title", "A few words"),
    "text": ("Text", "A few sentences"),
    "formula": ("Formulas", r"LaTeX, a line each: \sigma(z) = \frac{1}{1+e^{-z}}"),
    "question": ("Question", "Optional. The fit stays hidden until the next key press"),
    "answer": ("Answer", "Shown with the fit"),
}


class LessonEditor(Dialog):
    def __init__(self, parent: QWidget, session: Session, player: LessonPlayer, documents: Documents) -> None:
        super().__init__(parent, "My lesson")
        self._session, self._player = session, player
        self._deleted = player.discarded
        self.name, self.list, self.play, self._preview = (
            QLineEdit(),
            QListWidget(),
            QCheckBox("Play the run when shown"),
            Formula(),
        )
        self.entries = {
            name: QPlainTextEdit(placeholderText=hint, tabChangesFocus=True) for name, (_, hint) in FIELDS.items()
        }
        explain(self.name, "Lesson title")
        explain(self.list, "Slides")
        form = QFormLayout()
        for name, entry in self.entries.items():
            explain(entry, *FIELDS[name])
            entry.setMaximumHeight({"title": 34, "text": 130}.get(name, 54))
            entry.textChanged.connect(lambda name=name, entry=entry: self._change(**{name: entry.toPlainText()}))
            form.addRow(FIELDS[name][0], entry)
        form.addRow("", self._preview)
        form.addRow("", self.play)
        self._form = holder(form)
        self._restore = Button(
            "Restore slide", "Bring back the slide that was last deleted or replaced", self._undelete, "undo"
        )
        order = box(
            Button("Move up", "Move this slide up", lambda: self._move(-1), "arrow-up"),
            Button("Move down", "Move this slide down", lambda: self._move(1), "arrow-down"),
            Button("Delete slide", "Delete this slide", self._delete, "trash-can-outline"),
            self._restore,
            None,
        )
        self._need_slide = [
            Button("Use current view", "Give this slide the view that the window shows now", self._recapture),
            Button("Show", "Go through the lesson from this slide", self._try_out, "play", "Show"),
            Button("Save lesson as…", "Save it under another name", lambda: documents.save_as(player.draft_document)),
            Button(
                "Save lesson", "Save one file that students can open", lambda: documents.save(player.draft_document)
            ),
        ]
        self._need_slide[-1].setObjectName("remedy")
        add = Button(
            "Add current view",
            "Add what the window shows now as a new slide",
            player.add_slide,
            "plus",
            "Add current view",
        )
        self.column.addLayout(columns := box(box(self.name, self.list, order, down=True), self._form, spacing=10))
        columns.setStretch(0, 2)
        columns.setStretch(1, 4)
        self.column.addLayout(box(add, None, *self._need_slide))
        self.resize(760, 460)
        self.name.textEdited.connect(lambda title: player.write(replace(player.draft, title=title)))
        self.play.clicked.connect(lambda: self._change(play=self.play.isChecked()))
        self.list.currentRowChanged.connect(self._show_slide)
        player.draft_changed.connect(self._show)
        documents.changed.connect(self._entitle)
        self._entitle()
        self._show()

    def _entitle(self) -> None:
        show_in_title(self, self._player.draft_document)

    def _show(self) -> None:
        draft, row = self._player.draft, self.list.currentRow()
        row = len(draft.slides) - 1 if len(draft.slides) > self.list.count() else min(row, len(draft.slides) - 1)
        if self.name.text() != draft.title:
            self.name.setText(draft.title)
        self.list.blockSignals(True)
        self.list.clear()
        self.list.addItems(
            [f"{k}. {' '.join(slide.title.split()) or 'Untitled'}" for k, slide in enumerate(draft.slides, 1)]
        )
        self.list.setCurrentRow(row)
        self.list.blockSignals(False)
        self._restore.setEnabled(bool(self._deleted))
        self._show_slide(row)

    def _show_slide(self, row: int) -> None:
        for widget in self._form, *self._need_slide:
            widget.setEnabled(row >= 0)
        slide = self._player.draft.slides[row] if row >= 0 else Slide(self._session.scene)
        for name, entry in self.entries.items():
            if entry.toPlainText() != getattr(slide, name):
                entry.blockSignals(True)
                entry.setPlainText(getattr(slide, name))
                entry.blockSignals(False)
        self.play.setChecked(slide.play)
        self._preview.display(slide.formula, self._session.theme.enlarged(1))

    def _rearrange(self, change: Callable[[list[Slide], int], int]) -> None:
        """`change` edits the list of slides, and returns the row to highlight."""
        slides = list(self._player.draft.slides)
        row = change(slides, self.list.currentRow())
        self._player.write(replace(self._player.draft, slides=tuple(slides)))
        self.list.setCurrentRow(min(row, len(slides) - 1))

    def _change(self, **fields: object) -> None:
        def change(slides: list[Slide], row: int) -> int:
            slides[row] = replace_part(slides[row], **fields)
            return row

        self._rearrange(change)

    def _try_out(self) -> None:
        self._player.begin(self._player.draft_document, self.list.currentRow())
        self.close()  # it would cover the slide

    def _recapture(self) -> None:
        view, row = self._player.current_view(), self.list.currentRow()
        self._deleted.append((row, self._player.draft.slides[row]))
        self._change(scene=view.scene, iteration=view.iteration)

    def _move(self, by: int) -> None:
        def move(slides: list[Slide], row: int) -> int:
            if row < 0 or not 0 <= row + by < len(slides):
                return row
            slides.insert(row + by, slides.pop(row))
            return row + by

        self._rearrange(move)

    def _delete(self) -> None:
        def delete(slides: list[Slide], row: int) -> int:
            if row >= 0:
                self._deleted.append((row, slides.pop(row)))
            return row

        self._rearrange(delete)

    def _undelete(self) -> None:
        def restore(slides: list[Slide], _: int) -> int:
            row, slide = self._deleted.pop()
            slides.insert(row, slide)
            return row

        self._rearrange(restore)
