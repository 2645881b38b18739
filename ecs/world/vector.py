"""A 2D vector with Godot's method names."""

from __future__ import annotations

import math
from typing import Any, ClassVar, NamedTuple, NoReturn

import numpy as np

from tidewright.ecs.world import scalars
from tidewright.ecs.world.maths import atan2, sin_cos

Point = tuple[float, float]
_new = tuple.__new__  # twice as quick as calling the class


def _many(other: object) -> bool:
    """Whether it is an array of vectors, which numpy then combines with this one row by row."""
    return getattr(other, "ndim", 1) > 1


class _Pair(NamedTuple):
    x: float = 0.0
    y: float = 0.0


class Vector2(_Pair):
    """An immutable (x, y) pair. In the world it is in metres, with y up."""

    __slots__ = ()
    __array_priority__ = -1.0  # a numpy number leaves arithmetic with a vector to it, and an array does not

    ZERO: ClassVar[Vector2]
    ONE: ClassVar[Vector2]
    INF: ClassVar[Vector2]
    LEFT: ClassVar[Vector2]
    RIGHT: ClassVar[Vector2]
    UP: ClassVar[Vector2]
    """(0, 1), since y is up."""
    DOWN: ClassVar[Vector2]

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
        return self + ((other, other) if isinstance(other, np.generic) else other)

    def __sub__(self, other: Point) -> Vector2:
        if not isinstance(other, tuple) and _many(other):
            return NotImplemented
        return _new(Vector2, (self.x - other[0], self.y - other[1]))

    def __rsub__(self, other: Point) -> Vector2:
        if not isinstance(other, tuple) and isinstance(other, np.generic):
            other = other, other
        return _new(Vector2, (other[0] - self.x, other[1] - self.y))

    def __mul__(self, factor: float | Point) -> Vector2:  # type: ignore[override]
        if isinstance(factor, tuple):
            return _new(Vector2, (self.x * factor[0], self.y * factor[1]))
        if type(factor) is not float and getattr(factor, "ndim", 0) > 0:
            return NotImplemented
        return _new(Vector2, (self.x * factor, self.y * factor))

    def __rmul__(self, factor: float | Point) -> Vector2:  # type: ignore[override]
        if type(factor) is float:
            return _new(Vector2, (self.x * factor, self.y * factor))
        return self * (factor.item() if isinstance(factor, np.generic) else factor)

    def __truediv__(self, divisor: float | Point) -> Vector2:
        if type(divisor) is not float and isinstance(divisor, tuple):
            return _new(Vector2, (self.x / divisor[0], self.y / divisor[1]))
        return _new(Vector2, (self.x / divisor, self.y / divisor))

    def __rtruediv__(self, dividend: Any) -> Vector2:
        x, y = dividend if isinstance(dividend, tuple) else (dividend, dividend)
        return _new(Vector2, (x / self.x, y / self.y))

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

    def length_squared(self) -> float:
        return self.x * self.x + self.y * self.y

    def distance_squared_to(self, other: Point) -> float:
        return (self - other).length_squared()

    def angle_to_point(self, other: Point) -> float:
        """The angle of the line from this point to `other`."""
        return (other - self).angle()

    def aspect(self) -> float:
        return self.x / self.y

    def orthogonal(self) -> Vector2:
        """(y, -x), as in Godot. With y up, that is a quarter turn clockwise."""
        return _new(Vector2, (self.y, -self.x))

    def project(self, other: Point) -> Vector2:
        """Its part along `other`."""
        onto = Vector2(*other)
        return onto * (self.dot(onto) / onto.length_squared()) if onto else onto

    def slide(self, normal: Point) -> Vector2:
        """Its part along a surface."""
        return self - self.project(normal)

    def bounce(self, normal: Point) -> Vector2:
        """As it would leave a surface."""
        return self - self.project(normal) * 2.0

    def reflect(self, line: Point) -> Vector2:
        """Mirrored in a line of that direction. For a surface's normal, use `bounce`."""
        return -self.bounce(line)

    def slerp(self, other: Point, weight: float) -> Vector2:
        """Turn the shorter way towards `other`, and blend the lengths."""
        start, end = self.length(), Vector2(*other).length()
        if not (start and end):
            return self.lerp(other, weight)
        return self.rotated(self.angle_to(other) * weight) * (scalars.lerp(start, end, weight) / start)

    def abs(self) -> Vector2:
        return Vector2(abs(self.x), abs(self.y))

    def sign(self) -> Vector2:
        return Vector2(scalars.sign(self.x), scalars.sign(self.y))

    def floor(self) -> Vector2:
        return Vector2(*np.floor(self).tolist())

    def ceil(self) -> Vector2:
        return Vector2(*np.ceil(self).tolist())

    def round(self) -> Vector2:
        """Halves go away from zero."""
        whole = self.abs().floor()
        x, y = self.abs() - whole
        return (whole + Vector2(float(x >= 0.5), float(y >= 0.5))) * self.sign()

    def snapped(self, step: Point) -> Vector2:
        return Vector2(*map(scalars.snapped, self, step))

    def clamp(self, low: Point, high: Point) -> Vector2:
        return Vector2(scalars.clamp(self.x, low[0], high[0]), scalars.clamp(self.y, low[1], high[1]))

    def min(self, other: Point) -> Vector2:
        return Vector2(*map(min, self, other))

    def max(self, other: Point) -> Vector2:
        return Vector2(*map(max, self, other))

    def posmod(self, modulus: float) -> Vector2:
        return Vector2(self.x % modulus, self.y % modulus)

    def is_equal_approx(self, other: Point) -> bool:
        return all(map(scalars.is_equal_approx, self, other))

    def is_zero_approx(self) -> bool:
        return all(map(scalars.is_zero_approx, self))

    def is_normalized(self) -> bool:
        return abs(self.length_squared() - 1) < 1e-3

    def is_finite(self) -> bool:
        return all(map(math.isfinite, self))


Vector2.ZERO, Vector2.ONE, Vector2.INF = Vector2(), Vector2(1.0, 1.0), Vector2(math.inf, math.inf)
Vector2.LEFT, Vector2.RIGHT = Vector2(-1.0, 0.0), Vector2(1.0, 0.0)
Vector2.UP, Vector2.DOWN = Vector2(0.0, 1.0), Vector2(0.0, -1.0)
