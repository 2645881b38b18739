"""Where a traveller is along its path. Each agent asks every tick, so these use plain numbers."""

import math

from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Point


def has_passed(path: Floats, index: int, place: Point, near: float) -> bool:
    """Whether it has come near to a waypoint other than the last, or gone by it."""
    if index == 0 or index >= len(path) - 1:
        return index < len(path) - 1
    (before_x, before_y), (x, y), (after_x, after_y) = path[index - 1 : index + 2].tolist()
    past_x, past_y = place[0] - x, place[1] - y
    if past_x * past_x + past_y * past_y <= near * near:
        return True
    beyond = _along(past_x, past_y, x - before_x, y - before_y)
    return beyond > 0 and beyond + _along(past_x, past_y, after_x - x, after_y - y) > 0


def distance_from_leg(path: Floats, index: int, place: Point) -> float:
    """From the one that leads to the waypoint `index`."""
    first = max(index - 1, 0)
    ends = path[first : first + 2].tolist()
    (x, y), (end_x, end_y) = ends[0], ends[-1]
    leg_x, leg_y, off_x, off_y = end_x - x, end_y - y, place[0] - x, place[1] - y
    share = min(max((off_x * leg_x + off_y * leg_y) / (leg_x * leg_x + leg_y * leg_y or 1.0), 0.0), 1.0)
    off_x, off_y = off_x - share * leg_x, off_y - share * leg_y
    return math.sqrt(off_x * off_x + off_y * off_y)


def _along(x: float, y: float, way_x: float, way_y: float) -> float:
    return (x * way_x + y * way_y) / (math.sqrt(way_x * way_x + way_y * way_y) or 1.0)
