"""The river template's boats and banks, seen from above, and its sounds."""

import math
from collections.abc import Callable
from functools import partial
from random import Random

import numpy as np
from numpy.random import default_rng

from tidewright.assets.make.canvas import Canvas, linear, radial
from tidewright.assets.make.motifs import board, foliage
from tidewright.assets.make.palette import (
    BLUE,
    BRASS,
    CLOTH,
    CORAL,
    FIRE,
    GRASS,
    IRON,
    RED,
    SAND,
    SHADOW,
    STONE,
    WEED,
    WOOD,
    Material,
)
from tidewright.assets.make.shapes import Shape, blade, box, line, outline, oval, polar, spread, union
from tidewright.assets.make.sounds import MARIMBA, QUIET
from tidewright.assets.make.synth import Signal, Track, brass, burst, drum, noise, struck

AMBER = Material("#4a2c44", "#a4523f", "#e08f3c", "#f7c35c", "#fff0b0")


def _deck(canvas: Canvas, rng: Random, deck: Shape, light: float) -> None:
    """Planks laid fore and aft, in the shade of the bulwarks."""
    left, bottom, right, top = deck.bounds
    canvas.fill(deck, WOOD(light - 0.8))
    with canvas.inside(deck):
        for y in spread(bottom, top, round((top - bottom) / 0.2) + 1):
            board(canvas, rng, (left - 0.1, y), (right + 0.1, y), 0.185, light + rng.uniform(-0.12, 0.12))
        canvas.stroke(deck.moved(-0.03, -0.03), SHADOW.fade(0.5), 0.16, blur=0.05)


def _fitting(canvas: Canvas, shape: Shape, paint: Material, light: float = 0.2, height: float = 0.06) -> None:
    canvas.shadow(shape, height, 0.6)
    canvas.solid(shape, paint, light)


def tug() -> Canvas:
    """A steam tug 3.8 m long, centred on the origin. Its towing post is at x = -1.1, its funnel at -0.3."""
    canvas, rng = Canvas(4.25, 2.25), Random(1)
    hull = outline(
        "M 1.9 0 C 1.6 0.75 0.7 0.9 -0.3 0.9 C -1.4 0.9 -1.9 0.7 -1.9 0",
        "C -1.9 -0.7 -1.4 -0.9 -0.3 -0.9 C 0.7 -0.9 1.6 -0.75 1.9 0 Z",
    )
    for x, y in ((-1.1, 0.86), (-0.3, 0.92), (0.5, 0.88), (1.2, 0.7)):
        for side in (-1, 1):
            canvas.solid(oval(x, y * side, 0.2, 0.13), IRON, -0.1)
    canvas.solid(hull, RED, 0.05)
    _deck(canvas, rng, hull - hull.stroked(0.32), 0.5)
    canvas.stroke(hull - hull.stroked(0.3), CLOTH(0.6), 0.045)
    _fitting(canvas, box(1.78, -0.25, 2.02, 0.25, 0.12), SAND, -0.1)
    _fitting(canvas, box(-0.75, -0.42, 0.3, 0.42, 0.2), CLOTH, 0.1, 0.1)
    _fitting(canvas, box(0.15, -0.53, 1.08, 0.53, 0.2), BLUE, 0.3, 0.16)
    _fitting(canvas, box(0.18, -0.45, 0.92, 0.45, 0.15), CLOTH, 0.6, 0.03)
    canvas.stroke(oval(0.55, 0, 0.19), RED(0.1), 0.11)
    for quarter in range(4):
        canvas.fill(oval(*polar(0.19, (quarter + 0.5) * math.pi / 2, (0.55, 0)), 0.055), CLOTH(1))
    _fitting(canvas, oval(-0.3, 0, 0.33), BRASS, 0.4, 0.2)
    canvas.solid(oval(-0.3, 0, 0.25), RED, -0.1)
    canvas.fill(oval(-0.3, 0, 0.18), radial((-0.34, -0.04), 0.25, IRON(-1), IRON(-0.3)))
    for radius in (0.16, 0.23):
        canvas.stroke(oval(-1.1, 0, radius), SAND(0.5), 0.055)
    _fitting(canvas, oval(-1.1, 0, 0.11), IRON, 0.4)
    _fitting(canvas, oval(1.38, 0, 0.11), BRASS, 0.5)
    canvas.fill(oval(1.38, 0, 0.06), FIRE(0.9))
    return canvas


