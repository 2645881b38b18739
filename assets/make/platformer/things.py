"""The hero, and what she meets. Each is centred on its node."""

import math
from random import Random

from tidewright.assets.make.canvas import Canvas, linear
from tidewright.assets.make.masonry import voussoirs
from tidewright.assets.make.motifs import board, flame_shape
from tidewright.assets.make.palette import (
    BLUE,
    BRASS,
    CLOTH,
    CORAL,
    FIRE,
    GOLD,
    INK,
    IRON,
    RED,
    STONE,
    WOOD,
    Material,
)
from tidewright.assets.make.shapes import (
    Point,
    arch,
    blade,
    box,
    line,
    outline,
    oval,
    polar,
    polygon,
    spread,
    union,
)

SKIN = Material("#7a4a5c", "#c27e6c", "#eeb08a", "#ffd6ab", "#fff0d4")
DOWN = -math.pi / 2


def _limb(
    canvas: Canvas, root: Point, swing: float, bend: float, length: float, paint: Material, light: float
) -> Point:
    joint = polar(length, DOWN + swing, root)
    end = polar(length, DOWN + swing + bend, joint)
    canvas.solid(line(root, joint, end).stroked(0.14), paint, light)
    return end


def _leg(canvas: Canvas, swing: float, bend: float, light: float) -> None:
    with canvas.at(*_limb(canvas, (0, -0.2), swing, bend, 0.18, BLUE, light), (swing + bend) * 0.7):
        canvas.solid(box(-0.085, -0.09, 0.085, 0.1, 0.03) | box(-0.085, -0.09, 0.18, 0.02, 0.05), WOOD, light)


def _figure(canvas: Canvas, stride: float, knees: Point, arm: float, stream: float, blink: bool) -> None:
    """A lamplighter in a red hood, 1.3 m tall. Her cloak flies out by `stream`."""
    hem = -0.32 - 0.3 * stream, -0.36 + 0.36 * stream
    cloak = f"M 0.05 0.25 Q -0.25 0.2 {hem[0]} {hem[1]} Q -0.25 {hem[1] - 0.14} 0.05 -0.28 Z"
    canvas.solid(outline(cloak), RED, -0.2)
    _leg(canvas, -stride, -knees[0], -0.25)
    _leg(canvas, stride, -knees[1], 0.2)
    canvas.solid(outline("M -0.14 0.2 L 0.14 0.2 Q 0.22 0 0.22 -0.3 Q 0 -0.36 -0.2 -0.3 Z"), CLOTH, 0.2)
    canvas.solid(box(-0.18, -0.16, 0.21, -0.09, 0.02), WOOD, -0.2)
    tip = -0.46, 0.5 + 0.16 * stream
    hood = oval(0, 0.43, 0.29, 0.28) | outline(
        f"M 0 0.71 Q -0.25 0.72 {tip[0]} {tip[1]} Q -0.3 0.42 -0.2 0.25 Z"
    )
    canvas.solid(hood | oval(0, 0.17, 0.23, 0.1), RED, 0.15, 0.035)
    face = oval(0.1, 0.41, 0.19, 0.19)
    canvas.stroke(face, RED(-0.5), 0.045)
    canvas.solid(face, SKIN, 0.4)
    canvas.fill(face & (oval(0, 0.6, 0.2, 0.13) | oval(0.2, 0.63, 0.14, 0.1)), WOOD(-0.4))
    for x in (0.1, 0.22):
        canvas.fill(oval(x, 0.41, 0.024, 0.008 if blink else 0.042), INK)
    canvas.fill(oval(0.04, 0.33, 0.045, 0.028), CORAL(0.1, 0.6))
    x, y = _limb(canvas, (0.02, 0.08), arm, 0.6, 0.17, RED, 0.3)
    canvas.solid(polygon([(x - 0.11, y - 0.13), (x + 0.11, y - 0.13), (x, y - 0.02)]), BRASS, 0.1)
    canvas.fill(
        box(x - 0.085, y - 0.31, x + 0.085, y - 0.13, 0.03), linear((0, y - 0.3), (0, y), FIRE(1), FIRE(0.4))
    )
    canvas.solid(box(x - 0.1, y - 0.35, x + 0.1, y - 0.3, 0.02), BRASS, 0.0)
    canvas.solid(oval(x, y, 0.06), SKIN, 0.3)


