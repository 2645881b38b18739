import tracemalloc

import numpy as np
import pytest

from tests.systems.audio.sounds import impurity, tone, write
from tidewright.systems.audio.mixing import FADE, MOST_TRACKS, RATE, Mix, Order
from tidewright.systems.audio.speaker import PITCHES


def order(path, number=0, **changes):
    return Order(number, str(path), 1.0, False, 1.0, False, 0.0)._replace(**changes)


def hear(mix, seconds, period=941):
    heard, count = [], round(seconds * RATE)
    for start in range(0, count, period):
        mix.feed()
        heard.append(mix.render(min(period, count - start))[:, 0])
    return np.concatenate(heard)


def playing(*orders):
    mix = Mix()
    mix.follow(orders)
    return mix


@pytest.fixture
def steady(tmp_path):
    return write(tmp_path / "steady.wav", np.full(RATE, 0.5), RATE)


@pytest.mark.parametrize("length", [1, 777, 32768, 40960, 100_001])
def test_a_loop_repeats_to_the_sample(tmp_path, length):
    saved = np.random.default_rng(1).uniform(-1, 1, length).astype("f4")
    mix = playing(order(write(tmp_path / "a.wav", saved, RATE, subtype="FLOAT"), loop=True))
    assert np.array_equal(hear(mix, 5), np.resize(saved, 5 * RATE))


@pytest.mark.parametrize("seconds", [0.2, 6], ids=["kept", "streamed"])
@pytest.mark.parametrize(("rate", "pitch"), [(8000, 1), (22050, 1.37), (44100, 1), (192000, 4)])
def test_a_resampled_loop_has_no_seam(tmp_path, seconds, rate, pitch):
    mix = playing(order(write(tmp_path / "a.flac", tone(seconds, rate), rate), loop=True, pitch=pitch))
    assert impurity(hear(mix, 7)[1000:], 440 * pitch) < 0.002


@pytest.mark.parametrize("suffix", ["ogg", "mp3"])
def test_a_compressed_loop_keeps_its_length(tmp_path, suffix):
    once, twice = hear(playing(order(write(tmp_path / f"a.{suffix}", tone(1)), loop=True)), 3)[RATE:].reshape(
        2, -1
    )
    assert np.abs(once - twice).max() < 0.001 and impurity(once[2000:-2000]) < 0.1


@pytest.mark.parametrize("pitch", [PITCHES[0], 0.5, 1, PITCHES[1]])
def test_pitch_sets_the_length(tmp_path, pitch):
    mix = playing(order(write(tmp_path / "a.wav", np.full(2205, 0.5), 22050), pitch=pitch))
    half_way_down = 2204.5 / 22050  # between the last sample and the silence after it
    assert np.sum(hear(mix, 2) > 0.25) == pytest.approx(half_way_down * RATE / pitch, abs=2)


@pytest.mark.parametrize("period", [64, 941])
@pytest.mark.parametrize(("change", "level"), [({"volume": 0.2}, 0.1), ({"paused": True}, 0), (None, 0)])
def test_volume_pause_and_stop_fade(steady, change, level, period):
    mix = playing(order(steady))
    before = hear(mix, 0.1)
    mix.follow([order(steady, **change)] if change else [])
    heard = np.concatenate([before, hear(mix, 0.1, period)])
    assert heard[0] == 0.5 and heard[len(before) + FADE :] == pytest.approx(level)
    assert np.abs(np.diff(heard)).max() < 0.51 / FADE


def test_a_pause_loses_nothing(steady):
    mix, heard = Mix(), []
    for paused, seconds in ((False, 0.3), (True, 2), (False, 2)):
        mix.follow([order(steady, paused=paused)])
        heard.append(hear(mix, seconds))
    assert np.count_nonzero(np.concatenate(heard)) == pytest.approx(RATE, abs=1)


def test_a_sound_that_has_ended_is_not_started_again(steady):
    mix = playing(order(steady))
    hear(mix, 1.1)
    mix.follow([order(steady)])
    assert not hear(mix, 0.1).any()


@pytest.mark.parametrize(("loop", "elapsed"), [(False, 1.5), (True, 3601.5)])
def test_an_old_sound_is_joined_where_it_is(tmp_path, loop, elapsed):
    saved = np.linspace(0, 1, 2 * RATE, dtype="f4")
    mix = playing(order(write(tmp_path / "a.wav", saved, RATE, subtype="FLOAT"), loop=loop, elapsed=elapsed))
    heard = hear(mix, 0.5)
    assert heard[0] < 0.01 and np.array_equal(heard[FADE:], saved[RATE * 3 // 2 + FADE :])


def test_sounds_add_up_to_a_limit(steady):
    assert hear(playing(order(steady), order(steady, 1, volume=0.5)), 0.01) == pytest.approx(0.75)
    assert hear(playing(order(steady, volume=100)), 0.01) == pytest.approx(1)
    crowd = playing(*(order(steady, number, volume=0.001) for number in range(1000)))
    assert hear(crowd, 0.01) == pytest.approx(MOST_TRACKS * 0.0005, rel=1e-4)


def test_a_damaged_missing_or_empty_file_ends_only_its_own_sound(tmp_path, steady, capsys):
    cut = write(tmp_path / "cut.flac", tone(1))
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size // 2])
    files = [steady, cut, tmp_path / "gone.wav", write(tmp_path / "empty.wav", tone(0))]
    mix = playing(*(order(path, number, loop=True) for number, path in enumerate(files)))
    assert hear(mix, 2)[RATE:] == pytest.approx(0.5)
    errors = capsys.readouterr().err
    assert "cut.flac cannot be played" in errors and "gone.wav cannot be played" in errors


@pytest.mark.parametrize("suffix", ["wav", "mp3"])
def test_a_long_file_is_streamed(tmp_path, suffix):
    path = write(tmp_path / f"a.{suffix}", tone(40))  # 14 MB as stereo floats
    tracemalloc.start()
    try:
        mix = playing(order(path, loop=True))
        for _ in range(90):
            assert hear(mix, 0.5, RATE // 4).any()
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()
