"""The bedroom floor, its rug, and the things that lie about on it."""

import math
from collections.abc import Callable
from functools import partial
from random import Random

from tidewright.assets.make.canvas import Canvas, linear, radial
from tidewright.assets.make.motifs import emblem
from tidewright.assets.make.palette import (
    BRASS,
    CLOTH,
    IRON,
    RED,
    SHADOW,
    SUNLIGHT,
    TEAMS,
    WHITE,
    WOOD,
    Material,
)
from tidewright.assets.make.playtime.kit import (
    GREEN,
    ORANGE,
    PINK,
    PLUM,
    TEAL,
    YELLOW,
    heart,
    limb,
    plump,
    star,
)
from tidewright.assets.make.shapes import (
    Shape,
    blade,
    box,
    line,
    outline,
    oval,
    polar,
    polygon,
    spread,
    union,
)

RUG_Y = 0.1
"""The rug's centre is this far above the picture's. Its tiles are 2 m across."""
MEADOW = Material("#3c5a66", "#6f9c84", "#a3c796", "#c9dfa8", "#f3f2c8")
OAT = Material("#77708c", "#c0ac9c", "#ead9b4", "#f6e9c6", "#fff8e0")


def _boards(canvas: Canvas, rng: Random) -> None:
    for row in range(18):
        y, x = -13.55 + row * 1.45, -22.2 - rng.uniform(0, 6)
        while x < 22:
            length, light = rng.uniform(6, 10), rng.uniform(0.02, 0.3)
            plank = box(x + 0.025, y + 0.025, x + length - 0.025, y + 1.425, 0.06)
            canvas.fill(plank, WOOD(light))
            with canvas.inside(plank):
                for level in spread(y + 0.15, y + 1.3, 5):
                    sway = [level + rng.uniform(-0.22, 0.22) for _ in range(3)]
                    grain = (
                        f"M {x} {level} C {x + length / 3} {sway[0]} "
                        f"{x + length * 0.7} {sway[1]} {x + length} {sway[2]}"
                    )
                    canvas.stroke(outline(grain), WOOD(light - 0.3, 0.35), 0.035)
                knot = x + rng.uniform(1, length - 1), y + rng.uniform(0.3, 1.1)
                for size in (0.08, 0.2, 0.34) if rng.random() < 0.5 else ():
                    canvas.stroke(oval(*knot, size * 1.7, size * 0.6), WOOD(light - 0.4, 0.45), 0.035)
            canvas.rim(plank, 0.04, WOOD(light + 0.45, 0.6))
            for up in (0.35, 1.1):
                canvas.fill(oval(x + 0.25, y + up, 0.045), WOOD(-0.6))
            x += length


def _stitch(canvas: Canvas, half: float, count: int, material: Material, light: float) -> None:
    """A running stitch round a square."""
    for turn in range(4):
        with canvas.at(0, 0, turn * math.pi / 2):
            for x in spread(-half, half, count + 1)[:-1]:
                step = 2 * half / count
                canvas.stroke(
                    line((x + 0.25 * step, half), (x + 0.75 * step, half)), material(light, 0.75), 0.04
                )


def _patch(canvas: Canvas, rng: Random, green: bool) -> None:
    cloth, light = MEADOW if green else OAT, rng.uniform(-0.06, 0.1)
    patch = box(-0.98, -0.98, 0.98, 0.98, 0.16)
    canvas.fill(patch, cloth(light))
    with canvas.inside(patch):
        for offset in spread(-0.6, 0.6, 3) if green else ():
            canvas.fill(box(offset - 0.14, -1, offset + 0.14, 1), cloth(light + 0.4, 0.25))
            canvas.fill(box(-1, offset - 0.14, 1, offset + 0.14), cloth(light + 0.4, 0.25))
        if not green:
            petals = union(oval(*polar(0.2, turn * math.tau / 5), 0.13) for turn in range(5))
            motif = rng.choice([star(0, 0, 0.32), heart(0, 0, 0.26), petals - oval(0, 0, 0.08)])
            canvas.fill(motif, cloth(light - 0.22))
    canvas.rim(patch, -0.07, cloth(light - 0.5, 0.5))
    canvas.rim(patch, 0.06, cloth(light + 0.7, 0.7))
    _stitch(canvas, 0.82, 6, cloth, 0.9 if green else -0.45)


