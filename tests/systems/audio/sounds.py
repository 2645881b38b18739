"""Tones, the files that hold them, and a measure of how pure one still is."""

import numpy as np
import soundfile

from tidewright.systems.audio.mixing import RATE


def tone(seconds=1.0, rate=44100, hertz=440):
    return 0.5 * np.sin(np.arange(round(seconds * rate)) * 2 * np.pi * hertz / rate)


def write(path, samples, rate=44100, **options):
    soundfile.write(path, samples, rate, **options)
    return path


def impurity(samples, hertz=440, rate=RATE):
    """The furthest that a sample lies from the best sine. A gap, a skip or a click shows here."""
    angle = np.arange(len(samples)) * 2 * np.pi * hertz / rate
    waves = np.stack([np.sin(angle), np.cos(angle)], axis=1)
    fit = np.linalg.lstsq(waves, samples)[0]
    return np.abs(samples - waves @ fit).max() / max(np.hypot(*fit), 1e-9) if samples.any() else np.inf
