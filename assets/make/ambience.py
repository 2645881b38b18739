"""Beds of a minute or more. No two are of one length, so those that play together do not repeat together."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator, default_rng

from tidewright.assets.make.campus.sounds import honk
from tidewright.assets.make.sounds import TIMBER
from tidewright.assets.make.synth import (
    RATE,
    Signal,
    Track,
    bubble,
    burst,
    clock,
    envelope,
    noise,
    sine,
    struck,
    swept_noise,
)

BED, FAINT = -32.0, -37.0
"""Their loudness, on average. Noise masks music, so they lie beneath it."""


def _drift(rng: Generator, seconds: float, every: float) -> Signal:
    """Wanders from 0 to 1, turning about `every` so many seconds. It loops."""
    count = round(seconds / every)
    spectrum = np.append(0, rng.standard_normal(count) + 1j * rng.standard_normal(count))
    signal = np.fft.irfft(spectrum, round(seconds * RATE))
    return 0.5 + 0.5 * np.tanh(0.7 * signal / float(signal.std()))


def _times(rng: Generator, seconds: float, every: float) -> Signal:
    """Uneven times that go once round a loop."""
    gaps = rng.uniform(0.45, 1.55, round(seconds / every))
    return np.asarray((np.cumsum(gaps) - gaps[0] / 2) * float(seconds / gaps.sum()))


def _bubbles(track: Track, rng: Generator, times: Signal, low: float, high: float, gain: float) -> None:
    for when in times:
        track.add(bubble(low * (high / low) ** rng.random()), gain * rng.uniform(0.15, 1), when)


def _call(start: float, peak: float, end: float, seconds: float, harmonics: int = 1) -> Signal:
    """A bird's note, gliding through three pitches."""
    pitch = np.interp(clock(seconds), (0, seconds * 0.3, seconds), (start, peak, end))
    voice = np.sum([sine(pitch * overtone) / overtone for overtone in range(1, harmonics + 1)], axis=0)
    return np.asarray(voice * envelope(seconds, seconds * 0.2, seconds))


def _songbirds(track: Track, rng: Generator, times: Signal, gain: float) -> None:
    for start in times:
        pitch, gap, near = rng.uniform(2300, 3800), rng.uniform(0.07, 0.2), rng.uniform(0.25, 1)
        for note in range(round(rng.uniform(0.4, 1.3) / gap)):
            high = pitch * rng.choice((1.0, 1.0, 1.25, 0.85))
            track.add(_call(high * 0.8, high * 1.2, high, gap * 0.8), gain * near, start + note * gap)


def sea() -> Signal:
    """Waves of all sizes, breaking and drawing back."""
    rng, track = default_rng(60), Track(72, loop=True)
    track.add(noise(rng, 72, 70, 600) * (0.7 + 0.6 * _drift(rng, 72, 6)), 0.3)
    track.add(noise(rng, 72, 600, 3500), 0.07)
    for start in _times(rng, 72, 5):
        seconds, size = int(rng.integers(5, 9)), rng.uniform(0.45, 1)
        swell = envelope(seconds, seconds * rng.uniform(0.25, 0.4), seconds * 0.27)
        track.add(swept_noise(rng, 300 + 2800 * size * swell, 1.1) * swell, 2.2 * size, start)
        track.add(noise(rng, 4, 2200, 7000) * envelope(4, 1.2, 1.2), 0.5 * size**2, start + seconds * 0.22)
        _bubbles(track, rng, rng.normal(start + seconds * 0.47, 0.7, 45), 500, 2600, 0.12)
    return track.bed(rng, BED)


def wind() -> Signal:
    """Gusts and lulls, the strongest with a whistle."""
    rng, track = default_rng(61), Track(64, loop=True)
    gust = 0.75 * _drift(rng, 64, 4) + 0.25 * _drift(rng, 64, 0.9)
    track.add(noise(rng, 64, 60, 250), 0.3)
    track.add(swept_noise(rng, 260 + 520 * gust, 0.7) * (0.3 + gust))
    track.add(swept_noise(rng, 650 + 700 * gust, 0.1) * gust**3, 0.8)
    return track.bed(rng, BED + 2)


def gulls() -> Signal:
    """Near and far, over cicadas that come and go."""
    rng, track = default_rng(62), Track(67, loop=True)
    chirr = (0.6 + 0.4 * np.sin(2 * np.pi * 28 * clock(67))) * _drift(rng, 67, 5)
    track.add(noise(rng, 67, 4300, 5600) * chirr, 0.05)
    for when in _times(rng, 67, 6):
        pitch, near = rng.uniform(900, 1250), rng.uniform(0.2, 0.6)
        for cry in range(rng.integers(1, 6)):
            seconds = (0.2 if cry else 0.42) * rng.uniform(0.8, 1.25)
            track.add(_call(pitch, pitch * 1.4, pitch * 0.9, seconds, 4), near * 0.8**cry, when)
            when += seconds + 0.1
    return track.bed(rng, FAINT, reverb=0.3)


