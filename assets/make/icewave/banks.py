"""The two banks: a stone wall down into the river, and a snowy park on top."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from random import Random

from tidewright.assets.make.canvas import Canvas, linear
from tidewright.assets.make.icewave.winter import (
    BANK_HEIGHT,
    BARK,
    BRIDGE_Y,
    SNOW,
    fir,
    icicles,
    lamp,
    scale_at,
    seen,
    snow_cap,
)  # fmt: skip
from tidewright.assets.make.motifs import boulder, tuft
from tidewright.assets.make.palette import DEEP_SEA, GOLD, RED, ROCK, SHADOW, STONE, WOOD
from tidewright.assets.make.shapes import Point, blade, blob, box, line, lump, oval, polygon, spread

WIDE, TALL, PARK_WIDE = 5.88, 7.1, 4.38
MARGIN, FOOT = 2.4, 1.32
"""Beyond a screen of 16:9, to fill one of 21:9 or 4:3."""
NEAR, FAR, COPING = 1.0, BRIDGE_Y + 1.5, 0.42
Place = Callable[..., Point]


def bank(side: int) -> Canvas:
    """From beyond the screen's lower left (`side` -1) or lower right (1)."""
    canvas, rng, place = Canvas(WIDE, TALL, 100, corner=True), Random(31 + side), partial(_place, side)
    with canvas.at(MARGIN if side < 0 else WIDE - MARGIN - 12.8, FOOT):
        _wall(canvas, rng, place, side)
        _ground(canvas, rng, place)
        _coping(canvas, rng, place)
    return canvas


def park(side: int) -> Canvas:
    """What stands on a bank, in front of the bridge: from 330 pixels up the screen."""
    canvas = Canvas(PARK_WIDE, 3.6, 100, corner=True)
    with canvas.at(MARGIN if side < 0 else PARK_WIDE - MARGIN - 12.8, -3.3):
        _park(canvas, Random(41 + side), partial(_place, side), side)
    return canvas


def _place(side: int, out: float, y: float, z: float = BANK_HEIGHT) -> Point:
    return seen(6 + side * (6 + out), y, z)


def _wall(canvas: Canvas, rng: Random, place: Place, side: int) -> None:
    light = -0.05 if side < 0 else -0.5
    face = polygon([place(0, NEAR), place(0, FAR), place(0, FAR, -0.6), place(0, NEAR, -0.6)])
    canvas.fill(face, STONE(light - 0.6))
    for course in range(7):
        top, y = BANK_HEIGHT - course * 0.38, NEAR - rng.random()
        while y < FAR:
            end, tone = y + rng.uniform(0.7, 1.2), light - course * 0.07 + rng.uniform(-0.14, 0.14)
            corners = (
                (y + 0.03, top - 0.03),
                (end - 0.03, top - 0.03),
                (end - 0.03, top - 0.35),
                (y + 0.03, top - 0.35),
            )
            stone = [place(0, *corner) for corner in corners]
            canvas.fill(polygon(stone), STONE(tone).mix(DEEP_SEA, min(course * 0.13, 0.6)))
            canvas.stroke(line(*stone[:2]), STONE(tone + 0.45, 0.5), 0.012)
            y = end
    with canvas.inside(face):
        canvas.stroke(line(place(0, NEAR), place(0, FAR)), SHADOW.fade(0.5), 0.16, blur=0.04)


def _ground(canvas: Canvas, rng: Random, place: Place) -> None:
    ground = polygon([place(0.2, NEAR), place(0.2, FAR), place(14, FAR), place(14, NEAR)])
    canvas.fill(ground, linear((0, 0), (0, 5.4), SNOW(0.15), SNOW(0.55), SNOW(0.4), SNOW(-0.2)))
    with canvas.inside(ground):
        trodden = line(place(1.25, NEAR), place(1.3, 9), place(1.7, 12), place(2.6, FAR))
        canvas.stroke(trodden, SNOW(-0.35, 0.5), 0.75, blur=0.12)
        for y in reversed(spread(3, FAR, 50)):
            x, up = place(rng.uniform(2.2, 9.5), y)
            drift = blob(lump(rng, x, up, rng.uniform(0.4, 0.8), rng.uniform(0.12, 0.22)))
            canvas.fill(drift.moved(-0.06, -0.06), SNOW(-0.45, 0.55), blur=0.04)
            canvas.fill(drift, SNOW(0.75), blur=0.022)
        for _ in range(230):
            y = rng.uniform(3, FAR)
            x, up = place(rng.gauss(1.3 + max(y - 10, 0) * 0.2, 0.4), y)
            canvas.fill(oval(x, up - 0.008, 0.03, 0.018), SNOW(0.8, 0.6))
            canvas.fill(oval(x, up, 0.028, 0.016), SNOW(-0.6, 0.45))


