"""Writes frames as a picture or a film, one at a time, so that a long one needs no more memory."""

from __future__ import annotations

import importlib.util
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image, features

from tidewright.ecs.drafts import drafting
from tidewright.ecs.errors import InvalidValueError, TidewrightError

Frames = Iterator[Image.Image]
GIF_CLEAR, GIF_TOLERANCE, GIF_SAMPLE = 255, 8, 8000


def _write_png(path: Path, frames: Frames, count: int, fps: int) -> None:
    next(frames).save(path, "PNG")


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
                file.writelines(GifImagePlugin.getheader(indexed.copy(), info={"loop": 0})[0])
            duration = 10 * (round((index + 1) * 100 / fps) - round(index * 100 / fps))
            settings: dict[str, Any] = {"transparency": GIF_CLEAR} if index else {}
            file.writelines(
                GifImagePlugin.getdata(
                    indexed, duration=duration, disposal=1, include_color_table=True, **settings
                )
            )
        file.write(b";")


class _Reel(Image.Image):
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
    _Reel(frames, count).save(path, "WEBP", save_all=True, duration=durations, quality=80, method=2, loop=0)


def _write_mp4(path: Path, frames: Frames, count: int, fps: int) -> None:
    av: Any = importlib.import_module("av")
    try:
        with av.open(str(path), "w", format="mp4", options={"movflags": "faststart"}) as film:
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

    def check(self, size: tuple[int, int], fps: int) -> None:
        if fps > self.most_fps:
            raise InvalidValueError(f"--fps: this format shows at most {self.most_fps} frames a second.")
        if self.write is _write_webp and not features.check("webp"):
            raise TidewrightError("This build of Pillow cannot write WebP; export a .gif instead.")
        if self.write is _write_mp4 and importlib.util.find_spec("av") is None:
            raise TidewrightError("MP4 needs PyAV: install the extra `tidewright[mp4]`, or export a .webp.")
        if self.write is _write_mp4 and (size[0] % 2 or size[1] % 2):
            raise InvalidValueError(f"--size: the sides of an MP4 must be even, not {size[0]}x{size[1]}.")


FORMATS = {
    ".gif": Format(_write_gif, (640, 360), 20, most_fps=50),
    ".webp": Format(_write_webp, (640, 360), 20),
    ".mp4": Format(_write_mp4, (1280, 720), 30),
    ".png": Format(_write_png, (1280, 720), 1, still=True),
}


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        raise InvalidValueError(f"{path}: the name must end in one of {', '.join(FORMATS)}.")
    if path.is_dir():
        raise InvalidValueError(f"{path}: this is a folder.")
    return FORMATS[path.suffix.lower()]


def save(path: Path, frames: Frames, count: int, fps: int) -> None:
    """Whatever is at `path` stays until the new file is whole."""
    try:
        with drafting(path.absolute()) as draft:
            format_of(path).write(draft, frames, count, fps)
    except OSError as error:
        raise InvalidValueError(f"{path}: cannot be written ({error.strerror or error}).") from None
