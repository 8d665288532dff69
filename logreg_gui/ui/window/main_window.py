"""The main window: it places the cards, and joins them to the session."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QMargins, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenuBar, QSizePolicy

from logreg_gui.limits import InputError
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.controls.sidebar import Sidebar
from logreg_gui.ui.documents.importer import Importer
from logreg_gui.ui.documents.manager import Documents, show_in_title
from logreg_gui.ui.export.exporter import Exporter
from logreg_gui.ui.panels.timeline_bar import TimelineBar
from logreg_gui.ui.stage.presenter import Presenter
from logreg_gui.ui.stage.stage import Stage
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.teaching.player import LessonPlayer, shipped_lessons
from logreg_gui.ui.widgets.basic import box, holder
from logreg_gui.ui.widgets.notice import Notice, ProgressNotice
from logreg_gui.ui.window import commands, faults, menus
from logreg_gui.ui.window.appearance import Appearance
from logreg_gui.ui.window.focus import tab_stops
from logreg_gui.ui.window.keys import Keys
from logreg_gui.ui.window.lesson_commands import lesson_commands
from logreg_gui.ui.window.plot_area import GAP
from logreg_gui.ui.window.quitting import Quitting
from logreg_gui.ui.window.stage_commands import stage_commands

MARGINS = QMargins(GAP + 1, GAP, GAP + 1, GAP)
HINT = "Click the big plot to add a point, or drag one, and watch the fit follow."


class Window(QMainWindow):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.session = session = Session(scene, self)
        self.appearance = Appearance(self, session)
        self.player, self.notice, self.offer, self.menus = LessonPlayer(session), Notice(), Notice(), QMenuBar()
        self.documents = Documents(session, self.player, self.notice)
        self.importer, self.exporter = Importer(session, self.documents, self.notice), Exporter(session, self.notice)
        self.quitting = Quitting(self, self.documents, self.exporter.queue, self.notice)
        queues = self.documents.reading, self.documents.saving, self.exporter.queue
        self.progress = [ProgressNotice(queue) for queue in queues]
        self.sidebar = Sidebar(session, self.importer.ask_open, self.importer.choose_columns, session.race)
        self.stage = Stage(session, self.player)
        self.slide, self.plot_area = self.stage.slide, self.stage.plots
        self.timeline = TimelineBar(session, self.appearance.toggle_presenting)
        self._lay_out()
        self.presenter = Presenter(self, session, self.player, self.appearance, self.stage)
        self.commands = [
            *commands.file_commands(self, self.documents, self.importer, self.exporter),
            *commands.edit_commands(self, session, self.player),
            *commands.view_commands(session, self.appearance, self.plot_area),
            *stage_commands(session, self.appearance, self.presenter),
            *commands.run_commands(session),
            *lesson_commands(self, session, self.player, self.documents, self.exporter, self.appearance),
            *commands.help_commands(self, session, lambda: menus.show_shortcuts(self, self.commands)),
        ]
        self.menu_actions = menus.install(self.menus, self.commands, self.player, self.importer.open)
        keys = Keys(self.commands, self)
        self.installEventFilter(keys)
        self.presenter.screens.speaker_opened.connect(lambda speaker: speaker.installEventFilter(keys))
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocus()
        self._document = self.documents.current
        self._show_title()
        self.documents.changed.connect(self._show_title)
        for queue in *queues, self.documents.autosave.queue:
            queue.failed.connect(self.report)
        session.refused.connect(lambda text: self.notice.say(text, seconds=8))
        session.feed.failed.connect(self.report)
        self.appearance.presenting_changed.connect(self._present)
        self.stage.arranged.connect(lambda: self.timeline.setVisible(self.stage.shows_timeline))

    def _lay_out(self) -> None:
        self._whole = whole = box(box(self.sidebar, self.stage, spacing=GAP), self.timeline, down=True, spacing=GAP)
        whole.setStretch(0, 1)
        whole.setContentsMargins(MARGINS)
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
        room = self.screen().availableSize()
        self.resize(room.shrunkBy(QMargins(10, 30, 10, 10)).boundedTo(QSize(1500, 860)))  # the frame needs room too
        if isinstance(geometry := QSettings().value("layout/window"), QByteArray):
            self.restoreGeometry(geometry)

    def _show_title(self) -> None:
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
        if text != self.notice.said:  # a fault in painting would otherwise loop
            self.notice.say(text)

    def _present(self, presenting: bool) -> None:
        self.notice.hide()
        self.offer.hide()
        for widget in self.sidebar, self.menus:
            widget.setVisible(not presenting)
        self._whole.setContentsMargins(QMargins() if presenting else MARGINS)

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return super().event(event)
        with self.session.pacer.painting():
            return super().event(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        plot_area = self.plot_area
        plots = plot_area.boundary.plot, self._top, plot_area.boundary, self.slide, plot_area.code
        stops = tab_stops(
            (*plots, self.sidebar, plot_area.surface, plot_area.tabs, self.stage, self.timeline, self.presenter.bar)
        )
        now = next((k for k, widget in enumerate(stops) if widget is self.focusWidget()), -forward)
        (widget := stops[(now + (1 if forward else -1)) % len(stops)]).setFocus(Qt.FocusReason.TabFocusReason)
        if self.sidebar.isAncestorOf(widget):
            self.sidebar.ensureWidgetVisible(widget)
        return True

    def open_file(self, path: Path) -> None:
        """Take a file from the desktop."""
        self.importer.open(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_file(Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.quitting.allowed():
            event.ignore()
            return
        self.appearance.stop_presenting()
        QSettings().setValue("layout/window", self.saveGeometry())
        QSettings().sync()
        self.session.close()
