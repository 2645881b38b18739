"""The duel's castles, whole and in five degrees of ruin."""

from collections.abc import Callable
from functools import partial
from random import Random

from tidewright.assets.make.canvas import Canvas, linear, radial
from tidewright.assets.make.masonry import (
    COURSE,
    banner,
    battlements,
    corbels,
    roof,
    shingles,
    stonework,
    voussoirs,
    window,
)
from tidewright.assets.make.motifs import board, boulder, flame
from tidewright.assets.make.palette import BRASS, EMBER, FIRE, INK, IRON, SHADOW, STONE, TEAMS, WOOD
from tidewright.assets.make.shapes import (
    Point,
    Shape,
    arch,
    between,
    box,
    jitter,
    line,
    lump,
    oval,
    polar,
    polygon,
    spread,
    union,
)

RUIN = 5

# A wound is an ellipse of missing masonry: (least damage, x, y, half width, half height).
Wound = tuple[int, float, float, float, float]
Builder = Callable[[Canvas, Random, str, int], None]


def _hall(canvas: Canvas, rng: Random, team: str, damage: int) -> None:
    stonework(canvas, rng, box(1.0, 0, 4.6, 3.5), -0.3, 0.2)
    stonework(canvas, rng, box(3.85, 3.6, 4.1, 4.6), 0.0)
    canvas.solid(box(3.8, 4.55, 4.15, 4.66, 0.03), STONE, 0.2)
    canvas.shadow(box(1.0, 3.35, 4.7, 3.6), 0.1, 0.6)
    shingles(canvas, rng, polygon([(1.0, 3.4), (4.7, 3.4), (4.2, 4.25), (1.0, 4.3)]), TEAMS[team], -0.35)
    for x in (3.65, 4.05):
        window(canvas, x, 2.7, 0.18, 0.42, damage < 2)


def _rear_tower(canvas: Canvas, rng: Random, team: str, damage: int) -> None:
    stonework(canvas, rng, polygon([(0.18, 0), (1.52, 0), (1.38, 4.3), (0.34, 4.3)]), -0.08)
    stonework(canvas, rng, box(0.22, 4.2, 1.5, 5.0), -0.03)
    corbels(canvas, 0.86, 0.64, 4.2)
    for x in (0.6, 1.1):
        window(canvas, x, 4.42, 0.14, 0.34, damage < 2)
    window(canvas, 0.92, 3.0, 0.24, 0.55, damage < 3)
    roof(canvas, rng, team, 0.86, 5.0, 0.68, 1.5)


def _turret(canvas: Canvas, rng: Random, team: str, damage: int) -> None:
    stonework(canvas, rng, polygon([(3.1, 4.3), (3.4, 4.5), (3.95, 5.1), (3.95, 6.2), (3.1, 6.2)]), 0.05)
    canvas.solid(box(3.1, 5.05, 4.0, 5.16, 0.04), STONE, 0.4)
    window(canvas, 3.65, 5.42, 0.17, 0.42, damage < 1)
    roof(canvas, rng, team, 3.58, 6.2, 0.47, 1.1)


def _keep(canvas: Canvas, rng: Random, team: str, damage: int) -> None:
    stonework(canvas, rng, polygon([(1.55, 0), (3.45, 0), (3.26, 6.1), (1.74, 6.1)]))
    stonework(canvas, rng, box(1.55, 6.0, 3.45, 6.9), 0.05)
    corbels(canvas, 2.5, 0.95, 6.0)
    for x in (1.95, 2.52, 3.06):
        window(canvas, x, 6.24, 0.19, 0.4, damage < 4)
    window(canvas, 2.58, 4.55, 0.36, 0.78, damage < 4)
    canvas.shadow(box(2.15, 4.3, 3.0, 4.5), 0.1, 0.5)
    for x in spread(2.2, 2.96, 6):
        canvas.stroke(line((x, 4.4), (x, 4.72)), WOOD(-0.3), 0.04)
    canvas.solid(box(2.14, 4.7, 3.02, 4.76, 0.02), WOOD, 0.2)
    canvas.solid(box(2.1, 4.33, 3.06, 4.45, 0.03), WOOD, 0.0)
    for x in (2.2, 2.85):
        window(canvas, x, 3.1, 0.15, 0.5, damage < 3)
    roof(canvas, rng, team, 2.5, 6.9, 1.02, 1.85)


