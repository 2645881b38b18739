"""How far apart two convex parts are, when they meet, and where.

Each function takes part `b` as moved by an offset, and its normals point from `a` to `b`.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from tidewright.ecs.world.kernels import Array, inlined, jitable
from tidewright.systems.physics.kernels.placing import length
from tidewright.systems.physics.kernels.records import Corner, Proxy

GRAZING = 1e-9
PARALLEL = 0.9999
"""The cosine above which two normals count as one."""
FAR = 1e6
"""The gap of a manifold's second point, when it has only one."""
MISSED = 2.0
"""Past the end of any motion."""


class Points(NamedTuple):
    x1: float
    y1: float
    gap1: float
    x2: float
    y2: float
    gap2: float


@inlined
def _after(part: Proxy, index: int) -> int:
    return index + 1 if index + 1 < part.first + part.count else part.first


@inlined
def lowest(corners: Array[Corner], part: Proxy, nx: float, ny: float) -> float:
    """The least of its corners' heights along a direction."""
    least = math.inf
    for index in range(part.first, part.first + part.count):
        least = min(least, nx * corners[index].x + ny * corners[index].y)
    return least


@inlined
def _best_face(corners: Array[Corner], a: Proxy, b: Proxy, x: float, y: float) -> tuple[float, float, float]:
    """The separating axis test, over the faces of `a`."""
    best, nx, ny = -math.inf, 0.0, 1.0
    for index in range(a.first, a.first + a.count if a.count > 1 else 0):
        face = corners[index]
        gap = lowest(corners, b, face.nx, face.ny) + face.nx * (x - face.x) + face.ny * (y - face.y)
        if gap > best:
            best, nx, ny = gap, face.nx, face.ny
    return best, nx, ny


@jitable
def _nearest(corners: Array[Corner], a: Proxy, b: Proxy, x: float, y: float) -> tuple[float, float, float]:
    """The shortest way from an edge of `a` to a corner of `b`, with its length squared first."""
    best, way_x, way_y = math.inf, 0.0, 0.0
    for index in range(a.first, a.first + a.count):
        start, end = corners[index], corners[_after(a, index)]
        along_x, along_y = -start.ny, start.nx
        edge = (end.x - start.x) * along_x + (end.y - start.y) * along_y
        for other in range(b.first, b.first + b.count):
            to_x, to_y = corners[other].x + x - start.x, corners[other].y + y - start.y
            run = min(max(to_x * along_x + to_y * along_y, 0.0), edge)
            to_x, to_y = to_x - run * along_x, to_y - run * along_y
            if to_x * to_x + to_y * to_y < best:
                best, way_x, way_y = to_x * to_x + to_y * to_y, to_x, to_y
    return best, way_x, way_y


@jitable
def separation(corners: Array[Corner], a: Proxy, b: Proxy, x: float, y: float) -> tuple[float, float, float]:
    """The gap, negative in an overlap, and its normal. Between polygons that is always a face's."""
    gap, nx, ny = _best_face(corners, a, b, x, y)
    other, mx, my = _best_face(corners, b, a, -x, -y)
    if other > gap:
        gap, nx, ny = other, 0.0 - mx, 0.0 - my
    radius, most = a.radius + b.radius, max(a.count, b.count)
    if most == 1 or ((radius > 0 or most == 2) and gap > -GRAZING):
        squared, way_x, way_y = _nearest(corners, a, b, x, y)
        if b.count > 1:
            other, mx, my = _nearest(corners, b, a, -x, -y)
            if other < squared:
                squared, way_x, way_y = other, -mx, -my
        gap, distance = max(gap, 0.0), math.sqrt(squared)
        if distance > gap * (1 + GRAZING) + 1e-12:  # a corner is nearest
            gap, nx, ny = distance, way_x / distance, way_y / distance
    return gap - radius, nx, ny


@jitable
def cast(
    corners: Array[Corner], a: Proxy, b: Proxy, x: float, y: float, dx: float, dy: float
) -> tuple[float, float, float, float]:
    """The share of a straight motion at which `b` meets `a`, the normal, and the gap at the start.

    It is conservative advancement (Mirtich, 1996), which on convex shapes is Newton's method.
    """
    first, nx, ny = separation(corners, a, b, x, y)
    gap, share = first, 0.0
    for _ in range(64):
        closing = -(dx * nx + dy * ny)
        if closing <= GRAZING * length(dx, dy) or share + gap / closing > 1:
            return MISSED, nx, ny, first
        if gap < GRAZING:
            break
        share += gap / closing
        gap, mx, my = separation(corners, a, b, x + share * dx, y + share * dy)
        if gap >= GRAZING or a.radius + b.radius > 0:  # on a line itself, either side would do
            nx, ny = mx, my
    return share, nx, ny, first


