"""The instruments that the sounds are played on. Times are in seconds and pitches in hertz."""

import wave
from pathlib import Path

import numpy as np
import soundfile
from numpy.random import Generator
from numpy.typing import NDArray

Signal = NDArray[np.float64]

RATE = 22050
CEILING = 0.89  # 1 dB below full scale

# Nothing is played above this pitch, so whatever a file holds higher up is a click.
HIGHEST = 9000.0


def clock(seconds: float) -> Signal:
    """The time of each sample."""
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def ease(amount: Signal) -> Signal:
    """A smooth step from 0 to 1 as `amount` goes from 0 to 1."""
    return 0.5 - 0.5 * np.cos(np.pi * np.clip(amount, 0, 1))


def envelope(seconds: float, attack: float, decay: float) -> Signal:
    """A smooth rise, then a fall by a factor of e every `decay`, closing to silence at the end."""
    time = clock(seconds)
    return ease(time / attack) * np.exp(-time / decay) * ease((seconds - time) / (seconds * 0.25))


def noise(rng: Generator, seconds: float, low: float, high: float) -> Signal:
    """Pink noise of unit power between two pitches. It loops without a seam."""
    count = round(seconds * RATE)
    pitch = np.maximum(np.fft.rfftfreq(count, 1 / RATE), 1e-3)
    gain = pitch**-0.5 / np.sqrt((1 + (low / pitch) ** 6) * (1 + (pitch / high) ** 6))
    spectrum = np.fft.rfft(rng.standard_normal(count)) * gain * ease((HIGHEST - pitch) / 2000)
    signal = np.fft.irfft(spectrum, count)
    return signal / float(signal.std())


def swept_noise(rng: Generator, pitch: Signal, octaves: float) -> Signal:
    """A band of noise whose centre follows `pitch`, one value a sample. It loops if `pitch` does."""
    signal, power = np.zeros(len(pitch)), np.full(len(pitch), 1e-12)
    for centre in np.geomspace(60, 7000, 28):
        weight = np.exp(-0.5 * (np.log2(pitch / centre) / octaves) ** 2)
        signal += weight * noise(rng, len(pitch) / RATE, centre / 1.1, centre * 1.1)
        power += weight**2
    signal /= np.sqrt(power)
    return signal


def burst(rng: Generator, low: float, high: float, decay: float, attack: float = 0.003) -> Signal:
    """A puff of noise."""
    seconds = attack + decay * 6
    return noise(rng, seconds, low, high) * envelope(seconds, attack, decay)


def sine(pitch: Signal) -> Signal:
    """A pure tone that follows `pitch`, one value a sample."""
    return np.sin(2 * np.pi * np.cumsum(pitch) / RATE)


def drum(pitch: float, decay: float) -> Signal:
    """A low thump that falls an octave to `pitch`."""
    return sine(pitch * (1 + np.exp(-clock(decay * 6) / (decay * 0.4)))) * envelope(decay * 6, 0.003, decay)


def bubble(pitch: float) -> Signal:
    """A bubble: the smaller, the higher and briefer, and rising as it nears the surface."""
    decay = 0.004 + 14 / pitch
    return sine(pitch * (1 + 0.12 * clock(decay * 5) / decay)) * envelope(decay * 5, 0.002, decay)


def struck(pitch: float, decay: float, overtones: tuple[float, ...]) -> Signal:
    """A struck body ringing at these multiples of `pitch`, the higher ones dying sooner."""
    time = clock(decay * 6)
    signal = np.zeros(len(time))
    for ratio in (1.0, *overtones):
        if pitch * ratio < HIGHEST * 0.8:
            signal += (
                np.sin(2 * np.pi * pitch * ratio * time)
                * envelope(decay * 6, 0.002, decay / ratio**0.7)
                / ratio**0.8
            )
    return signal


def brass(rng: Generator, pitch: float, seconds: float) -> Signal:
    """Two horns in unison, scooping up to the note and growing brighter as they grow louder."""
    time = clock(seconds)
    breath = (
        ease(time / 0.045)
        * ease((seconds - time) / min(0.3, seconds * 0.4))
        * (0.85 + 0.15 * np.exp(-time / 0.15))
    )
    signal = 0.02 * noise(rng, seconds, 500, 2500)
    for detune, level in ((1.0, 1.0), (1.003, 0.4)):
        vibrato = 0.004 * np.sin(2 * np.pi * rng.uniform(4.8, 5.6) * time) * ease(time / 0.6)
        glide = pitch * detune * (1 - 0.04 * np.exp(-time / 0.03) + vibrato)
        for harmonic in range(1, int(5000 / pitch)):
            signal += (
                level
                * sine(glide * harmonic)
                * np.exp(-harmonic * pitch / (250 + 900 * breath**2))
                / harmonic**0.5
            )
    return signal * breath


