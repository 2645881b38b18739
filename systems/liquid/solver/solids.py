"""Rays against the solids, and what they leave of the grid.

Two cells are joined unless a solid lies between their middles, however thin (Guendelman and others, 2005).
"""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, inlined, jitable, kernel
from tidewright.systems.gpu.passes import Int, across
from tidewright.systems.gpu.scalars import HALF, ONE, TWO, ZERO, Float, greater, lesser, reciprocal
from tidewright.systems.liquid.solver.records import (
    BIN_BITS,
    BIN_MARGIN,
    OPEN,
    Cell,
    Face,
    Part,
    Plane,
    Query,
    Step,
)

SEAL = Float(0.002)
"""Solids are this much larger to a ray, so that none slips along a seam."""
CLEAR, FAR = Float(BIN_MARGIN), Float(1e9)
LONG_SIDE, SHORT_SIDE = Float(0.974), Float(0.403)
"""Of a ray to the rim of the cone that has the spread of a cell's weights, at 22.5° to an axis."""


@inlined
def bin_of(coordinate: Float, cells: int) -> int:
    return min(max(int(coordinate), 0), cells - 1) >> BIN_BITS


@inlined
def bins_across(step: Step) -> int:
    return ((step.columns - 1) >> BIN_BITS) + 1


@inlined
def bin_at(step: Step, x: Float, y: Float) -> int:
    """`bins` holds where each bin's list of parts starts, and then the lists."""
    return bin_of(y, step.rows) * bins_across(step) + bin_of(x, step.columns)


@inlined
def height_over(plane: Plane, x: Float, y: Float) -> Float:
    return plane.nx * x + plane.ny * y - plane.offset


@inlined
def clip(
    planes: Array[Plane], part: Part, ax: Float, ay: Float, bx: Float, by: Float, skin: Float
) -> tuple[Float, Float, int]:
    """Where a segment enters and leaves a swollen part, and by which plane it enters (Cyrus and Beck).

    It misses if it leaves first. If it starts inside, the plane is -1.
    """
    if lesser(ax, bx) > part.right + skin or greater(ax, bx) < part.left - skin:
        return ONE, ZERO, -1
    if lesser(ay, by) > part.top + skin or greater(ay, by) < part.bottom - skin:
        return ONE, ZERO, -1
    enters, leaves, entrance = ZERO, ONE, -1
    for index in range(part.first, part.last):
        a, b = height_over(planes[index], ax, ay) - skin, height_over(planes[index], bx, by) - skin
        if a > ZERO and b > ZERO:
            return ONE, ZERO, -1
        if a > ZERO:
            share = a * reciprocal(a - b)
            if share >= enters:
                enters, entrance = share, index
        elif b > ZERO:
            leaves = lesser(leaves, -a * reciprocal(b - a))
    return enters, leaves, entrance


@inlined
def nearest_plane(planes: Array[Plane], part: Part, x: Float, y: Float) -> tuple[Float, int]:
    """The one that a point is furthest above. The part is no nearer than that."""
    height, nearest = -FAR, 0
    for index in range(part.first, part.last):
        if height_over(planes[index], x, y) > height:
            height, nearest = height_over(planes[index], x, y), index
    return height, nearest


@jitable
def cast(
    bins: Array[Int],
    parts: Array[Part],
    planes: Array[Plane],
    near: int,
    ax: Float,
    ay: Float,
    bx: Float,
    by: Float,
) -> tuple[Float, int, int]:
    """How far a short segment gets among one bin's parts, and the first and last bodies on it."""
    soonest, latest, first, last = ONE, -ONE, OPEN, OPEN
    for entry in range(bins[near], bins[near + 1]):
        part = parts[bins[entry]]
        enters, leaves, _ = clip(planes, part, ax, ay, bx, by, SEAL)
        if enters <= leaves and enters <= soonest:
            soonest, first = enters, int(part.body)
        if enters <= leaves and leaves > latest:
            latest, last = leaves, int(part.body)
    return soonest, first, last


@jitable
def is_walled_off(
    bins: Array[Int],
    parts: Array[Part],
    planes: Array[Plane],
    step: Step,
    ax: Float,
    ay: Float,
    bx: Float,
    by: Float,
    own: int,
) -> bool:
    """Whether a segment meets any part but `own`; or if that is -1, any that it does not start at."""
    left, right = bin_of(lesser(ax, bx), step.columns), bin_of(greater(ax, bx), step.columns)
    for row in range(bin_of(lesser(ay, by), step.rows), bin_of(greater(ay, by), step.rows) + 1):
        for entry in range(bins[row * bins_across(step) + left], bins[row * bins_across(step) + right + 1]):
            part = parts[bins[entry]]
            enters, leaves, _ = clip(planes, part, ax, ay, bx, by, SEAL)
            if enters <= leaves and bins[entry] != own:
                height, _ = nearest_plane(planes, part, ax, ay)
                if own >= 0 or height > Float(0.05):
                    return True
    return False


@inlined
def _clearance(
    bins: Array[Int], parts: Array[Part], planes: Array[Plane], near: int, x: Float, y: Float
) -> tuple[Float, int]:
    clearance, body = CLEAR, OPEN
    for entry in range(bins[near], bins[near + 1]):
        part = parts[bins[entry]]
        if part.left - CLEAR < x < part.right + CLEAR and part.bottom - CLEAR < y < part.top + CLEAR:
            height, _ = nearest_plane(planes, part, x, y)
            if height - SEAL < clearance:
                clearance, body = height - SEAL, int(part.body)
    return clearance, body


@inlined
def capacity_at(
    bins: Array[Int], parts: Array[Part], planes: Array[Plane], step: Step, x: Float, y: Float
) -> Float:
    near, seen = bin_at(step, x, y), ZERO
    for ray in range(8):
        dx, dy = (LONG_SIDE, SHORT_SIDE) if ray & 4 == 0 else (SHORT_SIDE, LONG_SIDE)
        dx, dy = dx if ray & 1 == 0 else -dx, dy if ray & 2 == 0 else -dy
        reach, _, _ = cast(bins, parts, planes, near, x, y, x + dx, y + dy)
        seen += reach * reach * (Float(3) - TWO * reach)
    return Float(0.125) * seen


@kernel
def survey(
    bins: Array[Int],
    parts: Array[Part],
    planes: Array[Plane],
    cells: Array[Cell],
    faces: Array[Face],
    step: Step,
) -> None:
    """Finds what each cell can see, and clears the sums that particles add to."""
    for row in across(step.rows):
        for column in across(step.columns):
            at, x, y = row * step.columns + column, Float(column) + HALF, Float(row) + HALF
            cell = cells[at]
            near = bin_at(step, x, y)
            cell.clearance, cell.nearest = _clearance(bins, parts, planes, near, x, y)
            cell.amount, cell.crowds = 0, 0
            for axis in range(2):
                face = faces[2 * at + axis]
                face.low, face.high, face.weight, face.momentum = OPEN, OPEN, 0, 0
                if cell.clearance <= ONE:
                    from_x, from_y = x - Float(1 - axis), y - Float(axis)
                    _, face.low, face.high = cast(bins, parts, planes, near, from_x, from_y, x, y)


@kernel
def find_room(
    bins: Array[Int], parts: Array[Part], planes: Array[Plane], queries: Array[Query], step: Step, count: int
) -> None:
    """A point is `wet` unless it is in a solid."""
    for index in across(count):
        query = queries[index]
        clearance, _ = _clearance(bins, parts, planes, bin_at(step, query.x, query.y), query.x, query.y)
        query.wet = int(clearance > ZERO)
