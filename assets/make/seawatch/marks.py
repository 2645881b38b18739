"""Small marks for the chart, the ship cards and the ports' log."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from tidewright.assets.make.canvas import Canvas, linear, radial
from tidewright.assets.make.palette import BRASS, FIRE, FOAM, INK, RED, WATER, WEED, Color, Material, rgb
from tidewright.assets.make.seawatch import survey
from tidewright.assets.make.shapes import Shape, box, line, outline, oval, polar, polygon


def _hex(color: Color, warning: bool) -> Canvas:
    """A hex within reach, at the chart's scale."""
    canvas = Canvas(1.32, 1.32, 80)
    shape = polygon([(x * 0.93, y * 0.93) for x, y in survey.corners((0, 0))])
    canvas.fill(shape, radial((0, 0), 0.62, color.fade(0.02), color.fade(0.06), color.fade(0.34)))
    canvas.stroke(shape, color.fade(0.95), 0.04)
    if warning:
        sign = polygon([(-0.13, -0.44), (0.13, -0.44), (0, -0.21)])
        canvas.fill(sign | sign.stroked(0.06), color)
        canvas.fill(line((0, -0.28), (0, -0.35)).stroked(0.04) | oval(0, -0.41, 0.023), INK)
    return canvas


def _quiet(rounds: int) -> Canvas:
    """Level water, in a dial with a part lit for each round that it stays so."""
    canvas = Canvas(1, 1)
    canvas.fill(oval(0, 0, 0.36), INK.fade(0.5))
    for part in range(5):
        angles = (math.pi / 2 - (part + 0.13 + step * 0.185) * math.tau / 5 for step in range(5))
        arc = line(*(polar(0.34, angle) for angle in angles))
        canvas.stroke(arc, FOAM.fade(0.85 if part < rounds else 0.15), 0.07)
    for y in (-0.07, 0.07):
        canvas.stroke(line((-0.14, y), (0.14, y)), FOAM.fade(0.8), 0.06)
    return canvas


def _sea_state(roughness: int) -> Canvas:
    """A crest for each grade. A sea that stops a ship also darkens its hex."""
    canvas = Canvas(1.32, 1.32, 80)
    if roughness > 1:
        shape = polygon([(x * 0.97, y * 0.97) for x, y in survey.corners((0, 0))])
        canvas.fill(shape, INK.fade(0.24 if roughness == 2 else 0.5))
    for row in range(roughness):
        y = 0.17 * (row - (roughness - 1) / 2) - 0.03
        crest = outline(
            f"M -0.26 {y} Q -0.16 {y} -0.12 {y + 0.09} Q 0 {y - 0.09} 0.12 {y + 0.09} Q 0.16 {y} 0.26 {y}"
        )
        canvas.stroke(crest, FOAM.fade(0.9 if roughness > 1 else 0.35), 0.045)
    return canvas


def _stamp(ground: Shape, material: Material, sign: str) -> Canvas:
    canvas = Canvas(1, 1)
    canvas.solid(ground, material, 0.1, 0.03)
    canvas.stroke(outline(sign), FOAM, 0.12)
    return canvas


def slots() -> Canvas:
    """The eight wells of a hold, 27 units apart."""
    canvas = Canvas(222, 36, 2)
    for left in range(-108, 108, 27):
        well = box(left, -15, left + 25, 15, 5)
        canvas.fill(well, linear((0, 15), (0, -15), INK.mix(Color(0, 0, 0), 0.45), INK))
        canvas.stroke(well, linear((0, 15), (0, -15), WATER(0, 0.2), BRASS(0.2, 0.55)), 1)
    return canvas


PICTURES: dict[str, Callable[[], Canvas]] = {
    "seawatch/hex": partial(_hex, rgb("#ffffff"), False),
    **{f"seawatch/sea_{roughness}": partial(_sea_state, roughness) for roughness in (1, 2, 3)},
    "seawatch/hex_warning": partial(_hex, FIRE(0.15), True),
    **{f"seawatch/quiet_{rounds}": partial(_quiet, rounds) for rounds in range(1, 6)},
    "seawatch/admitted": partial(_stamp, oval(0, 0, 0.44), WEED, "M -0.2 0 L -0.05 -0.16 L 0.21 0.17"),
    "seawatch/refused": partial(
        _stamp, box(-0.4, -0.4, 0.4, 0.4, 0.1), RED, "M -0.17 -0.17 L 0.17 0.17 M -0.17 0.17 L 0.17 -0.17"
    ),
    "seawatch/breakthrough": partial(
        _stamp, oval(0, 0, 0.44), FIRE, "M -0.22 0 L 0.2 0 M 0.03 0.18 L 0.21 0 L 0.03 -0.18"
    ),
    "seawatch/slots": slots,
}
