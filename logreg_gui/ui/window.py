"""The main window: it places the cards, and joins them to the session."""

from pathlib import Path
from time import perf_counter

from PySide6.QtCore import QByteArray, QEvent, QMargins, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenuBar, QSizePolicy

from logreg_gui.limits import InputError
from logreg_gui.scene.document import Document
from logreg_gui.scene.lesson import Lesson
from logreg_gui.scene.scene import Scene
from logreg_gui.ui import actions, faults
from logreg_gui.ui.controls.sidebar import Sidebar, Strip
from logreg_gui.ui.course import NEW_LESSON, Course, shipped_lessons
from logreg_gui.ui.documents.importer import Importer
from logreg_gui.ui.documents.manager import Documents, show_in_title
from logreg_gui.ui.export.exporter import Exporter
from logreg_gui.ui.focus import tab_stops
from logreg_gui.ui.lesson_editor import LessonEditor
from logreg_gui.ui.notice import Notice, ProgressNotice
from logreg_gui.ui.panels.slide import SlideCard
from logreg_gui.ui.panels.stage import GAP, Stage
from logreg_gui.ui.panels.timeline_bar import TimelineBar
from logreg_gui.ui.session import Session
from logreg_gui.ui.theme import THEMES
from logreg_gui.ui.widgets import box, holder

HINT = "Click the big plot to add a point, or drag one, and watch the fit follow."
QUICK_EXIT = 0.15  # seconds that closing may hold the window, to finish writing