def circular_reverb(rng: Generator, signal: Signal, decay: float) -> Signal:
    """A hall's answer to a loop, about as loud as the loop. Its treble dies first."""
    response = np.zeros(len(signal))
    for low, high, share, gain in ((150, 1200, 1.0, 1.0), (1200, 3000, 0.7, 0.6), (3000, 7000, 0.4, 0.35)):
        band = burst(rng, low, high, decay * share, attack=0.04)
        response[: len(band)] += gain * band
    answer = np.fft.rfft(signal) * np.fft.rfft(response)
    wet = np.fft.irfft(answer, len(signal))
    return wet * float(signal.std() / wet.std())


def heard(signal: Signal) -> Signal:
    """Weighted as a loudness meter does: less of the bass, and 4 dB more of the treble."""
    pitch = np.fft.rfftfreq(len(signal), 1 / RATE)
    shelf = (pitch / 1340) ** 4
    weight = pitch**2 / (pitch**2 + 38**2) * np.sqrt((1 + 2.5 * shelf) / (1 + shelf))
    return np.fft.irfft(np.fft.rfft(signal) * weight, len(signal))


class Track:
    """A stretch of time to mix sounds into. In a `loop`, what runs off the end comes in at the start."""

    def __init__(self, seconds: float, loop: bool = False) -> None:
        self._samples = np.zeros(round(seconds * RATE))
        self._loop = loop

    def add(self, signal: Signal, gain: float = 1.0, at: float = 0.0) -> None:
        """Mix in a sound that starts at the time `at`."""
        places = round(at * RATE) + np.arange(len(signal))
        kept = self._loop | (places < len(self._samples))
        np.add.at(self._samples, places[kept] % len(self._samples), gain * signal[kept])

    def echo(self, rng: Generator, decay: float, gain: float) -> None:
        """Add the reverberation of cliffs around a bay."""
        response = burst(rng, 250, 4000, decay, attack=0.03)
        self.add(np.convolve(self._samples, response / np.linalg.norm(response)), gain * 0.4, at=0.02)

    def bed(self, rng: Generator, loudness: float, reverb: float = 0.0) -> Signal:
        """A long loop's mix, at `loudness` on average, as it is `heard`."""
        signal = self._samples + reverb * circular_reverb(rng, self._samples, 0.2)
        return signal * float(10 ** (loudness / 20) / heard(signal).std())

    def master(self, loudness: float) -> Signal:
        """The mix, its loudest 0.2 s at `loudness` (dB RMS of full scale) unless that would clip."""
        signal = self._samples
        if not self._loop:
            time = clock(len(signal) / RATE)
            signal = signal * ease((time[-1] - time) / (time[-1] * 0.25))
        window = round(0.2 * RATE)
        loudest = float(np.sqrt(np.convolve(signal**2, np.ones(window) / window).max()))
        gain: float = min(10 ** (loudness / 20) / loudest, CEILING / float(np.abs(signal).max()))
        return signal * gain


def write_wav(signal: Signal, path: Path) -> None:
    """Save a signal as 16-bit mono."""
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, len(signal), "NONE", ""))
        file.writeframes(np.round(signal * 32767).astype("<i2").tobytes())


def write_ogg(signal: Signal, path: Path) -> None:
    """Save a loop as Vorbis. One channel is ambience, which does with fewer bits than music's two.

    The codec's error differs at the two ends, so the seam is moved a little until that leaves no step.
    """
    rate, compression = (16_000, 1.0) if signal.ndim == 1 else (RATE, 0.9)
    length = len(signal) * rate // RATE
    samples = np.fft.irfft(np.fft.rfft(signal, axis=0), length, axis=0) * rate / RATE
    for shift in range(0, rate // 10, 37):
        with soundfile.SoundFile(
            path, "w", rate, signal.ndim, "VORBIS", compression_level=compression
        ) as file:
            for block in np.array_split(np.roll(samples, shift, axis=0), 64):  # a long one can crash it
                file.write(block)
        decoded = soundfile.read(path)[0]
        bends = np.abs(np.diff(np.concatenate([decoded[-200:], decoded[:200]]), 2, axis=0))
        if bends[198:200].max() <= max(bends[:198].max(), bends[200:].max()):
            return
    raise ValueError(f"{path} does not loop.")
