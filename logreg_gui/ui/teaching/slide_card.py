"""A lesson's words, above the plots."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSizePolicy

from logreg_gui.ui.pictures.catalogue import draw
from logreg_gui.ui.plotting.plot import Plot
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.teaching.player import LessonPlayer
from logreg_gui.ui.widgets.basic import Button, Card, box, explain, holder, label, shortened
from logreg_gui.ui.widgets.formula import Formula

MOST_HEIGHT, SCROLLING_HEIGHT = 1 / 3, 1 / 4  # of the window
MOST_TITLE, MOST_TEXT = 110, 10_000  # letters


class Words(QScrollArea):
    """As tall as its content, until that would take the plots' room. Then it scrolls."""

    def __init__(self, content: QLayout) -> None:
        super().__init__(widgetResizable=True)
        self._content = content
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setWidget(holder(content))

    def fit(self) -> None:
        content, room = self._content, self.window().height()
        wanted = content.heightForWidth(self.width()) if content.hasHeightForWidth() else content.sizeHint().height()
        self.setFixedHeight(max(wanted, 0) if wanted <= MOST_HEIGHT * room else round(SCROLLING_HEIGHT * room))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self.fit()
        return super().eventFilter(watched, event)


class SlideCard(Card):
    def __init__(self, session: Session, player: LessonPlayer) -> None:
        super().__init__(session)
        self._player, self._index = player, 0
        self.title, self.text, self.question = (
            label(kind="headline", wrap=True),
            label(kind="prose", wrap=True),
            label(kind="question", wrap=True),
        )
        self._count, self._formula, self._figure = label(kind="muted"), Formula(), Plot("Figure")
        self._next = Button(
            "Next", "Reveal the answer, or go to the next slide (Page Down)", player.forward, "chevron-right"
        )
        self._next.setObjectName("primary")
        header = box(
            self.title,
            self._count,
            Button("Reset slide", "Bring this slide back as it was (R)", player.reset, "restore"),
            Button("Previous", "The previous slide (Page Up)", player.back, "chevron-left"),
            self._next,
            Button("Leave the lesson", "Leave the lesson, and return to your own work", player.leave, "close"),
        )
        header.setStretch(0, 1)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        body = box(box(self.text, self.question, down=True), self._formula, self._figure, spacing=18)
        body.setStretch(0, 1)
        self.column.setContentsMargins(14, 7, 10, 9)
        self.column.addLayout(header)
        self.words = Words(body)
        self.column.addWidget(self.words)
        self._figure.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._figure.resized.connect(self._draw_figure)
        player.moved.connect(self._show)
        session.theme_changed.connect(self._show)
        self.hide()

    def _show(self) -> None:
        player, slide, theme = self._player, self._player.slide, self.session.theme
        self.setVisible(slide is not None)
        if slide is None or player.lesson is None:
            return
        asking = self.session.concealed
        title = " ".join((slide.title or player.lesson.title).split())
        self.title.setText(shortened(title, MOST_TITLE))
        explain(self.title, title)
        self._count.setText(f"{player.index + 1} of {len(player.lesson.slides)}")
        self.text.setText(shortened(slide.text, MOST_TEXT))
        self.question.setText(shortened(slide.question if asking else f"{slide.question}  {slide.answer}", MOST_TEXT))
        self.question.setVisible(bool(slide.question))
        self._next.setEnabled(asking or player.index + 1 < len(player.lesson.slides))
        self._formula.display(slide.formula, theme)
        self._formula.setMaximumWidth(max(self.window().width() * 2 // 5, 100))
        self._formula.setVisible(bool(slide.formula))
        self._figure.setFixedSize(theme.px(360), theme.px(160))
        self._figure.setVisible(bool(slide.figure))
        self._draw_figure()
        self.words.fit()
        if player.index != self._index:  # revealing an answer keeps the place
            self._index = player.index
            self.words.verticalScrollBar().setValue(0)

    def _draw_figure(self) -> None:
        if (slide := self._player.slide) and slide.figure:
            draw(self._figure, slide.figure, ViewState(slide.scene, None, self.session.theme))
