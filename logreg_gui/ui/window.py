"""The main window: it places the cards, and joins them to the session."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QMargins, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QMainWindow

from logreg_gui.limits import InputError
from logreg_gui.scene import files
from logreg_gui.scene.lesson import Lesson
from logreg_gui.scene.scene import Scene
from logreg_gui.ui import actions, faults
from logreg_gui.ui.controls.sidebar import Sidebar, Strip
from logreg_gui.ui.course import Course, shipped_lessons
from logreg_gui.ui.documents import Documents
from logreg_gui.ui.exporting import Exporter
from logreg_gui.ui.focus import tab_stops
from logreg_gui.ui.lesson_editor import LessonEditor
from logreg_gui.ui.notice import Chores, Notice
from logreg_gui.ui.panels.slide import SlideCard
from logreg_gui.ui.panels.stage import GAP, Stage
from logreg_gui.ui.panels.timeline_bar import TimelineBar
from logreg_gui.ui.session import Session
from logreg_gui.ui.theme import THEMES
from logreg_gui.ui.widgets import box, holder

HINT = "Click the big plot to add a point, or drag one, and watch the fit follow."


class Window(QMainWindow):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.session = session = Session(scene, self)
        self.presenting, self._may_lose_work = False, False
        self.choose_theme(str(QSettings().value("theme", "system")))
        self.course, self.notice = Course(session), Notice(self)
        self.chores = Chores(self.notice, session.pacer, self.report)
        self.documents = Documents(session, self.course, self.notice, self.chores)
        self.exporter = Exporter(session, self.notice, self.chores)
        self.sidebar = Sidebar(
            session, self.documents.ask_open, self.documents.choose_columns, lambda: actions.race(session)
        )
        self.slide, self.stage = SlideCard(session, self.course), Stage(session)
        self.strip, self.timeline = Strip(session), TimelineBar(session, self.toggle_presenting)
        self._lay_out()
        self.commands = actions.commands(self)
        self.menu_actions = actions.install(self)
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocus()
        self._document = session.history.document
        session.scene_changed.connect(self._entitle)
        session.frame.connect(self._entitle)
        session.refused.connect(lambda text: self.notice.say(text, seconds=8))
        session.failed.connect(self.report)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def _lay_out(self) -> None:
        stage = box(self.slide, self.stage, down=True, spacing=GAP)
        stage.setStretch(1, 1)
        whole = box(box(self.sidebar, stage, spacing=GAP), self.strip, self.timeline, down=True, spacing=GAP)
        whole.setStretch(0, 1)
        whole.setContentsMargins(GAP + 1, GAP, GAP + 1, GAP)
        self.setCentralWidget(holder(whole))
        self.strip.hide()
        room = self.screen().availableSize()
        self.resize(room.shrunkBy(QMargins(10, 30, 10, 10)).boundedTo(QSize(1500, 860)))  # the frame needs room too
        if isinstance(geometry := QSettings().value("layout/window"), QByteArray):
            self.restoreGeometry(geometry)

    def _entitle(self) -> None:
        lesson, path, document = self.course.lesson, self.documents.path, self.session.history.document
        name = lesson.title if lesson else path.name if path else self.session.scene.data.title
        self.setWindowTitle(f"{name} – logreg-gui")
        hint_taken = self.notice.text.text() == HINT and self.session.history.past
        if document is not self._document or hint_taken:  # then the message is out of date
            self._document = document
            self.notice.dismiss()

    def greet(self, remark: str = "", play: bool = False) -> None:
        """Say what the user should know first, and play the opening run once unless they have begun to work."""
        self._entitle()
        if remark:
            self.notice.say(remark, *[("Columns…", self.documents.choose_columns)] * (not play), seconds=20)
        elif not self.documents.offer_recovery() and play and not QSettings().value("greeted"):
            QSettings().setValue("greeted", 1)
            self.notice.say(HINT, ("Take the tour", lambda: self.open_lesson(shipped_lessons()[0])), seconds=20)
        if play:
            QTimer.singleShot(900, self, self.session.play_once)

    def report(self, error: BaseException) -> None:
        text = str(error) if isinstance(error, InputError) else faults.log_fault(error)
        if text != self.notice.text.text() or self.notice.isHidden():  # a fault in painting would otherwise loop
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
        self.notice.dismiss()
        if self.presenting:
            self._usual_state = self.windowState()
        for widget in self.sidebar, self.menuBar():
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

    def open_lesson(self, path: Path) -> None:
        self.chores.run("Opening the lesson", lambda progress: files.load(path), self.course.begin)

    def edit_lesson(self, add: bool = False) -> None:
        if add:
            self.course.add_slide()
        editor = self.findChild(LessonEditor) or LessonEditor(
            self, self.session, self.course, self.documents.ask_save_lesson
        )
        editor.show()
        editor.raise_()
        editor.entries["title"].setFocus()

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
        plots = stage.boundary.plot, self.notice, stage.boundary, self.slide
        stops = tab_stops((*plots, self.sidebar, stage.surface, stage.tabs, self.strip, self.timeline))
        now = next((k for k, widget in enumerate(stops) if widget is self.focusWidget()), -forward)
        (widget := stops[(now + (1 if forward else -1)) % len(stops)]).setFocus(Qt.FocusReason.TabFocusReason)
        if self.sidebar.isAncestorOf(widget):
            self.sidebar.ensureWidgetVisible(widget)
        return True

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.notice.place()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.documents.open(Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile()))

    def quit_anyway(self) -> None:
        self._may_lose_work = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.chores.close()
        if (error := self.documents.autosave.flush()) and not self._may_lose_work:
            self.notice.say(
                f"Your work is not saved. {error}",
                ("Save as…", self.documents.ask_save),
                ("Quit anyway", self.quit_anyway),
            )
            event.ignore()
            return
        if self.presenting:
            self.toggle_presenting()
        QSettings().setValue("layout/window", self.saveGeometry())
        QSettings().sync()
        self.documents.autosave.close()
        self.session.close()