def barge() -> Canvas:
    """A barge of 5 x 2.4 m, centred on the origin. Its hold takes two rows of three crates."""
    canvas, rng = Canvas(5.25, 2.75), Random(2)
    hull = outline(
        "M 2.5 0 C 2.5 0.7 2.1 1.2 1.4 1.2 L -2.0 1.2 Q -2.5 1.2 -2.5 0.6",
        "L -2.5 -0.6 Q -2.5 -1.2 -2.0 -1.2 L 1.4 -1.2 C 2.1 -1.2 2.5 -0.7 2.5 0 Z",
    )
    canvas.solid(hull, BLUE, -0.1)
    _deck(canvas, rng, hull - hull.stroked(0.26), 0.3)
    canvas.stroke(hull - hull.stroked(0.24), BRASS(0.5), 0.04)
    hold = box(-1.45, -0.95, 1.45, 0.95, 0.08)
    _deck(canvas, rng, hold, -0.45)
    canvas.stroke(hold, CLOTH(0.3), 0.07)
    _fitting(canvas, oval(2.2, 0, 0.12), IRON, 0.4)
    for y in (-0.5, 0.5):
        _fitting(canvas, oval(-1.95, y, 0.24), WOOD, -0.1)
        canvas.stroke(oval(-1.95, y, 0.19), IRON(0.3), 0.035)
        for radius in (0.07, 0.14):
            canvas.stroke(oval(1.82, y * 0.9, radius), SAND(0.4), 0.05)
    _fitting(canvas, line((-2.52, 0), (-1.75, 0.06)).stroked(0.09), RED, 0.2)
    return canvas


def pirate() -> Canvas:
    """A sloop 4 m long under a black sail, centred on the origin. A crate fits on its stern, at x = -1.3."""
    canvas, rng = Canvas(5.5, 3), Random(3)
    hull = outline(
        "M 2.05 0 C 1.4 0.8 -0.6 1.0 -1.9 0.6 Q -2.05 0 -1.9 -0.6 C -0.6 -1.0 1.4 -0.8 2.05 0 Z",
    )
    for x in (-1.2, -0.6):
        canvas.solid(box(x - 0.08, -1.02, x + 0.08, 1.02, 0.06), IRON, 0.1)
    canvas.solid(hull, IRON, -0.3)
    _deck(canvas, rng, hull - hull.stroked(0.3), -0.05)
    canvas.stroke(hull - hull.stroked(0.26), RED(-0.1), 0.06)
    canvas.solid(line((1.4, 0), (2.62, 0)).stroked(0.09), WOOD, 0.3)
    _fitting(canvas, blade((1.1, 0), (2.5, 0), 0.34, 0.16), RED, 0.0)
    sail = outline("M -0.35 1.32 C 1.65 1.15 1.65 -1.15 -0.35 -1.32 Q -0.05 0 -0.35 1.32 Z")
    canvas.shadow(sail, 0.2, 0.6)
    canvas.fill(sail, linear((-0.3, -1), (1.1, 0.8), IRON(-0.95), IRON(-0.6), IRON(0.05)))
    with canvas.inside(sail):
        for y in spread(-0.9, 0.9, 5):
            canvas.stroke(line((-0.4, y), (1.3, y * 0.75)), IRON(0.3, 0.3), 0.02)
        canvas.stroke(sail, RED(-0.1), 0.12)
    with canvas.at(0.47, 0):
        for turn in (0.7, -0.7):
            ends = polar(0.5, turn), polar(-0.5, turn)
            canvas.fill(line(*ends).stroked(0.08) | union(oval(*end, 0.07) for end in ends), CLOTH(0.2))
        skull = oval(0, 0.06, 0.27, 0.24) | box(-0.15, -0.3, 0.15, 0, 0.05)
        canvas.stroke(skull, IRON(-0.7), 0.07)
        canvas.solid(skull, CLOTH, 0.7)
        for x in (-0.105, 0.105):
            canvas.fill(oval(x, 0.02, 0.07), IRON(-0.9))
            canvas.stroke(line((x / 2, -0.3), (x / 2, -0.19)), IRON(-0.7), 0.025)
    _fitting(canvas, outline("M -0.36 1.38 Q -0.06 0 -0.36 -1.38").stroked(0.09), WOOD, 0.4)
    _fitting(canvas, oval(-0.22, 0, 0.13), BRASS, 0.2)
    return canvas


