import pytest

import tidewright as tw
from tidewright.systems.audio.player import Mixer


def test_buses_multiply_and_reach_what_is_playing(tree, voices):
    for bus in ("Music", "Effects", "Master"):
        tree.root.add_child(tw.AudioStreamPlayer(stream="sea.wav", bus=bus, volume_db=-20)).play()
    before = tree.state_hash()
    tw.AudioServer.set_bus_volume_linear("Master", 0.5)
    tw.AudioServer.set_bus_volume_db("Music", -20)
    tw.AudioServer.set_bus_mute("Effects", True)
    tree.process_frame(0)
    assert [voice.volume for voice in voices] == pytest.approx([0.005, 0, 0.05])
    assert tw.AudioServer.get_bus_volume_db("Music") == pytest.approx(-20) and tree.state_hash() == before


def test_autoplay_and_pause_work_in_a_script_that_never_calls_super(tree, voices):
    class Music(tw.AudioStreamPlayer):
        def _process(self, delta):
            pass

    music = tree.root.add_child(Music(stream="sea.wav", autoplay=True))
    tree.step(2)
    (voice,) = voices
    for paused in (True, False):
        tree.paused = paused
        tree.step()
        assert voice.paused == paused
    music.free()
    assert not voice.playing


def test_polyphony_and_finished(tree, voices):
    player = tree.root.add_child(tw.AudioStreamPlayer(stream="hit.wav", max_polyphony=2))
    player.finished.connect(player.queue_free)
    for _ in range(3):
        player.play()
    assert [voice.playing for voice in voices] == [False, True, True]
    for voice in voices[1:]:
        assert tw.is_instance_valid(player)
        voice.playing = False
        tree.step(2)
    assert not tw.is_instance_valid(player)


def test_the_end_of_a_sound_cannot_steer_the_simulation(tree, voices):
    ship = tree.root.add_child(tw.Node())
    player = ship.add_child(tw.AudioStreamPlayer(stream="hit.wav"))
    player.finished.connect(ship.queue_free)
    player.play()
    voices[0].playing = False
    with pytest.raises(tw.StateError, match="Use a Timer"):
        tree.step()


@pytest.mark.parametrize(("bus", "volume"), [(0, 1), ("Music", -1), ("Music", float("nan"))])
def test_bad_volumes_are_refused(voices, bus, volume):
    with pytest.raises(tw.InvalidValueError):
        tw.AudioServer.set_bus_volume_linear(bus, volume)
    assert tw.AudioServer.get_bus_volume_linear("Music") == 1


def test_one_shots_keep_their_own_volumes_and_leave_nothing_behind(tree, voices):
    before = tree.state_hash()
    tw.play_sound("hit", -20)
    tw.play_sound("hit.wav")
    tw.AudioServer.set_bus_volume_linear("Effects", 0.5)
    tree.process_frame(0)
    assert [voice.volume for voice in voices] == pytest.approx([0.05, 0.5]) and tree.state_hash() == before
    for voice in voices:
        voice.stop()
    tree.process_frame(0)
    assert tree.root.get_children() == []


def test_a_one_shot_outlasts_its_caller_and_waits_in_a_pause(tree, voices):
    class Bomb(tw.Node):
        def _physics_process(self, delta):
            tw.play_sound("hit")
            self.queue_free()

    tree.root.add_child(Bomb())
    tree.step(2)
    tree.paused = True
    tree.step()
    assert [(voice.playing, voice.paused) for voice in voices] == [(True, True)]
    tree.close()
    assert not voices[0].playing


def test_too_many_one_shots_cut_off_only_the_oldest_of_the_same_file(tree, voices):
    for name in ("thud", "hit", "hit", "hit"):
        tw.play_sound(name, max_polyphony=2)
    assert [voice.playing for voice in voices] == [True, False, True, True]