def rain() -> Signal:
    """On water, now heavier and now lighter, with thunder far away."""
    rng, track = default_rng(63), Track(61, loop=True)
    track.add(noise(rng, 61, 900, 7500) * (0.6 + 0.8 * _drift(rng, 61, 5)), 0.3)
    track.add(noise(rng, 61, 50, 200), 0.15)
    _bubbles(track, rng, rng.uniform(0, 61, 3600), 1400, 4200, 0.5)
    for when in (17, 18.1, 49):
        track.add(burst(rng, 45, 200, 1.0, attack=0.6), 1.1, when)
    return track.bed(rng, BED)


def birds() -> Signal:
    """Songbirds, no two phrases alike."""
    rng, track = default_rng(64), Track(70, loop=True)
    _songbirds(track, rng, np.append(_times(rng, 70, 3.5), _times(rng, 70, 6)), 1.0)
    return track.bed(rng, FAINT + 2, reverb=0.4)


def river() -> Signal:
    """A standing wave's roar, with bubbles in it and a slap now and then."""
    rng, track = default_rng(65), Track(63, loop=True)
    track.add(noise(rng, 63, 70, 600) * (0.75 + 0.5 * _drift(rng, 63, 1.5)))
    track.add(noise(rng, 63, 500, 5000) * (0.7 + 0.6 * _drift(rng, 63, 2.5)), 0.55)
    _bubbles(track, rng, rng.uniform(0, 63, 3000), 350, 1800, 0.5)
    for when in _times(rng, 63, 5):
        track.add(burst(rng, 600, 5000, rng.uniform(0.2, 0.5), attack=0.2), rng.uniform(0.4, 1.1), when)
    return track.bed(rng, BED)


def millrace() -> Signal:
    """The millstream, and the knock of a wheel that never quite keeps time."""
    rng, track = default_rng(66), Track(62, loop=True)
    track.add(noise(rng, 62, 500, 4500) * (0.7 + 0.6 * _drift(rng, 62, 3)), 0.16)
    track.add(noise(rng, 62, 90, 500), 0.1)
    _bubbles(track, rng, rng.uniform(0, 62, 4500), 350, 2000, 0.3)
    for when in np.linspace(0, 62, 77, endpoint=False) + rng.uniform(0, 0.12, 77):
        track.add(struck(rng.uniform(120, 140), 0.05, TIMBER), rng.uniform(0.15, 0.35), when)
    return track.bed(rng, BED + 2)


def park() -> Signal:
    """Leaves, a lapping lake, birds and a distant goose."""
    rng, track = default_rng(67), Track(75, loop=True)
    track.add(noise(rng, 75, 700, 3500) * (0.25 + _drift(rng, 75, 7) ** 2), 0.07)
    track.add(noise(rng, 75, 80, 400), 0.04)
    for when in _times(rng, 75, 2.5):
        _bubbles(track, rng, rng.normal(when, 0.15, 7), 300, 1000, 0.15)
    _songbirds(track, rng, _times(rng, 75, 7), 0.3)
    for when, gain in ((21, 3.0), (56, 2.0), (57.3, 1.2)):
        track.add(honk(), gain, when)
    return track.bed(rng, FAINT, reverb=0.5)


def bedroom() -> Signal:
    """A clock, a floorboard, and the street through a closed window."""
    rng, track = default_rng(68), Track(66, loop=True)
    track.add(noise(rng, 66, 60, 350) * (0.6 + 0.8 * _drift(rng, 66, 6)), 0.06)
    for second in range(66):
        pitch = (1500 if second % 2 else 1250) * rng.uniform(0.98, 1.02)
        track.add(struck(pitch, 0.006, TIMBER), rng.uniform(0.12, 0.2), second + 0.5)
    for when, seconds in ((8, 9), (41, 6)):
        passing = np.sin(np.pi * clock(seconds) / seconds) ** 4
        track.add(swept_noise(rng, 200 + 350 * passing, 0.8) * passing, 0.14, when)
    for when in (27, 58):
        for slip in np.cumsum(rng.uniform(0.015, 0.04, 12)):
            track.add(struck(310 + 200 * slip, 0.012, TIMBER), 0.15, when + slip)
    _songbirds(track, rng, _times(rng, 66, 16), 0.04)
    return track.bed(rng, FAINT - 3, reverb=0.2)


LONG_LOOPS: dict[str, Callable[[], Signal]] = {
    f"ambience/{bed.__name__}": bed for bed in (sea, wind, gulls, rain, birds, river, millrace, park, bedroom)
}
