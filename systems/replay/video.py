"""Captures frames, and writes them as a picture or a film: one at a time, so that memory stays flat."""

from __future__ import annotations

import importlib.util
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, GifImagePlugin, Image, PngImagePlugin, features

from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.world.errors import InvalidValueError, TidewrightError
from tidewright.systems.gpu.context import gpu
from tidewright.systems.replay.outputs import PNG_KEY, blank_seal, seal, sealed_kind

Frames = Iterator[Image.Image]
GIF_CLEAR, GIF_TOLERANCE, GIF_SAMPLE = 255, 8, 8000


def capture(tree: Tree, size: tuple[int, int] = (1280, 720), delta: float = 0.0) -> Image.Image:
    gpu()  # before Arcade is imported, which must be told if there is no display
    from tidewright.systems.render.gl.renderer import renderer

    return renderer().capture(tree, size, delta)


def _metadata(form: str) -> dict[str, Any]:
    """Pillow's arguments that put a blank seal in a picture."""
    if form == "PNG":
        texts = PngImagePlugin.PngInfo()
        texts.add_text(PNG_KEY, blank_seal(form))
        return {"pnginfo": texts}
    if form == "WEBP":
        exif = Image.Exif()
        exif[ExifTags.Base.Software] = blank_seal(form)
        return {"exif": exif}
    return {"comment": blank_seal(form)} if form in ("GIF", "JPEG") else {}


def _write_with_pillow(path: Path, picture: Image.Image, form: str, **settings: Any) -> None:
    # Given a name, Pillow leaves the file open on Ctrl+C, and Windows then cannot delete it.
    with path.open("w+b") as file:
        picture.save(file, form, **settings, **_metadata(form))
        if not _metadata(form):  # such as BMP, which has none
            file.seek(0, os.SEEK_END)
            file.write(blank_seal(form).encode())


def _write_png(path: Path, frames: Frames, count: int, fps: int) -> None:
    _write_with_pillow(path, next(frames), "PNG")


def _repaint(shown: NDArray[np.int16], frame: Image.Image) -> Image.Image:
    """Only the pixels that are shown wrongly get this frame's palette, so what stays still grows truer."""
    pixels = np.array(frame, np.int16)
    error = np.abs(pixels - shown).sum(axis=2)
    wrong = error > GIF_TOLERANCE
    wrong[0, 0] = True  # a palette needs a pixel
    colors = Image.fromarray(pixels[wrong].astype(np.uint8)[None])
    sample = colors.resize((min(colors.width, GIF_SAMPLE), 1), Image.Resampling.NEAREST)
    palette = sample.quantize(GIF_CLEAR, Image.Quantize.MEDIANCUT)
    nearest = colors.quantize(palette=palette, dither=Image.Dither.NONE)
    painted = np.array(nearest.convert("RGB"), np.int16)[0]
    better = np.abs(painted - pixels[wrong]).sum(axis=1) < 0.7 * error[wrong]
    numbers = np.full(wrong.shape, GIF_CLEAR, np.uint8)
    numbers[wrong] = np.where(better, np.array(nearest)[0], GIF_CLEAR)
    shown[numbers != GIF_CLEAR] = painted[better]
    indexed = Image.frombytes("P", frame.size, numbers.tobytes())
    indexed.putpalette(bytes(palette.getpalette() or ()).ljust(768, b"\0"))
    return indexed


def _write_gif(path: Path, frames: Frames, count: int, fps: int) -> None:
    with path.open("wb") as file:
        for index, frame in enumerate(frames):
            if index == 0:
                shown = np.full((frame.height, frame.width, 3), -1000, np.int16)
            indexed = _repaint(shown, frame)
            if index == 0:
                info = {"loop": 0, **_metadata("GIF")}
                file.writelines(GifImagePlugin.getheader(indexed.copy(), info=info)[0])
            duration = 10 * (round((index + 1) * 100 / fps) - round(index * 100 / fps))
            settings: dict[str, Any] = {"disposal": 1, "include_color_table": True}
            settings |= {"transparency": GIF_CLEAR} if index else {}
            file.writelines(GifImagePlugin.getdata(indexed, duration=duration, **settings))
        file.write(b";")


