"""The flume's mill, wheel, paddle and cask."""

import math
from collections.abc import Callable
from random import Random

from tidewright.assets.make.canvas import Canvas, linear
from tidewright.assets.make.masonry import banner, battlements, stonework, voussoirs, window
from tidewright.assets.make.motifs import board, foliage
from tidewright.assets.make.palette import BRASS, CORAL, INK, IRON, RED, SHADOW, STONE, WEED, WOOD
from tidewright.assets.make.shapes import Point, arch, box, line, outline, oval, polar, polygon, spread, union

DENSITY = 48
AXLE = 8.7, 10.9
BOARDS, DRUM, RIM, SLANT = 10, 1.25, 2.1, 0.42


def _bolt(canvas: Canvas, place: Point, radius: float = 0.06) -> None:
    canvas.solid(oval(*place, radius), BRASS, 0.35)


def undercroft(canvas: Canvas, rng: Random) -> None:
    """The wall behind the paddle's run, and the frame behind the wheel."""
    for foot in (7.7, 9.7):
        board(canvas, rng, (foot + (foot - AXLE[0]) * 0.6, 1.9), AXLE, 0.3, -0.35)
    for y, half in ((4.2, 1.5), (7.4, 0.9)):
        board(canvas, rng, (AXLE[0] - half, y), (AXLE[0] + half, y), 0.22, -0.25)
    board(canvas, rng, (5.0, AXLE[1]), AXLE, 0.3, -0.35)
    board(canvas, rng, (5.0, 11.9), (6.7, 13.5), 0.2, -0.3)
    for y in (13.75, 13.98):
        board(canvas, rng, (5.1, y), (7.8, y - 0.15), 0.25, -0.45)
    wall = box(-1, 1.9, 6.2, 8.4)
    stonework(canvas, rng, wall, -0.35, 0.1)
    for x in (1.6, 4.5):
        voussoirs(canvas, rng, x, 2.0, 1.8, 4.9)
        canvas.fill(arch(x, 2.0, 1.8, 4.9), linear((0, 2), (0, 7), STONE(-0.85), INK))
    canvas.fill(wall, linear((0, 8.4), (0, 2), SHADOW.fade(0.6), SHADOW.fade(0.2), WEED(-0.7, 0.45)))


def trestle(canvas: Canvas, rng: Random) -> None:
    """The cask's legs, and the inside of its far staves."""
    for start, end in (((26.7, 8.4), (30.3, 11.0)), ((30.5, 8.4), (26.9, 11.0)), ((26.5, 8.3), (30.7, 8.3))):
        board(canvas, rng, start, end, 0.2, -0.3)
    for foot, head in ((26.4, 26.9), (30.8, 30.3)):
        board(canvas, rng, (foot, 4.9), (head, 11.2), 0.34, -0.05)
    for x in spread(26.8, 30.4, 10):
        board(canvas, rng, (x, 11.3), (x, 14.15), 0.4, -0.25 - 0.08 * (x - 26.8) + rng.uniform(-0.06, 0.06))
    canvas.fill(box(26.6, 11.3, 30.6, 14.15), linear((0, 11.3), (0, 14.1), SHADOW.fade(0.35), SHADOW.fade(0)))