def grove(seed: int, paints: tuple[Material, ...]) -> Canvas:
    """A tree of each paint, over their shadows. The first is the tallest."""
    canvas, rng = Canvas(9, 8), Random(seed)
    trees = [((0.3, 0.3), 1.9, paints[0])]
    for index, paint in enumerate(paints[1:]):
        angle = seed + index * math.tau / (len(paints) - 0.6)
        trees.insert(0, (polar(2.05, angle, (0.3, 0.2)), rng.uniform(1.0, 1.45), paint))
    crowns = union(oval(*centre, radius) for centre, radius, _ in trees)
    canvas.fill(crowns.moved(-0.35, -0.3), SHADOW.fade(0.4), blur=0.1)
    for centre, radius, paint in trees:
        canvas.shadow(oval(*centre, radius), 0.25, 0.5)
        for bough in range(7):
            size = radius * rng.uniform(0.42, 0.52)
            foliage(canvas, rng, polar(radius * 0.55, seed + bough * 0.9, centre), size, size, 0.27, paint)
        foliage(canvas, rng, (centre[0] + 0.1, centre[1] + 0.1), radius * 0.55, radius * 0.55, 0.27, paint)
    return canvas


def reeds() -> Canvas:
    """Clumps of rushes and some lily pads, for the water's edge."""
    canvas, rng = Canvas(3, 2.25), Random(4)
    for x, y, radius in ((0.95, -0.55, 0.26), (0.4, -0.75, 0.2), (-1.0, -0.6, 0.22)):
        notch = blade((x, y), polar(0.6, rng.uniform(0, math.tau), (x, y)), 0.2)
        canvas.solid(oval(x, y, radius) - notch, WEED, 0.35)
    canvas.solid(
        union(oval(*polar(0.08, petal * 1.05, (0.9, -0.5)), 0.055) for petal in range(6)), CORAL, 0.7
    )
    for centre in ((-0.7, 0.25), (0.7, 0.3), (0, 0.05)):
        canvas.fill(oval(centre[0] - 0.08, centre[1] - 0.08, 0.36), SHADOW.fade(0.35), blur=0.08)
        for stem in range(30):
            tip = polar(0.72 - stem * 0.012, stem * 2.4, centre)
            canvas.fill(blade(centre, tip, 0.07, rng.uniform(-0.1, 0.1)), GRASS(stem / 32 - 0.35))
        for _ in range(3):
            canvas.solid(oval(*polar(0.3, rng.uniform(0, math.tau), centre), 0.055), WOOD, -0.1, 0.012)
    return canvas


def gate() -> Canvas:
    """A timber gate 10 m long and 0.8 m thick, running along y."""
    canvas, rng = Canvas(1.25, 10.25), Random(5)
    canvas.fill(box(-0.42, -5, 0.42, 5, 0.08), WOOD(-0.8))
    for x in (-0.27, 0, 0.27):
        board(canvas, rng, (x, -4.97), (x, 4.97), 0.25, rng.uniform(0, 0.3))
    for index, y in enumerate(spread(-4.5, 4.5, 10)):
        _fitting(canvas, box(-0.12, y - 0.48, 0.12, y + 0.48), (RED, CLOTH)[index % 2], 0.2, 0.04)
    for y in spread(-4.8, 4.8, 5):
        _fitting(canvas, box(-0.5, y - 0.12, 0.5, y + 0.12, 0.04), IRON)
    return canvas


def gatehouse() -> Canvas:
    """A stone pier of 3 x 7.2 m, running along y, with the capstan that slides a gate through it."""
    canvas, rng = Canvas(3.75, 8), Random(6)
    pier = box(-1.5, -3.6, 1.5, 3.6, 0.4)
    canvas.fill(pier.moved(-0.16, -0.16), SHADOW.fade(0.4), blur=0.05)
    canvas.fill(pier, STONE(-0.55))
    with canvas.inside(pier):
        for row, y in enumerate(spread(-3.6, 3.15, 16)):
            for x in spread(-1.875, 1.125, 5):
                left = x + 0.375 * (row % 2)
                canvas.solid(
                    box(left, y + 0.015, left + 0.72, y + 0.435, 0.06), STONE, rng.uniform(-0.1, 0.3)
                )
    canvas.stroke(pier, STONE(0.5), 0.16)
    spokes = union(line((0, 0), polar(1.05, spoke * math.tau / 6)).stroked(0.13) for spoke in range(6))
    _fitting(canvas, spokes | oval(0, 0, 0.75).stroked(0.16), WOOD, 0.1, 0.14)
    _fitting(canvas, oval(0, 0, 0.28), BRASS, 0.3)
    for y in (-2.9, 2.9):
        _fitting(canvas, oval(0, y, 0.26), IRON, 0.1, 0.1)
        canvas.solid(oval(0, y, 0.16), FIRE, 0.7)
    return canvas


