"""The editor's list of slides, each with a thumbnail."""

from PySide6.QtCore import QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QApplication, QListWidget

from logreg_gui.scene.lesson import Slide
from logreg_gui.ui.export.slides import thumbnail
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.tasks import Task, TaskQueue
from logreg_gui.ui.widgets.basic import explain, shortened

THUMBNAIL = QSize(96, 54)
REDRAW_AFTER = 350  # milliseconds without a change


class SlideList(QListWidget):
    """It only reports what the user asks for. Thumbnails are drawn for the rows in view, one at a time."""

    chosen = Signal(int)
    dragged = Signal(int, int)  # from, to
    deleted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setIconSize(THUMBNAIL)
        self.setWordWrap(True)
        self.setMinimumHeight(90)
        self._session = session
        self._slides: tuple[Slide, ...] = ()
        self._icons: list[tuple[object, QIcon]] = []  # by what they show
        self._pressed: tuple[int, QPoint] | None = None
        self._gap: int | None = None  # where the dragged slide would go
        self.queue = TaskQueue(self, session.pacer)
        self._timer = QTimer(self, singleShot=True, interval=REDRAW_AFTER)
        self._timer.timeout.connect(self._draw_next)
        self.queue.failed.connect(session.feed.failed)
        self.queue.emptied.connect(self._draw_next)
        self.verticalScrollBar().valueChanged.connect(lambda: self._timer.start())
        self.verticalScrollBar().rangeChanged.connect(lambda: self._timer.start())
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        explain(self, "Slides", "Click a slide to edit it, and drag it to reorder. Ctrl+↑ and Ctrl+↓ also move it")

    def _subject(self, slide: Slide) -> object:
        view = slide.scene, slide.iteration, slide.model_camera, slide.surface_camera
        return self._session.theme.enlarged(1), slide.text_only or view

    def _icon(self, slide: Slide) -> QIcon | None:
        subject = self._subject(slide)
        return next((icon for shown, icon in self._icons if shown == subject), None)

    def display(self, slides: tuple[Slide, ...], current: int) -> None:
        before, self._slides = self._slides, slides
        while self.count() > len(slides):
            self.takeItem(self.count() - 1)
        self.addItems([""] * (len(slides) - self.count()))
        for row, slide in enumerate(slides):
            if row >= len(before) or slide is not before[row]:
                item, icon = self.item(row), self._icon(slide)
                item.setSizeHint(QSize(0, THUMBNAIL.height() + 4))
                item.setText(f"{row + 1}. {shortened(' '.join(slide.title.split()), 60) or 'Untitled'}")
                if icon or row != current or len(before) != len(slides):  # the edited slide keeps its last picture
                    item.setIcon(icon or self._framed(QPixmap()))
        if current != self.currentRow():
            self.setCurrentRow(current)
        self._timer.start()

    def _framed(self, picture: QPixmap) -> QIcon:
        pixmap, theme = QPixmap(THUMBNAIL * 2), self._session.theme
        pixmap.fill(QColor(theme.card))
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(pixmap.rect(), picture)
            painter.setPen(QPen(QColor(theme.border), 3))
            painter.drawRect(pixmap.rect())
        icon = QIcon(pixmap)
        icon.addPixmap(pixmap, QIcon.Mode.Selected)  # or Qt tints it
        return icon

    def _draw_next(self) -> None:
        if self.queue.busy or self._timer.isActive() or not self.isVisible():
            return
        if not self._session.feed.settled:  # the window's own plots come first
            self._timer.start()
            return
        for row, slide in enumerate(self._slides):
            if self.visualItemRect(self.item(row)).intersects(self.viewport().rect()):
                icon = self._icon(slide)
                if icon is None:
                    self.queue.add("Drawing a thumbnail", self._draw(slide))
                    return
                self.item(row).setIcon(icon)

    def _draw(self, slide: Slide) -> Task:
        subject, picture = self._subject(slide), QPixmap()
        try:
            picture = QPixmap.fromImage((yield from thumbnail(slide, self._session, THUMBNAIL * 2)))
        finally:  # a slide that cannot be drawn is not tried again
            in_use = list(map(self._subject, self._slides))
            self._icons = [*(each for each in self._icons if each[0] in in_use), (subject, self._framed(picture))]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        row = self.indexAt(event.position().toPoint()).row()
        if row >= 0 and event.button() == Qt.MouseButton.LeftButton:
            self._pressed = row, event.position().toPoint()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = event.position().toPoint()
        if self._pressed and (place - self._pressed[1]).manhattanLength() >= QApplication.startDragDistance():
            beyond = place.y() - min(max(place.y(), 0), self.viewport().height())
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + beyond // 2)
            self._gap = sum(self.visualItemRect(self.item(k)).center().y() < place.y() for k in range(self.count()))
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, gap, self._pressed, self._gap = self._pressed, self._gap, None, None
        self.viewport().update()
        if pressed is None or pressed[0] >= self.count():
            return
        row = pressed[0]
        if gap is None or gap in (row, row + 1):
            self.chosen.emit(row)
        else:
            self.dragged.emit(row, gap - (gap > row))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._gap is not None and self.count():
            first = self.visualItemRect(self.item(0))
            height = max(first.top() + self._gap * first.height(), 1)
            with QPainter(self.viewport()) as painter:
                painter.setPen(QPen(QColor(self._session.theme.accent), 3))
                painter.drawLine(0, height, self.width(), height)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, step = self.currentRow(), {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.count():
            self.deleted.emit()
        elif step is None:
            event.ignore()
        elif not 0 <= row + step < self.count():
            return
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.dragged.emit(row, row + step)
        else:
            self.chosen.emit(row + step)
