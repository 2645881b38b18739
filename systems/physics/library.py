"""Geometry as the arrays that kernels read. It is a cache, so nothing may depend on its order."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from tidewright.ecs.world.component import NAMES
from tidewright.ecs.world.kernels import lasting
from tidewright.systems.physics.collider import geometry_of
from tidewright.systems.physics.geometry import Geometry
from tidewright.systems.physics.kernels.records import Library, Shape, ShapePart

LEAST_ROOM, SPARE = 50_000, 8
"""Points. Past the first, and the second times those in use, the library forgets what it holds."""


class ShapeLibrary:
    def __init__(self) -> None:
        self._room = LEAST_ROOM
        self._clear()

    def _clear(self) -> None:
        self._slots: dict[int, int] = {}
        self.arrays: Any = lasting(
            Library(np.zeros(0, np.int64), Shape.zeros(0), ShapePart.zeros(0), np.zeros((0, 2)))
        )
        self.most_corners = 1
        """Of any one part."""

    def trim(self) -> None:
        """Start again if it has grown large, as it does when a shape is animated."""
        if len(self.arrays.points) > self._room:
            self._clear()

    def slot_of(self, geometry: Geometry) -> int:
        if geometry.digest not in self._slots:
            self._add([geometry])
        return self._slots[geometry.digest]

    def learn(self, numbers: Iterable[int]) -> None:
        """Takes the text numbers of all the colliders' shapes."""
        slots = np.full(len(NAMES.texts), -1, np.int64)
        slots[: len(self.arrays.slots)] = self.arrays.slots
        numbers = list(numbers)
        new = {number: geometry_of(number) for number in numbers if slots[number] < 0}
        self._add(new.values())
        slots[list(new)] = [self._slots[geometry.digest] for geometry in new.values()]
        self.arrays = self.arrays._replace(slots=slots)
        self._room = max(LEAST_ROOM, SPARE * int(self.arrays.shapes["corners"][slots[numbers]].sum()))

    def _add(self, geometries: Iterable[Geometry]) -> None:
        old = self.arrays
        shapes: list[tuple[float, ...]] = []
        parts: list[tuple[float, ...]] = []
        points: list[tuple[float, float]] = []
        for geometry in geometries:
            if geometry.digest in self._slots:
                continue
            self._slots[geometry.digest] = len(old.shapes) + len(shapes)
            first, corners = len(old.parts) + len(parts), 0
            for part in geometry.parts:
                oval = part.outline() if part.radius else ()
                middle, inner, outer = part.circles()
                at = len(old.points) + len(points)
                parts.append((at, len(part.points), len(oval), part.radius, *middle, inner, outer, *part.up))
                points += (*part.points, *oval)
                corners += len(oval or part.points)
                self.most_corners = max(self.most_corners, len(oval or part.points))
            centroid, spread = geometry.spread
            measures = geometry.reach, geometry.digest, *centroid, *spread
            shapes.append((first, len(geometry.parts), corners, *measures))
        self.arrays = old._replace(
            shapes=np.append(old.shapes, np.array(shapes, Shape.dtype)).view(Shape.dtype),
            parts=np.append(old.parts, np.array(parts, ShapePart.dtype)).view(ShapePart.dtype),
            points=np.concatenate((old.points, np.array(points, np.float64).reshape(-1, 2))),
        )
