"""The cistern's tune, and its sounds."""

import numpy as np
from numpy.random import default_rng

from tidewright.assets.make.sounds import GLASS, MARIMBA, QUIET, SMALL
from tidewright.assets.make.synth import Signal, Track, bubble, burst, clock, ease, envelope, sine, struck

BEAT = 0.5
CHORDS = (0, 3, 7), (-4, 0, 3), (-2, 3, 7), (-2, 2, 5), (0, 3, 7), (-4, 0, 5), (-4, 0, 3), (-5, -1, 2)
TUNE = (
    {0: 7, 2: 12, 3: 14, 4: 15}, {0: 12, 3: 8, 4: 12}, {0: 10, 2: 7, 3: 10, 4: 15}, {0: 14, 3: 10},
    {0: 12, 2: 15, 3: 17, 4: 19}, {0: 17, 3: 12, 4: 17}, {0: 15, 2: 14, 3: 12}, {0: 11, 3: 14},
)  # fmt: skip
"""For each bar of six beats, the semitones above D that sound on them."""


def _pitch(semitones: float) -> float:
    return float(293.66 * 2 ** (semitones / 12))


def music() -> Signal:
    """A slow round in D minor that echoes, with drips. The bells join the second time through."""
    rng, bar = default_rng(1), 6 * BEAT
    track = Track(16 * bar, loop=True)

    def echoing(signal: Signal, gain: float, when: float) -> None:
        for repeat in range(4):
            track.add(signal, gain * 0.36**repeat, when + 1.5 * BEAT * repeat)

    for number in range(16):
        chord, start, time = CHORDS[number % 8], number * bar, clock(bar + 1.2)
        swell = ease(time / 1.2) * ease((time[-1] - time) / 1.2)
        for note in (chord[0] - 24, *(one - 12 for one in chord)):
            track.add(sine(_pitch(note) * (1 + 0.002 * np.sin(5 * time + note))) * swell, 0.1, start - 0.6)
        for beat, step in enumerate((0, 2, 1, 2, 1, 2)):
            note = chord[step] - (0 if beat else 12)
            echoing(struck(_pitch(note), 0.22, MARIMBA), 0.24 if beat else 0.45, start + beat * BEAT)
        for beat, note in TUNE[number % 8].items() if number >= 8 else ():
            echoing(struck(_pitch(note), 0.5, (2.0, 3.01)), 0.3, start + beat * BEAT)
        echoing(bubble(rng.uniform(900, 1900)), 0.16, start + rng.uniform(0, bar))
    return track.master(QUIET)


def jump() -> Signal:
    """A scuff, and a rising note."""
    track = Track(0.22)
    track.add(sine(260 + 1500 * clock(0.2)) * envelope(0.2, 0.01, 0.07))
    track.add(burst(default_rng(2), 500, 3000, 0.015), 0.25)
    return track.master(QUIET)


def coin() -> Signal:
    """Two bright notes."""
    track = Track(0.7)
    for when, note in ((0, 19), (0.07, 24)):
        track.add(struck(_pitch(note), 0.11, GLASS), 1.0, when)
    return track.master(SMALL)


def kindle() -> Signal:
    """A fire that catches, under a chord."""
    track = Track(1.5)
    track.add(burst(default_rng(3), 150, 1600, 0.18, attack=0.08), 0.4)
    for step, note in enumerate((0, 7, 12, 16)):
        track.add(struck(_pitch(note), 0.2, MARIMBA), 0.7, 0.09 * step)
    return track.master(SMALL)
