"""Layers that scroll at their own speed."""

from __future__ import annotations

from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.scene.units import Metres, MetresPerSecond
from tidewright.ecs.world.transform import Pose
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.render.camera import SCREEN


class Parallax2D(Node2D):
    """Draws its children as if further away or nearer. Their own positions do not change.

    They are drawn where they were put when the view's lower left is at the origin.
    """

    cosmetic = True
    scroll_scale: Point = Vector2(1.0, 1.0)
    """1 moves with the world, 0 stays on the screen, and between is distant."""
    scroll_offset: Metres[Point] = Vector2()
    """In metres."""
    autoscroll: MetresPerSecond[Point] = Vector2()
    """In m/s, by the tree's ticks."""
    repeat_size: Metres[Point] = Vector2()
    """The children repeat this many metres apart, as often as the view needs. 0 turns an axis off."""

    def _shift(self, view: Pose, time: float) -> Vector2:
        corner = view.to_outer(SCREEN / 2) - view.scale * SCREEN / 2
        drift = Vector2(*self.autoscroll) * time + self.scroll_offset
        return corner - corner * Vector2(*self.scroll_scale) + drift
