"""The ten toys. Each faces right and stands on the origin, within 1.1 m of it and 2.15 m tall."""

import math
from collections.abc import Callable
from functools import partial

from tidewright.assets.make.canvas import Canvas
from tidewright.assets.make.palette import BRASS, CLOTH, GOLD, INK, IRON, RED, WATER, WHITE, WOOD, Material
from tidewright.assets.make.playtime.kit import (
    FUR,
    GREEN,
    ORANGE,
    PINK,
    PLUM,
    SKIN,
    TEAL,
    TIN,
    YELLOW,
    cheek,
    eye,
    limb,
    plump,
    smile,
    star,
)
from tidewright.assets.make.shapes import blade, box, line, outline, oval, polar, polygon, spread


def teddy(canvas: Canvas) -> None:
    for side in (-1, 1):
        plump(canvas, oval(0.43 * side, 1.78, 0.21), FUR)
        canvas.fill(oval(0.44 * side, 1.79, 0.11), PINK(0.1))
    plump(canvas, limb(0.32, (0.4, 0.88), (0.76, 1.08)), FUR, 0.1)
    plump(canvas, oval(0, 0.58, 0.54, 0.55), FUR)
    canvas.fill(oval(0.04, 0.52, 0.32, 0.35), FUR(0.75), 0.02)
    for y in spread(0.3, 0.66, 4):
        canvas.stroke(line((0, y), (0.08, y + 0.02)), FUR(-0.4), 0.02)
    plump(canvas, limb(0.32, (-0.42, 0.88), (-0.66, 0.58)), FUR, -0.05)
    for side in (-1, 1):
        plump(canvas, oval(0.43 * side, 0.2, 0.26, 0.25), FUR)
        canvas.fill(oval(0.44 * side, 0.16, 0.13, 0.11), FUR(0.8))
        for toe in (-0.11, 0, 0.11):
            canvas.fill(oval(0.44 * side + toe, 0.33 - abs(toe) * 0.3, 0.038), FUR(0.8))
    plump(canvas, oval(0.02, 1.4, 0.56, 0.48), FUR, 0.1)
    plump(canvas, oval(0.09, 1.25, 0.25, 0.19), FUR, 0.7)
    canvas.fill(oval(0.1, 1.33, 0.085, 0.06), INK)
    smile(canvas, 0.1, 1.23, 0.11)
    for x in (-0.16, 0.3):
        eye(canvas, x, 1.5, 0.062)
        cheek(canvas, x * 1.6 - 0.04, 1.31)
    for side in (-1, 1):
        bow = polygon([(0.05, 0.94), (0.05 + 0.26 * side, 1.05), (0.05 + 0.26 * side, 0.8)])
        plump(canvas, bow | bow.stroked(0.06), TEAL)
    plump(canvas, oval(0.05, 0.93, 0.075), TEAL, 0.2)


def soldier(canvas: Canvas) -> None:
    for x in (-0.15, 0.13):
        plump(canvas, box(x - 0.125, 0.12, x + 0.125, 0.7, 0.05), CLOTH)
        plump(canvas, box(x - 0.135, -0.03, x + 0.18, 0.24, 0.09), IRON, gloss=0.4)
    plump(canvas, box(-0.33, 0.52, 0.31, 1.16, 0.16), RED, gloss=0.2)
    for lean in (-1, 1):
        canvas.stroke(line((0.22 * lean, 1.1), (-0.22 * lean, 0.68)), CLOTH(0.6), 0.07)
    plump(canvas, box(-0.33, 0.6, 0.31, 0.7, 0.03), IRON)
    plump(canvas, oval(0, 0.89, 0.06), BRASS, 0.4)
    plump(canvas, oval(0, 1.33, 0.3, 0.27), SKIN, 0.1)
    plump(canvas, outline("M -0.31 1.46 C -0.48 2.25 0.46 2.25 0.31 1.46 Q 0 1.54 -0.31 1.46 Z"), IRON, -0.05)
    plump(canvas, blade((-0.27, 1.55), (-0.46, 2.1), 0.15, 0.03), YELLOW)
    plump(canvas, star(0.05, 1.74, 0.11), BRASS, 0.5)
    for x in (-0.07, 0.16):
        eye(canvas, x, 1.37, 0.04)
        cheek(canvas, x * 1.7 - 0.04, 1.25, 0.06)
    for side in (-1, 1):
        canvas.fill(blade((0.05, 1.26), (0.05 + 0.17 * side, 1.24), 0.06, -0.02 * side), WOOD(-0.5))
    plump(canvas, limb(0.17, (-0.2, 0.66), (0.3, 0.84)), WOOD)
    plump(canvas, limb(0.1, (0.25, 0.85), (0.86, 1.07)), TIN, gloss=0.5)
    plump(canvas, limb(0.14, (0.88, 1.08), (0.96, 1.11)), FUR, 0.4)
    plump(canvas, limb(0.18, (-0.33, 1.02), (-0.36, 0.78), (-0.06, 0.74)), RED)
    for x, y in ((0.02, 0.76), (0.45, 0.87)):
        plump(canvas, oval(x, y, 0.095), CLOTH, 0.4)
    plump(canvas, oval(-0.33, 1.11, 0.14, 0.075), BRASS, 0.4)