def mill() -> Canvas:
    """From (0, 8): the pier, the tower that stands on it, and the chute."""
    canvas, rng = Canvas(9.5, 9, DENSITY, corner=True), Random(11)
    with canvas.at(0, -8):
        board(canvas, rng, (5.0, 13.635), (7.9, 13.475), 0.26, 0.2)
        stonework(canvas, rng, box(-1, 8.7, 5.2, 14.3), -0.1, 0.45)
        canvas.shadow(box(-1, 14.0, 5.2, 14.4), 0.16, 0.5)
        stonework(canvas, rng, box(-1, 14.25, 5.25, 14.8) | battlements(2.9, 5.25, 14.3, 15.2, 3), 0.15, 0.3)
        canvas.solid(box(-1, 14.14, 5.1, 14.3, 0.04), STONE, 0.5)
        canvas.solid(box(4.85, 13.78, 5.5, 14.42, 0.08), BRASS, -0.05)
        canvas.solid(box(5.4, 13.72, 5.6, 14.48, 0.06), BRASS, 0.3)
        for x in (0.9, 4.0):
            window(canvas, x, 12.1, 0.55, 1.1)
        window(canvas, 0.9, 9.9, 0.55, 1.0)
        banner(canvas, "red", 2.45, 13.7, 1.05, 2.2, torn=False)
        voussoirs(canvas, rng, 3.7, 8.8, 1.15, 1.9)
        with canvas.inside(arch(3.7, 8.8, 1.15, 1.9)):
            for x in spread(3.25, 4.15, 4):
                board(canvas, rng, (x, 8.7), (x, 10.8), 0.3, -0.2)
            for y in (9.2, 10.0):
                canvas.solid(box(3.1, y, 4.3, y + 0.09), IRON, 0.1)
        for x, y, size in (
            (0.1, 9.2, 0.6),
            (0.0, 10.1, 0.45),
            (0.15, 11.0, 0.35),
            (1.9, 9.05, 0.45),
            (4.9, 9.1, 0.36),
        ):
            foliage(canvas, rng, (x, y), size, size * 1.1, 0.18)
            for _ in range(5):
                canvas.fill(oval(*polar(rng.uniform(0, size), rng.uniform(0, 6.3), (x, y)), 0.05), CORAL(0.5))
        stonework(canvas, rng, box(-1, 8.3, 6.3, 8.75), 0.05, 0.15)
        canvas.solid(box(-1, 8.68, 6.34, 8.82, 0.04), STONE, 0.5)
    return canvas


def cask() -> Canvas:
    """From (25.5, 10.5): the cut edges of the cask, with a hole in its side and its floor, and its pipe."""
    canvas, rng = Canvas(6.5, 6, DENSITY, corner=True), Random(5)
    with canvas.at(-25.5, -10.5):
        pipe = outline("M 33 16.1 L 30.6 16.1 Q 30 16.1 30 15.4")
        canvas.solid(pipe.stroked(0.42), BRASS, -0.1, 0.06)
        canvas.solid(box(29.68, 15.12, 30.32, 15.38, 0.06), BRASS, 0.3)
        canvas.solid(box(31.1, 15.8, 31.3, 16.4, 0.05), BRASS, 0.3)
        board(canvas, rng, (26.45, 11.95), (26.45, 14.3), 0.32, 0.15)
        board(canvas, rng, (30.75, 11.1), (30.75, 14.3), 0.32, 0.15)
        board(canvas, rng, (26.2, 11.25), (28.35, 11.25), 0.32, 0.1)
        board(canvas, rng, (28.85, 11.25), (31.0, 11.25), 0.32, 0.1)
        for x in (26.45, 30.75):
            for y in (12.3, 13.8):
                canvas.solid(box(x - 0.2, y, x + 0.2, y + 0.22, 0.04), IRON, 0.25)
                _bolt(canvas, (x, y + 0.11), 0.05)
    return canvas


