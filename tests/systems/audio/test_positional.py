import math

import numpy as np
import pytest

import tidewright as tw
from tests.systems.audio.sounds import write
from tidewright.systems.audio.mixing import FADE, RATE, Mix, Order
from tidewright.systems.audio.player import Mixer
from tidewright.systems.render.camera import opening_view
from tidewright.systems.render.plugin import Display


def heard(voice):
    return pytest.approx((voice.volume, voice.pan), abs=1e-6)


def test_a_sound_follows_its_parent_past_the_middle_of_the_screen(tree, voices):
    boat = tree.root.add_child(tw.Node2D(position=(-1, 9)))
    boat.add_child(tw.AudioStreamPlayer2D(stream="sea.wav", position=(1, 0), max_distance=40)).play()
    assert heard(voices[0]) == (0.6, -0.5)
    for x, expected in [(15, (1, 0)), (23, (0.8, 0.25)), (51, (0.1, 1)), (60, (0, 0))]:
        boat.position = (x, 9)
        tree.step()
        assert heard(voices[0]) == expected


def test_it_is_heard_from_the_camera_or_else_from_a_listener(tree, voices):
    tree.root.add_child(tw.Camera2D(position=(100, 0), zoom=2))
    tree.world.resource(Display).view = opening_view(tree)
    horn = tw.AudioStreamPlayer2D(stream="horn.wav", position=(105, 0), attenuation=2, panning_strength=2)
    tree.root.add_child(horn).play()
    assert heard(voices[0]) == (0.81, 0.625)
    listener = tree.root.add_child(tw.AudioListener2D(position=(101, 0), rotation=math.pi))
    listener.make_current()
    tree.step()
    assert heard(voices[0]) == (0.92**2, -0.5)
    listener.clear_current()
    tree.step()
    assert heard(voices[0]) == (0.81, 0.625)


def test_a_one_shot_out_of_earshot_cuts_off_none_that_is_heard(tree, voices):
    before = tree.state_hash()
    tw.play_sound("hit", position=(26, 9), max_polyphony=1)
    tw.play_sound("hit", position=(500, 9), max_polyphony=1)
    (voice,) = voices
    assert voice.playing and heard(voice) == (0.8, 10 / 32) and tree.state_hash() == before
    with pytest.raises(tw.InvalidValueError, match="two numbers"):
        tw.play_sound("hit", position=tree.root)


@pytest.mark.parametrize(("resumed", "expected"), [(False, ["hit", "horn", "sea"]), (True, ["sea"])])
def test_what_the_first_scene_plays_in_ready_is_heard(tree, voices, resumed, expected):
    class Level(tw.Node):
        def _ready(self):
            tw.play_sound("hit")
            self.add_child(tw.AudioStreamPlayer(stream="horn.wav")).play()
            self.add_child(tw.AudioStreamPlayer(stream="sea.wav", loop=True)).play()

    mixer = tree.world.resource(Mixer)
    speaker, mixer.speaker = mixer.speaker, None
    tree.change_scene(Level())
    tree.step(60 * resumed)
    mixer.speaker = speaker
    tree.process_frame(0)
    tree.step(3)
    assert sorted(voice.name for voice in voices) == expected


def test_the_mixer_pans_without_a_click(tmp_path):
    order = Order(
        0, str(write(tmp_path / "a.wav", np.full(RATE, 0.5), RATE)), 1.0, False, 1.0, False, 0.0, -1.0
    )
    mix = Mix()
    mix.follow([order])
    mix.feed()
    left = mix.render(100)
    mix.follow([order._replace(pan=0.5)])
    both = np.concatenate([left, mix.render(2 * FADE)])
    assert both[0] == pytest.approx([0.5, 0], abs=1e-3) and both[-1] == pytest.approx([0.25, 0.5], abs=1e-3)
    assert np.abs(np.diff(both, axis=0)).max() < 0.6 / FADE
