"""What each season lays over the castles and their headlands: turf, trees, creepers, snow and icicles."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from random import Random

from tidewright.assets.make.canvas import Canvas, linear
from tidewright.assets.make.castles import PARTS, RUBBLE, RUIN, breach_of
from tidewright.assets.make.duel.seasons import FALL, ICE, SEASONS, SHOOTS, SNOW, SPRING, WINTER, Season
from tidewright.assets.make.masonry import roof_radius
from tidewright.assets.make.motifs import foliage, tuft
from tidewright.assets.make.palette import FIRE, SHADOW, TEAMS, WHITE, WOOD, Material
from tidewright.assets.make.shapes import (
    Point,
    Shape,
    blade,
    box,
    jitter,
    line,
    oval,
    polar,
    polygon,
    spread,
    union,
)

DENSITY = 42
# By index into PARTS: its roof as (x, eaves, half width, height), its ledges as (left, right, y), and the
# courses of its creepers.
ROOFS = {1: (0.86, 5.0, 0.68, 1.5), 2: (3.58, 6.2, 0.47, 1.1), 3: (2.5, 6.9, 1.02, 1.85)}
LEDGES = {
    0: [(1.4, 4.25, 4.2), (3.8, 4.15, 4.66), (1.4, 4.6, 3.45)],
    1: [(0.2, 1.5, 4.26), (0.72, 1.12, 3.0)],
    2: [(3.3, 4.0, 5.15)],
    3: [(1.52, 3.48, 6.06), (2.1, 3.06, 4.76)],
    4: [(x, x + 0.36, 2.5) for x in spread(0.75, 4.24, 7)] + [(0.7, 2.0, 2.0), (3.2, 4.4, 2.0)],
    5: [(4.14, 6.4, 4.46), (4.25, 6.16, 0.75)],
}
CREEPERS = {
    1: [[(0.45, 0.3), (0.5, 1.8), (0.42, 3.0), (0.7, 3.9)]],
    3: [[(1.9, 2.3), (1.85, 3.6), (2.05, 4.7), (1.95, 5.6)], [(3.25, 2.4), (3.15, 3.4), (3.05, 4.1)]],
    4: [[(1.1, 0.2), (1.05, 1.2), (1.5, 1.85), (2.1, 1.85)], [(4.1, 0.2), (4.05, 1.3), (3.6, 1.9)]],
    5: [[(4.5, 0.3), (4.58, 1.7), (4.55, 3.1), (4.5, 3.9)], [(6.0, 0.2), (5.9, 1.0), (5.95, 1.5)]],
}


def _icicles(canvas: Canvas, rng: Random, left: float, right: float, y: float, longest: float) -> None:
    for x in spread(left + 0.06, right - 0.06, max(2, round((right - left) / 0.15))):
        long = longest * rng.random() ** 2 + 0.06
        spike = polygon([(x - 0.03 - long * 0.05, y), (x + 0.03 + long * 0.05, y), (x, y - long)])
        canvas.fill(spike, linear((0, y), (0, y - long), ICE(0.8), ICE(0.1, 0.85)))


def _drift(canvas: Canvas, rng: Random, left: float, right: float, y: float, deep: float) -> None:
    places = spread(left + deep * 0.6, right - deep * 0.6, max(2, round((right - left) / deep)))
    heap = union(oval(x, y + deep * 0.2, deep * 1.15, deep * rng.uniform(0.55, 0.85)) for x in places)
    canvas.fill(heap, linear((0, y - deep * 0.6), (0, y + deep), SNOW(-0.3), SNOW(0.6), SNOW(1)))


def _snowcap(canvas: Canvas, rng: Random, team: str, roof: tuple[float, float, float, float]) -> None:
    """Snow on the upper half only, so that the team's colour still shows."""
    x, y, half, height = roof
    side = [(roof_radius(team, half, up) + 0.04, up * height) for up in spread(0, 0.97, 30)]
    shape = polygon([*side, *((-across, up) for across, up in reversed(side))])
    hem = height * (0.4 if team == "red" else 0.47)
    lobes = union(oval(px, hem, 0.16, rng.uniform(0.08, 0.24)) for px in spread(-half, half, 9))
    with canvas.at(x, y):
        cap = shape & (box(-2, hem, 2, 3) | lobes)
        canvas.fill(cap.moved(0, -0.05) & shape, SHADOW.fade(0.35))
        canvas.fill(cap, linear((-half * 0.7, 0), (half * 0.5, 0), SNOW(-0.35), SNOW(0.5), SNOW(1)))
        _icicles(canvas, rng, side[0][0] * -1, side[0][0], -0.02, 0.35)
        _drift(canvas, rng, -side[0][0], side[0][0], 0.02, 0.09)


