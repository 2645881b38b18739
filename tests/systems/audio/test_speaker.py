"""Voices with no device."""

import json
import math
import types

import numpy as np
import pytest

import tidewright as tw
from tests.systems.audio.sounds import tone, write
from tidewright.systems.audio import speaker
from tidewright.systems.audio.mixing import Mix, Order
from tidewright.systems.audio.player import Mixer


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    made = types.SimpleNamespace(now=0.0, monotonic=lambda: made.now)
    monkeypatch.setattr(speaker, "time", made)
    monkeypatch.setattr(speaker, "_link", speaker._Link())
    monkeypatch.setattr(tw.AudioServer, "_volumes", {})
    return made


@pytest.fixture
def player(tree, tmp_path):
    tree.world.resource(Mixer).speaker = speaker.DeviceVoice
    return tree.root.add_child(tw.AudioStreamPlayer(stream=str(write(tmp_path / "a.ogg", tone(1)))))


@pytest.mark.parametrize(
    ("pitch", "seconds"),
    [(1, 1), (np.float32(2), 0.5), (0, 16), (-3, 16), (1e300, 1 / 16), (math.inf, 1 / 16), (math.nan, 1)],
)
def test_any_pitch_plays_and_finishes_on_time(tree, player, clock, pitch, seconds):
    player.pitch_scale = pitch
    player.finished.connect(player.queue_free)
    player.play()
    mix = Mix()
    mix.follow(map(Order._make, json.loads(json.dumps(speaker._link.orders()))))
    mix.feed()
    assert np.abs(mix.render(2000)).max() == pytest.approx(0.5, abs=0.1)
    for clock.now, alive in ((seconds * 0.99, True), (seconds * 1.01, False)):
        tree.step(2)
        assert tw.is_instance_valid(player) == alive


def test_time_stands_still_while_paused(tree, player, clock):
    player.play()
    for clock.now, player.stream_paused in ((0.5, True), (100, False), (100.4, False)):
        tree.step()
        assert player.playing
    clock.now = 100.6
    assert not player.playing


def test_an_ending_rings_out_and_a_stop_does_not(tree, player, clock):
    player.play()
    clock.now = 1.01
    tree.step()
    assert not player.playing and len(speaker._link.orders()) == 1
    player.loop = True
    player.play()
    clock.now = 1000
    assert player.playing and len(speaker._link.orders()) == 1
    player.stop()
    assert speaker._link.orders() == []


def test_old_voices_are_forgotten(player):
    for _ in range(500):
        player.play()
    assert len(speaker._link.voices) <= player.max_polyphony + 1


def test_a_file_that_is_saved_again_has_its_new_length(player, clock):
    player.play()
    write(player.stream, tone(3))
    player.play()
    clock.now = 2
    assert player.playing


def test_a_broken_file_is_named_when_played(player, tmp_path):
    (tmp_path / "a.ogg").write_bytes(b"OggS")
    with pytest.raises(tw.InvalidValueError, match=r"a\.ogg cannot be played"):
        player.play()
