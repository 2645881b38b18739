"""The menus' sounds. They belong to no tree, so one plays on while the screen changes."""

from __future__ import annotations

from tidewright import assets
from tidewright.ecs.scene.node import Node
from tidewright.systems.audio.buses import gain
from tidewright.systems.audio.player import Speaker, Voice
from tidewright.systems.audio.variation import varied

MOST_VOICES = 6
RANDOM_PITCH, RANDOM_VOLUME_DB = 1.012, 2.0
"""Slight, as they are notes in the key of the menu's music."""


class Cues:
    """One sound a frame: the last that was asked for, which is the outcome of a press."""

    def __init__(self) -> None:
        self.speaker: Speaker | None = None
        self.wanted = ""
        self._voices: list[Voice] = []

    def play(self, sound: str) -> None:
        self.wanted = sound

    def mix(self) -> None:
        sound, self.wanted = self.wanted, ""
        if sound and self.speaker is not None:
            path, (pitch, share) = assets.ROOT / "sounds" / sound, varied(RANDOM_PITCH, RANDOM_VOLUME_DB)
            self._voices.append(self.speaker(path, gain("Effects") * share, pitch, False))
        while self._voices and (len(self._voices) > MOST_VOICES or not self._voices[0].playing):
            self._voices.pop(0).stop()

    def stop(self) -> None:
        while self._voices:
            self._voices.pop().stop()


def cue(node: Node, sound: str) -> None:
    """Play a menu's sound, if the node's tree is on screen."""
    world = node.get_tree().world
    if world.has_resource(Cues):
        world.resource(Cues).play(sound)
