"""The node that plays sounds, and one-shot sounds that need no node."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Protocol

from tidewright.ecs.scene.node import Node, ProcessMode
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.system import System
from tidewright.ecs.scene.tree import Tree, active_tree
from tidewright.ecs.scene.units import Quantity
from tidewright.ecs.world import guard
from tidewright.ecs.world.registry import transient
from tidewright.ecs.world.schedule import Stage
from tidewright.systems.audio.buses import db_to_linear, gain
from tidewright.systems.storage.files import Files

SOUND_SUFFIXES = (".wav", ".ogg", ".mp3", ".flac")
_linear = functools.lru_cache(maxsize=64)(db_to_linear)  # every player asks in every frame
_FOR_SHOW = "when a sound finishes, since that depends on the speaker. Use a Timer"


class Voice(Protocol):
    """One sound that has been started."""

    @property
    def playing(self) -> bool:
        """Whether it has yet to end. A paused sound has."""

    def set_volume(self, volume: float) -> None: ...
    def set_paused(self, paused: bool) -> None: ...
    def stop(self) -> None: ...


Speaker = Callable[[Path, float, float, bool], Voice]
"""Starts a file at a volume and pitch, looping or not."""


@dataclass
class Mixer:
    """Where a tree's sounds go. With no speaker, as in a simulation, nothing is loaded or played."""

    speaker: Speaker | None = None
    players: dict[AudioStreamPlayer, None] = field(default_factory=dict)
    """An ordered set, as each restore attaches them again."""


class AudioStreamPlayer(Node):
    """Plays a WAV, OGG, MP3 or FLAC file. The simulation may start sounds, but must not depend on them."""

    cosmetic = True
    stream: str = ""
    volume_db: Annotated[float, Quantity("dB")] = 0.0
    pitch_scale: float = 1.0
    """The speed of the next `play()`. It is held between 1/16 and 16."""
    bus: str = "Effects"
    """Any name. `AudioServer` sets its volume."""
    autoplay: bool = False
    loop: bool = False
    stream_paused: bool = False
    """Sounds also wait while the node's process mode stops it."""
    max_polyphony: int = 4
    """How many plays may overlap before the oldest is cut off."""

    finished = Signal[()]()
    """The last sound has run to its end."""

    _voices: list[Voice] = transient([])
    _started: bool = transient(False)

    @property
    def playing(self) -> bool:
        return any(voice.playing for voice in self._voices)

    def play(self) -> None:
        world = self.get_tree().world
        path, speaker = world.resource(Files).find(self.stream), world.resource(Mixer).speaker
        volume, self._started = self._volume(), speaker is not None
        if speaker is not None:
            self._voices.append(speaker(path, volume, self.pitch_scale, self.loop))
            while len(self._voices) > self.max_polyphony:
                self._voices.pop(0).stop()

    def stop(self) -> None:
        self._started = True
        while self._voices:
            self._voices.pop().stop()

    def _volume(self) -> float:
        return _linear(self.volume_db) * gain(self.bus)

    def _mix(self) -> None:
        if self.autoplay and not self._started and self.can_process():
            self.play()
        for voice in list(self._voices):
            if voice.playing:
                voice.set_volume(self._volume())
                voice.set_paused(self.stream_paused or not self.can_process())
            else:
                voice.stop()
                self._voices.remove(voice)
                if not self._voices:
                    with guard.read_only(_FOR_SHOW):
                        self.finished.emit()

    def _process(self, delta: float) -> None:
        self._mix()  # for screens that draw without ticking

    def _attached(self) -> None:
        self.get_tree().world.resource(Mixer).players[self] = None

    def _detaching(self) -> None:
        self.stop()
        self._started = False
        del self.get_tree().world.resource(Mixer).players[self]


def play_sound(
    stream: str,
    volume_db: float = 0.0,
    pitch_scale: float = 1.0,
    *,
    bus: str = "Effects",
    max_polyphony: int = 4,
) -> None:
    """Play a sound once, in the running tree. It outlasts its caller. A name with no suffix is a WAV file's.

    Beyond `max_polyphony` plays of one file, the oldest is cut off. A pause holds only earlier sounds.
    """
    tree, stream = active_tree(), stream if Path(stream).suffix else f"{stream}.wav"
    # A wrong name or volume fails with no speaker too, so any test notices.
    tree.world.resource(Files).find(stream)
    db_to_linear(volume_db)
    if tree.world.resource(Mixer).speaker is not None:
        group = f"tw.one_shots:{stream}"
        player = AudioStreamPlayer(
            stream=stream, volume_db=volume_db, pitch_scale=pitch_scale, bus=bus, groups=[group]
        )
        player.process_mode = ProcessMode.ALWAYS if tree.paused else ProcessMode.INHERIT
        player.finished.connect(player.queue_free)
        tree.root.add_child(player).play()
        for oldest in tree.get_nodes_in_group(group)[::-1][max_polyphony:]:
            oldest.free()


class AudioSystem(System):
    """Starts what plays by itself, and keeps sounds in step with their volumes and with pause."""

    stage = Stage.RECORD
    runs_while_paused = True

    def update(self, delta: float) -> None:
        if (mixer := self.world.resource(Mixer)).speaker is not None:
            for player in list(mixer.players):
                if player in mixer.players:  # a handler of `finished` may have freed it
                    player._mix()


def audio_plugin(tree: Tree) -> None:
    tree.world.add_resource(Mixer())
    tree.add_system(AudioSystem())