def _curtain(canvas: Canvas, rng: Random, team: str, damage: int) -> None:
    stonework(canvas, rng, battlements(0.75, 4.6, 0, 2.5, 7), 0.2, 0.3)
    canvas.shadow(box(0.8, 1.92, 4.6, 2.0), 0.06, 0.5)
    canvas.solid(box(0.7, 1.92, 4.6, 2.02, 0.03), STONE, 0.4)
    voussoirs(canvas, rng, 2.6, 0, 1.0, 1.45)
    gate = arch(2.6, 0, 1.0, 1.45)
    canvas.fill(gate, WOOD(-1))
    with canvas.inside(gate):
        for x in spread(2.2, 3.0, 5):
            board(canvas, rng, (x, -0.1), (x, 1.5), 0.19, -0.15)
        for y in (0.3, 0.85):
            canvas.solid(box(2.1, y, 3.1, y + 0.08), IRON, -0.1)
        canvas.stroke(gate.moved(0.03, 0), SHADOW.fade(0.6), 0.22, blur=0.06)
    for x in (1.55, 3.65):
        canvas.solid(polygon([(x, 0.85), (x + 0.07, 1.15), (x - 0.07, 1.15)]), IRON)
        if damage < RUIN:
            canvas.glow(x, 1.25, 0.65, FIRE(0.35, 0.75))
            flame(canvas, x, 1.13, 0.3)


def _bastion(canvas: Canvas, rng: Random, team: str, damage: int) -> None:
    stonework(canvas, rng, polygon([(4.2, 0), (6.2, 0), (6.07, 1.2), (6.04, 3.9), (4.45, 3.9), (4.4, 1.2)]))
    stonework(canvas, rng, polygon([(4.12, 0), (6.24, 0), (6.16, 0.75), (4.25, 0.75)]), -0.12)
    stonework(canvas, rng, box(4.22, 3.8, 6.32, 4.45), 0.08)
    corbels(canvas, 5.27, 1.05, 3.8)
    canvas.shadow(box(4.2, 4.36, 6.38, 4.5), 0.06, 0.5)
    canvas.solid(box(4.14, 4.35, 6.4, 4.5, 0.04), STONE, 0.45)
    banner(canvas, team, 5.3, 3.3, 0.95, 2.0, torn=damage >= 3)


# Back to front: how to build each part, the solid core a wound lays open, and its wounds.
PARTS: list[tuple[Builder, Shape, list[Wound]]] = [
    (_hall, box(1.0, 0, 4.5, 3.9), [(2, 4.0, 4.4, 0.5, 0.7), (4, 3.9, 3.6, 0.9, 0.9), (5, 2.8, 4, 2.6, 2.6)]),
    (
        _rear_tower,
        box(0.36, 0, 1.36, 5.0),
        [(2, 1.5, 4.9, 0.42, 0.5), (3, 1.1, 6.0, 1.4, 1.6), (4, 1.3, 4.9, 1.5, 1.7), (5, 1.2, 3.6, 1.5, 1.7)],
    ),
    (
        _turret,
        box(3.2, 4.8, 3.9, 6.2),
        [(1, 3.8, 7.1, 0.8, 1.2), (2, 3.8, 6.7, 1.0, 1.3), (4, 3.6, 5, 1.2, 1.6)],
    ),
    (
        _keep,
        box(1.75, 0, 3.25, 6.9) | polygon([(1.8, 6.9), (3.2, 6.9), (2.5, 7.7)]),
        [
            (1, 2.0, 5.3, 0.34, 0.4),
            (3, 3.25, 7.2, 0.7, 0.85),
            (3, 3.1, 3.75, 0.5, 0.5),
            (4, 2.5, 8.0, 2.1, 1.5),
            (4, 3.3, 6.2, 0.8, 1.1),
            (5, 3.2, 5.6, 1.5, 3.2),
            (5, 2.2, 7.0, 2.2, 3.0),
        ],
    ),
    (
        _curtain,
        box(0.8, 0, 4.6, 2.0),
        [
            (1, 3.75, 2.3, 0.5, 0.7),
            (3, 1.4, 2.4, 0.65, 0.8),
            (4, 3.7, 1.9, 0.6, 0.9),
            (5, 2.7, 2.3, 1.5, 1.2),
        ],
    ),
    (
        _bastion,
        box(4.45, 0, 6.04, 3.9),
        [(1, 6.0, 1.2, 0.36, 0.4), (4, 4.4, 2.9, 0.4, 0.55), (5, 5.8, 3.9, 2.1, 2.5)],
    ),
]

