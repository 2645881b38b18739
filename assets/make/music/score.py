"""A small notation, and its mixing into a stereo loop.

Time is counted in steps, such as quavers. Levels are in dB, as heard, against a tune at 0.
"""

import functools
import re

import numpy as np
from numpy.random import default_rng

from tidewright.assets.make.music.instruments import Drum, Instrument, strings
from tidewright.assets.make.synth import RATE, Signal, circular_reverb, heard

LOUDNESS = -27.0
"""Of a piece, on average. The quietest effects are 3 dB above it, and events 11."""
_LETTERS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
_CHORDS = {
    "": (0, 4, 7),
    "m": (0, 3, 7),
    "7": (0, 4, 7, 10),
    "m7": (0, 3, 7, 10),
    "maj7": (0, 4, 7, 11),
    "sus": (0, 5, 7),
}
_SPARE = 5 * RATE
"""Samples for a section's last notes to ring into."""
Note = tuple[float, float, Signal]
"""Its first step, its strength and its sound."""


def _named(name: str) -> tuple[int, str]:
    """The semitones above C of a name such as "Bb4" or "F#m", and the rest of it."""
    accidental = {"#": 1, "b": -1}.get(name[1:2], 0)
    return _LETTERS[name[0]] + accidental, name[1 + abs(accidental) :]


def _midi(name: str) -> int:
    semitones, octave = _named(name)
    return semitones + 12 * (int(octave) + 1)


def _voiced(chord: str, lowest: str, inverted: bool) -> list[int]:
    """Its notes from `lowest` upwards. Unless `inverted`, the first is the root."""
    (root, kind), floor = _named(chord), _midi(lowest)
    notes = [note for note in range(floor, floor + 48) if (note - root) % 12 in _CHORDS[kind]]
    return notes if inverted else notes[[(note - root) % 12 for note in notes].index(0) :]


class Score:
    """`section` begins the next bars, and the other methods each add a part to those."""

    def __init__(self, seed: int, step: float, bar: int, swing: float = 0.0) -> None:
        """A `step` is in seconds and a `bar` in steps. `swing` delays each second step by that share."""
        self._rng, self._step, self._bar, self._swing = default_rng(seed), step, bar, swing
        self._chords: list[list[str]] = []
        self._bars_before = 0
        self._parts: list[tuple[int, Signal, float]] = []
        self._sound = functools.cache(self._play)

    def section(self, chords: str) -> None:
        """A chord for each bar, as in "C Am F,G", where a comma divides a bar."""
        self._bars_before += len(self._chords)
        self._chords = [bar.split(",") for bar in chords.split()]

    def tune(
        self, instrument: Instrument, bars: str, level: float = 0, pan: float = 0, octave: int = 0
    ) -> None:
        """As in "C5:2 D5:1 | r:3". A note lasts the steps after its colon, or else one. "r" is a rest."""
        notes, step = [], 0.0
        for number, bar in enumerate(bars.split("|"), 1):
            for word in bar.split():
                name, _, written = word.partition(":")
                steps = float(written or 1)
                if name != "r":
                    phrasing = 0.85 + 0.15 * np.sin(np.pi * (step / self._bar / 4 % 1))
                    notes.append((step, phrasing, self._sound(instrument, _midi(name) + 12 * octave, steps)))
                step += steps
            assert step == number * self._bar, f"the bar {bar!r} is of the wrong length"
        assert step == len(self._chords) * self._bar, "the tune and its chords differ in length"
        self._add(notes, level, pan)

    def figure(self, instrument: Instrument, pattern: str, lowest: str, level: float, pan: float = 0) -> None:
        """A bar of accompaniment, a sign to a step: a digit counts up the chord from its root, "x" is the
        whole chord, "-" holds and "." rests."""
        assert len(pattern) == self._bar
        notes = []
        for bar, chords in enumerate(self._chords):
            for found in re.finditer(r"[\dx]-*", pattern):
                chord, sign = chords[found.start() * len(chords) // self._bar], found[0][0]
                voiced = _voiced(chord, lowest, inverted=sign == "x")
                for order, note in enumerate(voiced[:3] if sign == "x" else [voiced[int(sign)]]):
                    step = bar * self._bar + found.start() + order * 0.012 / self._step  # a strum
                    strength = 0.8 if found.start() else 1.0
                    notes.append((step, strength, self._sound(instrument, note, len(found[0]))))
        self._add(notes, level, pan)

    def pad(self, lowest: str, level: float) -> None:
        """Three voices hold the chords. Each keeps close to `lowest`, and so moves little."""
        for voice, pan in enumerate((0.0, -0.5, 0.5)):
            notes = []
            for bar, chords in enumerate(self._chords):
                for part, chord in enumerate(chords):
                    note, steps = _voiced(chord, lowest, inverted=True)[voice], self._bar / len(chords)
                    notes.append((bar * self._bar + part * steps, 1.0, self._sound(strings, note, steps)))
            self._add(notes, level - 4.8, pan)

    def beat(self, drum: Drum, pattern: str, level: float, pan: float = 0) -> None:
        """Repeated through the section, a sign to a step: "X" is strong, "x" is weak and "." rests."""
        signs = (pattern[step % len(pattern)] for step in range(len(self._chords) * self._bar))
        hits = [(step, 1.0 if sign == "X" else 0.5) for step, sign in enumerate(signs) if sign != "."]
        self._add([(step, strength, drum(self._rng)) for step, strength in hits], level, pan)

    def mix(self, reverb: float, decay: float, loudness: float = LOUDNESS) -> Signal:
        """What rings on past the last bar is heard under the first."""
        length = self._sample((self._bars_before + len(self._chords)) * self._bar)
        dry = np.zeros((2, length))
        for start, part, pan in self._parts:
            places = (start + np.arange(len(part))) % length
            dry[:, places] += np.sqrt([[1 - pan], [1 + pan]]) * part
        middle = dry.mean(axis=0)
        sides = np.array([side + reverb * circular_reverb(self._rng, middle, decay) for side in dry])
        return sides.T * float(10 ** (loudness / 20) / np.std([heard(side) for side in sides]))

    def _play(self, instrument: Instrument, note: int, steps: float) -> Signal:
        return instrument(440 * 2 ** ((note - 69) / 12), steps * self._step)

    def _sample(self, step: float) -> int:
        return round((step + self._swing * (round(step) % 2)) * self._step * RATE)

    def _add(self, notes: list[Note], level: float, pan: float) -> None:
        """No two notes are quite alike in time or strength. The part's louder moments are set to `level`."""
        seconds = (self._sample(len(self._chords) * self._bar) + _SPARE) // RATE
        part = np.zeros(seconds * RATE)
        for step, strength, sound in notes:
            start = self._sample(step) + round(self._rng.uniform(0, 0.01) * RATE)
            part[start : start + len(sound)] += strength * self._rng.uniform(0.85, 1) * sound
        loud = np.quantile(heard(part).reshape(2 * seconds, -1).std(axis=1), 0.85)
        self._parts.append(
            (self._sample(self._bars_before * self._bar), part * 10 ** (level / 20) / loud, pan)
        )
