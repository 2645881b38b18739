"""Volume buses. They belong to the player, not to a match, so every tree shares them."""

from __future__ import annotations

import math
from typing import ClassVar

from tidewright.ecs.world import elementary, maths
from tidewright.ecs.world.errors import InvalidValueError

MASTER = "Master"


class AudioServer:
    """Sets the volume of a bus, by name. Any name is a bus, and all pass through "Master"."""

    _volumes: ClassVar[dict[str, float]] = {}
    _muted: ClassVar[set[str]] = set()

    @classmethod
    def set_bus_volume_linear(cls, bus: str, volume: float) -> None:
        """0 is silent, and 1 leaves sounds as they are."""
        if not 0 <= volume < math.inf:
            raise InvalidValueError(f"The volume of {bus!r} must be a number from 0 up, not {volume!r}.")
        cls._volumes[_named(bus)] = float(volume)

    @classmethod
    def get_bus_volume_linear(cls, bus: str) -> float:
        return cls._volumes.get(_named(bus), 1.0)

    @classmethod
    def set_bus_volume_db(cls, bus: str, volume_db: float) -> None:
        cls.set_bus_volume_linear(bus, db_to_linear(volume_db))

    @classmethod
    def get_bus_volume_db(cls, bus: str) -> float:
        return linear_to_db(cls.get_bus_volume_linear(bus))

    @classmethod
    def set_bus_mute(cls, bus: str, enable: bool) -> None:
        """Silence a bus, and keep its volume for later."""
        (cls._muted.add if enable else cls._muted.discard)(_named(bus))

    @classmethod
    def is_bus_mute(cls, bus: str) -> bool:
        return _named(bus) in cls._muted


def linear_to_db(volume: float) -> float:
    """A volume as decibels: 1 is 0 dB, and 0 is minus infinity."""
    if volume < 0:
        raise InvalidValueError(f"A volume is at least 0, not {volume!r}.")
    return 20 * elementary.log10(float(volume))


def db_to_linear(decibels: float) -> float:
    """The reverse of `linear_to_db`, up to 80 dB."""
    if not decibels <= 80:
        raise InvalidValueError(f"A volume is at most 80 dB, not {decibels!r}.")
    return maths.pow(10, decibels / 20)


def reset_buses() -> None:
    """As they are when a program starts."""
    AudioServer._volumes.clear()
    AudioServer._muted.clear()


def gain(bus: str) -> float:
    """What reaches the speaker of a sound on `bus`."""
    return math.prod(
        0.0 if AudioServer.is_bus_mute(name) else AudioServer.get_bus_volume_linear(name)
        for name in {bus, MASTER}
    )


def _named(bus: str) -> str:
    if not isinstance(bus, str):
        raise InvalidValueError(f'A bus goes by its name, such as "Master", not by {bus!r}.')
    return bus
