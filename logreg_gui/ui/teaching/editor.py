"""Writing a lesson, beside the window's plots: the list of slides, and the current one's words, plots and goals."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QLineEdit,
    QMainWindow,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from logreg_gui.scene.document import Document
from logreg_gui.scene.history import History
from logreg_gui.scene.lesson import Slide
from logreg_gui.scene.lesson_history import LessonHistory
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.documents.manager import Documents
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.teaching.player import LessonPlayer
from logreg_gui.ui.teaching.slide_forms import GoalsForm, ShowsForm, WordsForm
from logreg_gui.ui.teaching.slide_list import SlideList
from logreg_gui.ui.widgets.basic import Button, Caption, Card, box, explain, holder
from logreg_gui.ui.window.focus import tab_stops

WIDTH = 296
PAGES = "Words", "Shows", "Goals"


class LessonEditor(QDockWidget):
    """Edits the player's draft. While a slide of it is on screen, what is done in the window stays on that slide."""

    def __init__(self, window: QMainWindow, session: Session, player: LessonPlayer, documents: Documents) -> None:
        super().__init__(window, features=QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self._session, self._player, self._documents = session, player, documents
        self._shown: object = None
        self._lesson = player.draft.lesson
        self._order: object = None
        self._arrival: tuple[History, Scene] | None = None  # the slide on screen, as the author found it
        self._left_changed: tuple[History, Scene] | None = None
        self.name, self.list, self.status = QLineEdit(), SlideList(session), Caption(2, wraps=False)
        self.words = WordsForm(self._change)
        self._forms = self.words, ShowsForm(session, self._change), GoalsForm(session, self._change)
        self._tabs, self._pages = QTabBar(drawBase=False, expanding=True), QStackedWidget()
        self._scrolls = [QScrollArea(widgetResizable=True) for _ in PAGES]
        for title, form, page in zip(PAGES, self._forms, self._scrolls):
            page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            page.setWidget(form)
            self._tabs.addTab(title)
            self._pages.addWidget(page)
        explain(self.name, "Lesson title")
        explain(self._tabs, "Parts of the slide")
        self._make_buttons()
        self._lay_out()
        window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self)
        self.hide()
        self.name.textEdited.connect(lambda title: player.write(lambda draft: draft.rename(title)))
        self.list.chosen.connect(self._go_to)
        self.list.dragged.connect(lambda source, target: player.write(lambda draft: draft.move(source, target)))
        self.list.deleted.connect(self._delete.click)
        self._tabs.currentChanged.connect(self._turn_page)
        player.moved.connect(self._follow)
        documents.changed.connect(self._show)
        session.theme_changed.connect(self._show)

    def _make_buttons(self) -> None:
        player, write = self._player, self._player.write
        self._add = Button(
            "Add this view", "Add what the window shows as a slide (Ctrl+L)", self.add_view, "plus", "View"
        )
        self._add_text = Button("Add a text slide", "Add a slide of words alone", self._add_words, "plus", "Text")
        self._duplicate = Button(
            "Duplicate slide", "Duplicate this slide", lambda: player.add_slide(player.draft.slide), "content-duplicate"
        )
        self._delete = Button(
            "Delete slide", "Delete this slide", partial(write, LessonHistory.delete), "trash-can-outline"
        )
        self._undo = Button("Undo in the lesson", "", partial(write, LessonHistory.undo), "undo")
        self._redo = Button("Redo in the lesson", "", partial(write, LessonHistory.redo), "redo")
        self._close = Button("Close the editor", "Close the editor", self.close, "close")
        self._put_back = Button("Put back", "Bring the last slide back as you found it", self._restore_last_slide)
        self._put_back.setObjectName("primary")
        self._save = Button(
            "Save lesson", "Save one file that students can open", lambda: self._documents.save(player.draft.document)
        )
        self._save.setObjectName("remedy")
        self._save_as = Button(
            "Save lesson as…", "Save it under another name", lambda: self._documents.save_as(player.draft.document)
        )

    def _lay_out(self) -> None:
        adding = self._add, self._add_text, self._duplicate, self._delete
        slides = box(self.list, box(*adding, None, self._undo, self._redo, spacing=0), down=True)
        self._slide_stops = self.list, *adding, self._undo, self._redo
        self._footer = self._save_as, self._save
        self._slide_part = holder(box(self._tabs, self._pages, down=True))
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        split.addWidget(holder(slides))
        split.addWidget(self._slide_part)
        split.setSizes([4_000, 6_000])
        card = Card(self._session)
        card.column.addLayout(box(self.name, self._close))
        card.column.addLayout(status := box(self.status, self._put_back))
        status.setStretch(0, 1)
        card.column.addWidget(split, 1)
        card.column.addLayout(box(None, *self._footer))
        margin = box(card)
        margin.setContentsMargins(0, 7, 8, 7)
        self.setTitleBarWidget(QWidget())
        self.setWidget(holder(margin))
        self.setFixedWidth(WIDTH)

    def open(self, prepare: Callable[[], None] = lambda: None) -> None:
        """`prepare` may choose another draft, or add to it."""
        prepare()
        self._player.set_editor_open(True)
        self._shown = None
        self._note_arrival()
        self.show()
        self._tabs.setCurrentIndex(0)
        self._show()
        self.words.entries["title"].setFocus()
        self._scrolls[0].verticalScrollBar().setValue(0)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._player.editor_open:
            self._player.set_editor_open(False)
            self._note_arrival()
            self.list.queue.cancel()
            self.window().setFocus()

    def add_view(self) -> None:
        """If the view was set up on a slide, that slide has changed too, which the author may not have meant."""
        arrival = self._arrival if self._tabs.currentIndex() == 0 else None
        self.open(self._player.add_slide)
        self._left_changed = arrival if arrival and arrival[0].scene != arrival[1] else None
        self._show()

    def _restore_last_slide(self) -> None:
        def restore(draft: LessonHistory) -> None:
            history.open("Put back", Document.new(scene))
            draft.store_scene(draft.histories.index(history), by_author=True)

        if self._left_changed:
            (history, scene), self._left_changed = self._left_changed, None
            self._player.write(restore)

    def _add_words(self) -> None:
        self.open(partial(self._player.add_slide, Slide(self._session.scene, text_only=True)))

    def _change(self, name: str, **fields: object) -> None:
        self._player.write(lambda draft: draft.change(name, **fields))
        self._accept_scene()

    def _accept_scene(self) -> None:
        """Working on a slide's pages shows that its view is meant as it is."""
        if self._arrival and self._arrival[0] is self._session.history:
            self._arrival = self._session.history, self._session.scene

    def _go_to(self, index: int) -> None:
        self._player.begin(self._player.draft.document, index)

    def _turn_page(self, page: int) -> None:
        self._accept_scene()
        self._pages.setCurrentIndex(page)
        if page and not self._player.shows_draft:  # these pages work on the slide in the window
            self._go_to(self._player.draft.index)
        self._show()

    def _follow(self) -> None:
        self._note_arrival()
        if not self._player.shows_draft:
            self._tabs.setCurrentIndex(0)
            if self._player.lesson:
                self.close()  # it would seem to edit the lesson that has just been opened
        self._show()

    def _note_arrival(self) -> None:
        history = self._session.history
        if not self._player.editing:
            self._arrival = self._left_changed = None
        elif self._arrival is None or self._arrival[0] is not history:
            self._arrival, self._left_changed = (history, history.scene), None

    def _show(self) -> None:
        draft = self._player.draft
        if self._left_changed and self._left_changed[0] not in draft.histories:
            self._left_changed = None
        shown = draft, draft.index, self._tabs.currentIndex(), self._session.theme, self._status()
        is_unchanged = shown == self._shown and draft.lesson is self._lesson  # as on every frame of a playing run
        if self.isHidden() or is_unchanged:
            return
        self._shown, self._lesson = shown, draft.lesson
        if (draft.histories, draft.index) != self._order:  # then the last edit was no typing
            self._order = draft.histories, draft.index
            self.words.forget_typing()
        self.status.say(self._status())
        self._put_back.setVisible(self._left_changed is not None)
        for button, verb, steps in (self._undo, "Undo", draft.past), (self._redo, "Redo", draft.future):
            button.setEnabled(bool(steps))
            button.set_tip(f"{verb}: {steps[-1].name}" if steps else verb)
        for widget in self._slide_part, self._duplicate, self._delete, self._save, self._save_as:
            widget.setEnabled(draft.slide is not None)
        if self.name.text() != draft.lesson.title:
            self.name.setText(draft.lesson.title)
        self.list.display(draft.lesson.slides, draft.index)
        self._forms[self._tabs.currentIndex()].display(draft.slide or Slide(self._session.scene))

    def _status(self) -> str:
        draft = self._player.draft
        if self._left_changed:
            return f"Slide {draft.histories.index(self._left_changed[0]) + 1} has these changes too."
        if self._player.shows_draft:
            return f"The window shows slide {draft.index + 1}. What you change there stays on it."
        if draft.slide:
            return "Set up the next view and add it, or click a slide to see it and change it."
        return "Set up a view in the window, and add it as the first slide."

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab goes through the editor in reading order, and then on to the window."""
        form = self._forms[self._tabs.currentIndex()]
        stops = tab_stops([self.name, self._close, self._put_back, *self._slide_stops, self._tabs, form, *self._footer])
        now = next((k for k, widget in enumerate(stops) if widget is self.focusWidget()), 0)
        following = now + (1 if forward else -1)
        if not 0 <= following < len(stops):
            return super().focusNextPrevChild(forward)
        stops[following].setFocus(Qt.FocusReason.TabFocusReason)
        if form.isAncestorOf(stops[following]):
            self._scrolls[self._tabs.currentIndex()].ensureWidgetVisible(stops[following])
        return True
