"""The four teams: a kind of animal and a shape of badge each, and five ranks of academic dress."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from random import Random

from tidewright.assets.make.campus.kit import AMBER, GLASS, TEAMS, shade, sheet
from tidewright.assets.make.canvas import Canvas, linear
from tidewright.assets.make.palette import (
    BLUE,
    BRASS,
    CLOTH,
    CORAL,
    FIRE,
    FOAM,
    INK,
    IRON,
    PARCHMENT,
    SHADOW,
    WEED,
    WHITE,
    WOOD,
    Material,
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

FURS = (
    Material("#5a2844", "#b04a35", "#ee7a35", "#ffa85a", "#ffe0a8"),
    Material("#2c3468", "#5a72b0", "#93b2e0", "#c8def4", "#ffffff"),
    Material("#5c4048", "#a87c50", "#e0b674", "#f6dba0", "#fff6d8"),
    Material("#463a6c", "#8474a4", "#bdaed0", "#e2d6e8", "#fffaf8"),
)
DIGITS = (
    "M -1.6 2 L 0.5 3.4 L 0.5 -3.4",
    "M -2.1 1.8 C -2 4.2 2.4 4 2.1 1.4 C 2 0 -1 -1.6 -2.2 -3.3 L 2.3 -3.3",
    "M -2 2.4 C -0.6 4.4 3 3.2 1.6 1 Q 1 0.2 -0.4 0.2 C 3.6 0.2 2.6 -5.2 -2.2 -2.6",
    "M 1.2 -3.4 L 1.2 3.4 L -2.6 -1.4 L 2.6 -1.4",
    "M 2 3.3 L -1.5 3.3 L -1.8 0.4 C 3.6 2 3.2 -5.4 -2.1 -2.8",
)
RANK_SCALES = (0.84, 0.94, 1.03, 1.12, 1.2)


def _animal(team: int) -> int:
    return min(team, len(FURS) - 1)


def _badge(team: int) -> Shape:
    """About one pixel in radius: a disc, a square, a diamond or a shield."""
    return (
        oval(0, 0, 1),
        box(-0.9, -0.9, 0.9, 0.9, 0.2),
        polygon([(-1.22, 0), (0, -1.22), (1.22, 0), (0, 1.22)]),
        outline("M -0.98 0.92 L 0.98 0.92 Q 1.05 -0.6 0 -1.2 Q -1.05 -0.6 -0.98 0.92 Z"),
    )[_animal(team)]


def _plaque(canvas: Canvas, team: int, x: float, y: float, radius: float, light: float = -0.15) -> None:
    with canvas.at(x, y, scale=radius):
        canvas.stroke(_badge(team).moved(-0.05, -0.1), SHADOW.fade(0.45), 0.3, blur=0.05)
        canvas.stroke(_badge(team), PARCHMENT, 0.24 if radius < 12 else 0.14)
        canvas.solid(_badge(team), TEAMS[team], light, 0.08)


def _ears(canvas: Canvas, team: int) -> None:
    fur = FURS[_animal(team)]
    for side in (-1, 1):
        outer, inner = (
            (
                polygon([(side * 2, 8), (side * 14, 19), (side * 11.5, 2)]),
                blade((side * 7, 6), (side * 12.6, 16), 3),
            ),
            (blade((side * 4, 6), (side * 15, 14), 5), blade((side * 6, 7), (side * 13, 12.6), 1.5)),
            (blade((side * 4, 4), (side * 12, 28), 8), blade((side * 5.5, 9), (side * 11, 25), 3.6)),
            (oval(side * 11.5, 9.5, 7.5), oval(side * 12, 9.5, 5)),
        )[_animal(team)]
        canvas.solid(outer, fur, 0, 0.8)
        canvas.fill(inner, fur(-0.8) if team < 2 else CORAL(0.45))


def _face(canvas: Canvas, team: int) -> None:
    """A head ten pixels in radius, round the origin."""
    fur = FURS[_animal(team)]
    cheeks = polygon([(-14, -3), (0, 6), (14, -3), (0, -9.5)]) if team == 0 else Shape()
    head = oval(0, 0, 11.5 if team == 1 else 10.5, 9.5) | cheeks
    canvas.shadow(head, 1.2)
    canvas.solid(head, fur, 0.15, 1)
    with canvas.inside(head):
        pale = oval(0, -5.5, 5.5, 4)
        if team < 2:
            pale = union(oval(side * 4.8, 0, 5.2) if team else oval(side * 7, -7, 8, 6) for side in (-1, 1))
        canvas.fill(pale, CLOTH(0.7))
    for side in (-1, 1):
        if team == 1:
            canvas.fill(oval(side * 4.6, 0, 3.4), AMBER(0.2))
        canvas.fill(oval(side * 4.4, 0.2, 1.8, 2.2), INK)
        canvas.fill(oval(side * 4.4 + 0.6, 1, 0.7), WHITE)
        for tilt in (-1.5, 0.8) if _animal(team) == 3 else ():
            canvas.stroke(line((side * 4, -4.6), (side * 13, -4.6 + tilt)), FOAM, 0.45)
    if team == 1:
        canvas.solid(polygon([(-2, -2), (2, -2), (0, -7)]), FIRE, 0.3, 0.5)
    else:
        canvas.fill(oval(0, -4, 1.8, 1.3), INK if team == 0 else CORAL(-0.1))
    if team == 2:
        canvas.fill(box(-1.3, -9, 1.3, -6, 0.5), WHITE)


def _hat(canvas: Canvas, team: int, level: int) -> None:
    if level == 3:
        canvas.solid(box(-6.5, 6, 6.5, 11, 1.5), IRON, -0.5, 0.5)
        canvas.solid(polygon([(-14, 11.5), (0, 7.5), (14, 11.5), (0, 16)]), IRON, -0.3, 0.8)
        canvas.stroke(line((0, 12), (11, 10), (11, 4)), BRASS(0.6), 1.2)
    elif level == 4:
        canvas.solid(blade((4, 12), (17, 23), 5, -2), CLOTH, 0.6, 0.6)
        canvas.solid(oval(0, 8, 13, 3), TEAMS[team], -0.5, 0.6)
        canvas.solid(oval(0, 12, 10, 5), TEAMS[team], -0.1, 1)
        canvas.stroke(outline("M -8 9 Q 0 6 8 9"), BRASS(0.6), 1.3)
    elif level == 5:
        points = [(-7, 6.5), (-10, 18), (-4.5, 13), (0, 21), (4.5, 13), (10, 18), (7, 6.5)]
        canvas.solid(polygon(points), BRASS, 0.5, 0.9)
        for x, y in (*points[1:6:2], (0, 10)):
            canvas.solid(oval(x, y, 1.7), TEAMS[team] if y == 10 else CLOTH, 0.3, 0.4)


def _dress(canvas: Canvas, team: int, level: int) -> None:
    """A jumper, then a scarf and a book, a gown, a staff, and at last ermine and the mace."""
    cloth, fur, hem = TEAMS[team], FURS[_animal(team)], 7 + 1.6 * level
    tail = (
        blade((-4, 4), (-20, 18), 10, 3),
        blade((-3, 9), (-15, 1), 6),
        oval(-9, 6, 3.6),
        blade((-4, 4), (-19, 14), 2, 4),
    )
    canvas.solid(tail[_animal(team)], fur, 0.1, 0.8)
    for x in (-4.0, 4.0):
        canvas.solid(oval(x, 1.5, 3.6, 2.4), fur, -0.3, 0.5)
    if level >= 3:
        gown = outline(f"M -7 23 Q {-hem} 14 {-hem - 1} 1 Q 0 -1 {hem + 1} 1 Q {hem} 14 7 23 Z")
        canvas.solid(gown, IRON if level == 3 else cloth, -0.35, 1)
        if level == 5:
            canvas.stroke(gown, BRASS(0.5), 1.6)
    body = outline("M -6 22 Q -10 12 -8.5 3 Q 0 1 8.5 3 Q 10 12 6 22 Z")
    canvas.solid(body, cloth, 0.05, 1.2)
    if level == 2:
        canvas.solid(box(-8, 15, 8, 20, 2) | box(-7, 5, -2.5, 17, 1), CLOTH, 0.4, 0.6)
        for y in (7, 11):
            canvas.fill(box(-7, y, -2.5, y + 2), cloth(-0.4))
        canvas.solid(box(6, 7, 15, 19, 1), WEED, 0, 1.2)
    if level >= 4:
        for x in (-4.5, 4.5):
            canvas.stroke(line((x, 18), (x * 1.2, 3.5)), BRASS(0.55) if level == 4 else CLOTH(0.8), level - 2)
        canvas.stroke(line((16, 1), (16, 34)), WOOD(0.1) if level == 4 else BRASS(0.4), 2.2)
        canvas.solid(oval(16, 35, level - 1), GLASS if level == 4 else BRASS, 0.5, 0.9)
    if level == 5:
        canvas.solid(oval(0, 18, 12, 4.5), CLOTH, 0.6, 0.8)
    for x in (-9.5, 14 if level >= 4 else 9.5):
        canvas.solid(oval(x, 12, 2.8), fur, 0.2, 0.6)


def unit(team: int, level: int) -> Canvas:
    """A student on a base of its team's colour, with its level on its team's badge."""

    def figure(canvas: Canvas) -> None:
        _dress(canvas, team, level)
        with canvas.at(0, 29):
            _ears(canvas, team)
            _face(canvas, team)
            _hat(canvas, team, level)

    def paint(canvas: Canvas, rng: Random) -> None:
        canvas.fill(oval(-1, -1.5, 21, 8), SHADOW.fade(0.7), blur=1.4)
        canvas.fill(oval(0, -1.2, 17, 6), TEAMS[team](-0.6))
        canvas.solid(oval(0, 0.6, 17, 6), TEAMS[team], 0.15, 0.8)
        canvas.stroke(oval(0, 0.6, 16.6, 5.7), PARCHMENT, 1.1)
        with canvas.at(0, 0, scale=RANK_SCALES[level - 1]):
            # A shadow and a pale edge lift the figure off trees and buildings.
            canvas.fill(
                oval(-1, 27, 16, 15) | oval(-1, 12, 12 + level * 1.5, 13), SHADOW.fade(0.75), blur=2.2
            )
            for angle in spread(0, math.tau, 9)[:-1]:
                with canvas.at(*polar(1.3, angle)), canvas.layer():
                    figure(canvas)
                    canvas.wash(PARCHMENT)
            figure(canvas)
        _plaque(canvas, team, -18, 2, 8.4, -0.45)
        with canvas.at(-18, 2.2, scale=1.25):
            canvas.stroke(outline(DIGITS[level - 1]), WHITE, 1.7)

    return sheet(68, 88, foot=13)(paint)()


def crest(team: int) -> Canvas:
    def paint(canvas: Canvas, rng: Random) -> None:
        _plaque(canvas, team, 0, 0, 22)
        with canvas.at(0, -7 if team == 2 else -3, scale=1.15):
            _ears(canvas, team)
            _face(canvas, team)

    return sheet(64, 64, foot=32)(paint)()


def marker(team: int) -> Canvas:
    """Stands in an empty sector that a team owns."""

    def paint(canvas: Canvas, rng: Random) -> None:
        shade(canvas, 0, 0, 5, 2)
        canvas.stroke(line((0, 0), (0, 14)), WOOD(0.1), 1.8)
        _plaque(canvas, team, 0, 17, 6.2, 0.1)

    return sheet(24, 36)(paint)()


def swimmer(team: int) -> Canvas:
    """A loser in a lifebelt."""

    def paint(canvas: Canvas, rng: Random) -> None:
        canvas.stroke(oval(0, -1, 17, 7), FOAM.fade(0.6), 1.2)
        canvas.solid(belt := oval(0, 1, 15, 7), CLOTH, 0.4, 1)
        with canvas.inside(belt):
            for angle in spread(0, math.tau, 5)[:-1]:
                canvas.fill(polygon([(0, 2), polar(22, angle + 0.3), polar(22, angle + 0.9)]), TEAMS[team](0))
        with canvas.at(0, 9, 0.15, 0.75):
            _ears(canvas, team)
            _face(canvas, team)

    return sheet(40, 48, foot=12)(paint)()


@sheet(36, 36, foot=18)
def beer(canvas: Canvas, rng: Random) -> None:
    canvas.stroke(box(3, -8, 13, 5, 4), CLOTH(0.3), 3)
    canvas.solid(mug := box(-11, -14, 7, 8, 2.5), AMBER, 0.1, 1.5)
    canvas.stroke(mug, CLOTH(0.6), 1.4)
    for x in (-6, -2, 2):
        canvas.stroke(line((x, -10), (x, 3)), AMBER(0.9, 0.6), 1.3)
    canvas.solid(
        union(oval(*ball) for ball in ((-9, 8, 4), (-3, 10.5, 5), (4, 9, 4.5), (-9.5, 3, 2.2))), CLOTH, 0.7, 1
    )


@sheet(36, 36, foot=18)
def knowledge(canvas: Canvas, rng: Random) -> None:
    canvas.solid(box(-16, -12, 16, 9, 2), BLUE, 0.2, 1)
    for side in (-1, 1):
        page = outline(f"M 0 -10 Q {side * 6} -6 {side * 14} -8.5 L {side * 14} 11 Q {side * 6} 14 0 9 Z")
        canvas.fill(page, linear((0, 0), (side * 8, 0), CLOTH(-0.2), CLOTH(0.8)))
        for y in (-3, 1.5, 6):
            canvas.stroke(
                outline(f"M {side * 3} {y} Q {side * 7} {y + 2} {side * 11} {y + 1}"), BLUE(-0.4, 0.6), 1
            )


def die(sides: int) -> Canvas:
    """A blank die with as many corners as it has sides. It is pale, to be tinted and written on."""

    def paint(canvas: Canvas, rng: Random) -> None:
        angles = [math.pi / 2 + math.tau * corner / sides for corner in range(sides + 1)]
        canvas.fill(oval(-1, -2, 27), SHADOW.fade(0.5), blur=1.4)
        for a, b in pairwise(angles):
            facet = polygon([(0, 0), polar(29, a), polar(29, b)])
            canvas.fill(facet, CLOTH(-0.15 + 0.65 * math.cos((a + b) / 2 - 0.7)))
            canvas.stroke(facet, CLOTH(0.9, 0.6), 0.7)
        canvas.solid(polygon([polar(21, angle) for angle in angles[:-1]]), CLOTH, 0.6, 1)

    return sheet(68, 68, foot=34)(paint)()


PICTURES: dict[str, Callable[[], Canvas]] = {
    "campus/beer": beer,
    "campus/knowledge": knowledge,
    **{f"campus/d{sides}": partial(die, sides) for sides in range(6, 11)},
    **{
        f"campus/unit_{team}_{level}": partial(unit, team, level)
        for team in range(len(TEAMS))
        for level in range(1, 6)
    },
    **{
        f"campus/{paint.__name__}_{team}": partial(paint, team)
        for paint in (crest, marker, swimmer)
        for team in range(len(TEAMS))
    },
}