# (least damage, x, y) of each scorch mark with cracks.
SCARS = [
    (1, 5.75, 1.2),
    (1, 2.95, 4.0),
    (2, 1.3, 1.6),
    (2, 2.1, 5.3),
    (3, 5.9, 3.9),
    (3, 0.7, 3.8),
    (4, 4.6, 1.4),
]

# (least damage, x, half width, height) of each heap of rubble.
RUBBLE = [
    (1, 3.8, 0.4, 0.2),
    (2, 5.6, 0.4, 0.25),
    (3, 1.3, 0.7, 0.45),
    (4, 3.8, 0.9, 0.7),
    (5, 2.7, 1.5, 1.1),
    (5, 5.0, 0.95, 0.9),
]

# The fires burning at each damage, as (x, y, height).
FIRES = {
    3: [(3.0, 3.3, 0.55), (3.0, 6.5, 0.6)],
    4: [(3.0, 3.3, 0.7), (2.9, 5.3, 0.85), (3.7, 0.65, 0.9)],
    5: [(2.9, 1.05, 0.9), (5.1, 0.8, 0.8), (1.4, 0.4, 0.6)],
}


def breach_of(wounds: list[Wound], damage: int, scale: float, seed: int) -> Shape:
    """The masonry lost at this damage. Its edge steps along the courses, as a real wall breaks."""
    rows = []
    for index, (onset, x, y, half, tall) in enumerate(wounds):
        if onset > damage:
            continue
        rng = Random(seed + index)
        for row in range(round((y - tall * scale) / COURSE), round((y + tall) / COURSE)):
            rise = ((row + 0.5) * COURSE - y) / tall
            reach = half * max(1 - (rise / scale if rise < 0 else rise) ** 2, 0.05) ** 0.5
            left, right = x - reach - rng.uniform(-0.1, 0.12), x + reach + rng.uniform(-0.1, 0.12)
            low, high = row * COURSE - 0.03, (row + 1) * COURSE + 0.03
            rows.append(polygon(jitter(rng, [(left, low), (right, low), (right, high), (left, high)], 0.025)))
    return union(rows)


def _build(canvas: Canvas, index: int, team: str, damage: int) -> None:
    builder, core, wounds = PARTS[index]
    breach = breach_of(wounds, damage, 1.0, seed=index * 10)
    # Only big wounds go right through; behind the others the far wall still stands.
    through = breach_of([wound for wound in wounds if wound[4] > 0.8], damage, 0.72, seed=index * 10 + 100)
    canvas.shadow(core - breach, 0.2, 0.5)
    with canvas.layer():
        with canvas.outside(through), canvas.inside(core):
            stonework(canvas, Random(index), core, -0.8, -0.12)
            canvas.wash(INK.fade(0.25))
        with canvas.outside(breach), canvas.layer():
            builder(canvas, Random(index), team, damage)
            with canvas.atop():
                canvas.stroke(breach, INK.fade(0.4), 0.4, blur=0.16)
                canvas.fill(breach.moved(-0.03, -0.04), STONE(0.6, 0.8))


