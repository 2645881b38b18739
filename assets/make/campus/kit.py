"""What the campus's pictures share: their sheet, materials, and the parts of a building."""

from collections.abc import Callable
from functools import wraps
from random import Random

from tidewright.assets.make.canvas import Canvas, linear
from tidewright.assets.make.palette import BLUE, CLOTH, GOLD, RED, SHADOW, SUNLIGHT, Material
from tidewright.assets.make.shapes import Shape, between, box, line, oval, polygon, spread

PIXELS_A_METRE, FOOT = 40, 8
SLANT, RISE = 0.45, 0.6
"""How far right and up a building's back is drawn, for each pixel of its depth."""

BRICK = Material("#44264a", "#86404c", "#c0664f", "#e2966a", "#fbcf9c")
BUFF = Material("#584566", "#a07c72", "#d9ac7c", "#f0d09a", "#fff0c8")
CONCRETE = Material("#4b4a78", "#8d8aa8", "#cdc6c4", "#eee4d0", "#fffaea")
SLATE = Material("#25284f", "#414a75", "#66739a", "#9aa7bd", "#e0e2dd")
TILE = Material("#4a2444", "#8f3f45", "#cc6644", "#ee9858", "#ffd296")
SILVER = Material("#454b7c", "#7f8db3", "#bfcbdc", "#eaf0ee", "#ffffff")
GLASS = Material("#1c2c54", "#27557f", "#4b93b4", "#9cd9de", "#f0fcf6")
YEW = Material("#15263f", "#1d4a4c", "#327553", "#6ba55a", "#cbd77c")
AMBER = Material("#5b3438", "#b0722c", "#f2b32e", "#ffd964", "#fff6c4")
PLUM = Material("#34205c", "#6d329a", "#a851cc", "#d58be6", "#fbd9f6")
SOOT = Material("#0c0c14", "#191922", "#2c2c38", "#50505e", "#9c9caa")
TEAMS = (RED, BLUE, AMBER, PLUM, SOOT)
"""The last is the Mice again, for players to whom plum is blue."""

Painter = Callable[[Canvas, Random], None]


def sheet(width: int, height: int, foot: float = FOOT) -> Callable[[Painter], Callable[[], Canvas]]:
    """Makes a painter into a picture. Its origin is in the middle, `foot` pixels above the lower edge."""

    def decorate(paint: Painter) -> Callable[[], Canvas]:
        @wraps(paint)
        def picture() -> Canvas:
            canvas = Canvas(width / PIXELS_A_METRE, height / PIXELS_A_METRE, 2 * PIXELS_A_METRE, corner=True)
            within = box(1.1 - width / 2, 1.1 - foot, width / 2 - 1.1, height - foot - 1.1)
            origin = width / 2 / PIXELS_A_METRE, foot / PIXELS_A_METRE
            with canvas.at(*origin, scale=1 / PIXELS_A_METRE), canvas.inside(within):
                paint(canvas, Random(width * height))
            return canvas

        return picture

    return decorate


def shade(canvas: Canvas, x: float, y: float, radius: float, tall: float = 3.5) -> None:
    """The shadow of something round, on the grass."""
    canvas.fill(oval(x - 1.5, y, radius, tall), SHADOW.fade(0.4), blur=1.3)


def window(canvas: Canvas, rng: Random, shape: Shape, frame: Material = CLOTH) -> None:
    """Glass that mirrors the sky, or now and then is lit from within."""
    left, bottom, right, top = shape.bounds
    tones = (GOLD, SUNLIGHT) if rng.random() < 0.22 else (GLASS(-0.7), GLASS(rng.uniform(-0.1, 0.5)))
    canvas.stroke(shape, frame(0.4), 1.1)
    canvas.fill(shape, linear((left, bottom), (right, top), *tones))
    canvas.rim(shape, 0.7, SHADOW.fade(0.35))


def windows(
    canvas: Canvas, rng: Random, left: float, right: float, y: float, count: int, tall: float
) -> None:
    pitch = (right - left) / count
    for bay in range(count):
        x = left + (bay + 0.5) * pitch
        window(canvas, rng, box(x - pitch * 0.29, y, x + pitch * 0.29, y + tall, 0.3))


