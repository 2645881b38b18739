"""The bay's props, seen from above."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from random import Random

from tidewright.assets.make.canvas import Canvas, linear, radial
from tidewright.assets.make.motifs import board, boulder, facing, foliage
from tidewright.assets.make.palette import (
    BRASS,
    CLOTH,
    CORAL,
    FIRE,
    GRASS,
    IRON,
    RED,
    SAND,
    SHADOW,
    STONE,
    WATER,
    WOOD,
    Material,
)
from tidewright.assets.make.shapes import (
    Point,
    Shape,
    between,
    blade,
    box,
    jitter,
    line,
    lump,
    outline,
    oval,
    polar,
    polygon,
    spread,
    union,
)

THATCH = Material("#4a3450", "#96683f", "#d3a257", "#f0cf80", "#fff0b8")
GRANITE = Material("#23264a", "#45446e", "#978b98", "#e0c7a8", "#fff2cf")


def _ground_shadow(canvas: Canvas, shape: Shape, reach: float) -> None:
    canvas.fill(shape.moved(-reach, -reach), SHADOW.fade(0.38), blur=min(reach * 0.35, 0.06))


def _coil(canvas: Canvas, x: float, y: float, radius: float) -> None:
    rope = line(*(polar(radius * out, out * 3 * math.tau, (x, y)) for out in spread(0.2, 1, 60)))
    canvas.shadow(oval(x, y, radius), 0.03, 0.6)
    canvas.stroke(rope, SAND(0.3), radius * 0.24)


def launch(canvas: Canvas) -> None:
    """An open boat three metres long, centred on the origin, its bow to the right."""
    rng = Random(1)
    hull = outline(
        "M 1.52 0 C 1.0 0.72 -0.4 0.86 -1.4 0.5 Q -1.5 0 -1.4 -0.5 C -0.4 -0.86 1.0 -0.72 1.52 0 Z"
    )
    well = outline(
        "M 0.82 0.33 C 0.3 0.6 -0.5 0.62 -1.26 0.39 L -1.26 -0.39",
        "C -0.5 -0.62 0.3 -0.6 0.82 -0.33 Q 0.72 0 0.82 0.33 Z",
    )
    canvas.fill(hull, linear((0, -0.7), (0.2, 0.7), CLOTH(-0.2), CLOTH(0.5), CLOTH(1)))
    with canvas.inside(hull):
        canvas.fill(box(0.92, -0.07, 1.6, 0.07), RED(0.1))
        canvas.stroke(hull, linear((0, -0.7), (0, 0.7), RED(-0.35), RED(0.35)), 0.17)
    canvas.fill(well, WOOD(-0.8))
    with canvas.inside(well):
        for y in spread(-0.52, 0.52, 8):
            board(canvas, rng, (-1.4, y), (1.0, y), 0.14, rng.uniform(-0.3, -0.1))
        for x in spread(-0.8, 0.6, 5):
            canvas.stroke(line((x, -0.7), (x, 0.7)), WOOD(-0.55, 0.7), 0.04)
        canvas.stroke(well.moved(-0.04, -0.04), SHADOW.fade(0.5), 0.16, blur=0.05)
        _coil(canvas, -0.65, -0.18, 0.17)
        for x, width in ((-1.1, 0.34), (-0.25, 0.24), (0.42, 0.22)):
            canvas.shadow(box(x - width / 2, -1, x + width / 2, 1), 0.06, 0.6)
            board(canvas, rng, (x, -0.6), (x, 0.6), width, 0.45)
    canvas.stroke(well, WOOD(0.55), 0.04)
    oar = line((-0.85, 0.18), (0.3, 0.3)).stroked(0.05) | line((0.25, 0.295), (0.6, 0.33)).stroked(0.13)
    for piece in (oar, line((-1.5, 0), (-0.98, -0.08)).stroked(0.07)):
        canvas.shadow(piece, 0.035, 0.6)
        canvas.solid(piece, SAND, 0.0, 0.012)
    canvas.solid(oval(1.12, 0, 0.07), BRASS, 0.4)


def boat() -> Canvas:
    """A launch. It casts no shadow, because it turns."""
    canvas = Canvas(3.2, 1.6)
    launch(canvas)
    return canvas


def crate_face(canvas: Canvas) -> None:
    """One face of a one-metre crate, centred on the origin."""
    rng = Random(2)
    canvas.fill(box(-0.5, -0.5, 0.5, 0.5, 0.03), WOOD(-0.7))
    for y in spread(-0.285, 0.285, 4):
        board(canvas, rng, (-0.45, y), (0.45, y), 0.18, rng.uniform(0, 0.2))
    frame = [((-0.4, -0.4), (0.4, 0.4))]
    frame += [((side, -0.5), (side, 0.5)) for side in (-0.425, 0.425)]
    frame += [((-0.5, side), (0.5, side)) for side in (-0.425, 0.425)]
    for start, end in frame:
        canvas.shadow(line(start, end).stroked(0.15), 0.035, 0.55)
        board(canvas, rng, start, end, 0.15, 0.42)
    for x in (-0.415, 0.415):
        for y in (-0.415, 0.415):
            canvas.solid(box(x - 0.085, y - 0.085, x + 0.085, y + 0.085, 0.03), IRON, 0.2, 0.014)
            canvas.fill(oval(x, y, 0.025), IRON(0.9))


def crate() -> Canvas:
    """A crate that fills its image."""
    canvas = Canvas(1, 1)
    crate_face(canvas)
    return canvas


def _cone(
    canvas: Canvas, radius: float, materials: tuple[Material, ...], sides: int, light: float = 0.0
) -> None:
    """A pointed roof from above, its panels taking the materials in turn."""
    canvas.fill(
        polygon(polar(radius, angle) for angle in spread(0, math.tau, sides + 1)), materials[0](light)
    )
    for index, (start, end) in enumerate(pairwise(spread(0, math.tau, sides + 1))):
        paint, tone = materials[index % len(materials)], light + 0.5 * facing((start + end) / 2)
        panel = polygon([(0, 0), polar(radius, start), polar(radius, end)])
        canvas.fill(panel, radial((0, 0), radius, paint(tone + 0.15), paint(tone - 0.1)))


def buoy() -> Canvas:
    """A striped buoy 0.8 m across, with a lamp."""
    canvas = Canvas(0.875, 0.875)
    canvas.solid(oval(0, 0, 0.4), RED, -0.25)
    with canvas.inside(oval(0, 0, 0.33)):
        _cone(canvas, 0.4, (RED, CLOTH), 8, 0.2)
    canvas.shadow(oval(0, 0, 0.14), 0.05, 0.6)
    canvas.solid(oval(0, 0, 0.14), IRON)
    canvas.solid(oval(0, 0, 0.09), FIRE, 0.6)
    return canvas


def leaf() -> Canvas:
    """A fallen leaf, for showing the current."""
    canvas = Canvas(0.4, 0.4)
    canvas.solid(blade((-0.12, -0.1), (0.155, 0.14), 0.19, 0.015), GRASS, 0.5, 0.012)
    canvas.stroke(outline("M -0.15 -0.14 Q -0.02 0.02 0.1 0.1"), GRASS(-0.3), 0.016)
    return canvas


def _frond(angle: float, length: float, curl: float) -> tuple[list[Point], list[Shape]]:
    """A palm frond's rib, and its leaflets on the right and on the left."""
    rib = [polar(length * out, angle + curl * out * out) for out in spread(0.04, 0.9, 15)]
    sides = []
    for side in (-1, 1):
        leaflets = []
        for index, (start, end) in enumerate(pairwise(rib)):
            out, heading = index / 13, math.atan2(end[1] - start[1], end[0] - start[0])
            reach = length * (0.1 + 0.16 * math.sin(math.pi * out**0.9 * 0.9))
            leaflets.append(blade(start, polar(reach, heading + side * (1.15 - 0.85 * out**2), start), 0.075))
        sides.append(union(leaflets))
    return rib, sides


