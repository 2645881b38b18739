"""The sounds of the duel's specials, bouts and seasons."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.random import Generator, default_rng

from tidewright.assets.make.sounds import C4, C5, E4, E5, EVENT, G3, G4, G5, GLASS, PEBBLE, SMALL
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


_ONCE = (meteor, blast, charge, thunder, conjure, stars, shatter, thaw, fizzle, backfire, token, gust)
SOUNDS: dict[str, Callable[[], Signal]] = {f"duel/{play.__name__}": play for play in (*_ONCE, collapse, bout)}