def _scar(canvas: Canvas, centre: Point, seed: int) -> None:
    rng = Random(seed)
    with canvas.atop():
        canvas.fill(oval(*centre, 0.7), radial(centre, 0.7, INK.fade(0.5), INK.fade(0.22), INK.fade(0)))
        for heading in (1.3, 4.3):
            tip = polar(rng.uniform(0.6, 0.95), heading + rng.uniform(-0.5, 0.5), centre)
            crack = [centre, *jitter(rng, [between(centre, tip, along) for along in spread(0.2, 1, 5)], 0.08)]
            fork = polar(0.25, heading + rng.choice((-1, 1)), crack[2])
            canvas.stroke(line(*crack).moved(-0.02, -0.01), STONE(0.7, 0.4), 0.022)
            canvas.stroke(line(*crack), SHADOW.fade(0.7), 0.022)
            canvas.stroke(line(*crack[:3], fork), SHADOW.fade(0.7), 0.034)


def _rubble(canvas: Canvas, team: str, damage: int) -> None:
    for onset, x, half, height in RUBBLE:
        if onset > damage:
            continue
        rng = Random(onset + x)
        if onset >= 4:
            board(canvas, rng, (x, 0.2), (x + rng.uniform(-0.9, 0.9), height + 0.8), 0.13, -0.55)
        spots = [rng.uniform(-1, 1) for _ in range(int(5 + 42 * half * height))]
        heap = [(x + spot * half, rng.random() ** 0.7 * height * (1 - spot**2) + 0.06) for spot in spots]
        for px, py in sorted(heap, key=lambda point: -point[1]):
            size, tile = rng.uniform(0.15, 0.3), rng.random() < 0.13
            corners = lump(rng, px, py, size, size * (0.45 if tile else 0.75), 5)
            boulder(canvas, rng, corners, TEAMS[team] if tile else STONE, rng.uniform(-0.55, 0.05))


def castle(team: str, damage: int) -> Canvas:
    """A castle with its mortar platform at (5.3, 4.5) and its flagpole's tip at (2.5, 9.8)."""
    canvas = Canvas(7, 10, corner=True)
    if damage < RUIN:
        canvas.solid(box(2.455, 6.0, 2.545, 9.76), WOOD, 0.0)
        canvas.solid(oval(2.5, 9.8, 0.08), BRASS, 0.5)
    if damage in (3, 4):
        for foot in (2.1, 2.9, 3.2) if damage == 3 else (1.85, 2.15):
            canvas.stroke(line((foot, 6.3), (2.5, 8.45)), WOOD(-0.65), 0.08)
        canvas.stroke(line((2.0, 7.3), (2.85, 7.2)), WOOD(-0.5), 0.08)
    for index in range(len(PARTS)):
        _build(canvas, index, team, damage)
    for seed, (onset, x, y) in enumerate(SCARS):
        if onset <= damage:
            _scar(canvas, (x, y), seed)
    canvas.wash(linear((0, 0), (0, 2.2), SHADOW.fade(0.25), SHADOW.fade(0)))
    canvas.wash(INK.fade(0.035 * damage))
    for x, y, height in FIRES.get(damage, []):
        with canvas.atop():
            canvas.glow(x, y + 0.2, height * 1.8, EMBER.fade(0.85))
        flame(canvas, x - height * 0.25, y, height * 0.6, 0.2)
        flame(canvas, x, y, height)
    _rubble(canvas, team, damage)
    return canvas


PICTURES: dict[str, Callable[[], Canvas]] = {
    f"duel/castle_{team}{f'_{damage}' if damage else ''}": partial(castle, team, damage)
    for team in TEAMS
    for damage in range(RUIN + 1)
}
