"""The flume's sounds."""

from collections.abc import Callable

import numpy as np
from numpy.random import default_rng

from tidewright.assets.make.sounds import EVENT, PEBBLE, QUIET, SMALL, TIMBER
from tidewright.assets.make.synth import (
    Signal,
    Track,
    bubble,
    burst,
    clock,
    drum,
    envelope,
    noise,
    struck,
    swept_noise,
)


def surf() -> Signal:
    """A wave rearing, plunging, and hissing up the sand."""
    rng, track = default_rng(2), Track(3.2)
    swell = envelope(3, 0.6, 0.8)
    track.add(swept_noise(rng, 300 + 3200 * swell, 1.1) * swell, 1.6)
    track.add(drum(50, 0.25), 0.9, 0.45)
    track.add(noise(rng, 2.5, 2200, 7000) * envelope(2.5, 0.5, 0.9), 0.5, 0.6)
    for when in rng.uniform(0.6, 2.6, 60):
        track.add(bubble(rng.uniform(500, 2600)), rng.uniform(0.03, 0.15), when)
    return track.master(EVENT)


def heave() -> Signal:
    """Gears that gather speed, and water shouldered aside."""
    rng, track = default_rng(3), Track(2.2)
    for share in np.linspace(0.03, 0.97, 17):
        when = 2 * float(np.arccos(1 - 2 * share)) / np.pi  # a tooth for each equal part of the stroke
        track.add(struck(rng.uniform(170, 200), 0.035, TIMBER), 0.5, when)
    track.add(swept_noise(rng, 120 + 150 * clock(2.1), 0.7) * envelope(2.1, 1.2, 2), 0.8)
    return track.master(SMALL)


def pop() -> Signal:
    """A cork."""
    rng, track = default_rng(4), Track(0.35)
    track.add(bubble(420), 1.0)
    track.add(burst(rng, 600, 3500, 0.008), 0.4)
    return track.master(SMALL)


def clack() -> Signal:
    """One stone set on another."""
    rng, track = default_rng(5), Track(0.2)
    track.add(struck(620, 0.018, PEBBLE), 1.0)
    track.add(burst(rng, 900, 5000, 0.006), 0.4)
    return track.master(QUIET)


def ratchet() -> Signal:
    """Three clicks of a pawl, which run on without a break when it is played every 0.3 s."""
    track = Track(0.4)
    for click in range(3):
        track.add(struck(330 + 25 * click, 0.016, TIMBER), 1.0, 0.1 * click)
    return track.master(QUIET)


SOUNDS: dict[str, Callable[[], Signal]] = {
    f"flume/{play.__name__}": play for play in (surf, heave, pop, clack, ratchet)
}
