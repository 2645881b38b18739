"""Each plays one note, given its pitch in hertz and the seconds for which it is held."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator, default_rng

from tidewright.assets.make.synth import HIGHEST, RATE, Signal, burst, clock, drum, ease, noise, struck

Instrument = Callable[[float, float], Signal]
Drum = Callable[[Generator], Signal]
TOP = 0.75 * HIGHEST


def _string(
    pitch: float, held: float, *, place: float, slope: float, decay: float, ring: float, attack: float = 0.003
) -> Signal:
    """Two stiff strings, nearly in tune, set going at `place` along them and damped `ring` after the note."""
    time, decay = clock(held + ring), decay * (220 / pitch) ** 0.4
    signal = np.zeros(len(time))
    for number in range(1, min(int(TOP / pitch), 20) + 1):
        turn = 2 * np.pi * pitch * number * (1 + 4e-5 * number**2) * time
        dying = np.exp(-time / decay * (1 + 0.3 * (number - 1) + (pitch * number / 2500) ** 2))
        pair = np.sin(turn) + 0.35 * np.sin(turn * 1.0012)
        signal += np.sin(np.pi * number * place) / number**slope * pair * dying
    return signal * ease(time / attack) * ease((held + ring - time) / ring)


harp = partial(_string, place=0.3, slope=1.6, decay=1.1, ring=1.3)
lute = partial(_string, place=0.17, slope=1.2, decay=0.6, ring=0.25)
guitar = partial(_string, place=0.11, slope=0.95, decay=1.2, ring=0.12)
pizzicato = partial(_string, place=0.27, slope=1.3, decay=0.2, ring=0.2, attack=0.006)
bass = partial(_string, place=0.2, slope=1.4, decay=0.5, ring=0.08, attack=0.008)
piano = partial(_string, place=0.13, slope=1.9, decay=2.2, ring=1.2, attack=0.007)


def _bar(pitch: float, held: float, *, modes: Sequence[tuple[float, float]], decay: float) -> Signal:
    """`modes` are each a multiple of the pitch, and its level."""
    decay *= (440 / pitch) ** 0.5
    time = clock(5 * decay)
    signal = np.zeros(len(time))
    for ratio, level in ((1.0, 1.0), *modes):
        if pitch * ratio < TOP:
            signal += level * np.sin(2 * np.pi * pitch * ratio * time) * np.exp(-time * ratio**0.8 / decay)
    return signal * ease(time / 0.002) * ease((5 * decay - time) / decay)


marimba = partial(_bar, modes=((4.0, 0.45), (10.0, 0.15)), decay=0.24)
xylophone = partial(_bar, modes=((3.0, 0.55), (6.0, 0.2)), decay=0.15)
vibraphone = partial(_bar, modes=((2.0, 0.06), (4.0, 0.3), (10.0, 0.06)), decay=0.75)
music_box = partial(_bar, modes=((2.0, 0.2), (3.0, 0.1), (6.27, 0.25)), decay=0.7)


def _tone(pitch: float, bend: Signal, harmonics: Sequence[float], start: float = 0.0) -> Signal:
    turn = np.linspace(0, 2 * np.pi, 2049)
    cycle = sum(level * np.sin(n * turn) for n, level in enumerate(harmonics, 1) if n * pitch < TOP)
    return np.interp((start + 2 * np.pi * np.cumsum(pitch * (1 + bend)) / RATE) % (2 * np.pi), turn, cycle)


def _pipe(
    pitch: float, held: float, *, harmonics: Sequence[float], vibrato: float, breath: float, attack: float
) -> Signal:
    """It grows brighter as it grows louder, and a long note gains vibrato."""
    seconds, rng = held + 0.05, default_rng(round(pitch))
    time = clock(seconds)
    blown = ease(time / attack) * ease((seconds - time) / 0.1) * (0.7 + 0.3 * np.exp(-time / 0.9))
    bend = vibrato * np.sin(2 * np.pi * 5.1 * time) * ease((time - 0.15) / 0.5) - 0.008 * np.exp(
        -time / 0.025
    )
    tone = _tone(pitch, bend, harmonics[:1]) + blown * _tone(pitch, bend, (0.0, *harmonics[1:]))
    air = breath * noise(rng, seconds, pitch, 5 * pitch) * (0.5 + 1.5 * np.exp(-time / 0.06))
    return (tone + air) * blown


flute = partial(_pipe, harmonics=(1, 0.35, 0.16, 0.05, 0.02), vibrato=0.005, breath=0.035, attack=0.05)
clarinet = partial(
    _pipe,
    harmonics=(1, 0.05, 0.6, 0.08, 0.3, 0.05, 0.12, 0.02, 0.04),
    vibrato=0.0015,
    breath=0.015,
    attack=0.035,
)
horn = partial(
    _pipe, harmonics=(1, 0.8, 0.55, 0.32, 0.18, 0.1, 0.05, 0.02), vibrato=0.002, breath=0.008, attack=0.07
)


def strings(pitch: float, held: float) -> Signal:
    """A soft pad: three bows, each with its own tuning and vibrato."""
    swell, rng = min(0.3 * held, 0.9), default_rng(round(pitch))
    time = clock(held + swell)
    harmonics = [np.exp(-n * pitch / 1500) / n for n in range(1, 20)]
    signal = np.zeros(len(time))
    for detune, level in ((0.0, 1.0), (-0.003, 0.5), (0.0035, 0.45)):
        bend = detune + 0.002 * np.sin(2 * np.pi * rng.uniform(4.2, 5.6) * time + rng.uniform(0, 6))
        signal += level * _tone(pitch, bend, harmonics, rng.uniform(0, 6))
    return signal * ease(time / swell) * ease((held + swell - time) / (1.5 * swell))


def kick(rng: Generator) -> Signal:
    return drum(58, 0.07)


def frame_drum(rng: Generator) -> Signal:
    skin, slap = drum(73.4, 0.09), burst(rng, 150, 1800, 0.025)
    skin[: len(slap)] += 0.25 * slap
    return skin


def snare(rng: Generator) -> Signal:
    return burst(rng, 350, 5500, 0.04)


def shaker(rng: Generator) -> Signal:
    return burst(rng, 3500, 7000, 0.02, attack=0.012)


def wood_block(rng: Generator) -> Signal:
    return struck(rng.uniform(780, 790), 0.018, (1.58, 2.76))
