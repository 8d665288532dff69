"""Plots as files: PNG, SVG and PDF, and the frames of an animation."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QFontMetricsF,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QTransform,
)
from PySide6.QtSvg import QSvgGenerator

from logreg_gui.analysis.derived import STEP
from logreg_gui.analysis.results import Request, analyse
from logreg_gui.analysis.timeline import Extent
from logreg_gui.analysis.verdict import verdict
from logreg_gui.export import PLOTS
from logreg_gui.export.caption import settings_caption
from logreg_gui.export.style import PRINT_RESOLUTION, Style
from logreg_gui.limits import InputError
from logreg_gui.runtime.scheduler import Scheduler
from logreg_gui.scene.improvising import is_pin_beside
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.export.gif import GIF_RATE
from logreg_gui.ui.export.greyscale import GREYSCALE, dashed
from logreg_gui.ui.export.listings import LISTINGS, paint_listing
from logreg_gui.ui.pictures.catalogue import draw, needs, sweep_plots
from logreg_gui.ui.plotting.plot import Plot
from logreg_gui.ui.plotting.style import printable
from logreg_gui.ui.state.tasks import Steps
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme

TITLE, CAPTION, MARGIN = 26, 36, 12
LEAST_PLOT = QSize(170, 120)
ENLARGED = 1.1  # a figure's text, against the window's
MOST_GIF_FRAMES = 90
TITLES = PLOTS | {"validation": "Cross-validation", "profile": "Profile likelihood", "step-cost": "The cost of a step"}
TITLES |= {"outcome": "Sweep", "map": "Sweep", "fan": "Runs of the sweep"}
TITLES |= {name: listing.title for name, listing in LISTINGS.items()}

Places = dict[str, QRectF]  # where each plot goes, with its title and caption


def layout(name: str, scene: Scene) -> Places:
    if name == "all":
        return {
            "boundary": QRectF(0, 0, 700, 680),
            "surface": QRectF(700, 0, 500, 390),
            "convergence": QRectF(700, 390, 500, 290),
        }
    plots = sweep_plots(scene) if name == "sweep" else (name,)
    if "fan" in plots:
        return {"outcome": QRectF(0, 0, 720, 400), "fan": QRectF(0, 400, 720, 360)}
    if "map" in plots:
        return {"map": QRectF(0, 0, 720, 560)}
    if "path" in plots:
        return {"path": QRectF(0, 0, 720, 340), "validation": QRectF(0, 340, 720, 260)}
    if name == "boundary" and is_pin_beside(scene):
        return {name: QRectF(0, 0, 1200, 560)}
    return {name: QRectF(0, 0, 720, 660 if name == "boundary" else 500)}


def _title(name: str, scene: Scene) -> str:
    return "Fitted curve" if name == "boundary" and len(scene.axes) == 1 else TITLES.get(name, "")


class Figure:
    """Plots that are never shown, laid out on a page. Window's thread only.

    It is laid out at one size of text, and magnified by `zoom` to give the font size that was asked for.
    """

    def __init__(self, name: str, theme: Theme, places: Places, style: Style | None = None, bare: bool = False) -> None:
        """A bare figure has no titles, axes or captions."""
        self.name, self.style, self._bare = name, style or Style(), bare
        palette = GREYSCALE if self.style.greyscale else theme
        self.theme = replace(palette, scale=ENLARGED, presenting=False, in_handout=theme.in_handout)
        self._shares = places
        self._whole = QSizeF(
            max(p.right() for p in self._shares.values()), max(p.bottom() for p in self._shares.values())
        )
        asked, points = self.style.size, self.style.font_size
        self.size = QSizeF(asked.width, asked.height) if asked else self._whole  # in pixels of 1/96 inch
        self.zoom = points * 96 / 72 / self.theme.font().pixelSize() if points else 1.0
        if asked and not points:  # the text shrinks or grows with the figure, but less
            ratio = min(asked.width / self._whole.width(), asked.height / self._whole.height())
            self.zoom = ratio if ratio > 1 else ratio**0.5
        self._plots = {each: Plot(each) for each in self._shares if each not in LISTINGS}
        self._captions = dict.fromkeys(self._plots, 0.0 if bare else float(CAPTION))  # their heights
        self._footer, self._moving = 0.0, False
        self._is_slide = name == "slide"  # then it has no word on the solver, and is never refused for its size
        self._arrange()

    def _arrange(self) -> None:
        page = self.size / self.zoom
        stretch = QTransform.fromScale(
            page.width() / self._whole.width(), (page.height() - self._footer) / self._whole.height()
        )
        self._rooms: Places = {}
        for name, share in self._shares.items():
            top, bottom = (2, 2) if self._bare else (MARGIN + TITLE, self._captions.get(name, 0) + 4)
            side = 2 if self._bare else MARGIN
            room = self._rooms[name] = QRectF(stretch.mapRect(share).adjusted(side, top, -side, -bottom).toRect())
            if name in self._plots:
                if not self._is_slide and (room.width() < LEAST_PLOT.width() or room.height() < LEAST_PLOT.height()):
                    raise InputError("The figure has no room for its plots. Choose a larger size or a smaller font.")
                self._plots[name].resize(room.size().toSize())

    def _make_room_for_the_pin(self) -> None:
        """It takes the second half of the main plot's place."""
        whole = self._shares["boundary"]
        is_wide = whole.width() > 1.3 * whole.height()
        half = QRectF(whole.topLeft(), QSizeF(whole.width() / (1 + is_wide), whole.height() / (2 - is_wide)))
        other = half.translated(whole.bottomRight() - half.bottomRight())
        self._shares = self._shares | {"boundary": half, "pinned": other}
        self._plots["pinned"], self._captions["pinned"] = Plot("pinned"), self._captions["boundary"]
        self._arrange()

    def request(self, scene: Scene, position: float | None) -> Request:
        """Ask for what this figure shows, whatever the window has in view."""
        shows_tab = self.name != "all" and "surface" in self._plots
        with_tab = {"step": ("step",), "sweep": sweep_plots(scene)}.get(scene.look.tab, ()) if shows_tab else ()
        shown = [LISTINGS[name].plot if name in LISTINGS else name for name in self._shares]
        rooms = {name: plot.room(self.theme, bar=name == "boundary") for name, plot in self._plots.items()}
        aspects = [
            rooms[name].width() / rooms[name].height() if name in rooms else 1.0 for name in ("boundary", "surface")
        ]
        return Request(scene, needs([*shown, *with_tab]), False, aspects[0], aspects[1], position)

    def computed(self, state: ViewState, scheduler: Scheduler, moving: bool = False) -> Steps[ViewState]:
        """Compute what the figure shows, and give its captions their room. Those of a moving figure get the usual."""

        def with_results() -> Steps[ViewState]:
            request = self.request(state.scene, state.position)
            return replace(state, results=(yield lambda progress: analyse(request, scheduler)))

        self._moving = moving
        if "boundary" in self._plots and "pinned" not in self._plots and is_pin_beside(state.scene):
            self._make_room_for_the_pin()
        found = yield from with_results()
        if self._bare:
            return found
        for name in () if moving else self._plots:
            self._captions[name] = self._height_of(self._draw(name, found), self._rooms[name].width()) + 4
            yield 0.0
        if "pinned" in self._plots:  # the two must be of one size, or their axes would differ
            self._captions["pinned"] = self._captions["boundary"] = max(
                map(self._captions.__getitem__, ("pinned", "boundary"))
            )
        if self.style.caption:
            self._footer = self._height_of(self._settings(found), self._footer_room().width()) + MARGIN
        self._arrange()
        return (yield from with_results())  # the loss surface is computed for the shape of its plot

    def _height_of(self, caption: str, width: float) -> float:
        metrics = QFontMetricsF(self.theme.font(11))
        return metrics.boundingRect(QRectF(0, 0, width, 1e4), Qt.TextFlag.TextWordWrap, caption).height() * bool(
            caption
        )

    def _footer_room(self) -> QRectF:
        page = self.size / self.zoom
        return QRectF(MARGIN, page.height() - self._footer, page.width() - 2 * MARGIN, self._footer)

    def _settings(self, state: ViewState) -> str:
        has_one_moment = state.model is not None and not self._moving
        return printable(settings_caption(state.shown, state.iterations[state.selected] if has_one_moment else None))

    def _draw(self, name: str, state: ViewState) -> str:
        """Bring a plot up to date, and return its caption."""
        state, plot = replace(state, theme=self.theme, for_export=True), self._plots[name]
        picture = draw(plot, name, state)
        if self.style.greyscale:
            picture = dashed(picture, state.theme)
        if self._bare:
            picture = replace(picture, legend=(), axes=None, bar=None)
        if self.style.greyscale or self._bare:
            plot.display(picture, state.theme)
        status = _status(state) if name == "boundary" and not self._is_slide else ""
        return printable(f"{status} {picture.caption}".strip())

    def paint_parts(self, painter: QPainter, state: ViewState, vector: bool) -> Iterator[float]:
        """Paint from the painter's origin, and yield the share that is done after each plot."""
        theme = self.theme
        painter.save()
        try:
            painter.fillRect(QRectF(QPointF(), self.size), QColor(theme.card))
            painter.scale(self.zoom, self.zoom)
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            for done, (name, room) in enumerate(self._rooms.items(), start=1):
                if name in LISTINGS:
                    paint_listing(painter, room, name, state, theme)
                else:
                    caption = self._draw(name, state)
                    self._plots[name].paint_onto(painter, room, vector)
                    below = QRectF(room.left(), room.bottom() + 3, room.width(), self._captions[name])
                    self._write(painter, below, caption, theme.font(11), theme.muted)
                self._write(
                    painter, room.adjusted(0, -TITLE, 0, 0), _title(name, state.scene), theme.font(13, True), theme.ink
                )
                yield done / len(self._rooms)
            if self._footer:
                self._write(painter, self._footer_room(), self._settings(state), theme.font(11), theme.ink)
        finally:
            painter.restore()

    def _write(self, painter: QPainter, room: QRectF, text: str, font: QFont, colour: str) -> None:
        if not self._bare:
            painter.setPen(QColor(colour))
            painter.setFont(font)
            painter.drawText(room, Qt.TextFlag.TextWordWrap, text)

    def paint(self, device: QPaintDevice, state: ViewState, scale: float, vector: bool) -> None:
        with QPainter(device) as painter:
            painter.scale(scale, scale)
            list(self.paint_parts(painter, state, vector))

    def image(self, state: ViewState, scale: float | None = None) -> QImage:
        """A size in pixels is exact, a length has 300 dots to the inch, and no size gives twice the pixels."""
        asked = self.style.size
        usual = 2.0 if asked is None else 1.0
        scale = scale or (PRINT_RESOLUTION / 96 if asked and asked.for_print else usual)
        image = QImage((self.size * scale).toSize(), QImage.Format.Format_RGB32)
        image.fill(QColor(self.theme.card))
        self.paint(image, state, scale, vector=False)
        image.setDotsPerMeterX(round(scale * 96 / 0.0254))
        image.setDotsPerMeterY(image.dotsPerMeterX())
        return image

    def encoded(self, state: ViewState, suffix: str) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if suffix == ".svg":
            svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny 1.2, cannot clip
            svg.setOutputDevice(buffer)
            svg.setSize(self.size.toSize())
            svg.setResolution(96)
            svg.setViewBox(QRectF(QPointF(), self.size))
            svg.setTitle(PLOTS[self.name])
            svg.setDescription("Made with logreg-gui")
            self.paint(svg, state, 1.0, vector=True)
        elif suffix == ".pdf":
            page = QPageSize(self.size * 0.75, QPageSize.Unit.Point, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch)
            self.paint(pdf_writer(buffer, page), state, 1.0, vector=True)
        else:
            self.image(state).save(buffer, "PNG")  # type: ignore[call-overload]
        content = bytes(buffer.data().data())
        # Qt writes its own name for the default font, which no other program knows.
        families = f'font-family="{QFontInfo(self.theme.font()).family()}, sans-serif"'.encode()
        return re.sub(rb'font-family="[^"]*"', families, content) if suffix == ".svg" else content

    def frames(self, state: ViewState) -> Iterator[tuple[float, QImage]]:
        """Yield the share done and the next frame, at the pace of playback."""
        extent = Extent.of(state.shown.runs, state.scene.view.clock)
        count = int(np.clip(extent.seconds * GIF_RATE, 2, MOST_GIF_FRAMES))
        results = replace(state.shown, values={**state.shown.values, STEP: None})  # it describes one step only
        last, image = None, QImage()
        for k in range(count):
            now = replace(state, position=extent.position(k / (count - 1)), results=results)
            if now.iterations != last:
                last, image = now.iterations, self.image(now, 1.0)
            yield (k + 1) / count, image


def pdf_writer(buffer: QBuffer, page: QPageSize) -> QPdfWriter:
    """Its painter counts in pixels of 1/96 inch, from the paper's corner."""
    pdf = QPdfWriter(buffer)
    pdf.setResolution(96)
    pdf.setCreator("logreg-gui")
    pdf.setPageSize(page)
    pdf.setPageMargins(QMarginsF())
    return pdf


def _status(state: ViewState) -> str:
    if state.concealed:
        return ""
    if state.position is None or not state.model:
        return verdict(state.shown).text
    return f"Iteration {max(state.iterations):,}."
