"""Sounds that have a place in the world, and where they are heard from."""

from __future__ import annotations

from typing import Annotated

from tidewright.ecs.scene.node2d import Node2D, global_pose
from tidewright.ecs.scene.tree import Tree
from tidewright.ecs.scene.units import Metres, Quantity
from tidewright.ecs.world.scalars import clamp
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.audio.player import AudioStreamPlayer, Mixer

LISTENERS = "_listeners"
MAX_DISTANCE = 50.0
"""About a screen and a half of the default view, as in Godot."""


class AudioListener2D(Node2D):
    """While it is current, sounds are heard from here instead of from the middle of the screen."""

    cosmetic = True
    current: bool = False

    def _attached(self) -> None:
        super()._attached()
        self.add_to_group(LISTENERS)

    def make_current(self) -> None:
        for other in self._tree.get_nodes_in_group(LISTENERS) if self._tree else ():
            other.current = False
        self.current = True

    def clear_current(self) -> None:
        self.current = False

    def is_current(self) -> bool:
        return self.current


class AudioStreamPlayer2D(AudioStreamPlayer, Node2D):
    """An `AudioStreamPlayer` that is quieter far from the middle of the screen, and comes from its side."""

    max_distance: Metres[float] = MAX_DISTANCE
    """From here on it is silent."""
    attenuation: Annotated[float, Quantity(low=0)] = 1.0
    """The power to which the fall in volume is raised. Above 1, it fades sooner."""
    panning_strength: Annotated[float, Quantity(low=0)] = 1.0
    """At 1, a sound at the edge of the screen is half as loud in the other ear. At 0, it has no side."""

    def _heard(self) -> tuple[float, float]:
        offset, width = from_listener(self.get_tree(), global_pose(self).position)
        if not offset.length() < self.max_distance:
            return 0.0, 0.0
        share = (1 - offset.length() / self.max_distance) ** max(self.attenuation, 0.0)
        return super()._heard()[0] * share, clamp(offset.x / width, -1.0, 1.0) * self.panning_strength


def from_listener(tree: Tree, point: Point) -> tuple[Vector2, float]:
    """The way to a point, with x to the right of the screen, and the screen's width. Both are in metres."""
    center, rotation, width = tree.world.resource(Mixer).view()
    for listener in tree.get_nodes_in_group(LISTENERS):
        if listener.current:
            center, rotation, _ = global_pose(listener)
    return (Vector2(*point) - center).rotated(-rotation), max(width, 1e-9)