def _flower(canvas: Canvas, centre: Point, size: float, paint: Material) -> None:
    for petal in range(5):
        canvas.fill(oval(*polar(size * 0.6, petal * 1.257, centre), size * 0.5), paint(0.5 - petal * 0.12))
    canvas.fill(oval(*centre, size * 0.3), FIRE(0.6))


def _creeper(canvas: Canvas, rng: Random, season: Season, course: list[Point], width: float) -> None:
    canvas.stroke(line(*course), WOOD(-0.7), 0.035)
    for index, ((x, y), (next_x, next_y)) in enumerate(pairwise(course)):
        for along in spread(0, 1, round(width * 170)):
            stray = width * (1 - (index + along) / len(course))
            root = x + (next_x - x) * along + rng.uniform(-stray, stray), y + (next_y - y) * along
            paint = SHOOTS if season is SPRING else rng.choice((season.trees[0], *season.trees))
            leaf = blade(root, polar(0.2, rng.uniform(-2.9, -0.2), root), 0.13)
            canvas.fill(leaf.moved(-0.025, -0.03), SHADOW.fade(0.35))
            canvas.fill(leaf, paint(rng.uniform(-0.4, 0.45)))
            if season is SPRING and rng.random() < 0.5:
                _flower(canvas, root, rng.uniform(0.07, 0.11), rng.choice((season.trees[0], *season.trees)))


def castle_dressing(season: Season, team: str, damage: int) -> Canvas:
    """An overlay for `castle`, which keeps off the masonry that has fallen."""
    canvas = Canvas(7, 10, DENSITY, corner=True)
    breaches = [breach_of(wounds, damage, 1.0, seed=index * 10) for index, (_, _, wounds) in enumerate(PARTS)]
    for index, breach in enumerate(breaches):
        rng, hidden = Random(index), Shape() | breach
        for (_, core, _), gap in zip(PARTS[index + 1 :], breaches[index + 1 :], strict=True):
            hidden |= core - gap
        with canvas.outside(hidden), canvas.inside(box(0.1, 0.07, 6.9, 9.9)):
            if season is not WINTER:
                for course in CREEPERS.get(index, []):
                    _creeper(canvas, rng, season, course, {FALL: 0.36, SPRING: 0.27}.get(season, 0.15))
                continue
            if index in ROOFS:
                _snowcap(canvas, rng, team, ROOFS[index])
            for left, right, y in LEDGES[index]:
                _icicles(canvas, rng, left, right, y - 0.04, 0.3 if right - left > 0.5 else 0)
                _drift(canvas, rng, left, right, y, 0.11)
    for onset, x, half, height in RUBBLE if season is WINTER else ():
        if onset <= damage and onset < 4:
            _drift(canvas, Random(onset), x - half * 0.5, x + half * 0.5, height * 0.8, 0.11)
    return canvas


