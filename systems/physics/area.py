"""A region that notices what is inside it."""

from __future__ import annotations

from typing import Any, Self

from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.properties import Forwarded
from tidewright.ecs.scene.shorthands import shorthand
from tidewright.ecs.scene.signal import Signal
from tidewright.systems.physics.collider import Collider
from tidewright.systems.physics.objects import CollisionObject2D


class Area2D(CollisionObject2D):
    """Notices the bodies and areas on the layers of its mask, and stops nothing.

    Overlaps are found once a tick, after things have moved. Lists are in order of creation.
    """

    monitoring = Forwarded(Collider.monitoring)
    """Whether it notices anything."""
    monitorable = Forwarded(Collider.monitorable)
    """Whether other areas notice it."""

    body_entered = Signal[Node]()
    body_exited = Signal[Node]()
    area_entered = Signal[Node]()
    area_exited = Signal[Node]()

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        node = super().__new__(cls)
        node.get_component(Collider).sensor = True
        return node

    def get_overlapping_bodies(self) -> list[Node]:
        return self._touching(areas=False)

    def get_overlapping_areas(self) -> list[Node]:
        return self._touching(areas=True)

    @shorthand
    def has_overlapping_bodies(self) -> bool:
        return bool(self._touching(areas=False))

    @shorthand
    def has_overlapping_areas(self) -> bool:
        return bool(self._touching(areas=True))

    def overlaps_body(self, body: Node) -> bool:
        return body in self._touching(areas=False)

    def overlaps_area(self, area: Node) -> bool:
        return area in self._touching(areas=True)