def block(
    canvas: Canvas, rng: Random, x: float, y: float, size: tuple[float, float, float], wall: Material
) -> None:
    """Coursed walls, `size` wide, high and deep, from the front's lower left corner. The roof is flat."""
    width, height, depth = size
    right, top, dx, dy = x + width, y + height, depth * SLANT, depth * RISE
    cast = polygon([(x - 4, y - 3), (right, y - 2.5), (right + dx, y + dy), (x - 4, y + dy)])
    canvas.fill(cast, SHADOW.fade(0.42), blur=1.4)
    side = polygon([(right - 0.3, y), (right + dx, y + dy), (right + dx, top + dy), (right - 0.3, top)])
    canvas.fill(side, linear((right, y), (right + dx, top + dy), wall(0.25), wall(0.7)))
    front = box(x, y, right, top)
    canvas.fill(front, linear((x, y), (right, top + height), wall(-0.35), wall(0.1), wall(0.3)))
    with canvas.inside(front):
        for _ in range(int(width * height / 12)):
            at, course = rng.uniform(x, right), y + 1.6 * rng.randrange(int(height / 1.6) + 1)
            canvas.fill(box(at, course, at + 3, course + 1.2), wall(rng.uniform(-0.7, 0.7), 0.3))
    roof = polygon([(x, top), (right, top), (right + dx, top + dy), (x + dx, top + dy)])
    canvas.fill(roof, linear((x, top), (right + dx, top + dy), SLATE(0.05), SLATE(0.6)))
    canvas.stroke(roof, wall(0.75), 1.2)


def storeys(
    canvas: Canvas, rng: Random, x: float, y: float, size: tuple[float, float, float], wall: Material
) -> None:
    """A block with a row of windows to each floor."""
    block(canvas, rng, x, y, size, wall)
    width, height, _ = size
    floors = max(1, round(height / 10))
    for floor in range(floors):
        windows(canvas, rng, x + 1, x + width - 1, y + 3 + floor * height / floors, round(width / 8), 4.6)


def pitched(
    canvas: Canvas,
    rng: Random,
    x: float,
    y: float,
    size: tuple[float, float, float],
    roof: Material,
    wall: Material,
) -> None:
    """A tiled roof whose eaves begin at (x, y); `size` is its width, its height and the building's depth."""
    width, height, depth = size
    dx, dy, right = depth * SLANT, depth * RISE, x + width
    ridge = (x + dx / 2 - 1, y + dy / 2 + height), (right + dx / 2 + 0.5, y + dy / 2 + height)
    canvas.fill(polygon([(right, y - 0.6), (right + dx + 0.4, y + dy), ridge[1]]), wall(0.6))
    eaves = (x - 1.5, y - 1), (right + 1, y - 1)
    slope = polygon([*eaves, ridge[1], ridge[0]])
    canvas.fill(box(x, y - 3, right, y), SHADOW.fade(0.35), blur=0.6)
    canvas.fill(slope, linear(eaves[0], ridge[1], roof(-0.3), roof(0.45)))
    with canvas.inside(slope):
        for up in spread(0, 1, int(height / 2) + 2)[:-1]:
            start, end = between(eaves[0], ridge[0], up), between(eaves[1], ridge[1], up)
            for across in spread(0, 1, int(width / 3) + 1):
                at = between(start, end, across)
                canvas.fill(
                    box(at[0], at[1], at[0] + 2.6, at[1] + 2.2, 0.5), roof(rng.uniform(-0.5, 0.7), 0.35)
                )
            canvas.stroke(line(start, end), roof(-0.7, 0.4), 0.5)
    canvas.stroke(line(ridge[0], ridge[1], (right + dx + 0.8, y + dy)), roof(0.8), 1.1)


def chimney(canvas: Canvas, x: float, y: float, height: float, wall: Material = BRICK) -> None:
    canvas.solid(box(x - 1.8, y, x + 1.8, y + height), wall, 0.1, 0.9)
    canvas.solid(box(x - 2.4, y + height - 1, x + 2.4, y + height + 0.8), wall, 0.6, 0.4)


def pyramid(canvas: Canvas, x: float, y: float, radius: float, height: float, paint: Material) -> None:
    near, apex = (x + radius * 0.45, y), (x, y + height)
    canvas.fill(
        polygon([(x - radius, y), near, apex]), linear((x - radius, y), apex, paint(-0.35), paint(0.25))
    )
    canvas.fill(polygon([near, (x + radius, y + radius * 0.5), apex]), paint(0.75))
