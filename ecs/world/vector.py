"""A 2D vector with Godot's method names."""

from __future__ import annotations

import math
from typing import NamedTuple, NoReturn

from tidewright.ecs.world.maths import atan2, sin_cos

Point = tuple[float, float]
_new = tuple.__new__  # twice as quick as calling the class


def _many(other: object) -> bool:
    """Whether it is an array of vectors, which numpy then combines with this one row by row."""
    return getattr(other, "ndim", 1) > 1


class Vector2(NamedTuple):
    """An immutable (x, y) pair. In the world it is in metres, with y up."""

    x: float = 0.0
    y: float = 0.0

    @staticmethod
    def from_angle(angle: float) -> Vector2:
        """The unit vector `angle` radians counter-clockwise from +x."""
        sin, cos = sin_cos(angle)
        return _new(Vector2, (cos, sin))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(
            "A Vector2 cannot be changed. Assign a new one, as in `self.position += (1, 0)`."
        )

    def __add__(self, other: Point) -> Vector2:  # type: ignore[override]
        if not isinstance(other, tuple) and _many(other):
            return NotImplemented
        return _new(Vector2, (self.x + other[0], self.y + other[1]))

    def __radd__(self, other: Point) -> Vector2:
        return self + other

    def __sub__(self, other: Point) -> Vector2:
        if not isinstance(other, tuple) and _many(other):
            return NotImplemented
        return _new(Vector2, (self.x - other[0], self.y - other[1]))

    def __rsub__(self, other: Point) -> Vector2:
        return _new(Vector2, (other[0] - self.x, other[1] - self.y))

    def __mul__(self, factor: float | Point) -> Vector2:  # type: ignore[override]
        if isinstance(factor, tuple):
            return _new(Vector2, (self.x * factor[0], self.y * factor[1]))
        if type(factor) is not float and getattr(factor, "ndim", 0) > 0:
            return NotImplemented
        return _new(Vector2, (self.x * factor, self.y * factor))

    def __rmul__(self, factor: float | Point) -> Vector2:  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> Vector2:
        return _new(Vector2, (self.x / divisor, self.y / divisor))

    def __neg__(self) -> Vector2:
        return _new(Vector2, (-self.x, -self.y))

    def __bool__(self) -> bool:
        return bool(self.x or self.y)

    def length(self) -> float:
        return math.sqrt(self.x * self.x + self.y * self.y)

    def distance_to(self, other: Point) -> float:
        return (self - other).length()

    def direction_to(self, other: Point) -> Vector2:
        return (other - self).normalized()

    def normalized(self) -> Vector2:
        """The same direction with length 1. The zero vector stays zero."""
        return self / self.length() if self else self

    def limit_length(self, length: float = 1.0) -> Vector2:
        return self.normalized() * length if self.length() > length else self

    def angle(self) -> float:
        return atan2(self.y, self.x)

    def angle_to(self, other: Point) -> float:
        """The shorter turn from this direction to `other`, positive counter-clockwise."""
        return atan2(self.cross(other), self.dot(other))

    def rotated(self, angle: float) -> Vector2:
        sin, cos = sin_cos(angle)
        return _new(Vector2, (self.x * cos - self.y * sin, self.x * sin + self.y * cos))

    def dot(self, other: Point) -> float:
        return self.x * other[0] + self.y * other[1]

    def cross(self, other: Point) -> float:
        return self.x * other[1] - self.y * other[0]

    def lerp(self, other: Point, weight: float) -> Vector2:
        return self + (other - self) * weight

    def move_toward(self, other: Point, distance: float) -> Vector2:
        return self + (other - self).limit_length(distance)
