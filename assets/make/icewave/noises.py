"""The river, the board and the crowd."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator, default_rng

from tidewright.assets.make.sounds import C5, E5, EVENT, G5, MARIMBA, QUIET, SMALL
from tidewright.assets.make.synth import (
    RATE,
    Signal,
    Track,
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
)  # fmt: skip

AH, OO = (780.0, 1250.0, 2700.0), (400.0, 800.0, 2500.0)


def loop_carve() -> Signal:
    """A loop: the hiss of a rail, at its hardest."""
    rng, track = default_rng(41), Track(1.0, loop=True)
    track.add(noise(rng, 1, 1500, 7000) * (1 + 0.2 * noise(rng, 1, 8, 40)))
    track.add(noise(rng, 1, 500, 1400), 0.35)
    return track.master(SMALL)


def leap() -> Signal:
    """A rising rush."""
    rng, track = default_rng(42), Track(0.4)
    track.add(swept_noise(rng, 500 + 5500 * clock(0.4), 0.6) * envelope(0.4, 0.05, 0.14))
    track.add(bubble(260), 1.2)
    return track.master(SMALL)


def landing() -> Signal:
    """A board slapping down."""
    rng, track = default_rng(43), Track(0.5)
    track.add(drum(95, 0.05), 1.6)
    track.add(burst(rng, 500, 3500, 0.018), 0.9)
    track.add(burst(rng, 1200, 6500, 0.09, attack=0.04), 0.4)
    return track.master(EVENT - 2)


def surge() -> Signal:
    """A rumble that swells under the bridge."""
    rng, track = default_rng(44), Track(1.6)
    track.add(swept_noise(rng, 110 + 380 * clock(1.6) ** 2, 0.7) * envelope(1.6, 1.0, 1.5))
    return track.master(SMALL)


def trick() -> Signal:
    """A chime, which the game raises with the combo."""
    track = Track(0.5)
    for step, pitch in enumerate((C5, E5, G5)):
        track.add(struck(pitch, 0.07, MARIMBA), 0.7 + 0.15 * step, step * 0.045)
    return track.master(SMALL - 2)


def card() -> Signal:
    """A card flicked onto a table."""
    rng, track = default_rng(45), Track(0.2)
    track.add(burst(rng, 1500, 6000, 0.02, attack=0.04), 0.5)
    track.add(burst(rng, 300, 2500, 0.008), 1.0, 0.06)
    return track.master(QUIET - 3)


def _voice(rng: Generator, seconds: float, vowel: tuple[float, ...], rise: float) -> Signal:
    """One person holding a vowel, whose pitch arches and ends `rise` higher."""
    along, base = clock(seconds) / seconds, rng.uniform(150, 420)
    waver = 0.015 * np.sin(along * rng.uniform(20, 45))
    pitch, signal = base * (1 + 0.2 * np.sin(np.pi * along**0.7) + rise * along + waver), np.zeros(len(along))
    for harmonic in range(1, int(3200 / base)):
        gain = sum(
            np.exp(-(((pitch * harmonic - formant) / (90 + formant * 0.12)) ** 2)) for formant in vowel
        )
        signal += sine(pitch * harmonic) * (gain + 0.08) / harmonic**0.8
    return signal * ease(along / 0.15) * ease((1 - along) / 0.6)


def _crowd(seed: int, seconds: float, vowel: tuple[float, ...], rise: float, claps: int) -> Signal:
    rng, track = default_rng(seed), Track(seconds)
    for _ in range(36):
        voice = _voice(rng, seconds * rng.uniform(0.45, 0.8), vowel, rise)
        track.add(voice, rng.uniform(0.3, 1), rng.uniform(0, seconds * 0.9 - len(voice) / RATE) * 0.6)
    track.add(noise(rng, seconds, vowel[0], vowel[1] * 2) * envelope(seconds, 0.25, seconds * 0.4), 0.9)
    for when in rng.beta(2, 2.5, claps) * seconds:
        pitch = rng.uniform(800, 1800)
        track.add(burst(rng, pitch, pitch * 2.5, 0.007, attack=0.002), rng.uniform(0.5, 2.2), when)
    track.echo(rng, 0.08, 0.6)
    return track.master(SMALL)


def cheer() -> Signal:
    """Shouts and applause."""
    return _crowd(46, 2.0, AH, 0.05, 150)


def groan() -> Signal:
    """A falling "ooh"."""
    return _crowd(47, 1.2, OO, -0.3, 0)


SOUNDS: dict[str, Callable[[], Signal]] = {
    f"icewave/{play.__name__}": play for play in (loop_carve, leap, landing, surge, trick, card, cheer, groan)
}
