"""The bodies that a layer's tiles collide through."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

from tidewright.ecs.scene import lifecycle
from tidewright.ecs.scene.node import Node
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.registry import transient
from tidewright.systems.physics.bodies import StaticBody2D
from tidewright.systems.physics.collider import Collider, give_mesh
from tidewright.systems.physics.geometry import Geometry
from tidewright.systems.physics.meshes import NO_MESH, MeshCollider


class TileMapBody(StaticBody2D):
    """What a ray, a character or an area meets when it meets tiles. Its parent is their `TileMapLayer`.

    The layer makes one for each 64x64 cells, and keeps it up to date. It cannot be moved or freed by itself.
    """

    _requires: ClassVar[tuple[type, ...]] = (MeshCollider,)

    _source: Callable[[], Geometry | None] | None = transient(None)
    _mesh: Geometry = transient(NO_MESH)

    def __setattr__(self, name: str, value: object) -> None:
        if name == "position":
            self._refuse("moved")
        super().__setattr__(name, value)

    def queue_free(self) -> None:
        self._refuse("freed")
        super().queue_free()

    def free(self) -> None:
        self._refuse("freed")
        super().free()

    def _refuse(self, what: str) -> None:
        """Its layer would undo that at the next restore."""
        if self._tree is not None and self._source:
            raise InvalidValueError(
                f"{self!r} stands for many tiles, and cannot be {what} without its layer. "
                "To remove a tile that was hit, call the layer's erase_cell(hit_to_map(hit))."
            )

    def _attached(self) -> None:
        super()._attached()
        lifecycle.scripted.add(self)

    def _take_shapes(self, source: Callable[[], Geometry | None] | None) -> None:
        self._source = source
        self._shapes_changed()

    def _gather_shapes(self, without: Node | None = None) -> None:
        self._mesh = (self._source and self._source()) or NO_MESH
        give_mesh(self.get_component(Collider), self._mesh)
