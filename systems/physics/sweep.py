"""Slides one convex part against another. pymunk can only test a shape where it stands.

One part touches another exactly when its offset lies inside their Minkowski difference, so every
question becomes one about a point and a single `Part`.
"""

from __future__ import annotations

import math

from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics.geometry import Part, convex_hull, edges_of

GRAZING = 1e-9


def difference(obstacle: Part, mover: Part) -> Part:
    """The offsets of `mover` at which it overlaps `obstacle`."""
    points = convex_hull((x - mx, y - my) for x, y in obstacle.points for mx, my in mover.points)
    return Part(points, obstacle.radius + mover.radius)


def clearance(part: Part, point: Point) -> tuple[float, Vector2]:
    """The distance from a part to a point, negative inside, and the shortest way out."""
    x, y = point
    nearest, way = math.inf, (0.0, 1.0)
    outermost, face = -math.inf, (0.0, 1.0)
    for (ax, ay), (bx, by) in edges_of(part.points):
        along_x, along_y, to_x, to_y = bx - ax, by - ay, x - ax, y - ay
        if length := math.hypot(along_x, along_y):
            along_x, along_y = along_x / length, along_y / length
            if (height := to_x * along_y - to_y * along_x) > outermost:
                outermost, face = height, (along_y, -along_x)
            run = min(max(to_x * along_x + to_y * along_y, 0.0), length)
            to_x, to_y = to_x - run * along_x, to_y - run * along_y
        if (distance := math.hypot(to_x, to_y)) < nearest:
            nearest, way = distance, (to_x, to_y)
    if nearest < GRAZING or (len(part.points) > 2 and outermost <= 0):
        return -nearest - part.radius, Vector2(*face)
    return nearest - part.radius, Vector2(*way) / nearest


def cast(part: Part, start: Point, motion: Point) -> tuple[float, Vector2] | None:
    """The share of `motion` after which a point enters a part from outside, and the normal there."""
    (x, y), (move_x, move_y), radius = start, motion, part.radius
    squared = move_x * move_x + move_y * move_y
    first: tuple[float, Vector2] | None = None
    for (ax, ay), (bx, by) in edges_of(part.points) if squared else ():
        to_x, to_y = x - ax, y - ay
        if length := math.hypot(bx - ax, by - ay):
            along_x, along_y = (bx - ax) / length, (by - ay) / length
            height, closing = to_x * along_y - to_y * along_x - radius, move_y * along_x - move_x * along_y
            if closing > GRAZING * math.sqrt(squared) and -GRAZING <= height <= closing:
                share = max(height, 0.0) / closing
                run = (to_x + share * move_x) * along_x + (to_y + share * move_y) * along_y
                if -GRAZING <= run <= length + GRAZING and (first is None or share < first[0]):
                    first = share, Vector2(along_y + 0.0, 0.0 - along_x)
        towards = -(to_x * move_x + to_y * move_y)
        outside = to_x * to_x + to_y * to_y - radius * radius
        if radius and towards > 0 <= outside and (room := towards * towards - squared * outside) > 0:
            share = (towards - math.sqrt(room)) / squared
            if share <= 1 and (first is None or share < first[0]):
                first = share, Vector2(to_x + share * move_x, to_y + share * move_y) / radius
    return first


def touching_point(obstacle: Part, mover: Part, offset: Point, normal: Vector2) -> Vector2:
    """The middle of where an obstacle's surface meets a mover that has been shifted by `offset`."""
    tangent = Vector2(-normal.y, normal.x)

    def facing(part: Part, way: Vector2) -> tuple[float, list[float]]:
        farthest = max(way.dot(point) for point in part.points)
        return farthest, [tangent.dot(point) for point in part.points if way.dot(point) > farthest - 1e-6]

    (height, theirs), (_, ours), shift = facing(obstacle, normal), facing(mover, -normal), tangent.dot(offset)
    middle = (max(min(theirs), min(ours) + shift) + min(max(theirs), max(ours) + shift)) / 2
    return normal * (height + obstacle.radius) + tangent * middle