def wheel() -> Canvas:
    """The drum and its boards, about the axle."""
    canvas, rng = Canvas(4.5, 4.5), Random(2)
    angles = spread(0, math.tau, BOARDS + 1)[:-1]
    for angle in angles:
        board(canvas, rng, polar(DRUM - 0.1, angle - 0.04), polar(RIM, angle + SLANT), 0.17, 0.3)
    canvas.fill(oval(0, 0, DRUM), WOOD(-0.6))
    for angle in angles:
        board(canvas, rng, (0, 0), polar(DRUM - 0.05, angle), 0.17, 0.15)
    canvas.stroke(oval(0, 0, DRUM - 0.12), WOOD(0.25), 0.26)
    canvas.stroke(oval(0, 0, DRUM - 0.02), IRON(0.1), 0.06)
    canvas.stroke(oval(0, 0, DRUM - 0.25), WOOD(-0.4), 0.03)
    for angle in angles:
        _bolt(canvas, polar(DRUM - 0.14, angle), 0.05)
    canvas.solid(oval(0, 0, 0.42), RED, 0.0)
    canvas.solid(oval(0, 0, 0.26), IRON, 0.1)
    canvas.solid(box(-0.11, -0.11, 0.11, 0.11, 0.03), BRASS, 0.4)
    return canvas


def wheel_back() -> Canvas:
    """The far rim, behind the water."""
    canvas = Canvas(4.5, 4.5, DENSITY)
    canvas.stroke(oval(0, 0, RIM - 0.13), WOOD(-0.3), 0.24)
    canvas.stroke(oval(0, 0, RIM - 0.02), IRON(0.0), 0.06)
    return canvas


def paddle() -> Canvas:
    """A plank face 3 m right of the centre, on two toothed racks."""
    canvas, rng = Canvas(6.25, 6.5), Random(8)
    for side in (-1, 1):
        y = 1.32 * side
        teeth = union(
            box(x, y + 0.14 * side - 0.12, x + 0.16, y + 0.14 * side + 0.12, 0.04)
            for x in spread(-3, 2.2, 17)
        )
        canvas.solid(teeth, BRASS, -0.1)
        canvas.solid(box(-3.05, y - 0.14, 2.6, y + 0.14, 0.05), IRON, 0.35, 0.04)
    for x in (-2.6, -0.9, 0.8):
        for side in (-1, 1):
            board(canvas, rng, (x, 1.25 * side), (x + 1.7, -1.25 * side), 0.2, 0.05 * side)
        _bolt(canvas, (x + 0.85, 0), 0.08)
    board(canvas, rng, (2.5, -3.15), (2.5, 3.1), 0.32, -0.15)
    board(canvas, rng, (2.82, -3.2), (2.82, 3.1), 0.38, 0.3)
    for y in (-2.7, -1.32, 0.0, 1.32, 2.6):
        canvas.solid(box(2.3, y - 0.16, 3.02, y + 0.16, 0.05), RED, 0.0)
        for x in (2.5, 2.82):
            _bolt(canvas, (x, y))
    return canvas


def pinion() -> Canvas:
    """A gear that rolls on a radius of 0.62 m."""
    canvas = Canvas(1.5, 1.5)
    teeth = union(
        line(polar(0.4, angle), polar(0.62, angle)).stroked(0.16) for angle in spread(0, math.tau, 13)[:-1]
    )
    holes = union(oval(*polar(0.32, angle), 0.1) for angle in spread(0, math.tau, 6)[:-1])
    canvas.solid((teeth | oval(0, 0, 0.54)) - holes, BRASS, 0.15)
    canvas.solid(oval(0, 0, 0.13), IRON, 0.2)
    return canvas


def bung(canvas: Canvas) -> None:
    """0.55 m across at the origin, with its ring upwards."""
    canvas.solid(oval(0, 0.5, 0.19) - oval(0, 0.5, 0.11), BRASS, 0.4)
    canvas.solid(polygon([(-0.25, -0.2), (0.25, -0.2), (0.32, 0.22), (-0.32, 0.22)]), WOOD, 0.55)
    canvas.solid(box(-0.38, 0.15, 0.38, 0.34, 0.07), RED, 0.1)


def cork() -> Canvas:
    """A plug."""
    canvas = Canvas(1.0, 1.5)
    bung(canvas)
    return canvas


PICTURES: dict[str, Callable[[], Canvas]] = {
    f"flume/{paint.__name__}": paint for paint in (mill, cask, wheel, wheel_back, paddle, pinion, cork)
}