def _tree(canvas: Canvas, rng: Random, season: Season) -> None:
    """A tree that leans out from the brow of the cliff."""
    crowns = ((6.75, 1.75, 0.5), (7.55, 1.45, 0.5), (7.3, 2.1, 0.52), (7.95, 1.9, 0.4), (7.15, 1.5, 0.36))
    canvas.stroke(line((6.25, -0.2), (6.6, 0.25), (6.95, 0.7), (7.1, 1.2)), WOOD(-0.6), 0.17)
    for x, y, _ in crowns:
        canvas.stroke(line((7.0, 0.8), (x * 0.6 + 2.85, y * 0.75), (x, y)), WOOD(-0.6), 0.075)
    for index, (x, y, radius) in enumerate(crowns):
        if season is not WINTER:
            foliage(canvas, rng, (x, y), radius, radius * 0.75, 0.17, season.trees[index % 3 == 1])
            continue
        for twig in jitter(rng, [(x - 0.25, y + 0.3), (x + 0.3, y + 0.25)], 0.12):
            canvas.stroke(line((x, y - 0.05), twig), WOOD(-0.5), 0.035)
            canvas.stroke(line((x, y), twig).moved(0, 0.03), SNOW(0.8), 0.03)
        _drift(canvas, rng, x - 0.2, x + 0.2, y, 0.08)


def shore(season: Season) -> Canvas:
    """The top of a headland, whose turf lies 1.75 m above the picture's foot."""
    canvas, rng, turf = Canvas(8.75, 4.5, 48, corner=True), Random(4), season.ground
    with canvas.at(0, 1.75):
        _tree(canvas, rng, season)
        tongues = (
            oval(x, -0.2, rng.uniform(0.2, 0.36), rng.uniform(0.14, 0.42)) for x in spread(0, 6.15, 20)
        )
        brow = (box(-1, -0.3, 6.48, 0, 0.14) | union(tongues)) & box(-1, -2, 9, 0)
        canvas.fill(brow.moved(-0.08, -0.13), SHADOW.fade(0.5), blur=0.06)
        if season is WINTER:
            _icicles(canvas, rng, 0, 6.4, -0.3, 0.95)
        else:
            for x in (0.5, 0.8, 2.5, 3.2, 3.45, 6.15):
                _creeper(canvas, rng, season, [(x, -0.3), (x + 0.05, -rng.uniform(0.8, 1.3))], 0.1)
        canvas.fill(brow, linear((0, -0.6), (0, 0), turf(-0.55), turf(-0.15), turf(0.45)))
        for index, (x, radius) in enumerate(((0.65, 0.5), (1.3, 0.34), (4.25, 0.42))):
            if season is WINTER:
                _drift(canvas, rng, x - radius, x + radius, 0.05, radius * 0.7)
            else:
                foliage(canvas, rng, (x, 0.2), radius, radius * 0.9, 0.16, season.trees[index % 2])
        if season is WINTER:
            _drift(canvas, rng, -0.3, 6.5, -0.06, 0.2)
            return canvas
        for x in spread(0.1, 6.3, 40):
            tuft(canvas, rng, x, -rng.uniform(0.0, 0.3), rng.uniform(0.14, 0.28), turf)
            spot = x, -rng.uniform(0.0, 0.3)
            if season is FALL:
                canvas.fill(
                    blade(spot, polar(0.2, rng.uniform(0, 3), spot), 0.12), rng.choice(season.trees)(0.2)
                )
            elif season is SPRING:
                _flower(canvas, spot, 0.08, rng.choice((*season.trees, FIRE)))
            elif rng.random() < 0.4:
                canvas.fill(oval(*spot, 0.04), rng.choice((WHITE, FIRE(0.5))))
    return canvas


def _name(season: Season, team: str, damage: int) -> str:
    """Only snow follows a team's roofs and every degree of ruin. Creepers skip the odd ones."""
    return f"duel/dress_{season.name}{f'_{team}' if season is WINTER else ''}_{damage}"


PICTURES: dict[str, Callable[[], Canvas]] = {
    **{f"duel/shore_{season.name}": partial(shore, season) for season in SEASONS},
    **{
        _name(season, team, damage): partial(castle_dressing, season, team, damage)
        for season in SEASONS
        for team in TEAMS
        for damage in range(0, RUIN, 1 if season is WINTER else 2)
    },
}
