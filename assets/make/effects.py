"""Particle sprites, 128 pixels square. All but the fireball are white, for tinting."""

import math
from collections.abc import Callable
from random import Random

from tidewright.assets.make.canvas import Canvas, linear, radial
from tidewright.assets.make.motifs import flame_shape
from tidewright.assets.make.palette import EMBER, FIRE, WHITE, WOOD, Color
from tidewright.assets.make.shapes import blob, lump, outline, oval, polar, polygon, spread


def glow() -> Canvas:
    """A soft pool of light."""
    canvas = Canvas(2, 2)
    falloff = (WHITE.fade((1 - out * out) ** 2 * math.exp(-2 * out * out)) for out in spread(0, 1, 24))
    canvas.fill(oval(0, 0, 0.96), radial((0, 0), 0.96, *falloff))
    return canvas


def smoke() -> Canvas:
    """A billow, shaded in greys so that it keeps its form under a tint."""
    canvas, rng = Canvas(2, 2), Random(3)
    puffs = [
        (*polar(rng.uniform(0.36, 0.46), 0.8 + turn * math.tau / 7), rng.uniform(0.27, 0.38))
        for turn in range(7)
    ]
    for x, y, radius in [*puffs, (0.03, 0.03, 0.45)]:
        shade = radial(
            (x + radius * 0.4, y + radius * 0.4),
            radius * 1.7,
            WHITE,
            Color(0.93, 0.93, 0.93),
            Color(0.76, 0.76, 0.76),
        )
        canvas.fill(oval(x, y, radius), shade, blur=0.045)
    return canvas


def flame() -> Canvas:
    """A tongue of flame pointing up."""
    canvas = Canvas(2, 2)
    with canvas.at(0, -0.82, scale=1.7):
        canvas.fill(
            flame_shape(), linear((0, 0), (0, 1), WHITE, WHITE.fade(0.9), WHITE.fade(0.45)), blur=0.022
        )
    return canvas


def spark() -> Canvas:
    """A four-pointed glint."""
    canvas = Canvas(2, 2)
    canvas.glow(0, 0, 0.7, WHITE)
    star = "M 0 0.92 Q 0.08 0.08 0.92 0 Q 0.08 -0.08 0 -0.92 Q -0.08 -0.08 -0.92 0 Q -0.08 0.08 0 0.92 Z"
    canvas.fill(outline(star), WHITE, blur=0.01)
    return canvas


def drop() -> Canvas:
    """A round bead of water, which reads the same at any angle."""
    canvas = Canvas(2, 2)
    canvas.fill(
        oval(0, 0, 0.82), radial((0.2, 0.2), 1.1, WHITE, WHITE.fade(0.9), WHITE.fade(0.72)), blur=0.035
    )
    canvas.fill(oval(0.3, 0.32, 0.2), WHITE, blur=0.04)
    return canvas


def ring() -> Canvas:
    """A shock wave: sharp outside, fading inwards."""
    canvas = Canvas(2, 2)
    wake = (WHITE.fade(0.6 * out**8) for out in spread(0, 1, 24))
    canvas.fill(oval(0, 0, 0.88), radial((0, 0), 0.88, *wake))
    canvas.stroke(oval(0, 0, 0.88), WHITE, 0.07, blur=0.012)
    return canvas


def molten_rock(canvas: Canvas) -> None:
    """A ball of radius 0.7 at the origin: white-hot on one side, under a cracked crust on the other."""
    rng = Random(8)
    ball = blob(lump(rng, 0, 0, 0.78, 0.78, 13))
    canvas.fill(ball, radial((0.2, 0.2), 0.95, FIRE(1), FIRE(0.7), FIRE(0.35), FIRE(0)))
    with canvas.inside(ball):
        for index in range(46):
            x, y = polar(0.108 * math.sqrt(index + 0.5), index * 2.4)
            cool = math.dist((x, y), (0.26, 0.26))
            size = min(0.21 * cool - 0.02, 0.15) * rng.uniform(0.75, 1.25)
            if size > 0.035:
                crust = polygon(lump(rng, x, y, size * 1.2, size, 5))
                canvas.stroke(crust, FIRE(0, 0.8), 0.07, blur=0.025)
                canvas.fill(crust, FIRE(0.35 - 1.5 * cool).mix(WOOD(-0.85), max(cool - 0.55, 0)))
        canvas.stroke(ball, FIRE(0.35, 0.9), 0.07, blur=0.03)


def fireball() -> Canvas:
    """A molten rock, 90 pixels across, in its own glow."""
    canvas = Canvas(2, 2)
    canvas.fill(oval(0, 0, 0.75), EMBER.fade(0.9), blur=0.065)
    molten_rock(canvas)
    return canvas


PICTURES: dict[str, Callable[[], Canvas]] = {
    f"fx/{paint.__name__}": paint for paint in (glow, smoke, flame, spark, drop, ring, fireball)
}
