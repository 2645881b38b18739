"""The bodies that a layer's tiles collide through."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

from tidewright.ecs.scene import lifecycle
from tidewright.ecs.scene.node import Node
from tidewright.ecs.world.registry import transient
from tidewright.systems.physics.bodies import StaticBody2D
from tidewright.systems.tiles.collision import NO_MESH, Mesh, TileShapes
from tidewright.systems.tiles.nearby import TileChunk


class TileMapBody(StaticBody2D):
    """What a ray, a character or an area meets when it meets tiles. Its parent is their `TileMapLayer`.

    The layer makes one for each 64x64 cells, and keeps it up to date.
    """

    _requires: ClassVar[tuple[type, ...]] = (TileChunk,)

    _shape: Any = transient(None)
    _source: Callable[[], Mesh | None] | None = transient(None)
    _mesh: Mesh = transient(NO_MESH)

    def _attached(self) -> None:
        super()._attached()
        lifecycle.scripted.add(self)

    def _take_shapes(self, source: Callable[[], Mesh | None] | None) -> None:
        self._source = source
        self._shapes_changed()

    def _gather_shapes(self, without: Node | None = None) -> None:
        self._mesh = (self._source and self._source()) or NO_MESH
        self._shape = TileShapes(self._mesh.digest)
        super()._gather_shapes(without)
