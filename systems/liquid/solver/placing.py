"""Puts the solids on the grid, on the CPU: their planes, their probes, and the bins that list them."""

from __future__ import annotations

import math

from tidewright.ecs.world.kernels import Array, Record, inlined, kernel
from tidewright.systems.gpu.passes import Int
from tidewright.systems.gpu.scalars import Float
from tidewright.systems.liquid.solver.records import BIN_BITS, BIN_MARGIN, Body, Part, Plane, Probe
from tidewright.systems.liquid.solver.shapes import Shapes
from tidewright.systems.physics.kernels.placing import Frame, frame_at, length, rotate, to_outer
from tidewright.systems.physics.kernels.records import State

PROBE_LENGTH, MOST_PROBES = 0.5, 512
"""In cells, and on one edge."""
RESOLVED = 1.5
"""Cells. The grid sees a body that is thicker than this."""


class Region(Record):
    """A liquid's grid during one tick."""

    x: float  # in the world, of its lower left
    y: float
    from_x: float  # and a tick ago
    from_y: float
    cell: float  # m
    delta: float
    density: float
    columns: int
    rows: int
    floaters: int
    ceiling: int  # no particle is higher


@inlined
def _pose(state: State, region: Region, body: Body) -> Frame:
    """Fills in how it moved. Returns its frame at the end of that, in cells."""
    moving, scale = 0.0 if state.asleep else 1.0, 1 / region.cell
    turn = frame_at(0.0, 0.0, moving * state.turn, 1.0, 1.0)
    from_x, from_y = (state.pivot_x - region.from_x) * scale + 1, (state.pivot_y - region.from_y) * scale + 1
    x = (state.pivot_x + moving * state.dx - region.x) * scale + 1
    y = (state.pivot_y + moving * state.dy - region.y) * scale + 1
    body.x, body.y, body.from_x, body.from_y = Float(x), Float(y), Float(from_x), Float(from_y)
    body.sin, body.cos = single(turn.sin), Float(turn.cos)
    body.moved = Int(abs(x - from_x) + abs(y - from_y) + abs(turn.angle) > 1e-7)
    body.vx = single((moving * state.vx * region.delta - region.x + region.from_x) * scale)
    body.vy = single((moving * state.vy * region.delta - region.y + region.from_y) * scale)
    body.spin = single(moving * state.spin * region.delta)
    arm_x, arm_y = rotate(state.x - state.pivot_x, state.y - state.pivot_y, turn.sin, turn.cos)
    wide, tall = state.scale_x * scale, state.scale_y * scale
    return frame_at(x + arm_x * scale, y + arm_y * scale, state.angle + turn.angle, wide, tall)


@inlined
def single(value: float | Float) -> Float:
    """Never a denormal, which a GPU would take as zero."""
    return Float(0.0 if -1e-12 < value < 1e-12 else value)


@inlined
def _travel(body: Body, part: Part) -> float:
    """The furthest that any of a part has moved."""
    arm = max(abs(part.left - body.x), abs(part.right - body.x))
    arm += max(abs(part.bottom - body.y), abs(part.top - body.y))
    turn = length(float(body.sin), float(body.cos - 1))
    return body.moved * (length(float(body.x - body.from_x), float(body.y - body.from_y)) + turn * float(arm))


@inlined
def _clamped(value: float | Float, low: int, high: int) -> int:
    return int(min(max(value, low), high))


