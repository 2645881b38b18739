"""A line through points, which handles may bend."""

from __future__ import annotations

import functools
import itertools
import math
import zlib
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from tidewright.ecs.scene.units import Metres, Quantity
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.saved import saved
from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.physics.shapes import number, pair

MOST_PIECES = 4096  # between two points
Points = tuple[Point, ...]


class Baked(NamedTuple):
    """A curve as short straight pieces, none of them of no length."""

    points: Floats
    offsets: Floats
    digest: int

    def at(self, offset: float) -> tuple[Vector2, Vector2]:
        """The point so far along, and the direction there."""
        if len(self.points) < 2:
            return Vector2(*self.points[0].tolist()), Vector2(1.0, 0.0)
        index = min(max(int(self.offsets.searchsorted(offset, "right")), 1), len(self.points) - 1)
        start, end = (Vector2(*point) for point in self.points[index - 1 : index + 1].tolist())
        before, after = self.offsets[index - 1 : index + 1].tolist()
        share = min(max((offset - before) / (after - before), 0.0), 1.0)
        return end if share == 1 else start.lerp(end, share), start.direction_to(end)


@saved()
@dataclass
class Curve2D:
    """Cubic Bézier pieces through `points`. With no handles, they are straight."""

    points: Metres[Points] = ()
    handles_in: Metres[Points] = ()
    """From each point to the control point before it. Any that are left off are zero."""
    handles_out: Metres[Points] = ()
    """From each point to the control point after it."""
    bake_interval: Annotated[float, Quantity("m", 0.001, 1e6)] = 0.1
    """The length of the straight pieces that stand for a bend."""

    _transient = frozenset({"_baked"})

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "bake_interval":
            value = number("Curve2D.bake_interval", value, 0.001, 1e6, " m")
        elif name in ("points", "handles_in", "handles_out"):
            value = tuple(pair(f"each of Curve2D.{name}", point) for point in value)
        super().__setattr__(name, value)
        vars(self).pop("_baked", None)

    @property
    def point_count(self) -> int:
        return len(self.points)

    def add_point(self, position: Point, in_: Point = (0, 0), out: Point = (0, 0), index: int = -1) -> None:
        """At the end, or before `index`. Its handles are measured from it."""
        rows = self._rows()
        rows.insert(len(rows) if index < 0 else index, [pair("A point", one) for one in (position, in_, out)])
        self._set_rows(rows)

    def remove_point(self, idx: int) -> None:
        rows = self._rows()
        del rows[self._checked(idx)]
        self._set_rows(rows)

    def clear_points(self) -> None:
        self._set_rows([])

    def get_point_position(self, idx: int) -> Vector2:
        return self._rows()[self._checked(idx)][0]

    def get_point_in(self, idx: int) -> Vector2:
        return self._rows()[self._checked(idx)][1]

    def get_point_out(self, idx: int) -> Vector2:
        return self._rows()[self._checked(idx)][2]

    def set_point_position(self, idx: int, position: Point) -> None:
        self._set(idx, 0, position)

    def set_point_in(self, idx: int, position: Point) -> None:
        self._set(idx, 1, position)

    def set_point_out(self, idx: int, position: Point) -> None:
        self._set(idx, 2, position)

    def sample(self, idx: int, t: float) -> Vector2:
        """From the point `idx`, at 0, to the next, at 1. Past either end it gives that end."""
        self._checked(0)
        rows = self._rows()
        if not 0 <= idx < len(rows) - 1:
            return rows[0 if idx < 0 else -1][0]
        return Vector2(*_bezier(rows[idx], rows[idx + 1], np.array([float(t)]))[0].tolist())

    def samplef(self, fofs: float) -> Vector2:
        """As `sample`, with the whole part for `idx` and the rest for `t`."""
        return self.sample(math.floor(fofs), fofs % 1)

    def get_baked_length(self) -> float:
        return float(self._baked.offsets[-1]) if self.points else 0.0

    def get_baked_points(self) -> list[Vector2]:
        return [Vector2(*point) for point in self._baked.points.tolist()] if self.points else []

    def sample_baked(self, offset: float = 0.0) -> Vector2:
        """The point `offset` metres along it."""
        return self._baked.at(number("offset", offset, -math.inf, math.inf))[0]

    def get_closest_offset(self, to_point: Point) -> float:
        """How far along it the nearest point is."""
        points, offsets, _ = self._baked
        if len(points) < 2:
            return 0.0
        legs, off = np.diff(points, axis=0), np.array(pair("to_point", to_point)) - points[:-1]
        shares = np.clip((off * legs).sum(axis=1) / (legs * legs).sum(axis=1), 0, 1)
        best = ((off - legs * shares[:, None]) ** 2).sum(axis=1).argmin()
        return float(offsets[best] + shares[best] * (offsets[best + 1] - offsets[best]))

    def get_closest_point(self, to_point: Point) -> Vector2:
        return self.sample_baked(self.get_closest_offset(to_point))

    @functools.cached_property
    def _baked(self) -> Baked:
        self._checked(0)
        return _bake(self.points, self.handles_in, self.handles_out, self.bake_interval)

    def _checked(self, index: int) -> int:
        if index not in range(len(self.points)):
            raise InvalidValueError(
                f"This Curve2D has {len(self.points)} points, so there is no point {index!r}."
            )
        return index

    def _rows(self) -> list[list[Vector2]]:
        return _rows(self.points, self.handles_in, self.handles_out)

    def _set_rows(self, rows: list[list[Vector2]]) -> None:
        self.points, self.handles_in, self.handles_out = (tuple(row[n] for row in rows) for n in range(3))

    def _set(self, index: int, part: int, position: Point) -> None:
        rows = self._rows()
        rows[self._checked(index)][part] = pair("A point", position)
        self._set_rows(rows)


def _rows(points: Points, *handles: Points) -> list[list[Vector2]]:
    """Each point, with its two handles."""
    padded = (itertools.chain(each, itertools.repeat((0.0, 0.0))) for each in handles)
    return [[Vector2(*one) for one in row] for row in zip(points, *padded, strict=False)]


def _bezier(start: list[Vector2], end: list[Vector2], t: Any) -> Floats:
    a, b, c, d = np.array((start[0], start[0] + start[2], end[0] + end[1], end[0]))
    t, s = t[:, None], 1 - t[:, None]
    return np.asarray(s * s * s * a + 3 * s * s * t * b + 3 * s * t * t * c + t * t * t * d)


@functools.lru_cache(maxsize=256)  # so that a restore need not bake them again
def _bake(points: Points, handles_in: Points, handles_out: Points, interval: float) -> Baked:
    pieces = [np.array(points[:1])]
    for start, end in itertools.pairwise(_rows(points, handles_in, handles_out)):
        out, back = start[2], end[1]
        most = out.length() + (start[0] + out).distance_to(end[0] + back) + back.length()
        count = min(math.ceil(most / interval), MOST_PIECES) if out or back else 1
        pieces.append(_bezier(start, end, np.arange(1, count + 1) / count))
    line = np.concatenate(pieces) + 0.0  # no -0.0, which the cache cannot tell from 0.0
    offsets = np.concatenate(([0.0], np.cumsum(np.sqrt((np.diff(line, axis=0) ** 2).sum(axis=1)))))
    moved = np.diff(offsets, prepend=-1.0) > 0
    return Baked(line[moved], offsets[moved], zlib.crc32(line.astype("<f8").tobytes()))
