"""The teacher's own screen: what the class sees, the notes, the next slide and a clock."""

from collections.abc import Callable
from time import monotonic

from PySide6.QtCore import QLocale, QRect, Qt, QTime, QTimer
from PySide6.QtGui import QGuiApplication, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from logreg_gui.scene.lesson import Slide
from logreg_gui.ui.export.slides import THUMBNAIL_PAGE, thumbnail
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.tasks import Task, TaskQueue
from logreg_gui.ui.teaching.player import LessonPlayer
from logreg_gui.ui.teaching.slide_card import MOST_TEXT, MOST_TITLE, Navigation
from logreg_gui.ui.widgets.basic import Button, box, holder, label, shortened
from logreg_gui.ui.widgets.prose import ProseLabel

COPY_EVERY = 700  # milliseconds
MOST_NEXT = 400  # letters


class Still(QWidget):
    """A picture, as large as fits."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.picture = QPixmap()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def display(self, picture: QPixmap) -> None:
        self.picture = picture
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture.isNull():
            return
        place = QRect(
            self.rect().topLeft(), self.picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(place, self.picture)
            painter.drawRect(place.adjusted(0, 0, -1, -1))


def _scrolling(*parts: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    area.setWidget(holder(box(*parts, None, down=True, spacing=10)))
    return area


class SpeakerView(QWidget):
    def __init__(self, window: QWidget, session: Session, player: LessonPlayer, swap: Callable[[], None]) -> None:
        super().__init__()
        self._session, self._player, self._began = session, player, monotonic()
        self._window, self._is_stale = window, True
        self._drawn: Slide | None = None
        self.queue = TaskQueue(self, session.pacer)
        self.setWindowTitle("Speaker's view")
        self.setObjectName("top")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocus()  # a button would keep a clicker's arrows for itself
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.clock, self.elapsed = label(kind="headline"), label(kind="headline")
        self.copy, self.notes, self.answer = (
            Still("What the class sees"),
            ProseLabel(kind="prose"),
            ProseLabel(kind="answer"),
        )
        self.next_title, self.next_text = ProseLabel(kind="title"), ProseLabel()
        self.next_plot, self.navigation = Still("The next slide's plots"), Navigation(session, player)
        restart = Button("Restart the timer", "Restart the timer", self._restart, "timer-refresh-outline")
        swapping = Button("Swap screens", "Show the slides on this screen (W)", swap)
        top = box(self.navigation, None, self.elapsed, restart, label("    "), self.clock, None, swapping)
        left = box(label("The class sees", "muted"), self.copy, label("Notes", "muted"), down=True)
        left.addWidget(_scrolling(self.answer, self.notes), 1)
        left.setStretch(1, 1)
        right = box(label("Next", "muted"), self.next_plot, _scrolling(self.next_title, self.next_text), down=True)
        right.setStretch(1, 3)
        right.setStretch(2, 4)
        columns = box(left, right, spacing=30)
        columns.setStretch(0, 3)
        columns.setStretch(1, 2)
        layout = box(top, columns, down=True, spacing=10)
        layout.setContentsMargins(20, 10, 20, 16)
        self.setLayout(layout)
        self._timer = QTimer(self, interval=COPY_EVERY)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        player.moved.connect(self._show)
        session.theme_changed.connect(self._show)
        session.redrawn.connect(self.outdate)
        self._show()
        self._tick()

    @property
    def _next(self) -> Slide | None:
        slides = self._player.lesson.slides if self._player.lesson else ()
        return next(iter(slides[self._player.index + 1 :]), None)

    def outdate(self) -> None:
        self._is_stale = True

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show()

    def _show(self) -> None:
        slide, following = self._player.slide, self._next
        if slide is None:
            return
        theme = self._session.theme.enlarged(round(max(min(self.height() / 560, self.width() / 900), 1), 1))
        if theme.stylesheet() != self.styleSheet():
            self.setStyleSheet(theme.stylesheet())
        self.navigation.refresh()
        self.notes.setText(shortened(slide.notes, MOST_TEXT) or "This slide has no notes.")
        self.answer.setText(shortened(f"To be revealed: {slide.answer}", MOST_TEXT))
        self.answer.setVisible(self._session.concealed and bool(slide.answer))
        self.next_title.setText(shortened(following.title, MOST_TITLE) if following else "This is the last slide.")
        self.next_text.setText(shortened(f"{following.text}\n{following.question}", MOST_NEXT) if following else "")
        if following is not self._drawn:
            self._drawn = None
            self.queue.cancel()
            self.next_plot.display(QPixmap())
        QTimer.singleShot(150, self, self._tick)

    def _draw_next(self, slide: Slide) -> Task:
        image = yield from thumbnail(slide, self._session, THUMBNAIL_PAGE)
        self.next_plot.display(QPixmap.fromImage(image))

    def _restart(self) -> None:
        self._began = monotonic()
        self._tick()

    def _tick(self) -> None:
        minutes, seconds = divmod(int(monotonic() - self._began), 60)
        self.elapsed.setText(f"{minutes}:{seconds:02d} gone")
        self.clock.setText(self.locale().toString(QTime.currentTime(), QLocale.FormatType.ShortFormat))
        if self._session.timeline.playing or QGuiApplication.mouseButtons() or not self._session.feed.settled:
            return  # the class would notice the frame that a picture costs
        following = self._next
        if following and not following.text_only and self._drawn is None:
            self._drawn = following
            self.queue.add("Drawing the next slide", self._draw_next(following))
        if self._is_stale:
            self._is_stale = False
            self.copy.display(self._window.grab())