def robot(canvas: Canvas) -> None:
    key = (oval(-0.8, 1.02, 0.15) | oval(-0.8, 0.76, 0.15) | box(-0.8, 0.84, -0.4, 0.94)) - oval(
        -0.81, 1.03, 0.06
    )
    plump(canvas, key - oval(-0.81, 0.75, 0.06), BRASS, 0.3)
    for x in (-0.22, 0.24):
        plump(canvas, box(x - 0.1, 0.1, x + 0.1, 0.5), IRON, 0.4)
        plump(canvas, box(x - 0.19, -0.03, x + 0.23, 0.19, 0.08), ORANGE, gloss=0.4)
    plump(canvas, limb(0.15, (0.45, 0.98), (0.7, 0.86), (0.8, 1.04)), IRON, 0.5)
    plump(canvas, oval(0.84, 1.17, 0.17) - oval(0.88, 1.27, 0.1, 0.13), ORANGE)
    plump(canvas, box(-0.48, 0.4, 0.5, 1.18, 0.13), TIN, gloss=0.3)
    plump(canvas, box(-0.25, 0.55, 0.36, 1.03, 0.07), TEAL, -0.5)
    canvas.fill(oval(0.06, 0.8, 0.18) & box(-1, 0.8, 1, 1.1), CLOTH(0.7))
    canvas.stroke(line((0.06, 0.81), (0.15, 0.93)), RED(0), 0.03)
    for x, paint in ((-0.11, RED), (0.06, YELLOW), (0.23, GREEN)):
        plump(canvas, oval(x, 0.67, 0.058), paint, 0.3)
    plump(canvas, limb(0.15, (-0.44, 1.0), (-0.55, 0.7)), IRON, 0.5)
    plump(canvas, oval(-0.55, 0.55, 0.16) - oval(-0.55, 0.44, 0.08, 0.12), ORANGE)
    canvas.stroke(line((0.02, 1.7), (0.02, 2.0)), IRON(0.4), 0.045)
    plump(canvas, oval(0.02, 2.03, 0.09), RED, 0.2, 0.8)
    plump(canvas, box(-0.52, 1.38, 0.56, 1.62, 0.07), ORANGE)
    plump(canvas, box(-0.41, 1.2, 0.45, 1.82, 0.15), TIN, 0.15, 0.3)
    for x in (-0.13, 0.24):
        plump(canvas, oval(x, 1.57, 0.145), IRON, 0.2)
        canvas.fill(oval(x, 1.57, 0.105), YELLOW(0.3))
        eye(canvas, x + 0.02, 1.57, 0.05)
    canvas.fill(box(-0.14, 1.27, 0.26, 1.37, 0.04), IRON(-0.2))
    for x in spread(-0.08, 0.2, 4):
        canvas.fill(box(x - 0.03, 1.285, x + 0.03, 1.355, 0.01), CLOTH(0.8))


