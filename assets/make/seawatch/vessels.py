"""The four ships, the tug, a boat in distress and a storm. Each floats on its origin's level, less 0.45."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from random import Random

from tidewright.assets.make.canvas import Canvas, linear
from tidewright.assets.make.palette import (
    BLUE,
    CLOTH,
    FIRE,
    FOAM,
    INK,
    IRON,
    RED,
    SHADOW,
    WATER,
    WEED,
    WOOD,
    Material,
)
from tidewright.assets.make.shapes import Shape, box, line, outline, oval, polygon, spread, union

YELLOW = Material("#6b3f45", "#c9822f", "#f7bf3c", "#ffdd6b", "#fff7cf")
SKINS = (
    Material("#2c1f3a", "#4f2f38", "#7a4a38", "#a66b47", "#d99c66"),
    Material("#5a3550", "#a5625a", "#d9966e", "#f2bc8c", "#ffe2b8"),
    Material("#6f4666", "#c27f7c", "#f0b596", "#fbd2ae", "#fff0d4"),
    Material("#452944", "#7d4a45", "#b3744e", "#d99c66", "#f7cf98"),
)
STORM = Material("#1f2247", "#393c69", "#5d5f8c", "#9590b3", "#e0d3d6")


def _hull(canvas: Canvas, shape: Shape, paint: Material, stripe: str) -> None:
    canvas.fill(shape, linear((0, 0), (0.1, 0.5), paint(-0.5), paint(0), paint(0.3)))
    with canvas.inside(shape):
        canvas.stroke(outline(stripe), CLOTH(0.8), 0.05)
        canvas.fill(box(-2, -1, 2, 0.05), SHADOW.fade(0.45))
    canvas.rim(shape, 0.03, paint(0.9))


def _windows(canvas: Canvas, lefts: Iterable[float], bottom: float, width: float = 0.1) -> None:
    for x in lefts:
        pane = box(x, bottom, x + width, bottom + 0.11, 0.02)
        canvas.fill(pane, linear((0, bottom), (0, bottom + 0.11), WATER(0), INK))


def _lifebuoy(canvas: Canvas, x: float, y: float) -> None:
    radius = 0.075
    ring = oval(x, y, radius).stroked(radius * 0.7)
    canvas.fill(ring, FIRE(0))
    canvas.fill(
        ring & (box(x - radius / 3, -2, x + radius / 3, 2) | box(-2, y - radius / 3, 2, y + radius / 3)), FOAM
    )


def _trawler(canvas: Canvas) -> None:
    canvas.stroke(line((-0.8, 0.34), (0.14, 1.26), (0.88, 0.56)), CLOTH(0.2, 0.8), 0.014)
    canvas.stroke(line((0.14, 0.8), (0.14, 1.3)), IRON(0.3), 0.04)
    canvas.solid(box(0.0, 1.04, 0.28, 1.09, 0.02), CLOTH, 0.5)
    canvas.stroke(line((-0.3, 0.3), (-0.3, 0.72), (-0.66, 0.82), (-0.66, 0.56)), YELLOW(0), 0.045)
    canvas.solid(box(-0.84, 0.38, -0.42, 0.52, 0.07), FIRE, 0.1)
    canvas.solid(box(-0.24, 0.25, 0.5, 0.64, 0.03), CLOTH, 0.35)
    canvas.solid(polygon([(-0.1, 0.62), (0.4, 0.62), (0.46, 0.88), (-0.1, 0.88)]), CLOTH, 0.5)
    canvas.solid(box(-0.15, 0.86, 0.52, 0.93, 0.03), RED, 0.1)
    _windows(canvas, (-0.03, 0.12, 0.27), 0.7)
    _lifebuoy(canvas, -0.06, 0.5)
    hull = outline(
        "M -0.88 0.34 L 0.1 0.34 Q 0.5 0.42 0.94 0.6 Q 0.8 0.2 0.62 0 L -0.78 0 Q -0.88 0.1 -0.88 0.34 Z"
    )
    _hull(canvas, hull, RED, "M -0.9 0.25 L 0.1 0.25 Q 0.5 0.32 0.94 0.5")


def _ketch(canvas: Canvas) -> None:
    canvas.stroke(line((0.6, 0.32), (0.96, 0.44)), WOOD(0.2), 0.04)
    sails = (
        "M 0.26 1.3 Q 0.72 0.92 0.92 0.47 Q 0.6 0.5 0.3 0.44 Q 0.4 0.85 0.26 1.3 Z",
        "M 0.17 1.12 L -0.26 1.34 Q -0.32 0.9 -0.44 0.48 L 0.17 0.44 Z",
        "M -0.53 1.02 Q -0.7 0.7 -0.94 0.52 L -0.53 0.48 Z",
    )
    for sail, cloth, light in zip(map(outline, sails), (CLOTH, BLUE, CLOTH), (0.5, 0.45, 0.3), strict=True):
        canvas.solid(sail, cloth, light, 0.03)
        with canvas.inside(sail):
            for y in (0.66, 0.86, 1.06):
                canvas.stroke(line((-1, y + 0.1), (1, y - 0.1)), cloth(-0.5, 0.3), 0.014)
    for start, end in (((0.2, 0.2), (0.2, 1.4)), ((-0.51, 0.2), (-0.51, 1.08)), ((0.2, 0.44), (-0.46, 0.47))):
        canvas.stroke(line(start, end), WOOD(-0.1), 0.04)
    canvas.solid(box(-0.34, 0.2, 0.08, 0.38, 0.03), WOOD, 0.4)
    hull = outline("M -0.84 0.36 Q 0 0.2 0.78 0.4 Q 0.66 0.08 0.48 0 L -0.6 0 Q -0.76 0.12 -0.84 0.36 Z")
    _hull(canvas, hull, BLUE, "M -0.84 0.28 Q 0 0.12 0.78 0.32")


def _launch(canvas: Canvas) -> None:
    canvas.stroke(line((-0.42, 0.6), (-0.56, 1.12)), CLOTH(0.4), 0.02)
    canvas.stroke(line((-0.44, 0.56), (-0.32, 0.84), (-0.06, 0.84), (0.04, 0.6)), CLOTH(0.5), 0.06)
    canvas.solid(oval(-0.19, 0.93, 0.09, 0.075), CLOTH, 0.5)
    cabin = outline("M -0.62 0.26 L -0.52 0.64 L 0.1 0.66 Q 0.4 0.56 0.62 0.34 Z")
    canvas.solid(cabin, CLOTH, 0.45)
    glass = outline("M -0.42 0.44 L -0.38 0.57 L 0.1 0.58 Q 0.28 0.53 0.4 0.44 Z")
    canvas.fill(glass, linear((0, 0.44), (0, 0.58), WATER(0.1), INK))
    for x in (-0.18, 0.06):
        canvas.stroke(line((x, 0.43), (x - 0.03, 0.6)), CLOTH(0.5), 0.025)
    canvas.stroke(line((0.5, 0.4), (0.56, 0.53), (0.92, 0.55), (0.88, 0.42)), CLOTH(0.3), 0.018)
    hull = outline("M -0.82 0.28 Q 0.2 0.3 0.96 0.44 Q 0.76 0.12 0.46 0 L -0.92 0 Z")
    _hull(canvas, hull, YELLOW, "M -0.9 0.16 Q 0.2 0.16 0.96 0.34")


def _steamer(canvas: Canvas) -> None:
    for x, y, radius in ((-0.56, 1.26, 0.11), (-0.4, 1.24, 0.09), (-0.24, 1.18, 0.07)):
        canvas.fill(oval(x, y, radius), CLOTH(0.4, 0.8))
    canvas.stroke(line((0.66, 0.4), (0.64, 1.0)), WOOD(0.1), 0.03)
    for x in (-0.3, 0.04):
        funnel = polygon([(x - 0.09, 0.6), (x + 0.11, 0.6), (x + 0.07, 1.08), (x - 0.13, 1.08)])
        canvas.solid(funnel, WEED, 0.3)
        canvas.fill(funnel & box(-1, 0.86, 1, 0.94), CLOTH(0.8))
        canvas.fill(funnel & box(-1, 1.01, 1, 1.1), IRON(-0.3))
    canvas.solid(box(0.2, 0.5, 0.48, 0.82, 0.03), WOOD, 0.5)
    _windows(canvas, (0.25, 0.37), 0.66, 0.08)
    canvas.solid(box(-0.68, 0.25, 0.52, 0.6, 0.04), CLOTH, 0.4)
    canvas.solid(box(-0.74, 0.58, 0.56, 0.63, 0.02), WEED, 0.2)
    for x in spread(-0.54, 0.38, 6):
        canvas.fill(oval(x, 0.46, 0.042), INK.fade(0.85))
    hull = outline("M -0.92 0.38 Q 0 0.28 0.88 0.42 L 0.84 0 L -0.68 0 Q -0.92 0.12 -0.92 0.38 Z")
    _hull(canvas, hull, WEED, "M -0.92 0.29 Q 0 0.19 0.88 0.33")


def _tug(canvas: Canvas) -> None:
    canvas.solid(box(-0.3, 0.2, -0.08, 0.78, 0.02), FIRE, 0)
    canvas.solid(box(-0.04, 0.2, 0.4, 0.66, 0.04), CLOTH, 0.4)
    _windows(canvas, (0.04, 0.22), 0.48)
    hull = outline("M -0.66 0.24 Q 0.1 0.2 0.68 0.42 Q 0.66 0.1 0.46 0 L -0.56 0 Z")
    _hull(canvas, hull, IRON, "M -0.7 0.2 Q 0.1 0.16 0.7 0.38")


def _dinghy(canvas: Canvas) -> None:
    rng = Random(3)
    canvas.stroke(line((0.14, 0.4), (0.24, 0.72)), SKINS[0](0.2), 0.05)
    for y, row in ((0.3, spread(-0.5, 0.46, 6)), (0.18, spread(-0.58, 0.56, 7))):
        for x in row:
            lift = y + rng.uniform(-0.03, 0.04)
            canvas.solid(oval(x, lift, 0.095, 0.14), rng.choice((FIRE, FIRE, BLUE, CLOTH, WEED)), 0.05)
            canvas.solid(oval(x, lift + 0.18, 0.066), rng.choice(SKINS), 0.1, 0.015)
    tube = outline("M -0.7 0.1 L 0.4 0.1 Q 0.62 0.11 0.74 0.2").stroked(0.2)
    canvas.solid(tube, IRON, 0.55, 0.035)
    canvas.stroke(
        outline("M -0.6 0.14 Q -0.4 0 -0.2 0.14 Q 0 0 0.2 0.14 Q 0.4 0 0.56 0.16"), CLOTH(0.3), 0.018
    )


def _afloat(paint: Callable[[Canvas], None]) -> Canvas:
    canvas = Canvas(2.2, 2.2, 72)
    with canvas.at(0, -0.45):
        canvas.fill(oval(-0.06, -0.04, 0.86, 0.12), INK.fade(0.4), blur=0.04)
        paint(canvas)
        canvas.fill(union(oval(x, 0, 0.13, 0.035) for x in spread(-0.72, 0.66, 8)), FOAM.fade(0.9))
    return canvas


def storm() -> Canvas:
    """A thunderhead, with rain beneath it."""
    canvas, rng = Canvas(2.4, 1.8), Random(8)
    for x in spread(-0.7, 0.8, 11):
        top = rng.uniform(-0.2, 0)
        canvas.stroke(
            line((x, top), (x - 0.2, top - 0.6)), linear((0, 0), (0, -0.8), FOAM, FOAM.fade(0)), 0.022
        )
    banks = (
        (0.15, ((-0.25, 0.42, 0.36), (0.25, 0.46, 0.32), (0.62, 0.24, 0.27))),
        (
            -0.2,
            (
                (-0.78, 0.1, 0.25),
                (-0.42, 0.14, 0.3),
                (0.06, 0.16, 0.32),
                (0.5, 0.05, 0.22),
                (0.86, 0.04, 0.2),
            ),
        ),
    )
    for light, puffs in banks:
        cloud = union(oval(*puff) for puff in puffs) & box(-2, -0.1, 2, 2)
        canvas.fill(cloud, linear((0, -0.1), (0.1, 0.7), STORM(light - 0.5), STORM(light + 0.55)))
        canvas.rim(cloud, 0.035, STORM(light + 0.85))
    return canvas


VESSELS = {
    "ship_petrel": _trawler,
    "ship_halcyon": _ketch,
    "ship_marigold": _launch,
    "ship_juniper": _steamer,
    "tug": _tug,
    "dinghy": _dinghy,
}
PICTURES: dict[str, Callable[[], Canvas]] = {
    **{f"seawatch/{name}": partial(_afloat, paint) for name, paint in VESSELS.items()},
    "seawatch/storm": storm,
}
