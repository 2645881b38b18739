"""How a particle shares itself among the cells and faces round it: bilinearly, but not through a wall."""

from __future__ import annotations

from tidewright.ecs.world.kernels import inlined
from tidewright.systems.gpu.scalars import HALF, ONE, ZERO, Float, reciprocal, root
from tidewright.systems.liquid.solver.records import FASTEST, PER_CELL, Step

WEIGHT_UNIT, MOMENTUM_UNIT, HIT_UNIT = Float(4096), Float(256), Float(16384)
"""Sums are whole numbers of these parts, so that their order does not matter."""
FULL = Float(PER_CELL * WEIGHT_UNIT)


@inlined
def is_on_grid(step: Step, x: Float, y: Float) -> bool:
    return bool(ONE <= x < Float(step.columns - 1) and ONE <= y < Float(step.rows - 1))


@inlined
def quarter_at(x: Float, y: Float) -> int:
    """The first of its bits in a cell's `crowds`."""
    return 7 * ((int(x + x) & 1) + 2 * (int(y + y) & 1))


@inlined
def limited(vx: Float, vy: Float) -> tuple[Float, Float]:
    squared = vx * vx + vy * vy
    if squared <= FASTEST * FASTEST:
        return vx, vy
    scale = FASTEST * reciprocal(root(squared))
    return scale * vx, scale * vy


@inlined
def face_weights(
    along: Float, aside: Float, a: int, b: int, c: int, d: int
) -> tuple[Float, Float, Float, Float]:
    """For the faces behind and ahead of it along one axis, in two lines of cells.

    `a` and `b` say whether the two nearest cells of the first line count, and `c` and `d` those of the
    second. A face counts if it belongs to one that does.
    """
    ahead = along - Float(int(along))
    behind, first = ONE - ahead, ONE - aside
    if ahead < HALF:
        a, c = a | b, c | d
    else:
        b, d = a | b, c | d
    return (
        behind * first if a != 0 else ZERO,
        ahead * first if b != 0 else ZERO,
        behind * aside if c != 0 else ZERO,
        ahead * aside if d != 0 else ZERO,
    )
