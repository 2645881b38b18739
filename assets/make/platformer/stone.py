"""The cistern's tiles, and the vaults behind them. A tile is 1 m square."""

from itertools import pairwise
from random import Random

from tidewright.assets.make.canvas import Canvas, linear
from tidewright.assets.make.masonry import voussoirs
from tidewright.assets.make.motifs import board, tuft
from tidewright.assets.make.palette import BRASS, CORAL, IRON, SHADOW, STONE, WATER, WEED, WOOD, Material
from tidewright.assets.make.shapes import arch, blade, box, line, oval, polygon, spread, union

BRICK = Material("#1c2340", "#333c5a", "#565e76", "#85858f", "#bfb3a4")
HAZE = Material("#10203c", "#1a3c5c", "#2f6a84", "#5aa3ac", "#b4e4d8")
TOP, RIGHT, BOTTOM, LEFT = 1, 2, 4, 8
TILE = box(0, 0, 1, 1)


def _courses(canvas: Canvas, rng: Random, paint: Material, light: float, rows: int) -> None:
    """Stones that cross a tile's edge are alike in every tile, so that any two tiles meet."""
    canvas.fill(box(-1, -1, 2, 2), paint(light - 0.45))
    for row in range(rows):
        low, high = row / rows + 0.018, (row + 1) / rows - 0.018
        middle = rng.uniform(0.35, 0.65)
        joints = (-0.4, middle, 1.4) if row % 2 else rng.choice(((0, 1), (0, 1), (0, middle, 1)))
        for left, right in pairwise(joints):
            tone = light + (0 if row % 2 else rng.gauss(0, 0.09))
            stone = box(left + 0.018, low, right - 0.018, high, 0.07)
            canvas.fill(stone, linear((0, low), (0, high), paint(tone - 0.12), paint(tone + 0.08)))
            canvas.rim(stone, 0.03, paint(tone + 0.4, 0.7))
    for _ in range(5):
        x, y = rng.uniform(0.12, 0.88), rng.uniform(0.1, 0.9)
        canvas.fill(oval(x, y, rng.uniform(0.02, 0.07), 0.018), paint(light + rng.choice((-0.5, 0.4)), 0.35))


def _block(canvas: Canvas, rng: Random, bare: int) -> None:
    """`bare` has a bit for each side that meets the air."""
    _courses(canvas, rng, STONE, -0.12 if bare else -0.3, 2)
    if bare & BOTTOM:
        canvas.fill(TILE, linear((0, 0), (0, 0.3), SHADOW.fade(0.55), SHADOW.fade(0)))
    for side, left in ((LEFT, 0.0), (RIGHT, 0.62)):
        if bare & side:
            for y, more in ((0, 0.14), (0.5, 0)):
                quoin = box(
                    left - more * (side == RIGHT),
                    y + 0.01,
                    left + 0.38 + more * (side == LEFT),
                    y + 0.49,
                    0.05,
                )
                canvas.stroke(quoin, STONE(-0.6), 0.04)
                canvas.solid(quoin, STONE, 0.12 + rng.gauss(0, 0.05), 0.035)
    if bare & TOP:
        canvas.fill(TILE, linear((0, 0.72), (0, 0.5), SHADOW.fade(0.5), SHADOW.fade(0)))
        coping = box(0.008, 0.72, 0.992, 1, 0.045)
        canvas.fill(coping, linear((0, 0.72), (0, 1), STONE(0.1), STONE(0.55 + rng.gauss(0, 0.06))))
        canvas.rim(coping, 0.04, STONE(1))
        x = rng.uniform(0.35, 0.65)
        moss = union(oval(x + dx, 1, 0.08, rng.uniform(0.07, 0.24)) for dx in spread(-0.24, 0.24, 5))
        if rng.random() < 0.6:
            canvas.fill(moss, linear((0, 0.78), (0, 1), WEED(-0.1), WEED(0.75)))


def _ledge(canvas: Canvas, rng: Random, end: int) -> None:
    if end:
        board(canvas, rng, (0.5 - 0.3 * end, 0.85), (0.5 + 0.3 * end, 0.3), 0.13, -0.2)
        canvas.solid(box(0.38 + 0.3 * end, 0.16, 0.62 + 0.3 * end, 0.44, 0.05), IRON, 0.2)
    board(canvas, rng, (0, 0.87), (1, 0.87), 0.26, 0.4)


def _spikes(canvas: Canvas) -> None:
    for x, tall in zip(spread(0.13, 0.87, 4), (0.62, 0.8, 0.58, 0.74), strict=True):
        canvas.fill(
            polygon([(x - 0.12, 0), (x + 0.12, 0), (x, tall)]),
            linear((0, 0), (0, tall), IRON(0), IRON(0.7), CORAL(0)),
        )
        canvas.fill(polygon([(x + 0.02, 0), (x + 0.12, 0), (x, tall)]), IRON(1, 0.65))
    canvas.solid(box(0, 0, 1, 0.1), IRON, 0.1)


def _ivy(canvas: Canvas, rng: Random, length: float) -> None:
    for x in spread(0.2, 0.8, 4):
        end = 1 - length * rng.uniform(0.55, 1)
        canvas.stroke(line((x, 1), (x, end + 0.1)), WEED(-0.3), 0.025)
        for y in spread(1, end + 0.14, 8):
            canvas.fill(
                blade((x, y), (x + rng.uniform(-0.16, 0.16), y - 0.15), 0.09), WEED(rng.uniform(-0.1, 0.7))
            )