def dinosaur(canvas: Canvas) -> None:
    for x, y, angle in (
        (-0.78, 0.62, 0.3),
        (-0.5, 0.82, 0.8),
        (-0.33, 1.1, 1.1),
        (-0.24, 1.42, 1.1),
        (-0.1, 1.72, 0.7),
    ):
        with canvas.at(x, y, angle):
            plump(canvas, outline("M -0.16 -0.1 Q -0.05 0.24 0 0.24 Q 0.05 0.24 0.16 -0.1 Z"), ORANGE, 0.1)
    plump(canvas, box(0.12, 0.0, 0.58, 0.45, 0.14), GREEN, -0.35)
    body = outline(
        "M -1.08 0.82 Q -0.75 0.52 -0.5 0.8 Q -0.3 1.05 -0.22 1.45 L 0.4 1.3 C 0.62 0.8 0.6 0.2 0.05 0.16",
        "C -0.6 0.1 -1 0.35 -1.08 0.82 Z",
    )
    plump(canvas, body, GREEN)
    with canvas.inside(body):
        canvas.fill(oval(0.46, 0.68, 0.3, 0.5), YELLOW(0.45))
        for y in spread(0.4, 0.95, 4):
            canvas.stroke(outline(f"M 0.2 {y} Q 0.4 {y - 0.06} 0.6 {y}"), YELLOW(-0.4, 0.6), 0.022)
    plump(canvas, oval(-0.16, 0.42, 0.29, 0.31) | box(-0.34, -0.04, 0.17, 0.3, 0.13), GREEN, 0.05)
    for x in (-0.08, 0.02, 0.12):
        canvas.fill(oval(x, 0.02, 0.042, 0.055), CLOTH(0.7))
    canvas.fill(polygon([(0.1, 1.35), (0.88, 1.45), (0.78, 1.13), (0.2, 1.1)]), RED(-0.6))
    plump(canvas, outline("M 0 1.35 Q 0.4 1.2 0.82 1.18 Q 0.88 1.0 0.55 0.98 Q 0.05 1.0 0 1.35 Z"), GREEN)
    for x in spread(0.38, 0.84, 4):
        canvas.fill(polygon([(x - 0.06, 1.42), (x + 0.06, 1.42), (x, 1.27)]), WHITE)
    head = (
        "M -0.2 1.45 C -0.25 2.0 0.35 2.05 0.52 1.82 "
        "C 1.05 1.88 1.08 1.42 0.9 1.39 L 0.3 1.37 Q -0.1 1.15 -0.2 1.45 Z"
    )
    plump(canvas, outline(head), GREEN, 0.12, 0.25)
    eye(canvas, 0.27, 1.69, 0.07, white=True)
    canvas.fill(oval(0.82, 1.67, 0.03), GREEN(-0.8))
    cheek(canvas, 0.1, 1.46)
    plump(canvas, limb(0.13, (0.18, 0.88), (0.42, 0.76), (0.56, 0.84)), GREEN, 0.1)
    for x, y, size in ((-0.3, 0.85, 0.06), (-0.14, 1.02, 0.045), (-0.62, 0.5, 0.055), (-0.2, 0.5, 0.06)):
        canvas.fill(oval(x, y, size), GREEN(-0.45, 0.7))


def _wheel(canvas: Canvas, x: float, y: float, radius: float, tyre: Material = IRON) -> None:
    plump(canvas, oval(x, y, radius), tyre, -0.1)
    plump(canvas, oval(x, y, radius * 0.58), CLOTH, 0.3)
    plump(canvas, oval(x, y, radius * 0.26), BRASS, 0.3)


