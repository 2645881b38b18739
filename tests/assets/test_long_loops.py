"""The music and the ambience, as they decode."""

import functools

import numpy as np
import pytest
import soundfile

from tidewright.assets import ROOT

KEYS = {"menu": 0, "duel": 0, "icewave": 0, "campus": 5, "seawatch": 0, "playtime": 0}
"""The major scale that each keeps to, in semitones above C."""
MAJOR = np.array([0, 2, 4, 5, 7, 9, 11])
BEDS = sorted(f"ambience/{path.name}" for path in (ROOT / "sounds/ambience").iterdir())
PIECES = [f"music/{name}.ogg" for name in KEYS]


@functools.lru_cache(maxsize=1)
def decoded(name):
    samples, rate = soundfile.read(ROOT / "sounds" / name, dtype="float32", always_2d=True)
    return sum(samples.T) / samples.shape[1], rate


def decibels(signal):
    return 20 * np.log10(signal.std())


def step_at_seam(signal):
    """Against the sharpest bend near it."""
    bends = np.abs(np.diff(np.concatenate([signal[-200:], signal[:200]]), 2))
    return bends[198:200].max() / max(np.delete(bends, [198, 199]).max(), 1e-4)


def likeness(signal, rate):
    """Its highest autocorrelation, at delays from 2 s to 60 s. Its loudness alone would echo any rhythm."""
    thinned, rate = signal[::16], rate // 16
    echoes = np.fft.irfft(np.abs(np.fft.rfft(thinned, 2**17)) ** 2)
    return np.abs(echoes[2 * rate : 60 * rate]).max() / echoes[0]


def share_in_key(signal, rate, key):
    frames = signal[: len(signal) // 8192 * 8192].reshape(-1, 8192)[::2]
    power, pitch = (np.abs(np.fft.rfft(frames)) ** 2).sum(axis=0), np.fft.rfftfreq(8192, 1 / rate)
    tuneful = (pitch > 180) & (pitch < 1500)
    notes = np.round(12 * np.log2(pitch[tuneful] / 261.63)).astype(int) % 12
    return np.bincount(notes, power[tuneful])[(MAJOR + key) % 12].sum() / power[tuneful].sum()


@pytest.mark.parametrize("name", KEYS)
def test_a_piece_loops_in_its_key_beneath_the_effects(name):
    signal, rate = decoded(f"music/{name}.ogg")
    assert 60 <= len(signal) / rate <= 100 and step_at_seam(signal) < 1.5
    assert -30.5 < decibels(signal) < -26.5 and np.abs(signal).max() < 0.45
    assert share_in_key(signal, rate, KEYS[name]) > 0.85 > share_in_key(signal, rate, KEYS[name] + 2)


@pytest.mark.parametrize("name", BEDS)
def test_a_bed_does_not_repeat_within_a_minute(name):
    signal, rate = decoded(name)
    assert len(signal) / rate > 60 and likeness(signal, rate) < 0.2 and step_at_seam(signal) < 1.5
    assert -42 < decibels(signal) < -29.5 and np.abs(signal).max() < 0.3


def test_the_checks_hear_a_short_loop_and_a_bad_seam():
    wind, rate = decoded("ambience/wind.ogg")
    assert likeness(np.tile(wind[: 20 * rate], 3), rate) > 0.5
    assert step_at_seam(wind[wind.argmin() :]) > 1.5


def test_they_are_small():
    assert sum((ROOT / "sounds" / name).stat().st_size for name in PIECES + BEDS) < 3_600_000