def _toadstools(canvas: Canvas) -> None:
    for x, tall, wide in ((0.3, 0.25, 0.13), (0.72, 0.17, 0.1), (0.52, 0.42, 0.19)):
        canvas.solid(box(x - 0.035, 0, x + 0.035, tall, 0.03), STONE, 0.6)
        canvas.solid(oval(x, tall, wide) & box(0, tall - 0.03, 1, 1), WATER, 0.6)


def _urn(canvas: Canvas) -> None:
    canvas.stroke(oval(0.5, 0.62, 0.28, 0.15), WOOD(0), 0.05)
    canvas.solid(oval(0.5, 0.36, 0.28, 0.38) | box(0.38, 0.5, 0.62, 0.86), WOOD, 0.3, 0.04)
    canvas.solid(box(0.32, 0.82, 0.68, 0.92, 0.04), WOOD, 0.5)
    canvas.fill(box(0.23, 0.4, 0.77, 0.48), WATER(0.1))


def _pipe(canvas: Canvas, collar: bool) -> None:
    canvas.fill(box(0.2, -1, 0.8, 2), linear((0.2, 0), (0.8, 0), *map(BRASS, (-0.8, -0.4, 0.0, 0.35, -0.3))))
    if collar:
        canvas.solid(box(0.12, 0.38, 0.88, 0.62, 0.05), BRASS, 0.0)


def _prop(canvas: Canvas, rng: Random, number: int) -> None:
    match number:
        case 0 | 1 | 2:
            _ledge(canvas, rng, number - 1)
        case 3:
            _spikes(canvas)
        case 4 | 5:
            _ivy(canvas, rng, (0.55, 0.98)[number - 4])
        case 6 | 7:
            for x in (0.3, 0.5, 0.7):
                tuft(canvas, rng, x, 0, rng.uniform(0.25, 0.5), WEED)
        case 8:
            _toadstools(canvas)
        case 9:
            _urn(canvas)
        case 10 | 11:
            _pipe(canvas, collar=number == 11)
        case _:
            for x in (0.3, 0.5, 0.7):
                tip = x + rng.uniform(-0.15, 0.15), rng.uniform(0.5, 0.98)
                canvas.fill(blade((x, -0.1), tip, 0.12, rng.uniform(-0.06, 0.06)), WEED(rng.uniform(0, 0.6)))


def stone() -> Canvas:
    """Eight across: two sets of the 16 blocks, numbered by their bare sides, and then 16 props."""
    canvas, rng = Canvas(8, 6, corner=True), Random(4)
    for number in range(48):
        with canvas.at(number % 8, 5 - number // 8), canvas.inside(TILE):
            if number < 32:
                _block(canvas, rng, number % 16)
            else:
                _prop(canvas, rng, number - 32)
    return canvas


def wall() -> Canvas:
    """The back wall, eight tiles across: an arch of four by seven, a pilaster, and plain brick."""
    canvas, rng = Canvas(8, 7, corner=True), Random(6)
    opening = arch(2, 0.5, 3, 5.8)
    with canvas.outside(opening):
        for number in range(56):
            with canvas.at(number % 8, number // 8), canvas.inside(TILE):
                _courses(canvas, rng, BRICK, 0.1, 4)
        with canvas.inside(box(0, 0, 4, 7)), canvas.layer():
            voussoirs(canvas, rng, 2, 0.5, 3, 5.8)
            canvas.solid(box(0.04, 0.2, 3.96, 0.52, 0.05), STONE, 0.3)
            canvas.wash(BRICK(0, 0.6))
    canvas.fill(box(4.1, 0, 4.9, 7), linear((4.1, 0), (4.9, 0), *map(BRICK, (-0.5, 0, 0.35, 0.6, 0.1))))
    for x in (4.3, 4.5, 4.7):
        canvas.fill(box(x - 0.02, 0, x + 0.02, 7), BRICK(-0.5, 0.4))
    for y, half in ((0, 0.49), (0.22, 0.44), (6.78, 0.49), (6.56, 0.44)):
        canvas.solid(box(4.5 - half, y, 4.5 + half, y + 0.22, 0.06), BRICK, 0.4)
    return canvas


def vaults() -> Canvas:
    """Rows of columns that fade into mist. It repeats every 12 m."""
    canvas = Canvas(12, 18, corner=True)
    whole = box(-1, -1, 13, 19)
    canvas.fill(whole, linear((0, 0), (0, 18), HAZE(0.5), HAZE(1), HAZE(0.6), HAZE(0.1)))
    for bay, foot, head, light in ((1.5, 6.5, 11, 0.5), (2.4, 5.5, 12.5, 0.15), (4.0, 3.5, 14.5, -0.25)):
        middles = [bay * (step - 0.5) for step in range(round(12 / bay) + 2)]
        row = whole - union(arch(x, foot, bay * 0.8, head - foot) for x in middles)
        for x in middles:
            spring = head - bay * 0.45
            row |= box(x + bay * 0.35, spring - bay * 0.08, x + bay * 0.65, spring, 0.05)
        canvas.fill(row, linear((0, 2), (0, 17), HAZE(light + 0.3), HAZE(light), HAZE(light - 0.3)))
        canvas.rim(row, bay * 0.025, HAZE(light + 0.5, 0.7))
    return canvas