class _LazyAnimation(Image.Image):
    """Looks to Pillow like an animated file, whose frames it asks for in turn."""

    def __init__(self, frames: Frames, count: int) -> None:
        super().__init__()
        self._frames, self.n_frames, self._at = frames, count, -1
        self.seek(0)

    def seek(self, frame: int) -> None:
        if frame > self._at:
            picture, self._at = next(self._frames), frame
            self.im, self._mode, self._size = picture.im, picture.mode, picture.size

    def tell(self) -> int:
        return self._at


def _write_webp(path: Path, frames: Frames, count: int, fps: int) -> None:
    durations = [round((index + 1) * 1000 / fps) - round(index * 1000 / fps) for index in range(count)]
    film = _LazyAnimation(frames, count)
    _write_with_pillow(path, film, "WEBP", save_all=True, duration=durations, quality=80, method=2, loop=0)


def _write_mp4(path: Path, frames: Frames, count: int, fps: int) -> None:
    av: Any = importlib.import_module("av")
    try:
        with av.open(str(path), "w", format="mp4", options={"movflags": "faststart"}) as film:
            film.metadata["comment"] = blank_seal("MP4")
            stream = film.add_stream("h264", rate=fps, options={"crf": "20", "preset": "veryfast"})
            for index, frame in enumerate(frames):
                if index == 0:
                    stream.width, stream.height, stream.pix_fmt = *frame.size, "yuv420p"
                film.mux(stream.encode(av.VideoFrame.from_image(frame)))
            film.mux(stream.encode())
    except av.FFmpegError as error:
        raise OSError(error.errno, error.strerror) from None


@dataclass(frozen=True)
class Format:
    write: Callable[[Path, Frames, int, int], None]
    size: tuple[int, int]
    fps: int
    most_fps: int = 60
    still: bool = False


FORMATS = {
    ".gif": Format(_write_gif, (640, 360), 20, most_fps=50),
    ".webp": Format(_write_webp, (640, 360), 20),
    ".mp4": Format(_write_mp4, (1280, 720), 30),
    ".png": Format(_write_png, (1280, 720), 1, still=True),
}


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        raise InvalidValueError(f"{path}: the name must end in one of {', '.join(FORMATS)}.")
    return FORMATS[path.suffix.lower()]


def check(path: Path, size: tuple[int, int], fps: int) -> None:
    """Raise if `save` would fail, before any frame is drawn."""
    suffix, most_fps = path.suffix.lower(), format_of(path).most_fps
    if fps > most_fps:
        raise InvalidValueError(f"--fps: this format shows at most {most_fps} frames a second.")
    if suffix == ".webp" and not features.check("webp"):
        raise TidewrightError("This build of Pillow cannot write WebP; export a .gif instead.")
    if suffix == ".mp4" and importlib.util.find_spec("av") is None:
        raise TidewrightError("MP4 needs PyAV: install the extra `tidewright[mp4]`, or export a .webp.")
    if suffix == ".mp4" and (size[0] % 2 or size[1] % 2):
        raise InvalidValueError(f"--size: the sides of an MP4 must be even, not {size[0]}x{size[1]}.")
    sealed_kind(suffix[1:].upper()).check(path)


def save(path: Path, frames: Frames, count: int, fps: int) -> None:
    with sealed_kind(path.suffix[1:].upper()).writing(path) as draft:
        format_of(path).write(draft, frames, count, fps)
        seal(draft)


def save_picture(path: Path, picture: Image.Image, form: str | None = None) -> None:
    """In any of Pillow's formats; by default the one that the name ends in."""
    suffixes = Image.registered_extensions()
    form = form or suffixes.get(path.suffix.lower(), "")
    if form not in Image.SAVE:
        raise InvalidValueError(f"{path}: the name must end in a picture's suffix, such as .png.")
    with sealed_kind(form).writing(path) as draft:
        _write_with_pillow(draft, picture, form)
        seal(draft)
