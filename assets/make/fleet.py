"""The duel's moving pieces: ships, flags, the mortar and debris."""

import math
from collections.abc import Callable
from functools import partial
from random import Random

from tidewright.assets.make.canvas import Canvas, linear
from tidewright.assets.make.motifs import board, boulder, emblem
from tidewright.assets.make.palette import BRASS, CLOTH, FIRE, IRON, PARCHMENT, SHADOW, STONE, TEAMS, WOOD
from tidewright.assets.make.shapes import box, line, lump, outline, oval, polar, polygon, spread


def _pennant(canvas: Canvas, team: str, x: float, y: float) -> None:
    with canvas.at(x, y):
        canvas.solid(
            outline(
                "M 0 0 Q 0.2 0.05 0.34 -0.03 Q 0.46 -0.09 0.62 -0.05",
                "Q 0.45 -0.2 0.3 -0.16 Q 0.15 -0.13 0 -0.2 Z",
            ),
            TEAMS[team],
            0.2,
        )


def _square_rig(canvas: Canvas) -> None:
    paint = TEAMS["red"]
    for foot in ((-1.2, 0.7), (-0.85, 0.6), (1.58, 0.78)):
        canvas.stroke(line((0, 2.42), foot), WOOD(-0.6, 0.85), 0.022)
    canvas.solid(polygon([(-0.06, 0.3), (0.06, 0.3), (0.03, 2.7), (-0.03, 2.7)]), WOOD, -0.1)
    canvas.solid(outline("M 0.62 1.85 Q 1.2 1.35 1.5 0.84 Q 1.2 0.9 0.92 0.8 Z"), CLOTH, 0.3)
    sail = outline(
        "M -0.74 2.2 L 0.7 2.28 C 1.0 1.85 1.06 1.3 0.82 0.8",
        "Q 0.15 1.02 -0.68 0.78 C -0.5 1.25 -0.52 1.8 -0.74 2.2 Z",
    )
    for corner, cleat in (((-0.68, 0.8), (-0.9, 0.5)), ((0.82, 0.82), (0.6, 0.4))):
        canvas.stroke(line(corner, cleat), WOOD(-0.5), 0.022)
    canvas.fill(sail, linear((-0.7, 1.2), (1, 1.7), *map(paint, (-0.45, -0.05, 0.1, 0.45))))
    with canvas.inside(sail):
        for x in spread(-0.48, 0.44, 4):
            canvas.stroke(
                outline(f"M {x} 2.3 C {x + 0.28} 1.85 {x + 0.32} 1.3 {x + 0.1} 0.8"), paint(-0.6, 0.3), 0.02
            )
        canvas.stroke(outline("M 0.9 0.86 Q 0.15 1.1 -0.7 0.86"), PARCHMENT, 0.075)
        canvas.fill(box(-1, 2.12, 1, 2.4), SHADOW.fade(0.3), blur=0.07)
    canvas.rim(sail, 0.035, paint(1, 0.9))
    emblem(canvas, "red", 0.2, 1.58, 0.43)
    canvas.solid(line((-0.84, 2.2), (0.8, 2.29)).stroked(0.07), WOOD, 0.1)
    _pennant(canvas, "red", 0.02, 2.68)


def _lateen_rig(canvas: Canvas) -> None:
    paint = TEAMS["blue"]
    for foot in ((-1.2, 0.7), (0.75, 0.45), (1.58, 0.78)):
        canvas.stroke(line((0.14, 2.25), foot), WOOD(-0.6, 0.85), 0.022)
    canvas.solid(polygon([(0.0, 0.3), (0.12, 0.3), (0.17, 2.46), (0.11, 2.46)]), WOOD, -0.1)
    canvas.stroke(line((-0.95, 0.85), (-1.05, 0.6)), WOOD(-0.5), 0.022)
    sail = outline("M -0.72 2.66 Q 0.55 2.05 1.36 0.8 Q 0.2 0.62 -0.98 0.84 Q -0.5 1.6 -0.72 2.66 Z")
    canvas.fill(sail, linear((-0.9, 0.9), (0.6, 1.9), *map(paint, (-0.4, -0.05, 0.15, 0.5))))
    with canvas.inside(sail):
        for x in spread(-0.55, 0.8, 5):
            canvas.stroke(outline(f"M {x} 0.6 Q {x + 0.3} 1.5 {x} 2.6"), paint(-0.6, 0.3), 0.02)
        canvas.stroke(outline("M 1.36 0.87 Q 0.2 0.69 -0.9 0.9 Q -0.43 1.6 -0.66 2.66"), PARCHMENT, 0.075)
    emblem(canvas, "blue", 0.08, 1.38, 0.43)
    canvas.solid(outline("M -0.76 2.68 Q 0.55 2.07 1.42 0.72").stroked(0.065), WOOD, 0.3)
    _pennant(canvas, "blue", 0.15, 2.48)


