"""The chart: land, hexes and lettering. The open sea is left clear, for the simulated water beneath."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from random import Random

from tidewright.assets.make.canvas import Canvas, linear
from tidewright.assets.make.palette import (
    BRASS,
    FOAM,
    GOLD,
    INK,
    PARCHMENT,
    ROCK,
    SAND,
    SHADOW,
    SHALLOWS,
    WOOD,
    rgb,
)
from tidewright.assets.make.seawatch import relief, survey
from tidewright.assets.make.seawatch.lettering import lettered
from tidewright.assets.make.seawatch.towns import paint_town
from tidewright.assets.make.shapes import Shape, box, line, oval, polar, polygon

MARGIN = (5.5, 1.1)
"""Metres beyond the 32x18 view, for screens from 16:10 to 21:9."""
DENSITY = 56.584
"""Pixels a metre. The renderer shrinks that by the root of two, which at 1280x720 is pixel for pixel."""
OUTER_SEAS = ((-6, 12.5, 5.3, 20), (28.6, 14.2, 38, 20), (-6, -2, 0.1, 13), (31.9, -2, 38, 15))
"""The Atlantic, the Black Sea and the Levant are painted, not simulated."""
DEEP = rgb("#176b94")
"""The colour of the simulated sea when it is still."""
TOWNS = {
    4: ("Marseille", (-0.12, 0.2)),
    22: ("Thessaloniki", (-0.62, 0.05)),
    52: ("Alicante", (-0.98, 0.12)),
    90: ("Malta", (-0.3, 0.16)),
    97: ("Crete", (-0.95, -0.06)),
    100: ("Lampedusa", (-0.3, 0.16)),
}
"""By hex: the name, and where the town stands from the hex's middle."""
ISLANDS = (90, 100)
LANDS = (
    ("SPAIN", -3.4, 39.1, 0.0),
    ("FRANCE", 2.9, 45.5, 0.0),
    ("TUNISIA", 8.6, 34.5, 0.0),
    ("LIBYA", 14.0, 30.7, -0.1),
    ("EGYPT", 27.4, 30.2, -0.06),
    ("ALGERIA", 3.6, 33.0, 0.06),
    ("TÜRKIYE", 28.7, 39.85, 0.03),
    ("THE BALKANS", 19.4, 44.5, -0.25),
)
SEAS = (
    ("Alboran Sea", -3.3, 36.0, 0.26, 0.06),
    ("Atlantic Ocean", -9.9, 35.6, 0.3, 0.0),
    ("Levantine Sea", 33.0, 33.2, 0.3, 0.0),
)
"""Only those that have no hexes, to leave the board clear."""


def _coast() -> Shape:
    land = Shape()
    for shore in survey.shores():
        land.path.addPath(polygon(shore).path)
    return land


def _shallows(canvas: Canvas, land: Shape) -> None:
    for width, opacity in ((0.8, 0.2), (0.36, 0.34)):
        canvas.stroke(land, SHALLOWS.fade(opacity), width, blur=width / 4)
    canvas.stroke(land.moved(-0.025, -0.04), FOAM.fade(0.5), 0.13)


def _hexes(canvas: Canvas) -> None:
    grid = Shape()
    for number, centre in enumerate(survey.centres(), 1):
        grid.path.addPath(polygon(survey.corners(centre)).path)
        if number in TOWNS:
            canvas.fill(polygon(survey.corners(centre)), GOLD.fade(0.2))
    canvas.stroke(grid, FOAM.fade(0.27), 0.028)


def ribbon(number: int) -> Canvas:
    """A port's name, 3.2 by 0.7 m. It is apart from the chart, to be drawn over clouds and ships."""
    canvas, words = Canvas(3.2, 0.7, DENSITY), lettered(TOWNS[number][0], 0.29).moved(0.17, 0)
    left, right = words.bounds[0] - 0.47, words.bounds[2] + 0.12
    for x, way in ((left, -1), (right, 1)):
        tail = [(0, 0.12), (0.17, 0.12), (0.1, -0.03), (0.17, -0.19), (0, -0.19)]
        canvas.fill(polygon([(x + way * (dx - 0.02), y) for dx, y in tail]), SAND(-0.4))
    canvas.fill(box(left, -0.22, right, 0.12, 0.04), SHADOW.fade(0.4), blur=0.03)
    canvas.fill(box(left, -0.17, right, 0.18, 0.04), linear((0, -0.17), (0, 0.18), SAND(0.2), PARCHMENT))
    canvas.fill(box(left, -0.17, left + 0.41, 0.18, 0.04), INK)
    canvas.fill(lettered(str(number), 0.2).moved(left + 0.205, 0), GOLD)
    canvas.fill(words, INK)
    return canvas


