"""The node that plays sounds, and where a tree's sounds go."""

from __future__ import annotations

import functools
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, ClassVar, Protocol

from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.scene.system import System
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.scene.units import Quantity
from tidewright.ecs.world import guard
from tidewright.ecs.world.registry import transient
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.vector import Vector2
from tidewright.systems.audio.buses import db_to_linear, gain
from tidewright.systems.audio.variation import check_variation, varied
from tidewright.systems.storage.files import Files

SOUND_SUFFIXES = (".wav", ".ogg", ".mp3", ".flac")
_linear = functools.lru_cache(maxsize=64)(db_to_linear)  # every player asks in every frame
_FOR_SHOW = "when a sound finishes, since that depends on the speaker. Use a Timer"
_STOPPED = "/"


class Voice(Protocol):
    """One sound that has been started."""

    @property
    def playing(self) -> bool:
        """Whether it has yet to end. A paused sound has."""

    def set_volume(self, volume: float) -> None: ...
    def set_pan(self, pan: float) -> None: ...
    def set_paused(self, paused: bool) -> None: ...
    def stop(self) -> None: ...


class Speaker(Protocol):
    def __call__(self, path: Path, volume: float, pitch: float, loop: bool, pan: float = 0.0, /) -> Voice:
        """Starts a file. `pan` is from -1, the left, to 1."""


@dataclass
class Mixer:
    """Where a tree's sounds go. With no speaker, as in a simulation, nothing is loaded or played."""

    speaker: Speaker | None = None
    players: dict[AudioStreamPlayer, None] = field(default_factory=dict)
    """An ordered set, as each restore attaches them again."""
    view: Callable[[], tuple[Vector2, float, float]] = lambda: (Vector2(16.0, 9.0), 0.0, 32.0)
    """The screen's centre, rotation and width, in the world."""
    opening: deque[Callable[[], None]] = field(default_factory=lambda: deque(maxlen=32))
    """What the first scene played as it was built, which is before a tree is given its speaker."""


class AudioStreamPlayer(Node):
    """Plays a WAV, OGG, MP3 or FLAC file. The simulation may start sounds, but must not depend on them."""

    cosmetic = True
    stream: str = ""
    volume_db: Annotated[float, Quantity("dB")] = 0.0
    pitch_scale: float = 1.0
    """The speed of the next `play()`. It is held between 1/16 and 16."""
    random_pitch: Annotated[float, Quantity(low=1)] = 1.0
    """Each play's pitch is multiplied or divided by up to this."""
    random_volume_offset_db: Annotated[float, Quantity("dB", low=0)] = 0.0
    """Each play is louder or quieter by up to this."""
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

    _voices: list[tuple[Voice, float]] = transient([])
    """Each with its own share of the volume."""
    _started: bool = transient(False)
    _waiting: bool = transient(False)
    """Played with no speaker, and to be heard when there is one: a loop, or a sound of the opening."""
    _loop_asked: str = transient("")
    """The stream that a script last played as a loop, or `_STOPPED`. A restore brings back its tick's."""
    _loop_heard: str = transient("")
    _kept_by_seeks: ClassVar[tuple[str, ...]] = ("_loop_asked",)

    @property
    def playing(self) -> bool:
        return any(voice.playing for voice, _ in self._voices)

    def play(self) -> None:
        if self.loop:
            self._loop_asked = self.stream
            if self._voices and self.get_tree().world.resource(Mixer).speaker is None:
                return  # a seek is passing the start of a loop that may still be the right one
            self._loop_heard = self.stream
        self._start()

    def stop(self) -> None:
        if self.loop or self._loop_asked:
            self._loop_asked = _STOPPED
        self._loop_heard = self._loop_asked
        self._silence()

    def _start(self) -> None:
        world = self.get_tree().world
        path, speaker = world.resource(Files).find(self.stream), world.resource(Mixer).speaker
        _linear(self.volume_db)  # fails with no speaker too
        check_variation(self.random_pitch, self.random_volume_offset_db)
        self._started = speaker is not None
        self._waiting = speaker is None and (self.loop or is_opening(self.get_tree()))
        if speaker is not None:
            volume, pan = self._heard()
            pitch, share = varied(self.random_pitch, self.random_volume_offset_db)
            voice = speaker(path, volume * share, self.pitch_scale * pitch, self.loop, pan)
            self._voices.append((voice, share))
            while len(self._voices) > self.max_polyphony:
                self._voices.pop(0)[0].stop()

    def _silence(self) -> None:
        self._started, self._waiting = True, False
        while self._voices:
            self._voices.pop()[0].stop()

    def _heard(self) -> tuple[float, float]:
        """Its volume and its pan."""
        return _linear(self.volume_db) * gain(self.bus), 0.0

    def _mix(self) -> None:
        if self._loop_asked != self._loop_heard:
            self._silence()
            self._loop_heard, self._started = self._loop_asked, bool(self._loop_asked)
            self._waiting = self.loop and self._loop_asked not in ("", _STOPPED)
        if self._waiting and not self.loop and self.get_tree().tick > 1:
            self._waiting = False
        if (self._waiting or (self.autoplay and not self._started)) and self.can_process():
            self._start()
        for voice, share in list(self._voices):
            if voice.playing:
                volume, pan = self._heard()
                voice.set_volume(volume * share)
                voice.set_pan(pan)
                voice.set_paused(self.stream_paused or not self.can_process())
            else:
                voice.stop()
                self._voices.remove((voice, share))
                if not self._voices:
                    with guard.read_only(_FOR_SHOW):
                        self.finished.emit()

    def _process(self, delta: float) -> None:
        self._mix()  # for screens that draw without ticking

    def _attached(self) -> None:
        super()._attached()
        self.get_tree().world.resource(Mixer).players[self] = None
        if self.autoplay and self.loop and self.get_tree().stepping:
            vars(self)["_loop_asked"] = _STOPPED  # what a seek to before this tick brings back
            self._loop_asked = self.stream

    def _detaching(self) -> None:
        self._silence()
        self._started, self._loop_heard = False, self._loop_asked
        del self.get_tree().world.resource(Mixer).players[self]
        super()._detaching()


def is_opening(tree: Tree) -> bool:
    return tree.tick == 0 and not tree.stepping


class AudioSystem(System):
    """Starts what plays by itself, and keeps sounds in step with their volumes and with pause."""

    stage = Stage.RECORD
    runs_while_paused = True

    def update(self, delta: float) -> None:
        if (mixer := self.world.resource(Mixer)).speaker is not None:
            while mixer.opening:
                start = mixer.opening.popleft()
                if self.tree.tick <= 1:  # or a saved match has taken the opening's place
                    start()
            for player in list(mixer.players):
                if player in mixer.players:  # a handler of `finished` may have freed it
                    player._mix()


def audio_plugin(tree: Tree) -> None:
    tree.world.add_resource(Mixer())
    tree.add_system(AudioSystem())
