import pytest

import tidewright as tw
from tidewright.systems.audio import music


@pytest.fixture
def wait(tree, monkeypatch):
    """Draws frames, with no ticks."""
    now = [0.0]
    monkeypatch.setattr(music, "monotonic", lambda: now[0])

    def frames(seconds):
        tree.process_frame(0)
        tree.process_frame(0)
        for _ in range(round(seconds * 20)):
            now[0] += 0.05
            tree.process_frame(0.05)

    return frames


class Level(tw.Node):
    song = "sea.wav"

    def _decorate(self):
        self.music = self.add_child(tw.MusicPlayer(stream=self.song))

    def _physics_process(self, delta):
        if self.get_tree().tick == 5:
            self.music.stream = "victory.wav"


def playing(voices):
    return {voice.name: round(voice.volume, 3) for voice in voices if voice.playing}


def test_the_next_scenes_music_fades_in_at_equal_power_however_slow_the_game(tree, voices, wait):
    tree.change_scene(Level())
    wait(1.1)
    assert playing(voices) == {"sea": 1}
    tree.change_scene(Level(song="horn.wav"))
    tree.time_scale = 0.0
    wait(0.5)
    assert playing(voices) == {"sea": 0.707, "horn": 0.707}
    wait(0.6)
    assert playing(voices) == {"horn": 1}
    tree.current_scene.music.stream = ""
    wait(1.1)
    assert playing(voices) == {}


def test_it_plays_on_through_scenes_with_the_same_music_or_none(tree, voices, wait):
    for scene in (Level(), Level(), tw.Node()):
        tree.change_scene(scene)
        wait(1.1)
    tw.AudioServer.set_bus_volume_linear("Music", 0.5)
    wait(0)
    assert len(voices) == 1 and playing(voices) == {"sea": 0.5}
    tree.close()
    assert playing(voices) == {}


def test_a_later_player_is_heard_until_it_leaves_and_a_fade_turns_back(tree, voices, wait):
    tree.change_scene(Level())
    wait(1.1)
    boss = tree.current_scene.add_child(tw.MusicPlayer(stream="horn.wav"))
    wait(0.5)
    boss.free()
    wait(0.6)
    assert len(voices) == 2 and playing(voices) == {"sea": 1}


def test_a_pause_holds_only_music_that_is_pausable(tree, voices, wait):
    tree.change_scene(Level())
    tree.paused = True
    wait(0.1)
    assert not voices[0].paused
    tree.current_scene.music.process_mode = tw.ProcessMode.PAUSABLE
    wait(0.1)
    assert voices[0].paused


def test_a_seek_brings_the_music_of_that_tick_and_restarts_none(tree, voices, wait):
    tree.change_scene(Level())
    early = tree.snapshot()
    tree.step(10)
    late = tree.snapshot()
    tree.change_scene(Level(song="horn.wav"))
    for snapshot, name, count in [(late, "victory", 1), (late, "victory", 1), (early, "sea", 2)]:
        tree.restore(snapshot)
        wait(1.1)
        assert playing(voices) == {name: 1} and len(voices) == count
        assert tree.state_hash() == snapshot.hash()


def test_a_wrong_name_fails_with_no_speaker(tree):
    player = tree.root.add_child(tw.MusicPlayer())
    with pytest.raises(tw.InvalidValueError, match=r"sea\.wav"):
        player.stream = "see.wav"
