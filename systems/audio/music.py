"""Music that cross-fades. A scene says what is wanted, and the tree plays it.

So a change of scene, a seek and a restore need nothing of their own: each only changes what is wanted.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import Annotated

from tidewright.ecs.scene.node import Node, ProcessMode
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.scene.units import Quantity
from tidewright.ecs.world.registry import transient
from tidewright.systems.audio.buses import db_to_linear, gain
from tidewright.systems.audio.player import Mixer, Voice
from tidewright.systems.storage.files import Files

MUSIC, DECK = "_music", "@Music"
LONGEST_STEP = 0.1
"""Seconds. A fade waits for a scene that is slow to load, and is not skipped."""


class MusicPlayer(Node):
    """Names the music for as long as it is in the tree. Of several, the last in tree order is heard.

    Another `stream` cross-fades in. The same one plays on, and so does the music when no player is left.
    """

    cosmetic = True
    process_mode = ProcessMode.ALWAYS
    stream: str = ""
    """A sound file, or "" for silence."""
    fade_time: Annotated[float, Quantity("s", low=0)] = 1.0
    """How long its stream takes to fade in, and the one before to fade out."""
    volume_db: Annotated[float, Quantity("dB")] = 0.0
    bus: str = "Music"
    loop: bool = True
    stream_paused: bool = False
    """With the `process_mode` PAUSABLE, it also waits while the tree is paused."""

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        if name in ("stream", "volume_db") and self._tree is not None:
            self._check()

    def _check(self) -> None:
        """A wrong name or volume fails with no speaker too, so any test notices."""
        db_to_linear(self.volume_db)
        if self.stream:
            self.get_tree().world.resource(Files).find(self.stream)

    def _attached(self) -> None:
        self._check()
        self.add_to_group(MUSIC)
        self.get_tree().deferred.add(partial(_add_deck, self.get_tree()), cosmetic=True)


def _add_deck(tree: Tree) -> None:
    if not tree.root.has_node(DECK):
        tree.root.add_child(_Deck(DECK))


@dataclass
class _Track:
    voice: Voice
    volume: float
    bus: str
    level: float = 0.0
    """How far it has faded in, from 0 to 1."""


class _Deck(Node):
    """Holds the voices beneath the root, where they outlive scenes. It fades by the clock, not by ticks."""

    cosmetic = True
    process_mode = ProcessMode.ALWAYS
    _tracks: dict[str, _Track] = transient({})
    _wanted = ""
    _fade_time = 0.0
    _paused = False
    _mixed_at = math.inf

    def _process(self, delta: float) -> None:
        tree, now = self.get_tree(), monotonic()
        seconds, self._mixed_at = min(max(now - self._mixed_at, 0.0), LONGEST_STEP), now
        self._paused = False
        if players := tree.get_nodes_in_group(MUSIC):
            self._follow(players[-1])
        step = 0.0 if self._paused else seconds / self._fade_time if self._fade_time > 0 else 1.0
        for stream, track in list(self._tracks.items()):
            wanted = stream == self._wanted
            track.level = min(track.level + step, 1.0) if wanted else track.level - step
            if wanted or (track.level > 0 and track.voice.playing):
                # Equal power, so that the two together stay as loud as one.
                track.voice.set_volume(math.sin(track.level * math.pi / 2) * track.volume * gain(track.bus))
                track.voice.set_paused(self._paused)
            else:
                self._tracks.pop(stream).voice.stop()

    def _follow(self, player: MusicPlayer) -> None:
        world, stream, volume = self.get_tree().world, player.stream, db_to_linear(player.volume_db)
        self._wanted, self._fade_time = stream, player.fade_time
        self._paused = player.stream_paused or not player.can_process()
        if track := self._tracks.get(stream):  # one that is still fading out comes back from where it is
            track.volume, track.bus = volume, player.bus
        elif stream and (speaker := world.resource(Mixer).speaker) is not None:
            first = 0.0 if player.fade_time > 0 else volume * gain(player.bus)
            voice = speaker(world.resource(Files).find(stream), first, 1.0, player.loop)
            self._tracks[stream] = _Track(voice, volume, player.bus)

    def _detaching(self) -> None:
        while self._tracks:
            self._tracks.popitem()[1].voice.stop()
