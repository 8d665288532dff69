"""A lesson's words, above the plots or beside them."""

from typing import Literal

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QBoxLayout, QFrame, QMenu, QScrollArea, QSizePolicy

from logreg_gui.ui.pictures.catalogue import draw
from logreg_gui.ui.plotting.plot import Plot
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.teaching.goal_status import GoalStatus
from logreg_gui.ui.teaching.player import LessonPlayer
from logreg_gui.ui.widgets.basic import Button, Card, box, explain, holder, literal, shortened
from logreg_gui.ui.widgets.formula import Formula
from logreg_gui.ui.widgets.prose import ProseLabel

MOST_TITLE, MOST_TEXT = 160, 10_000  # letters
SHRINKS, LAST_SHRINKS = (1.0, 0.93, 0.86), (0.86, 0.79, 0.72)
ALONE = 1.25  # words that have the screen to themselves are so much larger
Place = Literal["above", "beside", "alone"]


class Navigation(Card):
    """The buttons that go through a lesson."""

    def __init__(self, session: Session, player: LessonPlayer) -> None:
        super().__init__(session)
        self._player = player
        self.setObjectName("")
        self.count = Button("Go to slide", "Go to a slide (J)", self.offer_slides)
        tip = "Reveal the answer, or go to the next slide (Page Down)"
        self._next = Button("Next", tip, player.forward, "chevron-right")
        self._next.setObjectName("primary")
        self.row = box(
            self.count,
            Button("Reset slide", "Bring this slide back as it was (R)", player.reset, "restore"),
            Button("Previous", "The previous slide (Page Up)", player.back, "chevron-left"),
            self._next,
        )
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.addLayout(self.row)
        player.moved.connect(self.refresh)
        self.hide()

    def refresh(self) -> None:
        lesson, index = self._player.lesson, self._player.index
        self.setVisible(lesson is not None)
        if lesson:
            self.count.setText(f"{index + 1} of {len(lesson.slides)}")
            self._next.setEnabled(self.session.concealed or index + 1 < len(lesson.slides))

    def offer_slides(self) -> None:
        if self._player.lesson is None:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        for index, slide in enumerate(self._player.lesson.slides):
            action = menu.addAction(literal(shortened(f"{index + 1}. {slide.title}", 60)))
            action.setData(index)
        menu.triggered.connect(lambda action: self._player.go_to(action.data()))
        menu.popup(self.count.mapToGlobal(QPoint(0, self.count.height())))
        menu.setActiveAction(menu.actions()[self._player.index])


