"""The interface's badges: hearts, shields and the engine's icon."""

from collections.abc import Callable
from functools import partial

from tidewright.assets.make.canvas import Canvas, linear, radial
from tidewright.assets.make.motifs import emblem
from tidewright.assets.make.palette import BRASS, FIRE, FOAM, INK, PARCHMENT, RED, SHADOW, TEAMS, WATER, WHITE
from tidewright.assets.make.shapes import blade, box, outline, oval, union

HEART = (
    "M 0 -0.8 C 0.4 -0.46 0.86 -0.14 0.86 0.32 C 0.86 0.84 0.2 0.94 0 0.46 "
    "C -0.2 0.94 -0.86 0.84 -0.86 0.32 C -0.86 -0.14 -0.4 -0.46 0 -0.8 Z"
)
SHIELD = (
    "M 0 0.9 Q 0.36 0.7 0.76 0.72 C 0.8 0 0.62 -0.56 0 -0.9 "
    "C -0.62 -0.56 -0.8 0 -0.76 0.72 Q -0.36 0.7 0 0.9 Z"
)


def heart() -> Canvas:
    """A life."""
    canvas, shape = Canvas(2, 2), outline(HEART)
    canvas.stroke(shape, PARCHMENT, 0.13)
    canvas.fill(shape, radial((0.35, 0.42), 1.35, RED(0.5), RED(0), RED(-0.55)))
    canvas.rim(shape, -0.09, RED(-0.7, 0.45))
    canvas.fill(blade((0.36, 0.6), (0.7, 0.26), 0.12, 0.08), WHITE.fade(0.8))
    return canvas


def heart_empty() -> Canvas:
    """A life lost."""
    canvas, shape = Canvas(2, 2), outline(HEART)
    canvas.fill(shape, linear((0, 0.8), (0, -0.8), INK.fade(0.65), INK.fade(0.4)))
    canvas.stroke(shape, PARCHMENT.fade(0.6), 0.1)
    return canvas


def shield(team: str) -> Canvas:
    """A team's arms."""
    canvas, shape = Canvas(2, 2), outline(SHIELD)
    canvas.solid(shape | shape.stroked(0.08), BRASS, 0.4, 0.04)
    with canvas.at(0, 0.01, scale=0.85):
        canvas.solid(shape, TEAMS[team], 0.0)
        with canvas.inside(shape):
            canvas.fill(box(-1, -1, 0, 1), SHADOW.fade(0.14))
        canvas.rim(shape, 0.06, SHADOW.fade(0.4))
    emblem(canvas, team, -0.03, 0.05, 0.47, SHADOW.fade(0.35))
    emblem(canvas, team, 0, 0.09, 0.47)
    return canvas


def icon() -> Canvas:
    """The engine's mark: a wave curling over the setting sun."""
    canvas, tile = Canvas(2, 2, 128), box(-0.96, -0.96, 0.96, 0.96, 0.42)
    canvas.fill(tile, linear((-0.3, 1), (0.3, -0.5), INK, WATER(-0.6), RED(-0.3), FIRE(0.3)))
    with canvas.inside(tile):
        canvas.glow(0.42, -0.2, 0.85, FIRE(0.5, 0.9))
        canvas.fill(oval(0.42, -0.2, 0.25), linear((0, -0.45), (0, 0.05), FIRE(0.5), FIRE(1)))
        crest = "M -1 -0.2 C -0.75 0.1 -0.62 0.66 0.0 0.68 C 0.36 0.68 0.6 0.44 0.52 0.2"
        wave = outline(
            f"{crest} C 0.4 0.4 -0.04 0.36 -0.06 -0.02 C -0.06 -0.42 0.5 -0.52 1 -0.36 L 1 -1 L -1 -1 Z"
        )
        canvas.fill(wave, linear((0, -1), (0, 0.7), WATER(-0.6), WATER(0), WATER(0.55)))
        with canvas.inside(wave):
            for out, light in ((0.14, 0.5), (0.32, 0.3), (0.52, 0.1)):
                flow = (
                    f"M 0.4 {0.3 + out * 0.5} C {-out} {0.5 + out * 0.4} {-0.1 - out} 0.1 {-0.06 - out} -0.1 "
                )
                flow += f"C {-out} {-0.45 - out} 0.5 {-0.52 - out} 1 {-0.36 - out}"
                canvas.stroke(
                    outline(flow), linear((0, -0.9), (0, 0.3), WATER(light - 0.3), WATER(light + 0.15)), 0.055
                )
        lace = (
            (0.5, 0.24, 0.085),
            (0.42, 0.38, 0.125),
            (0.24, 0.49, 0.14),
            (0.03, 0.55, 0.125),
            (-0.17, 0.54, 0.105),
            (-0.34, 0.49, 0.075),
        )
        foam = outline(
            "M -0.8 0.08 C -0.62 0.46 -0.4 0.72 0 0.72 C 0.4 0.72 0.66 0.46 0.56 0.2 Q 0 0.86 -0.8 0.08 Z"
        ) | union(oval(*bubble) for bubble in lace)
        canvas.fill(foam.moved(-0.015, -0.04) & wave, WATER(-0.2, 0.5))
        canvas.fill(foam, FOAM)
        for bead in ((0.68, 0.2, 0.04), (0.73, 0.38, 0.028), (0.6, 0.07, 0.025)):
            canvas.fill(oval(*bead), FOAM)
    return canvas


PICTURES: dict[str, Callable[[], Canvas]] = {
    **{f"ui/{paint.__name__}": paint for paint in (heart, heart_empty, icon)},
    **{f"ui/emblem_{team}": partial(shield, team) for team in TEAMS},
}
