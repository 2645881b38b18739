"""The sandbox's tool icons, 128 pixels square, drawn to stand on an ink panel."""

import math
from collections.abc import Callable
from random import Random

from tidewright.assets.make.bay import crate_face, launch
from tidewright.assets.make.canvas import Canvas, linear, radial
from tidewright.assets.make.effects import molten_rock
from tidewright.assets.make.masonry import battlements, stonework
from tidewright.assets.make.motifs import flame, tuft
from tidewright.assets.make.palette import (
    BLUE,
    BRASS,
    FOAM,
    GRASS,
    IRON,
    SAND,
    STONE,
    WATER,
    WHITE,
    WOOD,
    Material,
)
from tidewright.assets.make.shapes import blade, box, line, outline, oval, polar, polygon, union

DYE = Material("#3b1f63", "#822d92", "#d4479f", "#f98bb8", "#ffe0e6")
THUNDERHEAD = Material("#2f3563", "#4f5a8e", "#8089b8", "#bcc0dd", "#f6f0ea")


def fireball() -> Canvas:
    """A molten rock falling to the lower left."""
    canvas = Canvas(2, 2)
    flame(canvas, -0.6, -0.6, 2.0, -math.pi / 4)
    with canvas.at(-0.3, -0.3, scale=0.76):
        molten_rock(canvas)
    return canvas


def crate() -> Canvas:
    """A crate, tumbling."""
    canvas = Canvas(2, 2)
    with canvas.at(0, 0, 0.16, 1.45):
        crate_face(canvas)
    return canvas


def boat() -> Canvas:
    """The launch, under way."""
    canvas = Canvas(2, 2)
    with canvas.at(0.06, 0.06, math.pi / 4, 0.68):
        for side in (-1, 1):
            canvas.fill(blade((1.35, 0.36 * side), (-0.6, 1.05 * side), 0.17, -0.11 * side), WATER(0.5))
        launch(canvas)
    return canvas


def raise_land() -> Canvas:
    """A hill under an arrow pointing up."""
    canvas, rng = Canvas(2, 2), Random(1)
    hill = outline(
        "M -0.92 -0.74 C -0.5 -0.6 -0.45 0.02 0 0.02 C 0.45 0.02 0.5 -0.6 0.92 -0.74 Q 0 -1.0 -0.92 -0.74 Z"
    )
    canvas.solid(hill, SAND, -0.15, 0.04)
    with canvas.inside(hill):
        cap = union(oval(x, -0.16, 0.19, 0.26) for x in (-0.42, -0.14, 0.14, 0.42))
        canvas.shadow(cap, 0.04)
        canvas.solid(cap, GRASS, 0.1)
    for x in (-0.55, 0.5):
        tuft(canvas, rng, x, -0.7, 0.2)
    arrow = polygon(
        [(0, 0.9), (-0.42, 0.46), (-0.15, 0.46), (-0.15, 0.16), (0.15, 0.16), (0.15, 0.46), (0.42, 0.46)]
    )
    canvas.solid(arrow | arrow.stroked(0.06), BRASS, 0.45, 0.04)
    return canvas


def dig() -> Canvas:
    """A spade over a hole."""
    canvas = Canvas(2, 2)
    canvas.solid(oval(-0.1, -0.62, 0.8, 0.29), SAND, -0.1, 0.04)
    canvas.fill(oval(-0.1, -0.6, 0.58, 0.17), linear((0, -0.45), (0, -0.78), WOOD(-0.9), WOOD(-0.2)))
    with canvas.at(0.08, 0.06, -0.55):
        canvas.solid(box(-0.07, -0.2, 0.07, 0.62), WOOD, 0.3, 0.03)
        canvas.solid(
            outline("M 0 0.58 Q -0.2 0.66 -0.19 0.88 L 0.19 0.88 Q 0.2 0.66 0 0.58 Z").stroked(0.1),
            WOOD,
            0.35,
            0.03,
        )
        spade = outline("M -0.33 -0.1 L 0.33 -0.1 Q 0.38 -0.62 0 -0.84 Q -0.38 -0.62 -0.33 -0.1 Z")
        canvas.solid(spade, IRON, 0.65, 0.04)
        canvas.solid(
            polygon([(-0.09, 0.04), (-0.09, -0.2), (0, -0.52), (0.09, -0.2), (0.09, 0.04)]), IRON, 0.3
        )
    for clod in ((-0.62, -0.12, 0.09), (-0.46, 0.14, 0.06), (0.62, -0.2, 0.07)):
        canvas.solid(oval(*clod), SAND, -0.1)
    return canvas