def _compass(canvas: Canvas) -> None:
    for radius in (0.5, 0.58):
        canvas.stroke(oval(0, 0, radius), PARCHMENT.fade(0.7), 0.02)
    for tick in range(32):
        angle = tick * math.tau / 32
        canvas.stroke(line(polar(0.5, angle), polar(0.58, angle)), PARCHMENT.fade(0.7), 0.016)
    for point in (1, 3, 5, 7, 0, 2, 4, 6):
        with canvas.at(0, 0, point * math.tau / 8):
            length = 0.48 if point % 2 else 0.8
            canvas.fill(polygon([(0, 0), (0.12, 0.12), (length, 0)]), BRASS(0.8))
            canvas.fill(polygon([(0, 0), (0.12, -0.12), (length, 0)]), BRASS(-0.15))
    canvas.fill(lettered("N", 0.3).moved(0, 0.98), PARCHMENT)


def _names(canvas: Canvas) -> None:
    for name, east, north, angle in LANDS:
        with canvas.at(*survey.project(east, north), angle):
            words = lettered(name, 0.27, spacing=0.3, bow=-0.08)
            canvas.stroke(words, SAND(0.6, 0.55), 0.08)
            canvas.fill(words, WOOD(-0.55, 0.85))
    for name, east, north, size, angle in SEAS:
        with canvas.at(*survey.project(east, north), angle):
            words = lettered(name, size, spacing=0.16, slant=0.22, bold=False)
            canvas.fill(words, SHALLOWS.mix(FOAM, 0.5).fade(0.62))


def _town_places() -> dict[int, survey.Point]:
    centres = survey.centres()
    return {
        number: (centres[number - 1][0] + x, centres[number - 1][1] + y)
        for number, (_, (x, y)) in TOWNS.items()
    }


def _is_clear(x: float, y: float) -> bool:
    """Of towns and of lettering."""
    names = [(survey.project(east, north), 0.16 * len(name)) for name, east, north, _ in LANDS]
    return all(math.dist((x, y - 0.15), town) > 0.75 for town in _town_places().values()) and not any(
        abs(x - left) < half and -0.5 < y - up < 0.15 for (left, up), half in names
    )


def chart() -> Canvas:
    """The game's 32x18 m view, and the margin round it."""
    (side, top), land, rng = MARGIN, _coast(), Random(4)
    canvas = Canvas(32 + 2 * side, 18 + 2 * top, DENSITY, corner=True)
    with canvas.at(side, top), canvas.inside(box(0.06 - side, 0.06 - top, 31.94 + side, 17.94 + top)):
        for sea in OUTER_SEAS:
            canvas.fill(box(*sea), DEEP)
        _shallows(canvas, land)
        _hexes(canvas)
        canvas.fill(land.moved(-0.035, -0.065), ROCK(-0.15))
        with canvas.inside(land):
            relief.paint_ground(canvas, rng)
            canvas.stroke(land, SAND(0.35, 0.6), 0.2, blur=0.05)
            canvas.stroke(land, SAND(0.7, 0.9), 0.05)
        for x, y, paint in relief.stamps(rng, _is_clear):
            with canvas.at(x, y):
                paint(canvas)
        _names(canvas)
        with canvas.at(30.95, 7.1, survey.TILT):
            _compass(canvas)
        for number, (x, y) in _town_places().items():
            canvas.stroke(polygon(survey.corners(survey.centres()[number - 1])), GOLD.fade(0.9), 0.045)
            with canvas.at(x, y, scale=0.8 if number in ISLANDS else 1.0):
                paint_town(canvas, TOWNS[number][0], number in ISLANDS)
    return canvas


PICTURES: dict[str, Callable[[], Canvas]] = {
    "seawatch/chart": chart,
    **{f"seawatch/name_{number}": partial(ribbon, number) for number in TOWNS},
}
