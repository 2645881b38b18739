"""The sounds of the duel's specials, bouts and seasons."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.random import Generator, default_rng

from tidewright.assets.make.sounds import C4, C5, E4, E5, EVENT, G3, G4, G5, GLASS, PEBBLE, QUIET, SMALL
from tidewright.assets.make.synth import (
    Signal,
    Track,
    brass,
    bubble,
    burst,
    clock,
    drum,
    ease,
    envelope,
    noise,
    sine,
    struck,
    swept_noise,
)


def _chimes(track: Track, pitches: Iterable[float], gap: float, decay: float, at: float = 0.0) -> None:
    for step, pitch in enumerate(pitches):
        track.add(struck(pitch, decay, (2.0, 3.01)), 0.6, at + step * gap)


def _rumble(track: Track, rng: Generator, rolls: Iterable[float]) -> None:
    for when in rolls:
        track.add(burst(rng, 45, rng.uniform(180, 420), 0.3, attack=0.05), 0.9 / (1 + when * 1.5), when)


def meteor() -> Signal:
    """A roar that falls in pitch as it nears."""
    rng, track, time = default_rng(30), Track(1.0), clock(0.95)
    nearing = ease(time / 0.75) * ease((0.95 - time) / 0.12)
    track.add(swept_noise(rng, 2600 * np.exp(-time * 2), 0.7) * nearing)
    track.add(sine(1900 * np.exp(-time * 1.3)) * nearing, 0.45)
    return track.master(SMALL)


def blast() -> Signal:
    """A deep explosion, and the sea coming back down."""
    rng, track = default_rng(31), Track(2.0)
    track.add(drum(42, 0.28), 2.2)
    track.add(burst(rng, 150, 4000, 0.1), 1.0)
    _rumble(track, rng, (0.0, 0.2))
    track.add(burst(rng, 900, 6000, 0.4, attack=0.5), 0.5, 0.25)
    track.echo(rng, 0.3, 0.35)
    return track.master(EVENT + 2)


def charge() -> Signal:
    """A hum that rises, spitting sparks."""
    rng, track, time = default_rng(32), Track(0.95), clock(0.9)
    swell = ease(time / 0.7) * ease((0.9 - time) / 0.1)
    for harmonic in (1, 2, 3, 5, 7):
        track.add(sine(harmonic * (70 + 110 * time**2)) * swell, 0.5 / harmonic**0.7)
    for when in 0.8 * rng.random(40) ** 0.5:
        track.add(burst(rng, 2000, 6500, 0.003), when * 0.5, when)
    return track.master(SMALL)


def thunder() -> Signal:
    """A crack, then a roll between the cliffs."""
    rng, track = default_rng(33), Track(2.4)
    for when, gain in ((0, 1.2), (0.04, 0.8), (0.11, 0.9), (0.19, 0.5)):
        track.add(burst(rng, 400, 6500, 0.035), gain, when)
    track.add(drum(50, 0.2), 1.2, 0.04)
    _rumble(track, rng, (0.1, 0.35, 0.7, 1.0, 1.3))
    track.echo(rng, 0.3, 0.4)
    return track.master(EVENT + 1)


def conjure() -> Signal:
    """A glitter that tumbles from the sky."""
    rng, track = default_rng(34), Track(1.0)
    _chimes(track, (C5 * 4, G5 * 2, E5 * 2, C5 * 2, G5, E5), 0.11, 0.1)
    track.add(burst(rng, 3000, 7000, 0.25, attack=0.4), 0.2)
    return track.master(SMALL)


def stars() -> Signal:
    """A harp running up a major chord."""
    rng, track = default_rng(35), Track(1.3)
    _chimes(track, (C5, E5, G5, C5 * 2, E5 * 2, G5 * 2, C5 * 4), 0.055, 0.24)
    track.echo(rng, 0.2, 0.4)
    return track.master(EVENT - 2)


def shatter() -> Signal:
    """A star ringing as it breaks."""
    rng, track = default_rng(36), Track(0.7)
    track.add(struck(G5, 0.12, GLASS))
    for when in 0.35 * rng.random(16) ** 1.5:
        track.add(struck(rng.uniform(1500, 4200), 0.035, GLASS), 0.5 - when, when)
    return track.master(EVENT - 2)


def thaw() -> Signal:
    """Ice groaning, cracking and slipping under."""
    rng, track = default_rng(37), Track(1.2)
    track.add(sine(60 + 420 * np.exp(-clock(0.5) / 0.09)) * envelope(0.5, 0.01, 0.15), 0.7)
    for when in rng.uniform(0, 0.35, 12):
        track.add(burst(rng, 700, 5000, 0.008), rng.uniform(0.2, 0.6), when)
    for when in rng.uniform(0.2, 0.95, 35):
        track.add(bubble(rng.uniform(300, 1600)), 0.5 * (1.1 - when), when)
    return track.master(SMALL)


def fizzle() -> Signal:
    """A dull knock, and a hiss of steam."""
    rng, track = default_rng(38), Track(0.8)
    track.add(drum(110, 0.04), 1.0)
    track.add(burst(rng, 2500, 7500, 0.2, attack=0.04), 0.5)
    return track.master(SMALL)


def backfire() -> Signal:
    """Two rueful notes on a horn."""
    rng, track = default_rng(39), Track(1.0)
    track.add(brass(rng, G3, 0.22), at=0.15)
    track.add(brass(rng, G3 * 2 ** (-1 / 12), 0.55), at=0.38)
    return track.master(SMALL)


def token() -> Signal:
    """A coin's ring, which waits for the dice to settle."""
    track = Track(1.2)
    _chimes(track, (G5 * 1.26, E5 * 2), 0.08, 0.14, at=0.55)
    return track.master(SMALL)


