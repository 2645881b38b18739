"""Every sound effect, each a small score for the instruments in `synth`."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator, default_rng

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
    struck,
    swept_noise,
)

# Loudness in dB RMS: events stand above small sounds, which stand above the weather and the menus.
EVENT, SMALL, QUIET = -16.0, -20.0, -24.0

TIMBER = (1.58, 2.76, 4.1, 5.4)
PEBBLE = (1.37, 1.93, 2.71)
GLASS = (2.32, 4.25)
MARIMBA = (4.0, 9.2)

G3, C4, E4, G4, C5, E5, G5 = 196.0, 261.63, 329.63, 392.0, 523.25, 659.26, 783.99


def _pitch(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def launch() -> Signal:
    """A mortar's boom, and the shot rushing away."""
    rng, track = default_rng(1), Track(1.1)
    track.add(drum(62, 0.11), 1.5)
    track.add(burst(rng, 120, 900, 0.09), 0.8)
    track.add(burst(rng, 700, 5000, 0.025), 0.45)
    track.add(swept_noise(rng, 450 + 1700 * np.exp(-clock(1) / 0.3), 0.5) * envelope(1, 0.15, 0.3), 0.35)
    track.echo(rng, 0.2, 0.3)
    return track.master(EVENT)


def _splash(seed: int, seconds: float, plunge: float, loudness: float) -> Signal:
    rng, track = default_rng(seed), Track(seconds)
    track.add(burst(rng, 400, 4000, 0.025), 0.5)
    track.add(bubble(plunge), 1.0, at=0.025)
    spray = swept_noise(rng, 1100 + 2400 * ease(clock(seconds) / (seconds * 0.5)), 1.0)
    track.add(spray * envelope(seconds, seconds * 0.1, seconds * 0.2), 0.8)
    for _ in range(round(90 * seconds**2)):
        when = rng.uniform(0.05, 0.75)
        track.add(bubble(_pitch(rng, 450, 3200)), rng.uniform(0.1, 0.5) * (0.85 - when), when * seconds)
    return track.master(loudness)


def splash() -> Signal:
    """A heavy plunge, then spray falling back."""
    return _splash(2, 1.2, 150, EVENT)


def splash_small() -> Signal:
    """A plop."""
    return _splash(3, 0.45, 480, SMALL)


def hit() -> Signal:
    """Timber smashing, and splinters clattering after."""
    rng, track = default_rng(4), Track(0.8)
    track.add(drum(85, 0.07), 1.0)
    for when, pitch in ((0, 190), (0.03, 275), (0.075, 150), (0.12, 340)):
        track.add(struck(pitch, 0.06, TIMBER), 0.8 - when * 3, when)
        track.add(burst(rng, 700, 5500, 0.022), 0.55 - when * 2, when)
    for when in rng.uniform(0.06, 0.55, 22):
        track.add(struck(_pitch(rng, 380, 1500), 0.018, TIMBER), 0.6 * (0.62 - when), when)
        track.add(burst(rng, 1500, 6000, 0.006), 0.25 * (0.62 - when), when)
    track.echo(rng, 0.1, 0.2)
    return track.master(EVENT)


def crumble() -> Signal:
    """A blow to masonry, and the rubble coming down."""
    rng, track = default_rng(5), Track(1.6)
    track.add(drum(52, 0.16), 1.3)
    track.add(burst(rng, 200, 3000, 0.06), 0.7)
    track.add(burst(rng, 60, 380, 0.45, attack=0.08), 0.6)
    track.add(burst(rng, 1200, 5000, 0.4, attack=0.25), 0.12)
    for when in 0.08 + 1.3 * rng.beta(1.4, 2.4, 60):
        pitch, gain = _pitch(rng, 160, 1400), rng.uniform(0.1, 0.4) * (1.45 - when)
        track.add(struck(pitch, 0.014, PEBBLE), gain, when)
        track.add(burst(rng, pitch, pitch * 3, 0.012), gain * 0.6, when)
    track.echo(rng, 0.2, 0.25)
    return track.master(EVENT)


def horn() -> Signal:
    """A rising call to arms."""
    rng, track = default_rng(6), Track(1.8)
    track.add(brass(rng, G3, 0.36))
    track.add(brass(rng, C4, 1.05), at=0.32)
    track.add(brass(rng, C4 / 2, 1.05), 0.4, at=0.32)
    track.echo(rng, 0.3, 0.45)
    return track.master(EVENT)


def victory() -> Signal:
    """A fanfare that lands on a major chord."""
    rng, track = default_rng(7), Track(2.4)
    for when, pitch, seconds in (
        (0, G3, 0.15),
        (0.14, C4, 0.15),
        (0.28, E4, 0.15),
        (0.42, G4, 0.3),
        (0.72, E4, 0.15),
    ):
        track.add(brass(rng, pitch, seconds), at=when)
    for pitch, gain in ((C5, 1.0), (G4, 0.5), (E4, 0.45), (C4 / 2, 0.35)):
        track.add(brass(rng, pitch, 1.15), gain, at=0.87)
    for when in (0.42, 0.87):
        track.add(drum(C4 / 4, 0.18), 0.8, when)
    for step, pitch in enumerate((C5, E5, G5, C5 * 2)):
        track.add(struck(pitch * 2, 0.3, (2.0,)), 0.16, 0.87 + step * 0.08)
    track.echo(rng, 0.3, 0.4)
    return track.master(EVENT)