def car(canvas: Canvas) -> None:
    for x in (-0.42, 0.72):
        plump(canvas, oval(x, 0.36, 0.27), IRON, -0.5)
    plump(canvas, blade((-0.3, 1.0), (-0.92, 1.25), 0.14, -0.06), CLOTH, 0.4)
    plump(canvas, oval(-0.14, 0.88, 0.24, 0.2), TEAL)
    plump(canvas, oval(-0.12, 1.24, 0.29), SKIN)
    plump(canvas, oval(-0.13, 1.27, 0.33) - box(-0.16, 0.8, 0.4, 1.34, 0.1), TEAL, 0.1, 0.6)
    plump(canvas, oval(0.06, 1.28, 0.115), BRASS, 0.3)
    canvas.fill(oval(0.06, 1.28, 0.078), WATER(0.8))
    eye(canvas, 0.08, 1.28, 0.036)
    smile(canvas, 0.04, 1.1, 0.06, 0.025)
    canvas.fill(polygon([(0.26, 0.85), (0.24, 1.16), (0.5, 0.85)]), WATER(0.75, 0.8))
    body = outline(
        "M -1.06 0.6 Q -0.85 1.04 -0.45 1.0 Q -0.15 0.68 0.22 0.92 C 0.8 0.92 1.04 0.8 1.04 0.52",
        "Q 1.04 0.24 0.7 0.24 L -0.6 0.24 Q -0.95 0.3 -1.06 0.6 Z",
    )
    plump(canvas, body, ORANGE, -0.05, 0.6)
    with canvas.inside(body):
        canvas.fill(box(-1.1, 0.54, 1.1, 0.64), CLOTH(0.6, 0.9))
        plump(canvas, oval(1.06, 0.52, 0.13, 0.3), TIN, 0.2)
    plump(canvas, oval(0.0, 0.54, 0.2), CLOTH, 0.5)
    canvas.stroke(line((-0.07, 0.63), (0.07, 0.63), (-0.02, 0.44)), INK, 0.05)
    for x in (-0.57, 0.58):
        _wheel(canvas, x, 0.25, 0.3)


def horse(canvas: Canvas) -> None:
    plump(canvas, limb(0.13, (-0.45, 0.16), (-0.08, 1.0)), WOOD, 0.35)
    _wheel(canvas, -0.42, 0.18, 0.23, RED)
    for step in range(7):
        x, y = polar(0.56, 1.35 + step * 0.36, (0.1, 1.32))
        plump(canvas, oval(x, y, 0.19, 0.17), PINK if step % 2 else PLUM, 0.15)
    head = outline(
        "M -0.42 0.72 C -0.48 1.3 -0.3 1.85 0.18 1.84 "
        "C 0.5 1.82 0.7 1.5 0.94 1.32 C 1.1 1.1 0.82 0.85 0.6 1.0",
        "Q 0.42 1.1 0.26 1.1 Q 0.22 0.85 0.28 0.64 Q -0.1 0.52 -0.42 0.72 Z",
    )
    plump(canvas, head, CLOTH, 0.15)
    with canvas.inside(head):
        canvas.fill(oval(0.9, 1.08, 0.3, 0.34), PINK(0.55), 0.02)
        for x, y, size in ((-0.2, 1.0, 0.08), (-0.02, 0.86, 0.055), (-0.2, 1.26, 0.055), (0, 1.1, 0.045)):
            canvas.fill(oval(x, y, size), TIN(-0.1, 0.7))
        canvas.stroke(line((0.76, 1.52), (0.52, 1.0)), RED(0), 0.075)
        canvas.stroke(line((0.62, 1.22), (0.1, 1.3), (-0.04, 1.8)), RED(0), 0.065)
    canvas.stroke(outline("M 0.62 1.2 C 0.7 0.5 0.2 0.2 -0.2 0.62"), RED(-0.15), 0.05)
    plump(canvas, oval(0.62, 1.21, 0.07), BRASS, 0.5)
    plump(canvas, limb(0.12, (-0.38, 0.7), (-0.08, 0.6), (0.24, 0.64)), BRASS, 0.3)
    plump(canvas, blade((0.02, 1.68), (-0.02, 2.14), 0.21), CLOTH, 0.3)
    canvas.fill(blade((0.02, 1.78), (-0.01, 2.04), 0.09), PINK(0.2))
    plump(canvas, blade((0.1, 1.9), (0.54, 1.7), 0.17, 0.04), PINK, 0.1)
    eye(canvas, 0.34, 1.52, 0.068)
    canvas.fill(oval(0.88, 1.22, 0.03, 0.04), PINK(-0.7))


