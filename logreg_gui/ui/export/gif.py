"""Frames to an animated GIF."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtGui import QImage

from logreg_gui.scene.writing import write_bytes

GIF_RATE = 10  # frames a second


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