def palm(seed: int, count: int) -> Canvas:
    """A palm's crown with `count` fronds in each of two tiers, over its shadow."""
    canvas, rng = Canvas(4, 4), Random(seed)
    fronds = []
    for tier, (length, light) in enumerate(((1.72, -0.4), (1.3, 0.1))):
        for index in range(count):
            angle = seed + (index + tier / 2 + rng.uniform(-0.15, 0.15)) * math.tau / count
            rib, sides = _frond(angle, length * rng.uniform(0.88, 1), rng.uniform(0.2, 0.5))
            fronds.append((angle, light + 0.2 * facing(angle), rib, sides))
    _ground_shadow(canvas, union(side for *_, sides in fronds for side in sides), 0.18)
    with canvas.layer():
        for angle, light, rib, sides in fronds:
            canvas.shadow(sides[0] | sides[1], 0.06, 0.4)
            for turn, side in zip((-1.57, 1.57), sides, strict=True):
                tone = light + 0.2 * facing(angle + turn)
                canvas.fill(side, linear(rib[0], rib[-1], GRASS(tone - 0.3), GRASS(tone + 0.3)))
            canvas.stroke(line(*rib), GRASS(light + 0.65), 0.028)
        for nut in range(3):
            canvas.solid(oval(*polar(0.1, nut * 2.1 + seed), 0.1), WOOD, -0.1)
    return canvas


