"""The four captains, each in a brass porthole."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from tidewright.assets.make.canvas import Canvas, linear
from tidewright.assets.make.palette import (
    BLUE,
    BRASS,
    CLOTH,
    CORAL,
    FIRE,
    GRASS,
    INK,
    IRON,
    RED,
    SAND,
    SHADOW,
    WATER,
    WEED,
    WHITE,
    WOOD,
    Color,
    Material,
)
from tidewright.assets.make.seawatch.vessels import SKINS
from tidewright.assets.make.shapes import blade, box, line, outline, oval, polar, polygon, spread, union

HAIR = Material("#17162e", "#251c38", "#3d2a3e", "#66434a", "#a87560")
SHOULDERS = "M -0.8 -1 Q -0.76 -0.5 -0.2 -0.42 L 0.2 -0.42 Q 0.76 -0.5 0.8 -1 Z"
FACE = (
    "M -0.32 0.2 C -0.34 0.62 0.34 0.62 0.32 0.2 C 0.34 -0.12 0.2 -0.32 0 -0.33 "
    "C -0.2 -0.32 -0.34 -0.12 -0.32 0.2 Z"
)


def _bust(canvas: Canvas, skin: Material, coat: Material, light: float = 0.0) -> None:
    canvas.solid(outline(SHOULDERS), coat, light, 0.03)
    canvas.fill(box(-0.13, -0.56, 0.13, -0.1, 0.12), linear((0, -0.25), (0, -0.55), skin(-0.6), skin(0)))


def _face(canvas: Canvas, skin: Material, brows: Color) -> None:
    for side in (-1, 1):
        canvas.fill(oval(side * 0.33, 0.06, 0.06, 0.085), skin(side * 0.25 - 0.1))
    canvas.solid(outline(FACE), skin, 0.2, 0.025)
    for side in (-1, 1):
        x = 0.015 + side * 0.135
        canvas.fill(oval(x + side * 0.05, -0.05, 0.07, 0.05), CORAL(0, 0.3), blur=0.025)
        canvas.fill(oval(x, 0.1, 0.058, 0.04), CLOTH(0.8))
        canvas.fill(oval(x + 0.008, 0.1, 0.034, 0.039), HAIR(-0.5))
        canvas.fill(oval(x + 0.02, 0.114, 0.011), WHITE)
        canvas.stroke(outline(f"M {x - 0.062} 0.108 Q {x} 0.168 {x + 0.062} 0.108"), HAIR(-0.3), 0.018)
        canvas.fill(blade((x - side * 0.07, 0.21), (x + side * 0.085, 0.195), 0.03, side * 0.02), brows)
    canvas.stroke(outline("M -0.005 0.07 Q -0.06 -0.06 0.04 -0.06"), skin(-0.45), 0.022)
    canvas.fill(blade((-0.085, -0.16), (0.11, -0.155), 0.03, -0.02), RED(-0.55, 0.85))


def _humanitarian(canvas: Canvas) -> None:
    curls = (oval(*polar(0.4, angle, (0, 0.24)), 0.19) for angle in spread(-0.7, math.pi + 0.7, 10))
    canvas.solid(union(curls) | oval(0, 0.2, 0.4), HAIR, 0.1, 0.035)
    _bust(canvas, SKINS[3], BLUE, -0.3)
    for side in (-1, 1):
        vest = box(side * 0.31 - 0.22, -1.1, side * 0.31 + 0.22, -0.36, 0.16)
        canvas.solid(vest, FIRE, side * 0.12, 0.03)
        canvas.fill(vest & box(-1, -0.64, 1, -0.55), CLOTH(0.6))
    _face(canvas, SKINS[3], HAIR(-0.2))
    canvas.solid(outline("M -0.36 0.24 Q 0 0.48 0.36 0.24 L 0.33 0.42 Q 0 0.66 -0.33 0.42 Z"), BRASS, 0.35)
    canvas.stroke(oval(0.35, -0.08, 0.055), BRASS(0.6), 0.018)


def _seawolfe(canvas: Canvas) -> None:
    _bust(canvas, SKINS[2], BLUE, -0.6)
    canvas.solid(box(-0.3, -0.66, 0.3, -0.3, 0.1), CLOTH, -0.2)
    _face(canvas, SKINS[2], CLOTH(1))
    tufts = (oval(*polar(0.3, angle, (0, -0.14)), 0.125) for angle in spread(math.pi, math.tau, 8))
    beard = (union(tufts) | oval(0, -0.26, 0.28, 0.2)) - oval(0, 0.02, 0.26, 0.13)
    canvas.solid(beard, CLOTH, 0.3, 0.03)
    canvas.fill(oval(0.02, -0.18, 0.08, 0.035), RED(-0.7))
    canvas.stroke(outline("M 0.06 -0.19 Q 0.3 -0.36 0.48 -0.32"), WOOD(-0.6), 0.04)
    canvas.solid(box(0.42, -0.36, 0.57, -0.15, 0.05), WOOD, 0)
    for side in (-1, 1):
        canvas.solid(blade((0.015, -0.08), (side * 0.25, -0.18), 0.09, side * 0.02), CLOTH, 0.6)
    canvas.solid(oval(0.015, -0.02, 0.06, 0.055), SKINS[2], -0.05)
    canvas.solid(outline("M -0.35 0.36 L -0.5 0.58 Q 0 0.84 0.5 0.58 L 0.35 0.36 Z"), CLOTH, 0.45)
    canvas.solid(box(-0.36, 0.3, 0.36, 0.45, 0.03), BLUE, -0.65)
    canvas.solid(outline("M -0.38 0.33 L 0.38 0.33 Q 0 0.16 -0.38 0.33 Z"), IRON, -0.4)
    canvas.solid(oval(0, 0.48, 0.075), BRASS, 0.5)


def _globetrotter(canvas: Canvas) -> None:
    canvas.solid(oval(0, 0.1, 0.4, 0.34), WOOD, -0.4)
    _bust(canvas, SKINS[1], GRASS, -0.1)
    canvas.stroke(line((0.44, -0.48), (-0.1, -1)), WOOD(-0.3), 0.1)
    canvas.solid(
        outline("M -0.25 -0.34 Q 0 -0.46 0.25 -0.34 Q 0.2 -0.6 -0.04 -0.78 Q -0.24 -0.56 -0.25 -0.34 Z"), RED
    )
    _face(canvas, SKINS[1], WOOD(-0.6))
    canvas.fill(blade((-0.04, -0.27), (0.06, -0.27), 0.06), WOOD(-0.5, 0.8))
    with canvas.at(0, 0.36, 0.1):
        canvas.fill(oval(0, -0.08, 0.31, 0.07), SHADOW.fade(0.3), blur=0.02)
        canvas.solid(oval(0, 0.02, 0.72, 0.12), SAND, -0.05, 0.03)
        canvas.solid(
            outline("M -0.33 0.04 L -0.26 0.38 Q -0.1 0.44 0 0.37 Q 0.1 0.44 0.26 0.38 L 0.33 0.04 Z"), SAND
        )
        canvas.solid(box(-0.325, 0.03, 0.325, 0.14, 0.02), WOOD, -0.3)
        canvas.solid(blade((0.26, 0.1), (0.56, 0.46), 0.1, 0.03), WATER, 0.3)


def _doctor(canvas: Canvas) -> None:
    canvas.solid(oval(0.03, 0.66, 0.2, 0.17), HAIR, 0.1)
    canvas.solid(oval(0, 0.26, 0.38, 0.37), HAIR, 0)
    canvas.solid(outline(SHOULDERS), CLOTH, 0.5, 0.03)
    canvas.solid(polygon([(-0.25, -0.42), (0.25, -0.42), (0, -1.05)]), WEED, 0.2)
    canvas.fill(box(-0.12, -0.56, 0.12, -0.1, 0.12), SKINS[0](-0.1))
    canvas.stroke(
        outline("M -0.2 -0.42 Q -0.42 -0.56 -0.3 -0.8 M 0.2 -0.42 Q 0.42 -0.5 0.34 -0.68"), IRON(0), 0.04
    )
    canvas.solid(oval(0.33, -0.7, 0.075), IRON, 0.8)
    _face(canvas, Material("#3d2540", "#63393b", "#915a3e", "#b97a4e", "#e3a96e"), HAIR(-0.8))
    canvas.solid(
        outline(
            "M -0.35 0.16 Q -0.4 0.6 0 0.6 Q 0.4 0.6 0.35 0.16 Q 0.26 0.36 0.04 0.44 Q -0.2 0.38 -0.35 0.16"
        ),
        HAIR,
    )
    for x in (-0.125, 0.155):
        canvas.stroke(oval(x, 0.1, 0.11, 0.1), BRASS(0.7), 0.022)
    canvas.stroke(line((-0.015, 0.12), (0.045, 0.12)), BRASS(0.7), 0.022)


def _porthole(paint: Callable[[Canvas], None], sky: Material) -> Canvas:
    canvas, glass = Canvas(2, 2, 96), oval(0, 0, 0.88)
    with canvas.inside(glass):
        canvas.fill(glass, linear((-0.2, 0.9), (0.2, -0.3), sky(0.1), sky(0.55), BRASS(0.9)))
        canvas.fill(box(-1, -1, 1, -0.22), linear((0, -0.22), (0, -0.7), WATER(0.35), WATER(-0.3)))
        with canvas.at(0, -0.02, scale=1.04):
            paint(canvas)
        canvas.rim(glass, 0.05, INK.fade(0.3))
    canvas.solid(glass.stroked(0.12), BRASS, 0.3, 0.025)
    for rivet in range(8):
        canvas.fill(oval(*polar(0.88, (rivet + 0.5) * math.tau / 8), 0.025), BRASS(-0.5))
    return canvas


PICTURES: dict[str, Callable[[], Canvas]] = {
    f"seawatch/captain{paint.__name__}": partial(_porthole, paint, sky)
    for paint, sky in ((_humanitarian, WATER), (_seawolfe, BLUE), (_globetrotter, CORAL), (_doctor, WEED))
}