def vessel(canvas: Canvas, team: str) -> None:
    """A whole ship, its waterline through the origin."""
    paint = TEAMS[team]
    (_square_rig if team == "red" else _lateen_rig)(canvas)
    canvas.solid(line((1.05, 0.5), (1.6, 0.78)).stroked(0.06), WOOD, 0.1)
    canvas.solid(polygon([(-1.12, 0.3), (-1.3, 0.2), (-1.32, -0.3), (-0.95, -0.3)]), WOOD, -0.4)
    sheer = "M -1.32 0.66 L -0.72 0.6 L -0.66 0.46 Q 0.5 0.34 1.32 0.62"
    hull = outline(
        f"{sheer} C 1.24 0.1 1.0 -0.35 0.55 -0.35 L -0.65 -0.35 C -1.1 -0.35 -1.24 0.1 -1.32 0.66 Z"
    )
    canvas.fill(hull, WOOD(0))
    with canvas.inside(hull):
        for index, y in enumerate(spread(0.62, -0.22, 7)):
            strake = outline(f"M -1.4 {y + 0.14} Q 0.1 {y - 0.2} 1.4 {y + 0.2} L 1.4 -1 L -1.4 -1 Z")
            coat, tone = (paint, -0.05) if index < 3 else (WOOD, 0.45 - 0.17 * (index - 2))
            canvas.fill(strake, linear((-1.3, 0), (1.3, 0), coat(tone - 0.4), coat(tone), coat(tone + 0.25)))
            canvas.stroke(
                strake, BRASS(0.5) if index == 3 else coat(tone - 0.6, 0.6), 0.04 if index == 3 else 0.02
            )
    canvas.stroke(outline(sheer), WOOD(0.75), 0.06)
    canvas.solid(outline("M 1.2 0.3 Q 1.3 0.55 1.28 0.78").stroked(0.09), BRASS, 0.3)
    for x in (-0.4, 0.0, 0.4, 0.8):
        y = 0.33 + 0.07 * x * x
        canvas.solid(oval(x, y, 0.085), BRASS, 0.4)
        canvas.fill(oval(x, y, 0.05), WOOD(-1))
    for x in (-1.08, -0.88):
        canvas.fill(box(x - 0.05, 0.4, x + 0.05, 0.53, 0.03), FIRE(0.7))
    canvas.stroke(outline("M -1.28 0.66 Q -1.3 1.02 -1.44 0.96"), IRON(-0.2), 0.03)
    canvas.glow(-1.44, 0.86, 0.2, FIRE(0.5, 0.8))
    canvas.solid(box(-1.49, 0.78, -1.39, 0.93, 0.03), FIRE, 0.7)


def ship(team: str) -> Canvas:
    """A ship bound right, its waterline through the image's centre."""
    canvas = Canvas(3.4, 5.6)
    vessel(canvas, team)
    return canvas


def wreck(team: str, end: str) -> Canvas:
    """The "bow" or "stern" of a ship torn in two and scorched, placed as in the whole ship."""
    canvas, rng = Canvas(3.4, 5.6, 48), Random(5)
    tear = [(-0.2 + rng.uniform(0.03, 0.2) * (-1) ** step, y) for step, y in enumerate(spread(-0.5, 2.9, 25))]
    side = 2 if end == "bow" else -2
    with canvas.inside(polygon([(side, -0.5), *tear, (side, 2.9)])):
        vessel(canvas, team)
    with canvas.atop():
        canvas.stroke(line(*tear), WOOD(-1, 0.85), 0.4, blur=0.12)
        canvas.stroke(line(*tear), FIRE(0.3), 0.06)
    return canvas


def flag(team: str) -> Canvas:
    """A flag flying right from a hoist at the left edge."""
    canvas, paint = Canvas(1.8, 0.9), TEAMS[team]
    top = "M -0.865 0.36 C -0.45 0.48 -0.2 0.26 0.2 0.3"
    fly = "Q 0.55 0.36 0.85 0.26 L 0.48 -0.02 L 0.83 -0.3 Q 0.5 -0.3 0.2 -0.37"
    if team == "blue":
        fly = "Q 0.55 0.28 0.86 0.02 Q 0.55 -0.18 0.2 -0.33"
    cloth = outline(f"{top} {fly} C -0.2 -0.44 -0.45 -0.26 -0.865 -0.38 Z")
    canvas.fill(cloth, linear((-0.86, 0), (0.86, -0.2), *map(paint, (-0.2, 0.25, 0.0, -0.25, 0.3, 0.0))))
    with canvas.inside(cloth):
        canvas.stroke(cloth, BRASS(0.5), 0.07)
        canvas.fill(box(-0.9, -0.5, -0.78, 0.5), CLOTH(0.2))
    emblem(canvas, team, -0.28, 0.0, 0.27)
    return canvas