def rock(seed: int, size: float) -> Canvas:
    """A boulder with smaller stones at its foot, in an image `size` metres square."""
    canvas, rng = Canvas(size, size), Random(seed)
    stones = [lump(rng, 0.02 * size, 0.03 * size, 0.42 * size, 0.38 * size, 8)]
    for angle, share in ((3.4 + seed, 0.15), (4.2 + seed, 0.09)):
        stones.append(lump(rng, *polar(0.29 * size, angle), share * size, share * size, 6))
    _ground_shadow(canvas, union(map(polygon, stones)), size * 0.035)
    with canvas.layer():
        for corners in stones:
            boulder(canvas, rng, corners, GRANITE, 0.1)
        with canvas.inside(polygon(stones[0])):
            for x, y in jitter(rng, [polar(size * 0.16, seed * 2.0 + 0.3)] * 14, size * 0.09):
                canvas.fill(oval(x, y, size * rng.uniform(0.012, 0.04)), GRASS(rng.uniform(-0.1, 0.5), 0.75))
    return canvas


def bush() -> Canvas:
    """A flowering shrub."""
    canvas, rng = Canvas(2, 2), Random(6)
    mounds = (
        (0.36, 0.3, 0.46),
        (-0.3, 0.25, 0.44),
        (0.3, -0.3, 0.42),
        (-0.24, -0.24, 0.46),
        (0.08, 0.08, 0.4),
    )
    _ground_shadow(canvas, union(oval(*mound) for mound in mounds), 0.12)
    for x, y, radius in mounds:
        foliage(canvas, rng, (x, y), radius, radius, 0.2)
    for bloom in range(9):
        centre = polar(0.22 * math.sqrt(bloom + 0.5), bloom * 2.4, (0.04, 0.04))
        canvas.solid(
            union(oval(*polar(0.045, petal * 1.257, centre), 0.035) for petal in range(5)), CORAL, 0.2, 0.01
        )
        canvas.fill(oval(*centre, 0.022), FIRE(0.7))
    return canvas


def lighthouse() -> Canvas:
    """A banded tower on a stone footing, with its gallery, lantern and roof."""
    canvas, rng = Canvas(4, 4), Random(3)
    _ground_shadow(canvas, oval(0, 0, 1.7), 0.13)
    canvas.fill(oval(0, 0, 1.7), STONE(-0.5))
    for inner, outer, count in ((1.45, 1.74, 22), (1.15, 1.43, 17)):
        for start, end in pairwise(spread(inner, inner + math.tau, count + 1)):
            sweep = spread(start + 0.012, end - 0.012, 3)
            slab = [
                *(polar(outer, angle) for angle in sweep),
                *(polar(inner, angle) for angle in reversed(sweep)),
            ]
            canvas.solid(
                polygon(jitter(rng, slab, 0.012)), STONE, 0.1 + 0.2 * facing(start) + rng.uniform(-0.12, 0.12)
            )
    canvas.shadow(oval(0, 0, 1.28), 0.2, 0.55)
    for radius, paint, light in ((1.3, CLOTH, 0.2), (1.16, RED, 0.0), (1.02, CLOTH, 0.2)):
        shades = (paint(light + turn) for turn in (-0.85, 0, 0.6))
        canvas.fill(oval(0, 0, radius), linear(polar(-radius, 0.7), polar(radius, 0.7), *shades))
    canvas.shadow(oval(0, 0, 0.88), 0.12, 0.55)
    canvas.solid(oval(0, 0, 0.88), WOOD, -0.25)
    canvas.glow(0, 0, 1.6, FIRE(0.55))
    canvas.stroke(oval(0, 0, 0.86), IRON(-0.3), 0.04)
    for post in range(16):
        canvas.solid(oval(*polar(0.86, post * math.tau / 16), 0.04), IRON, 0.4, 0.012)
    canvas.fill(oval(0, 0, 0.66), radial((0, 0), 0.66, FIRE(1), FIRE(1), FIRE(0.6)))
    _cone(canvas, 0.6, (RED,), 8)
    for rib in range(8):
        canvas.stroke(line((0, 0), polar(0.64, rib * math.tau / 8)), RED(-0.5, 0.6), 0.022)
    canvas.shadow(oval(0, 0, 0.11), 0.06, 0.6)
    canvas.solid(oval(0, 0, 0.11), BRASS, 0.4)
    return canvas