def gust() -> Signal:
    """A season's front blowing across."""
    rng, track = default_rng(40), Track(2.2)
    swell = np.sin(np.pi * clock(2.2) / 2.2) ** 2
    track.add(swept_noise(rng, 350 + 1300 * swell, 0.6) * swell)
    _chimes(track, (G5, C5 * 2, G5 * 2), 0.22, 0.25, at=0.5)
    return track.master(SMALL - 2)


def collapse() -> Signal:
    """A whole keep coming down."""
    rng, track = default_rng(41), Track(2.4)
    _rumble(track, rng, (0.0, 0.3, 0.6, 0.9, 1.2))
    for when in (0.25, 0.8, 1.3):
        track.add(drum(rng.uniform(42, 58), 0.16), 1.3, when)
    for when in rng.uniform(0.1, 2.0, 110):
        track.add(struck(rng.uniform(140, 1100), 0.016, PEBBLE), rng.uniform(0.1, 0.4), when)
    return track.master(EVENT)


def bout() -> Signal:
    """A short flourish for a bout won."""
    rng, track = default_rng(42), Track(1.4)
    for when, pitch, seconds in ((0, C4, 0.16), (0.15, E4, 0.16), (0.3, G4, 0.8), (0.3, C4, 0.8)):
        track.add(brass(rng, pitch, seconds), at=when)
    track.echo(rng, 0.25, 0.4)
    return track.master(EVENT)


def _call(start: float, peak: float, end: float, seconds: float, harmonics: int = 1) -> Signal:
    """A bird's note, gliding through three pitches."""
    pitch = np.interp(clock(seconds), (0, seconds * 0.3, seconds), (start, peak, end))
    voice = np.sum([sine(pitch * overtone) / overtone for overtone in range(1, harmonics + 1)], axis=0)
    return np.asarray(voice * envelope(seconds, seconds * 0.2, seconds))


def loop_summer() -> Signal:
    """Gulls, over cicadas far away."""
    rng, track = default_rng(43), Track(7, loop=True)
    track.add(noise(rng, 7, 4300, 5600) * (0.6 + 0.4 * np.sin(2 * np.pi * 28 * clock(7))), 0.05)
    for start, pitch, cries in ((0.4, 1150, 4), (4.3, 1000, 2)):
        for cry in range(cries):
            seconds = 0.42 if cry == 0 else 0.2
            track.add(
                _call(pitch, pitch * 1.4, pitch * 0.9, seconds, 4),
                0.6 * 0.8**cry,
                start + 0.3 * cry + 0.25 * (cry > 0),
            )
    return track.master(QUIET - 2)


def loop_fall() -> Signal:
    """Steady rain on water."""
    rng, track = default_rng(44), Track(4, loop=True)
    track.add(noise(rng, 4, 900, 7500), 0.3)
    track.add(noise(rng, 4, 50, 200), 0.2)
    for when in rng.uniform(0, 4, 260):
        track.add(bubble(rng.uniform(1400, 4200)), rng.uniform(0.05, 0.5), when)
    return track.master(QUIET - 2)


def loop_spring() -> Signal:
    """Songbirds."""
    rng, track = default_rng(45), Track(7, loop=True)
    for start in (0.2, 1.5, 3.3, 4.2, 5.7):
        pitch, gap, gain = rng.uniform(2300, 3600), rng.uniform(0.07, 0.16), rng.uniform(0.4, 1)
        for note in range(round(0.7 / gap)):
            high = pitch * rng.choice((1.0, 1.0, 1.25, 0.85))
            track.add(_call(high * 0.8, high * 1.2, high, gap * 0.8), gain, start + note * gap)
    track.echo(rng, 0.15, 0.4)
    return track.master(QUIET - 3)


_ONCE = (meteor, blast, charge, thunder, conjure, stars, shatter, thaw, fizzle, backfire, token, gust)
SOUNDS: dict[str, Callable[[], Signal]] = {
    f"duel/{play.__name__}": play for play in (*_ONCE, collapse, bout, loop_summer, loop_fall, loop_spring)
}