class SlideCard(Card):
    """Its owner calls `fit` whenever the slide, the theme or the room has changed."""

    def __init__(self, session: Session, player: LessonPlayer) -> None:
        super().__init__(session)
        self._player, self._moment = player, (0, False)
        self.title, self.text = ProseLabel(kind="headline"), ProseLabel(kind="prose")
        self.question, self.answer = ProseLabel(kind="question"), ProseLabel(kind="answer")
        self.question.setFrameShape(QFrame.Shape.StyledPanel)
        self._formula, self._figure = Formula(), Plot("Figure")
        self.goals = GoalStatus(session, player)
        self.navigation = Navigation(session, player)
        leave = Button("Leave the lesson", "Leave the lesson, and return to your own work", player.leave, "close")
        self.navigation.row.addWidget(leave)
        self._buttons = holder(box(self.navigation))
        self._buttons.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._aside = box(self._formula, self._figure, spacing=18)
        self._asides = holder(self._aside)
        self._head, self._upper = box(self.title, self._buttons), box(self.text, down=True)
        self._beside_text = box(self._upper, self._asides, spacing=18)
        self._content = box(
            None, self._head, self._beside_text, self.question, self.answer, self.goals, None, down=True
        )
        self._content.setStretch(self._content.count() - 1, 3)
        self.words = QScrollArea(widgetResizable=True)
        self.words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.words.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._page = holder(self._content)
        self.words.setWidget(self._page)
        self.column.addWidget(self.words)
        self._figure.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._figure.resized.connect(self._draw_figure)
        self.hide()

    def fit(self, place: Place, width: int, height: int, most_height: int) -> int:
        """Show the slide, and return the height that the card wants.

        The type shrinks a little to stay within `height`, and more to stay within `most_height`. Then it scrolls.
        """
        theme = self.session.theme
        self._write(place)
        self._arrange(place)
        self._buttons.setHidden(theme.presenting)
        sides = theme.px(70 if place == "alone" else 10) if theme.presenting else 12
        self.column.setContentsMargins(
            sides, theme.px(3) if theme.presenting else 7, sides, 2 if theme.presenting else 8
        )
        margins = self.column.contentsMargins()
        width -= 2 * sides + 2
        tries = [*((shrink, height) for shrink in SHRINKS), *((shrink, most_height) for shrink in LAST_SHRINKS)]
        for shrink, limit in tries if theme.presenting else [(1.0, most_height)]:
            self._set_type(shrink * (ALONE if place == "alone" else 1), width, place)
            wanted = self._content.totalHeightForWidth(width) + margins.top() + margins.bottom() + 2
            if wanted <= limit:
                break
        self._draw_figure()
        moment = self._player.index, self.session.concealed
        if moment != self._moment:
            is_revealed, self._moment = moment[0] == self._moment[0] and not moment[1], moment
            QTimer.singleShot(0, self, self._show_answer if is_revealed else self._show_title)  # once it is laid out
        return min(wanted, most_height)

    def _show_title(self) -> None:
        self.words.verticalScrollBar().setValue(0)

    def _show_answer(self) -> None:
        self.words.ensureWidgetVisible(self.answer, 0, 0)

    def _write(self, place: Place) -> None:
        lesson, slide, asking = self._player.lesson, self._player.slide, self.session.concealed
        assert lesson and slide
        title = " ".join((slide.title or lesson.title).split())
        self.title.setText(shortened(title, MOST_TITLE))
        explain(self.title, title)
        for label, text in (self.text, slide.text), (self.question, slide.question), (self.answer, slide.answer):
            label.setText(shortened(text, MOST_TEXT))
            policy = label.sizePolicy()
            # The answer's room is kept, so that nothing moves when it is revealed.
            policy.setRetainSizeWhenHidden(bool(text) and place != "beside")
            label.setSizePolicy(policy)
            label.setVisible(bool(text) and not (label is self.answer and asking))
        self._formula.setVisible(bool(slide.formula))
        self._figure.setVisible(bool(slide.figure))
        self._asides.setVisible(bool(slide.formula or slide.figure))

    def _arrange(self, place: Place) -> None:
        """The formula and the figure stand to the right of wide words, and otherwise under the text."""
        theme, above = self.session.theme, place == "above"
        direction = QBoxLayout.Direction.LeftToRight if above else QBoxLayout.Direction.TopToBottom
        self._aside.setDirection(direction)
        self._beside_text.setDirection(direction)
        self._beside_text.setStretch(0, above)
        # On the stage there are no buttons beside the title, and the formula can use that height.
        (self._upper if theme.presenting else self._head).insertWidget(0, self.title, not theme.presenting)
        spacing = theme.px({"above": 1 if theme.presenting else 3, "beside": 8, "alone": 14}[place])
        self._content.setSpacing(spacing)
        self._upper.setSpacing(spacing)
        self._beside_text.setSpacing(18 if above else spacing)
        self._content.setStretch(0, 2 if place == "alone" and theme.presenting else 0)

    def _set_type(self, size: float, width: int, place: Place) -> None:
        slide, theme = self._player.slide, self.session.theme
        assert slide is not None
        style = theme.slide_stylesheet(size)
        if style != self._page.styleSheet():
            self._page.setStyleSheet(style)
        self._formula.display(slide.formula, theme.enlarged(theme.body * size / 16))
        self._formula.setMaximumWidth(max(width // 3 if place == "above" else width, 100))
        self._figure.setFixedSize(min(theme.px(300 * size), width), theme.px(150 * size))
        self._asides.updateGeometry()
        for layout in self._aside, self._head, self._upper, self._beside_text, self._content:
            layout.invalidate()

    def _draw_figure(self) -> None:
        if (slide := self._player.slide) and slide.figure:
            draw(self._figure, slide.figure, ViewState(slide.scene, None, self.session.theme))
