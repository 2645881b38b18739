"""Geometry as the arrays that kernels read. It is a cache, so nothing may depend on its order."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from tidewright.ecs.world.component import NAMES
from tidewright.systems.physics.collider import geometry_of
from tidewright.systems.physics.geometry import Geometry
from tidewright.systems.physics.kernels.records import Library, Shape, ShapePart

LEAST_ROOM = 50_000
"""Points. Past this, and several times what is in use, the library forgets what it holds."""


class ShapeLibrary:
    def __init__(self) -> None:
        self._room = LEAST_ROOM
        self._clear()

    def _clear(self) -> None:
        self._slots: dict[int, int] = {}
        self.arrays = Library(np.zeros(0, np.int64), Shape.zeros(0), ShapePart.zeros(0), np.zeros((0, 2)))  # type: ignore[arg-type]
        self.most_corners = 1
        """Of any one part."""

    def trim(self) -> bool:
        """Start again if it has grown large, as it does when a shape is animated. Says whether it did."""
        if crowded := len(self.arrays.points) > self._room:
            self._clear()
        return crowded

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
        shapes: Any = self.arrays.shapes
        self._room = max(LEAST_ROOM, 8 * int(shapes["corners"][slots[numbers]].sum()))

    def _add(self, geometries: Iterable[Geometry]) -> None:
        old: Any = self.arrays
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
            (centroid, spread), (hull, _) = geometry.spread, geometry.hull
            shapes.append(
                (
                    first,
                    len(geometry.parts),
                    corners,
                    geometry.reach,
                    geometry.digest,
                    *centroid,
                    *spread,
                    *hull,
                )
            )
        self.arrays = old._replace(
            shapes=np.concatenate((old.shapes, np.array(shapes, Shape.dtype))),
            parts=np.concatenate((old.parts, np.array(parts, ShapePart.dtype))),
            points=np.concatenate((old.points, np.array(points, np.float64).reshape(-1, 2))),
        )