def _rug(canvas: Canvas, rng: Random) -> None:
    whole = box(-7.62, -7.62, 7.62, 7.62, 0.5)
    canvas.fill(whole.moved(-0.12, -0.14), SHADOW.fade(0.55), 0.14)
    for side in (-1, 1):
        for y in spread(-7.1, 7.1, 48):
            tassel = blade(
                (7.5 * side, y), (side * rng.uniform(8.0, 8.12), y + rng.uniform(-0.12, 0.12)), 0.16
            )
            canvas.fill(tassel.moved(-0.04, -0.05), SHADOW.fade(0.35))
            canvas.fill(tassel, CLOTH(rng.uniform(0, 0.5)))
    canvas.fill(whole, TEAL(-0.55))
    canvas.rim(whole, 0.06, TEAL(0.1))
    for turn in range(4):
        with canvas.at(0, 0, turn * math.pi / 2):
            for index, x in enumerate(spread(-6.75, 6.75, 28)):
                flag = polygon([(x - 0.2, 7.48), (x + 0.2, 7.48), (x, 7.15)])
                canvas.fill(flag, (YELLOW, PINK, CLOTH, TEAL)[index % 4](0.2))
            canvas.fill(star(7.3, 7.3, 0.18), YELLOW(0.2))
    canvas.fill(box(-7.05, -7.05, 7.05, 7.05, 0.18), MEADOW(-0.65))
    for x in range(-3, 4):
        for y in range(-3, 4):
            with canvas.at(2 * x, 2 * y):
                _patch(canvas, rng, (x + y) % 2 == 0)


def _crayon(canvas: Canvas, paint: Material) -> None:
    plump(
        canvas,
        box(-0.8, -0.12, 0.55, 0.12, 0.04) | polygon([(0.5, -0.1), (0.88, -0.02), (0.88, 0.02), (0.5, 0.1)]),
        paint,
    )
    plump(canvas, box(-0.62, -0.13, 0.4, 0.13), paint, 0.4)
    canvas.fill(oval(-0.1, 0, 0.26, 0.07), paint(-0.6))


def _railway(canvas: Canvas) -> None:
    centre = (16.6, -0.2)
    arc = [polar(3.3, angle, centre) for angle in spread(0, math.tau, 72)]
    plump(canvas, limb(0.95, *arc), WOOD, 0.75)
    for radius in (3.05, 3.55):
        canvas.stroke(
            line(*(polar(radius, angle, centre) for angle in spread(0, math.tau, 72))), WOOD(0.1), 0.11
        )
    for angle in spread(1.8, 1.8 + math.tau, 10)[:-1]:
        canvas.stroke(line(polar(2.84, angle, centre), polar(3.76, angle, centre)), WOOD(-0.1), 0.03)
    for angle, paint in ((2.2, YELLOW), (2.68, GREEN)):
        with canvas.at(*polar(3.3, angle, centre), angle + math.pi / 2):
            for x in (-0.4, 0.4):
                plump(canvas, box(x - 0.17, -0.44, x + 0.17, 0.44, 0.06), IRON)
            plump(canvas, box(-0.7, -0.34, 0.7, 0.34, 0.1), paint)
            if paint is GREEN:
                plump(canvas, box(-0.72, -0.38, -0.15, 0.38, 0.08), RED, gloss=0.3)
                plump(canvas, oval(0.4, 0, 0.2) - oval(0.4, 0, 0.1), BRASS, 0.4)
            for x, load in ((-0.38, PINK), (0, TEAL), (0.38, PLUM)) if paint is YELLOW else ():
                plump(canvas, oval(x, 0, 0.18), load, gloss=0.7)


def floor() -> Canvas:
    """44 by 24 m, to fill windows from 4:3 to 21:9, within a clear margin of 0.1 m."""
    canvas, rng = Canvas(44.3, 24.3, 40), Random(9)
    with canvas.inside(box(-22.05, -12.05, 22.05, 12.05)):
        canvas.fill(box(-23, -13, 23, 13), WOOD(-0.6))
        _boards(canvas, rng)
        _railway(canvas)
        for x, y, angle, paint in ((10.0, 1.9, 0.5, RED), (10.7, 1.0, -0.2, TEAL), (9.9, 0.2, 0.15, ORANGE)):
            with canvas.at(x, y, angle):
                _crayon(canvas, paint)
        for x, y, paint in ((12.0, 2.4, PLUM), (12.2, -0.3, GREEN), (11.5, -0.7, PINK)):
            plump(canvas, oval(x, y, 0.2), paint, 0.1, 0.9)
        with canvas.at(0, RUG_Y):
            _rug(canvas, rng)
        with canvas.at(7.5, 4.5, -0.5):
            for x in (-4.6, 0.2):
                for y in (-6.2, 0.2):
                    pane = polygon([(x, y), (x + 4.4, y), (x + 4.4, y + 6), (x, y + 6)])
                    canvas.fill(pane, SUNLIGHT.fade(0.17), 0.12)
        clear = SHADOW.fade(0)
        canvas.wash(radial((2, 1.5), 21, clear, clear, SHADOW.fade(0.2), SHADOW.fade(0.55)))
        with canvas.at(-12, 0):
            _sheet(canvas)
    return canvas