def hero() -> Canvas:
    """Eight by two cells of 1.75 m: running; then standing, blinking, rising, falling and swimming."""
    canvas = Canvas(14, 3.5, corner=True)
    for frame in range(8):
        sin, cos = math.sin(frame * math.tau / 8), math.cos(frame * math.tau / 8)
        with canvas.at(1.75 * frame + 0.875, 2.625 + 0.04 * abs(sin) - 0.02, -0.14):
            knees = 0.25 + max(-cos, 0) * 1.2, 0.25 + max(cos, 0) * 1.2
            _figure(canvas, 0.95 * sin, knees, 1.0 - 0.25 * sin, 0.75 + 0.3 * sin * cos, blink=False)
    standing = 0.0, 0.16, (0.0, 0.2), 0.7, 0.0
    poses = [standing, standing, (-0.08, 0.8, (0.3, 1.5), 1.5, 0.1), (0.05, 0.45, (0.7, 0.3), 1.7, 1.15)]
    for beat in (1, 0.2, -1, -0.2):
        poses.append((-0.8, 0.5 * beat, (0.3, 0.3), 1.9 + 0.25 * beat, 0.35 + 0.15 * beat))
    for frame, (lean, stride, knees, arm, stream) in enumerate(poses):
        with canvas.at(1.75 * frame + 0.875, 0.875, lean):
            _figure(canvas, stride, knees, arm, stream, blink=frame == 1)
    return canvas


def eel() -> Canvas:
    """Four cells of 2 by 1 m, one above another."""
    canvas = Canvas(2, 4, corner=True)
    for frame in range(4):
        with canvas.at(1, 3.5 - frame):
            spine = [
                (x, 0.13 * (0.7 - x) * math.sin(5 * x + frame * math.pi / 2)) for x in spread(-0.88, 0.6, 30)
            ]
            for x, y in spine[4:-2:3]:
                canvas.fill(polygon([(x - 0.1, y), (x + 0.12, y), (x - 0.12, y + 0.27 + 0.1 * x)]), FIRE(0.4))
            body = union(oval(x, y, 0.14 + 0.11 * x) for x, y in spine) | oval(0.66, 0, 0.27, 0.2)
            canvas.solid(body - polygon([(0.62, -0.05), (1, 0.04), (1, -0.2)]), CORAL, 0.1, 0.04)
            for x in (0.74, 0.83):
                canvas.fill(polygon([(x - 0.035, 0), (x + 0.035, 0.01), (x, -0.09)]), CLOTH(1))
            canvas.fill(oval(0.66, 0.08, 0.06), FIRE(0.9))
            canvas.fill(oval(0.68, 0.08, 0.025, 0.045), INK)
    return canvas


def _coin(canvas: Canvas, wide: float) -> None:
    canvas.fill(oval(-0.03, 0, 0.29 * wide + 0.02, 0.3), BRASS(-0.3))
    canvas.solid(oval(0.01, 0, 0.29 * wide, 0.3), BRASS, 0.55, 0.03)
    canvas.stroke(oval(0.01, 0, 0.21 * wide, 0.22), BRASS(0.05), 0.025)
    canvas.fill(blade((0.01, -0.15), (0.01, 0.15), 0.17 * wide), BRASS(1))


def coin() -> Canvas:
    """Six cells of 0.75 m, as it turns."""
    canvas = Canvas(4.5, 0.75, corner=True)
    for frame, wide in enumerate((1, 0.85, 0.5, 0.14, 0.5, 0.85)):
        with canvas.at(0.75 * frame + 0.375, 0.375):
            _coin(canvas, wide)
    return canvas


