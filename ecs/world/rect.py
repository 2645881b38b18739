"""A rectangle with Godot's names."""

from __future__ import annotations

from typing import Any, NamedTuple, Self

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.saved import saved
from tidewright.ecs.world.vector import Point, Vector2


class _Corners(NamedTuple):
    position: Vector2
    size: Vector2


@saved()
class Rect2(_Corners):
    """A rectangle from its lower-left corner: `Rect2(position, size)` or `Rect2(x, y, width, height)`."""

    __slots__ = ()

    def __new__(
        cls, position: Any = (0, 0), size: Any = (0, 0), width: Any = None, height: Any = None
    ) -> Self:
        more = [one for one in (width, height) if one is not None]
        try:
            (x, y), (width, height) = ((position, size), more) if more else (position, size)
        except (TypeError, ValueError):
            given = ", ".join(map(repr, (position, size, *more)))
            raise InvalidValueError(f"A Rect2 takes two points or four numbers, not {given:.80}.") from None
        return tuple.__new__(cls, (Vector2(x, y), Vector2(width, height)))

    @property
    def end(self) -> Vector2:
        """The upper-right corner."""
        return self.position + self.size

    def get_center(self) -> Vector2:
        return self.position + self.size / 2

    def has_point(self, point: Point) -> bool:
        x, y = point - self.position
        return 0 <= x < self.size.x and 0 <= y < self.size.y

    def intersection(self, other: Rect2) -> Rect2:
        """What both cover, which may have no area."""
        low, high = Vector2(*map(max, self.position, other.position)), Vector2(*map(min, self.end, other.end))
        return Rect2(low, Vector2(max(high.x - low.x, 0.0), max(high.y - low.y, 0.0)))

    def get_area(self) -> float:
        return self.size.x * self.size.y

    def has_area(self) -> bool:
        return self.size.x > 0 and self.size.y > 0

    def intersects(self, other: Rect2, include_borders: bool = False) -> bool:
        gap = max(*(self.position - other.end), *(other.position - self.end))
        return gap <= 0 if include_borders else gap < 0

    def encloses(self, other: Rect2) -> bool:
        return max(*(self.position - other.position), *(other.end - self.end)) <= 0

    def merge(self, other: Rect2) -> Rect2:
        """The least that covers both."""
        low = self.position.min(other.position)
        return Rect2(low, self.end.max(other.end) - low)

    def expand(self, point: Point) -> Rect2:
        """The least that covers it and a point."""
        return self.merge(Rect2(point))

    def grow(self, amount: float) -> Rect2:
        """By `amount` on every side."""
        margin = Vector2(amount, amount)
        return Rect2(self.position - margin, self.size + margin * 2)

    def abs(self) -> Rect2:
        """The same place, with a size that is not negative."""
        return Rect2(self.position.min(self.end), self.size.abs())
