"""From transforms and shapes to convex parts in the world."""

from __future__ import annotations

import math
from typing import NamedTuple

from tidewright.ecs.world.elementary import sin_cos
from tidewright.ecs.world.kernels import Array, inlined, jitable
from tidewright.systems.physics.kernels.records import Colliders, Corner, Library, Proxy, Transforms

FLAT = 1e-9
"""A collider scaled to less than this has no shape."""


class Frame(NamedTuple):
    """A `Pose`, with its rotation's sine and cosine."""

    x: float
    y: float
    angle: float
    sin: float
    cos: float
    scale_x: float
    scale_y: float


@jitable
def frame_at(x: float, y: float, angle: float, scale_x: float, scale_y: float) -> Frame:
    sin, cos = sin_cos(angle) if angle else (0.0, 1.0)
    return Frame(x, y, angle, sin, cos, scale_x, scale_y)


@inlined
def rotate(x: float, y: float, sin: float, cos: float) -> tuple[float, float]:
    return x * cos - y * sin, x * sin + y * cos


@inlined
def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@inlined
def handedness(frame: Frame) -> float:
    return -1.0 if frame.scale_x * frame.scale_y < 0 else 1.0


@inlined
def to_outer(frame: Frame, x: float, y: float) -> tuple[float, float]:
    x, y = rotate(x * frame.scale_x, y * frame.scale_y, frame.sin, frame.cos)
    return frame.x + x, frame.y + y


@inlined
def to_inner(frame: Frame, x: float, y: float) -> tuple[float, float]:
    x, y = rotate(x - frame.x, y - frame.y, -frame.sin, frame.cos)
    return x / (frame.scale_x or 1.0), y / (frame.scale_y or 1.0)


@inlined
def compose(outer: Frame, transforms: Transforms, row: int) -> Frame:
    x, y = to_outer(outer, transforms.position[row, 0], transforms.position[row, 1])
    angle = outer.angle + handedness(outer) * transforms.rotation[row]
    scale_x = outer.scale_x * transforms.scale[row, 0]
    scale_y = outer.scale_y * transforms.scale[row, 1]
    return frame_at(x, y, angle, scale_x, scale_y)


@inlined
def parent_row(transforms: Transforms, row: int) -> int:
    """Or -1. Rows only ever move down, so the search starts from where the parent last was."""
    if not transforms.parent[row]:
        return -1
    found = min(transforms.parent_row[row], len(transforms.entities) - 1)
    while found >= 0 and transforms.entities[found] != transforms.parent[row]:
        found -= 1
    transforms.parent_row[row] = found
    return found


@jitable
def parent_frame(transforms: Transforms, row: int) -> Frame:
    """Composed from the top down, as `global_pose` does."""
    depth, above = 0, parent_row(transforms, row)
    while above >= 0:
        depth, above = depth + 1, parent_row(transforms, above)
    frame = frame_at(0.0, 0.0, 0.0, 1.0, 1.0)
    for generations in range(depth, 0, -1):
        above = row
        for _ in range(generations):
            above = transforms.parent_row[above]
        frame = compose(frame, transforms, above)
    return frame


@jitable
def is_beneath(transforms: Transforms, row: int, ancestor: int) -> bool:
    """Or is it."""
    while row >= 0 and row != ancestor:
        row = parent_row(transforms, row)
    return row >= 0


@inlined
def in_physics(transforms: Transforms, colliders: Colliders, row: int) -> bool:
    simulated = transforms.entities[row] > 0 and not transforms.disabled[row]
    return colliders.present[row] and transforms.present[row] and simulated


@inlined
def slot_of(library: Library, colliders: Colliders, row: int) -> int:
    number = int(colliders.shapes[row])
    return library.slots[number] if number < len(library.slots) else -1


@inlined
def is_flat(frame: Frame) -> bool:
    return not min(abs(frame.scale_x), abs(frame.scale_y)) >= FLAT


@inlined
def place_part(
    library: Library, number: int, frame: Frame, proxy: Proxy, corners: Array[Corner], at: int
) -> int:
    """Fill a proxy and its corners, from `at`. Returns where the next one's may start."""
    part, wide, tall = library.parts[number], abs(frame.scale_x), abs(frame.scale_y)
    first, count, radius = part.first, part.count, part.radius * wide
    if radius and abs(wide - tall) > 1e-6 * wide:
        first, count, radius = first + count, part.oval_count, 0.0
    mirrored = handedness(frame) < 0
    left = bottom = math.inf
    right = top = -math.inf
    for index in range(count):
        point = first + (count - 1 - index if mirrored else index)
        corner = corners[at + index]
        x, y = to_outer(frame, library.points[point, 0], library.points[point, 1])
        corner.x, corner.y = x, y
        left, bottom, right, top = min(left, x), min(bottom, y), max(right, x), max(top, y)
    for index in range(count):
        corner, following = corners[at + index], corners[at + index + 1 if index + 1 < count else at]
        x, y = following.x - corner.x, following.y - corner.y
        edge = length(x, y)
        corner.nx, corner.ny = (y / edge + 0.0, 0.0 - x / edge) if edge else (0.0, 1.0)
    proxy.x, proxy.y, proxy.first, proxy.count, proxy.radius = frame.x, frame.y, at, count, radius
    proxy.left = left - radius
    proxy.bottom = bottom - radius
    proxy.right = right + radius
    proxy.top = top + radius
    proxy.center_x, proxy.center_y = to_outer(frame, part.center_x, part.center_y)
    proxy.inner = part.inner * min(wide, tall)
    up_x, up_y = part.up_x * frame.scale_x / wide, part.up_y * frame.scale_y / tall
    proxy.up_x, proxy.up_y = rotate(up_x, up_y, frame.sin, frame.cos)
    return at + count
