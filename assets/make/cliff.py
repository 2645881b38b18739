"""The headland that each castle stands on."""

from collections.abc import Callable
from random import Random

import numpy as np

from tidewright.assets.make.canvas import Canvas, linear, radial
from tidewright.assets.make.masonry import stonework, voussoirs, window
from tidewright.assets.make.motifs import boulder, tuft
from tidewright.assets.make.palette import CORAL, DEEP_SEA, FIRE, INK, IRON, ROCK, SAND, STONE, WEED, WOOD
from tidewright.assets.make.shapes import arch, box, jitter, line, lump, oval, polygon, spread, union

TOP = 10.5
SEA_LEVEL = 7.5
HARBOUR = 5.0


def _face(y: float) -> float:
    """How far the rock reaches to the right at this height."""
    return float(np.interp(y, (0, 1.5, 3.5, 5.5, SEA_LEVEL, 9, TOP), (8.9, 8.5, 7.7, 7.1, 6.6, 6.35, 6.3)))


def _rocks(canvas: Canvas, rng: Random) -> None:
    edge = [(_face(y) - 0.3, y) for y in spread(0, TOP, 12)]
    canvas.fill(polygon([(0, 0), *edge, (0, TOP)]), ROCK(-0.75))
    for y, tall in ((9.7, 1.5), (8.2, 1.3), (6.7, 1.3), (5.3, 1.3), (3.8, 1.4), (2.3, 1.3), (0.7, 1.3)):
        right = _face(y)
        while right > 0:
            width = rng.uniform(1.0, 2.1)
            outermost = right == _face(y)
            x, middle = right - width / 2, y + (0 if outermost else rng.uniform(-0.5, 0.4))
            pillar = [
                (0.5, -0.7),
                (0.48, 0.35),
                (0.26, 0.82),
                (-0.3, 0.92),
                (-0.54, 0.5),
                (-0.56, -0.7),
                (0, -1),
            ]
            corners = [(x + dx * width, middle + dy * tall) for dx, dy in jitter(rng, pillar, 0.07)]
            corners = [(min(px, 8.92), py) for px, py in corners]
            boulder(canvas, rng, corners, ROCK, -0.36 + 0.6 * right / _face(y) + rng.uniform(-0.1, 0.1))
            right -= width * 0.85


def _harbour(canvas: Canvas, rng: Random) -> None:
    sill, width, height = SEA_LEVEL - 0.7, 1.75, 2.65
    # The stair from the quay climbs to a postern under the castle.
    steps = [(3.7 - 0.3 * step, SEA_LEVEL + 0.25 + 0.17 * step) for step in range(7)]
    flight = union(box(x - 0.9, SEA_LEVEL - 0.6, x + 0.3, y) for x, y in steps) & box(1.2, 0, 4, TOP)
    canvas.shadow(flight, 0.15, 0.5)
    stonework(canvas, rng, flight, -0.22, 0.25)
    window(canvas, 1.62, steps[-1][1] + 0.05, 0.42, 0.78)
    canvas.stroke(line(*((x + 0.2, y + 0.4) for x, y in steps[::2])), WOOD(0.4), 0.04)
    for x, y in steps[::2]:
        canvas.stroke(line((x + 0.2, y), (x + 0.2, y + 0.44)), WOOD(-0.3), 0.06)
    voussoirs(canvas, rng, HARBOUR, sill, width, height)
    opening = arch(HARBOUR, sill, width, height)
    canvas.fill(opening, STONE(-0.75))
    with canvas.inside(opening):
        canvas.fill(
            opening.moved(0.2, -0.08), radial((HARBOUR + 0.2, SEA_LEVEL), 1.9, WOOD(-0.4), ROCK(-1), INK)
        )
        canvas.fill(
            arch(HARBOUR + 0.25, sill, 0.75, 1.65),
            linear((0, 7.3), (0, 8.6), FIRE(0.4, 0.8), FIRE(-0.4, 0.1)),
        )
        for x in spread(HARBOUR - 0.7, HARBOUR + 0.7, 6):
            canvas.solid(
                polygon([(x - 0.035, 9.6), (x - 0.035, 8.8), (x, 8.65), (x + 0.035, 8.8), (x + 0.035, 9.6)]),
                IRON,
                0.2,
            )
        for y in (8.92, 9.18):
            canvas.solid(box(4, y, 6, y + 0.06), IRON, 0.2)
    for x in spread(1.1, 6.15, 7):
        foot = lump(rng, x, sill - rng.uniform(0.05, 0.3), 0.7, rng.uniform(0.5, 0.75))
        boulder(canvas, rng, foot, ROCK, x * 0.07 - 0.3)


def _sea_life(canvas: Canvas, rng: Random) -> None:
    with canvas.atop():
        canvas.fill(box(-1, SEA_LEVEL - 0.6, 9, SEA_LEVEL + 0.15), WEED(-0.6, 0.45), blur=0.12)
    for _ in range(26):
        y = rng.uniform(0.2, 6.2)
        x = (_face(y) - 0.6) * rng.random() ** 0.5
        tuft(canvas, rng, x, y, rng.uniform(0.3, 0.65), rng.choice((WEED, WEED, WEED, CORAL)))
        for px, py in jitter(rng, [(x, y - 0.12)] * 4, 0.2):
            canvas.fill(oval(px, py, rng.uniform(0.025, 0.055)), SAND(0, 0.45))
    canvas.wash(linear((0, SEA_LEVEL), (0, 0), DEEP_SEA.fade(0), DEEP_SEA.fade(0.35), DEEP_SEA.fade(0.55)))


def headland(canvas: Canvas) -> None:
    """Bare rock, level at 10.5 m, with a harbour arch at x = 5 m on the waterline. It needs its own layer."""
    rng = Random(4)
    with canvas.inside(box(-1, -1, 9, TOP - 0.1)):
        _rocks(canvas, rng)
    _harbour(canvas, rng)
    _sea_life(canvas, rng)


def cliff() -> Canvas:
    """The headland from 6.5 m up, sharper than the backdrops that hold the rest."""
    canvas = Canvas(7.5, 4.25, corner=True)
    with canvas.at(0, -6.5):
        headland(canvas)
    return canvas


PICTURES: dict[str, Callable[[], Canvas]] = {"duel/cliff": cliff}