@inlined
def facing(corners: Array[Corner], part: Proxy, nx: float, ny: float) -> tuple[float, int]:
    """The face that looks most nearly this way, with the cosine first."""
    best, face = -2.0, part.first
    for index in range(part.first, part.first + part.count):
        cosine = corners[index].nx * nx + corners[index].ny * ny
        if cosine > best:
            best, face = cosine, index
    return (best if part.count > 1 else 0.0), face


@inlined
def _edge(
    corners: Array[Corner], part: Proxy, face: int, x: float, y: float, nx: float, ny: float
) -> tuple[float, float, float, float]:
    """Each end of a face, as a distance along the tangent and a height along the normal."""
    start, end = corners[face], corners[_after(part, face)]
    x1, y1, x2, y2 = start.x + x, start.y + y, end.x + x, end.y + y
    return y1 * nx - x1 * ny, x1 * nx + y1 * ny, y2 * nx - x2 * ny, x2 * nx + y2 * ny


@jitable
def contact_points(
    corners: Array[Corner], a: Proxy, b: Proxy, x: float, y: float, nx: float, ny: float, slack: float
) -> Points:
    """The ends of the stretch over which two faces overlap, midway between them, or else one point.

    Faces that miss each other by more than `slack` give a first gap of `FAR`.
    """
    cos_a, face_a = facing(corners, a, nx, ny)
    cos_b, face_b = facing(corners, b, -nx, -ny)
    a1, height_a1, a2, height_a2 = _edge(corners, a, face_a, 0.0, 0.0, nx, ny)
    b2, height_b2, b1, height_b1 = _edge(corners, b, face_b, x, y, nx, ny)
    low, high = max(a1, b1), min(a2, b2)
    flat = max(cos_a, cos_b) > PARALLEL and min(cos_a, cos_b) > 0.05
    if flat and high - low > 1e-6:
        slope_a = (height_a2 - height_a1) / (a2 - a1)
        slope_b = (height_b2 - height_b1) / (b2 - b1)
        top1, under1 = height_a1 + slope_a * (low - a1), height_b1 + slope_b * (low - b1)
        top2, under2 = height_a1 + slope_a * (high - a1), height_b1 + slope_b * (high - b1)
        middle1 = (top1 + under1 + a.radius - b.radius) / 2
        middle2 = (top2 + under2 + a.radius - b.radius) / 2
        gap1 = under1 - top1 - a.radius - b.radius
        gap2 = under2 - top2 - a.radius - b.radius
        x1 = middle1 * nx - low * ny
        y1 = middle1 * ny + low * nx
        x2 = middle2 * nx - high * ny
        y2 = middle2 * ny + high * nx
        return Points(x1, y1, gap1, x2, y2, gap2)
    if flat and low - high > slack and not a.radius + b.radius:
        return Points(0.0, 0.0, FAR, 0.0, 0.0, FAR)
    top, under = max(height_a1, height_a2) + a.radius, min(height_b1, height_b2) - b.radius
    if flat:
        along = (low + high) / 2
    elif cos_a < cos_b:
        along = a1 if height_a1 > height_a2 else a2
    else:
        along = b1 if height_b1 < height_b2 else b2
    middle = (top + under) / 2
    x1, y1 = middle * nx - along * ny, middle * ny + along * nx
    return Points(x1, y1, under - top, x1, y1, FAR)


@jitable
def touching_point(
    corners: Array[Corner], a: Proxy, b: Proxy, x: float, y: float, nx: float, ny: float
) -> tuple[float, float]:
    """The middle of where `b` meets the surface of `a`."""
    x1, y1, gap1, x2, y2, gap2 = contact_points(corners, a, b, x, y, nx, ny, math.inf)
    share = 0.5 if abs(gap1 - gap2) < 1e-6 else 0.0 if gap1 < gap2 else 1.0
    back = min(gap1, gap2) / 2
    return x1 + (x2 - x1) * share - nx * back, y1 + (y2 - y1) * share - ny * back