def dam() -> Canvas:
    """A wall holding back a wave."""
    canvas = Canvas(2, 2)
    surface = "M -0.86 0.22 Q -0.66 0.42 -0.46 0.26 Q -0.24 0.14 0 0.42"
    with canvas.inside(box(-0.9, -0.78, 0.9, 1, 0.16)):
        canvas.fill(
            outline(surface, "L 0 -0.8 L -0.86 -0.8 Z"), linear((0, -0.8), (0, 0.3), WATER(-0.25), WATER(0.5))
        )
    canvas.stroke(outline(surface), FOAM, 0.09)
    wall = polygon([(-0.12, -0.8), (0.88, -0.8), (0.6, 0.4), (-0.12, 0.4)])
    canvas.shadow(wall, 0.08)
    stonework(canvas, Random(2), wall | battlements(-0.18, 0.68, 0.3, 0.78, 2), 0.15, 0.4)
    canvas.solid(box(-0.2, 0.26, 0.72, 0.36, 0.03), STONE, 0.5)
    return canvas


def freeze() -> Canvas:
    """A snowflake."""
    canvas = Canvas(2, 2)
    branches = []
    for arm in range(6):
        angle = math.pi / 2 + arm * math.pi / 3
        branches.append(line((0, 0), polar(0.85, angle)).stroked(0.13))
        fork = polar(0.52, angle)
        branches.append(
            line(polar(0.26, angle - 0.9, fork), fork, polar(0.26, angle + 0.9, fork)).stroked(0.11)
        )
    flake = union(branches) | polygon(polar(0.3, corner * math.pi / 3) for corner in range(6))
    canvas.fill(flake.moved(-0.03, -0.035), BLUE(0))
    canvas.fill(flake, linear((-0.7, -0.7), (0.6, 0.6), BLUE(0.55), BLUE(0.9), FOAM))
    canvas.fill(polygon(polar(0.14, corner * math.pi / 3) for corner in range(6)), BLUE(0.4))
    return canvas


def dye() -> Canvas:
    """A drop of dye over its ripple."""
    canvas = Canvas(2, 2)
    canvas.solid(oval(0, -0.62, 0.86, 0.27), WATER, 0.35, 0.03)
    canvas.solid(oval(0, -0.62, 0.58, 0.16), DYE, 0.1)
    drop = outline(
        "M 0 0.92 C 0.16 0.55 0.48 0.32 0.48 0",
        "C 0.48 -0.6 -0.48 -0.6 -0.48 0 C -0.48 0.32 -0.16 0.55 0 0.92 Z",
    )
    canvas.fill(drop, radial((0.2, 0.2), 0.85, DYE(0.5), DYE(0), DYE(-0.55)))
    canvas.fill(blade((0.16, 0.4), (0.34, -0.06), 0.1, 0.05), WHITE.fade(0.8))
    return canvas


def storm() -> Canvas:
    """A thundercloud with rain."""
    canvas = Canvas(2, 2)
    for x, y in ((-0.55, -0.2), (-0.4, -0.52), (0.6, -0.2), (0.44, -0.56)):
        canvas.stroke(line((x, y), (x - 0.1, y - 0.24)), WATER(0.45), 0.08)
    bolt = [
        (-0.06, 0.1),
        (-0.25, -0.44),
        (-0.02, -0.42),
        (-0.14, -0.93),
        (0.32, -0.26),
        (0.1, -0.28),
        (0.28, 0.1),
    ]
    canvas.solid(polygon(bolt), BRASS, 0.6, 0.03)
    billows = oval(-0.56, 0.24, 0.32) | oval(-0.1, 0.47, 0.42) | oval(0.36, 0.4, 0.3) | oval(0.62, 0.19, 0.27)
    canvas.solid(billows | box(-0.56, -0.08, 0.62, 0.3), THUNDERHEAD, 0.15, 0.05)
    return canvas


PICTURES: dict[str, Callable[[], Canvas]] = {
    "ui/tool_raise": raise_land,
    **{f"ui/tool_{paint.__name__}": paint for paint in (fireball, crate, boat, dig, dam, freeze, dye, storm)},
}
