"""The game's side of sound output. Nothing here waits for the device.

Voices keep their own time, so they end on time with no device, and one that comes back joins them
where they are. `device.py` plays them.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import json
import math
import subprocess
import sys
import threading
import time
from pathlib import Path

from tidewright.systems.audio.decoding import duration
from tidewright.systems.audio.mixing import LATE, Order

PITCHES = (1 / 16, 16.0)
LOUDEST = 1e4
RING_OUT = 2 * LATE
"""Seconds for which a voice that has ended is still sent, since the device runs behind."""
FROZEN_ARGUMENT = "--audio-device"
"""A shipped game has no Python to start, so it starts itself with this."""
LONGEST_WAIT = 16.0
"""Seconds between starts of a device process that keeps failing."""


class DeviceVoice:
    _numbers = itertools.count()

    def __init__(self, path: Path, volume: float, pitch: float, loop: bool, pan: float = 0.0) -> None:
        pitch = 1.0 if math.isnan(pitch) else float(min(max(pitch, PITCHES[0]), PITCHES[1]))
        seconds = duration(path) / pitch
        self._length = math.inf if loop else seconds
        self._stopped = False
        order = Order(next(self._numbers), str(path.absolute()), pitch, bool(loop), _held(volume), False, 0.0)
        order = order._replace(pan=_sided(pan))
        self._state = order, time.monotonic()  # one value, since another thread reads it
        _link.add(self)

    @property
    def playing(self) -> bool:
        return not self._stopped and self.order().elapsed < self._length

    @property
    def audible(self) -> bool:
        return not self._stopped and self.order().elapsed < self._length + RING_OUT

    def order(self) -> Order:
        order, since = self._state
        return order if order.paused else order._replace(elapsed=order.elapsed + time.monotonic() - since)

    def set_volume(self, volume: float) -> None:
        order, since = self._state
        if _held(volume) != order.volume:
            self._state = order._replace(volume=_held(volume)), since
            _link.changed.set()

    def set_pan(self, pan: float) -> None:
        order, since = self._state
        if _sided(pan) != order.pan:
            self._state = order._replace(pan=_sided(pan)), since
            _link.changed.set()

    def set_paused(self, paused: bool) -> None:
        if bool(paused) != self._state[0].paused and self.playing:
            self._state = self.order()._replace(paused=bool(paused)), time.monotonic()
            _link.changed.set()

    def stop(self) -> None:
        if self.playing:
            self._stopped = True
            _link.changed.set()


def _held(volume: float) -> float:
    return float(min(volume, LOUDEST)) if volume > 0 else 0.0


def _sided(pan: float) -> float:
    return 0.0 if math.isnan(pan) else float(min(max(pan, -1.0), 1.0))


class _Link:
    """Keeps a device process running, and tells it of the voices. The process ends with its pipe."""

    def __init__(self) -> None:
        self.voices: list[DeviceVoice] = []
        self.changed = threading.Event()

    def add(self, voice: DeviceVoice) -> None:
        self.voices = [*(other for other in self.voices if other.audible), voice]
        self.changed.set()

    def orders(self) -> list[Order]:
        return [voice.order() for voice in self.voices if voice.audible]

    def run(self) -> None:
        wait = 0.5
        while True:
            began = time.monotonic()
            with contextlib.suppress(OSError), _start_device() as process:
                self._serve(process)
            wait = 0.5 if time.monotonic() - began > 10 else min(2 * wait, LONGEST_WAIT)
            time.sleep(wait)

    def _serve(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin is not None and process.stdout is not None
        while process.stdout.readline().isspace():
            pass  # no device yet
        self.changed.set()
        while process.poll() is None:
            if self.changed.wait(0.25):
                self.changed.clear()
                unsent = json.dumps(self.orders()).encode() + b"\n"
                while unsent:
                    unsent = unsent[process.stdin.write(unsent) :]


def _start_device() -> subprocess.Popen[bytes]:
    frozen = getattr(sys, "frozen", False)
    return subprocess.Popen(
        [sys.executable, *([FROZEN_ARGUMENT] if frozen else ["-P", "-m", "tidewright.systems.audio.device"])],
        bufsize=0,  # a buffer's lock, if held at exit, aborts the interpreter
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Each of these keeps Ctrl+C in the game's terminal away from it.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


_link = _Link()


@functools.cache
def open_device() -> None:
    """Makes voices heard, from now on and whenever there is a device. It returns at once."""
    threading.Thread(target=_link.run, name="audio", daemon=True).start()


def driver_name(patience: float = 20.0) -> str:
    """Such as "PulseAudio", or "" if there is no device."""
    with _start_device() as process:
        assert process.stdout is not None
        watchdog = threading.Timer(patience, process.kill)
        watchdog.start()
        try:
            return process.stdout.readline().decode().strip()
        finally:
            watchdog.cancel()
