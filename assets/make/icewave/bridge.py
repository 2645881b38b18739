"""The bridge that the river pours from, and the city behind it."""

import math
from collections.abc import Callable
from itertools import pairwise
from random import Random

from tidewright.assets.make.canvas import Canvas, linear
from tidewright.assets.make.icewave.winter import SNOW, bare_tree, fir, icicles, lamp, snow_cap
from tidewright.assets.make.palette import GOLD, INK, SHADOW, STONE, Material, rgb
from tidewright.assets.make.shapes import (
    Point,
    Shape,
    arch,
    blob,
    box,
    line,
    outline,
    oval,
    polygon,
    spread,
    union,
)

LEFT, WIDE = -2.4, 17.6
RIGHT = LEFT + WIDE
WATERLINE, FOOT, DECK, RAIL = 5.27, 5.42, 6.2, 6.46
"""The heights on the screen of the river, the banks, the road and the parapet."""
ARCHES, SPAN, RISE = (4.72, 8.08), 1.52, 0.68
HAZE = Material("#6d6aa0", "#8f86b4", "#b79fbe", "#e2b9b9", "#ffe0b8")


def _on_arch(x: float, angle: float, beyond: float = 0.0) -> Point:
    return x + (SPAN + beyond) * math.cos(angle), WATERLINE + (RISE + beyond) * math.sin(angle)


def bridge() -> Canvas:
    """1760 by 240 pixels, whose top is 12 above the screen's. The river shows through its arches."""
    canvas, rng = Canvas(WIDE, 2.4, 100, corner=True), Random(8)
    with canvas.at(-LEFT, -4.92):
        holes = union(oval(x, WATERLINE, SPAN, RISE) for x in ARCHES)
        with canvas.inside(holes):
            dark = INK.fade(0), INK.fade(0.8), INK, INK.mix(STONE(-1), 0.6)
            canvas.fill(holes, linear((0, WATERLINE), (0, WATERLINE + RISE), *dark))
        wall = (box(LEFT, FOOT, RIGHT, DECK) | box(3.1, WATERLINE, 9.7, DECK)) - holes
        with canvas.inside(wall):
            _courses(canvas, rng)
            for x in ARCHES:
                _ring(canvas, rng, x)
            shade = SHADOW.fade(0.4), SHADOW.fade(0.05), SHADOW.fade(0), SHADOW.fade(0), SHADOW.fade(0.35)
            canvas.fill(wall, linear((0, WATERLINE), (0, DECK), *shade))
        for x in ARCHES:
            icicles(canvas, rng, [_on_arch(x, rng.uniform(0.5, 2.64), 0.01) for _ in range(34)], 0.2)
        _parapet(canvas, rng)
        for x in (-1.22, 0.9, 3.02, 6.4, 9.78, 11.9, 14.02):
            _pier(canvas, rng, x)
        for start, end in ((LEFT - 0.3, 3.2), (9.6, RIGHT + 0.3)):
            heap = [(x, FOOT + rng.uniform(0.03, 0.2)) for x in spread(start, end, 19)]
            drift = blob(
                [*heap, (end, FOOT - 0.12), (end, FOOT - 0.12), (start, FOOT - 0.12), (start, FOOT - 0.12)]
            )
            canvas.fill(drift, linear((0, FOOT - 0.12), (0, FOOT + 0.14), SNOW(-0.1, 0), SNOW(0), SNOW(0.5)))
    return canvas


def _courses(canvas: Canvas, rng: Random) -> None:
    canvas.fill(box(LEFT, 5, RIGHT, DECK), STONE(-0.6))
    for row in range(7):
        x, y = LEFT - rng.random(), DECK - (row + 1) * 0.14
        while x < RIGHT:
            end, tone = x + rng.uniform(0.26, 0.46), rng.uniform(-0.16, 0.16) + 0.012 * x - 0.04
            stone = box(x + 0.007, y + 0.007, end - 0.007, y + 0.133, 0.018)
            canvas.fill(stone, linear((x, y), (x, y + 0.14), STONE(tone - 0.1), STONE(tone + 0.08)))
            canvas.rim(stone, 0.012, STONE(tone + 0.55, 0.6))
            x = end


def _ring(canvas: Canvas, rng: Random, x: float) -> None:
    angles = spread(0, math.pi, 22)
    canvas.stroke(oval(x, WATERLINE, SPAN + 0.09, RISE + 0.09), STONE(-0.7), 0.21)
    for index, (start, end) in enumerate(pairwise(angles)):
        deep = 0.27 if index == 10 else 0.17 + 0.04 * (index % 2)
        ends = (start + 0.006, 0), (start + 0.006, deep), (end - 0.006, deep), (end - 0.006, 0)
        canvas.solid(polygon(_on_arch(x, *corner) for corner in ends), STONE, rng.uniform(0.15, 0.45), 0.012)


def _parapet(canvas: Canvas, rng: Random) -> None:
    for x in spread(LEFT, RIGHT, 151):
        baluster = oval(x, DECK + 0.085, 0.036, 0.055) | box(x - 0.019, DECK, x + 0.019, RAIL - 0.04)
        canvas.solid(baluster, STONE, 0.1, 0.01)
    for low, high in ((DECK - 0.045, DECK + 0.03), (RAIL - 0.06, RAIL)):
        canvas.fill(
            box(LEFT, low, RIGHT, high), linear((0, low), (0, high), STONE(-0.35), STONE(0.4), STONE(0.6))
        )
    icicles(canvas, rng, [(rng.uniform(LEFT, RIGHT), DECK - 0.04) for _ in range(200)], 0.13)
    snow_cap(canvas, rng, (LEFT - 0.2, RAIL - 0.005), (RIGHT + 0.2, RAIL - 0.005), 0.05)