def mortar() -> Canvas:
    """A bronze barrel pointing right from a pivot at the image's centre; the muzzle is at x = 1.4 m."""
    canvas = Canvas(3, 1.2)
    canvas.solid(oval(-0.53, 0, 0.12), BRASS, 0.1)
    barrel = outline(
        "M 0 0.4 L 1.1 0.34 Q 1.22 0.35 1.3 0.44 L 1.3 -0.44",
        "Q 1.22 -0.35 1.1 -0.34 L 0 -0.4 C -0.6 -0.4 -0.6 0.4 0 0.4 Z",
    )
    sheen = (-0.45, -0.8, -0.5, -0.15, 0.15, 0.5, 1.0, 0.3)
    canvas.fill(barrel, linear((0, -0.4), (0, 0.4), *map(BRASS, sheen)))
    for x, width, half in ((0.28, 0.12, 0.43), (0.82, 0.09, 0.39), (1.24, 0.17, 0.48)):
        band = box(x, -half, x + width, half, 0.05)
        canvas.shadow(band, 0.04, 0.55)
        canvas.fill(band, linear((0, -half), (0, half), *(BRASS(light + 0.2) for light in sheen)))
    canvas.shadow(oval(0, 0, 0.18), 0.04, 0.5)
    canvas.solid(oval(0, 0, 0.18), IRON, 0.1)
    canvas.solid(oval(0, 0, 0.08), BRASS, 0.5)
    return canvas


def carriage() -> Canvas:
    """The mortar's wheeled bed, with its bearing 0.3 m above the image's centre."""
    canvas, rng = Canvas(1.6, 1.0), Random(2)
    cheek = outline(
        "M -0.75 -0.34 L -0.75 -0.08 L -0.48 -0.04 L -0.22 0.36",
        "Q 0 0.54 0.22 0.36 L 0.52 -0.04 L 0.72 -0.1 L 0.72 -0.34 Z",
    )
    canvas.fill(cheek, WOOD(-0.7))
    with canvas.inside(cheek):
        for y in spread(-0.24, 0.36, 4):
            board(canvas, rng, (-0.8, y), (0.8, y), 0.195, y * 0.4)
        canvas.stroke(cheek, IRON(-0.1), 0.09)
    canvas.rim(cheek, 0.02, IRON(0.9))
    canvas.solid(oval(0, 0.3, 0.13), IRON, 0.1)
    canvas.solid(oval(0, 0.3, 0.065), BRASS, 0.5)
    for x in (-0.44, 0.42):
        canvas.shadow(oval(x, -0.22, 0.25), 0.04, 0.6)
        canvas.solid(oval(x, -0.22, 0.245), IRON, 0.0)
        canvas.solid(oval(x, -0.22, 0.19), WOOD, 0.3)
        for spoke in range(6):
            canvas.fill(oval(*polar(0.125, spoke * math.tau / 6, (x, -0.22)), 0.032), WOOD(-0.8))
        canvas.solid(oval(x, -0.22, 0.06), BRASS, 0.4)
    return canvas


def plank() -> Canvas:
    """A splintered piece of hull."""
    canvas = Canvas(0.7, 0.2)
    ends = [
        (-0.31, -0.065),
        (0.24, -0.065),
        (0.31, -0.03),
        (0.23, 0),
        (0.29, 0.065),
        (-0.26, 0.065),
        (-0.3, 0.03),
    ]
    with canvas.inside(polygon([*ends, (-0.24, 0)])):
        board(canvas, Random(1), (-0.4, 0), (0.4, 0), 0.13, 0.2)
    return canvas


def stone() -> Canvas:
    """A block knocked from a castle."""
    canvas, rng = Canvas(0.5, 0.4), Random(3)
    boulder(canvas, rng, lump(rng, 0, 0, 0.215, 0.168, 6), STONE, 0.15)
    return canvas


PICTURES: dict[str, Callable[[], Canvas]] = {
    **{f"duel/ship_{team}": partial(ship, team) for team in TEAMS},
    **{f"duel/{end}_{team}": partial(wreck, team, end) for team in TEAMS for end in ("bow", "stern")},
    **{f"duel/flag_{team}": partial(flag, team) for team in TEAMS},
    "duel/mortar": mortar,
    "duel/carriage": carriage,
    "duel/plank": plank,
    "duel/stone": stone,
}
