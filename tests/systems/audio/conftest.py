from dataclasses import dataclass

import pytest

import tidewright as tw
from tidewright.systems.audio.player import Mixer


@dataclass(eq=False)
class FakeVoice:
    volume: float
    pan: float
    name: str
    pitch: float
    playing: bool = True
    paused: bool = False

    def set_volume(self, volume):
        self.volume = volume

    def set_pan(self, pan):
        self.pan = pan

    def set_paused(self, paused):
        self.paused = paused

    def stop(self):
        self.playing = False


@pytest.fixture
def voices(tree, monkeypatch):
    monkeypatch.setattr(tw.AudioServer, "_volumes", {})
    monkeypatch.setattr(tw.AudioServer, "_muted", set())
    started = []

    def speaker(path, volume, pitch, loop, pan=0.0):
        started.append(FakeVoice(volume, pan, path.stem, pitch))
        return started[-1]

    tree.world.resource(Mixer).speaker = speaker
    return started