def _pier(canvas: Canvas, rng: Random, x: float) -> None:
    in_river = x == 6.4
    low = WATERLINE if in_river else FOOT - 0.06
    shaft = box(x - 0.17, low, x + 0.17, RAIL + 0.04)
    canvas.shadow(shaft, 0.05, 0.55)
    for y in spread(low, RAIL - 0.12, 7):
        canvas.solid(box(x - 0.17, y, x + 0.17, y + 0.175, 0.015), STONE, rng.uniform(0.05, 0.3), 0.012)
    if in_river:
        for course in range(3):
            y = low - 0.02 + course * 0.125
            drum = box(x - 0.23, y, x + 0.23, y + 0.12) | oval(x, y, 0.23, 0.09)
            tones = (STONE(light + course * 0.15) for light in (-0.85, -0.4, 0.1, -0.15))
            canvas.fill(drum - oval(x, y + 0.118, 0.23, 0.09), linear((x - 0.23, y), (x + 0.23, y), *tones))
        cone = oval(x, low + 0.35, 0.245, 0.1) | polygon(
            [(x - 0.23, low + 0.38), (x + 0.23, low + 0.38), (x, low + 0.54)]
        )
        canvas.solid(cone, SNOW, 0.3)
        for step in spread(-1, 1, 11):
            canvas.solid(
                oval(x + step * 0.27, low - 0.13 + 0.12 * step**2, rng.uniform(0.035, 0.06)), SNOW, 0.0, 0.01
            )
        canvas.solid(oval(x, 5.98, 0.12), STONE, -0.4, 0.012)
        canvas.stroke(
            outline(f"M {x - 0.08} 5.96 Q {x - 0.04} 6.06 {x} 5.98 Q {x + 0.04} 5.92 {x + 0.08} 6"),
            GOLD,
            0.025,
        )
    canvas.solid(box(x - 0.21, RAIL + 0.01, x + 0.21, RAIL + 0.07, 0.015), STONE, 0.4, 0.012)
    if abs(x - 6.4) < 4 and not in_river:
        lamp(canvas, x, RAIL + 0.06, 0.56)
    snow_cap(canvas, rng, (x - 0.21, RAIL + 0.07), (x + 0.21, RAIL + 0.07), 0.06)


def _domed_tower(x: float, top: float) -> Shape:
    dome = oval(x, top - 0.14, 0.095, 0.09) | polygon(
        [(x - 0.03, top - 0.07), (x + 0.03, top - 0.07), (x, top)]
    )
    return dome | box(x - 0.085, 0, x + 0.085, top - 0.17)


def city() -> Canvas:
    """1760 by 236 pixels: roofs and bare trees against a low sun, for the top of the screen."""
    canvas, rng = Canvas(WIDE, 2.36, 100, corner=True), Random(5)
    sky = rgb("#ffdfae"), rgb("#fbcfae"), rgb("#cdb7cc"), rgb("#8fa3d2")
    canvas.fill(box(0, 0, WIDE, 2.4), linear((0, 0.2), (0, 1.16), *sky))
    canvas.glow(11.2, 0.75, 3.0, rgb("#fff0c4").fade(0.9))
    canvas.fill(oval(11.2, 0.78, 0.16), rgb("#fffbe8"), blur=0.01)
    for x in (6.85, 7.1):
        canvas.solid(_domed_tower(x, 1.03), HAZE, -0.15, 0.012)
        canvas.fill(arch(x, 0.68, 0.04, 0.1), HAZE(-0.9))
    canvas.solid(polygon([(10, 0), (10, 0.72), (10.07, 1.04), (10.14, 0.72), (10.14, 0)]), HAZE, -0.05, 0.012)
    x = -0.1
    while x < WIDE:
        wide, eaves = rng.uniform(0.35, 0.7), rng.uniform(0.42, 0.62)
        canvas.solid(box(x, 0, x + wide, eaves), HAZE, rng.uniform(-0.45, 0.0), 0.01)
        canvas.fill(box(x + wide * 0.6, eaves, x + wide * 0.6 + 0.04, eaves + 0.17), HAZE(-0.5))
        roof = [
            (x - 0.02, eaves),
            (x + 0.08, eaves + 0.12),
            (x + wide - 0.08, eaves + 0.12),
            (x + wide + 0.02, eaves),
        ]
        canvas.fill(polygon(roof), SNOW(rng.uniform(-0.1, 0.5)).mix(HAZE(0.5), 0.3))
        for across in spread(x + 0.08, x + wide - 0.08, round(wide * 8)):
            for y in (eaves - 0.1, eaves - 0.22):
                canvas.fill(
                    box(across - 0.016, y, across + 0.016, y + 0.055),
                    rng.choice((GOLD, HAZE(-0.9), HAZE(-0.8))),
                )
        x += wide
    for x in (*spread(0.2, 5.7, 10), *spread(12.2, 17.4, 10)):
        if rng.random() < 0.4:
            fir(canvas, rng, x, 0.1, rng.uniform(0.75, 0.95))
        else:
            bare_tree(canvas, rng, (x, 0.1), rng.uniform(0.27, 0.34), rng.uniform(-0.1, 0.1), forks=5)
    canvas.wash(HAZE(0.4, 0.18))
    canvas.stroke(line((0, 0.08), (WIDE, 0.08)), SNOW(-0.75), 0.3)
    return canvas


PICTURES: dict[str, Callable[[], Canvas]] = {"icewave/bridge": bridge, "icewave/city": city}
