"""Plots as files: PNG, SVG and PDF, and the run as a GIF."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontInfo, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from logreg_gui.analysis.derived import STEP
from logreg_gui.analysis.results import Request
from logreg_gui.analysis.timeline import Extent
from logreg_gui.analysis.verdict import verdict
from logreg_gui.export import PLOTS
from logreg_gui.scene.files import write_bytes
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.pictures.catalogue import draw, needs
from logreg_gui.ui.plotting.plot import Plot
from logreg_gui.ui.plotting.style import printable
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme

TITLE, CAPTION, MARGIN = 26, 36, 12
GIF_RATE, MOST_GIF_FRAMES = 10, 90


def layout(name: str) -> dict[str, QRectF]:
    """Return where each plot goes, with its title and caption."""
    if name == "all":
        return {
            "boundary": QRectF(0, 0, 700, 680),
            "surface": QRectF(700, 0, 500, 390),
            "convergence": QRectF(700, 390, 500, 290),
        }
    if name == "path":
        return {"path": QRectF(0, 0, 720, 340), "validation": QRectF(0, 340, 720, 260)}
    return {name: QRectF(0, 0, 720, 660 if name == "boundary" else 500)}


class Figure:
    """Plots that are never shown, laid out on a page."""

    def __init__(self, name: str, theme: Theme) -> None:
        self.name, self.theme, self._places = name, theme.enlarged(1.1), layout(name)
        self._plots = {each: Plot(each) for each in self._places}
        for each, place in self._places.items():
            self._plots[each].resize(self._inner(place).size().toSize())
        self.size = QSizeF(
            max(p.right() for p in self._places.values()), max(p.bottom() for p in self._places.values())
        ).toSize()

    @staticmethod
    def _inner(place: QRectF) -> QRectF:
        return place.adjusted(MARGIN, MARGIN + TITLE, -MARGIN, -CAPTION - 4)

    def request(self, scene: Scene, position: float | None) -> Request:
        """Ask for what this figure shows, whatever the window has in view."""
        with_step = ["step"] if self.name == "surface" and scene.look.tab == "step" else []
        rooms = {name: plot.room(self.theme, bar=name == "boundary") for name, plot in self._plots.items()}
        aspects = [
            rooms[name].width() / rooms[name].height() if name in rooms else 1.0 for name in ("boundary", "surface")
        ]
        return Request(scene, needs([*self._plots, *with_step]), False, aspects[0], aspects[1], position)

    def paint(self, device: QPaintDevice, state: ViewState, scale: float, vector: bool) -> None:
        state, theme = replace(state, theme=self.theme, for_export=True), self.theme
        with QPainter(device) as painter:
            painter.scale(scale, scale)
            painter.fillRect(QRectF(0, 0, *self.size.toTuple()), QColor(theme.card))
            for name, place in self._places.items():
                picture, inner = draw(self._plots[name], name, state), self._inner(place)
                self._plots[name].paint_onto(painter, inner, vector)
                painter.setPen(QColor(theme.ink))
                painter.setFont(theme.font(13, bold=True))
                painter.drawText(inner.adjusted(0, -TITLE, 0, 0), PLOTS.get(name, "Cross-validation"))
                painter.setPen(QColor(theme.muted))
                painter.setFont(theme.font(11))
                below = QRectF(inner.left(), inner.bottom() + 3, inner.width(), CAPTION)
                painter.drawText(
                    below,
                    Qt.TextFlag.TextWordWrap,
                    printable(f"{_status(state) * (name == 'boundary')} {picture.caption}".strip()),
                )

    def image(self, state: ViewState, scale: float = 2.0) -> QImage:
        image = QImage(self.size * scale, QImage.Format.Format_RGB32)
        self.paint(image, state, scale, vector=False)
        return image

    def encoded(self, state: ViewState, suffix: str) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if suffix == ".svg":
            svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny 1.2, cannot clip
            svg.setOutputDevice(buffer)
            svg.setSize(self.size)
            svg.setResolution(96)
            svg.setViewBox(QRectF(0, 0, *self.size.toTuple()))
            svg.setTitle(PLOTS[self.name])
            svg.setDescription("Made with logreg-gui")
            self.paint(svg, state, 1.0, vector=True)
        elif suffix == ".pdf":
            pdf = QPdfWriter(buffer)
            pdf.setResolution(96)
            pdf.setPageSize(
                QPageSize(
                    QSizeF(self.size) * 0.75, QPageSize.Unit.Point, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch
                )
            )
            pdf.setPageMargins(QMarginsF())
            self.paint(pdf, state, 1.0, vector=True)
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


def _status(state: ViewState) -> str:
    if state.position is None or not state.model:
        return verdict(state.shown).text
    return f"Iteration {max(state.iterations):,}."


def write_gif(path: Path, frames: list[QImage], progress: Callable[[float], None] = lambda done: None) -> None:
    """Needs no widget, so it may run on any thread."""
    from PIL import Image

    def converted(frame: QImage) -> Image.Image:
        return Image.frombytes("RGB", (frame.width(), frame.height()), bytes(frame.constBits()), "raw", "BGRX")

    # One palette, so that nothing flickers and only what moves is stored.
    palette = converted(frames[-1]).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)

    def pictures() -> Iterator[Image.Image]:
        for k, frame in enumerate(frames):
            progress(k / len(frames))
            yield converted(frame).quantize(palette=palette, dither=Image.Dither.NONE)

    stream, content = pictures(), io.BytesIO()
    durations = [1000 // GIF_RATE] * (len(frames) - 1) + [2000]
    next(stream).save(content, "GIF", save_all=True, append_images=stream, duration=durations, loop=0)
    write_bytes(path, content.getvalue())