def flame() -> Canvas:
    """Six cells of 0.75 by 1 m, each standing 0.4 m below its middle."""
    canvas = Canvas(4.5, 1, corner=True)
    for frame in range(6):
        x, sway = 0.75 * frame + 0.375, math.sin(frame * math.tau / 6)
        with canvas.mirrored(x) if frame % 3 == 1 else canvas.at(x, 0):
            for size, light in ((0.78, 0.0), (0.56, 0.55), (0.32, 1.0)):
                with canvas.at(0, 0.1, 0.12 * sway, size * (1 - 0.06 * (frame % 2))):
                    canvas.fill(flame_shape(), linear((0, 0), (0, 1), FIRE(light + 0.2), FIRE(light - 0.3)))
    return canvas


def torch() -> Canvas:
    """Its flame stands 0.3 m above the centre."""
    canvas = Canvas(1, 1)
    canvas.solid(oval(0, -0.15, 0.15, 0.22), IRON, 0.1)
    canvas.solid(polygon([(-0.04, -0.46), (0.04, -0.46), (0.09, 0.2), (-0.09, 0.2)]), WOOD, 0.1)
    canvas.solid(polygon([(-0.1, 0.1), (0.1, 0.1), (0.2, 0.36), (-0.2, 0.36)]), IRON, 0.3)
    canvas.solid(box(-0.12, -0.18, 0.12, -0.1, 0.03), BRASS, 0.1)
    return canvas


def brazier() -> Canvas:
    """Its bowl's lip is 0.3 m above the centre."""
    canvas = Canvas(1, 1)
    canvas.solid(
        polygon([(-0.3, -0.5), (0.3, -0.5), (0.1, -0.3), (0.1, 0), (-0.1, 0), (-0.1, -0.3)]), STONE, 0.3
    )
    canvas.solid(oval(0, 0.3, 0.42, 0.38) & box(-1, -1, 1, 0.3), BRASS, 0.05, 0.04)
    canvas.solid(box(-0.46, 0.24, 0.46, 0.34, 0.04), BRASS, 0.45)
    return canvas


def lever() -> Canvas:
    """Five cells of 1.5 m, from off to on."""
    canvas = Canvas(7.5, 1.5, corner=True)
    for frame, angle in enumerate(spread(0.6, -0.6, 5)):
        with canvas.at(1.5 * frame + 0.75, 0):
            with canvas.at(0, 0.2, angle):
                canvas.solid(box(-0.05, 0, 0.05, 0.9), IRON, 0.7)
                canvas.solid(oval(0, 0.95, 0.16), RED, 0.2, 0.04)
            canvas.solid(oval(0, 0.1, 0.38) & box(-1, 0, 1, 1), BRASS, 0.2, 0.04)
            canvas.solid(oval(0, 0.24, 0.09), IRON, 0.1)
            canvas.solid(box(-0.5, 0, 0.5, 0.12, 0.03), IRON, 0.3)
    return canvas


def door() -> Canvas:
    """Two cells of 2.5 by 3 m: open on a lit stair, and barred."""
    canvas = Canvas(5, 3, corner=True)
    for x in (1.25, 3.75):
        rng, opening = Random(3), arch(x, 0, 1.5, 2.5)
        voussoirs(canvas, rng, x, 0, 1.5, 2.5)
        canvas.fill(opening, linear((0, 0), (0, 2.5), WOOD(-0.7), FIRE(0.2), FIRE(0.9)))
        with canvas.inside(opening):
            if x < 2:
                for step in reversed(range(6)):
                    tread = box(x - 1, 0, x + 1, 0.22 * (step + 1))
                    canvas.fill(tread, WOOD(-0.65 + 0.2 * step))
                    canvas.rim(tread, 0.05, GOLD.fade(0.6))
                canvas.stroke(opening, WOOD(-0.8, 0.7), 0.25, blur=0.08)
            else:
                for across in spread(-0.6, 0.6, 5):
                    board(canvas, rng, (x + across, -0.1), (x + across, 2.6), 0.3, -0.25)
                for y in (0.5, 1.6):
                    canvas.solid(box(x - 1, y, x + 1, y + 0.14), IRON, 0.2)
                canvas.solid(box(x - 0.17, 0.9, x + 0.17, 1.25, 0.06), BRASS, 0.3)
                canvas.fill(oval(x, 1.08, 0.04, 0.08), INK)
    return canvas


