"""What a player holds and adds in the flume, and the icons of its tools."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from random import Random

from tidewright.assets.make.canvas import Canvas, linear
from tidewright.assets.make.fleet import vessel
from tidewright.assets.make.flume.works import bung
from tidewright.assets.make.motifs import board
from tidewright.assets.make.palette import BRASS, FOAM, IRON, RED, ROCK, STONE, WATER, WOOD
from tidewright.assets.make.shapes import box, line, outline, oval, polar, polygon, spread


def stone(seed: int) -> Canvas:
    """An upright length of wall, a little longer than its pitch of 0.5 m."""
    canvas, rng = Canvas(0.5, 1.0), Random(seed)
    block = box(-0.21, -0.33, 0.21, 0.33, rng.uniform(0.1, 0.16))
    canvas.solid(block, ROCK, (-0.05, 0.15, 0.35)[seed - 1], 0.04)
    canvas.rim(block, -0.04, ROCK(-0.7))
    for _ in range(4):
        canvas.fill(oval(rng.uniform(-0.1, 0.1), rng.uniform(-0.15, 0.15), 0.02, 0.035), ROCK(-0.6, 0.4))
    return canvas


def strongbox() -> Canvas:
    """An iron chest that fills its image."""
    canvas = Canvas(1, 1)
    canvas.solid(box(-0.5, -0.5, 0.5, 0.5), IRON, 0.45, 0.04)
    canvas.solid(box(-0.35, -0.35, 0.35, 0.35, 0.04), IRON, 0.05)
    for along in spread(-0.42, 0.42, 4):
        for place in ((along, 0.42), (along, -0.42), (0.42, along), (-0.42, along)):
            canvas.solid(oval(*place, 0.035), BRASS, 0.4)
    canvas.solid(oval(0, 0, 0.17), BRASS, 0.3)
    canvas.fill(oval(0, 0.04, 0.05) | box(-0.025, -0.1, 0.025, 0.04), IRON(-0.9))
    return canvas


def _jug(canvas: Canvas) -> None:
    canvas.solid(outline("M 0.25 0.35 C 0.85 0.5 0.8 -0.25 0.35 -0.35").stroked(0.11), BRASS, -0.15)
    body = outline(
        "M -0.52 0.6 Q -0.1 0.5 0.3 0.56 Q 0.16 0.3 0.36 0.06 C 0.6 -0.25 0.45 -0.6 0.28 -0.68",
        "L -0.32 -0.68 C -0.5 -0.6 -0.64 -0.25 -0.4 0.06 Q -0.24 0.3 -0.52 0.6 Z",
    )
    canvas.fill(body, linear((-0.55, 0), (0.5, 0), *map(BRASS, (-0.5, -0.1, 0.3, 0.85, 0.1))))
    canvas.stroke(outline("M -0.52 0.6 Q -0.1 0.5 0.3 0.56"), BRASS(0.8), 0.07)
    canvas.stroke(line((-0.33, -0.68), (0.29, -0.68)), BRASS(-0.3), 0.08)
    canvas.fill(oval(-0.02, -0.2, 0.25), BRASS(-0.6))


def jug() -> Canvas:
    """A brass jug, its lip at (-0.5, 0.6), with a blank boss at (0, -0.2)."""
    canvas = Canvas(1.7, 1.7)
    _jug(canvas)
    return canvas


def pour() -> Canvas:
    """The jug, pouring."""
    canvas = Canvas(2, 2)
    stream = outline("M -0.4 0.2 Q -0.72 0.05 -0.7 -0.7")
    canvas.stroke(stream, linear((0, 0.2), (0, -0.7), WATER(0.7), WATER(0.3)), 0.2)
    canvas.solid(oval(-0.45, -0.76, 0.48, 0.14), WATER, 0.45)
    with canvas.at(0.25, 0.2, 0.95, 0.88):
        _jug(canvas)
        canvas.fill(oval(-0.02, -0.2, 0.2), WATER(0.5))
    return canvas


def wall() -> Canvas:
    """Courses of stone."""
    canvas = Canvas(2, 2)
    for row, joints in enumerate(
        ((-0.86, -0.28, 0.3, 0.86), (-0.86, -0.56, 0.02, 0.6), (-0.86, -0.28, 0.3), (-0.56, 0.02))
    ):
        for index, (left, right) in enumerate(pairwise(joints)):
            block = box(left + 0.02, -0.78 + row * 0.4, right - 0.02, -0.42 + row * 0.4, 0.08)
            canvas.solid(block, STONE, 0.1 + 0.15 * ((row + index) % 3), 0.04)
    return canvas


def ship() -> Canvas:
    """A ship from the side."""
    canvas = Canvas(2, 2)
    with canvas.at(-0.04, -0.6, scale=0.55):
        vessel(canvas, "red")
    canvas.stroke(
        outline("M -0.85 -0.76 Q -0.55 -0.6 -0.28 -0.76 Q 0 -0.88 0.28 -0.74 Q 0.55 -0.62 0.85 -0.78"),
        WATER(0.5),
        0.15,
    )
    return canvas


def plug() -> Canvas:
    """A bung, coming out."""
    canvas = Canvas(2, 2)
    canvas.solid(oval(0, -0.68, 0.8, 0.22), WATER, 0.4, 0.03)
    canvas.fill(oval(0, -0.68, 0.4, 0.1), WATER(-0.7))
    with canvas.at(0.0, -0.12, -0.25, 1.45):
        bung(canvas)
    return canvas


def wheel() -> Canvas:
    """A mill wheel."""
    canvas, rng = Canvas(2, 2), Random(1)
    for angle in spread(0, math.tau, 9)[:-1]:
        board(canvas, rng, (0, 0), polar(0.92, angle + 0.2), 0.16, 0.4)
    canvas.solid(oval(0, 0, 0.7) - oval(0, 0, 0.52), WOOD, 0.35, 0.03)
    canvas.solid(oval(0, 0, 0.24), RED, 0.1)
    canvas.solid(oval(0, 0, 0.1), BRASS, 0.5)
    return canvas


def paddle() -> Canvas:
    """A curling wave."""
    canvas = Canvas(2, 2)
    crest = "M -0.88 -0.2 C -0.6 0.2 -0.35 0.72 0.2 0.72 C 0.6 0.72 0.8 0.4 0.72 0.1"
    wave = outline(
        crest, "C 0.5 0.42 0.05 0.3 0.05 -0.08 C 0.05 -0.45 0.5 -0.5 0.88 -0.48 L 0.88 -0.76 L -0.88 -0.76 Z"
    )
    canvas.fill(wave, linear((0, -0.76), (0, 0.7), WATER(-0.2), WATER(0.2), WATER(0.6)))
    canvas.stroke(outline(crest), FOAM, 0.12)
    for drop in ((0.74, -0.12, 0.06), (0.56, -0.06, 0.045), (0.86, 0.46, 0.045)):
        canvas.fill(oval(*drop), FOAM)
    return canvas


def reset() -> Canvas:
    """An arrow that comes round again."""
    canvas = Canvas(2, 2)
    turn = line(*(polar(0.62, angle) for angle in spread(-2.7, 2.2, 40))).stroked(0.24)
    head = polygon([polar(0.28, 2.1), polar(0.96, 2.1), polar(0.72, 2.95)])
    canvas.solid(turn | head, BRASS, 0.45, 0.04)
    return canvas


PICTURES: dict[str, Callable[[], Canvas]] = {
    "flume/jug": jug,
    "flume/strongbox": strongbox,
    **{f"flume/stone_{seed}": partial(stone, seed) for seed in (1, 2, 3)},
    **{f"ui/tool_{paint.__name__}": paint for paint in (pour, wall, ship, plug, wheel, paddle, reset)},
}
