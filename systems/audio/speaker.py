"""Sound output through pyglet, which falls back to silence where there is no device."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any

from pyglet import media

from tidewright.ecs.errors import InvalidValueError


def driver_name() -> str:
    """Such as "PulseAudio" or "Silent"."""
    driver = media.get_audio_driver()  # type: ignore[no-untyped-call]
    return type(driver).__name__.removesuffix("Driver") if driver else "Silent"


@functools.cache
def _load(path: Path) -> Any:
    try:
        return media.load(str(path), streaming=False)
    except Exception as error:  # each decoder raises its own kind
        raise InvalidValueError(f"{path} is not a sound that can be played; use WAV ({error}).") from None


class DeviceVoice:
    def __init__(self, path: Path, volume: float, pitch: float, loop: bool) -> None:
        self._player = media.Player()
        self._player.queue(_load(path))
        self._player.volume, self._player.pitch, self._player.loop = volume, pitch, loop
        self._player.play()

    @property
    def playing(self) -> bool:
        return self._player.source is not None

    def set_volume(self, volume: float) -> None:
        if volume != self._player.volume:
            self._player.volume = volume

    def set_paused(self, paused: bool) -> None:
        if self.playing and paused == self._player.playing:
            (self._player.pause if paused else self._player.play)()

    def stop(self) -> None:
        self._player.pause()
        self._player.delete()
