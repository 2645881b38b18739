"""What Icewave's scenery shares: its camera, its materials, and things that stand in the snow.

The scenery is painted on the screen, at 100 pixels to the unit, so that it meets the river as the game's
camera draws it.
"""

import math
from random import Random

from tidewright.assets.make.canvas import Canvas, linear
from tidewright.assets.make.palette import GOLD, IRON, Material
from tidewright.assets.make.shapes import Point, between, blob, box, line, oval, polar, polygon, spread

SNOW = Material("#6f76b2", "#a5b0dc", "#dbe2f4", "#f9f4f1", "#fffaea")
BARK = Material("#26223f", "#43354f", "#6a5060", "#a57f72", "#e7bb90")
FIR = Material("#172a45", "#1e4a55", "#2f6d62", "#5b9571", "#b5c98a")

# These match scenes/icewave/look/lens.py, as a test checks.
TILT, DISTANCE, FOCUS, PIXELS_PER_METRE, FOCUS_AT = 0.8, 13.0, (6.0, 7.4, 0.7), 74.0, (640.0, 218.0)
BRIDGE_Y, BANK_HEIGHT = 14.6, 2.1


def scale_at(y: float, z: float) -> float:
    """Units a metre."""
    towards = (z - FOCUS[2]) * math.cos(TILT) - (y - FOCUS[1]) * math.sin(TILT)
    return PIXELS_PER_METRE / 100 / (1 - towards / DISTANCE)


def seen(x: float, y: float, z: float = BANK_HEIGHT) -> Point:
    """Where a point of the river's world is on the screen."""
    up, scale = (y - FOCUS[1]) * math.cos(TILT) + (z - FOCUS[2]) * math.sin(TILT), scale_at(y, z)
    return FOCUS_AT[0] / 100 + (x - FOCUS[0]) * scale, FOCUS_AT[1] / 100 + up * scale


def snow_cap(canvas: Canvas, rng: Random, start: Point, end: Point, depth: float) -> None:
    """A soft ridge of snow lying along a ledge."""
    steps = spread(0, 1, max(round(math.dist(start, end) / depth / 1.6), 3))
    spots = [between(start, end, step) for step in steps]
    over = [(x, y + depth * rng.uniform(0.7, 1.1)) for x, y in spots]
    under = [(x, y - depth * rng.uniform(0.0, 0.45)) for x, y in reversed(spots)]
    shape = blob([over[0], *over, over[-1], under[0], *under, under[-1]])
    canvas.shadow(shape, depth * 0.25, 0.4)
    canvas.fill(shape, SNOW(0.65))
    canvas.rim(shape, -depth * 0.45, SNOW(-0.25))


def icicles(canvas: Canvas, rng: Random, spots: list[Point], length: float) -> None:
    for x, y in spots:
        long, half = length * rng.uniform(0.25, 1) ** 2 + length * 0.2, length * rng.uniform(0.05, 0.09)
        shape = polygon([(x - half, y), (x + half, y), (x, y - long)])
        canvas.fill(shape, linear((x, y), (x, y - long), SNOW(0.3), SNOW(-0.1, 0.8)))


def bare_tree(canvas: Canvas, rng: Random, root: Point, length: float, lean: float, forks: int) -> None:
    """A trunk `length` high to its first fork, with snow along its boughs."""

    def grow(start: Point, angle: float, long: float, width: float, left: int) -> None:
        end = polar(long, angle, start)
        middle = polar(long * rng.uniform(-0.07, 0.07), angle + math.pi / 2, between(start, end, 0.5))
        for side in (-1, 1, rng.uniform(-0.4, 0.4))[: (2 + (rng.random() < 0.4)) * (left > 0)]:
            turned = angle + side * rng.uniform(0.25, 0.7)
            grow(
                end,
                turned + (math.pi / 2 - turned) * 0.1,
                long * rng.uniform(0.6, 0.82),
                width * 0.64,
                left - 1,
            )
        bough = line(start, middle, end)
        canvas.stroke(bough, BARK(-0.45 if left > 1 else -0.1), width)
        canvas.stroke(bough.moved(width * 0.27, 0), BARK(0.35), width * 0.35)
        if abs(math.cos(angle)) > 0.45:
            canvas.stroke(bough.moved(0, width * 0.5), SNOW(0.6), width * 0.65)

    grow(root, math.pi / 2 + lean, length, length * 0.19, forks)


def fir(canvas: Canvas, rng: Random, x: float, y: float, height: float) -> None:
    """A spruce whose every tier holds snow."""
    canvas.stroke(line((x, y), (x, y + height * 0.3)), BARK(-0.5), height * 0.06)
    for tier in range(7):
        low, half = y + height * (0.13 + tier * 0.112), height * (0.3 - tier * 0.039)
        peak = x + rng.uniform(-0.01, 0.01) * height, low + height * (0.27 - tier * 0.01)
        hem = [
            (x + half * step, low - half * (0.3 * (1 - step**2) + (0.14 + rng.uniform(0, 0.1)) * (index % 2)))
            for index, step in enumerate(spread(-1, 1, 13 - tier // 2 * 2))
        ]
        needles = polygon([*hem, peak])
        canvas.shadow(needles, height * 0.014, 0.5)
        canvas.fill(needles, linear((x - half, low), (x + half, low), FIR(-0.8), FIR(-0.3), FIR(0.4)))
        snow = blob([*(between(spot, peak, rng.uniform(0.04, 0.36)) for spot in hem), peak, peak])
        canvas.fill(
            snow, linear((x - half * 0.7, low), (x + half * 0.6, low), SNOW(-0.55), SNOW(0), SNOW(0.9))
        )


def lamp(canvas: Canvas, x: float, y: float, height: float) -> None:
    """A lit street lamp."""
    with canvas.at(x, y, scale=height):
        canvas.glow(0, 0.84, 0.42, GOLD.fade(0.6))
        canvas.solid(box(-0.016, 0, 0.016, 0.76) | box(-0.04, 0, 0.04, 0.14, 0.015), IRON, -0.4, 0.008)
        glass = polygon([(-0.045, 0.75), (0.045, 0.75), (0.075, 0.92), (-0.075, 0.92)])
        canvas.fill(glass, linear((0, 0.75), (0, 0.92), SNOW(1), GOLD))
        canvas.stroke(glass, IRON(-0.5), 0.013)
        canvas.fill(polygon([(-0.1, 0.92), (0.1, 0.92), (0, 1.0)]), IRON(-0.4))
        canvas.fill(oval(0, 0.975, 0.06, 0.028), SNOW(0.6))