def top(canvas: Canvas) -> None:
    with canvas.at(0, 0, -0.14):
        plump(canvas, polygon([(-0.13, 0.3), (0, -0.03), (0.13, 0.3)]), TIN)
        plump(canvas, limb(0.11, (0, 1.3), (0, 1.75)), TIN, 0.2)
        for y in spread(1.46, 1.66, 3):
            canvas.stroke(line((-0.05, y), (0.05, y + 0.05)), TIN(-0.6), 0.025)
        plump(canvas, oval(0, 1.83, 0.18, 0.15), RED, 0.1, 0.7)
        body = outline(
            "M 0 0.18 C 0.3 0.4 0.84 0.55 0.84 0.88 "
            "C 0.84 1.55 -0.84 1.55 -0.84 0.88 C -0.84 0.55 -0.3 0.4 0 0.18 Z"
        )
        plump(canvas, body, PLUM)
        with canvas.inside(body):
            for y, paint in ((1.0, TEAL), (1.08, CLOTH), (1.56, PINK), (1.68, YELLOW)):
                plump(canvas, oval(0, y, 1.0, 0.45), paint, 0.1)
            for x in (-0.42, -0.14, 0.14, 0.42):
                canvas.fill(star(x * 0.8, 0.42 + 0.22 * abs(x), 0.05), GOLD)
            canvas.fill(oval(0.42, 1.22, 0.14, 0.04), WHITE.fade(0.7), 0.02)
        canvas.rim(body, -0.09, PLUM(-0.8, 0.25))
        for x in (-0.16, 0.28):
            eye(canvas, x, 0.93, 0.066)
            cheek(canvas, x * 1.75 - 0.05, 0.84)
        smile(canvas, 0.06, 0.8, 0.11)
        for side in (-1, 1):
            swish = outline(f"M {0.9 * side} 1.1 Q {1.06 * side} 0.82 {0.74 * side} 0.5")
            canvas.stroke(swish, WHITE.fade(0.8), 0.035)


def plane(canvas: Canvas) -> None:
    plump(canvas, limb(0.07, (0, 0.05), (0.05, 0.8)), TIN, 0.3)
    plump(canvas, oval(0, 0.05, 0.26, 0.1), TIN)
    with canvas.at(0, 1.1, 0.16):
        plump(canvas, outline("M -0.66 0.08 Q -0.8 0.6 -0.98 0.52 Q -1.08 0.3 -0.98 0 Z"), TEAL, 0.1)
        canvas.stroke(line((0.3, -0.25), (0.42, -0.55), (0.55, -0.25)), IRON(0.3), 0.05)
        _wheel(canvas, 0.42, -0.56, 0.15)
        plump(canvas, oval(-0.2, 0.36, 0.18), FUR, 0.2)
        plump(canvas, oval(-0.33, 0.5, 0.07), FUR)
        eye(canvas, -0.12, 0.39, 0.035)
        body = outline(
            "M -1.02 0.1 Q -0.3 0.26 0.62 0.32 Q 0.86 0.3 0.86 0 "
            "Q 0.86 -0.32 0.55 -0.33 Q -0.3 -0.3 -1.02 -0.02 Z"
        )
        plump(canvas, body, YELLOW, -0.05, 0.5)
        with canvas.inside(body):
            plump(canvas, box(0.6, -0.4, 1, 0.4), RED, gloss=0.5)
        plump(canvas, star(-0.42, -0.01, 0.12), RED, 0.1)
        plump(canvas, oval(-0.86, 0.03, 0.22, 0.06), TEAL)
        plump(canvas, limb(0.17, (-0.22, -0.3), (0.5, -0.22)), TEAL, gloss=0.4)
        for x in (0.02, 0.42):
            canvas.stroke(line((x - 0.05, -0.2), (x + 0.06, 0.66)), WOOD(0.2), 0.05)
        plump(canvas, limb(0.2, (-0.26, 0.68), (0.68, 0.72)), TEAL, 0.15, 0.5)
        canvas.fill(oval(0.94, 0, 0.1, 0.56), WHITE.fade(0.35))
        for side in (-1, 1):
            plump(canvas, blade((0.93, 0), (0.93 + 0.04 * side, 0.55 * side), 0.12), WOOD, 0.4)
        plump(canvas, oval(0.93, 0, 0.1), BRASS, 0.4)