def test_with_no_speaker_a_one_shot_makes_no_node_but_must_exist(tree):
    tw.play_sound("hit")
    assert tree.root.get_children() == []
    with pytest.raises(tw.InvalidValueError, match=r"splahs\.wav.*splash\.wav"):
        tw.play_sound("splahs")


def test_decibels():
    assert [tw.linear_to_db(volume) for volume in (1, 0.1, 0)] == [0, -20, -float("inf")]
    assert tw.db_to_linear(-20) == pytest.approx(0.1)
    with pytest.raises(tw.InvalidValueError, match="at least 0"):
        tw.linear_to_db(-1)


def test_a_player_that_has_been_through_a_restore_can_be_freed(tree, voices):
    music = tree.root.add_child(tw.AudioStreamPlayer(stream="sea.wav", autoplay=True))
    tree.restore(tree.snapshot())
    music.free()
    tree.step()
    assert not tree.world.resource(Mixer).players and not voices


def test_a_one_shot_from_a_pause_menu_is_heard(tree, voices):
    tree.paused = True
    tw.play_sound("hit")
    tree.step()
    assert not voices[0].paused


def test_a_one_shot_that_is_too_loud_fails_with_no_speaker_too(tree):
    with pytest.raises(tw.InvalidValueError, match="at most 80 dB"):
        tw.play_sound("hit", 100)


def test_each_play_keeps_a_pitch_and_volume_of_its_own_only_if_asked(tree, voices):
    tw.play_sound("splash", pitch_scale=2)
    for _ in range(60):
        tw.play_sound("thud", pitch_scale=2, max_polyphony=60, random_pitch=1.25, random_volume_offset_db=6)
    plain, *others = voices
    pitches, volumes = [voice.pitch for voice in others], [voice.volume for voice in others]
    tree.step()
    assert (plain.pitch, plain.volume) == (2, 1) and [voice.volume for voice in others] == volumes
    assert 1.6 <= min(pitches) < 1.9 < 2.1 < max(pitches) <= 2.5
    assert 0.5 < min(volumes) < 0.85 < 1.15 < max(volumes) < 2


@pytest.mark.parametrize("wrong", [{"random_pitch": 0.1}, {"random_volume_offset_db": -3}])
def test_a_wrong_variation_is_refused_with_no_speaker(tree, wrong):
    with pytest.raises(tw.InvalidValueError, match=next(iter(wrong))):
        tw.play_sound("splash", **wrong)


class Siren(tw.Node):
    """Sounds from the third tick to the sixth, when splashing takes over from it and from the sea."""

    def _ready(self):
        self.add_child(tw.AudioStreamPlayer("Horn", stream="hit.wav", loop=True))
        self.add_child(tw.AudioStreamPlayer("Sea", stream="sea.wav", loop=True, autoplay=True))

    def _physics_process(self, delta):
        if self.get_tree().tick == 2:
            self.get_node("Horn").play()
        if self.get_tree().tick == 5:
            self.get_node("Horn").stop()
            self.get_node("Sea").stop()
            self.add_child(tw.AudioStreamPlayer(stream="splash.wav", loop=True, autoplay=True))


def test_after_a_seek_the_loops_are_those_of_that_tick(tree, voices):
    def heard():
        tree.process_frame(0)
        return sorted(voice.name for voice in voices if voice.playing)

    mixer, states = tree.world.resource(Mixer), []
    speaker, mixer.speaker = mixer.speaker, None
    tree.root.add_child(Siren())
    for _ in range(3):
        states.append(tree.snapshot())
        tree.step(3)
    mixer.speaker = speaker
    for index in (1, 0, 2, 0, 1, 2, 1):
        tree.restore(states[index])
        assert heard() == [["sea"], ["hit", "sea"], ["splash"]][index]
    started, mixer.speaker = len(voices), None  # as the viewer goes a little way back
    tree.restore(states[0])
    tree.step(4)
    mixer.speaker = speaker
    assert heard() == ["hit", "sea"] and len(voices) == started