def defeat() -> Signal:
    """The fanfare's horns, stepping down to a minor chord."""
    rng, track = default_rng(17), Track(2.6)
    e_flat = E4 * 2 ** (-1 / 12)
    for when, pitch, seconds in ((0, G4, 0.34), (0.32, e_flat, 0.34), (0.64, G3 * 1.5, 0.38)):
        track.add(brass(rng, pitch, seconds), 0.8, when)
    for pitch, gain in ((C4, 0.9), (G3, 0.45), (e_flat / 2, 0.45), (C4 / 2, 0.35)):
        track.add(brass(rng, pitch, 1.2), gain, at=1.0)
    track.add(drum(C4 / 4, 0.22), 0.6, 1.0)
    track.echo(rng, 0.3, 0.4)
    return track.master(SMALL)


def reload() -> Signal:
    """The soft double tick of a ratchet."""
    track = Track(0.16)
    track.add(struck(820, 0.01, TIMBER), 0.6)
    track.add(struck(1230, 0.016, TIMBER), at=0.05)
    return track.master(QUIET - 3)


def sea() -> Signal:
    """Two waves breaking and drawing back: an eight-second loop."""
    rng, track = default_rng(8), Track(8, loop=True)
    track.add(noise(rng, 8, 70, 600), 0.3)
    track.add(noise(rng, 8, 600, 3500), 0.08)
    for start, seconds, size in ((0.3, 5.6, 1.0), (4.4, 5.0, 0.75)):
        swell = envelope(seconds, 1.9, 1.5)
        track.add(swept_noise(rng, 300 + 2200 * swell, 1.1) * swell, 2.2 * size, start)
        track.add(noise(rng, 4, 2200, 7000) * envelope(4, 1.2, 1.2), 0.55 * size, start + 1.2)
        for when in rng.normal(start + 2.6, 0.7, 45):
            track.add(bubble(_pitch(rng, 500, 2600)), rng.uniform(0.02, 0.12), when)
    return track.master(QUIET)


def wind() -> Signal:
    """Gusts with a faint whistle: a six-second loop."""
    rng, track = default_rng(9), Track(6, loop=True)
    turn = 2 * np.pi * clock(6) / 6
    gust = 0.5 + 0.28 * np.sin(turn) + 0.15 * np.sin(2 * turn + 1) + 0.06 * np.sin(5 * turn)
    track.add(noise(rng, 6, 60, 250), 0.3)
    track.add(swept_noise(rng, 260 + 520 * gust, 0.7) * (0.3 + gust))
    track.add(swept_noise(rng, 650 + 700 * gust, 0.1) * gust**2, 0.7)
    return track.master(QUIET)


def freeze() -> Signal:
    """Ice crackling outwards, with a rising glitter."""
    rng, track = default_rng(10), Track(1.1)
    track.add(swept_noise(rng, 1800 + 4000 * clock(1), 0.5) * envelope(1, 0.12, 0.3), 0.4)
    for when in 0.7 * rng.random(36) ** 1.6:
        track.add(burst(rng, 1800, 6500, 0.004), rng.uniform(0.1, 0.45), when)
    for step, pitch in enumerate((1319, 1568, 1976, 2349, 2637, 3136, 3951)):
        track.add(struck(pitch, 0.14, GLASS), 0.5 - step * 0.04, 0.02 + step * 0.065)
    track.echo(rng, 0.18, 0.5)
    return track.master(SMALL)


def thud() -> Signal:
    """A hollow crate landing, with one small bounce."""
    rng, track = default_rng(11), Track(0.32)
    for when, gain in ((0, 1.0), (0.085, 0.25)):
        track.add(drum(95, 0.035), gain * 0.8, when)
        track.add(struck(175, 0.04, TIMBER), gain, when)
        track.add(burst(rng, 300, 2000, 0.012), gain * 0.3, when)
    return track.master(SMALL)


def pour() -> Signal:
    """A stream of water, its pitch rising as the vessel fills."""
    rng, track = default_rng(12), Track(1.0)
    track.add(noise(rng, 1, 700, 4500) * envelope(1, 0.1, 2), 0.16)
    for when in rng.uniform(0, 0.85, 110):
        track.add(bubble(_pitch(rng, 350, 1900) * (1 + when * 0.5)), rng.uniform(0.1, 0.5), when)
    for when in np.arange(0.02, 0.8, 0.11):
        track.add(bubble(rng.uniform(230, 280) * (1 + when)), 0.55, when)
    return track.master(SMALL)


def ui_move() -> Signal:
    """One short marimba note."""
    track = Track(0.16)
    track.add(struck(C5, 0.03, MARIMBA))
    return track.master(QUIET - 2)


def ui_accept() -> Signal:
    """Two marimba notes, rising a fifth."""
    track = Track(0.45)
    track.add(struck(C5, 0.06, MARIMBA), 0.8)
    track.add(struck(G5, 0.1, MARIMBA), at=0.075)
    return track.master(SMALL)


SOUNDS: dict[str, Callable[[], Signal]] = {
    play.__name__: play
    for play in (
        launch,
        splash,
        splash_small,
        hit,
        crumble,
        horn,
        victory,
        defeat,
        reload,
        sea,
        wind,
        freeze,
        thud,
        pour,
        ui_move,
        ui_accept,
    )
}
