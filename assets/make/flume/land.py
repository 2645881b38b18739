"""The view behind the flume, and the ground that holds its water."""

import math
from collections.abc import Callable
from dataclasses import replace
from random import Random

import numpy as np

from tidewright.assets.make.backdrop import cumulus
from tidewright.assets.make.canvas import Canvas, linear
from tidewright.assets.make.duel.coast import hills, mountains
from tidewright.assets.make.duel.seasons import DUSK
from tidewright.assets.make.flume.works import DENSITY, trestle, undercroft
from tidewright.assets.make.masonry import stonework
from tidewright.assets.make.motifs import boulder, tuft
from tidewright.assets.make.palette import BRASS, CORAL, IRON, ROCK, SAND, SHADOW, WEED, Material, rgb
from tidewright.assets.make.shapes import blade, box, line, lump, oval, polar, polygon, spread

BED = ((-1.0, 2.0), (9.0, 2.0), (13.0, 4.2), (24.0, 4.6), (33.0, 6.8))
HORIZON, SUN = 5.1, (22.4, 8.3)
SKY = tuple(map(rgb, ("#ffe6b0", "#ffc9a4", "#e9a9b6", "#9d9ad8", "#5a7fcf", "#3a62b8")))
CLOUD = Material("#9a8cc8", "#c9a4cc", "#f6c3c0", "#ffe2c8", "#fff8e6")
EVENING = replace(DUSK, haze=rgb("#f6cdb4"), lamps=True)


def _bed(x: float) -> float:
    places, heights = zip(*BED, strict=True)
    return float(np.interp(x, places, heights))


def _sky(canvas: Canvas, rng: Random) -> None:
    canvas.fill(box(0, 0, 32, 18), linear((0, HORIZON), (0, 18), *SKY))
    canvas.glow(*SUN, 12, rgb("#ffe2a0").fade(0.85))
    for angle in spread(0.1, math.pi - 0.1, 10):
        half, light = rng.uniform(0.03, 0.07), rgb("#fff3cf")
        ray = polygon([SUN, polar(13, angle - half, SUN), polar(13, angle + half, SUN)])
        canvas.fill(ray, linear(SUN, polar(11, angle, SUN), light.fade(0.3), light.fade(0)), blur=0.1)
    canvas.glow(*SUN, 3.5, rgb("#fff6d0"))
    canvas.fill(oval(*SUN, 0.95), rgb("#fffbe8"), blur=0.05)
    for _ in range(7):
        x, y, half = rng.uniform(8, 32), rng.uniform(11, 17), rng.uniform(1.5, 3.5)
        canvas.fill(blade((x - half, y), (x + half, y + 0.05), 0.12), CLOUD(0.3, 0.3), blur=0.05)
    for number, x, y, scale in (
        (1, 13.5, 9.3, 0.95),
        (4, 30.0, 9.0, 0.85),
        (2, 13.0, 15.6, 0.42),
        (3, 23.0, 14.6, 0.36),
    ):
        with canvas.at(x, y, scale=scale), canvas.inside(box(-6, -2, 6, 2)), canvas.layer():
            cumulus(canvas, number, CLOUD)


def _dunes(canvas: Canvas, rng: Random) -> None:
    """The far side of the cove, which shows through the water and is left when it drains."""
    for top, light, phase in ((5.15, 0.15, 0.0), (4.3, -0.2, 2.0), (3.2, -0.45, 4.5)):
        crest = [
            (x, top + 0.14 * math.sin(x * 0.7 + phase) + max(x - 24, 0) * 0.27) for x in spread(0, 32, 80)
        ]
        bank = polygon([(0, 0), *crest, (32, 0)])
        canvas.fill(bank, linear((0, top), (0, top - 1.6), SAND(light), SAND(light - 0.4)))
        canvas.rim(bank, 0.05, SAND(light + 0.5, 0.7))
        for x, y in rng.sample(crest[16:34], 5) if top < 5 else ():
            boulder(canvas, rng, lump(rng, x, y - 0.1, 0.4, 0.26), ROCK, light + 0.3)
            tuft(canvas, rng, x + 0.4, y - 0.2, rng.uniform(0.5, 0.9), rng.choice((WEED, WEED, CORAL)))
        for x, y in rng.sample(crest[66:], 6) if top > 5 else ():
            tuft(canvas, rng, x, y - 0.05, rng.uniform(0.3, 0.55))