@kernel
def place_solids(
    states: Array[State],
    chosen: Array[int],
    shapes: Shapes,
    region: Region,
    bodies: Array[Body],
    parts: Array[Part],
    planes: Array[Plane],
    probes: Array[Probe],
) -> tuple[int, int, int]:
    """Counts the parts, planes and probes. It fills only as many probes as there is room for."""
    part_count = plane_count = probe_count = lines = 0
    for index in range(len(bodies)):
        body, frame = bodies[index], frame_at(1.0, 1.0, 0.0, 1 / region.cell, 1 / region.cell)
        if index < len(chosen):
            frame = _pose(states[chosen[index]], region, body)
        west, south, east, north = math.inf, math.inf, -math.inf, -math.inf
        for piece in range(shapes.spans[index, 0], shapes.spans[index, 1]):
            part, first = parts[part_count], shapes.pieces[piece, 0]
            left, bottom, right, top = math.inf, math.inf, -math.inf, -math.inf
            for side in range(first, shapes.pieces[piece, 1]):
                x, y = to_outer(frame, shapes.sides[side, 0], shapes.sides[side, 1])
                left, bottom, right, top = min(left, x), min(bottom, y), max(right, x), max(top, y)
                nx, ny = shapes.sides[side, 2] / frame.scale_x, shapes.sides[side, 3] / frame.scale_y
                nx, ny = rotate(nx / length(nx, ny), ny / length(nx, ny), frame.sin, frame.cos)
                plane = planes[plane_count + side - first]
                plane.nx, plane.ny, plane.offset = single(nx), single(ny), single(nx * x + ny * y)
            part.left, part.bottom, part.right, part.top = (
                Float(left),
                Float(bottom),
                Float(right),
                Float(top),
            )
            margin = _travel(body, part)
            if min(right, top) < -margin or max(left - region.columns, bottom - region.ceiling) > margin:
                continue
            part.first, part.body = Int(plane_count), Int(index)
            part_count, plane_count = part_count + 1, plane_count + shapes.pieces[piece, 1] - first
            part.last = Int(plane_count)
            west, south, east, north = min(west, left), min(south, bottom), max(east, right), max(north, top)
        if index >= region.floaters:
            continue

        body.left, body.right = (
            Int(_clamped(west - 1, 1, region.columns)),
            Int(_clamped(east + 2, 1, region.columns - 1)),
        )
        body.bottom = Int(_clamped(south - 1, 1, region.rows - 1))
        body.top = Int(_clamped(north + 2, int(body.bottom), region.rows - 1))
        body.sums, body.first, lines = Int(lines), Int(probe_count), lines + int(body.top - body.bottom)
        area, perimeter, outwards = 0.0, 1e-9, math.copysign(1.0, frame.scale_x * frame.scale_y)
        for edge in range(shapes.spans[index, 2], shapes.spans[index, 3]):
            ax, ay = to_outer(frame, shapes.edges[edge, 0], shapes.edges[edge, 1])
            bx, by = to_outer(frame, shapes.edges[edge, 2], shapes.edges[edge, 3])
            long = length(bx - ax, by - ay)
            area += outwards * ((ax - frame.x) * (by - ay) - (ay - frame.y) * (bx - ax)) / 2
            perimeter += long
            count = _clamped(long / PROBE_LENGTH + 0.999, 0, MOST_PROBES)
            for number in range(min(count, len(probes) - probe_count)):
                probe, share = probes[probe_count + number], (number + 0.5) / count
                probe.x, probe.y = single(ax + share * (bx - ax)), single(ay + share * (by - ay))
                probe.nx, probe.ny = single(outwards * (by - ay) / long), single(outwards * (ax - bx) / long)
                probe.length = Float(long / count)
            probe_count += count
        body.last, body.area = Int(probe_count), single(area)
        body.thinness = single(max(1 - 2 * area / perimeter / RESOLVED, 0.0))
    return part_count, plane_count, probe_count


@kernel
def sort_into_bins(
    bodies: Array[Body], parts: Array[Part], planes: Array[Plane], region: Region, bins: Array[Int]
) -> int:
    """`bins` starts as zeros. Returns how much of it is needed, and fills it if it is that long."""
    side = 1 << BIN_BITS
    columns, rows = ((region.columns - 1) >> BIN_BITS) + 1, ((region.rows - 1) >> BIN_BITS) + 1
    count = columns * rows
    for filling in range(2):
        for index in range(len(parts)):
            part = parts[index]
            margin = BIN_MARGIN + _travel(bodies[part.body], part)
            left = _clamped((part.left - margin) / side, 0, columns - 1)
            right = _clamped((part.right + margin) / side, 0, columns - 1)
            bottom = _clamped((part.bottom - margin) / side, 0, rows - 1)
            for row in range(bottom, _clamped((part.top + margin) / side, 0, rows - 1) + 1):
                for column in range(left, right + 1):
                    x, y, near = (column + 0.5) * side, (row + 0.5) * side, True
                    for number in range(part.first, part.last if row < rows - 1 else part.first):
                        plane = planes[number]  # the top row also stands for all that is above it
                        reach = (abs(plane.nx) + abs(plane.ny)) * side / 2 + margin
                        near = near and bool(plane.nx * x + plane.ny * y - plane.offset < reach)
                    if near and filling:
                        bins[row * columns + column] -= 1
                        bins[bins[row * columns + column]] = Int(index)
                    elif near:
                        bins[row * columns + column] += 1
        if not filling:
            end = count + 1
            for number in range(count + 1):
                end += int(bins[number])
                bins[number] = Int(end)
            if end > len(bins):
                return end
    return int(bins[count])
