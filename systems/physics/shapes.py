"""The shapes that authors give to bodies and areas. Sizes are in metres, round the node's origin."""

from __future__ import annotations

import itertools
from collections.abc import Sized
from dataclasses import dataclass
from typing import Any

from tidewright.ecs.scene.units import Metres
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.saved import saved
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics.concave import convex_pieces, first_crossing
from tidewright.systems.physics.geometry import Part, convex_hull, edges_of, rectangle

SMALLEST, LARGEST = 1e-3, 1e6
MAX_CORNERS, MAX_POINTS = 256, 10_000


def number(what: str, value: Any, low: float, high: float, unit: str = "") -> float:
    try:
        if not isinstance(value, str) and low <= float(value) <= high:
            return float(value) + 0.0
    except (TypeError, ValueError, OverflowError):
        pass
    raise InvalidValueError(f"{what} must be a number from {low:g} to {high:g}{unit}, not {value!r:.60}.")


def pair(what: str, value: Any, low: float = -1e12, high: float = 1e12, unit: str = "") -> Vector2:
    try:
        x, y = value
    except (TypeError, ValueError):
        raise InvalidValueError(f"{what} must be two numbers (x, y), not {value!r:.60}.") from None
    if type(x) is type(y) is float and low <= x <= high and low <= y <= high:
        return Vector2(x + 0.0, y + 0.0)  # without wording what might have been wrong
    x = number(f"The x of {what}", x, low, high, unit)
    y = number(f"The y of {what}", y, low, high, unit)
    return Vector2(x, y)


def _keep_length(shape: object, name: str) -> None:
    what = f"{type(shape).__name__}.{name}"
    object.__setattr__(shape, name, number(what, getattr(shape, name), SMALLEST, LARGEST, " m"))


def _keep_points(shape: Any, least: int, most: int) -> tuple[Vector2, ...]:
    name = type(shape).__name__
    if not (isinstance(shape.points, Sized) and least <= len(shape.points) <= most):
        raise InvalidValueError(f"A {name} needs {least} to {most:,} points, not {shape.points!r:.60}.")
    given: Any = shape.points
    points = tuple(pair(f"a {name} point", point, -LARGEST, LARGEST, " m") for point in given)
    object.__setattr__(shape, "points", points)
    return points


@saved()
@dataclass(frozen=True)
class RectangleShape2D:
    """A box of `size` (width, height) metres."""

    size: Metres[Point] = Vector2(1.0, 1.0)

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", pair("RectangleShape2D.size", self.size, SMALLEST, LARGEST, " m"))

    def _parts(self) -> list[Part]:
        x, y = self.size[0] / 2, self.size[1] / 2
        return [rectangle(-x, -y, x, y)]


@saved()
@dataclass(frozen=True)
class CircleShape2D:
    """A disc of `radius` metres."""

    radius: Metres[float] = 0.5

    def __post_init__(self) -> None:
        _keep_length(self, "radius")

    def _parts(self) -> list[Part]:
        return [Part(((0.0, 0.0),), self.radius)]


@saved()
@dataclass(frozen=True)
class CapsuleShape2D:
    """An upright pill, in metres. `height` includes both round ends."""

    radius: Metres[float] = 0.25
    height: Metres[float] = 1.0

    def __post_init__(self) -> None:
        _keep_length(self, "radius")
        _keep_length(self, "height")
        if self.height < 2 * self.radius:
            raise InvalidValueError(
                f"CapsuleShape2D.height includes both ends, so it must be at least twice the radius "
                f"({2 * self.radius:g} m), not {self.height:g}."
            )

    def _parts(self) -> list[Part]:
        half = self.height / 2 - self.radius
        return [Part(((0.0, -half), (0.0, half)) if half > 1e-9 else ((0.0, 0.0),), self.radius)]


@saved()
@dataclass(frozen=True)
class SegmentShape2D:
    """A line from `a` to `b`, in metres."""

    a: Metres[Point] = Vector2(-0.5, 0.0)
    b: Metres[Point] = Vector2(0.5, 0.0)

    def __post_init__(self) -> None:
        for end in ("a", "b"):
            point = pair(f"SegmentShape2D.{end}", getattr(self, end), -LARGEST, LARGEST, " m")
            object.__setattr__(self, end, point)
        if Vector2(*self.a).distance_to(self.b) < SMALLEST:
            raise InvalidValueError(f"The ends of a SegmentShape2D must be at least {SMALLEST} m apart.")

    def _parts(self) -> list[Part]:
        return [Part((self.a, self.b))]


@saved()
@dataclass(frozen=True)
class ConvexPolygonShape2D:
    """An outline with no dents, through `points` in metres, in either direction."""

    points: tuple[Point, ...]

    def __post_init__(self) -> None:
        points = _keep_points(self, 3, MAX_CORNERS)
        hull = convex_hull(points)
        if len(hull) < 3:
            raise InvalidValueError(
                "The points of a ConvexPolygonShape2D are in a line; use a SegmentShape2D."
            )
        sides = [(Vector2(*a), Vector2(*a).direction_to(b)) for a, b in edges_of(hull)]
        for point in points:
            if min(along.cross(point - start) for start, along in sides) > 1e-6:
                raise InvalidValueError(
                    f"A ConvexPolygonShape2D has a dent at {tuple(point)}. Use a ConcavePolygonShape2D."
                )

    def _parts(self) -> list[Part]:
        return [Part(convex_hull(self.points))]


@saved()
@dataclass(frozen=True)
class ConcavePolygonShape2D:
    """A solid outline that may have dents, through `points` in metres, in either direction."""

    points: tuple[Point, ...]

    def __post_init__(self) -> None:
        points = _keep_points(self, 3, MAX_POINTS)
        if len(convex_hull(points)) < 3:
            raise InvalidValueError(
                "The points of a ConcavePolygonShape2D are in a line; use a ChainShape2D."
            )
        if crossing := first_crossing(points):
            raise InvalidValueError(
                f"A ConcavePolygonShape2D crosses itself, on the edge from {tuple(crossing[0])}."
            )

    def _parts(self) -> list[Part]:
        return [Part(piece) for piece in convex_pieces(self.points)]


@saved()
@dataclass(frozen=True)
class ChainShape2D:
    """A line through `points` in metres, solid from both sides. If `closed`, it is a hollow ring."""

    points: tuple[Point, ...]
    closed: bool = False

    def __post_init__(self) -> None:
        _keep_points(self, 2, MAX_POINTS)
        object.__setattr__(self, "closed", bool(self.closed))
        if not self._parts():
            raise InvalidValueError("The points of a ChainShape2D are all in one place.")

    def _parts(self) -> list[Part]:
        links = edges_of(self.points) if self.closed else itertools.pairwise(self.points)
        return [Part((a, b)) for a, b in links if Vector2(*a).distance_to(b) > 1e-9]


Shape2D = (
    RectangleShape2D | CircleShape2D | CapsuleShape2D | SegmentShape2D
    | ConvexPolygonShape2D | ConcavePolygonShape2D | ChainShape2D
)  # fmt: skip
SHAPES: dict[str, Any] = {kind.__name__: kind for kind in Shape2D.__args__}


def check_shape(shape: object) -> Shape2D:
    if isinstance(shape, type) and shape.__name__ in SHAPES:
        raise InvalidValueError(f"Pass a shape, not its class: write {shape.__name__}(...).")
    if not isinstance(shape, Shape2D):
        raise InvalidValueError(f"A shape must be one of {', '.join(SHAPES)}, not {shape!r:.60}.")
    return shape