def _crag(canvas: Canvas, rng: Random) -> None:
    """What the run-up strikes, at the right of the view."""
    for x, y, size in (
        (32.3, 9.7, 0.8),
        (32.1, 8.6, 0.9),
        (31.9, 7.5, 0.95),
        (31.3, 6.6, 0.8),
        (32.2, 6.6, 0.7),
    ):
        boulder(canvas, rng, lump(rng, x, y, size, size * 1.1), ROCK, 0.15)
        tuft(canvas, rng, x - 0.3, y + size * 0.7, 0.35)


def backdrop() -> Canvas:
    """All that lies behind the water, in one opaque picture of the whole view."""
    canvas, rng = Canvas(32, 18, DENSITY, corner=True), Random(3)
    _sky(canvas, rng)
    with canvas.at(7.2, HORIZON, scale=0.62), canvas.inside(box(-12, -0.3, 50, 10)):
        mountains(canvas, EVENING)
        hills(canvas, EVENING)
    _dunes(canvas, rng)
    undercroft(canvas, rng)
    _crag(canvas, rng)
    trestle(canvas, rng)
    return canvas


def ground() -> Canvas:
    """The bed cut through, from the origin: a paved basin with a plughole, a reef and a beach."""
    canvas, rng = Canvas(32, 7.5, DENSITY, corner=True), Random(7)
    earth = polygon([(-1, -1), *BED, (33, -1)])
    canvas.fill(earth, ROCK(-0.8))
    with canvas.inside(earth):
        for y in spread(4.6, 0.0, 6):
            x = rng.uniform(-1, 0)
            while x < 33:
                wide = rng.uniform(0.8, 1.5)
                corners = lump(rng, x, y + rng.uniform(-0.25, 0.25), wide, rng.uniform(0.65, 0.85))
                boulder(canvas, rng, corners, ROCK, -0.5 + 0.14 * y + rng.uniform(-0.1, 0.1))
                x += wide * 1.45
        canvas.wash(linear((0, 4), (0, 0), SHADOW.fade(0), SHADOW.fade(0.55)))
        for depth, light in ((1.25, -0.5), (0.85, -0.2), (0.42, 0.15)):
            under = [
                (
                    x,
                    _bed(x)
                    - depth * min((x - 11.5) / 5, 1 + (x - 16) / 22)
                    + 0.07 * math.sin(x * 1.3 + depth * 9),
                )
                for x in spread(11.5, 33, 70)
            ]
            layer = polygon([(11.5, 8), *under, (33, 8)])
            canvas.shadow(layer, 0.08, 0.3)
            canvas.fill(layer, linear((12, 0), (32, 0), SAND(light - 0.15), SAND(light + 0.15)))
        for _ in range(260):
            x = rng.uniform(14, 32)
            grain = oval(
                x, _bed(x) - rng.uniform(0.12, 1.0), rng.uniform(0.02, 0.07), rng.uniform(0.02, 0.04)
            )
            canvas.fill(grain, rng.choice((SAND(-0.7, 0.5), SAND(0.9, 0.7), CORAL(0.4, 0.5))))
        canvas.stroke(line(*BED[2:]), SAND(0.8), 0.12)
        canvas.stroke(line(*BED[1:3]), ROCK(0.7), 0.1)
        paving = box(-1, 1.5, 9.1, 2.0)
        canvas.shadow(paving, 0.1, 0.6)
        stonework(canvas, rng, paving, -0.15, 0.0)
        canvas.fill(box(6.85, 0.9, 7.55, 2.0), linear((0, 2), (0, 0.9), IRON(-1), IRON(-1), IRON(-1, 0)))
        for x in (6.7, 7.55):
            canvas.solid(box(x, 1.4, x + 0.15, 2.0, 0.03), BRASS, 0.1)
    return canvas


PICTURES: dict[str, Callable[[], Canvas]] = {"flume/backdrop": backdrop, "flume/ground": ground}
