"""Which control a direction leads to."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tidewright.ecs.world.vector import Vector2

if TYPE_CHECKING:
    from tidewright.systems.ui.control import Control

WAYS = {"left": (0, -1), "right": (0, 1), "down": (1, -1), "up": (1, 1)}
"""The axis and sign of each direction."""
SIDEWAYS_COST = 4


def neighbour(start: Control, way: str, candidates: Iterable[Control]) -> Control | None:
    """The nearest control beyond that edge of `start`, favouring those in line with it."""
    axis, sign = WAYS[way]
    center, half = _bounds(start)
    found = []
    for order, other in enumerate(candidates):
        other_center, other_half = _bounds(other)
        apart, reach = other_center - center, half + other_half
        ahead, aside = apart[axis] * sign - reach[axis], abs(apart[1 - axis])
        if other is not start and ahead > -min(half[axis], other_half[axis]):
            gap = aside - reach[1 - axis]
            cost = max(ahead, 0) + (SIDEWAYS_COST * gap + 2 * half[axis] if gap >= 0 else 0)
            # What has scrolled out of sight comes after its own list, and is not entered from elsewhere.
            hidden = _scrolled_away(other)
            if not hidden or _scroller(other) is _scroller(start):
                leaves = _scroller(start) not in (None, *other._lineage())
                found.append((leaves, round(cost), round(aside), order, other))
    return min(found)[-1] if found else None


def _bounds(control: Control) -> tuple[Vector2, Vector2]:
    low, high = control._to_screen((0, 0)), control._to_screen(control._size)
    return (low + high) / 2, Vector2(abs(high.x - low.x), abs(high.y - low.y)) / 2


def _scrolled_away(control: Control) -> bool:
    return control._window is not None and not control._window.has_point(control._size / 2)


def _scroller(control: Control) -> Control | None:
    """The innermost control that clips this one."""
    above = [*control._lineage()][1:]
    return next((one for one in above if one._window_of_children() is not one._window), None)