def _coping(canvas: Canvas, rng: Random, place: Place) -> None:
    ys = spread(FAR, NEAR, 17)
    for far, near in pairwise(ys):
        slab = polygon(
            [place(-0.06, far - 0.04), place(COPING, far - 0.04), place(COPING, near), place(-0.06, near)]
        )
        canvas.fill(slab.moved(0, -0.05), STONE(-0.65))
        canvas.solid(slab, STONE, rng.uniform(-0.05, 0.3), 0.015)
    ys = spread(FAR, NEAR, 44)
    icicles(canvas, rng, [place(-0.06, rng.uniform(4, FAR), BANK_HEIGHT - 0.05) for _ in range(70)], 0.2)
    edge = [place(rng.uniform(0.0, 0.3), y) for y in ys]
    snow = blob([*edge, *(place(rng.uniform(0.55, 0.7), y) for y in reversed(ys))])
    canvas.fill(snow.moved(-0.015, -0.035), SNOW(-0.5))
    canvas.fill(snow, SNOW(0.7))


def _park(canvas: Canvas, rng: Random, place: Place, side: int) -> None:
    for out, y in ((2.9, 13.9),):
        x, up = place(out, y)
        boulder(canvas, rng, lump(rng, x, up + 0.06, 0.24, 0.15), ROCK, 0.0)
        snow_cap(canvas, rng, (x - 0.17, up + 0.13), (x + 0.16, up + 0.14), 0.08)
        for _ in range(3):
            tuft(canvas, rng, x + rng.uniform(-0.4, 0.4), up - rng.uniform(0.05, 0.15), 0.17, WOOD)
    firs = ((4.7, 13.9, 3.0),) if side < 0 else ((4.6, 13.9, 3.1), (3.5, 11.2, 2.9))
    for out, y, height in ((8.9, 14.0, 3.3), (7.0, 13.4, 2.8), *firs, (7.3, 11.4, 3.0)):
        (x, up), size = place(out, y), height * scale_at(y, BANK_HEIGHT) * 0.75
        canvas.fill(oval(x - size * 0.15, up - 0.04, size * 0.38, size * 0.11), SNOW(-0.9, 0.5), blur=0.05)
        fir(canvas, rng, x, up, size)
    if side < 0:
        _snowman(canvas, *place(2.6, 10.6))
        _spare_boards(canvas, *place(3.4, 12.6))
    x, up = place(2.35, 12.3)
    canvas.glow(x, up, 0.4, GOLD.fade(0.4))
    lamp(canvas, x, up, 1.05)


def _snowman(canvas: Canvas, x: float, y: float) -> None:
    with canvas.at(x, y):
        canvas.fill(oval(-0.1, 0, 0.3, 0.08), SNOW(-0.9, 0.5), blur=0.03)
        canvas.stroke(line((-0.3, 0.5), (-0.1, 0.37), (0.1, 0.37), (0.29, 0.47)), BARK(-0.3), 0.018)
        for up, radius in ((0.14, 0.18), (0.36, 0.135), (0.54, 0.1)):
            canvas.shadow(oval(0, up, radius), 0.02)
            canvas.solid(oval(0, up, radius), SNOW, 0.05)
        canvas.stroke(line((-0.08, 0.46), (0.08, 0.455), (0.1, 0.34)), RED(0), 0.045)
        canvas.fill(polygon([(0.03, 0.555), (0.03, 0.52), (0.17, 0.53)]), RED(0.5))
        for spot in ((-0.01, 0.575), (0.06, 0.578), (0.02, 0.37), (0.025, 0.3)):
            canvas.fill(oval(*spot, 0.013), BARK(-1))
        canvas.solid(
            box(-0.075, 0.61, 0.065, 0.73, 0.015) | box(-0.12, 0.6, 0.11, 0.63, 0.015), BARK, -0.6, 0.01
        )


def _spare_boards(canvas: Canvas, x: float, y: float) -> None:
    for across, lean, paint in ((-0.13, -0.08, WOOD), (0.12, 0.06, RED)):
        shape = blade((x + across, y - 0.2), (x + across + lean, y + 0.72), 0.22) & box(
            x - 1, y, x + 1, y + 1
        )
        canvas.shadow(shape, 0.04)
        canvas.solid(shape, paint, 0.45)
        canvas.stroke(line((x + across, y), (x + across + lean, y + 0.66)), SNOW(0.8), 0.02)
    canvas.fill(oval(x, y, 0.3, 0.045), SNOW(0.6), blur=0.008)


PICTURES: dict[str, Callable[[], Canvas]] = {
    "icewave/bank_left": partial(bank, -1),
    "icewave/bank_right": partial(bank, 1),
    "icewave/park_left": partial(park, -1),
    "icewave/park_right": partial(park, 1),
}
