"""The shell's pictures: devices, a bot's cog, a pointer, brasswork and the curtain."""

import itertools
import math
from collections.abc import Callable

from tidewright.assets.make.canvas import Canvas, linear, radial
from tidewright.assets.make.palette import BRASS, CLOTH, FOAM, INK, IRON, RED, WATER, WOOD
from tidewright.assets.make.shapes import Shape, blade, box, line, outline, oval, polar, polygon, union


def pad() -> Canvas:
    """A gamepad."""
    canvas = Canvas(3, 2, 32)
    body = outline(
        "M -0.8 0.72 L 0.8 0.72 C 1.3 0.72 1.5 -0.6 1.24 -0.78 C 0.96 -0.94 0.76 -0.36 0.5 -0.34 "
        "L -0.5 -0.34 C -0.76 -0.36 -0.96 -0.94 -1.24 -0.78 C -1.5 -0.6 -1.3 0.72 -0.8 0.72 Z"
    )
    canvas.solid(body, CLOTH, 0.45, 0.07)
    canvas.fill(box(-0.98, 0.1, -0.38, 0.3, 0.04) | box(-0.78, -0.1, -0.58, 0.5, 0.04), IRON(-0.4))
    for quarter, material in enumerate((RED, BRASS, WATER, IRON)):
        canvas.fill(oval(*polar(0.23, quarter * math.pi / 2, (0.68, 0.2)), 0.115), material(0))
    return canvas


def keys() -> Canvas:
    """Four keys in an inverted T."""
    canvas = Canvas(3, 2, 32)
    for x, y in ((-0.92, -0.44), (0, -0.44), (0.92, -0.44), (0, 0.47)):
        canvas.fill(box(x - 0.41, y - 0.43, x + 0.41, y + 0.4, 0.16), CLOTH(-0.55))
        canvas.solid(box(x - 0.41, y - 0.28, x + 0.41, y + 0.41, 0.16), CLOTH, 0.55, 0.05)
    return canvas


def _spokes(count: int, reach: float, width: float) -> Shape:
    return union(line((0, 0), polar(reach, math.tau * n / count)).stroked(width) for n in range(count))


def cog() -> Canvas:
    """A bot has one for each level."""
    canvas = Canvas(2, 2, 32)
    canvas.solid((oval(0, 0, 0.64) | _spokes(8, 0.72, 0.3)) - oval(0, 0, 0.26), IRON, 0.65, 0.08)
    return canvas


def pointer() -> Canvas:
    """An arrow that points down."""
    canvas = Canvas(2, 2, 48)
    arrow = polygon(
        [(0, -0.74), (0.7, 0.1), (0.28, 0.1), (0.28, 0.74), (-0.28, 0.74), (-0.28, 0.1), (-0.7, 0.1)]
    )
    canvas.stroke(arrow, INK, 0.26)
    canvas.solid(arrow | arrow.stroked(0.08), BRASS, 0.55, 0.07)
    return canvas


def _wheel(canvas: Canvas) -> None:
    handles = union(blade(polar(0.58, n * math.pi / 4), polar(0.93, n * math.pi / 4), 0.17) for n in range(8))
    canvas.solid(_spokes(8, 0.84, 0.1) | handles, WOOD, 0.55, 0.03)
    canvas.solid(oval(0, 0, 0.64) - oval(0, 0, 0.45), BRASS, 0.4, 0.04)
    canvas.solid(oval(0, 0, 0.2), BRASS, 0.5, 0.04)
    canvas.fill(oval(0, 0, 0.07), BRASS(-0.5))


def flourish() -> Canvas:
    """A ship's wheel, for headings."""
    canvas = Canvas(2, 2, 56)
    _wheel(canvas)
    return canvas


def crest() -> Canvas:
    """A wheel between curling waves, to sit on the top edge of a panel, 0.25 below its middle."""
    canvas = Canvas(10, 3, 50)

    def waves() -> None:
        for x, scale in ((3.7, 0.55), (2.65, 0.8), (1.35, 1.05)):
            with canvas.at(x, -0.27, scale=scale):
                lip = "M 1.7 0 C 0.9 0.1 0.8 0.95 0.15 0.95 C -0.25 0.95 -0.42 0.62 -0.26 0.44"
                wave = outline(f"{lip} C -0.14 0.66 0.24 0.56 0.16 0.26 Q 0.06 0 -0.4 0 Z")
                canvas.fill(wave, linear((0, 0), (0, 0.9), WATER(-0.1), WATER(0.55)))
                canvas.stroke(outline(lip), linear((1.4, 0), (0.3, 0), FOAM.fade(0), FOAM), 0.13)

    waves()
    with canvas.mirrored(0):
        waves()
    canvas.fill(oval(0, -0.05, 0.85), INK)
    with canvas.at(0, -0.05, scale=1.4):
        _wheel(canvas)
    return canvas


def curtain() -> Canvas:
    """Velvet under a fringed pelmet. It fills the screen between two players' turns."""
    canvas = Canvas(32, 18, 25)
    edges = [fold * 16 / 9 + 0.42 * math.sin(fold * 2.3) for fold in range(-10, 11)]
    for left, right in itertools.pairwise(edges):
        shades = (RED(light) for light in (-0.95, -0.7, -0.45, -0.22, -0.4, -0.85))
        canvas.fill(box(left - 0.1, -10, right, 10), linear((left, 0), (right, 0), *shades))
    canvas.wash(radial((0, 0), 20, INK.fade(0), INK.fade(0.1), INK.fade(0.7)))
    swags = [oval(x, 9.2, 3.7, 3.0) for x in (-12.8, 12.8, -6.4, 6.4, 0)]
    canvas.shadow(union(swags), 0.6, 0.7)
    for swag in swags:
        left, _, right, _ = swag.bounds
        middle = (left + right) / 2
        for step in range(61):
            x, y = polar(1, math.pi * (1 + step / 60))
            canvas.stroke(
                line((middle + 3.7 * x, 9.2 + 3 * y), (middle + 3.7 * x, 8.7 + 3 * y)), BRASS(0.1), 0.07
            )
    for swag in swags:
        middle = (swag.bounds[0] + swag.bounds[2]) / 2
        for depth in (3.0, 2.2, 1.4, 0.7):
            fold = linear((0, 9.2 - depth), (0, 10.6 - depth), RED(-0.2), RED(-0.55), RED(-0.9))
            canvas.fill(oval(middle, 9.2, 2.8 + 0.3 * depth, depth), fold)
        canvas.stroke(swag, BRASS(0.35), 0.16)
    return canvas


PICTURES: dict[str, Callable[[], Canvas]] = {
    f"shell/{paint.__name__}": paint for paint in (pad, keys, cog, pointer, flourish, crest, curtain)
}