def hut() -> Canvas:
    """A fisher's hut under a hipped thatch, its porch towards the bottom."""
    canvas, rng = Canvas(4, 4), Random(4)
    eaves = [(-1.5, -0.85), (1.6, -0.85), (1.6, 1.5), (-1.5, 1.5)]
    ridge = [(-0.5, 0.33), (0.6, 0.33), (0.6, 0.33), (-0.5, 0.33)]
    _ground_shadow(canvas, box(-0.9, -1.55, 1.1, 0), 0.07)
    for x in spread(-0.8, 1.0, 9):
        board(canvas, rng, (x, -1.55 + rng.uniform(-0.04, 0.04)), (x, -0.6), 0.21, rng.uniform(0.05, 0.35))
    _coil(canvas, 0.75, -1.28, 0.17)
    _ground_shadow(canvas, polygon(eaves), 0.22)
    canvas.fill(polygon(eaves), THATCH(-0.5))
    for side in range(4):
        light = 0.5 * facing((side - 1) * math.pi / 2)
        for up in spread(0, 0.76, 5):
            left, right = (between(eaves[end % 4], ridge[end % 4], up) for end in (side, side + 1))
            high_left, high_right = (
                between(eaves[end % 4], ridge[end % 4], up + 0.24) for end in (side, side + 1)
            )
            canvas.fill(polygon([left, right, high_right, high_left]), THATCH(light - 0.2))
            canvas.stroke(line(left, right), THATCH(light - 0.6, 0.6), 0.13, blur=0.03)
            for along in spread(0, 1, int(math.dist(left, right) * 22)):
                root, tip = jitter(
                    rng, [between(high_left, high_right, along), between(left, right, along)], 0.035
                )
                canvas.fill(
                    blade(root, between(root, tip, 1.15), 0.07), THATCH(light + rng.uniform(-0.15, 0.22))
                )
    for beam in (*map(line, eaves, ridge), line((-0.7, 0.33), (0.8, 0.33))):
        canvas.shadow(beam.stroked(0.09), 0.04, 0.5)
        canvas.solid(beam.stroked(0.09), WOOD, 0.0)
    chimney = box(0.5, 0.72, 0.92, 1.12, 0.05)
    canvas.shadow(chimney, 0.12, 0.55)
    canvas.solid(chimney, STONE, 0.2)
    canvas.fill(box(0.6, 0.82, 0.82, 1.02, 0.03), IRON(-0.7))
    return canvas


def jetty() -> Canvas:
    """A planked pier running along x."""
    canvas, rng = Canvas(6, 1.6), Random(5)
    _ground_shadow(canvas, box(-2.75, -0.55, 2.85, 0.55), 0.1)
    for y in (-0.4, 0.4):
        board(canvas, rng, (-2.9, y), (2.9, y), 0.16, -0.6)
    for x in spread(-2.75, 2.75, 21):
        start, end = jitter(rng, [(x, -0.57 - rng.random() * 0.06), (x, 0.57 + rng.random() * 0.06)], 0.014)
        board(canvas, rng, start, end, 0.25, rng.uniform(0.1, 0.5))
    for x in spread(-2.6, 2.6, 4):
        for y in (-0.6, 0.6):
            canvas.shadow(oval(x, y, 0.14), 0.07, 0.6)
            canvas.solid(oval(x, y, 0.14), WOOD, -0.25)
            canvas.solid(oval(x, y, 0.1), WOOD, 0.6)
            canvas.stroke(oval(x, y, 0.05), WOOD(0.1), 0.014)
    _coil(canvas, 2.15, 0.2, 0.2)
    return canvas


def dam() -> Canvas:
    """A paved wall between two parapets. It fills its image and tiles along y."""
    canvas, rng = Canvas(1.5, 2), Random(6)
    canvas.fill(box(-0.72, -2, 0.72, 2), STONE(-0.55))

    def lay(left: float, right: float, count: int, offset: float, light: float) -> None:
        for low, high in pairwise(spread(offset - 1, offset + 1, count + 1)):
            tone = light + rng.uniform(-0.12, 0.12)
            # Each stone is laid again one tile up and down, so those on the seam match.
            for repeat in (-2, 0, 2):
                with canvas.at(0, repeat):
                    canvas.solid(box(left, low + 0.012, right, high - 0.012, 0.045), STONE, tone)

    for column, x in enumerate((-0.42, -0.135, 0.15)):
        lay(x, x + 0.27, 5, 0.1 + 0.2 * (column % 2), 0.05)
    canvas.fill(box(0.28, -2, 0.5, 2), SHADOW.fade(0.45), blur=0.05)
    lay(-0.75, -0.43, 4, 0.12, 0.3)
    lay(0.43, 0.75, 4, 0.37, 0.45)
    with canvas.atop():
        for x in (-0.75, 0.75):
            canvas.fill(box(x - 0.05, -2, x + 0.05, 2), WATER(-0.6, 0.45), blur=0.025)
    return canvas


PICTURES: dict[str, Callable[[], Canvas]] = {
    **{
        f"bay/{paint.__name__}": paint
        for paint in (boat, crate, buoy, leaf, bush, lighthouse, hut, jetty, dam)
    },
    "bay/palm_1": partial(palm, 1, 7),
    "bay/palm_2": partial(palm, 2, 6),
    "bay/rock_1": partial(rock, 1, 1.5),
    "bay/rock_2": partial(rock, 2, 2.0),
    "bay/rock_3": partial(rock, 3, 2.5),
}
