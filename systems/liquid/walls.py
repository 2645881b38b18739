"""The solids that a liquid flows round, where this frame draws them.

The solver's own are a part of a tick ahead of that, and a restore does not bring them back.
"""

from __future__ import annotations

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from tidewright.ecs.world.transform import Floats
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.liquid.node import Liquid2D
from tidewright.systems.liquid.solver.scenery import solids_near
from tidewright.systems.liquid.solver.shapes import shapes_of
from tidewright.systems.physics.collider import geometry_of
from tidewright.systems.physics.geometry import Geometry
from tidewright.systems.physics.motions import colliders_at_rest


def _sides(geometry: Geometry) -> Floats:
    """Each has a corner, a normal, half its part's thickness that way, and 1 if it is the part's first."""
    shapes = shapes_of([geometry], 0)
    rows = np.pad(shapes.sides, ((0, 0), (0, 2)))
    for first, last in shapes.pieces:
        part = rows[first:last]
        part[:, 4], part[0, 5] = np.ptp(part[:, :2] @ part[:, 2:4].T, axis=0) / 2, 1
    return np.asarray(rows)


class Walls:
    def __init__(self) -> None:
        self._geometries: list[Geometry] = []
        self._known: WeakKeyDictionary[Geometry, Floats] = WeakKeyDictionary()
        self._sides, self._owners = np.zeros((0, 6)), np.zeros(0, np.intp)

    def place(
        self, liquid: Liquid2D, placed: Any, origin: Vector2, size: Point, unit: float
    ) -> tuple[Floats, Floats]:
        """Planes and convex parts near a window of the world, in lengths of `unit` from its `origin`.

        A plane is a normal, an offset and half the thickness, which is negative for a rigid body.
        A part is a box, and its span of planes.
        """
        tree, box = liquid.get_tree(), (*origin, *(origin + Vector2(*size) * unit))
        layers = liquid.collision_layer, liquid.collision_mask
        solids = solids_near(tree.world, colliders_at_rest(tree), box, *layers)
        if (geometries := [*map(geometry_of, solids.shapes.tolist())]) != self._geometries:
            self._known.update({one: _sides(one) for one in geometries if one not in self._known})
            each = [self._known[one] for one in geometries]
            self._geometries, self._sides = geometries, np.concatenate([self._sides[:0], *each])
            self._owners = np.repeat(np.arange(len(each)), [len(one) for one in each])
        if not len(self._sides):
            return np.zeros((0, 4)), np.zeros((0, 6))
        poses, owners = placed[solids.states["row"][solids.chosen]], self._owners
        x, y, nx, ny, thickness, starts = self._sides.T
        wide, tall = poses["scale_x"][owners] / unit, poses["scale_y"][owners] / unit
        turns = np.exp(1j * poses["rotation"])[owners]
        middles = (poses["x"] - origin.x + 1j * (poses["y"] - origin.y))[owners] / unit
        corners, normals = middles + turns * (x * wide + 1j * y * tall), turns * (nx / wide + 1j * ny / tall)
        normals, thickness = normals / abs(normals), thickness / abs(normals)
        thickness[owners < solids.floaters] *= -1
        planes = normals.real, normals.imag, (corners * normals.conj()).real, thickness
        firsts, axes = np.flatnonzero(starts), (corners.real, corners.imag)
        boxes = [end.reduceat(axis, firsts) for end in (np.minimum, np.maximum) for axis in axes]
        return np.stack(planes, axis=1), np.stack((*boxes, firsts, np.append(firsts[1:], len(x))), axis=1)