def duck(canvas: Canvas) -> None:
    body = (
        "M -0.92 1.08 Q -0.6 0.82 -0.2 0.9 L 0.5 0.95 "
        "C 1.0 0.65 0.85 -0.02 0.1 -0.02 C -0.7 -0.04 -0.98 0.4 -0.92 1.08 Z"
    )
    plump(canvas, outline(body), YELLOW, gloss=0.3)
    wing = (
        "M -0.55 0.68 Q -0.1 0.8 0.2 0.62 C 0.4 0.35 0.05 0.18 -0.2 0.26 "
        "Q -0.4 0.32 -0.36 0.42 Q -0.52 0.46 -0.46 0.55 Z"
    )
    plump(canvas, outline(wing), YELLOW, 0.1)
    plump(canvas, oval(0.72, 1.1, 0.23, 0.085), ORANGE, -0.25)
    plump(canvas, oval(0.22, 1.28, 0.47, 0.45), YELLOW, 0.15, 0.6)
    plump(
        canvas,
        outline("M 0.5 1.2 Q 0.62 1.4 0.78 1.29 Q 1.08 1.34 1.02 1.2 Q 0.8 1.08 0.5 1.2 Z"),
        ORANGE,
        gloss=0.5,
    )
    eye(canvas, 0.38, 1.4, 0.075)
    cheek(canvas, 0.24, 1.18, 0.1)
    with canvas.at(0.08, 1.68, 0.3):
        plump(canvas, oval(0, 0.13, 0.33, 0.16), CLOTH, 0.45)
        plump(canvas, box(-0.27, -0.05, 0.27, 0.07, 0.04), TEAL, -0.2)
        plump(canvas, oval(0, 0.31, 0.07), RED, 0.1)


def jack(canvas: Canvas) -> None:
    with canvas.at(-0.5, 0.72, 1.95):
        plump(canvas, box(0, -0.05, 0.72, 0.07, 0.03), PLUM, 0.2)
    canvas.stroke(line((0.45, 0.36), (0.72, 0.36), (0.72, 0.16), (0.84, 0.16)), TIN(0), 0.055)
    plump(canvas, oval(0.88, 0.16, 0.08), RED, 0.1)
    for y in spread(0.76, 1.06, 4):
        canvas.stroke(oval(0.02 + (y - 0.76) * 0.2, y, 0.19, 0.06), TIN(0.3 - 0.4 * math.sin(y * 30)), 0.045)
    plump(canvas, box(-0.5, -0.03, 0.5, 0.75, 0.06), PLUM, gloss=0.15)
    canvas.stroke(box(-0.41, 0.06, 0.41, 0.66, 0.04), BRASS(0.5), 0.04)
    plump(canvas, star(0, 0.35, 0.21), YELLOW, 0.1)
    canvas.stroke(line((0.3, 1.15), (0.48, 1.02), (0.55, 1.2), (0.68, 1.08), (0.75, 1.2)), TIN(0.1), 0.045)
    plump(canvas, oval(0.88, 1.24, 0.19, 0.17) | oval(0.8, 1.39, 0.08), RED, 0.05, 0.6)
    for x in spread(-0.2, 0.36, 5):
        plump(canvas, oval(x, 1.12 + 0.5 * (x - 0.08) ** 2, 0.1), CLOTH, 0.4)
    for tip, bend, paint in (
        ((-0.5, 1.72), -0.2, TEAL),
        ((0.66, 1.8), 0.2, PINK),
        ((0.04, 2.06), 0.0, YELLOW),
    ):
        plump(canvas, blade((0.08, 1.5), tip, 0.3, bend * 0.75), paint)
        plump(canvas, oval(*tip, 0.065), BRASS, 0.5)
    plump(canvas, oval(0.08, 1.44, 0.33, 0.29), SKIN, 0.3)
    for x in (-0.03, 0.24):
        eye(canvas, x, 1.52, 0.047)
        cheek(canvas, x * 1.6 - 0.07, 1.38, 0.06)
    canvas.fill(outline("M -0.05 1.35 Q 0.11 1.3 0.27 1.35 Q 0.11 1.08 -0.05 1.35 Z"), RED(-0.6))
    plump(canvas, oval(0.12, 1.42, 0.06), RED, 0.2)


def _picture(paint: Callable[[Canvas], None]) -> Canvas:
    """2.4 m square. The toy's feet are 1.05 m below the middle."""
    canvas = Canvas(2.4, 2.4, 70)
    with canvas.at(0, -1.05):
        paint(canvas)
    return canvas


PICTURES = {
    f"playtime/toy_{paint.__name__}": partial(_picture, paint)
    for paint in (teddy, soldier, robot, dinosaur, car, horse, top, plane, duck, jack)
}
