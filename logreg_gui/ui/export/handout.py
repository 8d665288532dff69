"""A lesson as a PDF: each slide's words, then its plots. Speaker notes are never printed."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from PySide6.QtCore import QBuffer, QLocale, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPageSize, QPainter, QPdfWriter

from logreg_gui.analysis.goals import wording
from logreg_gui.export.style import Size, Style
from logreg_gui.runtime.scheduler import Scheduler
from logreg_gui.scene.improvising import is_pin_beside
from logreg_gui.scene.lesson import Lesson, Slide
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.export.figures import Figure, pdf_writer
from logreg_gui.ui.export.slides import grid, plots_of, state_of
from logreg_gui.ui.plotting.style import printable
from logreg_gui.ui.state.tasks import Steps
from logreg_gui.ui.theme import THEMES
from logreg_gui.ui.widgets.formula import MOST_LINES
from logreg_gui.ui.widgets.prose import Piece, Prose, pieces

# Lengths are in pixels of 1/96 inch.
MARGIN, GAP, BETWEEN_SLIDES, ROOM_TO_ANSWER = 62, 6, 24, 40
ROW_OF_PLOTS, ABOVE_TABLE = 320, 215
ROW_OF_TABLE, MOST_TABLE = 15, 400
MOST_FIGURE = 760
TABLE = "coefficient table"  # it gets a row to itself
PLOT_FONT = 7.5  # points
THEME = replace(THEMES["light"], in_handout=True)


@dataclass(frozen=True)
class Paragraph:
    prose: Prose
    space_below: float = GAP


def _font(pixels: int, bold: bool = False) -> QFont:
    font = THEME.font(pixels, bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # paper has no pixels to fit letters to
    return font


def _paragraphs(slide: Slide, number: int, answers: bool) -> Iterator[Paragraph]:
    body = _font(13)
    yield Paragraph(Prose(f"{number}. {' '.join(slide.title.split())}", _font(16, bold=True), THEME.ink))
    if slide.text.strip():
        yield Paragraph(Prose(slide.text.strip(), body, THEME.ink))
    lines = list(filter(None, map(str.strip, slide.formula.splitlines())))[:MOST_LINES]
    if lines:
        formulas = [piece for line in lines for piece in (Piece("\n"), Piece(line, line, inline=False))][1:]
        yield Paragraph(Prose(formulas, body, THEME.ink, Qt.AlignmentFlag.AlignHCenter))
    for spec in slide.scene.solvers:
        if spec.code and not slide.text_only:
            fixed = _font(12)
            fixed.setFamily(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family())
            yield Paragraph(Prose([Piece((spec.draft or spec.code.text).rstrip().expandtabs(4))], fixed, THEME.ink))
    if slide.goals:
        yield Paragraph(Prose([Piece(f"Goals: {'; '.join(map(wording, slide.goals))}.")], body, THEME.ink))
    if slide.asks:
        question = Prose([Piece("Question: "), *pieces(slide.question.strip())], _font(13, bold=True), THEME.ink)
        yield Paragraph(question, GAP if answers else ROOM_TO_ANSWER)
    if answers and slide.answer.strip():
        yield Paragraph(Prose([Piece("Answer: "), *pieces(slide.answer.strip())], body, THEME.warning))


class Pages:
    """Fills pages from top to bottom, and numbers them."""

    def __init__(self, pdf: QPdfWriter, painter: QPainter, footer: str) -> None:
        self._pdf, self.painter, self._footer, self._number = pdf, painter, footer, 1
        self.room = QRectF(MARGIN, MARGIN, pdf.width() - 2 * MARGIN, pdf.height() - 2 * MARGIN)
        self.top = self.room.top()
        self._write_footer()

    def _write_footer(self) -> None:
        font, place = _font(10), QRectF(self.room.left(), self.room.bottom() + 16, self.room.width(), 20)
        self.painter.setFont(font)
        self.painter.setPen(QColor(THEME.muted))
        footer = QFontMetricsF(font).elidedText(self._footer, Qt.TextElideMode.ElideRight, place.width() - 50)
        self.painter.drawText(place, Qt.AlignmentFlag.AlignLeft, footer)
        self.painter.drawText(place, Qt.AlignmentFlag.AlignRight, str(self._number))

    def make_room(self, height: float) -> None:
        if self.top + height > self.room.bottom() and self.top > self.room.top():
            self._pdf.newPage()
            self.top, self._number = self.room.top(), self._number + 1
            self._write_footer()

    def height_of(self, paragraph: Paragraph) -> float:
        return paragraph.prose.height_at(self.room.width()) + paragraph.space_below

    def write(self, paragraph: Paragraph) -> Iterator[None]:
        """Break the paragraph between lines where it does not fit, and yield after each page of it."""
        prose, done = paragraph.prose, 0.0
        bottoms = prose.line_bottoms(self.room.width())
        while bottoms:
            self.make_room(bottoms[0] - done)
            fitting = [bottom for bottom in bottoms if self.top + bottom - done <= self.room.bottom()] or bottoms[:1]
            part = QRectF(0, done, self.room.width(), fitting[-1] - done)
            prose.paint(self.painter, QPointF(self.room.left(), self.top - done), self.room.width(), part)
            self.top, done, bottoms = self.top + part.height(), fitting[-1], bottoms[len(fitting) :]
            yield
        self.top += paragraph.space_below


def _likely_weights(scene: Scene) -> int:
    """The page is laid out before the fit. A table that is longer says how many rows it leaves out."""
    data = scene.data
    terms = 1 + len(data.terms) + sum(len(data.table[name].levels or "1") for name in data.inputs)
    outputs = 1 if scene.positive is not None else len(data.classes)
    return terms * outputs if scene.model.features == "linear" else MOST_TABLE


def _figure(slide: Slide, concealed: bool, width: float, style: Style) -> Figure:
    names = plots_of(slide, concealed)
    wide = ["boundary"] if "boundary" in names and is_pin_beside(slide.scene) else []
    others = [name for name in names if name not in (*wide, TABLE)]
    rows = [wide, *(others[first : first + 2] for first in range(0, len(others), 2))]
    table = min(100 + ROW_OF_TABLE * _likely_weights(slide.scene), MOST_TABLE) if TABLE in names else 0
    rows = list(filter(None, rows))
    height = min(ABOVE_TABLE if table else ROW_OF_PLOTS, (MOST_FIGURE - table) / max(len(rows), 1))
    places = grid(rows, width, height)
    if table:
        places[TABLE] = QRectF(0, height * len(rows), width, table)
    size = Size(width, height * len(rows) + table + 30 * style.caption, for_print=True)
    return Figure("slide", THEME, places, replace(style, size=size, font_size=PLOT_FONT))


def _write_slide(pages: Pages, slide: Slide, number: int, answers: bool, style: Style) -> Steps[None]:
    if not answers:
        slide = slide.without_work
    paragraphs = list(_paragraphs(slide, number, answers))
    concealed = (slide.asks or slide.scene.view.hidden) and not answers
    has_not_run = all(spec.code and not spec.code.allowed for spec in slide.scene.solvers)
    is_blank = has_not_run and plots_of(slide, concealed) == ["convergence"]
    figure = None if slide.text_only or is_blank else _figure(slide, concealed, pages.room.width(), style)
    height = sum(map(pages.height_of, paragraphs)) + (figure.size.height() if figure else 0)
    pages.make_room(height if height <= pages.room.height() else ROW_OF_PLOTS / 3)
    for paragraph in paragraphs:
        yield from (0.0 for _ in pages.write(paragraph))
    if figure:
        state = yield from figure.computed(state_of(slide, figure.theme, concealed), Scheduler())
        pages.make_room(figure.size.height())
        pages.painter.translate(corner := QPointF(pages.room.left(), pages.top))
        yield from figure.paint_parts(pages.painter, state, vector=True)
        pages.painter.translate(-corner)
        pages.top += figure.size.height()
    pages.top += BETWEEN_SLIDES


def handout(lesson: Lesson, answers: bool, style: Style) -> Steps[bytes]:
    """Without answers, a slide with a question shows no fit, and a homework no work. It has sizes of its own."""
    buffer, title = QBuffer(), " ".join(lesson.title.split())
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    on_letter = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    pdf = pdf_writer(buffer, QPageSize(QPageSize.PageSizeId.Letter if on_letter else QPageSize.PageSizeId.A4))
    pdf.setTitle(title)
    with QPainter(pdf) as painter:
        pages = Pages(pdf, painter, printable(f"{title} (with answers)" if answers else title))
        list(pages.write(Paragraph(Prose(title, _font(24, bold=True), THEME.ink), 2)))
        credits = dict.fromkeys(
            f"{data.title}: {data.credit}"
            for data in (s.scene.data for s in lesson.slides if not s.text_only)
            if data.credit
        )
        for credit in credits:
            list(pages.write(Paragraph(Prose([Piece(credit)], _font(10), THEME.muted), 2)))
        pages.top += 2 * GAP
        for k, slide in enumerate(lesson.slides):
            yield from reporting(_write_slide(pages, slide, k + 1, answers, style), k / len(lesson.slides))
    return bytes(buffer.data().data())


def reporting(steps: Steps[None], share: float) -> Steps[None]:
    """Pass the steps on, with this as the share that is done."""
    with closing(steps), suppress(StopIteration):
        step = next(steps)
        while True:
            step = steps.send((yield step if callable(step) else share))