class Window(QMainWindow):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.session = session = Session(scene, self)
        self.presenting = self._quitting = self._may_lose_work = False
        self.choose_theme(str(QSettings().value("theme", "system")))
        self.course, self.notice, self.offer, self.menus = Course(session), Notice(), Notice(), QMenuBar()
        self.documents = Documents(session, self.course, self.notice)
        self.importer, self.exporter = Importer(session, self.documents, self.notice), Exporter(session, self.notice)
        self._writing = self.documents.saving, self.exporter.queue, self.documents.autosave.queue
        self.progress = [ProgressNotice(queue) for queue in (self.documents.reading, *self._writing[:2])]
        self.sidebar = Sidebar(
            session, self.importer.ask_open, self.importer.choose_columns, lambda: actions.race(session)
        )
        self.slide, self.stage = SlideCard(session, self.course), Stage(session)
        self.strip, self.timeline = Strip(session), TimelineBar(session, self.toggle_presenting)
        self._lay_out()
        self.commands = actions.commands(self)
        self.menu_actions = actions.install(self)
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocus()
        self._document = self.documents.current
        self._entitle()
        self.documents.changed.connect(self._entitle)
        for queue in self.documents.reading, *self._writing:
            queue.failed.connect(self.report)
            queue.emptied.connect(self._quit_if_asked, Qt.ConnectionType.QueuedConnection)
        session.refused.connect(lambda text: self.notice.say(text, seconds=8))
        session.failed.connect(self.report)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def _lay_out(self) -> None:
        stage = box(self.slide, self.stage, down=True, spacing=GAP)
        stage.setStretch(1, 1)
        whole = box(box(self.sidebar, stage, spacing=GAP), self.strip, self.timeline, down=True, spacing=GAP)
        whole.setStretch(0, 1)
        whole.setContentsMargins(GAP + 1, GAP, GAP + 1, GAP)
        top = box(self.menus, None, self.offer, *self.progress, self.notice)
        top.setAlignment(self.menus, Qt.AlignmentFlag.AlignVCenter)
        top.setContentsMargins(0, 0, GAP + 1, 0)
        for notice in self.offer, *self.progress, self.notice:
            top.setAlignment(notice, Qt.AlignmentFlag.AlignVCenter)
        self.menus.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._top = holder(top)
        self._top.setObjectName("top")
        self.setMenuWidget(self._top)
        self.setCentralWidget(holder(whole))
        self.strip.hide()
        room = self.screen().availableSize()
        self.resize(room.shrunkBy(QMargins(10, 30, 10, 10)).boundedTo(QSize(1500, 860)))  # the frame needs room too
        if isinstance(geometry := QSettings().value("layout/window"), QByteArray):
            self.restoreGeometry(geometry)

    def _entitle(self) -> None:
        document = self.documents.current
        show_in_title(self, document)
        hint_taken = self.notice.said == HINT and self.session.history.past
        if document is not self._document or hint_taken:  # then the message is out of date
            self._document = document
            self.notice.hide()

    def greet(self, play: bool = False) -> None:
        """Offer any unsaved work. With `play`, run the opening scene once unless the user has begun to work."""
        self.documents.offer_recovery(self.offer)
        if play and not QSettings().value("greeted"):
            QSettings().setValue("greeted", 1)
            tour = shipped_lessons()[0]
            self.notice.say(HINT, ("Take the tour", lambda: self.documents.open_shipped(tour)), seconds=20)
        if play:
            QTimer.singleShot(900, self, self.session.play_once)

    def report(self, error: BaseException) -> None:
        text = str(error) if isinstance(error, InputError) else faults.log_fault(error)
        self._quitting = False  # the user must see this
        if text != self.notice.said:  # a fault in painting would otherwise loop
            self.notice.say(text)

    def choose_theme(self, name: str) -> None:
        self._theme = name
        QSettings().setValue("theme", name)
        self._apply_theme()

    def _apply_theme(self) -> None:
        dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme = THEMES.get(self._theme, THEMES["dark" if dark else "light"])
        if self.presenting:
            size = self.screen().size()
            theme = theme.enlarged(round(min(max(min(size.width() / 1050, size.height() / 590), 1.25), 2.4), 2))
        QApplication.setPalette(theme.palette())
        self.setStyleSheet(theme.stylesheet())
        self.session.set_theme(theme)

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        self.notice.hide()
        self.offer.hide()
        if self.presenting:
            self._usual_state = self.windowState()
        for widget in self.sidebar, self.menus:
            widget.setVisible(not self.presenting)
        self.strip.setVisible(self.presenting)
        self.strip.refresh(self.session.scene)
        self.timeline.present.setText("Leave" if self.presenting else "Present")
        self._apply_theme()
        self.setWindowState(Qt.WindowState.WindowFullScreen if self.presenting else self._usual_state)
        self.setFocus()

    def escape(self) -> None:
        self.session.hold(selection=self.session.hand.selection[:0])
        self.setFocus()
        if self.presenting:
            self.toggle_presenting()

    def edit_lesson(self, add: bool = False) -> None:
        if add:
            self.course.add_slide()
        editor = self.findChild(LessonEditor) or LessonEditor(self, self.session, self.course, self.documents)
        editor.show()
        editor.raise_()
        editor.entries["title"].setFocus()

    def new_lesson(self) -> None:
        self.course.edit(Document.new(NEW_LESSON))
        self.edit_lesson()

    def edit_this_lesson(self) -> None:
        self.course.edit(self.course.document or self.course.draft_document)
        self.edit_lesson()

    def adopt_lesson(self) -> None:
        lesson, draft = self.course.lesson, self.course.draft
        if lesson:
            new = (slide for slide in lesson.slides if all(slide.scene is not mine.scene for mine in draft.slides))
            self.course.write(Lesson(draft.title if draft.slides else lesson.title, (*draft.slides, *new)))
        self.edit_lesson()

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return super().event(event)
        with self.session.pacer.painting():
            return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        for command in self.commands:
            if command.yielding and QKeySequence(event.key()) in actions.key_sequences(command):
                command.act()

    def focusNextPrevChild(self, forward: bool) -> bool:
        stage = self.stage
        plots = stage.boundary.plot, self._top, stage.boundary, self.slide
        stops = tab_stops((*plots, self.sidebar, stage.surface, stage.tabs, self.strip, self.timeline))
        now = next((k for k, widget in enumerate(stops) if widget is self.focusWidget()), -forward)
        (widget := stops[(now + (1 if forward else -1)) % len(stops)]).setFocus(Qt.FocusReason.TabFocusReason)
        if self.sidebar.isAncestorOf(widget):
            self.sidebar.ensureWidgetVisible(widget)
        return True

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.importer.open(Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile()))

    def _drop_exports(self) -> None:
        while self.exporter.queue.busy:
            self.exporter.queue.cancel()

    def quit_anyway(self) -> None:
        self._may_lose_work = True
        self.close()

    def _stay(self) -> None:
        self._quitting = False

    def _quit_if_asked(self) -> None:
        if self._quitting and not any(queue.busy for queue in self._writing):
            self.close()

    def _may_quit(self) -> bool:
        """Finish what is being written. Where that takes a while, or fails, stay open and say so."""
        if not self._quitting or self.documents.autosave.busy:
            self.documents.autosave.keep_now()
        self._quitting, deadline = True, perf_counter() + QUICK_EXIT
        for queue in self._writing:
            queue.hurry(deadline)
        if not self._quitting:
            return False
        if any(queue.busy for queue in self._writing):
            answers = ("Stay", self._stay), ("Cancel the exports", self._drop_exports)
            self.notice.say("Quitting once all is written.", *answers[: 1 + self.exporter.queue.busy], closable=False)
            return False
        self._quitting = False
        if error := self.documents.autosave.error:
            answers = ("Save as…", self.documents.save_as), ("Quit anyway", self.quit_anyway)
            self.notice.say(f"Your work is not saved. {error}", *answers)
        return error is None

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self._may_lose_work or self._may_quit()):
            event.ignore()
            return
        self._quitting = False
        self.documents.reading.close(seconds=0)
        for queue in self._writing:
            queue.close(seconds=5)
        if self.presenting:
            self.toggle_presenting()
        QSettings().setValue("layout/window", self.saveGeometry())
        QSettings().sync()
        self.documents.autosave.close()
        self.session.close()
