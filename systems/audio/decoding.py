"""Reads sound files a block at a time, as stereo floats. The contents decide the format, not the suffix."""

from __future__ import annotations

import contextlib
import functools
import mmap
import sys
from collections.abc import Generator, Iterator
from pathlib import Path

import miniaudio
import numpy as np
import soundfile
from numpy.typing import NDArray

from tidewright.ecs.world.errors import InvalidValueError

Frames = NDArray[np.float32]
"""(n, 2): left and right."""

BLOCK = 8192
HIGHEST_RATE = 768_000
_UNKNOWN_LENGTH = sys.maxsize
_LONGEST_HEADER = 4096  # a longer WAV with no frames is an interrupted recording

# Where each channel stands, by their count: front Left, Right and Centre, the Woofer, and left, right or
# centre behind or beside.
_WAV_LAYOUTS = {1: "M", 2: "LR", 3: "LRC", 4: "LRlr", 5: "LRClr", 6: "LRCWlr", 7: "LRCWclr", 8: "LRCWlrlr"}
_OGG_LAYOUTS = _WAV_LAYOUTS | {3: "LCR", 5: "LCRlr", 6: "LCRlrW", 7: "LCRlrcW", 8: "LCRlrlrW"}
_HALF_POWER = 0.5**0.5
_SHARES = {
    "M": (1, 1),
    "L": (1, 0),
    "R": (0, 1),
    "C": (_HALF_POWER, _HALF_POWER),
    "W": (0, 0),
    "l": (_HALF_POWER, 0),
    "r": (0, _HALF_POWER),
    "c": (0.5, 0.5),
}


class _InOrder(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        return False  # or soundfile seeks after each read, which garbles Opus


def sample_rate(path: Path) -> int:
    with _opened(path) as file:
        return int(file.samplerate)


def blocks(path: Path) -> Generator[Frames]:
    """The whole sound, at its own sample rate."""
    with _opened(path) as file:
        if file.format == "MP3":
            yield from _mp3_blocks(path, file.samplerate)
            return
        shares = _stereo_shares(file.format, file.channels)
        left = file.frames  # a tag after the last frame would be taken for damage
        while len(block := file.read(min(BLOCK, left), "float32", always_2d=True)):
            left -= len(block)
            yield np.nan_to_num(block, posinf=0, neginf=0).clip(-1e4, 1e4) @ shares


def duration(path: Path) -> float:
    """In seconds. Raises InvalidValueError, with the file's name, if it is not a sound."""
    with _refusing(path):
        status = path.stat()
    return _duration(path, status.st_mtime_ns, status.st_size)


def verify(path: Path) -> None:
    """Decodes all of it, to find damage past the header."""
    duration(path)
    for _ in blocks(path):
        pass


@functools.lru_cache(1024)
def _duration(path: Path, *_version: int) -> float:
    with _opened(path) as file:
        frames = _mp3_length(path) if file.format == "MP3" else file.frames
        if frames == _UNKNOWN_LENGTH:  # it was encoded into a pipe
            frames = sum(map(len, blocks(path)))
        if not frames and (file.format != "WAV" or path.stat().st_size > _LONGEST_HEADER):
            raise InvalidValueError(f"{path} cannot be played: it holds no sound, or is cut short.")
        return float(frames / file.samplerate)


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[_InOrder]:
    with _refusing(path), _InOrder(path) as file:
        if file.samplerate > HIGHEST_RATE:
            raise InvalidValueError(f"{path} cannot be played: its sample rate is over {HIGHEST_RATE} Hz.")
        yield file


@contextlib.contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidValueError(f"{path} cannot be played: {error.strerror}.") from None
    except (soundfile.SoundFileError, miniaudio.MiniaudioError, TypeError) as error:  # TypeError: a ".raw"
        cause = getattr(error, "error_string", error.args[0]).rstrip(".")
        raise InvalidValueError(
            f"{path} cannot be played: it is damaged, or not WAV, OGG, MP3 or FLAC of a usual kind ({cause})."
        ) from None


def _stereo_shares(container: str, channels: int) -> Frames:
    layout = (_OGG_LAYOUTS if container == "OGG" else _WAV_LAYOUTS).get(channels, "c" * channels)
    return np.array([_SHARES[place] for place in layout], np.float32)


def _mp3_blocks(path: Path, rate: int) -> Iterator[Frames]:
    """By miniaudio: libsndfile guesses the length of an MP3 that does not state it, and stops there."""
    with _mapped(path) as data:
        stream = miniaudio.stream_memory(data, miniaudio.SampleFormat.FLOAT32, 2, rate, BLOCK)
        with contextlib.closing(stream):
            for samples in stream:
                yield np.frombuffer(samples, np.float32).reshape(-1, 2)


def _mp3_length(path: Path) -> int:
    with _mapped(path) as data:
        return int(miniaudio.mp3_get_info(data).num_frames)


@contextlib.contextmanager
def _mapped(path: Path) -> Iterator[object]:
    """miniaudio cannot open a non-Latin path on Windows."""
    with (
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped,
        miniaudio.ffi.from_buffer(mapped) as data,
    ):
        yield data
