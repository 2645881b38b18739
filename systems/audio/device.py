"""The process that mixes, and holds the audio device. `speaker.py` starts it.

It is a process because a thread would wait for the interpreter's lock through every slow frame and
collection, and because a driver that hangs or crashes must not take the match with it.

It writes a line for each try at a device: the driver's name, or nothing. It reads lines of JSON, each a list
of every voice's `Order`. It ends when its input does, or when the device is lost.
"""

from __future__ import annotations

import contextlib
import json
import os
import queue
import sys
import threading
import time
import traceback
from collections.abc import Generator
from typing import NoReturn

import miniaudio

from tidewright.systems.audio.decoding import Frames
from tidewright.systems.audio.mixing import RATE, Mix, Order

PERIODS_MS = {"WASAPI": 20, "DSOUND": 20, "COREAUDIO": 20, "PULSEAUDIO": 60, "ALSA": 20}
"""By driver, in the order tried. PulseAudio buffers one period, where most buffer three."""
RETRY = 1.0
"""Seconds between tries at a device."""
STALLED = 5.0
"""Seconds without a call for samples after which a device is lost. Not every driver reports it."""


class _Output:
    def __init__(self) -> None:
        self.mix = Mix()
        self._device = _wait_for_device()
        self._last_call = time.monotonic()
        stream = self._stream()
        next(stream)
        self._device.start(stream)
        os.write(1, f"{self._device.backend}\n".encode())

    @property
    def lost(self) -> bool:
        return not self._device.running or time.monotonic() - self._last_call > STALLED

    def _stream(self) -> Generator[Frames, int]:
        count = 0
        while True:
            count = yield self.mix.render(count)
            self._last_call = time.monotonic()


def main() -> NoReturn:
    """Leaves by `os._exit`, since closing a device that is gone can wait for ever."""
    _quieten_libraries()
    sys.setswitchinterval(0.0005)  # the device's thread must not wait long while this one decodes
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[_take_input(), lines], daemon=True).start()
    try:
        output = _Output()
        while not output.lost:
            with contextlib.suppress(queue.Empty):
                output.mix.follow(map(Order._make, json.loads(lines.get(timeout=0.05))))
            output.mix.feed()
    except (miniaudio.MiniaudioError, BrokenPipeError):
        pass  # the device or the game went just as it was opened
    except Exception:
        traceback.print_exc()
    os._exit(0)


def _wait_for_device() -> miniaudio.PlaybackDevice:
    while True:
        for driver, period in PERIODS_MS.items():
            with contextlib.suppress(miniaudio.MiniaudioError):
                return miniaudio.PlaybackDevice(
                    miniaudio.SampleFormat.FLOAT32,
                    sample_rate=RATE,
                    buffersize_msec=period,
                    backends=[miniaudio.Backend[driver]],
                    app_name="Tidewright",
                )
        os.write(1, b"\n")
        time.sleep(RETRY)


def _take_input() -> int:
    """On Windows, a driver's DLL can hang as it loads while a thread is reading standard input."""
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return pipe


def _listen(pipe: int, lines: queue.SimpleQueue[bytes]) -> None:
    with os.fdopen(pipe, "rb") as game:
        for line in game:
            if line.endswith(b"\n"):  # or the game ended in the middle of it
                lines.put(line)
    os._exit(0)


def _quieten_libraries() -> None:
    """ALSA prints a screenful at every try where there is no card. Python's own errors still show."""
    with contextlib.suppress(OSError):  # a program without a console has no such stream
        sys.stderr = os.fdopen(os.dup(2), "w", buffering=1, errors="backslashreplace")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


if __name__ == "__main__":
    main()
