"""The node that plays sounds, and the volume buses."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from tidewright.ecs.node import Node
from tidewright.ecs.tree import Tree
from tidewright.systems.files import Files

MASTER = "Master"


class Voice(Protocol):
    """One sound that is playing."""

    @property
    def playing(self) -> bool: ...
    def set_volume(self, volume: float) -> None: ...
    def stop(self) -> None: ...


Speaker = Callable[[Path, float, float, bool], Voice]
"""Starts a file at a volume and pitch, looping or not."""


class Mixer:
    """A tree's volume buses. With no speaker, as in a simulation, nothing is loaded or played."""

    def __init__(self) -> None:
        self.speaker: Speaker | None = None
        self.bus_volumes: dict[str, float] = {}

    def gain(self, bus: str) -> float:
        own = 1.0 if bus == MASTER else self.bus_volumes.get(bus, 1.0)
        return own * self.bus_volumes.get(MASTER, 1.0)


class AudioStreamPlayer(Node):
    """Plays a WAV file. It is cosmetic: the simulation may start sounds, but must not depend on them."""

    cosmetic = True
    stream: str = ""
    volume_db: float = 0.0
    pitch_scale: float = 1.0
    bus: str = "Effects"
    """Any name. Its volume is multiplied by that of "Master"."""
    autoplay: bool = False
    loop: bool = False
    max_polyphony: int = 4
    """How many plays may overlap before the oldest is cut off."""
    _voices: list[Voice] = []
    _started = False

    @property
    def playing(self) -> bool:
        return any(voice.playing for voice in self._voices)

    def play(self) -> None:
        world = self.get_tree().world
        path, speaker = world.resource(Files).find(self.stream), world.resource(Mixer).speaker
        if speaker is not None:
            self._started = True
            self._voices.append(speaker(path, self._volume(), self.pitch_scale, self.loop))
            while len(self._voices) > self.max_polyphony:
                self._voices.pop(0).stop()

    def stop(self) -> None:
        while self._voices:
            self._voices.pop().stop()

    def _volume(self) -> float:
        return math.pow(10, self.volume_db / 20) * self.get_tree().world.resource(Mixer).gain(self.bus)

    def _process(self, delta: float) -> None:
        if self.autoplay and not self._started:
            self.play()
        for voice in self._voices:
            voice.set_volume(self._volume())

    def _detaching(self) -> None:
        self.stop()


def audio_plugin(tree: Tree) -> None:
    tree.world.add_resource(Mixer())
