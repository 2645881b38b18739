"""Which part of the world the viewport shows."""

from __future__ import annotations

from dataclasses import dataclass

from tidewright.ecs.world.rect import Rect2
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.vector import Point, Vector2

ZOOMS = (0.02, 4000.0)
MARGIN = 0.9


@dataclass
class View:
    """The window's points have y down, and the world's metres have it up."""

    center: Vector2 = Vector2(16.0, 9.0)
    zoom: float = 20.0
    """Points to a metre."""
    area: Rect2 = Rect2(Vector2(), Vector2(1.0, 1.0))
    """Where the viewport lies in the window."""

    @property
    def region(self) -> Rect2:
        size = self.area.size / self.zoom
        return Rect2(self.center - size / 2, size)

    def to_window(self, point: Point) -> Vector2:
        return self.area.position + self.area.size / 2 + (point - self.center) * (self.zoom, -self.zoom)

    def to_world(self, point: Point) -> Vector2:
        return self.center + (point - self.area.position - self.area.size / 2) / (self.zoom, -self.zoom)

    def zoom_by(self, factor: float, about: Point) -> None:
        """What is at `about` in the window stays there."""
        fixed = self.to_world(about)
        self.zoom = clamp(self.zoom * factor, *ZOOMS)
        self.center += fixed - self.to_world(about)

    def pan(self, points: Point) -> None:
        """The world follows the mouse."""
        self.center -= Vector2(points[0], -points[1]) / self.zoom

    def fit(self, region: Rect2) -> None:
        self.center = region.position + region.size / 2
        fits = (room / max(side, 1e-6) for room, side in zip(self.area.size, region.size, strict=True))
        self.zoom = clamp(MARGIN * min(fits), *ZOOMS)