def _plinth(team: str) -> Shape:
    """A sun's scalloped disc, or a hexagon."""
    if team == "red":
        return oval(0, 0, 0.64) | union(oval(*polar(0.6, turn * math.tau / 12), 0.145) for turn in range(12))
    corners = polygon(polar(0.72, turn * math.tau / 6) for turn in range(6))
    return corners | corners.stroked(0.12)


def base(team: str, badge: bool = False) -> Canvas:
    canvas, paint, shape = Canvas(1.8, 1.8, 56), TEAMS[team], _plinth(team)
    canvas.fill(shape.moved(0, -0.09), paint(-0.7))
    plump(canvas, shape, paint)
    canvas.stroke(oval(0, 0, 0.54), paint(0.8, 0.8), 0.035)
    if badge:
        emblem(canvas, team, 0, 0, 0.44)
    return canvas


def chest(team: str) -> Canvas:
    """An open toy box, where the knocked-out toys wait."""
    canvas, paint = Canvas(7.4, 2.9, 40), TEAMS[team]
    plump(canvas, box(-3.6, -1.35, 3.6, 1.35, 0.22), WOOD, 0.5)
    inside = box(-3.38, -0.7, 3.38, 1.15, 0.12)
    canvas.fill(inside, linear((0, -0.7), (0, 1.15), WOOD(-0.35), WOOD(-0.8)))
    for y in (-0.1, 0.5):
        canvas.stroke(line((-3.36, y), (3.36, y)), WOOD(-1, 0.5), 0.035)
    canvas.rim(inside, 0.14, SHADOW.fade(0.5))
    plump(canvas, box(-3.6, -1.35, 3.6, -0.72, 0.16), paint, -0.1)
    for side in (-1, 1):
        emblem(canvas, team, 3.15 * side, -1.03, 0.22)
    return canvas


def _sheet(canvas: Canvas) -> None:
    """A page from a drawing pad, taped down, with the two boxes for a toy's patterns."""
    page = box(-3.6, -5, 3.6, 4.9, 0.1) - polygon([(3.0, -5.1), (3.7, -5.1), (3.7, -4.4)])
    canvas.fill(page.moved(-0.06, -0.08), SHADOW.fade(0.45), 0.025)
    canvas.fill(page, linear((-3, -5), (3, 5), CLOTH(0.25), CLOTH(0.55), CLOTH(0.8)))
    plump(canvas, polygon([(3.1, -5.0), (3.6, -4.5), (3.12, -4.52)]), CLOTH, 0.1)
    for x, angle, paint in ((-2.95, 0.35, PINK), (2.95, -0.3, TEAL)):
        with canvas.at(x, 4.72, angle):
            canvas.fill(box(-0.62, -0.19, 0.62, 0.19), paint(0.45, 0.9))
            for dot in spread(-0.45, 0.45, 4):
                canvas.fill(oval(dot, 0, 0.06), WHITE.fade(0.8))
    for left in (-3.35, 0.1):
        square = box(left, -1.9, left + 3.25, 1.35, 0.15)
        canvas.fill(square, linear((0, -1.9), (0, 1.35), MEADOW(0.6), MEADOW(0.8)))
        canvas.stroke(square, MEADOW(-0.5), 0.05)


def _token(shape: Shape, paint: Material) -> Canvas:
    canvas = Canvas(1, 1, 56)
    plump(canvas, shape, paint, 0.1, 0.6)
    return canvas


PICTURES: dict[str, Callable[[], Canvas]] = {
    "playtime/floor": floor,
    "playtime/star": partial(_token, star(0, -0.02, 0.41), YELLOW),
    "playtime/heart": partial(_token, heart(0, 0, 0.4), RED),
    "playtime/marble": partial(_token, oval(0, 0, 0.42), TEAL),
    "playtime/pow": partial(_token, star(0, 0, 0.41, 9, 0.62), ORANGE),
    **{f"playtime/base_{team}": partial(base, team) for team in TEAMS},
    **{f"playtime/badge_{team}": partial(base, team, True) for team in TEAMS},
    **{f"playtime/chest_{team}": partial(chest, team) for team in TEAMS},
}