def gate() -> Canvas:
    """Iron-bound planks, 0.75 by 3 m."""
    canvas, rng = Canvas(0.75, 3), Random(9)
    for x in (-0.24, 0, 0.24):
        board(canvas, rng, (x, -1.5), (x, 1.5), 0.25, 0.15 + x)
    for y in spread(-1.36, 1.36, 4):
        canvas.solid(box(-0.375, y - 0.14, 0.375, y + 0.14, 0.04), RED if abs(y) > 1 else IRON, 0.15)
        for x in (-0.22, 0.22):
            canvas.solid(oval(x, y, 0.05), BRASS, 0.4)
    return canvas


def lift() -> Canvas:
    """A deck, 3 by 0.5 m."""
    canvas, rng = Canvas(3, 0.5), Random(1)
    for y in (-0.12, 0.12):
        board(canvas, rng, (-1.5, y), (1.5, y), 0.25, 0.2 + y)
    for x in (-1.3, 1.3):
        canvas.solid(box(x - 0.14, -0.25, x + 0.14, 0.25, 0.04), RED, 0.15)
        canvas.solid(oval(x, 0, 0.06), BRASS, 0.4)
    return canvas


def raft() -> Canvas:
    """A deck on three casks, 2.25 by 0.75 m."""
    canvas, rng = Canvas(2.25, 0.75), Random(7)
    for x in (-0.76, 0, 0.76):
        canvas.solid(oval(x, -0.03, 0.36, 0.34), IRON, 0.3)
        canvas.solid(oval(x, -0.03, 0.3, 0.28), WOOD, 0.1)
        canvas.solid(oval(x, -0.08, 0.06), WOOD, -0.5)
    board(canvas, rng, (-1.125, 0.26), (1.125, 0.26), 0.23, 0.45)
    return canvas


def spout() -> Canvas:
    """The end of a pipe, which pours down from its centre."""
    canvas = Canvas(1, 1)
    bell = polygon([(-0.3, 0.5), (0.3, 0.5), (0.3, 0.1), (0.44, -0.2), (-0.44, -0.2), (-0.3, 0.1)])
    canvas.fill(bell, linear((-0.4, 0), (0.4, 0), *map(BRASS, (-0.8, -0.3, 0.1, 0.6, -0.2))))
    canvas.solid(box(-0.48, -0.32, 0.48, -0.14, 0.06), BRASS, 0.3)
    canvas.solid(box(-0.38, 0.24, 0.38, 0.42, 0.05), BRASS, 0.1)
    return canvas


def drain() -> Canvas:
    """A round grating."""
    canvas = Canvas(1.25, 1.25)
    canvas.fill(oval(0, 0, 0.5), INK)
    with canvas.inside(oval(0, 0, 0.5)):
        for x in spread(-0.3, 0.3, 4):
            canvas.solid(box(x - 0.035, -1, x + 0.035, 1), IRON, 0.5)
    canvas.solid(oval(0, 0, 0.58) - oval(0, 0, 0.46), BRASS, 0.0, 0.03)
    return canvas


def chain() -> Canvas:
    """Two links, which repeat along a line."""
    canvas = Canvas(0.5, 0.25)
    canvas.stroke(box(-0.17, -0.075, 0.17, 0.075, 0.075), IRON(0.65), 0.055)
    for x in (-0.25, 0.25):
        canvas.stroke(line((x - 0.14, 0), (x + 0.14, 0)), IRON(0.85), 0.065)
    return canvas


def coin_icon() -> Canvas:
    """For the HUD."""
    canvas = Canvas(0.75, 0.75)
    _coin(canvas, 1)
    return canvas
