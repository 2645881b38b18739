"""Reads the liquid at points, from the fields that the last tick left."""

from __future__ import annotations

from tidewright.ecs.world.kernels import Array, inlined, jitable, kernel
from tidewright.systems.gpu.passes import across
from tidewright.systems.gpu.scalars import (
    HALF,
    ONE,
    TINY,
    ZERO,
    Float,
    bounded,
    flush,
    greater,
    lesser,
    reciprocal,
)
from tidewright.systems.liquid.solver.records import FLOORED, SOLID, WET, Field, Query, Step

FALLING = Float(4)  # m/s


@inlined
def _is_wet(field: Field) -> bool:
    return field.kind & WET != 0


@jitable
def _surface(fields: Array[Field], step: Step, column: int, start: int) -> tuple[int, Float]:
    """The nearest liquid cell at or below one, short of a floor, and its surface. The row is 0 if none is."""
    row, up = start, int(step.columns)
    for _ in range(start):
        field = fields[row * up + column]
        if _is_wet(field):
            break
        if field.kind & (FLOORED | SOLID) == FLOORED:
            return 0, Float(row)
        row -= 1
    if row == 0:
        return 0, ONE
    for top in range(row, step.rows - 1):
        above = fields[(top + 1) * up + column]
        if above.kind & FLOORED != 0:
            return row, Float(top + 1)
        if not _is_wet(above):
            return row, Float(top) + bounded(fields[top * up + column].fill + above.fill, HALF, ONE + HALF)
    return row, Float(step.rows - 1)


@inlined
def _level(fields: Array[Field], step: Step, column: int, bottom: int, surface: Float) -> Float:
    """What a swimmer floats towards. Falling liquid holds nothing up, and a roof is no surface."""
    if step.gravity_y > -TINY:
        return surface
    lowest = fields[bottom * step.columns + column]
    head = Float(bottom) + HALF + greater(lowest.pressure, ZERO) * reciprocal(-step.gravity_y)
    if Float(int(surface)) == surface and fields[int(surface) * step.columns + column].kind & FLOORED != 0:
        return greater(surface, head)
    standing = bottom
    for row in range(bottom, int(surface) + 1 if lowest.kind & FLOORED != 0 else bottom):
        if fields[row * step.columns + column].vy * step.speed_unit < -FALLING:
            break
        standing = row + 1
    return lesser(surface, greater(Float(standing), head + HALF))


@kernel
def sample(fields: Array[Field], queries: Array[Query], step: Step, count: int) -> None:
    for index in across(count):
        query = queries[index]
        up = int(step.columns)
        x = bounded(query.x, ONE, Float(step.columns - 1) - Float(0.01))
        y = bounded(query.y, ONE, Float(step.rows - 1) - Float(0.01))
        column, row = int(x), int(y)
        query.buried = int(fields[row * up + column].kind & SOLID != 0)
        if query.buried != 0:  # it may yet be in liquid, beside the solid
            for corner in range(4):
                at = (int(y - HALF) + (corner >> 1)) * up + int(x - HALF) + (corner & 1)
                if _is_wet(fields[at]):
                    query.buried = 0
                    column, row = int(x - HALF) + (corner & 1), int(y - HALF) + (corner >> 1)
        row, query.surface = _surface(fields, step, column, row)
        query.wet, query.bottom, query.slope = int(row > 0), query.surface, ZERO
        query.pressure, query.vx, query.vy = ZERO, ZERO, ZERO
        query.level = query.surface
        if row == 0:
            continue

        bottom = row
        for _ in range(row):
            if fields[bottom * up + column].kind & FLOORED != 0 or not _is_wet(
                fields[(bottom - 1) * up + column]
            ):
                break
            bottom -= 1
        query.bottom = Float(bottom)
        query.level = _level(fields, step, column, bottom, query.surface)
        for side in range(2):
            found, surface = _surface(fields, step, column + 2 * side - 1, row)
            if found > 0 and abs(surface - query.surface) < Float(2):
                query.slope += (Float(side) - HALF) * (surface - query.surface)

        y = y if y < query.surface else Float(row) + HALF
        total, pressure, vx, vy = TINY, ZERO, ZERO, ZERO
        for corner in range(4):
            near_column, near_row = int(x - HALF) + (corner & 1), int(y - HALF) + (corner >> 1)
            field = fields[near_row * up + near_column]
            dx, dy = x - HALF - Float(near_column), y - HALF - Float(near_row)
            if _is_wet(field):
                weight = (ONE - abs(dx)) * (ONE - abs(dy)) + Float(1e-4)
                pressure += weight * (field.pressure + step.gravity_x * dx + step.gravity_y * dy)
                total, vx, vy = total + weight, vx + weight * field.vx, vy + weight * field.vy
        share = reciprocal(total)
        query.pressure, query.vx, query.vy = flush(share * pressure), flush(share * vx), flush(share * vy)