def floats() -> Canvas:
    """A red float and a white one on a rope, to mark a finish. It tiles along x."""
    canvas = Canvas(2, 0.75)
    canvas.stroke(line((-1.1, 0), (1.1, 0)), SAND(0.2), 0.07)
    for x, paint in ((-0.5, RED), (0.5, CLOTH)):
        canvas.solid(oval(x, 0, 0.36, 0.26), paint, 0.2)
    return canvas


# Quavers, in semitones over D; "-" holds a note. Each bar has six, over one chord.
TUNE = """
    7 - 4 0 4 7   9 - 5 9 - 12   7 - 4 7 4 0   2 - - -1 - 2
    7 - 4 0 4 7   9 - 5 9 12 14  12 7 4 2 4 2  0 - - - - -
    9 - 12 16 - 12  14 - 11 7 - 11  12 - 9 5 9 12  11 - 7 2 - -
    9 - 12 16 14 12  14 - 12 9 - 5  4 7 12 11 7 2  0 - - - - -
"""
CHORDS = (0, 5, 0, 7, 0, 5, 7, 0, 9, 7, 5, 7, 9, 5, 7, 0)
QUAVER = 0.2


def _hertz(semitones: float) -> float:
    return float(293.66 * 2 ** (semitones / 12))


def jig() -> Signal:
    return np.stack([_tune()] * 2, axis=1)  # two channels get the bits that music needs


def _tune() -> Signal:
    """A jig, played once on a marimba and then with a horn beneath it."""
    notes, rng = TUNE.split(), default_rng(71)
    verse = len(notes) * QUAVER
    track = Track(2 * verse, loop=True)
    for start in (0, verse):
        for index, note in enumerate(notes):
            if note != "-":
                pitch = _hertz(int(note))
                track.add(struck(pitch, 0.22, MARIMBA), 0.7 if index % 3 else 1.0, start + index * QUAVER)
        for bar, root in enumerate(CHORDS):
            when, third = start + bar * 6 * QUAVER, 3 if root == 9 else 4
            for beat, bass in ((0, root - 24), (3, root - 17)):
                track.add(struck(_hertz(bass), 0.3, (2, 3)), 0.8, when + beat * QUAVER)
                track.add(burst(rng, 2500, 6000, 0.02), 0.05, when + (beat + 2) * QUAVER)
                for step in (0, third, 7):
                    track.add(struck(_hertz(root + step - 12), 0.1, (2, 3)), 0.2, when + (beat + 2) * QUAVER)
            if start:
                track.add(brass(rng, _hertz(root + third - 12), 5.5 * QUAVER), 0.2, when)
    return track.master(QUIET)


def loop_engine() -> Signal:
    """A steam engine turning over."""
    rng, track = default_rng(72), Track(2, loop=True)
    for beat in range(8):
        track.add(drum(62, 0.035), 0.7 if beat % 2 else 1.0, beat / 4)
        track.add(burst(rng, 500, 2600, 0.04, attack=0.012), 0.16, beat / 4 + 0.11)
    track.add(noise(rng, 2, 90, 500), 0.05)
    return track.master(QUIET)


PICTURES: dict[str, Callable[[], Canvas]] = {
    **{f"river/{paint.__name__}": paint for paint in (tug, barge, pirate, reeds, gate, gatehouse, floats)},
    "river/grove_1": partial(grove, 1, (GRASS, WEED, GRASS, WEED, GRASS)),
    "river/grove_2": partial(grove, 2, (WEED, GRASS, CORAL, GRASS)),
    "river/grove_3": partial(grove, 3, (AMBER, GRASS, AMBER, WEED)),
}
SOUNDS: dict[str, Callable[[], Signal]] = {"river/loop_engine": loop_engine}
LONG_LOOPS: dict[str, Callable[[], Signal]] = {"river/jig": jig}
